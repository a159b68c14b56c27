"""Sparsify linear predictors, with the guarantees of Shalev-Shwartz and Srebro (2008)."""

from boundkit.arrays.losses import Loss
from boundkit.sparsity.guarantees import (
    Guarantee,
    error_floor,
    excess_bound,
    size_floor,
    size_needed,
)
from boundkit.sparsity.instances import GroupedInstance, Optimum, SpreadInstance
from boundkit.sparsity.khintchine import khintchine_ratio
from boundkit.sparsity.penalties import Penalty, Subdifferential
from boundkit.sparsity.procedure import Sparsified, sparsify
from boundkit.sparsity.trials import excess_sampler

__all__ = [
    "GroupedInstance",
    "Guarantee",
    "Loss",
    "Optimum",
    "Penalty",
    "Sparsified",
    "SpreadInstance",
    "Subdifferential",
    "error_floor",
    "excess_bound",
    "excess_sampler",
    "khintchine_ratio",
    "size_floor",
    "size_needed",
    "sparsify",
]
