"""Bringing into force the statements that a sentence supposes by citing them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from boundkit.paper import citations
from boundkit.paper.assertions import Assertion
from boundkit.paper.outline import StatedTheorem
from boundkit.paper.passages import Said
from boundkit.paper.scope import Scope
from boundkit.paper.theorem_index import TheoremIndex


class CitedHypotheses:
    def __init__(self, scope: Scope, index: TheoremIndex) -> None:
        self.scope, self.index = scope, index
        self.assumptions: list[list[Assertion]] = []  # of each such environment
        self.supposed: list[Assertion] = []  # by the last "suppose that (3) holds" of a proof

    def in_statement(self, said: Said, theorem: StatedTheorem | None) -> None:
        if theorem:
            self.set_aside_assumptions(said, theorem)
        for label in citations.supposed_settings(said):
            if other := self.index.by_label.get(label):
                for fact in other.hypotheses:
                    self.scope.add(replace(fact))
        self.suppose(citations.supposed_statements(said, in_statement=True))

    def elsewhere(self, said: Said) -> None:
        """Each takes the place of the last, as in the parts of a proof of equivalence."""
        if labels := citations.supposed_statements(said, in_statement=False):
            self.scope.hide(self.supposed)
            self.supposed = self.suppose(labels)

    def suppose(self, labels: Sequence[str]) -> list[Assertion]:
        return [
            self.scope.add(_as_hypothesis(fact))
            for fact in self.scope.cited(labels)
            if fact.says_something and not fact.hedged and not _is_condition(fact)
        ]

    def set_aside_assumptions(self, said: Said, theorem: StatedTheorem) -> None:
        """A theorem that names its assumptions does not make the paper's others."""
        cited = set(self.scope.cited(said.references))
        named = [n for n, facts in enumerate(self.assumptions) if not cited.isdisjoint(facts)]
        if named and citations.names_a_run(said):
            named = [*range(named[0], named[-1] + 1)]
        if named and not theorem.set_aside:
            others = (facts for n, facts in enumerate(self.assumptions) if n not in named)
            theorem.set_aside = {f for facts in others for f in facts if f.role != "definition"}
            theorem.complete &= not theorem.set_aside
            self.scope.hide(theorem.set_aside)


def _as_hypothesis(cited: Assertion) -> Assertion:
    if cited.role != "claim":
        return replace(cited)
    return replace(cited, role="hypothesis", opener="suppose", subjects=frozenset(), step=None)


def _is_condition(fact: Assertion) -> bool:
    """Whether it only limits a display, as the "for all x" beside an inequality does."""
    return fact.role == "hypothesis" and fact.opener in ("for", "if")
