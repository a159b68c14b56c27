"""What the page's templates ask about a report: anchors, marks, words, plots and the map."""

from __future__ import annotations

import base64
import importlib.util
import io
import re
from collections import Counter
from dataclasses import dataclass, replace

from markupsafe import Markup, escape

from boundkit.api.result import Result, trust
from boundkit.kernel.claims import Claim
from boundkit.ledger.findings import FLAGGED, Finding, Findings, Part
from boundkit.ledger.reports import wording
from boundkit.ledger.reports.annotated import Annotated, Passage
from boundkit.paper.questions import Origin

MAX_PLOTS = 30
MAX_AXES = 2  # the variables of a claim that is plotted
CONDITIONAL = "proved from an open link"
# Of each verdict on a link, the worst first: its mark, and the class that colours and frames it.
MARKS = {
    "refuted": ("×", "bad"),
    "undefined": ("×", "bad"),
    "vacuous": ("×", "bad"),
    "error": ("×", "bad"),
    "suspect": ("!", "suspect"),
    "proved": ("✓", "good"),
    CONDITIONAL: ("(✓)", "partly"),
    "holds if": ("if", "partly"),
    "cited": ("cit", "plain"),
    "needs assumptions": ("?", "open"),
    "unknown": ("??", "open"),
    "not checked": ("n/a", "plain"),
}
_MEANINGS = wording.MEANINGS | {
    "proved": "follows from the premises shown, by a certificate that the kernel replayed",
    CONDITIONAL: "follows from earlier links, not all of which are established",
}
_SIGN = Markup(
    '<button class="sign {style}"{id} popovertarget="{anchor}-finding" data-mark="{mark}" '
    'title="{verdict}" aria-label="{glyph}: {verdict}">{glyph}</button>'
)


@dataclass(frozen=True)
class Plot:
    data: str = ""  # SVG, in base 64
    excuse: str = ""  # why there is none


@dataclass(frozen=True)
class Footing:
    """A row of the map: a theorem of a paper, and what it rests on."""

    theorem: Passage
    finding: Finding | None  # it has none if it has no link
    links: list[Finding]
    uses: list[Passage]  # the theorems whose links are premises of its own
    cites: list[Passage]  # the other statements that its proof refers to
    weak: list[Finding]  # the links elsewhere that it rests on, and that are not established


class View:
    def __init__(self, report: Findings, prefix: str) -> None:
        self.report, self.prefix = report, prefix
        self.anchors = {f: f"{prefix}step-{n}" for n, f in enumerate(report.steps, 1)}
        self.papers = {
            part: Annotated(part, part.document, self._sign_in_text, f"{prefix}p{n}-")
            for n, part in enumerate(report.parts, 1)
            if part.document is not None
        }
        self._plots: dict[Finding, Plot] = {}
        self._dependants = {part: part.dependants() for part in report.parts}

    @property
    def title(self) -> str:
        titles = [part.title or part.file for part in self.report.parts]
        noun = "papers" if len(self.papers) == len(titles) else "ledgers"
        return titles[0] if len(titles) == 1 else f"{len(titles)} {noun}"

    def verdict(self, finding: Finding) -> str:
        if finding.step.link and finding.verdict == "proved" and finding.undermined_by:
            return CONDITIONAL
        return wording.shown(finding)

    def mark(self, finding: Finding) -> tuple[str, str]:
        return MARKS[self.verdict(finding)]

    def legend(self) -> list[tuple[int, str, str, str, str]]:
        """The count, verdict, meaning, mark and class of each verdict on a link."""
        seen = Counter(map(self.verdict, self.report.links))
        return [(seen[v], v, _MEANINGS[v], *MARKS[v]) for v in MARKS if seen[v]]

    def listed(self, part: Part) -> list[Finding]:
        """The steps that have no place in a paper's text."""
        return [finding for finding in part.findings if not wording.of_a_paper(finding)]

    def counts(self) -> dict[str, int]:
        seen = Counter(f.label for part in self.report.parts for f in self.listed(part))
        return {label: seen[label] for label in wording.MEANINGS if seen[label]}

    def groups(self) -> dict[str, list[tuple[Part, Finding]]]:
        """The most urgent first. A paper's open links are many, and are marked in its text."""
        found: dict[str, list[tuple[Part, Finding]]] = {g: [] for g in reversed(wording.GROUPS)}
        for part in self.report.parts:
            for finding in part.findings:
                group = wording.group(finding)
                if group and not (group == "Open" and finding.step.link):
                    found[group].append((part, finding))
        return {group: members for group, members in found.items() if members}

    def dependants(self, part: Part, finding: Finding) -> list[Finding]:
        return part.named(self._dependants[part].get(finding.name, []))

    def theorems(self, part: Part) -> list[Finding]:
        return [finding for finding in self.listed(part) if finding.basis]

    def has_theorems(self) -> bool:
        stated = any(paper.theorems for paper in self.papers.values())
        return stated or any(finding.basis for finding in self.report.steps)

    def footings(self, part: Part) -> list[Footing]:
        if (paper := self.papers.get(part)) is None:
            return []
        steps = {(f.step.file, f.step.line, f.step.column): f for f in part.findings if f.basis}
        found = {
            theorem: steps.get((theorem.place.file, theorem.place.line, theorem.place.column))
            for theorem in paper.theorems
            if theorem.place
        }
        owners = {name: t for t, f in found.items() if f is not None for name in f.step.uses}
        footings = []
        for theorem, finding in found.items():
            links = part.named(finding.step.uses) if finding else []
            used = dict.fromkeys(owners.get(name) for link in links for name in link.step.uses)
            uses = [other for other in used if other and other is not theorem]
            cites = [other for other in paper.cited_by(theorem) if other not in uses]
            weak = [
                f for f in part.named(finding.undermined_by if finding else ()) if f not in links
            ]
            footings.append(Footing(theorem, finding, links, uses, cites, weak))
        return footings

    def home(self, part: Part, finding: Finding) -> str:
        """The anchor of a step. That of a paper's theorem is its statement's."""
        if finding.basis and wording.of_a_paper(finding):
            step = finding.step
            return next(
                theorem.anchor
                for theorem in self.papers[part].theorems
                if str(theorem.place) == f"{step.file}:{step.line}:{step.column}"
            )
        return self.anchors[finding]

    def sign(self, finding: Finding, glyph: str, *, is_home: bool = False) -> Markup:
        """A button that opens the finding. The one in the paper's text has the link's anchor."""
        (mark, style), anchor = self.mark(finding), self.anchors[finding]
        identity = Markup(' id="{}"').format(anchor) if is_home else ""
        verdict = self.verdict(finding)
        return _SIGN.format(
            style=style, id=identity, anchor=anchor, mark=mark, verdict=verdict, glyph=glyph
        )

    def _sign_in_text(self, finding: Finding, glyph: str) -> Markup:
        return self.sign(finding, glyph, is_home=True)

    def reasons(self, part: Part, finding: Finding) -> list[Markup]:
        """Why a step has its verdict. The premises of a link are listed apart."""
        if finding.verdict == "error":
            return []
        lines = wording.explanation(replace(finding, premises=()))
        if (link := finding.step.link) is None:
            return list(map(escape, lines))
        spellings = sorted({s for s in link.spellings.values() if re.search(r"[\\_^]", s)}, key=len)
        if not spellings:
            return list(map(escape, lines))
        terms = re.compile(rf"(?<![\w\\])({'|'.join(map(re.escape, spellings[::-1]))})(?![\w^])")
        quoted = self.papers[part].quoted
        return [
            Markup().join(
                quoted(p) if n % 2 else escape(p) for n, p in enumerate(terms.split(line))
            )
            for line in lines
        ]

    def premise(self, part: Part, source: Origin) -> Markup:
        paper = self.papers[part]
        if source.role == "assumed":
            return Markup("<code>{}</code>").format(source.quote)
        if described := re.fullmatch(r"(.+)( is [a-z -]+)", source.quote):
            return paper.quoted(described[1]) + described[2]
        return paper.quoted(source.quote)

    def proof(self, finding: Finding) -> str:
        """Of a step that is proved, if only under conditions; or of a suspect, once edited."""
        is_edited = finding.verdict == "suspect" and finding.repairs
        result = finding.repairs[0].proof if is_edited else finding.result
        if result is None or result.verdict != "proved":
            return ""
        text = "\n".join([str(result.claim), result.proof, *trust(result)])
        if (link := finding.step.link) is None:
            return text
        return link.with_atoms_spelled(text)

    def plot(self, finding: Finding) -> Plot:
        result = finding.result
        if finding not in self._plots and finding.verdict in FLAGGED and result is not None:
            drawn = sum(bool(plot.data) for plot in self._plots.values())
            self._plots[finding] = _plot(result) if drawn < MAX_PLOTS else Plot()
        return self._plots.get(finding, Plot())


def _plot(result: Result) -> Plot:
    claim = result.claim
    if (
        not result.witness
        or not isinstance(claim, Claim)
        or not 1 <= len(claim.variables) <= MAX_AXES
    ):
        return Plot()
    if importlib.util.find_spec("matplotlib") is None:
        return Plot(excuse='A plot needs matplotlib: pip install ".[plot]"')
    drawing = io.BytesIO()
    try:
        result.plot().savefig(drawing, format="svg", metadata={"Date": None})
    except Exception as error:  # the page is worth having without it
        return Plot(excuse=f"No plot: {error}")
    return Plot(base64.b64encode(drawing.getvalue()).decode())
