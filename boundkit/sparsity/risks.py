"""The number that a guarantee is about: a loss at each point, averaged over the points."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from boundkit.arrays.inputs import Array
from boundkit.arrays.losses import Loss
from boundkit.errors import InputError


@dataclass(frozen=True)
class Risk:
    """The mean of `losses(scores, targets)`, whose last two axes are outputs and points.

    Each output has a risk of its own, unless the loss is `joint`: then it gives one row for all of
    them, and `lipschitz` is for the Euclidean distance between their scores.

    A `rooted` risk is the root mean square of the losses. The squared error has no Lipschitz
    constant, but by Minkowski's inequality its root rises by at most the root mean square of the
    change in the scores. So the bounds of this package, which hold for that distance, cover it.
    """

    name: str
    losses: Callable[[Array, Array], Array]
    lipschitz: float | None
    rooted: bool = False
    joint: bool = False

    @classmethod
    def of(cls, loss: Loss) -> Risk:
        return cls(f"{loss.name} loss", loss, loss.lipschitz)

    @property
    def slope(self) -> float:
        """The Lipschitz constant, for a bound that cannot do without one."""
        if self.lipschitz is None:
            raise InputError(
                f"the {self.name} has no Lipschitz constant, and the guarantee needs one; use a "
                "loss that has, or have this one measured: give X and y, with method 'greedy', "
                "with 'largest' and a size, or with 'retry' and both size and epsilon"
            )
        return self.lipschitz

    def value(self, scores: Array, targets: Array, shares: Array) -> Array:
        """The risk of each output, where each point has its share of the mean."""
        return self._mean(self.losses(scores, targets), shares)

    def worst_rise(self, changes: Array, shares: Array) -> Array:
        """For each output, a bound on what `changes` of the scores add, whatever the targets."""
        if self.lipschitz is None:
            raise InputError(f"measuring the {self.name} needs y")
        distances = np.abs(changes)
        if self.joint:
            distances = np.hypot.reduce(distances, axis=-2, keepdims=True)
        return self.lipschitz * self._mean(distances, shares)

    def _mean(self, losses: Array, shares: Array) -> Array:
        return np.asarray(np.sqrt(losses**2 @ shares) if self.rooted else losses @ shares)

    def __str__(self) -> str:
        if self.lipschitz is None:
            return f"the {self.name}"
        argument = "the prediction"
        if self.rooted:
            argument = "the root mean square of the predictions"
        if self.joint:
            argument = "the vector of scores"
        return f"the {self.name}, which is {self.lipschitz:.4g}-Lipschitz in {argument}"
