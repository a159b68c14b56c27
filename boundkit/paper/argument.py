"""A walk through a paper, which keeps the scope and poses each link as it comes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from boundkit.notation.expr import EMPTY
from boundkit.notation.meaning.reading import Reading
from boundkit.notation.meaning.statements import defined_side
from boundkit.notation.meaning.vocabulary import Vocabulary
from boundkit.paper import blocks, cases, citations, signposts
from boundkit.paper.acronyms import join_acronyms
from boundkit.paper.applying import apply_sentence
from boundkit.paper.assertions import Assertion
from boundkit.paper.atlas import Atlas
from boundkit.paper.blocks import Begin, Break, Directive, Document, End, Heading
from boundkit.paper.branches import Branches
from boundkit.paper.case_titles import letters_in, stated_case
from boundkit.paper.cited_hypotheses import CitedHypotheses
from boundkit.paper.directives import Directives
from boundkit.paper.lexicon import Lexicon
from boundkit.paper.outline import Conclusion, NamedLink, Outline, StatedTheorem
from boundkit.paper.own_notation import follow_conventions, part_marks
from boundkit.paper.passages import Event, Said, Skipped, passages
from boundkit.paper.posing import pose
from boundkit.paper.premises import PremisePool
from boundkit.paper.questions import Link
from boundkit.paper.residues import mark_congruences
from boundkit.paper.scope import Scope
from boundkit.paper.scoped_sentence import Posed, SentenceInScope, Where
from boundkit.paper.segmenting import events
from boundkit.paper.sidecar import Sidecar
from boundkit.paper.stems import stems_of
from boundkit.paper.theorem_index import TheoremIndex
from boundkit.paper.theorems import on_other_algorithms, settle_statement, withheld

_ABSURD = frozenset(["impossible", "false", "nonsense"])
_INNER = ("list", "footnote")  # these stand inside a paragraph
_WORKED = ("example", "solution")  # unlike an exercise or a conjecture, these assert their steps


def read_outline(document: Document, sidecars: Sequence[Sidecar] = ()) -> Outline:
    return _Walk(document, sidecars).run()


class _Walk:
    def __init__(self, document: Document, sidecars: Sequence[Sidecar]) -> None:
        self.atlas = Atlas()
        self.stream = events(document.blocks, self.atlas)
        mark_congruences(self.stream, self.atlas)
        follow_conventions(self.stream, self.atlas)
        part_marks(self.stream)
        self.lexicon = Lexicon(self.stream, self.atlas)
        self.directives = Directives(self.stream, self.atlas, self.lexicon.uses, sidecars)
        self.users_letters = frozenset().union(*map(stems_of, self.directives.statements()))
        join_acronyms(self.stream, self.atlas, self.users_letters)
        self.scope = Scope()
        self.setting = PremisePool(self.scope, Reading(Vocabulary()), ())
        self.outline = Outline(errors=self.directives.errors)
        self.section = ""
        self.names: Counter[str] = Counter()
        self.environments: list[tuple[Begin, StatedTheorem | None]] = []  # those that are open
        self.index = TheoremIndex(self.outline.theorems)
        self.branches = Branches(self.scope, self.index)
        self.cited_hypotheses = CitedHypotheses(self.scope, self.index)
        self.labels: list[str] = []  # of the statement that is open
        self.by_contradiction = self.by_induction = False
        self.open_cases = cases.OpenCases(self.scope)
        self.at_item = False  # its first sentence is still to come
        self.under_a_case = False  # the last heading names one
        self.under_an_instance = self.in_an_instance = False  # a case or an example heads it
        self.last_side = EMPTY  # of the paragraph's last display
        self.last_cited: list[Assertion] = []  # by the last sentence, if it claimed nothing

    def run(self) -> Outline:
        for passage in passages(self.stream):
            self.start_passage(passage)
            for event in passage:
                self.event(event)
        self.directives.finish()
        return self.outline

    def start_passage(self, passage: Sequence[Event]) -> None:
        opening = next((event for event in passage if isinstance(event, Begin | Said)), None)
        proved = self.index.proved_by(opening) if isinstance(opening, Begin) else None
        declared = [fact.expr for fact in proved.hypotheses] if proved else []
        declared += self.directives.statements()
        concluded = [conclusion.fact.expr for conclusion in proved.conclusions] if proved else []
        vocabulary = self.lexicon.vocabulary(passage, [*declared, *concluded], declared)
        self.setting = PremisePool(self.scope, Reading(vocabulary), (), self.scope.count + 1)
        spoken = [event for event in passage if isinstance(event, Said)]
        self.by_contradiction = any(said.sentence.contradiction for said in spoken)
        self.by_induction = any(w.startswith("induct") for said in spoken for w in said.words)

    @property
    def theorem(self) -> StatedTheorem | None:
        """The one that is being stated or proved."""
        return next((theorem for _, theorem in reversed(self.environments) if theorem), None)

    @property
    def environment(self) -> Begin | None:
        return next((b for b, _ in reversed(self.environments) if b.kind not in _INNER), None)

    @property
    def kind(self) -> str:
        return self.environment.kind if self.environment else ""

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
            self.at_item = True
            if event.is_alternative:
                self.scope.suppose_unread(event.place)
        elif isinstance(event, Break):
            self.end_paragraph()
        elif isinstance(event, blocks.Branch):
            self.branches.follow(event)
        elif isinstance(event, blocks.Label):
            self.label(event.name)
        elif isinstance(event, Directive):
            self.directives.obey(event, self.theorem)
            self.section = event.text if event.keyword == "section" else self.section
        elif isinstance(event, blocks.Unread):
            self.outline.unread.append(event)
        elif isinstance(event, Skipped) and event.formula.display:
            place = event.formula.place
            entry = self.enter(Link(place, "", cause=event.cause), f"line {place.line}")
            self.directives.waive_unread(entry, event.formula, self.theorem)

    def end_paragraph(self) -> None:
        self.scope.end_paragraph()
        self.last_side, self.last_cited = EMPTY, []

    def heading(self, heading: Heading) -> None:
        self.end_paragraph()
        is_case = "case" in heading.title.lower() or bool(stated_case(heading.content))
        if self.kind == "proof" and (is_case or self.under_a_case):
            self.end_suppositions()
        elif self.kind == "proof" and "step" not in heading.title.lower():
            self.start_part()
        self.under_a_case = is_case
        # A section may have many headings under it, and so its own end is enough.
        self.under_an_instance = heading.level > 1 and signposts.heads_an_instance(heading.title)
        if heading.level <= 1:
            self.in_an_instance = signposts.heads_an_instance(heading.title)
        self.open_cases.cases.clear()
        if heading.level < blocks.RUN_IN and not self.environments:
            for fact in self.scope.facts:
                fact.is_remote = True
        self.scope.start_section(minor=heading.level > 1)
        self.waive_qualities(heading.title)
        if signposts.heads_a_case_in_words(heading) and not stated_case(heading.content):
            self.scope.suppose_unread(heading.place, letters_in(heading.content))
        self.index.last, self.index.announced = None, heading.refers
        self.directives.heading(heading)
        if heading.level <= 1:
            self.section = heading.title
            self.lexicon.start_section()

    def label(self, name: str) -> None:
        if self.kind == "theorem" and (theorem := self.theorem):
            theorem.labels.append(name)
            self.index.by_label[name] = theorem
        if self.kind in ("theorem", "definition", "assumption"):
            self.labels.append(name)
        self.directives.label(name)

    def begin(self, begin: Begin) -> None:
        theorem = self.index.proved_by(begin)
        if begin.kind not in _INNER:
            self.end_paragraph()
        self.scope.open(begin.kind)
        if begin.kind not in _INNER:
            self.open_cases.cases.clear()
        if begin.caption == "Case" and not stated_case(begin.content):
            self.scope.suppose_unread(begin.place)
        if begin.kind == "theorem" and begin.restated:
            self.index.last = self.index.labelled(begin.refers)
        elif begin.kind == "theorem":
            name = f"{begin.caption or begin.name.capitalize()} {begin.number}".strip()
            theorem = StatedTheorem(self.unique(name), begin.place, self.section, begin.title)
            self.outline.theorems.append(theorem)
        elif theorem:
            self.scope.hide(theorem.set_aside)
            self.scope.doubt(theorem.doubted)
            self.scope.restore(theorem.hypotheses)
            self.setting.barred = {conclusion.fact.expr for conclusion in theorem.conclusions}
            self.setting.given = theorem.hypotheses
            self.setting.proof_start = self.scope.count
        self.environments.append((begin, theorem))

    def end(self) -> None:
        begin, theorem = self.environments[-1]
        if begin.kind == "proof" and theorem:
            self.compare_with_proof(theorem)
            self.setting.barred = ()
        elif begin.kind == "theorem" and theorem:
            theorem.doubted = self.scope.frames[-1].doubted
        own = self.end_frame(begin.kind)
        self.environments.pop()
        if begin.kind == "theorem" and theorem:
            theorem.published = settle_statement(theorem, own, self.setting.first_near)
            self.scope.facts += theorem.published
            self.publish(theorem.published)
            self.index.last = theorem
        elif begin.kind == "assumption":
            self.scope.facts += own
            self.scope.let_stand(own)
            self.cited_hypotheses.assumptions.append(own)
            self.publish(own)
        elif begin.kind == "definition":
            self.scope.facts += [fact for fact in own if fact.role == "definition"]
            self.scope.facts += [fact for fact in own if fact.opener == "infinite"]
            self.publish(own)
        elif begin.kind == "proof":
            self.index.last = None
        if begin.kind not in _INNER:
            self.end_paragraph()
            self.open_cases.cases.clear()

    def end_frame(self, kind: str) -> list[Assertion]:
        """Close a frame and return its facts. An item's claims stay, under its hypotheses."""
        replaced = [fact for fact in self.scope.frames[-1].hidden if fact.role == "definition"]
        doubted = self.scope.frames[-1].doubted
        own = self.scope.close()
        if kind == "list":  # a letter that two items define has neither meaning after them
            sides = {defined_side(fact.expr) for fact in replaced if not fact.conditions}
            rivals = [f for f in own if f.role == "definition" and defined_side(f.expr) in sides]
            self.scope.hide([*replaced, *rivals] if rivals else ())
            self.scope.facts += [fact for fact in own if fact.role != "hypothesis"]
            self.scope.frames[-1].doubted.update(fact for fact in doubted if fact.withdrawn)
            self.scope.doubt(cases.for_its_item_alone(own))
            for fact in own:
                fact.is_remote = True
        return own

    def publish(self, facts: Sequence[Assertion]) -> None:
        for label in self.labels:
            self.scope.labelled[label] = list(facts)
        self.labels = []

    def compare_with_proof(self, theorem: StatedTheorem) -> None:
        """Pose the conclusions again, with what the proof claimed but nothing that it supposed."""
        frame = self.scope.frames[-1]
        proof, hidden = self.scope.facts[frame.start :], frame.hidden - set(theorem.hypotheses)
        frame.renewed.clear()
        for conclusion in theorem.conclusions:
            frame.hidden = hidden.union(withheld(theorem, proof, conclusion.fact))
            posed = Posed(conclusion.fact, conclusion.asserted)
            self.pose(posed, conclusion.entry, conclusion.cited)

    def sentence(self, said: Said) -> None:
        theorem = self.theorem
        if theorem and self.kind == "theorem":
            posed = any(clause.role == "posed" for clause in said.sentence.clauses)
            theorem.complete &= not posed and "unread-formula" not in said.words
            if not theorem.algorithm and (name := signposts.algorithm_named(said)):
                theorem.algorithm = name
                self.scope.doubt(on_other_algorithms(name, self.outline.theorems), for_good=True)
        doubted = citations.doubted(said)
        cited = self.scope.cited(label for label in said.references if label not in doubted)
        self.scope.doubt(fact for fact in self.scope.cited(doubted) if fact.role == "hypothesis")
        if said.references and self.kind == "theorem":
            self.cited_hypotheses.in_statement(said, theorem)
        elif said.references:
            self.cited_hypotheses.elsewhere(said)
        if said.formulas or "now" in said.words:  # others only tell what the paper is about
            self.waive_qualities(" ".join(said.words), said.sentence.mentions.letters)
        if not self.environments and citations.announces_proof(said):
            self.index.last = self.index.labelled(said.references) or self.index.last
        if signposts.starts_a_part(said):
            self.start_part(is_later=signposts.starts_the_second_part(said))
        in_list = any(begin.kind == "list" for begin, _ in self.environments)
        given = theorem.hypotheses if theorem else ()
        one_index = self.kind == "proof" or (self.by_induction and not self.kind)
        where = Where(self.kind, in_list, given, self.users_letters, self.last_side, one_index)
        check = partial(self.check, said, [*cited, *self.last_cited])
        sentence = SentenceInScope(said, where, self.scope, self.atlas, check)
        self.scope.hide(cases.displaced(said, self.own(), in_statement=self.kind == "theorem"))
        opens_a_case = self.kind != "theorem" and self.open_cases.turn(said)
        facts = apply_sentence(sentence)
        if opens_a_case and self.at_item and said.words[:1] in ([], ["if"], ["when"]):
            self.scope.suppose_unread(said.place)  # the rest of the item is in that case
        self.at_item = False
        if not self.environments and signposts.is_standing(said):
            self.let_stand(said, facts)
        for_now = self.in_an_instance or signposts.is_for_now(said)
        if not self.environments and (self.under_an_instance or for_now):
            for fact in (f for f in facts if f.role != "claim" and f.until == "scope"):
                fact.until = "heading" if self.under_an_instance else "section"
        if signposts.closes_case(said):
            if not said.sentence.contradiction:  # the words may close only one claim of the case
                self.scope.doubt(fact for fact in self.own() if fact.is_supposition)
            self.end_suppositions()
        for fact in facts:  # under the labels of their displays, so that they can be cited
            sign = fact.expr.args[1] if fact.expr.kind == "chain" else EMPTY
            if sign.end and (label := self.atlas.label(sign.start)):
                self.scope.labelled.setdefault(label, []).append(fact)
        self.last_side = sentence.last_side
        self.last_cited = [] if any(fact.step for fact in facts) else cited
        self.directives.after_heading = False
        self.directives.passed([n for n in said.formulas if self.atlas.formulas[n].display])

    def waive_qualities(self, text: str, letters: frozenset[str] = frozenset()) -> None:
        """`letters` has those of the text. If there are none, it speaks of all."""
        if names := signposts.waived_qualities(text):
            self.scope.doubt(
                fact
                for fact in self.scope.with_qualities(names)
                if not letters
                or fact.expr.text in signposts.OF_THE_OBJECTIVE
                or fact.expr.args[0].letters <= letters
            )

    def start_part(self, *, is_later: bool = False) -> None:
        """What part (i) supposed ends at part (ii). In a statement, only an "if" does."""
        frame = self.scope.frames[-1]
        if frame.part_start is not None or is_later:
            own = (f for f in self.own() if f.order > (frame.part_start or 0) and f.is_supposition)
            self.scope.hide(f for f in own if f.opener == "if" or self.kind != "theorem")
        frame.part_start = self.scope.count

    def own(self) -> list[Assertion]:
        """The facts of the innermost frame, without the hypotheses of its theorem."""
        given = self.theorem.hypotheses if self.theorem else ()
        return [fact for fact in self.scope.own() if fact not in given]

    def let_stand(self, said: Said, facts: Sequence[Assertion]) -> None:
        """What is assumed "throughout" is no case, and outlasts its section unless it says so."""
        standing = [fact for fact in facts if fact.opener == "suppose" and fact.says_something]
        for fact in standing:
            fact.opener = "let"
        if {"section", "subsection", "chapter"}.isdisjoint(said.words):
            self.scope.let_stand(standing)

    def end_suppositions(self) -> None:
        self.scope.hide(fact for fact in self.own() if fact.is_supposition)

    def check(self, said: Said, cited: list[Assertion], posed: Posed) -> bool:
        """Enter a link, and say whether it may serve as a premise."""
        fact, theorem = posed.fact, self.theorem
        sign = fact.expr.args[1].start
        name = self.atlas.label(sign) or f"line {fact.place.line}"
        entry = self.enter(Link(fact.place, fact.quote, follows=posed.follows), name)
        fact.step, entry.display = entry.name, self.atlas.formulas[self.atlas.number(sign)].display
        self.directives.waive(entry, theorem, self.atlas.number(sign))
        given = theorem.hypotheses if theorem else []
        supposed = any(h.is_supposition and h not in given for h in fact.context)
        absurd = all(side.kind == "number" for side in fact.expr.args[::2])
        absurd &= self.by_contradiction or not _ABSURD.isdisjoint(said.words)
        if absurd or (self.by_contradiction and (supposed or said.sentence.contradiction)):
            fact.caveat, posed = "on the way to a contradiction", replace(posed, asserted=False)
        if any(h.vague and not h.expr and h.subjects & fact.stems for h in fact.context):
            posed = replace(posed, asserted=False)  # words that were not read limit its letters
        begin = self.environment
        if begin and begin.kind == "example" and begin.caption.lower() not in _WORKED:
            posed = replace(posed, asserted=False)
        self.pose(posed, entry, cited)
        if theorem and self.kind == "theorem":
            fact.is_conclusion = True
            theorem.conclusions.append(Conclusion(fact, entry, cited, posed.asserted))
        return entry.waived != "skipped"

    def stated(self) -> list[Assertion] | None:
        """The hypotheses of the theorem and the paragraph; `None` if some were not read."""
        theorem, scope = self.theorem, self.scope
        own = [fact for fact in scope.hypotheses() if fact.paragraph == scope.paragraph]
        if theorem is None:
            return own
        if self.kind == "theorem":
            start = next(frame.start for frame in reversed(scope.frames) if frame.kind == "theorem")
            own = [fact for fact in scope.facts[start:] if fact.role != "claim"]
        return [*filter(scope.is_live, theorem.hypotheses), *own] if theorem.complete else None

    def pose(self, posed: Posed, entry: NamedLink, cited: Sequence[Assertion]) -> None:
        formula = self.atlas.number(posed.fact.expr.args[1].start)
        self.setting.assumed = self.directives.in_force(self.theorem, entry.link.place, formula)
        try:
            link = pose(self.setting, self.atlas, posed, cited, self.stated())
        except Exception as error:  # a fault in the reader costs one link, and no more
            cause = f"the reader failed with {type(error).__name__}; please report this"
            link = replace(entry.link, question=None, cause=cause)
        entry.link = replace(link, follows=entry.link.follows)

    def enter(self, link: Link, name: str) -> NamedLink:
        entry = NamedLink(self.unique(name), self.section, link)
        self.outline.entries.append(entry)
        if theorem := self.theorem:
            theorem.entries.append(entry)
        return entry

    def unique(self, name: str) -> str:
        self.names[name] += 1
        return name if self.names[name] == 1 else f"{name} ({self.names[name]})"
