"""A contradiction from a binder that is said to be defined, but has a hole or diverges."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from boundkit.kernel.context import context
from boundkit.kernel.functions import definition
from boundkit.kernel.goals import FALSE, SIGNS, Goal, Prop, defined, negation, ordered
from boundkit.kernel.terms import (
    BINDERS,
    INFINITIES,
    OO,
    ZERO,
    Term,
    app,
    num,
    subterms,
    var,
)
from boundkit.numeric.short import bound_on
from boundkit.prover.engine import Attempt, Options, Prover
from boundkit.prover.sums.comparison import Envelope, by_ratios, scaled
from boundkit.prover.sums.decay import BORDERLINE, LOG_ERROR, SHARP, EndOfRange
from boundkit.prover.sums.direct import rough
from boundkit.prover.sums.frames import Frame
from boundkit.prover.tactics import BELOW, bound, holds
from boundkit.refute.divergence import hole

LAST_RATIO_STEP, LAST_TERM_STEP = 48, 30  # of the approach to an end, at which each is looked at


def _fractional_limit(prover: Prover, goal: Goal, binder: Term, end: Term) -> bool:
    x, whole = var("x"), math.floor(float(rough(end).lo))
    lemma = Goal(
        frozenset([Prop("integer", x), Prop(">", x - whole), Prop(">", whole + 1 - x)]), FALSE
    )
    shown = prover.by(goal.to(Prop("integer", end)), "inside", binder=binder, point=None)
    return shown and prover.by(goal, "use", lemma=lemma, values={"x": end})


def _outside_domain(prover: Prover, goal: Goal, term: Term) -> bool:
    """A contradiction, because each way for the term to be defined has a condition that fails."""
    for way in definition(term):
        denials = (negation(p) for p in way if p.kind in SIGNS)
        denial = next((p for p in denials if holds(prover, Goal(frozenset(), p))), None)
        if not (denial and prover.by(goal.given(*way), "have", props=(denial,))):
            return False
    return prover.by(goal, "cases", term=term)


def _at_hole(frame: Frame, goal: Goal, point: Term) -> bool:
    prover, body = frame.prover, frame.at(frame.body, point)
    there = Goal(frozenset([defined(body)]), FALSE)
    inner = (t for t in subterms(body) if t.op not in BINDERS and t not in INFINITIES)
    absurd = any(_outside_domain(prover, there, t) for t in inner) or prover.prove(there)
    return absurd and prover.by(goal, "inside", binder=frame.binder, point=point)


def _settled(approach: EndOfRange, shape: Term) -> tuple[int, Term] | None:
    """A step from which the body over the shape keeps away from 0, and a number in between."""
    ratios = {
        j: approach.value(approach.envelope / shape, j)
        for j in approach.steps
        if j <= LAST_RATIO_STEP
    }
    if not ratios:
        return None
    sign = 1 if [*ratios.values()][-1].has(">") else -1
    sizes = {j: (ratio if sign > 0 else -ratio).lo for j, ratio in ratios.items()}
    for start in sizes:
        least = min(size for j, size in sizes.items() if j >= start)
        if least > 0 and (value := bound_on((least / 4).mid(), BELOW, 1)):
            return start + 1, num(sign * value)
    return None


def _unbounded(frame: Frame, goal: Goal, approach: EndOfRange, shape: Term) -> bool:
    """By comparison with a shape whose total is infinite."""
    if (found := _settled(approach, shape)) is None:
        return False
    prover, point, factor = frame.prover, approach.point(found[0]), found[1]
    sign = 1 if factor.value > 0 else -1
    tail = frame.between(*((point, approach.end) if approach.upward else (approach.end, point)))
    signed, size = tail.with_body(sign * tail.body), num(abs(factor.value))

    def prove(side: int, factor: Term) -> bool:
        return prover.prove(signed.over.to(bound(signed.body, side, factor * shape)))

    potential = scaled(signed, Envelope(shape, size, ZERO, prove), BELOW)
    if not (potential and potential.prove(signed.step(BELOW, potential.term))):
        return False
    place = {"point": point, "end": approach.end, "primitive": potential.term, "sign": sign}
    return bool(signed.limit(potential.term, approach.end)) and prover.by(
        goal, "diverge", binder=frame.binder, k=frame.k, **place
    )


def _terms_stay(frame: Frame, goal: Goal, approach: EndOfRange) -> bool:
    """A series whose terms do not tend to 0."""
    prover, size = frame.prover, app("abs", frame.body)
    sizes = {
        j: abs(approach.value(frame.body, j)).lo for j in approach.steps if j <= LAST_TERM_STEP
    }
    rising = [
        j for j in sizes if all(later >= sizes[j] / 2 > 0 for i, later in sizes.items() if i > j)
    ]
    if not rising or not (least := bound_on((sizes[rising[0]] / 4).mid(), BELOW, 1)):
        return False
    point = approach.point(rising[0] + 1)
    tail = frame.between(point, OO)
    prover.attempt(lambda: by_ratios(tail, tail.over, num(least), size, point), 0.5)
    place = {"point": point, "end": OO, "primitive": num(least), "sign": 0}
    return prover.by(goal, "diverge", binder=frame.binder, k=frame.k, **place)


def _divergences(frame: Frame, goal: Goal) -> Iterator[Attempt]:
    for end, upward in ((frame.high, True), (frame.low, False)):
        if frame.discrete and end not in INFINITIES:
            continue
        approach, critical = EndOfRange(frame, end, upward=upward), -1 if end in INFINITIES else 1
        if not approach.steps or (growth := approach.growth()) is None or approach.majorant():
            continue
        if frame.discrete and end is OO and growth.power > -SHARP:
            yield partial(_terms_stay, frame, goal, approach)
        slow = growth.power < critical + BORDERLINE and growth.logs < -LOG_ERROR
        shape = approach.shape(Fraction(critical), Fraction(-1 if slow else 0))
        yield partial(_unbounded, frame, goal, approach, shape)


def _turned(frame: Frame, goal: Goal) -> bool:
    """An integral from high to low is defined only if that from low to high is."""
    other = frame.between(frame.high, frame.low)
    there, turn = Goal(frozenset([defined(other.binder)]), FALSE), {"binder": other.binder}
    return frame.prover.prove(there) and frame.prover.by(goal, "reverse", **turn)


def contradiction(prover: Prover, goal: Goal) -> Options:
    """Takes conditions that say that a constant binder is defined. Leaves a point of its range at
    which the body is not, or a comparison with a body whose total is infinite.

    It wins `sum(1/k, k, 1, oo) > 0`, which is undefined.
    """
    for binder in subterms(*(p.term for p in ordered(goal.conditions) if p.kind == "defined")):
        if binder.op not in BINDERS or binder.free:
            continue
        frame = Frame(prover, goal, binder)
        for end in binder.args[2:]:
            if frame.discrete and end not in INFINITIES and rough(end).integers().empty:
                yield partial(_fractional_limit, prover, goal, binder, end)
        if frame.backward:
            yield partial(_turned, frame, goal)
            continue
        first = [frame.low] if frame.discrete and frame.low not in INFINITIES else []
        for point in filter(None, [hole(binder), *first]):
            if point not in first or not context(frozenset()).is_defined(
                frame.at(frame.body, point)
            ):
                yield partial(_at_hole, frame, goal, point)
        if binder.op != "product":
            yield from _divergences(frame, goal)
