"""A walk through a paper and the files that it takes in, for its displays and directives."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from boundkit.errors import InputError
from boundkit.files import read_text
from boundkit.ledger.tex.macros import Macros
from boundkit.ledger.tex.stream import DIRECTIVE, PARAGRAPH, Piece, Stream, pieces, spelled
from boundkit.notation.lexer.spellings import DISPLAYS

MAX_INPUT_DEPTH = 20
MAX_INPUTS = 2_000  # files read in all, repeats counted
_SECTIONS = (r"\part", r"\chapter", r"\section")
_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_PACKAGES = (r"\usepackage", r"\RequirePackage")
_NOT_CONDITIONALS = (r"\iff", r"\ifthenelse", r"\ifbool", r"\iftoggle", r"\ifstrempty")


@dataclass
class Display:
    start: Piece
    environment: str
    body: list[Piece] = field(default_factory=list)
    labels: list[Piece] = field(default_factory=list)
    fault: str = ""  # why it is malformed

    def label_at(self, line: int) -> str:
        """A label usually ends the rows that it names."""
        labels = [label for label in self.labels if label.line >= line] or self.labels[-1:]
        return labels[0].text if labels else ""


@dataclass
class Section:
    title: str
    numbered: bool
    labels: list[str] = field(default_factory=list)


@dataclass
class Directive:
    """A `% boundkit:` comment, or a line of the .bounds file beside the source."""

    keyword: str
    text: str  # with the paper's macros expanded
    file: str
    line: int


@dataclass
class Fault:
    """Something that could not be read. With `harmless`, the author may well be right."""

    cause: str
    file: str
    line: int
    harmless: bool = False


Event: TypeAlias = Display | Section | Directive | Fault


class Document:
    def __init__(self, path: Path) -> None:
        self.root = path.parent
        self.title = ""
        self.events: list[Event] = []
        self.files: list[Path] = []
        self.macros = Macros()
        self._switches = {r"\iffalse": False, r"\iftrue": True}
        self._branches: list[bool] = []  # of each open conditional: whether it is known to be true
        self._open: list[Path] = []
        self._last_display: tuple[str, int, int] | None = None  # file, last line, place in events
        self._ended = False
        self._walk(path, read_text(path))

    def _walk(self, path: Path, text: str) -> None:
        self.files.append(path)
        self._open.append(path.resolve())
        stream = Stream(pieces(text, str(path)))
        inline = False
        while not self._ended:
            try:
                piece = self._next(stream, expand=path.suffix != ".sty")
                if piece is None or piece.text == r"\endinput":
                    break
                if piece.text == "$" and not inline and self._doubled(stream):
                    self._display(piece._replace(text="$$"), stream)
                elif piece.text in ("$", PARAGRAPH):
                    inline = piece.text == "$" and not inline
                elif piece.text[0] in "\\%" and (
                    path.suffix != ".sty" or piece.text in _INPUTS + _PACKAGES
                ):
                    self._command(piece, stream)
            except InputError:
                pass  # a fault in the prose is LaTeX's business, and hides no display
        self._open.pop()

    @staticmethod
    def _doubled(stream: Stream) -> bool:
        following = stream.next()
        if following and following.text != "$":
            stream.push([following])
        return following is not None and following.text == "$"

    def _next(self, stream: Stream, *, expand: bool = True) -> Piece | None:
        r"""The next piece once macros and conditionals have acted; `\begin{name}` is one piece."""
        while True:
            nested, piece = stream.expanding, stream.next()
            if piece is None or piece.text[0] != "\\":
                return piece
            if piece.text in (r"\begin", r"\end"):
                piece = piece._replace(text=f"{piece.text}{{{stream.name()}}}")
            if self.macros.define(piece, stream) or self._conditional(piece, stream):
                continue
            structural = piece.text.endswith("}") and _environment(piece) in DISPLAYS
            if structural or not (expand and self.macros.expand(piece, stream, nested=nested)):
                return piece

    def _conditional(self, piece: Piece, stream: Stream) -> bool:
        r"""Follow \iffalse and the paper's own switches. Both branches of any other are read."""
        text = piece.text
        switch = re.fullmatch(r"\\(\w+?)(true|false)", text)
        if text == r"\newif":
            self._switches[spelled(stream.argument())] = False
        elif switch and f"\\if{switch[1]}" in self._switches:
            self._switches[f"\\if{switch[1]}"] = switch[2] == "true"
        elif self._switches.get(text) is False or (text == r"\if" and stream.take("0")):
            if self._skip_branch(stream, (r"\else", r"\fi")) == r"\else":
                self._branches.append(True)
        elif self._is_conditional(text):
            self._branches.append(text in self._switches)
            return text in self._switches
        elif text == r"\else" and self._branches[-1:] == [True]:
            self._skip_branch(stream, (r"\fi",))
            self._branches.pop()
        elif text == r"\fi" and self._branches:
            return self._branches.pop()
        else:
            return False
        return True

    def _is_conditional(self, text: str) -> bool:
        return (
            text.startswith(r"\if")
            and text not in _NOT_CONDITIONALS
            and text not in self.macros.table
        )

    def _skip_branch(self, stream: Stream, ends: tuple[str, ...]) -> str:
        depth = 0
        while piece := stream.next():
            if not depth and piece.text in ends:
                return piece.text
            depth += self._is_conditional(piece.text) - (piece.text == r"\fi")
        return ""

    def _command(self, piece: Piece, stream: Stream) -> None:
        text = piece.text
        if text[0] == "%":
            self._directive(piece)
        elif _opens_display(piece):
            self._display(piece, stream)
        elif text in _SECTIONS or text == r"\title":
            numbered = not stream.take("*") and text == r"\section"
            stream.option()
            title = _words(spelled(stream.argument()))
            if text == r"\title":
                self.title = title
                return
            self.events.append(section := Section(title, numbered))
            if stream.take(r"\label"):
                section.labels.append(stream.name())
        elif text in _INPUTS:
            self._input(piece, stream)
        elif text in _PACKAGES:
            stream.option()
            for name in spelled(stream.argument()).split(","):
                if _is_file(style := self.root / f"{name.strip()}.sty") and style not in self.files:
                    self._include(style, piece)
        elif text == r"\end{document}":
            self._ended = len(self._open) == 1
            stream.push([piece._replace(text=r"\endinput")])

    def _directive(self, piece: Piece) -> None:
        keyword, *rest = DIRECTIVE.sub("", piece.text, count=1).split(maxsplit=1) or [""]
        event = self.directive(keyword.rstrip(":").lower(), "".join(rest), piece.file, piece.line)
        # One that ends the last line of a display is about that display.
        beside = self._last_display and self._last_display[:2] == (piece.file, piece.line)
        self.events.insert(
            self._last_display[2] if self._last_display and beside else len(self.events), event
        )

    def directive(self, keyword: str, text: str, file: str, line: int) -> Directive | Fault:
        try:
            expanded = (
                self.macros.expanded(text)
                if "\\" in text and keyword in ("let", "assume")
                else text
            )
        except InputError as error:
            return Fault(error.cause, file, line)
        return Directive(keyword, expanded.strip(), file, line)

    def _input(self, command: Piece, stream: Stream) -> None:
        folder = spelled(stream.argument()) if command.text.endswith("import") else ""
        if stream.take("{"):
            name = self.macros.expanded(spelled(stream.until("}")))
        else:
            name = spelled([*stream.argument(), *stream.word()])
        name = name.replace('"', "")
        folders = (self.root / folder, Path(command.file).parent / folder)
        candidates = (place / f"{name}{suffix}" for place in folders for suffix in (".tex", ""))
        if path := next(filter(_is_file, candidates), None):
            self._include(path, command)
        elif self._open[-1].suffix != ".sty" and name != "glyphtounicode":
            cause = f"the file {name!r} of this {command.text} was not found"
            self.events.append(Fault(cause, command.file, command.line, harmless=True))

    def _include(self, path: Path, command: Piece) -> None:
        try:
            if path.resolve() in self._open:
                raise InputError(f"{path} takes itself in, in a cycle of {command.text}")
            if len(self._open) > MAX_INPUT_DEPTH:
                raise InputError(f"{command.text} is nested more than {MAX_INPUT_DEPTH} deep")
            if len(self.files) >= MAX_INPUTS:
                self._ended = True
                raise InputError(f"the paper takes in more than {MAX_INPUTS:,} files")
            text = read_text(path)
        except InputError as error:
            self.events.append(Fault(error.cause, command.file, command.line))
        else:
            self._walk(path, text)

    def _display(self, start: Piece, stream: Stream) -> None:
        display = Display(start, _environment(start))
        end = {"$$": "$$", r"\[": r"\]"}.get(start.text) or start.text.replace("begin", "end", 1)
        if display.environment in ("alignat", "IEEEeqnarray"):
            stream.argument()
        last = start
        environments, inline = 0, False
        while True:
            try:
                piece = self._next(stream)
                if piece and piece.text == r"\label":
                    display.labels.append(piece._replace(text=stream.name()))
                    continue
            except InputError as error:
                display.fault = display.fault or error.cause
                continue
            if piece and piece.text == "$":
                if (end == "$$" or not inline) and self._doubled(stream):
                    piece = piece._replace(text="$$")
                inline = not inline
            if piece is None:
                break
            last = piece
            environments += piece.text.startswith(r"\begin{") - piece.text.startswith(r"\end{")
            if piece.text == end and not (end == "$$" and _has_prose(display.body)):
                break
            if (
                piece.text == "$$"
                or _opens_display(piece)
                or piece.text in _SECTIONS
                or environments < 0
            ):
                stream.push([piece._replace(text="$")] * 2 if piece.text == "$$" else [piece])
                piece = None
                break
            if piece.text[0] == "%":
                self._directive(piece)
            else:
                display.body.append(piece)
        if piece is None:
            display.fault = f"this display has no closing {end}"
        self._last_display = (last.file, last.line, len(self.events))
        self.events.append(display)


def _environment(piece: Piece) -> str:
    return piece.text.partition("{")[2].rstrip("*}")


def _opens_display(piece: Piece) -> bool:
    named = piece.text.startswith(r"\begin{") and _environment(piece) in DISPLAYS - {"math"}
    return named or piece.text == r"\["


def _has_prose(body: list[Piece]) -> bool:
    """Whether sentences stand between two `$$`, as they do when an earlier one lost its partner."""
    text = spelled(body)
    for _ in range(3):
        text = re.sub(r"\{[^{}]*\}", "", text)
    return "$" in text or bool(re.search(r"(?<![\\\w])[A-Za-z]{2,} [a-z]{2,} [a-z]{3,}", text))


def _words(latex: str) -> str:
    return " ".join(re.sub(r"\\(?:thanks|label)\{.*?\}|\\\\|[{}$\\~]", " ", latex).split())


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):  # a name that is too long, or that no file could have
        return False
