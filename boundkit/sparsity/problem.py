"""One predictor with its data, seen as the paper sees it: a mixture of signed features."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Matrix
from boundkit.arrays.losses import Loss, check_targets
from boundkit.errors import InputError


@dataclass(frozen=True)
class Problem:
    """Feature j is bounded by c_j, has mass |w_j| c_j, and gives the atom sign(w_j) x_j / c_j.

    With j drawn by mass, <w, x> is the total mass B times the mean atom. Atoms lie in [-1, 1], so
    their squares are safe at any scale of w. All but `expand` speak only of the `support`, the
    features of positive mass.
    """

    features: int
    support: NDArray[np.intp]
    weights: Array
    masses: Array
    norm: float
    X: Matrix | None
    y: Array | None
    loss: Loss
    intercept: float

    @classmethod
    def of(
        cls, w: Array, bounds: Array, X: Matrix | None, y: Any, loss: Loss, intercept: float = 0
    ) -> Problem:
        if y is not None:
            if X is None:
                raise InputError("y was given without X")
            y = inputs.vector("y", y, X.shape[0])
            check_targets(loss, y)
        with np.errstate(over="ignore"):
            masses = np.abs(w) * bounds
            norm = float(masses.sum())
        if not np.isfinite(norm):
            raise InputError("the l1 norm of w overflows; rescale the weights")
        support = np.flatnonzero(masses)
        if support.size < w.size:
            w, masses, X = w[support], masses[support], None if X is None else X[:, support]
        return cls(bounds.size, support, w, masses, norm, X, y, loss, intercept)

    @property
    def data(self) -> Matrix:
        if self.X is None:
            raise InputError("this method or guarantee is computed from data: give X")
        return self.X

    @cached_property
    def probabilities(self) -> Array:
        return self.masses / self.norm

    @cached_property
    def scales(self) -> Array:
        """The weight that turns each feature into its atom."""
        return self.weights / self.masses

    @cached_property
    def predictions(self) -> Array:
        return np.asarray(self.data @ self.weights)

    @cached_property
    def atoms(self) -> Matrix:
        """A column for each atom, a row for each point."""
        atoms = self.data * self.scales
        return atoms.tocsc() if inputs.is_sparse(atoms) else atoms

    @cached_property
    def mean_atom(self) -> Array:
        return np.asarray(self.atoms @ self.probabilities)

    @cached_property
    def variances(self) -> Array:
        """v(x) / B^2, the variance of one atom at each point."""
        if not inputs.is_sparse(self.atoms):
            return np.asarray((self.atoms - self.mean_atom[:, None]) ** 2 @ self.probabilities)
        second_moments = (self.atoms * self.atoms) @ self.probabilities
        return np.asarray(np.maximum(second_moments - self.mean_atom**2, 0))

    @cached_property
    def spread(self) -> float:
        """An upper bound on E|a_j - a_k| over all pairs of atoms, without visiting pairs."""
        atoms, mean, points = self.atoms, self.mean_atom, self.mean_atom.size
        from_zero = abs(atoms).sum(axis=0) / points
        squares = ((atoms * atoms).sum(axis=0) - 2 * (atoms.T @ mean) + mean @ mean) / points
        from_mean = np.sqrt(np.maximum(squares, 0))
        return min(float(np.sort(d)[-2:].sum()) for d in (from_zero, from_mean))

    @cached_property
    def _dense_loss(self) -> float:
        assert self.y is not None
        return float(self.loss(self.predictions + self.intercept, self.y).mean())

    def excess(self, deviations: Array) -> Array:
        """The mean loss added by moving the predictions, for each row of `deviations`.

        Without targets it is the most that any targets could give, by Lemma 2.
        """
        if self.y is not None:
            losses = self.loss(deviations + (self.predictions + self.intercept), self.y)
            excess = np.asarray(losses.mean(axis=-1) - self._dense_loss)
            if not np.isfinite(excess).all():
                raise InputError(f"the {self.loss.name} loss is not finite on these data")
            return excess
        if self.loss.lipschitz is None:
            raise InputError(f"measuring the {self.loss.name} loss needs y")
        return np.asarray(self.loss.lipschitz * np.abs(deviations).mean(axis=-1), dtype=float)

    def excess_of(self, weights: Array) -> float:
        return float(self.excess(self.data @ (weights - self.weights)))

    def expand(self, weights: Array) -> Array:
        """Weights on the support, as a vector over all features."""
        full = np.zeros(self.features)
        full[self.support] = weights
        return full
