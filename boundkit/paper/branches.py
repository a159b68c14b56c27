r"""The branches of an undecided `\if`, of which a reader sees only one.

What a branch supposes, defines or claims ends with it, unless every branch says the same.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from boundkit.paper.assertions import Assertion
from boundkit.paper.blocks import Branch
from boundkit.paper.outline import StatedTheorem
from boundkit.paper.scope import Scope, ScopeFrame
from boundkit.paper.theorem_index import TheoremIndex


@dataclass
class _Conditional:
    start: int  # the order of the last fact before it
    frame: ScopeFrame
    hidden: set[Assertion]  # in that frame, before it
    renewed: dict[str, int]  # likewise
    theorem: StatedTheorem | None  # that a proof in any branch would be of
    earlier: list[list[Assertion]] = field(default_factory=list)  # the facts of each past branch
    ended: set[Assertion] = field(default_factory=set)  # the older facts that those branches hid
    afresh: dict[str, int] = field(default_factory=dict)  # the letters that they renewed


class Branches:
    def __init__(self, scope: Scope, index: TheoremIndex) -> None:
        self.scope, self.index = scope, index
        self.open: list[_Conditional] = []

    def follow(self, branch: Branch) -> None:
        if branch.mark == "if":
            frame = self.scope.frames[-1]
            self.open.append(
                _Conditional(
                    self.scope.count, frame, set(frame.hidden), dict(frame.renewed), self.index.last
                )
            )
        elif self.open and branch.mark == "else":
            self.start_another(self.open[-1])
        elif self.open:
            self.join(self.open.pop(), branch)

    def start_another(self, conditional: _Conditional) -> None:
        conditional.earlier.append(own := self.scope.since(conditional.start))
        for fact in own:
            fact.withdrawn = True
        conditional.ended |= conditional.frame.hidden
        conditional.afresh |= conditional.frame.renewed
        conditional.frame.hidden = set(conditional.hidden)
        conditional.frame.renewed = dict(conditional.renewed)
        self.index.last = conditional.theorem

    def join(self, conditional: _Conditional, end: Branch) -> None:
        last, earlier = self.scope.since(conditional.start), conditional.earlier
        contents = [set(map(_content, facts)) for facts in (last, *earlier)]
        shared = set.intersection(*contents) if earlier else set()
        lost = [f for facts in (last, *earlier) for f in facts if _content(f) not in shared]
        for fact in lost:
            fact.withdrawn = True
        conditional.frame.hidden |= conditional.ended
        for member, order in conditional.afresh.items():
            conditional.frame.renewed[member] = max(order, conditional.frame.renewed.get(member, 0))
        if earlier and self.index.last is not conditional.theorem:
            self.index.last = None  # a proof that follows is of each version of the theorem
        # The text goes on under one branch's hypotheses, and so its links may well need those.
        self.scope.frames[-1].doubted.update(lost)
        if any(fact.role != "claim" and fact.says_something for fact in lost):
            self.scope.suppose_unread(end.place)


def _content(fact: Assertion) -> Hashable:
    return fact.expr, fact.role, tuple(condition.expr for condition in fact.conditions)
