"""`check`: from ledgers and options to a report, with the findings in the order written."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import TypeAlias

from boundkit import worker
from boundkit.api.proving import TIMEOUT, checked_timeout
from boundkit.errors import InputError
from boundkit.ledger import store
from boundkit.ledger.authoring import Ledger
from boundkit.ledger.deciding import Options
from boundkit.ledger.findings import FilledTable, Finding, Part
from boundkit.ledger.graph import Graph
from boundkit.ledger.python import described_error
from boundkit.ledger.report import Report
from boundkit.ledger.scheduling import LedgerRun, Memory
from boundkit.ledger.sources import Source, load
from boundkit.ledger.steps import LedgerStep, Table

CacheChoice: TypeAlias = bool | str | os.PathLike[str] | None

MAX_JOBS = 256
INTERRUPT_SECONDS = 0.02  # between attempts to stop a thread


def check(
    *ledgers: Source,
    timeout: float = TIMEOUT,
    jobs: int | None = None,
    executor: Executor | None = None,
    cache: CacheChoice = None,
    repair: bool = False,
    root: str | os.PathLike[str] | None = None,
    run_python: bool = False,
) -> Report:
    """Check ledgers: `Ledger` and `Paper` objects, .bounds and .py files, papers, and folders.

    Each claim has `timeout` seconds. `jobs` of them are searched at once (by default one a core),
    or as many as `executor` takes. Certificates are kept in the folder `cache`, or with `True` in
    the user's cache folder, and replayed from it. With `repair`, a claim that fails gets the
    smallest repairs that can be proved. Nothing outside a source's root is read, and `root` widens
    that. A .py file in a folder is run only with `run_python`.

    >>> paper = Ledger()
    >>> name = paper.claim("am-gm", "a + b >= 2*sqrt(a*b) for a > 0, b > 0")
    >>> check(paper, jobs=2)[name].verdict
    'proved'
    """
    options = checked_options(timeout, cache, repair)
    with contextlib.nullcontext(executor) if executor is not None else threads(jobs) as pool:
        return run(load(ledgers, root=root, run_python=run_python), options, pool)


def checked_options(timeout: float, cache: CacheChoice, repair: bool) -> Options:
    if cache is None or isinstance(cache, bool):
        folder = store.user_folder() if cache else None
    elif os.path.exists(cache) and not os.path.isdir(cache):
        raise InputError("the cache must be a folder, and this is a file", file=os.fspath(cache))
    else:
        folder = Path(cache).absolute()
    worker.warm_up()
    return Options(checked_timeout(timeout), folder, repair)


@contextlib.contextmanager
def threads(jobs: int | None) -> Iterator[Executor]:
    """An executor of `jobs` threads, each of which waits on a worker process."""
    if jobs is None:
        jobs = worker.capacity()
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
    mine: list[threading.Thread] = []
    pool = ThreadPoolExecutor(jobs, initializer=lambda: mine.append(threading.current_thread()))
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        # After Ctrl-C a thread is still in a search, and may go on from that one to another.
        for thread in mine:
            while thread.is_alive():
                worker.interrupt(mine)
                thread.join(INTERRUPT_SECONDS)


def run(
    ledgers: Sequence[Ledger],
    options: Options,
    executor: Executor,
    progress: Callable[[Ledger, Finding], None] = lambda ledger, finding: None,
    memory: Memory | None = None,
    waiting: Callable[[], None] = lambda: None,
) -> Report:
    """Check the ledgers. `memory` holds what runs with the same options found, and is added to.

    `waiting` is called now and then during a search, and may raise to abandon the run.
    """
    if not any(ledger.steps for ledger in ledgers):
        raise InputError("there is nothing to check: give a ledger with steps, a file or a folder")
    start = time.perf_counter()
    memory = {} if memory is None else memory
    runs = [LedgerRun(Graph(ledger.steps), options, executor, memory) for ledger in ledgers]
    parts = []
    try:
        for each in runs:
            each.start()
        for ledger, each in zip(ledgers, runs, strict=True):
            findings, tables = [], []
            for i in range(len(ledger.steps)):
                findings.append(each.finding(i, waiting))
                progress(ledger, findings[-1])
            for table in map(_filled, ledger.tables):
                if isinstance(table, Finding):
                    findings.append(table)
                    progress(ledger, table)
                else:
                    tables.append(table)
            file = str(ledger.sources[0]) if ledger.sources else ""
            if ledger.document is not None:
                from boundkit.ledger.connecting import connected

                findings = connected(findings)
            parts.append(
                Part(str(ledger.title), file, tuple(findings), tuple(tables), ledger.document)
            )
    finally:
        for each in runs:
            each.cancel()
    if options.cache == store.user_folder() and any(each.searched for each in runs):
        store.trim(options.cache)
    return Report(tuple(parts), time.perf_counter() - start)


def _filled(table: Table) -> FilledTable | Finding:
    """The table with its rows as text, or the error that they gave."""
    try:
        given = table.rows() if callable(table.rows) else table.rows
        rows = tuple(tuple(map(str, row)) for row in given)
        if any(len(row) != len(table.header) for row in rows):
            raise InputError(f"each row must have {len(table.header)} cells, as the header has")
    except Exception as error:
        step = LedgerStep(name=table.title, kind="error", file=table.file, line=table.line)
        return Finding(step, "error", detail=described_error(error, table.file))
    return FilledTable(str(table.title), tuple(map(str, table.header)), rows, str(table.note))
