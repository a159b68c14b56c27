"""What a proof of a claim may assume: its hypotheses, its dimensions, and that what it writes
of unknown functions and sets exists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from boundkit.kernel.errors import Rejected
from boundkit.objects.binding import is_explicit, is_finite, is_limit_of_sums, is_random
from boundkit.objects.domains import conditions
from boundkit.objects.nodes import Node, Sequent, Symbol, node, rebuilt, subterms
from boundkit.objects.normal import algebra_for
from boundkit.objects.sorts import BINDER_RULES, REAL, Sort


def always(statement: Node) -> Node:
    """A random hypothesis holds almost surely; the other outcomes are left out of the space."""
    return node("surely", statement) if is_random(statement) else statement


def core(condition: Node) -> Node:
    """A condition without the quantifiers and guards around it."""
    while condition.op in ("forall", "implies", "surely"):
        condition = condition.args[1 if condition.op == "implies" else 0]
    return condition


def _with_core(condition: Node, new: Node) -> Node:
    if condition is core(condition):
        return new
    args, place = list(condition.args), 1 if condition.op == "implies" else 0
    args[place] = _with_core(args[place], new)
    return rebuilt(condition, tuple(args))


def explicitly_defined(hypotheses: Sequence[Node]) -> frozenset[Symbol]:
    """The functions that a hypothesis equates, at all arguments, to explicit terms."""
    quantified = [h for h in subterms(*hypotheses) if h.op == "forall"]
    equations = [e for e in map(core, quantified) if e.op == "="]
    found: frozenset[Symbol] = frozenset()
    for _ in equations:
        for left, right in (sides for e in equations for sides in (e.args, e.args[::-1])):
            if left.op == "symbol" and left.args and not is_random(left):
                functions = {symbol for symbol in right.free if symbol.arguments or symbol.random}
                if functions <= found:
                    found |= {left.symbol}
    return found


def _may_be_taken(term: Node, defined: frozenset[Symbol]) -> bool:
    """Whether the term's existence turns on something unknown. Otherwise it must be proved."""
    if term.op == "size":
        return is_finite(term.args[0])
    binder = term if term.op in BINDER_RULES else term.args[0]
    return binder.op in BINDER_RULES and not is_explicit(binder, defined)


def _existence(statement: Node, defined: frozenset[Symbol]) -> Iterator[tuple[Node, Node, Node]]:
    for condition in conditions(statement):
        if core(condition).op != "has_value":
            continue
        if not _may_be_taken(term := core(condition).args[0], defined):
            continue
        try:
            pieces = algebra_for(()).pieces(term) if is_limit_of_sums(term) else None
        except Rejected:
            pieces = None
        for part in (term, *(p for p in pieces or () if _may_be_taken(p, defined))):
            taken = _with_core(condition, node("has_value", part))
            earlier = conditions(taken)
            yield (
                term,
                taken,
                always(node("implies", node("and", *earlier), taken) if earlier else taken),
            )


def existence(sequent: Sequent) -> list[tuple[Node, Node, Node]]:
    """(term, condition, assumption): each term that the claim takes to exist, the condition that
    it does, and that this holds if it is defined. A series or an integral is taken to exist term
    by term. A statement with a misplaced infinity gives nothing."""
    defined, found = explicitly_defined(sequent.hypotheses), []
    for statement in (*sequent.conclusions, *sequent.hypotheses):
        with suppress(Rejected):
            found += list(_existence(statement, defined))
    return found


def sizes_of(sort: Sort) -> Iterator[Node | None]:
    yield from sort.sizes
    for part in sort.parts:
        yield from sizes_of(part)


def sizes_in(terms: Iterable[Node]) -> list[Node]:
    found = (size for term in terms for size in sizes_of(term.sort) if size is not None)
    return list(dict.fromkeys(found))


def states_every_size(terms: Iterable[Node]) -> bool:
    """Whether no number depends on a dimension that is left open. Only then may a proof use
    dimensions: otherwise it could take an open one to be 2 in one step, and 3 in the next."""
    for term in terms:
        if term.op != "symbol" and term.sort != REAL:
            continue
        looked_at = (term,) if term.op == "symbol" else term.args
        arrays = [part for part in looked_at if part.sort.kind in ("vector", "matrix")]
        if any(None in part.sort.sizes for part in arrays):
            return False
    return True


def letters_of(sequent: Sequent) -> list[Symbol]:
    """The claim's free symbols and dimensions, in the order in which they are written."""
    terms = list(subterms(*sequent.conclusions, *sequent.hypotheses))
    takes = [sort for t in terms if t.op == "symbol" for sort in t.symbol.arguments]
    sizes = [*sizes_in(terms), *filter(None, (size for sort in takes for size in sizes_of(sort)))]
    free = sequent.free.union(*(size.free for size in sizes))
    symbols = (t.symbol for t in (*terms, *subterms(*sizes)) if t.op == "symbol")
    return [symbol for symbol in dict.fromkeys(symbols) if symbol in free]


def dimensions(sequent: Sequent) -> list[Node]:
    terms = subterms(*sequent.conclusions, *sequent.hypotheses)
    return [node("dimension", size) for size in sizes_in(terms)]
