"""A tree in the plain notation, for a message that offers its readings."""

from __future__ import annotations

from boundkit.errors import InputError
from boundkit.kernel.printer import ATOM, POWER, PRODUCT, SIGNED, SUM
from boundkit.notation.expr import Expr, items, name_of, operation, scripts, spanning, unbracketed
from boundkit.notation.tokens import Source, Span
from boundkit.notation.tree import heads

_FENCES = {"| |": "abs", "‖ ‖": "norm", "⌊ ⌋": "floor", "⌈ ⌉": "ceil", "⟨ ⟩": "inner"}
_SIGNS = {"add": " + ", "sub": " - ", "div": "/", "floor_div": "//"}


def ambiguity(source: Source, first: Span, last: Span, *readings: Expr) -> InputError:
    return source.ambiguity(first, last, *(_Sketch(source).shown(r)[0] for r in readings))


def called(head: Expr, argument: Expr) -> Expr:
    return spanning("call", "", (head, argument))


def times(left: Expr, right: Expr) -> Expr:
    return operation("mul", left, right)


class _Sketch:
    def __init__(self, source: Source) -> None:
        self.source = source

    def within(self, expr: Expr, least: int) -> str:
        text, level = self.shown(expr)
        return text if level >= least else f"({text})"

    def call(self, name: str, argument: Expr) -> tuple[str, int]:
        return f"{name}({', '.join(self.within(a, SUM) for a in items(argument))})", ATOM

    def shown(self, expr: Expr) -> tuple[str, int]:
        """The text and how tightly it binds. What has no plain form is quoted as it was typed."""
        expr = unbracketed(expr)
        kind, args = expr.kind, expr.args
        if name := name_of(expr):
            return heads.elementary(expr) or name, ATOM
        if kind == "operation":
            return self.operation(expr.text, *args)
        if kind == "frac":
            return self.operation("div", *args)
        if kind == "call" or (kind == "factors" and len(args) == 2 and heads.elementary(args[0])):
            return self.call(self.within(args[0], SUM), unbracketed(args[1]))
        if kind == "factors" and all(arg.kind != "sign" for arg in args):
            return "*".join(self.within(arg, POWER) for arg in args), PRODUCT
        if kind == "terms":
            parts = [self.within(arg, SIGNED) for arg in args]
            return " ".join(parts) if args[0] else parts[1] + " ".join(parts[2:]), SUM
        if kind == "script" and not args[1]:
            base, _, above = scripts(expr)
            return f"{self.within(base, ATOM)}^{self.within(above, ATOM)}", POWER
        if kind == "root" and not args[1]:
            return self.call("sqrt", unbracketed(args[0]))
        if kind == "postfix" and expr.text == "!":
            return self.call("factorial", unbracketed(args[0]))
        if kind == "bracket" and expr.text in _FENCES:
            return self.call(_FENCES[expr.text], args[0])
        if not args:
            return expr.text, ATOM
        return self.source.spelling(expr), ATOM if kind == "script" else SUM

    def operation(self, op: str, *operands: Expr) -> tuple[str, int]:
        if op == "neg":
            return f"-{self.within(operands[0], PRODUCT)}", SIGNED
        left, right = operands
        if op in ("add", "sub"):
            return f"{self.within(left, SUM)}{_SIGNS[op]}{self.within(right, PRODUCT)}", SUM
        signed = left.kind == "terms" and len(left.args) == 3 and not left.args[0]
        first = self.within(left, SUM if signed else SIGNED)
        return f"{first}{_SIGNS.get(op, '*')}{self.within(right, POWER)}", PRODUCT
