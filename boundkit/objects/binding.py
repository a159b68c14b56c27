"""What a term depends on: its bound variables, and the outcome of the experiment.

The outcome is a hidden variable. Every random symbol depends on it and an expectation binds it,
so it can be captured like any other.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from functools import lru_cache

from boundkit.kernel.errors import require
from boundkit.objects.nodes import (
    MINUS_OO,
    OO,
    Node,
    Operand,
    Symbol,
    everything,
    node,
    rebuilt,
    substitute,
    subterms,
)
from boundkit.objects.sorts import BINDER_RULES, POINT, TRUTH, Sort

CONDITIONAL = ("expectation_given", "probability_given")
# Each looks at its arguments at every outcome.
BINDS_OUTCOME = frozenset(
    (
        *("expectation", "probability", "variance", "covariance", "surely", "measurable"),
        *("independent", "independent_family", "identically_distributed", *CONDITIONAL),
    )
)
INFINITIES = (OO, MINUS_OO)
CACHED = 100_000
_UNIQUE = itertools.count()


@lru_cache(maxsize=CACHED)
def is_random(term: Node) -> bool:
    """Whether the value may depend on the outcome."""
    if term.op in BINDS_OUTCOME:
        return term.op in CONDITIONAL and term.args[1].sort != TRUTH
    return (term.op == "symbol" and term.symbol.random) or any(map(is_random, term.args))


def is_determined(term: Node, given: Iterable[Node]) -> bool:
    """Whether the term is, by its shape, a fixed function of the given ones."""
    given = tuple(given)
    if not is_random(term) or term in given:
        return True
    if term.op in CONDITIONAL:
        return term.args[1] in given
    if term.op == "symbol" and term.symbol.random:
        return False
    if term.op in BINDER_RULES:  # under it, the bound variable's name means something else
        visible = [g for g in given if term.args[1].symbol not in g.free]
        return is_determined(term.args[0], visible) and is_determined(term.args[2], given)
    return all(is_determined(a, given) for a in term.args)


def _under_expectation(term: Node, symbol: Symbol) -> bool:
    return any(t.op in BINDS_OUTCOME and symbol in t.free for t in subterms(term))


def at(binder: Node, value: Node) -> Node:
    """The binder's body at a value. Refuses to move a random value under an expectation."""
    body, bound, _ = binder.args
    captured = is_random(value) and _under_expectation(body, bound.symbol)
    require(not captured, "a random value cannot stand for a constant under an expectation")
    return substitute(body, {bound.symbol: value})


def is_reserved(symbol: Symbol) -> bool:
    """Names such as `_0` are for bound variables."""
    return symbol.name.startswith("_")


def index_for(free: frozenset[Symbol], sort: Sort) -> Node:
    """The first reserved variable that is not among `free`."""
    taken = {symbol.name for symbol in free}
    return Symbol(next(n for i in itertools.count() if (n := f"_{i}") not in taken), sort)()


def bind(op: str, domain: Node, body: Callable[[Node], Node]) -> Node:
    """A binder over the domain, whose variable can capture nothing that `body` mentions."""
    sort = domain.sort.parts[0]
    unique = Symbol(f"#{next(_UNIQUE)}", sort)  # no claim or certificate can have this name
    made = body(unique())
    index = index_for(made.free, sort)
    return node(op, substitute(made, {unique: index}), index, domain)


@lru_cache(maxsize=CACHED)
def renamed(term: Node) -> Node:
    """The same for all terms that differ only in the names of bound variables."""
    if term.op not in BINDER_RULES:
        return rebuilt(term, tuple(map(renamed, term.args)))
    index = index_for(term.free, term.args[2].sort.parts[0])
    return node(term.op, renamed(at(term, index)), index, renamed(term.args[2]))


def finiteness(collection: Node) -> list[Node] | None:
    """What it takes for a set to be finite, or None if its shape does not say that it may be."""
    if collection.op == "such_that":
        return finiteness(collection.args[2])
    if collection.op == "range":
        return None if any(end in INFINITIES for end in collection.args) else []
    if collection.op == "symbol" or collection is everything(POINT):
        return [node("has_value", node("size", collection))]
    return [] if collection.op == "finite_set" else None


def is_finite(collection: Node) -> bool:
    """Whether a sum over the set has finitely many terms, if it is defined."""
    return finiteness(collection) is not None


def is_limit_of_sums(term: Node) -> bool:
    """Whether the term is an integral or a series, which may fail to converge."""
    return term.op == "integral" or (term.op == "sum" and not is_finite(term.args[2]))


def is_explicit(binder: Node, defined: frozenset[Symbol] = frozenset()) -> bool:
    """Whether nothing unknown varies with the bound variable, nor says where it ranges.

    The functions that are `defined` are not unknown.
    """
    body, bound, domain = binder.args
    if any(t.op == "symbol" and t.sort.kind == "set" for t in subterms(domain)):
        return False
    if domain.op == "such_that" and not is_explicit(domain, defined):
        return False
    varying = [t for t in subterms(body) if bound.symbol in t.free and t.args]
    varying = [t for t in varying if t.leaf not in defined]
    slopes = [t.args[0] for t in varying if t.op in ("derivative", "gradient")]
    unknown = any(t.op in ("symbol", "entry") or t.op in BINDS_OUTCOME for t in varying)
    unknown = unknown or any(f.op != "mapping" or not is_explicit(f, defined) for f in slopes)
    return not unknown and bound.sort != POINT


def at_most(a: Operand, b: Operand) -> Node:
    return node("<=", a, b)


def below(a: Operand, b: Operand) -> Node:
    return node("<", a, b)


def equal(a: Operand, b: Operand) -> Node:
    return node("=", a, b)
