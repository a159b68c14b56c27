"""Deciding a claim about objects in this process: counterexamples and proofs are sought in turn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from boundkit.explain import OUT_OF_WORK
from boundkit.explain.objects import proof
from boundkit.kernel.errors import Rejected
from boundkit.kernel.work import MS, work_done
from boundkit.objects import certificate as laws
from boundkit.objects.calculus import certificate as analysis
from boundkit.objects.finite import certificate as models
from boundkit.objects.lemmas import Lemma
from boundkit.objects.nodes import Sequent
from boundkit.prover import calculus
from boundkit.prover.counter_models import refute
from boundkit.prover.objects.sequents import contradiction, search
from boundkit.prover.outcome import Outcome

Established = laws.Proof | analysis.Calculation | models.Refutation
# Shares of the budget. Most claims are settled by a short turn of one half or the other.
TURNS = (("prove", 0.02), ("refute", 0.06), ("prove", 0.55), ("refute", 0.37))
CALCULUS_TURNS = (("prove", 0.25), ("refute", 0.4), ("prove", 0.35))
LEAST_TURN = 20 * MS
_REPLAY: dict[str, Callable[[Any], Established]] = {
    laws.METHOD: laws.replay,
    models.METHOD: models.replay,
    analysis.METHOD: analysis.replay,
}


def replay(certificate: Any) -> Established:
    """What a certificate about objects establishes. Raises Rejected if it is not valid."""
    method = certificate["method"]
    if not isinstance(method, str) or method not in _REPLAY:
        raise Rejected("the certificate's method is not known here")
    return _REPLAY[method](certificate)


def cited_by(found: Established) -> tuple[Lemma, ...]:
    """The statements that a proof takes on trust."""
    inner = found.rest if isinstance(found, analysis.Calculation) else found
    return inner.cited if isinstance(inner, laws.Proof) else ()


def outcome_of(found: Established) -> Outcome:
    if not isinstance(found, models.Refutation):
        cited = tuple(lemma.sequent for lemma in cited_by(found))
        notes = [f"taken for granted: {'; '.join(found.taken)}"] if found.taken else []
        return Outcome(
            found.verdict, found.certificate, found.trusted, notes=tuple(notes), cited=cited
        )
    chances = (
        [f"the outcomes have probabilities {', '.join(found.outcomes)}"] if found.outcomes else []
    )
    return Outcome(
        "refuted",
        found.certificate,
        found.trusted,
        witness={str(term): value for term, value in found.assignments},
        link=found.link,
        values=found.sides,
        notes=(*chances, *found.notes),
    )


def _prove(sequent: Sequent, work: float, lemmas: Sequence[Lemma]) -> Established | None:
    def rest(smaller: Sequent, left: float) -> Any:
        found = search(smaller, left, lemmas=lemmas)
        return found.certificate if found and found.verdict == "proved" else None

    if calculus.applies(sequent) and (calculated := calculus.prove(sequent, 0.7 * work, rest)):
        return calculated
    return search(sequent, work, lemmas=lemmas)


def decide(sequent: Sequent, work: float, lemmas: Sequence[Lemma] = ()) -> Outcome:
    """Call it within a `work_limit`."""
    if vacuous := contradiction(sequent, LEAST_TURN):
        return outcome_of(vacuous)
    exhausted = False
    # Every turn is taken: a short one may end early because a part of it ran out of its share.
    for half, share in CALCULUS_TURNS if calculus.applies(sequent) else TURNS:
        start, allowed = work_done(), max(share * work, LEAST_TURN)
        if (
            found := _prove(sequent, allowed, lemmas)
            if half == "prove"
            else refute(sequent, allowed)
        ):
            return outcome_of(found)
        if half == "prove":
            exhausted = work_done() - start >= allowed / 2
    reason = OUT_OF_WORK if exhausted else "no law at hand gives it"
    return Outcome(
        "unknown",
        reason=f"{reason}, and no small model refutes it",
        advice="split it into steps, or supply a lemma",
    )


def narrate(certificate: Any) -> tuple[str, ...]:
    found = replay(certificate)
    if isinstance(found, models.Refutation):
        return (f"a counterexample: {found}", *found.notes)
    if isinstance(found, analysis.Calculation):
        return (*found.notes, *(proof(found.rest) if found.rest else ()))
    return proof(found)
