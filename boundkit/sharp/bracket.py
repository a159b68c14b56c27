"""Closing in on the best constant, from both sides, with the kernel's verdicts.

An estimate says where to ask. If the kernel refutes a value that the estimate thought safe, its
counterexample starts a better estimate; if estimates stop helping, bisection takes over.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from boundkit import notation
from boundkit.api.result import Result
from boundkit.kernel.terms import Term, subterms
from boundkit.numeric.floats import written_value
from boundkit.numeric.short import decimal, rounded, shortest
from boundkit.sharp.budget import Budget
from boundkit.sharp.estimate import FAR, EstimatedEdge, counterexample, estimate
from boundkit.sharp.family import Family

FIRST_SHARE = 3.0  # seconds for a first try at a proof
EXACT_SHARE = 10.0  # and for the only try at a closed form
LOOSER = [Fraction(1, 100), Fraction(4)]
ESTIMATES = 4
PROBES = [Fraction(v) for v in (1, 0, 10, -1, 1000, Fraction(1, 1000), -1000, 10**9)]


@dataclass(frozen=True)
class TriedValue:
    """The kernel's verdict on one value."""

    term: Term
    value: Fraction  # for a closed form, as estimated
    result: Result


def witness(result: Result) -> dict[str, Term]:
    return {name: notation.parse_term(value) for name, value in (result.witness or {}).items()}


class Bracket:
    def __init__(self, family: Family, budget: Budget, tolerance: Fraction) -> None:
        self.family, self.budget, self.tolerance = family, budget, tolerance
        self.estimate: EstimatedEdge | None = None
        self.trials: list[TriedValue] = []
        self.for_all: Result | None = None  # the verdict with the constant left free

    @property
    def direction(self) -> int:
        """1 if the values that work lie above those that fail, -1 if below, 0 if not known."""
        if self.estimate:
            return self.estimate.direction
        good, bad = self._with("proved"), self._with("refuted", "undefined")
        if not (good and bad):
            return 0
        return 1 if good[0].value > bad[0].value else -1

    @property
    def holds(self) -> TriedValue | None:
        return min(self._with("proved"), key=lambda t: t.value * self.direction, default=None)

    @property
    def fails(self) -> TriedValue | None:
        failed = self._with("refuted", "undefined")
        if holds := self.holds:  # a failure past it is another edge
            failed = [t for t in failed if (holds.value - t.value) * self.direction >= 0]
        return max(failed, key=lambda t: t.value * self.direction, default=None)

    @property
    def tight(self) -> bool:
        holds, fails = self.holds, self.fails
        if not (holds and fails):
            return False
        scale = min(abs(holds.value), abs(fails.value))
        if holds.value * fails.value <= 0:  # no bracket around 0 is tight relatively
            scale = Fraction(1)
        return abs(holds.value - fails.value) <= (
            1 if self.family.integer else self.tolerance * scale
        )

    @property
    def always(self) -> bool:
        """Whether every value is proved to work."""
        return self.for_all is not None and self.for_all.verdict == "proved"

    @property
    def vacuous(self) -> bool:
        """Whether the conditions are proved to contradict each other, whatever the value."""
        return self.for_all is not None and self.for_all.verdict == "vacuous"

    @property
    def never_defined(self) -> bool:
        """Whether the claim is undefined at a point, in a subterm that lacks the constant."""
        subterm = self.fails and self.fails.result.outcome.subterm
        if not subterm or self.family.moves_conditions:
            return False
        # The value stands in the constant's place in `subterm`, so look for it in the original.
        sides = subterms(*self.family.claim.relation.terms)
        return any(str(t) == subterm and self.family.constant not in t.free for t in sides)

    def close(self, near: Fraction | None) -> None:
        """Ask until the bracket is tight, nothing is left to ask, or time is up."""
        suspect = None
        for _ in range(ESTIMATES):
            found = self.budget.run(estimate, self.budget.left / 4, self.family, near, suspect)
            if not (found or self.estimate) and self.for_all is None:
                # No value was seen to fail. The kernel proves that none does, or shows one.
                self.for_all = self.budget.decide(self.family.claim, FIRST_SHARE)
                suspect = witness(self.for_all)
                if (
                    suspect
                    and (near := written_value(suspect.pop(self.family.constant))) is not None
                ):
                    continue
            if not found or (self.estimate and not found.beyond(self.estimate)):
                break
            self.estimate = found
            if not (refutation := self._confirm(found)):
                break
            near, suspect = refutation.value, witness(refutation.result)
        if not self.estimate and not self.vacuous:
            self._probe()
        self._bisect()

    def _with(self, *verdicts: str) -> list[TriedValue]:
        return [trial for trial in self.trials if trial.result.verdict in verdicts]

    def _try(self, value: Fraction, seconds: float, form: Term | None = None) -> TriedValue:
        term = form or decimal(value)
        for trial in self.trials:
            if trial.term is term and trial.result.verdict != "unknown":
                return trial
        hint, found = None, self.estimate
        if found and (not found.bounded or (found.value - value) * found.direction > 0):
            hint = self.budget.run(counterexample, seconds, self.family, found, value)
        self.trials.append(
            TriedValue(term, value, self.budget.decide(self.family.at(term), seconds, hint))
        )
        return self.trials[-1]

    def _confirm(self, found: EstimatedEdge) -> TriedValue | None:
        """Put the estimate to the kernel. Returns a refutation that shows it to fall short."""
        if not found.bounded:
            self._refute_far(found)
            return None
        unsafe, safe = self._neighbours(found, self.tolerance)
        for patient in (False, True):
            if not self._fails_up_to(unsafe):
                self._try(unsafe, self.budget.left / 3 if patient else FIRST_SHARE)
            # A claim is often easier to prove where it is tight than just beside that.
            if found.form and not patient:
                self._try(found.value, min(EXACT_SHARE, self.budget.left * 0.4), found.form)
            if not self._holds_from(safe):
                trial = self._try(safe, self.budget.left if patient else FIRST_SHARE)
                if trial.result.witness is not None:
                    return trial
            if not (patient or self.tight) and (short := self._loosen(found)):
                return short
        return None

    def _holds_from(self, value: Fraction) -> bool:
        return self.holds is not None and (value - self.holds.value) * self.direction >= 0

    def _fails_up_to(self, value: Fraction) -> bool:
        return self.fails is not None and (self.fails.value - value) * self.direction >= 0

    def _neighbours(self, found: EstimatedEdge, tolerance: Fraction) -> tuple[Fraction, Fraction]:
        """Short decimals on the failing and the safe side of the estimate."""
        value, sign = found.value, found.direction
        if self.family.integer:
            step = sign * math.floor(tolerance * abs(value)) if tolerance > self.tolerance else 0
            return value - sign - step, value + step
        # Most of the room goes to the proof: a counterexample needs none.
        width = sign * tolerance * (abs(value) or 1) / (1 + tolerance)
        unsafe = shortest(value - width * 2 / 5, value - width / 100)
        return unsafe, shortest(value + width / 4, unsafe + width)

    def _loosen(self, found: EstimatedEdge) -> TriedValue | None:
        """Settle for less on a side where the tight value is still undecided."""
        for tolerance in (t for t in LOOSER if t > self.tolerance):
            unsafe, safe = self._neighbours(found, tolerance)
            if not self.fails and self.family.allows(unsafe):
                self._try(unsafe, FIRST_SHARE / 2)
            if not self.holds and self.family.allows(safe):
                trial = self._try(safe, FIRST_SHARE / 2)
                if trial.result.witness is not None:
                    return trial
        return None

    def _refute_far(self, found: EstimatedEdge) -> None:
        """No value seems to work: refute one that is as far out as the kernel can follow."""
        reached = max(-FAR, min(found.value, FAR))
        for value in (reached, found.trail[0][0]):
            value = value if value in self.family.ends else rounded(value, 1, -found.direction)
            if (
                self.family.allows(value)
                and self._try(value, FIRST_SHARE).result.witness is not None
            ):
                return

    def _probe(self) -> None:
        for value in filter(self.family.allows, [*self.family.ends, *PROBES]):
            verdict = self._try(value, FIRST_SHARE).result.verdict
            if self.direction or verdict == "unknown" or (self.holds and self.always):
                return

    def _bisect(self) -> None:
        while (holds := self.holds) and (fails := self.fails) and not self.tight:
            third = (holds.value - fails.value) / 3
            middle = shortest(fails.value + third, holds.value - third) if third else holds.value
            middle = Fraction(math.floor(middle)) if self.family.integer else middle
            if middle in (holds.value, fails.value) or not self.budget.left:
                return
            if self._try(middle, self.budget.left / 4).result.verdict in ("unknown", "vacuous"):
                return
