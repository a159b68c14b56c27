"""Which files a check may read, and which files of a folder it takes for ledgers.

A report is sent on, and a folder may be a stranger's. So nothing is read outside a source's root.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from boundkit.errors import InputError
from boundkit.files import read_text, within
from boundkit.ledger.steps import LedgerStep

# What a folder is searched for, besides Python. A README or a notebook is read only if it is named.
TEXT_SUFFIXES = (".bounds", ".tex", ".qmd")
_WRITES_A_LEDGER = re.compile(r"(?m)\bLedger\(|^ledger\s*[:=]")
OUTSIDE = "this link leads out of the root, and was not followed: --root widens the root"


def passed_over(path: Path, why: str) -> LedgerStep:
    """What stands for a file or folder that was not read, so that the run cannot pass."""
    return LedgerStep(
        name=path.name, kind="unchecked", file=str(path), line=0, text=why, withheld=True
    )


def walk(folder: Path, root: Path) -> Iterator[Path]:
    """The ledgers in a folder, at any depth, and the folders in it that could not be searched."""
    visited: set[str] = set()
    closed: list[OSError] = []
    for place, folders, files in os.walk(folder, onerror=closed.append, followlinks=True):
        visited.add(os.path.realpath(place))
        yield from filter(_is_ledger, _visible(place, files))
        inner = [path for path in _visible(place, folders) if not _is_environment(path)]
        yield from (path for path in inner if not within(path, root))
        # A link to another part of `folder` adds nothing, and may close a cycle.
        folders[:] = [
            path.name
            for path in inner
            if within(path, root)
            and os.path.realpath(path) not in visited
            and not (path.is_symlink() and within(path, folder))
        ]
    yield from (Path(error.filename) for error in closed)


def _visible(place: str, names: list[str]) -> list[Path]:
    return [Path(place, name) for name in sorted(names) if name[0] not in "._"]


def _is_environment(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg") or os.path.isdir(folder / "conda-meta")


def _is_ledger(path: Path) -> bool:
    if os.path.exists(path) and not os.path.isfile(path):  # reading a pipe would never end
        return False
    if path.suffix.lower() != ".py":
        return path.suffix.lower() in TEXT_SUFFIXES
    try:
        text = read_text(path)
    except InputError:  # it may be one, so it must be reported
        return True
    return "boundkit" in text and bool(_WRITES_A_LEDGER.search(text))
