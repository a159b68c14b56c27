"""The best value of a constant in a claim, and how far a number in a claim can move."""

from __future__ import annotations

import html
import numbers
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from boundkit.api.proving import as_claim
from boundkit.api.result import Result, evidence, point
from boundkit.errors import InputError
from boundkit.kernel.claims import Claim
from boundkit.numeric.decimals import decimal, rounded
from boundkit.sharp import literals
from boundkit.sharp.bracket import Bracket, witness
from boundkit.sharp.budget import Budget
from boundkit.sharp.family import Family
from boundkit.sharp.monotone import escapes, first_proved, monotonicity, one_counterexample

TOLERANCE = 1e-6
FINEST = 1e-15
RESERVE = 0.1  # of the time, kept back for monotonicity


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Best:
    """What is known of the best value of a constant. Values are exact text.

    `status` is "found" if `holds_at` and `fails_at` are within the tolerance, "none" if it is
    proved that no value works, "partial" if the kernel established less, and otherwise "unknown".

    >>> found = best("2*a*b <= C*(a^2 + b^2)", "C")
    >>> found.status, found.side, found.exact, found.sharp
    ('found', 'least', '1', True)
    """

    claim: Claim
    constant: str
    status: str
    side: str | None  # "least" or "greatest": which of the values that work is sought
    holds_at: str | None
    fails_at: str | None
    exact: str | None  # a closed form that matches the optimum, and at which the claim is proved
    sharp: bool  # found, and proved monotone in the constant: so no better value works at all
    estimate: float | None  # of the optimum; numerical, like `extreme` and `remarks`
    extreme: str | None  # where it is reached or approached
    remarks: tuple[str, ...]
    proof: Result | None
    refutation: Result | None
    lemmas: tuple[Result, ...]  # the proofs of what is said of all values, such as monotonicity
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        """The answer as JSON data, with every certificate."""
        return {
            **vars(self),
            "claim": str(self.claim),
            "remarks": list(self.remarks),
            "proof": self.proof.to_dict() if self.proof is not None else None,
            "refutation": self.refutation.to_dict() if self.refutation is not None else None,
            "lemmas": [lemma.to_dict() for lemma in self.lemmas],
            "seconds": round(self.seconds, 4),
        }

    def __bool__(self) -> bool:
        if self.holds_at is None and self.status != "none":
            raise TypeError(f"whether any {self.constant} works is unknown: look at .status")
        return self.holds_at is not None

    def __repr__(self) -> str:
        return "\n  ".join([f"{self.status}: {self.claim}", *self._lines()])

    def _repr_html_(self) -> str:
        from boundkit.notation.typeset import badge, mathml

        lines = "".join(f"<br>{html.escape(line)}" for line in self._lines())
        return f"<div><p>{badge(self.status)} {mathml(self.claim)}{lines}</p></div>"

    def _lines(self) -> Iterator[str]:
        name = self.constant
        if self.status == "none":
            yield f"no value of {name} works"
        elif self.status == "found" and self.side:
            value = self.exact or f"about {self.holds_at}"
            extent = ", and is sharp" if self.sharp else "" if self.lemmas else ", locally"
            yield f"the {self.side} {name} is {value}{extent}"
        if self.proof is not None:
            yield f"proved at {name} = {self.holds_at}{self._digits()}"
        if self.refutation is not None and self.refutation.verdict != "refuted":
            value = f" at {name} = {self.fails_at}" if self.fails_at else ""
            yield f"{self.refutation.verdict}{value}; {'; '.join(evidence(self.refutation))}"
        elif self.refutation is not None:
            where = f", by {point(self.refutation.witness)}" if self.refutation.witness else ""
            yield f"refuted at {name} = {self.fails_at}{where}"
        if self.extreme:
            yield f"the extreme is {self.extreme}"
        yield from self.remarks

    def _digits(self) -> str:
        """Those of a closed form that is more than a decimal."""
        plain = (self.exact or "0").lstrip("-").replace(".", "").isdigit()
        return "" if plain else f" ({self.estimate:.10g})"


def best(
    claim: object, find: object = None, *, timeout: float = 30, tolerance: float = TOLERANCE
) -> Best:
    """The best value of the constant `find`, between a proof and a refutation.

    Their two values differ by at most `tolerance`, relatively. The constant may be a factor, an
    offset, an exponent, the end of a range or an integer threshold. `A <~ B` stands for `A <= C*B`.

    >>> best("log(x) <= C*sqrt(x) for x > 0", "C").exact
    '2/e'
    >>> best("2^n >= n^2 for n >= N, n integer, N integer", "N").holds_at
    '4'
    """
    budget = Budget(timeout)
    if not isinstance(tolerance, numbers.Real) or not FINEST <= tolerance < 1:
        raise InputError(f"tolerance must be at least {FINEST} and below 1, not {tolerance!r}")
    name = "C" if find is None else getattr(find, "name", find)  # a SymPy symbol has a name
    if not isinstance(name, str) or not name.isidentifier() or name in ("e", "pi", "oo"):
        raise InputError(f"the constant to find must be a variable's name, such as C, not {find!r}")
    family = Family(as_claim(claim, constant=name), name)
    return search(family, budget, Fraction(repr(float(tolerance))))


def slack(claim: object, literal: object, *, timeout: float = 30) -> Best:
    """How far a number written in the claim can move: "45", or "45#2" for the second 45.

    >>> slack("x*(1 - x) <= 0.3", "0.3").exact
    '1/4'
    """
    budget = Budget(timeout)
    read = as_claim(claim)
    chosen = literals.chosen(read, str(literal))
    return search(chosen.freed(read), budget, Fraction(repr(TOLERANCE)), chosen.value)


def search(
    family: Family, budget: Budget, tolerance: Fraction, near: Fraction | None = None
) -> Best:
    bracket = Bracket(family, budget.share(1 - RESERVE), tolerance)
    bracket.close(near)
    holds, fails, found, direction = (
        bracket.holds,
        bracket.fails,
        bracket.estimate,
        bracket.direction,
    )
    status = "found" if bracket.tight else "partial" if holds or fails else "unknown"
    refutation = bracket.for_all if bracket.vacuous else fails.result if fails else None
    hopeless = bracket.vacuous or bracket.never_defined
    monotone: tuple[Result, ...] = ()
    if direction and fails and not hopeless:
        monotone = first_proved(monotonicity(family, direction), budget)
    lemmas = monotone
    if hopeless:
        status = "none"
    elif monotone and fails and not holds and found and not found.bounded and found.extreme:
        outrun = first_proved(escapes(family, direction, fails.term, found.extreme), budget)
        status, lemmas = "none" if outrun else status, monotone + outrun
    elif direction and fails and not monotone:
        claims = one_counterexample(family, direction, fails.term, witness(fails.result))
        lemmas = first_proved([claims], budget)
    elif holds and bracket.for_all is not None and bracket.always:
        status, lemmas = "found", (bracket.for_all,)
    bounded = found if found and found.bounded else None
    exact = holds and bounded and bracket.tight and (family.integer or holds.term is bounded.form)
    return Best(
        claim=family.claim,
        constant=family.constant,
        status=status,
        side={1: "least", -1: "greatest"}.get(direction),
        holds_at=str(holds.term) if holds else None,
        fails_at=str(fails.term) if fails else None,
        exact=str(holds.term) if holds and exact else None,
        sharp=bracket.tight and bool(monotone),
        estimate=float(bounded.value) if bounded else None,
        extreme=str(bounded.extreme) if bounded and bounded.extreme else None,
        remarks=() if hopeless else tuple(_remarks(bracket, status, bool(monotone), bool(lemmas))),
        proof=holds.result if holds else None,
        refutation=refutation,
        lemmas=lemmas,
        seconds=budget.spent,
    )


def _remarks(bracket: Bracket, status: str, monotone: bool, general: bool) -> Iterator[str]:
    """What was established short of a sharp constant, and what the numerical search suggests."""
    name, found, holds = bracket.family.constant, bracket.estimate, bracket.holds
    worse = "smaller" if bracket.direction > 0 else "larger"
    if holds and not bracket.fails and not found:
        yield f"every {name} allowed {'is proved' if general else 'seems'} to work"
    elif bracket.fails and monotone and status == "partial":
        yield f"the claim is monotone in {name}, so it fails for every {worse} {name} too"
    elif bracket.fails and not monotone:
        unshown = f"the claim was not shown to be monotone in {name}"
        if general:
            yield f"{unshown}, but that counterexample is proved to serve for every {worse} {name}"
        else:
            yield f"{unshown}, so a {worse} {name} might work"
    if found and not found.alone:
        yield f"the values that work have another edge, which a condition on {name} can select"
    if found and not found.bounded:
        if status != "none":
            yield f"no {name} seems to work"
        if found.extreme and found.extreme.limits and found.value not in bracket.family.ends:
            yield f"ever more is needed of {name} {str(found.extreme).removeprefix('approached ')}"
    elif found and found.form and not (holds and holds.term is found.form):
        failed = any(t.term is found.form and t.result.witness is not None for t in bracket.trials)
        fate = "the claim fails" if failed else "the claim was not proved"
        yield f"the edge seems to be {found.form}, at which {fate}"
    elif found and status != "found":
        yield f"the edge seems to be near {decimal(rounded(found.value, 8))}"
    if status in ("partial", "unknown") and (not found or found.bounded):
        reasons = [t.result.outcome.reason for t in bracket.trials if t.result.verdict == "unknown"]
        yield from filter(None, reasons[-1:] or [bracket.budget.trouble])
