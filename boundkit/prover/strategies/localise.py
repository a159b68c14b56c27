"""One variable: treat each hard end or equality point by a derivative, and bisect the rest."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice

import numpy as np
from flint import arb, ctx

from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop, negation, relate
from boundkit.kernel.intervals import Interval
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.terms import ONE, Term, num, substitute, var
from boundkit.numeric.numbers import as_term
from boundkit.numeric.short import shortest
from boundkit.numeric.zeros import exact_zero
from boundkit.prover.classify import operations
from boundkit.prover.engine import Attempt, Commit, Options, Prover
from boundkit.prover.forms import Form, collect, divided, form_of, monomial_term
from boundkit.prover.memo import Memo
from boundkit.prover.samples import Array, Sample
from boundkit.prover.slopes import Slope, along, difficulty, slopes, stationary, turning_zeros
from boundkit.prover.solve import Endpoint, segment, span
from boundkit.prover.strategies.bisect import STUCK, enclose_briefly
from boundkit.prover.strategies.differentiate import Ranked, equality_points
from boundkit.prover.strategies.vanishing_order import derivatives, from_last_derivative

MAX_ORDER = 10  # derivatives in a row
ALGEBRAIC_COST = 3  # a derivative that costs less has nothing transcendental left
FEWEST_POINTS = 8  # of the grid; a range with fewer is too narrow or too remote for doubles
BY_ORDER_COST = 4  # that of differentiating until the term no longer vanishes
HARDER = 4  # by how much a derivative may be harder than the goal, in each round
REMOTE = 1e100  # doubles say little of an end beyond this
LARGEST_PROBE = 1e12  # the point at which the sizes of monomials are compared
SIDE_SHARE = 0.5  # of the work, for one side of a point of equality
MANY_WAVES = 100  # a cut beyond this would leave too many periods to bisect
WIDE_RATIO = 100  # between the ends of a range that also gets points in geometric progression
Ends = tuple[Endpoint, Endpoint]
Route = Callable[[Goal, Ends], bool]


_LOCALISED = Memo[Goal, bool]()


def position(end: Endpoint, default: float) -> float:
    return float(context(frozenset()).range(end.term).ball()) if end.finite else default


def grid(low: Endpoint, high: Endpoint) -> Array:
    """Rising points inside a range, crowded towards its ends."""
    a, b = position(low, -math.inf), position(high, math.inf)
    if (low.finite and not abs(a) < REMOTE) or (high.finite and not abs(b) < REMOTE):
        return np.zeros(0)
    return _grid_between(a, b)


@lru_cache(maxsize=256)
def _grid_between(a: float, b: float) -> Array:
    steps = np.concatenate(
        [10.0 ** np.array([-200, -80, -30, -15]), 2.0 ** np.arange(-36, -5, 1.5)]
    )
    if math.isfinite(a) and math.isfinite(b):
        inner = np.linspace(0, 1, 49)
        points = [a + (b - a) * steps, a + (b - a) * inner, b - (b - a) * steps]
        if 0 < a < b / WIDE_RATIO or a / WIDE_RATIO < b < 0:
            points.append(np.geomspace(a, b, 60))
    else:
        out = np.concatenate(
            [steps, 2.0 ** np.arange(-5, 8, 0.2), 1 / steps, 1e20 ** np.arange(1, 11)]
        )
        start = next((end for end in (a, b) if math.isfinite(end)), 0)
        points = [start + side * out * max(1, abs(start)) for side in (1, -1)]
    return np.array(sorted({x for x in np.concatenate(points).tolist() if a < x < b}))


def simple_between(a: float, b: float) -> Term:
    """A short dyadic number between two others."""
    return num(shortest(Fraction(min(a, b)), Fraction(max(a, b)), base=2))


def is_regular(term: Term, x: Term, end: Endpoint) -> bool:
    """Whether the term is defined and positive at the end itself."""
    if not end.finite:
        return False
    there, known = substitute(term, {x.name: end.term}), context(frozenset(), 256)
    return known.is_defined(there) and known.range(there).has(">")


def _reach(
    points: Array, x: Term, slope: Term, divisors: list[Term], at_low: bool
) -> tuple[int, Term | None]:
    """The sign of the slope times the first divisor near an end, and a point up to which no sign
    changes, or None if none does anywhere."""
    inward = points if at_low else points[::-1]
    here, sign, last = Sample({x.name: inward}), 1, len(points)
    for number, term in enumerate([slope, *divisors]):
        signs = here.signs(term)
        if not len(clear := np.flatnonzero(signs)):
            return 0, None
        if len(changes := np.flatnonzero(signs == -signs[clear[0]])):
            last = min(last, int(clear[clear < changes[0]][-1]))
        if number < 2:
            sign *= int(signs[clear[0]])
    if last == len(points):
        return sign, None
    if last < 3:
        return 0, None
    return sign, simple_between(inward[max(last - 5, 1)], inward[last - 1])


def _peel(
    prover: Prover, goal: Goal, x: Term, route: Route, ends: Ends, at_low: bool, cut: Term
) -> bool:
    """Prove the goal by `route` between one end and the cut, and by the search beyond the cut."""
    near = relate(x, "<=" if at_low else ">=", cut)
    ends = (ends[0], Endpoint(cut, True)) if at_low else (Endpoint(cut, True), ends[1])
    piece = goal.without(x).given(*segment(x, *ends))
    shown = prover.under(goal.given(near), piece.conditions, partial(route, piece, ends))
    return shown and prover.split(goal, near)


def _nearer(points: Array, at_low: bool, end: Endpoint) -> Iterator[Term]:
    """Cuts that lie ever closer to an end."""
    inward = points if at_low else points[::-1]
    for distance in (2.0**k for k in (1, 3, 5, 9, 17, 33, 65, 129)):
        if end.finite:
            reach = min(abs(inward[-1] - inward[0]), 2) / distance
            near, far = (inward[0] + (1 if at_low else -1) * reach * s for s in (0.5, 0.99))
        else:
            start = max(abs(inward[-1]) if abs(inward[-1]) < REMOTE else 0, 1)
            near, far = ((-1 if at_low else 1) * start * distance * s for s in (0.8, 1.6))
        if near != far:
            yield simple_between(near, far)


def _dominant(
    prover: Prover, goal: Goal, form: Form, points: Array, at_low: bool, end: Endpoint
) -> Options:
    """Over its dominant monomial, the term may have an evident sign near the end."""
    x, kind = var(min(goal.free)), goal.prop.kind
    groups = collect(form.algebra, form.top, lambda a: bool(a.free) and a.op not in ("sin", "cos"))
    probe = arb(float(np.clip(points[2 if at_low else -3], -LARGEST_PROBE, LARGEST_PROBE)))
    at = Ranges({x.name: Interval(probe, probe)})
    with ctx.workprec(128):
        powers = max((m for m, _ in groups), key=lambda m: abs(at(monomial_term(m))).hi)
        sign = -1 if at(monomial_term(powers)).hi < 0 else 1
    size = sign * monomial_term(powers)
    shapes = [(goal.prop.term, ONE), (divided(form.algebra, form.top * sign, powers), size)]

    def attempt(near: Prop, scaled: Term, size: Term) -> bool:
        props = [Prop(">", size), Prop(kind, scaled)]
        return prover.evident(goal.given(near), scaled * size, props) and prover.split(goal, near)

    for cut in _nearer(points, at_low, end):
        near = relate(x, "<=" if at_low else ">=", cut)
        for scaled, size in shapes:
            if context(goal.given(near).conditions).suggests(Prop(kind, scaled)):
                yield partial(attempt, near, scaled, size)
                return


def localise(prover: Prover, goal: Goal) -> Options:
    """A goal in one variable, which is tight or singular at a few points.

    It leaves cases at each point of equality. Near a hard end it leaves a derivative's sign, or a
    term over its dominant part; elsewhere it bisects. It wins
    `cosh(x)*cos(x) <= 1 - x^4/7 for 0 < x < 2`.
    """
    form = form_of(prover, goal)
    if len(goal.free) != 1 or len(form.free) != 1 or not form.ratio.d.is_one():
        return
    x, kind = var(min(form.free)), goal.prop.kind
    (low, *_), (high, *_), _ = span(prover, goal, x)
    if len(points := grid(low, high)) < FEWEST_POINTS:
        return
    for point in equality_points(prover, goal, form, x):
        yield Commit(partial(_outward, prover, goal, points, (low, high), point))
    # For each end where the term is not plainly positive, whether it is the low one.
    hard = [end is low for end in (low, high) if not is_regular(form.term, x, end)]
    if kind == ">" and any((low if at_low else high).closed for at_low in hard):
        return
    if not hard:
        normal = goal.to(Prop(kind, form.term))
        yield lambda: enclose_briefly(prover, normal, 3) and prover.via(goal, form.term)
        stuck = STUCK.of(prover).get(normal)
        if stuck and (root := exact_zero(form.term, x.name, float(stuck[x.name]))) is not None:
            yield partial(prover.split, goal, relate(x, ">=", as_term(root)))
        return
    ranked: Ranked = iter(())
    if sum(g in _LOCALISED.of(prover) for g in prover.stack[:-1]) < MAX_ORDER:
        _LOCALISED.of(prover)[goal] = True
        ranked = islice(_near_end(prover, goal, points, (low, high), hard[0]), 2 + prover.effort)
    dominated = (
        option
        for at_low in hard
        if not (end := low if at_low else high).closed
        for option in _dominant(prover, goal, form, points, at_low, end)
    )
    for cost, attempt in ranked:
        if cost >= ALGEBRAIC_COST:
            yield from dominated
        yield attempt
    yield from dominated


def _outward(prover: Prover, goal: Goal, points: Array, ends: Ends, zero: Term) -> bool:
    """Cases at a point of equality. Often one simple derivative serves on both sides of it."""
    x, middle = var(min(goal.free)), position(Endpoint(zero, True), 0)
    right = relate(x, ">=", zero)
    sides = [
        (right, points[points > middle], (Endpoint(zero, True), ends[1]), True),
        (negation(right), points[points < middle], (ends[0], Endpoint(zero, False)), False),
    ]
    for slope in slopes(prover, form_of(prover, goal), x)[:1]:
        divisors = [slope.divided_by, *slope.divisor] if slope.divided_by else []
        if slope.cost >= ALGEBRAIC_COST:
            break
        for case, part, piece, rising in sides:
            if _reach(part, x, slope.derivative, divisors, rising) == (1 if rising else -1, None):
                along_side = partial(_along, prover, slope, rising, goal.given(case), piece)
                prover.attempt(along_side, SIDE_SHARE)
    return prover.split(goal, right)


def _near_end(prover: Prover, goal: Goal, points: Array, ends: Ends, at_low: bool) -> Ranked:
    """The ways to deal with one hard end, each with a guess at its cost, the cheapest first."""
    form, x, kind = form_of(prover, goal), var(min(goal.free)), goal.prop.kind
    own, (end, other) = difficulty(form.algebra, form.top), ends if at_low else ends[::-1]

    def piece(route: Route, cut: Term | None) -> Attempt:
        if cut is None:
            return partial(route, goal, ends)
        return partial(_peel, prover, goal, x, route, ends, at_low, cut)

    chain = derivatives(form.term, x, end, at_low=at_low)
    waves = not operations(form.term).isdisjoint(("sin", "cos"))

    def by_order() -> Ranked:
        trend, cut = _reach(points, x, chain[-1], [], at_low)
        if cut is None and not other.finite:
            cut = num(round(position(end, 0)) + (2 if at_low else -2))
        if trend > 0:
            yield (
                BY_ORDER_COST,
                piece(lambda g, e: from_last_derivative(prover, g, x, chain, e, at_low), cut),
            )

    def by_cases(slope: Slope) -> Ranked:
        roots = turning_zeros(goal, form, slope)
        if kind == ">":
            roots += stationary(goal, form, slope)
        for root in roots:
            yield slope.cost - 1, partial(prover.split, goal, relate(x, ">=", root))

    def by_growth(slope: Slope) -> Ranked:
        divisors = [slope.divided_by, *slope.divisor] if slope.divided_by else []
        trend, cut = _reach(points, x, slope.derivative, divisors, at_low)
        far_out = cut is not None and not end.finite and waves and abs(cut.value) > MANY_WAVES
        if trend and not far_out:
            route = partial(_along, prover, slope, trend > 0)
            cost = slope.cost if cut is None else slope.cost + 1
            if chain and divisors:  # a divisor would turn a smooth end into a limit
                cost += 2
            yield cost, piece(route, cut)

    families: list[tuple[float, Ranked]] = [(BY_ORDER_COST, by_order())] if chain else []
    for slope in slopes(prover, form, x):
        families.append((slope.cost - 1, by_cases(slope)))
        if slope.cost <= own + HARDER * (1 + prover.effort):
            families.append((slope.cost, by_growth(slope)))
    return _merged(families)


def _merged(families: list[tuple[float, Ranked]]) -> Ranked:
    """By cost. Each family comes with its least cost, and is not worked out until that is due."""
    queue: list[tuple[float, int, int, Attempt | None]] = [
        (least, place, -1, None) for place, (least, _) in enumerate(families)
    ]
    heapq.heapify(queue)
    while queue:
        cost, place, _, attempt = heapq.heappop(queue)
        if attempt:
            yield cost, attempt
            continue
        for number, (cost, member) in enumerate(families[place][1]):
            heapq.heappush(queue, (cost, place, number, member))


def _along(prover: Prover, slope: Slope, rising: bool, goal: Goal, ends: Ends) -> bool:
    return along(prover, goal, slope, *ends, from_low=rising)
