"""A position in a list of tokens, and the reasons why the next one cannot be read."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.errors import InputError
from boundkit.notation.sizes import MAX_NESTING
from boundkit.notation.tokens import BRACKETS, CLOSERS, OPENERS, Source, Span, Token, partners

_WORDS = {
    "or": "a claim cannot have alternatives; check each case as a claim of its own",
    "iff": "check each direction of an equivalence as a claim of its own",
    "exists": "a claim holds for all values; to find a constant, use `boundkit best`",
    "large": "this names no threshold; give one, or find the least with "
    '`boundkit best "... for n >= C" --find C`',
}
SIGN_ADVICE = {
    "‖": "a norm is not a number here; give it a name, as in `r >= 0`",
    "…": "write the terms left out as a sum or a product",
    "±": "check the two signs as two claims",
    "'": "derivatives are not in the notation; write the derivative out",
}
_DIGITS_IN_A_GROUP = 3
_INTERVALS = ("(]", "[)")  # these open with one kind of bracket and close with the other


class Cursor:
    def __init__(self, source: Source, tokens: Sequence[Token]) -> None:
        end = tokens[-1].end if tokens else len(source.text)
        self.source = source
        self.tokens = [*tokens, Token("end", "", end, end + 1)]
        self.closing = partners(tokens)  # the position of each opening bracket's partner
        self.position = 0
        self.kind = self.tokens[0].kind  # of the next token

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position if 0 <= position < len(self.tokens) else -1]

    def seek(self, position: int) -> None:
        self.position = min(position, len(self.tokens) - 1)
        self.kind = self.tokens[self.position].kind

    def advance(self) -> Token:
        token = self.tokens[self.position]
        if self.kind != "end":
            self.position += 1
            self.kind = self.tokens[self.position].kind
        return token

    def swap_with_next(self) -> None:
        """Move the bracket that opens here past the token after it."""
        here = self.position
        self.tokens[here : here + 2] = self.tokens[here + 1], self.tokens[here]
        self.closing[here + 1] = self.closing.pop(here)
        self.seek(here)

    def take(self, *kinds: str) -> Token | None:
        return self.advance() if self.kind in kinds else None

    def expect(self, kind: str, wanted: str | None = None) -> Token:
        if self.kind != kind:
            raise self.unexpected(wanted or kind)
        return self.advance()

    def inside(self, opening: int) -> set[str]:
        """The kinds of token directly within the bracket that opens there."""
        kinds, position = set(), opening + 1
        while position < self.closing.get(opening, opening):
            kinds.add(self.tokens[position].kind)
            position = self.closing.get(position, position) + 1
        return kinds

    def error(self, cause: str, first: Span, last: Span | None = None) -> InputError:
        return self.source.error(cause, first, last)

    def refuse_unpaired_brackets(self) -> None:
        stack: list[Token] = []
        for token in self.tokens:
            if token.kind in OPENERS:
                stack.append(token)
                if len(stack) > MAX_NESTING:
                    raise self.error(f"brackets are nested more than {MAX_NESTING} deep", token)
            elif token.kind in CLOSERS:
                opener = stack[-1].kind if stack else ""
                if BRACKETS.get(opener) == token.kind or opener + token.kind in _INTERVALS:
                    stack.pop()
                elif token.kind == "}" and any(earlier.kind == "{" for earlier in stack):
                    break
                elif token.kind == ")|" and opener != "|(":
                    raise self.source.not_scalar("this bar closes nothing", token)
                else:
                    raise self.error(f"this {self.source.spelling(token)} closes nothing", token)
        if stack:
            raise self.error(f"this {self.source.spelling(stack[-1])} is never closed", stack[-1])

    def unexpected(self, wanted: str) -> InputError:
        """Why the next token cannot be read, where `wanted` could."""
        token = self.peek()
        spelling = self.source.spelling(token)
        if comma := self.decimal_comma():
            return comma
        if token.kind == "end":
            return self.error(f"the text ends where {wanted} should follow", token)
        if token.kind == "word" and token.text in _WORDS:
            return self.error(_WORDS[token.text], token)
        if token.kind == "word":
            cause = f"the word {spelling!r} is not understood here"
        elif token.kind[0] in SIGN_ADVICE:
            cause = SIGN_ADVICE[token.kind[0]]
        elif token.kind == "unrelated":
            cause = f"{spelling} is not one of the relations that can be checked: < <= > >= = !="
        elif token.kind == "other":
            cause = f"{spelling} has no meaning in boundkit's notation"
        else:
            found = "a space" if token.kind == "gap" else spelling
            return self.error(f"expected {wanted}, not {found}", token)
        return self.source.not_scalar(cause, token)

    def decimal_comma(self) -> InputError | None:
        """The error to raise, if the next token is a comma between digits, as in 0,5."""
        whole, comma, rest = self.peek(-1), self.peek(), self.peek(1)
        if (whole.kind, comma.kind, rest.kind) != ("number", ",", "number"):
            return None
        if whole.end != comma.start or comma.end != rest.start:
            return None
        return comma_between_digits(self.source, whole, rest, whole.text, rest.text)


def comma_between_digits(
    source: Source, first: Span, last: Span, whole: str, rest: str
) -> InputError:
    thousands = [whole + rest] if len(rest) == _DIGITS_IN_A_GROUP and whole != "0" else []
    readings = f"{whole}.{rest}", *thousands, f"two items, {whole}, {rest}"
    return source.ambiguity(first, last, *readings)
