"""Where reading starts: at a main file, at a chapter that names its main file, or at a string."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from boundkit.errors import InputError
from boundkit.paper.blocks import Block, Document, End, Unread, nesting_of
from boundkit.paper.tex.tokens import TexSource, tokenize
from boundkit.paper.tex.walk import Walk
from boundkit.paper.trees import Folder, NoFiles, Tree, root_of

_MAGIC_ROOT = re.compile(r"^ *%+ *! *TeX +root *= *(\S.*)", re.IGNORECASE | re.MULTILINE)
_CLASS = re.compile(
    r"^[^%\n]*?\\document(?:class|style)\s*(?:\[([^\[\]]*)\]\s*)?\{([^{}]*)\}", re.MULTILINE
)


def read_document(path: Path, root: Path | None = None) -> Document:
    """The blocks of a .tex file, and of the files within `root` that it takes in."""
    return read_from(Folder(root or root_of(path)), path)


def read_text(latex: str, name: str = "<text>") -> Document:
    """The blocks of a string, which can take in no files."""
    source = TexSource(name, latex.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " "))
    return replace(Walk(NoFiles()).read(Path(name), tokenize(source)), files=())


def read_from(tree: Tree, path: Path) -> Document:
    source = TexSource(str(path), tree.read(path))
    found = _main_file(source.text)
    name = found[1].strip().strip('"') if found else path.name
    main = Path(os.path.normpath(path.parent / (name if Path(name).suffix else f"{name}.tex")))
    if not found or tree.identity(main) == tree.identity(path):
        return Walk(tree).read(path, tokenize(source))
    place = source.place(found.start(1))
    if not tree.allows(main):
        fault = Unread(place, f"the main file {name!r} lies outside the root", "outside")
    elif not tree.has(main):
        fault = Unread(place, f"the main file {name!r} was not found", "missing")
    else:
        try:
            return _read_chapter(tree, main, path, source)
        except InputError as error:
            fault = Unread(place, f"{main}: {error.cause}", "undecodable")
    alone = Walk(tree).read(path, tokenize(source))
    return replace(alone, blocks=(fault, *alone.blocks))


def _main_file(text: str) -> re.Match[str] | None:
    """Where a chapter names its main file. A document with a class of its own needs none."""
    found = _CLASS.search(text)
    if found is None:
        return _MAGIC_ROOT.search(text)
    return found if found[2] == "subfiles" and found[1] else None


def _read_chapter(tree: Tree, main: Path, path: Path, chapter: TexSource) -> Document:
    """The blocks of one chapter, with the macros and the numbers that its main file gives it."""
    walk, identity = Walk(tree), tree.identity(path)
    inputs, outline = walk.tex.inputs, walk.outline
    start: int | None = None
    files: list[Path] = []  # those of the preamble, and those of the chapter
    seen = 0

    def follow() -> None:
        nonlocal start, seen
        inside = inputs.is_reading(identity)
        if len(inputs.files) > seen and (inside or walk.body_start is None):
            files.append(next(reversed(inputs.files.values())))
        seen = len(inputs.files)
        if inside and start is None:
            outline.flush()
            start = len(outline.blocks)
        elif start is not None and not inside:
            walk.tex.stopped = True

    walk.tex.on_file = follow
    inputs.enter(main, tokenize(TexSource(str(main), tree.read(main))))
    walk.run()
    if start is None:  # the main file leaves it out for now
        walk.tex.stopped = False
        walk.tex.stream.finish()
        inputs.enter(path, tokenize(chapter))
        walk.run()
    blocks = (*outline.blocks[: walk.body_start or 0], *_balanced(outline.blocks[start:]))
    return Document(blocks, tuple(files), walk.title, walk.expand)


def _balanced(blocks: list[Block]) -> Iterable[Block]:
    """Without the ends of environments that began before these blocks."""
    depth = 0
    for block in blocks:
        if depth or not isinstance(block, End):
            depth += nesting_of(block)
            yield block
