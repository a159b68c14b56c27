"""The work on one claim of a ledger. It is all plain data, so any executor can run it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from boundkit.api.result import FAILURES, Result
from boundkit.kernel.claims import Claim
from boundkit.ledger.cache import Answer, Cache
from boundkit.ledger.findings import Finding
from boundkit.ledger.steps import Step
from boundkit.objects.lemmas import Lemma
from boundkit.objects.nodes import Sequent

# Most displays of a paper rest on its prose, and no amount of time will decide them.
DOUBTED_SHARE = 0.25


@dataclass(frozen=True)
class Options:
    timeout: float
    cache: Path | None
    repair: bool


def decide_step(step: Step, lemmas: list[Result | Lemma], options: Options) -> Finding:
    """What the step comes to by itself, before the steps beneath it are taken into account."""
    assert step.claim is not None
    cache = Cache(options.cache)
    timeout = options.timeout * (DOUBTED_SHARE if step.doubt else 1)
    failed = None  # a result with a counterexample
    if step.constant:
        finding = _find_constant(step, step.claim, step.constant, timeout, cache)
    else:
        result = cache.decide(step.claim, timeout, lemmas)
        finding = Finding(step, result.verdict, result)
        failed = None if result.witness is None else result
    if step.doubt and finding.verdict in FAILURES:
        detail = f"{finding.detail}\n{step.doubt}".strip()
        finding = replace(finding, verdict="needs assumptions", detail=detail)
        if failed is not None:
            from boundkit.ledger.tex import suggest

            line = suggest(step, lambda claim, seconds: cache.decide(claim, seconds).outcome)
            finding = replace(finding, suggestion=line)
    elif failed is not None and options.repair and not step.repairs:
        finding = replace(finding, repairs=tuple(failed.repairs(timeout=options.timeout)))
    return replace(
        finding, cached=not cache.searches, interrupted=cache.interrupted, warning=cache.trouble
    )


def _find_constant(
    step: Step, claim: Claim | Sequent, name: str, timeout: float, cache: Cache
) -> Finding:
    """A proof at one value, or a failure at one with the lemmas that extend it to all."""
    question = f"find {name}: {claim}"
    if (answer := cache.recall(question, timeout)) is None:
        from boundkit.sharp import best

        found = best(claim, name, timeout=timeout)
        if found.proof is not None:
            answer = Answer([found.proof], {"value": found.holds_at})
        elif found.status == "none" and found.refutation is not None:
            answer = Answer([found.refutation, *found.lemmas], {"value": found.fails_at})
        else:
            return Finding(step, "unknown", detail=str(found))
        if found.status in ("found", "none"):  # anything less may be the work of the clock
            cache.keep(question, timeout, answer)
    (result, *lemmas), value = answer.results, answer.notes["value"]
    if result.verdict == "proved":
        return Finding(step, "proved", result, constant=value)
    detail = f"no value of {name} works"
    if result.verdict == "refuted":
        detail = f"that is for {name} = {value}, and {detail}"
    return Finding(step, result.verdict, result, detail=detail, lemmas=tuple(lemmas))
