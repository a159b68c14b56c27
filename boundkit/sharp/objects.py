"""The best constant in a claim about objects, between a proof and a counterexample."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, field
from fractions import Fraction

from boundkit.api.reading import require_constant
from boundkit.api.result import Result
from boundkit.kernel.work import budget as work_of
from boundkit.numeric.short import exponent, fraction_near, fractions_between
from boundkit.objects.nodes import Node, Sequent, Symbol, fresh, node, number, substitute
from boundkit.prover.outcome import Outcome
from boundkit.sharp.budget import Budget

FIRST_VALUES = tuple(map(Fraction, ("1", "2", "1/2", "4", "1/4", "0", "16", "1/16", "-1", "256")))
TRIAL_SHARE, MAX_TRIALS, MAX_DENOMINATOR = 0.15, 24, 64
LONG_DENOMINATOR = 10**12  # takes a double back to the fraction that it came from


@dataclass(frozen=True)
class TriedNode:
    value: Node
    size: float
    result: Result


@dataclass
class ValueBracket:
    """The nearest values at which the claim is proved and refuted."""

    claim: Sequent
    constant: Symbol
    budget: Budget
    holds: TriedNode | None = None
    fails: TriedNode | None = None
    tried: dict[Node, TriedNode] = field(default_factory=dict)

    def at(self, value: Node) -> Sequent:
        parts = (self.claim.conclusions, self.claim.hypotheses)
        return Sequent(*(tuple(substitute(t, {self.constant: value}) for t in p) for p in parts))

    def decide(self, claim: Sequent) -> Result:
        start = self.budget.spent
        outcome = self.budget.run(_decide, TRIAL_SHARE * self.budget.timeout, claim)
        return Result(claim, outcome or Outcome("unknown"), self.budget.spent - start)

    def attempt(self, value: Node, size: float) -> str:
        trial = self.tried[value] = TriedNode(value, size, self.decide(self.at(value)))
        proved, refuted = (
            [t for t in self.tried.values() if t.result.verdict == verdict]
            for verdict in ("proved", "refuted")
        )
        self.holds, self.fails = next(iter(proved), None), next(iter(refuted), None)
        if proved and refuted:
            pairs = itertools.product(proved, refuted)
            self.holds, self.fails = min(pairs, key=lambda pair: abs(pair[0].size - pair[1].size))
        return trial.result.verdict

    def is_within(self, tolerance: Fraction) -> bool:
        if not (self.holds and self.fails):
            return False
        return abs(self.holds.size - self.fails.size) <= tolerance * (abs(self.holds.size) or 1)

    def close(self, tolerance: Fraction) -> None:
        for value in FIRST_VALUES:
            if not (self.holds and self.fails) and self.budget.left:
                self.attempt(number(value), float(value))
        while self.holds and self.fails and self.budget.left and len(self.tried) < MAX_TRIALS:
            if self.is_within(tolerance):
                return
            options = [_just_beyond(self.holds, self.fails, tolerance)]
            options += _simple_between(*sorted((self.holds.size, self.fails.size)))
            if not (fresh_ones := [option for option in options if option[0] not in self.tried]):
                return
            self.attempt(*fresh_ones[0])

    def monotone(self) -> Result | None:
        """The proof that, where the claim holds for a value, it does for any on the safe side."""
        assert self.holds and self.fails
        own, other = self.constant(), fresh(self.constant, self.claim.free)()
        if any(self.constant in h.free for h in self.claim.hypotheses):
            return None
        order = node("<=" if self.holds.size > self.fails.size else ">=", own, other)
        given = (*self.claim.hypotheses, *self.claim.conclusions, order)
        result = self.decide(Sequent(self.at(other).conclusions, given))
        return result if result.verdict == "proved" else None


def _just_beyond(holds: TriedNode, fails: TriedNode, tolerance: Fraction) -> tuple[Node, float]:
    """A short decimal on the failing side of the value that holds, and within the tolerance."""
    size = fraction_near(holds.size, LONG_DENOMINATOR)
    unit = Fraction(10) ** exponent(tolerance * (abs(size) or 1))
    steps = size / unit
    value = unit * (math.ceil(steps) - 1 if fails.size < holds.size else math.floor(steps) + 1)
    return number(value), float(value)


def _simple_between(low: float, high: float) -> list[tuple[Node, float]]:
    """Short fractions, and their square roots, the simplest first."""
    found = [
        (float(value.denominator), number(value), float(value))
        for value in fractions_between(low, high, MAX_DENOMINATOR)
    ]
    if low >= 0:
        for square in fractions_between(low**2, high**2, MAX_DENOMINATOR):
            if (
                Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator)) ** 2
                != square
            ):
                found.append(
                    (2 * square.denominator + 0.5, node("sqrt", square), math.sqrt(square))
                )
    return [(value, size) for _, value, size in sorted(found, key=lambda item: item[0])]


def _decide(work: float, claim: Sequent) -> Outcome:
    """Runs in the worker."""
    from boundkit.api.decide import decide

    return decide(claim, work / work_of(1))


def edge_of(claim: Sequent, name: str, budget: Budget, tolerance: Fraction) -> ValueBracket:
    require_constant(claim, name)
    edge = ValueBracket(claim, Symbol(name), budget)
    edge.close(tolerance)
    return edge
