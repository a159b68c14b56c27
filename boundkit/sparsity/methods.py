"""The four ways to choose few features. Each returns weights on the problem's support."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from boundkit.arrays.inputs import Array, dense
from boundkit.errors import InputError
from boundkit.sparsity.problem import Problem

ATTEMPTS = 1000
# A feature with less than this share of its squared length outside the chosen ones' span adds
# only rounding error to a fit.
DEPENDENT = 1e-12


def sample(problem: Problem, size: int, rng: np.random.Generator) -> Array:
    """Eq. 1: B times the mean of `size` atoms, drawn independently by mass."""
    shares = rng.multinomial(size, problem.probabilities) / size
    return np.asarray(shares * problem.norm * problem.scales)


def retry(
    problem: Problem, size: int, epsilon: float, rng: np.random.Generator
) -> tuple[Array, int]:
    """The first draw whose excess loss on the data is at most `epsilon`, and its number."""
    least = np.inf
    for attempt in range(1, ATTEMPTS + 1):
        weights = sample(problem, size, rng)
        least = min(least, problem.excess_of(weights))
        if least <= epsilon:
            return weights, attempt
    raise InputError(
        f"none of {ATTEMPTS} draws of size {size} came within epsilon = {epsilon:g}; the best "
        f"excess loss was {least:.4g}. Raise size or epsilon, or use method='greedy'"
    )


def greedy(problem: Problem, size: int, epsilon: float | None = None) -> Array:
    """Take `size` greedy steps, or stop once the excess loss on the data is within `epsilon`."""
    chosen = []
    for feature, residual in islice(_greedy_steps(problem), size):
        chosen.append(feature)
        if epsilon is not None and problem.excess(-residual) <= epsilon:
            break
    return refit(problem, np.array(chosen, dtype=np.intp))


def _greedy_steps(problem: Problem) -> Iterator[tuple[int, Array]]:
    """Derandomise Eq. 1, refitting by least squares at every step.

    Let f be the mean atom, g the fit after k - 1 steps, and V the mean variance of an atom. For a
    random atom a, (1 - 1/k) g + a/k has mean squared error (1 - 1/k)^2 |g - f|^2 + V/k^2, so by
    induction some atom gives V/k or less. Refitting can only help, and the atom taken is the one
    whose error is least after the refit.
    """
    atoms, residual = problem.atoms, problem.mean_atom
    lengths = (atoms * atoms).sum(axis=0)
    outside = lengths.copy()  # each atom's squared length outside the span so far
    basis = np.empty((0, residual.size))
    rounding = (8 * np.finfo(float).eps) ** 2 * (lengths @ problem.probabilities)
    while (fresh := np.flatnonzero(outside > DEPENDENT * lengths)).size:
        gains = (atoms.T @ residual)[fresh] ** 2 / outside[fresh]
        if gains.max() <= rounding:
            return
        feature = int(fresh[gains.argmax()])
        direction = dense(atoms[:, [feature]]).ravel()
        for _ in range(2):  # a second pass of Gram-Schmidt removes the first one's rounding
            direction = direction - (basis @ direction) @ basis
        direction /= np.linalg.norm(direction)
        basis = np.vstack([basis, direction])
        residual = residual - (direction @ residual) * direction
        outside -= (atoms.T @ direction) ** 2
        outside[feature] = 0
        yield feature, residual * problem.norm


def heaviest(problem: Problem, size: int) -> NDArray[np.intp]:
    """The `size` features of most mass; of equal ones, the earlier."""
    masses = problem.masses
    cut = np.partition(masses, -size)[-size]
    above = np.flatnonzero(masses > cut)
    return np.concatenate([above, np.flatnonzero(masses == cut)[: size - above.size]])


def keep(problem: Problem, chosen: NDArray[np.intp]) -> Array:
    weights = np.zeros_like(problem.weights)
    weights[chosen] = problem.weights[chosen]
    return weights


def refit(problem: Problem, chosen: NDArray[np.intp]) -> Array:
    """The weights on `chosen` whose predictions are nearest to w's, in least squares."""
    columns = dense(problem.data[:, chosen])
    # On one scale, so that lstsq does not mistake a small feature for a dependent one.
    sizes = np.abs(columns).max(axis=0)
    sizes[sizes == 0] = 1
    weights = np.zeros_like(problem.weights)
    weights[chosen] = np.linalg.lstsq(columns / sizes, problem.predictions, rcond=None)[0] / sizes
    return weights
