"""Points at which to try an estimate of a sharp inequality: near equality, and far from it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from boundkit.kernel.goals import SIGNS, Goal, ordered
from boundkit.kernel.linear import linear
from boundkit.kernel.terms import Term
from boundkit.kernel.work import spend
from boundkit.numeric.floats import evaluate
from boundkit.prover.samples import Array, sample

SPREADS = (0.02, 0.15, 0.6, 1.5, 4.0, 8.0)  # of the logarithms of the coordinates
EACH = 40  # points for each spread
SCALES, HALVINGS = 12.0, 56  # the range of a ray's logarithm, and how often it is halved
CENTRES = (1, 1 / 2, 2, 1 / 3, 3, 1 / 4, 4, 2 / 3, 3 / 2)  # tried where no condition sets a scale
SHARP = 1e-9  # relative slack that counts as equality
MODERATE = 1e4  # a coordinate lies between this and its reciprocal
LENIENCE = 100  # errors by which a point may miss a condition


class TrialPoints:
    """Admissible points, as a row of `coordinates` for each variable.

    The first has equal coordinates, if such a point is admissible. A condition that scaling can
    make an equation is met as one, since that is where a claim is sharp.
    """

    def __init__(self, goal: Goal) -> None:
        self.goal, self.names = goal, sorted(goal.free)
        self.conditions = [p for p in ordered(goal.conditions) if p.kind in SIGNS]
        random, size = np.random.default_rng(0), len(self.names)
        logs = np.hstack([spread * random.normal(size=(size, EACH)) for spread in SPREADS])
        # Inequalities are often sharp where two variables are equal.
        tied = np.arange(0, logs.shape[1], 2)
        first = random.integers(size, size=len(tied))
        logs[first, tied] = logs[(first + 1) % size, tied]
        rays = self._scaled(np.exp(np.hstack([np.zeros((size, 1)), logs])))
        admissible = self._admissible(rays)
        self.has_centre = bool(admissible[0])
        known = sample(goal)
        others = np.array([known.point[name] for name in self.names])
        moderate = ((np.abs(others) < MODERATE) & (np.abs(others) > 1 / MODERATE)).all(axis=0)
        coordinates = np.hstack([rays[:, admissible], others[:, moderate]])
        error = evaluate(goal.prop.term, dict(zip(self.names, coordinates, strict=True)))[1]
        self.coordinates: Array = coordinates[:, np.isfinite(error)]

    def values(self, term: Term, coordinates: Array | None = None) -> Array:
        at = self.coordinates if coordinates is None else coordinates
        value, error = evaluate(term, dict(zip(self.names, at, strict=True)))
        return np.broadcast_to(np.where(np.isfinite(error), value, np.nan), at.shape[1:])

    def _scaled(self, rays: Array) -> Array:
        coupled = [p for p in self.conditions if p.term.free == self.goal.free]
        if not coupled:
            diagonal = np.outer(rays[:, 0], CENTRES)
            slack = np.abs(self.values(self.goal.prop.term, diagonal))
            sharp = np.flatnonzero((slack < SHARP) & self._admissible(diagonal))
            return rays * CENTRES[sharp[0]] if len(sharp) else rays
        surface = min(coupled, key=lambda p: p.kind != "=").term
        low, high = (np.full(rays.shape[1], end) for end in (-SCALES, SCALES))
        inside = np.sign(self.values(surface, rays * np.exp(low)))
        crosses = inside * self.values(surface, rays * np.exp(high)) < 0
        for _ in range(HALVINGS if crosses.any() else 0):
            spend(30)
            middle = (low + high) / 2
            same = np.sign(self.values(surface, rays * np.exp(middle))) == inside
            low, high = np.where(same, middle, low), np.where(same, high, middle)
        return rays * np.where(crosses, np.exp(low), 1)

    def _admissible(self, rays: Array) -> Array:
        point, found = dict(zip(self.names, rays, strict=True)), np.ones(rays.shape[1], bool)
        for kind, term in self.conditions:
            value, error = evaluate(term, point)
            found &= np.isfinite(error)
            if kind != "!=":
                found &= (-np.abs(value) if kind == "=" else value) >= -LENIENCE * error
        return found

    @cached_property
    def slack(self) -> Array:
        return self.values(self.goal.prop.term)

    @cached_property
    def size(self) -> Array:
        """That of the parts of the goal's term, which nearly cancel where it is sharp."""
        parts, constant = linear(self.goal.prop.term)
        sizes = [np.abs(self.values(part) * float(weight)) for part, weight in parts]
        return np.sum(sizes, axis=0) + abs(float(constant))  # type: ignore[no-any-return]

    @cached_property
    def sharpest(self) -> int:
        """The place of the point with the least slack, or of the centre if that has none."""
        relative = self.slack / np.where(self.size > 0, self.size, 1)
        return 0 if self.has_centre and relative[0] < SHARP else int(relative.argmin())

    def permuted(self, term: Term, order: Sequence[int]) -> Array:
        """Its values with the variable at order[i] in the place of the ith."""
        return self.values(term, self.coordinates[list(order)])
