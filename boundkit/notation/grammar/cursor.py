"""A position in a list of tokens whose brackets are known to balance."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence

from boundkit.errors import InputError
from boundkit.notation.sizes import MAX_NESTING
from boundkit.notation.tokens import BRACKETS, CLOSERS, Source, Token

_WORDS = {
    "or": "a claim cannot have alternatives; check each case as a claim of its own",
    "iff": "check each direction of an equivalence as a claim of its own",
    "exists": "a claim holds for all values; to find a constant, use `boundkit best`",
    "large": "this names no threshold; give one, or find the least with "
    '`boundkit best "... for n >= C" --find C`',
}
_SIGNS = {
    "‖": "a norm is not a number here; give it a name, as in `r >= 0`",
    "…": "write the terms left out as a sum or a product",
    "±": "check the two signs as two claims",
    "'": "derivatives are not in the notation; write the derivative out",
}


class Cursor:
    def __init__(self, source: Source, tokens: Sequence[Token]) -> None:
        end = tokens[-1].end if tokens else len(source.text)
        self.source = source
        self.tokens = [*tokens, Token("end", "", end, end + 1)]
        self.position = 0
        self.closing: dict[int, int] = {}  # the position of each opening bracket's partner
        self.inside: dict[int, set[str]] = {}  # the kinds of token directly within it
        self._pair_brackets()

    def _pair_brackets(self) -> None:
        stack: list[int] = []
        for position, token in enumerate(self.tokens):
            if token.kind in CLOSERS:
                opener = self.tokens[stack[-1]].kind if stack else ""
                # An interval may open with one kind and close with the other.
                if BRACKETS.get(opener) != token.kind and opener + token.kind not in ("(]", "[)"):
                    if token.kind == "}" and any(self.tokens[p].kind == "{" for p in stack):
                        break
                    raise self.error(f"this {self.source.spelling(token)} closes nothing", token)
                self.closing[stack.pop()] = position
                continue
            if stack:
                self.inside[stack[-1]].add(token.kind)
            if token.kind in BRACKETS:
                stack.append(position)
                self.inside[position] = set()
                if len(stack) > MAX_NESTING:
                    raise self.error(f"brackets are nested more than {MAX_NESTING} deep", token)
        if stack:
            token = self.tokens[stack[-1]]
            raise self.error(f"this {self.source.spelling(token)} is never closed", token)

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position if 0 <= position < len(self.tokens) else -1]

    @property
    def kind(self) -> str:
        return self.tokens[self.position].kind

    def advance(self) -> Token:
        token = self.tokens[self.position]
        self.position += token.kind != "end"
        return token

    def take(self, *kinds: str) -> Token | None:
        return self.advance() if self.tokens[self.position].kind in kinds else None

    def expect(self, kind: str, wanted: str | None = None) -> Token:
        if self.kind != kind:
            raise self.unexpected(wanted or kind)
        return self.advance()

    def error(self, cause: str, first: Token, last: Token | None = None) -> InputError:
        return self.source.error(cause, first, last)

    @contextlib.contextmanager
    def placing_errors(self) -> Iterator[None]:
        """Put a caret on an error that has none, at the token last read."""
        try:
            yield
        except RecursionError:
            raise self.error("the formula is nested too deeply", self.peek()) from None
        except InputError as error:
            if error.text or not self.position:
                raise
            raise self.error(error.cause, self.peek(-1)) from None

    def unexpected(self, wanted: str) -> InputError:
        """Why the next token cannot be read, where `wanted` could."""
        token = self.peek()
        spelling = self.source.spelling(token)
        if comma := self.decimal_comma():
            return comma
        if token.kind == "end":
            cause = f"the text ends where {wanted} should follow"
        elif token.kind == "word":
            cause = _WORDS.get(token.text, f"the word {spelling!r} is not understood here")
        elif token.kind[0] in _SIGNS:
            cause = _SIGNS[token.kind[0]]
        elif token.kind == "unrelated":
            cause = f"{spelling} is not one of the relations that can be checked: < <= > >= = !="
        elif token.kind == "other":
            cause = f"{spelling} has no meaning in boundkit's notation"
        else:
            cause = f"expected {wanted}, not {'a space' if token.kind == 'gap' else spelling}"
        return self.error(cause, token)

    def decimal_comma(self) -> InputError | None:
        """The error for a comma, next, that is squeezed between digits."""
        whole, comma, rest = self.peek(-1), self.peek(), self.peek(1)
        if (whole.kind, comma.kind, rest.kind) != ("number", ",", "number"):
            return None
        if whole.end != comma.start or comma.end != rest.start:
            return None
        readings = [f"{whole.text}.{rest.text}", f"two items, {whole.text}, {rest.text}"]
        readings[1:1] = [whole.text + rest.text] * (len(rest.text) == 3 and whole.text != "0")
        return self.source.ambiguity(whole, rest, *readings)
