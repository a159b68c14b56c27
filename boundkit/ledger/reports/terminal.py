"""The run as text: a line a step, then what failed, why, and what rests on it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from boundkit.api.result import trust
from boundkit.ledger.findings import FilledTable, Finding, Findings, Part
from boundkit.ledger.reports import wording
from boundkit.ledger.reports.wording import listed, printable
from boundkit.notation.typeset import tone

WIDTH = 120  # where there is no terminal to ask
LEAST_ROOM = 40  # for a claim, however long its place and name
_STYLES = {"good": "green", "bad": "bold red", "open": "yellow", "plain": "cyan"}


def styled(verdict: str, width: int = 0) -> Text:
    style = "bold magenta" if verdict == "suspect" else _STYLES[tone(verdict)]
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
            _text(f"{step.place}: ".ljust(len(step.file) + 6), "dim"),
            styled(
                finding.label, len("supported" if step.display is None else "needs assumptions")
            ),
            _text(f" {step.name}", "bold"),
        )
        if finding.undermined_by:
            line.append(_text(f" (rests on {listed(finding.undermined_by, 2)})", "yellow"))
        subject, room = wording.subject(finding), max(self.width - line.cell_len - 2, LEAST_ROOM)
        whole = self.proofs or step.kind in ("unchecked", "test")
        if cell_len(subject) > room and not whole:
            subject = set_cell_size(subject, room - 3) + "..."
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
    return Text.assemble(place, styled(finding.verdict), name)


def account(finding: Finding, part: Part, dependants: Sequence[str], width: int) -> Iterator[Text]:
    """All there is to say about a step that fails or is open."""
    step = finding.step
    yield _headline(finding)
    if step.kind == "claim":
        yield _text(f"    {wording.subject(finding)}")
    for line in wording.explanation(finding):
        # The lines of an error keep their length, since one may be a caret under another.
        yield from [_text(f"    {line}")] if step.kind == "error" else _wrapped(line, width)
    if step.text != finding.detail:
        yield from _wrapped(step.text, width)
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


def details(report: Findings, groups: Sequence[str], width: int = WIDTH) -> Iterator[Text]:
    """An account of each step in one of `groups`."""
    dependants = {part: part.dependants() for part in report.parts}
    for group in groups:
        found = [(f, p) for p in report.parts for f in p.findings if wording.group(f) == group]
        if found:
            yield from _heading(group)
        for finding, part in found:
            yield from account(finding, part, dependants[part].get(finding.name, ()), width)


def overview(report: Findings, width: int = WIDTH) -> Iterator[Text]:
    """The tables, and what each theorem rests on."""
    for part in report.parts:
        for table in part.tables:
            yield from _table(table, width)
    if theorems := [finding for finding in report.steps if finding.basis]:
        yield from _heading("Theorems")
    for finding in theorems:
        yield _headline(finding)
        yield from _wrapped(finding.basis, width)
        if finding.undermined_by:
            yield from _wrapped(f"not established: {listed(finding.undermined_by)}", width)


def summary(report: Findings) -> Iterator[Text]:
    yield Text()
    yield from map(_text, [*wording.remarks(report), wording.totals(report)])
    yield Text(
        wording.conclusion(report), f"bold {('green', 'red', 'red', 'yellow')[report.status]}"
    )


def plain(report: Findings) -> str:
    listing = Listing()
    lines = [
        line
        for part in report.parts
        for finding in part.findings
        for line in listing.lines(part, part.title, finding)
    ]
    lines += [*overview(report), *details(report, wording.GROUPS), *summary(report)]
    return "\n".join(line.plain for line in lines)
