"""Quantifiers, equality and induction."""

from __future__ import annotations

from boundkit.objects.binding import at, at_most, bind, equal
from boundkit.objects.laws.table import (
    DEFINITION,
    INDICES,
    Instance,
    X,
    a,
    b,
    d,
    f,
    k,
    law,
    over_indices,
    shaped,
)
from boundkit.objects.nodes import OO, Node, node

_SMALL = at_most(f(k), b)


@law("the statement for all values", DEFINITION, (over_indices("forall", _SMALL), a))
def instance(statement: Node, value: Node) -> Instance:
    _, _, domain = shaped(statement, "forall")
    return [statement, node("in", value, domain)], [at(statement, value)]


@law("an example", DEFINITION, (over_indices("exists", _SMALL), a))
def example(statement: Node, value: Node) -> Instance:
    _, _, domain = shaped(statement, "exists")
    return [node("in", value, domain), at(statement, value)], [statement]


@law("a choice", DEFINITION, (over_indices("exists", _SMALL), at_most(a, b)))
def choice(statement: Node, result: Node) -> Instance:
    _, _, domain = shaped(statement, "exists")
    each = bind("forall", domain, lambda x: node("implies", at(statement, x), result))
    return [statement, each], [result]


@law("what holds surely", DEFINITION, (at_most(X, a),))
def at_this_outcome(event: Node) -> Instance:
    return [node("surely", event)], [event]


@law("equals for equals", DEFINITION, (node("mapping", f(k), k, INDICES), a, b))
def congruence(function: Node, x: Node, y: Node) -> Instance:
    shaped(function, "mapping")
    return [equal(x, y)], [equal(at(function, x), at(function, y))]


@law("induction", "Peano's axiom", (over_indices("forall", _SMALL),))
def induction(statement: Node) -> Instance:
    _, _, domain = shaped(statement, "forall")
    low, high = shaped(domain, "range")
    earlier = node("range", low, OO if high is OO else high - 1)
    step = bind(
        "forall", earlier, lambda n: node("implies", at(statement, n), at(statement, n + 1))
    )
    return [node("integer", low), at(statement, low), step], [statement]


@law("the meaning of a dimension", DEFINITION, (d,))
def dimension(size: Node) -> Instance:
    return [node("dimension", size)], [node("integer", size), at_most(1, size)]
