"""Coordinates without bounds for the admissible points, at each value of the constant.

A coordinate is the logarithm of the distance from an end of a variable's range, so an optimiser
approaches an open end or infinity as readily as a point in the middle. Where the constant moves an
end, the points move with it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from flint import fmpq

from boundkit.numeric.numbers import Point, Value, from_float, to_float
from boundkit.numeric.placing import Stretch, closest, place, rational_near
from boundkit.numeric.points.region import Axis, region
from boundkit.sharp.family import Family

FARTHEST = 230.0  # so variables range from 1e-100 to 1e100
NEAREST_START = 6.0  # a start on an end is moved in to here, where the optimiser can feel a slope


class Chart:
    """`start`, an admissible point with the constant's value, picks among disjoint ranges."""

    def __init__(self, family: Family, start: Point) -> None:
        self.family, self.start = family, start
        names = (family.constant, *family.variables)
        self.region = region(family.conditions, frozenset(family.integers), names, names[0])
        self.spans: dict[str, Stretch] = {}
        self.origin: list[float] = []

        def survey(axis: Axis, spans: list[Stretch], _: Point) -> Value:
            x = rational_near(start[axis.name])
            span = closest(spans, x)
            if axis.name != family.constant and not (all(span) and _width(span) == 0):
                self.spans[axis.name] = span
                self.origin.append(_coordinate(span, x, axis.integer))
            return x

        self.usable = place(self.region, survey) is not None

    def point(self, coordinates: Sequence[float], constant: fmpq) -> Point | None:
        """An infinite coordinate stands for the end itself."""
        given = dict(zip(self.spans, coordinates, strict=True))

        def choose(axis: Axis, spans: list[Stretch], _: Point) -> Value | None:
            if axis.name == self.family.constant:
                return constant
            span = closest(spans, rational_near(self.start[axis.name]))
            return _position(span, given.get(axis.name, 0.0), axis.integer)

        return place(self.region, choose, 256)

    def shifted(self, coordinate: float, name: str, step: int) -> float | None:
        """The coordinate of an integer variable, so many steps further on."""
        span = self.spans[name]
        x = _position(span, coordinate, True)
        return None if x is None or not span.holds(x + step) else _coordinate(span, x + step, True)


def _width(span: Stretch) -> fmpq:
    assert span.low
    assert span.high
    return span.high.near - span.low.near


def _position(span: Stretch, z: float, integer: bool) -> fmpq | None:
    low, high = span
    if math.isinf(z):
        end = (low if z < 0 else high) if low and high else (low or high) if z < 0 else None
        return end.near if end and not end.is_open else None
    if abs(z) > FARTHEST:
        return None
    if low and high:
        offset = (_width(span) + integer) * from_float(1 / (1 + math.exp(abs(z))))
        offset = fmpq(offset.floor()) if integer else offset
        return low.near + offset if z < 0 else high.near - offset
    if end := low or high:
        offset = from_float(math.floor(math.exp(z)) if integer else math.exp(z))
        return end.near + offset if low else end.near - offset
    return from_float(round(math.sinh(z)) if integer else math.sinh(z))


def _coordinate(span: Stretch, x: fmpq, integer: bool) -> float:
    def log_distance(end: fmpq) -> float:
        distance = to_float(abs(x - end)) + integer / 2
        return math.log(distance) if distance else -NEAREST_START

    low, high = span
    if low and high:
        z = log_distance(low.near) - log_distance(high.near)
    else:
        z = log_distance(end.near) if (end := low or high) else math.asinh(to_float(x))
    return max(-FARTHEST, min(z, FARTHEST))
