"""The values at which a statement for all values speaks of the terms at hand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from boundkit.kernel.terms import ARITY
from boundkit.kernel.work import spend
from boundkit.objects.binding import BINDS_OUTCOME, at, renamed
from boundkit.objects.lemmas import generic, instantiated
from boundkit.objects.nodes import (
    RELATIONS,
    Node,
    Symbol,
    everything,
    node,
    rebuilt,
    substitute,
    subterms,
)
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.algebra import gap
from boundkit.objects.normal.polynomials import as_node, letter, scaled
from boundkit.objects.sorts import BINDER_RULES, TRUTH, common
from boundkit.prover.objects.context import UNUSABLE

Values = dict[Symbol, Node]
ARITHMETIC = ("add", "sub", "neg", "mul", "div", "number")
MAX_PARTIAL = 120
MATCH_WORK = 20


def ground_terms(*terms: Node) -> Iterator[Node]:
    """Each subterm that is not under a binder or an expectation, outermost first."""
    seen, stack = set(), list(reversed(terms))
    while stack:
        if (term := stack.pop()) not in seen:
            seen.add(term)
            yield term
            if term.op in BINDER_RULES:
                stack.append(term.args[2])
            elif term.op not in BINDS_OUTCOME:
                stack.extend(reversed(term.args))


def replaced(term: Node, old: Node, new: Node) -> Node:
    return new if term is old else rebuilt(term, tuple(replaced(a, old, new) for a in term.args))


def same(a: Node, b: Node) -> bool:
    try:
        plain = algebra_for(())
        return renamed(a) is renamed(b) or plain.normal(a) is plain.normal(b)
    except UNUSABLE:
        return False


def _solved(difference: Node, x: Symbol) -> Node | None:
    """The x at which a difference that is linear in it is 0."""
    form, (key,) = algebra_for(()).form(difference), letter(x())
    if key not in form:
        return None
    value = as_node(scaled({m: c for m, c in form.items() if m != key}, -1 / form[key]), x.sort)
    return None if x in value.free else value


def _put(pattern: Node, found: Values) -> Node:
    functions = any(symbol.arguments for symbol in found)
    return instantiated(pattern, found) if functions else substitute(pattern, found)


def _as_value(pattern: Node, term: Node) -> Node | None:
    """What an unknown must be: for a function at bound variables, the mapping of those."""
    if not all(a.is_variable and a.symbol.name.startswith("#i") for a in pattern.args):
        return None
    for argument in reversed(pattern.args):
        term = renamed(node("mapping", term, argument, everything(argument.sort)))
    return term


def match(pattern: Node, term: Node, unknown: frozenset[Symbol], found: Values) -> Values | None:
    """`found`, with more values for the unknowns, at which the pattern is the term."""
    spend(MATCH_WORK)
    left = pattern.free & unknown - found.keys()
    try:
        common(pattern.sort, term.sort)
        if not left:
            return found if same(_put(pattern, found), term) else None
        if pattern.leaf in left and (value := _as_value(pattern, term)):
            return found | {pattern.symbol: value}
        if len(left) == 1 and (x := next(iter(left))).sort.linear and not x.arguments:
            difference = None
            if pattern.op in ARITHMETIC:
                difference = pattern - term
            elif pattern.op in RELATIONS and term.op in RELATIONS:
                (kind, mine), (other, theirs) = gap(pattern), gap(term)
                difference = mine - theirs if kind == other else None
            if difference and (value := _solved(_put(difference, found), x)):
                return found | {x: value}
        return _match_parts(pattern, term, unknown, found)
    except UNUSABLE:
        return None


def _match_parts(
    pattern: Node, term: Node, unknown: frozenset[Symbol], found: Values
) -> Values | None:
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        return None
    if pattern.leaf in unknown and term.op == "symbol":  # one function for another
        function = generic(term.symbol, term.symbol.name)
        if found.get(pattern.symbol, function) is not function:
            return None
        found = found | {pattern.symbol: function}
    elif pattern.leaf != term.leaf:
        return None
    pairs, index = list(zip(pattern.args, term.args, strict=True)), None
    if pattern.op in BINDER_RULES:
        index = Symbol(f"#i{pattern.size}", term.args[1].sort)
        pairs = [pairs[2], (at(pattern, index()), at(term, index()))]
    values: Values | None = found
    for mine, theirs in pairs:
        values = None if values is None else match(mine, theirs, unknown, values)
    return None if values is None or any(index in v.free for v in values.values()) else values


def triggers(body: Node, unknown: frozenset[Symbol]) -> list[Node]:
    """The parts by which an instance is recognised: applications of unknown functions, and, for
    the variables that are in none, anything else but arithmetic."""
    inner = {t.args[1].symbol for t in subterms(body) if t.op in BINDER_RULES} - unknown
    parts = [t for t in subterms(body) if t.args and t.free & unknown and not t.free & inner]
    outside = set(ground_terms(body))
    opaque = [t for t in parts if t in outside and t.sort != TRUTH and t.op not in ARITY]
    found = [t for t in opaque if t.op not in ("norm", "inner")]
    found += [t for t in opaque if t.op in ("norm", "inner") and not _covered(t, found, unknown)]
    rest = [t for t in parts if t.op not in ARITHMETIC and t.sort != TRUTH]
    return found + [t for t in rest if not _covered(t, found, unknown)]


def _covered(term: Node, found: Sequence[Node], unknown: frozenset[Symbol]) -> bool:
    return term.free & unknown <= frozenset().union(*(t.free for t in found))


def _like(
    pattern: Node, heads: Mapping[object, Sequence[Node]], unknown: frozenset[Symbol]
) -> Sequence[Node]:
    if pattern.leaf in unknown:
        return [t for terms in heads.values() for t in terms if t.op == "symbol" and t.args]
    return heads.get((pattern.op, pattern.leaf), ())


def assignments(
    patterns: Sequence[Node],
    variables: Sequence[Symbol],
    heads: Mapping[object, Sequence[Node]],
    defaults: Mapping[Symbol, Sequence[Node]],
    starts: Sequence[Values] = ({},),
) -> list[Values]:
    """Values for all the variables, those at which most patterns are terms at hand first."""
    unknown = frozenset(variables)
    hits = [
        [
            values
            for start in starts
            for t in _like(p, heads, unknown)
            if (values := match(p, t, unknown, start))
        ]
        for p in patterns
    ]
    pieces = [values for found in hits for values in found]
    pieces += [{x: value} for x in variables for value in defaults.get(x, ())]
    partial: list[Values] = [{}]
    for x in variables:
        longer = [
            values if x in values else piece | values
            for values in partial
            for piece in ([{}] if x in values else [p for p in pieces if x in p])
        ]
        spend(MATCH_WORK * len(longer))
        distinct = {tuple(values.get(y) for y in variables): values for values in longer}
        partial = list(distinct.values())[:MAX_PARTIAL]

    def missed(values: Values) -> int:
        return sum(not any(hit.items() <= values.items() for hit in found) for found in hits)

    return sorted(partial, key=missed)
