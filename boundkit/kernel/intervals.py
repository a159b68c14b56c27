"""Intervals with exact, possibly infinite, ends. Arb evaluates the ends, rounded outward.

Every operation encloses its values at the points of the operands where it is defined, and says
nothing of the others: definedness is a separate obligation. All of it is sound at any precision.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache

from flint import arb, ctx, fmpq

INF = arb.pos_inf()
MINUS_INF = arb.neg_inf()
NIL = arb(0)
_MODERATE = arb(2**62)


def ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def down(x: arb) -> arb:
    return x.lower() if x.is_finite() else MINUS_INF


def up(x: arb) -> arb:
    return x.upper() if x.is_finite() else INF


def dyadic(x: arb, direction: int, bits: int) -> Fraction:
    """An exact, finite x, rounded to so many significant bits: down for -1, and up for 1."""
    mantissa, exponent = map(int, x.man_exp())
    excess = max(mantissa.bit_length() - bits, 0)
    rounded = math.floor if direction < 0 else math.ceil
    return rounded(Fraction(mantissa, 2**excess)) * Fraction(2) ** (exponent + excess)


def _times(x: arb, y: arb) -> arb:
    return NIL if x.is_zero() or y.is_zero() else x * y  # an infinite end is never reached


class Interval:
    """The reals from `lo` to `hi`, less 0 if `nonzero`. Never lo = +inf, nor hi = -inf."""

    __slots__ = ("hi", "lo", "nonzero")

    def __init__(self, lo: arb, hi: arb, nonzero: bool = False) -> None:
        self.lo, self.hi, self.nonzero = lo, hi, nonzero

    @staticmethod
    def around(x: arb) -> Interval:
        return Interval(x.lower(), x.upper()) if x.is_finite() else Interval(MINUS_INF, INF)

    def __repr__(self) -> str:
        ends = f"[{float(self.lo)}, {float(self.hi)}]"
        return f"{ends} without 0" if self.nonzero else ends

    def ball(self) -> arb:
        return self.lo.union(self.hi) if self.bounded else arb.nan()

    @property
    def bounded(self) -> bool:
        return self.lo.is_finite() and self.hi.is_finite()

    @property
    def avoids_zero(self) -> bool:
        return self.nonzero or self.lo > NIL or self.hi < NIL

    @property
    def empty(self) -> bool:
        return self.lo > self.hi or (self.nonzero and self.has("="))

    def has(self, sign: str) -> bool:
        """Whether `x sign 0` holds throughout."""
        if sign == "!=":
            return self.avoids_zero
        if sign == "=":
            return self.lo.is_zero() and self.hi.is_zero()
        return self.lo >= NIL and (sign == ">=" or (sign == ">" and self.avoids_zero))

    def excludes(self, sign: str) -> bool:
        """Whether `x sign 0` holds nowhere."""
        if sign in ("=", "!="):
            return self.has("!=" if sign == "=" else "=")
        return self.hi <= NIL and (sign == ">" or (sign == ">=" and self.avoids_zero))

    def integer(self) -> int | None:
        """Its only point, if that is an integer of moderate size."""
        if self.lo == self.hi and self.lo.is_integer() and abs(self.lo) < _MODERATE:
            return int(self.lo.unique_fmpz() or 0)  # it would abort on an extreme exponent
        return None

    def integers(self) -> Interval:
        """An interval that holds the integers of this one; it may be empty."""
        lo = arb(1) if self.nonzero and NIL <= self.lo < 1 else down(self.lo.ceil())
        hi = arb(-1) if self.nonzero and -1 < self.hi <= NIL else up(self.hi.floor())
        return Interval(lo, hi, self.nonzero)

    def meet(self, other: Interval) -> Interval:
        """The intersection, which may be empty."""
        lo, hi = max(self.lo, other.lo), min(self.hi, other.hi)
        return Interval(lo, hi, self.nonzero or other.nonzero)

    def join(self, other: Interval) -> Interval:
        return Interval(min(self.lo, other.lo), max(self.hi, other.hi))

    def __neg__(self) -> Interval:
        return Interval(self.hi.neg(exact=True), self.lo.neg(exact=True), self.nonzero)

    def __add__(self, other: Interval) -> Interval:
        lo, hi = (self.lo + other.lo).lower(), (self.hi + other.hi).upper()
        # An end at 0 is not reached if one summand stays off its own end at 0.
        strict = (self.nonzero or other.nonzero) and (
            (self.lo >= NIL and other.lo >= NIL) or (self.hi <= NIL and other.hi <= NIL)
        )
        return Interval(lo, hi, strict)

    def __sub__(self, other: Interval) -> Interval:
        lo, hi = (self.lo - other.hi).lower(), (self.hi - other.lo).upper()
        strict = (self.nonzero or other.nonzero) and (
            (self.lo >= NIL and other.hi <= NIL) or (self.hi <= NIL and other.lo >= NIL)
        )
        return Interval(lo, hi, strict)

    def __mul__(self, other: Interval) -> Interval:
        a, b, c, d = self.lo, self.hi, other.lo, other.hi
        if a >= NIL:
            lo = _times(a if c >= NIL else b, c).lower()
            hi = _times(b if d >= NIL else a, d).upper()
        elif b <= NIL:
            lo = _times(a if d >= NIL else b, d).lower()
            hi = _times(b if c >= NIL else a, c).upper()
        else:
            lo = min(_times(a, d).lower(), _times(b, c).lower())
            hi = max(_times(a, c).upper(), _times(b, d).upper())
        return Interval(lo, hi, not lo > NIL and self.avoids_zero and other.avoids_zero)

    def inverse(self) -> Interval:
        if self.lo >= NIL or self.hi <= NIL:
            return Interval(down(1 / self.hi), up(1 / self.lo), True)
        return Interval(MINUS_INF, INF, True)

    def __truediv__(self, other: Interval) -> Interval:
        return self * other.inverse()

    def __abs__(self) -> Interval:
        mirror = -self
        return Interval(max(self.lo, mirror.lo, NIL), max(self.hi, mirror.hi), self.nonzero)

    def __pow__(self, n: int) -> Interval:
        if n <= 0:
            return (self**-n).inverse() if n else UNIT
        base = self if n % 2 else abs(self)
        lo = down(base.lo**n)
        return Interval(lo if n % 2 else max(lo, NIL), up(base.hi**n), self.avoids_zero)


def exactly(value: Fraction | int) -> Interval:
    """The narrowest interval around a rational number, at the working precision."""
    return _around(*value.as_integer_ratio(), ctx.prec)


@lru_cache(maxsize=2_000)
def _around(numerator: int, denominator: int, bits: int) -> Interval:
    """`bits` is part of the cache's key."""
    return Interval.around(arb(fmpq(numerator, denominator)))


WHOLE = Interval(MINUS_INF, INF)
NONNEGATIVE = Interval(NIL, INF)
ORIGIN = Interval(NIL, NIL)
UNIT = Interval(arb(1), arb(1))
