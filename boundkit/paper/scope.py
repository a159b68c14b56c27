"""What holds at a place in a paper: the hypotheses in force, and what has been claimed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from boundkit.notation.expr import EMPTY, Expr, walk
from boundkit.notation.tree import heads
from boundkit.paper.assertions import Assertion, Lifetime
from boundkit.paper.blocks import Place
from boundkit.paper.stems import (
    overlap,
    stem_of,
)

MAX_LASTING = 8  # facts about one stem that outlive their sections
REACH = 150  # the latest facts among which premises are sought


@dataclass
class ScopeFrame:
    kind: str
    start: int  # the number of facts before it
    hidden: set[Assertion] = field(default_factory=set)  # outer facts come back when it closes
    doubted: set[Assertion] = field(default_factory=set)  # no premises, though they may well hold
    renewed: dict[str, int] = field(default_factory=dict)  # when each letter started afresh
    part_start: int | None = None  # the order of the last fact before its latest "(i)" or "(b)"


class Scope:
    """A stack of frames: a section, a theorem, a proof, an item."""

    def __init__(self) -> None:
        self.facts: list[Assertion] = []
        self.frames = [ScopeFrame("section", 0)]
        self.lasting: dict[str, list[Assertion]] = {}  # by stem: what outlives its section
        self.labelled: dict[str, list[Assertion]] = {}
        self.depends: dict[str, frozenset[str]] = {}  # what words say each stem varies with
        self.count = 0
        self.paragraph = 0
        self.chains = 0
        self.last_heading = 0  # the order of the last fact before it

    def open(self, kind: str) -> None:
        self.frames.append(ScopeFrame(kind, len(self.facts)))

    def close(self) -> list[Assertion]:
        """Leave a frame, and return those of its facts that were still in force."""
        own = [fact for fact in self.facts[self.frames[-1].start :] if self.is_live(fact)]
        del self.facts[self.frames.pop().start :]
        return own

    def start_section(self, *, minor: bool) -> None:
        """Under a minor heading, only suppositions end."""
        self.last_heading = self.count
        if len(self.frames) > 1:
            return
        self.hide(fact for fact in self.recent() if fact.until == "heading")
        if minor:
            self.keep(
                fact for fact in self.recent() if fact.role == "claim" and _outlives_section(fact)
            )
            self.hide(fact for fact in self.recent() if fact.is_supposition)
            return
        self.keep(fact for fact in self.facts if self.is_live(fact) and _outlives_section(fact))
        doubted = {f for f in self.frames[0].doubted if f.withdrawn and _outlives_section(f)}
        self.facts, self.frames, self.depends = [], [ScopeFrame("section", 0, doubted=doubted)], {}

    def let_stand(self, facts: Sequence[Assertion]) -> None:
        """The paper assumes these throughout."""
        for fact in facts:
            fact.is_standing = True
        self.keep(facts)

    def keep(self, facts: Iterable[Assertion]) -> None:
        """Let facts hold for the rest of the paper, until their letters start afresh."""
        for fact in facts:
            for stem in fact.subjects or fact.stems:
                kept = [other for other in self.lasting.get(stem, ()) if other is not fact]
                self.lasting[stem] = [*kept[1 - MAX_LASTING :], fact]

    def end_paragraph(self) -> None:
        self.paragraph += 1
        self.end_cases()
        if self.frames[-1].kind not in ("theorem", "proof"):
            ranges = (f for f in self.own() if f.opener in ("for", "pinned"))
            self.hide(fact for fact in ranges if fact.role == "hypothesis")

    def end_cases(self) -> None:
        """End the special cases that no word closes, such as "for n = 1"."""
        ended = [fact for fact in self.own() if fact.until == "paragraph"]
        self.doubt(fact for fact in ended if fact.opener != "for" and fact.role == "definition")
        self.hide(ended)

    def new_chain(self) -> int:
        self.chains += 1
        return self.chains

    def restore(self, hypotheses: Sequence[Assertion]) -> None:
        """A theorem's hypotheses come back into force, in its proof."""
        own = (fact.introduces for fact in hypotheses if fact.opener != "suppose")
        self.renew(frozenset().union(*own), unrelated=False)
        self.frames[-1].hidden.difference_update(hypotheses)
        self.facts += hypotheses

    def add(self, fact: Assertion) -> Assertion:
        self.stamp(fact)
        self.facts.append(fact)
        return fact

    def suppose_unread(self, place: Place, letters: frozenset[str] = frozenset()) -> None:
        """A case whose condition is in words, on those letters. What it claims ends with it."""
        until: Lifetime = "paragraph" if len(self.frames) == 1 else "scope"
        unread = Assertion(EMPTY, "hypothesis", place, "", "suppose", vague=True, hedged=True)
        unread.until, unread.subjects = until, letters
        self.add(unread)

    def pin(self, letters: frozenset[str], place: Place) -> None:
        """Until they start afresh, what is claimed of these letters is so at those values alone."""
        for letter in sorted(letters):
            one = frozenset([letter])
            self.add(Assertion(Expr("letter", letter), "hypothesis", place, "", "pinned", one))

    def allow_infinite(self, letters: Mapping[str, bool], place: Place) -> None:
        """Until they start afresh, these letters may be infinite."""
        for stem, is_signed in letters.items():
            is_allowed = self.infinite_letters().get(stem) in (True, is_signed)
            if is_allowed and len(self.frames) == 1:
                continue
            mark = Assertion(EMPTY, "hypothesis", place, "", "infinite", frozenset([stem]))
            mark.infinite = {stem: is_signed}
            self.add(mark)

    def infinite_letters(self) -> dict[str, bool]:
        kept = (fact for facts in self.lasting.values() for fact in facts)
        marks = (f for f in (*kept, *self.facts) if f.opener == "infinite" and self.is_live(f))
        return {stem: is_signed for mark in marks for stem, is_signed in mark.infinite.items()}

    def unpin(self, letters: frozenset[str]) -> None:
        """Let pinned letters run over all their values, and hide what held only at the pinned."""
        pins = {f for f in self.recent() if f.opener == "pinned" and f.subjects <= letters}
        limited = (
            f
            for f in self.recent()
            if f.particular & letters & f.stems or (f.role == "claim" and pins & {*f.context})
        )
        self.hide([*pins, *(f for f in limited if f.role != "definition")] if pins else ())

    @contextmanager
    def without(self, facts: Iterable[Assertion], *, in_doubt: bool = False) -> Iterator[None]:
        live = list(filter(self.is_live, facts))
        self.doubt(live if in_doubt else ())
        self.hide(live)
        yield
        self.frames[-1].hidden.difference_update(live)
        self.frames[-1].doubted.difference_update(live)

    def stamp(self, fact: Assertion) -> Assertion:
        """Record when the fact was stated, and under what."""
        self.count += 1
        fact.order, fact.paragraph = self.count, self.paragraph
        bound = (c.subjects for c in fact.conditions if c.opener == "for" and fact.role != "claim")
        stems, context = set(fact.stems.difference(*bound)), []
        indices = fact.indices & stems
        if fact.role == "claim":
            stems |= self.unseen_letters(fact)
        for other in self.hypotheses():
            bears = other.is_supposition or other.limits(indices)
            if bears or not stems.isdisjoint(other.subjects or other.stems):
                context.append(other)
                if other.role == "definition":
                    stems |= other.stems
        fact.context = tuple(context)
        return fact

    def unseen_letters(self, fact: Assertion) -> frozenset[str]:
        """Those on which a letter of the fact depends, without an index or an argument for it."""
        if self.depends.keys().isdisjoint(fact.stems):
            return frozenset()
        called = {heads.stem(e.args[0]) for e in walk(fact.expr) if e.kind == "call"}
        plain = fact.stems - fact.arguments - called
        return frozenset().union(*(self.depends.get(s, ()) for s in plain if not s.endswith("_")))

    def hide(self, facts: Iterable[Assertion]) -> None:
        self.frames[-1].hidden.update(list(facts))

    def doubt(self, facts: Iterable[Assertion], *, for_good: bool = False) -> None:
        """Hide facts that the text may have ended, and remember that it may not have."""
        for fact in list(filter(self.is_live, facts)):
            self.frames[-1].hidden.add(fact)
            self.frames[-1].doubted.add(fact)
            fact.withdrawn |= for_good

    def doubts_on(self, stems: frozenset[str]) -> list[Assertion]:
        """The facts that may hold but are no premises, and that define or speak only of these."""
        hedged = (f for f in self.recent() if f.hedged and f.paragraph != self.paragraph)
        doubted = set(hedged).union(*(frame.doubted for frame in self.frames))
        found = []
        for fact in sorted(doubted, key=lambda fact: fact.order):
            needed = fact.subjects if fact.role == "definition" else fact.stems - fact.indices
            if fact.says_something and needed and needed <= stems:
                if not self.is_superseded(fact, fact.subjects or needed):
                    found.append(fact)
        return found

    def is_superseded(self, fact: Assertion, stems: frozenset[str]) -> bool:
        """Whether each of these stems has been brought in anew since the fact."""
        later = (f for f in self.about(stems) if f.order > fact.order and not f.hedged)
        anew = (f.subjects for f in later if f.role == "definition" or f.opener == "let")
        return stems <= frozenset().union(*anew)

    def renew(self, members: frozenset[str], *, unrelated: bool) -> None:
        """Letters start afresh. Unless they are `unrelated` to the old, they are a special case."""
        stems = set(map(stem_of, members))
        old = [*self.hypotheses(), *(f for stem in stems for f in self.lasting.get(stem, ()))]
        ended = [f for f in old if stems & f.subjects and overlap(members, f.introduces)]
        self.hide([*ended, *(fact for fact in old if fact.bounds_only(members))])
        if len(self.frames) == 1:
            for stem in stems:
                kept = (f for f in self.lasting.get(stem, ()) if not overlap(members, f.members))
                self.lasting[stem] = list(kept)
        if unrelated:
            self.depends = {s: letters for s, letters in self.depends.items() if s not in stems}
            self.frames[-1].renewed.update(dict.fromkeys(members, self.count + 1))

    def is_live(self, fact: Assertion) -> bool:
        return not (fact.withdrawn or any(fact in frame.hidden for frame in self.frames))

    def stale_letters(self, fact: Assertion) -> frozenset[str]:
        """Its letters that have started afresh since it was stated."""
        renewed = {m for frame in self.frames for m, at in frame.renewed.items() if at > fact.order}
        return frozenset(stem_of(member) for member in fact.members if overlap([member], renewed))

    def own(self) -> list[Assertion]:
        return self.facts[max(self.frames[-1].start, len(self.facts) - REACH) :]

    def since(self, order: int) -> list[Assertion]:
        """The facts in force that were stated after the one with this order."""
        return [fact for fact in self.in_force() if fact.order > order]

    def in_force(self) -> list[Assertion]:
        """With those of earlier sections."""
        kept = (fact for facts in self.lasting.values() for fact in facts)
        return list(filter(self.is_live, dict.fromkeys((*self.facts, *kept))))

    def recent(self) -> Iterator[Assertion]:
        """The facts in force, the latest first."""
        return (fact for fact in reversed(self.facts[-REACH:]) if self.is_live(fact))

    def hypotheses(self) -> list[Assertion]:
        return [fact for fact in self.recent() if fact.role in ("hypothesis", "definition")]

    def distant(self, stem: str) -> list[Assertion]:
        return [fact for fact in reversed(self.lasting.get(stem, ())) if self.is_live(fact)]

    def about(self, stems: Collection[str]) -> list[Assertion]:
        """The hypotheses and definitions in force, however old, that have one of these subjects."""
        distant = (fact for stem in stems for fact in self.distant(stem))
        return [
            fact for fact in (*self.hypotheses(), *distant) if fact.subjects.intersection(stems)
        ]

    def cited(self, labels: Iterable[str]) -> list[Assertion]:
        return [fact for label in labels for fact in self.labelled.get(label, ())]

    def with_qualities(self, names: Collection[str]) -> list[Assertion]:
        in_force = self.about([*self.lasting]) + self.hypotheses()
        return [f for f in in_force if f.expr.kind == "quality" and f.expr.text in names]

    def knows(self, member: str) -> bool:
        """Whether a letter is in use, so that an equation for it is a claim and no definition."""
        stem = stem_of(member)
        facts = (*self.distant(stem), *(fact for fact in self.recent() if stem in fact.stems))
        stated = (fact for fact in facts if fact.opener != "infinite")
        return any(overlap([member], fact.members | fact.subjects - fact.stems) for fact in stated)


def _outlives_section(fact: Assertion) -> bool:
    """Whether the fact holds in later sections, as a definition in other letters does."""
    if fact.until == "section":
        return False
    if fact.opener == "infinite":
        return True
    if fact.role == "definition" or (fact.role == "claim" and fact.subjects):
        return (
            len(fact.stems) > 1
            and not fact.hedged
            and not any(h.is_supposition for h in fact.context)
        )
    return (
        fact.expr.kind == "quality"
        and fact.opener != "if"
        and fact.expr.text in ("convex", "concave", "smooth", "lipschitz", "strongly_convex")
    )
