"""A false equation that is true if a sum reaches further was meant so, and is not refuted.

An inequality may be true under the other reading by chance, and so it stays refuted.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from typing import NamedTuple

from boundkit import notation
from boundkit.api.result import Result
from boundkit.errors import InputError
from boundkit.kernel.claims import Claim
from boundkit.objects.nodes import Sequent

SHARE = 0.1  # of the timeout, for each other reading


class OtherReading(NamedTuple):
    """The claim that a text makes if it has brackets from `start` to `end`."""

    claim: Claim | Sequent
    text: str
    start: int
    end: int


def other_readings(text: object, read: Callable[[str], Claim | Sequent]) -> list[OtherReading]:
    """`read` gives the claim of a text, with whatever conditions and definitions go with it."""
    if not isinstance(text, str):
        return []
    found = []
    for start, end in notation.longer_sums(text):
        with contextlib.suppress(InputError):
            claim = read(f"{text[:start]}({text[start:end]}){text[end:]}")
            if _has_an_equation(claim):
                found.append(OtherReading(claim, text, start, end))
    return found


def _has_an_equation(claim: Claim | Sequent) -> bool:
    if isinstance(claim, Claim):
        return "=" in claim.relation.relations
    return any(conclusion.op == "=" for conclusion in claim.conclusions)


def refuse_if_misread(
    readings: Iterable[OtherReading],
    decide: Callable[[Claim | Sequent, float], Result],
    timeout: float,
) -> None:
    """Ask for brackets if one of the other readings of a refuted claim is proved."""
    for claim, text, start, end in readings:
        if decide(claim, timeout * SHARE).verdict == "proved":
            cause = (
                "a sum or product sign reaches to the next + or -, and so this is false; "
                f"it is true with brackets, ({text[start:end]}), if that is what you mean"
            )
            raise InputError(cause, text=text, start=start, end=end)
