"""Coloured text on the standard streams."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.text import Text


class PlainConsole(Console):
    """A console that shows users' text as it is, and leaves a closed pipe to `main`."""

    def __init__(self, file: TextIO) -> None:
        super().__init__(file=file, soft_wrap=True, highlight=False, markup=False, emoji=False)

    def lines(self, lines: Iterable[Text]) -> None:
        if lines := list(lines):
            self.print(Text("\n").join(lines))

    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1, which here means that something is refuted."""
        raise BrokenPipeError
