"""Ways to choose few features of a mixture. Each gives weights on the mixture's support."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boundkit.arrays.inputs import Array, dense
from boundkit.sparsity.mixture import Mixture, scaled

# A feature with less than this share of its squared length outside the chosen ones' span adds
# only rounding error to a fit.
DEPENDENT = 1e-12
# Gains this close, in proportion, are equal but for rounding, and the earlier feature is taken.
TIED = 1e-9
# A residual this small beside the atoms is rounding error, and no feature is taken to fit it.
RESIDUAL_ROUNDING = 8 * np.finfo(float).eps


def sample(mixture: Mixture, size: int, rng: np.random.Generator) -> Array:
    """Eq. 1: B times the mean of `size` atoms, drawn independently by mass."""
    if mixture.support.size == 0:
        return mixture.weights
    shares = rng.multinomial(size, mixture.probabilities) / size
    return mixture.stored(shares * mixture.norm * (mixture.weights / mixture.masses))


def greedy_steps(mixture: Mixture) -> Iterator[tuple[int, Array]]:
    """Derandomise Eq. 1. Each step gives a feature, and the change in the scores after a refit.

    Let f be the mean atom, g the fit after k - 1 steps, and V the mean variance of an atom. For a
    random atom a, (1 - 1/k) g + a/k has mean squared error (1 - 1/k)^2 |g - f|^2 + V/k^2, so by
    induction some atom gives V/k or less. Refitting can only help, and the atom taken is the one
    whose error is least after the refit.
    """
    roots = np.sqrt(mixture.data.shares)  # they turn a weighted mean into a plain inner product
    atoms, residual = scaled(mixture.atoms, roots[:, None]), mixture.mean_atom * roots[:, None]
    lengths = (atoms * atoms).sum(axis=0)
    basis = roots[None] if mixture.refit_intercept else np.empty((0, roots.size))
    residual = residual - basis.T @ (basis @ residual)
    # Each atom's squared length outside the span so far.
    outside = lengths - ((atoms.T @ basis.T) ** 2).sum(axis=1)
    rounding = RESIDUAL_ROUNDING**2 * (lengths @ mixture.probabilities)
    while (fresh := np.flatnonzero(outside > DEPENDENT * lengths)).size:
        gains = ((atoms.T @ residual)[fresh] ** 2).sum(axis=1) / outside[fresh]
        if gains.max() <= rounding:
            return
        feature = int(fresh[np.argmax(gains >= (1 - TIED) * gains.max())])
        direction = dense(atoms[:, [feature]]).ravel()
        for _ in range(2):  # a second pass of Gram-Schmidt removes the first one's rounding
            direction = direction - (basis @ direction) @ basis
        direction /= np.linalg.norm(direction)
        basis = np.vstack([basis, direction])
        residual = residual - np.outer(direction, direction @ residual)
        outside -= (atoms.T @ direction) ** 2
        outside[feature] = 0
        yield feature, -mixture.norm * residual.T / roots


def heaviest(mixture: Mixture, size: int) -> NDArray[np.intp]:
    """The `size` features of most mass; of equal ones, the earlier."""
    masses = mixture.masses
    if size >= masses.size:
        return np.arange(masses.size)
    cut = np.partition(masses, -size)[-size]
    above = np.flatnonzero(masses > cut)
    return np.concatenate([above, np.flatnonzero(masses == cut)[: size - above.size]])


def keep(mixture: Mixture, chosen: NDArray[np.intp]) -> Array:
    weights = np.zeros_like(mixture.weights)
    weights[:, chosen] = mixture.weights[:, chosen]
    return weights


def refit(mixture: Mixture, chosen: NDArray[np.intp]) -> Array:
    """The weights on `chosen` whose scores are nearest to the mixture's, in least squares."""
    X, shares = mixture.data.X, mixture.data.shares
    columns, scores = dense(X[:, chosen]), X @ mixture.weights.T
    # On one scale, so that lstsq does not mistake a small feature for a dependent one.
    sizes = np.abs(columns).max(axis=0)
    sizes[sizes == 0] = 1
    columns = columns / sizes
    if mixture.refit_intercept:
        columns = np.column_stack([columns, np.ones(shares.size)])
    roots = np.sqrt(shares)[:, None]
    solution = np.linalg.lstsq(columns * roots, scores * roots, rcond=None)[0]
    weights = np.zeros_like(mixture.weights)
    weights[:, chosen] = solution[: chosen.size].T / sizes
    return mixture.stored(weights)
