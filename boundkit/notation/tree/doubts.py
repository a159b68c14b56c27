"""Spellings that have two natural readings in typed text, where neither is chosen.

A paper's author has seen the formula in print, so there TeX's own reading stands.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from boundkit.notation.expr import EMPTY, Expr, spanning
from boundkit.notation.functions import BARE
from boundkit.notation.tokens import Token
from boundkit.notation.tree import heads
from boundkit.notation.tree.sketch import ambiguity, called, times

if TYPE_CHECKING:
    from boundkit.notation.tree.parser import Parser

_RAISED = "²³ⁿᵖᵏ"
# In print, brackets after these hold their whole argument.
_CLOSED_BY_BRACKETS = ("exp", "sqrt", "erf", "erfc")
_BEFORE_A_FACTOR = ("-", "*", "/", "number", "name", ")", "}")


def _power(base: Expr, exponent: Expr) -> Expr:
    return spanning("script", "", [base, EMPTY, exponent])


def check_exponent(parser: Parser, caret: Token, base: Expr, exponent: Expr) -> None:
    """e^2x can be e^(2*x) or e^2*x."""
    last, following = parser.peek(-1), parser.peek()
    if last.kind in (")", "}") or heads.wants_operand(base) or parser.source.mathematica:
        return
    if (
        caret.tex
        and exponent.is_sign("-")
        and following.start == last.end
        and following.kind in ("name", "number")
    ):
        raise parser.error("put this exponent in braces, as in x^{-1}", caret, following)
    if caret.tex:
        glued = following.kind == "name" and following.start == last.end
        doubtful = glued and base.text == "e" and exponent.kind == "number"
    else:
        glued = not following.spaced and parser.starts_factor([exponent])
        doubtful = glued and not _starts_another_factor(parser, base, exponent)
    if doubtful and not _at_differential(parser):
        after = parser.operand()
        readings = _power(base, times(exponent, after)), times(_power(base, exponent), after)
        raise ambiguity(parser.source, base, after, *readings)


def _starts_another_factor(parser: Parser, base: Expr, exponent: Expr) -> bool:
    """Nobody means x^2(1-x) or p^k(1-p)^(n-k) to be one long exponent."""
    if parser.kind != "(" or base.text == "e" or base.kind == "number":
        return False
    after_bracket = parser.closing.get(parser.position, -2) + 1
    return exponent.kind == "number" or parser.tokens[after_bracket].kind == "^"


def _at_differential(parser: Parser) -> bool:
    pair = parser.peek().text == "d" and parser.peek(1).kind == "name"
    return pair and parser.has_integral


def check_radical(parser: Parser, root: Expr) -> None:
    """√2x can be sqrt(2*x) or sqrt(2)*x, and likewise with a power."""
    radicand, degree = root.args
    if parser.kind in ("^", "!"):
        position = parser.position
        outer = parser.scripted(root)
        parser.seek(position)
        inner = root.with_args(parser.scripted(radicand), degree)
        raise ambiguity(parser.source, root, outer, inner, outer)
    if parser.starts_factor([root]) and not parser.peek().spaced and parser.kind != "√":
        after = parser.operand()
        longer = root.with_args(times(radicand, after), degree)
        raise ambiguity(parser.source, root, after, longer, times(root, after))


def check_bars(parser: Parser, opener: Token) -> None:
    """|a|b|c| can be |a|*b*|c| or |a*|b|*c|. The cursor is just after the second bar."""
    if parser.kind in ("name", "number") and parser.peek(1).text == "|":
        cause = "these bars can be paired in two ways; write abs(...) for each"
        raise parser.error(cause, opener, parser.peek(1))


def check_braces(parser: Parser, opening: int, braces: Expr) -> None:
    """Bare braces group for the author, but not for a reader of the page."""
    inner = braces.args[0]
    if not parser.tokens[opening].tex or inner.kind not in ("terms", "factors"):
        return
    raised = parser.kind in ("^", "!")
    if inner.kind == "terms" and (inner.args[0] or len(inner.args) > 3):
        after_factor = opening > 0 and parser.tokens[opening - 1].kind in _BEFORE_A_FACTOR
        before_factor = parser.kind in ("*", "/") or parser.starts_factor([braces])
        doubtful = raised or after_factor or before_factor
    else:
        doubtful = raised and "(" not in parser.inside(opening)
    if doubtful:
        cause = "braces are invisible in print; use round brackets if this is a group"
        raise parser.error(cause, braces)


def check_neighbours(parser: Parser, before: Expr, position: int, factor: Expr) -> None:
    """Refuse two factors side by side that are more likely something else than a product.

    The second starts at that position, and has just been read.
    """
    if heads.elementary(before):
        _check_argument(parser, before, position, factor)
    if heads.wants_operand(before):
        return
    source, last, first = parser.source, parser.tokens[position - 1], parser.tokens[position]
    left, right = source.spelling(before), source.spelling(factor)
    if before.kind == "number" and first.kind == "number":
        raise parser.error("an operator is missing between these numbers", last, first)
    digits = factor.kind == "frac" and all(part.kind == "number" for part in factor.args)
    if digits and before.kind == "number" and before.text.isdigit():
        fraction = "/".join(part.text for part in factor.args)
        raise source.ambiguity(before, factor, f"{left} + {fraction}", f"{left}*{fraction}")
    if first.kind == "number" and factor.kind != "script" and not source.mathematica:
        glued = last.end == first.start and last.kind == "name" and len(last.text) == 1
        if first.text == "0" or not first.tex or glued:
            readings = f"{left}*{right}", f"{left}^{right}", "two statements that lack a comma"
            raise source.ambiguity(before, factor, *readings)
    numbered = factor.kind == "bracket" and factor.args[0].kind == "number" and first.kind == "("
    if numbered and first.spaced and parser.kind in ("end", "."):
        number = factor.args[0].text
        raise source.ambiguity(factor, factor, f"*{number}", "an equation's number (omit it)")


def _check_argument(parser: Parser, head: Expr, position: int, factor: Expr) -> None:
    r"""In print, brackets after \log or \sin may hold only the start of its argument."""
    name, opener = heads.elementary(head), parser.tokens[position]
    spelled = heads.spelled(head)
    if opener.kind not in ("(", "[", "\\{", "{"):
        if spelled not in BARE and not opener.tex and name not in ("abs", "loggamma"):
            parser.seek(position)
            raise parser.unexpected(f"the arguments of {spelled} in brackets")
        return
    if spelled not in BARE or name in _CLOSED_BY_BRACKETS:
        return
    if factor.kind in ("script", "postfix") and factor.args[0].kind == "bracket":
        sign = parser.tokens[parser.closing[position] + 1]
        raised = name.startswith("log") and parser.source.spelling(sign)[:1] in _RAISED
        if (opener.tex or raised) and sign.kind in ("^", "!"):
            outer = factor.with_args(called(head, factor.args[0]), *factor.args[1:])
            raise ambiguity(parser.source, head, factor, outer, called(head, factor))
    of_sum = factor.kind == "bracket" and factor.args[0].kind == "terms" and factor.args[0].args[0]
    angle = parser.kind == "name" and not parser.peek().spaced and parser.peek(1).kind != "^"
    if of_sum and angle and name in ("sin", "cos", "tan") and not _at_differential(parser):
        after = parser.operand()
        readings = times(called(head, factor), after), called(head, times(factor, after))
        raise ambiguity(parser.source, head, after, *readings)
