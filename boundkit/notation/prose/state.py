"""A sentence as far as it has been read: the word in force, and what governs what."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import EMPTY, Expr
from boundkit.notation.prose import phrases
from boundkit.notation.prose.clauses import Clause, Sentence, bears_on, is_relation
from boundkit.notation.prose.denials import denied
from boundkit.notation.prose.describing import describe
from boundkit.notation.prose.mentions import mentions_in
from boundkit.notation.prose.particulars import particular_letters
from boundkit.notation.prose.phrases import phrase_at
from boundkit.notation.tree.rows import Item

SUPPOSING = ("let", "choose", "suppose", "if", "for", "uniformly", "where", "some")
LASTING = ("let", "choose", "suppose")  # these hold beyond their sentence
_GOVERNABLE = (*LASTING, "if", "where", "said")  # a later "if" or "for" may limit these
NEAR_CONDITION = 3  # unread words that may stand between a claim and its "for" or "if"
NEAR = 6  # words that may stand between "for" or "with" and its formula
OBJECT = 4  # words that may stand between "taking" or "case" and its formula


class State:
    def __init__(self, said: Sequence[Item], displays: frozenset[int]) -> None:
        self.said, self.displays = said, displays
        self.descriptions, self.taken = describe(said)
        self.denied = denied(said)
        self.sentence = Sentence([], [], particular_letters(said, self.taken), mentions_in(said))
        self.mode = "then"
        self.outer = "then"  # the mode to which a trailing "for" returns
        self.leading: list[Clause] = []  # govern all that comes after them
        self.governed: list[Clause] = []  # by the trailing clause that is being read
        self.ungoverned: list[Clause] = []  # since the last trailing clause
        self.group: list[Clause] = []  # read since the last opener
        self.doubt = ""  # why what is asserted next is only posed
        self.words_since_formula = 0  # that were given no meaning
        self.hedged = False  # an "if" or a "for" was in words
        self.supposes_unread = False  # and that is the only cause of the hedge
        self.conceded = False  # after "though", a supposition names the case that it leaves out
        self.brackets: list[tuple[str, str, list[Clause]]] = []
        self.opened_at = -1  # where the last opener ends
        self.opener_word = ""  # the first word of that phrase
        self.supposing = ""  # the class of the word that supposes what is being read, if one does
        self.suspended = ""  # the mode that a leading "for all" interrupts
        self.quantifiers: list[Clause] = []  # the ranges of that "for all"
        self.rivals: list[Clause] = []  # the conditions of the case before the one being read
        self.explained: list[Clause] = []  # the claims whose reasons are being read
        self.after_displays = max(displays, default=len(said)) + 1

    def at(self, place: int) -> Item:
        return self.said[place] if 0 <= place < len(self.said) else ""

    def opener_at(self, place: int) -> str | None:
        return phrase_at(self.said, place, phrases.OPENERS)[0]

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
        if trailing and after_claim and self.words_since_formula > NEAR_CONDITION:
            self.ungoverned = []  # this belongs to the words before it, and to no formula
        elif trailing and (after_claim or opener in ("for", "uniformly")):
            self.outer = previous if not self.governed else self.outer
            self.governed, self.ungoverned = self.ungoverned, []
        elif opener in LASTING or opener in ("then", "since"):
            if opener == "then" and not after_claim:
                self.ungoverned = []
            self.governed = []

    def close(self) -> None:
        """End the current group. An "if" with no formula in it had its condition in words."""
        if self.mode in ("if", "suppose") and not any(clause.is_statement for clause in self.group):
            self.hedged = True
            if self.mode == "suppose":
                self.sentence.clauses.append(Clause(EMPTY, "hypothesis", "suppose", vague=True))
        if self.hedged or self.mode == "some":
            for clause in self.governed:
                clause.hedged = True
        self.group = []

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
            or (clause.opener == "said" and condition.opener == "if")
        ]
        if clause.role == "hypothesis" and clause.opener not in (*LASTING, "said"):
            self.leading.append(clause)
        stated = clause.opener == "some" and is_relation(clause.expr) and not clause.subjects
        if clause.role != "hypothesis" or clause.opener in _GOVERNABLE or stated:
            self.ungoverned.append(clause)

    def add_range(self, clause: Clause, condition: Expr) -> None:
        """Give a clause a range that no "for" brings in, as in "$f(x) = x$ on $[0, 1]$"."""
        within = Clause(condition, "hypothesis", "for", governs=clause.role == "hypothesis")
        self.sentence.clauses.append(within)
        clause.conditions.append(within)

    def leave_case(self, *, in_words: bool) -> None:
        """After "otherwise" or "in general", the conditions of the claim before are over."""
        if any(clause.role != "hypothesis" for clause in self.sentence.clauses):
            for condition in (c for c in self.leading if c.opener == "if"):
                condition.is_case = True
            self.leading = [clause for clause in self.leading if clause.opener != "if"]
            self.hedged |= in_words and not self.governed

    def displace(self, condition: Clause) -> None:
        """A new case ends the last one, where both speak of the same letters."""
        for rival in self.rivals:
            if rival.expr.letters & condition.expr.letters and rival in self.leading:
                rival.is_case = True
                self.leading.remove(rival)

    def resume(self, hypothesis: Clause) -> None:
        """Make the ranges of a leading "for all" conditions of this hypothesis alone."""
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
