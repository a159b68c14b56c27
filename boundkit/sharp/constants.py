"""The best value of a constant in a claim, and how far a number in a claim can move."""

from __future__ import annotations

import html
import numbers
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from boundkit.api.proving import as_any_claim, as_claim
from boundkit.api.result import Result, evidence, point
from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import ZERO, var
from boundkit.notation import parse_term
from boundkit.numeric.probe import value_at
from boundkit.numeric.short import decimal, rounded
from boundkit.objects.nodes import Sequent
from boundkit.sharp import literals
from boundkit.sharp.bracket import Bracket, witness
from boundkit.sharp.budget import Budget
from boundkit.sharp.exactness import Exactness, ProvedValue, exactness
from boundkit.sharp.family import Family
from boundkit.sharp.monotone import escapes, first_proved, monotonicity, one_counterexample
from boundkit.sharp.objects import ValueBracket, edge_of

TOLERANCE = 1e-6
FINEST = 1e-15
SIDES = {1: "least", -1: "greatest"}  # by the direction in which the values work
RESERVE = 0.1  # of the time, kept back for monotonicity and exactness


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Best:
    """What is known of the best value of a constant. Values are exact text.

    `status` is "found" if `holds_at` and `fails_at` are within the tolerance, "none" if it is
    proved that no value works, "partial" if the kernel established less, and otherwise "unknown".

    >>> found = best("2*a*b <= C*(a^2 + b^2)", "C")
    >>> found.status, found.side, found.exact, found.sharp
    ('found', 'least', '1', True)
    """

    claim: Claim | Sequent
    constant: str
    status: str
    side: str | None  # "least" or "greatest": which of the values that work is sought
    holds_at: str | None
    fails_at: str | None
    exact: str | None  # `holds_at`, if it is proved that every value beyond it fails
    sharp: bool  # found, and it is proved that no value beyond `fails_at` works
    estimate: float | None  # of the optimum; numerical
    extreme: str | None  # where it is reached or approached; "apparently" so, unless that is proved
    remarks: tuple[str, ...]
    proof: Result | None
    refutation: Result | None
    lemmas: tuple[Result, ...]  # the proofs of what is said of all values, such as monotonicity
    seconds: float
    interrupted: bool  # the clock, or a fault, stopped part of the search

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
        from boundkit.notation.fragments import badge, mathml

        lines = "".join(f"<br>{html.escape(line)}" for line in self._lines())
        return f"<div><p>{badge(self.status)} {mathml(self.claim)}{lines}</p></div>"

    def _lines(self) -> Iterator[str]:
        name = self.constant
        if self.status == "none":
            yield f"no value of {name} works"
        elif self.status == "found" and self.side:
            yield self._headline()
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

    def _headline(self) -> str:
        name, ends = self.constant, [self.fails_at, self.holds_at]
        low, high = ends if self.side == "least" else reversed(ends)
        if self.exact:
            return f"the {self.side} {name} is {self.exact}, and is sharp"
        if self.sharp:
            return f"the best {name} is between {low} and {high}"
        return f"an edge of the values of {name} that work is between {low} and {high}"

    def _digits(self) -> str:
        """Those of a closed form that is more than a decimal."""
        term = parse_term(self.holds_at or "0")
        is_decimal = term.op == "num" or (term.op == "neg" and term.args[0].op == "num")
        value = None if is_decimal else value_at(term, {})
        return "" if value is None else f" ({_plain(value.str(10, radius=False))})"


def _plain(digits: str) -> str:
    """A decimal with no zeros at the end of its fraction."""
    mantissa, mark, exponent = digits.partition("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return mantissa + mark + exponent.removeprefix("+")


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
    read, within = as_any_claim(claim, constant=name), Fraction(repr(float(tolerance)))
    if isinstance(read, Sequent):
        return _best_for_objects(edge_of(read, name, budget, within), within)
    return search(Family(read, name), budget, within)


def _status(*, tight: bool, decided: bool) -> str:
    if tight:
        return "found"
    return "partial" if decided else "unknown"


def _best_for_objects(edge: ValueBracket, tolerance: Fraction) -> Best:
    holds, fails, tight = edge.holds, edge.fails, edge.is_within(tolerance)
    monotone = edge.monotone() if tight else None
    return Best(
        claim=edge.claim,
        constant=edge.constant.name,
        status=_status(tight=tight, decided=bool(holds or fails)),
        side=SIDES[1 if fails.size < holds.size else -1] if holds and fails else None,
        holds_at=str(holds.value) if holds else None,
        fails_at=str(fails.value) if fails else None,
        exact=None,
        sharp=monotone is not None,
        estimate=holds.size if holds and tight else None,
        extreme=None,
        remarks=(),
        proof=holds.result if holds else None,
        refutation=fails.result if fails else None,
        lemmas=() if monotone is None else (monotone,),
        seconds=edge.budget.spent,
        interrupted=edge.budget.interrupted,
    )


def slack(claim: object, literal: object, *, timeout: float = 30) -> Best:
    """How far a number written in the claim can move: "45", or "45#2" for the second 45.

    >>> slack("x*(1 - x) <= 0.3", "0.3").exact
    '1/4'
    """
    budget = Budget(timeout)
    read = as_claim(claim)
    chosen = literals.chosen(read, str(literal))
    family = chosen.freed(read)
    if chosen.divides:
        side = Chain((var(family.constant), ZERO), (">" if chosen.value > 0 else "<",))
        conditions = (*family.claim.conditions, side)
        family = Family(replace(family.claim, conditions=conditions), family.constant)
    return search(family, budget, Fraction(repr(TOLERANCE)), chosen.value)


def search(
    family: Family, budget: Budget, tolerance: Fraction, near: Fraction | None = None
) -> Best:
    bracket = Bracket(family, budget.share(1 - RESERVE), tolerance)
    bracket.close(near)
    holds, fails = bracket.holds, bracket.fails
    found, direction = bracket.estimate, bracket.direction
    status = _status(tight=bracket.tight, decided=bool(holds or fails))
    refutation = fails.result if fails else None
    if bracket.vacuous:
        refutation = bracket.for_all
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
    sharp = bracket.tight and bool(lemmas)
    exact = _exactness(bracket, budget, monotone=bool(monotone)) if sharp else None
    extreme = f"apparently {bounded.extreme}" if bounded and bounded.extreme else None
    remarks = _remarks(bracket, status, bool(monotone), bool(lemmas), exact=bool(exact))
    return Best(
        claim=family.claim,
        constant=family.constant,
        status=status,
        side=SIDES.get(direction),
        holds_at=str(holds.term) if holds else None,
        fails_at=str(fails.term) if fails else None,
        exact=str(holds.term) if holds and exact else None,
        sharp=sharp,
        estimate=float(bounded.value) if bounded else None,
        extreme=(exact and exact.extreme) or extreme,
        remarks=() if hopeless else tuple(remarks),
        proof=holds.result if holds else None,
        refutation=refutation,
        lemmas=lemmas + (exact.lemmas if exact else ()),
        seconds=budget.spent,
        interrupted=budget.interrupted,
    )


def _exactness(bracket: Bracket, budget: Budget, *, monotone: bool) -> Exactness | None:
    """For a tight bracket, beyond which no value works: that none inside it does either."""
    holds, fails, found = bracket.holds, bracket.fails, bracket.estimate
    if bracket.family.integer:
        return Exactness((), None)
    if not (holds and fails and found and holds.term is found.form):
        return None
    extreme, places = found.extreme, [witness(fails.result)]
    if extreme and not extreme.limits and extreme.point | extreme.exact not in places:
        places.insert(0, extreme.point | extreme.exact)
    optimum = ProvedValue(bracket.family, bracket.direction, holds.term)
    return exactness(optimum, places, extreme if monotone else None, budget)


def _remarks(
    bracket: Bracket, status: str, monotone: bool, general: bool, *, exact: bool
) -> Iterator[str]:
    """What was established short of a sharp constant, and what the numerical search suggests."""
    name, found, holds = bracket.family.constant, bracket.estimate, bracket.holds
    worse = "smaller" if bracket.direction > 0 else "larger"
    if holds and not bracket.fails and not found:
        yield f"every {name} allowed {'is proved' if general else 'seems'} to work"
    elif bracket.fails and monotone and status == "partial":
        yield f"the claim is monotone in {name}, so it fails for every {worse} {name} too"
    elif bracket.fails and not (monotone or exact):
        unshown = f"the claim was not shown to be monotone in {name}"
        if general:
            yield f"{unshown}, but that counterexample is proved to serve for every {worse} {name}"
        else:
            yield f"{unshown}, so a {worse} {name} might work"
    if found and not found.alone:
        yield f"the values that work seem to have another edge: a condition on {name} can select it"
    if found and not found.bounded:
        if status != "none":
            yield f"no {name} seems to work"
        if found.extreme and found.extreme.limits and found.value not in bracket.family.ends:
            where = str(found.extreme).removeprefix("approached ")
            yield f"ever more seems to be needed of {name} {where}"
    elif found and found.form and not (holds and holds.term is found.form):
        failed = any(t.term is found.form and t.result.witness is not None for t in bracket.trials)
        fate = "the claim fails" if failed else "the claim was not proved"
        yield f"the edge seems to be {found.form}, at which {fate}"
    elif found and found.form and not exact:
        yield f"the edge seems to be {found.form} itself, but that is not proved"
    elif found and status != "found":
        yield f"the edge seems to be near {decimal(rounded(found.value, 8))}"
    if status in ("partial", "unknown") and (not found or found.bounded):
        reasons = [t.result.outcome.reason for t in bracket.trials if t.result.verdict == "unknown"]
        yield from filter(None, reasons[-1:] or [bracket.budget.trouble])
