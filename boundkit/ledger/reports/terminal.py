"""The run as text: a line a step, then what failed, why, and what rests on it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from boundkit.api.result import trust
from boundkit.ledger.findings import (
    ALL_HOLDS,
    FLAGGED,
    SOME_OPEN,
    FilledTable,
    Finding,
    Findings,
    Part,
)
from boundkit.ledger.reports import wording
from boundkit.ledger.reports.wording import listed, printable
from boundkit.notation.fragments import tone

WIDTH = 120  # where there is no terminal to ask
LEAST_ROOM = 40  # for a claim, however long its place and name
LINE_NUMBER_ROOM = len(":999: ")
NAMES_BESIDE_A_STEP, NAMES_BESIDE_A_THEOREM = 2, 3  # of the steps that it rests on
_STYLES = {"good": "green", "bad": "bold red", "open": "yellow", "plain": "cyan"}


def styled(verdict: str, width: int = 0) -> Text:
    style = {"suspect": "bold magenta", "holds if": "green"}.get(verdict) or _STYLES[tone(verdict)]
    return Text(verdict.ljust(width), style)


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def _wrapped(words: str, width: int, indent: str = "    ") -> Iterator[Text]:
    for line in words.splitlines():
        parts = textwrap.wrap(
            line,
            max(width, 2 * LEAST_ROOM),
            initial_indent=indent,
            subsequent_indent=indent + "  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        yield from map(_text, parts)


class Listing:
    """The line of each step, under the headings of its ledger and section."""

    def __init__(self, width: int = WIDTH, *, proofs: bool = False) -> None:
        self.width, self.proofs = width, proofs
        self._ledger: object = None
        self._section = ""

    def lines(self, ledger: object, title: str, finding: Finding) -> Iterator[Text]:
        step = finding.step
        if wording.of_a_paper(finding) or step.withheld:
            return  # see `links` and `details`
        if ledger is not self._ledger:
            if self._ledger is not None:
                yield Text()
            if title:
                yield _text(title, "bold underline")
            self._ledger, self._section = ledger, ""
        if step.section and step.section != self._section:
            self._section = step.section
            yield _text(f"-- {step.section}", "bold")
        line = Text.assemble(
            _text(f"{step.place}: ".ljust(len(step.file) + LINE_NUMBER_ROOM), "dim"),
            styled(finding.label, len("supported")),
            _text(f" {step.name}", "bold"),
        )
        if finding.undermined_by:
            weak = listed(finding.undermined_by, NAMES_BESIDE_A_STEP)
            line.append(_text(f" (rests on {weak})", "yellow"))
        subject, room = wording.subject(finding), max(self.width - line.cell_len - 2, LEAST_ROOM)
        whole = self.proofs or step.kind in ("unchecked", "test")
        if cell_len(subject) > room and not whole:
            subject = set_cell_size(subject, room - len("...")) + "..."
        yield line.append(_text(f": {subject}" if subject else ""))
        if finding.constant:
            yield _text(f"    with {step.constant} = {finding.constant}")
        if self.proofs and finding.result is not None and finding.verdict == "proved":
            for words in [*finding.result.proof.splitlines(), *trust(finding.result)]:
                yield _text(f"    {words}", "dim")


def _heading(title: str) -> list[Text]:
    return [Text(), _text(f"== {title}", "bold")]


def _headline(finding: Finding) -> Text:
    place, name = _text(f"{finding.step.place}: ", "dim"), _text(f" {finding.name}", "bold")
    if finding.step.link is None:
        return Text.assemble(place, styled(finding.verdict), name)
    quote = _text(f": {finding.step.link.quote}")
    return Text.assemble(place, styled(wording.shown(finding)), quote)


def account(finding: Finding, part: Part, dependants: Sequence[str], width: int) -> Iterator[Text]:
    """All there is to say about a step that fails or is open."""
    step = finding.step
    yield _headline(finding)
    if step.kind == "claim" and step.link is None:
        yield _text(f"    {wording.subject(finding)}")
    for line in wording.explanation(finding):
        # The lines of an error keep their length, since one may be a caret under another.
        if step.kind == "error":
            yield _text(f"    {line}")
        else:
            yield from _wrapped(line, width)
    if step.text != finding.detail:
        yield from _wrapped(step.text, width)
    if finding.verdict != "suspect":  # the explanation has a suspect's edit
        for repair in finding.repairs:
            yield _text(f"    repair: {repair.change}: {repair.claim}")
    for other in part.named(step.repairs):
        yield _text(f"    repair: {other.name} ({other.label}): {wording.subject(other)}")
    if dependants:
        yield from _wrapped(f"resting on it: {listed(dependants)}", width)
    elif step.erratum:
        yield Text("    nothing rests on it")


def _table(table: FilledTable, width: int) -> Iterator[Text]:
    yield from _heading(table.title)
    rows = [table.header, *table.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = "  ".join(map(set_cell_size, row, widths)).rstrip()
        yield _text(cells, "bold" if row is table.header else "")
    yield from _wrapped(table.note, width, "")


def links(
    report: Findings, width: int = WIDTH, *, verbose: bool = False, proofs: bool = False
) -> Iterator[Text]:
    """The links of papers that fail or are suspect, the worst first; or all, in their order."""
    found = [(f, part) for part in report.parts for f in part.findings if f.step.link is not None]
    if not verbose and not proofs:
        flagged = [pair for pair in found if pair[0].verdict in (*FLAGGED, "error")]
        found = sorted(
            flagged, key=lambda pair: (pair[0].verdict == "suspect", not pair[0].repairs)
        )
    dependants = {part: part.dependants() for part in report.parts}
    for finding, part in found:
        resting = dependants[part].get(finding.name, ()) if finding.verdict in FLAGGED else ()
        yield from account(finding, part, resting, width)
        if proofs and finding.result is not None and finding.result.verdict == "proved":
            for words in [*finding.result.proof.splitlines(), *trust(finding.result)]:
                yield _text(f"    {words}", "dim")
    theorems = [f for f in report.steps if f.step.kind == "theorem" and wording.of_a_paper(f)]
    if found and theorems:
        yield Text()
    flagged_names = {finding.name for finding in report.links if finding.verdict in FLAGGED}
    for theorem in theorems:
        elsewhere = [
            n for n in theorem.undermined_by if n in flagged_names and n not in theorem.step.uses
        ]
        beneath = f"; rests on {listed(elsewhere, NAMES_BESIDE_A_THEOREM)}" if elsewhere else ""
        place = _text(f"{theorem.step.place}: ", "dim")
        yield Text.assemble(
            place, _text(theorem.name, "bold"), _text(f": {theorem.basis}{beneath}")
        )


def details(report: Findings, groups: Sequence[str], width: int = WIDTH) -> Iterator[Text]:
    """An account of each step in one of `groups`, but for the links of papers."""
    dependants = {part: part.dependants() for part in report.parts}
    for group in groups:
        steps = ((f, part) for part in report.parts for f in part.findings if f.step.link is None)
        found = [(finding, part) for finding, part in steps if wording.group(finding) == group]
        if found:
            yield from _heading(group)
        for finding, part in found:
            yield from account(finding, part, dependants[part].get(finding.name, ()), width)


def overview(report: Findings, width: int = WIDTH) -> Iterator[Text]:
    """The tables, and what each theorem rests on."""
    for part in report.parts:
        for table in part.tables:
            yield from _table(table, width)
    theorems = [f for f in report.steps if f.basis and not wording.of_a_paper(f)]
    if theorems:
        yield from _heading("Theorems")
    for finding in theorems:
        yield _headline(finding)
        yield from _wrapped(finding.basis, width)
        if finding.undermined_by:
            yield from _wrapped(f"not established: {listed(finding.undermined_by)}", width)


def summary(report: Findings) -> Iterator[Text]:
    yield Text()
    yield from map(_text, [*wording.remarks(report), *wording.totals(report).splitlines()])
    colour = {ALL_HOLDS: "green", SOME_OPEN: "yellow"}.get(report.status, "red")
    yield Text(wording.conclusion(report), f"bold {colour}")


def plain(report: Findings) -> str:
    listing = Listing()
    lines = [
        line
        for part in report.parts
        for finding in part.findings
        for line in listing.lines(part, part.title, finding)
    ]
    lines += [*links(report), *overview(report), *details(report, wording.GROUPS), *summary(report)]
    return "\n".join(line.plain for line in lines)
