r"""One formula that was typed as two, as in `\[ a \le b \] \[ + c \]`, put together again.

One that was typed partly as text cannot be.
"""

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
_ARGUMENTS = re.compile(r"(?:\\left|\\[bB]igg?l?)?\s*(?:[(\[_^]|\\\{)")
_STARTS_A_SIDE = re.compile(r"(?:[\d/]|[+×] ?|\b(?:log|ln|exp|sin|cos|twice|half|minus|plus) )$")
_LONGEST_START = 8  # characters
_GOES_ON = re.compile(
    r"\d| ?(?:[%+×°²³]|[-−*/^] ?\d|/$|\\textsuperscript|\\textdegree"
    r"|(?:plus|minus|squared|cubed|divided|thousand|[mb]illion|per ?cent|degrees)\b)"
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


def open_ends(
    before: Sequence[Block], formula: Formula, after: Sequence[Block]
) -> tuple[bool, bool]:
    r"""Whether its first side starts in the text, and whether its last goes on there.

    They do in `Var$(X) \le 1$` and in `$x \ge 5$\%`.
    """
    left = before[-1].text if before and isinstance(before[-1], Words) else ""
    right = after[0].text if after and isinstance(after[0], Words) else ""
    if formula.display:
        return False, False
    is_applied = left[-1:].isalpha() and bool(_ARGUMENTS.match(formula.text))
    multiplies = right.strip() == "times" and any(isinstance(b, Formula) for b in after[1:2])
    starts = is_applied or _STARTS_A_SIDE.search(left[-_LONGEST_START:])
    return bool(starts), multiplies or bool(_GOES_ON.match(right))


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
