"""The role of each formula in a sentence, from the words before it.

A formula that is not plainly asserted is never taken as true, and never as a slip.
"""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import EMPTY, Expr
from boundkit.notation.prose import cues, denials, formulas, phrases, senses
from boundkit.notation.prose.changes import changes_in
from boundkit.notation.prose.clauses import (
    Clause,
    Sentence,
    defines,
    enumerates,
    index_letters,
    is_relation,
)
from boundkit.notation.prose.describing import Description
from boundkit.notation.prose.infinities import infinite_letters
from boundkit.notation.prose.particulars import plain_letters
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.prose.state import LASTING, NEAR, NEAR_CONDITION, OBJECT, SUPPOSING, State
from boundkit.notation.tree.rows import Item, is_range

_CONCEDING = ("though", "although")
_VAGUE_SIZES = ("large", "small", "sufficiently", "enough", "many", "most")
_PLACING = ("near", "outside", "off", "except")  # after a relation, these say where it holds
_FIRST_WORDS = 4  # of a sentence, among which one may open a new case
_DISMISSING = ("is", "being", "follows", "holds", "can", "was", "has")  # "the case n = 0 is clear"


def read_sentence(said: Sequence[Item], displays: frozenset[int] = frozenset()) -> Sentence:
    """`displays` has the places of the formulas that stand in a display."""
    return _Reader(said, displays).read()


class _Reader(State):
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
        sentence.changes = changes_in(self.said)
        sentence.withheld = [
            c for c in sentence.clauses if c.role == "posed" and c.opener in LASTING
        ]
        sentence.infinite = infinite_letters(self.said)
        sentence.chance |= cues.is_on_a_named_event(self.said)
        sentence.contradiction = any(
            phrase_at(self.said, place, phrases.CONTRADICTION)[0] for place in range(len(self.said))
        )
        sentence.has_setting = denials.has_a_setting(self.said)
        if sentence.has_setting or denials.is_hedged(self.said):
            for clause in sentence.clauses:
                clause.hedged |= clause.role == "claim"
        if "iff" in sentence.unread or denials.is_approximate(self.said):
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

    def word(self, word: str, place: int) -> int:
        """Act on the word, or on the phrase that it starts, and return where that ends."""
        if place and phrase_at(self.said, place, phrases.LEAVING_THE_CASE)[0]:
            self.leave_case(in_words=word in ("otherwise", "else"))
        opener, end = phrase_at(self.said, place, phrases.OPENERS)
        opener, end = senses.sense(self, opener, place, end), max(end, place + 1)
        if opener is not None and self.taken.isdisjoint(range(place, end)):
            if self.explained:
                opener = senses.in_explanation(self, opener, place)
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
        elif senses.ends_condition(self, word, place):
            self.switch("then")
        elif word in _CONCEDING and self.mode in LASTING and self.group:
            self.switch("then")
            self.conceded = True
        if word not in phrases.FILLERS:
            self.sentence.unread.append(word)
            self.words_since_formula += 1
            if self.mode in ("if", "for", "suppose") and word.replace("-", "").isalpha():
                self.hedged |= self.mode == "if" or word in _VAGUE_SIZES
                for clause in self.group:
                    clause.vague = True
        return place + 1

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
        near = any(isinstance(item, Expr) for item in self.said[end : end + NEAR])
        if not opener or (opener in ("for", "where") and not near):
            return False
        if self.at(place) == "case" and self.mode in ("then", "since") and place >= _FIRST_WORDS:
            if not any(isinstance(item, Expr) for item in self.said[end : end + OBJECT]):
                self.hedged = True
                return False
        if opener == "then" and self.doubt == "goal" and senses.states_means(self, place):
            self.doubt = ""
        if opener == "since" and self.at(place) in ("by", "from") and self.mode in LASTING:
            return self.at(place) == "by" and isinstance(self.at(end), Expr)  # "define f by"
        if opener == "where" and self.mode in SUPPOSING:
            leads = not self.governed and self.mode != "some"
            if leads or senses.narrows_range(self, self.at(end)):
                return True
            if self.governed and self.outer in LASTING:
                opener = self.outer
        after_formula = isinstance(self.at(place - 1), Expr)
        if self.at(place) == "implies" and after_formula and self.at(end) != "that":
            self.antecedent(place)
        self.enter(opener, place)
        return opener != "some"

    def enter(self, opener: str, place: int) -> None:
        """Switch to the opener's mode, minding what the words before it leave unfinished."""
        at_once = place <= self.opened_at + 1
        if opener == "for" and self.supposing and senses.awaits_statement(self, place):
            self.suspended, self.mode = self.mode, "then"  # "suppose that for all x, ..."
        elif opener == "then" and self.at(place) in ("then", *phrases.CONCLUDING):
            self.suspended = self.supposing = ""
        elif opener in ("let", "suppose", "if"):
            self.supposing = opener
        if self.mode == "if" and opener in ("let", "choose", "where") and at_once:
            self.mode = "then"  # "if we take ..." makes a choice, and has no condition in words
        if opener in ("for", "if") and senses.starts_another_case(self, place):
            self.ungoverned, self.rivals = [], [c for c in self.leading if c.opener == opener]
        limited = self.group[-1:] if opener == "if" and isinstance(self.at(place - 1), Expr) else []
        outer, hedged = self.mode, self.hedged
        self.switch(opener)
        if (outer, opener) == ("suppose", "some") and at_once:
            self.hedged = hedged  # "suppose that there is ..." has its condition in what follows
        if limited and (outer == "if" or (outer in LASTING and "then" not in self.said[place:])):
            self.governed, self.outer = limited, outer  # "suppose that a_i > 0 if i > 1"

    def antecedent(self, place: int) -> None:
        """The formula before ⇒ is a condition of the one after it."""
        just_read = bool(self.group) and self.group[-1].expr is self.at(place - 1)
        if just_read and self.mode == "suppose":  # then neither of the two is supposed
            self.group[-1].role, self.hedged = "posed", True
            self.denied.update(range(place, len(self.said)))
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
        previous = (
            self.at(place - 1) if self.at(place - 1) not in (",", "and") else self.at(place - 2)
        )
        beside_formula = isinstance(previous, Expr) or place - 1 in self.taken
        denies = opener == "not" and any(
            isinstance(item, Expr) for item in self.said[max(place - 3, 0) : place]
        )
        if (opener == "or" and beside_formula) or denies or self.at(place + 1) == "equivalent":
            listed = opener == "or" and self.at(place - 1) == "," and self.mode in SUPPOSING
            for clause in self.group if listed else self.sentence.clauses[-1:]:
                if clause.is_statement and not (denies and clause.opener in LASTING):
                    self.hedged |= clause.role == "hypothesis"
                    clause.role = "posed"
        if opener == "solve":
            self.doubt = self.doubt or opener
        elif opener != "or" or beside_formula or self.at(place) == "either":
            self.doubt = opener
        return False

    def pause(self, mark: str, place: int) -> None:
        """A comma may part two conditions, or end them."""
        following = place + 2 if self.at(place + 1) == "and" else place + 1
        if self.doubt in ("not", "or", "solve") and self.at(place + 1) != "or":
            self.doubt = ""
        if self.mode == "then" and self.at(place + 1) in ("the", "a", "this", "our"):
            self.words_since_formula += NEAR_CONDITION  # a "for" after these is of their clause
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
                if self.mode != "where" or not (
                    defines(item) or formulas.is_last_range(self, following)
                ):
                    self.switch("then")
        elif following not in self.taken and self.opener_at(following) not in ("where", "such"):
            self.switch("then")

    def formula(self, expr: Expr, place: int) -> None:
        description = self.descriptions.get(place, Description())
        if is_relation(expr):
            self.words_since_formula = 0
        if self.governed and self.group and not formulas.continues_condition(self, expr, place):
            outer = self.outer
            self.switch(outer)
            self.governed = []
        if self.mode != "for" and enumerates(expr) and self.at(place - 1) in (",", "("):
            if self.mode in ("then", "since") or any(
                index_letters(c.expr) for c in self.group[-1:]
            ):
                self.switch("for")  # "$x_i > 0$, $i = 1, ..., n$"
        if formulas.is_main_display(self, expr, place) or formulas.is_said_to_exist(
            self, expr, place
        ):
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
            if not formulas.is_brought_in(self, expr, place):
                self.switch("then")
        if self.mode == "suppose" and self.at(place - 1) == "and" and self.supposes_unread:
            # In "suppose A and B", B holds whatever A may say.
            unread = Clause(EMPTY, "hypothesis", "suppose", vague=True, hedged=True)
            self.sentence.clauses.append(unread)
            self.hedged = self.supposes_unread = False
        supposed = self.mode in SUPPOSING
        if is_relation(expr):
            clause = Clause(
                expr, formulas.role(self, expr, place), self.mode, vague=description.vague
            )
            spoken_of = supposed or self.doubt or place in self.displays or place in self.denied
            clause.named = not (spoken_of or cues.only_mentions(self.said, place))
            clause.described = clause.named and self.at(place + 1) in ("is", "satisfies", "has")
            clause.is_case = self.opener_word == "case" and self.at(place + 1) in _DISMISSING
            clause.is_case |= formulas.names_a_special_case(self, place)
            self.add(clause)
            if interval := formulas.interval_of_argument(self, expr, place):
                self.add_range(clause, interval)
            elif self.at(place + 1) in _PLACING or cues.interval_after(self.said, place + 1):
                clause.hedged = True
                self.sentence.particular |= formulas.arguments_in(expr)
            elif supposed and index_letters(expr) and cues.limits_in_words(self.said, place + 1):
                clause.hedged = True
        elif place in self.denied:
            self.hedged |= self.mode in ("if", "suppose")
        elif supposed and subject_of(expr) and formulas.names(self, place, description):
            self.add(Clause(expr, "hypothesis", self.mode, vague=description.vague))
        elif self.mode in ("if", "suppose") and not description.facts:
            self.supposes_unread |= self.mode == "suppose" and not self.hedged
            self.hedged = True
            self.sentence.particular |= plain_letters(expr)
        doubted = self.doubt and not (self.doubt == "goal" and supposed)
        if not doubted and place not in self.denied:
            for fact in description.facts:
                opener = self.mode if supposed else "said"
                self.add(clause := Clause(fact, "hypothesis", opener, vague=description.vague))
                clause.predicated = not supposed and fact not in description.attributes
