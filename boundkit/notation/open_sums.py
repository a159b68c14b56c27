r"""The other readings of a sum sign that has no brackets round its terms.

A sum sign reaches to the next + or -. But whoever types `\sum_{k=1}^{10} 2k - 1 = 100` means it to
reach further, and should be told so rather than that the equation is false.
"""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Iterator

from boundkit.errors import InputError
from boundkit.notation.expr import Expr, walk
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import factors_of
from boundkit.notation.tree.rows import read_formula

MAX_READINGS = 3
_SIGN = re.compile(r"\\sum|\\prod|[∑∏Σ]")
_BETWEEN_DELIMITERS = re.compile(r"(?:^|(?<=\$)|(?<=\\[\[(]))(?:(?!\$|\\[][()]).)+", re.DOTALL)


def longer_sums(text: str) -> list[tuple[int, int]]:
    """The spans of the text round which brackets would put later terms under a sum."""
    runs = (expr.args[::2] for tree in _trees(text) for expr in walk(tree) if expr.kind == "terms")
    spans = dict.fromkeys(span for run in runs for span in _longer_bodies(run))
    return list(spans)[:MAX_READINGS]


def _trees(text: str) -> Iterator[Expr]:
    """Those of the formulas that have such a sign."""
    for piece in _BETWEEN_DELIMITERS.finditer(text):
        if _SIGN.search(piece[0]):
            with contextlib.suppress(InputError, RecursionError):
                said = read_formula(piece[0], piece.start(), loose_words=True)
                yield from (item for item in said if isinstance(item, Expr))


def _longer_bodies(terms: tuple[Expr, ...]) -> Iterator[tuple[int, int]]:
    """The spans from the start of a sum's body to the end of each later term with no such sign."""
    start = None
    for term in terms:
        pairs = itertools.pairwise(factors_of(term))
        bodies = [body for head, body in pairs if heads.big_operator(head) in ("sum", "product")]
        if bodies:
            start = bodies[-1].start
        elif start is not None:
            yield start, term.end
