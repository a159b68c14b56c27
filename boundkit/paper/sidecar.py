"""The user's lines about a paper, from the .bounds file beside one of its files."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import PurePath

from boundkit.paper.blocks import Formula, Place

_PLACE = re.compile(r"(?P<file>.+?):(?P<line>[0-9]{1,9})(?::(?P<column>[0-9]{1,9}))?")


@dataclass(frozen=True, eq=False)
class SidecarLine:
    keyword: str  # "assume", "let", "skip", "accept", or a "section" that the paper must have
    text: str  # with the paper's macros expanded; of a skip or an accept, the reason
    place: Place
    section: str | None = None  # the title, label or number that it stands under
    target: str | None = None  # a label, or FILE:LINE, or FILE:LINE:COLUMN


@dataclass(frozen=True)
class Sidecar:
    chapter: str | None  # the one file that its lines are for; None if they are for the whole paper
    lines: tuple[SidecarLine, ...]


def is_at(target: str, formula: Formula, sign: Place) -> bool:
    """Whether FILE:LINE lies between the formula's ends, or FILE:LINE:COLUMN is this sign of it."""
    place = _PLACE.fullmatch(target)
    path = f"/{PurePath(formula.place.file).as_posix()}"
    if not place or not path.endswith(f"/{place['file'].lstrip('/')}"):
        return False
    if place["column"]:
        return (sign.line, sign.column) == (int(place["line"]), int(place["column"]))
    return formula.place.line <= int(place["line"]) <= formula.end.line
