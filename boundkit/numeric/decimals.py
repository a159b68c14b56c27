"""Short decimals near a number."""

from __future__ import annotations

import math
from fractions import Fraction

from boundkit.kernel.terms import Term, num


def exponent(value: Fraction) -> int:
    """The place of the leading digit of a number other than 0.

    >>> exponent(Fraction(1000)), exponent(Fraction(-1, 20))
    (3, -2)
    """
    size = abs(value)
    place = math.floor(math.log10(size.numerator) - math.log10(size.denominator)) + 1
    while Fraction(10) ** place > size:
        place -= 1
    return place


def rounded(value: Fraction, digits: int, direction: int = 0) -> Fraction:
    """`value` to so many significant digits: up (1), down (-1) or to the nearest (0).

    >>> float(rounded(Fraction("0.17894"), 3, -1)), float(rounded(Fraction("10.106"), 3, 1))
    (0.178, 10.2)
    """
    if not value:
        return value
    unit = Fraction(10) ** (exponent(value) - digits + 1)
    units = value / unit
    return unit * (
        math.ceil(units) if direction > 0 else math.floor(units) if direction else round(units)
    )


def shortest(first: Fraction, last: Fraction) -> Fraction:
    """A decimal with the fewest digits between two different numbers; of those, nearest `last`.

    >>> float(shortest(Fraction("1.2345"), Fraction("1.26")))
    1.26
    """
    if first * last <= 0:
        return Fraction(0)
    digits = 1
    while (first - (value := rounded(last, digits, 1 if first > last else -1))) * (
        last - first
    ) > 0:
        digits += 1
    return value


def decimal(value: Fraction) -> Term:
    """A decimal as the parser would read it."""
    return num(value) if value >= 0 else -num(-value)


def significant(value: Fraction) -> int:
    """How many digits a decimal has; 0 for a number that is no short decimal.

    >>> significant(Fraction("0.03678")), significant(Fraction(1, 3))
    (4, 0)
    """
    return next((digits for digits in range(1, 20) if rounded(value, digits) == value), 0)
