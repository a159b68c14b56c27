"""Small changes that turn a refuted or undefined claim into a proved one."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from boundkit.api.proving import as_claim
from boundkit.api.result import Result
from boundkit.kernel.claims import Chain, Claim
from boundkit.numeric.points import admissible
from boundkit.numeric.short import exponent, rounded
from boundkit.objects.nodes import Sequent
from boundkit.sharp import edits
from boundkit.sharp.bracket import witness
from boundkit.sharp.budget import Budget
from boundkit.sharp.edits import ClaimEdit, Tunable
from boundkit.sharp.estimate import EstimatedEdge, estimate

QUOTA = {"number": 2, "range": 2}  # of other kinds, one repair is offered
DIGITS = 3  # of a corrected number, unless the original had more
ESTIMATE_DIGITS = 9
ESTIMATE_SHARE, FIRST_SHARE = 1.5, 2.0  # seconds for an estimate, and for a first try at a proof
PATIENCE = 3  # how many undecided proposals are put up with once there is a repair


@dataclass(frozen=True, repr=False, eq=False)
class Repair:
    """A change, and the proof of the changed claim, which like any proof has an admissible point.

    >>> print(repairs("x^2 > 0")[0])
    > becomes >=: x^2 >= 0
    """

    kind: str  # "weak sign", "open end", "number", "range", "condition", "factor", ...
    change: str
    claim: Claim | Sequent
    proof: Result

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "claim": str(self.claim), "proof": self.proof.to_dict()}

    def __repr__(self) -> str:
        return f"{self.change}: {self.claim}"

    def _repr_html_(self) -> str:
        from boundkit.notation.fragments import mathml

        return f"<p>{html.escape(self.change)}: {mathml(self.claim)}</p>"


def repairs(claim: object, *, timeout: float = 30) -> list[Repair]:
    """Proved claims near a failing one, the plainest kind of change first.

    There are none unless the claim is shown to fail, and some may be missed.

    >>> [repair.change for repair in repairs("exp(x) <= 1 + x + x^2 for x <= 1.8")][:1]
    ['require x <= 1.79']
    """
    budget = Budget(timeout)
    failure = budget.decide(as_claim(claim), budget.left / 2)
    return [] if failure.witness is None else _RepairSearch(failure, budget).run()


class _RepairSearch:
    def __init__(self, failure: Result, budget: Budget) -> None:
        assert isinstance(failure.claim, Claim)
        self.claim, self.budget = failure.claim, budget
        self.point, self.link = witness(failure), failure.outcome.link or 0
        self.found: list[Repair] = []
        self.verdicts: dict[Claim, str] = {self.claim: failure.verdict}
        self.undecided: list[
            list[ClaimEdit]
        ] = []  # each with the looser edits that could replace it

    def run(self) -> list[Repair]:
        claim, point = self.claim, self.point
        self._offer_each(edits.weak_signs(claim, self.link))
        self._offer_each(edits.open_ends(claim))
        if not self.found:
            self._offer_each(edits.excluded_points(claim, point))
        if not self.found and self.verdicts[claim] == "undefined":
            self._offer_each([*edits.missing_conditions(claim), *edits.shifted_limits(claim)])
        if not self.found:  # no change is smaller than those
            tunables = [*edits.numbers(claim), *edits.ranges(claim, point)]
            self._offer(self._tuned([tunable for tunable in tunables if tunable.rank == 0]))
            self._offer(self._tuned([tunable for tunable in tunables if tunable.rank == 1]))
            if not any(repair.kind == "range" for repair in self.found):
                self._offer_each(edits.missing_conditions(claim))
            if not self.found:
                self._offer_each(edits.reversed_sign(claim, self.link))
            if not self.found:
                rest = [tunable for tunable in tunables if tunable.rank > 1]
                self._offer(self._tuned([*rest, *edits.allowances(claim, self.link)]))
        for ladder in self.undecided:
            for edit in ladder[1:]:
                if not self.found:
                    self._try(edit, FIRST_SHARE)
        for ladder in self.undecided:
            if not self.found:
                self._try(ladder[0], self.budget.left / 2)
        return self.found

    def _offer_each(self, proposals: Iterable[ClaimEdit]) -> None:
        self._offer([edit] for edit in proposals)

    def _offer(self, ladders: Iterable[list[ClaimEdit]]) -> None:
        """Climb each ladder of ever looser edits while the kernel refutes them."""
        for ladder in ladders:
            if self.found and len(self.undecided) >= PATIENCE:
                return
            for rung, edit in enumerate(ladder[:2]):
                if sum(r.kind == edit.kind for r in self.found) >= QUOTA.get(edit.kind, 1):
                    break
                if edit.claim in self.verdicts:
                    break
                verdict = self._try(edit, FIRST_SHARE)
                if verdict == "unknown":
                    self.undecided.append(ladder[rung:])
                if verdict not in ("refuted", "undefined"):
                    break

    def _try(self, edit: ClaimEdit, seconds: float) -> str:
        if not self.budget.run(_leaves_room, FIRST_SHARE, self.claim, edit.claim):
            return "vacuous"
        result = self.budget.decide(edit.claim, seconds, self.point)
        self.verdicts[edit.claim] = result.verdict
        if result.verdict == "proved":
            self.found.append(Repair(edit.kind, edit.change, edit.claim, result))
        return result.verdict

    def _tuned(self, tunables: list[Tunable]) -> list[list[ClaimEdit]]:
        """For each tunable that can mend the claim, a ladder; numbers and small changes first."""
        share, tuned = self.budget.share(1 / 3), []
        for tunable in tunables:
            found = share.run(
                estimate, ESTIMATE_SHARE, tunable.family, tunable.start, self.point, ESTIMATE_DIGITS
            )
            if not (found and found.bounded) or (found.value - tunable.start) * found.direction < 0:
                continue
            if ladder := list(filter(None, map(tunable.edit, _safe_values(tunable, found)))):
                distance = abs(found.value - tunable.start) / (
                    max(abs(tunable.start), abs(found.value)) or 1
                )
                tuned.append((tunable.rank, ladder[0].kind == "range", distance, ladder))
        return [ladder for *_, ladder in sorted(tuned, key=lambda entry: entry[:3])]


def _safe_values(tunable: Tunable, found: EstimatedEdge) -> Iterator[Fraction]:
    """The estimate rounded the safe way, and then values with more and more to spare."""
    digits = min(max(DIGITS, tunable.digits), ESTIMATE_DIGITS - 2)
    first = found.value if tunable.family.integer else rounded(found.value, digits, found.direction)
    unit = Fraction(10) ** (exponent(first or Fraction(1)) - digits + 1)
    unit = max(unit, Fraction(1)) if tunable.family.integer else unit
    return (first + found.direction * steps * unit for steps in (0, 1, 10, 50))


def _leaves_room(work: float, old: Claim, new: Claim) -> bool:
    """Whether the new conditions can hold strictly: a claim about a boundary repairs nothing."""
    stated = {link for chain in old.conditions for link in chain.links}
    links = [link for chain in new.conditions for link in chain.links]
    if not new.variables or stated.issuperset(links):
        return True
    strict = [
        link
        if link in stated
        else Chain(link.terms, (link.relations[0].replace("<=", "<").replace(">=", ">"),))
        for link in links
    ]
    return all(map(len, admissible(strict, new.integers, new.variables, 200).values()))
