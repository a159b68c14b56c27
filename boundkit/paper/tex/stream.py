"""Tokens still to be read, and the ways in which TeX takes arguments from them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from boundkit.errors import InputError
from boundkit.paper.blocks import BRACES
from boundkit.paper.tex.tokens import TexToken, is_directive

MAX_ARGUMENT = 200_000  # tokens
_LEAST_REACH = 200


class Stream:
    """What is pushed back, such as a macro's expansion, comes first.

    A file that is taken in, or a text that is read apart, is entered. Nothing is read past its end
    until it is left, so no argument runs from one file into another.
    """

    def __init__(self) -> None:
        self._source: Iterator[TexToken] = iter(())
        self._pending: list[TexToken] = []
        self._outer: list[tuple[Iterator[TexToken], list[TexToken]]] = []
        self._reach = MAX_ARGUMENT
        self.last: TexToken | None = None  # the end of the latest argument
        self.passed: list[TexToken] = []  # directives that stood between a command and its argument

    @property
    def depth(self) -> int:
        return len(self._outer)

    @property
    def waiting(self) -> int:
        return len(self._pending)

    def enter(self, tokens: Iterable[TexToken]) -> None:
        self._outer.append((self._source, self._pending))
        self._source, self._pending = iter(tokens), []

    def leave(self) -> None:
        self._source, self._pending = self._outer.pop()

    def finish(self) -> None:
        """Pass over the rest of what was last entered."""
        self._source, self._pending = iter(()), []

    def keep_only(self, waiting: int) -> None:
        """Drop what was pushed since that many tokens were waiting."""
        del self._pending[waiting:]

    def next(self) -> TexToken | None:
        return self._pending.pop() if self._pending else next(self._source, None)

    def push(self, run: Sequence[TexToken]) -> None:
        self._pending += reversed(run)

    def ahead(self, count: int) -> list[TexToken]:
        run = list(islice(iter(self.next, None), count))
        self.push(run)
        return run

    def visible(self) -> TexToken | None:
        """The next token that is not a space."""
        while token := self.next():
            if is_directive(token):
                self.passed.append(token)
            elif token.text != " ":
                self.last = token
                break
        return token

    def skip_spaces(self) -> None:
        if token := self.visible():
            self.push([token])

    def peek(self) -> str:
        """The text of the next token that is not a space, which stays where it is."""
        spaces: list[TexToken] = []
        while (token := self.next()) and token.text == " ":
            spaces = [token]
        self.push([*spaces, token] if token else spaces)
        return token.text if token else ""

    def take(self, text: str) -> bool:
        """Pass over `text`, if it is the next thing after any space."""
        return self.peek() == text and self.visible() is not None

    def argument(self) -> list[TexToken]:
        """A group in braces, or one token."""
        token = self.visible()
        if token and token.text == "{":
            return self.until("}")
        if token and token.text == "}":
            self.push([token])
            return []
        return [token] if token else []

    def option(self) -> list[TexToken] | None:
        return self.until("]") if self.take("[") else None

    def until(self, *end: str, nests: str = "") -> list[TexToken]:
        """The tokens before the next `end` outside braces. If there is none, nothing is lost.

        Each `nests` that is passed takes one `end` for itself.
        """
        run: list[TexToken] = []
        depth = nested = 0
        while depth >= 0 and len(run) < self._reach and (token := self.next()):
            run.append(token)
            text = token.text
            closes_group = text == "}" and len(end) > 1
            if closes_group:
                depth -= 1
            if not depth and text == end[-1] and _ends_with(run, end):
                if not nested:
                    self.last = token
                    return run[: -len(end)]
                nested -= 1
            if not depth and text == nests:
                nested += 1
            if not closes_group:
                depth += BRACES.get(text, 0)
        self.push(run)
        # A file full of unclosed braces must not be scanned to its end for each of them.
        self._reach = max(self._reach - len(run) // 4, _LEAST_REACH)
        raise InputError(f"a {''.join(end)} is missing")


def _ends_with(run: list[TexToken], end: tuple[str, ...]) -> bool:
    return tuple(token.text for token in run[-len(end) :]) == end
