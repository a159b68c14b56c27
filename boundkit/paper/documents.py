"""Reading a paper in any format, and telling main files from the chapters that they take in."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from boundkit.errors import InputError
from boundkit.paper.archives import ARCHIVE_SUFFIXES, Archive
from boundkit.paper.blocks import Document, Formula, Place, Unread
from boundkit.paper.markdown import PAGE_SUFFIXES, read_page
from boundkit.paper.tex.main_file import read_from
from boundkit.paper.trees import Folder, Tree, root_of

TEX_SUFFIXES = (".tex", ".ltx", ".latex")
SUFFIXES = (*TEX_SUFFIXES, *PAGE_SUFFIXES, *ARCHIVE_SUFFIXES)

_BODY = re.compile(r"^[^%\n]*?\\begin ?\{document\}", re.MULTILINE)


def read(path: Path, root: Path | None = None) -> Document:
    """One paper, by the suffix of its file.

    Of several in an archive this is the longest, and each of the others is `Unread`.
    """
    first, *others = read_all(path, root)
    cause = "this is a second document in the archive: unpack it to check that too"
    left = [Unread(Place(str(other.files[0]), 1, 1), cause, "limit") for other in others]
    return replace(first, blocks=(*first.blocks, *left))


def read_all(path: Path, root: Path | None = None) -> list[Document]:
    """The papers in a file. Only an archive may hold more than one, such as a supplement."""
    if path.suffix.lower() in ARCHIVE_SUFFIXES:
        if root and not Folder(root).allows(path):
            raise InputError(f"this file lies outside the root, {root}", file=str(path))
        papers = _read_archive(Archive(path))
        return [replace(paper, files=(*paper.files, path)) for paper in papers]
    return [_read_file(Folder(root or root_of(path)), path)]


def main_files(paths: Sequence[Path], root: Path) -> list[Path]:
    """Those of `paths` that no other takes in. One that cannot be read is among them."""
    sources = [path for path in paths if path.suffix.lower() not in ARCHIVE_SUFFIXES]
    chapters = set(sources) - set(_mains(Folder(root), sources))
    return [path for path in paths if path not in chapters]


def _read_file(tree: Tree, path: Path) -> Document:
    reader: Callable[[Tree, Path], Document]
    reader = read_page if path.suffix.lower() in PAGE_SUFFIXES else read_from
    return reader(tree, path)


def _has_body(tree: Tree, path: Path) -> bool:
    try:
        return bool(_BODY.search(tree.read(path)))
    except InputError:
        return False


def _mains(tree: Tree, paths: Sequence[Path]) -> dict[Path, Document | InputError]:
    found: dict[Path, Document | InputError] = {}
    taken_in: set[Path] = set()
    # Whole documents first, so that few chapters are read on their own.
    for path in sorted(paths, key=lambda path: not _has_body(tree, path)):
        identity = tree.identity(path)
        if identity in taken_in:
            continue
        try:
            found[path] = document = _read_file(tree, path)
        except InputError as error:
            found[path] = error
        else:
            taken_in |= set(map(tree.identity, document.files[1:])) - {identity}
    return {path: found[path] for path in found if tree.identity(path) not in taken_in}


def _read_archive(archive: Archive) -> list[Document]:
    sources = [path for path in archive.paths if path.suffix.lower() in TEX_SUFFIXES]
    sources = sources or [path for path in archive.paths if path.suffix.lower() in PAGE_SUFFIXES]
    if not sources:
        raise InputError("this archive holds no LaTeX or Markdown file", file=str(archive.root))
    mains = _mains(archive, sources)
    documents = {path: main for path, main in mains.items() if isinstance(main, Document)}
    errors = {path: main for path, main in mains.items() if isinstance(main, InputError)}
    if not documents:
        raise next(iter(errors.values()))
    # Drafts that no document takes in are not printed, and so are no part of the paper.
    whole = [document for path, document in documents.items() if _has_body(archive, path)]
    first, *others = sorted(whole or documents.values(), key=lambda d: -len(d.blocks))
    faults = [Unread(Place(str(path), 1, 1), e.cause, "undecodable") for path, e in errors.items()]
    first = replace(first, blocks=(*first.blocks, *faults))
    return [first, *(other for other in others if _has_formula(other))]


def _has_formula(document: Document) -> bool:
    """A cover letter or a drawing has none."""
    return any(isinstance(block, Formula) for block in document.blocks)
