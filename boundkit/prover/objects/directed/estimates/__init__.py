"""The usual estimates of one term, each by one law. Which are of use is for the caller to see."""

from boundkit.prover.objects.directed.estimates import functions, norms, tails, totals
from boundkit.prover.objects.directed.estimates.table import Aim, features

__all__ = ["Aim", "features", "functions", "norms", "tails", "totals"]
