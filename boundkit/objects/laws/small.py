"""Vectors and matrices whose sizes are small numbers, by their entries."""

from __future__ import annotations

import operator
from functools import reduce
from itertools import product

from boundkit.kernel.errors import require
from boundkit.objects.binding import equal
from boundkit.objects.laws.table import DEFINITION, HORN, Instance, law
from boundkit.objects.nodes import ONE, Node, node, number, variable
from boundkit.objects.normal.matrices import small_size
from boundkit.objects.sorts import common, matrix, vector

_M = variable("M", matrix(number(2), number(2)))
_PAIR = tuple(variable(name, vector(number(2))) for name in "xy")


def _places(*arrays: Node) -> list[list[int]]:
    """The indices of each dimension."""
    sort = reduce(common, (array.sort for array in arrays))
    sizes = [*map(small_size, sort.sizes)]
    require(all(sizes), "the sizes must be small numbers")
    return [list(range(1, (size or 0) + 1)) for size in sizes]


def _minor(m: Node, rows: list[int], columns: list[int]) -> Node:
    """The determinant of these rows and columns, by the first row."""
    if not rows:
        return ONE
    terms = [
        number((-1) ** place)
        * node("entry", m, rows[0], j)
        * _minor(m, rows[1:], [c for c in columns if c != j])
        for place, j in enumerate(columns)
    ]
    return reduce(operator.add, terms)


@law("comparing entries", DEFINITION, _PAIR)
def equal_entries(x: Node, y: Node) -> Instance:
    places = product(*_places(x, y))
    return [equal(node("entry", x, *p), node("entry", y, *p)) for p in places], [equal(x, y)]


@law("writing out the entries", DEFINITION, (_M,))
def trace_and_determinant(m: Node) -> Instance:
    trace, (rows, columns) = node("trace", m), _places(m)
    diagonal = reduce(operator.add, (node("entry", m, i, i) for i in rows))
    return [], [equal(trace, diagonal), equal(node("det", m), _minor(m, rows, columns))]


@law("Cramer's rule", HORN, (_M,))
def cramer(m: Node) -> Instance:
    det, (rows, columns) = node("det", m), _places(m)

    def cofactor(i: int, j: int) -> Node:
        rest = [r for r in rows if r != i], [c for c in columns if c != j]
        return number((-1) ** (i + j)) * _minor(m, *rest)

    adjugate = node("rows", *(node("column", *(cofactor(i, j) for i in rows)) for j in columns))
    return [node("!=", det, 0)], [node("invertible", m), equal(node("inverse", m), adjugate / det)]
