"""Newton's method in high precision, from where descent in doubles came to rest.

A free coordinate is `anchor + side * exp(z)`, where the anchor is 0 or an end of its range. So a
minimum at an open end or at infinity is approached as readily as one in the middle.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import Term
from boundkit.numeric.descent import has_sides
from boundkit.numeric.numbers import Point, Value, from_fraction, middle
from boundkit.numeric.placing import Stretch, closest, place, rational_near, settle
from boundkit.numeric.points.region import Axis, Region
from boundkit.numeric.precise import Undefined
from boundkit.numeric.probe import scope_at
from boundkit.numeric.recognise import closed_forms

BITS = 640
DIFFERENCE = arb(2) ** -100
CONVERGED = arb(2) ** -90
FARTHEST = 300  # |z| stays below this
DAMPINGS = (1e-40, 1e-9, 1e-3, 1.0, 1e3)
WORST = arb.pos_inf()


@dataclass(frozen=True)
class Chart:
    """How a coordinate is written: from which end (0, 1 or None for zero), and on which side."""

    start: fmpq
    end: int | None
    side: int  # 0 pins it to the anchor


class Polish:
    def __init__(self, space: Region, target: Prop, start: Point, *, relative: bool) -> None:
        self.space, self.target, self.relative = space, target, relative
        self.charts: dict[str, Chart] = {}
        self.z: list[arb] = []
        self.free: list[str] = []

        def survey(axis: Axis, spans: list[Stretch], _: Point) -> Value:
            x = rational_near(start[axis.name])
            span = closest(spans, x)
            end = span.nearest(x)
            if end and not axis.integer and abs(x - end.near) <= abs(x):
                offset, which = x - end.near, int(end is not span.low)
                pinned = not end.is_open and abs(offset) * 10**13 <= abs(x)
            else:
                offset, which, pinned = x, None, axis.integer
            side = 0 if pinned or offset == 0 else 1 if offset > 0 else -1
            self.charts[axis.name] = Chart(x, which, side)
            if side:
                self.free.append(axis.name)
                self.z.append(arb(abs(offset)).log().mid())
            return start[axis.name]

        with ctx.workprec(BITS):
            placed = place(space, survey) is not None
            self.value = self._objective(self.z) if placed else WORST

    def point(self) -> Point | None:
        with ctx.workprec(BITS):
            return self._point(self.z) if self.value.is_finite() else None

    def _point(self, z: list[arb]) -> Point | None:
        logs = dict(zip(self.free, z, strict=True))

        def choose(axis: Axis, spans: list[Stretch], _: Point) -> Value | None:
            chart = self.charts[axis.name]
            span = closest(spans, chart.start)
            end = None if chart.end is None else span[chart.end]
            if not chart.side:
                return end.near if end else chart.start
            offset = middle(chart.side * logs[axis.name].exp())
            return None if offset is None else offset + (end.near if end else 0)

        return place(self.space, choose, BITS)

    def _objective(self, z: list[arb]) -> arb:
        if not all(abs(x) < FARTHEST for x in z) or (point := self._point(z)) is None:
            return WORST
        scope, (relation, term) = scope_at(point), self.target
        scope.values |= {name: arb(scope.values[name]) for name in self.free}  # for speed
        try:
            if any(scope(t) < 0 for r, t in self.space.conditions if r in (">", ">=")):
                return WORST
            value = arb(scope(term))
            if relation in ("=", "!="):
                value = value * value * (1 if relation == "!=" else -1)
            if self.relative and has_sides(self.target):
                value /= abs(scope(term.args[0])) + abs(scope(term.args[1]))
        except Undefined:
            return WORST
        return value.upper() if value.is_finite() else WORST

    def run(self, iterations: int) -> Iterator[None]:
        """Improve the point, with a pause after each step."""
        reach = arb(2) ** -20
        for _ in range(iterations if self.free and self.value.is_finite() else 0):
            with ctx.workprec(BITS):
                step = self._newton()
                if step is None:
                    reach = self._compass(reach)
            yield None
            if (reach if step is None else step) < CONVERGED:
                return

    def _moved(self, direction: list[arb], length: arb | int) -> list[arb]:
        return [(x + length * d).mid() for x, d in zip(self.z, direction, strict=True)]

    def _unit(self, *positions: int) -> list[arb]:
        return [arb(i in positions) for i in range(len(self.z))]

    def _newton(self) -> arb | None:
        """Take a damped step and return its length; None if no step descends."""
        size, h, f = len(self.z), DIFFERENCE, self.value
        ahead, behind = (
            [self._objective(self._moved(self._unit(i), d)) for i in range(size)] for d in (h, -h)
        )
        if not all(value.is_finite() for value in ahead + behind):
            return None
        slope = arb_mat([[(b - a) / (2 * h)] for a, b in zip(ahead, behind, strict=True)])
        bend = arb_mat(size, size)
        for i in range(size):
            bend[i, i] = (ahead[i] - 2 * f + behind[i]) / (h * h)
            for j in range(i):
                corner = self._objective(self._moved(self._unit(i, j), h))
                bend[i, j] = bend[j, i] = (corner - ahead[i] - ahead[j] + f) / (h * h)
        if self._leave_saddle(bend):
            return arb(1)
        for damping in DAMPINGS:
            damped = arb_mat(bend)
            for i in range(size):
                damped[i, i] = abs(bend[i, i]) * (1 + arb(damping)) + damping * abs(slope[i, 0])
                damped[i, i] += arb(2) ** -2000
            step = damped.mid().solve(slope.mid(), nonstop=True, algorithm="approx")
            direction = [step[i, 0].mid() for i in range(size)]
            length = sum(map(abs, direction), arb(0))
            if length < CONVERGED or self._advance(direction):
                return length
        return None

    def _leave_saddle(self, bend: arb_mat) -> bool:
        """Descend along negative curvature: from an equality, say, into a thin failing cone."""
        size = len(self.z)
        scales = [abs(bend[i, i]).sqrt() for i in range(size)]
        scaled = np.array(
            [[float(bend[i, j] / scales[i] / scales[j]) for j in range(size)] for i in range(size)]
        )
        if not np.isfinite(scaled).all():
            return False
        curvatures, directions = np.linalg.eigh(scaled)
        if curvatures[0] > -1e-13:
            return False
        direction = [float(d) / scale for d, scale in zip(directions[:, 0], scales, strict=True)]
        norm = sum(map(abs, direction), arb(0))
        lengths = (sign * 2.0**-bits / norm for bits in (2, 8, 16, 32, 56) for sign in (1, -1))
        return any(self._advance([length * d for d in direction]) for length in lengths)

    def _advance(self, direction: list[arb]) -> bool:
        """Go along the direction, twice as far each time, for as long as that descends."""
        best, length = None, 1
        while (value := self._objective(z := self._moved(direction, length))) < self.value:
            best, self.value, length = z, value, 2 * length
        self.z = best or self.z
        return best is not None

    def _compass(self, reach: arb) -> arb:
        """Search along the axes, which copes with a kink; return the reach for the next time."""
        units = [self._unit(i) for i in range(len(self.z))]
        for _ in range(max(24 // len(units), 1)):
            steps = [[d * u for u in unit] for unit in units for d in (reach, -reach)]
            if not any(map(self._advance, steps)):
                reach /= 4
        return reach


def named_points(space: Region, point: Point) -> Iterator[Point | None]:
    """The point with closed forms for the coordinates that seem to have one."""
    for tolerance in (1e-24, 1e-7):
        forms = {name: _named(value, tolerance) for name, value in point.items()}
        if forms != point:
            yield settle(space, forms)


def _named(value: Value, tolerance: float) -> Value:
    if isinstance(value, Term):
        return value
    with ctx.workprec(BITS):
        ball = arb(value) + arb(0, tolerance) * (abs(arb(value)) + 1e-3)
    form = next(closed_forms(ball), None)
    return value if form is None else from_fraction(form.value) if form.op == "num" else form
