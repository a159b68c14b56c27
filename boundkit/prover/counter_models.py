"""Refuting a claim about objects: small models are proposed, and the kernel confirms one."""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal
from boundkit.kernel.rules import Step
from boundkit.kernel.work import MS, OutOfWork, work_left, work_limit
from boundkit.objects.calculus import certificate as calculus
from boundkit.objects.calculus.limits import ORDERS
from boundkit.objects.finite.certificate import METHOD, Refutation, failure, replay, write
from boundkit.objects.finite.evaluation import meeting
from boundkit.objects.finite.model import Model
from boundkit.objects.kernel_goals import check_goals, write_steps
from boundkit.objects.nodes import Node, Sequent, node, number, subterms
from boundkit.objects.sorts import REAL
from boundkit.prover.calculus.rewriting import Rewriting, is_analytic, needs_calculus
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies
from boundkit.prover.search import RECURSION_LIMIT, Certificate
from boundkit.refute.models import counterexamples, models_of, sample

CONFIRMING = 400 * MS  # at most, for one model; the next may be easier
DETOURS = 1
SPECIAL_VALUES = tuple(map(Fraction, ("1", "2", "1/2", "0", "-1", "3", "3/2", "10")))
MAX_SPECIAL = 12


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


def _by_model(sequent: Sequent, share: float = 1) -> Certificate | None:
    with suppress(OutOfWork), work_limit(share * work_left()):
        for link, model in counterexamples(sequent):
            if (steps := _confirmed(sequent, link, model)) is not None:
                return write(sequent, link, model, steps)
    return None


def _special_values(sequent: Sequent) -> Iterator[list[tuple[Node, Node]]]:
    """No values at first; then short ones for the parameters of limits and orders of growth."""
    yield []
    terms = [t for t in subterms(*sequent.conclusions) if is_analytic(t)]
    uniform = {u for t in terms if t.op in ORDERS for u in t.args[3:]}
    free = frozenset().union(*(t.free for t in terms)) & sequent.free
    letters = [t for t in subterms(*terms) if t.is_variable and t.symbol in free and t.sort == REAL]
    if letters := [t for t in letters if t not in uniform and not t.symbol.random]:
        choices = itertools.product(SPECIAL_VALUES, repeat=len(letters))
        for values in sorted(
            itertools.islice(choices, 500), key=lambda v: sum(map(SPECIAL_VALUES.index, v))
        )[:MAX_SPECIAL]:
            pairs = list(zip(letters, map(number, values), strict=True))
            if len(sample([*sequent.hypotheses, *(node("=", *pair) for pair in pairs)], (), 4)):
                yield pairs


def _after_calculus(sequent: Sequent) -> Certificate | None:
    """Replace what no model can evaluate by its value, and refute what is left."""
    for values in _special_values(sequent):
        rewriting = Rewriting(calculus.specialised(sequent, values), refuting=True)
        with suppress(OutOfWork), work_limit(0.6 * work_left()):
            rewriting.run()
        left = rewriting.sequent
        undecided = (t.op in ORDERS for t in subterms(*left.hypotheses, *left.conclusions))
        if len(left.conclusions) == 1 and any(undecided):
            continue
        settled = not any(map(is_analytic, subterms(*left.conclusions)))
        if values or rewriting.rewrites:
            if rest := _by_model(left, 1 if settled else 0.3):
                return calculus.write(sequent, rewriting.rewrites, rewriting.steps(), rest, values)
        elif found := _by_model(sequent, 0.7):
            return found
        if settled and not values:
            break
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
                analytic = needs_calculus(sequent)
                written = _after_calculus(sequent) if analytic else _by_model(sequent)
            if written is None:
                return None
            found = replay(written) if written["method"] == METHOD else calculus.replay(written)
            return found if isinstance(found, Refutation) else None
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
