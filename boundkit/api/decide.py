"""The scheduler: counterexamples and proofs are sought in turn, in growing slices of time."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from boundkit.explain import OUT_OF_TIME, established, left_open
from boundkit.kernel.certificate import (
    Statement,
    conditions_of,
    obligations,
    read,
    replay,
    write,
)
from boundkit.kernel.claims import Claim
from boundkit.kernel.errors import OutOfTime, Rejected, time_left, time_limit
from boundkit.kernel.goals import FALSE, Goal, links
from boundkit.kernel.terms import Term
from boundkit.prover.engine import Prover
from boundkit.prover.outcome import Outcome
from boundkit.prover.samples import sample
from boundkit.prover.schedule import strategies
from boundkit.prover.strategies.hints import Hints
from boundkit.refute import Candidate, admissible_points, counterexamples

Certificate = dict[str, Any]
# Each round: seconds for refuting, seconds for proving, and the detours that a proof may take.
ROUNDS = ((0, 0.9, 0), (0.25, 2.2, 1), (0.7, 4.5, 2), (1.5, 15, 4), (30, 1e9, 8))
SEARCH_SHARE = 0.8  # of the time; the rest is for replay
LEMMA_SHARE = 0.1  # on top of that, so that trying the user's lemmas takes nothing from the rest


class Search:
    def __init__(
        self, claim: Claim, lemmas: Sequence[Certificate], hint: Mapping[str, Term] | None
    ):
        self.claim, self.prover = claim, Prover(strategies)
        self.goals = [Goal(conditions_of(claim), link) for link in links(claim.relation)]
        self.deadline = time.monotonic() + time_left()
        self.candidates: Iterator[Candidate | None] = counterexamples(claim, self.deadline)
        self.suspects: list[Statement] = []  # seem true, but are not confirmed yet
        for link in range(len(self.goals)) if hint and set(hint) == set(claim.variables) else ():
            self.suspects.append(Statement(claim, "refuted", dict(hint or {}), link))
        self.lemmas = lemmas

    def take_hints(self, seconds: float) -> None:
        for statement, steps in map(read, self.lemmas):
            for link in links(statement.claim.relation) if statement.verdict == "proved" else ():
                self.prover.adopt(Goal(conditions_of(statement.claim), link), steps)
        self.prover.strategies = Hints(self.prover.strategies, seconds).strategies

    def confirm(self, statement: Statement, seconds: float) -> bool:
        return self.prover.attempt(partial(self.prover.all, obligations(statement)), 1, seconds)

    def refute(self, seconds: float, patience: float) -> Statement | None:
        for statement in self.suspects:
            if self.confirm(statement, patience):
                return statement
        until = time.monotonic() + seconds
        for candidate in self.candidates:
            if candidate:
                verdict = "refuted" if candidate.subterm is None else "undefined"
                link = candidate.link if candidate.subterm is None else None
                statement = Statement(self.claim, verdict, candidate.point, link, candidate.subterm)
                if self.confirm(statement, patience):
                    return statement
                self.suspects.append(statement)
            if time.monotonic() > until:
                break
        return None

    def prove(self, seconds: float) -> Statement | None:
        vacuous = Statement(self.claim, "vacuous", {})
        nowhere = not self.claim.variables or sample(self.goals[0].to(FALSE)).empty
        if self.claim.conditions and nowhere and self.confirm(vacuous, seconds / 2):
            return vacuous
        if self.prover.attempt(partial(self.prover.all, self.goals), 1, seconds):
            for point in admissible_points(self.claim, self.deadline):
                if self.confirm(proved := Statement(self.claim, "proved", point), seconds):
                    return proved
            if self.confirm(vacuous, seconds):
                return vacuous
        return None

    def run(self, lemma_seconds: float, *, refute: bool, prove: bool) -> Statement | None:
        for effort, (refuting, proving, detours) in enumerate(ROUNDS):
            self.prover.effort, self.prover.detours = effort, detours
            if self.lemmas and effort == 0:  # most claims do not need them, and never read them
                proving = min(proving, time_left() / 2)
            if self.lemmas and effort == 1:
                self.take_hints(lemma_seconds)
            found = self.refute(refuting if prove else 1e9, proving) if refute else None
            if found := found or (self.prove(proving) if prove else None):
                return found
        return None


def decide(
    claim: Claim,
    seconds: float,
    *,
    lemmas: Sequence[Certificate] = (),
    hint: Mapping[str, Term] | None = None,
    refute: bool = True,
    prove: bool = True,
) -> Outcome:
    """Search, then replay what was found. The deadline is soft: Z3 may overrun it.

    `lemmas` are certificates of proved claims, and `hint` is a point to try as a counterexample.
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 12_000))
    deadline, search, statement, trouble = time.monotonic() + seconds, None, None, None
    try:
        with time_limit(seconds * (SEARCH_SHARE + LEMMA_SHARE * bool(lemmas))):
            search = Search(claim, lemmas, hint)
            statement = search.run(seconds * LEMMA_SHARE, refute=refute, prove=prove)
    except OutOfTime:
        trouble = OUT_OF_TIME
    if search and statement:
        certificate = write(statement, search.prover.proof(obligations(statement)))
        try:
            return replay_outcome(certificate, deadline - time.monotonic())
        except OutOfTime:
            trouble = "an answer was found, but the time ran out while the kernel checked it"
            return Outcome("unknown", reason=trouble, advice="allow more time")
        except Rejected as error:
            trouble = f"the kernel rejected what the search found ({error})"
            return Outcome("unknown", reason=trouble, advice="please report this as a bug")
    if search is None:
        return Outcome("unknown", reason=trouble, advice="allow more time")
    if not (refute and prove):  # half a search is a step of some larger one
        return Outcome("unknown", reason=trouble or "every method failed")
    return left_open(claim, search.prover, trouble, search.suspects, deadline)


def replay_outcome(certificate: Certificate, seconds: float) -> Outcome:
    """What a certificate establishes. Raises Rejected or OutOfTime."""
    with time_limit(seconds):
        return established(replay(certificate, seconds), certificate)
