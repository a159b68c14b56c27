"""What is known of the features: their names, the points that were seen, and their bounds."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Matrix
from boundkit.errors import InputError

Names: TypeAlias = list[Hashable] | None


def _labels(values: Any) -> Names:
    """The labels of a mapping or of a pandas Series."""
    return list(values.keys()) if hasattr(values, "keys") else None


def feature_names(w: Any, X: Any) -> Names:
    """The names that a model or a Series of weights gives the features, or else those of X."""
    names = list(w.feature_names_in_) if hasattr(w, "feature_names_in_") else _labels(w)
    if names is None or names == list(range(len(names))):  # a Series without names of its own
        return list(X.columns) if hasattr(X, "columns") else None
    check_columns(names, X)
    return names


def check_columns(names: Names, X: Any) -> None:
    """A data frame in another column order would be read as the wrong features."""
    if names is not None and hasattr(X, "columns") and list(X.columns) != names:
        raise InputError(f"X must have the columns that the predictor was fitted on: {names}")


@dataclass(frozen=True)
class Bounds:
    """Numbers c with |x_j| <= c_j. `from_data` says that they are only the largest sizes in X."""

    limits: Array
    from_data: bool = False

    @classmethod
    def of(cls, given: Any, X: Matrix | None, features: int, names: Names) -> Bounds:
        """Those given, else the paper's 1, unless X goes beyond it."""
        seen = None if X is None else largest_sizes(X)
        if given is None:
            if seen is not None and seen.max() > 1:
                return cls(seen, from_data=True)
            return cls(np.broadcast_to(1.0, features))
        limits = inputs.array("bounds", _in_order(given, features, names))
        if limits.ndim:
            limits = inputs.vector("bounds", limits, features)
        limits = np.broadcast_to(limits, features)
        if limits.min() < 0:
            raise InputError(
                f"bounds must be at least 0, but that of feature {limits.argmin()} is not"
            )
        if seen is not None and (broken := np.flatnonzero(seen > limits)).size:
            j = broken[0]
            raise InputError(f"column {j} of X reaches {seen[j]}, beyond its bound {limits[j]}")
        return cls(limits)

    def assumption(self, weights: Array) -> str:
        """What a guarantee for points other than those of X takes for granted."""
        low, high = self.limits.min(), self.limits.max()
        if self.from_data:
            return "the data are the rows of X, or have no feature beyond its largest size in X"
        if low == high:
            return f"every feature lies in [-{high:g}, {high:g}]"
        zeros = np.count_nonzero(weights[:, self.limits == 0].any(axis=0))
        always_zero = f", so {zeros} that had a weight can only be 0" if zeros else ""
        return f"every feature stays within its given bound{always_zero}"

    def require_for(self, weights: Array) -> None:
        """Refuse a weighted feature whose only bound is that X never shows it: other data may."""
        unseen = np.flatnonzero(weights.any(axis=0) & (self.limits == 0))
        if self.from_data and unseen.size:
            raise InputError(
                f"feature {unseen[0]} has a weight but is 0 throughout X ({unseen.size} such in "
                "all), so nothing bounds it on other data: give bounds, or use method='greedy', "
                "whose guarantee is for the rows of X"
            )


def largest_sizes(X: Matrix) -> Array:
    return inputs.dense(abs(X).max(axis=0)).ravel()


def _in_order(bounds: Any, features: int, names: Names) -> Any:
    """Labelled bounds in the order of the features, by their names or else by their numbers."""
    labels = _labels(bounds)
    if labels is None:
        return bounds
    values = bounds.values() if isinstance(bounds, Mapping) else bounds
    by_label = dict(zip(labels, values, strict=True))
    if len(by_label) < len(labels):
        raise InputError("bounds gives one label twice")
    if names is not None and all(name in by_label for name in names):
        return [by_label[name] for name in names]
    if set(labels) == set(range(features)):
        return [by_label[j] for j in range(features)]
    if names is None:
        raise InputError(
            "bounds has labels, but the features have no names to match them with: "
            "give X as a data frame, or bounds as an array in the order of the weights"
        )
    missing = next(name for name in names if name not in by_label)
    raise InputError(f"bounds has no entry for the feature {missing!r}")


@dataclass(frozen=True)
class Points:
    """The rows of X that count, each with its share of every mean, and each output's targets."""

    X: Matrix
    shares: Array
    targets: Array | None

    @classmethod
    def of(cls, X: Matrix, targets: Array | None, sample_weight: Any = None) -> Points:
        count = X.shape[0]
        if sample_weight is None:
            return cls(X, np.full(count, 1 / count), targets)
        weights = inputs.array("sample_weight", sample_weight)
        if weights.ndim:
            weights = inputs.vector("sample_weight", weights, count)
        weights = np.broadcast_to(weights, count)
        if weights.min() < 0 or not weights.any():
            raise InputError("sample_weight must have no negative weights, and not be all zero")
        rows = np.flatnonzero(weights)
        shares = weights[rows] / weights.max()
        return cls(X[rows], shares / shares.sum(), None if targets is None else targets[:, rows])
