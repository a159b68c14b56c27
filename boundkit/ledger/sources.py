"""Finding the ledgers in files and folders."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from boundkit.errors import InputError
from boundkit.files import read_text
from boundkit.ledger import bounds, python
from boundkit.ledger.model import Ledger
from boundkit.ledger.steps import Step

# A folder's other Python files are none of our business, and must not be run.
_WRITES_A_LEDGER = re.compile(r"(?m)\bLedger\(|^ledger\s*[:=]")


def load(sources: Iterable[Ledger | str | os.PathLike[str]]) -> list[Ledger]:
    """The ledgers in `sources`. A file that cannot be read gives a ledger of one error."""
    found: list[tuple[Path | None, Ledger]] = []
    seen: set[str] = set()
    for source in sources:
        if isinstance(source, Ledger):
            found.append((None, source))
            continue
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"expected a Ledger or a path, not {source!r:.80}")
        folder = os.path.isdir(source)
        paths = list(_walk(Path(source))) if folder else [Path(source)]
        before, repeated = len(found), not seen.isdisjoint(map(os.path.realpath, paths))
        for path in paths:
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                found += [(path, ledger) for ledger in _read(path, named=not folder)]
        if len(found) == before and not repeated:
            cause = "this folder has no ledger: no .bounds, .tex or .py file with steps"
            found.append((None, _failed(Path(source), InputError(cause))))
    # A file that another one takes in (by \input, or as the .bounds beside it) is read with that.
    parts: set[str] = set()
    for owner, ledger in found:
        if owner and os.path.realpath(owner) not in parts:
            parts |= set(map(os.path.realpath, ledger.sources)) - {os.path.realpath(owner)}
    return [ledger for at, ledger in found if at is None or os.path.realpath(at) not in parts]


def _walk(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if name[0] not in "._" and not os.path.exists(Path(root, name, "pyvenv.cfg"))
        )
        for path in (Path(root, name) for name in sorted(files) if name[0] not in "._"):
            if _is_ledger(path):
                yield path


def _is_ledger(path: Path) -> bool:
    if path.suffix.lower() != ".py":
        return path.suffix.lower() in (".bounds", ".tex")
    try:
        text = read_text(path)
    except InputError:  # reading it again will report this
        return True
    return "boundkit" in text and bool(_WRITES_A_LEDGER.search(text))


def _read(path: Path, *, named: bool) -> list[Ledger]:
    """The ledgers of a file. One that was only come across in a folder may rightly have none."""
    suffix = path.suffix.lower()
    try:
        if not read_text(path).strip():
            raise InputError("the file is empty")
        if suffix == ".py":
            ledgers = python.read(path)
            absent = "no global variable holds a boundkit.Ledger with steps"
        elif suffix == ".tex":
            from boundkit.ledger import tex

            ledgers, absent = [tex.read(path)], "the file has no displayed formula"
        elif suffix == ".bounds":
            ledgers, absent = [bounds.read(path)], "the file has no steps"
        else:
            raise InputError("a ledger is a .bounds, .py or .tex file")
        if not any(ledger.steps for ledger in ledgers) and (named or suffix == ".bounds"):
            raise InputError(absent)
    except InputError as error:
        return [_failed(path, error)]
    return [ledger for ledger in ledgers if ledger.steps or ledger.tables]


def _failed(path: Path, error: InputError) -> Ledger:
    ledger = Ledger()
    ledger.sources.append(path)
    file, text = error.file or str(path), str(error.at(None))
    ledger.steps.append(
        Step(name=path.name, kind="error", file=file, line=error.line or 0, text=text)
    )
    return ledger
