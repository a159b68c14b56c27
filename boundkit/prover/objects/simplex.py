"""Exact solutions of a sparse linear system in non-negative unknowns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from flint import fmpq

from boundkit.kernel.work import spend

K = TypeVar("K", bound=Hashable)
ENTRY_WORK = 1


def _useful(columns: Sequence[Mapping[K, fmpq]], target: Mapping[K, fmpq]) -> list[int] | None:
    """The columns that are left once those with an entry that nothing could cancel are dropped."""
    users: dict[tuple[K, bool], set[int]] = defaultdict(set)
    for place, column in enumerate(columns):
        for key, value in column.items():
            users[key, value > 0].add(place)
    spend(2 * sum(map(len, columns)))
    wanted = {(key, value > 0) for key, value in target.items()}
    alive, doubtful = set(range(len(columns))), list(users)
    while doubtful:
        key, positive = doubtful.pop()
        if (key, positive) not in wanted and not users[key, not positive]:
            for place in list(users[key, positive]):
                alive.discard(place)
                for other, value in columns[place].items():
                    users[other, value > 0].discard(place)
                    if not users[other, value > 0]:
                        doubtful.append((other, not value > 0))
    return sorted(alive) if all(users[entry] for entry in wanted) else None


def solve(columns: Sequence[Mapping[K, fmpq]], target: Mapping[K, fmpq]) -> dict[int, fmpq] | None:
    """Weights > 0 for some of the columns, with which they add up to the target.

    This is the first phase of the simplex method. Bland's rule makes it end, and makes it prefer
    the earlier columns.
    """
    if (alive := _useful(columns, target)) is None:
        return None
    right = len(columns)  # where the right-hand side is kept in each equation
    by_key: dict[K, dict[int, fmpq]] = defaultdict(dict)
    for place in alive:
        for key, value in columns[place].items():
            by_key[key][place] = -value if target.get(key, 0) < 0 else value
    for key, value in target.items():
        by_key[key][right] = abs(value)
    equations = list(by_key.values())
    basis = [-1] * len(equations)  # -1: the equation's artificial unknown
    objective: dict[int, fmpq] = {}
    for equation in equations:
        _subtract(objective, equation, fmpq(-1))
    while objective.get(right):
        entering = min((j for j, c in objective.items() if c > 0 and j != right), default=None)
        if entering is None:
            return None
        _, _, leaving = min(
            (equation.get(right, 0) / equation[entering], basis[i], i)
            for i, equation in enumerate(equations)
            if equation.get(entering, 0) > 0
        )
        pivot = equations[leaving][entering]
        chosen = equations[leaving] = {j: c / pivot for j, c in equations[leaving].items()}
        basis[leaving] = entering
        touched = [e for e in (*equations, objective) if entering in e and e is not chosen]
        spend(ENTRY_WORK * (len(touched) * len(chosen) + len(equations) + len(objective)))
        for equation in touched:
            _subtract(equation, chosen, equation[entering])
    return {j: e[right] for j, e in zip(basis, equations, strict=True) if j >= 0 and right in e}


def _subtract(equation: dict[int, fmpq], other: dict[int, fmpq], times: fmpq) -> None:
    for j, c in other.items():
        if value := equation.get(j, 0) - times * c:
            equation[j] = value
        else:
            equation.pop(j, None)
