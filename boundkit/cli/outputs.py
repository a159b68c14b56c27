"""The files that a command writes. Each replaces only its own kind, and never an input."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from boundkit.errors import InputError
from boundkit.files import within

HEAD_BYTES = 1000  # of a file, which are enough to tell its kind
# A later run would take a file of such a name for a source, even one that does not exist yet.
_SOURCE_SUFFIXES = (".bounds", ".py", ".tex", ".sty", ".cls", ".md", ".qmd", ".ipynb")


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]  # that no other kind of file has: not .json or .xml
    start: bytes  # a pattern for how such a file begins


_BY_OPTION = {
    "certificate": Format("a certificate", (), rb'\s*\{\s*"format":\s*\d+,\s*"(claim|verdict)"'),
    "report": Format("an HTML page", (".html", ".htm"), rb"(?s)<!DOCTYPE html>.*boundkit"),
    "junit": Format("JUnit XML", (), rb"\s*(<\?xml[^>]*>\s*)?<testsuite"),
    "sarif": Format("SARIF", (".sarif",), rb'(?s)\s*\{.*"\$schema":\s*"[^"]*sarif'),
}


def refuse_harmful(options: Namespace, inputs: Iterable[Path] = ()) -> None:
    """Raise InputError if writing an output that `options` names would lose something."""
    read = set(map(os.path.realpath, inputs))
    written = set()
    for option, kind in _BY_OPTION.items():
        if not (name := getattr(options, option, None)):
            continue
        target = Path(os.path.realpath(name))
        if os.path.isdir(name):
            cause = "this is a folder"
        elif _leads_away(Path(name)) and not _starts_as(target, kind):
            cause = f"this link leads out of its folder, and not to {kind.name} from boundkit"
        elif os.path.exists(name) and not os.path.isfile(name):  # such as /dev/stdout
            continue
        elif str(target) in read:
            cause = "this is an input of the run"
        elif target in written:
            cause = "another output has this name"
        elif {Path(name).suffix.lower(), target.suffix.lower()} & set(_SOURCE_SUFFIXES):
            cause = "this is a ledger's name, or a source's"
        elif os.path.exists(target) and not _is_of_kind(target, kind):
            cause = f"this file exists, and is not {kind.name}"
        else:
            written.add(target)
            continue
        raise InputError(f"{cause}: give --{option} another name", file=name)


def _leads_away(path: Path) -> bool:
    """Whether it is a link out of its folder. In a stranger's, report.html may be any file."""
    return os.path.islink(path) and not (within(path, path.parent) or path.is_relative_to("/dev"))


def _is_of_kind(path: Path, kind: Format) -> bool:
    """An empty file is of every kind, as `mktemp` makes one to be written."""
    return path.suffix.lower() in kind.suffixes or not path.stat().st_size or _starts_as(path, kind)


def _starts_as(path: Path, kind: Format) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as file:
            return re.match(kind.start, file.read(HEAD_BYTES)) is not None
    except OSError:
        return False
