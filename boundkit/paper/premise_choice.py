"""Choosing the few statements from which a link may follow."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import name_of
from boundkit.notation.meaning.statements import (
    closed,
    conjuncts,
    defined_side,
)
from boundkit.objects.binding import BINDS_OUTCOME, is_random
from boundkit.objects.nodes import RELATIONS, Node, subterms
from boundkit.paper.assertions import Assertion
from boundkit.paper.blocks import Place
from boundkit.paper.premises import Premise, PremisePool, quantities
from boundkit.paper.present_forms import PresentForms

MAX_CLAIMS = 6  # chains that are taken for being near; cited ones come on top
MAX_CITED = 16  # links
MAX_HYPOTHESES = 24
MAX_DOUBTED = 4
MAX_SIZE = 600  # of one premise, in parts
PASSES = 2  # over the earlier claims: what the first pass takes may call for more
ROUNDS = 3  # a definition may bring in letters with definitions of their own


def choose(
    setting: PremisePool,
    link: Assertion,
    truth: Node,
    cited: Sequence[Assertion],
    reasons: Sequence[Assertion],
) -> list[Premise]:
    return _Choice(setting, link, truth).make(cited, reasons)


def in_doubt(setting: PremisePool, link: Assertion, chosen: Sequence[Premise]) -> list[Premise]:
    """What the link may rely on, though it is no premise: the latest facts that are in doubt."""
    taken = {premise.fact for premise in chosen}
    near = (*link.conditions, *(fact for fact in taken if fact.role == "definition"))
    facts = setting.scope.doubts_on(link.stems.union(*(fact.stems for fact in near)))
    forms, doubted = PresentForms(setting, link), []
    for fact in [fact for fact in facts if fact not in taken][-MAX_DOUBTED:]:
        truth = setting.truth(closed(fact.expr, forms.general_letters(fact, ()), ()))
        if truth is not None and truth.size <= MAX_SIZE:
            doubted += [Premise(part, fact, near=True) for part in conjuncts(truth)]
    return doubted


def is_other_case(setting: PremisePool, fact: Assertion, link: Assertion) -> bool:
    """Whether the fact sets a letter to 0 or 1, and a link of a later paragraph has that letter.

    Authors stop writing such a letter, so where it comes back the special case is over.
    """
    if fact.role == "claim" or fact.paragraph == link.paragraph or fact in setting.given:
        return False
    side = defined_side(fact.expr)
    is_value = name_of(side) is not None and fact.expr.args[2].text in ("0", "1")
    return is_value and fact.role != "assumed" and side.letters <= link.expr.letters


class _Choice:
    def __init__(self, setting: PremisePool, link: Assertion, truth: Node) -> None:
        self.setting, self.scope, self.link = setting, setting.scope, link
        self.chosen: dict[Assertion, list[Premise]] = {}
        self.forms = PresentForms(setting, link)
        self.stems = set(link.stems)
        self.witnesses: dict[str, Place] = {}
        self.quantities = set(quantities(truth))
        self.averages = any(term.op in BINDS_OUTCOME for term in subterms(truth))

    def make(self, cited: Sequence[Assertion], reasons: Sequence[Assertion]) -> list[Premise]:
        for condition in self.link.conditions:
            self.take(condition)
        for fact in [*cited[:MAX_CITED], *reasons]:
            self.take(fact, cited=True)
        self.take_hypotheses(rounds=1, only_definitions=True)
        self.take_claims()
        self.take_hypotheses(rounds=ROUNDS)
        return [premise for parts in self.chosen.values() for premise in parts]

    def take_claims(self) -> None:
        chains: dict[int, list[Assertion]] = {}
        for fact in self.scope.recent():
            at_hand = fact.order > self.scope.last_heading or fact.is_conclusion
            if fact.role == "claim" and fact.chain != self.link.chain and at_hand:
                chains.setdefault(fact.chain, []).append(fact)
        taken = 0
        for _ in range(PASSES):
            for links in chains.values():
                if taken == MAX_CLAIMS:
                    return
                if links[0] not in self.chosen and any(map(self.bears, links)):
                    kept = [link for link in links[:MAX_CITED] if self.take(link)]
                    if kept:
                        taken += 1

    def bears(self, fact: Assertion) -> bool:
        """Whether a claim shares a quantity with the link, or speaks of nothing but its letters."""
        if self.stems.isdisjoint(fact.stems) or (truth := self.setting.truth(fact.expr)) is None:
            return False
        own = quantities(truth)
        shared = own & self.quantities
        sides = truth.args if truth.op in RELATIONS else ()
        if any(not term.is_variable or term in sides for term in shared):
            return True
        letters = fact.stems - fact.indices - {s for c in fact.conditions for s in c.subjects}
        return letters <= self.stems

    def take_hypotheses(self, *, rounds: int, only_definitions: bool = False) -> None:
        candidates = [*reversed(self.setting.assumed), *self.scope.hypotheses()]
        for _ in range(rounds):
            stems = frozenset(self.stems)
            distant = [fact for stem in sorted(stems) for fact in self.scope.distant(stem)]
            for fact in (*candidates, *distant):
                if len(self.chosen) >= MAX_HYPOTHESES + MAX_CLAIMS + MAX_CITED:
                    return
                if fact not in self.chosen and (fact.role == "definition" or not only_definitions):
                    if self.concerns(fact, stems):
                        self.take(fact)

    def concerns(self, fact: Assertion, stems: frozenset[str]) -> bool:
        if fact.role == "definition":
            if fact.subjects & stems:
                return True
            # Or it names a quantity that the link has in full.
            return len(fact.stems) > 2 and fact.stems - fact.subjects <= stems
        if not stems.isdisjoint(fact.subjects or fact.stems):
            return True
        others = fact.stems - fact.subjects
        return len(fact.stems) > 1 and bool(others) and others <= stems

    def take(self, fact: Assertion, *, cited: bool = False) -> bool:
        if fact in self.chosen or fact is self.link or not fact.says_something:
            return False
        if is_other_case(self.setting, fact, self.link):
            return False
        before_the_proof = fact.role == "claim" and fact.order <= self.setting.proof_start
        if before_the_proof and fact.expr in self.setting.barred:
            return False
        # To say a thing twice is no proof of it, unless the text cites it or it is a theorem.
        repeats = fact.expr == self.link.expr and fact.role == "claim" and not cited
        if repeats and self.link.expr not in self.setting.barred and not fact.is_conclusion:
            return False
        self.chosen[fact] = []
        # Two statements that each have "some C" need not have the same.
        witnesses = {s: place for s, place in fact.witnesses.items() if s in fact.stems}
        if any(self.witnesses.get(s, place) != place for s, place in witnesses.items()):
            return False
        if (form := self.forms.of(fact, cited=cited)) is None:
            return False
        statement, unchecked = form
        truth = self.setting.truth(statement)
        if truth is None or truth.size > MAX_SIZE:
            return False
        # What holds on an event does not hold almost surely, and so says nothing of an average.
        if self.averages and is_random(truth) and self.is_on_an_event(fact):
            return False
        near = (
            cited
            or fact.order >= self.setting.first_near
            or fact in self.forms.in_force
            or fact.role == "assumed"
        )
        self.chosen[fact] = [Premise(part, fact, near, unchecked) for part in conjuncts(truth)]
        self.witnesses |= witnesses
        bound = statement.text.split() if statement.kind == "forall" else []
        self.stems |= fact.stems.difference(bound)
        if fact.role in ("claim", "definition"):
            self.quantities |= quantities(truth)
        return True

    def is_on_an_event(self, fact: Assertion) -> bool:
        events = (h for h in fact.context if h.opener == "if" or h.caveat)
        truths = (self.setting.truth(h.expr) for h in events if fact.role == "claim")
        if any(truth is not None and is_random(truth) for truth in truths):
            return True
        return fact.opener == "if" or bool(fact.caveat) or (fact.hedged and fact.role == "claim")
