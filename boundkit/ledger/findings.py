"""What a check found: for each step, for each ledger, and in all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from boundkit.api.result import FAILURES, Result
from boundkit.errors import InputError
from boundkit.ledger.steps import LedgerStep

if TYPE_CHECKING:
    from boundkit.paper.blocks import Document
    from boundkit.paper.questions import Origin
    from boundkit.sharp import Repair

# The exit statuses, of a step and of a run.
ALL_HOLDS, SOME_FAILS, BAD_INPUT, SOME_OPEN = 0, 1, 2, 3

FAILED = (*FAILURES, "test failed", "error")
FLAGGED = (*FAILURES, "suspect")
OPEN = ("unknown", "needs assumptions", "suspect")
FAIL_ON = ("refuted", "suspect", "open")  # each fails a build on more than the one before
_AS_WRITTEN = ("proved", "supported", "cited", "argued", "tested", "erratum", "unproved")
LABELS = (*_AS_WRITTEN, *OPEN, *FAILED, "not checked")


@dataclass(frozen=True, repr=False, eq=False)
class Finding:
    """One step of a checked ledger.

    >>> import boundkit
    >>> paper = boundkit.Ledger()
    >>> main = paper.theorem("main", "All is well.", uses=paper.claim("slip", "2^10 < 1000"))
    >>> report = boundkit.check(paper)
    >>> report["slip"].verdict, report[main].verdict, report[main].undermined_by
    ('refuted', 'unproved', ('slip',))
    """

    step: LedgerStep
    verdict: str
    result: Result | None = None  # of a claim
    detail: str = ""  # a test's evidence, an error's cause, or why a display was not checked
    constant: str | None = None  # the value found for the claim's unknown constant
    repairs: tuple[Repair, ...] = ()  # found on request; of a suspect, the edit that mends it
    lemmas: tuple[Result, ...] = ()  # if no constant works, what extends `result` to every value
    suggestion: str | None = None  # an `assume` line under which the claim is proved
    undermined_by: tuple[str, ...] = ()  # the steps beneath it that fail or are open
    basis: str = ""  # of a theorem: all that it rests on, in words
    premises: tuple[Origin, ...] = ()  # of a link: the statements that its verdict rests on
    caveats: tuple[str, ...] = ()  # inherited from its premises, such as "with some probability"
    answer: dict[str, Any] | None = None  # of a link, as the worker gave it
    cached: bool = False
    interrupted: bool = False  # a search was cut short, so another run may find more
    warning: str | None = None

    @property
    def name(self) -> str:
        """The step's name."""
        return self.step.name

    @property
    def label(self) -> str:
        """The verdict, except that a step which fails as recorded is an "erratum"."""
        recorded = self.step.erratum and self.verdict in ("refuted", "undefined")
        return "erratum" if recorded else self.verdict

    @property
    def is_open(self) -> bool:
        """A link that could not be read is open too, unless the user has waived it."""
        unread = self.verdict == "not checked" and self.step.link is not None
        return self.verdict in OPEN or (unread and not self.step.waived)

    @property
    def is_weak(self) -> bool:
        """Whether it marks the steps that rest on it."""
        return self.verdict in (*FAILED, *OPEN, "not checked")

    @property
    def is_decided(self) -> bool:
        return self.verdict in ("proved", *FLAGGED) or self.suggestion is not None

    @property
    def status(self) -> int:
        """The exit status that this step alone would give."""
        if self.verdict == "error":
            return BAD_INPUT
        if self.is_open or self.step.withheld:
            return SOME_OPEN
        fails = self.label != "erratum" if self.step.erratum else self.verdict in FAILED
        return SOME_FAILS if fails else ALL_HOLDS

    def to_dict(self) -> dict[str, Any]:
        """JSON data: name, file, line, kind and verdict, and whatever else the step has."""
        step = self.step
        data: dict[str, Any] = {"claim": step.claim and str(step.claim)}
        data |= self.result.to_dict() if self.result is not None else {}
        data |= {
            "column": step.column,
            "latex": step.link and step.link.quote,
            "premises": [
                {"file": p.place.file, "line": p.place.line, "role": p.role, "latex": p.quote}
                for p in self.premises
            ],
            "caveats": list(self.caveats),
            "section": step.section,
            "text": step.text if step.text != self.detail else None,
            "uses": list(step.uses),
            "erratum": step.erratum or None,
            "repaired_by": list(step.repairs),
            "detail": self.detail,
            "constant": self.constant and {step.constant: self.constant},
            "lemmas": [lemma.to_dict() for lemma in self.lemmas],
            "repairs": [repair.to_dict() for repair in self.repairs],
            "suggestion": self.suggestion,
            "undermined_by": list(self.undermined_by),
            "basis": self.basis,
            "cached": self.cached or None,
            "verdict": self.verdict,
        }
        always = {"name": step.name, "file": step.file, "line": step.line, "kind": step.kind}
        return always | {key: value for key, value in data.items() if value not in (None, "", [])}

    def __repr__(self) -> str:
        return f"<Finding {self.name!r} at {self.step.place}: {self.verdict}>"


@dataclass(frozen=True)
class FilledTable:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str


@dataclass(frozen=True, eq=False)
class Part:
    """One ledger of a report."""

    title: str
    file: str
    findings: tuple[Finding, ...]
    tables: tuple[FilledTable, ...]
    document: Document | None = None  # the paper that it was read from

    @cached_property
    def _by_name(self) -> dict[str, Finding]:
        return {finding.name: finding for finding in reversed(self.findings)}

    def named(self, names: Iterable[str]) -> list[Finding]:
        return [self._by_name[name] for name in names]

    def dependants(self) -> dict[str, list[str]]:
        """For each step that fails or is open, the steps that rest on it."""
        above: dict[str, list[str]] = {}
        for finding in self.findings:
            for name in finding.undermined_by:
                above.setdefault(name, []).append(finding.name)
        return above

    def coverage(self) -> tuple[int, int]:
        """Of the displays of a .tex source: how many are wholly decided, and how many there are."""
        links = [finding for finding in self.findings if finding.step.display is not None]
        displays = {finding.step.display for finding in links}
        undecided = {finding.step.display for finding in links if not finding.is_decided}
        return len(displays - undecided), len(displays)


def counts(findings: Iterable[Finding]) -> dict[str, int]:
    labels = Counter(finding.label for finding in findings)
    return {label: labels[label] for label in LABELS if labels[label]}


@dataclass(frozen=True, repr=False, eq=False)
class Findings:
    """All that a run found. The writers in `reports` read this, and `Report` prints it."""

    parts: tuple[Part, ...]
    seconds: float

    @property
    def steps(self) -> list[Finding]:
        """Every step, in the order written."""
        return [finding for part in self.parts for finding in part.findings]

    @property
    def status(self) -> int:
        """0: all holds, or fails as recorded. 1: a failure. 2: bad input. 3: something is open."""
        return self.exit_status("open")

    def exit_status(self, fail_on: str) -> int:
        """As `status`, but 0 where no step is as bad as `fail_on`: "refuted", "suspect" or "open".

        A run that left a file unread for safety, or checked nothing, never gives 0.
        """
        if fail_on not in FAIL_ON:
            raise InputError(f"fail_on must be one of {', '.join(FAIL_ON)}, not {fail_on!r:.80}")
        findings = self.steps
        statuses = {finding.status for finding in findings}
        for status in (BAD_INPUT, SOME_FAILS):
            if status in statuses:
                return status
        failing = {"refuted": (), "suspect": ("suspect",), "open": OPEN}[fail_on]
        if any(finding.verdict in failing or finding.step.withheld for finding in findings):
            return SOME_OPEN
        if fail_on == "open" and any(finding.is_open for finding in findings):
            return SOME_OPEN
        if all(finding.verdict == "not checked" for finding in findings):
            return SOME_OPEN
        return ALL_HOLDS

    @property
    def links(self) -> list[Finding]:
        """The steps that are links of a paper."""
        return [finding for finding in self.steps if finding.step.link is not None]

    @property
    def coverage(self) -> tuple[int, int]:
        """How many displays of papers have every link decided, and how many have links."""
        pairs = [part.coverage() for part in self.parts]
        return sum(checked for checked, _ in pairs), sum(total for _, total in pairs)

    def __getitem__(self, name: str) -> Finding:
        for finding in self.steps:
            if finding.name == name:
                return finding
        raise KeyError(name)

    def __bool__(self) -> bool:
        if self.status == SOME_OPEN:
            raise TypeError("nothing fails, but something is unknown: look at .status")
        return self.status == ALL_HOLDS

    def to_dict(self) -> dict[str, Any]:
        """The report as JSON data."""
        checked, displays = self.coverage
        tables = [
            {
                "title": t.title,
                "header": list(t.header),
                "rows": list(map(list, t.rows)),
                "note": t.note,
            }
            for part in self.parts
            for t in part.tables
        ]
        return {
            "status": self.status,
            "counts": counts(self.steps),
            "coverage": {
                "checked": checked,
                "displays": displays,
                "decided": sum(f.is_decided for f in self.links),
                "links": len(self.links),
            },
            "seconds": round(self.seconds, 4),
            "steps": [finding.to_dict() for finding in self.steps],
            "tables": tables,
        }
