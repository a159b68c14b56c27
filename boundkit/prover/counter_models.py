"""Refuting a claim about objects: small models are proposed, and the kernel confirms one."""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.rules import Step
from boundkit.kernel.work import MS, OutOfWork, work_left, work_limit
from boundkit.objects.calculus import certificate as calculus
from boundkit.objects.calculus.limits import ORDERS
from boundkit.objects.finite.certificate import METHOD, Refutation, failure, replay, write
from boundkit.objects.finite.evaluation import meeting
from boundkit.objects.finite.model import Model
from boundkit.objects.finite.scalars import Unanswered
from boundkit.objects.finite.symbols import Evaluator
from boundkit.objects.kernel_goals import check_goals, write_steps
from boundkit.objects.nodes import Node, Sequent, node, number, subterms
from boundkit.objects.sorts import REAL
from boundkit.prover.calculus.rewriting import Rewriting, is_analytic, needs_calculus
from boundkit.prover.calculus.workplace import estimate
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies
from boundkit.prover.search import RECURSION_LIMIT, Certificate
from boundkit.refute.models import counterexamples, models_of, sample

Steps = list[tuple[Goal, Step]]
NEGLIGIBLE = 1e-11  # a series or an integral is known about this well in doubles
CONFIRMING = 400 * MS  # at most, for one model; the next may be easier
DETOURS = 1
SPECIAL_VALUES = tuple(map(Fraction, ("1", "2", "1/2", "0", "-1", "3", "3/2", "10")))
MAX_SPECIAL = 12


def steps_for(goals: Iterable[Goal], work: float) -> Steps | None:
    """The kernel's steps that settle all the goals, if so much work finds them."""
    prover, goals = Prover(strategies), list(goals)
    prover.detours = DETOURS
    return prover.proof(goals) if prover.attempt(partial(prover.all, goals), 1, work) else None


def _seems(prop: Prop) -> bool:
    value = estimate(prop.term, {})
    if abs(value) < NEGLIGIBLE:
        return prop.kind in (">=", "=")
    return prop.kind == "!=" or (value > 0 and prop.kind != "=")


def _confirmed(model: Model, evaluate: Callable[[Model], Evaluator]) -> tuple[Model, Steps] | None:
    """The model, with the answers that it was asked for, and the steps that settle its goals."""
    with suppress(Rejected, OutOfWork), work_limit(CONFIRMING):
        while True:
            try:
                steps = steps_for(evaluate(model).goals, CONFIRMING)
                return None if steps is None else (model, steps)
            except Unanswered as question:
                model = replace(model, answers=(*model.answers, _seems(question.prop)))
    return None


def _failing(sequent: Sequent, link: int, model: Model) -> Evaluator:
    return failure(sequent, link, model)[0]


def _by_model(sequent: Sequent, share: float = 1) -> Certificate | None:
    with suppress(OutOfWork), work_limit(share * work_left()):
        for link, model in counterexamples(sequent):
            if found := _confirmed(model, partial(_failing, sequent, link)):
                return write(sequent, link, *found)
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
    with suppress(OutOfWork, Rejected), work_limit(work):
        for model in models_of(hypotheses):
            if found := _confirmed(model, partial(meeting, hypotheses=hypotheses)):
                check_goals(meeting(found[0], hypotheses).goals, write_steps(found[1]))
                return True
    return False
