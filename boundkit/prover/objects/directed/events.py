"""Indicators, by whether each event happens; and the cases that cannot."""

from __future__ import annotations

from functools import partial

from boundkit.kernel.claims import OPPOSITE
from boundkit.objects.binding import equal
from boundkit.objects.domains import EXTREMES
from boundkit.objects.nodes import FALSE, ONE, RELATIONS, ZERO, Node, node
from boundkit.objects.rules import Inference
from boundkit.prover.objects import scalars
from boundkit.prover.objects.context import (
    DIRECTED,
    FULL,
    GROUND,
    INSTANCES,
    Established,
    ProofContext,
)
from boundkit.prover.objects.directed.monotony import (
    EXACT,
    ProvedBound,
    added_up,
    bounds,
    by_combining,
    law_fact,
    only,
)
from boundkit.prover.objects.matching import ground_terms
from boundkit.prover.objects.space import Space

DENIAL_SHARE = 0.6


def first_indicated(goal: Node) -> Node | None:
    return next((t.args[0] for t in ground_terms(goal) if t.op == "indicator"), None)


def _denial(event: Node) -> Node:
    if event.op in RELATIONS:
        return node(OPPOSITE[event.op], *event.args)
    return event.args[0] if event.op == "not" else node("not", event)


def _with_value(context: ProofContext, goal: Node, event: Node, case: Node) -> Inference | None:
    """The goal, in a case that says whether the event happens."""
    term, value = node("indicator", event), ONE if case is event else ZERO
    reasons = [law_fact(context, "indicator", event, depth=GROUND), context.guess(case, GROUND)]
    known = Established(equal(term, value), partial(context.follows, equal(term, value), reasons))
    source = only(context, term, EXACT, ProvedBound(value, known))
    sides, facts = list(goal.args), []
    for place in (0, 1):
        while bound := next(bounds(context, sides[place], EXACT, source), None):
            sides[place] = bound.value
            facts.append([bound.fact])
    rest = context.guess(node(goal.op, *sides), DIRECTED)
    return added_up(context, goal, [rest], *facts) if facts and rest.step() else None


def by_cases(context: ProofContext, goal: Node, event: Node) -> Inference | None:
    branches = []
    for case in (event, _denial(event)):
        inner = context.assuming(case)
        absurd = case.op not in RELATIONS and inner.prove(FALSE, GROUND)
        step = (
            inner.follows(goal, [inner.proved(absurd)])
            if absurd
            else _with_value(inner, goal, event, case)
        )
        if not (step := step and context.discharged(case, inner.restated(goal, step))):
            return None
        branches.append(context.proved(step))
    return context.follows(goal, branches)


def _absurdity(context: ProofContext) -> Inference | None:
    near = context.narrowed(FALSE)
    if step := near.prove(FALSE, INSTANCES) or context.prove(FALSE, GROUND):
        return step
    for case in context.assumed:
        if case.op in RELATIONS and any(t.op in EXTREMES for t in ground_terms(case)):
            if (denial := near.guess(_denial(case), DIRECTED)).within(DENIAL_SHARE):
                return context.follows(FALSE, [denial, context.guess(case, GROUND)])
    return scalars.by_kernel(Space(near, FALSE, FULL), FALSE) or by_combining(context, FALSE)


def from_contradiction(context: ProofContext, goal: Node) -> Inference | None:
    if not context.assumed or (step := _absurdity(context)) is None or goal is FALSE:
        return step if context.assumed else None
    return context.follows(goal, [context.proved(step)])
