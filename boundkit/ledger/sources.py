"""Reading the ledgers in files and folders."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from boundkit.errors import InputError
from boundkit.files import read_text, within
from boundkit.ledger import bounds, folders, python
from boundkit.ledger.authoring import Ledger
from boundkit.ledger.latex import Paper
from boundkit.ledger.steps import LedgerStep
from boundkit.paper.trees import root_of

Source: TypeAlias = Ledger | Paper | str | os.PathLike[str]
_NOT_RUN = "this Python ledger was not run: if you trust it, name it or add --run-python"


def load(
    sources: Iterable[Source],
    *,
    root: str | os.PathLike[str] | None = None,
    run_python: bool = False,
) -> list[Ledger]:
    """The ledgers in `sources`. A file that is not read gives a ledger of one step that says why.

    Python is run only from a file that is named, or with `run_python`.
    """
    if root is not None and not os.path.isdir(root):
        raise InputError("the root must be a folder", file=os.fspath(root))
    found: list[tuple[Path | None, Ledger]] = []
    seen: set[str] = set()
    counted: set[tuple[str, int, int]] = set()
    sources = _without_named_chapters(list(sources), root)
    # With its suffix, since naming main.tex must not run the Python file that it is a link to.
    named = {_identity(Path(s)) for s in sources if isinstance(s, str | os.PathLike)}
    for source in sources:
        if isinstance(source, Ledger | Paper):
            found.append((None, source.ledger() if isinstance(source, Paper) else source))
            continue
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"expected a Ledger, a Paper or a path, not {source!r:.80}")
        top = root_of(Path(source), None if root is None else Path(root))
        paths = [Path(source)]
        if os.path.isdir(source):
            paths = _without_chapters(list(folders.walk(Path(source), top)), top)
        before, repeated = len(found), not seen.isdisjoint(map(os.path.realpath, paths))
        for path in paths:
            real = os.path.realpath(path)
            if not within(path, top):
                found.append((None, _unread(path, folders.OUTSIDE)))
            elif real in seen:
                continue
            elif path.suffix.lower() == ".py" and not (run_python or _identity(path) in named):
                seen.add(real)
                found.append((None, _unread(path, _NOT_RUN)))
            else:
                seen.add(real)
                found += [
                    (path, ledger)
                    for ledger in _read(path, top, counted, named=_identity(path) in named)
                ]
        if len(found) == before and not repeated:
            cause = "this folder has no ledger: no .bounds, .tex or .py file with steps"
            found.append((None, _failed(Path(source), InputError(cause))))
    # The .bounds file beside a paper's file is read with the paper.
    papers = (ledger for _, ledger in found if ledger.document is not None)
    beside = {
        os.path.realpath(p) for paper in papers for p in paper.sources if p.suffix == ".bounds"
    }
    return [ledger for at, ledger in found if at is None or os.path.realpath(at) not in beside]


def _identity(path: Path) -> tuple[str, str]:
    return os.path.realpath(path), path.suffix.lower()


def _without_named_chapters(
    sources: list[Source], root: str | os.PathLike[str] | None
) -> list[Source]:
    """`boundkit check *.tex` names the chapters too, which are read through their main file."""
    files = [Path(s) for s in sources if isinstance(s, str | os.PathLike) and os.path.isfile(s)]
    if len(files) < 2:
        return sources
    top = root_of(files[0], None if root is None else Path(root))
    chapters = set(files) - set(_without_chapters(files, top))
    return [s for s in sources if not isinstance(s, str | os.PathLike) or Path(s) not in chapters]


def _without_chapters(paths: list[Path], root: Path) -> list[Path]:
    """A file that another takes in is read through that, with its macros and its scope."""
    sources = [path for path in paths if path.suffix.lower() == ".tex" and within(path, root)]
    if len(sources) < 2:
        return paths
    from boundkit.paper.documents import main_files

    chapters = set(sources) - set(main_files(sources, root))
    return [path for path in paths if path not in chapters]


def _read(
    path: Path, root: Path, counted: set[tuple[str, int, int]], *, named: bool
) -> list[Ledger]:
    """The ledgers of a file. One that was only come across in a folder may rightly have none."""
    suffix, before = path.suffix.lower(), len(counted)
    try:
        if os.path.isdir(path):
            raise InputError("this folder could not be searched")
        is_text = suffix in (".py", ".bounds", ".tex")
        if is_text and not read_text(path).strip() and (named or suffix == ".bounds"):
            raise InputError("the file is empty")
        if suffix == ".py":
            ledgers = python.read(path)
            absent = "no global variable holds a boundkit.Ledger with steps"
        elif suffix == ".bounds":
            ledgers, absent = [bounds.read(path)], "the file has no steps"
        else:
            ledgers = _papers(path, root, counted)
            absent = "no formula in this file asserts a relation"
        # After another paper, a file may have no steps because they were counted with that.
        needs_steps = suffix == ".bounds" or (named and not before)
        if needs_steps and not any(ledger.steps for ledger in ledgers):
            raise InputError(absent)
    except InputError as error:
        return [_failed(path, error)]
    return [ledger for ledger in ledgers if ledger.steps or ledger.tables]


def _papers(path: Path, root: Path, counted: set[tuple[str, int, int]]) -> list[Ledger]:
    from boundkit.ledger.papers import ledger_of
    from boundkit.paper import documents

    if path.suffix.lower() not in documents.SUFFIXES:
        if not os.path.exists(path):
            raise InputError("there is no such file or folder")
        raise InputError("expected a .tex, .md, .qmd, .ipynb, .bounds or .py file, or an archive")
    return [ledger_of(paper, root, counted) for paper in documents.read_all(path, root)]


def _failed(path: Path, error: InputError) -> Ledger:
    file, text = error.file or str(path), str(error.at(None))
    return _alone(
        path, LedgerStep(name=path.name, kind="error", file=file, line=error.line or 0, text=text)
    )


def _unread(path: Path, why: str) -> Ledger:
    return _alone(path, folders.passed_over(path, why))


def _alone(path: Path, step: LedgerStep) -> Ledger:
    ledger = Ledger()
    ledger.sources.append(path)
    ledger.steps.append(step)
    return ledger
