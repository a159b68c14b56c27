"""What every form of report says about a finding."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

from boundkit.api.result import evidence
from boundkit.ledger.findings import Finding, Findings, counts

MAX_NAMES = 30
_PLURALS = {"erratum": "errata", "error": "errors", "needs assumptions": "need assumptions"}
_CONCLUSIONS = (
    "All that was checked holds.",
    "Something fails.",
    "Some input could not be read.",
    "Nothing fails, but something is open.",
)
MEANINGS = {
    "proved": "holds at every admissible point, by a certificate that the kernel replayed",
    "supported": "a theorem in words; no step beneath it fails or is open",
    "cited": "taken on trust from the literature",
    "argued": "argued in words, and not checked",
    "tested": "agrees with a simulation, which is no proof",
    "erratum": "fails, as the ledger records",
    "unproved": "rests on a step that fails or is open; it may still be true",
    "unknown": "neither proved nor refuted",
    "needs assumptions": "fails at a point that the prose may rule out",
    "suspect": "fails at a point that the paper seems to allow, and looks like a slip",
    "refuted": "fails at an exact point",
    "undefined": "a side has no real value at an exact point",
    "vacuous": "its conditions contradict each other",
    "test failed": "a simulation contradicts it",
    "error": "could not be read",
    "not checked": "not read as a claim, for the reason given",
}
# The findings that deserve more than a line, the most urgent last, as in a test run.
GROUPS = ("Errata, as recorded", "Open", "Suspects", "Failures", "Errors")


def group(finding: Finding) -> str | None:
    if finding.label == "erratum":
        return GROUPS[0]
    if finding.verdict == "suspect":
        return "Suspects"
    return {3: "Open", 1: "Failures", 2: "Errors"}.get(finding.status)


def printable(text: str) -> str:
    """Users' text without the characters that would command a terminal or break XML."""
    if text.isprintable():
        return text
    hidden = ("Cc", "Cs", "Cn")
    return "".join(" " if c != "\n" and unicodedata.category(c) in hidden else c for c in text)


def listed(names: Sequence[str], most: int = MAX_NAMES) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def subject(finding: Finding) -> str:
    """The step itself, in a line: its claim as read, or its words."""
    if finding.step.kind == "claim":
        return str(finding.step.claim)
    return (finding.detail or finding.step.text).partition("\n")[0]


def explanation(finding: Finding) -> list[str]:
    """Why a step has its verdict, and what might be done about it."""
    lines = []
    if finding.step.erratum and finding.status == 1:
        lines.append(f"it is recorded as an erratum, but it is {finding.verdict}")
    if finding.constant:
        lines.append(f"it holds with {finding.step.constant} = {finding.constant}")
    if finding.result is not None:
        lines += evidence(finding.result)
    lines += finding.detail.splitlines()
    if finding.suggestion:
        lines.append(f"it is proved with: {finding.suggestion}")
    return lines


def conclusion(report: Findings) -> str:
    if all(finding.verdict == "not checked" for finding in report.steps):
        return "Nothing could be checked."
    words = _CONCLUSIONS[report.status]
    if report.status == 3 and any(finding.verdict == "suspect" for finding in report.steps):
        words = "Nothing is refuted, but something is suspect."
    if report.status in (0, 3) and any(finding.label == "erratum" for finding in report.steps):
        return f"Apart from the recorded errata, {words.lower()}"
    return words


def tally(label: str, count: int) -> str:
    return f"{count} {_PLURALS.get(label, label) if count > 1 else label}"


def totals(report: Findings) -> str:
    steps = report.steps
    tallies = ", ".join(tally(label, count) for label, count in counts(steps).items())
    cached = sum(finding.cached for finding in steps)
    replayed = f", {cached} from the cache" if cached else ""
    return (
        f"{len(steps)} step{'s' * (len(steps) > 1)}: {tallies} ({report.seconds:.1f} s{replayed})"
    )


def remarks(report: Findings) -> list[str]:
    """The coverage of .tex sources, and any warnings."""
    checked, displays = report.coverage
    lines = [f"coverage: {checked} of {displays} displays checked"] if displays else []
    return lines + sorted({f"warning: {f.warning}" for f in report.steps if f.warning})
