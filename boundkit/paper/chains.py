"""An earlier chain as a later link uses it: from end to end, without the terms in between.

From a <= m and m <= c follows a <= c, under whatever conditions both were stated.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from boundkit.objects.nodes import Node, node
from boundkit.paper.premises import Premise, quantities

_COMPOSED = {
    frozenset(signs.split()): sign
    for weak, strict in (("<=", "<"), (">=", ">"))
    for signs, sign in (
        ("=", "="),
        (weak, weak),
        (f"= {weak}", weak),
        (strict, strict),
        (f"= {strict}", strict),
        (f"{weak} {strict}", strict),
    )
}


def joined(link: Node, premises: Sequence[Premise]) -> list[Premise]:
    """A term stays if the link, or a statement outside its chain, has each of its quantities."""
    chains: dict[int, list[Premise]] = {}
    for premise in sorted(premises, key=lambda premise: premise.fact.order):
        if premise.fact.role == "claim":
            chains.setdefault(premise.fact.chain, []).append(premise)
    known = {premise: quantities(premise.truth) for premise in premises}
    becomes: dict[Premise, Premise] = {}
    for first, *rest in chains.values():
        outside = (known[p] for p in premises if p is not first and p not in rest)
        wanted = quantities(link).union(*outside)
        run, whole = [first], first
        for premise in rest:
            if truth := _joined(whole.truth, premise.truth, wanted):
                whole = replace(whole, truth=truth, through=(*whole.through, premise.fact))
                run.append(premise)
                becomes.update(dict.fromkeys(run, whole))
            else:
                run, whole = [premise], premise
    return list(dict.fromkeys(becomes.get(premise, premise) for premise in premises))


def _joined(first: Node, second: Node, wanted: frozenset[Node]) -> Node | None:
    if first.op == second.op == "implies" and first.args[0] is second.args[0]:
        inner = _joined(first.args[1], second.args[1], wanted)
        return inner and node("implies", first.args[0], inner)
    if first.op == second.op == "forall" and first.args[1:] == second.args[1:]:
        inner = _joined(first.args[0], second.args[0], wanted)
        return inner and node("forall", inner, *first.args[1:])
    sign = _COMPOSED.get(frozenset((first.op, second.op)))
    if sign is None or first.args[1] is not second.args[0]:
        return None
    spare = (term for term in quantities(first.args[1]) - wanted if not term.is_variable)
    return node(sign, first.args[0], second.args[1]) if any(spare) else None
