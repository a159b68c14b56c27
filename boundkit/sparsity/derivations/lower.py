"""Theorem 2 and the example of §4.2: how many features are needed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import sympy as sp

from boundkit.sparsity.derivations.algebra import (
    moment,
    rounded_up,
    sign_with,
    size_for,
    solved,
    vertex,
)
from boundkit.sparsity.derivations.khintchine import affine_kurtosis
from boundkit.sparsity.derivations.premises import PAPER, B, Premises, S, a, eps, i, n, rho, t


@dataclass(frozen=True)
class Theorem2:
    """n features that, given the label y, are independent and have correlation `a` with it.

    By symmetry everything is conditioned on y = 1.
    """

    premises: Premises

    @cached_property
    def agreement(self) -> sp.Expr:
        """P(xᵢ = y)."""
        return solved(moment(sign_with(t)), a, t)

    @cached_property
    def variance(self) -> sp.Expr:
        feature = sign_with(self.agreement)
        return moment(feature, 2) - moment(feature) ** 2

    @cached_property
    def weight(self) -> sp.Expr:
        """The equal weight that makes the dense predictor's mean the label."""
        return solved(n * t * a, sp.S.One, t)

    @cached_property
    def dense_variance(self) -> sp.Expr:
        return n * self.weight**2 * self.variance

    @cached_property
    def quadratic(self) -> sp.Expr:
        """The least squared error of S weights that sum to ρ: they are equal, by Cauchy–Schwarz."""
        return S * (rho / S) ** 2 * self.variance + (a * rho - 1) ** 2

    @cached_property
    def minimum(self) -> tuple[sp.Expr, sp.Expr]:
        """The minimising ρ, and the squared error there."""
        return vertex(self.quadratic, rho)

    @cached_property
    def correlation(self) -> sp.Expr:
        """The `a` at which the dense predictor has ℓ1 norm B."""
        return solved(n * self.weight, B, a)

    @cached_property
    def squared_error(self) -> sp.Expr:
        """The least squared error of any S features."""
        return 1 / sp.apart(sp.factor(1 / self.minimum[1].subs(a, self.correlation)), S).collect(S)

    def floor_with(self, base: sp.Expr) -> sp.Expr:
        """Eq. 7, given that E|Q| ≥ base·‖Q‖₂ for affine Q."""
        return base / sp.sqrt(1 / self.squared_error)

    def divisor_with(self, base: sp.Expr) -> sp.Expr:
        """The least K with S ≥ B²/(Kε²), which the least B and the largest ε decide."""
        corner = {B: self.premises.least_norm, eps: self.premises.largest_error}
        return (B**2 / (eps**2 * size_for(self.floor_with(base)))).subs(corner)

    @cached_property
    def floor(self) -> sp.Expr:
        return self.floor_with(self.premises.khintchine_base)

    @cached_property
    def size(self) -> sp.Expr:
        """The theorem's bound on the number of features."""
        return B**2 / (rounded_up(self.divisor_with(self.premises.khintchine_base)) * eps**2)

    @cached_property
    def least_bias(self) -> sp.Expr:
        """How biased a feature can be; far less so than Lemma 4 allows."""
        return 1 - self.agreement.subs(a, self.correlation).subs(B, self.premises.least_norm)

    @cached_property
    def kurtosis(self) -> sp.Expr:
        """A short bound on E Q⁴/(E Q²)² for the residual Q, which is affine."""
        return rounded_up(affine_kurtosis(self.least_bias).n(30), 1)

    @cached_property
    def floor_sharp(self) -> sp.Expr:
        """Eq. 7 from that kurtosis and Eq. 8, without Lemma 4."""
        return self.floor_with(1 / sp.sqrt(self.kurtosis))

    @cached_property
    def divisor_sharp(self) -> sp.Expr:
        return rounded_up(self.divisor_with(1 / sp.sqrt(self.kurtosis)), 2)

    @cached_property
    def size_sharp(self) -> sp.Expr:
        return B**2 / (self.divisor_sharp * eps**2)


@dataclass(frozen=True)
class Groups:
    """§4.2: n groups of noisy copies of latent signs zᵢ, each better than the one before."""

    premises: Premises

    @cached_property
    def fidelity(self) -> sp.Expr:
        """The correlation of a feature with its latent sign."""
        return moment(sign_with(self.premises.copy_agreement))

    def latent(self, position: sp.Expr) -> sp.Expr:
        """E(zy) for a group `position` of the way from the first to the last."""
        first, last = self.premises.weakest_group, self.premises.strongest_group
        return first + position * (last - first)

    @cached_property
    def correlation(self) -> sp.Expr:
        """E(xy) for a feature of group i."""
        return self.fidelity * self.latent((i - 1) / (n - 1))

    @cached_property
    def weight(self) -> sp.Expr:
        """The weight on one feature of each group that makes the predictor's mean the label."""
        ends = self.correlation.subs(i, 1) + self.correlation.subs(i, n)  # an arithmetic series
        return solved(t * n * ends / 2, sp.S.One, t)

    def variance_with(self, correlation: sp.Expr) -> sp.Expr:
        return self.weight**2 * sp.Sum(1 - correlation**2, (i, 1, n))

    @cached_property
    def variance_bound(self) -> sp.Expr:
        """Every feature varies at most as much as those of the first group."""
        return n * self.weight**2 * (1 - self.correlation.subs(i, 1) ** 2)

    @cached_property
    def variance_sharp(self) -> sp.Expr:
        """The variance for many groups, when the sum becomes an integral; fewer have less."""
        spread = sp.Poly(1 - (self.fidelity * self.latent(t)) ** 2, t).integrate()
        return n * self.weight**2 * spread.eval(1)

    @cached_property
    def covariance(self) -> sp.Expr:
        """Of two features of the last group, given the label."""
        return self.fidelity**2 - self.correlation.subs(i, n) ** 2

    @cached_property
    def quadratic(self) -> sp.Expr:
        """A lower bound on the squared error of weights on the last group that sum to ρ."""
        return self.covariance * rho**2 + (self.correlation.subs(i, n) * rho - 1) ** 2

    @cached_property
    def squared_error(self) -> sp.Expr:
        return vertex(self.quadratic, rho)[1]

    @cached_property
    def floor(self) -> sp.Expr:
        """Lemma 4 at degree two: the mean absolute error of the last group alone, at least."""
        return self.premises.khintchine_base**2 * sp.sqrt(self.squared_error)

    def pair_error(self, first: sp.Expr, second: sp.Expr, rest: sp.Expr) -> sp.Expr:
        """The mean of |first·u + second·v + rest| over two features' independent noise signs."""
        pairs = product(sign_with(self.premises.copy_agreement).items(), repeat=2)
        return sum(p * q * sp.Abs(first * u + second * v + rest) for (u, p), (v, q) in pairs)

    def even_variance(self, latent: sp.Expr) -> sp.Expr:
        """Given y, the variance of the mean of a group of S features with E(zy) = `latent`."""
        return self.fidelity**2 * (1 - latent**2) + (1 - self.fidelity**2) / S

    def squared_loss_share(self, latent: sp.Expr) -> sp.Expr:
        """What squared loss gives that group, up to a factor: its mean over its variance."""
        return self.fidelity * latent / self.even_variance(latent)

    def pull(self, latent: sp.Expr) -> sp.Expr:
        """E(x·residual) for a feature of another group, once the last group has the weight t."""
        return self.fidelity * latent * (1 - t * self.correlation.subs(i, n))

    @cached_property
    def own_pull(self) -> sp.Expr:
        """The same for a feature of the last group, whose weight is spread evenly."""
        last = self.latent(sp.S.One)
        return self.pull(last) - t * self.even_variance(last)

    @cached_property
    def jensen(self) -> sp.Expr:
        """Another bound on that error: Jensen's inequality given zₙ, with no need of Lemma 4."""
        latent = sign_with((1 + self.latent(sp.S.One)) / 2)
        return sum(p * sp.Abs(self.fidelity * rho * z - 1) for z, p in latent.items())

    @cached_property
    def floor_sharp(self) -> sp.Expr:
        """The least value of `jensen`, which is piecewise linear and so least at a kink."""
        kinks = [solved(kink.args[0], sp.S.Zero, rho) for kink in self.jensen.atoms(sp.Abs)]
        return min(self.jensen.subs(rho, kink) for kink in kinks)


_theorem2, _groups = cache(Theorem2), cache(Groups)


def theorem2(premises: Premises = PAPER) -> Theorem2:
    """The bounds of Theorem 2.

    >>> theorem2().size
    B**2/(45*eps**2)
    """
    return _theorem2(premises)


def groups(premises: Premises = PAPER) -> Groups:
    """The quantities of §4.2.

    >>> groups().weight, groups().covariance
    (8/(3*n), 5/16)
    """
    return _groups(premises)
