"""What a factor looks like, before it is known what applies to what."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from boundkit.notation.expr import EMPTY, Expr, scripts, spanning
from boundkit.notation.tree import heads

APPLYING = ("( )", "[ ]", "\\{ \\}")
_TRANSPARENT = (("accent", "prime"), ("bracket", "{ }"))
_PRODUCT_SIGNS = frozenset(["*", "×", "∗", "/", "//", "∘", "⊗", "⊙", "⋆"])


class Doubt(Exception):
    """Readers would differ over these factors, or could make nothing of them."""

    def __init__(self, cause: str, *readings: Expr) -> None:
        super().__init__(cause)
        self.cause, self.readings = cause, readings


def is_product_sign(expr: Expr) -> bool:
    return expr.kind == "sign" and expr.text in _PRODUCT_SIGNS


def factors_of(term: Expr) -> Sequence[Expr]:
    return term.args if term.kind == "factors" else (term,)


def product_of(factors: Sequence[Expr]) -> Expr:
    if len(factors) > 1:
        return spanning("factors", "", factors)
    return factors[0] if factors else EMPTY


def bracket_of(factor: Expr) -> Expr:
    """The bracket under a factor's scripts, primes and factorial sign, if it may hold arguments."""
    while factor.kind in ("script", "postfix") or (factor.kind, factor.text) in _TRANSPARENT:
        factor = factor.args[0]
    return factor if factor.kind == "bracket" and factor.text in APPLYING else EMPTY


def around(factor: Expr, inner: Expr) -> Expr:
    """`factor`, with `inner` in the place of its bracket."""
    if factor.kind == "bracket":
        return around(factor.args[0], inner) if factor.text == "{ }" else inner
    args = around(factor.args[0], inner), *factor.args[1:]
    return replace(factor, args=args, start=inner.start, spaced=inner.spaced)


def is_d(expr: Expr) -> bool:
    """The d or ∂ of a differential, perhaps with the order of a derivative."""
    return heads.spelled(expr) in ("d", "partial", "∂") and not scripts(expr)[1]


def is_derivative(factor: Expr) -> bool:
    if factor.kind != "frac":
        return False
    above, below = map(factors_of, factor.args)
    return len(below) > 1 and is_d(above[0]) and is_d(below[0]) and below[1].kind != "sign"
