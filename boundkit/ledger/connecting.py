"""The findings on a paper's links, in the paper's own terms and with what each rests on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from boundkit.ledger.findings import FLAGGED, Finding
from boundkit.ledger.graph import members
from boundkit.notation.meaning.members import member_name
from boundkit.notation.meaning.reading import is_atom
from boundkit.paper.questions import Link

_RESTS_ON_A_SUSPECT = "it fails too, as it rests on {}"


def connected(findings: Sequence[Finding]) -> list[Finding]:
    """The findings of one ledger, each link with its premises and with what it rests on."""
    done = [_worded(f, f.step.link) if f.step.link and f.answer else f for f in findings]
    places = {finding.name: place for place, finding in reversed(list(enumerate(done)))}
    uses = [[places[name] for name in finding.step.uses if name in places] for finding in done]
    beneath = _closure(uses)
    flagged = sum(1 << place for place, finding in enumerate(done) if finding.verdict in FLAGGED)
    for place, finding in enumerate(done):
        before = places.get(finding.step.link.follows or "") if finding.step.link else None
        causes = beneath[place] & flagged
        if not causes and before is not None and _may_end_in_a_slip(done[before]):
            causes = flagged & (1 << before)
        if finding.verdict == "suspect" and causes:  # only the first of a run is flagged
            detail = _RESTS_ON_A_SUSPECT.format(done[next(members(causes))].name)
            done[place] = replace(finding, verdict="needs assumptions", detail=detail, repairs=())
            beneath[place] |= causes
    weak = sum(1 << place for place, finding in enumerate(done) if finding.is_weak)
    return [
        _resting(
            finding,
            [done[n] for n in members(beneath[place])],
            [done[n] for n in members(beneath[place] & weak)],
        )
        for place, finding in enumerate(done)
    ]


def _may_end_in_a_slip(finding: Finding) -> bool:
    """Whether its slip may be in its right side, and so fail the next link of the chain too."""
    link, place = finding.step.link, (finding.answer or {}).get("edit")
    if link is None or link.question is None or place is None:
        return True
    from boundkit.paper.edits import edits

    return edits(link.question)[place].link.args[0] is link.question.link.args[0]


def _closure(uses: Sequence[Sequence[int]]) -> list[int]:
    """For each step, the bits of those that it rests on, directly or not.

    One pass is not enough, since a theorem comes before the links of its proof.
    """
    beneath, changed = [0] * len(uses), True
    while changed:
        changed = False
        for place, used in enumerate(uses):
            total = beneath[place]
            for other in used:
                total |= beneath[other] | 1 << other
            changed |= total != beneath[place]
            beneath[place] = total
    return [bits & ~(1 << place) for place, bits in enumerate(beneath)]


def _resting(finding: Finding, beneath: Sequence[Finding], weak: Sequence[Finding]) -> Finding:
    """The finding, with the caveats and the weak steps beneath it; a theorem's with its verdict."""
    step = finding.step
    if step.link is None and not (step.kind == "theorem" and step.column):
        return finding
    caveats = dict.fromkeys(caveat for other in (finding, *beneath) for caveat in other.caveats)
    finding = replace(finding, undermined_by=tuple(other.name for other in weak))
    if step.link is not None:
        return replace(finding, caveats=tuple(caveats))
    own = [other for other in beneath if other.name in step.uses]
    return replace(finding, verdict="unproved" if weak else "supported", basis=_basis(own))


def _basis(links: Sequence[Finding]) -> str:
    from boundkit.ledger.reports.wording import counted, link_tallies

    return f"{counted(len(links), 'link')}: {link_tallies(links)}"


def _worded(finding: Finding, link: Link) -> Finding:
    """A link's finding, with its premises, and with any suggestion or edit in the paper's
    spelling."""
    notes: dict[str, Any] = finding.answer or {}
    premises = dict.fromkeys(source for n in notes["used"] for source in link.sources[n])
    uses = tuple(dict.fromkeys(source.step for source in premises if source.step))
    caveats = dict.fromkeys(filter(None, [link.caveat, *(source.caveat for source in premises)]))
    finding = replace(
        finding,
        step=replace(finding.step, uses=uses),
        premises=tuple(premises),
        caveats=tuple(caveats),
    )
    if notes["conditions"]:
        return replace(
            finding, suggestion=f"% boundkit: assume {_as_assumed(notes['conditions'], link)}"
        )
    if notes["edit"] is None or link.question is None:
        return finding
    from boundkit.paper.edits import edits
    from boundkit.sharp import Repair

    edit, (proof,) = edits(link.question)[notes["edit"]], finding.lemmas
    return replace(
        finding,
        repairs=(Repair(edit.kind, edit.worded(link), proof.claim, proof),),
        lemmas=(),
    )


def _as_assumed(conditions: str, link: Link) -> str:
    """As an `assume` line has them: eta_t for a member of a sequence, and LaTeX for an atom."""
    for term, latex in link.spellings.items():
        if term.op == "symbol" and term.args and not is_atom(term.symbol):
            is_call = latex.endswith((")", "]"))
            name = str(term).replace(" ", "") if is_call else member_name(term)
            conditions = re.sub(rf"\b{re.escape(str(term))}", name, conditions)
    return re.sub(r"\batom_\w+", lambda name: f"${link.named(name[0])}$", conditions)
