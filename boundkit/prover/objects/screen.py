"""Small models of the hypotheses, in doubles, which show false subgoals for what they are."""

from __future__ import annotations

from functools import cached_property

from boundkit.objects.nodes import Node, Sequent, node
from boundkit.refute.models import Sample, sample


class Screen:
    def __init__(self, sequent: Sequent) -> None:
        self.sequent = sequent

    @cached_property
    def models(self) -> Sample:
        return sample(self.sequent.hypotheses, self.sequent.conclusions)

    def passes(self, goal: Node, assumed: tuple[tuple[Node, bool], ...]) -> bool:
        """False if some model fails the goal. `assumed` says of each assumption of the proof
        whether it brought in a variable."""
        for statement, fixes in reversed(assumed):
            goal = (
                node("forall", goal, *statement.args) if fixes else node("implies", statement, goal)
            )
        models = self.models
        return not len(models) or bool(models.ignored) or not (models.values(goal) == 0).any()
