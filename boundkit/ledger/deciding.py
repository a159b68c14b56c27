"""The work on one claim of a ledger. It is all plain data, so any executor can run it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from boundkit.api.misreading import refuse_if_misread
from boundkit.api.result import FAILURES, Result
from boundkit.kernel.claims import Claim
from boundkit.ledger.cache import Cache, StoredAnswer
from boundkit.ledger.findings import Finding
from boundkit.ledger.steps import LedgerStep
from boundkit.objects.lemmas import Lemma
from boundkit.objects.nodes import Sequent


@dataclass(frozen=True)
class Options:
    timeout: float
    cache: Path | None
    repair: bool


def decide_step(step: LedgerStep, lemmas: list[Result | Lemma], options: Options) -> Finding:
    """What the step comes to by itself, before the steps beneath it are taken into account."""
    cache, timeout = Cache(options.cache), options.timeout
    failed = None  # the result to repair, if it has a counterexample
    if step.claim is None:
        from boundkit.ledger.links import decide_link

        assert step.question is not None
        finding = decide_link(step, step.question, timeout, cache)
        if finding.verdict in FAILURES:
            failed = finding.result
    elif step.constant:
        finding = _find_constant(step, step.claim, step.constant, timeout, cache)
    else:
        result = cache.decide(step.claim, timeout, lemmas)
        if result.verdict == "refuted":
            refuse_if_misread(step.other_readings, cache.decide, timeout)
        finding = Finding(step, result.verdict, result)
        failed = result
    if options.repair and not step.repairs and failed is not None and failed.witness is not None:
        finding = replace(finding, repairs=tuple(failed.repairs(timeout=options.timeout)))
    return replace(
        finding, cached=not cache.searches, interrupted=cache.interrupted, warning=cache.trouble
    )


def _find_constant(
    step: LedgerStep, claim: Claim | Sequent, name: str, timeout: float, cache: Cache
) -> Finding:
    """A proof at one value, or a failure at one with the lemmas that extend it to all."""
    question = f"find {name}: {claim}"
    if (answer := cache.recall(question, timeout)) is None:
        from boundkit.sharp import best

        found = best(claim, name, timeout=timeout)
        if found.proof is not None:
            answer = StoredAnswer([found.proof], {"value": found.holds_at})
        elif found.status == "none" and found.refutation is not None:
            answer = StoredAnswer([found.refutation, *found.lemmas], {"value": found.fails_at})
        else:
            return Finding(step, "unknown", detail=str(found))
        if not found.interrupted:
            cache.keep(question, timeout, answer)
    (result, *lemmas), value = answer.results, answer.notes["value"]
    if result.verdict == "proved":
        return Finding(step, "proved", result, constant=value)
    detail = f"no value of {name} works"
    if result.verdict == "refuted":
        detail = f"that is for {name} = {value}, and {detail}"
    return Finding(step, result.verdict, result, detail=detail, lemmas=tuple(lemmas))
