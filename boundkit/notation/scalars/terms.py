"""A tree as a kernel term. Whatever is not about real numbers alone is refused."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from boundkit.errors import InputError
from boundkit.kernel.terms import OO, PI, ZERO, E, Term, app, num, var
from boundkit.notation.definitions import revealed
from boundkit.notation.expr import Expr, scripts
from boundkit.notation.odd_roots import root
from boundkit.notation.scalars import binders, calls
from boundkit.notation.sizes import MAX_DIGITS, checked, fold, has_too_many_digits
from boundkit.notation.tokens import Source, Span
from boundkit.notation.tree import heads
from boundkit.notation.tree.cursor import SIGN_ADVICE, comma_between_digits

if TYPE_CHECKING:
    from boundkit.notation.scalars.reader import TermReader

GROUPS = ("( )", "[ ]", "{ }", "\\{ \\}", "reach")
_CONSTANTS = {"pi": PI, "e": E}
_FENCES = {"| |": "abs", "⌊ ⌋": "floor", "⌈ ⌉": "ceil"}
_PRODUCTS = {"mul": "mul", "dot": "mul", "div": "div", "floor_div": "floor_div"}
_PARTS = {"[ ]": "the integer part, floor(...)", "\\{ \\}": "the fractional part"}
_SHORT_NUMBER = 20  # characters; a shorter integer is read at once
_EXTREMES = {"∧": "min", "∨": "max"}


def number_of(source: Source, text: str, place: Span) -> Term:
    if len(text) < _SHORT_NUMBER and text.isdigit():
        return num(int(text))
    if has_too_many_digits(text):
        raise source.error(f"this number has more than {MAX_DIGITS:,} digits", place)
    return num(Fraction(Decimal(text)))


def _needs_no_brackets(inner: Expr) -> bool:
    """As 2.5, x, √2 and n/2 do not."""
    is_quotient = inner.kind == "frac" or inner.text == "div"
    if is_quotient and all(part.kind in ("number", "letter") for part in inner.args):
        return inner.args[1].kind == "number"
    return inner.kind in ("number", "letter", "root")


def _is_a_raised_letter(expr: Expr) -> bool:
    base, below, above = scripts(expr)
    return base.args[0].kind == "letter" and not below and above.kind != "sign"


class Meaning:
    def __init__(self, reader: TermReader) -> None:
        self.reader, self.source, self.definitions = reader, reader.source, reader.definitions

    def is_defined_function(self, name: str) -> bool:
        return name in self.definitions and bool(self.definitions[name].parameters)

    def term(self, expr: Expr) -> Term:
        kind = expr.kind
        if kind == "letter":
            if self.is_defined_function(expr.text):
                raise self.source.error(f"expected the arguments of {expr.text} in brackets", expr)
            return _CONSTANTS.get(expr.text) or var(expr.text)
        if kind == "number":
            return number_of(self.source, expr.text, expr)
        if kind == "operation":
            return self.sum(expr) if expr.text in ("add", "sub") else self.product(expr)
        if kind == "call":
            return calls.call(self, expr)
        if kind == "script":
            return self.script(expr)
        if kind == "bracket" and expr.text in GROUPS and expr.args[0]:
            if expr.text in _PARTS and _needs_no_brackets(expr.args[0]):
                raise self.source.ambiguity(expr, expr, "a group", _PARTS[expr.text])
            return self.term(expr.args[0])
        if kind == "bracket" and expr.text in _FENCES and expr.args[0]:
            return app(_FENCES[expr.text], self.term(expr.args[0]))
        if kind in ("frac", "binom"):
            return app("div" if kind == "frac" else "binomial", *map(self.term, expr.args))
        if kind == "root":
            radicand, degree = expr.args
            return root(self.term(radicand), self.term(degree) if degree else num(2))
        if kind == "big":
            return binders.with_sign(self, expr)
        if kind == "postfix" and expr.text == "!":
            return app("factorial", self.term(expr.args[0]))
        if kind == "postfix" and expr.text == "%" and expr.args[0].kind == "number":
            return self.term(expr.args[0]) / 100
        if kind == "loose" and all(sign.text in _EXTREMES for sign in expr.args[1::2]):
            return self.extreme(expr)
        if expr.is_sign("∞"):
            return OO
        raise self.refusal(expr)

    def sum(self, expr: Expr) -> Term:
        later = []
        while expr.kind == "operation" and expr.text in ("add", "sub"):
            later.append(expr)
            expr = expr.args[0]
        total = self.term(expr)
        for step in reversed(later):
            total = app(step.text, total, self.term(step.args[1]))
        return checked(total)

    def product(self, expr: Expr) -> Term:
        """As in Python, a leading minus sign is the first factor's: -a*b is (-a)*b."""
        negations, later = 0, []
        while expr.kind == "operation" and expr.text == "neg":
            negations, expr = negations + 1, expr.args[0]
        while expr.kind == "operation" and expr.text in _PRODUCTS:
            later.append(expr)
            expr = expr.args[0]
        first = self.term(expr)
        for _ in range(negations):
            first = -first
        rest: list[tuple[str, Term]] = []
        for step in reversed(later):
            op, factor = _PRODUCTS[step.text], self.term(step.args[1])
            if op == "floor_div":
                first, rest = checked(app("floor", fold(first, [*rest, ("div", factor)]))), []
            else:
                rest.append((op, factor))
        return fold(first, rest)

    def extreme(self, loose: Expr) -> Term:
        operands, signs = loose.args[::2], {sign.text for sign in loose.args[1::2]}
        if len(signs) > 1 or any(
            e.kind == "operation" and e.text in ("add", "sub") for e in operands
        ):
            raise self.source.error("add brackets, to show what ∧ or ∨ applies to", loose)
        if not all(operands):
            raise self.source.error("a term is missing beside ∧ or ∨", loose)
        first, *rest = map(self.term, operands)
        return fold(first, [(_EXTREMES[loose.args[1].text], term) for term in rest])

    def script(self, expr: Expr) -> Term:
        base, below, above = scripts(expr)
        if base.kind in ("word", "sign") or base.text in ("‖ ‖", "at"):
            raise self.refusal(base)
        # A power may need the brackets of [x/2]^2, but not those of [x]^2.
        is_group = base.text in _PARTS and base.args[0] and not _is_a_raised_letter(expr)
        value = self.term(base.args[0] if is_group else base)
        if below.is_sign("+"):
            value = app("max", value, ZERO)
        elif below:
            raise self.source.not_scalar("this subscript is not in the notation", below)
        if above.is_sign("+"):
            return app("max", value, ZERO)
        if not above:
            return value
        power = checked(value ** self.term(above))
        if above.text == "( )" and above.args[0].kind in ("letter", "number"):
            readings = f"the power {revealed(power)}", "a name, to be given a subscript"
            raise self.source.ambiguity(expr, expr, *readings)
        return power

    def refusal(self, expr: Expr) -> InputError:
        """Why a tree is no term."""
        source, kind = self.source, expr.kind
        if kind == "empty" or (kind == "bracket" and not expr.args[0]):
            return source.error("a term is missing", expr if expr.end else self.reader.peek(-1))
        if kind in ("listing", "chain", "loose"):
            return self.misplaced(expr)
        if kind == "word" and (heads.elementary(expr) or not expr.text.startswith("\\")):
            if expr.text.isalnum():
                return source.error(f"expected the arguments of {expr.text}", expr)
        if heads.big_operator(expr):
            return source.error("expected a term after this sign", expr)
        if kind == "sign":
            return source.error(f"expected a number, a name or a bracket, not {expr.text}", expr)
        if kind == "bracket" and expr.text not in ("‖ ‖", "⦀ ⦀", "⟨ ⟩"):
            return source.error("these brackets do not match", expr)
        if kind == "derivative" or (kind, expr.text) == ("accent", "prime"):
            cause = SIGN_ADVICE["'"]
        elif kind == "bracket" and expr.text == "‖ ‖":
            cause = SIGN_ADVICE["‖"]
        elif kind == "ambiguous":
            cause = SIGN_ADVICE["…" if expr.text == "dots" else expr.text]
        else:
            cause = f"{source.spelling(expr)} has no meaning in boundkit's notation"
        return source.not_scalar(cause, expr)

    def misplaced(self, run: Expr) -> InputError:
        """For a comma, a relation or the like, where one term should be."""
        before, sign, after = run.args[:3]
        if (comma := self.decimal_comma(before, sign, after)) is not None:
            return comma
        cause = f"expected an operator or a closing bracket, not {self.source.spelling(sign)}"
        return self.source.not_scalar(cause, sign)

    def decimal_comma(self, before: Expr, sign: Expr, after: Expr) -> InputError | None:
        while before.kind == "operation":
            before = before.args[-1]
        while after.kind == "operation":
            after = after.args[0]
        digits = before.kind == after.kind == "number" and sign.text == ","
        if not digits or before.end != sign.start or sign.end != after.start:
            return None
        return comma_between_digits(self.source, before, after, before.text, after.text)
