"""Rigorous digits of a constant expression, and the range of one that has variables."""

from __future__ import annotations

import html
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from boundkit import notation
from boundkit.api.proving import as_claim
from boundkit.api.result import Result, evidence
from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import Term
from boundkit.numeric.short import decimal, rounded, shortest
from boundkit.sharp.bracket import FIRST_SHARE
from boundkit.sharp.budget import Budget
from boundkit.sharp.constants import Best, search
from boundkit.sharp.family import Family
from boundkit.sharp.literals import new_constant

VALUELESS = ("undefined", "vacuous")
CONSTANT_DIGITS, RANGE_DIGITS = 15, 7
MOST_DIGITS, MOST_RANGE_DIGITS = 5000, 15


@dataclass(frozen=True, repr=False, eq=False)
class Enclosure:
    """Proved bounds, as exact text; None where no bound was proved.

    `status` is "found" if both are as tight as was asked (or an end is proved infinite), "partial"
    if less was proved, and otherwise "undefined", "vacuous" or "unknown".

    >>> found = enclose("exp(1)", digits=4)
    >>> found.low, found.high
    ('2.718', '2.719')
    """

    expression: str
    status: str
    low: str | None
    high: str | None
    remarks: tuple[str, ...]
    results: tuple[Result, ...]  # the proofs of the bounds, or the evidence that there are none
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        results = [result.to_dict() for result in self.results]
        seconds = round(self.seconds, 4)
        return {**vars(self), "remarks": list(self.remarks), "results": results, "seconds": seconds}

    def __repr__(self) -> str:
        bounds = {"at least": self.low, "at most": self.high}
        lines = [f"{words:8} {value}" for words, value in bounds.items() if value is not None]
        return "\n  ".join([f"{self.status}: {self.expression}", *lines, *self.remarks])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def enclose(
    expression: object, *conditions: object, digits: int | None = None, timeout: float = 30
) -> Enclosure:
    """Proved bounds on an expression: 15 digits of a constant, or 7 of the ends of a range.

    >>> print(enclose("sum(1/2^k, k, 0, oo) + pi", digits=6))
    found: sum(1/2^k, k, 0, oo) + pi
      at least 5.14159
      at most  5.1416
    >>> found = enclose("x*exp(-x) for x >= 0")
    >>> found.low, found.high
    ('0', '1/e')
    """
    budget = Budget(timeout)
    defined = _read(expression, conditions)
    term = defined.relation.terms[0]
    most = MOST_RANGE_DIGITS if defined.variables else MOST_DIGITS
    if digits is not None and (type(digits) is not int or not 1 <= digits <= most):
        raise InputError(f"digits must be a whole number from 1 to {most}, not {digits!r}")
    text = str(defined).removeprefix(f"{term} = ")
    check = budget.decide(defined, min(FIRST_SHARE, budget.left / 4))
    if check.verdict in VALUELESS:
        return _valueless(text, check, budget)
    if defined.variables:
        return _range(text, defined, digits or RANGE_DIGITS, budget)
    return _digits(text, defined, digits or CONSTANT_DIGITS, budget)


def _valueless(text: str, shown: Result, budget: Budget) -> Enclosure:
    return Enclosure(
        text, shown.verdict, None, None, tuple(evidence(shown)), (shown,), budget.spent
    )


def _read(expression: object, conditions: tuple[object, ...]) -> Claim:
    """The claim that the expression equals itself, which says just that it is defined."""
    if isinstance(expression, str):
        formula, *stated = re.split(r"\bfor\b(?: all\b)?", expression, maxsplit=1)
        term = notation.parse_term(formula)
        return as_claim(Claim(Chain((term, term), ("=",))), *stated, *conditions)
    import sympy

    from boundkit.notation import bridge

    bridge.to_term(expression)  # refuses what is no expression, before SymPy can interpret it
    return as_claim(sympy.Eq(expression, expression, evaluate=False), *conditions)


def _digits(text: str, defined: Claim, digits: int, budget: Budget) -> Enclosure:
    """As many of the digits as the kernel will confirm."""
    term, reason = defined.relation.terms[0], None
    for places in [digits, *(fewer for fewer in (10, 6, 3) if fewer < digits)]:
        ends = budget.run(_candidates, budget.left / 4, term, places)
        if ends is None:
            continue
        for low, high in _roundings(*ends, places):
            chain = Chain((decimal(low), term, decimal(high)), ("<=", "<="))
            if low == high:
                chain = Chain((term, decimal(low)), ("=",))
            seconds = min(FIRST_SHARE if low == high else math.inf, budget.left / 2)
            result = budget.decide(replace(defined, relation=chain), seconds)
            if result.verdict == "proved":
                enough = (high - low) * 10 ** (digits - 1) <= 2 * min(abs(low), abs(high))
                remarks = () if enough else (f"fewer than {digits} digits were proved",)
                bounds = str(decimal(low)), str(decimal(high))
                status = "found" if enough else "partial"
                return Enclosure(text, status, *bounds, remarks, (result,), budget.spent)
            reason = result.outcome.reason
    remarks = (reason or "no bounds of a practical size were found",)
    return Enclosure(text, "unknown", None, None, remarks, (), budget.spent)


def _roundings(low: Fraction, high: Fraction, places: int) -> Iterator[tuple[Fraction, Fraction]]:
    """The ends rounded outwards; before that, a short decimal between them, which may be exact."""
    if low < high and rounded(value := shortest(low, high), max(places // 2, 1)) == value:
        yield value, value
    yield rounded(low, places, -1), rounded(high, places, 1)


def _candidates(work: float, term: Term, digits: int) -> tuple[Fraction, Fraction] | None:
    from boundkit.prover.digits import enclosure

    return enclosure(term, digits + 2, work)


def _range(text: str, defined: Claim, digits: int, budget: Budget) -> Enclosure:
    constant, term = new_constant(defined), defined.relation.terms[0]
    ends: list[Best] = []
    for sign, share in ((">=", 0.5), ("<=", 1.0)):
        family = Family(replace(defined, relation=Chain((term, constant), (sign,))), constant.name)
        ends.append(search(family, budget.share(share), Fraction(1, 10 ** (digits - 1) + 1)))
        # The first look may have missed this, and then a failure says nothing of the range.
        if (failure := ends[-1].refutation) is not None and failure.verdict in VALUELESS:
            return _valueless(text, failure, budget)
    low, high = ends
    status = "partial" if low.holds_at or high.holds_at else "unknown"
    if all(end.status in ("found", "none") for end in ends):
        status = "found"
    remarks = _about(low, "lower", "least"), _about(high, "upper", "greatest")
    results = [r for end in ends for r in (end.proof, end.refutation, *end.lemmas) if r is not None]
    return Enclosure(
        text, status, low.holds_at, high.holds_at, remarks, tuple(results), budget.spent
    )


def _about(end: Best, bound: str, extreme: str) -> str:
    past = f"the expression goes past {end.fails_at}"
    if end.status == "none":
        return f"there is no {bound} bound"
    if end.exact:
        return f"the {bound} bound is sharp" + (f", and is {end.extreme}" if end.extreme else "")
    if end.status == "found":
        return f"the {bound} bound is close: {past}"
    return f"the {extreme} value was not settled" + (f"; {past}" if end.fails_at else "")
