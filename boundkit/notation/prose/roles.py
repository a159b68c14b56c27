"""The role of each formula in a sentence, from the words before it.

A formula that is not plainly asserted is never taken as true, and never as a slip.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, name_of, scripts, walk
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.prose import phrases
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.prose.qualities import Description, describe, subject_of
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import Item, is_range

# A claim is asserted. One that is "posed" is only spoken of: announced, denied, or one of several.
Role = Literal["hypothesis", "claim", "posed"]
SUPPOSING = ("let", "choose", "suppose", "if", "for", "uniformly", "where", "some")
LASTING = ("let", "choose", "suppose")  # these hold beyond their sentence
ARROWS = ("→", r"\downarrow", r"\uparrow", r"\searrow", r"\nearrow")
_NEAR_CONDITION = 3  # unread words that may stand between a claim and its "for" or "if"
_NEAR = 6  # words that may stand between "for" or "with" and its formula


@dataclass(eq=False)
class Clause:
    expr: Expr  # a chain, a quality, or only the letters that the sentence names
    role: Role
    opener: str  # the class of the word that gave the role
    conditions: list[Clause] = field(default_factory=list)  # what governs it in its sentence
    vague: bool = False  # words that were not understood say more of its letters
    hedged: bool = False  # words that were not understood may limit where it holds
    governs: bool = False  # it is among the conditions of another hypothesis

    @property
    def subjects(self) -> frozenset[str]:
        """The stems of the letters that it introduces, or gives a range or a value."""
        side = self.expr.args[0] if self.expr.kind == "quality" else subject_of(self.expr)
        if not side and self.expr.kind == "chain" and self.expr.args[1].text == "∈":
            side = self.expr.args[0].args[0] if self.expr.args[0].kind == "bracket" else EMPTY
        named = [member for member, _ in subjects(side) or ()]
        firsts = [m.args[0] if m.kind in ("factors", "call") else m for m in named]
        return frozenset(stem for member in firsts if (stem := heads.stem(member)))


@dataclass
class Sentence:
    clauses: list[Clause]
    unread: list[str]  # the words that were given no meaning
    chance: bool = False  # it holds only with some probability
    contradiction: bool = False
    new_case: bool = False


def read_sentence(said: Sequence[Item], displays: frozenset[int] = frozenset()) -> Sentence:
    """`displays` has the places of the formulas that stand in a display."""
    return _Reader(said, displays).read()


class _Reader:
    def __init__(self, said: Sequence[Item], displays: frozenset[int]) -> None:
        self.said, self.displays = said, displays
        self.descriptions, self.taken = describe(said)
        self.sentence = Sentence([], [])
        self.mode = "then"
        self.outer = "then"  # the mode to which a trailing "for" returns
        self.leading: list[Clause] = []  # govern all that comes after them
        self.governed: list[Clause] = []  # by the trailing clause that is being read
        self.ungoverned: list[Clause] = []  # since the last trailing clause
        self.group: list[Clause] = []  # read since the last opener
        self.doubt = ""  # why what is asserted next is only posed
        self.words_since_formula = 0  # that were given no meaning
        self.hedged = False  # an "if" or a "for" was in words
        self.brackets: list[tuple[str, str, list[Clause]]] = []

    def at(self, place: int) -> Item:
        return self.said[place] if 0 <= place < len(self.said) else ""

    def read(self) -> Sentence:
        sentence, place = self.sentence, 0
        while place < len(self.said):
            item = self.said[place]
            if isinstance(item, Expr) and place not in self.taken:
                self.formula(item, place)
            elif isinstance(item, str) and place not in self.taken:
                sentence.contradiction |= item in phrases.CONTRADICTION
                sentence.new_case |= (
                    bool(phrase_at(self.said, place, phrases.NEW_CASE)[0]) and place < 4
                )
                place = self.word(item, place) - 1
            place += 1
        self.close()
        if any(word in ("iff",) for word in sentence.unread):
            for clause in sentence.clauses:
                clause.role = "posed" if clause.role == "claim" else clause.role
        return sentence

    def word(self, word: str, place: int) -> int:
        """Act on the word, or on the phrase that it starts, and return where that ends."""
        opener, end = phrase_at(self.said, place, phrases.OPENERS)
        if word == "as" and opener is None and _tends(self.at(place + 1)):
            opener, end = "for", place + 1
        if (
            word == "so"
            and self.at(end) == "that"
            and self.mode in SUPPOSING
            and self.at(place - 1) != ","
        ):
            opener = "such"
        if opener is not None and self.taken.isdisjoint(range(place, end)):
            if not self.open(opener, place, end):
                self.sentence.unread += [str(w) for w in self.said[place:end]]
            return end
        if word == "(":
            self.brackets.append((self.mode, self.doubt, self.governed))
        elif word == ")" and self.brackets:
            self.close()
            self.mode, self.doubt, self.governed = self.brackets.pop()
        elif word in (",", ";", ":"):
            self.pause(word, place)
        elif self.ends_condition(word, place):
            self.switch("then")
        if word not in phrases.FILLERS:
            self.sentence.unread.append(word)
            self.words_since_formula += 1
            if self.mode in ("if", "for", "suppose") and word.replace("-", "").isalpha():
                self.hedged |= self.mode == "if" or word in (
                    "large",
                    "small",
                    "sufficiently",
                    "enough",
                )
                for clause in self.group:
                    clause.vague = True
        return place + 1

    def ends_condition(self, word: str, place: int) -> bool:
        """As "the" does in "For n > 1 the bound is ...", where no comma or "then" marks the end."""
        if self.mode not in ("for", "if", "where", "uniformly") or not self.group:
            return False
        if self.mode == "if" and "then" in self.said[place:]:
            return False
        if self.mode == "where":
            return word == "we"
        after_formula = isinstance(self.at(place - 1), Expr) or place - 1 in self.taken
        verb = word in ("satisfies", "obeys", "is", "has") and self.mode == "for"
        return after_formula and (verb or word in ("the", "we", "one", "it", "this", "its", "our"))

    def open(self, opener: str, place: int, end: int) -> bool:
        """Whether the phrase was given a meaning."""
        if opener == "purpose":  # "To get A, we ...", but "we ... to get A"
            opener = "goal" if place < 2 or self.at(place - 1) == "order" else "then"
        if opener in ("not", "goal", "iff", "or"):
            return self.cast_doubt(opener, place, end)
        if opener == "surely":
            return True
        if opener == "chance":
            self.sentence.chance = True
            return False
        if opener == "such":
            if self.mode not in SUPPOSING:
                self.switch("some")
            return True
        near = any(isinstance(item, Expr) for item in self.said[end : end + _NEAR])
        if not opener or (opener in ("for", "where") and not near):
            return False
        if opener == "since" and self.at(place) in ("by", "from") and self.mode in LASTING:
            return self.at(place) == "by" and isinstance(self.at(end), Expr)  # "define f by"
        if opener == "where" and self.mode in SUPPOSING:
            if not self.governed and self.mode != "some":
                return True
            if self.governed and self.outer in LASTING:
                opener = self.outer
        if (
            self.at(place) == "implies"
            and isinstance(self.at(place - 1), Expr)
            and place - 1 in self.displays | {place - 1}
            and self.at(end) != "that"
        ):
            self.antecedent(place)
        self.switch(opener)
        return opener != "some"

    def antecedent(self, place: int) -> None:
        """The formula before ⇒ is a condition of the one after it."""
        if (
            self.mode in ("then", "since")
            and self.group
            and self.group[-1].expr is self.at(place - 1)
        ):
            for clause in self.group:
                clause.role, clause.opener = "hypothesis", "if"
                self.ungoverned = [other for other in self.ungoverned if other is not clause]
                self.leading.append(clause)

    def cast_doubt(self, opener: str, place: int, end: int) -> bool:
        if opener == "or" and phrase_at(self.said, end, phrases.OPENERS)[0] == "then":
            return False  # "or equivalently"
        if opener == "iff":
            self.sentence.unread.append("iff")
            self.switch("then")
        previous = self.at(place - 1) if self.at(place - 1) != "," else self.at(place - 2)
        beside_formula = isinstance(previous, Expr) or place - 1 in self.taken
        denies = opener == "not" and any(
            isinstance(item, Expr) for item in self.said[max(place - 3, 0) : place]
        )
        if (opener == "or" and beside_formula) or denies or self.at(place + 1) == "equivalent":
            for clause in self.sentence.clauses[-1:]:
                if clause.expr.kind in ("chain", "quality") and not (
                    denies and clause.opener in LASTING
                ):
                    self.hedged |= clause.role == "hypothesis"
                    clause.role = "posed"
        if opener != "or" or beside_formula or self.at(place) == "either":
            self.doubt = opener
        return False

    def switch(self, opener: str) -> None:
        self.close()
        previous, self.mode = self.mode, opener
        if self.doubt != "goal" or opener in ("since", *LASTING):
            self.doubt = ""
        trailing = opener in ("if", "for", "uniformly", "where", "some") and self.ungoverned
        if (
            trailing
            and self.words_since_formula > _NEAR_CONDITION
            and previous in ("then", "since")
        ):
            self.ungoverned = []  # this belongs to the words before it, and to no formula
        elif trailing and (previous in ("then", "since") or opener in ("for", "uniformly")):
            self.outer = previous if not self.governed else self.outer
            self.governed, self.ungoverned = self.ungoverned, []
        elif opener in LASTING or opener in ("then", "since"):
            if opener == "then" and previous not in ("then", "since"):
                self.ungoverned = []
            self.governed = []

    def close(self) -> None:
        """An "if" with no formula after it had its condition in words."""
        if self.mode in ("if", "suppose") and not any(
            c.expr.kind in ("chain", "quality") for c in self.group
        ):
            self.hedged = True
            if self.mode == "suppose":
                self.sentence.clauses.append(Clause(EMPTY, "hypothesis", "suppose", vague=True))
        if self.hedged or self.mode == "some":
            for clause in self.governed:
                clause.hedged = True
        self.group = []

    def pause(self, mark: str, place: int) -> None:
        """A comma may part two conditions, or end them."""
        following = place + 1 + (self.at(place + 1) == "and")
        if self.doubt in ("not", "or") and self.at(place + 1) != "or":
            self.doubt = ""
        if mark == ";" and self.mode not in LASTING and not self.governed:
            self.switch("then")
        if self.mode == "choose" and str(self.said[self.opened(place)]).endswith("ing"):
            if not subject_of(self.at(following)) or following in self.displays:
                self.switch("then")  # "Taking x = 1, ..."
        if self.mode not in ("for", "if", "where", "uniformly") or self.governed:
            return
        if self.mode == "if" and "then" in self.said[place:]:
            return
        item = self.at(following)
        later = any(_is_relation(other) for other in self.said[following + 1 :])
        if isinstance(item, Expr):
            condition = item.kind != "chain" or is_range(item) or item.args[1].text == ":"
            new_display = following in self.displays and place - 1 not in self.displays
            if mark == ":" or not (condition and (later or item.kind != "chain")) or new_display:
                if self.mode != "where" or not _defines(item):
                    self.switch("then")
        elif following not in self.taken and phrase_at(self.said, following, phrases.OPENERS)[
            0
        ] not in ("where", "such"):
            self.switch("then")

    def opened(self, place: int) -> int:
        """Where the last opener of a choice stands."""
        places = (
            n
            for n in reversed(range(place))
            if phrase_at(self.said, n, phrases.OPENERS)[0] == "choose"
        )
        return next(places, 0)

    def formula(self, expr: Expr, place: int) -> None:
        description = self.descriptions.get(place, Description())
        if _is_relation(expr):
            self.words_since_formula = 0
        if self.governed and self.group and not self.continues_condition(expr, place):
            outer = self.outer
            self.switch(outer)
            self.governed = []
        if self.mode in ("for", "if", "where") and not self.governed and self.group:
            new_display = place in self.displays and not self.displays & {place - 1, place - 2}
            linked = self.at(place - 1) in ("and", "that", "with", "satisfying", "by", "where", ",")
            if (
                new_display
                and not linked
                and "then" not in self.said[place:]
                and self.mode != "where"
            ):
                self.switch("then")
        after_copula = self.at(place - 1) in ("is", "are", "equals", "becomes")
        if self.mode in ("if", "for") and place in self.displays and after_copula:
            self.switch("then")  # "under the null hypothesis, the mean is ..."
        if self.mode in ("let", "choose", "where", "some") and _is_relation(expr):
            if not self.is_brought_in(expr, place):
                self.switch("then")
        supposed = self.mode in SUPPOSING
        if _is_relation(expr):
            self.add(Clause(expr, self.role(expr, place), self.mode, vague=description.vague))
        elif supposed and subject_of(expr) and self.names(place, description):
            self.add(Clause(expr, "hypothesis", self.mode, vague=description.vague))
        elif self.mode in ("if", "suppose") and not description.facts:
            self.hedged = True
        for fact in description.facts:
            if not self.doubt or (self.doubt == "goal" and supposed):
                opener = self.mode if supposed else "said"
                self.add(Clause(fact, "hypothesis", opener, vague=description.vague))

    def is_brought_in(self, chain: Expr, place: int) -> bool:
        """Whether "let" or "take" speaks of this relation; not so in "take logarithms: ..."."""
        before = self.at(place - 1)
        if place in self.displays and not subject_of(chain):
            if len(chain.args) > 3 or (before == "," and place - 1 not in self.displays):
                return False  # a calculation
        if self.mode in ("where", "some"):
            return True
        if before in ("that", "with", "satisfy", "satisfies", "satisfying", "where", "let", "by"):
            return True
        return (
            bool(subject_of(chain))
            or (bool(self.group) and before in ("and", ","))
            or chain.args[1].text in ("∈", ":=", "=:")
        )

    def names(self, place: int, description: Description) -> bool:
        """Whether a bare letter is brought in here, and not only mentioned."""
        before = self.at(place - 1)
        opened = phrase_at(self.said, place - 1, phrases.OPENERS)[0] or before in (
            "all",
            "any",
            "every",
            "each",
            "some",
            "exists",
        )
        if self.mode in ("let", "choose", "where", "some"):
            return bool(
                ((opened or before in ("and", ",")) and before != "with")
                or (description.facts and place - 1 in self.taken and self.mode == "some")
            )
        quantified = any(
            word in ("all", "any", "every", "each") for word in self.said[max(place - 4, 0) : place]
        )
        return (
            self.mode != "if" and self.mode != "suppose" and (quantified or bool(description.facts))
        )

    def continues_condition(self, expr: Expr, place: int) -> bool:
        """Whether a formula after "for all i, ..." or "where ..." is another such condition."""
        if self.at(place - 1) not in ("and", ","):
            return True
        if self.mode in ("where", "if", "some"):
            return self.mode == "some" or _defines(expr) or is_range(expr) or expr.kind != "chain"
        side = subject_of(expr)
        lone = side and DOTS not in items(side) and all(map(name_of, items(side)))
        spoken_of = any(side.letters & clause.expr.letters for clause in self.governed)
        if all(clause.role == "hypothesis" for clause in self.governed) and expr.kind == "chain":
            is_index = any(side.letters & _subscripts(clause.expr) for clause in self.governed)
            spoken_of &= is_index or expr.args[1].text == "∈"
        described = phrase_at(self.said, place + 1, phrases.COPULAS)[0] == "is"
        return bool(lone and spoken_of and not described)

    def role(self, expr: Expr, place: int) -> Role:
        if self.mode in SUPPOSING:
            if self.doubt in ("not", "or"):
                self.hedged = True
                return "posed"
            loose = self.mode == "where" and not (subject_of(expr) or _defines(expr))
            return (
                "posed"
                if loose and self.at(place - 1) not in ("where", "with", "and", ",", "that")
                else "hypothesis"
            )
        return "claim" if not self.doubt and self.is_asserted(place) else "posed"

    def is_asserted(self, place: int) -> bool:
        before = [item for item in self.said[max(place - 4, 0) : place] if isinstance(item, str)]
        if place in self.displays:
            if self.displays & {place - 2, place - 1} and self.sentence.clauses:
                if self.sentence.clauses[-1].role == "posed":
                    return False
            last = [word for word in before if word.isalpha()][-2:]
            return phrases.POSING.isdisjoint(last)
        if not place or (self.at(place - 1) in (",", "and") and not self.group):
            return True
        if self.at(place - 1) in (",", "and"):
            return self.group[-1].role != "posed" or not _is_relation(self.at(place - 2))
        if self.at(place - 1) == "that":
            return phrases.DESCRIBED.isdisjoint(before[-2:])
        opened = any(
            phrase_at(self.said, start, phrases.OPENERS) in (("then", place), ("since", place))
            for start in range(max(place - 3, 0), place)
        )
        return opened or self.at(place - 1) in phrases.ASSERTING or not before

    def add(self, clause: Clause) -> None:
        clause.hedged = self.hedged
        self.sentence.clauses.append(clause)
        self.group.append(clause)
        if clause.role == "hypothesis" and self.governed:
            self.govern(clause)
            return
        clause.conditions += [
            condition
            for condition in self.leading
            if clause.role != "hypothesis"
            or (clause.opener in LASTING and _bears_on(condition, clause))
        ]
        if clause.role == "hypothesis" and clause.opener not in (*LASTING, "said"):
            self.leading.append(clause)
        if clause.role != "hypothesis" or clause.opener in (*LASTING, "if", "where"):
            self.ungoverned.append(clause)

    def govern(self, condition: Clause) -> None:
        for clause in self.governed:
            if clause.role != "hypothesis":
                clause.conditions.append(condition)
            elif _bears_on(condition, clause) or any(
                _bears_on(c, clause) and c in self.group for c in clause.conditions
            ):
                clause.conditions.append(condition)
                condition.governs = True


def _bears_on(condition: Clause, hypothesis: Clause) -> bool:
    """Whether a "for" binds an index or an argument of a hypothesis, or an "if" limits it."""
    bound = {name for name in condition.subjects if not name.endswith("_")}
    return condition.opener == "if" or (
        condition.opener == "for" and bool(bound & hypothesis.expr.letters)
    )


def _subscripts(expr: Expr) -> frozenset[str]:
    return frozenset().union(*(e.args[1].letters for e in walk(expr) if e.kind == "script"))


def _is_relation(item: Item) -> bool:
    return isinstance(item, Expr) and item.kind == "chain"


def _tends(item: Item) -> bool:
    return isinstance(item, Expr) and item.kind == "chain" and item.args[1].text in ARROWS


def _defines(expr: Expr) -> bool:
    return expr.kind == "chain" and expr.args[1].text in ("=", ":=") and bool(subject_of(expr))


def tends(clause: Clause) -> bool:
    return _tends(clause.expr) and name_of(scripts(clause.expr.args[0])[0]) is not None
