"""Lemma 4's ratio of the first absolute moment to the root mean square, exactly."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from boundkit.arrays import inputs
from boundkit.errors import InputError

MOST_VARIABLES = 16


def khintchine_ratio(polynomial: Any, bias: Any) -> Any:
    """E|Q| / sqrt(E Q^2) as a SymPy number, for a SymPy polynomial Q in independent bits.

    A bit is 1 with probability `bias` and otherwise 0; `bias` may map each symbol to its own.
    A float is read as the decimal that it prints as.

    >>> import sympy
    >>> x, y = sympy.symbols("x y")
    >>> khintchine_ratio(x, 0.05), khintchine_ratio(x - y, {x: 0.5, y: 0.25})
    (sqrt(5)/10, sqrt(2)/2)
    """
    import sympy

    if isinstance(polynomial, sympy.Poly):
        polynomial = polynomial.as_expr()
    if not isinstance(polynomial, sympy.Expr) or not polynomial.is_polynomial():
        raise InputError(f"expected a SymPy polynomial, not {polynomial!r}")
    bits = sorted(polynomial.free_symbols, key=str)
    if len(bits) > MOST_VARIABLES:
        raise InputError(
            f"the exact ratio takes {MOST_VARIABLES} variables or fewer, not {len(bits)}"
        )

    # Put each coefficient at the corner of its variables; Q at a corner sums those beneath it.
    values = np.full((2,) * len(bits), Fraction(0), dtype=object)
    terms = polynomial.as_poly(*bits).terms() if bits else [((), polynomial)]
    for powers, coefficient in terms:
        values[tuple(min(power, 1) for power in powers)] += _rational("a coefficient", coefficient)
    masses = np.array(Fraction(1), dtype=object)
    for axis, bit in enumerate(bits):
        given = bias.get(bit) if isinstance(bias, Mapping) else bias
        inputs.chance(f"the bias of {bit}", given)
        p = _rational(f"the bias of {bit}", given)
        values = values.cumsum(axis=axis)
        masses = np.multiply.outer(masses, np.array([1 - p, p], dtype=object))

    first, second = np.sum(masses * abs(values)), np.sum(masses * values**2)
    if not second:
        raise InputError(f"{polynomial} is 0 at every point, so it has no ratio")
    return sympy.sqrt(sympy.Rational(first**2 / second))


def _rational(name: str, value: object) -> Fraction:
    try:
        return Fraction(str(value))
    except ValueError:
        raise InputError(f"{name} must be rational, not {value}") from None
