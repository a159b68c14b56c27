"""Events, tails and independence."""

from __future__ import annotations

from collections.abc import Callable

from boundkit.kernel.errors import require
from boundkit.objects.binding import at, at_most, below, bind, equal, is_determined, is_finite
from boundkit.objects.laws.table import (
    DEFINITION,
    DURRETT,
    INDICES,
    Instance,
    X,
    Y,
    a,
    b,
    c,
    dot,
    f,
    g,
    j,
    k,
    law,
    not_random,
    over_indices,
    shaped,
)
from boundkit.objects.nodes import OO, Node, Symbol, everything, node
from boundkit.objects.sorts import REAL

_W = Symbol("W", REAL, (REAL,), random=True)
_FAMILY = node("mapping", _W(k), k, INDICES)
_INDEPENDENT = node("independent_family", _FAMILY)


def _mean(x: Node) -> Node:
    return node("expectation", x)


def _chance(event: Node) -> Node:
    return node("probability", event)


@law("the meaning of an indicator", DEFINITION, (at_most(X, a),))
def indicator(event: Node) -> Instance:
    value = node("indicator", event)
    holds, fails = (
        node("and", event, equal(value, 1)),
        node("and", node("not", event), equal(value, 0)),
    )
    return [], [node("or", holds, fails)]


@law("the meaning of an indicator", DEFINITION, (X,))
def indicator_sign(x: Node) -> Instance:
    value = node("indicator", at_most(0, x))
    return [], [at_most(0, value * x), at_most(x, value * x)]


@law("the union bound", DURRETT, (over_indices("exists", at_most(_W(k), a)),))
def union_bound(union: Node) -> Instance:
    domain = shaped(union, "exists")[2]
    not_random(domain)
    require(is_finite(domain) or domain.op == "range", "the events must be countably many")
    return [], [at_most(_chance(union), bind("sum", domain, lambda i: _chance(at(union, i))))]


def _tail_guard(bound: Node, tail: Callable[[Node], Node]) -> Node:
    not_random(bound)
    return bind("forall", bound.args[2], lambda s: at_most(tail(s), at(bound, s)))


@law("integrating the tail", DURRETT, (X, node("integral", f(k), k, node("between", c, OO))))
def tail_integral(y: Node, bound: Node) -> Instance:
    start, end = shaped(shaped(bound, "integral")[2], "between")
    require(end is OO, "the integral must run to infinity")
    return [_tail_guard(bound, lambda s: _chance(below(s, y)))], [at_most(_mean(y), start + bound)]


@law("integrating the tail", DURRETT, (X,))
def layer_cake(y: Node) -> Instance:
    tails = bind("integral", node("between", 0, OO), lambda s: _chance(below(s, y)))
    return [node("surely", at_most(0, y))], [node("has_value", tails), equal(_mean(y), tails)]


@law("summing the tail in slices", DURRETT, (X, a, node("sum", f(k), k, node("range", 1, OO))))
def tail_slices(y: Node, width: Node, bound: Node) -> Instance:
    require(shaped(bound, "sum")[2] is node("range", 1, OO), "the slices are numbered from 1")
    not_random(width)
    each = _tail_guard(bound, lambda i: width * _chance(below(width * (i - 1), y)))
    return [below(0, width), each], [at_most(_mean(y), bound)]


def _paired(x: Node, y: Node) -> Node:
    return node("inner", x, y) if x.sort.kind == y.sort.kind == "vector" else x * y


@law("independence", DURRETT, (node("independent", X, Y), f(X), g(Y)))
def independent_product(fact: Node, x: Node, y: Node) -> Instance:
    """x depends on some of the independent terms, and y only on the others."""
    sources = shaped(fact, "independent")
    cuts = [
        (
            [s for i, s in enumerate(sources) if mask >> i & 1],
            [s for i, s in enumerate(sources) if not mask >> i & 1],
        )
        for mask in range(2 ** min(len(sources), 6))
    ]
    apart = any(is_determined(x, mine) and is_determined(y, theirs) for mine, theirs in cuts)
    require(apart, "the factors must depend on different independent terms")
    return [fact], [equal(_mean(_paired(x, y)), _paired(_mean(x), _mean(y)))]


def _members(fact: Node) -> tuple[Node, Node]:
    """The family that a statement is about, and its set of indices."""
    (family,) = fact.args
    domain = shaped(family, "mapping")[2]
    not_random(domain)
    return family, domain


@law("independence", DEFINITION, (_INDEPENDENT, a, b))
def independent_pair(fact: Node, i: Node, other: Node) -> Instance:
    shaped(fact, "independent_family")
    family, domain = _members(fact)
    not_random(i, other)
    guards = [fact, node("in", i, domain), node("in", other, domain), node("!=", i, other)]
    return guards, [node("independent", at(family, i), at(family, other))]


def _each_from_its_member(fact: Node, t: Node) -> list[Node]:
    """The guards under which the terms of a finite sum or product are independent."""
    shaped(fact, "independent_family")
    family, domain = _members(fact)
    index = Symbol("#", domain.sort.parts[0])()
    not_random(t.args[2])
    require(is_finite(t.args[2]), "the terms must be finitely many")
    require(is_determined(at(t, index), [at(family, index)]), "a term depends on other members")
    return [fact, node("subset", t.args[2], domain)]


@law("independence", DURRETT, (_INDEPENDENT, over_indices("product", f(_W(k)))))
def independent_factors(fact: Node, t: Node) -> Instance:
    means = bind("product", shaped(t, "product")[2], lambda i: _mean(at(t, i)))
    return _each_from_its_member(fact, t), [equal(_mean(t), means)]


@law(
    "variances of independent terms adding",
    DURRETT,
    (_INDEPENDENT, over_indices("sum", f(k) * _W(k))),
)
def independent_terms(fact: Node, t: Node) -> Instance:
    def spread(x: Node) -> Node:
        return _mean(dot(x, x)) - dot(_mean(x), _mean(x))

    spreads = bind("sum", shaped(t, "sum")[2], lambda i: spread(at(t, i)))
    return _each_from_its_member(fact, t), [equal(spread(t), spreads)]


@law(
    "the terms having one distribution",
    DEFINITION,
    (node("identically_distributed", _FAMILY), node("mapping", f(j), j, everything(REAL)), a, b),
)
def same_distribution(fact: Node, function: Node, i: Node, other: Node) -> Instance:
    shaped(fact, "identically_distributed")
    shaped(function, "mapping")
    family, domain = _members(fact)
    not_random(function, i, other)
    guards = [fact, node("in", i, domain), node("in", other, domain)]
    return guards, [equal(*(_mean(at(function, at(family, x))) for x in (i, other)))]
