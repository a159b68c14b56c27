"""What the words round a letter say of it: "a positive integer $n$", "$f$ is $L$-smooth"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from boundkit.notation.expr import EMPTY, Expr, items, listed, scripts
from boundkit.notation.prose import cues, phrases
from boundkit.notation.prose.adjectives import (
    NOUN_PHRASE,
    Adjectives,
    adjectives_at,
    are_of_a_noun,
    head_noun,
    is_unknown_word,
    is_weakened,
)
from boundkit.notation.prose.cues import formula_at
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.prose.qualities import (
    OF_FUNCTIONS,
    OF_SEVERAL,
    SORTS,
    function_of,
    quality,
    statements_of,
    subject_of,
)
from boundkit.notation.prose.restrictions import restricted
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import Item

_PREPOSITIONS = phrases.words("of on in at to from between over than under")
_OF_TWO = phrases.words("one sum product difference ratio maximum minimum mean average")
_CONSTRAINING = phrases.words(
    "over on subject among in under within along inside constrained restricted such satisfying s.t."
)
_VERBS = phrases.words("is are be has have lies lie")
_OF_TERMS = ("invertible", "symmetric", "semidefinite", "definite", "norm")
_MINIMISER_WORDS = 3  # as in "a global minimiser"
_REACH = 8  # words before a letter, or after a term, that may describe it


@dataclass
class Description:
    """What the words say of the formula at one place in a sentence."""

    facts: list[Expr] = field(default_factory=list)
    vague: bool = False  # further words, which were not understood, say more of it
    attributes: list[Expr] = field(default_factory=list)  # the facts that stand before it


def describe(said: Sequence[Item]) -> tuple[dict[int, Description], set[int]]:
    """The description of each formula that has one, and the places of all that these took in."""
    reader = _Descriptions(said)
    for place, item in enumerate(said):
        if place not in reader.taken and subject_of(item):
            reader.read(place)
        elif place not in reader.taken and isinstance(item, Expr) and item.kind != "chain":
            reader.read_of_term(item, place)
    return reader.found, reader.taken


def _under_nabla(term: Expr) -> Expr:
    """The f of ∇f."""
    if term.kind != "factors" or len(term.args) != 2 or term.args[0].kind == "script":
        return EMPTY
    is_gradient = heads.operator(*term.args) == "gradient" or term.args[0].is_sign("∇")
    return term.args[1] if is_gradient and heads.stem(term.args[1]) else EMPTY


class _Descriptions:
    def __init__(self, said: Sequence[Item]) -> None:
        self.said = said
        self.found: dict[int, Description] = {}
        self.taken: set[int] = set()
        self.in_turn = "respectively" in said  # each letter of a group has its own qualities
        self.functions: set[Expr] = set()  # those that were described so far

    def at(self, place: int) -> Item:
        return self.said[place] if 0 <= place < len(self.said) else ""

    def formula(self, place: int) -> Expr:
        return formula_at(self.said, place)

    def read(self, place: int) -> None:
        if phrase_at(self.said, place + 1, phrases.MEASURED)[0]:
            return
        self.found.setdefault(place, Description())
        self.read_before(place)
        self.minimiser_of_last_function(place)
        self.read_sort(place)
        copula, after = phrase_at(self.said, place + 1, phrases.COPULAS)
        if copula is None or self.at(place - 1) == "case":  # "the case $b < a$ is symmetric"
            return
        plural = self.at(place + 1) in ("be", "are", "lie", "have", "take", "belong")
        group = self.group(place, -1) if plural else [place]
        if self.is_object(group[0]) and self.at(place + 1) in _VERBS:
            self.read_of_gradient(place, after)
            return
        if copula in ("minimiser", "maximiser"):
            end = self.optimiser(copula, place, after)
        else:
            end = self.read_after(group, after if copula == "is" else place + 1)
        if copula == "is":
            self.give(group, head_noun(self.said, max(end, after)))
        self.restrict(group, end)
        if end > after:
            self.taken.update(n for n in range(place + 1, end) if n not in self.found)
        elif copula == "is":
            for member in group:
                self.found[member].vague = True

    def read_sort(self, place: int) -> None:
        """Read "$j$ denotes the imaginary unit", "$z$ lies on the unit circle", "$s$ is drawn"."""
        if self.is_object(place):
            return
        naming, after = phrase_at(self.said, place + 1, phrases.NAMING)
        nouns = head_noun(self.said, after) if naming else []
        start = place + 2 if self.at(place + 1) in _VERBS else place + 1
        if phrase_at(self.said, start, phrases.IN_THE_COMPLEX_PLANE)[0]:
            nouns = [("complex", EMPTY)]
        elif self.at(place + 1) in ("is", "are", "be") and self.has_a_law(place + 2):
            nouns = [("random", EMPTY)]
        if nouns:
            self.give(self.group(place, -1), nouns)

    def has_a_law(self, start: int) -> bool:
        """As after the "is" of "$J$ is chosen uniformly at random"."""
        for place in range(start, start + NOUN_PHRASE):
            word = cues.word_at(self.said, place)
            if word in phrases.OF_A_LAW:
                return True
            ends = word in phrases.AFTER_A_NOUN or word in ("not", "the")
            if not word[:1].isalpha() or (ends and word != "at"):
                break
        return False

    def is_object(self, place: int) -> bool:
        """Whether it follows a preposition, as f in "the derivative of $f$ is increasing"."""
        every = self.at(place - 2) in ("each", "both", "all") and self.at(place - 1) == "of"
        second = self.at(place - 1) == "and" and self.at(place - 3) == "of"
        if second and self.at(place - 4) in _OF_TWO:
            return True
        return self.at(place - 1) in _PREPOSITIONS and not every

    def read_of_gradient(self, place: int, start: int) -> None:
        names, end = adjectives_at(self.said, start, after_copula=True)
        if self.at(place - 2) == "gradient" and [name for name, _ in names] == ["lipschitz"]:
            self.give([place], [("smooth", names[0][1])])
            self.taken.update(range(place + 1, end))
        else:
            self.found[place].vague = True

    def restrict(self, group: Sequence[int], end: int) -> None:
        respectively = self.in_turn and len(group) > 1
        for description in (self.found[place] for place in group):
            facts = restricted(description.facts, self.said, end, respectively=respectively)
            description.vague |= len(facts) < len(description.facts)
            description.facts = facts

    def read_of_term(self, term: Expr, place: int) -> None:
        r"""Read "with $X^\top X$ invertible", and "let $\|\cdot\|$ be a norm"."""
        start = place + 2 if self.at(place + 1) in ("is", "be") else place + 1
        names, end = adjectives_at(self.said, start, after_copula=True, limit=start + _REACH)
        if names and all(name in _OF_TERMS for name, _ in names):
            self.found[place] = Description([quality(name, term) for name, _ in names])
            self.taken.update(range(place + 1, end))
        elif (function := _under_nabla(term)) and [name for name, _ in names] == ["lipschitz"]:
            self.found[place] = Description([quality("smooth", function, names[0][1])])
            self.taken.update(range(place + 1, end))

    def minimiser_of_last_function(self, place: int) -> None:
        """Read "..., with a minimiser $x^*$", which may come some way after its function."""
        if len(self.functions) != 1:
            return
        for start in range(max(place - _MINIMISER_WORDS, 1), place):
            if self.at(start - 1) not in ("with", "has", "and"):
                continue
            if phrase_at(self.said, start, phrases.RELATIONAL) == ("has_minimiser", place):
                (function,) = self.functions
                self.found[place].facts.append(quality("minimiser", self.formula(place), function))
                self.taken.update(range(start, place))
                return

    def group(self, place: int, step: int) -> list[int]:
        """The formulas, joined to this one by "and" or commas, that the same words describe."""
        places = [place]
        while True:
            other = places[-1] + step
            while self.at(other) in ("and", ","):
                other += step
            this, that = self.formula(place), self.formula(other)
            alike = that.kind != "chain" or (this.kind == "chain" and _same_space(this, that))
            is_joined = other != places[-1] + step
            if not is_joined or other in self.taken or not (subject_of(that) and alike):
                return sorted(places)
            if step > 0 and phrase_at(self.said, other + 1, phrases.COPULAS)[0] == "is":
                return sorted(places)
            self.found.setdefault(other, Description())
            places.append(other)

    def read_before(self, place: int) -> None:
        if self.at(place - 1) == "set" and not cues.is_noun(self.said, place - 1):
            return
        for start in range(max(place - _REACH, 0), place):
            if self.taken.isdisjoint(range(start, place)) and self.at(start) not in ("and", ","):
                names, end = adjectives_at(self.said, start, after_copula=False, limit=place + 1)
                if end == place and any(names):
                    group = self.group(place, 1)
                    if is_weakened(self.said, start):
                        names = [(name, value) for name, value in names if name in SORTS]
                        self.found[place].vague = True
                    self.taken.update(range(start, place))
                    self.give(group, names)
                    self.restrict(group, group[-1] + 1)
                    for member in group:
                        self.found[member].attributes = list(self.found[member].facts)
                    return

    def read_after(self, group: Sequence[int], place: int) -> int:
        """Take in what follows a copula, and return where that ends."""
        end, has = place, False
        while True:
            copula, after = phrase_at(self.said, place, phrases.COPULAS)
            if copula == "in" and self.formula(after) and self.formula(after).kind != "chain":
                self.give(group, [("in", self.formula(after))])
                place = end = after + 1
                continue
            relational, beyond = phrase_at(self.said, place, phrases.RELATIONAL)
            if relational and (stop := self.relational(relational, group, beyond)) > beyond:
                place = end = stop
                continue
            names, stop = adjectives_at(self.said, place, after_copula=True)
            if stop > place:
                if are_of_a_noun(self.said, names, stop, after_has=has):
                    break
                self.give(group, names)
                after_with = self.at(place) == "finite"  # "with finite variance" says no more
                place, end = stop, stop if names or after_with else end
            elif self.at(place) == "," and self.at(place + 1) == "with":
                place += 1
            elif copula == "has" or (self.at(place) == "and" and place == end):
                place, has = after if copula == "has" else place + 1, has or copula == "has"
            else:
                break
        if is_unknown_word(self.said, end) or is_unknown_word(self.said, max(place, stop)):
            for member in group:
                self.found[member].vague = True
        return end

    def relational(self, name: str, group: Sequence[int], place: int) -> int:
        if name in ("minimiser", "maximiser"):
            return self.optimiser(name, group[-1], place)
        subject = subject_of(self.said[group[-1]])
        if name == "projection":
            names, target = adjectives_at(self.said, place, after_copula=False)
            if not (onto := subject_of(self.at(target))):
                return place
            self.give(group[-1:], [("function", EMPTY)])
            self.found[group[-1]].facts.append(quality(name, subject, onto))
            if self.formula(target).kind == "chain" or names:
                self.found[target] = Description()
                self.give([target], names)
            return target + 1
        value = self.formula(place)
        if name == "mean" and value.kind == "chain" and value.args[1].text == "∈":
            self.found[group[-1]].facts.append(value)
            value = subject_of(value)
        if not value or value.kind == "chain":
            return place
        if name == "has_minimiser":
            self.found[group[-1]].facts.append(quality("minimiser", value, function_of(subject)))
        else:
            self.give(group, [(name, value)])
        return place + 1

    def optimiser(self, name: str, subject: int, place: int) -> int:
        if not (objective := self.formula(place)) or objective.kind == "chain":
            return place
        over = self.formula(place + 2) if self.at(place + 1) in ("over", "on") else EMPTY
        bound = self.formula(place + 2) if self.at(place + 1) == "with" else EMPTY
        is_bounded = bound.kind == "chain" and bound.args[1].text[0] in "<>"
        if (self.at(place + 1) in _CONSTRAINING or is_bounded) and not over:
            return place
        parameters = [objective, over] if over else [function_of(objective)]
        self.found[subject].facts.append(quality(name, subject_of(self.said[subject]), *parameters))
        return place + (3 if over else 1)

    def give(self, group: Sequence[int], names: Adjectives) -> None:
        sides = [subject_of(self.said[place]) for place in group]
        varies = any(name in ("function", "random") for name, _ in names)
        for name, value in names:
            if name == "!=" and (varies or any(side.kind == "factors" for side in sides)):
                continue  # a nonzero function may be 0 somewhere
            if name in OF_SEVERAL:
                together = listed([member for side in sides for member in items(side)])
                sort = "vector" if name == "perpendicular" else "random"
                for place, side in zip(group[:-1], sides, strict=False):
                    self.found[place].facts.append(quality(sort, side))
                self.found[group[-1]].facts.append(quality(name, together))
                continue
            for place, side in zip(group, sides, strict=True):
                facts = statements_of(name, side, value)
                self.found[place].facts += facts
                self.functions.update(f.args[0] for f in facts if f.text in OF_FUNCTIONS)


def _same_space(this: Expr, that: Expr) -> bool:
    """Whether two declarations are of one sort: both of numbers, of vectors or of matrices."""

    def shape(chain: Expr) -> tuple[str, str, bool]:
        above = scripts(chain.args[2])[2]
        return chain.args[1].text, above.kind if above.kind == "factors" else "", bool(above)

    return shape(this) == shape(that) and this.args[1].text in ("∈", ":")
