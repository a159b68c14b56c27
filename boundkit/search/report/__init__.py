"""What the user is told: the evidence for a verdict, or why there is none."""

from __future__ import annotations

from typing import Any

from boundkit.kernel.certificate import Theorem
from boundkit.search.outcome import Outcome
from boundkit.search.report.proof import proof
from boundkit.search.report.unknown import OUT_OF_TIME, left_open
from boundkit.search.report.values import sides

__all__ = ["OUT_OF_TIME", "established", "left_open"]


def _steps(theorem: Theorem) -> tuple[str, ...]:
    try:
        return proof(theorem)
    except Exception:  # the wording must never cost a verdict
        return (f"by the {len(theorem.steps)} steps of the certificate",)


def established(theorem: Theorem, certificate: dict[str, Any]) -> Outcome:
    claim, verdict, witness, link, subterm = theorem.statement
    refuted = verdict == "refuted" and link is not None
    return Outcome(
        verdict,
        certificate,
        theorem.trusted,
        _steps(theorem),
        witness=None if verdict == "vacuous" else {n: str(witness[n]) for n in claim.variables},
        link=link if refuted else None,
        values=sides(claim.relation.links[link or 0], witness) if refuted else (),
        subterm=str(subterm) if verdict == "undefined" else None,
    )
