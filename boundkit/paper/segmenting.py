"""Cutting a paper's blocks into sentences."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from boundkit.errors import InputError
from boundkit.notation.expr import DOTS, Expr, indefinite
from boundkit.notation.prose import cues, phrases, provisos
from boundkit.notation.prose.clauses import is_relation
from boundkit.notation.prose.roles import read_sentence
from boundkit.notation.tree.rows import read_formula, variant_letters, words
from boundkit.paper import blocks
from boundkit.paper.algorithms import update_rules
from boundkit.paper.atlas import Atlas
from boundkit.paper.blocks import Begin, Block, Branch, Break, End, Formula, Words, nesting_of
from boundkit.paper.case_titles import with_cases_spoken
from boundkit.paper.drafts import (
    MAX_SENTENCE,
    Draft,
    depends_on_a_branch,
    join_lists,
    write_runs_as_lists,
)
from boundkit.paper.footnotes import with_footnotes_placed
from boundkit.paper.list_items import lead_of_list
from boundkit.paper.margins import with_margins_placed
from boundkit.paper.passages import Event, Said, Skipped
from boundkit.paper.splits import open_ends, rejoined
from boundkit.paper.units import in_mixed_units

MAX_FORMULA = 20_000  # characters, with its macros expanded
_ABBREVIATIONS = phrases.words("eq eqs eqn thm lem prop cor fig sec ch cf resp viz al vs def p pp")
_LOOKAHEAD = 3  # blocks after a formula or a blank line that may show a sentence to go on
_REFERENCE = re.compile(r"\\(?:eq|c|C|auto|v)?ref\*?\s*\{([^{}]*)\}")
_ELLIPSIS = re.compile(r"[\s,]*(?:…|\.\.\.|\\l?dots)[\s,]*(?:and\s*)?")
# Over a sign, these make it a wish, or true only in a limit, in probability or in some case.
_QUESTIONED = re.compile(
    r"\\(?:overset|underset|stackrel)\s*\{?\s*(?:\\(?:text|math)\w*\s*\{?\s*)?"
    r"(?:[?!]|want|need|w\.?h\.?p|approx|if\b|H_\{?0|[PEL]\s*\}|\\?\w+\s*\\(?:to|rightarrow)\b)"
    r"|\\nexists|\\not\s*\\exists"
)


def events(document: Sequence[Block], atlas: Atlas) -> list[Event]:
    """Figures and tables assert nothing. A footnote comes after its sentence."""
    variants = variant_letters(b.text for b in document if isinstance(b, Formula))
    placed = with_footnotes_placed(with_cases_spoken(document))
    document = rejoined([with_margins_placed(b) if isinstance(b, Formula) else b for b in placed])
    sentences = _Sentences(atlas, variants, update_rules(document), in_mixed_units(document))
    stream = _with_explanations(sentences.read(document))
    return [
        _read(event) if isinstance(event, Draft) else event
        for event in stream
        if not (isinstance(event, Draft) and event.is_proviso)  # its sentence was read before it
    ]


def _with_explanations(stream: Iterable[Event | Draft]) -> list[Event | Draft]:
    """The reasons for a display may stand in the sentences after it, which then join its own."""
    result: list[Event | Draft] = []
    for event in stream:
        back = 2 if result and isinstance(result[-1], Break) else 1
        last = result[-back] if len(result) >= back else None
        if isinstance(event, Draft) and isinstance(last, Draft) and last.is_explained_by(event):
            last.said += [";" if cues.explains(event.said) else ",", *event.said]
            last.references += event.references
            last.formulas += event.formulas
            last.footnotes += event.footnotes
            last.is_in_doubt |= event.is_in_doubt
        else:
            result.append(event)
    return result


def _read(draft: Draft) -> Said:
    assert draft.place
    sentence = read_sentence(draft.said, frozenset(draft.displays))
    for footnote in draft.footnotes:
        footnote.is_proviso = provisos.limit(sentence, footnote.said)
        draft.formulas += footnote.formulas if footnote.is_proviso else []
    if draft.is_in_doubt:
        sentence.put_in_doubt()
    spoken = [item for item in draft.said if isinstance(item, str)]
    return Said(sentence, draft.place, spoken, draft.references, draft.formulas)


class _Sentences:
    def __init__(
        self,
        atlas: Atlas,
        variants: frozenset[str],
        rules: Collection[int] = (),
        with_units: Collection[int] = (),
    ) -> None:
        """The last two have the `id` of each update rule, and of each formula in mixed units."""
        self.atlas, self.variants, self.rules = atlas, variants, rules
        self.with_units = with_units
        self.draft = Draft()
        self.last = Draft()  # the last that was finished
        self.waiting: list[Event | Draft] = []  # what stood inside the unfinished sentence
        self.leads: list[list[str]] = []  # for each open list, the word that starts its items

    def read(self, document: Sequence[Block]) -> Iterator[Event | Draft]:
        position = 0
        while position < len(document):
            block = document[position]
            if isinstance(block, Begin) and block.kind in ("figure", "footnote"):
                end = _end_of(document, position)
                inside = document[position + 1 : end]
                if block.kind == "footnote":
                    note = [*_Sentences(self.atlas, self.variants).read(inside)]
                    marked = self.draft if self.draft.said else self.last
                    marked.footnotes += [part for part in note if isinstance(part, Draft)]
                    self.waiting += [block, *note, document[end]]
                else:
                    self.waiting += [b for b in inside if isinstance(b, blocks.Unread)]
                    self.waiting += self.definitions(inside)
                    if not self.draft.said:
                        yield from self.finish()
                position = end
            else:
                if isinstance(block, Begin) and block.kind == "list":
                    items = document[position + 1 : _end_of(document, position)]
                    self.leads.append(lead_of_list(self.draft.said, self.last.said, items))
                following = document[position + 1 : position + 1 + _LOOKAHEAD]
                if isinstance(block, Formula):
                    before = document[max(position - 1, 0) : position]
                    open_start, open_end = open_ends(before, block, following)
                    open_end |= id(block) in self.with_units
                    yield from self.formula(block, open_start, open_end)
                else:
                    yield from self.block(block, following)
            position += 1
        yield from self.finish()

    def definitions(self, figure: Sequence[Block]) -> Iterator[Draft]:
        for formula in (b for b in figure if isinstance(b, Formula) and id(b) in self.rules):
            spoken = read_formula(formula.text, self.atlas.add(formula), self.variants)
            rule = next(item for item in spoken if isinstance(item, Expr))
            rule = rule.with_args(rule.args[0], replace(rule.args[1], text=":="), rule.args[2])
            number = len(self.atlas.formulas) - 1
            yield Draft(["define", rule], formulas=[number], place=formula.place)

    def block(self, block: Block, following: Sequence[Block]) -> Iterator[Event | Draft]:
        draft = self.draft
        if isinstance(block, Words):
            yield from self.words(block)
        elif isinstance(block, blocks.Reference):
            draft.references += block.labels
            draft.said.append("that-statement")
        elif (
            isinstance(block, blocks.Directive)
            and draft.formulas
            and block.keyword not in ("skip", "accept")
            and not block.attached
            and draft.ends_in_a_display
        ):
            yield from self.finish()
            yield block
        elif isinstance(block, Branch):
            yield from self.branch(block, following)
        elif isinstance(block, blocks.Label | blocks.Directive | blocks.Unread):
            yield block
        elif (isinstance(block, Begin | End) and block.kind == "other") or (
            isinstance(block, Break) and self.goes_on(following)
        ):
            pass
        elif isinstance(block, blocks.Citation):
            # The sentence may report what that work supposes.
            if draft.said in ([], ["in"]) and not _ends_a_sentence(following):
                draft.said.append("cited-work")
        else:
            yield from self.boundary(block)

    def branch(self, block: Branch, following: Sequence[Block]) -> Iterator[Event | Draft]:
        """A mark cuts the sentence that is under way, unless that is a run of bare displays."""
        is_bare = len(self.draft.displays) == len(self.draft.said)
        if self.draft.said and not (is_bare and _is_a_display(_upcoming(following))):
            self.draft.branches.append((len(self.draft.said), block))
            self.waiting.append(block)
        else:
            yield from self.finish()
            yield block

    def boundary(self, block: Block) -> Iterator[Event | Draft]:
        """A list of hypotheses opens no scope of its own, since they outlast their items."""
        of_list = isinstance(block, Begin | End) and block.kind == "list"
        yield from self.finish()
        lead = self.leads[-1] if self.leads and (of_list or isinstance(block, blocks.Item)) else []
        if isinstance(block, blocks.Item):
            block = replace(block, is_alternative=lead == ["whether"])
            self.draft.said += lead
        if of_list and isinstance(block, End):
            self.leads.pop()
        if lead != ["suppose"]:
            yield block

    def goes_on(self, following: Sequence[Block]) -> bool:
        """Whether a blank line only sets off a display, in the middle of a sentence."""
        upcoming = _upcoming(following)
        if not self.draft.said:
            return False
        if _is_a_display(upcoming):
            return True
        in_lower_case = isinstance(upcoming, Words) and upcoming.text.lstrip()[:1].islower()
        return self.draft.ends_in_a_display and in_lower_case

    def words(self, block: Words) -> Iterator[Event | Draft]:
        if self.draft.ends_in_a_display and block.text.lstrip()[:1].isupper():
            yield from self.finish()
        if _ELLIPSIS.fullmatch(block.text) and self.draft.said:  # as in "$k = 1$, $2$, \\dots, $n$"
            self.draft.said += [",", DOTS, ","]
            return
        for word in words(block.text):
            said = self.draft.said
            self.draft.place = self.draft.place or block.place
            if word == "." and said and said[-1] in _ABBREVIATIONS:
                continue
            if word == "." and len(said) == 2 and said[0] == "case":
                word = ":"  # its condition comes next
            if word == "?":
                said.insert(0, "whether")
                self.draft.displays = {place + 1 for place in self.draft.displays}
            if word in (".", "!", "?") or len(said) >= MAX_SENTENCE:
                yield from self.finish()
            else:
                said.append(word)

    def formula(
        self, formula: Formula, open_start: bool, open_end: bool
    ) -> Iterator[Event | Draft]:
        try:
            if len(formula.text) > MAX_FORMULA:
                raise InputError(f"it has more than {MAX_FORMULA:,} characters")
            offset, environment = self.atlas.add(formula), formula.environment
            spoken = read_formula(formula.text, offset, self.variants, environment=environment)
        except (InputError, RecursionError) as error:
            cause = error.cause if isinstance(error, InputError) else "it is nested too deeply"
            self.draft.said.append("unread-formula")
            yield Skipped(formula, cause)
            return
        for end, is_open in ((0, open_start), (-1, open_end)):
            if is_open and spoken and isinstance(chain := spoken[end], Expr) and is_relation(chain):
                parts = list(chain.args)
                parts[end] = indefinite("a part of this side stands in the text", parts[end])
                spoken[end] = chain.with_args(*parts)
        references = [
            name.strip() for found in _REFERENCE.findall(formula.text) for name in found.split(",")
        ]
        if _QUESTIONED.search(formula.text):
            spoken = ["perhaps", *spoken]
        for item in spoken:
            draft = self.draft
            draft.place = draft.place or formula.place
            if len(self.atlas.formulas) - 1 not in draft.formulas[-1:]:
                draft.formulas.append(len(self.atlas.formulas) - 1)
                draft.references += references
            if item == "." or len(draft.said) >= MAX_SENTENCE:
                yield from self.finish()
            if item != ".":
                if formula.display:
                    self.draft.displays.add(len(self.draft.said))
                self.draft.said.append(item)

    def finish(self) -> Iterator[Event | Draft]:
        draft, self.draft = self.draft, Draft()
        if draft.said and draft.place:
            if all(place == len(draft.said) for place, _ in draft.branches):
                draft.branches.clear()  # it lies within one branch, and only lacked a full stop
            draft.is_in_doubt = depends_on_a_branch(draft)
            if draft.said[0] == "whether" and draft.said[2:3] == [":"] and not draft.displays:
                del draft.said[0]  # an item that names its own case, as "$x > 1$: ..." does
            write_runs_as_lists(draft)
            join_lists(draft)
            if provisos.takes_back(draft.said):
                self.last.footnotes.append(draft)
            self.last = draft
            if draft.branches and draft.branches[0][1].mark != "if":
                # It began in a branch, but says what it does after that has ended.
                yield from (branch for _, branch in draft.branches)
                self.waiting = [event for event in self.waiting if not isinstance(event, Branch)]
            yield draft
        yield from self.waiting
        self.waiting = []


def _upcoming(following: Sequence[Block]) -> Block | None:
    """The next block that shows on the page."""
    blocks_ahead = (b for b in following if not isinstance(b, Branch))
    return next((b for b in blocks_ahead if not isinstance(b, Words) or b.text.strip()), None)


def _is_a_display(block: Block | None) -> bool:
    return isinstance(block, Formula) and block.display


def _ends_a_sentence(following: Sequence[Block]) -> bool:
    """Whether the text after a citation starts afresh, as it does after one in a title."""
    text = following[0].text.lstrip() if following and isinstance(following[0], Words) else ""
    return not (text[:1].islower() or text.startswith(","))


def _end_of(document: Sequence[Block], position: int) -> int:
    depth = 0
    for end in range(position, len(document)):
        depth += nesting_of(document[end])
        if not depth:
            return end
    return len(document) - 1
