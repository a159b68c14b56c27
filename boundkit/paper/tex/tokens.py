"""A LaTeX source as TeX sees it: characters and commands, each with its span in a source."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from boundkit.paper.blocks import Place

DIRECTIVE = re.compile(r"%+\s*boundkit\s*:", re.IGNORECASE)
PARAGRAPH = "\n\n"

_TOKEN = re.compile(
    r"(?P<plain>[^\\%#\s])"
    r"|(?P<blank>\s+)"
    r"|(?P<comment>%[^\n]*)(?:\n[^\S\n]*+(?!\n))?"
    r"|(?P<verbatim>\\begin\s?\{(?:[BL]?[vV]erbatim\*?|lstlisting|minted|filecontents\*?)\}"
    r"|\\ExplSyntaxOn)"
    r"|(?P<code>\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{\[}\\])[^\n]{0,500}?(?P=mark)"
    r"|\\(?:url|href|nolinkurl)\{[^{}\n]*\})"
    r"|\\[A-Za-z@]+|\\[^\n]|(?P<space>\\)|#+[1-9]?"
)


class TexSource:
    """A text with a name. A subclass may say where it lies in a larger file."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self.name, line, offset - self._line_starts[line - 1] + 1)


@dataclass(slots=True)
class TexToken:
    """One from the body of a macro has the span of the macro's use, arguments included."""

    text: str
    source: TexSource
    start: int
    end: int
    final: bool = False  # a command that keeps its built-in meaning, whatever is defined later

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def written(self) -> bool:
        """Whether it stands in the source as it is, and did not come from a macro."""
        fits = self.end - self.start == len(self.text)
        return fits and self.source.text.startswith(self.text, self.start)

    def respelled(self, text: str, *, final: bool = False) -> TexToken:
        return TexToken(text, self.source, self.start, self.end, final)


def tokenize(source: TexSource, start: int = 0, end: int | None = None) -> Iterator[TexToken]:
    """The tokens of a text, without verbatim material or comments that are not for boundkit.

    `@` is always a letter. A run of spaces is one token, which is `PARAGRAPH` at a blank line.
    """
    text = source.text
    stop = len(text) if end is None else end
    absent: set[str] = set()  # closings that are not in the rest of the text
    while match := _TOKEN.match(text, start, stop):
        kind, spelling = match.lastgroup, match[0]
        first, start = match.span()
        if kind == "blank":
            spelling = PARAGRAPH if spelling.count("\n") > 1 else " "
        elif kind == "space":
            spelling = "\\ "
        elif kind == "comment":
            if DIRECTIVE.match(spelling):
                yield TexToken(match[kind], source, *match.span(kind))
            continue
        elif kind == "code":
            if spelling.startswith(r"\href"):
                continue
            spelling = r"\verb"
        elif kind == "verbatim":
            _, brace, name = spelling.partition("{")
            closing = rf"\end{{{name}" if brace else r"\ExplSyntaxOff"
            found = -1 if closing in absent else text.find(closing, start, stop)
            if found < 0:
                absent.add(closing)
            else:
                start = found + len(closing)
            continue
        yield TexToken(spelling, source, first, start)


def tokens_of(latex: str) -> list[TexToken]:
    return list(tokenize(TexSource("", latex)))


def tokens_at(place: TexToken, latex: str) -> list[TexToken]:
    """Built-in commands and characters, as if the macro at `place` had given them."""
    return [place.respelled(token.text, final=True) for token in tokens_of(latex)]


def is_control_word(text: str) -> bool:
    return text[0] == "\\" and (text[-1].isalpha() or text[-1] == "@")


def is_directive(token: TexToken) -> bool:
    return token.text[0] == "%" and len(token.text) > 1


def spellings(run: Sequence[TexToken]) -> list[str]:
    r"""The text of each token, with a space where `\le` and `x` would otherwise fuse."""
    texts = [" " if token.text == PARAGRAPH else token.text for token in run]
    for position, text in enumerate(texts[:-1]):
        if is_control_word(text) and texts[position + 1].isalpha():
            texts[position] += " "
    return texts


def spelled(run: Iterable[TexToken]) -> str:
    return "".join(spellings([token for token in run if not is_directive(token)])).strip()
