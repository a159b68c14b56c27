"""The few SymPy manoeuvres that the derivations share.

They may be wrong without harm: the ledger hands each of their results to the kernel.
"""

from __future__ import annotations

from functools import cache

import sympy as sp

from boundkit.sparsity.derivations.premises import B, S, eps


def solved(left: sp.Expr, right: sp.Expr, unknown: sp.Symbol) -> sp.Expr:
    """The solution of `left = right`; of a pair ±r, the positive one."""
    roots = sp.solve(left - right, unknown, simplify=False, check=False)
    (root,) = roots if len(roots) == 1 else [r for r in roots if not r.could_extract_minus_sign()]
    return root


def rounded_up(value: sp.Expr, places: int = 0) -> sp.Rational:
    """`value` rounded up to `places` decimal places, as an author rounds a constant."""
    return sp.Rational(sp.ceiling(value * 10**places), 10**places)


def moment(outcomes: dict[sp.Expr, sp.Expr], order: int = 1) -> sp.Expr:
    """E Xᵏ, given the probability of each value of X."""
    return sp.expand(sum(value**order * probability for value, probability in outcomes.items()))


def sign_with(probability: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    """The distribution of a sign that is +1 with this probability."""
    return {sp.S.One: probability, sp.S.NegativeOne: 1 - probability}


def vertex(quadratic: sp.Expr, unknown: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
    """Where a convex quadratic is least, and its value there."""
    place = sp.factor(solved(sp.diff(quadratic, unknown), sp.S.Zero, unknown))
    return place, sp.factor(quadratic.subs(unknown, place))


def gaussian_tail(integrand: sp.Expr, variable: sp.Symbol, start: sp.Expr) -> sp.Expr:
    """The integral from `start` to ∞ of a polynomial times exp(-variable²), in terms of erfc."""
    from sympy.integrals.manualintegrate import manualintegrate  # far quicker than `integrate`

    antiderivative = manualintegrate(sp.expand_mul(integrand), variable)
    area = antiderivative.subs(variable, sp.oo) - antiderivative.subs(variable, start)
    return sp.expand_mul(area.replace(sp.erf, lambda u: 1 - sp.erfc(u)))


@cache
def size_for(bound: sp.Expr) -> sp.Expr:
    """The S at which `bound` equals ε.

    >>> size_for(B / sp.sqrt(S))
    B**2/eps**2
    """
    # Held as one symbol, the part in δ is not multiplied out.
    scale, decay = bound.as_independent(S, as_Add=False)
    held = sp.Dummy(positive=True)
    parts = sp.factor(solved(held * decay, eps, S)).as_independent(B, as_Add=False)
    return sp.Mul(*map(sp.cancel, parts)).subs(held, scale)
