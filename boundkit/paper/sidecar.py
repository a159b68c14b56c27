"""The user's lines about a paper, from the .bounds file beside one of its files."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePath

from boundkit.paper.blocks import Place


@dataclass(frozen=True, eq=False)
class Line:
    keyword: str  # "assume", "let", "skip" or "accept"
    text: str  # with the paper's macros expanded; of a skip or an accept, the reason
    place: Place
    section: str | None = None  # the title, label or number that it stands under
    target: str | None = None  # a label, or FILE:LINE, or FILE:LINE:COLUMN
    required: bool = True  # it is an error if the paper has no such section


@dataclass(frozen=True)
class Sidecar:
    chapter: str | None  # the one file that its lines are for; None if they are for the whole paper
    lines: tuple[Line, ...]


def is_at(target: str, first: Place, last_line: int, sign: Place) -> bool:
    """Whether FILE:LINE lies between a formula's ends, or FILE:LINE:COLUMN is one of its signs."""
    file, *numbers = target.rsplit(":", 2 if target.count(":") > 1 else 1)
    if not numbers or not all(n.isdecimal() and len(n) < 10 for n in numbers):
        return False
    if not f"/{PurePath(first.file).as_posix()}".endswith(f"/{file.lstrip('/')}"):
        return False
    if len(numbers) == 2:
        return [sign.line, sign.column] == [int(n) for n in numbers]
    return first.line <= int(numbers[0]) <= last_line
