"""Lemma 4 at every degree, by hypercontractivity with a complex noise rate z.

If ‖T_z f‖₄ ≤ ‖f‖_{4/3} for every z on a circle, the lemma holds with the circle's radius over its
centre's distance from 1 as the base. For one bit that inequality follows from a polynomial one,
which is derived here. docs/audit.md has the whole argument.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import sympy as sp

from boundkit.sparsity.derivations.algebra import rounded_up
from boundkit.sparsity.derivations.khintchine import bit_moment
from boundkit.sparsity.derivations.premises import PAPER, Premises

gamma = sp.Symbol("g", real=True)  # the skewness of the standardised bit ξ
# s = r·turn(m) and z = centre + radius·turn(n), so that everything is a rational function.
r, m, n = sp.symbols("r m n", real=True)


def turn(tangent: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """The cosine and the sine of an angle, from the tangent of its half."""
    return (1 - tangent**2) / (1 + tangent**2), 2 * tangent / (1 + tangent**2)


@dataclass(frozen=True)
class ShiftedDisc:
    premises: Premises

    @cached_property
    def skewness(self) -> sp.Expr:
        """A short bound on γ = Eξ³."""
        return rounded_up(bit_moment(3, self.premises.least_bias), 2)

    @cached_property
    def radius(self) -> sp.Expr:
        """That of the circle which gives the base that the lemma asserts."""
        return self.premises.khintchine_base * (1 - self.premises.disc_centre)

    @cached_property
    def rate(self) -> tuple[sp.Expr, sp.Expr]:
        """The real and imaginary parts of z."""
        cosine, sine = turn(n)
        return sp.factor(self.premises.disc_centre + self.radius * cosine), self.radius * sine

    def fourth_moment(self, real: sp.Expr, square: sp.Expr) -> sp.Expr:
        """G(w) = E|1 + wξ|⁴, from Re w and |w|².

        A bit has two values, so ξ² = 1 + γξ. Then |1 + wξ|² is affine in ξ, and the mean of its
        square is the sum of its coefficients' squares.
        """
        xi = sp.Dummy()
        modulus = (1 + 2 * real * xi + square * xi**2).subs(xi**2, 1 + gamma * xi)
        return modulus.subs(xi, 0) ** 2 + modulus.diff(xi) ** 2

    @cached_property
    def pairing(self) -> sp.Expr:
        """E[(1 + sξ)·conj(1 + ksξ)], where k is the base: Eξ = 0 and Eξ² = 1."""
        return 1 + self.premises.khintchine_base * r**2

    @cached_property
    def noisy(self) -> sp.Expr:
        """G(zs) = ‖T_z(1 + sξ)‖₄⁴."""
        (x, y), (cosine, sine) = self.rate, turn(m)
        return self.fourth_moment(r * (x * cosine - y * sine), sp.factor(x**2 + y**2) * r**2)

    @cached_property
    def partner(self) -> sp.Expr:
        """G(ks), the fourth moment of the function with which 1 + sξ is paired."""
        k = self.premises.khintchine_base
        return self.fourth_moment(k * r * turn(m)[0], k**2 * r**2)


_shifted_disc = cache(ShiftedDisc)


def shifted_disc(premises: Premises = PAPER) -> ShiftedDisc:
    """The argument for Lemma 4 with a complex noise rate.

    >>> shifted_disc().radius, shifted_disc().skewness
    (37/180, 413/100)
    """
    return _shifted_disc(premises)
