"""Limits at an end of a range: those that a strategy needs, and those that a rule asks for."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial

from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Tends, above, below, defined, relate
from boundkit.kernel.terms import (
    INFINITIES,
    MINUS_OO,
    OO,
    ZERO,
    Term,
    num,
)
from boundkit.prover.approach import Approach
from boundkit.prover.engine import Options, Prover
from boundkit.prover.solve import span

FAR, NARROW = 1e9, 1e-9  # beyond these, a segment is left as it is


def _closer(goal: Goal, low: Term, high: Term, point: Term) -> tuple[Term, Term]:
    """A short segment at the point, on which more signs are evident, if one is easy to name."""
    known = context(goal.conditions)
    if point in INFINITIES:
        other = high if point is low else -low  # how far the segment reaches the other way
        reach = 0 if {low, high} == set(INFINITIES) else -float(known.range(other).lo)
        if reach > FAR:
            return low, high
        start = max(16, 2 * math.ceil(max(reach, 0)))
        return (low, num(-start)) if point is low else (num(start), high)
    room = 1.0
    if low is not MINUS_OO and high is not OO:
        room = min(float(known.range(high - low).lo), 1)
    if room <= NARROW or point.free:
        return low, high
    step = num(Fraction(1, 2 ** math.ceil(3 - math.log2(room))))
    return (low, low + step) if point is low else (high - step, high)


def limit_at(
    prover: Prover, goal: Goal, term: Term, x: Term, low: Term, high: Term, point: Term
) -> Term | None:
    """Find and prove the limit at one end of low < x < high, under the conditions that lack x."""
    rest = goal.without(x).to(defined(term))
    a, b = _closer(rest, low, high, point)
    close = Approach(prover, rest, x, a, b, point)
    limit = close.limit(term)
    if limit is None or (a, b) == (low, high):
        return limit
    wide = Approach(prover, rest, x, low, high, point).tends(term, limit)
    ends = {"low": MINUS_OO, "high": b} if point is low else {"low": a, "high": OO}
    return limit if prover.by(wide, "near", **ends) else None


def limits(prover: Prover, goal: Goal) -> Options:
    """A limit at an end of the variable's range. It leaves nothing, and no other takes limits."""
    term, x, point, wanted = goal.tends
    lows, highs, _ = span(prover, goal.to(defined(x)), x)

    def attempt(low: Term, high: Term) -> bool:
        found = limit_at(prover, goal, term, x, low, high, point)
        if found is None:
            return False
        shown = goal.to(Tends(term, x, point, found))
        if not prover.by(shown, "have", props=(*above(x, low), *below(x, high))):
            return False
        return found is wanted or _same_limit(prover, goal, found)

    for low in lows:
        for high in highs:
            if point in (low.term, high.term):
                yield partial(attempt, low.term, high.term)


def _same_limit(prover: Prover, goal: Goal, found: Term) -> bool:
    """From one name of a finite limit to another, by way of term + 0."""
    tends = goal.tends
    if {found, tends.limit} & set(INFINITIES) or not prover.prove(
        goal.to(relate(found, "=", tends.limit))
    ):
        return False
    padded = goal.to(tends._replace(term=tends.term + 0))
    zero = goal.to(Tends(ZERO, tends.x, tends.point, ZERO))
    proved = prover.by(zero, "continuous") and prover.by(
        padded, "combine", limits=(found, ZERO), up=True
    )
    return proved and prover.via(goal, tends.term + 0)
