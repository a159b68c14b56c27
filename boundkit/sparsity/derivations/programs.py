"""Appendix B's linear program at a small size: an optimum, and a dual certificate for the kernel.

With r(x) = 1 - <w, x>, the error is E|r|. For any shares 0 ≤ t(x) ≤ 1 it is at least
E r - 2 E[t r]. The certificate is a choice of shares that makes this lower bound the same for
every w. Most of them are 0, so it is short.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

import sympy as sp

from boundkit.sparsity.derivations.lower import groups
from boundkit.sparsity.derivations.premises import PAPER, Premises
from boundkit.sparsity.program import group_mass, grouped_points, solve

Point = tuple[int, ...]
theta = sp.Symbol("theta", real=True)


@dataclass(frozen=True)
class Program:
    """The least absolute error on `count` groups of `size` features."""

    premises: Premises
    size: int
    count: int

    @cached_property
    def _correlations(self) -> tuple[Fraction, list[Fraction]]:
        model = groups(self.premises)
        latent = [model.latent(sp.Rational(k, self.count - 1)) for k in range(self.count)]
        return Fraction(str(model.fidelity)), [Fraction(str(value)) for value in latent]

    @cached_property
    def _solution(self) -> tuple[list[Fraction], dict[Point, tuple[Fraction, Fraction]]]:
        """The weights, and each point's mass and dual value."""
        points, masses = grouped_points(self.size, *self._correlations)
        weights, dual = solve(points, masses)
        return weights, dict(zip(points, zip(masses, dual, strict=True), strict=True))

    @cached_property
    def weights(self) -> list[sp.Expr]:
        return [sp.Rational(weight) for weight in self._solution[0]]

    @cached_property
    def least_error(self) -> sp.Expr:
        return sp.Rational(sum(dual for _, dual in self._solution[1].values()))

    def mass_factors(self, point: Point) -> list[sp.Expr]:
        """The chance of each group's part of `point`. The groups are independent."""
        fidelity, correlations = self._correlations
        return [
            sp.Rational(group_mass(point[k * self.size : (k + 1) * self.size], fidelity, latent))
            for k, latent in enumerate(correlations)
        ]

    @cached_property
    def shares(self) -> dict[Point, sp.Expr]:
        """The t(x) that are not 0."""
        rows = self._solution[1].items()
        return {x: sp.Rational((1 - dual / mass) / 2) for x, (mass, dual) in rows if dual != mass}

    @cached_property
    def tilted_shares(self) -> dict[Point, sp.Expr]:
        """Shares whose lower bound is the least error plus θ times the last weight's lead.

        Only shares strictly between 0 and 1 can move both ways, and their points span the space.
        """
        free = [x for x, share in self.shares.items() if 0 < share < 1]
        lead = sp.Matrix([0] * (len(self.weights) - 2) + [-1, 1])
        moves = sp.Matrix(free).T.solve(lead)
        tilted = dict(self.shares)
        for x, move in zip(free, moves, strict=True):
            tilted[x] += theta * move / (2 * sp.Rational(self._solution[1][x][0]))
        return tilted


_program = cache(Program)


def program(size: int, count: int, premises: Premises = PAPER) -> Program:
    """The linear program for `count` groups of `size` features.

    >>> program(2, 2).least_error
    1/2
    """
    return _program(premises, size, count)
