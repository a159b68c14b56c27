"""Putting definitions in the place of what they define, and short sums in full."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from functools import reduce

from boundkit.objects.binding import is_explicit
from boundkit.objects.nodes import Node, Symbol, number, rebuilt, substitute, subterms
from boundkit.objects.sorts import BINDER_RULES, IllSorted

MAX_DEPTH = 6
MAX_TERMS = 4
MAX_SIZE = 2_000


def _rule(definition: Node) -> tuple[Node, Node] | None:
    """The two sides of `x = ...`, or of `f(x, y) = ...` for all x and y, unless it is recursive."""
    parameters = []
    while definition.op == "forall" and definition.args[2].op == "everything":
        parameters.append(definition.args[1])
        definition = definition.args[0]
    if definition.op != "=" or definition.args[0].op != "symbol":
        return None
    head, value = definition.args
    general = not parameters or (
        set(head.args) == set(parameters) and len(head.args) == len(parameters)
    )
    return (
        (head, value)
        if general and head.symbol not in value.free and bool(parameters) == bool(head.args)
        else None
    )


def is_rule(definition: Node) -> bool:
    return _rule(definition) is not None


def unfolded(term: Node, definitions: Sequence[Node]) -> Node:
    rules = {rule[0].symbol: rule for definition in definitions if (rule := _rule(definition))}
    for _ in range(MAX_DEPTH):
        if term.free.isdisjoint(rules) or term.size > MAX_SIZE:
            break
        try:
            term = _once(term, rules)
        except IllSorted:
            break
    return term


def _once(term: Node, rules: dict[Symbol, tuple[Node, Node]]) -> Node:
    bound = {part.args[1].symbol for part in subterms(term) if part.op in BINDER_RULES}
    done: dict[Node, Node] = {}
    for part in subterms(term):
        done[part] = rebuilt(part, tuple(done[arg] for arg in part.args))
        if part.op == "symbol" and part.symbol in rules and part.symbol not in bound:
            head, value = rules[part.symbol]
            parameters = [parameter.symbol for parameter in head.args]
            if bound.isdisjoint(value.free.difference(parameters)):  # or a sum would capture it
                done[part] = substitute(value, dict(zip(parameters, done[part].args, strict=True)))
    return done[term]


def written_out(truth: Node) -> Node:
    """With each sum over a listed set, or from one small number to another, term by term.

    A sum over {U, V, W} has three terms, even where two of those might have one value.
    """
    done: dict[Node, Node] = {}
    for part in subterms(truth):
        term = rebuilt(part, tuple(done[arg] for arg in part.args))
        if term.op == "sum" and (values := _listed(term.args[2])) and not is_explicit(term):
            body, index, _ = term.args
            term = reduce(operator.add, (substitute(body, {index.symbol: v}) for v in values))
        done[part] = term
    return done[truth]


def _listed(domain: Node) -> Sequence[Node]:
    if domain.op == "finite_set":
        return domain.args
    if domain.op != "range" or not all(end.op == "number" for end in domain.args):
        return ()
    values = range(math.ceil(domain.args[0].value), math.floor(domain.args[1].value) + 1)
    return [number(value) for value in values] if len(values[: MAX_TERMS + 1]) <= MAX_TERMS else ()
