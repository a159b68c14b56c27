"""Plain text as a tree, and the flat lists of that tree taken apart at their words."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from boundkit.kernel.claims import RELATIONS
from boundkit.notation.expr import EMPTY, Expr, spanning
from boundkit.notation.tokens import Source, Token
from boundkit.notation.tree.operators import applied
from boundkit.notation.tree.parser import Parser

_TOKEN = re.compile(
    r"(?P<number>[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)"
    r"|uniformly\s+in\b|(?P<name>[A-Za-z_][A-Za-z0-9_]*)(?P<called>(?=\())?"
    r"|[<>!=]=|[-=]>|\.\.|\*\*|\|\||\S"
)
_SIGNS = {
    **{sign: ("relation", sign) for sign in (*RELATIONS, "->", "in")},
    **{word: ("text", word) for word in ("for", "if", "as", "uniformly")},
    **{sign: (sign, sign) for sign in ("and", "or", "..", *"+-*/^()[],:|!")},
    "==": ("relation", "="),
    "=>": ("then", "=>"),
    "**": ("^", "^"),
    "||": ("‖", "‖"),
    "{": ("\\{", "{"),
    "}": ("\\}", "}"),
}


def plain_tree(source: Source, start: int, end: int) -> Expr:
    """The tree of that part of the text. Calls need no context, since only they have brackets."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(source.text, start, end):
        text = match[0].split()[0]
        kind = "function" if match.lastgroup == "called" else match.lastgroup or "other"
        spaced = bool(tokens) and tokens[-1].end < match.start()
        tokens.append(Token(*_SIGNS.get(text, (kind, text)), *match.span(), spaced))
    parser = Parser(source, tokens, strict=True)
    parser.doubting = True  # unlike a scalar claim, this may have products with no sign
    parser.refuse_unpaired_brackets()
    for position, token in enumerate(tokens):
        if token.kind == "other":
            parser.seek(position)
            raise parser.unexpected("an operator")
    tree = parser.up_to(len(tokens))
    return applied(tree, lambda head, bracket: bracket.text == "[ ]", source)


def split(expr: Expr, *words: str, most: int | None = None) -> list[Expr]:
    """The stretches of a list between those of its signs that are one of these words."""
    if expr.kind != "listing":
        return [expr]
    cuts = [n for n in range(1, len(expr.args), 2) if expr.args[n].text in words][:most]
    bounds = itertools.pairwise([-1, *cuts, len(expr.args)])
    return [
        _joined(expr.args[after + 1 : before], expr.args[max(after, 1)]) for after, before in bounds
    ]


def cut(expr: Expr, word: str) -> tuple[Expr, Expr | None]:
    """What stands before the first such word, and what after it, if there is one."""
    before, *after = split(expr, word, most=1)
    return before, after[0] if after else None


def _joined(parts: Sequence[Expr], beside: Expr) -> Expr:
    """The parts as one tree. An empty one gets the place of the sign `beside` it, for errors."""
    if len(parts) > 1:
        return spanning("listing", "", parts)
    return parts[0] or Expr("empty", "", (), beside.start, beside.end)


def sides(expr: Expr, *signs: str) -> tuple[Expr, ...]:
    """The sides of a chain that has just these signs; or none."""
    fits = expr.kind == "chain" and tuple(sign.text for sign in expr.args[1::2]) == signs
    return expr.args[::2] if fits else ()


def name_and_arguments(expr: Expr) -> tuple[str, Expr]:
    """Of `name(arguments)`, or of a name alone; the name is "" for anything else."""
    if expr.kind == "call" and expr.args[0].kind == "word" and expr.args[1].kind == "bracket":
        return expr.args[0].text, expr.args[1].args[0]
    return expr.text if expr.kind == "letter" else "", EMPTY
