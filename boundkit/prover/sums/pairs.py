"""Goals in which a binder does not stand alone: two over one range, or one under an abs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import INFINITIES, ONE, ZERO, Term, app, subterms, var
from boundkit.prover.classify import has_binder
from boundkit.prover.engine import Attempt, Prover
from boundkit.prover.samples import plausible
from boundkit.prover.sums.frames import Frame
from boundkit.prover.tactics import (
    ABOVE,
    BELOW,
    EXACT,
    coefficient,
    holds,
    side_wanted,
    through,
    with_value,
)


def _merged(frame: Frame, other: Frame, goal: Goal) -> Iterator[Attempt]:
    """Two binders over one range are one of a combination of their bodies."""
    mine, theirs = (coefficient(goal.prop.term, f.binder) for f in (frame, other))
    if mine and theirs and not has_binder(mine * theirs):
        weight = frame.simplified(-theirs / mine)
        both = frame.with_body(frame.body - weight * other.at(other.body, frame.k))
        estimate = frame.termwise(EXACT, (weight, other.binder), (ONE, both.binder))
        rest = with_value(goal, frame.binder, estimate.value)
        lean = replaced(replaced(goal.prop.term, other.binder, ZERO), frame.binder, both.binder)
        prover = frame.prover
        yield lambda: prover.via(rest, lean) and through(prover, goal, frame.binder, estimate)


def joint_bounds(prover: Prover, goal: Goal, frames: list[Frame]) -> Iterator[Attempt]:
    for frame, other in permutations(frames, 2):
        if frame.binder.op != other.binder.op:
            continue
        if (frame.low, frame.high) == (other.low, other.high):
            if frame.binder.op != "product" and frames.index(frame) < frames.index(other):
                yield from _merged(frame, other, goal)
        elif frame.low is other.low and other.high not in INFINITIES:
            longer = frame.high in INFINITIES or holds(
                prover, goal.to(Prop(">=", frame.high - other.high))
            )
            if longer:
                cut = frame.cut(other.high)
                yield partial(through, prover, goal, frame.binder, cut)
        elif frame.high is other.high and other.low not in INFINITIES:
            earlier = Prop(">=", other.low - frame.low)
            if frame.low in INFINITIES or holds(prover, goal.to(earlier)):
                cut = frame.cut(other.low - 1 if frame.discrete else other.low)
                yield partial(through, prover, goal, frame.binder, cut)


def _by_branches(prover: Prover, goal: Goal, kink: Term, chosen: list[int], side: int) -> bool:
    """Prove the goal from itself with some of the kink's branches in the kink's place."""
    a, b, slope, rest = map(var, "abcd")
    shape = app(kink.op, *(a, b)[: len(kink.args)])
    options, kind = (a, b if kink.op != "abs" else -a), goal.prop.kind
    term = goal.prop.term
    values = dict(zip("ab", kink.args, strict=False))
    values |= {"c": coefficient(term, kink) or ZERO, "d": replaced(term, kink, ZERO)}
    given = [Prop(kind, slope * options[i] + rest) for i in chosen]
    lemma = Goal(frozenset([*given, Prop(">=", side * slope)]), Prop(kind, slope * shape + rest))
    return prover.instance(goal, lemma, values)


def outer_kinks(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    for kink in subterms(goal.prop.term):
        if (
            kink.op in ("abs", "min", "max")
            and has_binder(kink)
            and coefficient(goal.prop.term, kink)
        ):
            side = side_wanted(goal, kink)
            values = kink.args if kink.op != "abs" else (kink.args[0], -kink.args[0])
            fits = [i for i, value in enumerate(values) if plausible(with_value(goal, kink, value))]
            needs_both = side == (BELOW if kink.op == "min" else ABOVE)
            needed = 2 if needs_both else 1
            if side and len(fits) >= needed:
                yield partial(_by_branches, prover, goal, kink, fits[:needed], side)
