"""What the words round a letter say of it: "a positive integer $n$", "$f$ is $L$-smooth"."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, listed, relation, scripts, spanning
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.prose import cues, phrases
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import Item

_ZERO = Expr("number", "0")
_SIGNS = (">", ">=", "<", "<=", "!=")
_NAMING = ("∈", ":", "⊆", "<", "<=", ">", ">=", "=", ":=", "⪰", "≻")
_OF_SEVERAL = ("independent", "iid", "perpendicular", "uncorrelated", "pairwise", "disjoint")
_OF_FUNCTIONS = (
    "convex",
    "concave",
    "differentiable",
    "increasing",
    "decreasing",
    "function",
    "smooth",
    "lipschitz",
    "strongly_convex",
)
_OF_TERMS = ("invertible", "symmetric", "semidefinite", "definite", "norm")
_NOUNS = ("set", "real", "function", "random", "vector", "matrix", "integer")
# What sort of thing a letter is still holds where the words round them weaken its other qualities.
SORTS = (*_NOUNS, "complex", "complex_valued", "structure", "vector_space", "event", "shape")
_WEAKENING = phrases.words(
    "or not non almost nearly quasi pseudo piecewise log midpoint semi sub super resp eventually"
)
_HARMLESS_ADVERBS = phrases.words(
    "strictly strongly jointly mutually monotonically continuously globally only uniformly "
    "infinitely sufficiently arbitrarily suitably everywhere"
)
_RESTRICTING = phrases.words(
    "near at around outside except along given conditionally conditional conditioned when "
    "eventually locally"
)
_PREPOSITIONS = phrases.words("of on in at to from between over than under")
_OF_TWO = phrases.words("one sum product difference ratio maximum minimum mean average")
_RELATIVE = phrases.table(
    {"respect": "with respect to, w.r.t., wrt", "other": "relative to, under, at most, at least"}
)
_OF_A_METRIC_OR_LAW = ("smooth", "lipschitz", "strongly_convex", "mean", "variance")
_CONSTRAINING = phrases.words(
    "over on subject among in under within along inside constrained restricted such satisfying s.t."
)
_VERBS = phrases.words("is are be has have lies lie")
_SIGNED_THINGS = phrases.words("root solution eigenvalue value quantity everywhere")
_LABELLED_THINGS = phrases.words(
    "example examples sample samples instance instances class operator"
)
_NOUN_PHRASE = 5  # words, at most, from a copula to its noun
_REACH = 8  # words before a letter, or after a term, that may describe it


@dataclass
class Description:
    """Of the formula at one place in a sentence."""

    facts: list[Expr] = field(default_factory=list)
    vague: bool = False  # further words, which were not understood, say more of it
    attributes: list[Expr] = field(default_factory=list)  # the facts that stand before it


def quality(name: str, subject: Expr, *parameters: Expr) -> Expr:
    return spanning("quality", name, [subject, *parameters])


def subject_of(item: Item) -> Expr:
    """The letters that a formula names, if it is only that, or says where they lie."""
    if isinstance(item, str):
        return EMPTY
    side = item
    if item.kind == "chain":
        if item.args[1].text not in _NAMING:
            return EMPTY
        side = item.args[2] if len(item.args) == 5 and item.args[1].text[0] == "<" else item.args[0]
    if side.kind == "bracket" and DOTS in items(side.args[0]):
        return side
    base = scripts(side)[0]
    family = base.kind == "bracket" and base.text not in ("‖ ‖", "| |") and side is not base
    named = [base.args[0]] if family else items(side)
    lone = all(member == DOTS or _is_named(member) for member in named)
    return side if named and lone else EMPTY


def _is_named(member: Expr) -> bool:
    if member.kind == "factors" and len(member.args) == 2:  # b(t), in "b(t) is nondecreasing"
        head, bracket = member.args
        plain = bracket.text == "( )" and all(map(heads.stem, items(bracket.args[0])))
        return heads.stem(head) is not None and plain and not heads.operator(head, bracket)
    return heads.stem(member) is not None and scripts(member)[2].kind != "number"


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
        item = self.at(place)
        return item if isinstance(item, Expr) else EMPTY

    def read(self, place: int) -> None:
        if phrase_at(self.said, place + 1, phrases.MEASURED)[0]:
            return
        self.found.setdefault(place, Description())
        self.read_before(place)
        self.minimiser_of_last_function(place)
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
            self.give(group, self.head_noun(max(end, after)))
        self.restrict(group, end)
        if end > after:
            self.taken.update(n for n in range(place + 1, end) if n not in self.found)
        elif copula == "is":
            for member in group:
                self.found[member].vague = True

    def is_object(self, place: int) -> bool:
        """As f is in "the derivative of $f$ is increasing", which does not describe it."""
        every = self.at(place - 2) in ("each", "both", "all") and self.at(place - 1) == "of"
        second = self.at(place - 1) == "and" and self.at(place - 3) == "of"
        if second and self.at(place - 4) in _OF_TWO:
            return True
        return self.at(place - 1) in _PREPOSITIONS and not every

    def read_of_gradient(self, place: int, start: int) -> None:
        names, end = self.adjectives(start, joined=True)
        if self.at(place - 2) == "gradient" and [name for name, _ in names] == ["lipschitz"]:
            self.give([place], [("smooth", names[0][1])])
            self.taken.update(range(place + 1, end))
        else:
            self.found[place].vague = True

    def restrict(self, group: Sequence[int], end: int) -> None:
        """Mind the words after a description: "convex on [0, 1]", "independent given Z"."""
        end -= self.at(end - 1) == "given"  # "independent given Z" ends before that word
        word, interval = self.at(end), cues.interval_after(self.said, end)
        one_by_one = self.in_turn and len(group) > 1
        for description in (self.found[place] for place in group):
            facts = description.facts
            if interval:
                facts = [_on(fact, interval) for fact in facts]
            elif word == "or" or one_by_one:
                facts = [fact for fact in facts if fact.text in SORTS]
            elif word in _RESTRICTING or (word in ("on", "in") and self.is_in_words(end + 1)):
                facts = [fact for fact in facts if not _may_be_restricted(fact, word)]
            if self.is_in_another_sense(end):
                facts = [fact for fact in facts if fact.text not in _OF_A_METRIC_OR_LAW]
            description.vague |= len(facts) < len(description.facts)
            description.facts = facts

    def is_in_another_sense(self, end: int) -> bool:
        """As in "smooth relative to $h$" and "with mean $m$ under $Q$"."""
        phrase, beyond = phrase_at(self.said, end, _RELATIVE)
        if phrase != "respect":
            return phrase is not None
        norm, below, _ = scripts(self.formula(beyond))
        is_point = norm.kind == "letter" and norm.text not in ("h", "phi", "psi", "d")
        usual = (norm.text == "‖ ‖" and below.text in ("", "2") and not below.args) or is_point
        return not usual and "euclidean" not in self.said[beyond : beyond + _NOUN_PHRASE]

    def is_in_words(self, place: int) -> bool:
        """As the set is in "convex on a neighbourhood of 0", unless it is the whole domain."""
        ahead = self.said[place : place + _NOUN_PHRASE]
        return not self.formula(place) and "domain" not in ahead and "set" not in ahead

    def head_noun(self, place: int) -> list[tuple[str, Expr]]:
        """The sort that a noun gives after unknown words, as in "the design matrix"."""
        for start in range(place, place + _NOUN_PHRASE):
            word = self.at(start)
            if isinstance(word, Expr) and phrase_at(self.said, start + 1, phrases.NOUNS)[0]:
                continue  # the 1 of "a $1$-form"
            if not isinstance(word, str) or word in phrases.AFTER_A_NOUN or not word[-1:].isalpha():
                break
            noun, end = phrase_at(self.said, start, phrases.NOUNS)
            if noun and self.at(end) not in ("space", "norm", "value", "size", "length", "matrix"):
                return [(noun, EMPTY)]
        return []

    def read_of_term(self, term: Expr, place: int) -> None:
        r"""As in "with $X^\top X$ invertible", and "let $\|\cdot\|$ be a norm"."""
        start = place + 1 + (self.at(place + 1) in ("is", "be"))
        names, end = self.adjectives(start, joined=True, limit=start + _REACH)
        if names and all(name in _OF_TERMS for name, _ in names):
            self.found[place] = Description([quality(name, term) for name, _ in names])
            self.taken.update(range(place + 1, end))
        elif (function := _under_nabla(term)) and [name for name, _ in names] == ["lipschitz"]:
            self.found[place] = Description([quality("smooth", function, names[0][1])])
            self.taken.update(range(place + 1, end))

    def minimiser_of_last_function(self, place: int) -> None:
        """As in "..., with a minimiser $x^*$", some way after the function."""
        starts = [
            n for n in range(max(place - 3, 1), place) if self.at(n - 1) in ("with", "has", "and")
        ]
        for start in starts if len(self.functions) == 1 else ():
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
            if (
                other == places[-1] + step
                or other in self.taken
                or not (subject_of(that) and alike)
            ):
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
                names, end = self.adjectives(start, joined=False, limit=place + 1)
                if end == place and any(names):
                    group = self.group(place, 1)
                    if self.is_weakened(start):
                        names = [(name, value) for name, value in names if name in SORTS]
                        self.found[place].vague = True
                    self.taken.update(range(start, place))
                    self.give(group, names)
                    self.restrict(group, group[-1] + 1)
                    for member in group:
                        self.found[member].attributes = list(self.found[member].facts)
                    return

    def is_weakened(self, start: int) -> bool:
        """As "convex" is in "a locally convex function" and in "a linear or convex function"."""
        if self.at(start) in ("a", "an", "the"):
            return False
        word = cues.word_at(self.said, start - 1)
        return word in _WEAKENING or (word.endswith("ly") and word not in _HARMLESS_ADVERBS)

    def adjectives(
        self, place: int, *, joined: bool, limit: float = math.inf
    ) -> tuple[list[tuple[str, Expr]], int]:
        """The run of qualities that starts here, each with its constant, and where it ends."""
        names: list[tuple[str, Expr]] = []
        end = place
        while place < limit:
            name, after = phrase_at(self.said, place, phrases.QUALITIES)
            measured, beyond = phrase_at(self.said, place + 1, phrases.MEASURED)
            if name is not None and (joined or self.at(place) != "all"):
                if _changes_its_sense(name, self.at(after)):
                    return names, end
                names += [(part, EMPTY) for part in name.split()]
                place = end = after
            elif measured and self.formula(place):
                names.append((measured, self.formula(place)))
                place = end = beyond
            elif _is_shape(self.formula(place)) and "matri" in " ".join(
                w for w in self.said[place : place + 5] if isinstance(w, str)
            ):
                names.append(("shape", self.formula(place)))
                place = end = place + 1
            elif (
                self.at(place) in ("and", ",")
                and names
                and self.at(place + 1) not in ("a", "an", "the")
            ):
                place += 1
            else:
                break
        return names, end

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
            names, stop = self.adjectives(place, joined=True)
            if stop > place:
                if self.are_of_a_noun(names, stop, has=has):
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
        if self.is_unknown_word(end) or self.is_unknown_word(max(place, stop)):
            for member in group:
                self.found[member].vague = True
        return end

    def is_unknown_word(self, place: int) -> bool:
        word = cues.word_at(self.said, place)
        known = (
            word in phrases.FILLERS or phrase_at(self.said, place, phrases.OPENERS)[0] is not None
        )
        return word[:1].isalpha() and not known

    def are_of_a_noun(self, names: Sequence[tuple[str, Expr]], end: int, *, has: bool) -> bool:
        """As in "has positive mean" and "is the negative gradient", and so not of the subject."""
        if not (names and self.is_unknown_word(end)) or self.at(end) in phrases.AFTER_A_NOUN:
            return False
        if self.at(end - 1) == "negative":
            return self.at(end) not in _SIGNED_THINGS
        return (has and names[-1][0] not in SORTS) or self.at(end) in _LABELLED_THINGS

    def relational(self, name: str, group: Sequence[int], place: int) -> int:
        if name in ("minimiser", "maximiser"):
            return self.optimiser(name, group[-1], place)
        subject = subject_of(self.said[group[-1]])
        if name == "projection":
            names, target = self.adjectives(place, joined=False)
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
            self.found[group[-1]].facts.append(quality("minimiser", value, _head(subject)))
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
        parameters = [objective, over] if over else [_head(objective)]
        self.found[subject].facts.append(quality(name, subject_of(self.said[subject]), *parameters))
        return place + (3 if over else 1)

    def give(self, group: Sequence[int], names: Sequence[tuple[str, Expr]]) -> None:
        sides = [subject_of(self.said[place]) for place in group]
        varies = any(name in ("function", "random") for name, _ in names)
        for name, value in names:
            if name == "!=" and (varies or any(side.kind == "factors" for side in sides)):
                continue  # a nonzero function may be 0 somewhere
            if name in _OF_SEVERAL:
                together = listed([member for side in sides for member in items(side)])
                sort = "vector" if name == "perpendicular" else "random"
                for place, side in zip(group[:-1], sides, strict=False):
                    self.found[place].facts.append(quality(sort, side))
                self.found[group[-1]].facts.append(quality(name, together))
                continue
            for place, side in zip(group, sides, strict=True):
                facts = _facts(name, side, value)
                self.found[place].facts += facts
                self.functions.update(f.args[0] for f in facts if f.text in _OF_FUNCTIONS)


def _on(fact: Expr, interval: Expr) -> Expr:
    """A function's property, on a part of its domain."""
    if fact.text not in _OF_FUNCTIONS or fact.text == "function":
        return fact
    return fact.with_args(*fact.args, spanning("within", "", [interval]))


def _may_be_restricted(fact: Expr, word: Item) -> bool:
    """Of chance, by a condition; or of a function, to a place."""
    if word in ("given", "conditionally", "conditional", "conditioned"):
        return fact.text in (*_OF_SEVERAL, "mean", "variance")
    return fact.text in _OF_FUNCTIONS and fact.text != "function"


def _changes_its_sense(name: str, following: Item) -> bool:
    """Whether the next word keeps a quality from the subject, as in "convex hull"."""
    if name in _NOUNS:
        return following in ("part", "space", "norm", "field")
    fixed_point = name == "constant" and following == "point"
    return bool(name) and (fixed_point or following in phrases.CHANGING_THE_SENSE)


def _facts(name: str, side: Expr, value: Expr) -> list[Expr]:
    if name in _SIGNS:
        return [relation(side, name, value or _ZERO)]
    if name == "entries":
        listed_out = side.kind == "bracket"
        return [
            relation(side.args[0], ">", _ZERO) if listed_out else quality("positive_entries", side)
        ]
    if name == "in":
        return [relation(side, "∈", value)]
    if name == "shape":
        reals = Expr("accent", "bb", (Expr("letter", "R"),))
        return [relation(side, "∈", Expr("script", "", (reals, EMPTY, value)))]
    if name == "norm":  # "the norm $x$" says nothing of x
        return []
    if name == "zero_mean":
        return [quality("mean", side, _ZERO)]
    if name in _OF_FUNCTIONS:
        side = _head(side)
    return [quality(name, side, *filter(None, [value]))] if subjects(side) else []


def _head(side: Expr) -> Expr:
    """The f of f(x)."""
    return side.args[0] if side.kind == "factors" and _is_named(side) else side


def _is_shape(expr: Expr) -> bool:
    return expr.kind == "factors" and len(expr.args) == 3 and expr.args[1].is_sign("×")


def _same_space(this: Expr, that: Expr) -> bool:
    def shape(chain: Expr) -> tuple[str, str, bool]:
        above = scripts(chain.args[2])[2]
        return chain.args[1].text, above.kind if above.kind == "factors" else "", bool(above)

    return shape(this) == shape(that) and this.args[1].text in ("∈", ":")
