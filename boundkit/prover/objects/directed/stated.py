"""The bounds that the premises give: each is solved for each of its unknown parts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from operator import mul

from boundkit.kernel.work import metered_cache, spend
from boundkit.objects.binding import at_most, below
from boundkit.objects.domains import rational
from boundkit.objects.nodes import ONE, Node, Symbol, node, substitute
from boundkit.objects.rules import Inference
from boundkit.prover.objects.context import GROUND, UNUSABLE, Established, ProofContext
from boundkit.prover.objects.directed.monotony import (
    EXACT,
    LOWER,
    UPPER,
    ProvedBound,
    added_up,
    bound_by,
    factors,
    law_fact,
    likely_sign,
    related,
    sign_fact,
    small_goal,
)
from boundkit.prover.objects.instantiation import instance, opened
from boundkit.prover.objects.matching import Values, ground_terms, match, replaced, same
from boundkit.prover.objects.space import is_explicit_real, is_relation

PART_WORK = 40


@dataclass(frozen=True)
class Solved:
    """A relation as a bound on one of its parts: its gap is `factor` times that of the bound."""

    part: Node
    value: Node
    side: int
    factor: Node = ONE

    @property
    def statement(self) -> Node:
        return related(self.part, self.value, self.side)


def _split(product: Node) -> tuple[Node, Node] | None:
    """Its explicit factors and its others, if it has both."""
    parts = factors(product)
    plain, others = ([f for f in parts if is_explicit_real(f) == kind] for kind in (True, False))
    return (reduce(mul, plain), reduce(mul, others)) if plain and others else None


def _solved(part: Node, value: Node, side: int, factor: Node) -> Iterator[Solved]:
    spend(PART_WORK)
    op, (a, b) = part.op, (part.args[0], part.args[-1]) if part.args else (part, part)
    if op == "add":
        yield from _solved(a, value - b, side, factor)
        yield from _solved(b, value - a, side, factor)
    elif op == "sub":
        yield from _solved(a, value + b, side, factor)
        yield from _solved(b, a - value, -side, factor)
    elif op == "neg":
        yield from _solved(a, -value, -side, factor)
    elif op == "mul" and (found := _split(part)):
        sign = likely_sign(scale := found[0])
        yield from _solved(
            found[1], value / scale, sign * side, factor * (scale if sign > 0 else -scale)
        )
    elif op == "div" and is_explicit_real(b) and not is_explicit_real(a):
        sign = likely_sign(b)
        yield from _solved(a, value * b, sign * side, factor / (b if sign > 0 else -b))
    else:
        yield Solved(part, value, side, factor)


def sides_of(relation: Node) -> Iterator[tuple[Node, Node, int]]:
    """Each side, with the other and the side on which that lies."""
    left, right = relation.args
    side = {"=": EXACT, "<": UPPER}.get(relation.op[0], LOWER)
    yield left, right, side
    yield right, left, -side


def solutions(relation: Node) -> Iterator[Solved]:
    for term, other, side in sides_of(relation):
        yield from _solved(term, other, side, ONE)


def multiple(
    context: ProofContext, goal: Node, fact: Established, factor: Node
) -> Inference | None:
    """The goal, whose gap is that of the fact times a factor which is positive."""
    if factor in (ONE, ONE / ONE):
        return added_up(context, goal, [fact])
    return added_up(context, goal, [small_goal(context, below(0, factor)), fact])


@dataclass(frozen=True)
class _Row:
    """A premise as a bound on a pattern. It may be `solved` only for the size or square of that."""

    fact: Established
    variables: tuple[Symbol, ...]
    conjunct: Node
    solved: Solved
    pattern: Node
    value: Node
    side: int


def _readings(solved: Solved) -> Iterator[tuple[Node, Node, int]]:
    """What it bounds, by what, and on which side."""
    part, value = solved.part, solved.value
    yield part, value, solved.side
    if solved.side == UPPER and part.op == "abs" and part.args[0].op != "sub":
        yield from ((part.args[0], value, UPPER), (part.args[0], -value, LOWER))
    elif solved.side == UPPER and part.op == "pow" and rational(part.args[1]) == 2:
        if (x := part.args[0]) in ground_terms(value):
            with suppress(*UNUSABLE):
                if same(value, (quotient := replaced(value, x, ONE)) * x):
                    yield x, quotient, UPPER


@metered_cache(maxsize=1000)
def _rows(fact: Established) -> list[_Row]:
    variables, body = opened(fact.statement)
    symbols = tuple(x for x, _ in variables)
    found = []
    for relation in filter(is_relation, body.args if symbols and body.op == "and" else [body]):
        whole = [Solved(*each) for each in sides_of(relation) if each[0].op in ("add", "sub")]
        for solved in (*whole, *solutions(relation)):
            alone = solved.part in relation.args
            if (alone and solved.value.free) or not is_explicit_real(solved.part):
                if alone or relation.op != "=":
                    found += [_Row(fact, symbols, relation, solved, *r) for r in _readings(solved)]
    return [row for row in found if row.pattern.free > set(symbols)]


@metered_cache(maxsize=200)
def _index(context: ProofContext) -> dict[object, list[_Row]]:
    found: dict[object, list[_Row]] = defaultdict(list)
    for fact in reversed(context.facts.values()):
        if not fact.minor and (fact.statement.op == "forall" or is_relation(fact.statement)):
            for row in _rows(fact):
                found[row.pattern.op, row.pattern.leaf].append(row)
    return found


def _instance(context: ProofContext, fact: Established, values: list[Node]) -> Established | None:
    """That a value meets a condition on reals may take laws, and is shown only if it is used."""
    for value in values:
        domain = fact.statement.args[2]
        membership, later = node("in", value, domain), domain.op in ("such_that", "closed_interval")
        if not later and not context.prove(membership, GROUND):
            return None
        fact = instance(context, fact, value, small_goal(context, membership) if later else None)
    return fact


def _scaled(context: ProofContext, statement: Node, fact: Established, factor: Node) -> Established:
    return Established(statement, partial(multiple, context, statement, fact, factor), sure=False)


def _bound(
    context: ProofContext, row: _Row, term: Node, side: int, values: Values
) -> ProvedBound | None:
    if (fact := _instance(context, row.fact, [values[x] for x in row.variables])) is None:
        return None
    if fact.statement.op == "and":
        conjunct = substitute(row.conjunct, values)
        fact = fact.giving(conjunct, partial(context.follows, conjunct, [fact]))
    value, factor = (substitute(t, values) for t in (row.value, ONE / row.solved.factor))
    if row.pattern is row.solved.part:
        return ProvedBound(value, _scaled(context, related(term, value, side), fact, factor))
    if row.solved.part.op == "pow":
        guard = _scaled(context, at_most(term**2, value * term), fact, factor)
        return ProvedBound(value, law_fact(context, "cancelling", term, value, using=[guard]))
    size = _scaled(context, at_most(node("abs", term), side * value), fact, factor)
    signed = law_fact(context, "absolute_value", term, only=int(side == LOWER))
    return bound_by(context, term, value, side, signed, size)


def from_premises(context: ProofContext, term: Node, side: int) -> Iterator[ProvedBound]:
    for row in _index(context).get((term.op, term.leaf), ()):
        unknown = frozenset(row.variables)
        if row.side in (side, EXACT) and row.pattern.free - unknown <= term.free:
            values = match(row.pattern, term, unknown, {})
            if values is not None and (bound := _bound(context, row, term, side, values)):
                yield bound
    if side and term.op == "mul" and (found := _split(term)) and found[1].op == "mul":
        scale, core = found
        for bound in from_premises(context, core, side * likely_sign(scale)):
            statement = related(term, scale * bound.value, side)
            justify = partial(added_up, context, statement, [sign_fact(context, scale), bound.fact])
            yield ProvedBound(scale * bound.value, Established(statement, justify, sure=False))
