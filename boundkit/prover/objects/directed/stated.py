"""The bounds that the premises give: each is solved for each of its unknown parts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from boundkit.kernel.work import metered_cache, spend
from boundkit.objects.binding import below
from boundkit.objects.nodes import ONE, Node, Symbol, substitute
from boundkit.objects.rules import Step
from boundkit.prover.objects.context import Context, Fact
from boundkit.prover.objects.directed.monotony import (
    ARITHMETIC,
    EXACT,
    LOWER,
    UPPER,
    Bound,
    added_up,
    likely_sign,
    related,
    small_goal,
)
from boundkit.prover.objects.instances import instance, opened
from boundkit.prover.objects.matching import match
from boundkit.prover.objects.space import is_explicit_real, is_relation

PART_WORK = 15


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


def _solved(part: Node, value: Node, side: int, factor: Node) -> Iterator[Solved]:
    spend(PART_WORK)
    if part.op not in ARITHMETIC:
        yield Solved(part, value, side, factor)
        return
    op, a, b = part.op, part.args[0], part.args[-1]
    if op == "add":
        yield from _solved(a, value - b, side, factor)
        yield from _solved(b, value - a, side, factor)
    elif op == "sub":
        yield from _solved(a, value + b, side, factor)
        yield from _solved(b, a - value, -side, factor)
    elif op == "neg":
        yield from _solved(a, -value, -side, factor)
    else:
        for inner, scale in [(a, b), (b, a)] if op == "mul" else [(a, b)]:
            if is_explicit_real(scale) and inner.free:
                sign = likely_sign(scale)
                size = scale if sign > 0 else -scale
                if op == "mul":
                    yield from _solved(inner, value / scale, sign * side, factor * size)
                else:
                    yield from _solved(inner, value * scale, sign * side, factor / size)


def sides_of(relation: Node) -> Iterator[tuple[Node, Node, int]]:
    """Each side, with the other and the side on which that lies."""
    left, right = relation.args
    side = EXACT if relation.op == "=" else UPPER if relation.op[0] == "<" else LOWER
    yield left, right, side
    yield right, left, -side


def solutions(relation: Node) -> Iterator[Solved]:
    for term, other, side in sides_of(relation):
        yield from _solved(term, other, side, ONE)


def multiple(context: Context, goal: Node, fact: Fact, factor: Node) -> Step | None:
    """The goal, whose gap is that of the fact times a factor which is positive."""
    if factor in (ONE, ONE / ONE):
        return added_up(context, goal, [fact])
    return added_up(context, goal, [small_goal(context, below(0, factor)), fact])


@dataclass(frozen=True)
class _Row:
    fact: Fact
    variables: tuple[Symbol, ...]
    conjunct: Node
    solved: Solved


@metered_cache(maxsize=1000)
def _rows(fact: Fact) -> list[_Row]:
    variables, body = opened(fact.statement)
    symbols = tuple(x for x, _ in variables)
    found = []
    for relation in filter(is_relation, body.args if symbols and body.op == "and" else [body]):
        whole = [Solved(*each) for each in sides_of(relation) if each[0].op in ARITHMETIC]
        for solved in (*whole, *solutions(relation)):
            if relation.op == "=" and solved.part not in relation.args:
                continue
            is_named = solved.part in relation.args and solved.value.free
            if solved.part.is_variable and solved.side != EXACT and is_explicit_real(solved.part):
                continue
            if solved.part.free >= set(symbols) and solved.part.leaf not in symbols:
                if solved.part.free and (is_named or not is_explicit_real(solved.part)):
                    found.append(_Row(fact, symbols, relation, solved))
    return found


@metered_cache(maxsize=200)
def _index(context: Context) -> dict[object, list[_Row]]:
    found: dict[object, list[_Row]] = defaultdict(list)
    for fact in reversed(context.facts.values()):
        if not fact.minor and (fact.statement.op == "forall" or is_relation(fact.statement)):
            for row in _rows(fact):
                found[row.solved.part.op, row.solved.part.leaf].append(row)
    return found


def from_premises(context: Context, term: Node, side: int) -> Iterator[Bound]:
    for row in _index(context).get((term.op, term.leaf), ()):
        solved, unknown = row.solved, frozenset(row.variables)
        if solved.side not in (side, EXACT) or not solved.part.free - unknown <= term.free:
            continue
        if (values := match(solved.part, term, unknown, {})) is None:
            continue
        if (fact := instance(context, row.fact, [values[x] for x in row.variables])) is None:
            continue
        value, factor = (substitute(t, values) for t in (solved.value, ONE / solved.factor))
        if fact.statement.op == "and":
            conjunct = substitute(row.conjunct, values)
            fact = fact.giving(conjunct, partial(context.follows, conjunct, [fact]))
        statement = related(term, value, side)
        justify = partial(multiple, context, statement, fact, factor)
        yield Bound(value, Fact(statement, justify, sure=False))
