"""The sort of a term, as far as the sorts of its letters are known."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import EMPTY, Expr, scripts, unbracketed, unraised
from boundkit.notation.meaning.vocabulary import (
    ARRAYS,
    Vocabulary,
    arguments,
    factors_of,
)
from boundkit.notation.tree import heads
from boundkit.objects.sorts import Kind

_STRONGEST_FIRST: tuple[Kind, ...] = ("matrix", "vector", "truth", "set")


def _keeps_sort(head: Expr, argument: Expr) -> bool:
    """Whether the function's value is complex, say, if its argument is."""
    name = heads.elementary(head) or heads.operator(head, argument)
    return name not in ("", "abs", "probability", "indicator", "variance", "min", "max")


class Kinds:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def transposed(self, expr: Expr, *, before_factor: bool = False) -> Expr:
        """What is transposed, if the tree is a transpose; otherwise `EMPTY`."""
        inner, above = unraised(expr), scripts(expr)[2]
        if heads.is_transpose_mark(above):
            return inner
        if above.kind == "letter" and above.text == "T":
            horizon = self.vocabulary.known("T") == "real"
            kind = self.kind(inner)
            if kind in ARRAYS or (before_factor and not horizon and kind != "real"):
                return inner
        return EMPTY

    def is_foreign(self, expr: Expr) -> bool:
        """Whether it is computed from a complex number, or from another thing of no known sort."""
        key = self.vocabulary.key(expr)
        if key and self.vocabulary.known(key):
            return self.vocabulary.known(key) == "point"
        parts: Sequence[Expr] = ()
        if expr.kind == "script" and expr.args[2] and not key:
            parts = unraised(expr), expr.args[2]
        elif expr.kind in ("operation", "frac", "root", "accent", "ambiguous") or (
            expr.kind == "bracket" and expr.text in ("( )", "[ ]", "{ }", "reach")
        ):
            parts = expr.args
        elif expr.kind == "big" or (expr.kind == "call" and _keeps_sort(*expr.args)):
            parts = expr.args[1:2]
        return any(map(self.is_foreign, parts))

    def kind(self, expr: Expr) -> Kind | None:
        """The sort of a term, as far as it is known."""
        expr = unbracketed(expr)
        if key := self.vocabulary.key(expr):
            return self.vocabulary.known(key)
        if expr.kind == "bracket":
            return self.kind(expr.args[0]) if expr.text == "reach" else "real"
        if expr.kind == "environment" and expr.text in ("pmatrix", "bmatrix"):
            return "vector" if all(len(row.args) == 1 for row in expr.args) else "matrix"
        if expr.kind == "script":
            base, _, above = expr.args
            if above:
                return self.kind(unraised(expr))
            return self.kind(base if scripts(base)[1] else unraised(base))
        if expr.kind == "big":
            linear = heads.big_operator(expr.args[0]) in ("sum", "integral", "product", "lim")
            return self.kind(expr.args[1]) if linear else None
        if expr.kind == "call":
            return self._kind_of_call(expr)
        if expr.kind == "root" and self.kind(expr.args[0]) == "matrix":
            return "matrix"
        if expr.kind in ("frac", "derivative") or expr.text in ("div", "neg"):
            return self.kind(expr.args[0])
        if expr.kind == "operation" and expr.text == "mul":
            return self._kind_of_product(factors_of(expr))
        if expr.kind in ("operation", "ambiguous", "unread", "loose"):
            return self._kind_from_operands(expr)
        return "real" if expr.kind in ("number", "root", "binom") and expr.text != "0" else None

    def _kind_from_operands(self, expr: Expr) -> Kind | None:
        kinds = [self.kind(operand) for operand in expr.args if operand.kind != "sign"]
        if expr.text == "dot" and kinds == ["vector", "vector"]:
            return "real"
        if expr.text == "dot" and "vector" in kinds:
            return "vector"
        for kind in _STRONGEST_FIRST:
            if kind in kinds:
                return kind
        return "real" if "real" in kinds and expr.text in ("add", "sub") else None

    def _kind_of_call(self, call: Expr) -> Kind | None:
        head, argument = call.args
        operator = heads.operator(head, argument)
        if operator == "gradient":
            return "matrix" if scripts(head)[2] else "vector"
        if operator == "expectation":
            return self.kind(arguments(call)[0])
        if heads.elementary(head) in ("exp", "log", "sqrt") and self.kind(argument) == "matrix":
            return "matrix"
        return "real"

    def _kind_of_product(self, factors: Sequence[Expr]) -> Kind | None:
        shape, unknown = "", False  # of the product so far: "", "vector", "row" or "matrix"
        for factor in factors:
            kind = self.kind(factor)
            unknown |= kind is None
            if kind == "vector" and self.transposed(factor):
                shape = "matrix" if shape == "vector" else "row"
            elif kind == "vector":
                shape = "" if shape == "row" else "vector"
            elif kind == "matrix" and shape != "row":
                shape = "matrix"
        if shape:
            return "matrix" if shape == "matrix" else "vector"
        return None if unknown else "real"
