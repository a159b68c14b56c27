r"""The files that a paper takes in: \input and its relatives, packages and classes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from boundkit.errors import InputError
from boundkit.paper.blocks import Unread
from boundkit.paper.tex.packages import PACKAGES
from boundkit.paper.tex.tokens import TexSource, TexToken, spelled, tokenize, tokens_of
from boundkit.paper.trees import Tree

if TYPE_CHECKING:
    from boundkit.paper.tex.expansion import Expander

MAX_INPUT_DEPTH = 20
MAX_INPUTS = 2_000  # files read in all, repeats counted
MAX_CHARACTERS = 64 * 2**20  # in all of them

INPUTS = (r"\input", r"\@input", r"\include", r"\subfile", r"\subfileinclude")
IMPORTS = tuple(
    rf"\{sub}{name}" for sub in ("", "sub") for name in ("import", "inputfrom", "includefrom")
)
_PACKAGES = (r"\usepackage", r"\RequirePackage", r"\RequirePackageWithOptions")
_CLASSES = (r"\documentclass", r"\documentstyle", r"\LoadClass", r"\LoadClassWithOptions")
_STYLES = (".sty", ".cls", ".clo", ".def", ".cfg")
_DRAWINGS = (".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".pstex_t", ".eps_tex")
# These come with TeX, and hold no text.
_INSTALLED = re.compile(
    r"(?:glyphtounicode|xy|xypic|epsf|pictex|amssym|amstex|psfig|pdfcolor|insbox|binhex|random"
    r"|ushyphex|cyracc|supp-pdf)(?:\.\w+)?|.*\.(?:sty|def|cfg|clo|fd|code\.tex)"
)


@dataclass
class _File:
    path: Path
    identity: Path
    level: int  # of the stream, while this file is read
    base: Path  # the folder that \import has made current
    is_style: bool  # it gives definitions, and no text
    groups: int  # how many were open when it was entered
    conditionals: int
    has_document: bool = False


class Inputs:
    def __init__(self, tex: Expander, tree: Tree) -> None:
        self._tex = tex
        self._stream = tex.stream
        self._tree = tree
        self._open: list[_File] = []
        self._count = self._characters = 0
        self.files: dict[Path, Path] = {}  # by identity
        self.loaded: set[str] = set()  # packages and classes
        self.in_style = False
        # For the suffixes of files that are not LaTeX.
        self.tokenizers: Mapping[str, Callable[[TexSource], Iterable[TexToken]]] = {}
        self.readers = {
            **dict.fromkeys(INPUTS + IMPORTS, self._input),
            **dict.fromkeys(_PACKAGES + _CLASSES, self._package),
            r"\InputIfFileExists": self._input_if_present,
            r"\endinput": self._end_input,
        }

    @property
    def in_class(self) -> bool:
        return bool(self._open) and self._open[-1].path.suffix in (".cls", ".clo")

    def is_reading(self, identity: Path) -> bool:
        return any(file.identity == identity for file in self._open)

    def enter(self, path: Path, tokens: Iterable[TexToken], base: Path | None = None) -> None:
        tex, identity = self._tex, self._tree.identity(path)
        self._stream.enter(tokens)
        self.in_style = self.in_style or path.suffix in _STYLES
        base = base or (self._open[-1].base if self._open else path.parent)
        depths = tex.meanings.depth, tex.conditionals.depth
        self._open.append(_File(path, identity, self._stream.depth, base, self.in_style, *depths))
        self.files.setdefault(identity, path)
        tex.on_file()

    def leave(self) -> bool:
        """If it is a file that has run out, go back to the one that took it in."""
        if not self._open or self._open[-1].level != self._stream.depth:
            return False
        file = self._open.pop()
        self._stream.leave()
        if file.is_style:
            self._tex.meanings.dissolve(file.groups)
        if file.is_style or file.has_document:
            self._tex.conditionals.close_to(file.conditionals)
        self.in_style = bool(self._open) and self._open[-1].is_style
        self._tex.on_file()
        return True

    def begin_document(self) -> bool:
        r"""Note a \begin{document}, and say whether it is the first."""
        first = not any(file.has_document for file in self._open)
        if self._open:
            self._open[0 if first else -1].has_document = True
        return first

    def end_document(self) -> bool:
        r"""Act on an \end{document}, and say whether it ends the paper, or only a subfile."""
        if len(self._open) > 1 and self._open[-1].has_document:
            self._stream.finish()
            return False
        return True

    def exists(self, name: str) -> bool:
        return any(map(self._tree.has, self._candidates(name, (".tex", ""))))

    def _candidates(self, name: str, suffixes: tuple[str, ...]) -> list[Path]:
        """TeX looks from the main file's folder. An author's editor may look from the file's."""
        if not self._open:
            return []
        folders = (self._open[-1].base, self._open[0].base, self._open[-1].path.parent)
        paths = (folder / f"{name}{suffix}" for folder in folders for suffix in suffixes)
        return list(dict.fromkeys(Path(os.path.normpath(path)) for path in paths))

    def _name(self) -> str:
        if self._stream.peek() == "{":
            run = self._stream.argument()
        else:
            run = []
            token = self._stream.visible()
            while token and not token.text.isspace() and token.text not in ("}", r"\relax"):
                run.append(token)
                token = self._stream.next()
            self._stream.push([token] if token else [])
        name = spelled(self._tex.fully_expanded(run))
        return name.replace('"', "").replace(r"\_", "_").strip("{}")

    def _input(self, command: TexToken) -> None:
        self._stream.take("*")
        folder = self._name() if command.text in IMPORTS else ""
        name = self._name()
        if name.endswith(_DRAWINGS):
            return
        paths = self._candidates(os.path.join(folder, name), (".tex", ""))
        if path := next(filter(self._tree.has, paths), None):
            moves = command.text in IMPORTS or command.text.startswith(r"\subfile")
            self._take_in(command, path, path.parent if moves else None)
        elif not self._is_outside(command, name, paths):
            if not self.in_style and not _INSTALLED.fullmatch(name):
                cause = f"the file {name!r} of this {command.text} was not found"
                self._tex.report(Unread(command.place, cause, "missing"))

    def _input_if_present(self, command: TexToken) -> None:
        name = self._name()
        before, otherwise = self._stream.argument(), self._stream.argument()
        paths = self._candidates(name, (".tex", ""))
        if path := next(filter(self._tree.has, paths), None):
            self._take_in(command, path)
        else:
            self._is_outside(command, name, paths)
        self._tex.insert(command, before if path else otherwise)

    def _package(self, command: TexToken) -> None:
        self._stream.option()
        names = [name.strip() for name in self._name().split(",")]
        self._stream.option()  # a date
        if names[1:]:  # one at a time, in their order
            rest = [command.text, "{", *",".join(names[1:]), "}"]
            self._tex.insert(command, [command.respelled(text) for text in rest])
        name = names[0]
        if name in self.loaded:
            return
        self.loaded.add(name)
        paths = self._candidates(name, (".cls",) if command.text in _CLASSES else (".sty",))
        path = next(filter(self._tree.has, paths), None)
        if name in PACKAGES:
            self._tex.supply(tokens_of(PACKAGES[name]))
        elif path:
            self._take_in(command, path)
        elif "/" in name and not self._is_outside(command, name, paths):
            cause = f"the file {name!r} of this {command.text} was not found"
            self._tex.report(Unread(command.place, cause, "missing"))
        elif "/" not in name:
            self._is_outside(command, name, [path for path in paths if os.path.islink(path)])

    def _is_outside(self, command: TexToken, name: str, paths: list[Path]) -> bool:
        """Report a name that leads out of the root, without saying whether such a file exists."""
        if all(map(self._tree.allows, paths)):
            return False
        cause = f"the file {name!r} of this {command.text} lies outside the root"
        self._tex.report(Unread(command.place, cause, "outside"))
        return True

    def _take_in(self, command: TexToken, path: Path, base: Path | None = None) -> None:
        self._count += 1
        if self._count >= MAX_INPUTS:
            self._tex.stop(command, f"the paper takes in more than {MAX_INPUTS:,} files")
        elif self.is_reading(self._tree.identity(path)):
            cause = f"{path} takes itself in, in a cycle of {command.text}"
            self._tex.report(Unread(command.place, cause, "limit"))
        elif len(self._open) > MAX_INPUT_DEPTH:
            cause = f"{command.text} is nested more than {MAX_INPUT_DEPTH} deep"
            self._tex.report(Unread(command.place, cause, "limit"))
        else:
            try:
                text = self._tree.read(path)
            except InputError as error:
                self._tex.report(Unread(command.place, f"{path}: {error.cause}", "undecodable"))
                return
            self._characters += len(text)
            if self._characters > MAX_CHARACTERS:
                self._tex.stop(command, f"the paper has more than {MAX_CHARACTERS:,} characters")
            else:
                tokenizer = self.tokenizers.get(path.suffix.lower(), tokenize)
                self.enter(path, tokenizer(TexSource(str(path), text)), base)

    def _end_input(self, command: TexToken) -> None:
        # In a branch that may not be taken, as in a guard against loading twice, read on.
        if self._open and not self._tex.conditionals.in_doubt(self._open[-1].conditionals):
            self._tex.conditionals.close_to(self._open[-1].conditionals)
            self._stream.finish()
