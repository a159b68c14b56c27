"""What a search hands back: plain data, which crosses a process boundary."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from boundkit.objects.nodes import Sequent


@dataclass(frozen=True)
class Outcome:
    """A verdict other than "unknown" is one that the kernel replayed from `certificate`."""

    verdict: str
    certificate: dict[str, Any] | None = None
    trusted: tuple[str, ...] = ()  # "Arb", "Z3", and "fact: <name>" for each fact used
    witness: dict[str, str] | None = None  # exact values; for a proof, an admissible point
    link: int | None = None  # the link of the chain, from 0, that fails or stays open
    values: tuple[str, ...] = ()  # refuted, about objects: that link's sides in the model
    subterm: str | None = None  # undefined: the subterm with no value
    notes: tuple[str, ...] = ()  # about objects: what is taken to exist, or more of a model
    cited: tuple[Sequent, ...] = ()  # proved: the statements that it takes on trust
    reason: str | None = None  # unknown: why, and the subgoal left open
    least_slack: float | None = None  # unknown: the least slack seen ...
    slack_at: dict[str, str] = field(default_factory=dict)  # ... and where
    advice: str | None = None  # unknown: the next thing to try
    interrupted: bool = False  # unknown: stopped from outside, so that another run may differ
    work: float = 0  # the units spent
