"""The growing list of blocks, which keeps every `Begin` paired with an `End`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from boundkit.paper.blocks import (
    RUN_IN,
    Begin,
    Block,
    Break,
    Citation,
    Directive,
    End,
    Formula,
    Heading,
    Item,
    Label,
    Place,
    Reference,
    Unread,
    Words,
)
from boundkit.paper.tex.tokens import TexToken

_LIGATURES = {"---": "—", "--": "–", "``": '"', "''": '"', "`": "'"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_TOMBSTONE = re.compile(
    r"(?:\\(?:hfill|quad|qquad) ?|[{} ])*\\(?:square|blacksquare|Box|qed|qedsymbol)[{} .]*"
)
_TOMBSTONE_SIGNS = ("∎", "□", "■", "◻", "QED", "Q.E.D.")
# A paragraph that starts so carries on the statement before it.
_CARRIES_ON = re.compile(r"[a-z]|(?:Then|Moreover|Furthermore|In particular|In addition|Here)\b")
_STATEMENTS = ("theorem", "definition", "assumption", "remark", "example")


@dataclass
class _Open:
    begin: Begin
    # Opened by words such as a bold "Proof.", with nothing that must close it.
    implicit: bool
    has_content: bool = False


class BlockList:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.open: list[_Open] = []
        self.at_paragraph_start = True
        self._letters: list[str] = []
        self._first: TexToken | None = None
        self._after_break = False

    def write(self, token: TexToken, text: str) -> None:
        if not self._letters:
            if text == " " and self.at_paragraph_start:
                return
            self._first = token
        self._letters.append(text)
        self.at_paragraph_start = self.at_paragraph_start and text == " "

    def flush(self) -> None:
        if not self._letters or self._first is None:
            return
        text = _LIGATURE.sub(lambda found: _LIGATURES[found[0]], "".join(self._letters))
        words = Words(self._first.place, re.sub(" +", " ", text))
        self._letters = []
        if self._after_break and self._in_implicit(*_STATEMENTS) and self.open[-1].has_content:
            if not _CARRIES_ON.match(words.text):
                self._end_innermost(words.place)
        self._append(words)
        if words.text.rstrip().endswith(_TOMBSTONE_SIGNS):
            self.end_proof(words.place)

    def _append(self, block: Block) -> None:
        self.blocks.append(block)
        if isinstance(block, Words | Formula | Reference | Citation):
            self._after_break = self.at_paragraph_start = False
            if self.open:
                self.open[-1].has_content = True

    def add(self, block: Block) -> None:
        self.flush()
        if isinstance(block, Formula) and _TOMBSTONE.fullmatch(block.text):
            self.end_proof(block.place)
            return
        if isinstance(block, Heading):
            while self.open and self.open[-1].implicit and self._is_ended_by(block):
                self._end_innermost(block.place)
        self._append(block)
        if isinstance(block, Heading | Item):
            self.at_paragraph_start = True

    def _is_ended_by(self, heading: Heading) -> bool:
        """Run-in headings such as "Step 1" divide a proof, and do not end it."""
        return heading.level < RUN_IN or self.open[-1].begin.kind != "proof"

    def paragraph(self, token: TexToken) -> None:
        self.flush()
        if not self.at_paragraph_start:
            self.blocks.append(Break(token.place))
        self._after_break = self.at_paragraph_start = True

    def begin(self, begin: Begin, *, implicit: bool = False) -> None:
        self.flush()
        if begin.caption:
            if self._in_implicit(*_STATEMENTS):
                self._end_innermost(begin.place)
            is_part_of_a_proof = begin.kind == "proof" or begin.caption == "Claim"
            if self._in_implicit("proof") and (
                not is_part_of_a_proof or self._follows_no_claim(begin)
            ):
                self._end_innermost(begin.place)
        self.blocks.append(begin)
        if self.open:
            self.open[-1].has_content = True
        self.open.append(_Open(begin, implicit))
        self.at_paragraph_start, self._after_break = True, False

    def _follows_no_claim(self, begin: Begin) -> bool:
        """Whether a proof that starts within a proof is not that of a claim just made."""
        recent = (block for block in reversed(self.blocks) if not isinstance(block, Break))
        last = next(recent, None)
        return begin.kind == "proof" and not (isinstance(last, End) and last.kind == "theorem")

    def end(self, name: str, place: Place) -> None:
        """End the innermost environment of this name, and any that were left open in it."""
        self.flush()
        names = [entry.begin.name for entry in self.open]
        if name in names:
            self.end_all(place, len(names) - 1 - names[::-1].index(name))

    def end_all(self, place: Place, depth: int = 0) -> None:
        self.flush()
        while len(self.open) > depth:
            self._end_innermost(place)

    def end_proof(self, place: Place) -> None:
        self.flush()
        if self._in_implicit("proof"):
            self._end_innermost(place)

    def _in_implicit(self, *kinds: str) -> bool:
        return bool(self.open) and self.open[-1].implicit and self.open[-1].begin.kind in kinds

    def _end_innermost(self, place: Place) -> None:
        begin = self.open.pop().begin
        self.blocks.append(End(place, begin.name, begin.kind))
        self.at_paragraph_start = begin.kind != "footnote"

    def add_directive(self, directive: Directive, before: int | None = None) -> None:
        self.flush()
        self.blocks.insert(len(self.blocks) if before is None else before, directive)

    def discard_preamble(self) -> None:
        r"""Nothing before \begin{document} is printed, however much it looks like text."""
        self._letters = []
        self.open.clear()
        self.blocks[:] = [
            block
            for block in self.blocks
            if isinstance(block, Directive)
            or (isinstance(block, Unread) and block.kind not in ("unclosed", "macro"))
        ]
        self.at_paragraph_start = True


def plain_text(blocks: list[Block]) -> str:
    """A title, with its formulas between dollars."""
    parts = []
    for block in blocks:
        if isinstance(block, Begin) and block.kind == "footnote":
            break
        if isinstance(block, Words):
            parts.append(block.text)
        elif isinstance(block, Formula):
            parts.append(f"${block.text}$")
        elif isinstance(block, Reference):
            parts.append(rf"\ref{{{','.join(block.labels)}}}")
        elif isinstance(block, Citation):
            parts.append(f"[{', '.join(filter(None, (*block.keys, block.note)))}]")
        elif not isinstance(block, Label):
            parts.append(" ")
    return " ".join("".join(parts).split())
