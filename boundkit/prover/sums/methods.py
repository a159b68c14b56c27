"""The methods that put a bound in a binder's place, each as plans for a goal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice

from boundkit.kernel.goals import Goal, Prop, relate
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import INFINITIES, ONE, OO, ZERO, substitute, var
from boundkit.prover.classify import has_binder
from boundkit.prover.engine import Attempt, Prover
from boundkit.prover.forms import simplified
from boundkit.prover.samples import plausible, sample
from boundkit.prover.sums.closed_forms import by_fact, closed_values, reference, special_values
from boundkit.prover.sums.comparison import alternation
from boundkit.prover.sums.decay import EndOfRange
from boundkit.prover.sums.estimates import by_constant, by_integral, geometric, simpler
from boundkit.prover.sums.frames import Frame, Potential
from boundkit.prover.sums.induction import inductions
from boundkit.prover.sums.moments import chernoff, tangents
from boundkit.prover.sums.numeric import refinements
from boundkit.prover.sums.pairs import joint_bounds
from boundkit.prover.sums.plans import BINDER_COST, Plan, cheapest_first, cost, fitting
from boundkit.prover.sums.primitives import has_factorials
from boundkit.prover.sums.remainders import by_remainder, by_zeta_tail
from boundkit.prover.sums.strict import by_strict_bodies
from boundkit.prover.sums.waves import by_abel
from boundkit.prover.tactics import (
    ABOVE,
    BELOW,
    Estimate,
    binders_in,
    bound,
    coefficient,
    holds,
    side_wanted,
    through,
    with_value,
)

Method = Callable[[Frame, Goal, int], Iterator[Plan]]
HEADS = (2, 4, 8, 16, 64)  # how many terms may be kept exact


def _digits(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    """A constant among variables, by as few digits as seem to do."""
    for found in refinements(frame.prover, goal, [frame.binder], [1.5, 3, 5, 8, 13]):
        yield from fitting(
            frame, goal, [Estimate(found[frame.binder].end(side), side, lambda: True)]
        )


def _after_head(frame: Frame, goal: Goal, side: int, count: int, order: int) -> Iterator[Plan]:
    """Keep the first terms exact, and compare the others with an integral."""
    prover, point = frame.prover, frame.simplified(frame.low + (count - 1))
    enough = Prop(">=", ZERO) if frame.endless else relate(frame.high, ">=", point)
    long = goal if holds(prover, goal.to(enough)) else goal.given(enough)
    if sample(long).empty:
        return
    whole = Frame(prover, long, frame.binder)
    head, rest = whole.parts(point)
    terms = head.unrolled(9)

    def both_cases(attempt: Attempt) -> bool:
        return attempt() and prover.split(goal, enough)

    for estimate in by_integral(rest, side, order, back=not alternation(rest)):
        later = [(rest.binder, estimate), *([(head.binder, terms)] if terms else [])]
        for plan in fitting(whole, long, [whole.refined(whole.cut(point), *later)], order):
            yield Plan(plan.cost + count / 16, partial(both_cases, plan.attempt))


def _integral_test(frame: Frame, goal: Goal, side: int, order: int = 1) -> Iterator[Plan]:
    if frame.discrete and frame.low not in INFINITIES and not has_factorials(frame.body):
        for back in (True, False):
            yield from fitting(frame, goal, by_integral(frame, side, order, back=back), order)
        yield from _after_head(frame, goal, side, 1, order)


def _finer_integral_test(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    yield from _integral_test(frame, goal, side, 2)
    if not frame.discrete or frame.low.free or has_factorials(frame.body):
        return
    for count in HEADS:
        for order in (1, 2, 4) if count > 4 else (1, 2):
            yield from _after_head(frame, goal, side, count, order)


def _uniform(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    """Each term against 0, the first or the last, or an equal share of what the goal allows."""
    ends = [] if frame.endless else frame.binder.args[2:]
    values, term = [ZERO, *(frame.at(frame.body, end) for end in ends)], goal.prop.term
    if ends and (weight := coefficient(term, frame.binder)):
        length = frame.high - frame.low + (1 if frame.discrete else 0)
        share = -replaced(term, frame.binder, ZERO) / (weight * length)
        values += [] if has_binder(share) else [simplified(frame.prover, goal, share)]
    for value in values:
        if sample(goal).clear(value):
            for plan in fitting(frame, goal, by_constant(frame, side, value)):
                pointwise = cost(frame.prover, frame.over.to(bound(frame.body, side, value)))
                yield plan._replace(cost=plan.cost + (0 if value is ZERO else pointwise))
    if frame.discrete and frame.high is OO and goal.prop.kind == ">":
        head, rest = frame.parts(frame.low)  # one term of a tail makes an inequality strict
        for first, others in zip([head.unrolled(1)], by_constant(rest, side, ZERO), strict=False):
            parts = [(rest.binder, others), *([(head.binder, first)] if first else [])]
            yield from fitting(frame, goal, [frame.refined(frame.cut(frame.low), *parts)], 1)


def _own_bound(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    """A tail from x on: the goal's bound, as a function of x, may fall faster than the tail."""
    term, starts = goal.prop.term, sorted(frame.low.free - frame.body.free)
    if frame.high is not OO or len(starts) != 1 or not (weight := coefficient(term, frame.binder)):
        return
    offset = frame.simplified(frame.low - var(starts[0]))
    allowed = replaced(term, frame.binder, ZERO) / weight
    if offset.free or has_binder(allowed):
        return
    potential = substitute(allowed, {starts[0]: frame.simplified(frame.k - offset)})
    terms = {side: potential, -side: ZERO}
    if all(plausible(frame.step(s, t)) for s, t in terms.items()):
        found = frame.telescope(*(Potential(terms[s], frame.prover.prove) for s in (BELOW, ABOVE)))
        yield from fitting(frame, goal, [e for e in found if e.side == side], 3)


def _geometric(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    yield from fitting(frame, goal, [e for e in geometric(frame) if e.side == side], 2)


def _abel(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    yield from fitting(frame, goal, [e for e in by_abel(frame, side) if e.side == side], 3)


def _special(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    yield from fitting(frame, goal, special_values(frame), 3)


def _completed(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    """A partial sum or integral, as the whole less its tail. It is cheap if the tail can go."""
    whole = Frame(frame.prover, goal, frame.between(frame.low, OO).binder, keep=True)
    if frame.endless or (not has_factorials(frame.body) and whole.binder.free & frame.high.free):
        return
    if (estimate := by_fact(frame)) is None:
        if whole.binder.free:
            converges = any(closed_values(whole))
        else:
            converges = bool(EndOfRange(whole, OO, upward=True).majorant() or alternation(whole))
        if not converges:
            return
        estimate = whole.remainder(frame.high, first=True)[1]
    rest = with_value(goal, frame.binder, estimate.value)
    for tail in binders_in(estimate.value):
        rest = rest if tail is whole.binder else with_value(rest, tail, ZERO)
    spare = sample(frame.over).sign(frame.body) == -side and plausible(rest)
    taylor = (fact := reference(frame)) and fact.name == "exponential series"
    attempt = partial(through, frame.prover, goal, frame.binder, estimate)
    yield Plan(3 if spare or taylor else BINDER_COST + 4, attempt)


def _chernoff(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    if side != ABOVE:
        return
    for move in chernoff(frame):
        if isinstance(move, Prop):
            yield Plan(BINDER_COST, partial(frame.prover.split, goal, move))
        else:
            yield from (
                plan._replace(cost=min(plan.cost, 8)) for plan in fitting(frame, goal, [move], 3)
            )


def _jensen(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    for other in map(frame.with_body, tangents(frame)):
        if sample(frame.over).sign(frame.body - other.body) == side:
            compared = frame.termwise(side, (ONE, other.binder))
            for value in closed_values(other):
                yield from fitting(frame, goal, [frame.refined(compared, (other.binder, value))], 4)


def _simpler(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    """On an infinite range, a simpler body is of use only if it is seen to converge."""
    for change in simpler(frame, side):
        other, compared = frame.with_body(change.body), change.estimate(frame, side)
        if not plausible(with_value(goal, frame.binder, other.binder)):
            continue
        found = [*islice(closed_values(other), 1)]
        if not found and frame.discrete:
            found = by_integral(other, side, 1, back=True) or by_integral(other, side, 1)
        estimates = [frame.refined(compared, (other.binder, estimate)) for estimate in found]
        plans = [*fitting(frame, goal, estimates, 3)]
        if not plans and (found or not frame.endless):
            plans = [*fitting(frame, goal, [compared], 3 + other.body.size / 4)]
        yield from plans


def _by_logarithms(frames: list[Frame], goal: Goal) -> Iterator[Plan]:
    for frame in frames:
        if frame.binder.op == "product" and plausible(frame.over.to(Prop(">", frame.body))):
            yield Plan(9, partial(through, frame.prover, goal, frame.binder, frame.logarithmic()))


def estimated(
    prover: Prover, goal: Goal, frames: list[Frame], exact: list[Plan]
) -> Iterator[Attempt]:
    """All the methods, and the plans by closed forms that looked too hard to go first."""
    sides = {frame: side for frame in frames if (side := side_wanted(goal, frame.binder))}
    constants = [frame for frame in sides if not frame.binder.free and goal.prop.term.free]
    additive = [frame for frame in sides if frame.binder.op != "product" and frame not in constants]

    def each(
        method: Method, chosen: list[Frame] = additive, most: int | None = None
    ) -> Iterator[Plan]:
        for frame in chosen:
            yield from islice(method(frame, goal, sides[frame]), most)

    for plan in each(_digits, constants, 1):
        yield plan.attempt
    joint = (Plan(4, attempt) for attempt in joint_bounds(prover, goal, frames))
    # Each stage of methods comes with the cost below which a plan already found is tried first.
    yield from cheapest_first(
        [
            (0, chain(exact, each(_uniform))),
            (2, chain(each(by_remainder), each(by_zeta_tail), inductions(prover, goal))),
            (3, chain(each(by_strict_bodies), each(_integral_test))),
            (4, chain(joint, _by_logarithms(frames, goal), each(_completed), each(_geometric))),
            (6, chain(each(_chernoff), each(_abel))),
            (9, chain(each(_own_bound), each(_simpler))),
            (12, chain(each(_finer_integral_test, most=1), each(_jensen), each(_special))),
        ]
    )
