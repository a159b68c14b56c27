"""A walk through a paper, which keeps the scope and poses each link as it comes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from boundkit.notation.expr import EMPTY, Expr, items, scripts
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.statements import defined_side, links
from boundkit.notation.meaning.vocabulary import Vocabulary
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.roles import LASTING
from boundkit.notation.tree import heads
from boundkit.paper import blocks
from boundkit.paper.blocks import Begin, Break, Directive, Document, End, Heading
from boundkit.paper.directives import Directives
from boundkit.paper.lexicon import Lexicon
from boundkit.paper.outline import Conclusion, Entry, Outline, Theorem
from boundkit.paper.passages import Atlas, Event, Said, Skipped, events, labels_in, passages
from boundkit.paper.posing import pose
from boundkit.paper.premises import Setting
from boundkit.paper.questions import Link
from boundkit.paper.scope import Fact, Role, Scope, stems_of
from boundkit.paper.sidecar import Sidecar

# The relations that make a link. Others, such as ∈ and ∼, can only be premises.
LINKING = ("<", "<=", ">", ">=", "=", "!=", "⪯", "⪰", "≺", "≻", "<~", ">~", r"\approx", "≈")
_ADDING = ("also", "further", "furthermore", "moreover", "addition", "additionally")


def read_outline(document: Document, sidecars: Sequence[Sidecar] = ()) -> Outline:
    return _Walk(document, sidecars).run()


class _Walk:
    def __init__(self, document: Document, sidecars: Sequence[Sidecar]) -> None:
        self.atlas = Atlas()
        self.stream = events(document.blocks, self.atlas)
        self.lexicon = Lexicon(self.stream, self.atlas)
        self.directives = Directives(self.stream, self.atlas, self.lexicon.uses, sidecars)
        self.scope = Scope()
        self.setting = Setting(self.scope, Reading(Vocabulary()), ())
        self.outline = Outline(errors=self.directives.errors)
        self.section = ""
        self.names: Counter[str] = Counter()
        self.open_: list[tuple[Begin, Theorem | None]] = []
        self.last_theorem: Theorem | None = None  # that a proof with no title would be of
        self.announced: tuple[str, ...] = ()  # the labels in the last heading
        self.by_label: dict[str, Theorem] = {}
        self.labels: list[str] = []  # of the environment that is open
        self.by_contradiction = False
        self.chains = 0
        self.last_side: tuple[int, Expr] = (-1, EMPTY)  # of the last display, with its paragraph

    def run(self) -> Outline:
        for passage in passages(self.stream):
            self.start_passage(passage)
            for event in passage:
                self.event(event)
        self.directives.finish()
        return self.outline

    def start_passage(self, passage: Sequence[Event]) -> None:
        opening = next((e for e in passage if isinstance(e, Begin | Said)), None)
        proved = self.theorem_of(opening) if isinstance(opening, Begin) else None
        declared = [fact.expr for fact in proved.hypotheses] if proved else []
        more = [c.fact.expr for c in proved.conclusions] if proved else []
        declared += self.directives.statements()
        vocabulary = self.lexicon.vocabulary(passage, [*declared, *more], declared)
        self.setting = Setting(self.scope, Reading(vocabulary), (), self.scope.count + 1)
        self.by_contradiction = any(
            e.sentence.contradiction for e in passage if isinstance(e, Said)
        )

    def theorem_of(self, begin: Begin) -> Theorem | None:
        if begin.kind != "proof":
            return None
        if begin.refers:
            return next((self.by_label[n] for n in begin.refers if n in self.by_label), None)
        headed = next((self.by_label[n] for n in self.announced if n in self.by_label), None)
        return self.last_theorem or headed

    @property
    def theorem(self) -> Theorem | None:
        return next((theorem for _, theorem in reversed(self.open_) if theorem), None)

    def inside(self, *kinds: str) -> bool:
        return (
            next(
                (b.kind for b, _ in reversed(self.open_) if b.kind not in ("list", "footnote")), ""
            )
            in kinds
        )

    def event(self, event: Event) -> None:
        if isinstance(event, Said):
            self.sentence(event)
        elif isinstance(event, Heading):
            self.heading(event)
        elif isinstance(event, Begin):
            self.begin(event)
        elif isinstance(event, End):
            self.end()
        elif isinstance(event, blocks.Item) and self.scope.frames[-1].kind == "list":
            self.end_frame("list")
            self.scope.open("list")
        elif isinstance(event, Break):
            self.scope.end_paragraph()
        elif isinstance(event, blocks.Label):
            self.label(event.name)
        elif isinstance(event, Directive):
            self.directives.obey(event, self.theorem)
            self.section = event.text if event.keyword == "section" else self.section
        elif isinstance(event, blocks.Unread):
            self.outline.unread.append(event)
        elif isinstance(event, Skipped) and event.formula.display:
            self.enter(
                Link(event.formula.place, "", cause=event.cause), f"line {event.formula.place.line}"
            )

    def heading(self, heading: Heading) -> None:
        self.scope.end_paragraph()
        self.scope.start_section(minor=heading.level > 1)
        self.last_theorem, self.announced = None, heading.refers
        self.directives.heading(heading)
        if heading.level <= 1:
            self.section = heading.title
            self.lexicon.start_section()

    def label(self, name: str) -> None:
        if self.open_ and self.inside("theorem") and (theorem := self.theorem):
            theorem.labels.append(name)
            self.by_label[name] = theorem
        if self.inside("theorem", "definition", "assumption"):
            self.labels.append(name)
        self.directives.label(name)

    def begin(self, begin: Begin) -> None:
        theorem = self.theorem_of(begin)
        self.scope.paragraph += begin.kind not in ("list", "footnote")
        self.scope.open(begin.kind)
        if begin.kind == "theorem" and begin.restated:
            self.last_theorem = next(
                (self.by_label[n] for n in begin.refers if n in self.by_label), None
            )
        elif begin.kind == "theorem":
            title = " ".join(filter(None, [begin.caption or begin.name.capitalize(), begin.number]))
            theorem = Theorem(self.unique(title), begin.place, self.section, begin.title)
            self.outline.theorems.append(theorem)
        elif theorem:
            self.scope.renew(
                frozenset(
                    s for f in theorem.hypotheses if f.opener != "suppose" for s in f.subjects
                ),
                unrelated=False,
            )
            self.scope.frames[-1].hidden.difference_update(theorem.hypotheses)
            self.scope.facts += theorem.hypotheses
            self.setting.barred = {c.fact.expr for c in theorem.conclusions}
            self.setting.proof_start = self.scope.count
        self.open_.append((begin, theorem))

    def end(self) -> None:
        begin, theorem = self.open_[-1]
        if begin.kind == "proof" and theorem:
            self.compare_with_proof(theorem)
            self.setting.barred = ()
        own = self.end_frame(begin.kind)
        self.open_.pop()
        if begin.kind == "theorem" and theorem:
            self.end_statement(theorem, own)
        elif begin.kind in ("definition", "assumption"):
            kept = [fact for fact in own if fact.role == "definition" or begin.kind == "assumption"]
            self.scope.facts += kept
            if begin.kind == "assumption":
                self.scope.keep(kept)
            self.publish(own)
        elif begin.kind == "proof":
            self.last_theorem = None
        self.scope.paragraph += begin.kind not in ("list", "footnote")

    def end_frame(self, kind: str) -> list[Fact]:
        """What an item claimed still holds after it, under the item's own hypotheses."""
        own = self.scope.close()
        if kind == "list":
            self.scope.facts += [fact for fact in own if fact.role != "hypothesis"]
        return own

    def end_statement(self, theorem: Theorem, own: Sequence[Fact]) -> None:
        claims = [fact for fact in own if fact.role == "claim"]
        conditions = {c for fact in claims for c in fact.conditions}
        shared = [
            c for c in conditions if all(c in f.conditions or not c.stems & f.stems for f in claims)
        ]
        theorem.hypotheses = sorted(
            {*(f for f in own if f.role != "claim"), *shared}, key=lambda f: f.order
        )
        self.scope.facts += claims
        self.publish(claims)
        self.last_theorem = theorem

    def publish(self, facts: Sequence[Fact]) -> None:
        for label in self.labels:
            self.scope.labelled[label] = list(facts)
        self.labels = []

    def compare_with_proof(self, theorem: Theorem) -> None:
        """Pose the conclusions again, with what the proof claimed, but nothing that it supposed."""
        frame, given = self.scope.frames[-1], {s for f in theorem.hypotheses for s in f.subjects}
        frame.hidden.difference_update(theorem.hypotheses)
        frame.renewed.clear()
        for conclusion in theorem.conclusions:
            fact = conclusion.fact
            hidden = set(frame.hidden)
            frame.hidden.update(
                other
                for other in self.scope.facts[frame.start :]
                if other not in theorem.hypotheses
                and other.role != "claim"
                and (
                    other.is_supposition
                    or other.subjects & (given if other.role == "definition" else fact.stems)
                )
            )
            self.pose(fact, conclusion.entry, conclusion.cited, (), asserted=conclusion.asserted)
            frame.hidden = hidden

    def sentence(self, said: Said) -> None:
        sentence, scope = said.sentence, self.scope
        if sentence.new_case and not self.inside("theorem"):
            scope.hide(
                fact for fact in scope.own() if fact.is_supposition and not self.is_given(fact)
            )
        if (theorem := self.theorem) and self.inside("theorem"):
            theorem.complete &= (
                all(c.role != "posed" for c in sentence.clauses)
                and "unread-formula" not in said.words
            )
        facts: dict[Clause, Fact] = {}
        brought_in: set[str] = set()
        first_claim = next(
            (n for n, c in enumerate(sentence.clauses) if c.role != "hypothesis"),
            len(sentence.clauses),
        )

        def rank(clause: Clause) -> int:
            """What follows a claim may explain it: "where c = 1", "since x > 0"."""
            if clause.role == "hypothesis":
                return (
                    0
                    if clause.opener not in LASTING or sentence.clauses.index(clause) < first_claim
                    else 2
                )
            return 1 if clause.opener == "since" else 2

        reasons: list[Fact] = []
        cited = [fact for label in said.references for fact in scope.labelled.get(label, ())]
        for clause in sorted(sentence.clauses, key=lambda c: (rank(c), not c.governs)):
            if clause.role == "hypothesis":
                made = self.hypothesis(
                    clause,
                    said,
                    facts,
                    brought_in,
                    leading=sentence.clauses.index(clause) < first_claim,
                )
            else:
                made = self.claim(clause, said, facts, cited, reasons)
                reasons += made if clause.opener == "since" and clause.role == "claim" else []
            self.register(made, said)
        self.directives.after_heading = False
        self.directives.passed([n for n in said.formulas if self.atlas.formulas[n].display])

    def is_given(self, fact: Fact) -> bool:
        return self.theorem is not None and fact in self.theorem.hypotheses

    def register(self, facts: Iterable[Fact], said: Said) -> None:
        """Under the labels of their displays, so that they can be cited."""
        for fact in facts:
            sign = fact.expr.args[1] if fact.expr.kind == "chain" else EMPTY
            if sign.end and (label := self.atlas.label(sign.start)):
                self.scope.labelled.setdefault(label, []).append(fact)
                formula = self.atlas.formulas[self.atlas.number(sign.start)]
                for other in labels_in(formula) if len(labels_in(formula)) > 1 else ():
                    self.scope.labelled.setdefault(other, [])

    def fact(
        self, expr: Expr, role: Role, clause: Clause, said: Said, facts: dict[Clause, Fact]
    ) -> Fact:
        sign = expr.args[1] if expr.kind == "chain" else EMPTY
        at = sign if sign.end else expr
        return Fact(
            expr,
            role,
            self.atlas.place(at.start) if at.end else said.place,
            self.quote(expr),
            clause.opener,
            conditions=tuple(
                facts[c]
                for c in clause.conditions
                if (c in facts and facts[c].role != "definition")
                or (c in facts and c.opener in ("if", "for"))
            ),
            vague=clause.vague,
            hedged=clause.hedged,
            caveat="with some probability" * said.sentence.chance,
        )

    def quote(self, expr: Expr) -> str:
        if expr.kind == "quality":
            return f"{self.atlas.quote(expr.args[0])} is {expr.text.replace('_', ' ')}"
        if expr.kind == "chain" and len(expr.args) == 3:
            return " ".join(self.atlas.quote(part) or part.text for part in expr.args)
        return self.atlas.quote(expr)

    def hypothesis(
        self,
        clause: Clause,
        said: Said,
        facts: dict[Clause, Fact],
        brought_in: set[str],
        *,
        leading: bool,
    ) -> list[Fact]:
        scope, expr, opener = self.scope, clause.expr, clause.opener
        defines = bool(defined_side(expr)) and opener in ("let", "choose", "where", "some")
        defines |= bool(defined_side(expr)) and expr.args[1].text in (":=", "=:")
        parts = links(expr) if defines else [expr]
        fact = facts[clause] = self.fact(
            parts[0], "definition" if defines else "hypothesis", clause, said, facts
        )
        fact.subjects = _defined_stem(expr) if defines else clause.subjects
        fact.vague |= opener == "some"
        if (
            opener == "suppose"
            and not self.inside("theorem", "assumption")
            and not set(_ADDING) & set(said.words)
        ):
            earlier = (
                f
                for f in scope.own()
                if f.is_supposition and not self.is_given(f) and f not in facts.values()
            )
            scope.hide(f for f in earlier if f.subjects & fact.subjects)
        if self.brings_in(clause, fact, said):
            value = expr.args[2] if defines else EMPTY
            special = (defines and bool(value.letters)) or (
                opener in ("choose", "for", "where") and not defines
            )
            scope.renew(fact.subjects - brought_in, unrelated=not special)
            brought_in |= fact.subjects
        case = opener == "if" and said.sentence.new_case and "case" in said.words
        lasts = opener in (*LASTING, "said", "some") or (
            opener == "where"
            and (defines or leading or expr.kind != "chain" or bool(fact.subjects))
        )
        lasts |= case or (
            leading
            and not clause.governs
            and (
                opener == "for"
                or (
                    opener == "if"
                    and self.inside("theorem")
                    and not any(b.kind == "list" for b, _ in self.open_)
                )
            )
        )
        lasts &= not clause.governs
        (scope.add if lasts else scope.stamp)(fact)
        made = [fact]
        self.chains += 1
        for link in parts[1:]:  # in "let a = b = c", the second sign is a claim
            made += self.link(link, Clause(link, "claim", "then"), said, facts, [], [])
        return made

    def brings_in(self, clause: Clause, fact: Fact, said: Said) -> bool:
        """Whether its letters start afresh, and are not only further limited or described."""
        if (
            clause.governs
            or not fact.subjects
            or clause.opener in ("suppose", "if", "said", "uniformly")
        ):
            return False
        if fact.role == "definition":
            side, value = defined_side(clause.expr), clause.expr.args[2]
            member = scripts(side)[1] or (side.kind == "call" and not side.args[1].letters)
            return (not member and not side.letters <= value.letters) or (
                side.kind == "call" and not member
            )
        given = self.theorem is not None and any(
            fact.subjects & h.subjects for h in self.theorem.hypotheses
        )
        if clause.opener == "where" or (
            given and (clause.vague or not fact.says_something or clause.opener == "for")
        ):
            return False
        if clause.opener == "for":
            return bool({"all", "any", "every", "each"} & set(said.words))
        compares = (
            clause.expr.kind == "chain"
            and clause.expr.args[1].text[0] in "<>"
            and len(fact.stems) > len(fact.subjects)
        )
        return not (compares and self.scope.knows(min(fact.subjects)))

    def claim(
        self,
        clause: Clause,
        said: Said,
        facts: dict[Clause, Fact],
        cited: list[Fact],
        reasons: list[Fact],
    ) -> list[Fact]:
        expr = clause.expr
        if expr.kind != "chain":
            return []
        is_display = self.atlas.formulas[self.atlas.number(expr.args[1].start)].display
        paragraph, side = self.last_side
        if not expr.args[0] and is_display and paragraph == self.scope.paragraph:
            expr = expr.with_args(side, *expr.args[1:])
        if is_display and clause.opener != "since":
            self.last_side = self.scope.paragraph, expr.args[-1]
        self.chains += 1
        made: list[Fact] = []
        parts = links(expr)
        for link in parts:
            if self.defines(
                link, first=link is parts[0], last=link is parts[-1], posed=clause.role == "posed"
            ):
                fact = self.fact(link, "definition", clause, said, facts)
                fact.subjects, fact.opener = _defined_stem(link), "choose"
                if link.args[1].text != "=" and not scripts(defined_side(link))[1]:
                    self.scope.renew(fact.subjects, unrelated=False)
                made.append(self.scope.add(fact))
            elif is_display or (link.args[0] and link.args[-1]):
                follows = made[-1].step if made else None
                made += self.link(link, clause, said, facts, cited, reasons, follows=follows)
        return made

    def defines(self, link: Expr, *, first: bool, last: bool, posed: bool) -> bool:
        """Whether an equation gives a new letter its meaning, though no word says so."""
        if not defined_side(link):
            return False
        if link.args[1].text in (":=", "=:"):
            return True
        (stem,) = _defined_stem(link)
        if self.inside("definition"):
            return first
        return (
            first
            and not posed
            and not self.scope.knows(stem)
            and not any(stem in stems_of(s) for s in self.directives.statements())
            and not _mentions(link.args[2], stem)
        )

    def link(
        self,
        link: Expr,
        clause: Clause,
        said: Said,
        facts: dict[Clause, Fact],
        cited: list[Fact],
        reasons: list[Fact],
        *,
        follows: str | None = None,
    ) -> list[Fact]:
        fact = self.scope.stamp(self.fact(link, "claim", clause, said, facts))
        fact.chain = self.chains
        if self.inside("definition", "assumption"):
            fact.role = "hypothesis"
            if self.inside("assumption") and clause.role == "claim":
                self.scope.facts.append(fact)
            return [fact]
        is_display = self.atlas.formulas[self.atlas.number(link.args[1].start)].display
        only_named = (
            clause.role == "posed"
            and not is_display
            and any(all(map(_is_simple, items(side))) for side in link.args[::2])
        )
        if link.args[1].text in (*LINKING, ":=", "=:") and not only_named:
            name = self.atlas.label(link.args[1].start) or f"line {fact.place.line}"
            entry = self.enter(Link(fact.place, fact.quote, follows=follows), name)
            fact.step = entry.name
            entry.display = is_display
            self.directives.waive(entry, self.theorem, self.atlas.number(link.args[1].start))
            supposing = self.by_contradiction and (
                said.sentence.contradiction
                or any(h.is_supposition and not self.is_given(h) for h in fact.context)
            )
            asserted = (
                clause.role == "claim" and not supposing and not self.inside("example")
            ) or (
                clause.role == "claim"
                and not supposing
                and self.open_[-1][0].caption.lower() == "example"
            )
            if supposing:
                fact.caveat = "on the way to a contradiction"
            self.pose(fact, entry, cited, reasons, asserted=asserted)
            if self.inside("theorem") and (theorem := self.theorem):
                fact.is_conclusion = True
                theorem.conclusions.append(Conclusion(fact, entry, cited, asserted))
            if entry.waived == "skipped":
                return []
        if clause.role == "claim":
            self.scope.facts.append(fact)
        return [fact]

    def pose(
        self,
        fact: Fact,
        entry: Entry,
        cited: Sequence[Fact],
        reasons: Sequence[Fact],
        *,
        asserted: bool,
    ) -> None:
        theorem = self.theorem
        stated: list[Fact] | None = []
        if theorem and self.inside("theorem"):
            start = next(f.start for f in reversed(self.scope.frames) if f.kind == "theorem")
            stated = [f for f in self.scope.facts[start:] if f.role != "claim"]
        elif theorem:
            stated = [f for f in theorem.hypotheses if self.scope.is_live(f)]
        own = [f for f in self.scope.hypotheses() if f.paragraph == self.scope.paragraph]
        stated = None if theorem and not theorem.complete else [*(stated or ()), *own]
        self.setting.assumed = self.directives.in_force(
            theorem, entry.link.place, self.atlas.number(fact.expr.args[1].start)
        )
        posed = pose(
            self.setting,
            self.atlas,
            fact,
            cited=cited,
            reasons=reasons,
            stated=stated,
            asserted=asserted,
        )
        entry.link = replace(posed, follows=entry.link.follows)

    def enter(self, link: Link, name: str) -> Entry:
        entry = Entry(self.unique(name), self.section, link)
        self.outline.entries.append(entry)
        if theorem := self.theorem:
            theorem.entries.append(entry)
        return entry

    def unique(self, name: str) -> str:
        self.names[name] += 1
        return name if self.names[name] == 1 else f"{name} ({self.names[name]})"


def _defined_stem(expr: Expr) -> frozenset[str]:
    side = defined_side(expr)
    return frozenset(filter(None, [heads.stem(side.args[0] if side.kind == "call" else side)]))


def _mentions(expr: Expr, stem: str) -> bool:
    return stem in stems_of(expr) and not stem.endswith("_")


def _is_simple(side: Expr) -> bool:
    return heads.stem(side) is not None
