"""Goals that are left to the scalar kernel, and the steps that settle them.

The steps travel as a certificate of the kernel's own, for the claim 0 = 0. Replaying it checks
each of them, and the goals must then follow from the steps.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from boundkit.kernel import certificate
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.errors import require
from boundkit.kernel.goals import Goal
from boundkit.kernel.rules import Step
from boundkit.kernel.terms import ZERO

_CARRIER = certificate.Statement(Claim(Chain((ZERO, ZERO), ("=",))), "proved", {})


def write_steps(steps: Iterable[tuple[Goal, Step]]) -> dict[str, Any]:
    return certificate.write(_CARRIER, steps)


def check_goals(goals: Iterable[Goal], steps: Any) -> tuple[str, ...]:
    """What the kernel trusted in settling the goals. Raises Rejected if one is left open."""
    theorem = certificate.replay(steps)
    for goal in goals:
        require(theorem.known.reasons(goal) is not None, "a goal is left that no step shows")
    return theorem.trusted
