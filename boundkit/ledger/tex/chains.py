"""A display taken apart: its chains of relations, and the conditions and remarks beside them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from boundkit.errors import InputError
from boundkit.notation.lexer.layout import SPACING, outward_brackets, settle_spacing
from boundkit.notation.lexer.letters import read_letters
from boundkit.notation.lexer.names import join_names
from boundkit.notation.lexer.scanner import scan
from boundkit.notation.tokens import CONNECTIVES, OPERAND_ENDS, Source, Token, partners

Tokens: TypeAlias = list[Token]
MAX_CLAUSES = 500
SIGNS = ("relation", "unrelated", "in")
_PUNCTUATION = (",", ";", ".", ":")
_OPERATORS = ("+", "-", "*", "/", "∧", "∨")
_REASON = re.compile(r"[(\[]|(?i:by|since|because|as|from|using|via|due|see)\b")
_LOGIC = {"or": "alternatives", "iff": "an equivalence", "exists": "an existence statement"}


@dataclass
class Formula:
    """One chain of relations, which may run over several rows."""

    tokens: Tokens
    conditions: list[Tokens] = field(default_factory=list)  # written beside it
    premise: Tokens | None = None  # what stands before its ⇒
    doubt: str = ""  # why it may not be all that the author means
    closed: bool = False  # punctuation has ended it

    def links(self) -> Iterator[tuple[Tokens, Token, Tokens]]:
        tokens = [token for token in settle_spacing(self.tokens) if token.kind != "gap"]
        places = [-1, *(p for p in outermost(tokens) if tokens[p].kind in SIGNS), len(tokens)]
        for before, at, after in zip(places, places[1:], places[2:], strict=False):
            yield tokens[before + 1 : at], tokens[at], tokens[at + 1 : after]


def display_tokens(source: Source, known: Collection[str]) -> Tokens:
    tokens = join_names(source, read_letters(source, _blocks(scan(source)), known))
    return directed_bars(outward_brackets(tokens))


def _blocks(tokens: Sequence[Token]) -> Tokens:
    """A matrix or a list of cases becomes one token. An array that is all there is only aligns."""
    ends = [p for p, token in enumerate(tokens) if token.text == r"\end{array}"]
    if len(ends) == 1 and tokens[0].text == r"\begin{array}" and len(tokens) - ends[0] <= 2:
        tokens = tokens[partners(tokens).get(1, 0) + 1 : ends[0]]
    result: Tokens = []
    starts = []
    for token in tokens:
        if token.text.startswith("\\begin{"):
            starts.append(len(result))
        result.append(token)
        if token.text.startswith("\\end{") and starts:
            start = starts.pop()
            result[start:] = [replace(result[start], kind="block", end=token.end)]
    return result


def directed_bars(tokens: Tokens) -> Tokens:
    """Turn each pair of plain bars into brackets. A lone one, as in P(A | B), is left."""
    closing = partners(tokens)
    ends = set(closing.values())
    levels: list[list[int]] = [[]]  # for each open bracket, the bars open within it
    for position, token in enumerate(tokens):
        if position in closing:
            levels.append([])
        elif position in ends:
            levels.pop()
        elif token.kind in ("|", "‖"):
            bars, before = levels[-1], position - 1
            while before > 0 and tokens[before].kind in SPACING:
                before -= 1
            after_operand = tokens[before].kind in OPERAND_ENDS and before not in bars[-1:]
            if bars and tokens[bars[-1]].kind == token.kind and after_operand:
                opener = bars.pop()
                tokens[opener] = tokens[opener].becomes(f"{token.kind}(")
                tokens[position] = token.becomes(f"){token.kind}")
            else:
                bars.append(position)
    return tokens


def outermost(tokens: Sequence[Token]) -> Iterator[int]:
    """The positions outside all brackets, with those of the outermost opening ones."""
    closing, position = partners(tokens), 0
    while position < len(tokens):
        yield position
        position = closing.get(position, position) + 1


def _related(tokens: Sequence[Token]) -> bool:
    return any(tokens[position].kind in SIGNS for position in outermost(tokens))


def _rows(tokens: Tokens) -> Iterator[Tokens]:
    breaks = [-1, *(p for p in outermost(tokens) if tokens[p].kind == "row"), len(tokens)]
    for before, after in itertools.pairwise(breaks):
        row = tokens[before + 1 : after]
        # Every second & of a row starts a new column.
        for position in [p for p in outermost(row) if row[p].kind == "&"][1::2]:
            row[position] = row[position].becomes("gap")
        yield row


def _starts_words(row: Tokens, position: int) -> bool:
    r"""Whether words start here, and not an upright name such as \mathrm{Var}."""
    token, following = row[position], row[position + 1 : position + 2]
    if token.kind in CONNECTIVES or not token.prose:
        return token.kind in CONNECTIVES
    if token.kind in ("(", "["):
        end = partners(row).get(position, position) + 1
        named = any(after.kind in (*SIGNS, "+") for after in row[end : end + 1])  # (II) <= 1
        return not named and (position == 0 or row[position - 1].kind != "function")
    more = any(
        t.prose and (t.kind == "." or (t.spaced and t.kind not in SPACING)) for t in following
    )
    return token.kind == "name" and more


class Formulas:
    """The formulas of a display, found row by row."""

    def __init__(self, source: Source, is_range: Callable[[Tokens], bool], multline: bool) -> None:
        self.source, self.is_range, self.multline = source, is_range, multline
        self.found: list[Formula] = []
        self.leading: list[Tokens] = []  # conditions that come before their formula
        self.clauses = 0
        self.implied = False  # an arrow has just been passed

    def read(self, tokens: Tokens) -> list[Formula]:
        for row in _rows(tokens):
            indented = any(token.kind == "gap" for token in row[:2])
            self.read_row(settle_spacing(row), indented)
        return self.found

    def read_row(self, row: Tokens, indented: bool) -> None:
        first, earlier = True, len(self.found)
        while row:
            self.clauses += 1
            if self.clauses > MAX_CLAUSES:
                raise InputError(f"it has more than {MAX_CLAUSES} rows and clauses")
            token = row[0]
            length = self.clause_length(row)
            if token.kind in (*_PUNCTUATION, "gap", "and", "then"):
                self.separator(token, row)
                length = 1
            elif token.kind == "word" and token.text in _LOGIC:
                raise InputError(f"it is {_LOGIC[token.text]}, and not a chain of relations")
            elif token.kind in ("for", "all") or (not first and self.gives_range(row)):
                length = self.conditions(row, leading=first, earlier=earlier)
            elif _starts_words(row, 0) or (
                token.prose and not first and not _related(row[:length])
            ):
                length = self.remark(row)
            else:
                self.add(row[:length], continues=first and self.continues(row[:length], indented))
                earlier, first = min(earlier, len(self.found) - 1), False
            row = row[length:]

    def gives_range(self, row: Tokens) -> bool:
        """Whether the rest of a row, with no word before it, bounds the last formula's letters."""
        names = {token.text for token in self.found[-1].tokens if token.kind == "name"}
        about = any(token.kind == "name" and token.text in names for token in row)
        return about and not self.implied and self.is_range(row)

    def clause_length(self, row: Tokens) -> int:
        closing = partners(row)
        for position in outermost(row):
            kind = row[position].kind
            if position and (kind in (*_PUNCTUATION, "gap") or _starts_words(row, position)):
                return position
            # A range in brackets ends the row, as in `x \ge 0 \ (x > 1).`
            inner, rest = (
                row[position + 1 : closing.get(position, 0)],
                row[closing.get(position, 0) + 1 :],
            )
            if (
                position
                and kind == "("
                and row[position].spaced
                and len(rest) < 2
                and _related(inner)
            ):
                return position
        return len(row)

    def separator(self, token: Token, row: Tokens) -> None:
        digits = self.source.text[token.start - 1 : token.start + 2]
        if re.fullmatch(r"\d,\d", digits):
            raise InputError("a comma between digits can be a decimal point or part a list")
        self.implied |= token.kind == "then"
        if self.found and token.kind != "gap":
            self.found[-1].closed = True

    def conditions(self, row: Tokens, *, leading: bool, earlier: int) -> int:
        """Take the conditions that start `row`, and return how many tokens they are."""
        places = list(outermost(row))
        stops = [p for p in places if p and row[p].kind == "then"]
        if leading:
            stops += [
                p
                for p in places
                if row[p].kind in (":", "gap") and row[p - 1].kind not in CONNECTIVES
            ]
            stops += (
                [] if stops or self.found else [p for p in places[:-1] if row[p].kind == ","][-1:]
            )
        length = min(stops, default=len(row))
        if leading and (length < len(row) or not self.found):
            self.leading.append(row[:length])
        else:
            bare = [
                formula for formula in self.found[earlier:] or self.found if not formula.conditions
            ]
            for formula in bare or self.found[-1:]:
                formula.conditions.append(row[:length])
        return length

    def remark(self, row: Tokens) -> int:
        """Pass over words. A reason, such as "since x > 0", takes the rest of its row."""
        if _REASON.match(self.source.text, row[0].start) and self.found:
            return len(row)
        length = next((p for p, token in enumerate(row) if p and not token.prose), len(row))
        if self.found and any(t.kind in ("for", "all") or t.text == "large" for t in row[:length]):
            self.found[
                -1
            ].doubt = f'the words "{self.source.spelling(row[0], row[-1])}" were not read'
            return len(row)
        return length

    def continues(self, tokens: Tokens, indented: bool) -> bool:
        """Whether a row carries on the formula of the row before."""
        if not self.found or self.implied:
            return False
        previous, kind = self.found[-1], tokens[0].kind
        if kind in SIGNS or previous.tokens[-1].kind in (*SIGNS, *_OPERATORS):
            return True
        if kind in _OPERATORS and kind != "-":
            return True
        if previous.closed:
            return False
        if not _related(tokens):
            return True
        if kind == "-" and not (self.multline or indented or not _related(previous.tokens)):
            previous.doubt = "the next row starts with a minus sign, and may carry this one on"
            return False
        return kind == "-" or (self.multline and not _related(previous.tokens))

    def add(self, tokens: Tokens, *, continues: bool) -> None:
        if continues:
            self.found[-1].tokens += [tokens[0].becomes("row"), *tokens]
            self.found[-1].closed = False
        elif _related(tokens) or not self.found:
            premise = self.found[-1].tokens if self.implied and self.found else None
            if premise and self.found[-1].premise is None and _related(premise):
                self.leading += self.found.pop().conditions  # it is supposed, and not claimed
            self.found.append(Formula(tokens, list(self.leading), premise))
        elif len(tokens) > 3 or tokens[0].kind != "(":  # not a mere mark such as (i)
            stray = self.source.spelling(tokens[0], tokens[-1])
            self.found[-1].doubt = f"{stray}, beside it, was not read"
        self.implied = False
