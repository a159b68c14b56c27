"""Measure how often each Monte Carlo check is wrong, on bounds that are exactly tight.

    python benchmarks/false_alarms.py [runs]

A tight bound is the worst case for both errors: "violated" is a false alarm, and "supported" is
what a bound that is false by a hair would get. The stated rate is large, so that errors are seen.
"""

import math
import sys
import time

import numpy as np
from scipy.stats import binom, norm

from boundkit.testing import check_mean, check_tail, check_tails

RARE = norm.isf(1e-6)
HEAVIEST = math.exp(-(RARE**2) / 2)


def normal(rng, count):
    return rng.normal(size=count)


def deviation(rng, count):
    return rng.binomial(10, 0.5, count) / 10 - 0.5


def shifted(rng, count):
    x = rng.normal(RARE, size=count)
    return x, np.exp(RARE**2 / 2 - RARE * x)


def coin(rng, count):
    return rng.random(count) < 0.1


def skewed(rng, count):  # mean 1 and standard deviation 7
    return 50.0 * (rng.random(count) < 0.02)


LEVELS = np.linspace(0, 2, 10)
CHECKS = {
    "a tail": lambda **o: check_tail(normal, 1, norm.sf(1), **o),
    "> at a tie": lambda **o: check_tail(deviation, 0.3, binom.sf(8, 10, 0.5), **o),
    ">= at a tie": lambda **o: check_tail(deviation, 0.1, binom.sf(5, 10, 0.5), relation=">=", **o),
    "10 thresholds": lambda **o: check_tails(normal, LEVELS, norm.sf(LEVELS), **o),
    "stopping early": lambda **o: check_tail(normal, 1, norm.sf(1), stop_early=True, **o),
    "weights": lambda **o: check_tail(shifted, RARE, 1e-6, max_weight=HEAVIEST, **o),
    "weights, unbounded": lambda **o: check_tail(shifted, RARE, 1e-6, **o),
    "weights, stopping early": lambda **o: check_tail(
        shifted, RARE, 1e-6, max_weight=HEAVIEST, stop_early=True, **o
    ),
    "a mean within a range": lambda **o: check_mean(coin, 0.1, within=(0, 1), **o),
    "a mean with a std": lambda **o: check_mean(skewed, 1, std=7, **o),
}


def count_errors(name, runs, stated, trials):
    """In how many runs some bound was "violated", and in how many some bound was "supported"."""
    rng, violated, supported = np.random.default_rng(0), 0, 0
    for _ in range(runs):
        found = CHECKS[name](trials=trials, false_alarm=stated, rng=rng)
        outcomes = [evidence.outcome for evidence in getattr(found, "evidence", [found])]
        violated += "violated" in outcomes
        supported += "supported" in outcomes
    return violated, supported


def main(runs=2000, stated=0.05, trials=4096):
    print(f"{runs} runs of {trials} trials, at a stated rate of {stated}")
    print(f"{'check':26}violated  supported")
    for name in CHECKS:
        violated, supported = count_errors(name, runs, stated, trials)
        print(f"{name:26}{violated / runs:8.4f}{supported / runs:11.4f}")
    print("\nA bound of 1e-6 on a tail of 2e-6, at the default rate:")
    for options in ({}, {"stop_early": True}):
        start = time.process_time()
        threshold = norm.isf(2e-6)
        heaviest = math.exp(RARE**2 / 2 - RARE * threshold)
        found = check_tail(shifted, threshold, 1e-6, max_weight=heaviest, **options)
        seconds = time.process_time() - start
        print(f"{found.outcome} after {found.trials:,} weighted trials, {seconds:.3f} CPU seconds")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
