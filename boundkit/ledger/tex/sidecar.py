"""The .bounds file beside a source, for a reader who cannot edit the source itself."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from boundkit.errors import InputError
from boundkit.files import read_text
from boundkit.ledger import bounds
from boundkit.ledger.steps import Step
from boundkit.ledger.tex.document import Directive, Display, Document, Event, Fault, Section


class Beside:
    """paper.bounds, beside paper.tex. Its `section` lines name sections of the paper."""

    def __init__(self, source: Path, document: Document) -> None:
        self.document = document
        self.path = source.with_suffix(".bounds")
        self.files = [self.path] if self.path.is_file() else []
        self.steps: list[Step] = []  # its own claims, citations and so on
        self.throughout: list[Event] = []
        self.sections: list[tuple[Directive, list[Event]]] = []
        self.skips: list[Directive] = []
        try:
            if self.files:
                self._read()
        except InputError as error:
            self.throughout = [Fault(error.cause, str(self.path), error.line or 0)]
            self.sections, self.skips = [], []

    def _read(self) -> None:
        events, taken = self.throughout, set()
        for line, keyword, rest in bounds.statements(read_text(self.path)):
            if keyword == "section":
                events = []
                self.sections.append((Directive(keyword, rest, str(self.path), line), events))
            elif keyword in ("let", "assume"):
                events.append(self.document.directive(keyword, rest, str(self.path), line))
                taken.add(line)
            elif not keyword and (skip := re.fullmatch(r"skip\s+([^:\s].*)", rest)):
                self.skips.append(Directive("skip", skip[1], str(self.path), line))
                taken.add(line)
        self.steps = [step for step in bounds.read(self.path).steps if step.line not in taken]

    def merged(self) -> Iterator[Event]:
        """The paper's events, with each line of the file where it applies."""
        used: list[Directive] = []
        number = 0
        yield from self.throughout
        for event in self.document.events:
            if isinstance(event, Display):
                for skip in self.skips:
                    place, _, reason = skip.text.partition(" ")
                    if _is_at(event, place):
                        used.append(skip)
                        yield Directive("skip", reason, skip.file, skip.line)
            yield event
            if isinstance(event, Section):
                number += event.numbered
                names = {
                    event.title.casefold(),
                    *map(str.casefold, event.labels),
                    str(number) * event.numbered,
                }
                for heading, events in self.sections:
                    if heading.text.casefold() in names:
                        used.append(heading)
                        yield from events
        with_steps = {step.section for step in self.steps}
        for heading, events in self.sections:
            if events and heading not in used and heading.text not in with_steps:
                cause = f"the paper has no section with the title, label or number {heading.text!r}"
                yield Fault(cause, heading.file, heading.line)
        for skip in self.skips:
            if skip not in used:
                cause = (
                    "the paper has no such display; give its label, or its place as paper.tex:12"
                )
                yield Fault(cause, skip.file, skip.line)


def _is_at(display: Display, place: str) -> bool:
    """Whether `place` is a label of the display, or FILE:LINE within it."""
    file, _, line = place.rpartition(":")
    if (
        line.isdecimal()
        and len(line) < 10
        and Path(display.start.file).as_posix().endswith(f"{file}")
        and file.endswith(".tex")
    ):
        return display.start.line <= int(line) <= (display.body or [display.start])[-1].line
    return any(label.text == place for label in display.labels)
