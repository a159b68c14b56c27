"""The table of laws: everything about objects that is taken from the textbooks.

A law is a function from terms to its guards and its conclusions. It says that wherever the guards
are defined and hold, each conclusion holds if it is defined. docs/laws.md lists them.
"""

from boundkit.objects.laws import (
    functions,
    logic,
    matrices,
    norms,
    probability,
    reals,
    small,
    sums,
    totals,
)
from boundkit.objects.laws.table import LAWS, Law

__all__ = [
    "LAWS",
    "Law",
    "functions",
    "logic",
    "matrices",
    "norms",
    "probability",
    "reals",
    "small",
    "sums",
    "totals",
]
