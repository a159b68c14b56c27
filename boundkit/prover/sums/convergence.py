"""That a sum, product or integral is defined."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from flint import arb

from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.terms import BINDERS, INFINITIES, ONE, OO, ZERO, fresh, num, subterms
from boundkit.prover.engine import Commit, Options, Prover
from boundkit.prover.sums import cases
from boundkit.prover.sums.brackets import bracket
from boundkit.prover.sums.closed_forms import by_fact, closed_values, computed_value, special_values
from boundkit.prover.sums.estimates import by_integral, dominated, geometric
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.remainders import as_partial_sums
from boundkit.prover.sums.waves import by_abel
from boundkit.prover.tactics import ABOVE, Estimate, holds, least_integer, oriented

ANY_WIDTH = arb(2) ** 64
PROPER_SHARE = 0.6  # of the work left; the integral may be improper after all


def _moved(frame: Frame, goal: Goal, move: cases.Move) -> bool:
    return frame.prover.split(goal, move) if isinstance(move, Prop) else move.prove()


def _comparisons(frame: Frame) -> Iterator[Estimate]:
    if fact := by_fact(frame) or as_partial_sums(frame):
        yield fact
    if frame.discrete:
        yield from by_integral(frame, ABOVE, 1) or by_integral(frame, ABOVE, 2)
        yield from geometric(frame)[:1]
    for estimates in dominated(frame):
        yield from estimates[:1]
    if frame.endless:
        yield from by_abel(frame, ABOVE)[:1]
    # The two ends may need different majorants.
    if not frame.discrete and frame.high is OO and frame.low is ZERO:
        yield frame.cut(ONE)


def _as_part(frame: Frame, whole: Frame, *, first: bool) -> bool:
    point = frame.high if first else frame.simplified(frame.low - (1 if frame.discrete else 0))
    part, estimate = whole.remainder(point, first=first)
    return estimate.prove() and frame.defined_like(part)


def _by_constant(frame: Frame, goal: Goal) -> Options:
    """If only one limit varies, compare the range with one that has no parameters."""
    first = bool(frame.high.free)
    moving, fixed = (frame.high, frame.low) if first else (frame.low, frame.high)
    if frame.body.free - frame.k.free or fixed.free or not moving.free:
        return
    side = -1 if first else 1
    if frame.discrete:
        point = num(side * (least_integer(goal, side * moving) or 0) - 1)
    else:
        point = frame.simplified(ONE if fixed in INFINITIES else fixed - side)
    ends = (fixed, point) if first else (point, fixed)
    whole = Frame(frame.prover, goal, frame.between(*ends).binder, keep=True)
    order = oriented(frame.prover, goal, side * (moving - point))
    if isinstance(order, Prop):
        yield partial(frame.prover.split, goal, order)
    else:
        yield partial(_as_part, frame, whole, first=first) if order > 0 else frame.cut(point).prove


def existence(prover: Prover, goal: Goal) -> Options:
    """Takes the goal that a binder is defined. Leaves that its body is, on a finite range; and on
    another, a closed form or a comparison that shows it to converge.

    It wins `integral(exp(-t)/t, t, x, oo) > 0 for x > 0`.
    """
    if (binder := goal.prop.term).op not in BINDERS:
        return
    frame = Frame(prover, goal, binder)
    if computed_value(frame):
        yield Commit(partial(prover.by, frame.goal, "compute"))
    if not frame.endless:
        proper = partial(prover.by, frame.goal, "proper", binder=binder, k=frame.k)
        if frame.discrete:
            yield Commit(proper)
        stairs = [t for t in subterms(frame.body) if t.op in ("floor", "ceil") and frame.moves(t)]
        if stairs:
            rule = {"k": frame.k, "stair": stairs[0], "j": fresh("j", frame.over.free)}
            proper = partial(prover.by, frame.goal, "piecewise", binder=binder, **rule)
        forward = holds(prover, goal.to(Prop(">=", frame.high - frame.low)))
        if forward and prover.attempt(proper, PROPER_SHARE):
            yield Commit(lambda: True)
    if move := cases.orientation(frame):
        yield Commit(partial(_moved, frame, goal, move))
    if not binder.free:
        yield lambda: bracket(frame, ANY_WIDTH) is not None
    for move in islice(
        chain(cases.kinks(frame), cases.inner_binders(frame), cases.exceptions(frame)), 1
    ):
        yield partial(_moved, frame, goal, move)
    for estimate in closed_values(frame):
        yield estimate.prove
    if binder.op == "product":
        yield frame.logarithmic().prove
        return
    for move in islice(filter(None, chain(cases.bases(frame), [cases.one_sided(frame)])), 1):
        yield Commit(partial(_moved, frame, goal, move))
    for move in cases.constant_factors(frame):
        yield partial(_moved, frame, goal, move)
    yield from _by_constant(frame, goal)
    for estimate in chain(_comparisons(frame), special_values(frame)):
        yield estimate.prove
