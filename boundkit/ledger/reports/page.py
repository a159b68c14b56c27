"""A report as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

import base64
import html
import importlib.util
import io
import itertools
from collections.abc import Iterable, Iterator
from importlib import resources

from boundkit import __version__
from boundkit.api.result import Result, trust
from boundkit.kernel.claims import Claim
from boundkit.ledger.findings import FilledTable, Finding, Findings, Part, counts
from boundkit.ledger.reports import wording
from boundkit.notation.typeset import badge, mathml, unfolding

MAX_PLOTS = 30
MAX_LINKS = 40  # in one list of steps
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def page(report: Findings, command: str) -> str:
    """The whole page. `command` is the command line that makes it again."""
    titles = [part.title or part.file for part in report.parts]
    title = _text(titles[0] if len(titles) == 1 else f"{len(titles)} ledgers")
    style = resources.files(__package__).joinpath("page.css").read_text("utf-8")
    body = _Page(report)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title} · boundkit</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{body.summary()}
{"".join(body.groups())}
{"".join(body.theorems())}
{"".join(_table(table) for part in report.parts for table in part.tables)}
{"".join(body.listing())}
<h2 id="rerun">How to rerun</h2>
<p>With boundkit {__version__}, in the folder where this page was made:</p>
<pre>{_text(command)}</pre>
<p>Formulas are shown as they were read. Adding <code>--json</code> prints each certificate, which
<code>boundkit recheck</code> replays with the kernel alone.</p>
</main>
</body>
</html>
"""


def fragment(report: Findings) -> str:
    """The report for a notebook, which brings its own styles: a row a step."""
    cell = '<td style="text-align:left;vertical-align:baseline">'
    rows = (
        f"<tr>{cell}{badge(f.label)}</td>{cell}{_text(f.name)}</td>{cell}{_statement(f)}"
        + _paragraphs([*_reasons(f), *map(str, f.repairs), *_footing(f)])
        + "</td></tr>"
        for f in report.steps
    )
    tables = "".join(_table(table) for part in report.parts for table in part.tables)
    ending = [*wording.remarks(report), wording.totals(report), wording.conclusion(report)]
    return f"<div><table>{''.join(rows)}</table>{tables}{_paragraphs(ending)}</div>"


def _text(words: str) -> str:
    return html.escape(wording.printable(words))


def _paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{_text(line)}</p>" for line in lines)


def _statement(finding: Finding) -> str:
    step = finding.step
    if step.kind == "error" or finding.verdict == "error":
        return f"<pre>{_text(finding.detail)}</pre>"
    formula = "" if step.claim is None else f'<div class="formula">{mathml(step.claim)}</div>'
    return formula + _paragraphs(step.text.splitlines() if step.text != finding.detail else ())


def _reasons(finding: Finding) -> list[str]:
    return [] if finding.verdict == "error" else wording.explanation(finding)


def _footing(finding: Finding) -> Iterator[str]:
    if finding.basis:
        yield finding.basis
    if finding.undermined_by:
        yield f"not established: {wording.listed(finding.undermined_by)}"


def _table(table: FilledTable) -> str:
    def row(cells: Iterable[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in cells)}</tr>"

    rows = row(table.header, "th") + "".join(row(cells, "td") for cells in table.rows)
    grid = f'<div class="wide"><table>{rows}</table></div>'
    return f"<h2>{_text(table.title)}</h2>{grid}{_paragraphs(table.note.splitlines())}"


def _plot(result: Result) -> str:
    """The plot as an image that the page carries, if the claim can be drawn."""
    if not isinstance(result.claim, Claim) or not 1 <= len(result.claim.variables) <= 2:
        return ""
    if importlib.util.find_spec("matplotlib") is None:
        return '<p class="aside">A plot needs matplotlib: pip install ".[plot]"</p>'
    drawing = io.BytesIO()
    try:
        result.plot().savefig(drawing, format="svg", metadata={"Date": None})
    except Exception as error:  # the page is worth having without it
        return f'<p class="aside">No plot: {_text(str(error))}</p>'
    data = base64.b64encode(drawing.getvalue()).decode()
    return (
        f'<img alt="A plot of {_text(str(result.claim))}" src="data:image/svg+xml;base64,{data}">'
    )


class _Page:
    """The sections of the page. Each step has one anchor, in the full listing."""

    def __init__(self, report: Findings) -> None:
        self.report = report
        self.anchors = {finding: f"step-{i}" for i, finding in enumerate(report.steps, 1)}
        self.plots = 0

    def summary(self) -> str:
        report = self.report
        rows = "".join(
            f'<tr><td class="count">{count}</td><td>{badge(label)}</td>'
            f"<td>{wording.MEANINGS[label]}</td></tr>"
            for label, count in counts(report.steps).items()
        )
        found = {wording.group(finding) for finding in report.steps}
        titles = [group for group in reversed(wording.GROUPS) if group in found]
        titles += ["Theorems"] * any(finding.basis for finding in report.steps)
        links = [f'<a href="#{_slug(title)}">{title}</a>' for title in [*titles, "All steps"]]
        return (
            f'<section id="summary"><p class="conclusion status-{report.status}">'
            f'{wording.conclusion(report)}</p><table class="counts">{rows}</table>'
            f"{_paragraphs(wording.remarks(report))}"
            f'<nav>{" ".join(links)} <a href="#rerun">How to rerun</a></nav></section>'
        )

    def groups(self) -> Iterator[str]:
        parts = [(part, part.dependants()) for part in self.report.parts]
        for group in reversed(wording.GROUPS):
            cards = [
                self._card(finding, self._account(finding, part, above.get(finding.name, [])))
                for part, above in parts
                for finding in part.findings
                if wording.group(finding) == group
            ]
            if cards:
                yield _heading(group) + "\n".join(cards)

    def theorems(self) -> Iterator[str]:
        cards = [
            self._card(
                f, _paragraphs([f.basis[0].upper() + f.basis[1:] + "."]) + self._ties(f, part)
            )
            for part in self.report.parts
            for f in part.findings
            if f.basis
        ]
        if cards:
            yield _heading("Theorems") + "\n".join(cards)

    def listing(self) -> Iterator[str]:
        yield _heading("All steps")
        for part in self.report.parts:
            if len(self.report.parts) > 1:
                yield f"<h3>{_text(part.title or part.file)}</h3>"
            for section, findings in itertools.groupby(part.findings, lambda f: f.step.section):
                yield f'<h3 class="section">{_text(section)}</h3>' if section else ""
                for finding in findings:
                    body = _paragraphs(_reasons(finding)) + self._ties(finding, part)
                    yield (
                        f'<article id="{self.anchors[finding]}">{_header(finding)}'
                        f"{_statement(finding)}{body}{_proof(finding)}</article>\n"
                    )

    def _card(self, finding: Finding, body: str) -> str:
        return f'<article class="card">{_header(finding)}{_statement(finding)}{body}</article>'

    def _account(self, finding: Finding, part: Part, dependants: list[str]) -> str:
        body = "".join(f'<p class="why">{_text(line)}</p>' for line in _reasons(finding))
        result = finding.result
        if result is not None and result.witness and self.plots < MAX_PLOTS:
            plot = _plot(result)
            self.plots += bool(plot)
            body += plot
        for repair in finding.repairs:
            formula = f'<div class="formula">{mathml(repair.claim)}</div>'
            body += f'<div class="repair">Repair: {_text(repair.change)}{formula}</div>'
        for other in part.named(finding.step.repairs):
            title = f"Repair: {self._link(other)} {badge(other.label)}"
            body += f'<div class="repair">{title}{_statement(other)}</div>'
        return body + self._links("Resting on it", part.named(dependants))

    def _ties(self, finding: Finding, part: Part) -> str:
        uses = self._links("Uses", part.named(finding.step.uses))
        return uses + self._links("Not established beneath it", part.named(finding.undermined_by))

    def _link(self, finding: Finding) -> str:
        return f'<a href="#{self.anchors[finding]}">{_text(finding.name)}</a>'

    def _links(self, title: str, findings: list[Finding]) -> str:
        links = ", ".join(map(self._link, findings[:MAX_LINKS]))
        more = f" and {len(findings) - MAX_LINKS} more" if len(findings) > MAX_LINKS else ""
        return f'<p class="aside">{title}: {links}{more}</p>' if findings else ""


def _slug(title: str) -> str:
    return title.lower().replace(",", "").replace(" ", "-")


def _heading(title: str) -> str:
    return f'<h2 id="{_slug(title)}">{title}</h2>'


def _header(finding: Finding) -> str:
    name, place = _text(finding.name), _text(finding.step.place)
    return (
        f'<header>{badge(finding.label)} <b>{name}</b> <span class="place">{place}</span></header>'
    )


def _proof(finding: Finding) -> str:
    result = finding.result
    if result is None or result.verdict != "proved":
        return ""
    return unfolding("Proof", "\n".join([str(result.claim), result.proof, *trust(result)]))
