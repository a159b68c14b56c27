"""What the user is told: the evidence for a verdict, or why there is none."""

from __future__ import annotations

from typing import Any

from boundkit.explain.unknown import OUT_OF_WORK, left_open
from boundkit.kernel.certificate import Theorem
from boundkit.prover.outcome import Outcome

__all__ = ["OUT_OF_WORK", "established", "left_open"]


def established(theorem: Theorem, certificate: dict[str, Any]) -> Outcome:
    """A verdict with its point. Its proof and the values of its sides are worded on demand."""
    claim, verdict, witness, link, subterm = theorem.statement
    return Outcome(
        verdict,
        certificate,
        theorem.trusted,
        None if verdict == "vacuous" else {name: str(witness[name]) for name in claim.variables},
        link,
        subterm=None if subterm is None else str(subterm),
    )
