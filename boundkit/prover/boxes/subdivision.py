"""The tree of cuts, grown a batch of boxes at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from flint import ctx

from boundkit.kernel.goals import SIGNS, Goal, negation, ordered
from boundkit.kernel.rules import taylor_models as exact
from boundkit.kernel.rules.model_arithmetic import NoModel
from boundkit.kernel.work import spend
from boundkit.numeric.floats import Cache, evaluate
from boundkit.prover.boxes.forecasts import Forecasts, sides_of
from boundkit.prover.boxes.outlook import Outlook, outlook, some
from boundkit.prover.samples import MARGIN

BATCH = 48  # boxes; the arrays of a larger one leave the processor's cache
BITS, MORE_BITS = 28, 60  # with the first, the product of two coefficients fits a machine word
DEEPEST = 14  # halvings of each side
POINT = 1e-15  # the relative width of a side that is a single number
WIDTH_BONUS = 0.02  # for each halving that a side is behind, so that none is put off for ever
# The part of the kernel's work on a box that is charged for closing it unseen. The replay is not
# taken from the budget, and this keeps it within the rest of the timeout.
REPLAY_SHARE = 0.5
MANY_VARIABLES = 6  # with more, models are cubic


@dataclass
class _Cell:
    box: exact.Box
    cuts: tuple[int, ...]  # of each moving side
    bits: int = BITS
    move: str = ""
    parts: list[_Cell] = field(default_factory=list)

    def moves(self) -> Iterator[str]:
        yield self.move
        for part in self.parts:
            yield from part.moves()


def _degree(goal: Goal, size: int) -> int:
    """A higher one needs fewer boxes, but its models grow quickly with the number of variables."""
    if goal.prop.kind == "defined" or size > MANY_VARIABLES:
        return 3
    return 5 if size <= 3 else 4


class CutTree:
    """If the work runs out, it can go on later from where it was."""

    def __init__(self, goal: Goal) -> None:
        self.goal, whole = goal, exact.whole_box(goal)
        signs = (p for p in ordered(goal.conditions) if p.kind in SIGNS)
        self.coupled = [p for p in signs if len(p.term.free) > 1]
        names = goal.prop.term.free.union(*(p.term.free for p in self.coupled))
        self.moving = [
            name
            for name, side in whole.items()
            if name in names and float(side.hi - side.lo) > POINT * float(abs(side).hi)
        ]
        self.degree = _degree(goal, len(self.moving))
        self.root = _Cell(whole, (0,) * len(self.moving))
        self.open, self.begun, self.failed = [self.root], False, False

    def finish(self) -> tuple[str, ...] | None:
        """The moves for the kernel, if there are any."""
        with ctx.workprec(exact.PRECISION), np.errstate(all="ignore"):
            if not self.begun and self._ask(self.root, "holds"):  # many goals need no cut
                return (self.root.move,)
            self.begun = True
            while self.open and self.moving and not self.failed:
                self._advance(self.open[-BATCH:])
        return None if self.open else tuple(self.root.moves())

    def _ask(self, cell: _Cell, verb: str) -> bool:
        try:
            closed = exact.TaylorModels(cell.box, self.degree, cell.bits).close(self.goal, verb)
        except NoModel:
            return False
        if closed:
            cell.move = f"{verb} {self.degree} {cell.bits}"
        return closed

    def _advance(self, cells: list[_Cell]) -> None:
        boxes, bits = [cell.box for cell in cells], [cell.bits for cell in cells]
        if self._is_tight(boxes):
            self.failed = True
            return
        models = Forecasts(boxes, self.moving, self.degree, bits)
        outlooks = {"holds": outlook(models, self.goal.prop)}
        if self.coupled:
            failures = (outlook(models, negation(p)) for p in self.coupled)
            outlooks = {"outside": some(models, failures), **outlooks}
        overall = some(models, outlooks.values())
        for place, cell in enumerate(cells):
            spend(20)
            if not (cell.move or self._close(cell, place, outlooks, models.exact_work)):
                self._cut(cell, place, overall)
        if not self.failed:
            self.open[-len(cells) :] = [part for cell in cells for part in cell.parts]

    def _is_tight(self, boxes: list[exact.Box]) -> bool:
        """Whether the term is 0 at a centre or a corner, and no condition fails there with room to
        spare. No box round that point can be closed."""
        if self.goal.prop.kind == "defined":
            return False
        spend(2 * len(boxes) * len(boxes[0]))
        point = {}
        for name in boxes[0]:
            lo, hi = sides_of(boxes, name)
            point[name] = np.concatenate([lo, hi, (lo + hi) / 2])
        cache: Cache = {}
        value, error = evaluate(self.goal.prop.term, point, cache)
        stuck = np.isfinite(error) & (abs(value) <= MARGIN * error)
        if stuck.any():
            for kind, term in self.coupled:
                if kind != "!=" and term.free <= point.keys():
                    value, error = evaluate(term, point, cache)
                    stuck &= (abs(value) if kind == "=" else -value) <= MARGIN * error
        return bool(stuck.any())

    def _close(self, cell: _Cell, place: int, outlooks: dict[str, Outlook], work: float) -> bool:
        for verb, found in outlooks.items():
            if found.sure[place]:
                spend(REPLAY_SHARE * work)
                cell.move = f"{verb} {self.degree} {cell.bits}"
                return True
        return any(found.likely[place] and self._ask(cell, v) for v, found in outlooks.items())

    def _cut(self, cell: _Cell, place: int, found: Outlook) -> None:
        if found.false[place] or sum(cell.cuts) > DEEPEST * len(self.moving):
            self.failed = True
            return
        scores = np.log(found.excess[:, place]) + WIDTH_BONUS * np.array(cell.cuts)
        side = int(scores.round(6).argmin())  # rounding errors must not break a tie
        cuts = tuple(count + (i == side) for i, count in enumerate(cell.cuts))
        bits = MORE_BITS if found.coarse[place] else cell.bits
        cell.parts = [_Cell(half, cuts, bits) for half in exact.halves(cell.box, self.moving[side])]
        cell.move = f"halve {self.moving[side]}"
