"""The work on one claim of a ledger. It is all plain data, so any executor can run it."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from boundkit.api.result import FAILURES, Result
from boundkit.errors import InputError
from boundkit.kernel.claims import Claim
from boundkit.ledger.cache import Cache, replayed
from boundkit.ledger.findings import Finding
from boundkit.ledger.steps import Step
from boundkit.notation import parse_term

# Most displays of a paper rest on its prose, and no amount of time will decide them.
DOUBTED_SHARE = 0.25


@dataclass(frozen=True)
class Options:
    timeout: float
    cache: Path | None
    repair: bool


def decide_step(step: Step, lemmas: list[Result], options: Options) -> Finding:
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
    return replace(finding, cached=not cache.searches, warning=cache.trouble)


def _find_constant(step: Step, claim: Claim, name: str, timeout: float, cache: Cache) -> Finding:
    from boundkit.sharp import best
    from boundkit.sharp.family import Family

    key = f"find {name}: {claim}"
    entry = cache.read(key)
    with contextlib.suppress(KeyError, InputError):
        value = parse_term(str(entry["value"]))
        proof = replayed(entry, Family(claim, name).at(value), timeout)
        if proof is not None and proof.verdict == "proved" and not value.free:
            return Finding(step, "proved", proof, constant=str(value))
    cache.searches += 1
    found = best(claim, name, timeout=timeout)
    if found.proof is None:
        return Finding(step, "refuted" if found.status == "none" else "unknown", detail=str(found))
    cache.write(key, value=found.holds_at, certificate=found.proof.certificate)
    return Finding(step, "proved", found.proof, constant=found.holds_at)
