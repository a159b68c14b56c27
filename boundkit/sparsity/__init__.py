"""Sparsify linear predictors, with the guarantees of Shalev-Shwartz and Srebro (2008)."""

from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from boundkit.sparsity.estimator import Sparsifier as Sparsifier

# Sparsifier is public too, but is left out so that `import *` does not need scikit-learn.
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

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> Any:
        if name == "Sparsifier":
            from boundkit.sparsity.estimator import Sparsifier

            return Sparsifier
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
