"""What every spelling is reduced to before the grammar sees it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from boundkit.errors import InputError

# "|(" and ")|" are bars that say which way they face, such as \lvert and \right|.
BRACKETS = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "|(": ")|", "‖(": ")‖", "⌊": "⌋", "⌈": "⌉"}
BRACKETS["⟨"] = "⟩"
CLOSERS = frozenset(BRACKETS.values())
BIG_OPERATORS = frozenset(["∑", "∏", "∫"])
OPERAND_STARTS = frozenset(
    ["number", "name", "function", "frac", "binom", "sqrt", "√", "|", "‖", "other", "accent"]
).union(BRACKETS, BIG_OPERATORS)
OPERAND_ENDS = CLOSERS | {"number", "name", "set", "|", "‖", "!", "%", "…", "other"}
# Tokens that belong to a sentence and never to a term.
CONNECTIVES = frozenset(["for", "all", "then", "and", "is", "quality", "on", "word"])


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
    """A text, and what its look says about how to read it."""

    text: str
    plain: bool = False  # wholly in the plain notation, where nothing is ambiguous
    tex: bool = False
    typeset: bool = False  # a display of a paper, whose author has seen it in print
    structured: bool = False  # for the tree: labels, tags and invisible brackets are kept
    mathematica: bool = False
    flattened: bool = False  # pasted from a PDF, with no sign that superscripts survived

    def error(self, cause: str, first: Token, last: Token | None = None) -> InputError:
        return InputError(cause, text=self.text, start=first.start, end=(last or first).end)

    def spelling(self, first: Token, last: Token | None = None) -> str:
        """The text as it was typed, on one short line."""
        text = " ".join(self.text[first.start : (last or first).end].split())
        text = "".join(c if c.isprintable() else f"\\u{ord(c):04x}" for c in text[:200])
        return text if len(text) <= 60 else f"{text[:57]}..."

    def ambiguity(self, first: Token, last: Token, *readings: object) -> InputError:
        options = " or ".join(map(str, readings))
        cause = f"{self.spelling(first, last)} can be {options}; write the one that you mean"
        return self.error(cause, first, last)


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    """Where each bracket closes. Any closer fits any opener, as in the interval (0, 1]."""
    found, stack = {}, []
    for position, token in enumerate(tokens):
        if token.kind in BRACKETS:
            stack.append(position)
        elif token.kind in CLOSERS and stack:
            found[stack.pop()] = position
    return found
