"""What a theorem's statement gives its proof, and what the proof gives the statement."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from boundkit.notation.prose.qualities import SORTS
from boundkit.notation.prose.state import LASTING
from boundkit.paper import cases, signposts
from boundkit.paper.assertions import Assertion
from boundkit.paper.outline import StatedTheorem


def settle_statement(
    theorem: StatedTheorem, own: Sequence[Assertion], first: int
) -> list[Assertion]:
    """Give the theorem its hypotheses, and return its claims, each with its conditions.

    `own` has the facts of the statement, whose orders start at `first`. A condition of the claims
    holds in the proof, unless it is for only some of them.
    """
    claims = [fact for fact in own if fact.role == "claim"]
    special = cases.special_cases(own)
    for claim in claims:
        own_case = (f for f in special if f in claim.context and f not in claim.conditions)
        claim.conditions += tuple(own_case)
        claim.context += tuple(cases.unseen_conditions(own, claim))
    if special:  # the general ranges come back, which a special value has ended
        stated = (f for f in claims[0].context if f.order >= first)
        own = [f for f in own if f not in special] + [f for f in stated if f.opener in LASTING]

    def governs_all(condition: Assertion) -> bool:
        concerned = (claim for claim in claims if claim.stems & condition.stems)
        return all(condition in claim.conditions for claim in concerned)

    shared = filter(governs_all, (c for claim in claims for c in claim.conditions))
    last = claims[-1].order if claims else 0
    said = (f for f in own if f.is_derived and f.opener == "said" and f.expr.text not in SORTS)
    concluded = {fact for fact in said if fact.is_conclusion or fact.order > last}
    hypotheses = {*(fact for fact in own if fact.role != "claim"), *shared} - concluded
    theorem.hypotheses = sorted(hypotheses, key=lambda fact: fact.order)
    if signposts.limits_a_theorem(theorem.title) or _describes_what_is_not_shown(own, claims):
        return [replace(claim, hedged=True) for claim in claims]
    return claims


def _describes_what_is_not_shown(own: Sequence[Assertion], claims: Sequence[Assertion]) -> bool:
    """Whether the claims' letters can only be those of an object that is described in words.

    They are in "Let G be bipartite. Then 2m <= n", which says nothing of any other m and n.
    """
    given = [fact for fact in own if fact.role != "claim"]
    shown = {stem for claim in claims for stem in claim.stems}
    is_described = any(fact.vague and fact.opener == "let" for fact in given)
    return is_described and all(shown.isdisjoint(fact.stems) for fact in given)


def on_other_algorithms(name: str, theorems: Sequence[StatedTheorem]) -> list[Assertion]:
    """Theorems on two algorithms use the same letters, and so one serves another only if cited."""
    others = (theorem for theorem in theorems if theorem.algorithm not in ("", name))
    return [claim for theorem in others for claim in theorem.published]


def withheld(
    theorem: StatedTheorem, proof: Sequence[Assertion], conclusion: Assertion
) -> Iterator[Assertion]:
    """The facts of a proof that hold only in a special case, and so may not prove the theorem."""
    given = {stem for fact in theorem.hypotheses for stem in fact.subjects}
    narrowed = {"definition": given, "hypothesis": conclusion.stems}
    for fact in proof:
        if fact.role == "claim":
            if fact.hedged:
                yield fact
        elif fact not in theorem.hypotheses:
            if _may_fail(fact) or fact.subjects & narrowed[fact.role]:
                yield fact


def _may_fail(fact: Assertion) -> bool:
    """Whether a hypothesis may leave out some values of the theorem's letters.

    A supposition may, and so may a choice: "take b with u <= b <= v" does not show that u <= v.
    """
    if fact.expr.kind != "chain" or fact.role != "hypothesis":
        return fact.is_supposition
    _, sign, bound = fact.expr.args[:3]
    is_interval = bound.kind == "bracket" and bound.args[0].kind == "listing"
    ties = (sign.text != "∈" or is_interval) and bool(fact.stems - fact.subjects)
    return fact.is_supposition or ties
