"""Small models of the hypotheses, in doubles, which show false subgoals for what they are."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from boundkit.kernel.work import MS, OutOfWork, work_left, work_limit
from boundkit.objects.naming import is_scalar
from boundkit.objects.nodes import Node, Sequent, node
from boundkit.objects.normal.algebra import gap
from boundkit.refute.models import ModelSample, sample

SAMPLING = 60 * MS  # at most; models of smooth and convex functions take longer
MODELS = 24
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
        self.models: ModelSample | None = None  # once they have been found and paid for
        hypotheses = {hypothesis.op for hypothesis in sequent.hypotheses}
        # A model meets a bound for all values only at the points that it looks at.
        self._hopeless = {"smooth", "forall"} <= hypotheses

    def _sample(self) -> None:
        """With less work than it may take, this would only spend the one attempt."""
        if self.models is None and not self._hopeless and work_left() >= SAMPLING:
            self._hopeless = True
            with suppress(OutOfWork), work_limit(SAMPLING):
                found = sample(self.sequent.hypotheses, self.sequent.conclusions, MODELS)
                self.models = found if len(found) and not found.ignored else None

    def passes(self, goal: Node, assumed: tuple[tuple[Node, bool], ...]) -> bool:
        """False if some model fails the goal. `assumed` says of each assumption of the proof
        whether it brought in a variable."""
        self._sample()
        if self.models is None:
            return True
        goal = _relaxed(goal)
        for statement, fixes in reversed(assumed):
            goal = (
                node("forall", goal, *statement.args) if fixes else node("implies", statement, goal)
            )
        return not (self.models.values(goal) == 0).any()
