"""What every form of report says about a finding."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Sequence

from boundkit.api.result import evidence
from boundkit.ledger.findings import (
    ALL_HOLDS,
    BAD_INPUT,
    FLAGGED,
    LABELS,
    SOME_FAILS,
    SOME_OPEN,
    Finding,
    Findings,
    counts,
)
from boundkit.ledger.reports import links

MAX_NAMES = 30
_PLURALS = {
    "erratum": "errata",
    "error": "errors",
    "needs assumptions": "need assumptions",
    "holds under mild conditions": "hold under mild conditions",
}
_OF_A_LINK = {"holds if": "holds under mild conditions", "cited": "accepted"}  # in a tally
_CONCLUSIONS = {
    ALL_HOLDS: "All that was checked holds.",
    SOME_FAILS: "Something fails.",
    BAD_INPUT: "Some input could not be read.",
    SOME_OPEN: "Nothing fails, but something is open.",
}
MEANINGS = {
    "proved": "holds at every admissible point, by a certificate that the kernel replayed",
    "supported": "a theorem in words; no step beneath it fails or is open",
    "cited": "taken on trust from the literature",
    "argued": "argued in words, and not checked",
    "tested": "agrees with a simulation, which is no proof",
    "erratum": "fails, as the ledger records",
    "unproved": "rests on a step that fails or is open; it may still be true",
    "unknown": "neither proved nor refuted",
    "needs assumptions": "does not seem to follow from what was read",
    "holds if": "is proved under mild conditions that the paper does not state",
    "suspect": "fails at a point that the paper seems to allow, and looks like a slip",
    "refuted": "fails at an exact point",
    "undefined": "a side has no real value at an exact point",
    "vacuous": "its conditions contradict each other",
    "test failed": "a simulation contradicts it",
    "error": "could not be read",
    "not checked": "not read as a claim, for the reason given",
}
# The findings that deserve more than a line, the most urgent last, as in a test run.
GROUPS = ("Errata, as recorded", "Open", "Not read", "Suspects", "Failures", "Errors")


def group(finding: Finding) -> str | None:
    if finding.label == "erratum":
        return GROUPS[0]
    if finding.verdict == "suspect":
        return "Suspects"
    if finding.step.withheld and finding.status == SOME_OPEN:
        return "Not read"
    return {SOME_OPEN: "Open", SOME_FAILS: "Failures", BAD_INPUT: "Errors"}.get(finding.status)


def shown(finding: Finding) -> str:
    """The verdict as a reader is told it."""
    return "holds if" if finding.suggestion else finding.label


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
    if finding.step.link is not None:
        return finding.step.link.quote
    if finding.step.kind == "claim":
        return str(finding.step.claim)
    return (finding.detail or finding.step.text).partition("\n")[0]


def explanation(finding: Finding) -> list[str]:
    """Why a step has its verdict, and what might be done about it."""
    if finding.step.link is not None and finding.step.claim is None:
        return links.explanation(finding, finding.step.link)
    lines = []
    if finding.step.erratum and finding.status == SOME_FAILS:
        lines.append(f"it is recorded as an erratum, but it is {finding.verdict}")
    if finding.constant:
        lines.append(f"it holds with {finding.step.constant} = {finding.constant}")
    if finding.result is not None:
        lines += evidence(finding.result)
    lines += finding.detail.splitlines()
    return lines


def conclusion(report: Findings) -> str:
    if all(finding.verdict == "not checked" for finding in report.steps):
        return "Nothing could be checked."
    words = _CONCLUSIONS[report.status]
    if report.status == SOME_OPEN and any(finding.verdict == "suspect" for finding in report.steps):
        words = "Nothing is refuted, but something is suspect."
    if report.status in (ALL_HOLDS, SOME_OPEN) and any(
        finding.label == "erratum" for finding in report.steps
    ):
        return f"Apart from the recorded errata, {words.lower()}"
    return words


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}s" if count > 1 else f"{count} {noun}"


def tally(label: str, count: int) -> str:
    return f"{count} {_PLURALS.get(label, label) if count > 1 else label}"


def link_tallies(findings: Sequence[Finding]) -> str:
    seen = Counter(map(shown, findings))
    order = ("proved", "holds if", *FLAGGED, *LABELS)
    labels = [label for label in dict.fromkeys(order) if seen[label]]
    return ", ".join(tally(_OF_A_LINK.get(label, label), seen[label]) for label in labels)


def of_a_paper(finding: Finding) -> bool:
    """Whether it is a link or a theorem that was read from a paper's source."""
    return finding.step.column is not None


def totals(report: Findings) -> str:
    """A line for the links of papers, and one for the other steps."""
    lines, steps = [], [finding for finding in report.steps if not of_a_paper(finding)]
    if found := report.links:
        decided = sum(finding.is_decided for finding in found)
        lines.append(f"{decided} of {counted(len(found), 'link')} decided: {link_tallies(found)}")
    if steps or not found:
        tallies = ", ".join(tally(label, count) for label, count in counts(steps).items())
        noun = "other step" if found else "step"
        lines.append(f"{counted(len(steps), noun)}: {tallies}")
    cached = sum(finding.cached for finding in report.steps)
    replayed = f", {cached} from the cache" if cached else ""
    return "\n".join(lines) + f" ({report.seconds:.1f} s{replayed})"


def remarks(report: Findings) -> list[str]:
    return sorted({f"warning: {f.warning}" for f in report.steps if f.warning})
