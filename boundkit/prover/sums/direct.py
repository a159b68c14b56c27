"""Rational bounds on a constant that the kernel can enclose as it stands."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx

from boundkit.kernel.calculus import continuity
from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Prop, defined
from boundkit.kernel.intervals import NIL, Interval, ball
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules import Step
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import INFINITIES, Term, num, subterms
from boundkit.numeric.short import bound_on
from boundkit.prover.sums.frames import Frame
from boundkit.prover.tactics import (
    ABOVE,
    BELOW,
    bound,
)

MOST_BITS, MOST_BITS_UNBOUNDED = 16_000, 400  # the latter while the enclosure is still infinite


class RationalBounds(NamedTuple):
    low: Fraction
    high: Fraction

    def end(self, side: int) -> Term:
        return num(self.low if side == BELOW else self.high)

    def facts(self, term: Term) -> list[Prop]:
        return [bound(term, side, self.end(side)) for side in (BELOW, ABOVE)]

    @property
    def interval(self) -> Interval:
        return Interval(ball(self.low).lower(), ball(self.high).upper())

    @property
    def width(self) -> arb:
        return ball(self.high - self.low)


def rough(term: Term) -> Interval:
    return context(frozenset(), 128).range(term)


def is_regular(frame: Frame, end: Term) -> bool:
    """Whether the integrand is evidently continuous up to a finite end, but for steps."""
    body = frame.body
    for stair in (t for t in subterms(frame.body) if t.op in ("floor", "ceil")):
        body = replaced(body, stair, stair.args[0])
    try:
        needs = [defined(frame.body), *continuity(body, frame.k)]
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


def bits_for(size: arb, tolerance: arb) -> int:
    """How many bits of a number of this size lie above the tolerance."""
    return (
        math.ceil(min(float((size / tolerance).log()) / math.log(2), 9_000))
        if size > tolerance
        else 0
    )


def computed(frame: Frame, term: Term, tolerance: arb, bits: int = 48) -> RationalBounds | None:
    """Proved bounds, at the least precision from `bits` up that meets the tolerance."""
    prover, previous = frame.prover, None
    if not prover.prove(frame.goal.to(defined(term))):
        return None
    while True:
        with ctx.workprec(bits):
            value = Ranges({}, thorough=True)(term)
            width = (value.hi - value.lo).upper() if value.bounded else None
        if width is not None and (width <= tolerance or (previous and 2 * width > previous)):
            break
        if bits > MOST_BITS or (width is None and bits > MOST_BITS_UNBOUNDED):
            return None
        more = bits if width is None else 2 * bits_for(width, tolerance) + 8
        bits, previous = min(bits + 16 * math.ceil(more / 16), 19_000), width
    kept = min(bits, bits_for(abs(value).hi, tolerance) + 12)
    low, high = bound_on(value.lo, BELOW, kept), bound_on(value.hi, ABOVE, kept)
    if low is None or high is None:
        return None
    found = RationalBounds(low, high)
    for fact in found.facts(term):
        step = Step("enclose", {"bits": bits, "moves": ("range",)})
        prover.record(frame.goal.to(fact), step, [frame.goal.to(defined(fact.term))])
    return found


def quadrature_bits(frame: Frame, tolerance: arb) -> int:
    """The kernel's quadrature gains one bit for two of precision, relative to the total size.

    It would halve its pieces in vain if rounding alone exceeded that, so a trial looks for this.
    """
    low, high = rough(frame.low).hi, rough(frame.high).lo
    with ctx.workprec(400):
        length = high - low
        nodes = [(low + length * (2 * j + 1) / 26, length / 13) for j in range(13)]
        gaps = [length / 2**j for j in range(6, bits_for(length, arb(2) ** -40), 5)]
        nodes += [(place, gap) for gap in gaps for place in (low + gap, high - gap)]
        boxes = [({frame.k.name: Interval(x.mid(), x.mid())}, weight) for x, weight in nodes]

    def trial(bits: int) -> tuple[list[arb], arb]:
        with ctx.workprec(bits):
            values = [(Ranges(box)(frame.body), weight) for box, weight in boxes]
            blur = sum(((v.hi - v.lo) * weight for v, weight in values), NIL)
        return [abs(v).lo * weight for v, weight in values], blur

    areas, _ = trial(128)
    size = sum(areas, NIL)
    finest = min(
        (w for (_, w), a in zip(boxes, areas, strict=True) if a > tolerance), default=length
    )
    bits = max(2 * bits_for(size, tolerance) + 4, bits_for(length, finest) + 16, 32)
    for _ in range(6):
        if trial(bits)[1] * 2 ** (bits // 2 + 6) <= size:
            break
        bits += 16
    return bits


def middle(frame: Frame) -> Term | None:
    """A short number near the middle of a finite range."""
    low, high = rough(frame.low).hi, rough(frame.high).lo
    with ctx.workprec(128):
        digits = 8 + bits_for(abs(high) + abs(low), high - low) if high > low else 0
        value = bound_on(((low + high) / 2).mid(), BELOW, digits)
    return num(value) if digits and value is not None else None
