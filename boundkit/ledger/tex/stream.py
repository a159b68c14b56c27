"""A LaTeX source as TeX sees it: characters and commands, each with its file and line."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from boundkit.errors import InputError

MAX_ARGUMENT = 200_000  # pieces
_LEAST_REACH = 200
DIRECTIVE = re.compile(r"%+\s*boundkit\s*:", re.IGNORECASE)
PARAGRAPH = "\n\n"
_PIECE = re.compile(
    r"(?P<hidden>\\begin\s*\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}"
    r".*?(?:\\end\s*\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{\[])[^\n]*?(?P=mark)|\\(?:url|href)\{[^{}\n]*\})"
    r"|(?P<comment>%[^\n]*)|\\[A-Za-z@]+|\\.|#+[1-9]|(?P<blank>\s+)|.",
    re.DOTALL,
)


class Piece(NamedTuple):
    text: str
    file: str
    line: int
    final: bool = False  # a command that keeps its built-in meaning, whatever is defined later


def pieces(text: str, file: str, line: int = 1) -> Iterator[Piece]:
    """The pieces of a text, without verbatim material or comments that are not for boundkit."""
    for match in _PIECE.finditer(text):
        piece = match[0]
        if match["blank"]:
            yield Piece(PARAGRAPH if piece.count("\n") > 1 else " ", file, line)
        elif not match["hidden"] and (not match["comment"] or DIRECTIVE.match(piece)):
            yield Piece(piece, file, line)
        line += piece.count("\n")


def spelled(run: Iterable[Piece]) -> str:
    return "".join(spellings(list(run))).strip()


def spellings(run: Sequence[Piece]) -> list[str]:
    r"""The text of each piece, with a space where `\le` and `x` would otherwise fuse."""
    texts = [" " if piece.text.isspace() else piece.text for piece in run]
    for position, text in enumerate(texts[:-1]):
        if text[0] == "\\" and text[-1].isalpha() and texts[position + 1].isalpha():
            texts[position] += " "
    return texts


class Stream:
    """Pieces still to be read. What is pushed back, such as a macro's expansion, comes first."""

    def __init__(self, source: Iterable[Piece]) -> None:
        self._source = iter(source)
        self._pending: list[Piece] = []
        self._reach = MAX_ARGUMENT
        self._beneath: int | None = None  # how many pending pieces are not from an expansion

    @property
    def expanding(self) -> bool:
        """Whether the next piece comes from a macro."""
        return self._beneath is not None and len(self._pending) > self._beneath

    def next(self) -> Piece | None:
        return self._pending.pop() if self._pending else next(self._source, None)

    def push(self, run: Sequence[Piece]) -> None:
        self._pending += reversed(run)

    def push_expansion(self, run: Sequence[Piece], *, nested: bool) -> None:
        waiting = len(self._pending)
        self._beneath = min(self._beneath or 0, waiting) if nested else waiting
        self.push(run)

    def drop_expansion(self) -> None:
        del self._pending[self._beneath or 0 :]

    def word(self) -> list[Piece]:
        r"""The pieces up to the next space, as in `\input macros`."""
        run = []
        while (piece := self.next()) and not piece.text.isspace():
            run.append(piece)
        return run

    def visible(self) -> Piece | None:
        """The next piece that is not a space."""
        while (piece := self.next()) and piece.text.isspace():
            pass
        return piece

    def take(self, text: str) -> bool:
        """Pass over `text`, if it is the next thing after any space."""
        passed = []
        while piece := self.next():
            passed.append(piece)
            if not piece.text.isspace():
                break
        if piece is None or piece.text != text:
            self.push(passed)
        return piece is not None and piece.text == text

    def argument(self) -> list[Piece]:
        """A group in braces, or one piece."""
        if self.take("{"):
            return self.until("}")
        piece = self.visible()
        return [piece] if piece else []

    def name(self) -> str:
        r"""The argument of \label or \begin. With a } missing, it must not swallow the display."""
        if not self.take("{"):
            raise InputError("a { is missing")
        return spelled(self.until("}", unless=(r"\begin", r"\end", r"\]")))

    def option(self) -> list[Piece] | None:
        return self.until("]") if self.take("[") else None

    def until(self, end: str, unless: Collection[str] = ()) -> list[Piece]:
        """The pieces before the next `end` outside braces. If there is none, nothing is lost."""
        run: list[Piece] = []
        depth = 0
        while len(run) < self._reach and (piece := self.next()):
            if piece.text == end and depth <= 0:
                return run
            depth += (piece.text == "{") - (piece.text == "}")
            run.append(piece)
            if piece.text in unless:
                break
        self.push(run)
        # A file full of unclosed braces must not be scanned to its end for each of them.
        self._reach = max(self._reach - len(run) // 4, _LEAST_REACH)
        raise InputError(f"a {end} is missing")
