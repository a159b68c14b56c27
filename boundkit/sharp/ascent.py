"""From one failing point to the point that asks most of the constant."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence

from flint import arb

from boundkit.kernel.work import (
    work_done,
)
from boundkit.numeric.chart import FARTHEST, Chart
from boundkit.numeric.local import LocalSearch, Vector
from boundkit.sharp.critical import BITS, NEVER_FAILS, NEVER_MENDED, TINY, Critical
from boundkit.sharp.family import Family
from boundkit.sharp.scan import Edge

SWEEP = (-40, -15, -6, -3, -1, 0.1, 1, 3, 6, 15, 40)
STRIDE = 8  # an integer is moved by this, and then by 1, up to so many times
SIMPLEX_SIZES = (0.1, 0.01, 0.3, 0.001)  # a new simplex undoes the collapse of the last
ROUGHLY = arb(1e-6)
EXPLORING_STEPS, FINISHING_STEPS = 4, 25
FAR = 8.0  # a coordinate beyond this may be on its way to a limit
UNABATED = 0.9  # growth that keeps this share of its last stretch is taken to go on


class _Finished(Exception):
    """Time is up, or a point was found that no value of the constant mends."""


class Ascent:
    """`trail` holds each improvement in turn: a critical value, and its coordinates."""

    def __init__(self, family: Family, chart: Chart, edge: Edge, digits: int) -> None:
        self.family, self.chart = family, chart
        self.critical = Critical(family, chart, edge, digits)
        self.value, self.place = NEVER_FAILS, chart.origin
        self.trail: list[tuple[arb, list[float]]] = []
        self._deadline = math.inf

    def explore(self, deadline: float) -> None:
        """Far enough to tell which of several starts leads highest."""
        self._deadline = deadline
        with contextlib.suppress(_Finished):
            self._see(self.place)
            self._sweep()
            self._climb(0.5, ROUGHLY, EXPLORING_STEPS)

    def finish(self, deadline: float) -> None:
        self._deadline = deadline
        with contextlib.suppress(_Finished):
            for size in SIMPLEX_SIZES:
                before = self.value
                self._climb(size, self.critical.accuracy, FINISHING_STEPS)
                self._sweep()
                if not self._beats(self.value, before):
                    break

    def keeps(self, place: Sequence[float]) -> bool:
        """Whether the value at `place` is as good as the best."""
        self.critical.guess = self.value
        allowance = 1e4 * (self.critical.accuracy * abs(self.value) + TINY)
        return not self.value - self.critical(place) > allowance

    def diverges(self) -> bool:
        """Whether the value was still growing as fast as ever where the search had to stop."""
        reach = 2 * FAR if self.critical.rough else FARTHEST / 1.2  # doubles give out sooner
        if not self.value.is_finite() or not any(abs(z) > reach for z in self.place):
            return self.value is NEVER_MENDED
        self.critical.guess = self.trail[0][0]
        quarter, half = (
            self.critical([z * scale if abs(z) > FAR else z for z in self.place])
            for scale in (0.25, 0.5)
        )
        growth = self.value - half
        return bool(
            growth > UNABATED * (half - quarter) and growth > ROUGHLY * abs(self.value) + TINY
        )

    def _beats(self, value: arb, other: arb) -> bool:
        if not (value.is_finite() and other.is_finite()):
            return bool(value > other)
        return bool(value - other > self.critical.accuracy * abs(other) + TINY)

    def _see(self, place: Sequence[float]) -> arb:
        if self.value is NEVER_MENDED or (self.trail and work_done() > self._deadline):
            raise _Finished
        if self.trail:
            self.critical.guess = self.value
        value = self.critical(place)
        if self._beats(value, self.value):
            self.value, self.place = value, list(place)
            self.trail.append((value, self.place))
        return value

    def _climb(self, size: float, accuracy: arb, steps: int) -> None:
        def depth(z: Vector) -> arb:
            return (-self._see([*map(float, z)])).mid()

        search = LocalSearch(depth, self.place, accuracy, BITS)
        for _ in search.run(steps, size, smooth=not self.family.integers):
            pass

    def _sweep(self) -> None:
        """Look along each axis, since a simplex is blind on a plateau and between integers."""
        for axis, name in enumerate(self.chart.spans):
            for z in SWEEP:
                self._see(self._with(axis, z))
            if name in self.family.integers:
                for step in (STRIDE, -STRIDE, 1, -1):
                    self._walk(axis, name, step)

    def _walk(self, axis: int, name: str, step: int) -> None:
        for _ in range(STRIDE):
            before, moved = self.value, self.chart.shifted(self.place[axis], name, step)
            if moved is None or not self._beats(self._see(self._with(axis, moved)), before):
                return

    def _with(self, axis: int, z: float) -> list[float]:
        return [*self.place[:axis], z, *self.place[axis + 1 :]]
