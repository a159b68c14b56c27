"""A row of a display, cut at punctuation, at words, and at spaces that part two statements."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from boundkit.notation.lexer.typography import ARGUMENT_TAKERS, TERM_ENDS
from boundkit.notation.tokens import OPERAND_STARTS, SPACING, Token, outermost, partners

_SPOKEN = {
    "all": ["for", "all"],
    "exists": ["for", "some"],
    "then": ["implies"],
    "iff": ["iff"],
    "and": ["and"],
    "or": ["or"],
    **{mark: [mark] for mark in ",;.:"},
}
_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|-?[^\W\d_]+(?:[-'’][^\W\d_]+)*|\d+(?:\.\d+)?|[,;:.!?()]")
_STATEMENT_STARTS = OPERAND_STARTS | {"-", "set", "…"}
_LONGEST_TAG = 5  # tokens, as in (a.1)


def words(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"\\[A-Za-z]+(?:\{[^{}]*\})?", " ", text).lower())


@dataclass
class Piece:
    """Mathematics with no break in it, or words."""

    tokens: list[Token] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    apart: bool = False  # a wide space comes before it
    related: bool = False  # it has a relation sign outside all brackets
    column: int = 0  # the number of & before it in its row
    indented: bool = False  # a wide space stands before it in that column
    aligned: int = 0  # the number of the first & that touches one of its relation signs, if any


@dataclass(frozen=True)
class _Clause:
    """What follows a place in a row, outside brackets, up to the next word."""

    first: int = -1  # the position of its first token
    length: int = 0  # without commas
    related: bool = False
    before_words: bool = False
    next_sign: str = ""  # the next relation in the row, whatever stands between


def _clauses(row: Sequence[Token], places: Sequence[int]) -> dict[int, _Clause]:
    """For each place, the clause after it."""
    found, after = {}, _Clause()
    for place in reversed(places):
        found[place], token = after, row[place]
        if token.kind == "text" or (token.kind in _SPOKEN and token.kind != ","):
            after = _Clause(place, before_words=True, next_sign=after.next_sign)
        elif token.kind not in SPACING:
            is_sign = token.kind == "relation"
            length = after.length if token.kind == "," else after.length + 1
            next_sign = token.text if is_sign else after.next_sign
            after = _Clause(place, length, after.related or is_sign, after.before_words, next_sign)
    return found


def pieces_of(row: Sequence[Token], *, two_columns: bool = False) -> list[Piece]:
    """Cut a row into formulas and words.

    With `two_columns`, the row above had a second statement, which this row may carry on.
    """
    pieces, closing, places = [Piece()], partners(row), outermost(row)
    clauses = _clauses(row, places)
    column, indented = 0, False
    for place in places:
        token, current, after = row[place], pieces[-1], clauses[place]
        before = row[place - 1].kind if place else ""
        if token.kind == "&":
            column += 1
        if not current.tokens:
            current.column, current.indented = column, indented
        elif token.kind == "&" and current.tokens[-1].kind == "relation":
            current.aligned = current.aligned or column
        if token.kind == "relation" and (before == "&" or indented):
            current.aligned = current.aligned or column
        indented = token.kind == "gap" and (before in ("&", "") or indented)
        if token.kind in SPACING or token.kind == "intertext":
            wide = token.kind == "gap" or before == "&"
            second = two_columns and before == token.kind == "&" and current.related
            if not current.tokens:
                current.apart |= len(pieces) > 1
            elif second or _parts_statements(row, current, after, wide=wide):
                pieces.append(Piece(apart=True))
        elif before in ARGUMENT_TAKERS or not _is_spoken(row, place):
            current.tokens += row[place : closing.get(place, place) + 1]
            current.related |= token.kind == "relation"
        elif token.kind == ":" and after.next_sign in ("→", "↦"):  # f : A -> B
            current.tokens.append(token.becomes("relation", ":"))
            current.related = True
        else:
            pieces += [Piece(words=_SPOKEN.get(token.kind) or words(token.text)), Piece()]
    for piece in pieces:
        if piece.apart and len(piece.tokens) == 1 and piece.tokens[0].kind == "operator":
            piece.tokens, piece.words = [], words(piece.tokens[0].text)
    return [piece for piece in pieces if piece.tokens or piece.words]


def _is_spoken(row: Sequence[Token], place: int) -> bool:
    """Whether the token is a word or punctuation, and so no part of a formula.

    The full stop of `|x|.|y|` multiplies, and the colon of `6:3` is a ratio's.
    """
    kind = row[place].kind
    if kind not in (".", ":") or not 0 < place < len(row) - 1:
        return kind in _SPOKEN or kind == "text"
    before, after = row[place - 1], row[place + 1]
    if kind == ":":
        return not before.kind == after.kind == "number"
    quantified = any(token.kind in ("all", "exists") for token in row[:place])
    squeezed = before.kind in TERM_ENDS and after.kind in OPERAND_STARTS - {"other", "operator"}
    return quantified or after.spaced or not squeezed


def _parts_statements(row: Sequence[Token], before: Piece, after: _Clause, *, wide: bool) -> bool:
    """Whether a space ends the formula before it."""
    following = row[after.first].kind if after.first >= 0 else ""
    if before.tokens[-1].kind not in TERM_ENDS or following not in _STATEMENT_STARTS:
        return False
    if after.related and before.related:
        return True
    if not wide or following == "-":
        return False
    if after.related or (after.before_words and after.length > 1):
        return True
    return after.length <= 1 and following in ("operator", "(", "[", "\\{")


def is_tag(tokens: Sequence[Token]) -> bool:
    """Whether what brackets hold is such as (a) or (*), and could be no factor."""
    kinds = {token.kind for token in tokens}
    computes = not kinds.isdisjoint(("+", "-", "/", "^", "frac"))
    describes = "name" in kinds and not kinds.isdisjoint(("operator", "|"))  # as (n even) does
    return len(tokens) <= _LONGEST_TAG and not (computes or describes)
