"""A search in this process, with its answer put into words."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from boundkit.explain import OUT_OF_WORK, established, left_open
from boundkit.explain.proof import proof
from boundkit.kernel.certificate import replay
from boundkit.kernel.claims import Claim
from boundkit.kernel.terms import Term
from boundkit.kernel.work import budget, work_done, work_limit
from boundkit.prover.outcome import Outcome
from boundkit.prover.search import Certificate, settle

DIAGNOSIS_SHARE = 0.15  # on top of the search's budget, to say why a claim is unknown


def decide(
    claim: Claim,
    timeout: float,
    *,
    lemmas: Sequence[Certificate] = (),
    hint: Mapping[str, Term] | None = None,
    refute: bool = True,
    prove: bool = True,
) -> Outcome:
    """As `settle`, with the budget of work that `timeout` allows. No clock stops it."""
    with work_limit(math.inf):
        start, work = work_done(), budget(timeout)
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


def replay_outcome(certificate: Certificate) -> Outcome:
    """What a certificate establishes. Raises Rejected if it is not valid."""
    with work_limit(math.inf):
        return established(replay(certificate), certificate)


def narrate(certificate: Certificate) -> tuple[str, ...]:
    """A valid certificate in a few lines, indented by depth."""
    with work_limit(math.inf):
        return proof(replay(certificate))
