"""The .bounds files beside a paper's files, for a reader who cannot edit the paper itself."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from boundkit.errors import InputError
from boundkit.files import read_text, within
from boundkit.ledger import bounds, folders
from boundkit.ledger.steps import LedgerStep
from boundkit.paper.archives import ARCHIVE_SUFFIXES, Archive
from boundkit.paper.blocks import Document, Place
from boundkit.paper.sidecar import Sidecar, SidecarLine

# No claim of format 1 looks like these, so a stored file keeps its meaning.
_SKIP = re.compile(r"(skip)\s+([^:\s]\S*)\s*(.*)")
_ACCEPT = re.compile(r"(accept)\s+([^:\s<>=!][^\s<>=]*(?<!:))(?:\s+([^<>=]*))?")
_AIMED = re.compile(r"at\s+(\S.*?):?\s+(assume|let)\s+(.*)")


@dataclass
class Sidecars:
    files: list[Path] = field(default_factory=list)
    lines: list[Sidecar] = field(default_factory=list)
    steps: list[LedgerStep] = field(default_factory=list)  # their own claims, citations and errors


def read_sidecars(document: Document, root: Path | None) -> Sidecars:
    """The sidecars of a paper. One that has no root came from a string, and has none.

    That of the main file or of its archive applies to the whole paper; a chapter's, to that
    chapter.
    """
    found = Sidecars()
    if root is None:
        return found
    last = document.files[-1]
    archive = Archive(last) if last.suffix.lower() in ARCHIVE_SUFFIXES else None
    for source in document.files:
        path = _beside(source)
        packed = archive if archive and archive.has(path) else None
        is_there = packed or os.path.isfile(path)
        if source.suffix in (".sty", ".cls") or path in found.files or not is_there:
            continue
        found.files.append(path)
        if not within(path, root):
            found.steps.append(folders.passed_over(path, folders.OUTSIDE))
            continue
        try:
            lines, steps = _read(path, packed.read(path) if packed else read_text(path), document)
        except InputError as error:
            found.steps.append(_error(path.name, path, error.line or 0, error))
            continue
        is_whole = source == document.files[0] or source.suffix.lower() in ARCHIVE_SUFFIXES
        found.lines.append(Sidecar(None if is_whole else str(source), tuple(lines)))
        found.steps += steps
    return found


def _beside(source: Path) -> Path:
    stem = source.with_suffix("") if source.name.lower().endswith(".tar.gz") else source
    return stem.with_suffix(".bounds")


def _error(name: str, path: Path, line: int, error: InputError) -> LedgerStep:
    return LedgerStep(name=name, kind="error", file=str(path), line=line, text=error.cause)


def _read(path: Path, text: str, document: Document) -> tuple[list[SidecarLine], list[LedgerStep]]:
    """The lines about the paper, and the steps that the rest of the file gives."""
    lines: list[SidecarLine] = []
    errors: list[LedgerStep] = []
    section = None
    for number, keyword, rest in bounds.statements(text):
        section = rest if keyword == "section" else section
        try:
            line = _line(keyword, rest, Place(str(path), number, 1), section, document)
        except InputError as error:  # a macro that does not stop
            errors.append(_error(f"line {number}", path, number, error))
        else:
            lines += [line] if line else []
    taken = {line.place.line for line in lines} | {error.line for error in errors}
    steps = [step for step in bounds.read(path, text).steps if step.line not in taken]
    # A section with steps of its own need not be one of the paper's.
    own = {step.section for step in steps}
    lines = [line for line in lines if line.keyword != "section" or line.section not in own]
    return lines, [*errors, *steps]


def _line(
    keyword: str, rest: str, place: Place, section: str | None, document: Document
) -> SidecarLine | None:
    if keyword == "section" and rest:
        return SidecarLine(keyword, "", place, section)
    if keyword in ("let", "assume"):
        return SidecarLine(keyword, document.expand(rest), place, section)
    if not keyword and (aimed := _AIMED.fullmatch(rest)):
        return SidecarLine(aimed[2], document.expand(aimed[3]), place, target=aimed[1])
    if not keyword and (waiver := _SKIP.fullmatch(rest) or _ACCEPT.fullmatch(rest)):
        return SidecarLine(waiver[1], waiver[3] or "", place, target=waiver[2])
    return None
