"""The search for a verdict: counterexamples and proofs are sought in turn, in growing rounds."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from boundkit.kernel.certificate import (
    Statement,
    Theorem,
    conditions_of,
    obligations,
    read,
    replay,
    write,
)
from boundkit.kernel.claims import Claim
from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import FALSE, Goal, Prop, links
from boundkit.kernel.rules import Step
from boundkit.kernel.terms import Term
from boundkit.kernel.work import MS, OutOfWork, work_done, work_left, work_limit
from boundkit.prover.classify import has_binder
from boundkit.prover.engine import Prover, Schedule
from boundkit.prover.samples import sample
from boundkit.prover.schedule import strategies
from boundkit.prover.strategies.hints import Hints
from boundkit.refute import Focus

Certificate = dict[str, Any]


class Round(NamedTuple):
    refuting: float  # the work for each half of the search
    proving: float
    detours: int  # that a proof may take


ROUNDS = (
    Round(0, 1_000 * MS, 0),
    Round(200 * MS, 2_000 * MS, 1),
    Round(500 * MS, 4_000 * MS, 2),
    Round(1_500 * MS, 15_000 * MS, 4),
    Round(math.inf, math.inf, 8),
)
LEMMA_SHARE = 0.125  # on top of the budget, so that trying lemmas takes nothing from the rest
WHOLE_SHARE = 0.5  # of the work so far, for a try with the conditions that were set aside
RECURSION_LIMIT = 12_000


class Found(NamedTuple):
    statement: Statement
    steps: list[tuple[Goal, Step]]


class Search:
    def __init__(
        self,
        focus: Focus,
        lemmas: Sequence[Certificate],
        hint: Mapping[str, Term] | None,
        schedule: Schedule,
    ) -> None:
        self.claim = claim = focus.whole
        self.focus, self.prover = focus, Prover(schedule)
        self.conditions, self.links = conditions_of(claim), links(claim.relation)
        self.candidates = focus.counterexamples()
        self.suspects: list[Statement] = []  # seem true, but are not confirmed yet
        if hint and set(hint) == set(claim.variables):
            for link in range(len(self.links)):
                self.suspects.append(Statement(claim, "refuted", dict(hint), link))
        self.lemmas = lemmas

    def take_lemmas(self, work: float) -> None:
        for statement, steps in map(read, self.lemmas):
            if statement.verdict == "proved":
                for link in links(statement.claim.relation):
                    self.prover.adopt(Goal(conditions_of(statement.claim), link), steps)
        self.prover.strategies = Hints(self.prover.strategies, work).strategies

    def confirm(self, statement: Statement, work: float) -> Found | None:
        goals = obligations(statement)
        shown = self.prover.attempt(partial(self.prover.all, goals), 1, work)
        return Found(statement, self.prover.proof(goals)) if shown else None

    def refute(self, work: float, confirming: float) -> Found | None:
        for statement in self.suspects:
            if found := self.confirm(statement, confirming):
                return found
        until = work_done() + work
        for candidate in self.candidates:
            if candidate:
                verdict = "refuted" if candidate.subterm is None else "undefined"
                link = candidate.link if candidate.subterm is None else None
                statement = Statement(self.claim, verdict, candidate.point, link, candidate.subterm)
                if found := self.confirm(statement, confirming):
                    return found
                self.suspects.append(statement)
            if work_done() >= until:
                break
        return None

    def _shows(self, claim: Claim, conclusions: Sequence[Prop], work: float) -> bool:
        """Prove these under the conditions of `claim`, and so under those of the whole claim."""
        prover, conditions = self.prover, conditions_of(claim)
        goals = [Goal(conditions, conclusion) for conclusion in conclusions]
        if not prover.attempt(partial(prover.all, goals), 1, work):
            return False
        if conditions != self.conditions:
            for goal in goals:
                # What is evident from a few conditions need not be from many, so it gets a step.
                prover.record(goal, Step("have", {"props": ()}), [goal])
        return True

    def _seems_vacuous(self, claim: Claim) -> bool:
        return not claim.variables or sample(Goal(conditions_of(claim), self.links[0])).empty

    def _vacuous(self, claim: Claim, work: float) -> Found | None:
        shown = self._shows(claim, [FALSE], work)
        return self.confirm(Statement(self.claim, "vacuous", {}), work) if shown else None

    def prove(self, claim: Claim, work: float) -> Found | None:
        """`claim` is the whole claim, or has fewer conditions."""
        if claim.conditions and self._seems_vacuous(claim):
            if found := self._vacuous(claim, work / 2):
                return found
        if not self._shows(claim, self.links, work):
            return None
        before = self.focus.claim
        for point in self.focus.admissible_points():
            if found := self.confirm(Statement(self.claim, "proved", point), work):
                return found
        if self.focus.claim is not before:
            return self.prove(self.focus.claim, work)
        return self._vacuous(before, work)

    def evident(self) -> Found | None:
        """A claim about numbers alone, which intervals mostly show at less cost than a probe."""
        if self.claim.variables or any(has_binder(link.term) for link in self.links):
            return None
        statement = Statement(self.claim, "proved", {})
        return Found(statement, []) if all(map(self.prover.knows, obligations(statement))) else None

    def run(self, lemma_work: float, *, refute: bool, prove: bool) -> Found | None:
        start = work_done()
        if prove and (found := self.evident()):
            return found
        for effort, (refuting, proving, detours) in enumerate(ROUNDS):
            self.prover.effort, self.prover.detours = effort, detours
            if self.lemmas and effort == 0:  # most claims do not need them, and never read them
                proving = min(proving, work_left() / 2)
            if self.lemmas and effort == 1:
                self.take_lemmas(lemma_work)
            if refute and (found := self.refute(refuting if prove else math.inf, proving)):
                return found
            if prove and (found := self.prove(self.focus.claim, proving)):
                return found
            if effort and self.focus.claim is not self.claim:  # a needless condition may still help
                share = min(WHOLE_SHARE * (work_done() - start), proving)
                if found := self.prove(self.claim, share):
                    return found
        return None


@dataclass(frozen=True)
class Answer:
    """What a search came to. There is a theorem only if the kernel replayed the certificate."""

    search: Search  # as it was left, for an account of why there is no theorem
    theorem: Theorem | None = None
    certificate: Certificate | None = None
    exhausted: bool = False  # the budget ran out, so that a larger one might do
    rejection: str | None = None  # the kernel's objection to what the search found, which is a bug

    @property
    def verdict(self) -> str:
        return "unknown" if self.theorem is None else self.theorem.verdict


def settle(
    claim: Claim,
    work: float,
    *,
    refute: bool = True,
    prove: bool = True,
    lemmas: Sequence[Certificate] = (),
    hint: Mapping[str, Term] | None = None,
    schedule: Schedule | None = None,
) -> Answer:
    """Search in this process with so many units of work, and replay what is found.

    `refute` and `prove` say which halves of the search to run. `lemmas` are certificates of proved
    claims, and `hint` is a point to try as a counterexample. `schedule` replaces the usual
    strategies. The replay is not taken from `work`, but an enclosing `work_limit` pays for all.

    >>> from boundkit.notation import parse
    >>> settle(parse("x/(1 + x) < 1 for x > 0"), 50 * MS, refute=False).verdict
    'proved'
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    # Without a counterexample, nothing would tell that a condition is needed.
    search = Search(Focus(claim, narrow=refute and prove), lemmas, hint, schedule or strategies)
    lemma_work = work * LEMMA_SHARE if lemmas else 0
    try:
        with work_limit(math.inf):  # one count, so that the replay finds the search's caches
            with work_limit(work + lemma_work):
                found = search.run(lemma_work, refute=refute, prove=prove)
            if found is None:
                return Answer(search)
            search.prover.memos.clear()  # they refer to the prover, which would be freed late
            certificate = write(*found)
            try:
                return Answer(search, replay(certificate), certificate)
            except Rejected as error:
                return Answer(search, rejection=str(error))
    except OutOfWork:
        return Answer(search, exhausted=True)
