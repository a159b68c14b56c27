"""The facts that a sentence puts in doubt, because it may use their letters in another way.

An author does not always say "let" before using a letter again, or say that a hypothesis is over.
A fact in doubt is no premise, and a link that would hold under it is no suspect.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from boundkit.notation.expr import DOTS, name_of, walk
from boundkit.notation.meaning.statements import defined_side, free_indices
from boundkit.notation.prose.changes import settings_named
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.phrases import words
from boundkit.notation.prose.qualities import SORTS
from boundkit.paper import cases
from boundkit.paper.assertions import Assertion
from boundkit.paper.scoped_sentence import SentenceInScope, defined_and_value
from boundkit.paper.stems import stems_of

_GENERAL = words("general arbitrary")
_SUPPOSING = ("if", "suppose", "for")
_RESTATING = words("becomes become now new modified replaced instead changes")
_OF_A_JOINT_LAW = ("independent", "iid", "uncorrelated", "pairwise", "independent_entries")


def doubt_before(sentence: SentenceInScope) -> None:
    """Before the sentence's own clauses are applied."""
    scope, where = sentence.scope, sentence.where
    facts = [f for f in scope.in_force() if f.says_something and not f.is_conclusion]
    supposed = [c for c in sentence.clauses if c.opener in _SUPPOSING and not c.governs]
    reused = [
        fact
        for fact in facts
        if _is_changed(sentence, fact)
        or _is_spoken_of_afresh(sentence, fact)
        or _is_brought_in_again(sentence, fact, supposed)
    ]
    scope.doubt(reused, for_good=where.kind in ("", "definition"))
    scope.doubt(_of_another_setting(sentence, facts))
    if sentence.said.sentence.changes.gives_up:
        scope.doubt(_latest_hypotheses(facts))
    if sentence.said.sentence.changes.conditions and not _has_a_condition_bar(sentence):
        scope.doubt(scope.with_qualities(_OF_A_JOINT_LAW))
    for clause in supposed:
        if clause.opener == "suppose" or where.kind == "theorem":
            scope.doubt(replaced_by(sentence, clause))


def doubt_after(sentence: SentenceInScope, made: Sequence[Assertion]) -> None:
    """A second recurrence may take the place of the first, if a heading or "becomes" parts them."""
    is_restated = not _RESTATING.isdisjoint(sentence.said.words)
    for new in (fact for fact in made if defined_side(fact.expr) and not fact.conditions):
        others = (f for f in sentence.scope.about(new.subjects) if f.role == "definition")
        rivals = [f for f in others if f not in made and (f.is_remote or is_restated)]
        if _is_a_recurrence(new):
            sentence.scope.doubt(filter(_is_a_recurrence, rivals), for_good=not sentence.where.kind)


def replaced_by(sentence: SentenceInScope, clause: Clause) -> list[Assertion]:
    """The hypotheses that a weaker or an opposite one takes the place of."""
    if clause.role != "hypothesis" or clause.governs:
        return []
    old = sentence.scope.about(clause.subjects)
    return [f for f in old if f.role == "hypothesis" and cases.replaces(clause.expr, f.expr)]


def _is_changed(sentence: SentenceInScope, fact: Assertion) -> bool:
    """Whether words swap its letters, give one another value, or free one of its conditions."""
    changes = sentence.said.sentence.changes
    is_symmetric = len(changes.swapped) > 1 and changes.swapped <= fact.subjects  # as x, y > 0 is
    if changes.swapped & fact.stems and not is_symmetric and fact.expr.text not in SORTS:
        return True
    # A member of a sequence is updated by going on to the next.
    if any(not stem.endswith("_") for stem in changes.changed & fact.stems):
        return True
    if not changes.widened or fact.role == "claim" or fact.expr.text in SORTS:
        return False
    return not changes.widened.isdisjoint(fact.subjects or fact.stems)


def _is_spoken_of_afresh(sentence: SentenceInScope, fact: Assertion) -> bool:
    """Whether the fact is from another part of the text, and unread words speak of its subject.

    Those may give the letter a new meaning, unless they call it what the fact's sentence did.
    """
    said, scope, where = sentence.said, sentence.scope, sentence.where
    described = said.sentence.mentions.described
    if fact.subjects.isdisjoint(described) or fact.is_standing or fact in where.given:
        return False
    is_remote = fact.is_remote or (where.kind == "example" and fact not in scope.own())
    is_a_range = fact.role == "hypothesis" and fact.expr.kind == "chain"
    if not is_remote or is_a_range or not said.sentence.unread:
        return False
    stems = fact.subjects.intersection(described)
    if fact.expr.kind == "quality":  # "if f is also smooth" adds to it
        read = (c for c in sentence.clauses if c.expr.kind == "quality" and not c.vague)
        stems = stems.difference(*(clause.subjects for clause in read))
    return any(described[stem].isdisjoint(fact.words) for stem in stems)


def _is_brought_in_again(
    sentence: SentenceInScope, fact: Assertion, supposed: list[Clause]
) -> bool:
    """Whether it treats as new a letter from an earlier section, or from outside its theorem."""
    said, scope = sentence.said, sentence.scope
    fresh = said.sentence.mentions.fresh
    if fact.subjects & said.sentence.mentions.sequences:
        return fact.role == "definition"
    if fact.expr.kind == "quality":
        return bool(fact.subjects & fresh) and not _GENERAL.isdisjoint(said.words)
    if not (fresh or supposed) or not defined_side(fact.expr):
        return False
    is_outside = sentence.where.kind == "theorem" and fact not in scope.own()
    if fact in scope.facts and not (is_outside and fact.role == "definition"):
        return False
    # "A tree on n vertices has m = n - 1 edges" does not define m for another n.
    letters = fact.stems if fact.is_derived and fact.is_remote else fact.subjects
    return bool(letters & fresh) or _is_taken_as_arbitrary(fact, supposed)


def _is_taken_as_arbitrary(definition: Assertion, supposed: list[Clause]) -> bool:
    """Whether the hypotheses would be idle for the letter as it was defined.

    Nobody supposes a property of a number or of an explicit function. Nor does one list a letter
    beside those that fix it, as in "if m, n >= 1" after m = n + 1.
    """
    side, value = defined_and_value(definition.expr)
    about = [clause for clause in supposed if clause.subjects & definition.subjects]
    if value.letters - {"e", "pi"} <= side.letters:
        return any(name_of(side) or _describes_the_whole(clause) for clause in about)
    alike = (c for c in supposed for own in about if _says_the_same(c, own))
    return bool(name_of(side)) and any(clause.subjects & value.letters for clause in alike)


def _describes_the_whole(clause: Clause) -> bool:
    """Whether it is about a function or a sequence, and not about one argument or index."""
    if clause.expr.kind != "chain":
        return clause.expr.kind == "quality" and clause.opener != "for"
    return clause.expr.args[1].text == ":" or DOTS in walk(clause.expr.args[0])


def _says_the_same(this: Clause, that: Clause) -> bool:
    """Whether they are one clause, or give one quality to two letters."""
    both_qualities = this.expr.kind == that.expr.kind == "quality"
    return this is that or (both_qualities and this.expr.text == that.expr.text)


def _of_another_setting(
    sentence: SentenceInScope, facts: Sequence[Assertion]
) -> Iterator[Assertion]:
    """Those said of "the linear model", at "the quadratic model"; and those that may be undone."""
    named = settings_named(sentence.said.words)
    for noun, name in named.items():
        yield from (f for f in facts if settings_named(f.words).get(noun, name) != name)
    if sentence.said.sentence.changes.undoes:
        own = set(sentence.scope.own()).difference(sentence.where.given)
        yield from (fact for fact in facts if fact in own and fact.opener != "let")


def _latest_hypotheses(facts: Sequence[Assertion]) -> list[Assertion]:
    """Those of the last sentence that had any, which "this assumption" may mean."""
    stated = [f for f in facts if f.role == "hypothesis" and f.expr.text not in SORTS]
    last = max(stated, key=lambda fact: fact.order, default=None)
    return [fact for fact in stated if last and fact.words is last.words]


def _has_a_condition_bar(sentence: SentenceInScope) -> bool:
    """Then its formulas show what is given, and the others are about the law as it was."""
    texts = (sentence.atlas.formulas[number].text for number in sentence.said.formulas)
    return any("|" in text or r"\mid" in text for text in texts)


def _is_a_recurrence(equation: Assertion) -> bool:
    side, value = defined_and_value(equation.expr)
    return bool(free_indices(side)) and equation.subjects <= stems_of(value)
