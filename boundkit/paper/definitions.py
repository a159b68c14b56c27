"""Putting definitions in the place of what they define."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.objects.nodes import Node, Symbol, rebuilt, substitute, subterms
from boundkit.objects.sorts import BINDER_RULES, IllSorted

MAX_DEPTH = 6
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
