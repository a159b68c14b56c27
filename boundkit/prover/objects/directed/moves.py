"""The search: estimates that bring the sides together, and then a way inside what is left."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, product

from boundkit.objects.binding import renamed
from boundkit.objects.nodes import FALSE, TRUE, Node, node
from boundkit.objects.normal import algebra_for
from boundkit.objects.rules import Inference
from boundkit.prover.objects.context import (
    DIRECTED,
    GROUND,
    INSTANCES,
    UNUSABLE,
    Established,
    ProofContext,
    within,
)
from boundkit.prover.objects.directed import events, inside
from boundkit.prover.objects.directed.estimates import Aim, features
from boundkit.prover.objects.directed.monotony import added_up, bounds, by_combining
from boundkit.prover.objects.directed.stated import sides_of
from boundkit.prover.objects.space import is_explicit_real

MAX_EXPANDED, MAX_CHAIN, MAX_FINISHED, MAX_CHILDREN = 8, 6, 3, 12
ESTIMATING_SHARE, STATE_SHARE, MOVE_SHARE = 0.6, 0.7, 0.8
PLAIN_SHARE, ALIKE_SHARE = 0.85, 0.9
ESTIMATE_COST = 1.5
MAX_DETOUR = 3  # by which an estimate may add to the distance
Finish = Callable[[ProofContext, Node], "Inference | None"]


@dataclass(frozen=True)
class _State:
    """A relation from which the goal follows by adding these facts.

    Its distance counts the letters and operations that are on one side only.
    """

    relation: Node
    facts: tuple[Established, ...]
    distance: int

    @property
    def rank(self) -> tuple[int, int]:
        return self.distance, len(self.facts)

    @property
    def promise(self) -> tuple[bool, float]:
        """Combining is dear, so an estimate must gain more than this to come before the goal."""
        explicit = all(map(is_explicit_real, self.relation.args))
        return not explicit, self.distance + ESTIMATE_COST * len(self.facts)

    @property
    def failed(self) -> bool:
        return any(fact.failed for fact in self.facts)


def _truth(relation: Node) -> Node:
    with suppress(*UNUSABLE):
        return algebra_for(()).normal(relation)
    return relation


def _vanishing(relation: Node) -> int:
    return sum(not algebra_for(()).form(side) for side in relation.args)


def _state(relation: Node, facts: tuple[Established, ...] = ()) -> _State:
    left, right = map(features, relation.args)
    return _State(relation, facts, len(left ^ right))


def _children(context: ProofContext, state: _State) -> Iterator[_State]:
    op = state.relation.op
    for place, (term, other, side) in enumerate(sides_of(state.relation)):
        for bound in islice(bounds(context, term, side, Aim(context, other)), MAX_CHILDREN):
            sides = (other, bound.value) if place else (bound.value, other)
            yield _state(node(op, *sides), (*state.facts, bound.fact))


def _estimated(context: ProofContext, goal: Node, found: dict[Node, _State]) -> Inference | None:
    """Adds what estimates lead to, from the nearest on. One that is evident ends the search."""
    waiting = list(found.values())
    for _ in range(MAX_EXPANDED):
        if not (waiting := [state for state in waiting if not state.failed]):
            break
        waiting.remove(state := min(waiting, key=lambda s: s.rank))
        for child in _children(context, state):
            if (
                key := renamed(child.relation)
            ) in found or child.distance > state.distance + MAX_DETOUR:
                continue
            if (truth := _truth(child.relation)) is TRUE:
                if step := within(MOVE_SHARE, partial(_through, context, goal, child, _plainly)):
                    return step
            elif truth is not FALSE and _vanishing(child.relation) <= _vanishing(goal):
                found[key] = child
                waiting += [child] if len(child.facts) < MAX_CHAIN else []
    return None


def _plainly(context: ProofContext, relation: Node) -> Inference | None:
    """By normal forms, by like parts of the two sides, or by the facts about its own letters."""
    if _truth(relation) is TRUE:
        return context.follows(relation, [])
    step = within(ALIKE_SHARE, partial(inside.by_like_parts, context, relation))
    return step or context.narrowed(relation).prove(relation, INSTANCES)


def _from_inside(context: ProofContext, relation: Node) -> Inference | None:
    for move in inside.moves(context.narrowed(relation), relation):
        if step := within(ALIKE_SHARE, move):
            return step
    return None


def _through(context: ProofContext, goal: Node, state: _State, finish: Finish) -> Inference | None:
    if state.failed or (step := finish(context, state.relation)) is None:
        return None
    if not state.facts:
        return step
    if not all(fact.step() for fact in state.facts):
        return None
    rest = Established(state.relation, lambda: step)
    return added_up(context, goal, [rest], *([fact] for fact in state.facts))


def prove_relation(context: ProofContext, goal: Node) -> Inference | None:
    if goal.op in (">", ">="):
        turned = context.guess(node(goal.op.replace(">", "<"), *goal.args[::-1]), DIRECTED)
        return turned.step() and context.follows(goal, [turned])
    if (truth := _truth(goal)) is FALSE:
        return events.from_contradiction(context, goal)
    if truth is TRUE:
        return context.follows(goal, [])
    if (event := events.first_indicated(goal)) is not None:
        return events.by_cases(context, goal, event)
    if step := context.narrowed(goal).prove(goal, GROUND):
        return step
    if context.screen.models and not context.seems_true(goal):
        return None
    start = _state(goal)
    found = {renamed(goal): start}
    if step := within(ESTIMATING_SHARE, partial(_estimated, context, goal, found)):
        return step
    near = (s for s in found.values() if not s.failed and s.distance <= start.distance)
    ranked = sorted(near, key=lambda state: state.rank)
    states = list(dict.fromkeys([*ranked[:MAX_FINISHED], start]))
    for finish, state in product((_plainly, _from_inside), states):
        if step := within(PLAIN_SHARE, partial(_through, context, goal, state, finish)):
            return step
    states.sort(key=lambda state: state.promise)
    for state in states:
        share = 1 if state is states[-1] else STATE_SHARE
        if step := within(share, partial(_through, context, goal, state, by_combining)):
            return step
    return None
