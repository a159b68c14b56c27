"""Strict inequalities that are weak once a binder gives way to its bound."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.terms import ZERO, num
from boundkit.prover.samples import plausible, sample
from boundkit.prover.sums.closed_forms import closed_values
from boundkit.prover.sums.estimates import simpler
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.plans import Plan, cost
from boundkit.prover.tactics import Estimate, bound, coefficient, with_value

STRICT_COST = 3


def strictly_through(frame: Frame, goal: Goal, estimate: Estimate, gap: Prop) -> bool:
    """Prove a strict goal from the weak one at an estimate, whose attempt shows `gap` > 0."""
    if (weight := coefficient(goal.prop.term, frame.binder)) is None:
        return False
    rest, slope = with_value(goal, frame.binder, estimate.value).prop.term, estimate.side * weight
    props = [Prop(">=", rest), Prop(">", slope), gap]
    return estimate.prove() and frame.prover.evident(goal, rest + slope * gap.term, props)


def _compared(frame: Frame, side: int, other: Frame | None) -> tuple[Estimate, Prop]:
    """The binder against another over its range, or against 0, whose body it never meets."""
    parts = ((num(side), frame.binder), *([(num(-side), other.binder)] if other else []))
    rule = {"parts": parts, "k": frame.k}
    gap = Prop(">", sum((weight * binder for weight, binder in parts), ZERO))

    def prove() -> bool:
        prover, shown = frame.prover, frame.goal.to(gap)
        bodies = apply(shown, Step("strictly", rule))[-2]
        plain = bound(frame.body, side, other.at(other.body, frame.k) if other else ZERO)
        return prover.via(bodies, plain.term) and prover.by(shown, "strictly", **rule)

    return Estimate(other.binder if other else ZERO, side, prove), gap


def by_strict_bodies(frame: Frame, goal: Goal, side: int) -> Iterator[Plan]:
    """Takes a strict goal. Leaves the weak one for a body that lies strictly to one side.

    It wins `integral(sin(t)^n, t, 0, pi) > 0 for n >= 0`.
    """
    if goal.prop.kind != ">":
        return
    bodies = [ZERO, *(change.body for change in simpler(frame, side))]
    for body in bodies:
        if not plausible(frame.over.to(Prop(">", bound(frame.body, side, body).term))):
            continue
        other = None if body is ZERO else frame.with_body(body)
        known = next(closed_values(other), None) if other else None
        if other and not known:
            continue
        rest = with_value(goal, frame.binder, known.value if known else ZERO)
        # Where there is room to spare, the weak comparison serves.
        if sample(goal).touches(rest.prop.term) and plausible(rest.to(Prop(">=", rest.prop.term))):
            attempt = partial(strictly_through, frame, goal, *_compared(frame, side, other))
            yield Plan(STRICT_COST + cost(frame.prover, rest), attempt)
            return
