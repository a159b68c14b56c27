"""The three things that can be asked about a link: for models, for a proof, and for a failure."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from boundkit.api import sequents
from boundkit.api.decide import decide
from boundkit.kernel.claims import Claim
from boundkit.kernel.work import OutOfWork, budget, work_limit
from boundkit.objects.nodes import FALSE, OO, ZERO, Node, Sequent, everything, node, subterms
from boundkit.objects.sorts import REAL
from boundkit.paper import mild
from boundkit.paper.questions import Question
from boundkit.paper.relevance import close, without_instances
from boundkit.paper.scalars import scalar_claim
from boundkit.prover import calculus
from boundkit.prover.counter_models import refute
from boundkit.prover.objects.sequents import search
from boundkit.prover.outcome import Outcome
from boundkit.refute.models import ModelSample, sample

# Shares of the budget. A paper asks thousands of questions, and most have no answer to be found.
LIKELY_PROOF = 0.28  # of a link that every model bears out
PROOF = 0.09
SCALAR_PROOF = 0.15
MODELS = 0.04
COUNTEREXAMPLE = 0.1
SAMPLES = 64
LEAST_DEFINED = 0.6  # the share of the models in which a link must have a value, to seem true
_INDICES = mild.COUNTS | {"s", "l"}

Established = tuple[Claim | Sequent, Outcome]


@dataclass
class Judgement:
    verdict: str
    results: list[Established] = field(default_factory=list)
    used: list[int] = field(default_factory=list)  # the places of premises
    conditions: str = ""  # mild ones, under which the link is proved
    edit: int | None = None  # its place among the link's `edits`
    detail: str = ""

    @property
    def notes(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "results"}


@dataclass(frozen=True)
class Proved:
    claim: Claim | Sequent
    outcome: Outcome
    used: frozenset[Node]
    missing: tuple[Node, ...] = ()  # denominators that had to be taken to be other than 0

    @property
    def result(self) -> Established:
        return self.claim, self.outcome


def fails(models: ModelSample, link: Node) -> bool:
    return bool((models.values(link) == 0).any())


def has_values(models: ModelSample, link: Node) -> bool:
    return bool((models.values(link) >= 0).any())


def seems_true(models: ModelSample, link: Node) -> bool:
    values = models.values(link)
    return bool(len(values) and not (values == 0).any() and (values == 1).mean() >= LEAST_DEFINED)


class Inquiry:
    def __init__(self, question: Question, timeout: float) -> None:
        self.question, self.link, self.timeout = question, question.link, timeout
        self.work = budget(timeout)
        self.positive = [*mild.positive(question.parameters), *question.signs]
        self.signs: dict[Node, Proved] = {}  # of defined letters
        self._models: dict[tuple[Node, ...], ModelSample] = {}
        self._has_searched_at_length = False
        self._identities = self._find_identities()

    def derive_signs(self) -> list[Node]:
        """That a defined letter is positive, where the premises prove it."""
        premises = self.question.premises
        given = [premise for premise in premises if premise not in self.question.with_role("claim")]
        equations = [p for p in given if p.op == "=" and p.args[0].is_variable]
        for letter in (p.args[0] for p in equations if p.args[0].sort == REAL):
            sign = node(">", letter, 0)
            if letter.symbol in self.link.free and sign not in premises:
                known = close(sign, given, equations)
                if seems_true(self.models(known, sign), sign):
                    if (proved := self.proof(sign, known, PROOF / 2)) and not proved.missing:
                        self.signs[sign] = proved
        self.positive = [sign for sign in self.positive if sign not in self.signs]
        return list(self.signs)

    def likely_share(self) -> float:
        """The share of work for a link that seems true. Only its first search is a long one."""
        share = PROOF if self._has_searched_at_length else LIKELY_PROOF
        self._has_searched_at_length = True
        return share

    def places(self, used: Iterable[Node]) -> list[int]:
        used = set(used)
        used.update(*(proved.used for sign, proved in self.signs.items() if sign in used))
        return [n for n, premise in enumerate(self.question.premises) if premise in used]

    def models(self, hypotheses: Sequence[Node], link: Node | None = None) -> ModelSample:
        """Sample points in doubles that meet the hypotheses, with the parameters positive."""
        key = (link or self.link, *hypotheses, *self.positive)
        if key not in self._models:
            self._models[key] = ModelSample(())
            with suppress(OutOfWork), work_limit(self.work * MODELS):
                self._models[key] = sample(
                    self.constraints(hypotheses), key[:1], SAMPLES, lenient=True
                )
        return self._models[key]

    def constraints(self, hypotheses: Sequence[Node]) -> list[Node]:
        return self.for_models([h for h in hypotheses if h not in self._identities])

    def _find_identities(self) -> set[Node]:
        """The earlier equations that hold anyway. A solver would only chase their rounding."""
        claims = self.question.with_role("claim")
        equations = [p for p in claims if p.op == "=" and p.args[0].free == p.args[1].free]
        given = [premise for premise in self.question.premises if premise not in claims]
        with suppress(OutOfWork), work_limit(self.work * MODELS):
            if equations:
                models = sample(self.for_models(given), equations, SAMPLES // 4, lenient=True)
                return {equation for equation in equations if seems_true(models, equation)}
        return set()

    def met(self, premises: Sequence[Node]) -> list[Node]:
        """Those of the premises that their models did not have to give up."""
        ignored, first = self.models(premises).ignored, self._first_index(premises)
        return [premise for premise in premises if _over_indices(premise, first) not in ignored]

    def _first_index(self, hypotheses: Sequence[Node]) -> int:
        terms = subterms(self.link, *hypotheses)
        return 0 if any(t.op in ("symbol", "range") and ZERO in t.args for t in terms) else 1

    def for_models(self, hypotheses: Sequence[Node]) -> list[Node]:
        """In a model, a sequence has its members at the integers from 0 or 1."""
        first = self._first_index(hypotheses)
        over_indices = (_over_indices(h, first) for h in without_instances(hypotheses))
        return list(dict.fromkeys([*over_indices, *self.positive]))

    def contradictory(self, premises: Sequence[Node]) -> bool:
        return search(Sequent((FALSE,), tuple(premises)), self.work * PROOF / 2) is not None

    def proof(self, link: Node, hypotheses: Sequence[Node], share: float) -> Proved | None:
        sequent, work = Sequent((link,), tuple(dict.fromkeys(hypotheses))), self.work * share
        if calculus.applies(sequent) and (found := calculus.prove(sequent, work, _by_laws)):
            return Proved(sequent, sequents.outcome_of(found), frozenset(sequent.hypotheses))
        proof = search(sequent, work, assume_defined=True)
        if proof is None or proof.verdict != "proved":
            return None
        given = proof.sequent.hypotheses
        missing = given[len(sequent.hypotheses) :]
        if not all(map(mild.is_denominator, missing)):
            return None
        used = frozenset(given[place] for place in proof.used)
        return Proved(proof.sequent, sequents.outcome_of(proof), used, missing)

    def scalar_proof(self, hypotheses: Sequence[Node]) -> Proved | None:
        """The scalar prover's whole search, for a hard link about numbers."""
        if (claim := scalar_claim(self.question, hypotheses)) is None:
            return None
        outcome = decide(claim, self.timeout * SCALAR_PROOF, refute=False)
        return (
            Proved(claim, outcome, frozenset(hypotheses)) if outcome.verdict == "proved" else None
        )

    def tidied(self, proved: Proved) -> Proved:
        """The same, without the premises that it does not need."""
        if isinstance(proved.claim, Claim):
            return proved
        (link,), hypotheses = proved.claim.conclusions, proved.claim.hypotheses
        if calculus.applies(proved.claim) and len(proved.used) == len(hypotheses):
            for unneeded in hypotheses:  # such a proof does not say what it used
                fewer = [h for h in hypotheses if h in proved.used and h is not unneeded]
                proved = self.proof(link, fewer, PROOF / 2) or proved
            return proved
        needed = [h for h in hypotheses if h in proved.used and h not in proved.missing]
        if len(needed) + len(proved.missing) == len(hypotheses):
            return proved
        again = self.proof(link, needed, LIKELY_PROOF)
        return again if again and set(again.missing) <= set(proved.missing) else proved

    def failure(self, hypotheses: Sequence[Node]) -> Established | None:
        """A point or a model that, by the kernel, meets the hypotheses and fails the link."""
        if claim := scalar_claim(self.question, [*hypotheses, *self.positive]):
            outcome = decide(claim, self.timeout * COUNTEREXAMPLE, prove=False)
            if outcome.verdict == "refuted":
                return claim, outcome
        sequent = Sequent((self.link,), tuple(self.for_models(hypotheses)))
        found = refute(sequent, self.work * COUNTEREXAMPLE)
        return (sequent, sequents.outcome_of(found)) if found else None


def _by_laws(sequent: Sequent, work: float) -> dict[str, Any] | None:
    found = search(sequent, work)
    return found.certificate if found and found.verdict == "proved" else None


def _over_indices(premise: Node, first: int) -> Node:
    if premise.op not in ("forall", "such_that"):
        return premise
    body, bound, domain = premise.args
    if domain is everything(REAL) and bound.symbol.name in _INDICES:
        domain = node("range", first, OO)
    return node(premise.op, _over_indices(body, first), bound, _over_indices(domain, first))
