"""Vectors and matrices with exact entries."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.terms import ONE, PI, ZERO, Term, num
from boundkit.objects.finite.scalars import Scalars

TWO, THREE = num(2), num(3)


class Grid(NamedTuple):
    """A number, a vector, or a matrix row by row. A point is its number."""

    shape: tuple[int, ...]
    entries: tuple[Term, ...]

    @property
    def number(self) -> Term:
        require(not self.shape, "a number was expected")
        return self.entries[0]

    @property
    def side(self) -> int:
        require(len(self.shape) == 2 and self.shape[0] == self.shape[1], "the matrix is not square")
        return self.shape[0]

    @property
    def transposed(self) -> Grid:
        rows, columns = self.shape
        return matrix([[self.at(i, j) for i in range(rows)] for j in range(columns)])

    def at(self, row: int, column: int) -> Term:
        return self.entries[row * self.shape[1] + column]

    def part(self, rows: Iterable[int], columns: Sequence[int]) -> Grid:
        return matrix([[self.at(i, j) for j in columns] for i in rows])


def scalar(term: Term) -> Grid:
    return Grid((), (term,))


def matrix(rows: list[list[Term]]) -> Grid:
    return Grid((len(rows), len(rows[0])), tuple(entry for row in rows for entry in row))


def identity(side: int) -> Grid:
    return matrix([[ONE if i == j else ZERO for j in range(side)] for i in range(side)])


class Arrays(Scalars):
    def entrywise(self, op: str, *grids: Grid) -> Grid:
        require(len({grid.shape for grid in grids}) == 1, "the sizes differ")
        columns = zip(*(grid.entries for grid in grids), strict=True)
        return Grid(grids[0].shape, tuple(self.apply(op, *column) for column in columns))

    def scaled(self, a: Grid, op: str, factor: Term) -> Grid:
        return Grid(a.shape, tuple(self.apply(op, entry, factor) for entry in a.entries))

    def equal(self, a: Grid, b: Grid) -> bool:
        require(a.shape == b.shape, "the sizes differ")
        return all(self.compare(x, "=", y) for x, y in zip(a.entries, b.entries, strict=True))

    def inner(self, a: Grid, b: Grid) -> Term:
        return self.total(self.entrywise("mul", a, b).entries)

    def product(self, a: Grid, b: Grid) -> Grid:
        if not a.shape and not b.shape:
            return self.entrywise("mul", a, b)
        if not a.shape or not b.shape:
            return self.scaled(a, "mul", b.number) if a.shape else self.scaled(b, "mul", a.number)
        require(a.shape[1:] == b.shape[:1], "the sizes differ")
        right = b if len(b.shape) == 2 else Grid((*b.shape, 1), b.entries)
        entries = (
            self.total(self.apply("mul", a.at(i, k), right.at(k, j)) for k in range(a.shape[1]))
            for i in range(a.shape[0])
            for j in range(right.shape[1])
        )
        return Grid((a.shape[0], *b.shape[1:]), tuple(entries))

    def outer(self, a: Grid, b: Grid) -> Grid:
        return matrix([[self.apply("mul", x, y) for y in b.entries] for x in a.entries])

    def trace(self, a: Grid) -> Term:
        return self.total(a.at(i, i) for i in range(a.side))

    def _cofactor(self, a: Grid, row: int, column: int) -> Term:
        if a.side == 1:
            return ONE
        rows, columns = ([k for k in range(a.side) if k != gone] for gone in (row, column))
        minor = self.determinant(a.part(rows, columns))
        return self.apply("neg", minor) if (row + column) % 2 else minor

    def determinant(self, a: Grid) -> Term:
        """By Laplace's expansion along the first row."""
        columns = (j for j in range(a.side) if a.at(0, j) is not ZERO)
        return self.total(self.apply("mul", a.at(0, j), self._cofactor(a, 0, j)) for j in columns)

    def inverse(self, a: Grid) -> Grid:
        adjugate = [[self._cofactor(a, j, i) for j in range(a.side)] for i in range(a.side)]
        return self.scaled(matrix(adjugate), "div", self.determinant(a))

    def is_symmetric(self, a: Grid) -> bool:
        return a.side == 1 or self.equal(a, a.transposed)

    def is_positive(self, a: Grid, relation: str) -> bool:
        """Sylvester's criterion: symmetric, with every principal minor >= 0, or every one > 0."""
        sizes = range(1, a.side + 1)
        chosen = (c for size in sizes for c in itertools.combinations(range(a.side), size))
        minors = (self.determinant(a.part(rows, rows)) for rows in chosen)
        return self.is_symmetric(a) and all(self.compare(m, relation, ZERO) for m in minors)

    def greatest(self, terms: Iterable[Term]) -> Term:
        return reduce(lambda a, b: self.apply("max", a, b), terms)

    def largest_eigenvalue(self, a: Grid) -> Term:
        """Of a symmetric matrix, by the formulas for the roots of a quadratic and of a cubic."""
        require(self.is_symmetric(a), "the matrix is not symmetric")
        side, apply = a.side, self.apply
        if side == 1:
            return a.entries[0]
        for i in range(side):  # a coordinate that no other meets is an eigenvector
            rest = [j for j in range(side) if j != i]
            if all(a.at(i, j) is ZERO for j in rest):
                return apply("max", a.at(i, i), self.largest_eigenvalue(a.part(rest, rest)))
        if side > 3:
            raise Rejected("no formula gives the eigenvalues of so large a matrix")
        mean = apply("div", self.trace(a), num(side))
        centred = self.entrywise("sub", a, self.scaled(identity(side), "mul", mean))
        squares = self.inner(centred, centred)
        if side == 2:
            return apply("add", mean, apply("sqrt", apply("div", squares, TWO)))
        radius = apply("sqrt", apply("div", squares, num(6)))
        cubed = apply("mul", radius, apply("div", squares, THREE))  # twice the radius cubed
        cosine = apply("div", self.determinant(centred), cubed)
        angle = {ONE: ZERO, num(-1): PI}.get(cosine) or apply("acos", cosine)
        peak = apply("mul", TWO, apply("cos", apply("div", angle, THREE)))
        return apply("add", mean, apply("mul", radius, peak))

    def norm(self, a: Grid) -> Term:
        """The Euclidean norm, or the operator norm."""
        if len(a.shape) < 2:
            return self.apply("sqrt", self.inner(a, a))
        tall = a if a.shape[0] >= a.shape[1] else a.transposed
        return self.apply("sqrt", self.largest_eigenvalue(self.product(tall.transposed, tall)))

    def p_norm(self, a: Grid, p: Term | None) -> Term:
        """Of all the entries; None stands for infinity."""
        sizes = self.entrywise("abs", a).entries
        if p is None:
            return self.greatest(sizes)
        require(self.compare(p, ">=", ONE), "p is less than 1")
        total = self.total(self.apply("pow", size, p) for size in sizes)
        if p is TWO:
            return self.apply("sqrt", total)
        return self.apply("pow", total, self.apply("div", ONE, p))
