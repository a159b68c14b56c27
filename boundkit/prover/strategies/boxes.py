"""Boxes in several variables, subdivided until Taylor models show the sign on each part."""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

from flint import ctx

from boundkit.kernel.functions import domain
from boundkit.kernel.goals import SIGNS, Goal, defined
from boundkit.kernel.rules import Step
from boundkit.kernel.rules.model_arithmetic import Model, NoModel, norm
from boundkit.kernel.rules.taylor_models import (
    MAX_VARIABLES,
    PRECISION,
    Box,
    Models,
    branches,
    halves,
    whole_box,
)
from boundkit.kernel.terms import Term, subterms
from boundkit.kernel.work import MS, spend
from boundkit.prover.engine import Options, Prover
from boundkit.prover.kinds import has_binder
from boundkit.prover.memo import Memo
from boundkit.prover.samples import sample
from boundkit.prover.strategies.bisect import enclose_briefly

FEWEST_VARIABLES, MOST_VARIABLES = 3, 12
LARGE = 100  # nodes of a term, beyond which other strategies have little chance
BRIEF_WORK = 120 * MS  # for a smaller term, in the first round
BITS = 28  # so that the product of two coefficients fits a machine word
SHALLOW, MORE_BITS = 3, 60  # after so many halvings of each side, rounding may keep a box open
DEEPEST = 14  # halvings of each side
POINT = 1e-15  # the relative width of a side that is a single number
CAUTION = 0.6  # the part of the halvings that seem needed which are made without a look


class _Cell(NamedTuple):
    box: Box
    depth: int
    planned: tuple[str, ...]  # sides to halve before it is worth evaluating


def _degree(goal: Goal, size: int) -> int:
    """A higher one needs fewer boxes, but its models grow quickly with the number of variables."""
    if goal.prop.kind == "defined" or size > 6:
        return 3
    return 5 if size <= 3 else 4


class _Search:
    """If the work runs out, it can go on later from where it was."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.whole = goal, whole_box(goal)
        coupled = [p.term for p in goal.conditions if p.kind in SIGNS and len(p.term.free) > 1]
        names = goal.prop.term.free.union(*(term.free for term in coupled))
        self.moving = [
            name
            for name, side in self.whole.items()
            if name in names and _width(self.whole, name) > POINT * float(abs(side).hi)
        ]
        self.coupled, self.degree = bool(coupled), _degree(goal, len(self.moving))
        self.cells, self.moves = [_Cell(self.whole, 0, ())], list[str]()
        self.failed = False

    def finish(self) -> bool:
        with ctx.workprec(PRECISION):
            while self.cells and not self.failed:
                self._advance()
        return not self.failed

    def _advance(self) -> None:
        spend(30)
        box, depth, planned = self.cells[-1]
        if not planned:
            bits = BITS if depth <= SHALLOW * len(self.moving) else MORE_BITS
            try:
                models = Models(box, self.degree, bits)
            except NoModel:
                self.failed = True
                return
            verbs = ("outside", "holds") if self.coupled else ("holds",)
            if verb := next((verb for verb in verbs if models.close(self.goal, verb)), None):
                self.moves.append(f"{verb} {self.degree} {bits}")
                self.cells.pop()
                return
            planned = self._plan(box, self._culprit(models))
        if not planned or depth > DEEPEST * len(self.moving):
            self.failed = True
            return
        self.moves.append(f"halve {planned[0]}")
        parts = reversed(halves(box, planned[0]))
        self.cells[-1:] = [_Cell(part, depth + 1, planned[1:]) for part in parts]

    def _culprit(self, models: Models) -> Model | None:
        """The model that keeps the box open."""
        kind, term = self.goal.prop
        if kind == "defined":
            ways = (domain(t)[0] for t in subterms(term) if t.free)
            term = next((p.term for way in ways for p in way if not models.show(p)), term)
        try:
            return _deciding(models, term)
        except NoModel:
            return None

    def _plan(self, box: Box, model: Model | None) -> tuple[str, ...]:
        """The sides that most of the error comes from: several, if it is far too large."""
        shares = {name: _width(box, name) / _width(self.whole, name) for name in self.moving}
        negative = model is not None and model.constant + model.error < 0  # at the centre
        if not shares or (negative and self.goal.prop.kind in (">", ">=") and not self.coupled):
            return ()
        widest = max(shares, key=shares.__getitem__)
        if model is None or (negative and self.coupled):
            return (widest,)
        if not (top := next((part for part in reversed(model.parts[2:]) if part), None)):
            return (widest,)
        spend(len(box) * (3 + 0.1 * len(top)))
        scores = {
            name: norm(top.derivative(place)) / norm(top) + 0.1 * shares[name] / shares[widest]
            for place, name in enumerate(box)
            if name in shares
        }
        # To halve every side divides the error by 2^(degree + 1).
        excess = math.log2(2 * model.error + 1) - math.log2(abs(model.constant) + 1)
        count = math.ceil(CAUTION * excess * len(shares) / (self.degree + 1))
        planned = []
        for _ in range(min(max(count, 1), len(shares) // 2 + 1)):
            planned.append(max(scores, key=scores.__getitem__))
            scores[planned[-1]] /= 3
        return tuple(planned)


def _width(box: Box, name: str) -> float:
    return float(box[name].hi - box[name].lo)


def _deciding(models: Models, term: Term) -> Model:
    """The term's model, or that of the branch of a max or min that its sign depends on."""
    if term.op == "sqrt":
        return _deciding(models, term.args[0])
    either, values = branches(term)
    if not values:
        return models(term)
    found = [_deciding(models, value) for value in values]
    return (max if either else min)(found, key=lambda m: m.constant / (m.reach + 1))


_SEARCHES = Memo[Goal, _Search]()


def _by_models(prover: Prover, goal: Goal) -> bool:
    kind, term = goal.prop
    premises = [] if kind == "defined" else [goal.to(defined(term))]
    if goal not in _SEARCHES.of(prover):
        _SEARCHES.of(prover)[goal] = _Search(goal)
    search = _SEARCHES.of(prover)[goal]
    if not (prover.all(premises) and search.finish()):
        return False
    step = Step("taylor_models", {"moves": tuple(search.moves)})
    return prover.record(goal, step, premises)


def taylor_models(prover: Prover, goal: Goal) -> Options:
    """A sign with room to spare, or that a large term is defined, on a box in several variables.

    It leaves that the term is defined. It wins
    `sin(x + y + z + w) < sin(x + y) + sin(z + w) + 0.01 for 0 < x < 1, 0 < y < 1, 0 < z < 1,
    0 < w < 1`.
    """
    kind, term = goal.prop
    if not FEWEST_VARIABLES <= len(term.free) <= MOST_VARIABLES or has_binder(term):
        return
    if len(goal.free) > MAX_VARIABLES or not term.free <= whole_box(goal).keys():
        return
    if kind != "defined" and (kind == "=" or sample(goal).touches(term)):
        return
    attempt = partial(_by_models, prover, goal)
    if term.size > LARGE:
        yield attempt
        yield attempt  # with the work that the first left for other strategies
    elif kind != "defined":
        yield partial(enclose_briefly, prover, goal, 0.5)  # intervals are quicker where they do
        yield partial(prover.attempt, attempt, 1, BRIEF_WORK * 4**prover.effort)
