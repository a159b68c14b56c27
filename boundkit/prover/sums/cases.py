"""What must be settled before a binder can be summed: the order of its limits, and its kinks."""

from __future__ import annotations

from collections.abc import Iterator

from boundkit.kernel.goals import Goal, Prop, negation, relate
from boundkit.kernel.linear import rational
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import (
    INFINITIES,
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    Term,
    app,
    substitute,
    subterms,
    var,
)
from boundkit.prover.classify import has_binder
from boundkit.prover.forms import algebra_under, atoms_of
from boundkit.prover.samples import sample
from boundkit.prover.solve import roots
from boundkit.prover.strategies.tidy import branches
from boundkit.prover.sums.closed_forms import MAX_UNROLLED, by_fact, closed_values
from boundkit.prover.sums.ends import is_alternating
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.primitives import primitive
from boundkit.prover.tactics import (
    EXACT,
    Estimate,
    binders_in,
    holds,
    identity,
    oriented,
    undecided,
)

Move = Estimate | Prop  # another way to write the binder, or a sign to split on


def orientation(frame: Frame) -> Move | None:
    """None once the range is known to run forward."""
    prover, low, high = frame.prover, frame.low, frame.high
    if frame.endless:
        return frame.reversed() if not frame.discrete and (low is OO or high is MINUS_OO) else None
    if not frame.discrete:
        order = oriented(prover, frame.goal, high - low)
        if isinstance(order, Prop):
            return order
        if order == 0:
            return frame.vanishing(lambda: identity(prover, frame.states(EXACT, ZERO)))
        return frame.reversed() if order < 0 else None
    if short := frame.unrolled(MAX_UNROLLED if frame.binder.free else 0):
        return short
    if holds(prover, frame.goal.to(forward := Prop(">=", high + 1 - low))):
        return None
    if not holds(prover, frame.goal.to(Prop(">", low - high))):
        return forward
    if frame.binder.op == "sum":
        return frame.vanishing(frame.termwise(EXACT).prove)
    return frame.logarithmic()


def _interior(frame: Frame, point: Term) -> Move | None:
    """The cut at a point, once that is known to lie in the range."""
    for end, relation in ((frame.low, ">"), (frame.high, "<")):
        if end not in INFINITIES:
            closed = frame.discrete and relation == ">"
            prop = relate(point, ">=" if closed else relation, end)
            if not holds(frame.prover, frame.goal.to(prop)):
                return None if holds(frame.prover, frame.goal.to(negation(prop))) else prop
    return frame.cut(point)


def kinks(frame: Frame) -> Iterator[Move]:
    """Drop an abs, min or max that keeps to one branch, or cut where it changes."""
    prover, points = frame.prover, sample(frame.over)
    if frame.binder.op == "product":
        return
    for kink in subterms(frame.body):
        if kink.op not in ("abs", "min", "max") or not frame.moves(kink):
            continue
        (case, first), (_, second) = branches(kink)
        for prop, value in ((case, first), (negation(Prop(">", case.term)), second)):
            if holds(prover, frame.over.to(prop)):
                other = frame.with_body(replaced(frame.body, kink, value))
                yield frame.termwise(EXACT, (ONE, other.binder))
                return
        algebra = algebra_under(prover, frame.over, search=False)
        for root in roots(algebra, points, algebra.normal(case.term).n, frame.k):
            whole = not frame.discrete or holds(prover, frame.goal.to(Prop("integer", root)))
            if move := _interior(frame, root if whole else app("floor", root)):
                yield move
                return


def supports(frame: Frame) -> Iterator[Move]:
    """A binomial coefficient is 0 past its top, so cut a sum there, and drop what follows."""
    prover = frame.prover
    if frame.binder.op != "sum":
        return
    for choice in subterms(frame.body):
        if choice.op != "binomial" or frame.moves(choice.args[0]):
            continue
        last = frame.simplified(choice.args[0] - choice.args[1] + frame.k)
        if frame.moves(last) or not holds(prover, frame.goal.to(Prop("integer", last))):
            continue
        if frame.high is not OO and holds(prover, frame.goal.to(relate(frame.high, "<=", last))):
            continue
        if not holds(prover, frame.goal.to(relate(frame.low, ">", last))):
            yield from filter(None, [_interior(frame, last)])
        elif sample(frame.over).sign(frame.body) == 0:
            yield frame.vanishing(frame.termwise(EXACT).prove)


def inner_binders(frame: Frame) -> Iterator[Estimate]:
    """Put a closed form for a binder inside the body."""
    if frame.binder.op == "product":
        return
    for binder in binders_in(frame.body):
        inner = Frame(frame.prover, frame.over, binder)
        short = inner.unrolled(MAX_UNROLLED)
        for estimate in [short] if short else closed_values(inner):
            other = frame.with_body(replaced(frame.body, binder, estimate.value))
            yield frame.termwise(EXACT, (ONE, other.binder))
            return


def constant_factors(frame: Frame) -> Iterator[Move]:
    """Take a parameter out of the body, if it only scales it."""
    body = frame.body
    if frame.binder.op == "product":
        return
    for name in sorted(body.free - frame.k.free):
        other = substitute(body, {name: ONE})
        if sample(frame.over).clear(frame.body / other) and not has_binder(other):
            body = body if frame.moves(frame.simplified(frame.body / other)) else other
    if body is not frame.body:
        yield frame.termwise(
            EXACT, (frame.simplified(frame.body / body), frame.with_body(body).binder)
        )


def exceptions(frame: Frame) -> Iterator[Prop]:
    """Values of the parameters at which the primitive has none, such as a ratio of 1."""
    if frame.binder.op == "product" or (found := primitive(frame)) is None:
        return
    for t in subterms(found):
        if t.op == "div" and t.args[1].free and not frame.moves(t.args[1]):
            algebra = algebra_under(frame.prover, frame.goal, search=False)
            for p, _ in algebra.factors(algebra.normal(t.args[1]).n)[1]:
                factor = algebra.polynomial_term(p)
                if undecided(frame.prover, frame.goal, Prop("!=", factor)):
                    order = oriented(frame.prover, frame.goal, factor)
                    if isinstance(order, Prop):
                        yield order


def _without_signs(frame: Frame) -> Iterator[Estimate]:
    """The sum with (-1)^j*(-x)^j for a power x^j of a negative number."""
    prover, x, j = frame.prover, var("x"), var("j")
    law = Prop("=", x**j - (-ONE) ** j * (-x) ** j)
    lemma = Goal(frozenset([Prop(">", -x), Prop("integer", j), Prop(">=", j)]), law)
    for t in subterms(frame.body):
        if t.op != "pow" or frame.moves(t.args[0]) or not frame.moves(t) or is_alternating(t):
            continue
        if not holds(prover, frame.goal.to(Prop(">", -t.args[0]))):
            continue
        values = {"x": t.args[0], "j": t.args[1]}
        new = law.substitute(values).term.args[1]
        other = frame.with_body(replaced(frame.body, t, new))
        step = apply(lemma, Step("induct", {"n": j, "base": ZERO}))[-1]
        shown = (
            prover.evident(step, x * law.term, [law])
            and prover.by(lemma, "induct", n=j, base=ZERO)
            and prover.instance(frame.over.to(law.substitute(values)), lemma, values)
        )
        if shown:
            yield frame.termwise(EXACT, (ONE, other.binder), using=[(t, EXACT, new)])
        return


def bases(frame: Frame) -> Iterator[Move]:
    """The laws of powers need the sign of the base; and 0^0 is a term apart."""
    algebra = algebra_under(frame.prover, frame.over)
    body = algebra.normal(frame.body)
    for atom in atoms_of(algebra, body.n, body.d):
        if atom.op != "pow" or frame.moves(atom.args[0]) or not frame.moves(atom):
            continue
        base, power = atom.args
        if isinstance(order := oriented(frame.prover, frame.goal, base), Prop):
            yield order
        elif order < 0 and frame.discrete and not is_alternating(atom):
            # A Taylor polynomial is to be matched with its series first.
            if frame.endless or not by_fact(frame):
                yield from _without_signs(frame)
        elif order == 0 and frame.discrete:
            falling = (rational(frame.simplified(frame.increment(power))) or 0) < 0
            end = frame.high if falling else frame.low
            nonempty = ZERO if frame.endless else frame.high - frame.low
            if not holds(frame.prover, frame.goal.to(Prop(">=", nonempty))):
                if undecided(frame.prover, frame.goal, Prop(">=", nonempty)):
                    yield Prop(">=", nonempty)
            elif end not in INFINITIES:
                yield frame.cut(frame.simplified(end - 1) if falling else end)


def one_sided(frame: Frame) -> Estimate | None:
    """A range that is infinite on the left, as one or two that are so on the right."""
    if frame.low is not MINUS_OO:
        return None
    return frame.cut(ZERO) if frame.high is OO else frame.reindexed(ZERO, mirror=True)
