"""Sums of radicals: by Hölder's and Jensen's inequalities, and by tangent lines."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import product

import numpy as np

from boundkit.kernel.calculus import derivative
from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop, negation, ordered
from boundkit.kernel.linear import linear
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import ZERO, Term, fresh, num, substitute, var
from boundkit.numeric.short import fraction_within
from boundkit.prover.classify import is_algebraic
from boundkit.prover.engine import Options, Prover
from boundkit.prover.memo import Memo
from boundkit.prover.polynomial.guesses import Choice, Guesses, Orbit, orders_of
from boundkit.prover.polynomial.radical_bounds import (
    Radical,
    RadicalBound,
    as_radical,
    has_root,
    powers_of,
    radicals_in,
)
from boundkit.prover.polynomial.system import bounds_on
from boundkit.prover.polynomial.trial_points import SHARP, TrialPoints
from boundkit.prover.samples import Array, sample
from boundkit.prover.strategies.smt import certified, signed
from boundkit.prover.tactics import ABOVE, BELOW, exchange, with_value

MOST_VARIABLES, MOST_RADICALS, FEWEST_POINTS = 6, 9, 40
MOST_STEPS, EACH_KIND, MOST_PLANS = 3, 2, 8  # of Newton's method; weights kept; plans tried
CENTRE_DENOMINATOR = 100

_PLANS = Memo[Goal, list[list[RadicalBound]]]()


def _slope(points: TrialPoints, part: Term) -> Array:
    """The derivative of the goal's term with respect to one of its parts."""
    u = fresh("u", points.goal.free)
    shape = replaced(points.goal.prop.term, part, u)
    return points.values(substitute(derivative(shape, u), {u.name: part}))


def _orbits(points: TrialPoints, radicals: Sequence[Radical]) -> list[Orbit] | None:
    """None unless each radical varies and is positive, and the goal's term monotone in it."""
    orbits: list[Orbit] = []
    orders = orders_of(len(points.names))
    for radical in radicals:
        if not any(base.free for base in radical.powers):  # its variables cancel
            return None
        values, slope = points.values(radical.term), _slope(points, radical.term)
        if not (values > 0).all() or not ((slope > 0).all() or (slope < 0).all()):
            return None
        side, slopes = BELOW if slope[0] > 0 else ABOVE, np.abs(slope)[None]
        matches = (
            (place, order)
            for place, orbit in enumerate(orbits)
            for order in orders
            if orbit.side == side
            and np.allclose(points.permuted(orbit.radicals[0].term, order), values, atol=0)
        )
        if match := next(matches, None):
            known = orbits[match[0]]
            more = [*known.radicals, radical], [*known.orders, match[1]]
            orbits[match[0]] = Orbit(*more, side, np.vstack([known.slopes, slopes]))
        else:
            orbits.append(Orbit([radical], orders[:1], side, slopes))
    return orbits


def _compared_with(goal: Goal, orbit: Orbit) -> Term | None:
    """What the sum of an orbit is compared with, if that is rational or a single radical."""
    parts, constant = linear(goal.prop.term)
    weights = {dict(parts).get(radical.term) for radical in orbit.radicals}
    if len(orbit.radicals) < 2 or len(weights) > 1 or not (weight := weights.pop()):
        return None
    own = {radical.term for radical in orbit.radicals}
    rest = [
        part if share == -weight else num(-share / weight) * part
        for part, share in parts
        if part not in own
    ]
    rest += [num(-constant / weight)] if constant else []
    total = reduce(operator.add, rest) if rest else ZERO
    return total if rest and as_radical(total) else None


def _is_homogeneous(points: TrialPoints, term: Term) -> bool:
    with np.errstate(all="ignore"):
        ratios = points.values(term, 2 * points.coordinates) / points.values(term)
    return bool(np.allclose(ratios, ratios[0]))


def _plans(points: TrialPoints, orbits: Sequence[Orbit]) -> Iterator[tuple[Choice, ...]]:
    """Bounds for every orbit, or for one against the rest, that seem to leave a true goal."""
    free = not any(p.kind == "=" for p in points.conditions)
    tables = []
    for orbit in orbits:
        homogeneous = _is_homogeneous(points, orbit.radicals[0].term)
        tables.append([Guesses(points, orbit, homogeneous=homogeneous)])
        if homogeneous and not free:
            tables[-1].append(Guesses(points, orbit, homogeneous=False))
        if total := _compared_with(points.goal, orbit):
            yield from ((c,) for table in tables[-1] for c in table.shares_of(total, EACH_KIND))
    options = [
        [
            choice
            for table in guesses
            for steps in range(1, MOST_STEPS + 1)
            for choice in table.exact_at_sharpest(steps, EACH_KIND)
            if not has_root(choice.bounds[0].guess)
        ]
        for guesses in tables
    ]
    if len(orbits) > 3:
        options = [choices[::EACH_KIND][:2] for choices in options]
    for choices in product(*options):
        if sum(choice.loss for choice in choices) <= 1 or _holds(points, choices):
            yield choices


def _rest(goal: Goal, bounds: Sequence[RadicalBound]) -> Goal:
    return reduce(lambda g, b: with_value(g, b.radical.term, b.value), bounds, goal)


def _holds(points: TrialPoints, choices: Sequence[Choice]) -> bool:
    rest = _rest(points.goal, [bound for choice in choices for bound in choice.bounds])
    return bool((points.values(rest.prop.term) >= -SHARP * points.size).all())


def _by_bounds(prover: Prover, goal: Goal, bounds: Sequence[RadicalBound]) -> bool:
    """Prove the goal from bounds on its radicals. A case in which a factor is 0 is searched."""
    factors = [base for bound in bounds for term in bound.needs for base in powers_of(term)]
    unsigned = [Prop(">", base) for base in dict.fromkeys(factors) if base.free]
    unsigned = [prop for prop in unsigned if not prover.knows(goal.to(prop))]
    inner = goal.given(*unsigned)
    if not certified(prover, _rest(inner, bounds), prover.effort + 1):
        return False
    for done, bound in reversed(list(enumerate(bounds))):
        here = _rest(inner, bounds[:done])
        if not (
            bound.prove(prover, inner)
            and exchange(prover, here, bound.radical.term, bound.side, bound.value)
        ):
            return False
    for done, prop in reversed(list(enumerate(unsigned))):
        here = goal.given(*unsigned[:done])
        shown = certified(prover, goal.to(prop), 0) and prover.by(here, "have", props=(prop,))
        if not (shown or (prover.prove(here.given(negation(prop))) and prover.split(here, prop))):
            return False
    return True


def holder(prover: Prover, goal: Goal) -> Options:
    """Put a rational bound for each radical of a sum, and leave a rational inequality.

    It wins `a/sqrt(a^2 + 8*b*c) + b/sqrt(b^2 + 8*c*a) + c/sqrt(c^2 + 8*a*b) >= 1 for a > 0, b > 0,
    c > 0`.
    """
    if goal not in _PLANS.of(prover):
        radicals = list({r.term: r for r in radicals_in(goal.prop.term)}.values())
        if not (2 <= len(radicals) <= MOST_RADICALS and 2 <= len(goal.free) <= MOST_VARIABLES):
            return
        points = None if sample(goal).empty else TrialPoints(goal)
        if points is None or len(points.slack) < FEWEST_POINTS:
            return
        plans = list(_plans(points, orbits)) if (orbits := _orbits(points, radicals)) else []
        plans.sort(key=lambda choices: sum(c.degree * len(c.bounds) for c in choices))
        _PLANS.of(prover)[goal] = [[b for c in plan for b in c.bounds] for plan in plans]
    for bounds in _PLANS.of(prover)[goal][:MOST_PLANS]:
        yield partial(_by_bounds, prover, goal, bounds)


def _by_variable(term: Term) -> dict[str, Term] | None:
    """The term, less a constant, as a sum of functions of one variable each."""
    pieces = defaultdict(list)
    for part, weight in linear(term)[0]:
        if len(part.free) > 1:
            return None
        if part.free:
            pieces[min(part.free)].append(part if weight == 1 else num(weight) * part)
    return {name: reduce(operator.add, parts) for name, parts in sorted(pieces.items())}


def _by_tangents(prover: Prover, goal: Goal, tangents: list[Prop]) -> bool:
    """Prove the goal from tangents. Each is a lemma in one variable, so like ones share a proof."""
    x = var("x")
    for tangent in tangents:
        (name,) = tangent.term.free
        inside = frozenset(bounds_on(x, context(goal.conditions).range(var(name))))
        lemma = Goal(inside, tangent.substitute({name: x}))
        if not prover.instance(goal.to(tangent), lemma, {"x": var(name)}):
            return False
    return signed(prover, goal, tangents)


def tangent_lines(prover: Prover, goal: Goal) -> Options:
    """A sum of functions of one variable each, with another such sum fixed or bounded.

    If equality holds where the variables are equal, each function is compared with its tangent
    there, which is Jensen's argument with no need of convexity. It wins
    `sin(a) + sin(b) + sin(c) <= 3*sin(1) for a > 0, b > 0, c > 0, a + b + c = 3`.
    """
    pieces = _by_variable(goal.prop.term) if len(goal.free) > 2 else None
    coupled = [p for p in ordered(goal.conditions) if len(p.term.free) > 1]
    if not pieces or len(coupled) != 1 or not is_algebraic(coupled[0].term):
        return
    sums = _by_variable(coupled[0].term)
    if not sums or not sums.keys() == pieces.keys() == goal.free or sample(goal).empty:
        return
    points = TrialPoints(goal)
    if not points.has_centre or not len(points.slack):
        return
    if (centre := fraction_within(points.coordinates[0, 0], CENTRE_DENOMINATOR, SHARP)) is None:
        return
    above = []
    for name, piece in pieces.items():
        at, x = {name: num(centre)}, var(name)
        rate = substitute(derivative(piece, x) / derivative(sums[name], x), at)
        line = substitute(piece, at) + rate * (sums[name] - substitute(sums[name], at))
        above.append(Prop(">=", piece - line))
    if all((points.values(prop.term) >= -SHARP * points.size).all() for prop in above):
        yield partial(_by_tangents, prover, goal, above)
