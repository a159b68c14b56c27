"""Proof by cases, by two inequalities, and by induction."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations

from boundkit.objects.binding import at, at_most, below, is_random, renamed
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import FALSE, Node, node, number, substitute, subterms
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.polynomials import value_of
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import GROUND, LAWFUL, UNUSABLE, Established, ProofContext
from boundkit.prover.objects.matching import ground_terms
from boundkit.prover.objects.offers.functions import points_of
from boundkit.prover.objects.offers.integrals import with_finite_limits
from boundkit.prover.objects.space import Space, atoms_of

MAX_CASES = 5  # within each other
MAX_RECENT = 12  # the facts from which a contradiction is sought
MAX_TRIED = 2


def supposing(context: ProofContext, p: Node, q: Node, depth: int) -> Inference | None:
    """That p implies q."""
    return context.discharged(p, context.assuming(p).exactly(q, depth))


def two_sides(space: Space, goal: Node) -> Inference | None:
    """An equation between reals as two inequalities, or between vectors as a norm that is 0."""
    context, (left, right) = space.context, goal.args
    if left.sort == REAL:
        halves = [
            context.guess(at_most(a, b), space.depth) for a, b in ((left, right), (right, left))
        ]
        return context.follows(goal, halves) if all(half.step() for half in halves) else None
    if context.mentions("column"):
        with suppress(*UNUSABLE):
            return context.by_law(goal, "equal_entries", (left, right), space.depth)
    if left.sort.kind != "vector" or space.depth < LAWFUL:
        return None
    norm = node("norm", left - right)
    small = context.guess(at_most(norm, 0), space.depth)
    if not small.step():
        return None
    (either,) = LAWS["definiteness"].statement(norm)[1]
    law = Established(either, lambda: context.by_law(either, "definiteness", (norm,), GROUND))
    return context.follows(goal, [law, small])


def by_truth_table(space: Space) -> Inference | None:
    """A contradiction among the latest facts, as few as will do, by their connectives alone."""

    def clash(facts: list[Established]) -> bool:
        return not algebra_for(()).indicator(node("and", *(fact.statement for fact in facts)))

    stated = [fact for fact in space.stated("symbol", "not", "or", "implies", "in") if fact.sure]
    facts = [fact for fact in stated if not fact.minor][: MAX_RECENT // 2]
    if not any(fact.statement.op == "not" for fact in facts) or not clash(facts):
        return None
    for fact in reversed(facts):
        if clash(fewer := [other for other in facts if other is not fact]):
            facts = fewer
    return space.context.follows(FALSE, facts)


def _by_cases(
    space: Space, goal: Node, fact: Established | None, options: list[Node]
) -> Inference | None:
    context, branches = space.context, []
    for option in options:
        inner = context.assuming(option)
        inner.opened = context.opened | {*options, *([renamed(fact.statement)] if fact else [])}
        if (step := supposing(context, option, goal, space.depth)) is None:
            return None
        branches.append(context.proved(step))
    return context.follows(goal, [*([fact] if fact else []), *branches])


def _by_choice(space: Space, goal: Node, fact: Established) -> Inference | None:
    context, statement = space.context, fact.statement
    x, inner = context.member(statement.args[2])
    inner.assuming(at(statement, x)).opened = context.opened | {renamed(statement)}
    return context.by_law(goal, "choice", (statement, goal), space.depth, [fact])


def _alternatives(space: Space) -> Iterator[tuple[Established | None, list[Node]]]:
    target = space.target
    atoms = list(ground_terms(*atoms_of(target)))
    for atom in atoms:
        if atom.op == "indicator":
            (either,) = LAWS["indicator"].statement(atom.args[0])[1]
            justify = partial(space.context.by_law, either, "indicator", atom.args, GROUND)
            yield Established(either, justify), list(either.args)
    for fact in space.stated("exists", "or"):
        if fact.sure:
            yield fact, list(fact.statement.args) if fact.statement.op == "or" else []
    for fact in space.stated("implies"):  # a definition by cases
        guard, then = fact.statement.args
        if guard.op in ("<", "<=", ">", ">=") and then.op == "=" and then.args[0] in atoms:
            small, large = guard.args if guard.op in ("<", ">=") else guard.args[::-1]
            yield None, [below(small, large), at_most(large, small)]
    if not target or value_of(target) is not None:
        atoms = [atom for row in space.rows(sure=True)[:MAX_RECENT] for atom in atoms_of(row.form)]
    for atom in atoms:
        if atom.op == "abs":
            yield None, [at_most(0, atom.args[0]), below(atom.args[0], 0)]
    for fact in space.stated("increasing", "decreasing"):
        for x, y in combinations(points_of(space, fact.statement.args[0])[:MAX_TRIED], 2):
            if space.form(x - y):
                yield None, [at_most(x, y), below(y, x)]
    for term in space.having("maximum", "minimum"):
        (reached,) = LAWS["extreme_is_reached"].statement(term)[1]
        yield (
            Established(
                reached,
                partial(space.context.by_law, reached, "extreme_is_reached", (term,), LAWFUL),
            ),
            [],
        )


def _bounded_sizes(space: Space) -> list[Node]:
    """The absolute values that the goal bounds from above."""
    return [
        atom
        for (powers, _), c in space.target.items()
        for atom, k in powers
        if c < 0
        and k == 1
        and atom.op == "abs"
        and at_most(0, atom.args[0]) not in space.context.opened
    ]


def of_direction(space: Space, goal: Node) -> Inference | None:
    """By whether an integral runs forward, if that is not known."""
    for term in with_finite_limits(space)[:1]:
        low, high = term.args[2].args
        orders = [at_most(low, high), below(high, low)]
        if not any(space.context.prove(order, GROUND) for order in orders):
            return _by_cases(space, goal, None, orders)
    return None


def has_plain_absolute_value(space: Space) -> bool:
    """Whether all that the goal bounds is the size of one letter, for which no law would help."""
    sizes = _bounded_sizes(space)
    return len(sizes) == 1 and sizes[0].args[0].is_variable and not is_random(sizes[0])


def has_absolute_value_to_bound(space: Space) -> bool:
    return 0 < len(_bounded_sizes(space)) <= MAX_TRIED


def of_absolute_value(space: Space, goal: Node) -> Inference | None:
    inside = _bounded_sizes(space)[0].args[0]
    return _by_cases(space, goal, None, [at_most(0, inside), below(inside, 0)])


def split(space: Space, goal: Node) -> Inference | None:
    """By the cases of an indicator, a disjunction or an absolute value, or by choosing a value."""
    context = space.context
    if len(context.opened) >= 3 * MAX_CASES:
        return None
    for fact, options in _alternatives(space):
        key = renamed(fact.statement) if fact else options[0]
        if key not in context.opened:  # cases lose nothing, so that no other need be tried
            if fact and not options:
                return _by_choice(space, goal, fact)
            return _by_cases(space, goal, fact, options)
    return None


def is_inductive(context: ProofContext, goal: Node) -> bool:
    """Whether there is a product or a double sum, or a fact that ties a term to another."""
    if any(t.op == "product" for t in subterms(goal)):
        return True
    if any(t.op == "sum" and t.args[0].op == "sum" for t in subterms(goal)):
        return True
    members = (
        [t for t in ground_terms(fact.statement.args[0]) if t.op == "symbol" and t.args]
        for fact in context.stated("forall")
        if not fact.minor
    )
    return any(len({t.leaf for t in found}) < len(found) for found in members)


def by_induction(context: ProofContext, goal: Node, depth: int) -> Inference | None:
    """On the upper end of a range or on an index, with the hypotheses kept as they are.

    It wins `m_T = (1 - b) sum(b^(T - t) g_t)` for `m_t = b m_(t-1) + (1 - b) g_t`.
    """
    parts = list(subterms(goal))
    recurrence = any(fact.statement.op == "forall" for fact in context.facts.values())
    places = [t.args[1] for t in parts if t.op == "range"]
    places += [a for t in parts if t.op == "symbol" and recurrence for a in t.args]
    ends = (x for place in places for x in subterms(place) if x.is_variable and x.sort == REAL)
    candidates = [x for x in dict.fromkeys(ends) if x.symbol in goal.free and not is_random(x)]
    whole = [x for x in candidates if context.prove(node("integer", x), GROUND)]
    for n in whole[:MAX_TRIED]:
        for start in map(number, (0, 1, 2)):
            base = substitute(goal, {n.symbol: start})
            least = not context.prove(at_most(start + 1, n), GROUND) or start is number(2)
            if least and context.prove(at_most(start, n), GROUND) and context.prove(base, depth):
                claim = renamed(node("forall", goal, n, node("range", start, n)))
                if step := context.by_law(claim, "induction", (claim,), depth):
                    return context.by_law(
                        goal, "instance", (claim, n), GROUND, [context.proved(step)]
                    )
    return None
