"""Distributions on finitely many real numbers, for expected losses without simulation."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from boundkit.arrays.inputs import Array
from boundkit.errors import InputError

MOST_VALUES = 4_000_000
ROUNDING = 1e-12  # values this close, as a share of the largest, are one value


class Distribution(NamedTuple):
    values: Array
    masses: Array

    def mean_distance(self, point: float) -> float:
        return float(np.abs(self.values - point) @ self.masses)

    def flipped(self, correlation: float) -> Distribution:
        """The law of the product with an independent sign whose mean is `correlation`."""
        masses = [self.masses * (1 + correlation) / 2, self.masses * (1 - correlation) / 2]
        return _merged(np.concatenate([self.values, -self.values]), np.concatenate(masses))


def signs(count: int, correlation: float) -> Distribution:
    """The sum of `count` independent signs, each with mean `correlation`."""
    k = np.arange(1, count + 1)
    steps = np.log((count - k + 1) / k * (1 + correlation) / (1 - correlation))
    logs = np.concatenate([[0], np.cumsum(steps)])
    masses = np.exp(logs - logs.max())
    return Distribution(np.arange(-count, count + 1, 2, dtype=float), masses / masses.sum())


def weighted_signs(weights: Array, correlation: float) -> Distribution:
    """The same with a weight on each sign: one binomial for each distinct weight."""
    distinct, counts = np.unique(weights[weights != 0], return_counts=True)
    binomials = (signs(count, correlation) for count in counts)
    return total(
        Distribution(w * b.values, b.masses) for w, b in zip(distinct, binomials, strict=True)
    )


def total(laws: Iterable[Distribution]) -> Distribution:
    """The sum of independent variables."""
    return reduce(_add, laws, Distribution(np.zeros(1), np.ones(1)))


def _add(first: Distribution, second: Distribution) -> Distribution:
    if first.values.size * second.values.size > MOST_VALUES:
        raise InputError(
            "these weights give too many distinct predictions for an exact sum; "
            "estimate the error on points from sample() instead"
        )
    values = np.add.outer(first.values, second.values).ravel()
    return _merged(values, np.outer(first.masses, second.masses).ravel())


def _merged(values: Array, masses: Array) -> Distribution:
    """Join values that differ only by rounding, so that weights on a lattice stay cheap."""
    values, masses = values[masses > 0], masses[masses > 0]
    order = np.argsort(values, kind="stable")
    values, masses = values[order], masses[order]
    gaps = np.diff(values, prepend=-np.inf)
    starts = np.flatnonzero(gaps > ROUNDING * np.abs(values).max())
    return Distribution(values[starts], np.add.reduceat(masses, starts))


def best_rescaled_error(law: Distribution) -> float:
    """The least of E|c Z - 1| over c, which a weighted median of 1/Z attains."""
    nonzero = law.values != 0
    order = np.argsort(1 / law.values[nonzero])
    values, masses = law.values[nonzero][order], law.masses[nonzero][order]
    weights = np.cumsum(masses * np.abs(values))
    median = values[np.searchsorted(weights, weights[-1] / 2)]
    return Distribution(law.values / median, law.masses).mean_distance(1)
