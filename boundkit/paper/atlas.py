"""Where each of a paper's formulas stands, and how its author wrote it."""

from __future__ import annotations

import bisect
import re

from boundkit.notation.expr import Expr
from boundkit.paper.blocks import Formula, Place

_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")


class Atlas:
    """The paper's formulas laid end to end, so that one number gives a place in any of them."""

    def __init__(self) -> None:
        self.formulas: list[Formula] = []
        self.starts: list[int] = []
        self._end = 1

    def add(self, formula: Formula) -> int:
        self.formulas.append(formula)
        self.starts.append(self._end)
        self._end += len(formula.text) + 1
        return self.starts[-1]

    def number(self, offset: int) -> int:
        return bisect.bisect_right(self.starts, offset) - 1

    def place(self, offset: int) -> Place:
        formula = self.formulas[number := self.number(offset)]
        return formula.places[min(offset - self.starts[number], len(formula.places) - 1)]

    def quote(self, expr: Expr) -> str:
        """The author's own LaTeX for a tree, without the marks that only align it."""
        if not expr.end:
            return ""
        number = self.number(expr.start)
        start = self.starts[number]
        text = self.formulas[number].quote(expr.start - start, expr.end - start)
        text = re.sub(r"\\(?:label|tag\*?)\{[^{}]*\}|\\(?:nonumber|notag)\b", " ", text)
        if r"\begin" not in text:
            text = re.sub(r"\\\\(?:\[[^\]]*\])?|(?<!\\)&", " ", text)
        return " ".join(text.split())

    def label(self, offset: int) -> str | None:
        """The label of the row that holds this place, or else of a later or an earlier row."""
        number = self.number(offset)
        text, at = self.formulas[number].text, offset - self.starts[number]
        row = text.rfind("\\\\", 0, at) + 1
        found = _LABEL.search(text, row) or next(reversed([*_LABEL.finditer(text)]), None)
        return found[1] if found else None


def labels_in(formula: Formula) -> list[str]:
    return _LABEL.findall(formula.text)
