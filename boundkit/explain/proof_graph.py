"""The replayed steps as a graph: which step settled a goal, skipping those not worth a line."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from boundkit.kernel.certificate import Theorem
from boundkit.kernel.context import context
from boundkit.kernel.goals import SIGNS, Goal, Prop, Tends, ordered
from boundkit.kernel.terms import ZERO, Term
from boundkit.prover.classify import has_binder, is_algebraic

FEW_BRANCHES, MOST_BRANCHES = 12, 1_000


class Use(NamedTuple):
    """A replayed step."""

    goal: Goal
    rule: str
    given: Mapping[str, Any]
    subgoals: list[Goal]


def signs(goals: Iterable[Goal]) -> list[Goal]:
    """Those that assert a sign, in an order that is the same in every process."""
    found = {g.prop: g for g in goals if isinstance(g.conclusion, Prop) and g.prop.kind in SIGNS}
    return [found[prop] for prop in ordered(found)]


def _is_squared(first: Term, second: Term) -> bool:
    """Whether they are a^2 - b^2 and a - b."""
    return second.op == "sub" and first is second.args[0] ** 2 - second.args[1] ** 2


class Steps:
    def __init__(self, theorem: Theorem) -> None:
        self.known = theorem.known
        self._cores: dict[Goal, Use | None] = {}
        self.uses: dict[Goal, Use] = {}
        for (goal, step), subgoals in zip(theorem.steps, theorem.subgoals, strict=True):
            self.uses.setdefault(goal, Use(goal, step.rule, step.arguments, subgoals))

    def step(self, goal: Goal) -> Use | None:
        """The step that settled the goal, or None if it is evident."""
        known, claim = context(goal.conditions), goal.conclusion
        if known.absurd or (isinstance(claim, Prop) and known.suggests(claim)):
            return None
        reasons = self.known.reasons(goal)
        return self.uses[reasons[0]] if reasons else None

    def core(self, goal: Goal) -> Use | None:
        """The first step that is more than bookkeeping, if there is one."""
        if goal not in self._cores:
            use = self.step(goal)
            self._cores[goal] = self.core(use.subgoals[-1]) if use and self._is_silent(use) else use
        return self._cores[goal]

    def _is_silent(self, use: Use) -> bool:
        if use.rule == "have":
            return not any(map(self.core, signs(use.subgoals[:-1])))
        if use.rule == "replace":
            return use.given["old"].op in ("abs", "min", "max") and not self.core(use.subgoals[0])
        return use.rule in ("rewrite", "proper", "inside")

    def is_routine(self, goal: Goal) -> bool:
        """Whether it only restates the conditions."""
        use = self.core(goal)
        if use and use.rule == "arithmetic":
            return all(self.source(lemma)[0] == "keeps" for lemma, _ in use.given["instances"])
        if use and use.rule == "use" and self.source(use.given["lemma"]) == ("shows", "square"):
            return False
        return bool(use and "lines" in use.given) or is_algebraic(goal.prop.term)

    def branches(self, use: Use) -> list[tuple[frozenset[Prop], Goal]]:
        """The cases that can occur, with nested ones laid side by side."""
        found: list[tuple[frozenset[Prop], Goal]] = []
        todo = [(g.conditions - use.goal.conditions, g) for g in use.subgoals[:0:-1]]
        while todo:
            props, goal = todo.pop()
            inner = self.core(goal)
            if inner and inner.rule == "split" and len(found) + len(todo) < MOST_BRANCHES:
                added = ((g.conditions - inner.goal.conditions, g) for g in inner.subgoals[:0:-1])
                todo += [(props | new, g) for new, g in added]
            elif not context(goal.conditions).absurd:
                found.append((props, goal))
        if len(found) > FEW_BRANCHES:
            return found
        # An inner split may have been made for a wider region.
        return [case for case in found if not context(use.goal.conditions | case[0]).absurd]

    def source(self, lemma: Goal) -> tuple[str, str]:
        """("fact", its name), ("shows" or "keeps", the monotone function), or ("lemma", "")."""
        use = self.core(lemma)
        if use and use.rule == "fact":
            function, _, rest = use.given["name"].partition(" ")
            verb = rest.partition(" ")[0]
            return (verb, function) if verb in ("shows", "keeps") else ("fact", use.given["name"])
        kind, term = lemma.prop
        for given in (p.term for p in lemma.conditions if p.kind == kind):
            if _is_squared(term, given) or _is_squared(given, term):
                return "shows", "square"
        return "lemma", ""

    def is_glue(self, lemma: Goal, values: Mapping[str, Term]) -> bool:
        """Whether the lemma only does arithmetic on the bounds of some sums or integrals."""
        use = self.core(lemma)
        routine = not use or use.rule == "enclose" or self.is_routine(lemma)
        return routine and any(map(has_binder, values.values()))

    def vanishes(self, goal: Goal) -> bool:
        use = self.step(goal)
        return bool(use and use.rule == "rewrite" and use.given["term"] is ZERO)

    def limit_rules(self, goal: Goal) -> set[str]:
        """The rules by which a limit was found."""
        seen, todo = {}, [goal]
        while todo:
            if (use := self.step(todo.pop())) and use.goal not in seen:
                seen[use.goal] = use.rule
                todo += [g for g in use.subgoals if isinstance(g.conclusion, Tends)]
        return set(seen.values())
