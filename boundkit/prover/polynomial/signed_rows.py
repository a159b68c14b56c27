"""Rows: polynomials of known sign, each with the facts or the earlier rows that it comes from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from flint import fmpq

from boundkit.kernel.field import Polynomial
from boundkit.kernel.goals import Prop
from boundkit.kernel.rules.quotients import ring_of, times
from boundkit.kernel.work import spend

# A monomial packed into one integer, so that the product of two is their sum.
Packed = dict[int, fmpq]
BITS_PER_EXPONENT = 16
UNIT = fmpq(1)


class Summand(NamedTuple):
    """A summand of a line: weight * (product of rows) * factor^2, or * factor for an equation."""

    rows: tuple[Row, ...]
    weight: fmpq = UNIT
    factor: Polynomial | None = None


class Row:
    """`polynomial` is > 0, >= 0 or = 0, as a fact or as the sum of some parts."""

    def __init__(self, polynomial: Polynomial, kind: str, source: Prop | Sequence[Summand]) -> None:
        self.polynomial, self.kind, self.source = polynomial, kind, source
        self.degree = int(polynomial.total_degree())

    def __repr__(self) -> str:
        return f"{self.polynomial} {self.kind} 0"

    @cached_property
    def packed(self) -> Packed:
        return pack(self.polynomial)

    @cached_property
    def variables(self) -> frozenset[int]:
        return variables_of(self.polynomial)

    @property
    def is_idle(self) -> bool:
        """Whether it is a true statement about a constant."""
        return self.degree <= 0 and holds(self.kind, constant_of(self.polynomial))


def holds(kind: str, value: fmpq) -> bool:
    if kind == "=":
        return bool(value == 0)
    return bool(value > 0 if kind == ">" else value >= 0)


def constant_of(p: Polynomial) -> fmpq:
    return p[(0,) * p.context().nvars()]


def variables_of(p: Polynomial) -> frozenset[int]:
    return frozenset(i for i, degree in enumerate(p.degrees()) if degree > 0)


def renumbered(p: Polynomial, size: int, places: Mapping[int, int]) -> Polynomial:
    """p in a ring of this size, in which each of its variables has a new place."""
    ring = ring_of(size)
    if p.is_constant():
        return ring.constant(constant_of(p))
    return p.project_to_context(ring, mapping=dict[str | int, str | int](places.items()))


def variables_in(rows: Iterable[Row]) -> frozenset[int]:
    return frozenset().union(*(row.variables for row in rows))


def terms_of(p: Polynomial) -> list[tuple[tuple[int, ...], fmpq]]:
    spend(2 + len(p) * (1 + 0.2 * p.context().nvars()))
    return [(tuple(map(int, exponents)), c) for exponents, c in p.terms()]


def pack(p: Polynomial) -> Packed:
    spend(2 + len(p) * (1 + 0.12 * p.context().nvars()))
    return {
        sum([int(k) << BITS_PER_EXPONENT * i for i, k in enumerate(exponents) if k]): c
        for exponents, c in p.terms()
    }


def unpack(monomial: int, size: int) -> tuple[int, ...]:
    mask = (1 << BITS_PER_EXPONENT) - 1
    return tuple(monomial >> BITS_PER_EXPONENT * i & mask for i in range(size))


def packed_product(p: Packed, q: Packed) -> Packed:
    spend(1 + 0.4 * len(p) * len(q))
    product: Packed = {}
    for m, a in p.items():
        for n, b in q.items():
            product[m + n] = product[m + n] + a * b if m + n in product else a * b
    return {m: c for m, c in product.items() if c}


def kind_of(rows: Iterable[Row]) -> str:
    """That of their product."""
    kinds = {row.kind for row in rows}
    if "=" in kinds:
        return "="
    return ">=" if ">=" in kinds else ">"


def product(rows: Sequence[Row], one: Polynomial) -> Row:
    if len(rows) == 1:
        return rows[0]
    total = one
    for row in rows:
        total = times(total, row.polynomial)
    return Row(total, kind_of(rows), [Summand(tuple(rows))])


def total_of(*rows: Row) -> Row:
    """The sum of inequalities."""
    polynomial = sum((row.polynomial for row in rows[1:]), rows[0].polynomial)
    kind = ">" if any(row.kind == ">" for row in rows) else ">="
    return Row(polynomial, kind, [Summand((row,)) for row in rows])


def at_least(equation: Row, sign: int) -> Row:
    """An equation times a sign, as an inequality. Adding the square of 0 makes it one."""
    one = equation.polynomial**0
    parts = [Summand((equation,), UNIT, one * sign), Summand((), UNIT, one * 0)]
    return Row(equation.polynomial * sign, ">=", parts)


def congruent(row: Row, polynomial: Polynomial, equation: Row) -> Row:
    """The row as another polynomial, which differs from it by a multiple of the equation."""
    if polynomial == row.polynomial:
        return row
    spend(5 + 0.5 * len(polynomial))
    multiple = (polynomial - row.polynomial) / equation.polynomial
    return Row(polynomial, row.kind, [Summand((row,)), Summand((equation,), UNIT, multiple)])


def ancestors(rows: Iterable[Row]) -> list[Row]:
    """These rows and all that they come from, each after its sources."""
    found: dict[Row, None] = {}

    def visit(row: Row) -> None:
        if row not in found:
            if not isinstance(row.source, Prop):
                for part in row.source:
                    for earlier in part.rows:
                        visit(earlier)
            found[row] = None

    for row in rows:
        visit(row)
    return list(found)
