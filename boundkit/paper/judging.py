"""The verdict on one link. This runs in the worker, and counts its work.

Models in doubles only steer it: "proved", "holds if" and "suspect" each rest on a certificate.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from boundkit.api import sequents
from boundkit.api.decide import decide
from boundkit.kernel.claims import Claim
from boundkit.kernel.work import OutOfWork, budget, work_limit
from boundkit.notation.meaning.reading import is_atom
from boundkit.objects.binding import bind, is_random
from boundkit.objects.nodes import (
    FALSE,
    OO,
    RELATIONS,
    Node,
    Sequent,
    Symbol,
    everything,
    node,
    rebuilt,
    subterms,
)
from boundkit.objects.sorts import BINDER_RULES, REAL
from boundkit.paper import mild
from boundkit.paper.edits import edits
from boundkit.paper.questions import Question
from boundkit.paper.relevance import close
from boundkit.paper.scalars import scalar_claim
from boundkit.prover import calculus
from boundkit.prover.counter_models import refute
from boundkit.prover.objects.sequents import search
from boundkit.prover.outcome import Outcome
from boundkit.refute.models import Sample, sample, tight

# Shares of the budget. A paper asks thousands of questions, and most have no answer to be found.
PROOF, LIKELY_PROOF, MODELS, COUNTEREXAMPLE, SCREENING = 0.08, 0.25, 0.1, 0.1, 0.1
SAMPLES = 64
EDITS_TRIED = 3
LEAST_DEFINED = 0.6  # the share of the models in which an edited link must have a value


@dataclass
class Judgement:
    verdict: str
    results: list[tuple[Claim | Sequent, Outcome]] = field(default_factory=list)
    used: list[int] = field(default_factory=list)  # the places of premises
    conditions: str = ""  # mild ones, under which the link is proved
    edit: int | None = None  # its place among the link's `edits`
    detail: str = ""

    @property
    def notes(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "results"}


@dataclass(frozen=True)
class _Proved:
    sequent: Claim | Sequent
    outcome: Outcome
    used: frozenset[Node]
    missing: tuple[Node, ...]  # what had to be assumed for the link to be defined


def judge(question: Question, timeout: float) -> Judgement:
    with work_limit(math.inf):
        return _Case(question, timeout).judgement()


class _Case:
    def __init__(self, question: Question, timeout: float) -> None:
        self.question, self.link, self.timeout = question, question.link, timeout
        self.work = budget(timeout)
        self.premises = list(question.premises)
        self.positive = mild.positive(question.parameters)

    def judgement(self) -> Judgement:
        if found := self.by_the_kernel():
            return found
        few = close(self.link, self.premises, self.question.with_role("definition", "let"))
        models = fallback = self.models(self.positive, few)
        if len(few) < len(self.premises):
            if len(models) and (found := self.proved_if_likely(models, few)):
                return found
            models = self.models(self.positive)
        if not len(models) or self.is_saved_by_a_contradiction(models):
            models = self.without_contradictions()
        if found := self.proved_if_likely(models, self.premises):
            return found
        if not len(models) and (fallback.values(self.link) == 0).any():
            return Judgement("unknown", detail="it was not proved, and no model meets its premises")
        values = models.values(self.link)
        fails = bool((values == 0).any())
        rescued = False
        if fails or np.isnan(values).any():
            for conditions in self.rescues(models):
                rescued = True
                if found := self.proved([*self.positive, *conditions], PROOF):
                    return found
        if not fails:
            return self.without_small_failure()
        if not rescued and self.question.asserted and (found := self.suspect(models)):
            return found
        return Judgement(
            "needs assumptions", detail="it does not seem to follow from what was read"
        )

    def proved_if_likely(self, models: Sample, premises: Sequence[Node]) -> Judgement | None:
        values = models.values(self.link)
        if (values == 0).any() and not models.ignored:
            return None
        likely = len(models) and (values == 1).mean() > LEAST_DEFINED
        found = self.proved([], LIKELY_PROOF if likely else PROOF, premises)
        return found or (self.proved(self.positive, PROOF, premises) if self.positive else None)

    def by_the_kernel(self) -> Judgement | None:
        """With no letters, or only those whose ranges the user gave, a failure is certain."""
        question = self.question
        if self.link.free and not question.stated_by_user:
            return None
        if (claim := scalar_claim(self.question, self.question.with_role("assume", "let"))) is None:
            return None
        outcome = decide(claim, self.timeout)
        used = [
            n
            for n, role in enumerate(question.roles)
            if role in ("assume", "let") and self.link.free
        ]
        if (
            outcome.verdict == "proved"
            and self.link.free
            and (
                tidy := self.proved(
                    [], PROOF, self.question.with_role("assume", "let", "understood")
                )
            )
        ):
            return (
                tidy
                if tidy.verdict == "proved" and len(tidy.used) < len(used)
                else Judgement("proved", [(claim, outcome)], used)
            )
        if outcome.verdict in ("refuted", "undefined"):
            if self.link.free and self.question.with_role("hypothesis", "definition", "claim"):
                return self.refuted_with_the_prose()
            if excuse := self.excuse():
                return Judgement("not checked", detail=excuse)
        return Judgement(outcome.verdict, [(claim, outcome)], used, detail=outcome.reason or "")

    def refuted_with_the_prose(self) -> Judgement | None:
        """The paper's own hypotheses may rule out the point that the user's alone allow."""
        given = self.question.with_role("assume", "let", "hypothesis", "definition")
        if (
            self.question.asserted
            and not self.excuse()
            and (claim := scalar_claim(self.question, given))
        ):
            outcome = decide(claim, self.timeout * LIKELY_PROOF, prove=False)
            if outcome.verdict in ("refuted", "undefined") and not self.proved([], PROOF):
                used = [n for n, premise in enumerate(self.question.premises) if premise in given]
                return Judgement(outcome.verdict, [(claim, outcome)], used)
        return None

    def excuse(self) -> str:
        """Why a link that fails as it was read may still be what its author meant."""
        question, link = self.question, self.link
        if not question.asserted:
            return "it fails as written, but the text does not assert it"
        if question.decimals is not None and link.op == "=":
            gap = node(
                "<", node("abs", link.args[0] - link.args[1]), Fraction(1, 10**question.decimals)
            )
            if self.seems_true(gap, self.premises):
                return "it is right to its last digit"
        if question.natural_logarithms:
            link, *premises = _to_base_two([link, *self.premises], question.natural_logarithms)
            if self.seems_true(link, premises):
                return "it holds with logarithms to base 2, and the paper states no base"
        return ""

    def seems_true(self, link: Node, premises: Sequence[Node]) -> bool:
        values = self.models(self.positive, premises, link).values(link)
        return bool((values == 1).any() and not (values == 0).any())

    def models(
        self,
        conditions: Sequence[Node],
        premises: Sequence[Node] | None = None,
        link: Node | None = None,
    ) -> Sample:
        premises = self.premises if premises is None else premises
        with suppress(OutOfWork), work_limit(self.work * MODELS):
            return sample(
                [*map(_over_indices, premises), *conditions], [link or self.link], SAMPLES
            )
        return Sample(())

    def is_saved_by_a_contradiction(self, models: Sample) -> bool:
        """Rounding can let models meet premises that contradict each other, at an open end."""
        claims = self.question.with_role("claim")
        if not (claims and self.question.self_contained) or (models.values(self.link) == 0).any():
            return False
        given = [premise for premise in self.premises if premise not in claims]
        fails_alone = (self.models(self.positive, given).values(self.link) == 0).any()
        return bool(fails_alone) and self.contradictory(self.premises)

    def without_contradictions(self) -> Sample:
        """Leave out the earlier claims that cannot be true here."""
        if (
            self.positive
            and len(models := self.models([]))
            and not self.contradictory(self.premises)
        ):
            self.positive = []
            return models
        given = [p for p in self.premises if p not in self.question.with_role("claim")]
        if self.contradictory(self.premises):
            kept = given
            for claim in self.question.with_role("claim") if not self.contradictory(given) else ():
                if not self.contradictory([*kept, claim]):
                    kept = [*kept, claim]
            self.premises = kept if not self.contradictory(given) else []
            return self.models(self.positive)
        return Sample(())

    def contradictory(self, premises: Sequence[Node]) -> bool:
        return search(Sequent((FALSE,), tuple(premises)), self.work * PROOF / 2) is not None

    def proof(self, link: Node, hypotheses: Sequence[Node], share: float) -> _Proved | None:
        sequent, work = Sequent((link,), tuple(dict.fromkeys(hypotheses))), self.work * share
        if calculus.applies(sequent) and (found := calculus.prove(sequent, work, _by_laws)):
            return _Proved(sequent, sequents.outcome_of(found), frozenset(sequent.hypotheses), ())
        proof = search(sequent, work, assume_defined=True)
        if proof is None and share == LIKELY_PROOF and link is self.link:
            return self.scalar_proof(hypotheses)
        if proof is None or proof.verdict != "proved":
            return None
        given = proof.sequent.hypotheses
        used = frozenset(given[place] for place in proof.used)
        return _Proved(
            proof.sequent, sequents.outcome_of(proof), used, given[len(sequent.hypotheses) :]
        )

    def scalar_proof(self, hypotheses: Sequence[Node]) -> _Proved | None:
        """The scalar prover's whole search, for a hard link about numbers that seems true."""
        given = [h for h in hypotheses if h not in self.question.with_role("claim")]
        if (claim := scalar_claim(self.question, given)) is None:
            return None
        outcome = decide(claim, self.timeout * LIKELY_PROOF, refute=False)
        return (
            _Proved(claim, outcome, frozenset(given), ()) if outcome.verdict == "proved" else None
        )

    def tidied(self, proved: _Proved, share: float) -> _Proved:
        """The same, without the premises that it does not need."""
        if isinstance(proved.sequent, Claim):
            return proved
        link, hypotheses = proved.sequent.conclusions[0], proved.sequent.hypotheses
        if len(proved.used) == len(hypotheses) and calculus.applies(proved.sequent):
            for hypothesis in hypotheses:  # such a proof does not say what it used
                fewer = [h for h in hypotheses if h in proved.used and h is not hypothesis]
                proved = self.proof(link, fewer, PROOF / 4) or proved
            return proved
        needed = [h for h in hypotheses if h in proved.used and h not in proved.missing]
        if len(needed) + len(proved.missing) == len(hypotheses):
            return proved
        again = self.proof(link, needed, share)
        return again if again and set(again.missing) <= set(proved.missing) else proved

    def proved(
        self, conditions: Sequence[Node], share: float, premises: Sequence[Node] | None = None
    ) -> Judgement | None:
        premises = self.premises if premises is None else premises
        if (proved := self.proof(self.link, [*premises, *conditions], share)) is None:
            return None
        if proved.missing and not conditions and self.positive:  # "c > 0" says it more plainly
            plainer = self.proof(self.link, [*premises, *self.positive], share)
            if plainer and not plainer.missing:
                proved, conditions = plainer, self.positive
        if not all(mild.is_denominator(condition, self.link) for condition in proved.missing):
            return None
        proved = self.tidied(proved, share)
        needed = [
            *(c for c in conditions if c in proved.used and c not in premises),
            *proved.missing,
        ]
        if mild.restates(needed, self.link):
            return None
        verdict = "needs assumptions" if needed else "proved"
        return Judgement(
            verdict,
            [(proved.sequent, proved.outcome)],
            self.places(proved.used),
            mild.worded(needed),
        )

    def places(self, used: Iterable[Node]) -> list[int]:
        used = set(used)
        return [n for n, premise in enumerate(self.question.premises) if premise in used]

    def rescues(self, models: Sample) -> Iterable[list[Node]]:
        """Mild conditions under which no model fails the link, the customary ones first."""
        parameters = [p for p in self.question.parameters if self.positive and not self.is_alone(p)]
        singles = (
            found
            for _, found in zip(range(2), mild.rescues(models, self.link, parameters), strict=False)
        )
        for conditions in (*mild.customary(parameters), *singles):
            if self.may_rescue(models, conditions) and self.seems_rescued(conditions):
                yield conditions

    def is_alone(self, term: Node) -> bool:
        """Whether it is a whole side and no more, so that to bound it is to restate the link."""
        return (
            term in self.link.args and sum(term in subterms(side) for side in self.link.args) == 1
        )

    def may_rescue(self, models: Sample, conditions: Sequence[Node]) -> bool:
        """Whether the models at hand leave that open, which spares drawing more."""
        met = np.logical_and.reduce(
            [models.values(c) == 1 for c in conditions if c.op != "integer"]
        )
        whole = any(c.op == "integer" for c in conditions) and any(
            t.op in ("floor", "ceil", "pow", "factorial", "binomial") for t in subterms(self.link)
        )
        return whole or not (models.values(self.link)[met] == 0).any()

    def without_small_failure(self) -> Judgement:
        """It was not proved, and no random model fails it; the kernel's search looks harder."""
        if self.question.self_contained and self.question.asserted and (found := self.failure([])):
            if not self.excuse():
                return Judgement("suspect", [found], self.places(self.premises))
        return Judgement(
            "unknown", detail="it was not proved, and no model that was tried fails it"
        )

    def failure(self, conditions: Sequence[Node]) -> tuple[Claim | Sequent, Outcome] | None:
        """A point or model that, by the kernel, meets the premises and fails the link."""
        hypotheses = [*self.premises, *self.positive, *conditions]
        if claim := scalar_claim(
            self.question, [h for h in hypotheses if h not in self.question.with_role("understood")]
        ):
            outcome = decide(claim, self.timeout * COUNTEREXAMPLE, prove=False)
            if outcome.verdict == "refuted":
                return claim, outcome
        sequent = Sequent((self.link,), tuple(dict.fromkeys(map(_over_indices, hypotheses))))
        found = refute(sequent, self.work * COUNTEREXAMPLE)
        return (sequent, sequents.outcome_of(found)) if found else None

    def suspect(self, models: Sample) -> Judgement | None:
        question = self.question
        if not question.self_contained and not self.is_constrained():
            return None
        # An unread vector or matrix may have any property, such as a positive trace.
        if self.link.op != "=" and any(is_atom(s) and s.sort != REAL for s in self.link.free):
            return None
        signs = _positive_quantities(self.link, question.parameters)
        if signs and not self.fails_somewhere(signs):
            if not question.self_contained and len(self.models([*self.positive, *signs])):
                return None
            signs = []
        large = [node(">=", sign.args[0], 1) for sign in signs if sign.op == ">"]
        if large and not question.self_contained and self.seems_rescued(large):
            return None
        small = [node("<=", term, 1) for term in _on_both_sides(self.link, question.parameters)]
        if small and not question.self_contained and self.seems_rescued([*signs, *small]):
            return None
        mended = self.tight_edit(models)
        if not (mended or question.self_contained) or self.excuse():
            return None
        if (failure := self.failure(signs) or (signs and self.failure([]))) is None or not failure:
            return None
        if mended is None:
            return Judgement("suspect", [failure], self.places(self.premises))
        place, proved = mended
        return Judgement(
            "suspect",
            [failure, (proved.sequent, proved.outcome)],
            self.places(proved.used),
            edit=place,
        )

    def fails_somewhere(self, conditions: Sequence[Node]) -> bool:
        return bool((self.models([*self.positive, *conditions]).values(self.link) == 0).any())

    def seems_rescued(self, conditions: Sequence[Node]) -> bool:
        values = self.models([*self.positive, *conditions]).values(self.link)
        return bool(len(values) and (values == 1).all())

    def is_constrained(self) -> bool:
        """Whether an edit could mend it: each letter is on both sides, or is tied by a premise."""
        if self.link.op not in RELATIONS:
            return True
        left, right = (side.free for side in self.link.args)
        tied = frozenset().union(*(p.free for p in self.premises if len(p.free) > 1 or p.op == "="))
        return not left or not right or (left ^ right) <= tied

    def tight_edit(self, models: Sample) -> tuple[int, _Proved] | None:
        """The first edit that is proved from the near premises, and leaves no room to spare."""
        far = {self.question.premises[n] for n in self.question.distant}
        near = [*(p for p in self.premises if p not in far), *self.positive]
        candidates = []
        with suppress(OutOfWork), work_limit(self.work * SCREENING):
            for place, edit in enumerate(edits(self.link)):
                if edit.kind == "direction" and edit.link in self.question.with_role("claim"):
                    continue  # the paper is showing that the two sides are equal
                values = models.values(edit.link)
                if not (values == 0).any() and (values == 1).mean() >= LEAST_DEFINED:
                    candidates.append(
                        (-float((models.slack(edit.link) == 0).mean()), place, edit.link)
                    )
        for exact, place, link in sorted(candidates, key=lambda c: (c[0] > -LEAST_DEFINED, c[1]))[
            :EDITS_TRIED
        ]:
            if exact > -LEAST_DEFINED and not self.is_tight(link):
                continue
            if (proved := self.proof(link, near, PROOF)) and all(
                mild.is_denominator(c, link) for c in proved.missing
            ):
                return place, self.tidied(proved, PROOF)
        return None

    def is_tight(self, link: Node) -> bool:
        with suppress(OutOfWork), work_limit(self.work * MODELS):
            return tight([*map(_over_indices, self.premises), *self.positive], link)
        return False


def _by_laws(sequent: Sequent, work: float) -> dict[str, Any] | None:
    found = search(sequent, work)
    return found.certificate if found and found.verdict == "proved" else None


def _rewritten(truths: Sequence[Node], change: Any) -> list[Node]:
    done: dict[Node, Node] = {}
    for term in subterms(*truths):
        done[term] = change(term, rebuilt(term, tuple(done[arg] for arg in term.args)))
    return [done[truth] for truth in truths]


def _to_base_two(truths: Sequence[Node], logarithms: Sequence[Node]) -> list[Node]:
    return _rewritten(
        truths, lambda old, new: node("log2", *new.args) if old in logarithms else new
    )


def _over_indices(premise: Node) -> Node:
    """A statement about all members of a sequence, for models, which have integer indices."""
    if premise.op != "forall":
        return premise
    body, bound, domain = premise.args
    if domain is everything(REAL) and bound.symbol.name in mild.COUNTS | {"s", "l"}:
        domain = node("range", 0, OO)
    return node("forall", _over_indices(body), bound, domain)


def _positive_quantities(link: Node, parameters: Sequence[Node]) -> list[Node]:
    """That each unknown quantity is positive, as the paper may well know it to be."""
    bound = {t.args[1].symbol for t in subterms(link) if t.op in BINDER_RULES}
    signs: dict[Node, None] = {}
    for term in subterms(link):
        if term.op != "symbol" or term.sort != REAL or term in parameters or term.symbol in bound:
            continue
        if bound.isdisjoint(term.free):
            if term.args or is_random(term) or is_atom(term.symbol):
                signs[node(">", term, 0)] = None
        elif len(term.args) == 1 and term.args[0].sort == REAL:
            signs[_all_positive(term.symbol)] = None
    return list(signs)


def _on_both_sides(link: Node, parameters: Sequence[Node]) -> list[Node]:
    """The unknown quantities that both sides of an inequality have."""
    if link.op not in ("<", "<=", ">", ">="):
        return []
    left, right = (list(subterms(side)) for side in link.args)
    unknown = (
        t for t in left if t.op in ("norm", "p_norm", "some_norm") or (t.op == "symbol" and t.args)
    )
    return [
        t
        for t in unknown
        if t in right and t.sort == REAL and t.free <= link.free and not is_random(t)
    ]


def _all_positive(sequence: Symbol) -> Node:
    return bind("forall", node("range", 0, OO), lambda index: node(">", sequence(index), 0))
