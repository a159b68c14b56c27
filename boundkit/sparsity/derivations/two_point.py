"""An independent check of σ₄,₂: optimise the two-point inequality directly, with mpmath.

‖1 + σsξ‖₄ ≤ ‖1 + sξ‖₂ for all s says, with t = σs, that 1/σ² ≥ (‖1 + tξ‖₄² - 1)/t² for all t.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import mpmath
import sympy as sp

from boundkit.sparsity.derivations.premises import alpha

DIGITS, GUARD_DIGITS = 50, 15
PEAK_DIGITS = DIGITS // 2 + 3  # at a smooth peak, half the digits of t give all of the value
GRID_REACH, GRID_DENSITY = 3, 16  # the first look is at |t| < 3, with so many points to a unit
_mp = mpmath.mp.clone()  # the global context's precision is shared with the user's code
_mp.dps = DIGITS + GUARD_DIGITS


def optimised_sigma_squared(bias: sp.Expr) -> Any:
    """The largest σ² that the inequality allows for a bit with P(1) = `bias` < ½.

    >>> print(mpmath.nstr(optimised_sigma_squared(sp.Rational(1, 4)), 10))
    0.3021694793
    """
    p = _mp.mpf(str(bias.n(_mp.dps)))
    high, low = _mp.sqrt((1 - p) / p), -_mp.sqrt(p / (1 - p))

    def needed(t: Any) -> Any:
        return (_mp.sqrt(p * (1 + t * high) ** 4 + (1 - p) * (1 + t * low) ** 4) - 1) / t**2

    step, points = _mp.mpf(1) / GRID_DENSITY, GRID_REACH * GRID_DENSITY
    peak = max(((k + 0.5) * step for k in range(-points, points)), key=needed)
    while step > _mp.mpf(10) ** -PEAK_DIGITS:
        step /= 2
        peak = max(peak - step, peak, peak + step, key=lambda t: needed(t) if t else 0)
    return 1 / needed(peak)


@dataclass(frozen=True)
class Comparison:
    """How far a formula for σ² is from the optimised value."""

    biases: int
    difference: float

    @property
    def outcome(self) -> str:
        return "supported" if self.difference < 10.0**-DIGITS else "violated"

    def __str__(self) -> str:
        agreement = f"is off by {self.difference:.2g} from"
        if self.outcome == "supported":
            agreement = f"agrees to {DIGITS} digits with"
        return f"σ² {agreement} a direct optimisation, at {self.biases} values of α"


def compare_with_optimum(formula: sp.Expr, biases: Iterable[sp.Expr]) -> Comparison:
    differences = [
        abs(_mp.mpf(str(formula.subs(alpha, bias).n(_mp.dps))) - optimised_sigma_squared(bias))
        for bias in biases
    ]
    return Comparison(len(differences), float(max(differences)))
