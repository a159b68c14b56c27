"""A position in a text being scanned, with the tokens so far and the braces still open."""

from __future__ import annotations

import re

from boundkit.errors import InputError
from boundkit.notation.tokens import Source, Token

_OPENING = re.compile(r"\*?\s*\{")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


class Tape:
    def __init__(self, source: Source) -> None:
        self.source, self.text = source, source.text.translate(_FULL_WIDTH)
        self.tokens: list[Token] = []
        self.start = self.position = 0
        self.spaced = False
        # Text with dollar signs starts as prose; LaTeX without any is all mathematics.
        delimited = re.search(
            r"\$|\\[(\[]|\\begin", re.sub(r"\\text\w*\s*\{[^{}]*\}", "", self.text)
        )
        self.math = source.typeset or (source.tex and not delimited)
        self.braces: list[tuple[str, bool]] = []  # what opened each, and `math` outside it

    def error(self, cause: str) -> InputError:
        return InputError(cause, text=self.text, start=self.start, end=self.position)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def emit(self, kind: str, text: str | None = None) -> None:
        prose = self.source.tex and not self.math
        text = kind if text is None else text
        self.tokens.append(
            Token(kind, text, self.start, self.position, self.spaced, self.math, prose)
        )
        self.spaced = False

    def space(self) -> None:
        """Two spaces in a row are as good as a \\quad."""
        if self.spaced:
            self.emit("gap")
        self.spaced = True

    def switch(self, math: bool) -> None:
        """Enter or leave mathematics, as a dollar sign does."""
        self.emit("gap", "$")
        self.math = math

    def argument(self) -> str:
        """Pass over a command's argument, and return its text."""
        if not self.match(_OPENING):
            found = self.match(re.compile(r"\s*(\\[A-Za-z]+|\S)"))
            return found[1] if found else ""
        depth, start = 1, self.position
        for brace in _BRACE.finditer(self.text, start):
            if brace[0] == "{":
                depth += 1
            elif brace[0] == "}":
                depth -= 1
            if not depth:
                self.position = brace.end()
                return self.text[start : brace.start()]
        raise self.error("this command's { is never closed")

    def enter(self, role: str) -> bool:
        """Open a command's braces, which do not group."""
        if found := self.match(_OPENING):
            self.braces.append((role, self.math))
        return bool(found)
