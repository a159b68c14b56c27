"""The methods for nonlinear rows, in the order in which they are worth trying."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import chain, filterfalse, islice
from typing import NamedTuple

from boundkit.kernel.field import Polynomial
from boundkit.kernel.goals import Prop
from boundkit.kernel.work import MS, spend
from boundkit.prover.polynomial.branching import on_sign
from boundkit.prover.polynomial.equations import Centre, coefficients, substituted
from boundkit.prover.polynomial.geometry import MOST_VARIABLES, Geometry, Way, one_factor
from boundkit.prover.polynomial.products import linear_combination, matching_pairs, products_up_to
from boundkit.prover.polynomial.proofs import Refutation
from boundkit.prover.polynomial.signed_rows import Row, Summand, at_least, variables_in
from boundkit.prover.polynomial.squares import by_squares
from boundkit.prover.polynomial.subdivision import by_bernstein
from boundkit.prover.polynomial.system import System

LOW_DEGREE = 6  # up to which a sum of squares is sought before a long subdivision
MOST_STRAIGHTENED = 3  # ways to make a curved row a coordinate


class Limits(NamedTuple):
    """How far each method goes."""

    coefficients: int
    moves: int
    depth: float  # cuts in a row; more than a few mostly close in on a zero that is no vertex
    products: int
    extra_degree: int
    work: float  # for one method


LIMITS = (
    Limits(3_000, 150, 12, 120, 1, 50 * MS),
    Limits(30_000, 5_000, math.inf, 600, 2, 700 * MS),
    Limits(200_000, 200_000, math.inf, 2_500, 2, math.inf),
)


def _is_curved(row: Row) -> bool:
    """Whether it bounds the region by a curve. A denominator's factor only leaves out points."""
    if row.kind == "=" or (isinstance(row.source, Prop) and row.source.kind != row.kind):
        return False
    return row.degree > 1 and len(row.variables) > 1 and min(row.polynomial.coeffs()) < 0


def _straightened(system: System, rows: list[Row]) -> Iterator[list[Row]]:
    """The rows, with a curved one in the place of a variable in which it is linear.

    These serve only for Bernstein's method, whose coordinates may be any rows.
    """
    for curved in filter(_is_curved, rows[1:]):
        degrees = curved.polynomial.degrees()
        for i in sorted(curved.variables & rows[0].variables):
            if degrees[i] != 1:
                continue
            rest, slope = coefficients(curved.polynomial, i)
            sign = 1 if slope.leading_coefficient() > 0 else -1
            if not (lead := system.evident(slope * sign, ">")):
                continue
            slack, found = system.ring.gen(i), []
            for row in rows:
                parts = coefficients(row.polynomial, i)
                if row is curved:
                    found.append(Row(slack, row.kind, [Summand((row,))]))
                    continue
                p = substituted(parts, (slack - rest) * sign, lead.polynomial)
                scaled = Row(p, row.kind, [Summand((row, *[lead] * (len(parts) - 1)))])
                # A linear row that the substitution bends would hide the straight one.
                if row is rows[0] or i not in row.variables or scaled.degree > 1:
                    found.append(scaled)
            yield found


class Methods:
    def __init__(self, system: System, level: int) -> None:
        self.system, self.level, self.limits = system, level, LIMITS[level]
        self._squares = partial(by_squares, system, rounds=level)

    def _cells(self, rows: list[Row]) -> Refutation | None:
        return Geometry(self.system, self._bernstein).refute(rows)

    def _straight_cells(self, rows: list[Row]) -> Refutation | None:
        return Geometry(self.system, self._straight_bernstein).refute(rows)

    def _bernstein(self, rows: list[Row], centre: Centre) -> Refutation | None:
        coefficients, moves, depth, *_ = self.limits
        return by_bernstein(rows, centre, coefficients=coefficients, moves=moves, depth=depth)

    def _straight_bernstein(self, rows: list[Row], centre: Centre) -> Refutation | None:
        if not any(map(_is_curved, rows[1:])):
            return self._bernstein(rows, centre)
        for straight in islice(_straightened(self.system, rows), MOST_STRAIGHTENED):
            flat = [straight[0], *filterfalse(_is_curved, straight[1:])]
            if found := self._bernstein(flat, {}):
                return found
        return None

    def _factored(self, rows: list[Row]) -> Refutation | None:
        """With one factor in the place of a curved row, as `x >= y` for `x^2 >= y^2`."""
        for curved in filter(_is_curved, rows[1:]):
            if found := one_factor(self.system, curved):
                return self._by_factor(rows, curved, *found)
        return None

    def _without_squares(self, rows: list[Row]) -> Refutation | None:
        """With q > 0 for a first row that says s^2*q > 0. Cells cannot close along a zero of s."""
        system, first = self.system, rows[0]
        spend(20 + 3 * len(first.polynomial))
        factors = first.polynomial.factor_squarefree()[1]
        halves = [p ** (count // 2) for p, count in factors if count > 1 and len(p) > 1]
        if first.kind != ">" or not halves:
            return None
        square = system.square(math.prod(halves, start=system.one))

        def fails(row: Row) -> Refutation | None:
            return linear_combination([system.product(row, square), first], system.one)

        def holds(row: Row) -> Refutation | None:
            if row.degree <= 0:
                return linear_combination([row], system.one)
            return matching_pairs([row, *rows[1:]], system.one) or self._cells([row, *rows[1:]])

        return on_sign(system, first.polynomial / square.polynomial, ">", holds, fails)

    def _by_factor(
        self, rows: list[Row], curved: Row, factor: Polynomial, positive: Row
    ) -> Refutation | None:
        system = self.system

        def holds(row: Row) -> Refutation | None:
            simpler = [row if other is curved else other for other in rows]
            return matching_pairs(simpler, system.one) or self._straight_cells(simpler)

        def fails(row: Row) -> Refutation | None:
            return linear_combination([system.product(row, positive), curved], system.one)

        return on_sign(system, factor, curved.kind, holds, fails)

    def _products(self, rows: list[Row], extra: int) -> Way:
        degree = max(row.degree for row in rows) + extra
        return partial(products_up_to, rows, self.system.one, degree, self.limits.products)

    def _by_squares(self, rows: list[Row]) -> Iterator[Way]:
        """Without the equations, where they can be removed, and then modulo them."""
        if self.level:
            few = len(variables_in(rows)) <= MOST_VARIABLES
            if few:
                yield partial(Geometry(self.system, self._squares).refute, rows)
            if not few or any(row.kind == "=" for row in rows):
                yield partial(self._squares, rows, {})

    def in_order(self, rows: list[Row], plain: list[Row]) -> Iterator[Way]:
        """`plain` are the rows without their linear equations."""
        first, others = plain[0], plain[1:]
        yield partial(matching_pairs, plain, self.system.one)
        yield partial(self._without_squares, plain)
        if first.kind == "=":  # to show that a term is not 0, show that it has a sign
            for sign in (-1, 1):
                yield partial(self._cells, [at_least(first, sign), *others])
        squares, products = self._by_squares(plain), [self._products(plain, k) for k in (0, 1)]
        cells: list[Way] = [partial(self._cells, plain)]
        if any(map(_is_curved, others)):  # cells cannot follow a curved boundary
            yield partial(self._cells, [first, *filterfalse(_is_curved, others)])
            yield partial(self._factored, plain)
            yield partial(self._straight_cells, plain)
            yield from chain(products, squares, cells)
        elif self.level and first.degree <= LOW_DEGREE:
            yield from chain(squares, cells, products)
        else:
            yield from chain(cells, products, squares)
        if self.limits.extra_degree > 1:
            yield self._products(plain, self.limits.extra_degree)
        if len(rows) > len(plain) and any(row.kind == "=" and row.degree > 1 for row in rows):
            yield self._products(rows, self.limits.extra_degree)
