"""The `assume` line that would make a failing link provable.

Samples in floating point pick a few of the hypotheses that papers usually leave to their prose.
A line is offered only once the link is proved with it.
"""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import BINDERS, ONE, ZERO, E, num, subterms, var
from boundkit.ledger.steps import Step
from boundkit.ledger.tex.quantities import names_a_quantity
from boundkit.notation import parse_term
from boundkit.numeric.floats import Array, evaluate
from boundkit.numeric.points import admissible
from boundkit.prover.outcome import Outcome

Mask: TypeAlias = NDArray[np.bool_]
Points: TypeAlias = dict[str, Array]

SECONDS = 1.0  # for each attempt at a proof
_ATTEMPTS = 3
_MAX_VARIABLES = 8
_LEAST_SURVIVORS = 12  # samples that the hypotheses must leave, so as to be worth stating
_HALF = num(Fraction(1, 2))
# Weaker before stronger, since the first of equally good bounds is chosen.
_BOUNDS = (
    *((">=", ZERO), (">", ZERO), ("<=", ONE), ("<", ONE), (">=", ONE), (">", ONE)),
    *((">=", -ONE), (">", -ONE), ("<=", ZERO), ("<", ZERO), ("<=", _HALF), ("<", _HALF)),
    *((">=", num(2)), (">=", E), (">=", num(4)), ("<=", num(2)), (">=", -_HALF), ("!=", ZERO)),
)
_COMPARE = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "!=": np.not_equal,
}
_LANDMARKS = (-1.0, 0.0, 0.0, 0.5, 1.0, 1.0, 2.0)


def suggest(step: Step, decide: Callable[[Claim, float], Outcome]) -> str | None:
    """An `assume` line under which the step's claim is proved, if one is found quickly."""
    claim = step.claim if isinstance(step.claim, Claim) else None
    if claim is None or not 0 < len(claim.variables) <= _MAX_VARIABLES:
        return None
    points = _samples(claim)
    for _ in range(_ATTEMPTS):
        chosen = _separate(claim, points)
        if not chosen:
            return None
        outcome = decide(replace(claim, conditions=(*claim.conditions, *chosen)), SECONDS)
        if outcome.verdict == "proved":
            return f"% boundkit: assume {', '.join(map(str, _merged(chosen)))}"
        if outcome.witness is None:
            return None
        points = _with_point(points, outcome.witness)
    return None


def _samples(claim: Claim) -> Points:
    """Mostly positive points of modest size, as a paper's variables are, and some landmarks."""
    slow = any(term.op in BINDERS for term in subterms(*claim.relation.terms))
    count = 300 if slow else 600 * len(claim.variables)
    if any("=" in condition.relations for condition in claim.conditions):
        return dict(admissible(claim.conditions, claim.integers, claim.variables, count))
    rng = np.random.default_rng(0)
    points = {}
    for name in claim.variables:
        values = np.exp(rng.normal(size=count) * rng.choice([0.7, 2.0, 3.0], count))
        values *= rng.choice([1, -1], count, p=[0.8, 0.2])
        values = np.where(rng.random(count) < 0.15, rng.choice(_LANDMARKS, count), values)
        points[name] = np.round(values) if name in claim.integers else values
    allowed = np.ones(count, dtype=bool)
    for condition in claim.conditions:
        allowed &= _holds(condition, points)
    return {name: values[allowed] for name, values in points.items()}


def _with_point(points: Points, witness: dict[str, str]) -> Points:
    values = {name: evaluate(parse_term(text), {})[0] for name, text in witness.items()}
    return {name: np.append(column, values[name]) for name, column in points.items()}


def _holds(chain: Chain, points: Points) -> Mask:
    """Where the chain is defined and, as far as rounding lets one tell, true."""
    result = np.ones(len(next(iter(points.values()))), dtype=bool)
    for link in chain.links:
        gap, error = evaluate(link.terms[1] - link.terms[0], points)
        with np.errstate(invalid="ignore"):
            tie = (gap == 0) & (error < 1e-14)
            up, down = gap >= -8 * error, gap <= 8 * error
        outcomes = {"<=": up, ">=": down, "=": up & down, "!=": up | down}
        sign = link.relations[0]
        result &= (
            outcomes[sign] & ~(tie & (sign == "!="))
            if sign in outcomes
            else outcomes[f"{sign}="] & ~tie
        )
    return result


def _hypotheses(claim: Claim) -> Iterator[tuple[Chain, float]]:
    """The usual hypotheses, each with how much less usual it is than a sign."""
    # To bound a quantity that is a whole side, or one by another, is to assume the link itself.
    left, right = claim.relation.terms
    sides = set(filter(names_a_quantity, (left.name, right.name))) - (left.free & right.free)
    names = sorted(claim.relation.free - sides)
    for name in names:
        for rank, (sign, bound) in enumerate(_BOUNDS):
            yield Chain((var(name), bound), (sign,)), 1 + rank // 2
    for a, b in itertools.permutations(map(var, names), 2):
        if names_a_quantity(a.name) and names_a_quantity(b.name):
            continue
        yield Chain((a, b), ("<=",)), 5
        yield Chain((a, b), ("<",)), 5
        if a.name < b.name:
            yield Chain((a * b, ONE), ("<=",)), 8


def _separate(claim: Claim, points: Points) -> list[Chain] | None:
    """A few hypotheses that rule out every failing sample, and leave many of the others."""
    if len(next(iter(points.values()))) < _LEAST_SURVIVORS:
        return None
    good = _holds(claim.relation, points)
    costs = dict(_hypotheses(claim))
    sides = {term: evaluate(term, points)[0] for term in {t for c in costs for t in c.terms}}
    masks = {c: _COMPARE[c.relations[0]](*map(sides.__getitem__, c.terms)) for c in costs}

    def left(chains: Sequence[Chain]) -> Mask:
        return functools.reduce(operator.and_, map(masks.__getitem__, chains), np.ones_like(good))

    def merit(chain: Chain, passing: Mask, failing: Mask) -> float:
        kept = np.count_nonzero(passing & masks[chain])
        removed = np.count_nonzero(failing & ~masks[chain])
        return float(kept >= _LEAST_SURVIVORS and removed * kept / costs[chain] ** 0.3)

    def pins_a_variable(kept: Mask) -> bool:
        return any(np.ptp(values[kept]) == 0 for values in points.values())

    chosen: list[Chain] = []
    while (failing := left(chosen) & ~good).any():
        passing = left(chosen) & good
        merits = {chain: merit(chain, passing, failing) for chain in masks}
        useful = sorted(filter(merits.__getitem__, masks), key=lambda chain: -merits[chain])
        best = next((c for c in useful if not pins_a_variable(passing & masks[c])), None)
        if best is None or len(chosen) > 2 * len(points) + 1:
            return None
        chosen.append(best)
    for chain in list(chosen):
        others = [other for other in chosen if other != chain]
        chosen = chosen if (left(others) & ~good).any() else others
    return chosen


def _merged(chains: Sequence[Chain]) -> list[Chain]:
    """In order of their variables, with x > 0 and x < 1 written as 0 < x < 1."""
    result: list[Chain] = []
    for chain in sorted(
        chains, key=lambda c: (len(c.free), str(c.terms[0]), "<" in c.relations[0])
    ):
        low = result[-1] if result else chain
        if (
            low.terms[0] is chain.terms[0]
            and len(chain.free) == 1
            and low.relations[0][0] + chain.relations[0][0] == "><"
        ):
            signs = (low.relations[0].replace(">", "<"), chain.relations[0])
            result[-1] = Chain((low.terms[1], *chain.terms), signs)
        else:
            result.append(chain)
    return result
