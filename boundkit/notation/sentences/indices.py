"""For which values of its letters a typed hypothesis is meant."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    items,
    name_of,
    relation,
    scripts,
    unbracketed,
    walk,
)
from boundkit.notation.meaning.binders import QUANTIFIERS, is_index
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.patterns import INFINITY, integers
from boundkit.notation.meaning.statements import bound_letters, closed, defined_side, free_indices
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.sentences.abbreviations import INTEGERS
from boundkit.notation.sentences.logic import FIXED_POINTS
from boundkit.notation.sentences.recurrences import (
    is_computed_with,
    members,
    number,
    recurrence_ranges,
)
from boundkit.notation.tree import heads

_RUNNING_INDICES = frozenset("ijknt")  # the usual letters for an index that takes every value
_SECOND_INDICES = frozenset("ijst")  # and for the second one, in "for all i < j"
_ONE = Expr("number", "1")


def generalised(
    clause: Clause, claim: Expr, others: Sequence[Clause], declared: Mapping[str, set[Expr]]
) -> list[Expr]:
    """A hypothesis with its quantifiers, both those that were typed and those that were not.

    If the claim has one of its indices too, a further statement gives that index its range.
    `declared` has the range of each sequence that was given one.
    """
    expr = clause.expr
    if expr.kind == "forall" and not clause.conditions:
        return [expr]
    ranged = {name for other in others if not other.governs for name in other.subjects}
    bound = _letters_for_all(clause, claim, others, ranged)
    conditions = [condition for condition in clause.conditions if condition.opener == "for"]
    stated = [c.expr for c in conditions if not bound.isdisjoint(c.subjects) or not c.subjects]
    with_range = {name for c in stated if _gives_a_range(c, bound) for name in c.letters}
    hypotheses = [c.expr for c in others if c is not clause]
    counted, in_claim = [], []
    for name in sorted(x for x in bound - with_range if is_index(x, expr)):
        own, starts = recurrence_ranges(name, expr, claim, hypotheses, declared)
        counted.append(relation(Expr("letter", name), "∈", own or _counted(name, expr, claim)))
        if name in free_indices(claim) - ranged:
            in_claim.append(counted[-1])
        for index, start in starts.items():
            if index.text not in own.letters and not _is_placed(index.text, others):
                in_claim.append(relation(index, "∈", integers(number(start), INFINITY)))
    guards = [condition.expr for condition in clause.conditions if condition.opener == "if"]
    return [closed(expr, bound, [*counted, *stated, *guards]), *in_claim]


def _letters_for_all(
    clause: Clause, claim: Expr, others: Sequence[Clause], ranged: set[str]
) -> set[str]:
    """The letters for all of whose values a hypothesis is meant. `ranged` has the fixed ones."""
    expr = clause.expr
    conditions = [condition for condition in clause.conditions if condition.opener == "for"]
    bound = {name for condition in conditions for name in condition.subjects}
    compared = frozenset().union(*(condition.expr.letters for condition in conditions))
    side = defined_side(expr) if clause.opener not in ("suppose", "if") else EMPTY

    # The arguments of a function that it defines.
    if side.kind == "call" and _may_define(side, expr, others):
        arguments = side.args[1].letters & expr.args[2].letters
        if fixed := sorted((arguments & ranged & FIXED_POINTS) - bound):
            raise Unreadable(f"say whether this holds for every {fixed[0]}, or for that one", expr)
        bound |= arguments

    # An index that the claim sums over, or that could tell it nothing at one value.
    unranged = free_indices(expr) - ranged - _last_indices(others)
    if side.kind == "script" and heads.stem(side) in map(heads.stem, walk(expr.args[2])):
        unranged &= expr.args[2].letters  # a_k = max_i a_i chooses one k
    bound |= unranged & bound_letters(claim)
    bound |= (unranged & _RUNNING_INDICES) - claim.letters
    bound |= (unranged & compared & _SECOND_INDICES) - shown_freely(claim)
    if side.kind == "script" and _has_other_members(claim, side, expr):
        bound |= side.args[1].letters & unranged

    # The x of "f(x) > 0 if x > 0", if it is met nowhere else.
    rest = (c for c in others if c is not clause and c not in clause.conditions)
    elsewhere = claim.letters.union(*(c.expr.letters for c in rest))
    limited = frozenset().union(*(c.subjects for c in clause.conditions if c.opener == "if"))
    bound |= (limited & expr.letters) - elsewhere

    bound -= expr.letters - shown_freely(expr)  # its own sums bind those
    unspoken = (bound & unranged) - compared
    if conditions and not side:
        _refuse_a_chosen_index(expr, unspoken, compared)
    if expr.kind == "not" and unspoken:
        raise Unreadable(f"say whether this is denied for every {min(unspoken)}, or for some", expr)
    return bound


def _is_placed(name: str, clauses: Sequence[Clause]) -> bool:
    """Whether the letter is said to be real, or to lie in a set."""
    stated = (c.expr for c in clauses if name in c.subjects and not c.governs)
    return any(e.text == "real" or (e.kind == "chain" and e.args[1].text == "∈") for e in stated)


def has_a_range(name: str, clauses: Sequence[Clause]) -> bool:
    """Whether the letter is said to be real, to lie in a set, or to have a number for a bound."""
    stated = [c.expr for c in clauses if name in c.subjects and not c.governs]
    if any(expr.kind == "quality" and expr.text == "real" for expr in stated):
        return True
    chains = (expr.args for expr in stated if expr.kind == "chain")
    return any(sign.text in ("∈", "=") or not end.letters for _, sign, end, *_ in chains)


def _refuse_a_chosen_index(expr: Expr, unspoken: Set[str], spoken: Set[str]) -> None:
    """In "x_k >= x_i for all i", k is most likely one index, and not every one."""
    stems = {heads.stem(e) for e in members(expr) if e.args[1].text in spoken}
    for member in members(expr):
        index = member.args[1].text
        if index in unspoken and heads.stem(member) in stems:
            raise Unreadable(f"say whether {index} is fixed, or takes all values", expr)


def _last_indices(clauses: Sequence[Clause]) -> frozenset[str]:
    """The n of a_1, ..., a_n."""
    lists = (items(c.expr) for c in clauses if DOTS in items(c.expr))
    return frozenset().union(*(scripts(members[-1])[1].letters for members in lists))


def _gives_a_range(condition: Expr, bound: set[str]) -> bool:
    """Whether a condition limits a bound letter by itself, as i >= 1 does and i < j does not."""
    if condition.kind != "chain":
        return condition.kind == "quality"
    return not all(name_of(side) in bound for side in condition.args[::2])


def _may_define(call: Expr, equation: Expr, others: Sequence[Clause]) -> bool:
    """Whether an equation such as f(x) = 2x may be the definition of its function.

    T(z) = z names a fixed point. If f is said to have properties, f(a) = 2a gives one value of it.
    """
    qualities = (c.expr for c in others if c.expr.kind == "quality" and c.expr.text != "function")
    described = any(call.args[0] in items(quality.args[0]) for quality in qualities)
    return not described and unbracketed(call.args[1]) != equation.args[2]


def shown_freely(expr: Expr) -> frozenset[str]:
    """The letters that stand somewhere outside all sums and the like, or in their limits."""
    if expr.kind == "big":
        upper_limit = scripts(expr.args[0])[2]
        return upper_limit.letters | (shown_freely(expr.args[1]) - bound_letters(expr))
    if expr.kind == "script" and expr.args[0].kind == "bracket" and expr.args[1].kind == "chain":
        return expr.letters - heads.bound_letters(expr.args[1])  # (a_k)_{k >= 1}
    if name := name_of(expr):
        return frozenset([name])
    bound = expr.text.split() if expr.kind in QUANTIFIERS else ()
    return frozenset().union(*map(shown_freely, expr.args)).difference(bound)


def _has_other_members(claim: Expr, defined: Expr, definition: Expr) -> bool:
    """Whether the claim has a member of the sequence that the definition does not show."""

    def indices(expr: Expr) -> set[Expr]:
        members = (e for e in walk(expr) if e.kind == "script")
        return {e.args[1] for e in members if heads.stem(e) == heads.stem(defined)}

    return not indices(claim) <= indices(definition)


def _counted(name: str, statement: Expr, claim: Expr) -> Expr:
    """The range of an index that was given none.

    If it is only ever a subscript, it runs through the integers. If it is computed with, as in 1/t,
    it starts at 1, or at 0 beside a_0.
    """
    if not is_computed_with(name, statement):
        return INTEGERS
    stems = set(map(heads.stem, members(statement)))
    shown = [*members(statement), *(e for e in members(claim) if heads.stem(e) in stems)]
    from_zero = any(e.args[1].text == "0" for e in shown)
    return integers(Expr("number", "0") if from_zero else _ONE, INFINITY)
