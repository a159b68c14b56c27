"""What the user is told: the evidence for a verdict, or why there is none."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from boundkit.explain.side_values import sides
from boundkit.explain.unknown import OUT_OF_WORK, left_open
from boundkit.kernel.certificate import Theorem
from boundkit.prover.outcome import Outcome

__all__ = ["OUT_OF_WORK", "established", "left_open"]


def established(theorem: Theorem, certificate: dict[str, Any]) -> Outcome:
    """A verdict with its evidence. A fault in the wording cannot cost it."""
    claim, verdict, witness, link, subterm = theorem.statement
    values: tuple[str, ...] = ()
    if link is not None:
        with suppress(Exception):
            values = sides(claim.relation.links[link], witness)
    return Outcome(
        verdict,
        certificate,
        theorem.trusted,
        None if verdict == "vacuous" else {name: str(witness[name]) for name in claim.variables},
        link,
        values,
        None if subterm is None else str(subterm),
    )
