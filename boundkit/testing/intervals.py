"""Confidence bounds that hold at every sample size. Each end fails with probability `risk`."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import count

import numpy as np

from boundkit.arrays.inputs import Array

Interval = tuple[float, float]

# By Cantelli's inequality, a mean is this many standard errors too high, or too low, ...
STANDARD_ERRORS = 3
# ... with at most this probability.
STRAY = 1 / (1 + STANDARD_ERRORS**2)


def _log_binomial_cdf(hits: int, trials: int, p: float) -> float:
    """log P(Binomial(trials, p) <= hits), for p >= hits/trials, where the terms fall quickly."""
    terms = min(hits, 50 + int(12 * math.sqrt(hits * (trials - hits) / trials)))
    k = np.arange(hits, hits - terms, -1, dtype=float)
    ratios = np.cumprod(k / (trials - k + 1) * ((1 - p) / p))
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
    return ways + hits * math.log(p) + (trials - hits) * math.log1p(-p) + math.log1p(ratios.sum())


def _least_excluded(low: float, excluded: Callable[[float], bool]) -> float:
    """Bisect [low, 1], and return the end that errs on the safe side."""
    high = 1.0
    while low < (middle := (low + high) / 2) < high:
        low, high = (low, middle) if excluded(middle) else (middle, high)
    return high


def clopper_pearson(hits: int, trials: int, risk: float) -> Interval:
    """The exact interval for a probability."""

    def upper(k: int) -> float:
        return _least_excluded(
            k / trials, lambda p: _log_binomial_cdf(k, trials, p) <= math.log(risk)
        )

    return 1 - upper(trials - hits), upper(hits)


def bounded_mean(mean: float, variance: float, trials: int, risk: float) -> Interval:
    """For a variable in [0, 1], from its sample mean and unbiased sample variance.

    Half of the risk goes to Hoeffding's bound in its relative-entropy form, which is best near the
    ends, and half to the empirical Bernstein bound of Maurer and Pontil, best for a small variance.
    """

    def upper(m: float) -> float:
        return _least_excluded(m, lambda p: trials * _divergence(m, p) >= math.log(2 / risk))

    level = math.log(4 / risk)
    radius = math.sqrt(2 * variance * level / trials) + 7 * level / (3 * (trials - 1))
    return max(1 - upper(1 - mean), mean - radius), min(upper(mean), mean + radius)


def _divergence(q: float, p: float) -> float:
    return sum(a * math.log(a / b) for a, b in ((q, p), (1 - q, 1 - p)) if a > 0)


def groups_needed(risk: float) -> int:
    """The least odd number of means whose median strays with probability at most `risk`."""
    return next(
        groups
        for groups in count(1, 2)
        if _log_binomial_cdf(groups // 2, groups, 1 - STRAY) <= math.log(risk)
    )


def median_of_means(sums: Array, counts: Array, std: float) -> Interval:
    """For a variable whose standard deviation is at most `std`, from independent groups."""
    radii = STANDARD_ERRORS * std / np.sqrt(counts)
    return float(np.median(sums / counts - radii)), float(np.median(sums / counts + radii))
