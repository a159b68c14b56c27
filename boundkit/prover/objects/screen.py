"""Small models of the hypotheses, in doubles, which show false subgoals for what they are."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from boundkit.kernel.work import MS, OutOfWork, work_left, work_limit
from boundkit.objects.naming import is_scalar
from boundkit.objects.nodes import Node, Sequent, node
from boundkit.objects.normal.algebra import gap
from boundkit.refute.models import Sample, sample

SAMPLING = 60 * MS  # at most; models of smooth and convex functions take longer
# A model meets its hypotheses only nearly, so that it must fail a goal by this share of its sides.
MARGIN = Fraction(1, 1_000)


def _relaxed(goal: Node) -> Node:
    if not is_scalar(goal) or goal.op == "!=":
        return goal
    kind, difference = gap(goal)
    room = MARGIN * (node("abs", goal.args[0]) + node("abs", goal.args[1]) + MARGIN)
    return node("<=", node("abs", difference) if kind == "=" else -difference, room)


class Screen:
    def __init__(self, sequent: Sequent) -> None:
        self.sequent = sequent

    @cached_property
    def models(self) -> Sample | None:
        if {"smooth", "forall"} <= {hypothesis.op for hypothesis in self.sequent.hypotheses}:
            return None  # a model meets a bound for all values only at the points that it looks at
        with suppress(OutOfWork), work_limit(SAMPLING):
            found = sample(self.sequent.hypotheses, self.sequent.conclusions)
            return found if len(found) and not found.ignored else None
        work_left()
        return None

    @property
    def is_ready(self) -> bool:
        """Whether the models have been paid for."""
        return "models" in vars(self)

    def passes(self, goal: Node, assumed: tuple[tuple[Node, bool], ...]) -> bool:
        """False if some model fails the goal. `assumed` says of each assumption of the proof
        whether it brought in a variable."""
        if self.models is None:
            return True
        goal = _relaxed(goal)
        for statement, fixes in reversed(assumed):
            goal = (
                node("forall", goal, *statement.args) if fixes else node("implies", statement, goal)
            )
        return not (self.models.values(goal) == 0).any()
