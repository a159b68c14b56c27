r"""One formula that was typed as two, as in `\[ a \le b \] \[ + c \]`, put together again."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from boundkit.notation.lexer.spellings import SIGNS
from boundkit.paper.blocks import Block, Break, Formula, Words

MAX_PARTS = 40
_BREAK = r" \\ "
_ARITHMETIC = ("+", "-", "*", "/", "±", "relation")
_LAYOUT = re.compile(
    r"\\(?:label|tag|[hv]?phantom|[hv]space)\*?\s*\{[^{}]*\}|\\(?:q?quad|nonumber|notag|left\.|"
    r"right\.|displaystyle|begin\{(?:split|aligned)\}|end\{(?:split|aligned)\})|\\[\\,;:! ]|[&~{}]"
)
_TOKEN = re.compile(r"[_^]\s*(?:\\[A-Za-z]+|\S)|\\[A-Za-z]+|\S")


def rejoined(document: Sequence[Block]) -> list[Block]:
    """Neighbours with a sign where they meet become the rows of one formula."""
    result: list[Block] = []
    last, parts = -1, 0  # the place of the last formula, if nothing is printed after it
    for block in document:
        if isinstance(block, Formula):
            first = result[last] if last >= 0 and parts < MAX_PARTS else None
            if isinstance(first, Formula) and _meet_at_a_sign(first, block):
                result[last:], parts = [_joined(first, block)], parts + 1
                continue
            last, parts = len(result), 1
        elif not (isinstance(block, Break) or (isinstance(block, Words) and block.text.isspace())):
            last = -1
        result.append(block)
    return result


def _meet_at_a_sign(first: Formula, second: Formula) -> bool:
    end = _TOKEN.findall(_LAYOUT.sub(" ", first.text))[-1:]
    start = _TOKEN.findall(_LAYOUT.sub(" ", second.text))[:1]
    return any(SIGNS.get(token, ("",))[0] in _ARITHMETIC for token in (*end, *start))


def _joined(first: Formula, second: Formula) -> Formula:
    shift = len(first.source) + 1
    later = ((start + shift, end + shift) for start, end in second.spans)
    return replace(
        first,
        display=first.display or second.display,
        text=first.text + _BREAK + second.text,
        places=(*first.places, *[first.end] * len(_BREAK), *second.places),
        source=f"{first.source}\n{second.source}",
        spans=(*first.spans, *[(0, 0)] * len(_BREAK), *later),
        end=second.end,
    )
