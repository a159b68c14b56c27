"""Where each `% boundkit:` comment and each line of a sidecar holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from boundkit.errors import InputError
from boundkit.notation import Definition
from boundkit.notation.expr import Expr
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.paper.assertions import Assertion
from boundkit.paper.assumed import LineReader, defined_letter
from boundkit.paper.atlas import Atlas, labels_in
from boundkit.paper.blocks import Begin, Directive, End, Formula, Heading, Place
from boundkit.paper.outline import NamedLink, StatedTheorem
from boundkit.paper.passages import Event, Said, Skipped
from boundkit.paper.sidecar import Sidecar, SidecarLine, is_at
from boundkit.paper.stems import stems_of

_NO_TARGET = (
    "the paper has no display, and no theorem with a link, by this name; "
    "give its label, or a place as paper.tex:12"
)
_STATING = ("assume", "let")
_WAIVERS = {"skip": "skipped", "accept": "accepted"}


class Directives:
    """The walk through the paper tells it of each heading, label and comment, in order."""

    def __init__(
        self, stream: Sequence[Event], atlas: Atlas, uses: Uses, sidecars: Sequence[Sidecar]
    ) -> None:
        self.errors: list[tuple[Place, str]] = []
        self.after_heading = False  # a label here is the section's
        self._atlas, self._sidecars = atlas, sidecars
        self._reader = LineReader(stream, atlas, uses)
        self._facts: dict[SidecarLine | Directive, list[Assertion]] = {}
        self._lasting: list[Assertion] = []
        self._sectional: list[Assertion] | None = None  # there are none before the first section
        self._section_names: set[str] = set()
        self._used: dict[SidecarLine, None] = {}  # in the order in which the paper came to them
        self._waivers = dict(_waived_displays(stream, atlas))
        self._read_comments(stream, self._read_sidecars())

    def _read_sidecars(self) -> dict[str, Definition]:
        """Gives the definitions for the whole paper. The others must not leak into comments."""
        everywhere: dict[str, Definition] = {}
        for sidecar in self._sidecars:
            known = dict(everywhere)
            aimed: dict[str, dict[str, Definition]] = {}
            for line in (line for line in sidecar.lines if line.keyword in _STATING):
                if line.target:
                    self._read(line, aimed.setdefault(line.target, dict(known)))
                    continue
                self._read(line, known)
                if sidecar.chapter is None and line.section is None:
                    everywhere = dict(known)
        return everywhere

    def _read_comments(self, stream: Sequence[Event], lasting: dict[str, Definition]) -> None:
        """A definition inside a theorem ends with that theorem's proof."""
        local: dict[str, Definition] = {}
        depth = 0
        for event in stream:
            if isinstance(event, Begin) and event.kind in ("theorem", "proof"):
                if not depth and (event.kind == "theorem" or event.refers):
                    local = {}
                depth += 1
            elif isinstance(event, End) and event.kind in ("theorem", "proof"):
                depth -= 1
            elif isinstance(event, Directive) and event.keyword in _STATING:
                if depth:
                    local = lasting | local
                self._read(event, local if depth else lasting)

    def _read(self, line: SidecarLine | Directive, known: dict[str, Definition]) -> None:
        try:
            statements = self._reader.statements(line.keyword, line.text, known)
        except InputError as error:
            self.errors.append((line.place, str(error)))
            statements = []
        quote = " ".join(line.text.split())
        self._facts[line] = [
            Assertion(expr, "assumed", line.place, quote, line.keyword, subjects=stems_of(expr))
            for expr in statements
        ]

    def _lines(self) -> Iterator[SidecarLine]:
        return (line for sidecar in self._sidecars for line in sidecar.lines)

    def statements(self) -> list[Expr]:
        return [fact.expr for facts in self._facts.values() for fact in facts]

    def obey(self, directive: Directive, theorem: StatedTheorem | None) -> None:
        keyword, facts = directive.keyword, self._facts.get(directive, [])
        if keyword in _STATING and theorem is not None:
            theorem.assumed += facts
        elif keyword == "assume" and self._sectional is not None:
            self._sectional += facts
        elif keyword in _STATING:
            self._lasting += facts
        elif keyword == "section":
            self._start_section(directive.text)
        elif keyword not in _WAIVERS:
            cause = f"expected assume, let, section, skip or accept, not {keyword!r:.40}"
            self.errors.append((directive.place, cause))

    def heading(self, heading: Heading) -> None:
        self.after_heading = heading.level <= 1
        if self.after_heading:
            self._start_section(heading.title, heading.number)

    def label(self, name: str) -> None:
        if self.after_heading:
            self._name_section(name)

    def _start_section(self, *names: str) -> None:
        self._sectional, self._section_names = [], set()
        self._name_section(*names)

    def _name_section(self, *names: str) -> None:
        self._section_names.update(name.casefold() for name in names if name)
        self._used |= dict.fromkeys(filter(self._is_for_this_section, self._lines()))

    def _is_for_this_section(self, line: SidecarLine) -> bool:
        return line.section is not None and line.section.casefold() in self._section_names

    def in_force(self, theorem: StatedTheorem | None, sign: Place, number: int) -> list[Assertion]:
        """The facts for a sign of the formula with this number. The nearest definition wins."""
        formula = self._atlas.formulas[number]
        here = [
            line
            for sidecar in self._sidecars
            if sidecar.chapter in (None, sign.file)
            for line in sidecar.lines
            if not line.target
        ]
        throughout = [line for line in here if line.section is None]
        by_section = [
            line
            for line in self._used
            if line in here and (line.keyword == "let" or self._is_for_this_section(line))
        ]
        aimed = [line for line in self._lines() if self._hits(line, theorem, formula, sign)]
        # The walk meets a comment in mid-sentence before the formulas that stand above it.
        comments = [*self._lasting, *(self._sectional or ())]
        facts = self._facts_of([*throughout, *by_section])
        facts += [fact for fact in comments if not _ends_before(formula, fact.place)]
        facts += [*(theorem.assumed if theorem else ()), *self._facts_of(aimed)]
        latest = {defined_letter(fact.expr): fact for fact in facts if fact.opener == "let"}
        return [fact for fact in facts if fact.opener != "let" or fact in latest.values()]

    def _facts_of(self, lines: Iterable[SidecarLine]) -> list[Assertion]:
        return [fact for line in lines for fact in self._facts.get(line, ())]

    def _hits(
        self, line: SidecarLine, theorem: StatedTheorem | None, formula: Formula, sign: Place
    ) -> bool:
        if line.target is None:
            return False
        names = [*labels_in(formula), *([*theorem.labels, theorem.name] if theorem else ())]
        if line.target in names or is_at(line.target, formula, sign):
            self._used[line] = None
            return True
        return False

    def waive(self, entry: NamedLink, theorem: StatedTheorem | None, number: int) -> None:
        self.waive_unread(entry, self._atlas.formulas[number], theorem)

    def waive_unread(
        self, entry: NamedLink, formula: Formula, theorem: StatedTheorem | None = None
    ) -> None:
        """A comment waives the next display, and a sidecar's line whatever it is aimed at."""
        if comment := self._waivers.get(formula.place):
            entry.waived, entry.reason = _WAIVERS[comment.keyword], comment.text.strip("():,- ")
        for line in self._lines():
            if line.keyword in _WAIVERS and self._hits(line, theorem, formula, entry.link.place):
                entry.waived, entry.reason = _WAIVERS[line.keyword], line.text

    def passed(self, displays: Sequence[int]) -> None:
        """A line may be aimed at a display that has no link."""
        for formula in (self._atlas.formulas[number] for number in displays):
            for line in self._lines():
                self._hits(line, None, formula, formula.place)

    def finish(self) -> None:
        for line in (line for line in self._lines() if line not in self._used):
            if line.target:
                self.errors.append((line.place, _NO_TARGET))
            elif line.keyword == "section":
                cause = f"the paper has no section with the title, label or number {line.section!r}"
                self.errors.append((line.place, cause))


def _waived_displays(stream: Sequence[Event], atlas: Atlas) -> Iterator[tuple[Place, Directive]]:
    """Each skip or accept, with the place of the first display that does not end above it."""
    waiting: list[Directive] = []
    for event in stream:
        formulas = []
        if isinstance(event, Directive) and event.keyword in _WAIVERS:
            waiting.append(event)
        elif isinstance(event, Said):
            formulas = [atlas.formulas[number] for number in event.formulas]
        elif isinstance(event, Skipped):
            formulas = [event.formula]
        for display in (formula for formula in formulas if formula.display):
            yield from ((display.place, w) for w in waiting if not _ends_before(display, w.place))
            waiting = [comment for comment in waiting if _ends_before(display, comment.place)]


def _ends_before(formula: Formula, comment: Place) -> bool:
    return formula.end.file == comment.file and formula.end.line < comment.line
