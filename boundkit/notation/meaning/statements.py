"""The parts of a statement: its links, what it defines, and which of its letters are bound."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from boundkit.notation.expr import DOTS, EMPTY, Expr, name_of, scripts, spanning, walk
from boundkit.notation.meaning.vocabulary import arguments
from boundkit.notation.tree import heads
from boundkit.objects.nodes import Node

INDEX_LETTERS = frozenset("ijklmnst")
CONNECTIVES = {"not": "not", "any of": "or", "if": "implies"}  # the operation of each kind
STATEMENTS = ("chain", "quality", "forall", "exists", "all of", *CONNECTIVES)


def links(chain: Expr) -> list[Expr]:
    """Each relation with its two sides; but a chain with dots, or `f : A -> B`, whole."""
    if DOTS in chain.args[::2] or chain.args[1].text == ":":
        return [chain]
    return [spanning("chain", "", chain.args[n : n + 3]) for n in range(0, len(chain.args) - 1, 2)]


def conjuncts(truth: Node) -> tuple[Node, ...]:
    return tuple(p for a in truth.args for p in conjuncts(a)) if truth.op == "and" else (truth,)


def defined_side(expr: Expr) -> Expr:
    """The letter, or the function at its parameters, to which an equation may give a meaning."""
    if expr.kind != "chain" or expr.args[1].text not in ("=", ":=", "=:", "≡"):
        return EMPTY
    side, value = (expr.args[2], expr.args[0]) if expr.args[1].text == "=:" else expr.args[:3:2]
    if not value or value.kind == "listing":
        return EMPTY
    if side.kind == "call":
        plain = all(heads.stem(each) and not scripts(each)[2] for each in arguments(side))
        built_in = heads.elementary(side.args[0]) or heads.operator(*side.args)
        return side if plain and heads.stem(side.args[0]) and not built_in else EMPTY
    above = scripts(side)[2]
    is_power = above and above.kind != "bracket" and heads.label(above) is None
    return side if heads.stem(side) and not is_power else EMPTY


def bound_letters(expr: Expr) -> frozenset[str]:
    """The letters that sums, integrals and the like bind somewhere in it."""
    bound: set[str] = set()
    for inner in walk(expr):
        if inner.kind == "big" and heads.big_operator(inner.args[0]) == "integral":
            bound |= inner.args[2].letters
        elif inner.kind == "big":
            bound |= heads.bound_letters(scripts(inner.args[0])[1])
    return frozenset(bound)


def free_indices(expr: Expr) -> frozenset[str]:
    """The i of a_i and the t of x_{t+1}; not the n of a_1, ..., a_n."""
    found: set[str] = set()
    pending = [expr]
    while pending:
        inner = pending.pop()
        base, below, above = scripts(inner)
        is_family = base.kind == "bracket" and below.kind == "chain"  # as (a_i)_{i=1}^n is
        if DOTS in inner.args or is_family:
            continue
        is_indexed = inner.kind == "script" and name_of(base) and not heads.big_operator(inner)
        if is_indexed and heads.spelled(inner) not in ("I", "I_bold"):
            found |= below.letters
            if above.kind == "bracket":
                found |= above.letters
        pending += inner.args
    return frozenset(found & INDEX_LETTERS) - bound_letters(expr)


def closed(expr: Expr, bound: Collection[str], conditions: Iterable[Expr]) -> Expr:
    """That the statement holds at all values of some letters that meet the conditions."""
    stated = [c for c in conditions if c.kind in STATEMENTS]
    printed = (name_of(inner) or "" for part in (*stated, expr) for inner in walk(part))
    names = [name for name in dict.fromkeys(printed) if name in bound]
    if not names and not stated:
        return expr
    return Expr("forall", " ".join(names), (expr, *stated), expr.start, expr.end)
