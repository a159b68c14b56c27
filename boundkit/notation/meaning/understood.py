"""What goes without saying of a range: its ends are integers, and it is not empty."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from boundkit.objects.binding import INFINITIES
from boundkit.objects.nodes import Node, Sequent, node
from boundkit.objects.premises import core
from boundkit.objects.sorts import BINDER_RULES


def understood(sequent: Sequent) -> Sequent:
    """The claim, with these facts among its hypotheses."""
    implied = [
        fact
        for truth in (*sequent.conclusions, *sequent.hypotheses)
        for fact in _of_ends(truth)
        if fact.free and fact.free <= sequent.free
    ]
    known = set(sequent.hypotheses)
    ranged = {h.args[0] for h in known if h.op in (">", ">=") and h.args[1].op == "number"}
    more = [h for h in implied if h not in known and not (h.op == ">=" and h.args[0] in ranged)]
    return Sequent(sequent.conclusions, (*sequent.hypotheses, *dict.fromkeys(more)))


def _of_ends(term: Node) -> Iterator[Node]:
    """What is understood of the ends of the term's ranges.

    Of an end such as n_j, it is understood at each j over which an outer sum runs.
    """
    if term.op in BINDER_RULES:
        body, bound, domain = term.args
        yield from _of_ends(domain)
        for fact in _of_ends(body):
            if bound.symbol not in fact.free:
                yield fact
            elif term.op == "sum" and core(fact).args[0].op == "symbol" and core(fact).args[0].args:
                yield node("forall", fact, bound, domain)
        return
    if term.op == "range":
        for end in term.args:
            yield from _of_one_end(end, term.args[0])
    for part in term.args:
        yield from _of_ends(part)


def _of_one_end(end: Node, low: Node) -> Iterator[Node]:
    """That the n of an end such as n - 1 is an integer, and not too small for the range."""
    is_shifted = end.op in ("add", "sub") and end.args[1].op == "number"
    counter = end.args[0] if is_shifted and end.args[1].value.denominator == 1 else end
    if not counter.free or counter in INFINITIES:
        return
    yield node("integer", counter)
    if low.op == "number" and counter.op == "symbol":
        shift = 0 if counter is end else end.args[1].value
        least = low.value + (shift if end.op == "sub" else -shift)
        yield node(">=", counter, min(least, Fraction(1)))
