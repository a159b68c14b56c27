"""What every form of report says about a link of a paper, in the paper's own LaTeX."""

from __future__ import annotations

from boundkit.api.result import side_values
from boundkit.ledger.findings import FLAGGED, Finding
from boundkit.paper.questions import Link, Origin

MAX_PREMISES = 8


def explanation(finding: Finding, link: Link) -> list[str]:
    """The point, the edit and the premises."""
    lines = [failure(finding, link)] if finding.verdict in FLAGGED else []
    lines += [
        f"it is proved if edited: {repair.change}"
        for repair in finding.repairs
        if finding.verdict == "suspect"
    ]
    lines += finding.detail.splitlines()
    if finding.suggestion:
        lines.append(f"it holds if {finding.suggestion.partition('assume ')[2]}")
    lines += [premise(source, link) for source in finding.premises[:MAX_PREMISES]]
    if len(finding.premises) > MAX_PREMISES:
        lines.append(f"and {len(finding.premises) - MAX_PREMISES} more premises")
    if finding.result is not None:
        lines += [
            f"it holds only {caveat}"
            for caveat in finding.caveats
            if finding.verdict not in FLAGGED
        ]
        lines += [*map(link.with_atoms_spelled, finding.result.outcome.notes), *link.notes]
    return list(filter(None, lines))


def failure(finding: Finding, link: Link) -> str:
    if (result := finding.result) is None:
        return ""
    outcome = result.outcome
    if result.verdict == "vacuous":
        return "the conditions contradict each other, so it says nothing"
    shown = (finding.answer or {}).get("used", ())
    idle = link.question.idle_names(shown) if link.question else set()
    point = {name: value for name, value in (result.witness or {}).items() if name not in idle}
    values = ", ".join(f"{link.named(name)} = {value}" for name, value in point.items())
    at = f"at {values}: " if values else ""
    if result.verdict == "undefined":
        return f"{at}{link.named(outcome.subterm or 'a side')} has no real value"
    return at + (side_values(result) or "it fails")


def premise(source: Origin, link: Link) -> str:
    file = "line " if source.place.file == link.place.file else f"{source.place.file}:"
    verb = "from" if source.role == "claim" else "given"
    return f"{verb} {source.quote} ({file}{source.place.line})"
