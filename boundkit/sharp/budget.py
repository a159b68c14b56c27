"""One time limit, shared out among many proofs and estimates.

Each runs in the worker under a hard limit of its own, so one that overruns costs only its share.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from boundkit import worker
from boundkit.api.proving import checked_timeout
from boundkit.api.result import Result
from boundkit.kernel.claims import Claim
from boundkit.kernel.terms import Term
from boundkit.prover.outcome import Outcome

T = TypeVar("T")
LEAST_SHARE = 0.05  # seconds; nothing useful fits in less
GRACE = 1.0  # past its share, before a call is killed: a new worker is slow to start


class Budget:
    def __init__(self, timeout: float) -> None:
        self.timeout = checked_timeout(timeout)
        self._start = time.monotonic()
        self.trouble: str | None = None  # why the last call to give nothing did so
        worker.warm_up()

    @property
    def spent(self) -> float:
        return time.monotonic() - self._start

    @property
    def left(self) -> float:
        left = self.timeout - self.spent
        return left if left > LEAST_SHARE else 0.0

    def share(self, part: float) -> Budget:
        """A budget for this part of the time that is left."""
        return Budget(max(self.left * part, LEAST_SHARE))

    def run(self, function: Callable[..., T], seconds: float, *args: object) -> T | None:
        """`function(seconds, *args)` in the worker; None if it is stopped."""
        if not (limit := min(seconds + GRACE, self.left)):
            self.trouble = "the time ran out"
            return None
        try:
            soft = min(seconds, worker.soft(limit))
            return worker.run(partial(_guarded, function), soft, *args, timeout=limit)
        except worker.Stopped as stop:
            self.trouble = str(stop)
            return None

    def decide(
        self, claim: Claim, seconds: float, hint: Mapping[str, Term] | None = None
    ) -> Result:
        start = self.spent
        outcome = self.run(_decide, seconds, claim, hint)
        outcome = outcome or Outcome("unknown", reason=self.trouble)
        return Result(claim, outcome, self.spent - start)


def _decide(seconds: float, claim: Claim, hint: Mapping[str, Term] | None) -> Outcome:
    from boundkit.api.decide import decide

    return decide(claim, seconds, hint=hint)


def _guarded(function: Callable[..., T], *args: object) -> T:
    try:
        return function(*args)
    except Exception as error:  # a fault in a search costs an answer, and no more
        cause = f"the search failed with {type(error).__name__}: {str(error)[:200]}"
        raise worker.Stopped(cause, 0.0) from error
