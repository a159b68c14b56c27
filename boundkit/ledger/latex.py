"""A paper that is given as a string."""

from __future__ import annotations

import re

from boundkit.errors import InputError
from boundkit.ledger.authoring import Ledger
from boundkit.ledger.steps import LedgerStep

# What Python makes of \alpha, \begin, \frac, \varepsilon, \theta and \right without the prefix r.
_ESCAPED = re.compile(r"[\a\b\f\v][a-z]|\t(?:ext|heta|imes|au\b|ilde|frac)|\r(?:ight|ho\b|angle)")
_NO_LINK = "no formula in this text asserts a relation; mathematics goes between $ signs"


class Paper:
    r"""LaTeX in a string, for `check`: a whole document, a lemma with its proof, or one display.

    It is read as a .tex file is, but takes in no other file. `name` stands for the file in each
    place. A notebook shows it typeset, and its report with a mark on each sign.

    >>> import boundkit
    >>> note = boundkit.Paper(r"Let $x > 1$. Then $\sqrt{x} < x < x^2$.")
    >>> [link.verdict for link in boundkit.check(note).links]
    ['proved', 'proved']
    """

    def __init__(self, latex: str, *, name: str = "<text>") -> None:
        from boundkit.paper.tex import read_text

        if not isinstance(latex, str):
            raise InputError(f"expected LaTeX in a string, not {latex!r:.80}")
        if escaped := _ESCAPED.search(latex):
            cause = f'Python has read a backslash as an escape, in {escaped[0]!r}: write r"..."'
            raise InputError(cause, file=name, line=latex.count("\n", 0, escaped.start()) + 1)
        self.latex, self.name = latex, name
        self._document = read_text(latex, name)

    def ledger(self) -> Ledger:
        """A step for each link and each theorem."""
        from boundkit.ledger.papers import ledger_of

        ledger = ledger_of(self._document, None, set())
        ledger.title = ledger.title or self.name
        if not ledger.steps:
            ledger.steps.append(
                LedgerStep(name=self.name, kind="error", file=self.name, line=0, text=_NO_LINK)
            )
        return ledger

    def __repr__(self) -> str:
        lines = len(self.latex.splitlines())
        return f"<Paper {self.name!r} of {lines} {'line' if lines == 1 else 'lines'}>"

    def _repr_html_(self) -> str:
        from boundkit.ledger.reports.page import unchecked

        return unchecked(self._document)
