r"""A formula as the statements and words that a reader would say aloud.

Rows that carry a chain on are joined to it, and what stands beside them follows the chain:
`a &\le b && (x > 0) \\ &= c` becomes `a <= b = c`, "since", `x > 0`.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from boundkit.notation.expr import EMPTY, Expr, indefinite, spanning
from boundkit.notation.lexer.fonts import twins_in_fonts
from boundkit.notation.lexer.typeset import typeset_tokens
from boundkit.notation.tokens import Source, Token, outermost, partners
from boundkit.notation.tree.lines import Line, Lines
from boundkit.notation.tree.lists import Item, grouped, is_range, statements, untupled
from boundkit.notation.tree.parser import parse_tokens
from boundkit.notation.tree.pieces import Piece, is_tag, pieces_of, words

__all__ = ["Item", "is_range", "read_formula", "statements", "variant_letters", "words"]

_OPEN_START = "it is not clear whether, or what, this row carries on"
_OPEN_END = "the next row may or may not carry this one on"


def variant_letters(formulas: Iterable[str]) -> frozenset[str]:
    r"""The letters of which the text has both forms, as \phi and \varphi, or P and \mathsf{P}.

    Many authors mix up the two epsilons, so those differ only if one formula has both.
    """
    texts = list(formulas)
    each = [set(re.findall(r"\\([a-z]+)(?![A-Za-z])", text)) for text in texts]
    anywhere = set().union(*each) - {"epsilon"}
    greek = (name for some in (*each, anywhere) for name in some if f"var{name}" in some)
    return twins_in_fonts(texts).union(greek)


def read_formula(
    text: str,
    offset: int = 0,
    variants: Collection[str] = (),
    *,
    loose_words: bool = False,
    environment: str = "",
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
    one_formula = "multline" in environment or r"\begin{multline" in text
    return _Rows(typed or source, strict=typed is not None, one_formula=one_formula).spoken(tokens)


class _Rows:
    def __init__(self, source: Source, *, strict: bool, one_formula: bool) -> None:
        self.source, self.strict, self.one_formula = source, strict, one_formula

    def spoken(self, tokens: Sequence[Token]) -> list[Item]:
        """The formulas and words, with "and" between two lines."""
        said: list[Item] = []
        for line in self.lines(tokens):
            starts_with_formula = not line.before and line.main.tokens
            if said and starts_with_formula and said[-1] not in ("and", "or"):
                said.append("and")
            said += self.line(line)
        return said

    def lines(self, tokens: Sequence[Token]) -> list[Line]:
        rows: list[tuple[list[Piece], bool]] = []  # each with whether it is an \intertext
        two_columns = False
        breaks = [place for place in outermost(tokens) if tokens[place].kind == "row"]
        for start, end in itertools.pairwise([-1, *breaks, len(tokens)]):
            if row := pieces_of(tokens[start + 1 : end], two_columns=two_columns):
                rows.append((row, tokens[start + 1].kind == "intertext"))
            two_columns = sum(piece.related for piece in row) > 1
        found = Lines(lambda piece: is_range(self.chain(piece.tokens)), self.one_formula)
        after_dots = False
        for number, (row, is_text) in enumerate(rows):
            if row[0].words == ["implies"]:
                row[0].words = ["hence"]  # what went before it was asserted
            place = self.main_piece(row)
            main = row[place].tokens if place < len(row) else []
            if [token.kind for token in main] == ["…"]:  # rows are left out here
                after_dots = True
                continue
            if found.lines and (is_text or not main):
                found.lines[-1].add_words(row)
                continue
            below = rows[number + 1][0][0].tokens if number + 1 < len(rows) else []
            left_side = bool(below) and below[0].kind == "relation"
            found.add(row, place, left_side=left_side, after_dots=after_dots)
            after_dots = False
        return found.lines

    def main_piece(self, row: Sequence[Piece]) -> int:
        """The first formula of a row, or the first after the ranges of a leading "for all"."""
        places = [place for place, piece in enumerate(row) if piece.tokens]
        if not places:
            return len(row)
        if row[0].words[:1] not in (["for"], ["if"]):
            return places[0]
        related = (place for place in places if row[place].related)
        return next((n for n in related if not is_range(self.chain(row[n].tokens))), places[-1])

    def main(self, line: Line) -> Expr:
        """The line's chain. A side that may go on in another row is given no value."""
        tree, tokens = self.chain(line.main.tokens), line.main.tokens
        if self.strict and line.open_start:
            cause = f"{_OPEN_START}; join the rows, or part them with a comma"
            raise self.source.error(cause, tokens[0])
        parts = list(tree.args) if tree.kind == "chain" else [tree]
        if line.open_start:
            parts[0] = indefinite(_OPEN_START, parts[0])
        if line.open_end:
            parts[-1] = indefinite(_OPEN_END, parts[-1])
        return tree.with_args(*parts) if tree.kind == "chain" else parts[0]

    def line(self, line: Line) -> list[Item]:
        said: list[Item] = []
        for piece in (*line.before, line.main):
            if piece.tokens and said and isinstance(said[-1], Expr):
                said.append(",")
            if piece.tokens:
                said.append(self.main(line) if piece is line.main else self.chain(piece.tokens))
            said += piece.words
        subject = next((item for item in reversed(said) if isinstance(item, Expr)), EMPTY)
        for piece in line.beside:
            more = self.beside(line, piece, subject, said[-1] if said else "")
            subject = next((item for item in reversed(more) if isinstance(item, Expr)), subject)
            said += more
        return [part for item in grouped(said) for part in untupled(item)]

    def beside(self, line: Line, piece: Piece, subject: Expr, previous: Item) -> list[Item]:
        """What stands after the formula `subject`, with the word that its place implies."""
        tokens = piece.tokens
        if not tokens:
            return list(piece.words)
        bracketed = tokens[0].kind in ("(", "[") and partners(tokens).get(0) == len(tokens) - 1
        if bracketed and piece.apart:
            return self.remark(line, tokens[1:-1])
        tree = self.chain(tokens)
        if tree.kind == "chain" and not tree.args[0] and piece.apart:  # of a second column
            tree = tree.with_args(indefinite(_OPEN_START, EMPTY), *tree.args[1:])
        after_word = isinstance(previous, str) and previous.isalpha()
        if after_word or not piece.apart or tree.kind != "chain":
            return [replace(tree, spaced=piece.apart)]
        if subject.kind == "chain" and is_range(tree) and not is_range(subject):
            return ["for" if line.rows == 1 or tree.args[1].text == "∈" else "since", tree]
        if line.rows > 1:
            return ["since", tree]
        return [replace(tree, spaced=True)] if previous in (",", ";") else [",", tree]

    def remark(self, line: Line, tokens: Sequence[Token]) -> list[Item]:
        """What brackets beside a formula hold: a tag, a range or a reason."""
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
