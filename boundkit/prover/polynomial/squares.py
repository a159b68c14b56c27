"""Contradictions by sums of squares: which products of rows to offer, and with which symmetry.

The first row is -f, and the identity is f*multiplier = the sum of (product of rows)*(squares),
modulo the equations. The multiplier is a product of rows that are > 0.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations, combinations_with_replacement, islice, permutations, product

import numpy as np
from flint import fmpq

from boundkit.kernel.field import Polynomial
from boundkit.kernel.rules.quotients import times
from boundkit.kernel.work import spend
from boundkit.prover.polynomial.branching import on_sign
from boundkit.prover.polynomial.equations import Centre
from boundkit.prover.polynomial.gram import GramBlock, GramProblem, Point, Square
from boundkit.prover.polynomial.proofs import Leaf, Refutation
from boundkit.prover.polynomial.signed_rows import (
    BITS_PER_EXPONENT,
    UNIT,
    Packed,
    Row,
    Summand,
    kind_of,
    pack,
    terms_of,
    unpack,
    variables_in,
)
from boundkit.prover.polynomial.subdivision import by_bernstein
from boundkit.prover.polynomial.system import System

FEW_COEFFICIENTS, FEW_MOVES = 5_000, 40  # for the points at which a multiplier is 0
MOST_PERMUTED = 5  # variables, whose permutations are tried as symmetries
MOST_FACTORS, MOST_BLOCKS, MOST_MONOMIALS = 4, 300, 130
MOST_ZEROS, MOST_POINTS = 60, 15_000
# The values that are tried for a point of equality, as many as MOST_POINTS allows.
_VALUES = [fmpq(x) for x in "1 0 -1 2 1/2 3 -2 1/3 4 3/2 2/3 -1/2 1/4".split()]  # noqa: SIM905

Permutation = tuple[int, ...]


def is_homogeneous(p: Polynomial) -> bool:
    return len(p) < 2 or sum(p.monomial(len(p) - 1)) == p.total_degree()


def _permuted(p: Polynomial, order: Permutation) -> Polynomial:
    spend(8 + 0.7 * len(p))
    return p.compose(*map(p.context().gen, order))


def _symmetries(
    target: Polynomial, rows: Sequence[Row]
) -> list[tuple[Permutation, dict[Row, Row]]]:
    """The permutations of the variables that keep the target and only reorder the rows."""
    variables, size = sorted(variables_in(rows)), target.context().nvars()
    found = [(tuple(range(size)), {row: row for row in rows})]
    if len(variables) > MOST_PERMUTED or any(row.kind == "=" for row in rows):
        return found
    named = {(row.kind, str(row.polynomial)): row for row in rows[1:]}
    for chosen in islice(permutations(variables), 1, None):
        moved = dict(zip(variables, chosen, strict=True))
        order = tuple(moved.get(i, i) for i in range(size))
        if _permuted(target, order) == target:
            names = {row: (row.kind, str(_permuted(row.polynomial, order))) for row in rows[1:]}
            if all(name in named for name in names.values()):
                found.append((order, {row: named[name] for row, name in names.items()}))
    return found


def _simple_zeros(rows: Sequence[Row]) -> list[Point]:
    """Points with simple coordinates at which the first row is 0, and the others at least so."""
    variables, size = sorted(variables_in(rows)), rows[0].polynomial.context().nvars()
    values = _VALUES[: int(MOST_POINTS ** (1 / len(variables)))]
    if len(values) < 2:
        return []
    choices = np.array(list(product(range(len(values)), repeat=len(variables))))
    points = np.array([*map(float, values)])[choices]
    spend(0.3 * choices.size)
    for row in rows:
        terms = terms_of(row.polynomial)
        spend(len(terms) * (10 + 0.02 * points.size))
        largest = max(abs(c) for _, c in terms)
        parts = np.array(
            [float(c / largest) * (points ** [m[i] for i in variables]).prod(1) for m, c in terms]
        )
        total, error = parts.sum(0), 1e-12 * np.abs(parts).sum(0)
        kept = np.abs(total) <= error if row is rows[0] or row.kind == "=" else total >= -error
        choices, points = choices[kept], points[kept]
    found: list[Point] = []
    for choice in choices[:: len(choices) // MOST_ZEROS + 1].tolist():
        at = dict(zip(variables, choice, strict=True))
        point = [values[at[i]] if i in at else fmpq(0) for i in range(size)]
        spend(5 + 0.5 * len(rows[0].polynomial))
        if rows[0].polynomial(*point) == 0:
            found.append(point)
    return found


def without_plain_consequences(rows: Sequence[Row]) -> list[Row]:
    """Less the squares, and the sums of monomials that the signs of the variables make >= 0."""
    signs = [row for row in rows[1:] if row.degree == 1 == len(row.polynomial)]
    positive = variables_in([row for row in signs if row.polynomial.leading_coefficient() > 0])

    def is_plain(row: Row) -> bool:
        if row.kind == "=" or row in signs:
            return False
        terms = terms_of(row.polynomial)
        if all(c > 0 and all(i in positive for i, k in enumerate(m) if k % 2) for m, c in terms):
            return True
        spend(50 + 5 * len(terms))
        scale, factors = row.polynomial.factor_squarefree()
        return scale > 0 and all(count % 2 == 0 for _, count in factors)

    return [rows[0], *(row for row in rows[1:] if not is_plain(row))]


class _Search:
    def __init__(self, rows: Sequence[Row], multiplier: Sequence[Row], extra_degree: int) -> None:
        self.rows, self.multiplier = rows, multiplier
        self.target = -rows[0].polynomial
        for row in multiplier:
            self.target = times(self.target, row.polynomial)
        self.ring = self.target.context()
        self.equations = [row for row in rows if row.kind == "="]
        self.symmetries = _symmetries(self.target, rows)
        self.homogeneous = all(is_homogeneous(row.polynomial) for row in (*rows, *multiplier))
        self.degree = int(self.target.total_degree())
        if not self.homogeneous:
            self.degree = max(self.degree, *(row.degree for row in rows)) + extra_degree

    def _coordinates(self, monomial: int) -> Packed:
        """Its normal form modulo the equations, or else its orbit under the symmetries."""
        exponents = unpack(monomial, self.ring.nvars())
        spend(3 + len(exponents) * len(self.symmetries) / 2)
        if not self.equations:
            images = (zip(order, exponents, strict=True) for order, _ in self.symmetries)
            return {min(sum(k << BITS_PER_EXPONENT * i for i, k in m) for m in images): UNIT}
        p = self.ring.from_dict({exponents: 1})
        for equation in self.equations:
            spend(5 + len(p))
            p %= equation.polynomial
        return pack(p)

    def _monomials(self, degree: int) -> list[int] | None:
        """Those whose squares have this degree, or at most this. None if they are too many."""
        variables = sorted(variables_in(self.rows))
        if self.homogeneous and degree % 2:
            return []
        count = len(variables) - self.homogeneous
        if math.comb(count + degree // 2, count) > MOST_MONOMIALS:
            return None
        sizes = [degree // 2] if self.homogeneous else range(degree // 2, -1, -1)
        chosen = (c for size in sizes for c in combinations_with_replacement(variables, size))
        return [sum(1 << BITS_PER_EXPONENT * i for i in factors) for factors in chosen]

    def _products(self) -> Iterator[tuple[Row, ...]]:
        """One from each orbit, the shortest first."""
        inequalities, seen = (
            [row for row in self.rows[1:] if row.kind != "="],
            set[frozenset[Row]](),
        )
        for count in range(MOST_FACTORS + 1):
            low = [row for row in inequalities if row.degree + count - 1 <= self.degree]
            for rows in combinations(low if count <= self.degree else [], count):
                spend(2)
                if sum(row.degree for row in rows) <= self.degree and frozenset(rows) not in seen:
                    seen.update(
                        frozenset(map(image.__getitem__, rows)) for _, image in self.symmetries
                    )
                    yield rows

    def leaf(self) -> Leaf | None:
        blocks, coordinates = [], cache(self._coordinates)
        for rows in islice(self._products(), MOST_BLOCKS):
            monomials = self._monomials(self.degree - sum(row.degree for row in rows))
            if monomials is None:
                return None
            if self.equations:  # the others are combinations of these
                monomials = [m for m in monomials if m in coordinates(m)]
            if monomials:
                total = math.prod((row.polynomial for row in rows), start=self.ring.constant(1))
                blocks.append(GramBlock(rows, total, monomials))
        zeros = _simple_zeros(self.rows)
        if zeros and self.rows[0].kind != ">":
            return None
        squares = GramProblem(self.target, coordinates).squares(blocks, zeros)
        if squares is None:
            return None
        parts = [Summand((self.rows[0], *self.multiplier)), *self._averaged(squares)]
        if not any(kind_of(part.rows) == ">" and part.factor is None for part in parts):
            return None
        return Leaf("products", [*parts, *self._multiples(parts)])

    def _averaged(self, squares: Sequence[Square]) -> list[Summand]:
        """The summands under every symmetry, with those that coincide taken together."""
        parts, weights = {}, defaultdict[tuple[frozenset[Row], str], fmpq](fmpq)
        for rows, weight, base in squares:
            for order, image in self.symmetries:
                moved, p = tuple(image[row] for row in rows), _permuted(base, order)
                lead = p.leading_coefficient()
                key = (frozenset(moved), str(p / lead))
                parts[key] = Summand(moved, UNIT, None if p.is_constant() else p / lead)
                weights[key] += weight * lead * lead / len(self.symmetries)
        return [part._replace(weight=weights[key]) for key, part in parts.items()]

    def _multiples(self, parts: Sequence[Summand]) -> Iterator[Summand]:
        """Those of the equations that cancel what the parts add up to."""
        if not self.equations:
            return
        rest = self.ring.constant(0)
        for rows, weight, base in parts:
            summand = self.ring.constant(1) if base is None else times(base, base)
            for row in rows:
                summand = times(summand, row.polynomial)
            rest -= summand * weight
        for equation in self.equations:
            multiple, rest = divmod(rest, equation.polynomial)
            if multiple:
                yield Summand((equation,), UNIT, multiple)


def sum_of_squares(
    rows: Sequence[Row], multiplier: Sequence[Row] = (), extra_degree: int = 0
) -> Leaf | None:
    if rows[0].kind == "=" or rows[0].degree < 1:
        return None
    return _Search(rows, multiplier, extra_degree).leaf()


def simple_multiplier(rows: Sequence[Row]) -> Polynomial:
    """The sum of the linear rows if they bound every variable, or else that of all squares."""
    ring, variables = rows[0].polynomial.context(), variables_in(rows)
    start = ring.constant(0 if all(is_homogeneous(row.polynomial) for row in rows) else 1)
    linear = [row for row in rows[1:] if row.degree == 1 and row.kind != "="]
    if len(linear) >= len(variables) and variables_in(linear) == variables:
        return sum((row.polynomial for row in linear), start)
    return sum((ring.gen(i) ** 2 for i in sorted(variables)), start)


def by_squares(
    system: System, rows: list[Row], centre: Centre, *, rounds: int
) -> Refutation | None:
    """A refutation with up to so many raisings of the degree, or powers of a multiplier."""
    useful = without_plain_consequences(rows)
    found: Refutation | None
    bare = [row for row in useful if row is useful[0] or row.kind == "="]
    if len(bare) < len(useful) and useful[0].degree % 2 == 0 and (found := sum_of_squares(bare)):
        return found
    if found := sum_of_squares(useful):
        return found
    curved = any(row.degree > 1 for row in useful[1:])
    size = simple_multiplier(useful)

    def multiplied(count: int, row: Row) -> Refutation | None:
        return sum_of_squares(useful, [row] * count)

    def at_origin(row: Row) -> Refutation | None:
        return by_bernstein([row, *rows], {}, coefficients=FEW_COEFFICIENTS, moves=FEW_MOVES)

    for count in range(1, rounds + 1):
        if curved or size.is_constant():
            for extra in (2 * count - 1, 2 * count):
                if found := sum_of_squares(useful, extra_degree=extra):
                    return found
        if not size.is_constant():
            if found := on_sign(system, size, ">", partial(multiplied, count), at_origin):
                return found
    return None
