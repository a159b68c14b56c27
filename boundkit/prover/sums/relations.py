"""The sign of a term with binders in it: the ways to get rid of one, the surest first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, tee

from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.terms import OO, Term, var
from boundkit.prover.classify import has_binder, is_algebraic, operations
from boundkit.prover.engine import Attempt, Commit, Options, Prover
from boundkit.prover.forms import form_of
from boundkit.prover.samples import integers_of
from boundkit.prover.sums import cases
from boundkit.prover.sums.closed_forms import closed_values, computed_value, special_values
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.methods import estimated
from boundkit.prover.sums.numeric import digits_needed, numerically
from boundkit.prover.sums.pairs import outer_kinks
from boundkit.prover.sums.plans import Plan, fitting
from boundkit.prover.sums.remainders import as_partial_sums, by_remainder, matching
from boundkit.prover.tactics import (
    binders_in,
    case_by_case,
    least_integer,
    side_wanted,
    through,
)

MAX_CASES = 70
# A goal that mentions one of these may be about the sum or integral that it stands for.
INTEGRALS = (
    "E1",
    "Ei",
    "expint",
    "uppergamma",
    "lowergamma",
    "beta",
    "harmonic",
    "digamma",
    "polygamma",
)
EASY = 10  # a closed form that costs more waits for simple bounds


def _moved(frame: Frame, goal: Goal, move: cases.Move) -> bool:
    if isinstance(move, Prop):
        return frame.prover.split(goal, move)
    return through(frame.prover, goal, frame.binder, move)


def _few_values(prover: Prover, goal: Goal, binders: list[Term]) -> Iterator[Attempt]:
    for n in map(var, integers_of(goal.conditions)):
        first, last = least_integer(goal, n), least_integer(goal, -n)
        if first is None or last is None or not 0 <= -last - first < MAX_CASES:
            continue
        if any(n.name in binder.args[3].free for binder in binders):
            yield partial(case_by_case, prover, goal, n, first, -last)


def _exact(frame: Frame, goal: Goal) -> Iterator[Plan]:
    yield from fitting(frame, goal, filter(None, [computed_value(frame)]))
    for move in chain(cases.inner_binders(frame), cases.kinks(frame), cases.supports(frame)):
        yield Plan(0, partial(_moved, frame, goal, move))
    if (case := next(cases.exceptions(frame), None)) is not None:
        yield Plan(0 if is_algebraic(case.term) else 3 * EASY, partial(_moved, frame, goal, case))
        return
    values, others = tee(closed_values(frame))
    yield from fitting(frame, goal, values)
    if any(others):
        return
    if frame.high is OO and (series := as_partial_sums(frame)) and not has_binder(series.value):
        yield from fitting(frame, goal, [series])
    elif goal.prop.kind == "=" or not operations(goal.prop.term).isdisjoint(INTEGRALS):
        yield from fitting(frame, goal, special_values(frame))


def _cancelled(prover: Prover, goal: Goal, binders: list[Term]) -> Iterator[Attempt]:
    """A binder that occurs twice may cancel."""
    if len(binders) > 1:
        term = form_of(prover, goal).term
        if len(binders_in(term)) < len(binders):
            yield partial(prover.via, goal, term)


def _by_series(frame: Frame, goal: Goal) -> Iterator[Attempt]:
    """The remainder of a known series is bounded whatever the sign of the variable."""
    if frame.endless or not matching(frame):
        return
    if partial_sums := as_partial_sums(frame):
        yield partial(_moved, frame, goal, partial_sums)
    elif kinks := [*outer_kinks(frame.prover, goal)]:
        yield from kinks
    elif side := side_wanted(goal, frame.binder):
        yield from (plan.attempt for plan in islice(by_remainder(frame, goal, side), 1))


def _prepared(frame: Frame, goal: Goal, *, has_closed_form: bool) -> Options:
    """Before a binder is estimated: the signs of its bases, and its constant factors."""
    if move := next(cases.bases(frame), None) or cases.one_sided(frame):
        yield from _by_series(frame, goal)
        yield Commit(partial(_moved, frame, goal, move))
    if not has_closed_form:
        yield from (partial(_moved, frame, goal, move) for move in cases.constant_factors(frame))


def relation(prover: Prover, goal: Goal) -> Options:
    """Takes the sign of a term with a sum, product or integral in it. Leaves the goal with a value
    or a bound in the binder's place: by digits if it is constant, and else by a closed form, by
    induction or by comparison.

    It wins `sum(1/k^2, k, 1, n) <= 2 - 1/n for n >= 1, n integer`.
    """
    binders, constant = binders_in(goal.prop.term), not goal.prop.term.free
    if clear := constant and digits_needed(goal):
        yield partial(numerically, prover, goal)
    yield from map(Commit, _cancelled(prover, goal, binders))
    frames, hard = [Frame(prover, goal, binder) for binder in binders], []
    for frame in frames:
        if turn := cases.orientation(frame):
            yield Commit(partial(_moved, frame, goal, turn))
    for plan in (plan for frame in frames for plan in _exact(frame, goal)):
        if plan.cost <= EASY or len(frames) > 1 or goal.prop.kind in ("=", "!="):
            yield plan.attempt
        else:
            hard.append(plan._replace(cost=plan.cost / 2))
    if constant and not clear:
        yield partial(numerically, prover, goal)
    yield from map(Commit, islice(_few_values(prover, goal, binders), 1))
    if not constant:
        for frame in frames:
            yield from _prepared(frame, goal, has_closed_form=bool(hard))
    yield from outer_kinks(prover, goal)
    yield from estimated(prover, goal, frames, hard)
