"""A tree of remarks, cut down to a few indented lines."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

MOST_LINES, MOST_DEPTH = 24, 7


@dataclass
class Remark:
    """A line, and the lines that justify it. These are worked out only if there is room."""

    text: str
    why: Iterable[Remark] = ()
    evident: str = ""  # what to say if nothing justifies it
    shown: list[Remark] = field(default_factory=list)
    cut: bool = False

    @property
    def is_clause(self) -> bool:
        """Whether it can end the line that it justifies."""
        return self.text.startswith("by ") and not self.why


def distinct(remarks: Iterable[Remark]) -> Iterator[Remark]:
    seen = set()
    for remark in remarks:
        if remark.text not in seen:
            seen.add(remark.text)
            yield remark


def _unfold(root: Remark) -> None:
    """Breadth first, so that the details are what goes."""
    room, todo = MOST_LINES, deque([(root, 0)])
    while todo:
        remark, depth = todo.popleft()
        found = list(islice(remark.why, max(room, 1) + 1))
        if not found and remark.evident:
            found = [Remark(remark.evident)]
        if len(found) == 1 and found[0].is_clause and remark is not root:
            remark.text += f"{'' if remark.text.endswith(':') else ','} {found[0].text}"
        elif remark is root or (len(found) <= room and depth < MOST_DEPTH):
            remark.shown, room = found, room - len(found)
            todo += [(reason, depth + 1) for reason in found]
        else:
            remark.cut = bool(found)


def _lines(remark: Remark, seen: set[tuple[str, ...]]) -> Iterator[str]:
    for reason in remark.shown:
        if reason.is_clause and reason is not remark.shown[0]:
            yield f"the rest follows {reason.text}"
            continue
        below = tuple(_lines(reason, set()))
        if len(below) > 1 and (reason.text, *below) in seen:
            yield f"{reason.text}{'' if reason.text.endswith(':') else ','} as above"
            continue
        seen.add((reason.text, *below))
        yield f"{reason.text} [...]" if reason.cut else reason.text
        yield from (f"  {line}" for line in _lines(reason, seen))


def outline(root: Remark) -> tuple[str, ...]:
    """The lines under the root. "[...]" ends one whose reasons are left out."""
    _unfold(root)
    return tuple(_lines(root, set()))
