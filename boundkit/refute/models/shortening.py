"""From a model in doubles to a nearby one with short numbers, which still meets its constraints."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from boundkit.kernel.work import spend, work_done, work_left
from boundkit.numeric.short import decimal_near, fraction_near
from boundkit.refute.models.columns import Array, ColumnGroup, Mask, first_index
from boundkit.refute.models.solver import MOVABLE, ModelProblem

DENOMINATOR, CLOSE = 720, 1e-9  # a double this close to such a fraction is taken for it
LONG = 40.0  # the cost of a number that is no such fraction
SIMPLE = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5, 3.0)
SCALES = (1, 2, 3, 4, 6, 10)
SHARE = 0.3  # of the work that is left; after that, long numbers stay long
PIN_STEPS, MAX_ROUNDS = 14, 60


def as_short(x: float) -> Fraction | None:
    """The simple fraction or short decimal that a model's number seems to be."""
    if not math.isfinite(x):
        return None
    for near in (fraction_near(x, DENOMINATOR), decimal_near(x, 4)):
        if abs(x - near) <= CLOSE * abs(x) or (not near and abs(x) < CLOSE):
            return near
    return None


def cost(x: float) -> float:
    """About the length of the number when written."""
    near = Fraction(int(x)) if x.is_integer() else as_short(x)
    if near is None:
        return LONG
    digits = math.log2(abs(near.numerator) + 1) + 1.5 * math.log2(near.denominator)
    return min(digits + 0.3 * (near < 0), LONG - 1)


def _snapped(row: Array) -> Array:
    spend(15 * len(row))
    return np.array([x if (near := as_short(x)) is None else float(near) for x in row.tolist()])


def _neighbours(x: float, block: ColumnGroup) -> list[float]:
    """Shorter numbers to try in place of x, the shortest first."""
    if block.kind == "truth" or not math.isfinite(x):
        return []
    if block.kind in MOVABLE:
        near = [float(f"{x:.{digits}g}") for digits in (1, 2, 3, 4)]
        near += [
            f(x * steps) / steps for steps in (1, 2, 3, 4, 10) for f in (math.floor, math.ceil)
        ]
        if 0 < abs(x) < 1:
            near += [1 / f(1 / x) for f in (math.floor, math.ceil)]
        near += [*SIMPLE, round(x / 2), round(3 * x / 4)]
    else:
        near = [first_index(block.bounds), 1, x - np.sign(x), x // 2, float(f"{x:.1g}")]
        near = [0] if block.kind == "point" else near
    spend(150)
    limit = cost(x)
    return sorted((y for y in dict.fromkeys(map(float, near)) if cost(y) < limit), key=cost)


class Shortening:
    """One model, whose numbers are made short one after another."""

    def __init__(self, problem: ModelProblem, row: Array) -> None:
        self.problem, self.row = problem, row
        self.pinned: set[int] = set()

    def _moves(self, column: int) -> list[float]:
        low, high, open_low, open_high = self._bounds[:, column]
        return [
            y
            for y in _neighbours(float(self.row[column]), self._blocks[column])
            if (low < y or (low == y and not open_low))
            and (y < high or (y == high and not open_high))
        ]

    def _meet(self, rows: Array) -> Mask:
        return self.problem.measure(rows)[1].least >= 0

    def _with(self, moves: list[tuple[int, float]]) -> Array:
        rows = np.tile(self.row, (len(moves), 1))
        rows[np.arange(len(moves)), [c for c, _ in moves]] = [y for _, y in moves]
        return rows

    def _step_alone(self) -> bool:
        """Shorten numbers that need no other to move: as many at once as will go together."""
        moves = [(c, y) for c in range(1, len(self.row)) for y in self._moves(c)]
        if not moves:
            return False
        best: dict[int, float] = {}
        for (column, y), works in zip(moves, self._meet(self._with(moves)), strict=True):
            if works:
                best.setdefault(column, y)
        if not best:
            return False
        rows = np.tile(self.row, (len(best), 1))
        for place, (column, y) in enumerate(best.items()):
            rows[place:, column] = y
        self.row = rows[np.flatnonzero(self._meet(rows)).max(initial=0)]
        return True

    def _step_together(self) -> bool:
        """Pin one long number to a short one, and solve for the others."""
        is_long = np.array([cost(x) == LONG for x in self.row.tolist()])
        columns = [c for c in np.flatnonzero(is_long).tolist() if c not in self.pinned]
        if not columns:
            return False
        self.pinned.add(column := columns[0])
        moves = [(column, y) for y in self._moves(column)[:10]] * 2
        if moves:
            # Each is tried with the short numbers held still, and then with them free to move.
            frozen = np.zeros((len(moves), len(self.row)), bool)
            frozen[: len(moves) // 2] = ~is_long
            frozen[:, sorted(self.pinned)] = True
            frozen[:, columns[1:]] = False
            rows, solved = self.problem.solve(self._with(moves), PIN_STEPS, frozen=frozen)
            if solved.any():
                self.row = self._tidiest(rows[np.flatnonzero(solved)[0]])
        return True

    def _step_in_scale(self) -> bool:
        """Scale all the real numbers alike and round them, as suits a homogeneous claim."""
        real = np.array([block.kind in MOVABLE for block in self._blocks])
        sizes = abs(self.row[real & (self.row != 0)])
        if not len(sizes):
            return False
        factors = np.outer([1 / sizes.max(), 1 / sizes.min()], SCALES).ravel()
        rows = np.where(real, np.rint(factors[:, None] * self.row), self.row)
        low, high, open_low, open_high = self._bounds
        inside = (rows > low) | ((rows == low) & (open_low == 0))
        inside &= (rows < high) | ((rows == high) & (open_high == 0))
        rows = np.vstack([self.row, rows[inside.all(1)]])
        costs = [sum(map(cost, row[1:].tolist())) for row in rows]
        spend(15 * rows.size)
        best = int(np.where(self._meet(rows), costs, np.inf).argmin())
        self.row = rows[best]
        return best > 0

    def _tidiest(self, row: Array) -> Array:
        snapped = _snapped(row)
        return snapped if self._meet(snapped[None])[0] else row

    def run(self) -> Array:
        self.row = self._tidiest(self.row)
        until = work_done() + SHARE * work_left()
        for _ in range(MAX_ROUNDS):
            if work_done() > until:
                break
            self.row = self.problem.layout.filled(self.row[None])[0]
            self._blocks = self.problem.layout.columns()
            self._bounds = self.problem.bounds(np.arange(len(self.row)))
            if not (self._step_alone() or self._step_in_scale() or self._step_together()):
                break
        return self.row
