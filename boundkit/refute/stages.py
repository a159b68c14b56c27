"""The search for counterexamples: its stages, cheapest first, and the pauses between them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from boundkit.kernel.claims import Claim
from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import Term
from boundkit.kernel.work import MS, spend, work_done
from boundkit.numeric.descent import Walkers
from boundkit.numeric.numbers import Point, key_of
from boundkit.numeric.placing import rational_near
from boundkit.numeric.polish import Polish, named_points
from boundkit.numeric.probe import Probe
from boundkit.numeric.short import roundings
from boundkit.numeric.simplest import simplest
from boundkit.refute import integer_points
from boundkit.refute.landmarks import Landmarks, corners
from boundkit.refute.problem import Candidate, Fault, Problem
from boundkit.refute.screening import (
    Proposals,
    admissible_sample,
    exact_point,
    first_look,
    lattice,
    samples,
    screen,
)
from boundkit.refute.smt_models import models

PAUSE = 10 * MS  # the work between pauses
MOST_WORK = 2_000 * MS
MOST_CANDIDATES = 8
SOLVER_WORK = 150 * MS


class Effort(NamedTuple):
    """What one descent is given."""

    samples: int
    walkers: int
    trials: int  # for each walker and round
    rounds: int  # for each dimension
    polished: int  # resting places, of the absolute and of the relative slack
    polishing_steps: int


ON_LINK, ON_DOMAIN = Effort(1500, 12, 32, 10, 2, 25), Effort(300, 4, 24, 5, 1, 8)
SLOW_WALKERS = 4, 6  # walkers and trials, where each point needs a sum or an integral
NEAR_ZERO = 1e-3  # a slack that high precision may yet show to be negative


def counterexamples(claim: Claim) -> Iterator[Candidate | None]:
    """Points at which the claim seems false or undefined, with None at each pause in the work.

    >>> from boundkit.notation import parse
    >>> next(filter(None, counterexamples(parse("log(x) < x/e for x > 0"))))
    Candidate(point={'x': e}, link=0, subterm=None)
    """
    problem = Problem(claim)
    if not claim.variables:
        yield from _constant_faults(problem)
        return
    judged: set[Hashable] = set()
    offered: list[Candidate] = []
    work = 0.0
    for stage, allowance in _stages(problem):
        guess = fault = None
        limit, resumed = min(work + allowance, MOST_WORK), work_done()
        for point in stage:
            spend(50)
            key = key_of(point) if point else None
            if point and key not in judged:
                judged.add(key)
                fault = problem.fault(point)
                if fault and not fault.guessed:
                    break
                guess, fault = guess or fault, None
            spent = work_done() - resumed
            if work + spent > limit:
                break
            if spent > PAUSE:
                if guess:
                    break
                work += spent
                yield None
                resumed = work_done()
        found = fault or guess
        candidate = _rounded(problem, found).candidate() if found else None
        work += work_done() - resumed
        if candidate and candidate not in offered:
            offered.append(candidate)
            yield candidate
        if work > MOST_WORK or len(offered) == MOST_CANDIDATES:
            return
        yield None


def _constant_faults(problem: Problem) -> Iterator[Candidate]:
    if fault := problem.fault({}):
        yield fault.candidate()
    elif problem.binders and problem.admits(probe := Probe({})):
        # Doubles cannot settle every sum or integral, and the kernel may.
        for number, (relation, term) in problem.links.items():
            close = probe.sign(term) is None and probe.value(term, 128).is_finite()
            if close and relation in (">", ">="):
                yield Candidate({}, number)


def _rounded(problem: Problem, fault: Fault) -> Fault:
    best = fault
    if fault.guessed and fault.subterm:
        # Beside an irrational pole the claim often fails outright, which is plainer evidence.
        faults = (problem.fault(point) for point in _neighbours(fault.point))
        best = next((found for found in faults if found and not found.guessed), fault)

    def still_fails(point: Point) -> bool:
        nonlocal best
        found = problem.fault(point)
        if found is None or found.guessed > best.guessed:
            return False
        best = found
        return True

    simplest(problem.region, best.point, still_fails)
    return best


def _neighbours(point: Point) -> Iterator[Point]:
    for digits, side in product((12, 40), (0, -1)):
        yield {
            name: roundings(rational_near(x), digits)[side] if isinstance(x, Term) else x
            for name, x in point.items()
        }


def _stages(problem: Problem) -> Iterator[tuple[Proposals, float]]:
    """Each stage, with the work that it may take."""
    dimension = len(problem.region.axes)
    yield first_look(problem), 30 * MS
    yield corners(problem, 8), 20 * MS
    yield samples(problem, 3000, 12, seed=1), 100 * MS
    yield lattice(problem, 2000), 50 * MS
    landmarks = Landmarks(problem)
    yield integer_points.scan(problem, 1, seed=1), 50 * MS
    yield landmarks.line() if dimension == 1 else landmarks.scatter(80, 0, 40), 200 * MS
    targets = [*problem.links.values(), *problem.guards]
    for seed in range(1, 2 + min(dimension, 4)):
        for target in targets if seed == 1 else problem.links.values():
            yield _descend(problem, target, seed), 250 * MS
        decades = 700 if seed % 2 == 0 else 100  # how near a landmark a point may come
        yield landmarks.scatter(150 * min(dimension, 3), seed, decades), 200 * MS
        if seed == 1:
            yield integer_points.approximations(problem), 100 * MS
            yield integer_points.scan(problem, 30, seed=2), 300 * MS
            yield models(problem, targets, SOLVER_WORK), 2 * SOLVER_WORK
        yield samples(problem, 8000, 40, seed=1 + seed), 150 * MS


def _descend(problem: Problem, target: Prop, seed: int) -> Proposals:
    """Descent in doubles, then in high precision from the best resting places."""
    effort = ON_LINK if target in problem.links.values() else ON_DOMAIN
    sample = admissible_sample(problem, effort.samples, seed)
    if not target.term.free or not len(next(iter(sample.values()))):
        return
    count, trials = SLOW_WALKERS if problem.is_slow else (effort.walkers, effort.trials)
    walkers = Walkers(problem.region, target, sample, np.arange(count) % 2 == 1, seed)
    rounds = effort.rounds * (1 + len(sample)) + 2
    for _ in walkers.walk(rounds, trials):
        yield None
        if walkers.score.min() < 0:
            break
    yield from screen(problem, walkers.points, 2)
    near_zero = [row for row in walkers.ranking() if walkers.score[row] < NEAR_ZERO]
    by_kind = [[row for row in near_zero if row % 2 == kind][: effort.polished] for kind in (1, 0)]
    for row in [rows[rank] for rank in (0, 1) for rows in by_kind if rank < len(rows)]:
        point = exact_point(problem, walkers.points, row)
        if point is not None and not problem.is_slow:
            polish = Polish(problem.region, target, point, relative=bool(row % 2))
            yield from polish.run(effort.polishing_steps)
            point = polish.point()
        if point is not None:
            yield point
            yield from named_points(problem.region, point)
