"""Minimise sum_i p_i |<w, x_i> - 1| over w, in rational arithmetic and with a certificate.

The certificate is a dual vector u with |u_i| <= p_i and sum_i u_i x_i = 0. For every w the error
is then at least sum_i u_i (1 - <w, x_i>) = sum_i u_i. Equality needs <w, x_i> = 1 wherever
|u_i| < p_i, so if those points span the space there is only one optimum.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mat

Points = Sequence[Sequence[int]]

NOISE_BITS, NOISE_PLACES = 48, 128  # a target moves by a random amount below 2^(48 - 128)


def group_mass(signs: Sequence[int], fidelity: Fraction, correlation: Fraction) -> Fraction:
    """The chance, given y = 1, that noisy copies of a hidden sign are `signs`."""

    def given(hidden: int) -> Fraction:
        copies = ((1 + fidelity * hidden * sign) / 2 for sign in signs)
        return math.prod(copies, start=(1 + correlation * hidden) / 2)

    return given(1) + given(-1)


def grouped_points(
    size: int, fidelity: Fraction, correlations: Sequence[Fraction]
) -> tuple[list[tuple[int, ...]], list[Fraction]]:
    """The points of section 4.2's distribution, and their masses."""
    patterns = list(product((1, -1), repeat=size))
    points: list[tuple[int, ...]] = [()]
    masses = [Fraction(1)]
    for correlation in correlations:
        group = [group_mass(signs, fidelity, correlation) for signs in patterns]
        points = [point + signs for point in points for signs in patterns]
        masses = [mass * factor for mass in masses for factor in group]
    return points, masses


def least_absolute_error(
    points: Points, masses: Sequence[Fraction]
) -> tuple[list[Fraction], Fraction, bool]:
    """An optimum, its error, and whether it is certified as the only one."""
    weights, dual = solve(points, masses)
    return weights, *certify(points, masses, weights, dual)


def certify(
    points: Points, masses: Sequence[Fraction], weights: list[Fraction], dual: list[Fraction]
) -> tuple[Fraction, bool]:
    """Check the certificate, trusting nothing of the search: the error, and uniqueness."""
    X, p, u = fmpq_mat(list(points)), _exact(masses), _exact(dual)
    predictions = (X * _column(_exact(weights))).entries()
    error = sum(mass * abs(a - 1) for mass, a in zip(p, predictions, strict=True))
    balanced = not any((X.transpose() * _column(u)).entries())
    if not balanced or sum(u) != error or any(abs(a) > b for a, b in zip(u, p, strict=True)):
        raise ArithmeticError("the dual vector does not certify these weights")
    slack = [point for point, a, b in zip(points, u, p, strict=True) if abs(a) < b]
    return _fraction(error), bool(slack) and fmpq_mat(slack).rank() == len(weights)


def solve(points: Points, masses: Sequence[Fraction]) -> tuple[list[Fraction], list[Fraction]]:
    """The simplex method with long steps. A basis is a set of points that are fitted exactly."""
    X, p = fmpq_mat(list(points)), _exact(masses)
    transposed = X.transpose()
    # Many points are fitted at once, and the method would stall among them: move the targets apart
    # by amounts far too small to change which basis is optimal.
    noise = random.Random(0)
    targets = [1 + fmpq(noise.getrandbits(NOISE_BITS), 2**NOISE_PLACES) for _ in points]
    echelon, rank = transposed.rref()
    basis = [next(i for i in range(len(points)) if echelon[k, i]) for k in range(rank)]
    while True:
        inverse = fmpq_mat([points[i] for i in basis]).inv()
        fitted = X * (inverse * _column([targets[i] for i in basis]))
        residuals = (_column(targets) - fitted).entries()
        u = [mass * _sign(r) for mass, r in zip(p, residuals, strict=True)]
        balance = inverse.transpose() * (transposed * _column(u))
        for i, value in zip(basis, balance.entries(), strict=True):
            u[i] = -value
        gain, k = max((abs(u[i]) - p[i], k) for k, i in enumerate(basis))
        if gain <= 0:
            weights = (inverse * _column([1] * rank)).entries()
            return list(map(_fraction, weights)), list(map(_fraction, u))
        # Free point k, and move until enough residuals have changed sign to end the descent.
        sign = -1 if u[basis[k]] > 0 else 1
        rates = (X * _column([sign * inverse[j, k] for j in range(rank)])).entries()
        crossings = [
            (r / a, i) for i, (r, a) in enumerate(zip(residuals, rates, strict=True)) if r * a > 0
        ]
        for _, i in sorted(crossings):
            gain -= 2 * p[i] * abs(rates[i])
            if gain <= 0:
                break
        basis[k] = i


def _sign(value: Any) -> int:
    if value == 0:
        return 0
    return 1 if value > 0 else -1


def _exact(values: Sequence[Fraction]) -> list[Any]:
    return [fmpq(value.numerator, value.denominator) for value in values]


def _column(values: list[Any]) -> Any:
    return fmpq_mat(len(values), 1, values)


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))
