"""Bounds on a binder with parameters: by an integral, a geometric series or a simpler body."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from boundkit.kernel.context import context
from boundkit.kernel.functions import exp
from boundkit.kernel.goals import Goal, Prop, defined
from boundkit.kernel.linear import rational
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import BINDERS, INFINITIES, ONE, PI, ZERO, Term, app, num, subterms
from boundkit.numeric.short import bound_on
from boundkit.prover.samples import plausible, sample
from boundkit.prover.sums.comparison import Envelope, alternation, between, by_ratios, wave_factor
from boundkit.prover.sums.frames import Frame, Potential
from boundkit.prover.sums.maclaurin import boole, continuum, euler_maclaurin
from boundkit.prover.sums.primitives import primitive
from boundkit.prover.tactics import ABOVE, BELOW, Estimate, adds_up, bound, chained, holds, named

MAX_SIMPLER = 8
EXTREME_BITS = 20  # of a bound that stands for a factor


def _telescoped(frame: Frame, found: dict[int, Potential] | None, side: int) -> list[Estimate]:
    """The estimate on one side. An infinite range needs both potentials to converge."""
    if found is None:
        return []
    chosen = (found[s] if s == side or frame.endless else None for s in (BELOW, ABOVE))
    return [estimate for estimate in frame.telescope(*chosen) if estimate.side == side]


def by_integral(frame: Frame, side: int, order: int, *, back: bool = False) -> list[Estimate]:
    if signed := alternation(frame):
        usable = order > 1 and not back
        return _telescoped(frame, boole(frame, *signed, order) if usable else None, side)
    line = continuum(frame, back=back)
    if not plausible(line.over.to(defined(frame.body))) or (integral := primitive(line)) is None:
        return []
    return _telescoped(frame, euler_maclaurin(frame, integral, order, back=back), side)


def by_constant(frame: Frame, side: int, value: Term) -> list[Estimate]:
    """From a bound on the body that does not depend on the index."""
    if not plausible(frame.over.to(bound(frame.body, side, value))):
        return []
    if value is ZERO:
        return [frame.termwise(side)]
    gap = bound(frame.body, side, value).term
    potential = Potential(value * frame.k, lambda goal: frame.prover.via(goal, gap))
    return [] if frame.endless else _telescoped(frame, {side: potential}, side)


def geometric(frame: Frame) -> list[Estimate]:
    """From the first term and the first ratio of two terms, if the later ones are no greater."""
    if not frame.discrete or frame.low in INFINITIES:
        return []
    prover, k, signed = frame.prover, frame.k, alternation(frame)
    sign, size = signed or (ONE, frame.body)
    ratio = frame.simplified(frame.at(size, k + 1) / size)
    first = frame.simplified(frame.at(ratio, frame.low))
    needs = [frame.over.to(Prop(">=", first - ratio)), frame.goal.to(Prop(">", first))]
    needs += [frame.goal.to(Prop(">", 1 - first)), frame.over.to(Prop(">", size))]
    if not frame.moves(ratio) or not all(map(plausible, needs)) or not prover.all(needs):
        return []
    shape = frame.at(size, frame.low) * first ** (k - frame.low)

    def prove(side: int, factor: Term) -> bool:
        goal = frame.over.to(bound(frame.body, side, factor * shape))
        if factor is ZERO:
            return prover.prove(goal)
        parts = [(ONE, Prop(">=", shape - size))]
        if signed:
            parts.append((1 + side * sign, Prop(">=", size)))
        shown = by_ratios(frame, frame.over, size, shape, frame.low)
        return shown and adds_up(prover, goal, parts)

    return between(frame, Envelope(shape, num(-1) if signed else ZERO, ONE, prove))


def _textbook(t: Term) -> tuple[Term, ...]:
    """The bounds on a function that textbooks use. Samples will tell on which side each lies."""
    a, b = t.args[0], t.args[-1]
    match t.op:
        case "add":
            return (a, b, exp(b)) if a is ONE else (a, b)
        case "sub":
            return (a, exp(-b)) if a is ONE else (a, a / 2)
        case "div" if b.op == "add" and b.args[0] is ONE:
            return a * (1 - b.args[1]), a * (1 - b.args[1] + b.args[1] ** 2)
        case "min" | "max":
            return a, b
        case "log":
            return a - 1, 1 - 1 / a, a - 1 - (a - 1) ** 2, a - 1 - (a - 1) ** 2 / 2
        case "exp":
            return 1 + a, 1 / (1 - a)
        case "sqrt":
            return ((a + 1) / 2,)
        case "sin":
            return a, a - a**3 / 6, 2 * a / PI
        case "cos":
            return 1 - a**2 / 2, exp(-(a**2) / 2)
        case "floor" | "ceil":
            return a, a - 1, a + 1
        case "atan" | "tanh" | "abs":
            return (a,)
        case "factorial":
            return (app("pow", 2, a - 1),)
        case "pow" if rational(b) == 2:
            return a, a * (a - 1)
    return ()


def _substitutes(frame: Frame, t: Term) -> Iterator[Term]:
    """What a subterm may be estimated by: as above, or with it or a part of it held at an end."""
    yield from _textbook(t)
    a, b = t.args[0], t.args[-1]
    for end in (frame.low, frame.high):
        if end in INFINITIES:
            continue
        yield frame.at(t, end)
        if t.op in ("mul", "div"):
            yield from (app(t.op, frame.at(a, end), b), app(t.op, a, frame.at(b, end)))
        elif t.op == "add":
            yield from (part * frame.at(t / part, end) for part in (a, b) if frame.moves(part))
        elif t.op == "pow" and rational(b) == 2:
            yield a * frame.at(a, end)
    if t.op == "pow" and b.free and not frame.moves(b):  # a parameter, at an end of its range
        yield from (a**extreme for extreme in _extremes(frame, b))
    yield from _extremes(frame, t)


def _extremes(frame: Frame, t: Term) -> Iterator[Term]:
    values = context(frame.over.conditions).range(t)
    for extreme, side in ((values.lo, BELOW), (values.hi, ABOVE)):
        if (value := bound_on(extreme, side, EXTREME_BITS)) is not None:
            yield num(value)


class Change(NamedTuple):
    """A body with `new` for its subterm `old`."""

    body: Term
    old: Term
    new: Term

    def locally(self, frame: Frame, side: int) -> bool:
        """Compare the two bodies by way of the two subterms, with a variable for the argument."""
        prover, inner = frame.prover, self.old.args[0]
        if not (way := sample(frame.over).sign(self.old - self.new)):
            return False
        local = frame.over.to(bound(self.old, way, self.new))
        known = ([], [Prop(">", inner)], [Prop(">=", inner)]) if inner.args else ()
        for facts in known:
            lemma, values = named(Goal(frozenset(), local.prop), [inner], facts)
            if len(lemma.free) == 1 and plausible(lemma) and prover.instance(local, lemma, values):
                break
        whole = frame.over.to(bound(frame.body, side, self.body))
        return prover.prove(local) and chained(prover, whole, [(self.old, way, self.new)])

    def estimate(self, frame: Frame, side: int) -> Estimate:
        compared = frame.termwise(side, (ONE, frame.with_body(self.body).binder))

        def prove() -> bool:
            frame.prover.attempt(partial(self.locally, frame, side), 0.6)
            return compared.prove()

        return compared._replace(prove=prove)


def simpler(frame: Frame, side: int) -> list[Change]:
    """Bodies with one subterm changed, which seem to lie on this side. The closest come first."""
    points, found = sample(frame.over), {}
    own = points.values(frame.body)[0]
    for t in subterms(frame.body):
        if not (frame.moves(t) and t.args) or t.op in BINDERS:
            continue
        for other in _substitutes(frame, t):
            body = replaced(frame.body, t, other)
            if points.sign(frame.body - body) == side and points.clear(body):
                with np.errstate(all="ignore"):
                    gaps = np.abs(points.values(body)[0] - own) / (np.abs(own) + 1e-300)
                found[body] = float(np.nanmean(np.minimum(gaps, 10))), Change(body, t, other)
    return [change for _, change in sorted(found.values(), key=itemgetter(0))[:MAX_SIMPLER]]


def dominated(frame: Frame) -> Iterator[list[Estimate]]:
    """Bounds on both sides, from a simpler body that exceeds this one in size."""
    prover, size = frame.prover, frame.body
    if found := wave_factor(frame):
        most = abs(context(frame.over.conditions).range(found[0])).hi
        size = num(bound_on(most, ABOVE, 8) or 0) * found[1]
    sign = sample(frame.over).sign(size) or 1
    sized = frame.with_body(size if sign > 0 else -size)
    once = [change.body for change in simpler(sized, ABOVE)]
    twice = (c.body for body in once[:3] for c in simpler(frame.with_body(body), ABOVE)[:3])
    low, high = (ZERO if not found and s * sign < 0 else num(s) for s in (-1, 1))

    def prove(shape: Term, side: int, factor: Term) -> bool:
        return holds(prover, frame.over.to(bound(frame.body, side, factor * shape)), 0.7)

    for shapes in ([sized.body] if found else [], once, twice):
        for shape in shapes:
            yield between(frame, Envelope(shape, low, high, partial(prove, shape)))
