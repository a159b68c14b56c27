"""Contradictions as sums of products of rows and of a few squares, by linear programming."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice
from typing import NamedTuple

from flint import fmpq

from boundkit.kernel.field import Polynomial
from boundkit.kernel.rules.quotients import times
from boundkit.kernel.work import spend
from boundkit.prover.polynomial.linear_programs import (
    Column,
    Weights,
    cancelling,
    cancelling_or_values,
)
from boundkit.prover.polynomial.proofs import Leaf
from boundkit.prover.polynomial.signed_rows import (
    BITS_PER_EXPONENT,
    UNIT,
    Packed,
    Row,
    Summand,
    kind_of,
    pack,
    packed_product,
    terms_of,
    unpack,
    variables_in,
)

FEW_SQUARES = 6  # of monomials in a goal, up to which the square of each difference is offered
MOST_TERMS = 150  # of a goal whose square is completed
MOST_BITS = 100  # of a completed square's coefficients, which can double at each step


class _Product(NamedTuple):
    """Rows times the square of `factor`, or an equation times `factor`."""

    rows: tuple[Row, ...]
    factor: Polynomial | None
    vector: Packed
    degree: int

    @property
    def column(self) -> Column:
        kind = kind_of(self.rows)
        return Column(self.vector, ">=" if kind == ">" and self.factor is not None else kind)

    def times(self, row: Row) -> _Product:
        vector = packed_product(self.vector, row.packed)
        return _Product((*self.rows, row), self.factor, vector, self.degree + row.degree)


_ONE = _Product((), None, {0: UNIT}, 0)


def _alone(rows: Sequence[Row]) -> list[_Product]:
    return [_ONE, *(_Product((row,), None, row.packed, row.degree) for row in rows)]


def _leaf(products: Sequence[_Product], weights: Weights, one: Polynomial) -> Leaf:
    parts, multiples = [], dict[Row, Polynomial]()
    for j, weight in sorted(weights.items()):
        rows, factor = products[j][:2]
        if kind_of(rows) == "=":
            multiple = (one if factor is None else factor) * weight
            multiples[rows[0]] = multiples.get(rows[0], one * 0) + multiple
        else:
            parts.append(Summand(rows, weight, factor))
    parts += [Summand((equation,), UNIT, multiple) for equation, multiple in multiples.items()]
    return Leaf("products", parts)


def linear_combination(rows: Sequence[Row], one: Polynomial) -> Leaf | None:
    """A contradiction with each monomial taken as an unknown: Farkas's lemma."""
    products = _alone(rows)
    weights = cancelling([product.column for product in products])
    return _leaf(products, weights, one) if weights else None


def linear_combination_or_values(rows: Sequence[Row], one: Polynomial) -> Leaf | Packed:
    """The same, or else values of the monomials at which every row holds."""
    products = _alone(rows)
    weights, values = cancelling_or_values([product.column for product in products])
    return _leaf(products, weights, one) if weights else values


def _completed_squares(p: Polynomial) -> Iterator[Polynomial]:
    """What is squared when the square is completed in one monomial of p after another."""
    ring, most_terms = p.context(), 2 * len(p) + 2
    for _ in range(len(p)):
        terms = terms_of(p)
        squares = [(m, c) for m, c in terms if c > 0 and any(m) and not any(k % 2 for k in m)]
        if not squares:
            return
        top, weight = squares[0]
        half = tuple(k // 2 for k in top)
        root = {half: UNIT}
        for m, c in terms:
            rest = tuple(k - h for k, h in zip(m, half, strict=True))
            if m != top and min(rest) >= 0 and sum(rest) <= sum(half):
                root[rest] = c / (2 * weight)
        base = ring.from_dict(root)
        yield base
        p -= times(base, base) * weight
        if len(p) > most_terms or max(map(fmpq.height_bits, root.values())) > MOST_BITS:
            return


def _squares(rows: Sequence[Row], *, thorough: bool) -> list[_Product]:
    """Squares that are likely to help: of monomials, their differences, and completed ones."""
    ring, denial = rows[0].polynomial.context(), rows[0]
    size = ring.nvars()
    odd_bits = sum(1 << BITS_PER_EXPONENT * i for i in range(size))

    def roots(row: Row) -> list[int]:
        return [m >> 1 for m in row.packed if m and not m & odd_bits]

    def monomial(packed: int) -> Polynomial:
        return ring.from_dict({unpack(packed, size): 1})

    halves = dict.fromkeys(half for row in rows for half in roots(row))
    bases = [*map(monomial, halves)]
    if thorough:
        bases += [ring.gen(i) for i in sorted(denial.variables)]
    if len(denial.polynomial) <= MOST_TERMS:
        bases += _completed_squares(-denial.polynomial)
    if len(paired := [0, *(halves if thorough else roots(denial))]) <= FEW_SQUARES + 1:
        for m, n in combinations(paired, 2):
            if thorough or m + n in denial.packed:
                bases += [monomial(m) - monomial(n), monomial(m) + monomial(n)]
    distinct = {str(base): base for base in bases}.values()
    return [_Product((), p, pack(times(p, p)), 2 * int(p.total_degree())) for p in distinct]


def _multiples(equation: Row, variables: Sequence[int], degree: int) -> Iterator[_Product]:
    """The equation times each monomial, up to this degree in all."""
    ring = equation.polynomial.context()
    for count in range(1, degree - equation.degree + 1):
        for chosen in combinations_with_replacement(variables, count):
            shift = sum(1 << BITS_PER_EXPONENT * i for i in chosen)
            spend(8 + 0.2 * len(equation.packed))
            vector = {m + shift: c for m, c in equation.packed.items()}
            factor = ring.from_dict({unpack(shift, ring.nvars()): fmpq(1)})
            yield _Product((equation,), factor, vector, equation.degree + count)


def _solve(products: Sequence[_Product], one: Polynomial) -> Leaf | None:
    weights = cancelling([product.column for product in products])
    return _leaf(products, weights, one) if weights else None


def matching_pairs(rows: Sequence[Row], one: Polynomial) -> Leaf | None:
    """A contradiction from squares, and from products of two rows that make a monomial which
    occurs already. There are few of those even among many rows."""
    variables = sorted(variables_in(rows))
    units = {1 << BITS_PER_EXPONENT * i: i for i in variables}
    wanted = {m for row in rows for m in row.packed if m and m not in units}
    products = [*_alone(rows), *_squares(rows, thorough=False)]
    degree = max(row.degree for row in rows)
    inequalities = [row for row in rows if row.kind != "="]
    for first, second in combinations_with_replacement(inequalities, 2):
        if first.degree + second.degree <= degree:
            spend(0.5 + 0.1 * len(first.packed) * len(second.packed))
            if any(m + n in wanted for m in first.packed if m for n in second.packed if n):
                products.append(_ONE.times(first).times(second))
    for equation in rows:
        if equation.kind == "=":
            useful = [i for m, i in units.items() if any(m + n in wanted for n in equation.packed)]
            products += _multiples(equation, useful, min(equation.degree + 1, degree))
    return _solve(products, one)


def _all_products(rows: Sequence[Row], degree: int) -> Iterator[_Product]:
    """Products up to a degree, those with fewer factors first."""
    inequalities = [row for row in rows if row.kind != "="]
    layer = [(product, 0) for product in (_ONE, *_squares(rows, thorough=True))]
    yield from (product for product, _ in layer)
    while layer:
        previous, layer = layer, []
        for product, first in previous:
            spend(0.2 * len(inequalities))
            for place in range(first, len(inequalities)):
                if 0 < inequalities[place].degree <= degree - product.degree:
                    layer.append((product.times(inequalities[place]), place))
                    yield layer[-1][0]


def products_up_to(rows: Sequence[Row], one: Polynomial, degree: int, most: int) -> Leaf | None:
    """A contradiction from at most so many products, of at most this degree."""
    products = list(islice(_all_products(rows, degree), most))
    variables = sorted(variables_in(rows))
    for equation in rows:
        if equation.kind == "=":
            products += _alone([equation])[1:]
            products += islice(_multiples(equation, variables, degree), most // 2)
    return _solve(products, one)
