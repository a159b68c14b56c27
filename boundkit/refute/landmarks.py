"""Exact points at and beside the places where a claim changes character.

These are the ends of ranges, the zeros of denominators, radicands and the slack, simple values,
and infinity. High precision sees there what doubles cannot.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator

from flint import fmpq

from boundkit.kernel.terms import BINDERS, Term, substitute, subterms
from boundkit.numeric.numbers import TEN, Point, Value, as_terms, nearest_integer, to_float
from boundkit.numeric.placing import Stretch, clamp, place, rational_near, spans_of
from boundkit.numeric.points.isolate import isolate
from boundkit.numeric.points.region import Axis, domain
from boundkit.numeric.probe import height
from boundkit.numeric.quadrature import turning_terms
from boundkit.numeric.zeros import zeros
from boundkit.refute.problem import Problem
from boundkit.refute.screening import Proposals

SIMPLE = tuple(map(fmpq, ("0", "1", "1/2", "2", "-1", "3", "1/3", "1/4", "3/2", "-1/2", "-2")))
DECADES = (3, 8, 16, 32, 64, 110, 220, 450, 1000)
STEPS = (0, 1, 2, 3, 5, 10, 20, 40)  # integers at which a floor jumps or a gamma has a pole
MOST_TERMS = 40
FAR_DECADES, FAR_IF_SLOW = 40, 20  # a corner with no end lies at 10^40, or at 20 if points are dear
# A draw below each of these picks that kind of landmark, if there is one. The rest are in between.
ZERO_OF_TERM, TWIN, END, FAR_OUT, SIMPLE_VALUE = 0.3, 0.4, 0.6, 0.72, 0.92
ON_END = TEN**-30
SHORT_BITS = 16  # at longer coordinates, a zero with no closed form is not sought


def corners(problem: Problem, count: int) -> Proposals:
    """Each coordinate at an end of its range, or very near it if the end is open or infinite."""
    for number in range(min(count, 2 ** len(problem.region.axes))):
        yield _corner(problem, number)


def _corner(problem: Problem, number: int) -> Point | None:
    def choose(axis: Axis, spans: list[Stretch], earlier: Point) -> Value:
        upper = number >> len(earlier) & 1
        end, inward = spans[-upper][upper], -1 if upper else 1
        if end is None:
            return -inward * (fmpq(FAR_IF_SLOW) if problem.is_slow else TEN**FAR_DECADES)
        return end.near + inward * TEN**-FAR_DECADES if end.is_open else end.exact(earlier)

    return place(problem.region, choose, 256)


class Landmarks:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.terms = [t for t in dict.fromkeys(_critical_terms(problem)) if t.free][:MOST_TERMS]

    def line(self) -> Proposals:
        """For one variable: every landmark, and then ever closer to each from both sides."""
        (axis,) = self.problem.region.axes
        spans = spans_of(axis, {})
        marks = [end.exact({}) for span in spans for end in span if end]
        marks += [x for x in SIMPLE if any(span.distance(x) == 0 for span in spans)]
        for term in self.terms:
            for span in spans:
                marks += zeros(term, axis.name, *_doubles(span))
            yield None
        marks = list(dict.fromkeys(marks))
        yield from (self._at(mark) for mark in marks)
        for decades in DECADES:
            for sign in (1, -1):
                yield self._at(sign * TEN**decades)
                step = sign * (1 if axis.integer else TEN**-decades)
                if decades == DECADES[0] or not axis.integer:
                    yield from (self._at(_beside(mark, step, decades)) for mark in marks)

    def _at(self, value: Value) -> Point | None:
        (axis,) = self.problem.region.axes
        if axis.integer:
            value = nearest_integer(rational_near(value))
        return {axis.name: value}

    def scatter(self, count: int, seed: int, deepest: int) -> Proposals:
        """Random combinations of landmarks, some moved by as little as 10^-deepest."""
        rng = random.Random(seed)
        for _ in range(count):
            yield self._random_point(rng, deepest)

    def _random_point(self, rng: random.Random, deepest: int) -> Point | None:
        common = deepest ** rng.random() ** 0.6
        exactness = rng.choice((0.1, 0.5, 0.5, 0.8, 1))

        def choose(axis: Axis, spans: list[Stretch], earlier: Point) -> Value | None:
            span = rng.choice(spans)
            decades = round(common * rng.choice((1, 1, 1, 2, 0.5, rng.random())))
            mark = self._random_mark(rng, axis, span, earlier, decades)
            x = rational_near(mark)
            is_open = any(end and end.is_open and abs(end.near - x) < ON_END for end in span)
            if is_open or rng.random() > exactness:
                unit = abs(x) if x != 0 and rng.random() < 0.5 else 1
                step = rng.choice((1, -1)) * rng.choice((1, 1, 2, 5)) * unit * TEN**-decades
                step = fmpq(rng.randint(-3, 3)) if axis.integer else step
                moved = [_beside(mark, s, decades + height(earlier)) for s in (step, -step)]
                mark = moved[0] if span.holds(moved[0]) else moved[1]
            return clamp([span], mark, earlier)

        return place(self.problem.region, choose, 128 + 8 * round(common))

    def _random_mark(
        self, rng: random.Random, axis: Axis, span: Stretch, earlier: Point, decades: int
    ) -> Value:
        ends = [end for end in span if end]
        kind = rng.random()
        if (
            kind < ZERO_OF_TERM
            and (found := self._random_zero(rng, axis, span, earlier)) is not None
        ):
            return found
        if kind < TWIN and earlier:
            twin = rng.choice(list(earlier.values()))
            if span.distance(rational_near(twin)) == 0:
                return twin
        if kind < END and ends:
            return rng.choice(ends).exact(earlier)
        if END <= kind < FAR_OUT and len(ends) < 2:
            side = 1 if span.low else -1
            if not ends:
                side = rng.choice((1, -1))
            return side * TEN**decades + sum(end.near for end in ends)
        simple = [x for x in SIMPLE if span.distance(x) == 0]
        if simple and kind < SIMPLE_VALUE:
            return simple[int(len(simple) * rng.random() ** 2)]
        share = fmpq(rng.randint(1, 15), 16)
        if span.low and span.high:
            return span.low.near + share * (span.high.near - span.low.near)
        distance = share * TEN ** rng.randint(0, 2) * (-1 if span.high else 1)
        return distance + sum(end.near for end in ends)

    def _random_zero(
        self, rng: random.Random, axis: Axis, span: Stretch, earlier: Point
    ) -> Value | None:
        known = {*earlier, axis.name}
        terms = [t for t in self.terms if axis.name in t.free and t.free <= known]
        if not terms:
            return None
        term = terms[int(len(terms) * rng.random() ** 2)]
        dear = len(term.free) > 1 and isolate(term, "=", axis.name) is None
        if dear and (height(earlier) > SHORT_BITS or self.problem.is_slow):
            return None
        found = zeros(substitute(term, as_terms(earlier)), axis.name, *_doubles(span))
        return rng.choice(found) if found else None


def _beside(mark: Value, step: fmpq | int, decades: int) -> fmpq:
    return rational_near(mark, 128 + 4 * decades) + step


def _doubles(span: Stretch) -> tuple[float, float]:
    low, high = span
    return to_float(low.near) if low else -math.inf, to_float(high.near) if high else math.inf


def _critical_terms(problem: Problem) -> Iterator[Term]:
    """Terms whose zeros are landmarks, the likeliest first."""
    conditions = [sign.term for sign in problem.region.conditions]
    yield from (guard.term for guard in problem.guards)
    if not problem.is_slow:
        yield from (link.term for link in problem.links.values())
    yield from turning_terms(*problem.sides)
    yield from (t for t in conditions if not any(isolate(t, "=", name) for name in t.free))
    yield from (t for relation, t in problem.region.conditions if relation == "!=")
    for term in subterms(*problem.sides, *conditions):
        if term.op in ("floor", "ceil"):
            yield from (term.args[0] - k for k in (*STEPS, -1))
        elif term.op in ("gamma", "digamma", "factorial"):
            yield from (term.args[0] + k for k in STEPS[:3])
        elif term.op in BINDERS:
            inner = [sign.term for t in subterms(term.args[0]) for sign in domain(t)]
            yield from (t for t in inner if term.args[1].name not in t.free)
