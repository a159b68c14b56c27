"""Words such as a bold "Lemma 2." or "Proof.", which open a statement with no environment."""

from __future__ import annotations

import re
from dataclasses import dataclass

from boundkit.paper.blocks import BRACES, Kind
from boundkit.paper.tex.environments import captioned
from boundkit.paper.tex.stream import Stream
from boundkit.paper.tex.tokens import PARAGRAPH, TexToken

_LONGEST = 200  # tokens
_CAPTIONS = (
    "Theorem|Lemma|Proposition|Corollary|Claim|Fact|Definition|Assumption|Remark|Example|Exercise"
    "|Conjecture|Problem|Question"
)
_START = re.compile(rf"(?:\\\w+|[{{ ])*(?:{_CAPTIONS}|Proof|Sketch)", re.IGNORECASE)
_STATEMENT = re.compile(
    rf"(?P<caption>{_CAPTIONS})(?: (?P<number>(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?|[A-Z]\b))?"
    r"(?:\.? ?[(\[](?P<note>.*)[)\]]|(?:[.:]| [-–—]) (?P<name>.+))?",
    re.IGNORECASE,
)
_PROOF = re.compile(r"(?:sketch of (?:the )?)?proof(?: sketch)?(?: (?:of|for) .+| ?\(.*\))?", re.I)

_FIRST = 20  # tokens, within which the caption starts


@dataclass(frozen=True)
class Opener:
    kind: Kind
    caption: str
    number: str
    title: str
    is_closed: bool  # by a full stop or a colon

    @property
    def is_alone(self) -> bool:
        """Whether, as a heading, this heads one statement or proof, and not a section about it."""
        return not self.title if self.kind == "proof" else bool(self.number) or not self.title


def read(words: str) -> Opener | None:
    bare = words.rstrip(".: ")
    if len(bare) > _LONGEST:
        return None
    if _PROOF.fullmatch(bare):
        return Opener("proof", "Proof", "", "" if bare.lower() == "proof" else bare, bare != words)
    found = _STATEMENT.fullmatch(bare)
    if not found or not (known := captioned(found["caption"])):
        return None
    title = found["note"] or found["name"] or ""
    return Opener(*known, found["number"] or "", title, bare != words)


def may_start(stream: Stream) -> bool:
    """A cheap test, before any argument is read."""
    ahead = (f"{t.text} " if len(t.text) > 1 else t.text for t in stream.ahead(_FIRST))
    return bool(_START.match("".join(ahead)))


def closes_soon(stream: Stream, depth: int) -> bool:
    """Whether the group, of which `depth` braces have been read, is short enough for an opener."""
    for token in stream.ahead(_LONGEST):
        depth += BRACES.get(token.text, 0)
        if token.text == "}" and not depth:
            return True
    return False


def sentence_goes_on(stream: Stream) -> bool:
    """Whether the words are the subject of a sentence: "**Lemma 2** shows that ..."."""
    following = stream.peek()
    return following == "," or (len(following) == 1 and following.islower())


def take_note(stream: Stream) -> list[TexToken]:
    """Take the "(Jensen)." that follows an opener, and give what is in the brackets."""
    texts = [token.text for token in stream.ahead(_LONGEST)]
    is_closed = ")" in texts and PARAGRAPH not in texts[: texts.index(")")]
    note = stream.until(")", nests="(") if is_closed and stream.take("(") else []
    if not stream.take("."):
        stream.take(":")
    return note
