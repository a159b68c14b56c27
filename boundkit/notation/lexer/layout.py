"""Settle the tokens whose role depends on their neighbours: spacing, brackets, and some signs."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from boundkit.notation.lexer.spellings import INFIX, PHRASES
from boundkit.notation.tokens import (
    CONNECTIVES,
    OPERAND_ENDS,
    OPERAND_STARTS,
    SPACING,
    Source,
    Token,
    depth_change,
    partners,
)

_STOPS = CONNECTIVES | {",", ";", ":", ".", "row", "gap"}
_REASON = re.compile(r"\([-–\w\s.,'’()]+\)\.?|(?:by|from|using|via)\s[-–\w\s.,'’()]+")
_IN_REASONS = frozenset(["by", "the", "of", "and"])
_ROW_START = 5  # tokens in which a row's first sign is sought, past its alignment marks
_REACH = 200  # tokens searched for the relation of a clause


def arrange(source: Source, tokens: Sequence[Token]) -> list[Token]:
    _refuse_interrupted_chain(source, tokens)
    settled = outward_brackets(_settle_spacing(source, tokens))
    return _wedges(source, _arrows(_infix_calls(settled)))


def _refuse_interrupted_chain(source: Source, tokens: Sequence[Token]) -> None:
    """A row that carries a chain on must not be joined to a condition that ends the row before."""
    aligned = parted = False
    condition = None
    closing, position = partners(tokens), 0
    while position < len(tokens):
        token = tokens[position]
        if token.kind == "row":
            ahead = tokens[position : position + _ROW_START]
            following = next((t for t in ahead if t.kind not in SPACING), token)
            if condition and following.kind == "relation":
                raise source.error("move this condition to the end of the chain", condition)
            aligned, parted, condition = following.kind == "relation", False, None
        elif token.kind == "relation" and parted:
            condition = token
        elif aligned and token.kind in _STOPS and tokens[position - 1].kind in OPERAND_ENDS:
            parted = True
        aligned |= token.kind == "&"
        position = closing.get(position, position) + 1


def _between_relations(tokens: Sequence[Token], position: int) -> bool:
    before = reversed(tokens[max(0, position - _REACH) : position])
    return _related(before) and _related(tokens[position + 1 : position + _REACH])


def _arrows(tokens: list[Token]) -> list[Token]:
    """Between two relations, → is an implication and not a limit."""
    return [
        token.becomes("then")
        if token.text == "arrow" and token.kind == "unrelated" and _between_relations(tokens, place)
        else token
        for place, token in enumerate(tokens)
    ]


def without_reasons(source: Source, tokens: Sequence[Token]) -> list[Token]:
    r"""Drop a remark beside a line, such as \text{(by convexity)}, if it can hold no condition."""
    result: list[Token] = []
    for prose, group in itertools.groupby(tokens, lambda t: t.prose and t.kind not in SPACING):
        run = list(group)
        aside = prose and result and result[-1].kind in SPACING and result[-1].text != "$"
        text = source.text[run[0].start : run[-1].end].lower() if aside else ""
        words = re.findall(r"[a-z]+", re.sub(r"['’]s\b", "", text))
        harmless = all(
            word in _IN_REASONS or (len(word) > 1 and (word,) not in PHRASES) for word in words
        )
        if not (words and harmless and _REASON.fullmatch(text)):
            result += run
    return result


def _settle_spacing(source: Source, tokens: Sequence[Token]) -> list[Token]:
    """Keep wide space only where it parts two statements, and drop alignment marks."""
    result: list[Token] = []
    position = 0
    for spacing, group in itertools.groupby(tokens, lambda token: token.kind in SPACING):
        run = list(group)
        position += len(run)
        if not spacing:
            result += run
            continue
        if not result or position == len(tokens):
            continue
        before, after = result[-1], tokens[position]
        kinds = [token.kind for token in run]
        after.spaced |= kinds != ["&"]
        if "row" in kinds and before.kind in ("relation", *"+-*") and before.text == after.text:
            result.pop()  # a sign repeated on both sides of a line break
        elif before.kind not in OPERAND_ENDS or kinds == ["&"]:
            continue
        elif after.kind in OPERAND_STARTS and after.kind not in ("|", "‖"):
            result.append(run[0].becomes("gap"))
        elif (
            after.kind in ("|", "‖", "-")
            and _related(reversed(result[-_REACH:]))
            and _related(tokens[position : position + _REACH])
        ):
            new_row = after.kind == "-" and "row" in kinds
            if not new_row or _starts_left_of_mark(source, kinds, tokens[position:]):
                result.append(run[0].becomes("gap"))  # as in a < b \quad -1 < x
    return result


def _starts_left_of_mark(source: Source, spacing: Sequence[str], row: Sequence[Token]) -> bool:
    """Whether a row with a minus sign and a relation is a statement, and ends no side above it."""
    kinds = [token.kind for token in row[:_REACH]]
    sign = next((n for n, kind in enumerate(kinds) if kind in ("relation", "in")), 0)
    if "&" in kinds[max(sign - 1, 0) : sign + 2]:
        return True
    if "&" in spacing[spacing.index("row") :]:
        return False
    cause = "this row may or may not carry on the last; join them, or part them with a comma"
    raise source.error(cause, row[0])


def _related(tokens: Iterable[Token]) -> bool:
    """Whether a relation comes, in this direction, before the clause or its brackets end."""
    depth = 0
    for token in tokens:
        depth += depth_change(token)
        if not depth and token.kind in _STOPS:
            return False
        if not depth and token.kind in ("relation", "in"):
            return True
    return False


def outward_brackets(tokens: list[Token]) -> list[Token]:
    """The interval ]a, b[ becomes (a, b)."""
    depth, in_interval, past_comma = 0, False, False
    for position, token in enumerate(tokens):
        before = tokens[position - 1].kind if position else ""
        member = before in ("in", "on") or (position > 0 and tokens[position - 1].text == "∈")
        if member and token.kind in ("(", "[", "]"):
            depth, in_interval, past_comma = 0, True, False
            tokens[position] = token.becomes("(") if token.kind == "]" else token
        elif in_interval:
            if token.kind == "[" and past_comma and not depth and before in OPERAND_ENDS:
                token = tokens[position] = token.becomes(")")
            past_comma |= token.kind in (",", ";") and not depth
            depth += depth_change(token)
            in_interval = depth >= 0
    return tokens


def _infix_calls(tokens: list[Token]) -> list[Token]:
    """`Le(a, b)` is `(a <= b)`, and `ForAll[{x, y}, A, B]` is `for all (x, y; A then B)`."""
    closing = partners(tokens)
    dropped = set()
    for head, token in enumerate(tokens):
        if token.kind != "infix" or head + 1 not in closing:
            continue
        commas, position, end = [], head + 2, closing[head + 1]
        while position < end:
            if tokens[position].kind == ",":
                commas.append(position)
            position = closing.get(position, position) + 1
        for comma in commas:
            tokens[comma] = tokens[comma].becomes(*INFIX[token.text])
        if token.text in ("ForAll", "Element") and tokens[head + 2].kind == "{":
            dropped |= {head + 2, closing.get(head + 2, end)}
        if token.text == "ForAll":
            tokens[head] = token.becomes("all")
            for comma in commas[:1]:
                tokens[comma] = tokens[comma].becomes(";")
        else:
            dropped.add(head)
    return [token for position, token in enumerate(tokens) if position not in dropped]


def _wedges(source: Source, tokens: list[Token]) -> list[Token]:
    """∧ is a minimum within a relation, and "and" between two; likewise ∨."""
    depth, first_clause = 0, True
    for position, token in enumerate(tokens):
        depth += depth_change(token)
        first_clause &= bool(depth) or token.kind not in _STOPS
        if token.kind not in ("∧", "∨") or not 0 < position < len(tokens) - 1:
            continue
        before, after = tokens[position - 1], tokens[position + 1]
        if depth or not _between_relations(tokens, position):
            continue
        if before.kind != "name" or after.kind != "name" or before.text in (after.text, "oo"):
            if token.kind == "∧":
                tokens[position] = token.becomes("and")
            else:
                tokens[position] = replace(token, kind="word", text="or")
        elif not first_clause or any(
            t.kind == "then" for t in tokens[position : position + _REACH]
        ):
            names = before.text, after.text
            op, word = ("min", "and") if token.kind == "∧" else ("max", "or")
            raise source.ambiguity(
                before, after, f"{op}({', '.join(names)})", f" {word} ".join(names)
            )
    return tokens
