"""Runs of operands with signs between them, and how tightly each sign binds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from boundkit.notation.expr import EMPTY, Expr, spanning
from boundkit.notation.tokens import (
    BIG_OPERATORS,
    SPACING,
    Token,
)
from boundkit.notation.tree import heads

SEPARATORS = frozenset(
    [",", ";", ":", "|", "‖", "and", "or", "all", "exists", "then", "iff", "text", "for"]
)
LOOSE_SIGNS = frozenset(["∪", "∩", "∖", "∧", "∨", "⊕", ".."])
SUM_SIGNS = frozenset("+-±")
PRODUCT_SIGNS = frozenset(["*", "/", "//", "∘", "⊗", "⊙", "⋆"])

# The kinds of run, from the loosest to the tightest, and the level at which each sign joins one.
RUNS = ("listing", "chain", "loose", "terms")
LISTING, CHAIN, LOOSE, TERMS = range(len(RUNS))
LEVELS = {
    **dict.fromkeys(SEPARATORS, LISTING),
    **dict.fromkeys(("relation", "in"), CHAIN),
    **dict.fromkeys(LOOSE_SIGNS, LOOSE),
    **dict.fromkeys(SUM_SIGNS, TERMS),
}


def without_spacing(tokens: Sequence[Token]) -> list[Token]:
    """The tokens without spaces, and without rows and columns but for an environment's own."""
    kept: list[Token] = []
    enclosing: list[str] = []
    spaced = False
    for token in tokens:
        if token.kind in ("{", "\\begin"):
            enclosing.append(token.kind)
        elif token.kind in ("}", "\\end") and enclosing:
            enclosing.pop()
        if token.kind in SPACING and (token.kind == "gap" or enclosing[-1:] != ["\\begin"]):
            spaced = True
        else:
            kept.append(replace(token, spaced=True) if spaced else token)
            spaced = False
    return kept


def leaf(kind: str, token: Token, text: str | None = None) -> Expr:
    text = token.text if text is None else text
    return Expr(kind, text, (), token.start, token.end, token.spaced)


def by_level(parts: list[Expr], levels: list[int]) -> Expr:
    """The tree of operands with signs between them, where each sign has its level."""
    if not levels:
        return parts[0]
    loosest = min(levels)
    if loosest == TERMS and len(parts) == 3 and not parts[0] and not parts[2]:
        return parts[1]  # a sign alone, as in x^{+}
    if loosest == max(levels):
        return spanning(RUNS[loosest], "", parts)
    members, start = [], 0
    for place, level in enumerate([*levels, loosest]):
        if level == loosest:
            members.append(by_level(parts[2 * start : 2 * place + 1], levels[start:place]))
            members += parts[2 * place + 1 : 2 * place + 2]
            start = place + 1
    return spanning(RUNS[loosest], "", members)


def with_sign(sign: Token, operand: Expr) -> Expr:
    return spanning("terms", "", [EMPTY, leaf("sign", sign), operand])


def may_be_signed(factors: Sequence[Expr]) -> bool:
    r"""Whether a + or - here is the next factor's own, as in a \cdot -b and \sum_i -p_i."""
    last = factors[-1]
    if last.kind == "sign" and last.text not in BIG_OPERATORS:
        return len(factors) > 1 and last.text not in ("∞", "…", "⊤", "†")
    return last.kind == "script" and bool(heads.big_operator(last))


def has_crossed_bars(factors: Sequence[Expr]) -> bool:
    """|a|x| - b| is no product of |a|, x and |-b|."""
    barred = [f for f in factors if f.kind == "bracket" and f.text == "| |"]
    return any(f.args[0].kind == "terms" and not f.args[0].args[0] for f in barred[1:])


def unread(tokens: Sequence[Token]) -> Expr:
    text = " ".join("#" if token.kind == "name" else token.text for token in tokens)
    letters = tuple(leaf("letter", token) for token in tokens if token.kind == "name")
    return Expr("unread", text, letters, tokens[0].start, tokens[-1].end)
