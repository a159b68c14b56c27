"""A predictor as the paper sees it: a mixture of signed features."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Matrix
from boundkit.errors import InputError
from boundkit.sparsity.features import Points

# A variance is a difference of two moments, so it is raised by this share of the larger.
CANCELLATION = 4 * np.finfo(float).eps


@dataclass(frozen=True)
class Mixture:
    """One or more outputs that are to keep the same features. `weights` has a row for each.

    Feature j is bounded by c_j, has the mass ‖w_j‖ c_j, and gives the atom w_j x_j / (‖w_j‖ c_j).
    For one output that is sign(w_j) x_j / c_j. With j drawn by mass, the scores are the total mass
    B times the mean atom. Atoms lie in the unit ball, so their squares are safe at any scale of w.
    Everything here speaks only of the `support`, the features of positive mass.
    """

    outputs: slice
    support: NDArray[np.intp]
    weights: Array
    intercepts: Array
    limits: Array
    masses: Array
    norm: float
    points: Points | None
    dtype: np.dtype[Any]  # in which new weights will be stored
    refit_intercept: bool

    @classmethod
    def of(
        cls,
        outputs: slice,
        weights: Array,
        intercepts: Array,
        limits: Array,
        points: Points | None,
        dtype: Any = float,
        refit_intercept: bool = False,
    ) -> Mixture:
        weights = weights[outputs]
        with np.errstate(over="ignore"):
            masses = _lengths(weights) * limits
            norm = float(masses.sum())
        if not np.isfinite(norm):
            raise InputError("the l1 norm of w overflows; rescale the weights")
        support = np.flatnonzero(masses)
        if support.size < masses.size:
            weights, limits, masses = weights[:, support], limits[support], masses[support]
            if points is not None:
                points = Points(points.X[:, support], points.shares, None)
        return cls(
            outputs=outputs,
            support=support,
            weights=weights,
            intercepts=intercepts[outputs],
            limits=limits,
            masses=masses,
            norm=norm,
            points=points,
            dtype=np.dtype(dtype),
            refit_intercept=refit_intercept,
        )

    @property
    def data(self) -> Points:
        assert self.points is not None, "a method that works on data was given none"
        return self.points

    @cached_property
    def probabilities(self) -> Array:
        return self.masses / self.norm

    @cached_property
    def atoms(self) -> Matrix:
        """x_j / c_j, with a row for each point. An atom is that times its direction."""
        return scaled(self.data.X, 1 / self.limits)

    @cached_property
    def directions(self) -> Array:
        """A unit vector for each feature."""
        return self.weights / _lengths(self.weights)

    @cached_property
    def mean_atom(self) -> Array:
        """A row for each point, a column for each output."""
        return np.asarray(self.atoms @ (self.directions * self.probabilities).T)

    @cached_property
    def _variances(self) -> Array:
        """v(x) / B^2, the variance of one atom at each point."""
        second_moments = (self.atoms * self.atoms) @ self.probabilities
        variances = np.maximum(second_moments - (self.mean_atom**2).sum(axis=1), 0)
        return np.asarray(variances + CANCELLATION * second_moments)

    @property
    def variance(self) -> float:
        return float(self.data.shares @ self._variances)

    def deviation(self, *, in_mean_square: bool) -> float:
        """The standard deviation of one atom, averaged over the points."""
        if in_mean_square:
            return float(np.sqrt(self.variance))
        return float(self.data.shares @ np.sqrt(self._variances))

    def spread(self, *, in_mean_square: bool) -> float:
        """An upper bound on the average distance between any two atoms, without visiting pairs."""
        atoms, mean, shares = self.atoms, self.mean_atom, self.data.shares
        squares = shares @ (atoms * atoms)
        from_zero = np.sqrt(squares) if in_mean_square else shares @ abs(atoms)
        products = ((atoms.T @ (mean * shares[:, None])) * self.directions.T).sum(axis=1)
        gaps = squares - 2 * products + shares @ (mean**2).sum(axis=1)
        from_mean = np.sqrt(np.maximum(gaps, 0) + CANCELLATION * squares)
        return min(float(np.sort(d)[-2:].sum()) for d in (from_zero, from_mean))

    @property
    def rounding_unit(self) -> float:
        """How much storing a weight can change it, in proportion, beyond what a double does."""
        return 0.0 if self.dtype == np.float64 else float(np.finfo(self.dtype).eps)

    def stored(self, weights: Array) -> Array:
        return weights.astype(self.dtype, copy=False).astype(float, copy=False)

    def rounding(self, weights: Array) -> float:
        """How far the scores can have moved when these refitted weights were stored."""
        size = _lengths(weights) @ self.limits
        if self.refit_intercept:
            size += np.abs(self.intercepts_for(weights)).sum()
        return self.rounding_unit * float(size)

    def intercepts_for(self, weights: Array) -> Array:
        """If they are refitted, the intercepts that leave the mean scores as they were."""
        if not self.refit_intercept:
            return self.intercepts
        means = self.data.shares @ self.data.X
        return self.stored(self.intercepts + (self.weights - weights) @ means)

    def changes(self, weights: Array) -> Array:
        """What new weights add to the scores, with a row for each output."""
        shifts = self.intercepts_for(weights) - self.intercepts
        return np.asarray(self.data.X @ (weights - self.weights).T + shifts).T


def _lengths(weights: Array) -> Array:
    """The Euclidean length of each column, with no square that could overflow."""
    return np.asarray(np.hypot.reduce(np.abs(weights), axis=0))


def scaled(matrix: Matrix, factors: Array) -> Matrix:
    """The product entry by entry, with broadcasting. Sparse data stays sparse."""
    product = matrix * factors
    return product.tocsc() if inputs.is_sparse(product) else product
