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
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.terms import BINDERS, ONE, ZERO, E, Term, num, subterms, var
from boundkit.ledger.steps import Step
from boundkit.ledger.tex.quantities import names_a_quantity
from boundkit.search.floats import Array, evaluate
from boundkit.search.outcome import Outcome
from boundkit.search.points import admissible
from boundkit.syntax import parse_term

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
_LANDMARKS = (-1.0, 0.0, 0.0, 0.5, 1.0, 1.0, 2.0)


def suggest(step: Step, decide: Callable[[Claim, float], Outcome]) -> str | None:
    """An `assume` line under which the step's claim is proved, if one is found quickly."""
    claim = step.claim
    if claim is None or not 0 < len(claim.variables) <= _MAX_VARIABLES:
        return None
    counters = sorted(_counters(claim) - set(claim.integers))
    claim = replace(claim, integers=(*claim.integers, *counters))
    points = _samples(claim)
    for _ in range(_ATTEMPTS):
        chosen = _separate(claim, points)
        if chosen is None or not (chosen or counters):
            return None
        outcome = decide(replace(claim, conditions=(*claim.conditions, *chosen)), SECONDS)
        if outcome.verdict == "proved":
            parts = [*map(str, _merged(chosen)), *(f"{name} integer" for name in counters)]
            return f"% boundkit: assume {', '.join(parts)}"
        if outcome.witness is None:
            return None
        points = _with_point(points, outcome.witness)
    return None


def _counters(claim: Claim) -> set[str]:
    """The variables in the limits of sums and products, which must be integers."""
    parts = subterms(*claim.relation.terms, bodies=True)
    limits = (limit for t in parts if t.op in ("sum", "product") for limit in t.args[2:])
    return set().union(*(limit.free for limit in limits)) & claim.relation.free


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


def _holds(chain: Chain, points: Points, cache: dict[Term, Any] | None = None) -> Mask:
    """Where the chain is defined and, as far as rounding lets one tell, true."""
    result = np.ones(len(next(iter(points.values()))), dtype=bool)
    for link in chain.links:
        gap, error = evaluate(link.terms[1] - link.terms[0], points, cache)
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
    cache: dict[Term, Any] = {}
    if len(next(iter(points.values()))) < _LEAST_SURVIVORS:
        return None
    good = _holds(claim.relation, points, cache)
    costs = dict(_hypotheses(claim))
    masks = {chain: _holds(chain, points, cache) for chain in costs}

    def left(chains: Sequence[Chain]) -> Mask:
        return functools.reduce(operator.and_, map(masks.__getitem__, chains), np.ones_like(good))

    def merit(chain: Chain, alive: Mask) -> float:
        kept = masks[chain] & alive & good
        spread = (
            all(np.ptp(values[kept]) > 0 for values in points.values()) if kept.any() else False
        )
        if kept.sum() < _LEAST_SURVIVORS or not spread:
            return 0
        removed = (alive & ~good & ~masks[chain]).sum() / (alive & ~good).sum()
        return float(removed * (kept.sum() / (alive & good).sum()) / costs[chain] ** 0.3)

    chosen: list[Chain] = []
    while ((alive := left(chosen)) & ~good).any():
        best = max(masks, key=lambda chain: merit(chain, alive), default=None)
        if best is None or not merit(best, alive) or len(chosen) > 2 * len(points) + 1:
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
