"""Exact numbers: conversions between their forms, and how simple one looks."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb, fmpq

from boundkit.kernel.terms import Term, num
from boundkit.numeric.floats import written_value
from boundkit.numeric.short import nearby_fraction, roundings

Number: TypeAlias = Any  # an exact fmpq, or an arb ball
Value: TypeAlias = Any  # a coordinate: an fmpq, or a closed Term if it is not rational
Point: TypeAlias = dict[str, Value]

TEN = fmpq(10)
LARGEST_BITS = 7000  # no coordinate is beyond 2 to this power, or its reciprocal
ANCHOR_DENOMINATOR, CLOSE = 1_000, 10**9  # a number within 1/CLOSE of such a fraction is beside it


def from_fraction(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def from_float(value: float) -> fmpq:
    return fmpq(*float(value).as_integer_ratio())


def to_float(value: Number) -> float:
    """The nearest double, which may be infinite."""
    return float(arb(value))


def from_terms(point: Mapping[str, Term]) -> Point:
    return {n: t if (q := written_value(t)) is None else from_fraction(q) for n, t in point.items()}


def key_of(point: Point) -> Hashable:
    """A key for a set of points. FLINT's own hash of a rational is slow."""
    return frozenset(
        (name, x if isinstance(x, Term) else (int(x.p), int(x.q))) for name, x in point.items()
    )


def middle(value: Number) -> fmpq | None:
    """A rational in the ball, or None if it is of no practical size."""
    if isinstance(value, fmpq):
        return value
    if not value.is_finite():
        return None
    mantissa, exponent = value.mid().man_exp()
    if abs(exponent + mantissa.bit_length()) > LARGEST_BITS:
        return None
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def nearest_integer(value: fmpq) -> fmpq:
    return fmpq((value + fmpq(1, 2)).floor())


def integer_in(ball: arb) -> fmpq | None:
    """The integer in a narrow ball. Arb's own call aborts the process on an extreme exponent."""
    centre = fmpq(0) if ball.contains(0) else middle(ball)
    if centre is None or not ball.rad() < 0.25:
        return None
    whole = nearest_integer(centre)
    return whole if ball.contains(whole.p) else None


def complexity(value: Value) -> float:
    """Roughly the digits that it takes to write a coordinate, with a toll on extreme sizes."""
    if isinstance(value, Term):
        return min(6 + 2 * value.size, 40)
    return _complexity(int(value.p), int(value.q))


@lru_cache(maxsize=1024)
def _complexity(numerator: int, bottom: int) -> float:
    if not (top := abs(numerator)):
        return 0
    cost = math.log10(top) + 2 * math.log10(bottom)
    places = bottom.bit_length()
    if 10**places % bottom == 0:
        digits = top * 10**places // bottom
        while digits % 10**8 == 0:
            digits //= 10**8
        while digits % 10 == 0:
            digits //= 10
        size = abs(math.log10(top) - math.log10(bottom))
        cost = min(cost, 0.4 + 0.7 * math.log10(digits) + 0.6 * size)
    return cost + (0.1 if numerator > 0 else 0.25)


def as_term(value: Value) -> Term:
    """A coordinate as a closed term; one beside a simple fraction reads as `4/3 + 1e-100`."""
    if isinstance(value, Term):
        return value
    if value.q > CLOSE and (anchor := nearby_fraction(value, ANCHOR_DENOMINATOR)) != 0:
        offset = value - anchor
        if abs(offset) * CLOSE < 1 and roundings(offset, 2)[0] == offset:
            base, step = num(to_fraction(anchor)), num(to_fraction(abs(offset)))
            return base + step if offset > 0 else base - step
    return num(to_fraction(value))


def as_terms(point: Point) -> dict[str, Term]:
    return {name: as_term(point[name]) for name in sorted(point)}
