"""Test a bound on a mean by simulation."""

from __future__ import annotations

import math
from concurrent.futures import Executor
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Seed
from boundkit.errors import InputError
from boundkit.testing import confidence
from boundkit.testing.confidence import Interval, Method
from boundkit.testing.evidence import Evidence
from boundkit.testing.simulation import Batch, Sampler, summaries

ROUNDING = 1e-9  # by which a value may leave `within`, as a share of its width
# A bound of 0 has no scale, so its tolerance is this share of the sample's standard deviation.
DEVIATIONS_AT_ZERO = 0.25


def check_mean(
    sampler: Sampler,
    bound: float,
    *,
    within: tuple[float, float] | None = None,
    std: float | None = None,
    trials: int = 100_000,
    false_alarm: float = 1e-6,
    rng: Seed = 0,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Evidence:
    """Test E X <= `bound`, for X `within` a known range, or with standard deviation at most `std`.

    One of the two is needed, since a rare huge value can move a mean without ever being drawn. A
    sample that disproves either is an error, and one whose own deviation exceeds `std` is judged
    by its own. `sampler`, `rng`, `executor` and `progress` are as in `simulate`.

    >>> def uniform(rng, count):
    ...     return rng.random(count)
    >>> [check_mean(uniform, bound, within=(0, 1)).outcome for bound in (0.49, 0.5, 0.51)]
    ['violated', 'inconclusive', 'supported']
    """
    bound = inputs.real("bound", bound)
    risk = inputs.chance("false_alarm", false_alarm, below=0.5)
    if (within is None) == (std is None):
        raise InputError(
            "give either within=(low, high), a range that X never leaves, or std, a bound on its "
            "standard deviation: with neither, no number of trials can bound a mean"
        )
    if within is None:
        unit, groups = inputs.positive("std", std), confidence.groups_needed(risk)
    else:
        low, high = map(float, inputs.vector("within", within, 2))
        if not 0 < high - low < math.inf:
            raise InputError(f"within must be (low, high) with low < high, not ({low}, {high})")
        within, unit, groups = (low, high), high - low, 1
    trials = inputs.whole("trials", trials, least=max(groups, 2))
    summarise = partial(_moments, groups, unit, within)
    moments = reduce(_Moments.join, summaries(sampler, summarise, trials, rng, executor, progress))
    mean, deviation = moments.mean * unit, moments.deviation * unit

    method: Method
    if within is None:
        interval = _interval_from_groups(moments, unit)
        method = partial(_typical_groups, groups, max(unit, deviation))
    else:
        method = partial(_bounded, *within, moments.deviation**2, risk)
        interval = method(mean, trials)
    tolerance = abs(bound) or DEVIATIONS_AT_ZERO * deviation
    claim = f"E X <= {bound:.4g}"
    return Evidence(claim, bound, mean, interval, moments.largest, trials, risk, tolerance, method)


class _Moments(NamedTuple):
    """Of each group's values, in a unit of their size. A scatter sums squared deviations."""

    counts: Array
    means: Array
    scatters: Array
    largest: float

    @property
    def mean(self) -> float:
        return float(self.counts @ self.means / self.counts.sum())

    @property
    def deviation(self) -> float:
        scatter = self.scatters.sum() + self.counts @ (self.means - self.mean) ** 2
        return math.sqrt(scatter / (self.counts.sum() - 1))

    def join(self, batch: _Moments) -> _Moments:
        """Trials are dealt to the groups in turn, so the next batch starts where this one ended."""
        turn = int(self.counts.sum()) % self.counts.size
        counts, means, scatters = np.roll([batch.counts, batch.means, batch.scatters], turn, axis=1)
        gaps, shares = means - self.means, counts / np.maximum(self.counts + counts, 1)
        return _Moments(
            self.counts + counts,
            self.means + gaps * shares,
            self.scatters + scatters + gaps**2 * self.counts * shares,
            max(self.largest, batch.largest),
        )


def _moments(groups: int, unit: float, within: Interval | None, batch: Batch) -> _Moments:
    values = batch.unweighted
    if within is not None:
        low, high = within
        clipped = values.clip(low, high)
        if (outside := values[np.abs(values - clipped) > ROUNDING * unit]).size:
            raise InputError(f"the sampler drew {outside[0]}, outside within=({low}, {high})")
        values = clipped
    group, scaled = np.arange(values.size) % groups, values / unit
    counts = np.bincount(group, minlength=groups).astype(float)
    means = np.bincount(group, scaled, groups) / np.maximum(counts, 1)
    scatters = np.bincount(group, (scaled - means[group]) ** 2, groups).astype(float)
    return _Moments(counts, means, scatters, float(values.max()))


def _bounded(
    low: float, high: float, variance: float, risk: float, mean: float, trials: int
) -> Interval:
    share = min(max((mean - low) / (high - low), 0), 1)
    lower, upper = confidence.bounded_mean(share, variance, trials, risk)
    return low * (1 - lower) + high * lower, low * (1 - upper) + high * upper


def _interval_from_groups(moments: _Moments, std: float) -> Interval:
    """The median of means, from moments in units of `std`."""
    # If std is right, Markov's inequality lets a group's variance be this large only as often as
    # its mean may stray. So a right std is refused no more often than the false-alarm rate.
    variances = moments.scatters / np.maximum(moments.counts - 1, 1)
    if np.median(variances) > 1 / confidence.STRAY or not math.isfinite(moments.deviation):
        raise InputError(
            f"std = {std:g} is contradicted by the sample, whose own standard deviation is "
            f"{moments.deviation * std:.4g}"
        )
    # A wider interval is as valid, and does not lean on a std that the sample puts in doubt.
    low, high = confidence.median_of_means(moments.means, moments.counts, max(1, moments.deviation))
    return min(low, moments.mean) * std, max(high, moments.mean) * std


def _typical_groups(groups: int, std: float, mean: float, trials: int) -> Interval:
    """The interval that groups with this very mean would give."""
    return confidence.median_of_means(np.array([mean]), np.array([trials / groups]), std)
