"""Samples in double precision, and which of them deserve an exact look."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from boundkit.numeric.floats import Array, Cache, evaluate
from boundkit.numeric.floats.rounding import MARGIN
from boundkit.numeric.numbers import Point, from_float
from boundkit.numeric.placing import settle
from boundkit.numeric.points.sampling import (
    FIRST_COUNT,
    Points,
    place,
    sample,
    shared_sample,
    spreader,
)
from boundkit.refute.problem import Problem

# A stage of the search proposes points; None only marks that some work was done.
Proposals: TypeAlias = Iterator["Point | None"]

MOST_FAILURES = 4
FIRST_DOUBTS = 2
LATTICE_DOUBTS = 8
SLOWNESS, FEWEST_POINTS = 16, 24  # a sample is so many times smaller if points are dear


def admissible_sample(problem: Problem, count: int, seed: int) -> Points:
    if problem.is_slow:
        count = max(count // SLOWNESS, FEWEST_POINTS)
    points, kept = sample(problem.region, count, seed)
    return {name: column[kept] for name, column in points.items()}


def exact_point(problem: Problem, points: Points, row: int) -> Point | None:
    return settle(problem.region, {n: from_float(column[row]) for n, column in points.items()})


def samples(problem: Problem, count: int, doubts: int, seed: int) -> Proposals:
    yield from screen(problem, admissible_sample(problem, count, seed), doubts)


def first_look(problem: Problem) -> Proposals:
    """At the points that the prover will use."""
    if problem.is_slow:
        yield from samples(problem, FIRST_COUNT, FIRST_DOUBTS, 0)
    else:
        points, cache = shared_sample(problem.region, FIRST_COUNT)
        yield from screen(problem, points, FIRST_DOUBTS, cache)


def lattice(problem: Problem, count: int) -> Proposals:
    """Integers, halves and quarters, at which a strict claim is the likeliest to be an equality."""
    if problem.is_slow or all(link.kind in (">=", "=") for link in problem.links.values()):
        return
    spread, cases = spreader(problem.region, count, 0)
    fineness = 2.0 ** (np.arange(count) % 3)

    def choose(position: int, low: Array, high: Array, earlier: Points) -> Array:
        return np.rint(spread(position, low, high, earlier) * fineness) / fineness

    points, kept = place(problem.region, choose, cases, count)
    yield from screen(
        problem, {name: column[kept] for name, column in points.items()}, LATTICE_DOUBTS
    )


def screen(problem: Problem, points: Points, doubts: int, cache: Cache | None = None) -> Proposals:
    """The plainest points that fail in doubles, then up to `doubts` that doubles cannot judge."""
    cache = {} if cache is None else cache
    failed: Array = False
    tied: Array = False
    doubtful: Array = False
    for relation, term in problem.links.values():
        value, error = evaluate(term, points, cache)
        close = abs(value) <= MARGIN * error
        failed = failed | np.isnan(value)
        tied = tied | np.isinf(error)
        if relation != "!=":
            failed |= ~close if relation == "=" else ~close & (value < 0)
        if relation in (">", "!="):
            tied |= close
        else:
            close &= error > 0
        doubtful = doubtful | close
    if not problem.links:
        return
    yield from _plainest(problem, points, failed, MOST_FAILURES)
    yield from _plainest(problem, points, tied & ~failed, doubts)
    # Cancellation hides a failure at any scale, so these are taken as they come.
    for row in np.flatnonzero(doubtful & ~failed)[:doubts]:
        yield exact_point(problem, points, row)


def _plainest(problem: Problem, points: Points, chosen: Array, most: int) -> Proposals:
    """The chosen points with the shortest coordinates."""
    if not np.count_nonzero(chosen):
        return
    rows = np.flatnonzero(chosen)
    oddity = _oddity(np.array([column[rows] for column in points.values()])).sum(0)
    for _ in range(most):
        least = oddity.argmin()
        if oddity[least] == np.inf:
            return
        oddity[oddity == oddity[least]] = np.inf  # these are mostly the same point
        yield exact_point(problem, points, rows[least])


def _oddity(column: Array) -> Array:
    size = abs(np.log2(abs(column) + (column == 0)))
    is_long = np.minimum(abs(column), 1e9) * 4 % 1 != 0
    return size + 8 * is_long + 0.3 * (column > 0) + 0.7 * (column < 0)
