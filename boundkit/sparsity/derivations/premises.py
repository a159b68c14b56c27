"""What the paper assumes or chooses, and the symbols in which the results are written."""

# SymPy numbers are immutable, and so safe as defaults.
# ruff: noqa: RUF009

from __future__ import annotations

from dataclasses import dataclass

import sympy as sp

B = sp.Symbol("B", positive=True)  # the ℓ1 norm of the dense predictor
S = sp.Symbol("S", positive=True)  # the number of draws, or of features kept
V = sp.Symbol("V", positive=True)  # E v(x), where v(x) is the variance of one draw's prediction
a = sp.Symbol("a", positive=True)  # Lemma 5's scale; in §4, a feature's correlation with the label
alpha = sp.Symbol("alpha", real=True)  # the lesser probability of a biased bit
delta = sp.Symbol("delta", positive=True)  # the probability of failure
deviation = sp.Symbol("deviation", positive=True)  # E √v(x)
eps = sp.Symbol("eps", positive=True)  # the error allowed
lam = sp.Symbol("lambda", positive=True)  # the Lipschitz constant of the loss
n = sp.Symbol("n", positive=True)  # the number of features, or of groups
spread = sp.Symbol("Delta", positive=True)  # the most that two signed features differ, on average
t = sp.Symbol("t", positive=True)  # the threshold of a tail bound

c, rho, x = sp.symbols("c rho x", real=True)
i = sp.Symbol("i", integer=True)


@dataclass(frozen=True)
class Premises:
    """The inputs of the paper's argument. Every other number is computed from these."""

    feature_bound: sp.Rational = sp.S.One  # ‖x‖∞
    tails: int = 2  # the paper uses the two-sided forms of McDiarmid's and Hoeffding's inequalities
    head_terms: int = 5  # how much of Lemma 5's series is summed term by term
    least_bias: sp.Rational = sp.Rational(1, 20)  # Lemma 4's range of P(x = 1)
    khintchine_base: sp.Rational = sp.Rational(1, 5)  # what Lemma 4 asserts
    disc_centre: sp.Rational = sp.Rational(-1, 36)  # the one choice in our own proof of Lemma 4
    least_norm: sp.Rational = sp.Integer(2)  # Theorem 2 has B above this ...
    largest_error: sp.Rational = sp.Rational(1, 10)  # ... and ε at most this
    weakest_group: sp.Rational = sp.Rational(1, 3)  # §4.2: E(z₁y) ...
    strongest_group: sp.Rational = sp.Rational(2, 3)  # ... and E(zₙy)
    copy_agreement: sp.Rational = sp.Rational(7, 8)  # §4.2: P(xᵢⱼ = zᵢ)


PAPER = Premises()
