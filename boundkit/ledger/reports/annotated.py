"""A paper as the page shows it: its statements, its proofs and the prose that holds links."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, TypeAlias

from markupsafe import Markup, escape

from boundkit.errors import InputError
from boundkit.ledger.findings import Finding, Part
from boundkit.ledger.reports import formulas
from boundkit.paper import blocks
from boundkit.paper.atlas import labels_in
from boundkit.paper.blocks import Begin, Document, Formula, Place

Sign: TypeAlias = Callable[[Finding, str], Markup]

MAX_DEPTH = 20  # of boxes within boxes; a deeper environment comes after its parent
_ALWAYS_SHOWN = ("theorem", "proof", "definition", "assumption")
_IN_THE_FLOW = ("list", "other", "footnote")  # these make no box of their own
_STOP = re.compile(r"(?<=[.?!])(?<!\.\w\.)\s+(?=[A-Z])")  # between sentences, not after "e.g."


@dataclass(eq=False)
class Inline:
    """A part of a paragraph."""

    kind: Literal[
        "words", "math", "display", "reference", "named reference", "comment", "unread", "mark"
    ]
    text: str = ""  # of a reference, its label; of a formula in the text, the stop after it
    anchor: str = ""
    formula: Formula | None = None
    findings: list[Finding] = field(default_factory=list)


@dataclass(eq=False)
class Passage:
    """A "heading", a "paragraph", a "gap", or an environment, which holds other passages."""

    kind: str
    anchor: str = ""
    caption: str = ""
    title: str = ""
    place: Place | None = None
    pieces: list[Inline] = field(default_factory=list)
    inner: list[Passage] = field(default_factory=list)
    matters: bool = False  # it holds a link or a premise, or is a statement or a proof
    cites: list[str] = field(default_factory=list)  # of a theorem: the labels in its proof


class Annotated:
    """A document as nested passages. `sign` draws a link's sign. Anchors start with `prefix`."""

    def __init__(self, part: Part, document: Document, sign: Sign, prefix: str) -> None:
        self.theorems: list[Passage] = []
        self.anchors: dict[Place, str] = {}  # of the premises
        self.homes: dict[Finding, Inline] = {}  # the formula of each link
        self._paragraphs: dict[Inline, Passage] = {}  # of each formula
        self._document, self._sign, self._prefix = document, sign, prefix
        self._count = 0
        self._links: dict[Place, list[Finding]] = {}
        for finding in part.findings:
            if finding.step.link:
                self._links.setdefault(finding.step.link.place, []).append(finding)
        self._occurrences = Counter(  # for each place with links, the formulas still to come there
            place
            for block in document.blocks
            if isinstance(block, Formula)
            for place in self._links.keys() & {block.place, *block.places}
        )
        self._premises = {source.place for f in part.findings for source in f.premises}
        self._labelled: dict[str, tuple[str, Passage, str]] = {}  # its name, home and anchor
        self._open = [Passage("paper")]
        self._named: Passage | None = None  # what a label here is the label of
        for block in document.blocks:
            self._add(block)
        # A string that was handed over is shown whole.
        self.passages = list(_shown(self._open[0].inner, whole=not document.files))
        self._visible = set(_everything(self.passages))

    def rows(self, piece: Inline, sign: Sign | None = None) -> list[formulas.DisplayRow]:
        assert piece.formula is not None
        draw = sign or self._sign
        marks = [(f.step.link.place, partial(draw, f)) for f in piece.findings if f.step.link]
        return formulas.rows(piece.formula, marks, self.name_of, piece.text)

    def sentence(self, formula: Inline) -> list[Inline]:
        """An inline formula with the words round it, which say whether it is asserted at all."""
        pieces = self._paragraphs[formula].pieces
        place, after = pieces.index(formula), list[Inline]()
        before = list(_to_a_stop(reversed(pieces[:place]), backwards=True))
        if not formula.text.startswith("."):
            after += _to_a_stop(pieces[place + 1 :], backwards=False)
        return [*reversed(before), formula, *after]

    def quoted(self, latex: str) -> Markup:
        """The author's LaTeX for a term or a statement, typeset."""
        try:
            return formulas.inline(self._document.expand(latex), self.name_of)
        except InputError:
            return Markup("<code>{}</code>").format(latex)

    def prose(self, text: str) -> Markup:
        """Words, with formulas between dollars."""
        parts = re.split(r"\$([^$]+)\$", text)
        return Markup().join(self.quoted(p) if n % 2 else escape(p) for n, p in enumerate(parts))

    def name_of(self, label: str) -> str:
        return self._labelled[label][0] if label in self._labelled else label

    def caption_of(self, label: str) -> str:
        """What a \\cref prints."""
        name, home, _ = self._labelled.get(label, (label, None, ""))
        if home is None or home.kind == "paragraph":
            return name
        return f"§{name}" if home.kind == "heading" else home.caption

    def anchor_of(self, label: str) -> str:
        _, home, anchor = self._labelled.get(label, ("", None, ""))
        return anchor if home in self._visible else ""

    def cited_by(self, theorem: Passage) -> list[Passage]:
        homes = (self._labelled[label][1] for label in theorem.cites if label in self._labelled)
        return [h for h in dict.fromkeys(homes) if h.kind in _ALWAYS_SHOWN and h is not theorem]

    def _anchor(self) -> str:
        self._count += 1
        return f"{self._prefix}{self._count}"

    def _paragraph(self) -> Passage:
        inner = self._open[-1].inner
        if not inner or inner[-1].kind != "paragraph":
            self._break()
        return inner[-1]

    def _break(self) -> None:
        self._open[-1].inner.append(Passage("paragraph", self._anchor()))

    def _put(self, piece: Inline, place: Place) -> None:
        paragraph = self._paragraph()
        paragraph.pieces.append(piece)
        paragraph.matters |= piece.kind in ("comment", "unread") or place in self._premises
        if place in self._premises:
            self.anchors[place] = paragraph.anchor

    def _add(self, block: blocks.Block) -> None:
        if isinstance(block, blocks.Words):
            self._words(block)
        elif isinstance(block, Formula):
            self._formula(block)
        elif isinstance(block, blocks.Heading):
            self._named = Passage("heading", self._anchor(), block.number, block.title)
            self._open[-1].inner.append(self._named)
        elif isinstance(block, Begin):
            self._begin(block)
        elif isinstance(block, blocks.End):
            self._end(block)
        elif isinstance(block, blocks.Break | blocks.Item):
            self._break()
            if isinstance(block, blocks.Item) and not block.mark:
                self._put(Inline("mark", "•"), block.place)
        elif isinstance(block, blocks.Label) and self._named:
            name, _, number = self._named.caption.rpartition(" ")
            if not number or (not name and self._named.kind != "heading"):  # it has none
                number = self._named.title or block.name
            self._labelled[block.name] = number, self._named, self._named.anchor
        elif isinstance(block, blocks.Reference):
            self._reference(block)
        elif isinstance(block, blocks.Citation):
            cited = ", ".join(filter(None, [*block.keys, block.note]))
            home = self._open[-1]
            in_title = not home.inner and any(key in home.title for key in block.keys)
            if not in_title:
                self._put(Inline("words", f"[{cited}]"), block.place)
        elif isinstance(block, blocks.Directive):
            self._put(Inline("comment", f"% boundkit: {block.keyword} {block.source}"), block.place)
        elif isinstance(block, blocks.Unread):
            self._put(Inline("unread", block.cause), block.place)

    def _words(self, words: blocks.Words) -> None:
        text, before = words.text, self._paragraph().pieces[-1:]
        if before and before[0].kind == "math" and text.startswith(tuple(".,;:")):
            before[0].text, text = text[0], text[1:]
        self._put(Inline("words", text), words.place)

    def _formula(self, formula: Formula) -> None:
        piece = Inline("display" if formula.display else "math", "", self._anchor(), formula)
        self._put(piece, formula.place)
        self._paragraphs[piece] = paragraph = self._paragraph()
        for place in dict.fromkeys([formula.place, *formula.places]):
            if waiting := self._links.get(place):
                # One may come twice, in an undecided conditional. The last takes all links left.
                self._occurrences[place] -= 1
                is_last = not self._occurrences[place]
                count = None if is_last else len(formulas.signs_at(formula, place))
                piece.findings += waiting[:count]
                del waiting[:count]
            if place in self._premises:
                self.anchors[place], paragraph.matters = piece.anchor, True
        paragraph.matters |= bool(piece.findings)
        self.homes |= dict.fromkeys(piece.findings, piece)
        for label in labels_in(formula):
            self._labelled[label] = f"({label})", paragraph, piece.anchor

    def _reference(self, reference: blocks.Reference) -> None:
        for position, label in enumerate(reference.labels):
            if position:
                self._put(Inline("words", ", "), reference.place)
            is_bare = reference.command in ("ref", "eqref")
            self._put(Inline("reference" if is_bare else "named reference", label), reference.place)
            if proof := next((p for p in reversed(self._open) if p.kind == "proof"), None):
                proof.cites.append(label)

    def _begin(self, begin: Begin) -> None:
        if begin.kind == "footnote":
            self._put(Inline("words", " [Footnote: "), begin.place)
        if begin.kind in _IN_THE_FLOW:
            return
        caption = " ".join(filter(None, [begin.caption or begin.name.capitalize(), begin.number]))
        title = re.sub(r"^\(([^()]*)\)$", r"\1", begin.title)  # the page adds the brackets
        passage = Passage(begin.kind, self._anchor(), caption, title, begin.place)
        passage.matters = begin.kind in _ALWAYS_SHOWN
        if begin.kind == "theorem" and not begin.restated:
            self.theorems.append(passage)
        elif begin.kind == "proof":
            named = [self._labelled[n][1] for n in begin.refers if n in self._labelled]
            if proved := named if begin.refers else self.theorems[-1:]:
                passage.cites = proved[0].cites  # one list, which the proof's references extend
        self._open[:MAX_DEPTH][-1].inner.append(passage)
        self._open.append(passage)
        self._named = passage

    def _end(self, end: blocks.End) -> None:
        if end.kind == "footnote":
            self._put(Inline("words", "]"), end.place)
        elif end.kind == "list":
            self._break()
        elif end.kind not in _IN_THE_FLOW:
            self._open.pop()
            self._named = None


def _to_a_stop(pieces: Iterable[Inline], *, backwards: bool) -> Iterator[Inline]:
    """The pieces as far as their sentence goes, the last of them cut at its full stop."""
    for piece in pieces:
        is_last = piece.kind == "math" and piece.text == "."
        if piece.kind in ("display", "comment", "unread") or (is_last and backwards):
            return
        parts = _STOP.split(piece.text) if piece.kind == "words" else [piece.text]
        yield replace(piece, text=parts[-1] if backwards else parts[0])
        if is_last or len(parts) > 1:
            return


def _everything(passages: list[Passage]) -> Iterator[Passage]:
    for passage in passages:
        yield passage
        yield from _everything(passage.inner)


def _is_blank(passage: Passage) -> bool:
    printed = (piece.kind != "words" or piece.text.strip() for piece in passage.pieces)
    return passage.kind == "paragraph" and not any(printed)


def _shown(passages: list[Passage], *, whole: bool) -> Iterator[Passage]:
    """What matters, under its headings, with a gap for each run of what does not."""
    in_gap = False
    for passage in (passage for passage in passages if not _is_blank(passage)):
        matters = any(inner.matters for inner in _everything([passage]))
        if matters or passage.kind == "heading" or (whole and passage.kind != "figure"):
            passage.inner = list(_shown(passage.inner, whole=True))
            in_gap = False
            yield passage
        elif not in_gap:
            in_gap = True
            yield Passage("gap")
