"""Short numbers near a given one: decimals, simple fractions, and dyadic bounds for the kernel."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import TypeVar

from flint import arb, fmpq

from boundkit.kernel.intervals import dyadic
from boundkit.kernel.terms import Term, num

Rational = TypeVar("Rational", Fraction, fmpq)

LONGEST_DECIMAL = 19  # digits
CLEARANCE = 1e-12  # more than the rounding of an end that is itself a short fraction
MAX_EXPONENT = 20_000  # a number beyond 2 to this power has no practical size


def exponent(value: Rational, base: int = 10) -> int:
    """The place of the leading digit of a number other than 0.

    >>> exponent(Fraction(1000)), exponent(Fraction(-1, 20)), exponent(Fraction(5), base=2)
    (3, -2, 2)
    """
    size = abs(value)
    logarithm = math.log(int(size.numerator), base) - math.log(int(size.denominator), base)
    place = round(logarithm)
    return place if type(value)(base) ** place <= size else place - 1


def rounded(value: Rational, digits: int, direction: int = 0, base: int = 10) -> Rational:
    """`value` to so many significant digits: up (1), down (-1) or to the nearest (0).

    >>> float(rounded(Fraction("0.17894"), 3, -1)), float(rounded(Fraction("10.106"), 3, 1))
    (0.178, 10.2)
    """
    if value.denominator == 1 and abs(value.numerator) < base:
        return value
    unit = type(value)(base) ** (exponent(value, base) - digits + 1)
    if direction > 0:
        return unit * math.ceil(value / unit)
    return unit * (math.floor(value / unit) if direction else round(value / unit))


def roundings(value: Rational, digits: int) -> list[Rational]:
    """The two neighbours of `value` with so many significant digits, the nearer one first."""
    below, above = rounded(value, digits, -1), rounded(value, digits, 1)
    return [below, above] if value - below <= above - value else [above, below]


def shortest(first: Fraction, last: Fraction, base: int = 10) -> Fraction:
    """A number with the fewest digits between two different ones; of those, the nearest `last`.

    >>> float(shortest(Fraction("1.2345"), Fraction("1.26")))
    1.26
    """
    if first * last <= 0:
        return Fraction(0)
    low, high = sorted((first, last))
    digits, towards_first = 1, 1 if first > last else -1
    while not low <= (value := rounded(last, digits, towards_first, base)) <= high:
        digits += 1
    return value


def round_up(x: float) -> Fraction:
    """The least of 1, 2, 5, 10, 20, ... and 1/2, 1/5, ... that is at least x > 0."""
    decade = Fraction(10) ** exponent(Fraction(x))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= x)


def decimal_near(x: float, digits: int) -> Fraction:
    """`rounded` to the nearest, for a finite double."""
    return Fraction(f"{x:.{digits}g}")


def bound_on(end: arb, side: int, bits: int) -> Fraction | None:
    """A bound of so many bits on the exact end of an interval: a lower one for side 1, where the
    interval lies above it, and an upper one for side -1. None if it has no practical size."""
    if not abs(end) < arb(2) ** MAX_EXPONENT:
        return None
    if abs(end) < arb(2) ** -MAX_EXPONENT:
        return Fraction(0) if end * side >= 0 else Fraction(-side, 2**MAX_EXPONENT)
    return dyadic(end, -side, bits)


def fraction_near(value: float | Fraction, denominator: int) -> Fraction:
    """The nearest fraction whose denominator is at most this."""
    return Fraction(value).limit_denominator(denominator)


def fraction_within(x: float, denominator: int, tolerance: float) -> Fraction | None:
    """The same, if the double is so close to it.

    >>> fraction_within(0.3334, 100, 1e-3), fraction_within(0.3334, 100, 1e-6)
    (Fraction(1, 3), None)
    """
    near = fraction_near(x, denominator)
    return near if abs(near - x) <= tolerance else None


def fractions_between(low: float, high: float, denominator: int) -> Iterator[Fraction]:
    """For each denominator up to this, the fraction nearest the middle, if it is clearly inside."""
    for below in range(1, denominator + 1):
        value = Fraction(round((low + high) / 2 * below), below)
        if low + CLEARANCE < value < high - CLEARANCE:
            yield value


def nearby_fraction(value: fmpq, denominator: int) -> fmpq:
    """`fraction_near`, in FLINT's rationals."""
    near = fraction_near(Fraction(int(value.p), int(value.q)), denominator)
    return fmpq(near.numerator, near.denominator)


def simplest_near(x: float, tolerance: float) -> fmpq:
    """A fraction within the tolerance, whose denominator is at most twice the least possible."""
    exact, denominator = fmpq(*x.as_integer_ratio()), 1
    while abs(float((near := nearby_fraction(exact, denominator)) - exact)) > tolerance:
        denominator *= 2
    return near


def decimal(value: Fraction) -> Term:
    """A decimal as the parser would read it."""
    return num(value) if value >= 0 else -num(-value)


def significant(value: Fraction) -> int:
    """How many digits a decimal has; 0 for a number that is no short decimal.

    >>> significant(Fraction("0.03678")), significant(Fraction(1, 3))
    (4, 0)
    """
    fits = (digits for digits in range(1, LONGEST_DECIMAL + 1) if rounded(value, digits) == value)
    return next(fits, 0)
