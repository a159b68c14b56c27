"""Which of the statements near a link can bear on it. Each needless one slows every search."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from boundkit.objects.nodes import RELATIONS, Node, Symbol
from boundkit.objects.sorts import BINDER_RULES
from boundkit.paper.premises import Premise

MAX_WIDE = 10  # premises that bring in symbols which the link does not have


def relevant(link: Node, premises: Sequence[Premise]) -> list[Premise]:
    """Those that symbols tie to the link, and that bring in none which leads nowhere."""
    kept = _without_loose_ends(link, premises)
    wide = [
        premise
        for premise in kept
        if not _is_range(premise.truth) and not premise.truth.free <= link.free
    ]
    kept = _without_loose_ends(
        link, [premise for premise in kept if premise not in wide[MAX_WIDE:]]
    )
    symbols, tied = set(link.free), set[Premise]()
    while more := [p for p in kept if p not in tied and not symbols.isdisjoint(p.truth.free)]:
        tied.update(more)
        symbols.update(*(premise.truth.free for premise in more))
    return [premise for premise in kept if premise in tied]


def _without_loose_ends(link: Node, premises: Sequence[Premise]) -> list[Premise]:
    """A premise with an unknown that nothing else speaks of can be met by choosing that unknown."""
    kept = list(premises)
    while True:
        seen = Counter(s for p in kept if not _is_range(p.truth) for s in p.truth.free)
        ranged = {s for p in kept if _is_range(p.truth) for s in p.truth.free}
        loose = {s for s, count in seen.items() if count == 1 and s not in link.free}
        useful = [
            p for p in kept if _is_range(p.truth) or loose.isdisjoint(_unknowns(p.truth, ranged))
        ]
        if len(useful) == len(kept):
            return kept
        kept = useful


def _is_range(truth: Node) -> bool:
    """Whether it speaks of one symbol alone, but for the ends of an index's range."""
    while truth.op == "forall":
        bound, truth = truth.args[1], truth.args[0]
        if len(truth.free - {bound.symbol}) == 1:
            return True
    return len(truth.free) == 1 or (truth.op in ("integer", "convex", "concave", "differentiable"))


def _unknowns(truth: Node, ranged: set[Symbol]) -> set[Symbol]:
    """The symbols that it leaves free to be chosen.

    Not among them are a function's arguments, and a symbol of whose sign something is known, as
    it is inside a norm or a square: such a term may be there to be dropped.
    """
    found: set[Symbol] = set()
    pending = [truth]
    while pending:
        term = pending.pop()
        if term.op == "symbol":
            if term.symbol not in ranged or truth.op == "=":
                found.add(term.symbol)
        elif term.op in ("norm", "abs", "pow") and truth.op in RELATIONS and truth.op != "=":
            if term in truth.args:
                pending += term.args
        else:
            pending += term.args[:1] if term.op in BINDER_RULES else term.args
    return found


def close(link: Node, premises: Sequence[Node], definitions: Sequence[Node]) -> list[Node]:
    """The premises that speak of nothing but the link's symbols, and of what defines those."""
    symbols = set(link.free)
    for _ in definitions:
        for definition in definitions:
            head = _equation(definition).args[:1]
            if head and head[0].op == "symbol" and head[0].symbol in symbols:
                symbols |= definition.free
    return [premise for premise in premises if premise.free <= symbols]


def _equation(definition: Node) -> Node:
    while definition.op in ("forall", "implies"):
        definition = definition.args[0 if definition.op == "forall" else 1]
    return definition
