r"""Conditions that are printed in a formula's margin, as in `\tag{$n$ even}`, put beside it.

TeX prints a tag at the end of its row wherever it was typed. Read where it stands, one at the start
would run into the formula, and one after the full stop would be a claim of its own.
"""

from __future__ import annotations

import re
from itertools import takewhile

from boundkit.notation.prose import phrases
from boundkit.notation.tree.rows import words
from boundkit.paper.blocks import Formula, end_of_group

_MARGIN = re.compile(r"\\tag\*?\s*\{|\\l?eqno(?![A-Za-z])")
_RELATION = re.compile(r"[<>=]|\\(?:[lgn]eq?(?:slant)?|in)(?![A-Za-z])")
_LAYOUT = r"(?:\s|&|\\[,;! ]|\\q?quad|\\no(?:number|tag)|\\label\s*\{[^{}]*\})*"
_ONLY_LAYOUT = re.compile(_LAYOUT)
_FULL_STOP = re.compile(rf"(?<!\\right)(?<!\.)\.{_LAYOUT}\Z")
_NESTING = re.compile(r"\\begin\b|\\end\b|\\.|[{}]")
_DEPTHS = {r"\begin": 1, "{": 1, r"\end": -1, "}": -1}
_CONDITIONAL = phrases.words("if for when whenever provided assuming")
_LIMITING = phrases.words("case even odd large small only prime")
_GIVING_A_REASON = phrases.words("by since because from using use as")


def with_margins_placed(formula: Formula) -> Formula:
    for found in reversed([*_MARGIN.finditer(formula.text)]):
        formula = _placed(formula, *found.span())
    return formula


def _placed(formula: Formula, start: int, inner: int) -> Formula:
    """The margin's command lies between `start` and `inner`."""
    text = formula.text
    is_tag = text[inner - 1] == "{"
    end = end_of_group(text, inner) if is_tag else len(text)
    remark, row_end = text[inner:end], _end_of_row(text, end)
    spoken = words(remark.replace("as long as", "provided"))
    is_limiting = not _LIMITING.isdisjoint(spoken)
    is_conditional = not _CONDITIONAL.isdisjoint(spoken)
    # A reason may follow a condition, as in "for $x > 0$, by convexity".
    lead = takewhile(lambda word: word not in _CONDITIONAL, spoken)
    is_statement = bool(_RELATION.search(remark))
    is_condition = is_limiting or is_conditional or is_statement
    is_condition &= _GIVING_A_REASON.isdisjoint(lead)
    comes_first = not _ONLY_LAYOUT.fullmatch(text, end, row_end)
    if not (is_condition or (is_statement and comes_first)):
        return formula
    # In a calculation of several rows, a bare relation is rather the reason for its step.
    is_bare = is_tag and not is_conditional and not (is_statement and "\\\\" in text)
    opener = "for " if is_statement else "if "
    rest = formula.spliced((0, start), (end, row_end))
    stop = _FULL_STOP.search(rest.text)
    place = stop.start() if stop else len(rest.text)
    margin = formula.spliced((start, inner), opener if is_bare else "", (inner, end))
    tail = formula.spliced((row_end, len(text)))
    return rest.spliced((0, place), margin, (place, len(rest.text)), tail)


def _end_of_row(text: str, start: int) -> int:
    depth = 0
    for found in _NESTING.finditer(text, start):
        depth += _DEPTHS.get(found[0], 0)
        if depth < 0 or (not depth and found[0] == "\\\\"):
            return found.start()
    return len(text)
