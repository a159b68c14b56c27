"""A paper as a stream of sentences and other events, and the passages into which that falls.

Within a passage, a letter keeps its sort.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from boundkit.notation.prose.clauses import Sentence
from boundkit.paper.blocks import Begin, Block, End, Formula, Heading, Place


@dataclass(eq=False)
class Said:
    """A sentence where it stands."""

    sentence: Sentence
    place: Place
    words: list[str]
    references: list[str]
    formulas: list[int]  # their numbers in the atlas


@dataclass(frozen=True)
class Skipped:
    """A formula that could not be taken apart at all."""

    formula: Formula
    cause: str


Event: TypeAlias = Block | Said | Skipped


def passages(stream: Sequence[Event]) -> Iterator[list[Event]]:
    """A theorem with its proof is one passage; so is the prose between those and headings."""
    passage: list[Event] = []
    depth, after_theorem = 0, False
    for event in stream:
        opens = isinstance(event, Begin) and event.kind not in ("list", "footnote")
        closes = isinstance(event, End) and event.kind not in ("list", "footnote")
        own_proof = isinstance(event, Begin) and event.kind == "proof" and after_theorem
        prose_resumes = after_theorem and isinstance(event, Said)
        starts = (opens and not own_proof) or isinstance(event, Heading) or prose_resumes
        if starts and passage and not depth:
            yield passage
            passage, after_theorem = [], False
        passage.append(event)
        depth += opens - closes
        if opens or closes:
            after_theorem = closes and not depth
    yield passage
