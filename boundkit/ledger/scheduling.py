"""The steps of one ledger, decided in parallel: each claim after its lemmas."""

from __future__ import annotations

import contextlib
import queue
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import replace
from typing import TypeAlias

from boundkit.api.proving import stated
from boundkit.api.result import Result
from boundkit.errors import InputError
from boundkit.ledger.deciding import Options, decide_step
from boundkit.ledger.findings import Finding
from boundkit.ledger.graph import Graph, members
from boundkit.ledger.python import described_error
from boundkit.ledger.steps import LedgerStep
from boundkit.objects.lemmas import Lemma
from boundkit.objects.nodes import Sequent

# Findings by what was asked: a placeless step, and the claims of its lemmas.
Asked: TypeAlias = tuple[LedgerStep, tuple[str, ...]]
Memory: TypeAlias = dict[Asked, Finding]

WAIT_SECONDS = 0.1
_IN_WORDS = {"citation": "cited", "argument": "argued", "theorem": "supported"}
_TRIALS = {"supported": "tested", "violated": "test failed", "inconclusive": "unknown"}


class LedgerRun:
    """One ledger being checked. Only the calling thread touches it.

    Steps go by their positions, and a set of them is an integer of bits, as in `graph`.
    """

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
        self.awaited = {i: len(self.lemmas[i]) for i in claims}  # lemmas not yet decided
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
        """Wait for step i and all beneath it, and give its finding in the light of theirs."""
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
        """What a theorem rests on, in words."""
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
    """The finding of a step that is no claim."""
    if step.kind in _IN_WORDS:
        return Finding(step, _IN_WORDS[step.kind])
    if step.kind != "test" or step.trial is None:
        return Finding(step, "error" if step.kind == "error" else "not checked", detail=step.text)
    try:
        evidence = step.trial()
    except Exception as error:
        return Finding(step, "error", detail=described_error(error, step.file))
    if (verdict := _TRIALS.get(getattr(evidence, "outcome", ""))) is None:
        cause = f"a test must return evidence from boundkit.testing, not {evidence!r:.80}"
        return Finding(step, "error", detail=cause)
    return Finding(step, verdict, detail=str(evidence))
