"""Local descent on a slack in double precision, by several walkers at once.

Each round every walker tries many random steps of many sizes, and takes the best. Steps are
clamped to the region and follow its curved ends, so a walker slides along a boundary.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import ZERO
from boundkit.numeric.floats import Array, Cache, evaluate
from boundkit.numeric.floats.rounding import MARGIN
from boundkit.numeric.points.region import Region
from boundkit.numeric.points.sampling import CASE_DRAWS, Points, place

PATIENCE, PROGRESS = 2, 1e-13  # rounds in a row that may gain less than this share of the slack
FIRST_STEP, STEP_RANGE, SHRINKING = 0.1, (1e-14, 3), 8  # relative sizes; a failure divides by 8
# The shares of trials that forget the last step's size, scale all coordinates alike, carry on along
# the trail, add to a coordinate where others multiply it, and keep their distance from an end.
BOLD, ALIKE, ONWARD, ADDITIVE, FOLLOWING = 0.25, 0.1, 0.3, 0.4, 0.7
TRAIL = 6  # the past positions from which a direction is drawn
LARGE_NICHE, NICHE_SHARE = 30, 0.7  # a start is the best of only so much of a larger niche


def has_sides(target: Prop) -> bool:
    """Whether there are two sides for the slack to be relative to."""
    return target.term.op == "sub" and ZERO not in target.term.args


def objective(target: Prop, points: Points, relative: Array) -> Array:
    """The slack at its largest, so that rounding noise attracts nobody; inf where unknown."""
    cache: Cache = {}
    value, error = evaluate(target.term, points, cache)
    if target.kind in ("=", "!="):
        value = abs(value) if target.kind == "!=" else -abs(value)
    with np.errstate(all="ignore"):
        slack = value + MARGIN * error
        if has_sides(target) and np.any(relative):
            left, right = (abs(evaluate(side, points, cache)[0]) for side in target.term.args)
            slack = np.where(relative, slack / (left + right), slack)
    return np.where(np.isnan(slack), np.inf, slack)


class Walkers:
    """`relative` says, for each walker, whether it descends the slack relative to the sides."""

    def __init__(
        self, space: Region, target: Prop, sample: Points, relative: Array, seed: int
    ) -> None:
        self.space, self.target, self.relative = space, target, relative
        self.rng = np.random.default_rng(seed)
        self.names = [axis.name for axis in space.axes]
        rows = self._starts(sample)
        self.x = np.array([sample[name][rows] for name in self.names])
        self.score = objective(target, self.points, relative)
        self.size = np.full(len(rows), FIRST_STEP)  # of the last good step
        self.trail = [self.x.copy()]
        self.low, self.high = np.full_like(self.x, np.nan), np.full_like(self.x, np.nan)
        self.case = np.zeros(self.x.shape, int)

    @property
    def points(self) -> Points:
        return dict(zip(self.names, self.x, strict=True))

    def ranking(self) -> list[int]:
        """The walkers, lowest first, without those that rest at the level of an earlier one."""
        order = np.argsort(self.score)
        levels = self.score[order].clip(-1e38, 1e38).astype(np.float32)
        return [int(row) for row in order[np.unique(levels, return_index=True)[1]]]

    def _starts(self, sample: Points) -> list[int]:
        """The best sample overall for each objective, and then the best of narrower niches."""
        scores = [objective(self.target, sample, np.bool_(kind)) for kind in (False, True)]
        orders = [np.argsort(sample[name]) for name in self.names]
        count, size = len(self.relative), len(orders[0])
        rows = []
        for walker, kind in enumerate(self.relative):
            niche = orders[self.rng.integers(len(orders))]
            if walker >= 2:
                start = int((walker - 2) / (count - 2) * size)
                niche = niche[start : start + 2 * size // count + 1]
                if len(niche) > LARGE_NICHE:
                    niche = niche[self.rng.random(len(niche)) < NICHE_SHARE]
            rows.append(int(niche[scores[int(kind)][niche].argmin()]))
        return rows

    def walk(self, rounds: int, trials: int) -> Iterator[None]:
        idle = 0
        for _ in range(rounds):
            idle = 0 if self._step(trials) else idle + 1
            yield None
            if idle > PATIENCE:
                return

    def _step(self, trials: int) -> bool:
        rng, (dimension, walkers) = self.rng, self.x.shape
        count = walkers * trials
        parent = np.repeat(np.arange(walkers), trials)
        bold = rng.random(count) < BOLD
        sizes = np.where(bold, 10 ** rng.uniform(-3, 1, count), self.size[parent])
        sizes *= np.where(bold, 1, 10 ** rng.uniform(-1.5, 1, count))
        moving = rng.random((dimension, count)) < rng.choice([1.01, 1.5 / dimension, 0.5], count)
        noise = sizes * rng.standard_normal((dimension, count)) * moving
        noise = np.where(rng.random(count) < ALIKE, sizes * rng.standard_normal(count), noise)
        recent = np.array(self.trail[-TRAIL:])
        past = recent[rng.integers(len(recent), size=count), :, parent]
        stride = np.where(rng.random(count) < ONWARD, 2 ** rng.uniform(-2, 3, count), 0)
        noise *= np.where(stride > 0, 0.02, 1)
        additive, follows = rng.random(count) < ADDITIVE, rng.random(count) < FOLLOWING
        case = np.where(
            bold, rng.integers(CASE_DRAWS, size=(dimension, count)), self.case[:, parent]
        )
        lows, highs = np.empty((dimension, count)), np.empty((dimension, count))

        def choose(position: int, low: Array, high: Array, _: Points) -> Array:
            lows[position], highs[position] = low, high
            x, before = self.x[position, parent], past[:, position]
            old_low, old_high = self.low[position, parent], self.high[position, parent]
            upper = old_high - x < x - old_low
            old_end, end = np.where(upper, old_high, old_low), np.where(upper, high, low)
            anchored = follows & (abs(x - old_end) <= abs(x)) & np.isfinite(end)
            offset = np.where(anchored, x - old_end, x)
            width = np.fmin(high - low, abs(x) + 1)
            change = np.where(additive, width * noise[position], offset * np.expm1(noise[position]))
            if self.space.axes[position].integer:
                change += bold * moving[position] * rng.integers(-2, 3, count)
            ratio = x / before
            onward = np.where(additive | ~(ratio > 0), x + stride * (x - before), x * ratio**stride)
            followed = np.where(anchored, end + offset, x)
            return np.where((stride > 0) & ~(anchored & (offset == 0)), onward, followed) + change

        points, kept = place(self.space, choose, list(case), count)
        score = np.where(kept, objective(self.target, points, self.relative[parent]), np.inf)
        best = score.reshape(walkers, trials).argmin(1) + trials * np.arange(walkers)
        unsited = np.isnan(self.low[0]) & (score[best] < np.inf)
        better = score[best] < self.score
        with np.errstate(invalid="ignore"):
            progress = (self.score - score[best] > PROGRESS * abs(score[best]))[better].any()
        rows = best[better]
        self.x[:, better] = [points[name][rows] for name in self.names]
        self.score[better], self.case[:, better] = score[rows], case[:, rows]
        sited = better | unsited
        self.low[:, sited], self.high[:, sited] = lows[:, best[sited]], highs[:, best[sited]]
        self.size = np.where(better, np.sqrt(self.size * sizes[best]), self.size / SHRINKING)
        self.size = self.size.clip(*STEP_RANGE)
        self.trail.append(self.x.copy())
        return bool(progress)
