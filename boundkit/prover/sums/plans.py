"""Ways to prove a goal, each with a guess at how hard it is."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal
from boundkit.prover.classify import operations
from boundkit.prover.engine import Attempt, Prover
from boundkit.prover.forms import algebra_under
from boundkit.prover.samples import plausible
from boundkit.prover.slopes import difficulty
from boundkit.prover.sums.frames import Frame
from boundkit.prover.tactics import Estimate, binders_in, through, with_value

BINDER_COST = 12
SPECIAL_COST = 16  # loggamma and zeta at symbolic points must be bounded in their turn


class Plan(NamedTuple):
    cost: float
    attempt: Attempt


def cost(prover: Prover, goal: Goal) -> float:
    """Of the goal that an estimate leaves."""
    if not goal.prop.term.free:
        return 0
    if varying := [binder for binder in binders_in(goal.prop.term) if binder.free]:
        return BINDER_COST * len(varying)
    algebra = algebra_under(prover, goal, search=False)
    try:
        top = algebra.normal(goal.prop.term).n
    except Rejected:
        return math.inf
    special = SPECIAL_COST * len(operations(goal.prop.term) & {"loggamma", "zeta"})
    return difficulty(algebra, top) + special if top else 0


def fitting(
    frame: Frame, goal: Goal, estimates: Iterable[Estimate], price: float = 0
) -> Iterator[Plan]:
    """The estimates with which the goal still seems true. `price` is for proving one."""
    for estimate in estimates:
        if plausible(rest := with_value(goal, frame.binder, estimate.value)):
            attempt = partial(through, frame.prover, goal, frame.binder, estimate)
            yield Plan(price + cost(frame.prover, rest), attempt)


def cheapest_first(stages: Iterable[tuple[float, Iterable[Plan]]]) -> Iterator[Attempt]:
    """Finding plans takes time too. So each stage names the cost below which a plan is better
    tried before the stage is looked into."""
    waiting: list[tuple[float, int, Attempt]] = []
    count = 0
    for threshold, plans in (*stages, (math.inf, ())):
        while waiting and waiting[0][0] <= threshold:
            yield heapq.heappop(waiting)[2]
        try:
            for plan in plans:
                heapq.heappush(waiting, (plan.cost, count := count + 1, plan.attempt))
        except Rejected:  # the stage met something too large
            continue
