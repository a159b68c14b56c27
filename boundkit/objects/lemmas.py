"""A claim that is proved or cited holds for all values of its letters, so it has instances."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from boundkit.kernel import terms
from boundkit.kernel.claims import Claim
from boundkit.kernel.errors import require
from boundkit.kernel.terms import Term
from boundkit.objects import nodes
from boundkit.objects.binding import at, bind, is_random
from boundkit.objects.nodes import Node, Sequent, Symbol, everything, node, number, variable
from boundkit.objects.sorts import BINDER_RULES, Sort

Values = Mapping[Symbol, Node]  # for a function, a `mapping` for each of its arguments in turn


@dataclass(frozen=True, eq=False)
class Lemma:
    sequent: Sequent
    certificate: Any = None  # None if it is cited, and so taken on trust
    name: str = ""


def from_kernel(term: Term, values: Mapping[str, Node] | None = None) -> Node:
    """A kernel's term. Its variables have these values, or are real variables."""
    values = values or {}
    if term.op == "num":
        return number(term.value)
    if term.op == "var":
        return values.get(term.name) or variable(term.name)
    if term.op not in terms.BINDERS:
        return node(term.op, *(from_kernel(a, values) for a in term.args))
    body, index, *ends = term.args
    kind = "between" if term.op == "integral" else "range"
    domain = node(kind, *(from_kernel(end, values) for end in ends))
    return bind(term.op, domain, lambda k: from_kernel(body, {**values, index.name: k}))


def as_sequent(claim: Claim, values: Mapping[str, Node] | None = None) -> Sequent:
    def links(*chains: Any) -> tuple[Node, ...]:
        return tuple(
            node(link.relations[0], *(from_kernel(side, values) for side in link.terms))
            for chain in chains
            for link in chain.links
        )

    whole = [node("integer", from_kernel(terms.var(name), values)) for name in claim.integers]
    return Sequent(links(claim.relation), (*links(*claim.conditions), *whole))


def sort_at(sort: Sort, values: Values) -> Sort:
    sizes = tuple(size and instantiated(size, values) for size in sort.sizes)
    return Sort(sort.kind, sizes, tuple(sort_at(part, values) for part in sort.parts))


def instantiated(term: Node, values: Values, *, sizes: bool = True) -> Node:
    """The term with values for letters, functions and dimensions, all at once.

    Without `sizes`, the dimensions that it states are left open.
    """
    op = term.op
    if op in BINDER_RULES:
        body, bound, domain = term.args
        inside = instantiated(domain, values, sizes=sizes)
        return bind(
            op, inside, lambda x: instantiated(body, {**values, bound.symbol: x}, sizes=sizes)
        )
    args = tuple(instantiated(a, values, sizes=sizes) for a in term.args)
    if op == "symbol" and term.symbol in values:
        result = values[term.symbol]
        for argument in args:
            require(result.op == "mapping", "the value of a function must be a mapping")
            result = at(result, argument)
        return result
    if op in nodes.STATE_THEIR_SORT:
        sort = sort_at(term.sort, values) if sizes else term.sort.without_sizes()
        return nodes.resorted(term, args, sort)
    return nodes.rebuilt(term, args)


def _fits(stated: Sort, actual: Sort) -> bool:
    sizes = zip(stated.sizes, actual.sizes, strict=False)
    same = stated.kind == actual.kind and all(s is None or s is t for s, t in sizes)
    return same and all(map(_fits, stated.parts, actual.parts))


def require_fitting(values: Values) -> None:
    """That every letter has a value of its sort, which is random only if the letter is."""
    for symbol, value in values.items():
        require(symbol.random or not is_random(value), "a constant is given a random value")
        for argument in symbol.arguments:
            domain = value.args[2] if value.op == "mapping" else value
            total = domain.op == "everything" and _fits(
                sort_at(argument, values), domain.sort.parts[0]
            )
            require(total, "the value of a function must be a mapping of everything")
            value = value.args[0]
        require(_fits(sort_at(symbol.sort, values), value.sort), "a value is of another sort")


def generic(symbol: Symbol, name: str) -> Node:
    """The value that stands for a letter of the same sort, with this name."""

    def taking(given: tuple[Node, ...]) -> Node:
        if len(given) == len(symbol.arguments):
            return replace(symbol, name=name)(*given)
        domain = everything(symbol.arguments[len(given)])
        return bind("mapping", domain, lambda x: taking((*given, x)))

    return taking(())
