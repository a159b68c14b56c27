"""The sign of a term at an exact point, at whatever precision it takes."""

from __future__ import annotations

from collections.abc import Mapping

from flint import arb, ctx, fmpq

from boundkit.kernel.terms import Term
from boundkit.numeric.numbers import Number, Point, from_terms
from boundkit.numeric.precise import PointValues, Undefined

LADDER = (128, 512, 2048)
LAST_RESORT = 6500
GUARD_BITS = 64
SHORT_BITS = 12  # at a longer coordinate, a tangency of high order can pass for equality
MODEST_BITS = 80  # equality is believed only at a point whose coordinates are this short

HOLDS = {">": (1,), ">=": (0, 1), "=": (0,), "!=": (-1, 1)}


def scope_at(point: Point, *, snap: bool = False) -> PointValues:
    """A scope at the working precision."""
    scope = PointValues({}, snap=snap)
    scope.values = {n: scope(v) if isinstance(v, Term) else v for n, v in point.items()}
    return scope


def height(point: Point) -> int:
    """The bits of the longest rational coordinate."""
    return max((v.height_bits() for v in point.values() if isinstance(v, fmpq)), default=0)


class Probe:
    """One exact point. `guessed` tells that a near-equality was taken for an exact one."""

    def __init__(self, point: Point) -> None:
        self.point = point
        self.guessed = False
        self._scopes: dict[tuple[int, bool], PointValues] = {}

    def value(self, term: Term, bits: int, *, snap: bool = False) -> Number:
        outer, ctx.prec = ctx.prec, bits  # `workprec` would cost as much as a short term
        try:
            if (scope := self._scopes.get((bits, snap))) is None:
                scope = self._scopes[bits, snap] = scope_at(self.point, snap=snap)
            return scope(term)
        finally:
            ctx.prec = outer

    def sign(self, term: Term) -> int | None:
        """-1, 0 or 1, or None if it cannot be told. It raises Undefined."""
        previous = None
        for bits in LADDER:
            value = self.value(term, bits)
            if (sign := _sign(value)) is not None:
                return sign
            if previous is not None and value.is_finite() and 2 * value.rad() > previous.rad():
                break  # a sum, an integral or a jump limits the accuracy, and bits will not help
            previous = value
        length = height(self.point)
        if length > SHORT_BITS and bits == LADDER[-1]:
            sign = _sign(self.value(term, LAST_RESORT))
        if sign is not None or length > MODEST_BITS:
            return sign
        before, self.guessed = self.guessed, True
        sign = _sign(self.value(term, LADDER[-1], snap=True))
        self.guessed = before or sign is not None
        return sign


def _sign(value: Number) -> int | None:
    if value > 0 or value < 0:
        return 1 if value > 0 else -1
    return 0 if value == 0 else None


def first_bits(digits: int) -> int:
    """The precision at which `value_at` starts."""
    return _bits_of(digits) + GUARD_BITS


def _bits_of(digits: int) -> int:
    return 10 * digits // 3 + 4


def value_at(term: Term, point: Mapping[str, Term], digits: int = 30) -> arb | None:
    """A ball around the value, to so many digits if it can be had; None if there is no value.

    Long sums and integrals are only as accurate as doubles.

    >>> from boundkit.kernel.terms import E, app, var
    >>> value_at(app("sqrt", var("x")), {"x": E}).str(25, radius=False)
    '1.648721270700128146848651'
    """
    probe, wanted = Probe(from_terms(point)), _bits_of(digits)
    try:
        for bits in (wanted + extra for extra in (GUARD_BITS, *LADDER[1:], LAST_RESORT)):
            with ctx.workprec(bits):
                value = arb(probe.value(term, bits))
            if value.rel_accuracy_bits() >= wanted:
                break
    except Undefined:
        return None
    return value if value.is_finite() else None
