"""Whoever writes f(x) or ∇f(x) takes x to lie in the set on which f was declared.

Under a sum or an integral, that is so at each value of its variable. It is not so under a maximum
or a quantifier, whose range may be left to be understood from that very set.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from boundkit.notation.expr import Expr, name_of, relation, walk
from boundkit.notation.meaning.faults import Misread
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.statements import bound_letters
from boundkit.notation.meaning.vocabulary import arguments
from boundkit.objects.nodes import Node, Symbol, node
from boundkit.objects.sorts import BINDER_RULES

_TOTALS = ("sum", "product", "integral")
_STATED_RANGES = ("range", "between")


def in_their_domains(reading: Reading, link: Expr, truth: Node) -> list[Node]:
    vocabulary, bound = reading.vocabulary, bound_letters(link)
    found: list[Node] = []
    domains: dict[Symbol, Node] = {}  # of the functions of one point
    for call in (expr for expr in walk(link) if expr.kind == "call"):
        domain, given = vocabulary.domains.get(vocabulary.key(call.args[0]) or ""), arguments(call)
        sets = domain.args if domain and domain.text == "cross" else (domain,)
        if len(given) == len(sets):
            for point, within in zip(given, sets, strict=True):
                if not (within and name_of(within)):
                    continue
                with suppress(Misread):
                    if (member := reading.truth(relation(point, "∈", within))).op != "in":
                        continue
                    if bound.isdisjoint(point.letters):
                        found.append(member)
                    elif (value := reading.term(call)).op == "symbol" and len(given) == 1:
                        domains[value.symbol] = member.args[1]
    return list(dict.fromkeys([*found, *_at_each_term(truth, domains)]))


def _at_each_term(term: Node, domains: Mapping[Symbol, Node]) -> Iterator[Node]:
    if term.op in BINDER_RULES:
        body, index, values = term.args
        if term.op in _TOTALS and values.op in _STATED_RANGES:
            for member in _at_each_term(body, domains):
                if index.symbol in member.free:
                    yield node("forall", member, index, values)
        return
    if term.op == "symbol" and term.symbol in domains:
        yield node("in", term.args[-1], domains[term.symbol])
    elif term.op in ("gradient", "derivative") and term.args[0].op == "mapping":
        if (domain := term.args[0].args[2]).op == "symbol":
            yield node("in", term.args[1], domain)
    for part in term.args:
        yield from _at_each_term(part, domains)
