"""The loss that sparsifying adds to a group of outputs, measured or bounded."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundkit.arrays.inputs import Array
from boundkit.errors import InputError
from boundkit.sparsity.features import Points
from boundkit.sparsity.mixture import Mixture
from boundkit.sparsity.risks import Risk


@dataclass(frozen=True)
class OutputGroup:
    """The `outputs` of a predictor that share a loss or their features.

    `mixtures` are the parts of them that have too many features. There are several only if one
    loss spans outputs that each choose their own.
    """

    outputs: slice
    mixtures: list[Mixture]
    weights: Array  # of the whole predictor, as are the intercepts
    intercepts: Array
    points: Points | None
    risk: Risk

    @cached_property
    def _scores(self) -> Array:
        assert self.points is not None
        scores = self.points.X @ self.weights[self.outputs].T + self.intercepts[self.outputs]
        return np.asarray(scores).T

    def _risks(self, scores: Array) -> Array:
        assert self.points is not None and self.points.targets is not None
        with np.errstate(over="ignore", invalid="ignore"):
            risks = self.risk.value(scores, self.points.targets[self.outputs], self.points.shares)
        if not np.isfinite(risks).all():
            raise InputError(f"the {self.risk.name} is not finite on these data")
        return risks

    @cached_property
    def _dense_risks(self) -> Array:
        return self._risks(self._scores)

    def rise(self, changes: Array) -> Array:
        """The loss that changes of the scores add; the largest, if each output has its own.

        The last two axes of `changes` are outputs and points. Without targets this is a bound for
        any targets, by Lemma 2.
        """
        assert self.points is not None
        if self.points.targets is None:
            rises = self.risk.worst_rise(changes, self.points.shares)
        else:
            rises = self._risks(self._scores + changes) - self._dense_risks
        return np.asarray(rises.max(axis=-1))

    def excess_after(self, changes: Iterable[Array]) -> float:
        """The loss that is added, given the changes of each mixture's scores."""
        whole = np.zeros_like(self._scores)
        for mixture, change in zip(self.mixtures, changes, strict=True):
            first = mixture.outputs.start - self.outputs.start
            whole[first : first + len(change)] = change
        return float(self.rise(whole))

    def excess(self, weights: list[Array]) -> float:
        """The loss that is added, given new weights for each mixture."""
        return self.excess_after(m.changes(w) for m, w in zip(self.mixtures, weights, strict=True))

    def excess_bound(self, distances: Iterable[float]) -> float:
        """A bound on the loss that is added, given how far each mixture's scores move.

        For several mixtures the distances must be root mean squares, whose squares add.
        """
        return self.risk.slope * math.hypot(*distances)
