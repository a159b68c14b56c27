"""Proved rational bounds on a sum, product or integral that has no parameters."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx

from boundkit.kernel.calculus import continuity
from boundkit.kernel.context import context
from boundkit.kernel.errors import OutOfTime, Rejected
from boundkit.kernel.goals import Prop, defined
from boundkit.kernel.intervals import Interval, ball
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules import Step
from boundkit.kernel.terms import INFINITIES, MINUS_OO, OO, ZERO, Term, num
from boundkit.search.sums.cases import inner_binders
from boundkit.search.sums.decay import FAR, Approach
from boundkit.search.sums.frames import Frame
from boundkit.search.sums.numbers import interval, outward
from boundkit.search.sums.series import accelerated
from boundkit.search.sums.steps import (
    ABOVE,
    BELOW,
    Estimate,
    binders_in,
    bound,
    chained,
    named,
)
from boundkit.search.sums.tails import Tail
from boundkit.search.sums.values import closed_values
from boundkit.search.sums.waves import by_parts

HALVINGS = 3
CHEAP_WORK, MOST_WORK = 6_000, 150_000  # nodes of a summand that are evaluated one by one


class Bracket(NamedTuple):
    low: Fraction
    high: Fraction

    def end(self, side: int) -> Term:
        return num(self.low if side == BELOW else self.high)

    def facts(self, term: Term) -> list[Prop]:
        return [bound(term, side, self.end(side)) for side in (BELOW, ABOVE)]

    @property
    def width(self) -> arb:
        return ball(self.high - self.low)


def rough(term: Term) -> Interval:
    return context(frozenset(), 128).range(term)


def is_regular(frame: Frame, end: Term) -> bool:
    """Whether the integrand is evidently continuous up to a finite end."""
    try:
        needs = [defined(frame.body), *continuity(frame.body, frame.k)]
    except Rejected:
        return False
    shows = context(frozenset(), 128).shows
    return end not in INFINITIES and all(shows(p.substitute({frame.k.name: end})) for p in needs)


def work(frame: Frame) -> float:
    """What it costs to add up the terms, or 0 for an integral that quadrature can reach."""
    if frame.endless:
        return math.inf
    if frame.discrete:
        return float(rough(frame.high - frame.low).hi) * frame.body.size
    return 0 if is_regular(frame, frame.low) and is_regular(frame, frame.high) else math.inf


def _bits(size: arb, tolerance: arb) -> int:
    return (
        math.ceil(min(max(float((size / tolerance).log()) / math.log(2), 0), 9_000))
        if size > tolerance
        else 0
    )


def _computed(frame: Frame, term: Term, tolerance: arb, bits: int = 48) -> Bracket | None:
    """Bounds on a term that the kernel can enclose as it stands."""
    prover, previous = frame.prover, None
    if not prover.prove(frame.goal.to(defined(term))):
        return None
    while True:
        with ctx.workprec(bits):
            value = Ranges({}, thorough=True)(term)
            width = (value.hi - value.lo).upper() if value.bounded else None
        if width is not None and (width <= tolerance or (previous and 2 * width > previous)):
            break
        if bits > 16_000 or (width is None and bits > 400):
            return None
        # Quadrature gains one bit for two of precision.
        more = bits if width is None else 2 * _bits(width, tolerance) + 8
        bits, previous = min(bits + 16 * math.ceil(more / 16), 19_000), width
    kept = min(bits, _bits(abs(value).hi, tolerance) + 12)
    low, high = outward(value.lo, BELOW, kept), outward(value.hi, ABOVE, kept)
    if low is None or high is None:
        return None
    found = Bracket(low, high)
    for fact in found.facts(term):
        step = Step("enclose", {"bits": bits, "moves": ("range",)})
        prover.record(frame.goal.to(fact), step, [frame.goal.to(defined(fact.term))])
    return found


def _by_quadrature(frame: Frame, tolerance: arb) -> Bracket | None:
    """If time ran out on this before, go by halves: what is done of them stays done."""
    memory, low, high = frame.prover.memory, rough(frame.low).hi, rough(frame.high).lo
    with ctx.workprec(128):
        places = [(low + (high - low) * (2 * j + 1) / 26).mid() for j in range(13)]
        heights = [abs(Ranges({frame.k.name: Interval(x, x)})(frame.body)).lo for x in places]
        middle = outward(places[6], BELOW, 8 + _bits(abs(high) + abs(low), high - low))
    depth = memory.get(key := ("halvings", frame.binder), 0)
    if depth and middle is not None and high > low:
        for half in frame.parts(num(middle)):
            memory.setdefault(("halvings", half.binder), depth - 1)
        return _from(frame, [frame.cut(num(middle))], tolerance)
    size = sum(heights, arb(0)) / len(heights) * (high - low)
    try:
        return _computed(frame, frame.binder, tolerance, max(2 * _bits(size, tolerance) + 4, 32))
    except OutOfTime:
        memory[key] = HALVINGS
        raise


def term_bracket(frame: Frame, term: Term, tolerance: arb) -> Bracket | None:
    """Proved bounds on a constant, from bounds within `tolerance` on each binder in it."""
    binders = binders_in(term)
    if not binders:
        return _computed(frame, term, tolerance)
    found = {b: bracket(frame.of(b), tolerance / len(binders)) for b in binders}
    brackets = {b: known for b, known in found.items() if known}
    if len(brackets) < len(binders) or term in brackets:
        return brackets.get(term)
    facts = [fact for b, known in brackets.items() for fact in known.facts(b)]
    lemma, values = named(frame.goal.to(defined(term)), binders, facts)
    sizes = [abs(ball(known.low)) + abs(ball(known.high)) for known in brackets.values()]
    bits = 64 + _bits(sum(sizes, arb(1)), tolerance)
    with ctx.workprec(bits):
        value = Ranges(context(lemma.conditions, bits).variables(lemma.free))(lemma.prop.term)
    low, high = outward(value.lo, BELOW, bits - 40), outward(value.hi, ABOVE, bits - 40)
    if low is None or high is None or not frame.prover.prove(lemma):
        return None
    for fact in (result := Bracket(low, high)).facts(lemma.prop.term):
        step = Step("enclose", {"bits": bits, "moves": ("range",)})
        frame.prover.record(lemma.to(fact), step, [lemma])
        stated = frame.goal.to(fact.substitute(values))
        if not frame.prover.by(stated, "use", lemma=lemma.to(fact), values=values):
            return None
    return result


def _from(frame: Frame, estimates: list[Estimate], tolerance: arb) -> Bracket | None:
    """Bounds from a value, or from a lower and an upper estimate."""
    if not estimates:
        return None
    sides = {s: e for e in estimates for s in ((e.side,) if e.side else (BELOW, ABOVE))}
    ends = {}
    for side, estimate in sides.items():
        if estimate.side and not estimate.prove():
            return None
        ends[side] = term_bracket(frame, estimate.value, tolerance)
        if not (ends[side] and estimate.prove()):
            return None
    low, high = ends[BELOW], ends[ABOVE]
    assert low and high
    found = Bracket(low.low, high.high)
    for side, estimate in sides.items():
        steps = [(frame.binder, estimate.side, estimate.value)]
        steps += [(estimate.value, side, found.end(side))] * (estimate.value.op != "num")
        if not chained(frame.prover, frame.states(side, found.end(side)), steps):
            return None
    return found


def _with_tail(
    frame: Frame, point: Term, upward: bool, estimates: list[Estimate], tolerance: arb
) -> Bracket | None:
    outer = frame.parts(point)[upward]
    if (found := _from(outer, estimates, tolerance / 4)) is None:
        return None
    frame.prover.memory["bracket", outer.binder] = found, arb(0)
    return _from(frame, [frame.cut(point)], tolerance / 2)


def _attempts(frame: Frame, tolerance: arb) -> Iterator[Bracket | None]:
    low, high, cost = frame.low, frame.high, work(frame)
    if frame.backward:
        yield _from(frame, [frame.reversed()], tolerance)
        return
    for move in inner_binders(frame):
        yield _from(frame, [move], tolerance)
    if cost <= CHEAP_WORK:
        yield (
            _computed(frame, frame.binder, tolerance)
            if frame.discrete
            else _by_quadrature(frame, tolerance)
        )
        return
    if frame.binder.op == "product":
        if cost <= MOST_WORK:
            yield _computed(frame, frame.binder, tolerance)
        yield _from(frame, [frame.logarithmic()], tolerance)
        return
    if low is MINUS_OO:
        turned = frame.cut(ZERO) if high is OO else frame.reindexed(ZERO, mirror=True)
        yield _from(frame, [turned], tolerance)
        return
    if not frame.discrete and high is OO and (waves := by_parts(frame, tolerance)):
        yield _with_tail(frame, waves[0], True, [waves[1]], tolerance)
    upward = frame.discrete or not is_regular(frame, high)
    approach = Approach(frame, OO if frame.discrete else high if upward else low, upward=upward)
    majorant = approach.majorant() if approach.steps else None
    tail = majorant and Tail(approach, majorant)
    steps = [int(math.log2(w / frame.body.size)) for w in (CHEAP_WORK, MOST_WORK)]
    for last in steps if frame.discrete else [FAR // 2]:
        cut = tail and tail.plan(tolerance / 2, last)
        if (
            cut
            and frame.discrete
            and (
                cut.step > steps[1]
                or (high is not OO and not rough(high - approach.point(cut.step)).has(">"))
            )
        ):
            cut = None
        close = cut and cut.width <= tolerance
        if not close and last != steps[1]:
            for estimate in closed_values(frame):
                yield _from(frame, [estimate], tolerance)
            for point, estimates in accelerated(frame, tail, tolerance) if frame.discrete else ():
                yield _with_tail(frame, point, True, estimates, tolerance)
            if cost <= 10 * MOST_WORK:
                yield _computed(frame, frame.binder, tolerance)
        if tail and cut and (close or last != steps[0] or not frame.discrete):
            point = approach.point(cut.step)
            yield _with_tail(frame, point, upward, tail.estimates(cut), max(tolerance, cut.width))
            if close and last != steps[1]:
                for estimate in closed_values(frame):
                    yield _from(frame, [estimate], tolerance)


def bracket(frame: Frame, tolerance: arb) -> Bracket | None:
    """Proved bounds, about as close as the tolerance if that is within reach."""
    memory, key = frame.prover.memory, ("bracket", frame.binder)
    best, asked = memory.get(key, (None, None))
    if best and (best.width <= tolerance or asked <= tolerance):
        return best  # type: ignore[no-any-return]
    found = next(filter(None, _attempts(frame, tolerance)), None)
    if found is None or (best and best.high - best.low < found.high - found.low):
        return best  # type: ignore[no-any-return]
    memory[key] = found, tolerance
    return found


def box(brackets: dict[str, Bracket]) -> dict[str, Interval]:
    return {name: interval(*known) for name, known in brackets.items()}
