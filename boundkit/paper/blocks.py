"""A paper as a flat list of blocks, whatever format it was written in.

Every `Begin` has its `End`, and they nest. Spaces between blocks are kept in `Words`, so that the
words and formulas of a paragraph, joined, give its sentences.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

# Lemmas, propositions, corollaries, claims and facts are theorems. A conjecture, a question or an
# exercise asserts nothing, and is an example. Tables, algorithms and captions are figures.
Kind: TypeAlias = Literal[
    "theorem",
    "proof",
    "definition",
    "assumption",
    "remark",
    "example",
    "list",
    "figure",
    "footnote",
    "other",
]
RUN_IN = 4  # the level of a \paragraph, whose heading is run into its text
BRACES = {"{": 1, "}": -1}  # what each adds to the depth of groups
_BRACE = re.compile(r"\\.|[{}]")
_SIZE = re.compile(r"\\(?:m?left|[bB]igg?l?)\s*\Z")
_LONGEST_SIZE = 20  # characters


@dataclass(frozen=True, slots=True)
class Place:
    """Lines and columns count from 1, and a column counts characters."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Heading:
    place: Place
    level: int  # as in LaTeX: -1 a part, 0 a chapter, 1 a section, ..., 4 a \paragraph
    title: str
    number: str = ""  # such as "2.1" or "A"; "" if none is printed
    refers: tuple[str, ...] = ()  # the labels in the title: "Proof of \ref{main}"
    content: tuple[Words | Formula, ...] = field(default=(), repr=False, compare=False)  # the title


@dataclass(frozen=True, slots=True)
class Begin:
    """The start of an environment of text."""

    place: Place
    name: str  # as the author wrote it, such as "lem"
    kind: Kind
    caption: str = ""  # as it is printed, such as "Lemma"
    number: str = ""
    title: str = ""  # plain text, with any formula between dollars
    refers: tuple[str, ...] = ()  # the labels in the title: "Proof of \ref{main}"
    restated: bool = False  # it repeats the theorem whose labels are in `refers`; it may be empty
    content: tuple[Words | Formula, ...] = field(default=(), repr=False, compare=False)  # the title


@dataclass(frozen=True, slots=True)
class End:
    place: Place
    name: str
    kind: Kind


@dataclass(frozen=True, slots=True)
class Item:
    """An item of a list. The words and formulas of its own mark, if it has one, also follow it."""

    place: Place
    mark: str = ""
    length: int = field(default=0, compare=False)  # of the mark, in blocks
    is_alternative: bool = False  # the words before its list make it one of several


@dataclass(frozen=True, slots=True)
class Break:
    """The end of a paragraph."""

    place: Place


@dataclass(frozen=True, slots=True)
class Branch:
    """Where a conditional that the source does not decide starts, turns or ends."""

    place: Place
    mark: Literal["if", "else", "fi"]


@dataclass(frozen=True, slots=True)
class Words:
    r"""Plain text. A command whose meaning is not known stays in it, as `\name`."""

    place: Place
    text: str


@dataclass(frozen=True, slots=True)
class Label:
    r"""A \label in text. One in a formula stays in the formula's text."""

    place: Place
    name: str


@dataclass(frozen=True, slots=True)
class Reference:
    place: Place
    labels: tuple[str, ...]
    command: str = "ref"  # or "eqref", "cref", ...; a "crefrange" has its two ends as labels


@dataclass(frozen=True, slots=True)
class Citation:
    place: Place
    keys: tuple[str, ...]
    note: str = ""  # such as "Lemma 3"


@dataclass(frozen=True, slots=True)
class Formula:
    r"""Mathematics, with macros expanded and comments removed.

    \label, \tag, \text, \intertext, & and \\ stay in `text`. A character from the body of a macro
    has the place of the macro's use, and one from an argument keeps its own.
    """

    place: Place  # of the opening delimiter
    display: bool
    environment: str  # such as "align*"; "" for dollars and brackets
    text: str
    places: tuple[Place, ...] = field(repr=False)  # of each character of `text`
    source: str = field(repr=False)  # as the author wrote it, with its comments
    spans: tuple[tuple[int, int], ...] = field(repr=False)  # of each character, in `source`
    end: Place = field(repr=False)  # of the closing delimiter

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The part of `source` that gave `text[start:end]`, with whole macros and their braces."""
        spans = [span for span in self.spans[start:end] if span[0] < span[1]]
        if not spans:
            return 0, 0
        first, last = min(span[0] for span in spans), max(span[1] for span in spans)
        while _unclosed(self.source[first:last]) > 0 and self.source.startswith("}", last):
            last += 1
        size = _SIZE.search(self.source, max(first - _LONGEST_SIZE, 0), first)
        return size.start() if size else first, last

    def spliced(self, *parts: tuple[int, int] | str | Formula) -> Formula:
        """One made of spans of this text, of new text, and of other parts of the same source."""
        text, places, spans = "", list[Place](), list[tuple[int, int]]()
        for part in parts:
            if isinstance(part, str):
                text += part
                places += [self.place] * len(part)
                spans += [(0, 0)] * len(part)
                continue
            whole, span = (self, slice(*part)) if isinstance(part, tuple) else (part, slice(None))
            text += whole.text[span]
            places += whole.places[span]
            spans += whole.spans[span]
        return replace(self, text=text, places=tuple(places), spans=tuple(spans))

    def quote(self, start: int, end: int) -> str:
        """The author's own LaTeX for `text[start:end]`, on one line and without comments."""
        first, last = self.span(start, end)
        lines = self.source[first:last].split("\n")
        return " ".join(_without_stray_braces(" ".join(map(_without_comment, lines))).split())


@dataclass(frozen=True, slots=True)
class Directive:
    """A `% boundkit:` comment. One that is `attached` comes just before its display."""

    place: Place
    keyword: str  # the first word, in lower case
    text: str  # the rest, with the paper's macros expanded
    attached: bool = False  # it lay inside a display, or on its last line
    source: str = ""  # the rest, as it was written


@dataclass(frozen=True, slots=True)
class Unread:
    """Something that was not read, so that the paper may hold more than its blocks show."""

    place: Place
    cause: str
    kind: Literal["missing", "outside", "undecodable", "macro", "unclosed", "limit"]


Block: TypeAlias = (
    Heading
    | Begin
    | End
    | Item
    | Break
    | Branch
    | Words
    | Label
    | Reference
    | Citation
    | Formula
    | Directive
    | Unread
)


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]
    files: tuple[Path, ...]  # all that were taken in, in order and once each; the main file first
    title: str
    # A line with the paper's macros expanded, as they stand at its end. Raises InputError.
    expand: Callable[[str], str] = field(repr=False, compare=False)


def end_of_group(latex: str, start: int) -> int:
    """The place after the brace that closes the group which is open at `start`."""
    depth = 1
    for found in _BRACE.finditer(latex, start):
        depth += BRACES.get(found[0], 0)
        if not depth:
            return found.end()
    return len(latex)


def nesting_of(block: Block) -> int:
    """What the block adds to the depth of environments."""
    if isinstance(block, Begin):
        return 1
    return -1 if isinstance(block, End) else 0


def _without_stray_braces(latex: str) -> str:
    r"""As the one that `\textcolor{red}{2}` leaves, if a quotation starts at the 2."""
    kept, depth = [], 0
    for part in re.split(r"(\\.|[{}])", latex):
        if part != "}" or depth:
            kept.append(part)
            depth += BRACES.get(part, 0)
    return "".join(kept)


def _unclosed(latex: str) -> int:
    bare = latex.replace("\\\\", "").replace(r"\{", "").replace(r"\}", "")
    return bare.count("{") - bare.count("}")


def _without_comment(line: str) -> str:
    start = line.replace("\\\\", "  ").replace(r"\%", "  ").find("%")
    return line if start < 0 else line[:start]
