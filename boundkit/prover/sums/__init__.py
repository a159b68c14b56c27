"""Sums, products and integrals: the three strategies by which the search reaches this package."""

from boundkit.prover.sums.convergence import existence
from boundkit.prover.sums.relations import relation
from boundkit.prover.sums.undefined import contradiction

__all__ = ["contradiction", "existence", "relation"]
