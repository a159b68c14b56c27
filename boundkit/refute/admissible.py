"""Exact admissible points: a proof needs one, to show that its claim is not vacuous."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain

from flint import fmpq

from boundkit.kernel.claims import OPPOSITE, Chain, Claim
from boundkit.kernel.terms import Term
from boundkit.kernel.work import MS, work_done
from boundkit.numeric.numbers import (
    TEN,
    Point,
    Value,
    as_terms,
    from_terms,
    nearest_integer,
)
from boundkit.numeric.placing import Stretch, place
from boundkit.numeric.points.region import Axis
from boundkit.numeric.probe import Probe
from boundkit.numeric.short import exponent, roundings
from boundkit.numeric.simplest import simplest
from boundkit.refute.problem import Problem
from boundkit.refute.screening import Proposals, admissible_sample, exact_point
from boundkit.refute.smt_models import models
from boundkit.refute.stages import counterexamples

FAVOURITES = tuple(map(fmpq, ("1", "2", "1/2", "0", "-1", "3", "1/4", "3/4", "-1/2", "-2", "10")))
VARIATIONS = 12  # of the plainest point
SAMPLES, SAMPLES_ROUNDED = 2_000, 4
SOLVER_WORK = 300 * MS
SEARCH_WORK = 500 * MS


def admissible_points(claim: Claim, *, thorough: bool = True) -> Iterator[dict[str, Term]]:
    """Points that seem admissible, simple rational ones strictly inside the conditions first.

    Only a `thorough` search goes on from samples to a solver and to descent.

    >>> from boundkit.notation import parse
    >>> next(admissible_points(parse("x > 0 for 0 < y < x, x^2 = 3")))
    {'x': sqrt(3), 'y': 1}
    """
    problem = Problem(claim)
    seen: list[Point] = []
    for point in chain(_easy_points(problem), _hard_points(problem) if thorough else ()):
        if point is not None and point not in seen and problem.admits(Probe(point)):
            seen.append(point)
            yield as_terms(point)


def _rounded(problem: Problem, point: Point | None) -> Point | None:
    if point is None or not problem.admits(Probe(point)):
        return None
    return simplest(
        problem.region, point, lambda p: problem.admits(probe := Probe(p)) and not probe.guessed
    )


def _easy_points(problem: Problem) -> Proposals:
    space = problem.region
    for variation in range(VARIATIONS if space.axes else 1):
        yield place(space, partial(_plain, variation))
    if space.axes:
        sample = admissible_sample(problem, SAMPLES, 0)
        for row in range(min(len(sample[space.axes[0].name]), SAMPLES_ROUNDED)):
            yield _rounded(problem, exact_point(problem, sample, row))


def _hard_points(problem: Problem) -> Proposals:
    if not problem.region.axes:
        return
    yield from (_rounded(problem, point) for point in models(problem, (), SOLVER_WORK))
    # A point that meets a condition is a counterexample to its negation under the others.
    claim = problem.claim
    links = [link for condition in claim.conditions for link in condition.links]
    hardest = max(links, key=lambda link: sum(term.size for term in link.terms), default=None)
    if hardest is not None:
        negation = Chain(hardest.terms, (OPPOSITE[hardest.relations[0]],))
        others = tuple(link for link in links if link is not hardest)
        spare = dict.fromkeys(claim.variables, fmpq(1))
        search = Claim(negation, others, claim.integers)
        until = work_done() + SEARCH_WORK
        for found in counterexamples(search):
            yield spare | from_terms(found.point) if found else None
            if work_done() > until:
                return


def _plain(variation: int, axis: Axis, spans: list[Stretch], earlier: Point) -> Value:
    """A simple value strictly inside the range, or else its only point."""
    low, high = span = spans[variation % len(spans)]
    inner = [
        x
        for x in FAVOURITES
        if span.holds(x)
        and (x.q == 1 if axis.integer else all(not end or end.near != x for end in span))
    ]
    if len(inner) > variation // 4:
        return inner[(variation // 4 + variation * len(earlier)) % len(inner)]
    if low and high:
        if low.near == high.near:
            return low.near
        share = fmpq(1 + (variation + 1) % 3, 4)
        unit = TEN ** exponent((high.near - low.near) / 3)
        return nearest_integer((low.near + share * (high.near - low.near)) / unit) * unit
    end = low or high
    edge, outward = end.near if end else fmpq(0), -1 if high else 1
    return roundings(edge + outward * (1 + variation) * max(abs(edge) / 4, fmpq(1)), 2)[0]
