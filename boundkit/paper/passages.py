"""A paper's blocks as sentences, and as passages within which a letter keeps its sort."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from boundkit.errors import InputError
from boundkit.notation.expr import DOTS, Expr, indefinite, items, listed, name_of, spanning
from boundkit.notation.prose import cues
from boundkit.notation.prose.clauses import Sentence, defines, is_relation
from boundkit.notation.prose.roles import read_sentence
from boundkit.notation.tree.rows import Item as Spoken
from boundkit.notation.tree.rows import read_formula, variant_letters, words
from boundkit.paper import blocks
from boundkit.paper.algorithms import update_rules
from boundkit.paper.blocks import Begin, Block, Break, End, Formula, Heading, Place, Words
from boundkit.paper.labels import with_cases_spoken
from boundkit.paper.splits import open_ends, rejoined

MAX_FORMULA = 20_000  # characters, with its macros expanded
MAX_SENTENCE = 400  # words and formulas; a longer one is cut there
_ABBREVIATIONS = frozenset(
    [
        "eq",
        "eqs",
        "eqn",
        "thm",
        "lem",
        "prop",
        "cor",
        "fig",
        "sec",
        "ch",
        "cf",
        "resp",
        "viz",
        "al",
        "vs",
        "def",
        "p",
        "pp",
    ]
)
_REFERENCE = re.compile(r"\\(?:eq|c|C|auto|v)?ref\*?\s*\{([^{}]*)\}")
_ELLIPSIS = re.compile(r"[\s,]*(?:…|\.\.\.|\\l?dots)[\s,]*(?:and\s*)?")
# Over a sign, these make it a wish, or true only in a limit, in probability or in some case.
_QUESTIONED = re.compile(
    r"\\(?:overset|underset|stackrel)\s*\{?\s*(?:\\(?:text|math)\w*\s*\{?\s*)?"
    r"(?:[?!]|want|need|w\.?h\.?p|approx|if\b|H_\{?0|[PEL]\s*\}|\\?\w+\s*\\(?:to|rightarrow)\b)"
    r"|\\nexists|\\not\s*\\exists"
)
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_SUPPOSING = frozenset(
    ["assume", "suppose", "assumptions", "conditions", "satisfying", "satisfies", "satisfy"]
)
_POSING = frozenset(["equivalent", "either", "whether", "one", "cases"])
_ALTERNATIVES = re.compile(
    r"\b(?:one of the following|(?:are|following) equivalent|possibilities|alternatives"
    r"|(?:two|three|four|several|following|distinguish|into) (?:\w+ )?(?:sub)?cases)\b"
)


class Atlas:
    """The paper's formulas laid end to end, so that one number gives a place in any of them."""

    def __init__(self) -> None:
        self.formulas: list[Formula] = []
        self.starts: list[int] = []
        self._end = 1

    def add(self, formula: Formula) -> int:
        self.formulas.append(formula)
        self.starts.append(self._end)
        self._end += len(formula.text) + 1
        return self.starts[-1]

    def number(self, offset: int) -> int:
        return bisect.bisect_right(self.starts, offset) - 1

    def place(self, offset: int) -> Place:
        formula = self.formulas[number := self.number(offset)]
        return formula.places[min(offset - self.starts[number], len(formula.places) - 1)]

    def quote(self, expr: Expr) -> str:
        """The author's own LaTeX for a tree, without the marks that only align it."""
        if not expr.end:
            return ""
        number = self.number(expr.start)
        start = self.starts[number]
        text = self.formulas[number].quote(expr.start - start, expr.end - start)
        text = re.sub(r"\\(?:label|tag\*?)\{[^{}]*\}|\\(?:nonumber|notag)\b", " ", text)
        if r"\begin" not in text:
            text = re.sub(r"\\\\(?:\[[^\]]*\])?|(?<!\\)&", " ", text)
        return " ".join(text.split())

    def label(self, offset: int) -> str | None:
        """The label of the row that holds this place, or else of a later or an earlier row."""
        number = self.number(offset)
        text, at = self.formulas[number].text, offset - self.starts[number]
        row = text.rfind("\\\\", 0, at) + 1
        found = _LABEL.search(text, row) or next(reversed([*_LABEL.finditer(text)]), None)
        return found[1] if found else None


@dataclass(eq=False)
class Said:
    """A sentence where it stands."""

    sentence: Sentence
    place: Place
    words: list[str]
    references: list[str]
    formulas: list[int]  # their numbers in the atlas


@dataclass(frozen=True)
class Skipped:
    """A formula that could not be taken apart at all."""

    formula: Formula
    cause: str


Event: TypeAlias = Block | Said | Skipped


@dataclass
class _Draft:
    said: list[Spoken] = field(default_factory=list)
    displays: set[int] = field(default_factory=set)
    references: list[str] = field(default_factory=list)
    formulas: list[int] = field(default_factory=list)
    place: Place | None = None

    def is_explained_by(self, following: _Draft) -> bool:
        """A display may also end with a full stop by mistake, before its "where"."""
        said = following.said
        if not self.displays or following.displays or len(self.said) + len(said) > MAX_SENTENCE:
            return False
        at_display = len(self.said) - 1 in self.displays
        return cues.explains(said) or (at_display and said[0] in ("where", "here"))


def events(document: Sequence[Block], atlas: Atlas) -> list[Event]:
    """Figures and tables assert nothing. A footnote comes after its sentence."""
    variants = variant_letters(b.text for b in document if isinstance(b, Formula))
    document = rejoined(with_cases_spoken(document))
    sentences = _Sentences(atlas, variants, update_rules(document))
    stream = _with_explanations(sentences.read(document))
    return [_read(event) if isinstance(event, _Draft) else event for event in stream]


def _with_explanations(stream: Iterable[Event | _Draft]) -> list[Event | _Draft]:
    """The reasons for a display may stand in the sentences after it, which then join its own."""
    result: list[Event | _Draft] = []
    for event in stream:
        back = 2 if result and isinstance(result[-1], Break) else 1
        last = result[-back] if len(result) >= back else None
        if isinstance(event, _Draft) and isinstance(last, _Draft) and last.is_explained_by(event):
            last.said += [";" if cues.explains(event.said) else ",", *event.said]
            last.references += event.references
            last.formulas += event.formulas
        else:
            result.append(event)
    return result


def _read(draft: _Draft) -> Said:
    assert draft.place
    sentence = read_sentence(draft.said, frozenset(draft.displays))
    spoken = [item for item in draft.said if isinstance(item, str)]
    return Said(sentence, draft.place, spoken, draft.references, draft.formulas)


class _Sentences:
    def __init__(self, atlas: Atlas, variants: frozenset[str], rules: Collection[int] = ()) -> None:
        self.atlas, self.variants, self.rules = atlas, variants, rules
        self.draft = _Draft()
        self.last_said: Sequence[Spoken] = ()
        self.waiting: list[
            Event | _Draft
        ] = []  # what stood inside the sentence that is not finished
        self.leads: list[
            list[str]
        ] = []  # for each open list, the word that its items carry on from

    def read(self, document: Sequence[Block]) -> Iterator[Event | _Draft]:
        position = 0
        while position < len(document):
            block = document[position]
            if isinstance(block, Begin) and block.kind in ("figure", "footnote"):
                end = _end_of(document, position)
                inside = document[position + 1 : end]
                if block.kind == "footnote":
                    note = _Sentences(self.atlas, self.variants).read(inside)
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
                    self.leads.append(_lead(self.draft.said, self.last_said, items))
                following = document[position + 1 : position + 4]
                if isinstance(block, Formula):
                    ends = open_ends(document[max(position - 1, 0) : position], block, following)
                    yield from self.formula(block, *ends)
                else:
                    yield from self.block(block, following)
            position += 1
        yield from self.finish()

    def definitions(self, figure: Sequence[Block]) -> Iterator[_Draft]:
        for formula in (b for b in figure if isinstance(b, Formula) and id(b) in self.rules):
            spoken = read_formula(formula.text, self.atlas.add(formula), self.variants)
            rule = next(item for item in spoken if isinstance(item, Expr))
            rule = rule.with_args(rule.args[0], replace(rule.args[1], text=":="), rule.args[2])
            number = len(self.atlas.formulas) - 1
            yield _Draft(["define", rule], formulas=[number], place=formula.place)

    def block(self, block: Block, following: Sequence[Block]) -> Iterator[Event | _Draft]:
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
            and len(draft.said) - 1 in draft.displays
        ):
            yield from self.finish()
            yield block
        elif isinstance(block, blocks.Label | blocks.Directive | blocks.Unread):
            yield block
        elif (isinstance(block, Begin | End) and block.kind == "other") or (
            isinstance(block, Break) and self.goes_on(following)
        ):
            pass
        elif not isinstance(block, blocks.Citation):
            yield from self.boundary(block)

    def boundary(self, block: Block) -> Iterator[Event | _Draft]:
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
        upcoming = next(
            (b for b in following if not (isinstance(b, Words) and not b.text.strip())), None
        )
        if not self.draft.said:
            return False
        if isinstance(upcoming, Formula) and upcoming.display:
            return True
        after_display = len(self.draft.said) - 1 in self.draft.displays
        return (
            after_display and isinstance(upcoming, Words) and upcoming.text.lstrip()[:1].islower()
        )

    def words(self, block: Words) -> Iterator[Event | _Draft]:
        after_display = len(self.draft.said) - 1 in self.draft.displays
        if after_display and block.text.lstrip()[:1].isupper():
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
    ) -> Iterator[Event | _Draft]:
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

    def finish(self) -> Iterator[Event | _Draft]:
        draft, self.draft = self.draft, _Draft()
        if draft.said and draft.place:
            if draft.said[0] == "whether" and draft.said[2:3] == [":"] and not draft.displays:
                del draft.said[0]  # an item that names its own case, as "$x > 1$: ..." does
            _write_runs_as_lists(draft)
            _join_lists(draft)
            self.last_said = draft.said
            yield draft
        yield from self.waiting
        self.waiting = []


def _write_runs_as_lists(draft: _Draft) -> None:
    """In "for $t = 1$ to $T$", the first formula alone would say something else."""
    said = draft.said
    for place in reversed(range(1, len(said) - 1)):
        first, last = said[place - 1], said[place + 1]
        if said[place] != "to" or isinstance(first, str) or isinstance(last, str):
            continue
        if defines(first) and len(first.args) == 3 and last.kind != "chain":
            if name_of(first.args[0]) and first.args[2].kind == "number":
                said[place : place + 1] = [",", DOTS, ","]
                draft.displays = {n + 2 * (n > place) for n in draft.displays}


def _join_lists(draft: _Draft) -> None:
    """A list with dots may be typed as several formulas, which must not be read one by one."""
    said = draft.said
    while DOTS in said:
        start = end = said.index(DOTS)
        while start > 1 and said[start - 1] == "," and isinstance(before := said[start - 2], Expr):
            start -= 2
            if before.kind == "chain":
                break
        if end + 2 < len(said) and isinstance(said[end + 2], Expr):
            end += 2
        first, *rest = (item for item in said[start : end + 1] if isinstance(item, Expr))
        if first == DOTS:
            said[start : end + 1] = ["unread-formula"]
        else:
            left = first.args if first.kind == "chain" else (first,)
            right = rest[-1].args if rest[-1].kind == "chain" else (rest[-1],)
            parts = [
                *left[:-1],
                listed([*items(left[-1]), *rest[:-1], *items(right[0])]),
                *right[1:],
            ]
            said[start : end + 1] = [spanning("chain", "", parts) if len(parts) > 1 else parts[0]]
        draft.displays = {n - (end - start) if n > start else n for n in draft.displays}


def labels_in(formula: Formula) -> list[str]:
    return _LABEL.findall(formula.text)


def _end_of(document: Sequence[Block], position: int) -> int:
    depth = 0
    for end in range(position, len(document)):
        depth += isinstance(document[end], Begin) - isinstance(document[end], End)
        if not depth:
            return end
    return len(document) - 1


def _lead(said: Sequence[Spoken], last: Sequence[Spoken], inside: Sequence[Block]) -> list[str]:
    """What an unfinished sentence, or else the last, makes of the items of the list after it."""
    spoken = [word for word in said if isinstance(word, str)]
    announced = " ".join(word for word in said or last if isinstance(word, str))
    if _ALTERNATIVES.search(announced) or _are_joined_by_or(inside):
        return ["whether"]
    since_then = spoken[len(spoken) - spoken[::-1].index("then") :] if "then" in spoken else spoken
    if not _POSING.isdisjoint(since_then[-6:]):
        return ["whether"]
    supposing = not _SUPPOSING.isdisjoint(since_then) and "then" not in spoken
    return (
        ["suppose"]
        if supposing or since_then[-3:-1] == ["such", "that"] or "if" in since_then[-2:]
        else []
    )


def _are_joined_by_or(inside: Sequence[Block]) -> bool:
    printed = [b for b in inside if not isinstance(b, Break) and getattr(b, "text", "-").strip()]
    return any(
        (isinstance(a, Words) and isinstance(b, blocks.Item) and words(a.text)[-1:] == ["or"])
        or (isinstance(a, blocks.Item) and isinstance(b, Words) and words(b.text)[:1] == ["or"])
        for a, b in itertools.pairwise(printed)
    )


def passages(stream: Sequence[Event]) -> Iterator[list[Event]]:
    """A theorem with its proof is one passage; so is the prose between those and headings."""
    passage: list[Event] = []
    depth, after_theorem = 0, False
    for event in stream:
        opens = isinstance(event, Begin) and event.kind not in ("list", "footnote")
        closes = isinstance(event, End) and event.kind not in ("list", "footnote")
        own_proof = isinstance(event, Begin) and event.kind == "proof" and after_theorem
        prose_resumes = after_theorem and isinstance(event, Said)
        if (
            passage
            and not depth
            and ((opens and not own_proof) or isinstance(event, Heading) or prose_resumes)
        ):
            yield passage
            passage, after_theorem = [], False
        passage.append(event)
        depth += opens - closes
        if opens or closes:
            after_theorem = closes and not depth
    yield passage
