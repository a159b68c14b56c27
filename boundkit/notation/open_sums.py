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
from boundkit.kernel.terms import Term
from boundkit.notation.expr import Expr, walk
from boundkit.notation.lexer import tokenize
from boundkit.notation.scalars.reader import TermReader
from boundkit.notation.scalars.sentences import read_claim
from boundkit.notation.tree import heads
from boundkit.notation.tree.factors import factors_of

MAX_READINGS = 3
_SIGN = re.compile(r"\\sum|\\prod|[∑∏Σ]")


def longer_readings(text: str) -> Iterator[tuple[str, InputError]]:
    """The claim with brackets that put later terms under a sum, and the error that offers them."""
    if not _SIGN.search(text):
        return
    trees: list[Expr] = []

    class Recorder(TermReader):
        def meaning_of(self, tree: Expr) -> Term:
            trees.append(tree)
            return super().meaning_of(tree)

    with contextlib.suppress(InputError):
        read_claim(Recorder(*tokenize(text, ()), {}), None)
    runs = (expr.args[::2] for tree in trees for expr in walk(tree) if expr.kind == "terms")
    spans = dict.fromkeys(span for run in runs for span in _longer_bodies(run))
    for start, end in itertools.islice(spans, MAX_READINGS):
        cause = (
            "a sum or product sign reaches to the next + or -, and so this is false; "
            f"it is true with brackets, ({text[start:end]}), if that is what you mean"
        )
        bracketed = f"{text[:start]}({text[start:end]}){text[end:]}"
        yield bracketed, InputError(cause, text=text, start=start, end=end)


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
