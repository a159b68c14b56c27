"""Closed forms: by a primitive, or by one of the kernel's facts and a primitive of the rest."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from boundkit.kernel.calculus import derivative
from boundkit.kernel.errors import Rejected
from boundkit.kernel.facts import FACTS
from boundkit.kernel.field import ROOT
from boundkit.kernel.goals import Prop, relate
from boundkit.kernel.linear import rational
from boundkit.kernel.rules.compute import exact_value
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import (
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    Term,
    app,
    fresh,
    num,
    substitute,
    subterms,
)
from boundkit.kernel.work import MS, OutOfWork, work_limit
from boundkit.prover.classify import operations
from boundkit.prover.forms import algebra_under, atoms_of
from boundkit.prover.samples import plausible
from boundkit.prover.sums.comparison import vanishes
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.primitives import Ansatz, has_factorials, primitive, reduction
from boundkit.prover.sums.substitution import to_euler_integral
from boundkit.prover.tactics import EXACT, Estimate, binders_in, holds

MAX_UNROLLED = 20
COMPUTING_WORK = 300 * MS
LONGEST_VALUE = 40_000  # bits
STAIRS = ("floor", "ceil", "sign")


class KnownTotal(NamedTuple):
    """An instance of a fact that gives the value of a binder."""

    name: str
    values: dict[str, Term]

    @property
    def sides(self) -> tuple[Term, ...]:
        return FACTS[self.name].goal.prop.substitute(self.values).term.args

    def applies(self, frame: Frame) -> bool:
        needs = FACTS[self.name].goal.conditions
        return all(plausible(frame.goal.to(p.substitute(self.values))) for p in needs)

    def estimate(self, frame: Frame) -> Estimate:
        binder, value = self.sides
        stated, fact = frame.goal.to(Prop("=", binder - value)), FACTS[self.name].goal

        def prove() -> bool:
            shown = frame.prover.instance(stated, fact, self.values)
            return shown and frame.defines(binder, stated.prop)

        return Estimate(value, EXACT, prove)


def _geometric(frame: Frame) -> tuple[Term, Term] | None:
    """(x, y) if the summand's powers with the index in the exponent are like x^k*y^(n - k)."""
    algebra = algebra_under(frame.prover, frame.over)
    body, x, y = algebra.normal(frame.body), ONE, ONE
    for p, sign in ((body.n, 1), (body.d, -1)):
        powers = {a: j for _, m in algebra.monomials(p.term_content()) for a, j in m.items()}
        for atom in atoms_of(algebra, p.term_content()):
            if frame.moves(atom) and atom.op in ("pow", "exp") and not has_factorials(atom):
                rate = frame.simplified(frame.increment(atom.args[-1]) * sign * powers[atom])
                if atom.op == "pow" and rational(rate) == -1:
                    y *= atom.args[0]
                else:
                    x *= atom.args[0] ** rate if atom.op == "pow" else app("exp", rate)
    return None if frame.moves(x * y) else (frame.simplified(x), frame.simplified(y))


def _beta(frame: Frame) -> KnownTotal | None:
    """For t^(x - 1)*(1 - t)^(y - 1), whose logarithmic derivative tells x and y."""
    body, k = frame.body, frame.k
    if binders_in(body) or not operations(body).isdisjoint(STAIRS):
        return None
    rate = Ansatz(frame, ONE).coefficients(k * (1 - k) * derivative(body, k) / body)
    if not rate or len(rate) > 2:
        return None
    x, y = rate[0] + 1, 1 - sum(rate[1:], rate[0])
    return KnownTotal("beta integral", {"x": frame.simplified(x), "y": frame.simplified(y)})


def reference(frame: Frame) -> KnownTotal | None:
    """The fact whose body is most like this one."""
    body, k = frame.body, frame.k
    if frame.discrete and has_factorials(body):
        if (bases := _geometric(frame)) is None:
            return None
        x, y = bases
        choices = [t for t in subterms(body) if t.op == "binomial" and frame.moves(t)]
        tops = [t.args[0] for t in choices if not frame.moves(t.args[0])]
        if tops and (len(tops) == 2 or choices[0] ** 2 in subterms(body)):
            return KnownTotal(
                "Vandermonde's identity", {"n": frame.high, "x": tops[0], "y": tops[-1]}
            )
        if tops:
            return KnownTotal("binomial theorem", {"n": tops[0], "x": x, "y": y})
        return KnownTotal("exponential series", {"x": x})
    if not frame.discrete and (frame.low, frame.high) == (ZERO, ONE):
        return _beta(frame)
    if frame.high is not OO or binders_in(body) or not operations(body).isdisjoint(STAIRS):
        return None
    line = frame.continuous()
    rate = Ansatz(line, ONE).coefficients(k * derivative(body, k) / body) or []
    if frame.discrete and len(rate) == 1:
        return KnownTotal("zeta series", {"x": frame.simplified(-rate[0])})
    if not frame.discrete and len(rate) == 2 and frame.low is ZERO:
        x, y = frame.simplified(rate[0] + 1), frame.simplified(-rate[1])
        return KnownTotal("gamma integral", {"x": x, "y": y})
    return None


def _piece(whole: Frame, known: Estimate, low: Term, high: Term) -> tuple[Frame, Estimate] | None:
    """A part of a binder whose value is known, as that less what comes before and after it."""
    if low is MINUS_OO or (high is OO and whole.high is not OO):
        return None
    cuts = []
    if whole.simplified(low - whole.low) is not ZERO:
        cuts.append((whole.simplified(low - 1), False))
    if high is not whole.high and (
        whole.endless or whole.simplified(whole.high - high) is not ZERO
    ):
        cuts.append((high, True))
    for point, first in cuts:
        if not holds(
            whole.prover, whole.goal.to(relate(point + (1 if first else 0), ">=", whole.low))
        ):
            return None
        part, rest = whole.remainder(point, first=first)
        whole, known = part, part.refined(rest, (whole.binder, known))
    return whole, known


def by_fact(frame: Frame) -> Estimate | None:
    """The value, but for the terms of the fact's range that this one lacks."""
    fact = reference(frame) if frame.binder.op != "product" else None
    if fact is None or not fact.applies(frame):
        return None
    whole = Frame(frame.prover, frame.goal, fact.sides[0], keep=True)
    body = whole.at(whole.body, frame.k)
    if (found := reduction(frame, body)) is None or found[1] is ZERO:
        return None
    if (piece := _piece(whole, fact.estimate(frame), frame.low, frame.high)) is None:
        return None
    (potential, weight), model = found, frame.with_body(body)
    later = [(model.binder, model.refined(model.renamed(piece[0]), (piece[0].binder, piece[1])))]
    parts = [(weight, model.binder)]
    if potential is not ZERO:
        rest = frame.with_body(frame.body - weight * body)
        if fact.name == "exponential series" and frame.high is OO:
            vanishes(rest, potential, app("ceil", 4 * app("abs", fact.values["x"])) + 8)
        if (exact := rest.exact(potential)) is None:
            return None
        later.append((rest.binder, exact))
        parts.append((ONE, rest.binder))
    if model.binder is frame.binder:
        return later[0][1]
    return frame.refined(frame.termwise(EXACT, *parts), *later)


def _standard_index(frame: Frame) -> Estimate | None:
    """The sum with k - c for its index k, if its summand is made of k + c."""
    if not frame.discrete:
        return None
    for t in subterms(frame.body):
        if t.op in ("pow", "factorial") and frame.moves(t.args[0]):
            shift = rational(frame.k - t.args[0])
            if shift and shift.denominator == 1:
                return frame.reindexed(num(shift), mirror=False)
    return None


def _for_any_exponent(frame: Frame) -> Estimate | None:
    """The laws cannot relate k^1.01 to k^0.01, but they can k^p to k^(p - 1). So find the value
    for all exponents near such a one."""
    powers = (t for t in subterms(frame.body) if t.op == "pow" and frame.moves(t.args[0]))
    exponents = {t: q for t in powers if (q := rational(t.args[1])) and ROOT % q.denominator}
    if not exponents:
        return None
    (power, exponent), *_ = exponents.items()
    p, margin = fresh("p", frame.over.free), Fraction(1, 4 * ROOT * exponent.denominator)
    near = [relate(p, ">", num(exponent - margin)), relate(p, "<", num(exponent + margin))]
    binder = frame.with_body(replaced(frame.body, power, power.args[0] ** p)).binder
    general, values = Frame(frame.prover, frame.goal.given(*near), binder), {p.name: power.args[1]}
    if (found := next(closed_values(general), None)) is None:
        return None
    twin, value = frame.of(substitute(binder, values)), substitute(found.value, values)

    def prove() -> bool:
        stated, lemma = twin.states(EXACT, value), general.states(EXACT, found.value)
        shown = found.prove() and frame.prover.instance(stated, lemma, values)
        return shown and twin.defines(twin.binder, stated.prop)

    known = Estimate(value, EXACT, prove)
    if twin.binder is frame.binder:
        return known
    return frame.refined(frame.renamed(twin), (twin.binder, known))


def closed_values(frame: Frame) -> Iterator[Estimate]:
    """Values with no binder in them."""
    if frame.binder.op == "product":
        logs = frame.logarithmic()
        inner = frame.of(logs.value.args[0])
        if holds(frame.prover, frame.over.to(Prop(">", frame.body))):
            yield from (frame.refined(logs, (inner.binder, e)) for e in closed_values(inner))
        return
    if estimate := _for_any_exponent(frame):
        yield estimate
        return
    if (found := primitive(frame)) is not None:
        if estimate := frame.exact(found):
            yield estimate
        return
    if estimate := _whole_fact(frame):
        yield estimate
    elif frame.high is OO and (moved := _standard_index(frame)):
        if estimate := _whole_fact(frame.of(moved.value)):
            yield frame.refined(moved, (moved.value, estimate))
    elif frame.discrete and not frame.endless and has_factorials(frame.body):
        # One step beyond its last term, a binomial coefficient obeys no recurrence.
        point = frame.simplified(frame.high - 1)
        head, _ = frame.parts(point)
        if holds(frame.prover, frame.goal.to(relate(frame.high, ">=", frame.low))):
            if estimate := _whole_fact(head):
                yield _written_out(frame, frame.refined(frame.cut(point), (head.binder, estimate)))


def special_values(frame: Frame) -> Iterator[Estimate]:
    """Values that need a special function or a change of variable, where no other is found."""
    if frame.binder.op == "product" or binders_in(frame.body):
        return
    if (found := primitive(frame, special=True)) and (estimate := frame.exact(found)):
        yield estimate
    for other, change in to_euler_integral(frame):
        if estimate := _whole_fact(other):
            yield frame.refined(change, (other.binder, estimate))


def computed_value(frame: Frame) -> Estimate | None:
    """A finite sum or product of rational numbers, worked out if that is quick."""
    if frame.binder.free or frame.endless or not frame.discrete:
        return None
    try:
        with work_limit(COMPUTING_WORK):
            value = exact_value(frame.binder, {})
    except (Rejected, OutOfWork):
        return None
    if value.denominator.bit_length() + value.numerator.bit_length() > LONGEST_VALUE:
        return None
    stated = frame.states(EXACT, num(value))
    return Estimate(num(value), EXACT, lambda: frame.prover.by(stated, "compute"))


def _written_out(frame: Frame, estimate: Estimate) -> Estimate:
    parts = {b: frame.of(b).unrolled(MAX_UNROLLED) for b in binders_in(estimate.value)}
    later = [(b, part) for b, part in parts.items() if part]
    return frame.refined(estimate, *later) if later else estimate


def _whole_fact(frame: Frame) -> Estimate | None:
    estimate = by_fact(frame)
    estimate = estimate and _written_out(frame, estimate)
    return estimate if estimate and not binders_in(estimate.value) else None
