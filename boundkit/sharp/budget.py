"""One budget of work, shared out among many proofs and estimates.

Each runs in the worker under a hard limit of its own, so one that overruns costs only its share.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from typing import TypeVar, cast

from boundkit import worker
from boundkit.api.proving import checked_timeout
from boundkit.api.result import Result
from boundkit.kernel.claims import Claim
from boundkit.kernel.terms import Term
from boundkit.kernel.work import MS, budget, work_done, work_limit
from boundkit.prover.outcome import Outcome

T = TypeVar("T")
LEAST_SHARE = 0.05  # seconds; nothing useful fits in less
GRACE = 1.0  # past its share, before a call is killed: a new worker is slow to start
SLOWDOWN = 2  # how many times its share a call may take by the clock
CALL_WORK = 1 * MS


class Budget:
    """Shares are in seconds of timeout, but what is left of them is found by counting work."""

    def __init__(self, timeout: float, whole: Budget | None = None) -> None:
        self.timeout, self._whole = checked_timeout(timeout), whole
        self._start = time.monotonic()
        self._end: float = whole._end if whole else self._start + self.timeout
        self._charged = 0.0
        self.trouble: str | None = None  # why the last call to give nothing did so
        self.interrupted = False  # whether the clock, or a fault, has stopped any call
        worker.warm_up()

    @property
    def spent(self) -> float:
        """Seconds by the clock, for reports."""
        return time.monotonic() - self._start

    @property
    def left(self) -> float:
        left = self.timeout - self._charged
        return left if left > LEAST_SHARE else 0.0

    def share(self, part: float) -> Budget:
        """A budget for this part of what is left."""
        return Budget(max(self.left * part, LEAST_SHARE), self)

    def run(self, function: Callable[..., T], seconds: float, *args: object) -> T | None:
        """`function(work, *args)` in the worker, for the work of `seconds`; None if stopped."""
        seconds, on_clock = min(seconds, self.left), self._end - time.monotonic()
        if not seconds:
            self.trouble = "the time ran out"
            return None
        try:
            if on_clock <= 0:
                raise worker.Stopped("interrupted at the time limit", 0.0)
            limit = min(SLOWDOWN * seconds + GRACE, on_clock)
            found, work = worker.run(_counted, function, budget(seconds), *args, timeout=limit)
        except worker.Stopped as stop:
            self.trouble = str(stop)
            self._charge(seconds, interrupted=True)
            return None
        self._charge((work + CALL_WORK) / budget(1))
        return cast(T, found)

    def _charge(self, seconds: float, *, interrupted: bool = False) -> None:
        self._charged += seconds
        self.interrupted |= interrupted
        if self._whole:
            self._whole._charge(seconds, interrupted=interrupted)

    def decide(
        self, claim: Claim, seconds: float, hint: Mapping[str, Term] | None = None
    ) -> Result:
        start = self.spent
        outcome = self.run(_decide, seconds, claim, hint)
        outcome = outcome or Outcome("unknown", reason=self.trouble, interrupted=self.interrupted)
        return Result(claim, outcome, self.spent - start)


def _decide(work: float, claim: Claim, hint: Mapping[str, Term] | None) -> Outcome:
    from boundkit.api.decide import decide

    return decide(claim, work / budget(1), hint=hint)


def _counted(function: Callable[..., T], *args: object) -> tuple[T, float]:
    try:
        with work_limit(math.inf):
            return function(*args), work_done()
    except Exception as error:  # a fault in a search costs an answer, and no more
        cause = f"the search failed with {type(error).__name__}: {str(error)[:200]}"
        raise worker.Stopped(cause, 0.0) from error
