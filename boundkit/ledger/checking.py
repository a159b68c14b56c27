"""Checking ledgers: claims in parallel, each after its lemmas; findings in the order written."""

from __future__ import annotations

import contextlib
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from boundkit import worker
from boundkit.api.proving import TIMEOUT, checked_timeout, stated
from boundkit.api.result import Result
from boundkit.errors import InputError
from boundkit.ledger import store
from boundkit.ledger.authoring import Ledger
from boundkit.ledger.deciding import Options, decide_step
from boundkit.ledger.findings import FilledTable, Finding, Part
from boundkit.ledger.graph import Graph, members
from boundkit.ledger.python import explain
from boundkit.ledger.report import Report
from boundkit.ledger.sources import Source, load
from boundkit.ledger.steps import LedgerStep, Table
from boundkit.objects.lemmas import Lemma
from boundkit.objects.nodes import Sequent

# Findings by what was asked: a placeless step, and the claims of its lemmas.
Asked: TypeAlias = tuple[LedgerStep, tuple[str, ...]]
Memory: TypeAlias = dict[Asked, Finding]
CacheChoice: TypeAlias = bool | str | os.PathLike[str] | None

MAX_JOBS = 256
WAIT_SECONDS = 0.1
_IN_WORDS = {"citation": "cited", "argument": "argued", "theorem": "supported"}
_TRIALS = {"supported": "tested", "violated": "test failed", "inconclusive": "unknown"}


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
                thread.join(0.02)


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
    runs = [_Run(Graph(ledger.steps), options, executor, memory) for ledger in ledgers]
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
                from boundkit.ledger.links import connected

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


class _Run:
    """One ledger being checked. Only the calling thread touches it."""

    def __init__(self, graph: Graph, options: Options, executor: Executor, memory: Memory) -> None:
        self.graph, self.steps = graph, graph.steps
        self.options, self.executor, self.memory = options, executor, memory
        self.asked: dict[int, Asked] = {}
        self.searched = False
        self.own: dict[int, Finding] = {}  # each step by itself
        self.settled = self.weak = 0  # the steps in `own`, and those of them that fail or are open
        self.running: dict[int, Future[Finding]] = {}
        self.finished: queue.SimpleQueue[int] = queue.SimpleQueue()
        self.of_kind = dict.fromkeys(("claim", "citation", "argument", "test"), 0)
        for i, step in enumerate(self.steps):
            if step.kind in self.of_kind:
                self.of_kind[step.kind] |= 1 << i
        claims = list(members(self.of_kind["claim"]))
        self.lemmas = {
            i: [j for j in graph.uses[i] if self.steps[j].kind == "claim"] for i in claims
        }
        self.awaited = {i: len(self.lemmas[i]) for i in claims}
        self.users: dict[int, list[int]] = {i: [] for i in claims}
        for i in claims:
            for j in self.lemmas[i]:
                self.users[j].append(i)

    def start(self) -> None:
        for i, count in self.awaited.items():
            if not count:
                self._submit(i)

    def cancel(self) -> None:
        for future in self.running.values():
            future.cancel()

    def finding(self, i: int, waiting: Callable[[], None]) -> Finding:
        beneath = self.graph.beneath[i]
        for j in members((beneath | 1 << i) & ~self.settled):
            if self.steps[j].kind != "claim":
                self._settle(j, _without_kernel(self.steps[j]))
            while j not in self.own:
                waiting()
                # On Windows, a wait with no limit would not notice Ctrl-C.
                with contextlib.suppress(queue.Empty):
                    self._collect(self.finished.get(timeout=WAIT_SECONDS))
        finding, weak = self.own[i], self._names(beneath & self.weak)
        if weak and finding.verdict in ("argued", "supported"):
            finding = replace(finding, verdict="unproved")
        basis = self._basis(beneath) if finding.step.kind == "theorem" else ""
        return replace(finding, undermined_by=weak, basis=basis)

    def _submit(self, i: int) -> None:
        used = [self.own[j] for j in self.lemmas[i]]
        lemmas: list[Result | Lemma] = [
            f.result for f in used if f.result is not None and f.verdict == "proved"
        ]
        cited = [self.steps[j] for j in self.graph.uses[i] if self.steps[j].kind == "citation"]
        lemmas += [Lemma(s.claim, name=s.name) for s in cited if isinstance(s.claim, Sequent)]
        self.asked[i] = self.steps[i].placeless(), tuple(map(stated, lemmas))
        if known := self.memory.get(self.asked[i]):
            self.running[i] = Future()
            self.running[i].set_result(replace(known, cached=True))
        else:
            self.running[i] = self.executor.submit(decide_step, self.steps[i], lemmas, self.options)
        self.running[i].add_done_callback(lambda _: self.finished.put(i))

    def _collect(self, i: int) -> None:
        try:
            finding = replace(self.running.pop(i).result(), step=self.steps[i])
        except InputError as error:
            finding = Finding(self.steps[i], "error", detail=str(error))
        except Exception as error:  # such as an executor that lost a process
            detail = f"the check broke off with {type(error).__name__}: {error}"
            finding = Finding(self.steps[i], "unknown", detail=detail)
        else:
            self.searched |= not finding.cached
            if not finding.interrupted:
                self.memory[self.asked[i]] = finding
        self._settle(i, finding)
        for user in self.users[i]:
            self.awaited[user] -= 1
            if not self.awaited[user]:
                self._submit(user)

    def _settle(self, i: int, finding: Finding) -> None:
        self.own[i] = finding
        self.settled |= 1 << i
        if finding.is_weak:
            self.weak |= 1 << i

    def _names(self, steps: int) -> tuple[str, ...]:
        return tuple(self.steps[i].name for i in members(steps))

    def _basis(self, beneath: int) -> str:
        claims = beneath & self.of_kind["claim"]
        total, proved = claims.bit_count(), (claims & ~self.weak).bit_count()
        if total == 1:
            clauses = [f"its 1 algebraic step is {'proved' if proved else 'not proved'}"]
        elif total:
            share = "its" if proved == total else f"{proved or 'none'} of its"
            clauses = [f"{share} {total} algebraic steps {'are' if proved > 1 else 'is'} proved"]
        else:
            clauses = ["it has no algebraic step"]
        wordings = {
            "citation": "it cites {}",
            "argument": "it argues {} in words",
            "test": "it tests {} by simulation",
        }
        for kind, wording in wordings.items():
            if names := self._names(beneath & self.of_kind[kind]):
                listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
                clauses.append(wording.format(listed))
        return "; ".join(clauses)


def _without_kernel(step: LedgerStep) -> Finding:
    if step.kind in _IN_WORDS:
        return Finding(step, _IN_WORDS[step.kind])
    if step.kind != "test" or step.trial is None:
        return Finding(step, "error" if step.kind == "error" else "not checked", detail=step.text)
    try:
        evidence = step.trial()
    except Exception as error:
        return Finding(step, "error", detail=_raised(error, step.file))
    if (verdict := _TRIALS.get(getattr(evidence, "outcome", ""))) is None:
        cause = f"a test must return evidence from boundkit.testing, not {evidence!r:.80}"
        return Finding(step, "error", detail=cause)
    return Finding(step, verdict, detail=str(evidence))


def _filled(table: Table) -> FilledTable | Finding:
    """The table with its rows as text, or the error that they gave."""
    try:
        given = table.rows() if callable(table.rows) else table.rows
        rows = tuple(tuple(map(str, row)) for row in given)
        if any(len(row) != len(table.header) for row in rows):
            raise InputError(f"each row must have {len(table.header)} cells, as the header has")
    except Exception as error:
        step = LedgerStep(name=table.title, kind="error", file=table.file, line=table.line)
        return Finding(step, "error", detail=_raised(error, table.file))
    return FilledTable(str(table.title), tuple(map(str, table.header)), rows, str(table.note))


def _raised(error: Exception, file: str) -> str:
    line, cause = explain(error, file)
    return f"{cause} (at line {line})" if line else cause
