"""Short rational numbers on one side of a real one."""

from __future__ import annotations

from fractions import Fraction

from flint import arb

from boundkit.kernel.intervals import Interval, ball

MAX_EXPONENT = 20_000


def outward(end: arb, side: int, bits: int) -> Fraction | None:
    """A number of about `bits` bits: at most `end` for side 1, and at least it for side -1."""
    if not abs(end) < arb(2) ** MAX_EXPONENT:
        return None
    if abs(end) < arb(2) ** -MAX_EXPONENT:
        return Fraction(0) if end * side >= 0 else Fraction(-side, 2**MAX_EXPONENT)
    mantissa, exponent = map(int, end.man_exp())
    excess = max(mantissa.bit_length() - bits, 0)
    return side * (side * mantissa >> excess) * Fraction(2) ** (exponent + excess)


def interval(low: Fraction, high: Fraction) -> Interval:
    return Interval(ball(low).lower(), ball(high).upper())
