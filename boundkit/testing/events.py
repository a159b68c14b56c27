"""Count the draws that fall in a tail, with their weights, where rounding must not break a tie."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boundkit.arrays.inputs import Array
from boundkit.errors import InputError
from boundkit.testing.simulation import Batch

RELATIONS = (">", ">=", "<", "<=")
# Values that agree with the threshold in this share of their digits may be ties, ...
SHARED_DIGITS = 0.75
# ... and they are if no other value comes within this many times that distance.
CLEARANCE = 1000
# A threshold of 0 has no digits, so this quantile of the values' sizes stands in for it.
TYPICAL = 0.9
ROUNDING = 1e-9  # by which a weight may pass its stated maximum


class Tally(NamedTuple):
    """For each threshold, sums over the draws in its tail."""

    trials: int
    weights: Array
    capped: Array  # of the weights, each cut off at the threshold's cap and divided by it
    squares: Array  # of those
    largest: float
    weighted: bool

    def join(self, other: Tally) -> Tally:
        if self.weighted != other.weighted:
            raise InputError("the sampler must return weights every time, or never")
        return Tally(
            self.trials + other.trials,
            self.weights + other.weights,
            self.capped + other.capped,
            self.squares + other.squares,
            max(self.largest, other.largest),
            self.weighted,
        )


@dataclass(frozen=True)
class Tails:
    """The events X `relation` t, for each of the `thresholds`."""

    thresholds: Array
    relation: str
    tie_width: float | None
    caps: Array
    caps_are_promised: bool

    def tally(self, batch: Batch) -> Tally:
        if self.caps_are_promised and batch.weights is None:
            raise InputError("max_weight is for a sampler that returns (values, weights)")
        sums = []
        for threshold, cap in zip(self.thresholds, self.caps, strict=True):
            inside = self._inside(batch, threshold)
            if batch.weights is None:
                sums.append([float(np.count_nonzero(inside))] * 3)
                continue
            weights = batch.weights[inside]
            if self.caps_are_promised and weights.max(initial=0) > cap * (1 + ROUNDING):
                raise InputError(
                    f"a draw with X {self.relation} {threshold:g} has the weight "
                    f"{weights.max():g}, above max_weight = {cap:g}"
                )
            capped = np.minimum(weights, cap) / cap
            sums.append([weights.sum(), capped.sum(), capped @ capped])
        weights, capped, squares = np.transpose(sums)
        values = batch.values
        weighted = batch.weights is not None
        return Tally(values.size, weights, capped, squares, float(values.max()), weighted)

    def _inside(self, batch: Batch, threshold: float) -> NDArray[np.bool_]:
        beyond = batch.values - threshold
        if self.relation in ("<", "<="):
            beyond = -beyond
        width = self.tie_width
        if width is None:
            width = _rounding_width(batch, threshold, np.abs(beyond))
        return beyond >= -width if self.relation in (">=", "<=") else beyond > width


def _rounding_width(batch: Batch, threshold: float, distances: Array) -> float:
    """How near the threshold a value counts as equal to it: 0.8 - 0.5 is 0.3, whatever a double is.

    Rounding leaves a tight cluster with nothing else near. A continuous variable that has mass so
    near the threshold has more a little further out, and then nothing counts as a tie.
    """
    scale = abs(threshold) or float(np.quantile(distances, TYPICAL))
    width = float(scale * batch.precision**SHARED_DIGITS)
    crowded = ((distances > width) & (distances <= CLEARANCE * width)).any()
    return 0 if crowded else width
