"""The bounds of "Low ℓ1-Norm and Guarantees on Sparsifiability", derived with SymPy.

The paper is by Shai Shalev-Shwartz and Nathan Srebro (2008). Each result here is computed, on first
use, from `Premises` and the results before it. Nothing here is trusted: proofs/sparsifiability.py
has the kernel check each step, and compares the outcome with what the paper prints.

>>> import sympy
>>> theorem1().lemma3
4*sqrt(2)*B/sqrt(S)
>>> theorem1(Premises(feature_bound=sympy.Integer(3))).lemma3
12*sqrt(2)*B/sqrt(S)
"""

from boundkit.sparsity.derivations.algebra import rounded_up, size_for
from boundkit.sparsity.derivations.complex_noise import shifted_disc
from boundkit.sparsity.derivations.khintchine import lemma4
from boundkit.sparsity.derivations.lower import groups, theorem2
from boundkit.sparsity.derivations.premises import (
    B,
    Premises,
    S,
    V,
    a,
    alpha,
    delta,
    deviation,
    eps,
    lam,
    spread,
)
from boundkit.sparsity.derivations.programs import program
from boundkit.sparsity.derivations.upper import coefficient, lemma5, theorem1

__all__ = [
    "B",
    "Premises",
    "S",
    "V",
    "a",
    "alpha",
    "coefficient",
    "delta",
    "deviation",
    "eps",
    "groups",
    "lam",
    "lemma4",
    "lemma5",
    "program",
    "rounded_up",
    "shifted_disc",
    "size_for",
    "spread",
    "theorem1",
    "theorem2",
]
