"""The least slack of a claim."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from flint import arb

from boundkit.kernel.claims import Claim
from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import Term, app
from boundkit.kernel.work import work_done
from boundkit.numeric.descent import Walkers
from boundkit.numeric.numbers import Point, as_terms
from boundkit.numeric.polish import named_points
from boundkit.numeric.probe import Probe, value_at
from boundkit.numeric.simplest import simplest
from boundkit.refute.problem import Problem
from boundkit.refute.screening import Proposals, admissible_sample, exact_point
from boundkit.refute.stages import ON_LINK, SLOW_WALKERS

DIGITS, SLOW_DIGITS = 40, 12
SAMPLES = 500
DESCENT_SHARE = 0.7  # of the work; the rest is for rounding the point
LEEWAY, SLOW_LEEWAY = 1e-15, 1e-12  # by which rounding may raise the slack, beside a hundredth
TIE = 1e-20  # relative: values that are known so well and overlap are equal


class Slack(NamedTuple):
    slack: float
    point: dict[str, Term]
    link: int


def least_slack(claim: Claim, work: float) -> Slack | None:
    """By how little the claim was seen to hold, at a simple point, and in which link."""
    problem, deadline = Problem(claim), work_done() + work
    slacks = []
    for done, (number, (relation, term)) in enumerate(problem.links.items()):
        slack = {"=": -app("abs", term), "!=": app("abs", term)}.get(relation, term)
        share = (deadline - work_done()) / (len(problem.links) - done)
        if found := _least(problem, slack, work_done() + DESCENT_SHARE * share):
            slacks.append((*found, slack, number))
    if not slacks:
        return None
    least, point, slack, number = min(slacks, key=lambda found: float(found[0]))
    enough = least.upper() + abs(least.mid()) / 100 + (SLOW_LEEWAY if problem.is_slow else LEEWAY)

    def is_as_low(other: Point) -> bool:
        value = _value(problem, slack, other) if work_done() < deadline else None
        return value is not None and value.upper() <= enough

    point = simplest(problem.region, point, is_as_low)
    value = _value(problem, slack, point)
    return Slack(
        0.0 if value is None or value.contains(0) else float(value), as_terms(point), number
    )


def _value(problem: Problem, term: Term, point: Point) -> arb | None:
    admitted = problem.admits(Probe(point))
    return (
        value_at(term, as_terms(point), SLOW_DIGITS if problem.is_slow else DIGITS)
        if admitted
        else None
    )


def _least(problem: Problem, term: Term, deadline: float) -> tuple[arb, Point] | None:
    best = None
    for point in _resting_places(problem, term, deadline):
        value = None if point is None else _value(problem, term, point)
        if point is not None and value is not None and (best is None or _wins(value, best[0])):
            best = value, point
        if best is not None and work_done() > deadline:
            break
    return best


def _wins(later: arb, best: arb) -> bool:
    """A later point is more polished or better named, so it wins a tie."""
    if later.overlaps(best) and later.rad() < TIE * (1 + abs(best)):
        return True
    return later.mid() - best.mid() < best.rad() - later.rad()


def _resting_places(problem: Problem, term: Term, deadline: float) -> Proposals:
    space, target = problem.region, Prop(">=", term)
    if not space.axes:
        yield {}
        return
    sample = admissible_sample(problem, SAMPLES, 0)
    if len(sample[space.axes[0].name]):
        count, trials = SLOW_WALKERS if problem.is_slow else (ON_LINK.walkers, ON_LINK.trials)
        walkers = Walkers(space, target, sample, np.zeros(count, bool), 0)
        halfway = (work_done() + deadline) / 2
        _until(walkers.walk((25 + 15 * len(sample)) // 2, trials), halfway)
        for row in walkers.ranking()[:1]:
            yield (point := exact_point(problem, walkers.points, row))
            if point is not None:
                yield from named_points(space, point)


def _until(work: Iterator[None], deadline: float) -> None:
    for _ in work:
        if work_done() > deadline:
            return
