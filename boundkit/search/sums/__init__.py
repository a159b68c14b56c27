"""Sums, products and integrals: the three strategies by which the search reaches this package."""

from boundkit.search.sums.convergence import existence
from boundkit.search.sums.relations import relation
from boundkit.search.sums.undefined import contradiction

__all__ = ["contradiction", "existence", "relation"]
