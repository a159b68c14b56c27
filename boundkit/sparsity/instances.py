"""The paper's hard distributions. Labels and features are signs, and the loss is absolute error.

Flipping the label flips every feature, so each expectation is taken given y = 1.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Seed
from boundkit.errors import InputError
from boundkit.sparsity import distributions
from boundkit.sparsity.program import grouped_points, least_absolute_error

MOST_PROGRAM_FEATURES = 13
FIDELITY = Fraction(3, 4)  # section 4.2: the correlation of a feature with its group's hidden sign


def _signs(rng: np.random.Generator, correlation: Any, shape: tuple[int, ...]) -> Array:
    return np.where(rng.random(shape) < (1 + correlation) / 2, 1.0, -1.0)


@dataclass(frozen=True, kw_only=True)
class SpreadInstance:
    """Theorem 2's distribution: given y, independent features, each with correlation 1/`norm`.

    >>> instance = SpreadInstance(norm=3, features=900)
    >>> round(instance.error(instance.weights), 4), round(instance.best_error(100), 4)
    (0.0752, 0.216)
    """

    norm: float
    features: int

    def __post_init__(self) -> None:
        if inputs.real("norm", self.norm) <= 1:
            raise InputError(f"norm must exceed 1, not {self.norm}")
        inputs.whole("features", self.features)

    @classmethod
    def for_error(cls, error: float, *, norm: float) -> SpreadInstance:
        """Theorem 2's choice: enough features for the dense predictor to stay under `error`.

        >>> SpreadInstance.for_error(0.1, norm=3)
        SpreadInstance(norm=3, features=900)
        """
        ratio = _decimal(inputs.real("norm", norm)) / _decimal(inputs.positive("error", error))
        return cls(norm=norm, features=math.ceil(ratio**2))

    @classmethod
    def with_low_l2_norm(cls, size: int, *, limit: float) -> SpreadInstance:
        """Section 4.1: dense error and l2 norm are at most `limit`, yet `size` features do badly.

        >>> instance = SpreadInstance.with_low_l2_norm(30, limit=0.05)
        >>> round(float(np.linalg.norm(instance.weights)), 4), round(instance.best_error(30), 4)
        (0.05, 0.7697)
        """
        norm = inputs.whole("size", size) / 3 + 1
        return cls.for_error(inputs.positive("limit", limit), norm=norm)

    @property
    def weights(self) -> Array:
        """The dense predictor."""
        return np.full(self.features, float(self.norm) / self.features)

    def sample(self, count: int, *, rng: Seed = None) -> tuple[Array, Array]:
        """`count` independent points, as X and y."""
        rng = inputs.generator(rng)
        y = _signs(rng, 0, (inputs.whole("count", count),))
        return y[:, None] * _signs(rng, 1 / float(self.norm), (count, self.features)), y

    def error(self, weights: Any) -> float:
        """E|<weights, x> - y| by binomial sums, if the weights have few values or a common unit."""
        weights = inputs.vector("weights", weights, self.features)
        return distributions.weighted_signs(weights, 1 / float(self.norm)).mean_distance(1)

    def best_error(self, size: int) -> float:
        """The least error of any predictor with `size` features.

        The error is convex and symmetric in the weights, so equal weights attain it.
        """
        size = min(inputs.whole("size", size), self.features)
        return distributions.best_rescaled_error(distributions.signs(size, 1 / float(self.norm)))


def _decimal(number: float) -> Fraction:
    return Fraction(str(number))


@dataclass(frozen=True)
class Optimum:
    """A predictor of least error, exactly: `weights` holds a tuple for each group.

    `unique` is True if the dual certificate shows that there is no other.

    >>> optimum = GroupedInstance(size=1, groups=9).optimum()
    >>> [str(weight) for (weight,) in optimum.weights], optimum.unique
    (['1/7', '1/7', '1/7', '1/7', '1/7', '1/7', '1/7', '2/7', '2/7'], True)
    """

    weights: tuple[tuple[Fraction, ...], ...]
    error: Fraction
    unique: bool


@dataclass(frozen=True, kw_only=True)
class GroupedInstance:
    """Section 4.2's distribution: `groups` groups of `size` noisy copies of a hidden sign.

    The hidden signs' correlations with y rise from 1/3 to 2/3. Features are listed group by group.

    >>> round(GroupedInstance(size=100, groups=100).last_group_error(), 4)
    0.3877
    """

    size: int
    groups: int

    def __post_init__(self) -> None:
        inputs.whole("size", self.size)
        inputs.whole("groups", self.groups, least=2)

    @property
    def features(self) -> int:
        return self.size * self.groups

    @property
    def _correlations(self) -> list[Fraction]:
        return [(1 + Fraction(i, self.groups - 1)) / 3 for i in range(self.groups)]

    @property
    def weights(self) -> Array:
        """The predictor of least squared error on the population, heaviest in the last group."""
        hidden, fidelity = np.array(self._correlations, dtype=float), float(FIDELITY)
        means = fidelity * hidden
        variances = fidelity**2 * (1 - hidden**2) + (1 - fidelity**2) / self.size
        totals = means / variances / (1 + (means**2 / variances).sum())
        return np.repeat(totals / self.size, self.size)

    def sample(self, count: int, *, rng: Seed = None) -> tuple[Array, Array]:
        """`count` independent points, as X and y."""
        rng = inputs.generator(rng)
        y = _signs(rng, 0, (inputs.whole("count", count),))
        hidden = _signs(rng, np.array(self._correlations, dtype=float), (count, self.groups))
        noise = _signs(rng, float(FIDELITY), (count, self.features))
        return np.repeat(y[:, None] * hidden, self.size, axis=1) * noise, y

    def error(self, weights: Any) -> float:
        """E|<weights, x> - y| by binomial sums, if the weights are few or have a common unit."""
        rows = inputs.vector("weights", weights, self.features).reshape(self.groups, self.size)
        return distributions.total(
            distributions.weighted_signs(row, float(FIDELITY)).flipped(float(correlation))
            for row, correlation in zip(rows, self._correlations, strict=True)
            if row.any()
        ).mean_distance(1)

    def last_group_error(self) -> float:
        """The least error of any re-weighting of the last group, which top-S selection keeps."""
        group = distributions.signs(self.size, float(FIDELITY))
        return distributions.best_rescaled_error(group.flipped(float(self._correlations[-1])))

    def optimum(self) -> Optimum:
        """Solve the linear program for the least absolute error, in rational arithmetic.

        No bound is put on the l1 norm. An optimum within the paper's bound of 3 is its optimum too.
        """
        if self.features > MOST_PROGRAM_FEATURES:
            raise InputError(
                f"the program has a row for each of 2^{self.features} points; "
                f"size * groups must be at most {MOST_PROGRAM_FEATURES}"
            )
        points, masses = grouped_points(self.size, FIDELITY, self._correlations)
        weights, error, unique = least_absolute_error(points, masses)
        rows = (weights[i : i + self.size] for i in range(0, self.features, self.size))
        return Optimum(tuple(map(tuple, rows)), error, unique)
