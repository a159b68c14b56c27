"""Proved rational bounds on a sum, product or integral that has no parameters."""

from __future__ import annotations

import math
from collections.abc import Iterator

from flint import arb, ctx

from boundkit.kernel.context import context
from boundkit.kernel.goals import defined
from boundkit.kernel.intervals import ball
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules import Step
from boundkit.kernel.terms import OO, Term
from boundkit.kernel.work import OutOfWork
from boundkit.numeric.short import bound_on
from boundkit.prover.classify import is_algebraic
from boundkit.prover.memo import Memo
from boundkit.prover.sums.cases import inner_binders, one_sided
from boundkit.prover.sums.closed_forms import closed_values
from boundkit.prover.sums.decay import FAR, EndOfRange
from boundkit.prover.sums.direct import (
    RationalBounds,
    bits_for,
    computed,
    is_regular,
    middle,
    quadrature_bits,
    rough,
    work,
)
from boundkit.prover.sums.far_ends import Cut, Tail, tail_of
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.series import accelerated
from boundkit.prover.sums.substitution import regularised
from boundkit.prover.sums.waves import by_parts
from boundkit.prover.tactics import (
    ABOVE,
    BELOW,
    Estimate,
    binders_in,
    chained,
    named,
)

HALVINGS, EARLY_FACTORS = 3, 32
CHEAP_WORK, MOST_WORK = 6_000, 150_000  # nodes of a summand that are evaluated one by one


def term_bracket(frame: Frame, term: Term, tolerance: arb) -> RationalBounds | None:
    """Proved bounds on a constant, from bounds within `tolerance` on each binder in it."""
    binders = binders_in(term)
    if not binders:
        return computed(frame, term, tolerance)
    found = {b: bracket(frame.of(b), tolerance / len(binders)) for b in binders}
    brackets = {b: known for b, known in found.items() if known}
    if len(brackets) < len(binders) or term in brackets:
        return brackets.get(term)
    facts = [fact for b, known in brackets.items() for fact in known.facts(b)]
    lemma, values = named(frame.goal.to(defined(term)), binders, facts)
    sizes = [abs(ball(known.low)) + abs(ball(known.high)) for known in brackets.values()]
    bits = 64 + bits_for(sum(sizes, arb(1)), tolerance)
    with ctx.workprec(bits):
        value = Ranges(context(lemma.conditions, bits).variables(lemma.free))(lemma.prop.term)
    low, high = bound_on(value.lo, BELOW, bits - 40), bound_on(value.hi, ABOVE, bits - 40)
    if low is None or high is None or not frame.prover.prove(lemma):
        return None
    for fact in (result := RationalBounds(low, high)).facts(lemma.prop.term):
        step = Step("enclose", {"bits": bits, "moves": ("range",)})
        frame.prover.record(lemma.to(fact), step, [lemma])
        stated = frame.goal.to(fact.substitute(values))
        if not frame.prover.by(stated, "use", lemma=lemma.to(fact), values=values):
            return None
    return result


def _from(frame: Frame, estimates: list[Estimate], tolerance: arb) -> RationalBounds | None:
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
    found = RationalBounds(low.low, high.high)
    for side, estimate in sides.items():
        steps = [(frame.binder, estimate.side, estimate.value)]
        if estimate.value.op != "num":
            steps.append((estimate.value, side, found.end(side)))
        if not chained(frame.prover, frame.states(side, found.end(side)), steps):
            return None
    return found


# Each binder's best, and the tolerance that was asked for.
BRACKETS = Memo[Term, tuple[RationalBounds, arb]]()
_HALVINGS = Memo[Term, int]()  # how often an integral is still to be halved


def _with_tail(
    frame: Frame, point: Term, upward: bool, estimates: list[Estimate], tolerance: arb
) -> RationalBounds | None:
    outer = frame.beyond(point, upward=upward)
    if (found := _from(outer, estimates, tolerance / 4)) is None:
        return None
    BRACKETS.of(frame.prover)[outer.binder] = found, tolerance / 8
    return _from(frame, [frame.cut(point)], tolerance / 2)


def _by_quadrature(frame: Frame, tolerance: arb) -> RationalBounds | None:
    """If the work ran out on this before, go by halves: what is done of them stays done."""
    memory, key = _HALVINGS.of(frame.prover), frame.binder
    if memory.get(key) and (point := middle(frame)):
        for half in frame.parts(point):
            memory.setdefault(half.binder, memory[key] - 1)
        return _from(frame, [frame.cut(point)], tolerance)
    try:
        return computed(frame, frame.binder, tolerance, quadrature_bits(frame, tolerance))
    except OutOfWork:
        memory[key] = HALVINGS
        raise


def _by_majorant(frame: Frame, tail: Tail, cut: Cut, tolerance: arb) -> RationalBounds | None:
    point, upward = tail.approach.point(cut.step), tail.approach.upward
    return _with_tail(frame, point, upward, tail.estimates(cut), max(tolerance, cut.width))


def _improper_integral(frame: Frame, tolerance: arb) -> Iterator[RationalBounds | None]:
    """One hard end is cut off here, and the other, if it is hard too, from what is left."""
    if frame.high is OO and (waves := by_parts(frame, tolerance)):
        yield _with_tail(frame, waves[0], True, [waves[1]], tolerance)
    upward = not is_regular(frame, frame.high)
    if change := regularised(frame, upward=upward):
        both = upward and not is_regular(frame, frame.low) and middle(frame)
        yield _from(frame, [frame.cut(both) if both else change], tolerance)
    tail = tail_of(EndOfRange(frame, frame.high if upward else frame.low, upward=upward))
    cut = tail and tail.plan(tolerance / 2, FAR // 2)
    if tail and cut and cut.width <= tolerance:
        yield _by_majorant(frame, tail, cut, tolerance)
    for estimate in closed_values(frame):
        yield _from(frame, [estimate], tolerance)
    if tail and cut and not cut.width <= tolerance:
        yield _by_majorant(frame, tail, cut, tolerance)


def _long_sum(frame: Frame, tolerance: arb) -> Iterator[RationalBounds | None]:
    tail = tail_of(EndOfRange(frame, OO, upward=True))

    def cut_within(budget: int) -> Cut | None:
        last = int(math.log2(max(budget / frame.body.size, 1)))
        cut = tail.plan(tolerance / 2, last) if tail else None
        if cut is None or cut.step > last:
            return None
        return cut if frame.high is OO or rough(frame.high - 2**cut.step).has(">") else None

    if tail and (cut := cut_within(CHEAP_WORK)) and cut.width <= tolerance:
        # Close factors can be hard to prove of a transcendental body.
        if 0 in cut.factors or is_algebraic(frame.body) or cut.start < cut.step:
            yield _by_majorant(frame, tail, cut, tolerance)
    for estimate in closed_values(frame):
        yield _from(frame, [estimate], tolerance)
    for point, estimates in accelerated(frame, tail, tolerance):
        yield _with_tail(frame, point, True, estimates, tolerance)
    if work(frame) <= 4 * MOST_WORK:
        yield computed(frame, frame.binder, tolerance)
    if tail and (cut := cut_within(MOST_WORK)):
        yield _by_majorant(frame, tail, cut, tolerance)


def _attempts(frame: Frame, tolerance: arb) -> Iterator[RationalBounds | None]:
    product = frame.binder.op == "product"
    if move := frame.reversed() if frame.backward else one_sided(frame):
        yield _from(frame, [move], tolerance)
        return
    for move in inner_binders(frame):
        yield _from(frame, [move], tolerance)
    if work(frame) > (MOST_WORK if product else CHEAP_WORK):
        if product:
            yield _from(frame, _without_first_factors(frame) or [frame.logarithmic()], tolerance)
        else:
            yield from (_long_sum if frame.discrete else _improper_integral)(frame, tolerance)
    elif frame.discrete:
        yield computed(frame, frame.binder, tolerance)
    else:
        yield _by_quadrature(frame, tolerance)


def _without_first_factors(frame: Frame) -> list[Estimate]:
    """The cut after the last early factor that has no logarithm."""
    points = (frame.simplified(frame.low + j) for j in reversed(range(EARLY_FACTORS)))
    stray = [point for point in points if not rough(frame.at(frame.body, point)).has(">")]
    return [frame.cut(stray[0])] if 0 < len(stray) < EARLY_FACTORS / 2 else []


def bracket(frame: Frame, tolerance: arb) -> RationalBounds | None:
    """Proved bounds, about as close as the tolerance if that is within reach."""
    memory, key = BRACKETS.of(frame.prover), frame.binder
    best, asked = memory.get(key, (None, None))
    if best and asked is not None and (best.width <= tolerance or asked <= tolerance):
        return best
    found = next(filter(None, _attempts(frame, tolerance)), None)
    if found is None or (best and best.high - best.low < found.high - found.low):
        return best
    memory[key] = found, tolerance
    return found
