"""Test a bound on a tail or a mean by simulation. This gives evidence, and never a proof."""

from __future__ import annotations

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Seed
from boundkit.errors import InputError
from boundkit.testing import intervals
from boundkit.testing.intervals import Interval
from boundkit.testing.simulation import Sampler, summaries


@dataclass(frozen=True, repr=False)
class Evidence:
    """What a simulation says of the `claim` that some probability or mean is at most `bound`.

    Each end of `interval` is wrong with probability at most `false_alarm`. So a true claim is
    "violated" at most that often, and a false one "supported" at most that often. `largest` is the
    largest value drawn. As a Boolean, inconclusive evidence raises.

    >>> check_tail(lambda rng, count: rng.normal(size=count), 2, math.exp(-2))
    supported: P(X > 2) <= 0.1353; estimate 0.02... in [0.02..., 0.02...], so the bound is loose by
    a factor of 5... or more (100,000 trials, false-alarm rate 1e-06)
    """

    claim: str
    bound: float
    estimate: float
    interval: tuple[float, float]
    largest: float
    trials: int
    false_alarm: float

    @property
    def outcome(self) -> str:
        """One of "supported", "violated" and "inconclusive"."""
        low, high = self.interval
        if high <= self.bound:
            return "supported"
        return "violated" if low > self.bound else "inconclusive"

    @property
    def passed(self) -> bool:
        """Whether the claim is supported. A ledger's Monte Carlo step asks this."""
        return self.outcome == "supported"

    @property
    def looseness(self) -> float | None:
        """The bound over the interval's upper end, if both are positive."""
        high = self.interval[1]
        return self.bound / high if self.bound > 0 and high > 0 else None

    def to_dict(self) -> dict[str, Any]:
        """The evidence as JSON data."""
        derived = {"outcome": self.outcome, "looseness": self.looseness}
        return {**asdict(self), "interval": list(self.interval), **derived}

    def __bool__(self) -> bool:
        if self.outcome == "inconclusive":
            raise TypeError(f"inconclusive evidence is neither true nor false: {self}")
        return self.passed

    def __repr__(self) -> str:
        low, high = self.interval
        # Enough digits to tell the ends apart.
        digits = next((d for d in range(4, 17) if f"{low:.{d - 1}g}" != f"{high:.{d - 1}g}"), 4)
        seen = f"estimate {self.estimate:.{digits}g} in [{low:.{digits}g}, {high:.{digits}g}]"
        if self.passed and self.looseness is not None:
            seen += f", so the bound is loose by a factor of {self.looseness:.3g} or more"
        method = f"{self.trials:,} trials, false-alarm rate {self.false_alarm:.3g}"
        return f"{self.outcome}: {self.claim}; {seen} ({method})"


def check_tail(
    sampler: Sampler,
    threshold: float,
    probability: float,
    *,
    trials: int = 100_000,
    false_alarm: float = 1e-6,
    rng: Seed = 0,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Evidence:
    """Test P(X > `threshold`) <= `probability` with the exact Clopper-Pearson interval.

    `sampler`, `rng`, `executor` and `progress` are as in `simulate`.

    >>> def normal(rng, count):
    ...     return rng.normal(size=count)
    >>> check_tail(normal, 2, 0.05).outcome, check_tail(normal, 2, 0.01).outcome
    ('supported', 'violated')
    """
    threshold = inputs.real("threshold", threshold)
    probability = inputs.positive("probability", probability, or_zero=True)
    risk = inputs.chance("false_alarm", false_alarm, below=0.5)
    trials, hits, largest = inputs.whole("trials", trials), 0, -math.inf
    for count, top in summaries(
        sampler, partial(_hits, threshold), trials, rng, executor, progress
    ):
        hits, largest = hits + count, max(largest, top)
    claim = f"P(X > {threshold:.4g}) <= {probability:.4g}"
    interval = intervals.clopper_pearson(hits, trials, risk)
    return Evidence(claim, probability, hits / trials, interval, largest, trials, risk)


def _hits(threshold: float, values: Array) -> tuple[int, float]:
    return int(np.count_nonzero(values > threshold)), float(values.max())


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

    One of the two is needed, since a rare huge value can move a mean without ever being drawn.
    `sampler`, `rng`, `executor` and `progress` are as in `simulate`.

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
    run = partial(summaries, sampler, rng=rng, executor=executor, progress=progress)
    if within is not None:
        low, high = map(float, inputs.vector("within", within, 2))
        if not 0 < high - low < math.inf:
            raise InputError(f"within must be (low, high) with low < high, not ({low}, {high})")
        trials = inputs.whole("trials", trials, least=2)
        found = _bounded(run(partial(_moments, low, high), trials), low, high, risk)
    else:
        std, groups = inputs.positive("std", std), intervals.groups_needed(risk)
        trials = inputs.whole("trials", trials, least=groups)
        found = _grouped(run(partial(_group_sums, groups), trials), groups, std)
    return Evidence(f"E X <= {bound:.4g}", bound, *found, trials, risk)


class _Moments(NamedTuple):
    """Of values scaled to [0, 1]; `scatter` sums their squared distances from the mean."""

    trials: int
    mean: float
    scatter: float
    largest: float

    def join(self, other: _Moments) -> _Moments:
        trials, gap = self.trials + other.trials, other.mean - self.mean
        scatter = self.scatter + other.scatter + gap**2 * self.trials * other.trials / trials
        mean = self.mean + gap * other.trials / trials
        return _Moments(trials, mean, scatter, max(self.largest, other.largest))


def _moments(low: float, high: float, values: Array) -> _Moments:
    scaled = (values - low) / (high - low)
    if (outside := values[np.abs(scaled - 0.5) > 0.5 + 1e-9]).size:  # beyond rounding
        raise InputError(f"the sampler drew {outside[0]}, outside within=({low}, {high})")
    scaled = scaled.clip(0, 1)
    scatter = float(scaled.var()) * values.size
    return _Moments(values.size, float(scaled.mean()), scatter, float(values.max()))


def _bounded(
    batches: Iterable[_Moments], low: float, high: float, risk: float
) -> tuple[float, Interval, float]:
    trials, mean, scatter, largest = reduce(_Moments.join, batches)
    ends = intervals.bounded_mean(mean, scatter / (trials - 1), trials, risk)
    estimate, lower, upper = (low * (1 - t) + high * t for t in (mean, *ends))
    return estimate, (lower, upper), largest


def _group_sums(groups: int, values: Array) -> tuple[Array, int, float]:
    sums = np.bincount(np.arange(values.size) % groups, values, minlength=groups)
    return sums.astype(float), values.size, float(values.max())


def _grouped(
    batches: Iterable[tuple[Array, int, float]], groups: int, std: float
) -> tuple[float, Interval, float]:
    """Deal the trials out to the groups in turn, across batches."""
    sums, trials, largest = np.zeros(groups), 0, -math.inf
    for batch_sums, count, top in batches:
        sums += np.roll(batch_sums, trials % groups)
        trials, largest = trials + count, max(largest, top)
    counts = trials // groups + (np.arange(groups) < trials % groups).astype(float)
    return float(np.median(sums / counts)), intervals.median_of_means(sums, counts, std), largest
