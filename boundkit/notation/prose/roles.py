"""The role of each formula in a sentence, from the words before it.

A formula that is not plainly asserted is never taken as true, and never as a slip.
"""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, name_of
from boundkit.notation.prose import cues, phrases
from boundkit.notation.prose.clauses import (
    Clause,
    Role,
    Sentence,
    bears_on,
    defines,
    enumerates,
    has_arrow,
    index_letters,
    is_relation,
)
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.prose.qualities import Description, describe, subject_of
from boundkit.notation.tree.rows import Item, is_range

SUPPOSING = ("let", "choose", "suppose", "if", "for", "uniformly", "where", "some")
LASTING = ("let", "choose", "suppose")  # these hold beyond their sentence
_QUANTIFIERS = ("all", "any", "every", "each")
_VAGUE_SIZES = ("large", "small", "sufficiently", "enough", "many", "most")
_FIRST_WORDS = 4  # of a sentence, among which one may open a new case
_NEAR_CONDITION = 3  # unread words that may stand between a claim and its "for" or "if"
_NEAR = 6  # words that may stand between "for" or "with" and its formula
_OBJECT = 4  # words that may stand between "taking" or "case" and its formula
_SATISFYING = ("satisfy", "satisfies", "satisfying")
_LINKING = ("that", "with", "where", "let", "by", *_SATISFYING)
_DISMISSING = ("is", "being", "follows", "holds", "can", "was", "has")  # "the case n = 0 is clear"
_HOLDING = ("holds", "hold", "true", "valid")
_VERBS = ("satisfies", "obeys", "achieves", "attains")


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
        self.opened_at = -1  # where the last opener ends
        self.opener_word = ""  # the first word of that phrase
        self.supposing = ""  # the class of the word that supposes what is being read, if one does
        self.suspended = ""  # the mode that a leading "for all" interrupts
        self.rivals: list[Clause] = []  # the conditions of the case before the one being read
        self.quantifiers: list[Clause] = []  # its ranges
        self.explained: list[Clause] = []  # the claims whose reasons are being read
        self.after_displays = max(displays, default=len(said)) + 1

    def at(self, place: int) -> Item:
        return self.said[place] if 0 <= place < len(self.said) else ""

    def opener_at(self, place: int) -> str | None:
        return phrase_at(self.said, place, phrases.OPENERS)[0]

    def read(self) -> Sentence:
        sentence, place = self.sentence, 0
        if is_relation(self.at(0)) and self.at(1) == ":" and 0 not in self.displays:
            if subject_of(self.at(0)):  # the head of an item, as in "$x > 1$: ..."
                self.mode = self.opener_word = "suppose"
        while place < len(self.said):
            item = self.said[place]
            if place >= self.after_displays and self.starts_explanation(place):
                self.explain()
            if isinstance(item, Expr) and place not in self.taken:
                self.formula(item, place)
            elif isinstance(item, str) and place not in self.taken:
                if place < _FIRST_WORDS and phrase_at(self.said, place, phrases.NEW_CASE)[0]:
                    sentence.new_case = True
                place = self.word(item, place) - 1
            place += 1
        self.close()
        spoken = (item for item in self.said if isinstance(item, str))
        sentence.contradiction = not phrases.CONTRADICTION.isdisjoint(spoken)
        if "iff" in sentence.unread:
            for clause in sentence.clauses:
                clause.role = "posed" if clause.role == "claim" else clause.role
        return sentence

    def starts_explanation(self, place: int) -> bool:
        starts = place == self.after_displays or self.at(place - 1) in (",", ";", "and", "where")
        return starts and cues.explains(self.said, place)

    def explain(self) -> None:
        """The words from here give reasons and conditions for the display before them."""
        claims = [clause for clause in self.sentence.clauses if clause.role != "hypothesis"]
        self.explained = self.explained or claims
        if self.explained:
            self.switch("since")
            self.ungoverned = []

    def sense(self, opener: str | None, place: int, end: int) -> str | None:
        """What a phrase does where it stands, which may differ from its row of the table."""
        word, following = self.at(place), self.at(end)
        if word == "as" and opener is None and is_relation(self.at(place + 1)):
            if has_arrow(self.at(place + 1)):
                return "for"
            aside = self.at(place - 1) in (",", "(") or place - 1 in self.displays
            return "since" if aside and self.mode in ("then", "since") else None
        if word == "so" and following == "that" and self.at(place - 1) != ",":
            last = self.at(place - 1)
            settled = (
                isinstance(last, Expr)
                and is_relation(last)
                and (self.mode == "suppose" or defines(last))
            )
            return "such" if self.mode in SUPPOSING and not settled else opener
        if opener == "chosen":
            if not is_relation(following):
                return None
            return "such" if self.mode in ("if", "where") else "choose"
        if opener is None and not place and cues.opens_a_case(self.said):
            return "if"
        if opener == "since" and self.doubt == "goal" and cues.comes_before_that(self.said, end):
            return ""  # "we prove by induction that ..."
        if opener == "wlog":
            return "suppose" if is_relation(self.at(end + (following == ","))) else ""
        if opener == "otherwise":  # what follows it holds only where the rest does not
            return "goal" if place > 1 and isinstance(self.at(place - 1), str) else ""
        if opener in LASTING and self.trails_a_claim(place):
            return "if" if opener == "suppose" else "where"
        if opener == "choose" and cues.is_noun(self.said, place):
            return ""
        if opener == "goal" and cues.reports_a_result(self.said, place, end):
            return "such" if self.mode in ("if", "suppose") and not self.group else "then"
        if opener in ("let", "choose") and self.mode == "where" and self.governed:
            return opener if self.group else "such"  # "..., where we set ..."
        near = any(isinstance(item, Expr) for item in self.said[end : end + _OBJECT])
        if opener == "choose" and str(word).endswith("ing") and not near:
            return "" if self.mode not in LASTING else opener  # "taking expectations, ..."
        if (
            word in ("i.e.", "namely")
            and self.mode in ("let", "suppose", "if")
            and not self.governed
        ):
            after_formula = is_relation(self.at(place - 2))  # then it draws a consequence
            return opener if after_formula else "such"
        waiting = self.mode in ("if", "suppose") and place <= self.opened_at + 1
        if opener == "then" and (waiting or (self.mode == self.suspended and not self.group)):
            if word in ("we", "one", "it", "there"):
                return "such"  # "suppose that we have ..."
        return opener

    def trails_a_claim(self, place: int) -> bool:
        """As the last words do in "..., by taking x = 1" and "..., assuming x > 0"."""
        claimed = any(clause.role == "claim" for clause in self.ungoverned or self.governed)
        if not claimed or self.words_since_formula > _NEAR_CONDITION:
            return False
        before = self.at(place - 1)
        gerund = str(self.at(place)).endswith("ing") and before != "and"
        by_choice = gerund or (before == "we" and self.at(place - 2) == "if")
        last = place >= self.after_displays - 1 and "then" not in self.said[place:]
        return by_choice and last and self.after_displays <= len(self.said)

    def word(self, word: str, place: int) -> int:
        """Act on the word, or on the phrase that it starts, and return where that ends."""
        opener, end = phrase_at(self.said, place, phrases.OPENERS)
        opener, end = self.sense(opener, place, end), max(end, place + 1)
        if opener is not None and self.taken.isdisjoint(range(place, end)):
            if self.explained:
                opener = self.in_explanation(opener, place)
            if not self.open(opener, place, end):
                self.sentence.unread += [str(w) for w in self.said[place:end]]
            if opener == self.mode:
                self.opened_at, self.opener_word = end, word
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
                self.hedged |= self.mode == "if" or word in _VAGUE_SIZES
                for clause in self.group:
                    clause.vague = True
        return place + 1

    def in_explanation(self, opener: str, place: int) -> str:
        """What is asserted there is a reason, and what is chosen was chosen for the step."""
        if opener == "then" and self.at(place) in phrases.CONCLUDING:
            self.explained = []
        elif opener == "then":
            return "since"
        elif opener in ("let", "choose") and self.mode in SUPPOSING:
            return "such"
        elif opener in ("let", "choose") or self.at(place - 1) in _HOLDING:
            if opener != "since" and not self.ungoverned:
                self.ungoverned, self.words_since_formula = list(self.explained), 0
            return "where" if opener in LASTING else opener
        return opener

    def ends_condition(self, word: str, place: int) -> bool:
        """As "the" does in "For n > 1 the bound is ...", where no comma or "then" marks the end."""
        if self.mode not in ("for", "if", "where", "uniformly") or not self.group:
            return False
        if self.mode == "if" and "then" in self.said[place:]:
            return False
        after_formula = isinstance(self.at(place - 1), Expr) or place - 1 in self.taken
        if self.mode == "where":  # "the method with $\eta = 1$ satisfies ..."
            after_value = is_relation(self.at(place - 1)) and not self.governed
            return word == "we" or (
                word in _VERBS and after_value and is_relation(self.at(place + 1))
            )
        if word == "that" and self.mode == "for":  # "we have for all x that ..."
            return after_formula and is_relation(self.at(place + 1))
        verb = word in (*_VERBS, "is", "has") and self.mode == "for"
        return after_formula and (verb or word in ("the", "we", "one", "it", "this", "its", "our"))

    def open(self, opener: str, place: int, end: int) -> bool:
        """Whether the phrase was given a meaning."""
        if opener == "purpose":  # "To get A, we ...", but "we ... to get A"
            opener = "goal" if place < 2 or self.at(place - 1) == "order" else "then"
        if opener in ("not", "goal", "solve", "iff", "or"):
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
        if self.at(place) == "case" and self.mode in ("then", "since") and place >= _FIRST_WORDS:
            if not any(isinstance(item, Expr) for item in self.said[end : end + _OBJECT]):
                self.hedged = True
                return False
        if opener == "then" and self.doubt == "goal" and self.states_means(place):
            self.doubt = ""
        if opener == "since" and self.at(place) in ("by", "from") and self.mode in LASTING:
            return self.at(place) == "by" and isinstance(self.at(end), Expr)  # "define f by"
        if opener == "where" and self.mode in SUPPOSING:
            if (not self.governed and self.mode != "some") or self.narrows_range(self.at(end)):
                return True
            if self.governed and self.outer in LASTING:
                opener = self.outer
        after_formula = isinstance(self.at(place - 1), Expr)
        if self.at(place) == "implies" and after_formula and self.at(end) != "that":
            self.antecedent(place)
        if opener == "for" and self.supposing and self.awaits_statement(place):
            self.suspended, self.mode = self.mode, "then"  # "suppose that for all x, ..."
        elif opener == "then" and self.at(place) in ("then", *phrases.CONCLUDING):
            self.suspended = self.supposing = ""
        elif opener in ("let", "suppose", "if"):
            self.supposing = opener
        if (
            self.mode == "if"
            and opener in ("let", "choose", "where")
            and place <= self.opened_at + 1
        ):
            self.mode = "then"  # "if we take ..." makes a choice, and has no condition in words
        if opener in ("for", "if") and self.starts_another_case(place):
            self.ungoverned, self.rivals = [], [c for c in self.leading if c.opener == opener]
        limited = self.group[-1:] if opener == "if" and after_formula else []
        outer, hedged = self.mode, self.hedged
        self.switch(opener)
        if (outer, opener) == ("suppose", "some") and place <= self.opened_at + 1:
            self.hedged = hedged  # "suppose that there is ..." has its condition in what follows
        if limited and (outer == "if" or (outer in LASTING and "then" not in self.said[place:])):
            self.governed, self.outer = limited, outer  # "suppose that a_i > 0 if i > 1"
        return opener != "some"

    def starts_another_case(self, place: int) -> bool:
        """As the second "for" does in "for x > 0 we have A, and for x < 0 we have B"."""
        claimed = any(clause.role != "hypothesis" for clause in self.sentence.clauses)
        joined = self.at(place - 1) in ("and", "but", "while", "whereas", ";")
        later = sum(map(is_relation, self.said[place:]))
        return claimed and joined and later > 1 and self.mode in ("then", "since")

    def awaits_statement(self, place: int) -> bool:
        """Whether the words before this place suppose something that is still to come."""
        before = self.at(place - 1) if self.at(place - 1) != "," else self.at(place - 2)
        opened = before in ("that", "suppose", "assume", "if") and not self.governed
        return opened and not self.doubt and self.mode in ("let", "suppose", "if", "some")

    def states_means(self, place: int) -> bool:
        """As the second half does in "To prove A, note that B"."""
        goals = [n for n in range(place) if self.opener_at(n) in ("goal", "purpose")]
        first = goals[0] if goals else place
        purpose = self.at(first) == "to" and (first < 2 or self.at(first - 1) == "order")
        return purpose and goals[-1] <= first + 1 and "," in self.said[first:place]

    def narrows_range(self, item: Item) -> bool:
        """As the last formula does in "for all i in [n] with i > 1"."""
        if self.mode != "for" or isinstance(item, str) or defines(item):
            return False
        return any(clause.subjects & item.letters for clause in self.group)

    def antecedent(self, place: int) -> None:
        """The formula before ⇒ is a condition of the one after it."""
        just_read = bool(self.group) and self.group[-1].expr is self.at(place - 1)
        sides = self.group[-1].expr.args[::2] if just_read else ()
        calculation = len(sides) > 2 and not any(map(subject_of, sides[1:-1]))
        if just_read and self.mode in ("then", "since") and not calculation:
            for clause in self.group:
                clause.role, clause.opener = "hypothesis", "if"
                self.ungoverned = [other for other in self.ungoverned if other is not clause]
                self.leading.append(clause)

    def cast_doubt(self, opener: str, place: int, end: int) -> bool:
        if opener == "or" and self.opener_at(end) == "then":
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
                if clause.is_statement and not (denies and clause.opener in LASTING):
                    self.hedged |= clause.role == "hypothesis"
                    clause.role = "posed"
        if opener == "solve":
            self.doubt = self.doubt or opener
        elif opener != "or" or beside_formula or self.at(place) == "either":
            self.doubt = opener
        return False

    def switch(self, opener: str) -> None:
        self.close()
        if opener == "then" and self.mode == "for" and self.suspended:
            opener = self.suspended
        elif opener in ("then", "since"):
            self.suspended = ""
        previous, self.mode = self.mode, opener
        if self.doubt != "goal" or opener in ("since", *LASTING):
            self.doubt = ""
        trailing = opener in ("if", "for", "uniformly", "where", "some") and self.ungoverned
        after_claim = previous in ("then", "since")
        if trailing and after_claim and self.words_since_formula > _NEAR_CONDITION:
            self.ungoverned = []  # this belongs to the words before it, and to no formula
        elif trailing and (after_claim or opener in ("for", "uniformly")):
            self.outer = previous if not self.governed else self.outer
            self.governed, self.ungoverned = self.ungoverned, []
        elif opener in LASTING or opener in ("then", "since"):
            if opener == "then" and not after_claim:
                self.ungoverned = []
            self.governed = []

    def close(self) -> None:
        """An "if" with no formula after it had its condition in words."""
        if self.mode in ("if", "suppose") and not any(clause.is_statement for clause in self.group):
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
        if self.doubt in ("not", "or", "solve") and self.at(place + 1) != "or":
            self.doubt = ""
        if mark == ":" and place == 1 and self.group:
            self.switch("then")
        if mark == ";" and self.mode not in LASTING and (self.mode == "if" or not self.governed):
            self.switch("then")
        if self.mode in ("choose", "suppose") and self.opener_word.endswith("ing"):
            if not subject_of(self.at(following)) or following in self.displays:
                self.switch("then")  # "Taking x = 1, ..."
        opens_display = following in self.displays and place - 1 not in self.displays
        if opens_display and self.outer == "since":
            self.outer = "then"
        if self.opener_word == "case" and self.mode == "if" and not self.group and mark == ":":
            if is_relation(self.at(following)) and not opens_display:
                return
        if opens_display and (self.mode == "since" or (self.mode, mark) == ("for", ":")):
            self.switch("then")
        if self.mode not in ("for", "if", "where", "uniformly") or self.governed:
            return
        if self.mode == "if" and "then" in self.said[place:]:
            return
        item = self.at(following)
        later = any(is_relation(other) for other in self.said[following + 1 :])
        if isinstance(item, Expr):
            condition = item.kind != "chain" or is_range(item) or item.args[1].text == ":"
            if mark == ":" or not (condition and (later or item.kind != "chain")) or opens_display:
                if self.mode != "where" or not (defines(item) or self.is_last_range(following)):
                    self.switch("then")
        elif following not in self.taken and self.opener_at(following) not in ("where", "such"):
            self.switch("then")

    def is_last_range(self, place: int) -> bool:
        """As the second formula is in "where a = 1, and b > a"."""
        item, following = self.at(place), self.at(place + 1)
        inline = place not in self.displays and self.at(place - 1) == "and"
        return inline and bool(subject_of(item)) and following in ("", ",", ";", "and", "for")

    def formula(self, expr: Expr, place: int) -> None:
        description = self.descriptions.get(place, Description())
        if is_relation(expr):
            self.words_since_formula = 0
        if self.governed and self.group and not self.continues_condition(expr, place):
            outer = self.outer
            self.switch(outer)
            self.governed = []
        if self.mode in ("then", "since") and enumerates(expr) and self.at(place - 1) in (",", "("):
            self.switch("for")  # "$x_i > 0$, $i = 1, ..., n$"
        if self.is_main_display(expr, place) or self.is_said_to_exist(expr, place):
            self.switch("then")
        if self.mode in ("for", "if") and not self.governed and self.group:
            new_display = place in self.displays and not self.displays & {place - 1, place - 2}
            linked = self.at(place - 1) in ("and", "that", "with", "satisfying", "by", "where", ",")
            if new_display and not linked and "then" not in self.said[place:]:
                self.switch("then")
        after_copula = self.at(place - 1) in ("is", "are", "equals", "becomes")
        if self.mode in ("if", "for") and place in self.displays and after_copula:
            self.switch("then")  # "under the null hypothesis, the mean is ..."
        if self.mode in ("let", "choose", "where", "some") and is_relation(expr):
            if not self.is_brought_in(expr, place):
                self.switch("then")
        supposed = self.mode in SUPPOSING
        if is_relation(expr):
            clause = Clause(expr, self.role(expr, place), self.mode, vague=description.vague)
            spoken_of = supposed or self.doubt or place in self.displays
            clause.named = not (spoken_of or cues.only_mentions(self.said, place))
            clause.is_case = self.opener_word == "case" and self.at(place + 1) in _DISMISSING
            self.add(clause)
        elif supposed and subject_of(expr) and self.names(place, description):
            self.add(Clause(expr, "hypothesis", self.mode, vague=description.vague))
        elif self.mode in ("if", "suppose") and not description.facts:
            self.hedged = True
        for fact in description.facts:
            if not self.doubt or (self.doubt == "goal" and supposed):
                opener = self.mode if supposed else "said"
                self.add(Clause(fact, "hypothesis", opener, vague=description.vague))

    def is_main_display(self, expr: Expr, place: int) -> bool:
        """As in "for this model the chances become ..." and "this leaves us with ..."."""
        starts = place in self.displays and not self.displays & {place - 1, place - 2, place - 3}
        if not starts or not is_relation(expr) or is_range(expr):
            return False
        before, is_chain = self.at(place - 1), len(expr.args) > 3
        if self.mode == "where" and not self.governed and self.opener_word == "with":
            if before == "with":
                return is_chain or not subject_of(expr)
            return not (before == "and" and self.group)
        recent = self.said[max(place - _NEAR, self.opened_at) : place]
        direct = self.opened_at == place or before == "and" or any(w in _LINKING for w in recent)
        if self.mode in ("let", "choose") and not direct and expr.args[1].text[0] in "<>":
            return self.mode != self.suspended and (before != "," or not self.group)
        if self.mode in ("let", "choose") and not any(c.is_statement for c in self.group):
            return is_chain and (self.opener_word in phrases.REWRITING or before in (",", ":"))
        linked = before in ("that", "with", "satisfying", "which")
        return self.mode == "for" and not (self.group or linked) and self.opened_at != place

    def is_said_to_exist(self, expr: Expr, place: int) -> bool:
        """In "there is a C such that ...", the rest is claimed, unless it only limits C."""
        asserted = self.opener_word != "for" and not (self.supposing or self.governed)
        if self.mode != "some" or not asserted or not is_relation(expr):
            return False
        such = "such" in self.said[max(place - 3, 0) : place] and self.at(place - 1) != "and"
        limits = any(c.subjects & Clause(expr, "posed", "").subjects for c in self.group)
        opens = self.at(0) in ("there", "then")
        named = bool(self.group) or self.opener_word == "there"
        return such and named and not limits and (place in self.displays or opens)

    def is_brought_in(self, chain: Expr, place: int) -> bool:
        """Whether "let" or "take" speaks of this relation; not so in "take logarithms: ..."."""
        before = self.at(place - 1)
        if place in self.displays and not subject_of(chain):
            if len(chain.args) > 3 or (before == "," and place - 1 not in self.displays):
                return False  # a calculation
        if self.mode in ("where", "some", self.suspended):
            return True
        if self.opened_at == place and before not in phrases.REWRITING:
            return True
        recent = self.said[max(place - _NEAR, self.opened_at) : place]
        if before in _LINKING or any(word in _SATISFYING for word in recent):
            return True
        return (
            bool(subject_of(chain))
            or (bool(self.group) and before in ("and", ","))
            or chain.args[1].text in ("∈", ":=", "=:")
        )

    def names(self, place: int, description: Description) -> bool:
        """Whether a bare letter is brought in here, and not only mentioned."""
        before = self.at(place - 1)
        linked = before in (*_QUANTIFIERS, "some", "exists", "and", ",")
        opened = linked or self.opener_at(place - 1)
        if self.mode in ("let", "choose", "where", "some"):
            described = self.mode == "some" and bool(description.facts) and place - 1 in self.taken
            return described or (bool(opened) and before != "with")
        quantified = any(word in _QUANTIFIERS for word in self.said[max(place - 4, 0) : place])
        return self.mode not in ("if", "suppose") and (quantified or bool(description.facts))

    def continues_condition(self, expr: Expr, place: int) -> bool:
        """Whether a formula after "for all i, ..." or "where ..." is another such condition."""
        if self.at(place - 1) not in ("and", ","):
            return True
        if self.mode in ("where", "if", "some"):
            plain = defines(expr) or is_range(expr) or expr.kind != "chain"
            return self.mode == "some" or plain or self.is_last_range(place)
        if place in self.displays and defines(expr) and not is_range(expr):
            return False
        side = subject_of(expr)
        lone = side and DOTS not in items(side) and all(map(name_of, items(side)))
        spoken_of = any(side.letters & clause.expr.letters for clause in self.governed)
        if all(clause.role == "hypothesis" for clause in self.governed) and expr.kind == "chain":
            is_index = any(side.letters & index_letters(clause.expr) for clause in self.governed)
            spoken_of &= is_index or expr.args[1].text == "∈"
        described = phrase_at(self.said, place + 1, phrases.COPULAS)[0] == "is"
        return bool(lone and spoken_of and not described)

    def role(self, expr: Expr, place: int) -> Role:
        if self.mode in SUPPOSING:
            if self.doubt in ("not", "or"):
                self.hedged = True
                return "posed"
            loose = self.mode == "where" and not (subject_of(expr) or defines(expr))
            linked = self.at(place - 1) in ("where", "with", "and", ",", "that")
            return "posed" if loose and not linked else "hypothesis"
        return "claim" if not self.doubt and self.is_asserted(expr, place) else "posed"

    def is_asserted(self, expr: Expr, place: int) -> bool:
        before = [item for item in self.said[max(place - 4, 0) : place] if isinstance(item, str)]
        if place in self.displays:
            if self.displays & {place - 2, place - 1} and self.sentence.clauses:
                if self.sentence.clauses[-1].role == "posed":
                    return False
            last = [word for word in before if word.isalpha()][-2:]
            by_number = "that-statement" in before[-2:] or self.opened_at >= place - 1
            return phrases.POSING.isdisjoint(last) or by_number or cues.is_cited(self.said, place)
        if cues.starts_a_run(self.said, place) or enumerates(expr):
            return False
        if not place or (self.at(place - 1) in (",", "and") and not self.group):
            return True
        if self.at(place - 1) in (",", "and"):
            return self.group[-1].role != "posed" or not is_relation(self.at(place - 2))
        if self.at(place - 1) == "that":
            return phrases.DESCRIBED.isdisjoint(before[-2:])
        opened = any(
            phrase_at(self.said, start, phrases.OPENERS) in (("then", place), ("since", place))
            for start in range(max(place - 3, 0), place)
        )
        if self.mode == "since" and not cues.only_mentions(self.said, place):
            near = place - self.opened_at <= _NEAR and not self.group  # "by convexity ..."
            opened |= near and cues.gives_a_reason(self.said, self.opened_at - 1)
        return opened or self.at(place - 1) in phrases.ASSERTING or not before

    def add(self, clause: Clause) -> None:
        clause.hedged = self.hedged
        self.sentence.clauses.append(clause)
        self.group.append(clause)
        if clause.role == "hypothesis" and self.governed:
            self.govern(clause)
            return
        if clause.role == "hypothesis" and self.rivals:
            self.displace(clause)
        if clause.role == "hypothesis" and clause.opener == self.suspended:
            self.resume(clause)
        clause.conditions += [
            condition
            for condition in self.leading
            if clause.role != "hypothesis"
            or (clause.opener in LASTING and bears_on(condition, clause))
        ]
        if clause.role == "hypothesis" and clause.opener not in (*LASTING, "said"):
            self.leading.append(clause)
        stated = clause.opener == "some" and is_relation(clause.expr) and not clause.subjects
        if clause.role != "hypothesis" or clause.opener in (*LASTING, "if", "where") or stated:
            self.ungoverned.append(clause)

    def displace(self, condition: Clause) -> None:
        """A new case ends the last one, where both speak of the same letters."""
        for rival in self.rivals:
            if rival.expr.letters & condition.expr.letters and rival in self.leading:
                rival.is_case = True
                self.leading.remove(rival)

    def resume(self, hypothesis: Clause) -> None:
        """The ranges of a "for all" that it is stated under serve it alone."""
        ranges = [c for c in self.leading if c.opener == "for" and bears_on(c, hypothesis)]
        ranges += [c for c in self.quantifiers if bears_on(c, hypothesis)]
        for condition in ranges:
            condition.governs = True
        hypothesis.conditions += ranges
        self.quantifiers = list(dict.fromkeys([*self.quantifiers, *ranges]))
        self.leading = [clause for clause in self.leading if clause not in ranges]

    def govern(self, condition: Clause) -> None:
        for clause in self.governed:
            if clause.role != "hypothesis":
                clause.conditions.append(condition)
            elif bears_on(condition, clause) or any(
                bears_on(c, clause) and c in self.group for c in clause.conditions
            ):
                clause.conditions.append(condition)
                condition.governs = True
