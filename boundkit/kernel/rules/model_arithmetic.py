"""Taylor models: a polynomial on the cube [-1, 1]^n, and a bound on its distance from a value.

All of it is arithmetic on integers, with one power of 2 for the scale of each model. Where digits
or terms of high degree are dropped, their greatest size joins the error.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from flint import arb, fmpz_mpoly, fmpz_mpoly_ctx

from boundkit.kernel.intervals import Interval
from boundkit.kernel.work import spend

MAX_EXPONENT = 10_000  # of the scale; beyond it, aligning two models would fill the memory


class NoModel(Exception):
    """A value is too large or too small for a model, or is not bounded at all."""


def norm(p: fmpz_mpoly) -> int:
    """A bound on |p| on the cube."""
    return int(sum(map(abs, p.coeffs())))


def _shifted_up(size: int, places: int) -> int:
    """size/2^places, rounded up."""
    return -(-size >> places)


class TaylorModel:
    """At each point of the cube, the value is within `error` of the sum of the `parts`, in units
    of 2^exponent. The part at place k is homogeneous of degree k."""

    def __init__(self, parts: Sequence[fmpz_mpoly], error: int, exponent: int) -> None:
        if abs(exponent) > MAX_EXPONENT:
            raise NoModel
        self.parts, self.error, self.exponent = parts, error, exponent

    @cached_property
    def norms(self) -> list[int]:
        spend(sum([1 + 0.15 * len(part) for part in self.parts]))
        return [*map(norm, self.parts)]

    @property
    def constant(self) -> int:
        return int(self.parts[0].leading_coefficient()) if self.parts[0] else 0

    @property
    def reach(self) -> int:
        """A bound on the value's distance from the constant."""
        return sum(self.norms[1:]) + self.error

    def number(self, units: int) -> arb:
        """So many of its units, exactly."""
        return arb((units, self.exponent))

    def range(self) -> Interval:
        middle, reach = self.constant, self.reach
        return Interval(self.number(middle - reach), self.number(middle + reach))

    def below(self) -> fmpz_mpoly:
        """A positive multiple of a lower bound."""
        return sum(self.parts[1:], self.parts[0] - self.error)

    def less_constant(self) -> TaylorModel:
        return TaylorModel([self.parts[0] * 0, *self.parts[1:]], self.error, self.exponent)


class Arithmetic:
    """The models in so many variables, of at most this degree, with so many bits."""

    def __init__(self, size: int, degree: int, bits: int) -> None:
        self.ring = fmpz_mpoly_ctx.get(("t", size), "lex")
        self.degree, self.bits, self.zero = degree, bits, self.ring.constant(0)

    def _units(self, span: Interval) -> tuple[int, int, int]:
        """(m, r, e), such that the interval is within r of m, in units of 2^e."""
        if not span.bounded:
            raise NoModel
        ends = [(int(m), int(e)) for m, e in (span.lo.man_exp(), span.hi.man_exp())]
        unit = max((m.bit_length() + e for m, e in ends if m), default=0) - self.bits
        if abs(unit) > MAX_EXPONENT:
            raise NoModel
        (a, i), (b, j) = ends
        low = a << i - unit if i >= unit else a >> unit - i
        high = b << j - unit if j >= unit else _shifted_up(b, unit - j)
        middle = (low + high) // 2
        return middle, high - middle, unit

    def enclosing(self, span: Interval) -> TaylorModel:
        """For any value in the interval."""
        spend(8)
        middle, radius, unit = self._units(span)
        return TaylorModel([self.zero + middle, *[self.zero] * self.degree], radius, unit)

    def coordinate(self, place: int, side: Interval) -> TaylorModel:
        """A variable that takes every value of the side, and perhaps a little more, on the cube."""
        spend(10)
        middle, radius, unit = self._units(side)
        higher = [self.zero] * (self.degree - 1)
        return TaylorModel([self.zero + middle, self.ring.gen(place) * radius, *higher], 0, unit)

    def _rounded(
        self, parts: list[fmpz_mpoly], error: int, exponent: int, size: int
    ) -> TaylorModel:
        """With the last digits dropped, so that a value of this size keeps `bits` of them."""
        places = size.bit_length() - self.bits
        if places <= 0:
            return TaylorModel(parts, error, exponent)
        terms, divisor = sum(map(len, parts)), self.zero + (1 << places)
        spend(4 + 2 * len(parts) + 0.06 * terms)
        # Each coefficient moves by less than one of the new units.
        shorter = [part // divisor if part else part for part in parts]
        return TaylorModel(shorter, _shifted_up(error, places) + terms, exponent + places)

    def sum(self, summands: Sequence[tuple[TaylorModel, TaylorModel]]) -> TaylorModel:
        """The sum of weights times models. Of each weight only the constant is a polynomial."""
        exponent = min(weight.exponent + model.exponent for weight, model in summands)
        parts, error, size = [self.zero] * (self.degree + 1), 0, 0
        for weight, model in summands:
            shift = weight.exponent + model.exponent - exponent
            factor, whole = weight.constant << shift, sum(model.norms) + model.error
            spend(6 + sum([1.5 + 0.05 * len(part) for part in model.parts if part]))
            for k, part in enumerate(model.parts):
                if part:
                    parts[k] = parts[k] + part * factor
            error += abs(factor) * model.error + (weight.reach << shift) * whole
            size += abs(factor) * whole
        return self._rounded(parts, error, exponent, size + error)

    def product(self, a: TaylorModel, b: TaylorModel) -> TaylorModel:
        parts, error = [self.zero] * (self.degree + 1), 0
        for i, p in enumerate(a.parts):
            for j, q in enumerate(b.parts):
                if i + j > self.degree:
                    error += a.norms[i] * b.norms[j]
                elif p and q:
                    spend(1.5 + 0.02 * len(p) * len(q))
                    parts[i + j] = parts[i + j] + p * q
        spend(5 + 0.2 * self.degree**2)
        size, other = sum(a.norms), sum(b.norms)
        error += size * b.error + a.error * other + a.error * b.error
        return self._rounded(parts, error, a.exponent + b.exponent, size * other + error)


def _halves(p: fmpz_mpoly, variable: int) -> list[fmpz_mpoly]:
    """Positive multiples of p on each half of the cube, stretched to the whole cube."""
    degree, x = int(p.degrees()[variable]), p.context().gen(variable)
    spend(degree * (12 + 0.15 * len(p)))
    coefficients = []
    for order in range(1, degree + 2):
        coefficients.append(p.subs({variable: 0}))
        p = p.derivative(variable) / order
    halves = []
    for stretched in (x - 1, x + 1):
        total = p * 0
        for k, c in enumerate(reversed(coefficients)):
            total = total * stretched + c * 2**k
        halves.append(total)
    return halves


def is_positive(p: fmpz_mpoly, depth: int) -> bool:
    """Whether p > 0 on the cube, as far as `depth` halvings show.

    Where a partial derivative keeps its sign, the least value is on the face that it falls to.
    """
    origin = (0,) * p.context().nvars()
    spend(3 + 0.15 * len(p))
    if p[origin] <= 0:
        return False
    if 2 * p[origin] > norm(p):
        return True
    bends, before = {}, p
    for variable, degree in enumerate(before.degrees()):
        if degree > 0:
            spend(5 + 0.12 * len(p))
            slope = p.derivative(variable)
            bends[variable] = norm(slope) - abs(slope[origin])
            if abs(slope[origin]) >= bends[variable]:
                p = p.subs({variable: -1 if slope[origin] > 0 else 1})
    if p is not before:
        return is_positive(p, depth)
    if depth == 0:
        return False
    halves = _halves(p, max(bends, key=bends.__getitem__))
    return all(is_positive(half, depth - 1) for half in sorted(halves, key=lambda q: q[origin]))


def mixture(p: fmpz_mpoly, q: fmpz_mpoly) -> fmpz_mpoly:
    """A sum of p and q with weights >= 0, so that where it is positive, one of them is.

    The weights cancel a slope, and are those for which the linear part is greatest at its least.
    """
    origin = (0,) * p.context().nvars()
    spend(len(origin) * (8 + len(origin)) + 0.5 * (len(p) + len(q)))
    slopes = [
        (int(p.derivative(i)[origin]), int(q.derivative(i)[origin])) for i in range(len(origin))
    ]
    sizes = norm(p), norm(q)

    def least(weights: tuple[int, int]) -> Fraction:
        s, t = weights
        value = int(s * p[origin] + t * q[origin]) - sum(abs(s * a + t * b) for a, b in slopes)
        return Fraction(value, s * sizes[0] + t * sizes[1])

    s, t = max(((abs(b), abs(a)) for a, b in slopes if a * b < 0), key=least, default=(0, 0))
    return p * s + q * t
