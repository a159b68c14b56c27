"""The search's bookkeeping: what is proved, what has failed, and what an attempt may spend."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from boundkit.kernel.errors import Rejected
from boundkit.kernel.facts import FACTS
from boundkit.kernel.goals import Goal, Prop, Tends
from boundkit.kernel.known import Known
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.terms import Term
from boundkit.kernel.work import MS, OutOfWork, spend, work_left, work_limit
from boundkit.prover.classify import has_binder
from boundkit.prover.samples import CLOSER_LOOK, plausible, sample

Attempt = Callable[[], bool]
Options = Iterator["Attempt | Commit"]
Strategy = Callable[["Prover", Goal], Options]
Schedule = Callable[[Goal], Sequence[Strategy]]
MAX_DEPTH, MAX_SIZE = 60, 4_000  # goals inside one another, and nodes of a goal's term
SHARE = 0.75  # of the work left, for an attempt that may be a dead end
SIGN_SHARE = 0.4  # and for a sign that would let a law apply
LEAST_SLICE = 600 * MS  # shares of shares would leave a deep proof nothing
ASIDE_WORK, ASIDE_GROWTH = 60 * MS, 10  # in the first round, and the factor for each later one
_FACT_NAMES = {fact.goal: name for name, fact in FACTS.items()}


class Commit:
    """An attempt that loses nothing: it may spend all that is left, and no other is tried."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt


class Signs:
    """The signs that the laws may rely on under a goal's conditions, found on demand."""

    def __init__(self, prover: Prover, goal: Goal, *, search: bool = True) -> None:
        self.prover, self.goal, self.search = prover, goal, search
        self.used: dict[Prop, None] = {}
        self.lacking = False  # whether one that was asked for is not among them

    def __contains__(self, prop: object) -> bool:
        assert isinstance(prop, Prop)
        wanted = self.goal.to(prop)
        found = self.prover.knows(wanted)
        if not found and self.search and prop.kind != "integer":
            points = sample(wanted)
            if points.allows(prop) and (points.empty or points.sign(prop.term)):
                found = self.prover.attempt_aside(lambda: self.prover.prove(wanted), SIGN_SHARE)
        if found:
            self.used[prop] = None
        else:
            self.lacking = True
        return found


class Prover:
    """One search: the goals that are proved, with their steps, and those that have failed.

    `prove` runs the strategies on a goal. They build proofs from `by`, which applies one rule, and
    from the derived rules `via`, `evident`, `under`, `instance` and `split`. Each returns whether
    the goal is now proved, and searches for whichever of its premises is not proved yet.
    """

    def __init__(self, strategies: Schedule) -> None:
        self.strategies = strategies
        self.known = Known()
        self.steps: dict[Goal, tuple[Step, list[Goal]]] = {}  # each with the goals that it rests on
        self.proofs_of: dict[Prop | Tends, list[Goal]] = {}  # those goals, by their conclusion
        self.lemmas: list[Goal] = []  # the user's
        self.borrowed: dict[Goal, Sequence[tuple[Goal, Step]]] = {}  # their proofs
        self.parents: dict[Goal, Goal | None] = {}  # for which each goal was first searched
        self.stack: list[Goal] = []  # the goals being searched, outermost first
        self.memos: dict[object, dict[Any, Any]] = {}  # the tables of `memo.Memo`
        self.effort = 0  # the round, from 0: strategies try more in later ones
        self.detours = 0  # how many more failed attempts are allowed on the way to a goal
        self.opened = 0  # goals searched so far
        self.cut_short = 0  # failures so far that a limit caused, and that more effort might mend
        # For a goal and a round, the work and the detours with which it was tried.
        self._failed: dict[tuple[Goal, int], tuple[float, int]] = {}

    def knows(self, goal: Goal) -> bool:
        """Whether the goal is evident, or follows at once from one that is proved."""
        return self.known.reasons(goal) is not None

    def record(self, goal: Goal, step: Step, subgoals: list[Goal]) -> bool:
        """Note a step whose subgoals are known. Replay will check it."""
        if goal not in self.steps:
            self.steps[goal] = step, [r for g in subgoals for r in self.known.reasons(g) or ()]
            self.known.learn(goal)
            self.proofs_of.setdefault(goal.conclusion, []).append(goal)
        return True

    def attempt(self, attempt: Attempt, share: float = 1, most: float = math.inf) -> bool:
        """Run with a share of the work left. Running out of it is a failure like any other."""
        try:
            with work_limit(min(max(work_left() * share, LEAST_SLICE), most)):
                return attempt()
        except Rejected:
            return False
        except OutOfWork:
            self.cut_short += 1
            work_left()  # raises if it is an enclosing limit that was reached
            return False

    def attempt_aside(self, attempt: Attempt, share: float) -> bool:
        """For what would only simplify the goal. It gets little work in the early rounds."""
        return self.attempt(attempt, share, ASIDE_WORK * ASIDE_GROWTH**self.effort)

    def prove(self, goal: Goal) -> bool:
        """Search, unless the goal is known, seems false, or has failed with nearly as much."""
        if self.knows(goal):
            return True
        if goal in _FACT_NAMES:
            return self.by(goal, "fact", name=_FACT_NAMES[goal])
        if goal in self.stack or goal.conclusion.term.size > MAX_SIZE or not plausible(goal):
            return False
        if self._deserves_closer_look(goal) and not plausible(goal, CLOSER_LOOK):
            return False
        had, detours = self._failed.get((goal, self.effort), (0, -1))
        if len(self.stack) >= MAX_DEPTH or (work_left() < 2 * had and self.detours <= detours):
            self.cut_short += 1
            return False
        spend(100)
        self._failed[goal, self.effort] = work_left(), self.detours
        self.parents.setdefault(goal, self.stack[-1] if self.stack else None)
        self.stack.append(goal)
        self.opened += 1
        detours = self.detours
        try:
            return self._search(goal)
        finally:
            self.stack.pop()
            self.detours = detours

    def _deserves_closer_look(self, goal: Goal) -> bool:
        """A subgoal that failed in an earlier round is often false, in a region that a few points
        miss. The claim itself is the refuter's business, and sums are too dear at many points."""
        if not self.stack or not any((goal, e) in self._failed for e in range(self.effort)):
            return False
        return not any(has_binder(p.term) for p in (goal.conclusion, *goal.conditions))

    def _search(self, goal: Goal) -> bool:
        """Limited discrepancy: each attempt that gets some way and fails uses up a detour, here
        and below. So a wrong turn costs little, and the right one is never cut short."""
        for strategy in self.strategies(goal):
            spend(30 + goal.conclusion.term.size / 2)
            try:
                for option in strategy(self, goal):
                    if isinstance(option, Commit):
                        return self.attempt(option.attempt)
                    opened = self.opened
                    if self.attempt(option, SHARE):
                        return True
                    if self.opened > opened + 1:
                        self.detours -= 1
                    if self.detours < 0:
                        self.cut_short += 1
                        return False
            except (Rejected, ArithmeticError):  # the strategy met something too large
                continue
        return False

    def all(self, goals: Iterable[Goal]) -> bool:
        """Prove every goal, after a look at all of them for one that is plainly false."""
        left = [goal for goal in goals if not self.knows(goal)]
        return all(map(plausible, left)) and all(map(self.prove, left))

    def by(self, goal: Goal, rule: str, /, **arguments: Any) -> bool:
        """Apply a rule, and prove its subgoals. Prove first those that need a particular route."""
        if self.knows(goal):
            return True
        try:
            subgoals = apply(goal, Step(rule, arguments))
        except Rejected:
            return False
        if "signs" in arguments:
            arguments["signs"] = tuple(arguments["signs"].used)
        return self.all(subgoals) and self.record(goal, Step(rule, arguments), subgoals)

    def via(self, goal: Goal, term: Term) -> bool:
        """Prove the goal from the same conclusion about `term`, which has the same normal form.

        `x^2 - 2*x + 1 >= 0` goes via `(x - 1)^2`.
        """
        other = goal.to(goal.conclusion._replace(term=term))
        if other == goal:
            return self.knows(goal)
        if not self.prove(other):
            return False
        # The laws ask about many signs that the identity does not need.
        at_hand = Signs(self, goal, search=False)
        if self.by(goal, "rewrite", term=term, signs=at_hand):
            return True
        return at_hand.lacking and self.by(goal, "rewrite", term=term, signs=Signs(self, goal))

    def evident(self, goal: Goal, term: Term, props: Sequence[Prop]) -> bool:
        """Prove `props`. From them the conclusion must be evident, once rewritten as `term`.

        `x*y - x >= 0` is evident as `x*(y - 1)`, from `x >= 0` and `y - 1 >= 0`.
        """
        if not self.all(map(goal.to, props)):
            return False
        shaped = goal.to(Prop(goal.prop.kind, term))
        given = shaped.given(*props)
        if not (self.prove(given.to(Prop("defined", term))) and self.knows(given)):
            return False
        return self.by(shaped, "have", props=tuple(props)) and self.via(goal, term)

    def under(self, goal: Goal, conditions: Iterable[Prop], how: Attempt | None = None) -> bool:
        """Prove the conclusion under other conditions, which follow from the goal's.

        `how` proves that other goal, in place of a search. `x > 1, y > x` may give way to `y > 1`.
        """
        other = Goal(frozenset(conditions), goal.conclusion)
        if not (self.knows(other) or (how() if how else self.prove(other))):
            return False
        new = sorted(other.conditions - goal.conditions, key=lambda p: (p.term.key, p.kind))
        return self.by(goal, "have", props=tuple(new))

    def instance(self, goal: Goal, lemma: Goal, values: dict[str, Term]) -> bool:
        """Prove the goal as a lemma's conclusion at `values`, up to normal form."""
        shown = lemma.prop.substitute(values)
        premises = [goal.to(p.substitute(values)) for p in lemma.conditions]
        if not all(self.knows(g) or plausible(g) for g in premises):
            return False
        if not (self.prove(lemma) and self.by(goal.to(shown), "use", lemma=lemma, values=values)):
            return False
        return self.knows(goal) or self.via(goal, shown.term)

    def split(self, goal: Goal, prop: Prop) -> bool:
        """Prove the goal where a sign holds, and where it does not."""
        return self.by(goal, "split", prop=prop)

    def adopt(self, lemma: Goal, steps: Sequence[tuple[Goal, Step]]) -> None:
        """Take a lemma on trust. Its steps join only a proof that rests on it."""
        self.lemmas.append(lemma)
        if not self.knows(lemma):
            self.borrowed[lemma] = steps
            # The steps may only imply the lemma, and what follows from it need not from them.
            self.record(lemma, Step("have", {"props": ()}), [])

    def proof(self, goals: Iterable[Goal]) -> list[tuple[Goal, Step]]:
        """The steps that these known goals rest on, in the order they were found."""
        needed: set[Goal] = set()
        todo = [reason for goal in goals for reason in self.known.reasons(goal) or ()]
        while todo:
            if (goal := todo.pop()) not in needed:
                needed.add(goal)
                todo += self.steps[goal][1]
        found: dict[Goal, Step] = {}
        for goal, (step, _) in self.steps.items():
            if goal in needed:
                for entry in (*self.borrowed.get(goal, ()), (goal, step)):
                    found.setdefault(*entry)
        return list(found.items())
