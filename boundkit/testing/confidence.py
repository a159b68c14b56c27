"""Confidence bounds that hold at every sample size. Each end fails with probability `risk`."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import count
from typing import TypeAlias

import numpy as np
from scipy.special import bdtrc, betainccinv, betaincinv, betaln

from boundkit.arrays.inputs import Array

Interval: TypeAlias = tuple[float, float]
# A method's interval, from the mean of so many trials.
Method: TypeAlias = Callable[[float, int], Interval]

# By Cantelli's inequality, a mean is this many standard errors too high, or too low, ...
STANDARD_ERRORS = 3
# ... with at most this probability.
STRAY = 1 / (1 + STANDARD_ERRORS**2)
MOST_DIGITS = 18  # of a number of trials that is worth naming
TWO_DIGITS = 100  # a number of trials is at most this many times a power of 10
BISECTIONS = 20  # in the search for a mean whose interval holds both of two values


def _edge(inside: float, outside: float, excluded: Callable[[float], bool]) -> float:
    """Bisect, and return the end that errs towards `outside`."""
    while (middle := (inside + outside) / 2) not in (inside, outside):
        if excluded(middle):
            outside = middle
        else:
            inside = middle
    return outside


def _around(mean: float, excluded: Callable[[float], bool]) -> Interval:
    """The part of [0, 1] around `mean` that is not excluded."""
    mean = min(max(mean, 0), 1)
    return _edge(mean, 0, excluded), _edge(mean, 1, excluded)


def clopper_pearson(hits: float, trials: int, risk: float) -> Interval:
    """The exact interval for a probability."""
    low = betaincinv(hits, trials - hits + 1, risk) if hits > 0 else 0
    high = betainccinv(hits + 1, trials - hits, risk) if hits < trials else 1
    return float(low), float(high)


def confidence_sequence(mean: float, trials: int, risk: float, expected: float) -> Interval:
    """For a variable in [0, 1]. With probability 1 - `risk` it holds at all sample sizes at once.

    This is Robbins's method of mixtures. For a coin of bias p, the likelihood ratio of a bias
    drawn from a beta prior is a martingale, so by Ville's inequality it ever reaches 1/risk with
    probability at most `risk`. Each factor is convex in the value drawn, so for any other variable
    in [0, 1] of mean p it is a supermartingale. `expected` sets the prior, and so only the width.
    """
    hits = min(max(mean, 0), 1) * trials
    shape = max(1, 1 / expected - 1) if expected else 1
    mixture = float(betaln(hits + 1, trials - hits + shape)) + math.log(shape)

    def excluded(p: float) -> bool:
        likelihood = hits * math.log(p) + (trials - hits) * math.log1p(-p)
        return mixture - likelihood >= -math.log(risk)

    return _around(mean, excluded)


def bounded_mean(mean: float, variance: float, trials: int, risk: float) -> Interval:
    """For a variable in [0, 1], from its sample mean and unbiased sample variance.

    Half of the risk goes to Hoeffding's bound in its relative-entropy form, which is best near the
    ends, and half to the empirical Bernstein bound of Maurer and Pontil, best for a small variance.
    """
    low, high = _around(mean, lambda p: trials * _divergence(mean, p) >= math.log(2 / risk))
    if trials == 1:
        return low, high
    level = math.log(4 / risk)
    radius = math.sqrt(2 * variance * level / trials) + 7 * level / (3 * (trials - 1))
    return max(low, mean - radius), min(high, mean + radius)


def _divergence(q: float, p: float) -> float:
    hit = q * math.log(q / p) if q > 0 else 0
    return hit + ((1 - q) * (math.log1p(-q) - math.log1p(-p)) if q < 1 else 0)


def groups_needed(risk: float) -> int:
    """The least odd number of groups of which most stray with probability at most `risk`."""
    return next(groups for groups in count(1, 2) if bdtrc(groups // 2, groups, STRAY) <= risk)


def median_of_means(means: Array, counts: Array, std: float) -> Interval:
    """For a variable whose standard deviation is at most `std`, from independent groups."""
    radii = STANDARD_ERRORS * std / np.sqrt(counts)
    return float(np.median(means - radii)), float(np.median(means + radii))


def trials_to_separate(method: Method, low: float, high: float) -> int | None:
    """So many trials that the interval, whatever the mean, cannot hold both `low` and `high`.

    The number has two significant digits. None says that no feasible number will do.
    """

    def enough(trials: int) -> bool:
        below, above = low, high
        for _ in range(BISECTIONS):
            mean = (below + above) / 2
            lower, upper = method(mean, trials)
            excludes_low, excludes_high = lower > low, upper <= high
            if excludes_low == excludes_high:
                return excludes_low
            below, above = (below, mean) if excludes_low else (mean, above)
        return False

    unit = next((10**k for k in range(MOST_DIGITS - 1) if enough(TWO_DIGITS * 10**k)), None)
    if unit is None:
        return None
    too_few, ample = 0, TWO_DIGITS
    while ample - too_few > 1:
        middle = (too_few + ample) // 2
        too_few, ample = (too_few, middle) if enough(middle * unit) else (middle, ample)
    return int(ample * unit)
