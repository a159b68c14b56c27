"""A search in this process, with its answer put into words."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from boundkit.explain import OUT_OF_WORK, established, left_open
from boundkit.explain.proof import proof
from boundkit.explain.side_values import sides
from boundkit.kernel.certificate import read, replay
from boundkit.kernel.claims import Claim
from boundkit.kernel.errors import require
from boundkit.kernel.terms import Term
from boundkit.kernel.work import budget, work_done, work_limit
from boundkit.objects.encoding import is_about_objects
from boundkit.objects.lemmas import Lemma
from boundkit.objects.nodes import Sequent
from boundkit.prover.outcome import Outcome
from boundkit.prover.search import Certificate, settle

DIAGNOSIS_SHARE = 0.15  # on top of the search's budget, to say why a claim is unknown


def decide(
    claim: Claim | Sequent,
    timeout: float,
    *,
    lemmas: Sequence[Certificate] = (),
    statements: Sequence[Lemma] = (),
    hint: Mapping[str, Term] | None = None,
    refute: bool = True,
    prove: bool = True,
) -> Outcome:
    """As `settle`, with the budget of work that `timeout` allows. No clock stops it.

    `lemmas` serve a claim about real numbers, and `statements` one about objects.
    """
    with work_limit(math.inf):
        start, work = work_done(), budget(timeout)
        if isinstance(claim, Sequent):
            from boundkit.api import sequents

            return replace(sequents.decide(claim, work, statements), work=work_done() - start)
        answer = settle(claim, work, refute=refute, prove=prove, lemmas=lemmas, hint=hint)
        trouble = OUT_OF_WORK if answer.exhausted else None
        if answer.theorem and answer.certificate:
            outcome = established(answer.theorem, answer.certificate)
        elif answer.rejection:
            trouble = f"the kernel rejected what the search found ({answer.rejection})"
            outcome = Outcome("unknown", reason=trouble, advice="please report this as a bug")
        elif not (refute and prove):  # half a search is a step of some larger one
            outcome = Outcome("unknown", reason=trouble or "every method failed")
        else:
            prover, suspects = answer.search.prover, answer.search.suspects
            outcome = left_open(claim, prover, trouble, suspects, work * DIAGNOSIS_SHARE)
        return replace(outcome, work=work_done() - start)


def replayed(
    certificate: Certificate, citations: Iterable[Sequent] = ()
) -> tuple[Claim | Sequent, Outcome]:
    """A certificate's claim, and what it establishes. Raises Rejected if it is not valid, or if
    it cites a statement that is not among `citations`."""
    with work_limit(math.inf):
        if is_about_objects(certificate):
            from boundkit.api import sequents

            found = sequents.replay(certificate)
            outcome = sequents.outcome_of(found)
            require(set(outcome.cited) <= set(citations), "it cites another statement")
            return found.sequent, outcome
        theorem = replay(certificate)
        return theorem.claim, established(theorem, certificate)


def failing_sides(certificate: Certificate) -> tuple[str, str]:
    """The sides of the link that a valid certificate refutes, with digits enough to differ."""
    with work_limit(math.inf):
        (claim, _, witness, link, _), _ = read(certificate)
        assert link is not None
        return sides(claim.relation.links[link], witness)


def narrate(certificate: Certificate) -> tuple[str, ...]:
    """A valid certificate in a few lines, indented by depth."""
    with work_limit(math.inf):
        if is_about_objects(certificate):
            from boundkit.api import sequents

            return sequents.narrate(certificate)
        return proof(replay(certificate))
