"""Lemma 4: the Khintchine inequality E|Q| ≥ baseᵈ ‖Q‖₂ for polynomials in biased bits."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import sympy as sp

from boundkit.sparsity.derivations.algebra import moment, solved
from boundkit.sparsity.derivations.premises import PAPER, Premises, alpha, c

# With α = u² and 1 - α = v², the radicals below become rational functions on the unit circle.
_u, _v = sp.symbols("u v", positive=True)


def hypercontractivity(q: sp.Expr, p: sp.Expr) -> sp.Expr:
    """σ_{q,p}(α)², the largest σ² with ‖1 + σtξ‖_q ≤ ‖1 + tξ‖_p for a standardised bit ξ.

    The formula (Oleszkiewicz, 2003) needs one exponent to be 2; by duality σ_{2,p} = σ_{p',2}.

    >>> hypercontractivity(2, sp.Rational(4, 3)) == hypercontractivity(4, 2)
    True
    """
    if 2 not in (q, p) or not q > p > 1:
        raise ValueError(f"σ has a closed form for q > p > 1 with q or p equal to 2, not {q}, {p}")
    power = 2 / sp.S(q) if p == 2 else 2 * (p - 1) / sp.S(p)
    beta = 1 - alpha
    return (beta**power - alpha**power) / (
        beta * alpha ** (power - 1) - alpha * beta ** (power - 1)
    )


def bit_moment(order: int, bias: sp.Expr) -> sp.Expr:
    """E ξᵏ for a bit with P(1) = `bias`, shifted and scaled to mean 0 and variance 1."""
    centred = {1 - bias: bias, -bias: 1 - bias}
    return sp.factor(moment(centred, order)) / sp.sqrt(sp.factor(moment(centred, 2))) ** order


def affine_fourth_moment(bias: sp.Rational) -> sp.Expr:
    """A bound on E(c + Z)⁴ for c ≥ 0, where Z = Σaᵢξᵢ has variance 1 and no bit is more biased.

    E Z³ = Σaᵢ³Eξᵢ³ is at most the skewness, and E Z⁴ = 3 + Σaᵢ⁴(Eξᵢ⁴ - 3).
    """
    moments = [1, 0, 1, bit_moment(3, bias), max(bit_moment(4, bias), 3)]
    return sum(sp.binomial(4, k) * m * c ** (4 - k) for k, m in enumerate(moments))


@cache
def affine_kurtosis(bias: sp.Rational) -> sp.Expr:
    """The greatest value of that bound over (E(c + Z)²)²."""
    # In units of the skewness the coefficients are rational, so the roots can be isolated exactly.
    ratio = (affine_fourth_moment(bias) / (c**2 + 1) ** 2).subs(c, c * bit_moment(3, bias))
    slope = sp.numer(sp.together(sp.diff(ratio, c)))
    return max((ratio.subs(c, root) for root in sp.Poly(slope, c).real_roots()), key=float)


@dataclass(frozen=True)
class Lemma4:
    premises: Premises

    @cached_property
    def printed(self) -> sp.Expr:
        """σ₄,₂(α)², which Eq. 8 turns into the lemma's base."""
        return hypercontractivity(4, 2)

    @cached_property
    def sigma_squared(self) -> sp.Expr:
        """The same, with the common factor that vanishes at α = ½ cancelled."""
        rational = sp.cancel(self.printed.subs(1 - alpha, _v**2).subs(alpha, _u**2))
        return rational.subs(_u * _v, sp.sqrt(alpha * (1 - alpha))).subs(_v**2, 1 - _u**2)

    @cached_property
    def unbiased(self) -> sp.Expr:
        """The limit of σ² at α = ½, where the printed form is 0/0."""
        return self.sigma_squared.subs(alpha, sp.S.Half)

    @cached_property
    def least(self) -> sp.Expr:
        """σ² at the most biased bit allowed: the base that the paper's proof supports."""
        return self.sigma_squared.subs(alpha, self.premises.least_bias)

    @cached_property
    def threshold(self) -> sp.Expr:
        """The α at which σ² reaches the base that the lemma asserts."""
        variance = alpha * (1 - alpha)
        in_deviation = self.sigma_squared.subs(sp.sqrt(variance), _u)
        needed = solved(in_deviation, self.premises.khintchine_base, _u)
        return sp.together(min(sp.roots(variance - needed**2, alpha), key=float))

    @cached_property
    def near_two(self) -> sp.Expr:
        """The base that hypercontractivity gives with q → 2 in place of q = 4.

        This is Theorem 10.22 of O'Donnell's "Analysis of Boolean Functions".
        """
        return (alpha / (1 - alpha)) ** (1 / (2 - 4 * alpha))

    @cached_property
    def kurtosis(self) -> sp.Expr:
        """A bound on E Q⁴/(E Q²)² for affine Q."""
        return affine_kurtosis(self.premises.least_bias)

    @cached_property
    def degree_one(self) -> sp.Expr:
        """Eq. 8's bound on E|Q|/‖Q‖₂ for affine Q. A single bit attains it."""
        return 1 / sp.sqrt(self.kurtosis)


_lemma4 = cache(Lemma4)


def lemma4(premises: Premises = PAPER) -> Lemma4:
    """The constants of Lemma 4.

    >>> lemma4().sigma_squared
    sqrt(alpha*(1 - alpha))/(sqrt(alpha*(1 - alpha)) + 1)
    >>> lemma4().threshold
    (2 - sqrt(3))/4
    """
    return _lemma4(premises)
