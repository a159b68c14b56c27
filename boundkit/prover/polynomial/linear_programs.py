"""Weights >= 0 with which some vectors add up to 0: the simplex method, exact or in doubles.

The weights form a cone, and one is wanted that uses a `strict` vector. Every vertex of a cone is
degenerate, so the sum is set to a generic vector in place of 0, and the method looks for a ray.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from flint import fmpq

from boundkit.kernel.work import spend
from boundkit.prover.polynomial.signed_rows import UNIT, Packed

SMALL = 1_200  # entries of a tableau, up to which exact arithmetic is as quick as doubles
TOLERANCE = 1e-9
NOISE = 1e-14  # a smaller entry of a ray is 0
_RIGHT = -1  # the key of an equation's right side; lower keys trace the original equations

Weights = dict[int, fmpq]


class Column(NamedTuple):
    """A polynomial as a vector. Its kind is ">", ">=", or "=" if its weight may have any sign."""

    vector: Packed
    kind: str


def _generic(place: int) -> int:
    return 1_009 + place * place * 7_919 % 997


class _Tableau:
    """Sparse equations, each solved for one basic column, and the objective."""

    def __init__(self, columns: Sequence[Column], *, traced: bool) -> None:
        by_monomial: dict[int, Weights] = defaultdict(dict)
        for j, column in enumerate(columns):
            spend(1 + 0.3 * len(column.vector))
            for monomial, c in column.vector.items():
                by_monomial[monomial][j] = c
        self.monomials, self.equations = list(by_monomial), list(by_monomial.values())
        if traced:
            for place, equation in enumerate(self.equations):
                equation[_RIGHT - 1 - place] = UNIT
        self.free = {j for j, column in enumerate(columns) if column.kind == "="}
        self.objective = {j: UNIT for j, column in enumerate(columns) if column.kind == ">"}
        self.basic: dict[int, int] = {}  # for each equation that is not 0 = 0
        for j in sorted(self.free):
            places = (i for i, e in enumerate(self.equations) if j in e and i not in self.basic)
            if (i := next(places, None)) is not None:
                self.pivot(i, j)
        for i in sorted(range(len(self.equations)), key=lambda i: len(self.equations[i])):
            if i not in self.basic and (j := max(self.equations[i], default=-1)) >= 0:
                self.pivot(i, j)
        for i in self.basic:
            self.equations[i][_RIGHT] = fmpq(_generic(i))

    def pivot(self, i: int, j: int) -> None:
        scale = self.equations[i][j]
        solved = self.equations[i] = {k: c / scale for k, c in self.equations[i].items()}
        self.basic[i] = j
        others = [e for e in (*self.equations, self.objective) if j in e and e is not solved]
        each = 0.45 + scale.height_bits() / 100
        spend(3 + 0.05 * len(self.equations) + each * len(solved) * (1 + len(others)))
        for equation in others:
            multiple = equation[j]
            for k, c in solved.items():
                if k not in equation:
                    equation[k] = -multiple * c
                elif value := equation[k] - multiple * c:
                    equation[k] = value
                else:
                    del equation[k]

    def ray(self) -> Weights | None:
        while gains := [(c, -j) for j, c in self.objective.items() if j >= 0 and c > 0]:
            j = -max(gains)[1]
            entries = {i: self.equations[i][j] for i in self.basic if j in self.equations[i]}
            limits = [
                (self.equations[i].get(_RIGHT, 0) / c, self.basic[i], i)
                for i, c in entries.items()
                if c > 0 and self.basic[i] not in self.free
            ]
            if not limits:
                return {j: UNIT} | {self.basic[i]: -c for i, c in entries.items()}
            self.pivot(min(limits)[2], j)
        return None

    def values(self) -> Packed:
        """Where there is no ray, the dual solution."""
        duals = (self.objective.get(_RIGHT - 1 - place) for place in range(len(self.monomials)))
        return {m: -dual for m, dual in zip(self.monomials, duals, strict=True) if dual}


def _usable(columns: Sequence[Column]) -> list[int]:
    """The columns that are left after dropping those with a monomial that nothing could cancel."""
    users: dict[int, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    for j, column in enumerate(columns):
        spend(1 + 0.7 * len(column.vector))
        for monomial, c in column.vector.items():
            up, down = users[monomial]
            (up if c > 0 else down).add(j)
            if column.kind == "=":
                (down if c > 0 else up).add(j)
    dropped, todo = set[int](), list(users)
    while todo:
        up, down = users[todo.pop()]
        if not (up and down) or (len(up) == 1 and up == down):
            for j in up | down:
                dropped.add(j)
                for monomial in columns[j].vector:
                    users[monomial][0].discard(j)
                    users[monomial][1].discard(j)
                todo += columns[j].vector
    return [j for j in range(len(columns)) if j not in dropped]


def _support(columns: Sequence[Column], monomials: Sequence[int]) -> list[int]:
    """The columns of a ray, by the same method in doubles; none if it finds no ray."""
    height, places = len(monomials), {monomial: i for i, monomial in enumerate(monomials)}
    spend(200 + 0.01 * height * len(columns) + sum(len(column.vector) for column in columns))
    table = np.zeros((height + 1, len(columns) + 1))
    for j, column in enumerate(columns):
        largest = max(map(abs, column.vector.values()), default=1)
        for monomial, c in column.vector.items():
            table[places[monomial], j] = float(c / largest)
    table[:height] /= np.maximum(np.abs(table[:height]).max(axis=1, keepdims=True), 1e-300)
    table[height, :-1] = [column.kind == ">" for column in columns]
    free = np.array([column.kind == "=" for column in columns])
    basic = np.full(height, -1)

    def pivot(i: int, j: int) -> None:
        table[i] /= table[i, j]
        others = np.flatnonzero(table[:, j])
        others = others[others != i]
        spend(25 + 0.003 * len(others) * len(columns))
        table[others] -= np.outer(table[others, j], table[i])
        basic[i] = j

    for j in np.flatnonzero(free).tolist():
        sizes = np.abs(table[:height, j]) * (basic < 0)
        if sizes.max() > TOLERANCE:
            pivot(int(sizes.argmax()), j)
    for i in np.flatnonzero(basic < 0):
        if (sizes := np.abs(table[i, :-1])).max() > TOLERANCE:
            pivot(int(i), int(sizes.argmax()))
    bounded = (basic >= 0) & ~free[basic]
    table[:height, -1] = [_generic(i) for i in range(height)]
    for _ in range(10 * height):
        gains = table[height, :-1] * ~free
        if gains.max() <= TOLERANCE:
            break
        spend(20 + 0.001 * table.size)
        lengths = np.sqrt(1 + np.einsum("ij,ij->j", table[:height, :-1], table[:height, :-1]))
        entering = int(np.where(gains > TOLERANCE, gains / lengths, 0).argmax())  # steepest edge
        entries = table[:height, entering]
        limiting = np.flatnonzero(bounded & (entries > TOLERANCE))
        if not len(limiting):
            return [entering, *map(int, basic[(basic >= 0) & (np.abs(entries) > NOISE)])]
        pivot(int(limiting[(table[limiting, -1] / entries[limiting]).argmin()]), entering)
    return []


def cancelling(columns: Sequence[Column]) -> Weights | None:
    """Weights for some of the columns, among them a strict one, with which they add up to 0."""
    kept = _usable(columns)
    if not any(columns[j].kind == ">" for j in kept):
        return None
    monomials = list(dict.fromkeys(m for j in kept for m in columns[j].vector))
    if len(monomials) * len(kept) > SMALL:
        kept = [kept[j] for j in _support([columns[j] for j in kept], monomials)]
    ray = _Tableau([columns[j] for j in kept], traced=False).ray()
    return ray and {kept[j]: weight for j, weight in ray.items()}


def cancelling_or_values(columns: Sequence[Column]) -> tuple[Weights | None, Packed]:
    """The same, exactly. If there are none, a value for each monomial that gives every column its
    sign. The constant 1 must be among the columns, and the monomial 1 gets the value 1."""
    tableau = _Tableau(columns, traced=True)
    if (ray := tableau.ray()) is not None:
        return ray, {}
    values = tableau.values()
    return None, {monomial: value / values[0] for monomial, value in values.items()}
