"""Refuting a claim about objects: small models are proposed, and the kernel confirms one."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from functools import partial

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal
from boundkit.kernel.rules import Step
from boundkit.kernel.work import MS, OutOfWork, work_left, work_limit
from boundkit.objects.finite.certificate import Refutation, failure, replay, write
from boundkit.objects.finite.evaluation import meeting
from boundkit.objects.finite.model import Model
from boundkit.objects.kernel_goals import check_goals, write_steps
from boundkit.objects.nodes import Node, Sequent
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies
from boundkit.prover.search import RECURSION_LIMIT
from boundkit.refute.models import counterexamples, models_of

CONFIRMING = 400 * MS  # at most, for one model; the next may be easier
DETOURS = 1


def steps_for(goals: Iterable[Goal], work: float) -> list[tuple[Goal, Step]] | None:
    """The kernel's steps that settle all the goals, if so much work finds them."""
    prover, goals = Prover(strategies), list(goals)
    prover.detours = DETOURS
    return prover.proof(goals) if prover.attempt(partial(prover.all, goals), 1, work) else None


def _confirmed(sequent: Sequent, link: int, model: Model) -> list[tuple[Goal, Step]] | None:
    try:
        with work_limit(CONFIRMING):
            return steps_for(failure(sequent, link, model)[0].goals, CONFIRMING)
    except (Rejected, OutOfWork):
        work_left()
        return None


def refute(sequent: Sequent, work: float) -> Refutation | None:
    """The smallest model found that meets the hypotheses and fails a conclusion, replayed.

    The replay is not taken from `work`, but an enclosing `work_limit` is charged for everything.

    >>> from boundkit.objects.nodes import node, variable
    >>> from boundkit.objects.sorts import vector
    >>> x = variable("x", vector(variable("d")))
    >>> print(refute(Sequent((node("<=", node("p_norm", x, 1), node("norm", x)),)), 500 * MS))
    x = (1, 1): 2 against sqrt(2)
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    try:
        with work_limit(math.inf):
            with work_limit(work):
                for link, model in counterexamples(sequent):
                    if (steps := _confirmed(sequent, link, model)) is not None:
                        break
                else:
                    return None
            return replay(write(sequent, link, model, steps))
    except (OutOfWork, Rejected):
        return None


def admissible(hypotheses: Sequence[Node], work: float) -> bool:
    """Whether the kernel confirms some model of the hypotheses, which then say something."""
    try:
        with work_limit(work):
            for model in models_of(hypotheses):
                try:
                    goals = meeting(model, hypotheses).goals
                    if (steps := steps_for(goals, CONFIRMING)) is not None:
                        check_goals(goals, write_steps(steps))
                        return True
                except Rejected:
                    continue
    except OutOfWork:
        pass
    return False
