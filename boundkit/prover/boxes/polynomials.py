"""Polynomials on the cube [-1, 1]^n in doubles, one for each box of a batch."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from boundkit.kernel.work import metered_cache, spend
from boundkit.numeric.floats import Array

RADIX = 16  # a monomial's code has its exponents for digits, so codes add where monomials multiply
CLEARLY = 1.01  # how far a slope must outweigh its variation, for rounding not to matter


class Support:
    """Some monomials, with 1 as the first. Equal supports are one object, which keys the tables."""

    def __init__(self, codes: Array, size: int) -> None:
        spend(20 + 0.1 * len(codes))
        self.codes, self.size = codes, size
        self.exponents = codes[:, None] // RADIX ** np.arange(size) % RADIX
        self.degrees = self.exponents.sum(1)

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def shrinking(self) -> Array:
        """For each side, the factor on each monomial if it is halved about its middle."""
        return 0.5**self.exponents.T


@metered_cache(maxsize=2_000)
def _support(codes: bytes, size: int) -> Support:
    return Support(np.frombuffer(codes, np.int64), size)


def support(codes: Array, size: int) -> Support:
    return _support(np.asarray(codes, np.int64).tobytes(), size)


def _grouped(codes: Array, size: int) -> tuple[Support, Array, Array]:
    """The distinct codes, an order that brings equal ones together, and where each run starts."""
    spend(30 + 0.1 * len(codes))
    order = np.argsort(codes, kind="stable")
    distinct, starts = np.unique(codes[order], return_index=True)
    return support(distinct, size), order, starts


@metered_cache(maxsize=2_000)
def _pairs(a: Support, b: Support, degree: int) -> tuple[Support, Array, Array, Array]:
    spend(0.004 * len(a) * len(b))
    left, right = np.nonzero(np.add.outer(a.degrees, b.degrees) <= degree)
    result, order, starts = _grouped(a.codes[left] + b.codes[right], a.size)
    return result, left[order], right[order], starts


@metered_cache(maxsize=2_000)
def _union(parts: tuple[Support, ...]) -> tuple[Support, list[Array]]:
    whole = _grouped(np.concatenate([part.codes for part in parts]), parts[0].size)[0]
    return whole, [np.searchsorted(whole.codes, part.codes) for part in parts]


@metered_cache(maxsize=2_000)
def _without(monomials: Support, variable: int) -> tuple[Array, Array, Array]:
    """As `_grouped` for the monomials less a variable, with their places among the monomials."""
    codes = monomials.codes - monomials.exponents[:, variable] * RADIX**variable
    rest, order, starts = _grouped(codes, monomials.size)
    return np.searchsorted(monomials.codes, rest.codes), order, starts


class CubePolynomials:
    """`coefficients` has a row for each box, and a column for each monomial. Whatever divides a
    monomial is among the monomials too."""

    def __init__(self, monomials: Support, coefficients: Array) -> None:
        self.monomials, self.coefficients = monomials, coefficients

    @staticmethod
    def constants(values: Array, size: int) -> CubePolynomials:
        return CubePolynomials(support([0], size), values[:, None])

    @staticmethod
    def lines(middles: Array, slopes: Array, variable: int, size: int) -> CubePolynomials:
        return CubePolynomials(support([0, RADIX**variable], size), np.stack([middles, slopes], 1))

    @staticmethod
    def sum(summands: Sequence[tuple[Array, CubePolynomials]]) -> CubePolynomials:
        """With a weight for each, which is a number or has an entry for each box."""
        whole, places = _union(tuple(p.monomials for _, p in summands))
        total = np.zeros((len(summands[0][1].coefficients), len(whole)))
        for (weight, p), columns in zip(summands, places, strict=True):
            spend(8 + 0.004 * p.coefficients.size)
            everywhere = slice(None) if p.monomials is whole else columns
            total[:, everywhere] += np.reshape(weight, (-1, 1)) * p.coefficients
        return CubePolynomials(whole, total)

    def pairs(self, other: CubePolynomials, degree: int) -> int:
        """How many products of coefficients `times` takes for each box."""
        return len(_pairs(self.monomials, other.monomials, degree)[1])

    def times(self, other: CubePolynomials, degree: int) -> CubePolynomials:
        """The product, without its terms above a degree."""
        result, left, right, starts = _pairs(self.monomials, other.monomials, degree)
        spend(10 + len(self.coefficients) * (0.003 * len(left) + 0.01 * len(starts)))
        products = self.coefficients.take(left, 1)
        products *= other.coefficients.take(right, 1)
        return CubePolynomials(result, np.add.reduceat(products, starts, 1))

    @property
    def constant(self) -> Array:
        return self.coefficients[:, 0]

    @cached_property
    def slopes(self) -> Array:
        """At the centre, with a column for each variable."""
        linear = self.monomials.degrees == 1
        return self.coefficients[:, linear] @ self.monomials.exponents[linear]

    def at(self, points: Array) -> Array:
        """The values at one point for each box."""
        spend(10 + 0.004 * self.monomials.size * self.coefficients.size)
        exponents, terms = self.monomials.exponents, self.coefficients.copy()
        for variable, powers in enumerate(exponents.T):
            terms *= np.vander(points[:, variable], powers.max() + 1, True).take(powers, 1)
        return terms.sum(1)

    def on_least_face(self) -> CubePolynomials:
        """Each variable in which one is clearly monotone, moved to the end where it is least."""
        monomials, coefficients = self.monomials, self.coefficients
        for variable in [*range(monomials.size)] * 2:
            spend(12 + 0.002 * coefficients.size)
            powers = monomials.exponents[:, variable]
            slope = CubePolynomials(monomials, coefficients).slopes[:, variable]
            monotone = abs(slope) > CLEARLY * (abs(coefficients) @ powers - abs(slope))
            if monotone.any():
                spend(20 + 0.015 * len(monomials) * monotone.sum())
                places, order, starts = _without(monomials, variable)
                flips = (slope[monotone, None] > 0) & (powers % 2 == 1)
                signed = np.where(flips, -coefficients[monotone], coefficients[monotone])
                coefficients = np.where(monotone[:, None], 0, coefficients)
                coefficients[np.ix_(monotone, places)] = np.add.reduceat(
                    signed.take(order, 1), starts, 1
                )
        return CubePolynomials(monomials, coefficients)

    def floor(self) -> Array:
        """A lower bound on the cube."""
        return self.constant - abs(self.coefficients[:, 1:]).sum(1)

    def low_points(self) -> list[Array]:
        """Points that are likely to be near the least value: down the slopes, to the end of each
        side or to the vertex of its parabola."""
        square = (self.monomials.degrees == 2) & (self.monomials.exponents.max(1) == 2)
        bends = self.coefficients[:, square] @ self.monomials.exponents[square]
        corner = np.where(self.slopes > 0, -1.0, 1.0)
        return [corner, np.where(bends > abs(self.slopes), -self.slopes / bends, corner)]
