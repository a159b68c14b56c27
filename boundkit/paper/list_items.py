"""What the words before a list make of its items: hypotheses, alternatives, or claims."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from boundkit.notation.tree.rows import Item as Spoken
from boundkit.notation.tree.rows import words
from boundkit.paper import blocks
from boundkit.paper.blocks import Block, Break, Words

_SUPPOSING = frozenset(
    ["assume", "suppose", "assumptions", "conditions", "satisfying", "satisfies", "satisfy"]
)
_POSING = frozenset(["equivalent", "either", "whether", "one", "cases"])
_ALTERNATIVES = re.compile(
    r"\b(?:one of the following|(?:are|following) equivalent|possibilities|alternatives"
    r"|(?:two|three|four|several|following|distinguish|into) (?:\w+ )?(?:sub)?cases)\b"
)

_POSING_WITHIN = 6  # words before the list


def lead_of_list(
    said: Sequence[Spoken], last: Sequence[Spoken], inside: Sequence[Block]
) -> list[str]:
    """The word, if any, with which each item is read.

    It comes from the unfinished sentence `said` before the list, or else from the `last`.
    """
    spoken = [word for word in said if isinstance(word, str)]
    announced = " ".join(word for word in said or last if isinstance(word, str))
    if _ALTERNATIVES.search(announced) or _are_joined_by_or(inside):
        return ["whether"]
    since_then = spoken[len(spoken) - spoken[::-1].index("then") :] if "then" in spoken else spoken
    if not _POSING.isdisjoint(since_then[-_POSING_WITHIN:]):
        return ["whether"]
    supposing = not _SUPPOSING.isdisjoint(since_then) and "then" not in spoken
    is_condition = since_then[-3:-1] == ["such", "that"] or "if" in since_then[-2:]
    return ["suppose"] if supposing or is_condition else []


def _are_joined_by_or(inside: Sequence[Block]) -> bool:
    printed = [b for b in inside if not isinstance(b, Break) and getattr(b, "text", "-").strip()]
    return any(
        (isinstance(a, Words) and isinstance(b, blocks.Item) and words(a.text)[-1:] == ["or"])
        or (isinstance(a, blocks.Item) and isinstance(b, Words) and words(b.text)[:1] == ["or"])
        for a, b in itertools.pairwise(printed)
    )
