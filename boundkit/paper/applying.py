"""Applying a sentence to the scope: first what it ends, and then each of its clauses in turn."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from boundkit.notation.meaning.statements import defined_side, free_indices
from boundkit.notation.prose.clauses import Clause, index_letters
from boundkit.notation.prose.phrases import words
from boundkit.notation.prose.state import LASTING
from boundkit.paper import cases, signposts
from boundkit.paper.assertions import Assertion
from boundkit.paper.claiming import claim
from boundkit.paper.reuse import doubt_after, doubt_before, replaced_by
from boundkit.paper.scoped_sentence import SentenceInScope
from boundkit.paper.supposing import suppose

_MOVING_ON = words("suppose assume inductive inductively induction general")  # from a first case


def apply_sentence(sentence: SentenceInScope) -> list[Assertion]:
    """Every fact of the sentence, whatever its role."""
    _end_cases(sentence)
    scope = sentence.scope
    doubt_before(sentence)
    depends = {stem: frozenset(on) for stem, on in sentence.said.sentence.mentions.depends.items()}
    scope.depends |= depends
    made: list[Assertion] = []
    ranges = _attach_late_ranges(sentence.clauses)

    def order(clause: Clause) -> tuple[int, bool]:
        return _rank(sentence, clause), not (clause.governs or clause in ranges)

    conditions = (clause for clause in sentence.clauses if clause.opener in ("if", "for"))
    weakened = [fact for clause in conditions for fact in replaced_by(sentence, clause)]
    with scope.without(_requantified(sentence)), scope.without(weakened, in_doubt=True):
        for clause in sorted(sentence.clauses, key=order):
            apply = suppose if clause.role == "hypothesis" else claim
            made += apply(sentence, clause)
            scope.depends |= depends  # again, since "let C" forgets what the old C depended on
    doubt_after(sentence, made)
    for clause in sentence.said.sentence.withheld:
        scope.doubt([scope.stamp(sentence.fact(clause.expr, "hypothesis", clause))])
    if sentence.particular:
        scope.pin(sentence.particular, sentence.said.place)
    scope.allow_infinite(sentence.said.sentence.infinite, sentence.said.place)
    return made


def _end_cases(sentence: SentenceInScope) -> None:
    """End the cases that the sentence leaves, and open one if it is in words."""
    said, scope, where = sentence.said, sentence.scope, sentence.where
    moves_on = signposts.moves_on(said)
    if moves_on and where.kind == "theorem":
        scope.hide(fact for fact in sentence.own_suppositions() if fact.opener == "if")
    elif moves_on:
        scope.hide(sentence.own_suppositions())
        scope.hide(f for f in scope.own() if f.hedged and f not in where.given)
    if said.sentence.has_setting:
        scope.doubt(fact for fact in scope.own() if fact.hedged and fact.role == "claim")
    if moves_on or not _MOVING_ON.isdisjoint(said.words):
        scope.end_cases()
    if where.kind != "theorem":
        own = [fact for fact in scope.own() if fact not in where.given]
        scope.hide(cases.first_values(said, own))
        if signposts.supposes_in_words(said):
            scope.suppose_unread(said.place)


def _requantified(sentence: SentenceInScope) -> list[Assertion]:
    """The ranges of a letter to which the sentence gives another, as "for all x > 0" does.

    With no "all", it does so if the old range leaves nothing for the new to narrow.
    """
    scope, where = sentence.scope, sentence.where
    indices = frozenset().union(*(index_letters(clause.expr) for clause in sentence.clauses))
    ended: list[Assertion] = []
    for clause in sentence.clauses:
        if clause.opener == "for" and clause.is_statement and not clause.governs:
            letters = clause.subjects - indices
            old = [f for f in scope.about(letters) if f.expr.kind == "chain"]
            old += [f for f in scope.hypotheses() if f.bounds_only(letters)]
            if clause.expr.kind == "quality":
                ended += [f for f in old if f in where.given and clause.expr.text == "real"]
            elif any(cases.is_wider(clause.expr, fact.expr) for fact in old):
                ended += old
            elif cases.is_between_numbers(clause.expr):
                ended += [
                    f for f in old if cases.is_between_numbers(f.expr) and f.expr != clause.expr
                ]
            elif sentence.quantifies(clause) and all(fact.expr != clause.expr for fact in old):
                ended += [fact for fact in old if fact in where.given]
    return ended


def _rank(sentence: SentenceInScope, clause: Clause) -> int:
    """Hypotheses are applied first and reasons next, even if they follow the claim."""
    if clause.role == "hypothesis":
        return 2 if clause.opener in LASTING and clause not in sentence.leading else 0
    return 1 if clause.opener == "since" else 2


def _attach_late_ranges(clauses: Sequence[Clause]) -> set[Clause]:
    """Make a range a condition of the hypothesis before it: "let a_i > 0, where i <= n"."""
    ranges: set[Clause] = set()
    supposed = [c for c in clauses if c.role == "hypothesis" and c.expr.kind == "chain"]
    for first, second in itertools.pairwise(supposed):
        limits = second.opener in (first.opener, "where") and not defined_side(second.expr)
        if limits and second.subjects & free_indices(first.expr) and second not in first.conditions:
            first.conditions.append(second)
            ranges.add(second)
    return ranges
