r"""A formula as the statements and words that a reader would say aloud.

Rows that carry a chain on are joined to it, and what stands beside them follows the chain:
`a &\le b && (x > 0) \\ &= c` becomes `a <= b = c`, "since", `x > 0`.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from boundkit.notation.expr import EMPTY, Expr, spanning
from boundkit.notation.lexer.typeset import typeset_tokens
from boundkit.notation.tokens import Source, Token, outermost, partners
from boundkit.notation.tree.lists import Item, grouped, is_range, statements, untupled
from boundkit.notation.tree.parser import parse_tokens
from boundkit.notation.tree.pieces import Piece, is_tag, pieces_of, words
from boundkit.notation.tree.runs import LOOSE_SIGNS, PRODUCT_SIGNS, SUM_SIGNS

__all__ = ["Item", "is_range", "read_formula", "statements", "variant_letters", "words"]

_CONTINUING = SUM_SIGNS | PRODUCT_SIGNS | LOOSE_SIGNS | {"relation"}


def variant_letters(formulas: Iterable[str]) -> frozenset[str]:
    r"""The letters of which one formula has both forms, as \phi and \varphi."""
    found: set[str] = set()
    for text in formulas:
        commands = set(re.findall(r"\\([a-z]+)(?![A-Za-z])", text))
        found |= {name for name in commands if f"var{name}" in commands}
    return frozenset(found)


def read_formula(
    text: str,
    offset: int = 0,
    variants: Collection[str] = (),
    *,
    loose_words: bool = False,
    typed: Source | None = None,
) -> list[Item]:
    r"""Spans count from `offset`. With `loose_words`, "for" and the like need no \text.

    `typed` is the whole claim, if this is part of one; what has no one reading is then refused.
    """
    source = Source(text, tex=True, typeset=True)
    tokens = typeset_tokens(source, variants, loose_words=loose_words, typed=typed is not None)
    for token in tokens:
        token.start += offset
        token.end += offset
    return _Rows(typed or source, strict=typed is not None).spoken(tokens)


@dataclass
class _Line:
    """A row with those that carry it on: its first formula, and what stands round that."""

    before: list[Piece]
    main: Piece
    beside: list[Piece]
    rows: int = 1

    def is_carried_on_by(self, piece: Piece) -> bool:
        if not self.main.tokens:
            return False
        first = piece.tokens[0].kind
        if first == "relation" or self.main.tokens[-1].kind in _CONTINUING:
            return True
        if not piece.related:
            return first in _CONTINUING or not self.beside
        if not self.main.related:
            return not self.beside
        # A row such as "+ c <= d" ends the side before it; "-x <= y" starts afresh.
        return first in _CONTINUING and first != "-"

    def carry_on(self, row: Sequence[Piece]) -> None:
        last, first = self.main.tokens[-1], row[0].tokens[0]
        if last.text == first.text and first.kind in _CONTINUING:
            self.main.tokens.pop()  # a sign printed on both sides of the break
        self.main.tokens += row[0].tokens
        self.main.related |= row[0].related
        if self.beside and self.beside[-1].words == ["."]:
            self.beside.pop()
        if self.beside and self.beside[-1].words != [","]:
            self.beside.append(Piece(words=[","]))
        self.beside += row[1:]
        self.rows += 1


class _Rows:
    def __init__(self, source: Source, *, strict: bool) -> None:
        self.source, self.strict = source, strict

    def spoken(self, tokens: Sequence[Token]) -> list[Item]:
        said: list[Item] = []
        for line in self.lines(tokens):
            starts_with_formula = not line.before and line.main.tokens
            if said and starts_with_formula and said[-1] not in ("and", "or"):
                said.append("and")
            said += self.line(line)
        return said

    def lines(self, tokens: Sequence[Token]) -> list[_Line]:
        lines: list[_Line] = []
        interrupted = two_columns = False
        breaks = [place for place in outermost(tokens) if tokens[place].kind == "row"]
        for start, end in itertools.pairwise([-1, *breaks, len(tokens)]):
            row = pieces_of(tokens[start + 1 : end], two_columns=two_columns)
            two_columns = sum(piece.related for piece in row) > 1
            if row and row[0].words == ["implies"]:
                row[0].words = ["hence"]  # what went before it was asserted
            place = self.main_piece(row)
            main = row[place] if place < len(row) else Piece()
            if [token.kind for token in main.tokens] == ["…"]:  # rows are left out here
                interrupted = True
                continue
            if lines and (not main.tokens or tokens[start + 1].kind == "intertext"):
                lines[-1].beside += row
            elif lines and not place and not interrupted and lines[-1].is_carried_on_by(main):
                lines[-1].carry_on(row)
            else:
                lines.append(_Line(row[:place], main, row[place + 1 :]))
            interrupted = False
        return lines

    def main_piece(self, row: Sequence[Piece]) -> int:
        """The first formula of a row, or the first after the ranges of a leading "for all"."""
        places = [place for place, piece in enumerate(row) if piece.tokens]
        if not places:
            return len(row)
        if row[0].words[:1] not in (["for"], ["if"]):
            return places[0]
        related = (place for place in places if row[place].related)
        return next((n for n in related if not is_range(self.chain(row[n].tokens))), places[-1])

    def line(self, line: _Line) -> list[Item]:
        said: list[Item] = []
        for piece in (*line.before, line.main):
            if piece.tokens and said and isinstance(said[-1], Expr):
                said.append(",")
            said += [self.chain(piece.tokens)] if piece.tokens else piece.words
        subject = next((item for item in reversed(said) if isinstance(item, Expr)), EMPTY)
        for piece in line.beside:
            more = self.beside(line, piece, subject, said[-1] if said else "")
            subject = next((item for item in reversed(more) if isinstance(item, Expr)), subject)
            said += more
        return [part for item in grouped(said) for part in untupled(item)]

    def beside(self, line: _Line, piece: Piece, subject: Expr, previous: Item) -> list[Item]:
        """What stands after the formula `subject`, with the word that its place implies."""
        tokens = piece.tokens
        if not tokens:
            return list(piece.words)
        bracketed = tokens[0].kind in ("(", "[") and partners(tokens).get(0) == len(tokens) - 1
        if bracketed and piece.apart:
            return self.remark(line, tokens[1:-1])
        tree = self.chain(tokens)
        after_word = isinstance(previous, str) and previous.isalpha()
        if after_word or not piece.apart or tree.kind != "chain":
            return [replace(tree, spaced=piece.apart)]
        if subject.kind == "chain" and is_range(tree) and not is_range(subject):
            return ["for" if line.rows == 1 or tree.args[1].text == "∈" else "since", tree]
        if line.rows > 1:
            return ["since", tree]
        return [replace(tree, spaced=True)] if previous in (",", ";") else [",", tree]

    def remark(self, line: _Line, tokens: Sequence[Token]) -> list[Item]:
        inner = self.spoken(tokens)
        if not any(isinstance(item, str) or item.kind == "chain" for item in inner):
            # A lone term may be a factor, or may limit the claim in some way.
            return [] if is_tag(tokens) else ["if", "unread-formula"]
        if isinstance(inner[0], Expr):
            inner.insert(0, "for" if line.rows == 1 and is_range(inner[0]) else "since")
        return ["(", *inner, ")"]

    def chain(self, tokens: Sequence[Token]) -> Expr:
        """Each side is parsed alone, so that one that is unread spoils no other."""
        parts: list[Expr] = []
        start = 0
        for position in outermost(tokens):
            token = tokens[position]
            is_script = position > 0 and tokens[position - 1].kind in ("_", "^")
            if token.kind == "relation" and not is_script:
                parts.append(parse_tokens(self.source, tokens[start:position], strict=self.strict))
                parts.append(Expr("sign", token.text, (), token.start, token.end))
                start = position + 1
        parts.append(parse_tokens(self.source, tokens[start:], strict=self.strict))
        return parts[0] if len(parts) == 1 else spanning("chain", "", parts)
