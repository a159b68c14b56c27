"""The tail of an oscillating integral, which integration by parts makes fall faster."""

from __future__ import annotations

from flint import arb

from boundkit.kernel.calculus import derivative
from boundkit.kernel.terms import ONE, OO, ZERO, Term
from boundkit.prover.forms import algebra_under, collect
from boundkit.prover.sums.comparison import wave_factor
from boundkit.prover.sums.decay import Approach
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.primitives import primitive
from boundkit.prover.tactics import EXACT, Estimate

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
    """A point, and the integral beyond it as a number, a steady integral and a small one."""
    approach, found = Approach(frame, OO, upward=True), wave_factor(frame)
    growth = approach.growth() if found and approach.steps else None
    if not (found and growth and TARGET_POWER + 0.5 < growth.power < 0):
        return None
    if tolerance > 1e-3 and approach.majorant():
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
    bodies = [wave * size, *[steady] * (steady is not ZERO)]
    parts = [(ONE, other.binder) for other in (changes, *map(tail.with_body, bodies))]
    return point, tail.refined(tail.termwise(EXACT, *parts), (changes.binder, exact))
