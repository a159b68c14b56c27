"""A body that is a wave times a steady size, summed or integrated by parts."""

from __future__ import annotations

from functools import partial

from flint import arb

from boundkit.kernel.calculus import derivative
from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.terms import ONE, OO, ZERO, Term, num
from boundkit.numeric.short import bound_on
from boundkit.prover.forms import algebra_under, collect
from boundkit.prover.samples import plausible, sample
from boundkit.prover.sums.comparison import wave_factor
from boundkit.prover.sums.decay import EndOfRange
from boundkit.prover.sums.frames import Frame, Potential
from boundkit.prover.sums.primitives import primitive
from boundkit.prover.tactics import ABOVE, BELOW, EXACT, Estimate, adds_up

ROUGH = 0.02  # a majorant meets this tolerance before the waves are too many
WAVE_BITS = 20  # of the bounds on a wave
TARGET_POWER = -7  # a body that falls so fast is left to its majorant


def _integrated(frame: Frame, wave: Term) -> tuple[Term, Term] | None:
    """(m, W) such that a wave is m + W', where W is a wave too."""
    if (found := primitive(frame.with_body(wave))) is None:
        return None
    algebra = algebra_under(frame.prover, frame.over)
    r = algebra.normal(found)
    slopes = [c for powers, c in collect(algebra, r.n, frame.moves) if powers == {frame.k: 1}]
    mean = algebra.term(algebra.ratio(slopes[0], r.d)) if slopes else ZERO
    return mean, frame.simplified(found - mean * frame.k)


def by_parts(frame: Frame, tolerance: arb) -> tuple[Term, Estimate] | None:
    """A point, and the integral beyond it as a number, a steady integral and a small one.

    It wins `integral(sin(t)^2/t^2, t, 0, oo) >= 1.57`.
    """
    approach, found = EndOfRange(frame, OO, upward=True), wave_factor(frame)
    growth = approach.growth() if found and approach.steps else None
    if not (found and growth and TARGET_POWER + 0.5 < growth.power < 0):
        return None
    if tolerance > ROUGH and approach.majorant():
        return None
    point = approach.point(approach.steps[1])
    tail, (wave, size), potential, steady = frame.parts(point)[1], found, ZERO, ZERO
    for _ in range(round(growth.power - TARGET_POWER)):
        if (integrated := _integrated(tail, wave)) is None:
            return None
        mean, wave = integrated
        steady, potential = tail.simplified(steady + mean * size), potential + wave * size
        size = tail.simplified(-derivative(size, tail.k))
    changes = tail.with_body(derivative(potential, tail.k))
    if (exact := changes.exact(potential)) is None:
        return None
    bodies = [wave * size] if steady is ZERO else [wave * size, steady]
    parts = [(ONE, other.binder) for other in (changes, *map(tail.with_body, bodies))]
    return point, tail.refined(tail.termwise(EXACT, *parts), (changes.binder, exact))


def by_abel(frame: Frame, side: int) -> list[Estimate]:
    """Abel's inequality, for a wave w with a primitive W <= M, times a falling size g: the body is
    at most the increment of (W - M)*g. For w = (-1)^k this is Leibniz's test.

    It wins `abs(integral(sin(t)/t, t, a, b)) <= 2/a for 0 < a <= b`.
    """
    if not (found := wave_factor(frame)) or not frame.moves(found[1]):
        return []
    (wave, size), change = found, frame.increment(found[1])
    trend, total = sample(frame.over).sign(change), primitive(frame.with_body(wave))
    if not (trend and total) or not (values := context(frame.over.conditions).range(total)).bounded:
        return []
    monotone = Prop(">=", change if trend > 0 else -change)
    later = frame.at(total, frame.k + 1) if frame.discrete else total
    potentials = {}
    for way in (BELOW, ABOVE) if frame.endless else (side,):
        toward = way * trend  # 1 if the extreme is above the primitive, and -1 if below
        extreme = num(bound_on(values.hi if toward > 0 else values.lo, -toward, WAVE_BITS) or 0)

        def prove(goal: Goal, room: Term) -> bool:
            return adds_up(frame.prover, goal, [(room, monotone)])

        room = extreme - later if toward > 0 else later - extreme
        potentials[way] = Potential((total - extreme) * size, partial(prove, room=room))
    if not plausible(frame.over.to(monotone)):
        return []
    return frame.telescope(potentials.get(BELOW), potentials.get(ABOVE))
