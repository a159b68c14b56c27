"""The one error that bad input raises."""

from __future__ import annotations

import copy
import unicodedata

_EXCERPT = 100  # characters of a long line that a message shows


class InputError(ValueError):
    """Input that cannot be read: the cause, the place, and a caret under the fault.

    >>> print(InputError("this bracket closes nothing", text="x + 1) > 0", start=5))
    this bracket closes nothing
      x + 1) > 0
           ^
    >>> print(InputError("the file is empty", file="notes.bounds"))
    notes.bounds: the file is empty
    """

    def __init__(
        self,
        cause: str,
        *,
        text: str | None = None,
        start: int = 0,
        end: int | None = None,
        file: str | None = None,
        line: int | None = None,
    ) -> None:
        # Pickling restores `args` and the attributes, so the error crosses a process boundary.
        super().__init__(cause)
        self.cause = cause
        self.text = text  # what was being read; the fault is text[start:end]
        self.start = start
        self.end = start + 1 if end is None else end
        self.file = file
        self.line = line

    def at(self, file: str | None, line: int | None = None) -> InputError:
        """The same error, placed in a file."""
        placed = copy.copy(self)
        placed.file, placed.line = file, line
        return placed

    @property
    def excerpt(self) -> str:
        """The line that holds the fault with carets beneath it, or "" if there is no text."""
        if not self.text or not self.text.strip():
            return ""
        start = min(self.start, len(self.text.rstrip()))
        before = self.text[:start].rpartition("\n")[2].lstrip()
        rest = self.text[start:].partition("\n")[0].rstrip()
        if len(before) > _EXCERPT // 2 and len(before + rest) > _EXCERPT:
            before = "..." + before[-_EXCERPT // 2 :]
        room = _EXCERPT - len(before)
        fault = rest[: min(self.end - self.start, room)]
        rest = rest if len(rest) <= room else rest[:room] + "..."
        carets = " " * _width(before) + "^" * max(1, _width(fault))
        return f"  {_printable(before + rest)}\n  {carets}"

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        message = f"{place}: {self.cause}" if place else self.cause
        return f"{message}\n{self.excerpt}".rstrip("\n")


class NeedsConstant(InputError):
    """A claim `A <~ B`, which holds up to a constant, was given where none is sought."""


def _printable(text: str) -> str:
    """Control characters would move the terminal's cursor, so each becomes a space."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def _width(text: str) -> int:
    """Columns that the text takes in a terminal."""
    visible = [c for c in text if unicodedata.category(c) not in ("Cf", "Mn", "Me")]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)
