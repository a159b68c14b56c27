"""A sentence whose words and formulas are being collected, before any is given a role."""

from __future__ import annotations

from dataclasses import dataclass, field

from boundkit.notation.expr import DOTS, Expr, items, listed, name_of, spanning
from boundkit.notation.prose import cues, phrases
from boundkit.notation.prose.clauses import defines
from boundkit.notation.tree.rows import Item as Spoken
from boundkit.paper.blocks import Branch, Place

MAX_SENTENCE = 400  # words and formulas; a longer one is cut there


@dataclass
class Draft:
    said: list[Spoken] = field(default_factory=list)
    displays: set[int] = field(default_factory=set)
    references: list[str] = field(default_factory=list)
    formulas: list[int] = field(default_factory=list)
    place: Place | None = None
    footnotes: list[Draft] = field(default_factory=list)  # their sentences, and any afterthought
    is_proviso: bool = False  # of a footnote, and read as conditions of the sentence that has it
    branches: list[tuple[int, Branch]] = field(default_factory=list)  # each after so many items
    is_in_doubt: bool = False  # what it says depends on an undecided conditional

    @property
    def ends_in_a_display(self) -> bool:
        return len(self.said) - 1 in self.displays

    def is_explained_by(self, following: Draft) -> bool:
        """Whether the next sentence gives the reasons for this one's display, or its "where"."""
        said = following.said
        if not self.displays or following.displays or len(self.said) + len(said) > MAX_SENTENCE:
            return False
        return cues.explains(said) or (self.ends_in_a_display and said[0] in ("where", "here"))


def depends_on_a_branch(draft: Draft) -> bool:
    """Whether a conditional cuts the sentence, and its branches hold more than idle words."""
    tables = phrases.QUALITIES, phrases.MEASURED, phrases.OPENERS
    return any(
        isinstance(draft.said[place], Expr)
        or any(phrases.phrase_at(draft.said, place, table)[0] for table in tables)
        for place in _places_in_branches(draft)
    )


def _places_in_branches(draft: Draft) -> set[int]:
    inside: set[int] = set()
    starts: list[int] = []  # of the conditionals that are open
    for place, branch in draft.branches:
        if branch.mark == "if":
            starts.append(place)
        elif branch.mark == "fi":
            inside.update(range(starts.pop() if starts else 0, place))
        elif not starts:  # the sentence began in an earlier branch
            starts.append(0)
    return inside.union(range(starts[0], len(draft.said)) if starts else ())


def write_runs_as_lists(draft: Draft) -> None:
    """In "for $t = 1$ to $T$", the first formula alone would say something else."""
    said = draft.said
    for place in reversed(range(1, len(said) - 1)):
        first, last = said[place - 1], said[place + 1]
        if said[place] != "to" or isinstance(first, str) or isinstance(last, str):
            continue
        if defines(first) and len(first.args) == 3 and last.kind != "chain":
            if name_of(first.args[0]) and first.args[2].kind == "number":
                said[place : place + 1] = [",", DOTS, ","]
                draft.displays = {n + 2 if n > place else n for n in draft.displays}


def join_lists(draft: Draft) -> None:
    """A list with dots may be typed as several formulas, which must not be read one by one."""
    said = draft.said
    while DOTS in said:
        start = end = said.index(DOTS)
        while start > 1 and said[start - 1] == "," and isinstance(before := said[start - 2], Expr):
            start -= 2
            if before.kind == "chain":
                break
        if end + 2 < len(said) and isinstance(said[end + 2], Expr):
            end += 2
        first, *rest = (item for item in said[start : end + 1] if isinstance(item, Expr))
        if first == DOTS:
            said[start : end + 1] = ["unread-formula"]
        else:
            left = first.args if first.kind == "chain" else (first,)
            right = rest[-1].args if rest[-1].kind == "chain" else (rest[-1],)
            parts = [
                *left[:-1],
                listed([*items(left[-1]), *rest[:-1], *items(right[0])]),
                *right[1:],
            ]
            said[start : end + 1] = [spanning("chain", "", parts) if len(parts) > 1 else parts[0]]
        draft.displays = {n - (end - start) if n > start else n for n in draft.displays}
