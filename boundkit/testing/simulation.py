"""Run a sampler in batches, here or on an executor, with one result for one seed."""

from __future__ import annotations

import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Seed
from boundkit.errors import InputError

Sampler: TypeAlias = Callable[[np.random.Generator, int], Any]
Summary = TypeVar("Summary")

BATCHES, SMALLEST_BATCH, LARGEST_BATCH = 64, 256, 2**16
IN_FLIGHT = 256  # batches that an executor is given at once
QUIET_SECONDS, REFRESH_SECONDS = 2.0, 0.2  # before progress is first shown, and then again
METER_WIDTH = 60  # enough to cover the line before


class Batch(NamedTuple):
    """What one call of a sampler drew. `precision` is the rounding unit of its own number type."""

    values: Array
    weights: Array | None
    precision: float

    @property
    def unweighted(self) -> Array:
        if self.weights is not None:
            raise InputError("only check_tail and check_tails take a sampler that returns weights")
        return self.values


def simulate(
    sampler: Sampler,
    trials: int,
    *,
    rng: Seed = 0,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Array:
    """Draw `trials` values from `sampler(rng, count)`, which returns `count` independent numbers.

    The values depend on `rng` and `trials`, but not on the `executor` or its workers. Progress goes
    to standard error; by default only in a terminal or notebook, once a run has taken two seconds.

    >>> simulate(lambda rng, count: rng.normal(size=count), 1000).shape
    (1000,)
    """
    batches = summaries(sampler, _copied, trials, rng, executor, progress)
    return np.concatenate(list(batches))


def _copied(batch: Batch) -> Array:
    return batch.unweighted.copy()  # the sampler may fill the same array again


def summaries(
    sampler: Sampler,
    summarise: Callable[[Batch], Summary],
    trials: int,
    rng: Seed,
    executor: Executor | None,
    progress: bool | None,
) -> Generator[Summary, None, None]:
    """Each batch's summary, in order. Batches and their seeds are fixed before any is run."""
    trials = inputs.whole("trials", trials)
    if not callable(sampler):
        raise InputError("sampler must be a function (rng, count) that returns count numbers")
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            "executor must be a concurrent.futures.Executor; for Dask, pass client.get_executor()"
        )
    entropy = inputs.generator(rng).integers(2**63, size=2).tolist()
    share = (trials + BATCHES - 1) // BATCHES
    batch = min(max(share, SMALLEST_BATCH), LARGEST_BATCH)
    starts = range(0, trials, batch)
    jobs = ((sampler, summarise, [*entropy, at], min(batch, trials - at)) for at in starts)
    results = (_run(*job) for job in jobs) if executor is None else _submitted(executor, jobs)
    meter = _Meter(trials, progress)
    try:
        for start, summary in zip(starts, results, strict=True):
            meter.show(min(start + batch, trials))
            yield summary
    finally:
        meter.close()


def _run(
    sampler: Sampler, summarise: Callable[[Batch], Summary], seed: list[int], count: int
) -> Summary:
    drawn, weights = sampler(np.random.default_rng(seed), count), None
    if isinstance(drawn, tuple) and len(drawn) == 2 and hasattr(drawn[0], "__len__"):
        drawn, weights = drawn[0], inputs.vector("the sampler's weights", drawn[1], count)
        inputs.positive("the sampler's weights", weights.min(), or_zero=True)
    values = inputs.vector("sampler(rng, count)", drawn, count)
    single = getattr(drawn, "dtype", None) == np.float32
    precision = float(np.finfo(np.float32 if single else np.float64).eps)
    return summarise(Batch(values, weights, precision))


def _submitted(executor: Executor, jobs: Iterator[tuple[Any, ...]]) -> Iterator[Any]:
    """Like `executor.map`, which would hold a future for every batch at once."""
    pending: deque[Future[Any]] = deque()
    try:
        for job in jobs:
            pending.append(executor.submit(_run, *job))
            if len(pending) == IN_FLIGHT:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


class _Meter:
    """One line that rewrites itself, which terminals and notebooks both understand."""

    def __init__(self, trials: int, wanted: bool | None) -> None:
        self.trials, self.started, self.shown = trials, time.monotonic(), False
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self.wanted = watched if wanted is None else wanted
        self.due = 0.0 if wanted else QUIET_SECONDS

    def show(self, done: int) -> None:
        elapsed = time.monotonic() - self.started
        if self.wanted and (elapsed >= self.due or (self.shown and done == self.trials)):
            left = elapsed * (self.trials - done) / done
            line = f"{done:,} of {self.trials:,} trials, {left:.0f} s left"
            print(f"\r{line:<{METER_WIDTH}}", end="", file=sys.stderr, flush=True)
            self.shown, self.due = True, elapsed + REFRESH_SECONDS

    def close(self) -> None:
        if self.shown:
            print(file=sys.stderr)
