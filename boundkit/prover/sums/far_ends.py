"""The far end of a series or integral without parameters, between two multiples of a majorant."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import arb

from boundkit.kernel.goals import Goal, Prop, relate
from boundkit.kernel.intervals import NIL, Interval
from boundkit.kernel.terms import ONE, ZERO, Term, num
from boundkit.numeric.short import bound_on
from boundkit.prover.sums.comparison import Envelope, between, within
from boundkit.prover.sums.decay import EndOfRange
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.primitives import primitive
from boundkit.prover.tactics import ABOVE, BELOW, Estimate

LAST_EXPONENTIAL = 44  # further out than this step, exponentials are beyond Arb
NEGLIGIBLE = arb(2) ** -(2**40)
EVERY_STEP = 40  # beyond this one, only every fourth is tried


class Cut(NamedTuple):
    """From step `start` on, the body over its majorant is within `factors`; so from `step` on,
    its total is known within `width`."""

    step: int
    start: int
    factors: tuple[Fraction, Fraction]
    width: arb


class Tail:
    """The body over a majorant, measured at each step towards one end."""

    def __init__(self, approach: EndOfRange, majorant: Term) -> None:
        self.approach, self.frame, self.majorant = approach, approach.frame, majorant
        steps = [
            j for j in approach.steps if j <= LAST_EXPONENTIAL or majorant.op != "exp"
        ] or approach.steps
        steps = [j for j in steps if not approach.blurred(j)] or steps
        self.ratios = {j: approach.value(approach.envelope / majorant, j) for j in steps}

    def _beyond(self, start: int) -> Interval:
        first, *others = (ratio for j, ratio in self.ratios.items() if j >= start)
        for other in others:
            first = first.join(other)
        return first

    def _settled(self) -> int:
        """The step after which the ratio has no steep rise, so that no peak hides between two."""
        steps, steep = list(self.ratios), 1 if self.majorant.op == "exp" else 1.5
        rises = [
            i + 1
            for i, j in enumerate(steps[:-1])
            if not abs(self.ratios[steps[i + 1]]).hi <= steep * abs(self.ratios[j]).hi
            and abs(self.ratios[steps[i + 1]]).hi > NEGLIGIBLE
        ]
        return steps[min(max(rises, default=-1) + 1, len(steps) - 1)]

    def _cut(self, step: int, start: int, ratio: Interval, total: Term) -> Cut | None:
        low, high = bound_on(ratio.lo, BELOW, 60), bound_on(ratio.hi, ABOVE, 60)
        if low is None or high is None:
            return None
        at = partial(self.approach.value, step=step)
        width = (ratio.hi - ratio.lo) * abs(at(total)).hi
        if self.frame.discrete:
            width += abs(ratio).hi * at(self.majorant).hi
        return Cut(step, start, (low, high), width.upper())

    def plan(self, tolerance: arb, last: int) -> Cut | None:
        """The earliest cut, up to step `last`, that meets the tolerance; or else the best.

        Generous factors are easier to prove, so they are used if they will do.
        """
        start = self._settled()
        total = primitive(self._outer(start).with_body(self.majorant).continuous())
        if total is None or not (ratio := self._beyond(start)).bounded or ratio.has("="):
            return None
        size = arb(2) ** math.ceil(max(float(abs(ratio).hi.log()), -2000) / math.log(2) + 1)
        generous = Interval(-size if ratio.lo < 0 else NIL, size if ratio.hi > 0 else NIL)
        steps = [j for j in range(start, max(last, start) + 1) if j < EVERY_STEP or j % 4 == 0]
        cuts = [self._cut(step, start, generous, total) for step in steps[:1]]
        for step in steps[1:]:
            if cuts[-1] and cuts[-1].width > tolerance:
                cuts.append(self._cut(step, start, generous, total))
        for step in (j for j in steps if j in self.ratios):
            if cuts[-1] and cuts[-1].width > tolerance:
                ratio = self._beyond(step)
                pad = (ratio.hi - ratio.lo) / 4 + abs(ratio).hi / 2 ** min(step + 4, 40)
                low = ratio.lo - pad if ratio.lo < 0 else max((ratio.lo - pad).mid(), arb(0))
                cuts.append(
                    self._cut(step, step, Interval(low.mid(), (ratio.hi + pad).mid()), total)
                )
        return min(filter(None, cuts), key=lambda cut: float(cut.width.log()), default=None)

    def _outer(self, step: int) -> Frame:
        return self.frame.beyond(self.approach.point(step), upward=self.approach.upward)

    def estimates(self, cut: Cut) -> list[Estimate]:
        """Bounds on the part of the range beyond the cut."""
        frame, approach = self.frame, self.approach
        k, edge = frame.k, approach.point(cut.start)
        region = [relate(k, ">=" if approach.upward else "<=", edge)]
        if not approach.endless:
            region.append(relate(k, "<" if approach.upward else ">", approach.end))
        if frame.discrete:
            region.append(Prop("integer", k))
        whole = Goal(frozenset(region), Prop(">=", ONE))
        low, high = (num(factor) if factor else ZERO for factor in cut.factors)
        prove = partial(within, frame, whole, self.majorant, edge)
        return between(self._outer(cut.step), Envelope(self.majorant, low, high, prove))


def tail_of(approach: EndOfRange) -> Tail | None:
    majorant = approach.majorant() if approach.steps else None
    return Tail(approach, majorant) if majorant else None
