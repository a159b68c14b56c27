"""The goals proved so far, and what follows from them with no further step."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from boundkit.kernel.context import context
from boundkit.kernel.functions import definition
from boundkit.kernel.goals import IMPLIES, Goal, Prop, Tends, defined
from boundkit.kernel.terms import BINDERS
from boundkit.kernel.work import spend

Reasons = tuple[Goal, ...]


class Known:
    def __init__(self) -> None:
        self._proved: dict[Prop | Tends, list[Goal]] = defaultdict(list)
        self._settled: dict[Goal, Reasons] = {}

    def learn(self, goal: Goal) -> None:
        claim = goal.conclusion
        if isinstance(claim, Tends):
            self._proved[claim].append(goal)
        else:
            for kind in IMPLIES[claim.kind]:
                self._proved[Prop(kind, claim.term)].append(goal)

    def reasons(self, goal: Goal) -> Reasons | None:
        """The proved goals from which this one follows at once, or None if it does not."""
        if (found := self._settled.get(goal)) is None and (found := self._find(goal)) is not None:
            self._settled[goal] = found
        return found

    def _all(self, goal: Goal, props: Iterable[Prop]) -> Reasons | None:
        found: dict[Goal, None] = {}
        for prop in props:
            if (reasons := self.reasons(goal.to(prop))) is None:
                return None
            found.update(dict.fromkeys(reasons))
        return tuple(found)

    def _find(self, goal: Goal) -> Reasons | None:
        spend(20)
        known, claim = context(goal.conditions), goal.conclusion
        if known.absurd or (isinstance(claim, Prop) and known.shows(claim)):
            return ()
        # A goal that was proved on more points holds on fewer.
        for earlier in self._proved.get(claim, ()):
            if all(map(known.shows, earlier.conditions - goal.conditions)):
                return (earlier,)
        if isinstance(claim, Tends) or not known.suggests(claim):
            return None
        if claim.kind != "defined":
            return self.reasons(goal.to(defined(claim.term)))
        # Failures are not remembered, so a part that fails must not be tried again in each case.
        if claim.term.op in BINDERS or self._all(goal, map(defined, claim.term.args)) is None:
            return None
        for case in definition(claim.term):
            if (found := self._all(goal, case)) is not None:
                return found
        return None
