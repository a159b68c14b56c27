"""The tail of a series that converges slowly, by the formulas of Euler and Maclaurin or Boole."""

from __future__ import annotations

import math
from collections.abc import Iterator

from flint import arb, ctx

from boundkit.kernel.errors import Rejected
from boundkit.kernel.intervals import Interval
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.taylor import coefficients
from boundkit.kernel.terms import OO, Term, app, num, subterms
from boundkit.prover.sums.comparison import alternation, is_wave
from boundkit.prover.sums.decay import FAR
from boundkit.prover.sums.far_ends import Tail
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.maclaurin import boole, euler_maclaurin
from boundkit.prover.sums.primitives import primitive
from boundkit.prover.tactics import ABOVE, BELOW, Estimate, least_integer

# The terms added one by one and the order of the formula, by rising cost.
PLANS = (
    (8, 1),
    (8, 2),
    (64, 1),
    (64, 2),
    (512, 2),
    (256, 4),
    (2048, 4),
    (1024, 6),
    (1024, 8),
    (2048, 12),
    (8192, 16),
)


def _error(frame: Frame, function: Term, point: int, order: int, period: float) -> arb | None:
    """About the size of the first term that the formula leaves out."""
    with ctx.workprec(300):
        at = arb(point)
        found = coefficients(function, frame.k, at, order, Ranges({frame.k.name: Interval(at, at)}))
        return found and 6 * abs(found[order - 1]) * arb.fac_ui(order - 1) / arb(period) ** order  # type: ignore[return-value]


def _by_integral(frame: Frame, order: int) -> list[Estimate]:
    integral = primitive(frame.continuous())
    if integral is None and frame.high is not OO:
        integral = app("integral", *frame.binder.args[:3], frame.k)
    found = integral and euler_maclaurin(frame, integral, order)
    return frame.telescope(found[BELOW], found[ABOVE]) if found else []


def _in_two(frame: Frame, order: int, tail: Tail, tolerance: arb) -> list[Estimate]:
    """With no antiderivative: quadrature up to a far point, and a majorant beyond it."""
    if (cut := tail.plan(tolerance / 4, FAR // 2)) is None:
        return []
    cut = cut._replace(step=max(cut.step, (least_integer(frame.goal, frame.low) or 1).bit_length()))
    point = tail.approach.point(cut.step)
    (near, far), whole = frame.parts(point), frame.cut(point)

    pairs = zip(_by_integral(near, order), tail.estimates(cut), strict=False)
    return [frame.refined(whole, (near.binder, a), (far.binder, b)) for a, b in pairs]


def accelerated(
    frame: Frame, tail: Tail | None, tolerance: arb
) -> Iterator[tuple[Term, list[Estimate]]]:
    """Points at which to cut, each with bounds on what comes after it."""
    start, signed = least_integer(frame.goal, frame.low), alternation(frame)
    if start is None:
        return
    if not signed and any(is_wave(frame, t) for t in subterms(frame.body)):
        return
    function, tried = signed[1] if signed else frame.body, 0
    for count, order in PLANS:
        point = num(max(start, 0) + count)
        error = _error(frame, function, int(point.value), order, math.pi if signed else 2 * math.pi)
        if error is None or (signed and order == 1):
            continue
        if error > tolerance and (count, order) != PLANS[-1]:
            continue
        rest = frame.parts(point)[1]
        try:
            if signed:
                found = boole(rest, *signed, order)
                estimates = rest.telescope(found[BELOW], found[ABOVE]) if found else []
            else:
                estimates = _by_integral(rest, order)
                if tail and not estimates and primitive(rest.continuous()) is None:
                    estimates = _in_two(rest, order, tail, tolerance)
        except Rejected:
            return
        if estimates:
            yield point, estimates
        if (tried := tried + 1) > 2:
            return
