"""Instances of the facts that hold for all values, at the terms that the goal speaks of."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from boundkit.objects.binding import INFINITIES, at, renamed
from boundkit.objects.naming import is_scalar
from boundkit.objects.nodes import ZERO, Node, Symbol, everything, node
from boundkit.objects.normal import Form, algebra_for
from boundkit.objects.normal.algebra import gap
from boundkit.objects.normal.polynomials import as_node
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import GROUND, INSTANCES, UNUSABLE, Established, ProofContext
from boundkit.prover.objects.matching import Values, assignments, ground_terms, triggers
from boundkit.prover.objects.space import Space

MAX_INSTANCES, MAX_DEFAULTS = 14, 4


def opened(statement: Node) -> tuple[list[tuple[Symbol, Node]], Node]:
    """A new variable for each leading quantifier, with its binder, and the body in them."""
    variables: list[tuple[Symbol, Node]] = []
    while statement.op == "forall":
        x = Symbol(f"#x{len(variables)}", statement.args[1].sort)
        variables.append((x, statement))
        statement = at(statement, x())
    return variables, statement


def _defaults(space: Space, binder: Node, *, matched: bool) -> list[Node]:
    """Values to try whether or not they match: the variable's namesake, and known members."""
    bound, domain = binder.args[1:]
    found = list(space.heads.get(("symbol", bound.symbol), ()))
    members = [fact.statement.args for fact in space.stated("in")]
    found += [x for x, collection in members if renamed(collection) is renamed(domain)]
    if domain.op == "finite_set":
        found += domain.args
    if not matched and domain.op == "range":
        found += [end for end in domain.args if end not in INFINITIES]
    if not matched and domain is everything(REAL):
        found.append(ZERO)
    if not matched and bound.sort.kind != "real":
        found += [t for t in space.terms if t.op == "symbol" and t.sort.kind == bound.sort.kind]
    return list(dict.fromkeys(found))[:MAX_DEFAULTS]


def _best_values(body: Node, x: Symbol) -> list[Node]:
    """Where a bound, or its exponent, is least: at the vertex of `a x^2 + b x` or `a x + b/x`."""
    plain, found = algebra_for(()), []
    exponents = [
        t.args[-1]
        for t in ground_terms(body)
        if t.op == "exp" or (t.op == "pow" and t.args[0].op == "e")
    ]
    if is_scalar(body):
        for term in [gap(body)[1], *exponents]:
            parts: dict[object, Form] = defaultdict(dict)
            for (powers, word), c in plain.form(term).items():
                rest = tuple(item for item in powers if item[0] is not x())
                degree = None if any(x in a.free for a, _ in rest) else dict(powers).get(x(), 0)
                parts[degree][rest, word] = c
            if parts.keys() - {0} == {1, 2}:
                found.append(plain.normal(-as_node(parts[1]) / (2 * as_node(parts[2]))))
            elif parts.keys() - {0} == {1, -1}:
                found.append(plain.normal(node("sqrt", as_node(parts[-1]) / as_node(parts[1]))))
    return found


def _instance(space: Space, fact: Established, values: Sequence[Node]) -> Established | None:
    context = space.context
    for value in values:
        domain = fact.statement.args[2]
        membership = node("in", value, domain)
        known = space.facts.get(renamed(membership))
        effort = GROUND if domain.op == "range" else min(space.depth - 1, INSTANCES)
        if not (known and known.sure) and not context.prove(membership, effort):
            return None
        fact = instance(context, fact, value, known)
    return fact


def instance(
    context: ProofContext, fact: Established, value: Node, membership: Established | None
) -> Established:
    shown, using = at(fact.statement, value), [fact, *([membership] if membership else [])]
    terms = fact.statement, value
    return fact.giving(shown, partial(context.by_law, shown, "instance", terms, GROUND, using))


def _values(space: Space, statement: Node) -> list[list[Node]]:
    variables, body = opened(statement)
    symbols = [x for x, _ in variables]
    patterns = triggers(body, frozenset(symbols))
    defaults = {
        x: _defaults(space, binder, matched=any(x in p.free for p in patterns))
        for x, binder in variables
    }
    if len(symbols) == 1 and symbols[0].sort == REAL and space.depth > INSTANCES:
        defaults[symbols[0]] += _best_values(body, symbols[0])
    found: list[Values] = assignments(patterns, symbols, space.heads, defaults)
    if not found and space.depth > INSTANCES:  # any instance may bound a constant
        defaults = {x: _defaults(space, binder, matched=False)[:1] for x, binder in variables}
        found = assignments([], symbols, space.heads, defaults)
    return [[values[x] for x in symbols] for values in found[:MAX_INSTANCES]]


def instantiate(space: Space, *, minor: bool = True) -> None:
    """Add instances at the terms that are at hand now, and the consequents of implications."""
    planned = []
    for fact in space.stated("forall"):
        if (minor or not fact.minor) and space.is_new("matched", fact, len(space.terms)):
            with suppress(*UNUSABLE):
                planned += [(fact, values) for values in _values(space, fact.statement)]
    for fact, values in planned:
        if space.is_new("instance", fact, *values):
            with suppress(*UNUSABLE):
                if made := _instance(space, fact, values):
                    space.add(made, rewrite=True)
    for fact in space.stated("implies", "or"):
        if space.is_new("detached", fact):
            _detach(space, fact)


def _detach(space: Space, fact: Established) -> None:
    """From "p implies q", or "not p, or q", the fact q if p is easily proved."""
    context, statement = space.context, fact.statement
    if statement.op == "implies":
        options = [statement.args]
    elif len(statement.args) == 2:
        options = [(node("not", p), q) for p, q in (statement.args, statement.args[::-1])]
    else:
        return
    for condition, result in options:
        premise = space.facts.get(renamed(condition)) or context.guess(condition, space.depth - 1)
        easy = premise.sure or bool(context.prove(condition, min(space.depth - 1, INSTANCES)))
        if easy or (statement.op == "implies" and space.depth > INSTANCES):
            justify = partial(context.follows, result, [fact, premise])
            space.add(Established(result, justify, sure=easy and fact.sure), rewrite=True)
            return
