"""Theorem 1 and its lemmas: how little loss random sampling adds."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import sympy as sp

from boundkit.sparsity.derivations.algebra import gaussian_tail, rounded_up, solved
from boundkit.sparsity.derivations.premises import (
    PAPER,
    B,
    Premises,
    S,
    V,
    a,
    delta,
    deviation,
    i,
    lam,
    spread,
    t,
    x,
)


@dataclass(frozen=True)
class Lemma5:
    """From a Gaussian tail of scale `a` to a mean of at most `constant * a`."""

    premises: Premises

    @cached_property
    def tail(self) -> sp.Expr:
        """The hypothesis: a bound on P(|X - x'| > t)."""
        return self.premises.tails * sp.exp(-(t**2) / a**2)

    @cached_property
    def slice(self) -> sp.Expr:
        """tᵢ P(|X - x'| > tᵢ₋₁) at tᵢ = ai, at most."""
        return a * i * self.tail.subs(t, a * (i - 1))

    @cached_property
    def term(self) -> sp.Expr:
        return self.slice / (self.premises.tails * a)

    @cached_property
    def series(self) -> sp.Expr:
        return sp.Sum(self.term, (i, 1, sp.oo))

    @cached_property
    def head(self) -> sp.Expr:
        return sp.Sum(self.term, (i, 1, self.premises.head_terms))

    @cached_property
    def rest(self) -> sp.Expr:
        return sp.Sum(self.term, (i, self.premises.head_terms + 1, sp.oo))

    @cached_property
    def integral(self) -> sp.Expr:
        """What the paper compares the rest of the series with."""
        return sp.Integral(self.term.subs(i, x), (x, self.premises.head_terms, sp.oo))

    @cached_property
    def integral_value(self) -> sp.Expr:
        return gaussian_tail(self.term.subs(i, x + 1), x, sp.Integer(self.premises.head_terms - 1))

    @cached_property
    def constant(self) -> sp.Expr:
        """The paper's constant: the series, rounded up to a whole number, once for each tail."""
        head = sum(self.term.subs(i, k + 1) for k in range(self.premises.head_terms))
        return self.premises.tails * rounded_up(head + self.integral_value)

    @cached_property
    def crossing(self) -> sp.Expr:
        """The t, in units of `a`, below which the tail bound exceeds 1 and so says nothing."""
        return solved(self.tail.subs(a, 1), sp.S.One, t)

    @cached_property
    def sharp_integral(self) -> sp.Expr:
        """∫ min(1, tail) dt, in units of `a`; a variable with just that tail attains it."""
        return self.crossing + sp.Integral(self.tail.subs({a: 1, t: x}), (x, self.crossing, sp.oo))

    @cached_property
    def sharp(self) -> sp.Expr:
        return self.crossing + gaussian_tail(self.tail.subs({a: 1, t: x}), x, self.crossing)


def bounded_differences(difference: sp.Expr) -> sp.Expr:
    """McDiarmid's bound on one tail at t, where each of S draws moves the value by `difference`.

    For a mean of independent draws this is Hoeffding's inequality.
    """
    return sp.exp(-2 * t**2 / (S * difference**2))


@cache
def _quantile(difference: sp.Expr, tails: int) -> sp.Expr:
    """The t at which McDiarmid's bound is δ."""
    held = sp.Dummy(positive=True)  # keeps log(2/δ) in one piece
    exponent = sp.log(bounded_differences(difference))
    return solved(exponent, -held, t).subs(held, sp.log(tails / delta))


@dataclass(frozen=True)
class Theorem1:
    """Bounds on the excess loss of Eq. 1's predictor that hold with probability 1 - δ."""

    premises: Premises

    @cached_property
    def reach(self) -> sp.Expr:
        """The most that one draw's prediction, B·x_r, can be in size."""
        return B * self.premises.feature_bound

    @cached_property
    def step(self) -> sp.Expr:
        """How far one draw of S can move the prediction: from -reach to reach."""
        return 2 * self.reach / S

    @cached_property
    def difference(self) -> sp.Expr:
        """How far one draw can move the expected loss."""
        return lam * self.step

    @cached_property
    def mcdiarmid(self) -> sp.Expr:
        return self.premises.tails * bounded_differences(self.difference)

    @cached_property
    def lemma1(self) -> sp.Expr:
        """Eq. 3: how far the expected loss strays above its mean."""
        return _quantile(self.difference, self.premises.tails)

    @cached_property
    def one_sided(self) -> sp.Expr:
        """The same from the upper tail alone, which is all that the theorem needs."""
        return _quantile(self.difference, 1)

    @cached_property
    def hoeffding(self) -> sp.Expr:
        return self.premises.tails * bounded_differences(self.step)

    @cached_property
    def scale(self) -> sp.Expr:
        """The `a` at which Lemma 5's hypothesis is Hoeffding's inequality."""
        hypothesis = lemma5(self.premises).tail
        return solved(sp.log(hypothesis).expand(), sp.log(self.hoeffding).expand(), a)

    @cached_property
    def lemma3(self) -> sp.Expr:
        """Eq. 5: a bound on the mean absolute change in a prediction."""
        return lemma5(self.premises).constant * self.scale

    @cached_property
    def unit(self) -> sp.Expr:
        """The factor in front of the theorem's bracket."""
        return lam * self.scale

    @cached_property
    def bracket(self) -> sp.Expr:
        """Eqs. 3 to 5 combined, over `unit`."""
        return self.lemma1 / self.unit + lam * self.lemma3 / self.unit

    @cached_property
    def proof(self) -> sp.Expr:
        """The bound that the proof reaches, before it is tidied."""
        return self.unit * self.bracket

    @cached_property
    def offset(self) -> sp.Expr:
        """What is left in the bracket once √log(1/δ) is split off; most at δ = 1."""
        return (self.bracket - self.one_sided / self.unit).subs(delta, 1)

    @cached_property
    def paper(self) -> sp.Expr:
        """The bound as the theorem states it."""
        return self.unit * (self.one_sided / self.unit + rounded_up(self.offset))

    @cached_property
    def greedy(self) -> sp.Expr:
        """The RMS change in a prediction: S independent draws, each of variance V, are averaged.

        The greedy rule does at least as well as this average at each draw.
        """
        return sp.sqrt(S * V * (1 / S) ** 2)

    @cached_property
    def mean_excess(self) -> sp.Expr:
        """Lemma 2, then Jensen's inequality."""
        return lam * self.greedy

    @cached_property
    def lemma3_sharp(self) -> sp.Expr:
        """A draw's variance is at most its reach squared."""
        return self.greedy.subs(V, self.reach**2)

    @cached_property
    def variance_aware(self) -> sp.Expr:
        """Lemma 2 at each x, and one tail of McDiarmid with the differences of this very w."""
        mean = self.mean_excess.subs(V, deviation**2)
        return sp.factor_terms(mean + _quantile(lam * B * spread / S, 1))

    @cached_property
    def sharp(self) -> sp.Expr:
        """The variance-aware bound in its worst case."""
        worst = {deviation: self.reach, spread: self.step * S / B}
        return sp.factor_terms(self.variance_aware.subs(worst))

    @cached_property
    def markov(self) -> sp.Expr:
        """Markov's inequality on the squared change, in place of McDiarmid's."""
        return lam * solved(self.greedy**2 / t**2, delta, t)


def coefficient(bound: sp.Expr, failure: sp.Expr) -> sp.Expr:
    """The K in bound = K·λB/√S, at δ = `failure`."""
    return (bound * sp.sqrt(S) / (lam * B)).subs(delta, failure)


_lemma5, _theorem1 = cache(Lemma5), cache(Theorem1)


def lemma5(premises: Premises = PAPER) -> Lemma5:
    """The constants of Lemma 5.

    >>> lemma5().constant, lemma5().sharp.n(10)
    (4, 1.256227608)
    """
    return _lemma5(premises)


def theorem1(premises: Premises = PAPER) -> Theorem1:
    """The bounds of Theorem 1 and its lemmas.

    >>> theorem1().paper
    sqrt(2)*B*lambda*(sqrt(log(1/delta)) + 5)/sqrt(S)
    """
    return _theorem1(premises)
