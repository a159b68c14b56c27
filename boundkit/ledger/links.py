"""Deciding a link of a paper, in the worker or from the cache."""

from __future__ import annotations

import time

from boundkit import worker
from boundkit.api.result import Result
from boundkit.ledger.cache import Cache, StoredAnswer
from boundkit.ledger.findings import Finding
from boundkit.ledger.steps import LedgerStep
from boundkit.paper.questions import Question

# A link may take several searches, each within a share of the timeout's budget.
PATIENCE = 3
MAX_CAUSE = 200  # characters of an exception's message


def decide_link(step: LedgerStep, question: Question, timeout: float, cache: Cache) -> Finding:
    """It depends on the question alone; `connecting` adds the places and the spellings."""
    if (answer := cache.recall(question.text, timeout)) is None:
        try:
            answer = worker.run(_judge, question, timeout, timeout=PATIENCE * timeout)
        except (worker.Stopped, worker.TimedOut) as stop:
            cache.interrupted = True
            return Finding(step, "unknown", detail=str(stop))
        cache.keep(question.text, timeout, answer)
    notes, results = answer.notes, answer.results
    return Finding(
        step,
        notes["verdict"],
        results[0] if results else None,
        detail=notes["detail"],
        lemmas=tuple(results[1:]),
        answer=notes,
    )


def _judge(question: Question, timeout: float) -> StoredAnswer:
    """Runs in the worker."""
    from boundkit.paper.judging import judge

    start = time.perf_counter()
    try:
        judgement = judge(question, timeout)
    except MemoryError:
        raise
    except Exception as error:  # a fault in the search costs a verdict, and no more
        cause = f"the search failed with {type(error).__name__}: {str(error)[:MAX_CAUSE]}"
        raise worker.Stopped(cause, time.perf_counter() - start) from error
    seconds = time.perf_counter() - start
    results = [
        Result(claim, outcome, seconds)
        for claim, outcome in judgement.results
        if outcome.certificate
    ]
    return StoredAnswer(results, judgement.notes)
