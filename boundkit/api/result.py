"""The answer to one claim, as data, as text and as a page."""

from __future__ import annotations

import html
import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from boundkit import follow_ups, worker
from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.objects.encoding import is_about_objects
from boundkit.objects.nodes import Node, Sequent
from boundkit.prover.outcome import Outcome

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from boundkit import Best, Repair

FAILURES = ("refuted", "undefined", "vacuous")
EXIT_STATUS = {"proved": 0, **dict.fromkeys(FAILURES, 1), "unknown": 3}
WORDING_SECONDS = 60


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """A verdict and its evidence. It is true if proved; if unknown, it is not a Boolean.

    >>> import boundkit
    >>> result = boundkit.prove("x^2 > 0 for -1 <= x <= 1")
    >>> result.verdict, result.witness, bool(result)
    ('refuted', {'x': '0'}, False)
    """

    claim: Claim | Sequent
    outcome: Outcome
    seconds: float

    @property
    def verdict(self) -> str:
        """One of "proved", "refuted", "undefined", "vacuous" and "unknown"."""
        return self.outcome.verdict

    @property
    def witness(self) -> dict[str, str] | None:
        """The exact point at which the claim is refuted or undefined."""
        return self.outcome.witness if self.verdict in ("refuted", "undefined") else None

    @property
    def certificate(self) -> dict[str, Any] | None:
        """JSON data for `boundkit.recheck`. Every verdict but "unknown" has one."""
        return self.outcome.certificate

    @property
    def trusted(self) -> tuple[str, ...]:
        """What the kernel relied on: "Arb", "Z3" and each textbook fact."""
        return self.outcome.trusted

    @cached_property
    def proof(self) -> str:
        """The certificate in a few readable lines, which are written when first asked for."""
        if self.certificate is None:
            return ""
        try:
            return "\n".join(worker.run(_narrate, self.certificate, timeout=WORDING_SECONDS))
        except Exception:  # the verdict stands without its wording
            return "by the steps of the certificate"

    @cached_property
    def _sides(self) -> tuple[str, ...]:
        """Those of the refuted link. Their digits can cost more than the verdict did."""
        if self.verdict != "refuted" or is_about_objects(self.certificate):
            return self.outcome.values
        try:
            return worker.run(_failing_sides, self.certificate, timeout=WORDING_SECONDS)
        except Exception:  # the verdict stands without them
            return ()

    def repairs(self, *, timeout: float = 30) -> list[Repair]:
        """The smallest changes found that turn a refuted or undefined claim into a proved one."""
        if self.witness is None or isinstance(self.claim, Sequent):
            return []
        return cast("list[Repair]", follow_ups.ask("repairs", self.claim, timeout=timeout))

    def slack(self, literal: str, *, timeout: float = 30) -> Best:
        """How far a number in the claim could move: "45", or "45#2" for the second 45."""
        return cast(
            "Best", follow_ups.ask("slack", self._scalar("slack"), literal, timeout=timeout)
        )

    def plot(self) -> Figure:
        """Both sides and the slack for one variable, or a map of the slack for two."""
        link = self.outcome.link
        return cast(
            "Figure", follow_ups.ask("plot", self._scalar("a plot"), self.witness, link=link)
        )

    def _scalar(self, what: str) -> Claim:
        if isinstance(self.claim, Sequent):
            raise InputError(f"{what} is only for a claim about real numbers")
        return self.claim

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data. Every key is always there."""
        outcome, link = self.outcome, _link(self)
        slack = outcome.least_slack
        return {
            "claim": str(self.claim),
            "verdict": self.verdict,
            "witness": self.witness,
            "link": None if link is None else str(link),
            "values": list(self._sides),
            "subterm": outcome.subterm,
            "admissible": outcome.witness if self.verdict == "proved" else None,
            "notes": list(outcome.notes),
            "reason": outcome.reason,
            "least_slack": slack if slack is not None and math.isfinite(slack) else None,
            "slack_at": outcome.slack_at or None,
            "interrupted": outcome.interrupted,
            "advice": outcome.advice,
            "proof": self.proof.splitlines(),
            "trusted": list(self.trusted),
            "seconds": round(self.seconds, 4),
            "certificate": self.certificate,
        }

    def __bool__(self) -> bool:
        if self.verdict == "unknown":
            raise TypeError(f"{self.claim} is unknown, neither true nor false: look at .verdict")
        return self.verdict == "proved"

    def __repr__(self) -> str:
        lines = [*evidence(self), *trust(self)]
        return "\n  ".join([f"{self.verdict}: {self.claim}", *lines])

    def _repr_html_(self) -> str:
        from boundkit.notation.fragments import badge, mathml, unfolding

        lines = "".join(f"<br>{html.escape(line)}" for line in [*evidence(self), *trust(self)])
        proof = unfolding("Proof", self.proof) if self.verdict == "proved" else ""
        return f"<div><p>{badge(self.verdict)} {mathml(self.claim)}{lines}</p>{proof}</div>"


def _narrate(certificate: dict[str, Any]) -> tuple[str, ...]:
    """Runs in the worker."""
    from boundkit.api.decide import narrate

    return narrate(certificate)


def _failing_sides(certificate: dict[str, Any]) -> tuple[str, ...]:
    """Runs in the worker."""
    from boundkit.api.decide import failing_sides

    return failing_sides(certificate)


def _links(claim: Claim | Sequent) -> tuple[Chain | Node, ...]:
    return claim.conclusions if isinstance(claim, Sequent) else claim.relation.links


def _link(result: Result) -> Chain | Node | None:
    index = result.outcome.link
    return None if index is None else _links(result.claim)[index]


def point(values: dict[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def side_values(result: Result) -> str:
    """What the two sides of a refuted link come to, in words; otherwise nothing."""
    if result.verdict != "refuted" or not result._sides:
        return ""
    return "the left side is {} and the right side is {}".format(*result._sides)


def evidence(result: Result) -> list[str]:
    """Why the verdict is what it is, a line for each finding."""
    outcome, lines = result.outcome, []
    links = len(_links(result.claim))
    if outcome.link is not None and links > 1:
        fate = {"unknown": "is open", "undefined": "is undefined"}.get(result.verdict, "fails")
        lines.append(f"link {outcome.link + 1} of {links} {fate}: {_link(result)}")
    at = f"at {point(result.witness)}: " if result.witness else ""
    if values := side_values(result):
        lines.append(at + values)
    elif result.verdict == "undefined":
        lines.append(f"{at}{outcome.subterm or 'a side'} has no real value")
    elif result.verdict == "vacuous":
        lines.append("the conditions contradict each other, so the claim says nothing")
    elif at:
        lines.append(f"{at}the relation fails")
    lines += outcome.notes
    if outcome.reason:
        lines.append(outcome.reason)
    if outcome.least_slack is not None:
        where = f" at {point(outcome.slack_at)}" if outcome.slack_at else ""
        lines.append(f"least slack seen: {outcome.least_slack:.3g}{where}")
    if outcome.advice:
        lines.append(f"next: {outcome.advice}")
    return lines


def trust(result: Result) -> list[str]:
    """The line that says what the verdict relies on, unless there is no verdict."""
    return [] if result.verdict == "unknown" else [trust_line(result.trusted)]


def trust_line(trusted: tuple[str, ...]) -> str:
    kinds = {"fact": "fact", "law": "law", "cited": "citation"}
    plain = [name for name in trusted if name.partition(": ")[0] not in kinds]
    parts = [f"trusts {', '.join(['the kernel', *plain])}"]
    for prefix, noun in kinds.items():
        if names := [n.removeprefix(f"{prefix}: ") for n in trusted if n.startswith(f"{prefix}: ")]:
            parts.append(f"{noun}{'s' if len(names) > 1 else ''}: {', '.join(names)}")
    return "; ".join(parts)
