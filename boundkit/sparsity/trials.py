"""Many runs of Eq. 1 at once, in blocks that fit a processor's cache."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array
from boundkit.arrays.losses import Loss
from boundkit.errors import InputError
from boundkit.sparsity.excess import OutputGroup
from boundkit.sparsity.fitted import is_model
from boundkit.sparsity.mixture import Mixture, scaled
from boundkit.sparsity.predictor import Predictor

# The numbers in the widest array of a block of trials. Small blocks reuse their memory, but a
# sparse product gains more from sharing the table's rows between many trials.
COUNTS_BLOCK, PRODUCTS_BLOCK = 2**14, 2**17
FEWEST_TRIALS = 8
BINOMIAL_COST = 8  # one binomial variate costs about this many single draws


def excess_sampler(
    w: Any, size: int, X: Any, y: Any = None, *, loss: str | Loss = "absolute", bounds: Any = None
) -> Callable[[np.random.Generator, int], Array]:
    """A sampler, for `boundkit.testing`, of the loss that Eq. 1 adds on the rows of X.

    Without `y` it is the mean distance between the sparse and the dense predictions, times the
    Lipschitz constant. Unlike `sparsify`, it draws even when `size` exceeds the number of weights.

    >>> sampler = excess_sampler([0.5, 0.5], 4, [[1, -1]])
    >>> sorted(set(sampler(np.random.default_rng(0), 1000).tolist()))
    [0.0, 0.5, 1.0]
    """
    if inputs.whole("size", size) > np.iinfo(np.int64).max:
        raise InputError(f"size must be below 2^63, not {size}")
    if X is None or is_model(w):
        raise InputError("excess_sampler needs a vector of weights, and X")
    predictor = Predictor.of(w, X, y, None, loss, bounds)
    (mixture,) = predictor.mixtures()
    (group,) = predictor.output_groups([mixture], 0)
    return _ExcessSampler(group, mixture, int(size))


class AliasTable:
    """Walker's method: a draw picks a cell uniformly, then its owner or its alias."""

    def __init__(self, probabilities: Array) -> None:
        cells = np.arange(probabilities.size)
        heights = probabilities * cells.size
        is_tall = heights >= min(1, heights.max())
        short, tall = cells[~is_tall], cells[is_tall]
        # Lay the short cells' deficits end to end, and the tall cells' surpluses beside them. A
        # tall cell fills each deficit that starts beside it, and the next one repays its overdraft.
        deficits = np.concatenate([[0], np.cumsum(1 - heights[short])])
        surpluses = np.cumsum(np.maximum(heights[tall] - 1, 0))
        aliases = cells.copy()
        aliases[short] = tall.take(np.searchsorted(surpluses, deficits[:-1], "right"), mode="clip")
        aliases[tall[:-1]] = tall[1:]
        heights[tall] = 1 + surpluses - deficits.take(deficits.searchsorted(surpluses), mode="clip")
        self.thresholds = cells + heights
        self.outcomes = np.column_stack([cells, aliases]).ravel()

    def draw(self, rng: np.random.Generator, shape: tuple[int, int]) -> NDArray[np.intp]:
        spots = rng.random(shape)
        spots *= self.thresholds.size
        cells = spots.astype(np.intp)
        aliased = spots >= self.thresholds.take(cells, mode="clip")
        cells *= 2
        cells += aliased
        return self.outcomes.take(cells, mode="clip")


class _ExcessSampler:
    """A class, not a closure, so that it can be sent to another process."""

    def __init__(self, group: OutputGroup, mixture: Mixture, size: int) -> None:
        self.group, self.mixture, self.size = group, mixture, size
        self.features, self.points = mixture.support.size, mixture.data.shares.size
        group.rise(np.zeros((1, self.points)))  # a loss that cannot be measured fails here
        if not self.features:
            return
        self.alias = AliasTable(mixture.probabilities)
        atoms = scaled(mixture.atoms, mixture.directions[0])
        if inputs.is_sparse(atoms):
            self.table = atoms.T.tocsr()
            return
        # Centred, the table's rounding is relative to the deviations and not to the predictions.
        atoms -= mixture.mean_atom
        self.table = np.ascontiguousarray(atoms.T)

    def __call__(self, rng: np.random.Generator, count: int) -> Array:
        excess = np.zeros(count)
        if self.features:
            draws = min(self.size, BINOMIAL_COST * self.features)
            room = COUNTS_BLOCK if self.size > self.features else PRODUCTS_BLOCK
            block = max(FEWEST_TRIALS, room // max(draws, self.points))
            for start in range(0, count, block):
                sums = inputs.dense(self._sums(rng, min(block, count - start)))
                deviations = sums * (self.mixture.norm / self.size)
                if inputs.is_sparse(self.table):  # centring would have filled it in
                    deviations -= self.mixture.norm * self.mixture.mean_atom.T
                excess[start : start + block] = self.group.rise(deviations[:, None])
        return excess

    def _sums(self, rng: np.random.Generator, trials: int) -> Any:
        """For each trial, the sum of `size` random rows of the table."""
        size, features = self.size, self.features
        if size > BINOMIAL_COST * features:
            counts = rng.multinomial(size, self.mixture.probabilities, trials)
            return counts.astype(float) @ self.table
        drawn = self.alias.draw(rng, (trials, size))
        if size > features:
            drawn += features * np.arange(trials)[:, None]
            counts = np.bincount(drawn.ravel(), minlength=trials * features)
            return counts.reshape(trials, features).astype(float) @ self.table
        from scipy.sparse import csr_array

        ones, starts = np.ones(drawn.size), np.arange(0, drawn.size + 1, size)
        counts = csr_array((ones, drawn.ravel(), starts), shape=(trials, features))
        # By columns, a row of the table is read once for all the trials that drew it.
        return (counts.tocsc() if drawn.size > features else counts) @ self.table
