"""Reading the ledgers in files and folders."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from boundkit.errors import InputError
from boundkit.files import read_text, within
from boundkit.ledger import bounds, folders, python
from boundkit.ledger.model import Ledger
from boundkit.ledger.steps import Step
from boundkit.paper.trees import root_of

_ARCHIVES = (".zip", ".gz", ".tgz", ".tar")
_NOT_RUN = "this Python ledger was not run: if you trust it, name it or add --run-python"
_OUTSIDE = "this link leads out of the root, and was not followed: --root widens the root"


def load(
    sources: Iterable[Ledger | str | os.PathLike[str]],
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
    sources = list(sources)
    # With its suffix, since naming main.tex must not run the Python file that it is a link to.
    named = {_identity(Path(s)) for s in sources if isinstance(s, str | os.PathLike)}
    for source in sources:
        if isinstance(source, Ledger):
            found.append((None, source))
            continue
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"expected a Ledger or a path, not {source!r:.80}")
        top = root_of(Path(source), None if root is None else Path(root))
        paths = list(folders.walk(Path(source), top)) if os.path.isdir(source) else [Path(source)]
        before, repeated = len(found), not seen.isdisjoint(map(os.path.realpath, paths))
        for path in paths:
            real = os.path.realpath(path)
            if not within(path, top):
                # A linked folder is most often one of figures, so it leaves the run as it is.
                found.append((None, _unread(path, _OUTSIDE, withheld=not os.path.isdir(path))))
            elif real in seen:
                continue
            elif path.suffix.lower() == ".py" and not (run_python or _identity(path) in named):
                seen.add(real)
                found.append((None, _unread(path, _NOT_RUN, withheld=True)))
            else:
                seen.add(real)
                found += [
                    (path, ledger) for ledger in _read(path, top, named=_identity(path) in named)
                ]
        if len(found) == before and not repeated:
            cause = "this folder has no ledger: no .bounds, .tex or .py file with steps"
            found.append((None, _failed(Path(source), InputError(cause))))
    # A file that another one takes in (by \input, or as the .bounds beside it) is read with that.
    parts: set[str] = set()
    for owner, ledger in found:
        if owner and os.path.realpath(owner) not in parts:
            parts |= set(map(os.path.realpath, ledger.sources)) - {os.path.realpath(owner)}
    return [ledger for at, ledger in found if at is None or os.path.realpath(at) not in parts]


def _identity(path: Path) -> tuple[str, str]:
    return os.path.realpath(path), path.suffix.lower()


def _read(path: Path, root: Path, *, named: bool) -> list[Ledger]:
    """The ledgers of a file. One that was only come across in a folder may rightly have none."""
    suffix = path.suffix.lower()
    try:
        if os.path.isdir(path):
            raise InputError("this folder could not be searched")
        if os.path.exists(path) and suffix not in folders.SUFFIXES:
            advice = ": unpack this archive, and check its folder" if suffix in _ARCHIVES else ""
            raise InputError(f"a ledger is a .bounds, .py or .tex file{advice}")
        if not read_text(path).strip() and (named or suffix == ".bounds"):
            raise InputError("the file is empty")
        if suffix == ".py":
            ledgers = python.read(path)
            absent = "no global variable holds a boundkit.Ledger with steps"
        elif suffix == ".tex":
            from boundkit.ledger import tex

            ledgers, absent = [tex.read(path)], "the file has no displayed formula"
        else:
            ledgers, absent = [bounds.read(path)], "the file has no steps"
        if not any(ledger.steps for ledger in ledgers) and (named or suffix == ".bounds"):
            raise InputError(absent)
    except InputError as error:
        return [_failed(path, error)]
    return [ledger for ledger in ledgers if ledger.steps or ledger.tables]


def _failed(path: Path, error: InputError) -> Ledger:
    file, text = error.file or str(path), str(error.at(None))
    return _alone(
        path, Step(name=path.name, kind="error", file=file, line=error.line or 0, text=text)
    )


def _unread(path: Path, why: str, *, withheld: bool) -> Ledger:
    step = Step(
        name=path.name, kind="unchecked", file=str(path), line=0, text=why, withheld=withheld
    )
    return _alone(path, step)


def _alone(path: Path, step: Step) -> Ledger:
    ledger = Ledger()
    ledger.sources.append(path)
    ledger.steps.append(step)
    return ledger
