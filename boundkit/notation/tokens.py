"""Tokens, which every spelling is reduced to before it is parsed, and the text they come from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from boundkit.errors import InputError

# "|(" and ")|" are bars that say which way they face, such as \lvert and \right|.
BRACKETS = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "|(": ")|", "‖(": ")‖", "⌊": "⌋", "⌈": "⌉"}
BRACKETS["⟨"] = "⟩"
OPENERS = frozenset([*BRACKETS, "\\begin", ".("])  # the last is \left.
CLOSERS = frozenset([*BRACKETS.values(), "\\end"])
_GROUPS = {"}": "{", "\\end": "\\begin"}  # what TeX itself pairs
SPACING = frozenset(["gap", "row", "&"])
BIG_OPERATORS = frozenset("∑∏∫⋃⋂")
OPERAND_STARTS = frozenset(
    ["number", "name", "function", "frac", "binom", "sqrt", "√", "|", "‖", "other", "accent"]
).union(OPENERS, BIG_OPERATORS, ["operator", "underset", "overset"])
OPERAND_ENDS = CLOSERS | {"number", "name", "set", "|", "‖", "!", "%", "…", "other"}
# Tokens that belong to a sentence and never to a term.
CONNECTIVES = frozenset(["for", "all", "then", "and", "is", "quality", "on", "word"])
_LONGEST_QUOTE = 60  # characters of the text in a message
_DOTS = "..."


class NotScalar(InputError):
    """The reader of claims about real numbers lacks this notation. It found no ambiguity."""


class Span(Protocol):
    """A token, or a tree."""

    start: int
    end: int


@dataclass(slots=True)
class Token:
    """`kind` is the class of a number, name, function or relation, and otherwise the sign itself.

    Whatever has no meaning in the notation is kept, as an "other" or a "word", to be refused.
    """

    kind: str
    text: str
    start: int
    end: int
    spaced: bool = False  # a reader sees space before it; in TeX, blanks do not count
    tex: bool = False  # TeX's rules for mathematics apply to it
    prose: bool = False  # it stands outside dollar signs, or in \text or \mathrm
    mentions: frozenset[str] = frozenset()  # the names in a name's subscript

    def becomes(self, kind: str, text: str | None = None) -> Token:
        text = kind if text is None else text
        return Token(kind, text, self.start, self.end, self.spaced, self.tex, self.prose)


@dataclass(frozen=True)
class Source:
    """A text, with the notation that it seems to be in."""

    text: str
    plain: bool = False  # wholly in the plain notation, where nothing is ambiguous
    tex: bool = False
    typeset: bool = False  # read as TeX prints it, with its labels, tags and invisible brackets
    mathematica: bool = False
    flattened: bool = False  # pasted from a PDF, with no sign that superscripts survived

    def error(self, cause: str, first: Span, last: Span | None = None) -> InputError:
        return InputError(cause, text=self.text, start=first.start, end=(last or first).end)

    def not_scalar(self, cause: str, first: Span, last: Span | None = None) -> NotScalar:
        return NotScalar(cause, text=self.text, start=first.start, end=(last or first).end)

    def spelling(self, first: Span, last: Span | None = None) -> str:
        """The text as it was typed, on one short line."""
        text = " ".join(self.text[first.start : (last or first).end].split())
        shown = text[: _LONGEST_QUOTE + 1]
        text = "".join(c if c.isprintable() else f"\\u{ord(c):04x}" for c in shown)
        if len(text) <= _LONGEST_QUOTE:
            return text
        return text[: _LONGEST_QUOTE - len(_DOTS)] + _DOTS

    def ambiguity(self, first: Span, last: Span, *readings: object) -> InputError:
        options = " or ".join(map(str, readings))
        cause = f"{self.spelling(first, last)} can be {options}; write the one that you mean"
        return self.error(cause, first, last)


def depth_change(token: Token) -> int:
    """1 for an opening bracket, -1 for a closing one, and otherwise 0."""
    if token.kind in BRACKETS:
        return 1
    return -1 if token.kind in CLOSERS else 0


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    """Where each bracket closes. Any closer fits any opener, as in (0, 1], within its braces."""
    found: dict[int, int] = {}
    stack: list[int] = []
    waiting = dict.fromkeys(_GROUPS.values(), 0)
    for position, token in enumerate(tokens):
        kind = token.kind
        if kind in OPENERS:
            stack.append(position)
            if kind in waiting:
                waiting[kind] += 1
        elif kind in _GROUPS:
            while waiting[_GROUPS[kind]]:
                inner = tokens[opener := stack.pop()].kind
                if inner in waiting:
                    waiting[inner] -= 1
                if inner == _GROUPS[kind]:
                    found[opener] = position
                    break
        elif kind in CLOSERS and stack and (inner := tokens[stack[-1]].kind) not in waiting:
            evaluation_bar = kind == ")|" and inner not in ("|(", ".(")
            if not evaluation_bar:
                found[stack.pop()] = position
    return found


def outermost(tokens: Sequence[Token]) -> list[int]:
    """The positions outside all brackets, with those of the outermost opening ones."""
    closing, found, position = partners(tokens), [], 0
    while position < len(tokens):
        found.append(position)
        position = closing.get(position, position) + 1
    return found
