"""What `% boundkit:` comments and sidecars add to a paper, and where each line holds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from boundkit.errors import InputError
from boundkit.notation import Definition, parse_conditions, parse_definition
from boundkit.notation.expr import Expr, listed, relation, spanning
from boundkit.notation.meaning.statements import closed
from boundkit.notation.prose.qualities import quality
from boundkit.notation.prose.roles import read_sentence
from boundkit.notation.quantities import as_tree, named_parts
from boundkit.notation.tree.functions_in_use import Uses
from boundkit.notation.tree.operators import applied
from boundkit.notation.tree.rows import Item, read_formula, words
from boundkit.paper.blocks import Directive, Heading, Place
from boundkit.paper.lexicon import clauses_of
from boundkit.paper.outline import Entry, Theorem
from boundkit.paper.passages import Atlas, Event, labels_in
from boundkit.paper.scope import Fact, stems_of
from boundkit.paper.sidecar import Line, Sidecar, is_at

_NO_TARGET = "the paper has no such theorem or display; give its label, or a place as paper.tex:12"
_WAIVERS = {"skip": "skipped", "accept": "accepted"}
_UNRESTRICTED = re.compile(r"\b(?:real|reals|all|oo|inf)\b|\\infty|\\mathbb\s*\{?R|\\R\b|ℝ")


class Directives:
    def __init__(
        self, stream: Sequence[Event], atlas: Atlas, uses: Uses, sidecars: Sequence[Sidecar]
    ) -> None:
        self.stream, self.atlas, self.uses, self.sidecars = stream, atlas, uses, sidecars
        self.errors: list[tuple[Place, str]] = []
        self.definitions: dict[str, Definition] = {}
        self.facts: dict[Line | int, list[Fact]] = {}  # of each line, and of each comment by its id
        self.lasting: list[Fact] = []
        self.sectional: list[Fact] | None = None  # there are none before the first section
        self.section_names: set[str] = set()
        self.after_heading = False
        self.waiver: tuple[str, str, int] | None = (
            None  # with the formula that it is for, once known
        )
        self.used: set[Line] = set()
        for line in self.lines():
            if line.keyword in ("assume", "let"):
                self.facts[line] = self.read(line.keyword, line.text, line.place)
        for event in stream:
            if isinstance(event, Directive) and event.keyword in ("assume", "let"):
                self.facts[id(event)] = self.read(event.keyword, event.text, event.place)

    def lines(self) -> Iterator[Line]:
        return (line for sidecar in self.sidecars for line in sidecar.lines)

    @cached_property
    def trees(self) -> dict[str, Expr]:
        """The paper's terms by their plain names, such as x_hat_1 and norm_of_x."""
        trees: dict[str, Expr] = {}
        for clause in clauses_of(self.stream):
            if clause.expr.end and clause.expr.kind != "quality":
                number = self.atlas.number(clause.expr.start)
                text, start = self.atlas.formulas[number].text, self.atlas.starts[number]
                for name, tree in named_parts(
                    applied(clause.expr, self.uses.is_function), text, start
                ):
                    trees.setdefault(name, tree)
        return trees

    def read(self, keyword: str, text: str, place: Place) -> list[Fact]:
        statements: list[Expr] | None
        try:
            statements = self.definition(text) if keyword == "let" else self.conditions(text)
        except InputError as error:
            statements = self.typeset(text)
            if statements is None:
                self.errors.append((place, str(error)))
        quote = " ".join(text.split())
        return [
            Fact(expr, "assumed", place, quote, keyword, subjects=stems_of(expr))
            for expr in statements or ()
        ]

    def definition(self, text: str) -> list[Expr]:
        made = parse_definition(text, definitions=self.definitions)
        self.definitions[made.name] = made
        trees = {
            name: tree
            for name, tree in self.names(made.body.free | {made.name}).items()
            if name not in made.parameters
        }
        head = trees.get(made.name, Expr("letter", made.name))
        if not made.parameters:
            return [relation(head, "=", as_tree(made.body, trees))]
        self.uses.applied.add(made.name)
        arguments = Expr("bracket", "( )", (listed([Expr("letter", p) for p in made.parameters]),))
        equation = relation(spanning("call", "", [head, arguments]), "=", as_tree(made.body, trees))
        return [closed(equation, made.parameters, ())]

    def conditions(self, text: str) -> list[Expr]:
        chains, integers = parse_conditions(text, definitions=self.definitions)
        trees = self.names(frozenset(integers).union(*(chain.free for chain in chains)))
        statements = [as_tree(chain, trees) for chain in chains]
        statements += [
            quality("integer", trees.get(name, Expr("letter", name))) for name in integers
        ]
        if _UNRESTRICTED.search(text):  # "x real" makes no condition, but says all that is supposed
            names = set(re.findall(r"[A-Za-z]\w*", text)) & self.trees.keys()
            statements += [quality("real", self.trees[name]) for name in sorted(names - {"R"})]
        return statements

    def names(self, names: frozenset[str]) -> dict[str, Expr]:
        if all("_" not in name for name in names):
            return {}
        if lost := sorted(name for name in names if "_of_" in name and name not in self.trees):
            raise InputError(
                f"the paper has no term called {lost[0]}; write it in LaTeX, between $ signs"
            )
        return {name: self.trees[name] for name in names if name in self.trees}

    def typeset(self, text: str) -> list[Expr] | None:
        r"""Conditions about objects, as in `$\|x\| \le 1$` or `$f$ is convex`."""
        said: list[Item] = ["suppose"]
        try:
            for place, part in enumerate(text.split("$") if "$" in text else ["", text]):
                said += (
                    read_formula(part, loose_words="$" not in text) if place % 2 else words(part)
                )
        except (InputError, RecursionError):
            return None
        sentence = read_sentence([item for item in said if item != "."])
        clauses = [clause for clause in sentence.clauses if not clause.governs]
        understood = all(
            c.role == "hypothesis" and c.expr.kind in ("chain", "quality") for c in clauses
        )
        if (
            sentence.unread
            or not clauses
            or not understood
            or not all(map(_is_whole, (c.expr for c in clauses)))
        ):
            return None
        for clause in sentence.clauses:
            clause.expr = _placeless(applied(clause.expr, self.uses.is_function))
        return [
            closed(
                c.expr,
                {s for k in c.conditions for s in k.subjects},
                [k.expr for k in c.conditions],
            )
            for c in clauses
        ]

    def statements(self) -> list[Expr]:
        return [fact.expr for facts in self.facts.values() for fact in facts]

    def obey(self, directive: Directive, theorem: Theorem | None) -> None:
        keyword, facts = directive.keyword, self.facts.get(id(directive), [])
        if keyword in ("assume", "let") and theorem is not None:
            theorem.assumed += facts
        elif keyword == "assume" and self.sectional is not None:
            self.sectional += facts
        elif keyword in ("assume", "let"):
            self.lasting = [f for f in self.lasting if not _redefined(f, facts)] + facts
        elif keyword == "section":
            self.sectional, self.section_names = [], {directive.text.casefold()}
        elif keyword in _WAIVERS:
            self.waiver = _WAIVERS[keyword], directive.text.strip("():,- "), -1
        else:
            cause = f"expected assume, let, section, skip or accept, not {keyword!r:.40}"
            self.errors.append((directive.place, cause))

    def heading(self, heading: Heading) -> None:
        self.after_heading = heading.level <= 1
        if self.after_heading:
            self.sectional = []
            self.section_names = {heading.title.casefold(), heading.number} - {""}
            self.note_section()

    def label(self, name: str) -> None:
        if self.after_heading:
            self.section_names.add(name.casefold())
            self.note_section()

    def note_section(self) -> None:
        self.used.update(
            line
            for line in self.lines()
            if not line.target and (line.section or "").casefold() in self.section_names
        )

    def in_force(self, theorem: Theorem | None, sign: Place, formula: int) -> list[Fact]:
        facts = [*self.lasting, *(self.sectional or ()), *(theorem.assumed if theorem else ())]
        for sidecar in self.sidecars:
            for line in sidecar.lines:
                if line in self.facts and self.reaches(sidecar, line, theorem, sign, formula):
                    facts += self.facts[line]
        return facts

    def reaches(
        self, sidecar: Sidecar, line: Line, theorem: Theorem | None, sign: Place, number: int
    ) -> bool:
        if line.target is None:
            lasting_definition = line.keyword == "let" and line in self.used
            in_section = line.section is None or line.section.casefold() in self.section_names
            return sidecar.chapter in (None, sign.file) and (in_section or lasting_definition)
        formula = self.atlas.formulas[number]
        names = [*labels_in(formula), *([*theorem.labels, theorem.name] if theorem else ())]
        aimed = line.target in names or is_at(line.target, formula.place, formula.end.line, sign)
        if aimed:
            self.used.add(line)
        return aimed

    def waive(self, entry: Entry, theorem: Theorem | None, number: int) -> None:
        """A comment waives the next display, and a sidecar's line whatever it is aimed at."""
        if self.waiver and self.waiver[2] < 0 and self.atlas.formulas[number].display:
            self.waiver = *self.waiver[:2], number
        if self.waiver and self.waiver[2] == number:
            entry.waived, entry.reason = self.waiver[:2]
        for sidecar in self.sidecars:
            for line in sidecar.lines:
                if line.keyword in _WAIVERS and (
                    line.target == entry.name
                    or self.reaches(sidecar, line, theorem, entry.link.place, number)
                ):
                    entry.waived, entry.reason = _WAIVERS[line.keyword], line.text
                    self.used.add(line)

    def passed(self, displays: Sequence[int]) -> None:
        """A waiver is spent on the next display, even if that has no link."""
        if self.waiver and self.waiver[2] < 0 and displays:
            self.waiver = *self.waiver[:2], displays[0]
        for number in displays:
            for sidecar in self.sidecars:
                for line in (line for line in sidecar.lines if line.target):
                    self.reaches(sidecar, line, None, self.atlas.formulas[number].place, number)

    def finish(self) -> None:
        for line in self.lines():
            if line.target and line not in self.used:
                cause = _NO_TARGET
                self.errors.append((line.place, cause))
            elif line.section is not None and line.required and line not in self.used:
                cause = f"the paper has no section with the title, label or number {line.section!r}"
                self.errors.append((line.place, cause))


def _redefined(old: Fact, new: Sequence[Fact]) -> bool:
    def head(fact: Fact) -> Expr:
        equation = fact.expr.args[0] if fact.expr.kind == "forall" else fact.expr
        side = equation.args[0]
        return side.args[0] if side.kind == "call" else side

    return old.opener == "let" and any(f.opener == "let" and head(f) == head(old) for f in new)


def _is_whole(expr: Expr) -> bool:
    return expr.kind not in ("unread", "empty") and all(
        _is_whole(arg) for arg in expr.args if arg or expr.kind == "chain"
    )


def _placeless(expr: Expr) -> Expr:
    """A tree whose spans would mean nothing among the paper's formulas."""
    return replace(expr, args=tuple(map(_placeless, expr.args)), start=0, end=0)
