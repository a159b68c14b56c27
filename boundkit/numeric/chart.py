"""Coordinates without bounds for the points of a region.

A coordinate is the logarithm of the distance from an end of a variable's range, so an optimiser
approaches an open end or infinity as readily as a point in the middle. Where other variables move
an end, the points move with it.
"""

from __future__ import annotations

import math
from collections.abc import Container, Sequence

from flint import arb, ctx, fmpq

from boundkit.numeric.numbers import Point, Value, middle, nearest_integer
from boundkit.numeric.placing import Stretch, StretchEnd, closest, place, rational_near
from boundkit.numeric.points.region import Axis, Region

FARTHEST = 230.0  # so variables range from 1e-100 to 1e100
NEAREST_START = 6.0  # a start on an end is moved in to here, where the optimiser can feel a slope
ON_END = fmpq(1, 10**13)  # a double that is relatively so near a closed end stands for it
DOUBLE_BITS, PLACING_BITS = 53, 256
ORIGIN = StretchEnd(fmpq(0), is_open=True, root=None, moves=False)


class Chart:
    """`start`, a point of the region, picks among disjoint ranges. `given` have no coordinate.

    A `local` chart is for the last digits of a point. Integers stay as they are, and so does a
    variable at 0 or on a closed end. One that is nearest 0 keeps its sign, and has 0 for an end.
    """

    def __init__(
        self, region: Region, start: Point, given: Container[str] = (), *, local: bool = False
    ) -> None:
        self.region, self.start = region, start
        self.spans: dict[str, Stretch] = {}  # of the variables that have a coordinate
        self.origin: list[float] = []  # the coordinates of the start
        self._cut: set[str] = set()  # the variables that have 0 for an end
        self._on_end: dict[str, int] = {}  # those that stay on their low (0) or high (1) end

        def survey(axis: Axis, spans: list[Stretch], _: Point) -> Value:
            x = rational_near(start[axis.name])
            span = closest(spans, x)
            stays = axis.name in given or (all(span) and _width(span) == 0)
            if not (stays or (local and self._stays(axis, span, x))):
                self.spans[axis.name] = span = self._narrowed(axis.name, span, x)
                self.origin.append(_coordinate(span, x, integer=axis.integer))
            return x

        self.usable = place(region, survey) is not None

    def _stays(self, axis: Axis, span: Stretch, x: fmpq) -> bool:
        end = span.nearest(x)
        if end is None or abs(x - end.near) > abs(x):
            self._cut.add(axis.name)
        elif not end.is_open and abs(x - end.near) <= ON_END * abs(x) and not axis.integer:
            self._on_end[axis.name] = 0 if end is span.low else 1
        return axis.integer or x == 0 or axis.name in self._on_end

    def _narrowed(self, name: str, span: Stretch, x: fmpq) -> Stretch:
        if name not in self._cut or not span.holds(fmpq(0)):
            return span
        return Stretch(ORIGIN, span.high) if x > 0 else Stretch(span.low, ORIGIN)

    def point(
        self, coordinates: Sequence[float | arb], given: Point, bits: int = DOUBLE_BITS
    ) -> Point | None:
        """An infinite coordinate stands for the end itself."""
        free = dict(zip(self.spans, coordinates, strict=True))

        def choose(axis: Axis, spans: list[Stretch], _: Point) -> Value | None:
            if axis.name in given:
                return given[axis.name]
            x = rational_near(self.start[axis.name])
            span = closest(spans, x)
            if axis.name in free:
                span = self._narrowed(axis.name, span, x)
                with ctx.workprec(bits):
                    return _position(span, arb(free[axis.name]), integer=axis.integer)
            end = span[self._on_end[axis.name]] if axis.name in self._on_end else None
            return end.near if end else x

        return place(self.region, choose, max(bits, PLACING_BITS))

    def shifted(self, coordinate: float, name: str, step: int) -> float | None:
        """The coordinate of an integer variable, so many steps further on."""
        span = self.spans[name]
        x = _position(span, arb(coordinate), integer=True)
        if x is None or not span.holds(x + step):
            return None
        return _coordinate(span, x + step, integer=True)


def _width(span: Stretch) -> fmpq:
    assert span.low
    assert span.high
    return span.high.near - span.low.near


def _end_itself(span: Stretch, z: arb) -> fmpq | None:
    """A range with one end has it at minus infinity."""
    end: StretchEnd | None
    if span.low and span.high:
        end = span.low if z < 0 else span.high
    else:
        end = (span.low or span.high) if z < 0 else None
    return end.near if end and not end.is_open else None


def _position(span: Stretch, z: arb, *, integer: bool) -> fmpq | None:
    if not z.is_finite():
        return _end_itself(span, z)
    if abs(z) > FARTHEST:
        return None
    low, high = span
    if low and high:
        room = _width(span) + 1 if integer else _width(span)
        end, inward = (low, 1) if z < 0 else (high, -1)
        offset = room * (middle(1 / (1 + abs(z).exp())) or 0)
    elif low or high:
        end, inward = (low, 1) if low else (high or ORIGIN, -1)
        offset = middle(z.exp()) or fmpq(0)
    else:
        x = middle(z.sinh()) or fmpq(0)
        return nearest_integer(x) if integer else x
    return end.near + inward * (offset.floor() if integer else offset)


def _coordinate(span: Stretch, x: fmpq, *, integer: bool) -> float:
    def log_distance(end: StretchEnd) -> float:
        distance = float(arb(abs(x - end.near))) + (0.5 if integer else 0)
        return math.log(distance) if distance else -NEAREST_START

    low, high = span
    if low and high:
        z = log_distance(low) - log_distance(high)
    elif end := low or high:
        z = log_distance(end)
    else:
        z = math.asinh(float(arb(x)))
    return max(-FARTHEST, min(z, FARTHEST))
