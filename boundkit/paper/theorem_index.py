"""Which theorem a proof is of: by a label, by a name, or by its place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from boundkit.paper.blocks import Begin
from boundkit.paper.outline import StatedTheorem

_NAMED = re.compile(
    r"of (?:the )?(?:main )?(?P<caption>(?i:theorem|lemma|proposition|corollary))"
    r"(?: (?P<number>(?:[A-Z]\.)?\d+(?:\.\d+)*))?"
)


class TheoremIndex:
    def __init__(self, theorems: Sequence[StatedTheorem]) -> None:
        self.theorems = theorems  # those that were stated so far
        self.by_label: dict[str, StatedTheorem] = {}
        self.last: StatedTheorem | None = None  # that a proof with no title would be of
        self.announced: tuple[str, ...] = ()  # the labels in the last heading

    def proved_by(self, begin: Begin) -> StatedTheorem | None:
        if begin.kind != "proof":
            return None
        if begin.refers:
            return self.labelled(begin.refers)
        if named := _NAMED.search(begin.title):
            return self.named(named["caption"], named["number"])
        return self.last or self.labelled(self.announced)

    def named(self, caption: str, number: str | None) -> StatedTheorem | None:
        """That of "Proof of Lemma 2"; for "Proof of the lemma", the last, if it is a lemma."""
        candidates = self.theorems if number else filter(None, [self.last])
        for theorem in candidates:
            own_caption, _, own_number = theorem.name.lower().partition(" ")
            if own_caption == caption.lower() and (not number or own_number == number.lower()):
                return theorem
        return None

    def labelled(self, labels: Iterable[str]) -> StatedTheorem | None:
        return next((self.by_label[label] for label in labels if label in self.by_label), None)
