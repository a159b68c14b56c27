"""The .bounds files beside a paper's files, for a reader who cannot edit the paper itself."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from boundkit.errors import InputError
from boundkit.files import read_text, within
from boundkit.ledger import bounds
from boundkit.ledger.steps import Step
from boundkit.paper.archives import ARCHIVE_SUFFIXES
from boundkit.paper.blocks import Document, Place
from boundkit.paper.sidecar import Line, Sidecar

# No claim of format 1 looks like these, so a stored file keeps its meaning.
_SKIP = re.compile(r"(skip)\s+([^:\s]\S*)\s*(.*)")
_ACCEPT = re.compile(r"(accept)\s+([^:\s<>=!][^\s<>=]*(?<!:))(?:\s+([^<>=]*))?")
_AIMED = re.compile(r"at\s+(\S.*?):?\s+(assume|let)\s+(.*)")
_OUTSIDE = "this link leads out of the root, and was not followed: --root widens the root"


@dataclass
class Sidecars:
    files: list[Path] = field(default_factory=list)
    lines: list[Sidecar] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)  # their own claims, citations and errors


def read_sidecars(document: Document, root: Path | None) -> Sidecars:
    """That of the main file, or of its archive, is for the whole paper; a chapter's for itself."""
    found = Sidecars()
    for source in document.files if root else ():
        archive = source.suffix.lower() in ARCHIVE_SUFFIXES
        path = (source.with_suffix("") if source.name.endswith(".tar.gz") else source).with_suffix(
            ".bounds"
        )
        if not os.path.isfile(path) or path in found.files or source.suffix in (".sty", ".cls"):
            continue
        found.files.append(path)
        if root and not within(path, root):
            found.steps.append(
                Step(
                    name=path.name,
                    kind="unchecked",
                    file=str(path),
                    line=0,
                    text=_OUTSIDE,
                    withheld=True,
                )
            )
            continue
        try:
            lines, steps = _read(path, document)
        except InputError as error:
            found.steps.append(
                Step(
                    name=path.name,
                    kind="error",
                    file=str(path),
                    line=error.line or 0,
                    text=error.cause,
                )
            )
        else:
            chapter = None if archive or source == document.files[0] else str(source)
            found.lines.append(Sidecar(chapter, tuple(lines)))
            found.steps += steps
    return found


def _read(path: Path, document: Document) -> tuple[list[Line], list[Step]]:
    lines, section = [], None
    for number, keyword, rest in bounds.statements(read_text(path)):
        place = Place(str(path), number, 1)
        if keyword == "section":
            section = rest
        elif keyword in ("let", "assume"):
            lines.append(Line(keyword, document.expand(rest), place, section))
        elif not keyword and (aimed := _AIMED.fullmatch(rest)):
            lines.append(Line(aimed[2], document.expand(aimed[3]), place, target=aimed[1]))
        elif not keyword and (waiver := _SKIP.fullmatch(rest) or _ACCEPT.fullmatch(rest)):
            lines.append(Line(waiver[1], waiver[3] or "", place, target=waiver[2]))
    taken = {line.place.line for line in lines}
    steps = [step for step in bounds.read(path).steps if step.line not in taken]
    with_steps = {step.section for step in steps}
    return [line if line.section not in with_steps else _optional(line) for line in lines], steps


def _optional(line: Line) -> Line:
    """A section with steps of its own need not be one of the paper's."""
    return Line(line.keyword, line.text, line.place, line.section, line.target, required=False)
