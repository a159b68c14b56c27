"""Derived expressions as terms, to be written into a ledger's claims."""

from __future__ import annotations

from fractions import Fraction

import sympy as sp

from boundkit.kernel.terms import Term, num, substitute
from boundkit.notation.bridge import to_term
from boundkit.sparsity.derivations.algebra import rounded_up


def at(expression: object, **values: object) -> Term:
    """`expression` with values put in and nothing simplified: that is for the kernel to check.

    >>> at(sp.Symbol("x") ** 2, x=sp.sqrt(2))
    sqrt(2)^2
    """
    return substitute(to_term(expression), {name: to_term(v) for name, v in values.items()})


def above(value: sp.Expr, places: int) -> Term:
    """`value` rounded up, as a decimal.

    >>> above(sp.pi, 2), below(sp.pi, 2)
    (3.15, 3.14)
    """
    bound = rounded_up(value, places)
    return num(Fraction(bound.p, bound.q))


def below(value: sp.Expr, places: int) -> Term:
    return num(-above(-value, places).value)
