"""The ranges over which the indices of a text run."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    is_two_sided,
    items,
    name_of,
    scripts,
    unbracketed,
    walk,
)
from boundkit.notation.tree import heads


def upper_end(condition: Expr) -> Expr:
    """The n of `i in [n]`, `i = 1, ..., n` and `1 <= i <= n`; or `EMPTY`."""
    if condition.args[-1].kind == "range":
        return condition.args[-1].args[1]
    last = items(unbracketed(condition.args[-1]))
    by_bounds = is_two_sided(condition) and condition.args[0].kind == "number"
    counted = by_bounds or DOTS in last or (condition.args[-1].text == "[ ]" and len(last) == 1)
    return last[-1] if counted and last else EMPTY


def sole_ranges(nodes: Sequence[Expr]) -> dict[str, Expr]:
    """For each index, the sign of the sums that take it from 1 to n, if no sum does otherwise."""
    signs: dict[str, set[Expr]] = {}
    for sign in (expr.args[0] for expr in nodes if expr.kind == "big"):
        if (below := scripts(sign)[1]).kind != "chain":
            continue
        for name in heads.bound_letters(below):
            signs.setdefault(name, set()).add(Expr("script", "", (EMPTY, *sign.args[1:])))
    for chain in (expr for expr in nodes if expr.kind == "chain"):
        sums = {expr for expr in walk(chain) if expr.kind == "big"}
        for bare in (e for e in sums if scripts(e.args[0])[1].kind != "chain"):
            if any(other != bare and other.args[1:] == bare.args[1:] for other in sums):
                for name in bare.args[1].letters:  # one is set beside the other, and so differs
                    signs.pop(name, None)
    sole = {name: next(iter(found)) for name, found in signs.items() if len(found) == 1}
    return {name: sign for name, sign in sole.items() if _is_whole_range(name, sign)}


def _is_whole_range(name: str, sign: Expr) -> bool:
    """Whether the sum runs from 1 to n, or over x in X."""
    _, below, above = sign.args
    if len(below.args) != 3 or name_of(below.args[0]) != name:
        return False
    if below.args[1].text == "∈":
        return heads.spelled(below.args[2]) in (name.upper(), f"{name.upper()}_cal") and not above
    return below.args[2].text == "1" and above.kind == "letter"
