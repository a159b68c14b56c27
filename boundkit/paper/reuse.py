"""The facts that a sentence ends, because it plainly uses their letters in another way.

An author does not always say "let" before using a letter again. A definition from an earlier
section, or from outside the theorem that is being stated, gives way to weaker signs.
"""

from __future__ import annotations

from boundkit.notation.expr import DOTS, name_of, walk
from boundkit.notation.meaning.statements import defined_side
from boundkit.notation.prose.clauses import Clause
from boundkit.paper import cases
from boundkit.paper.scope import Assertion
from boundkit.paper.scoped_sentence import SentenceInScope, defined_and_value

_GENERAL = frozenset(["general", "arbitrary"])
_SUPPOSING = ("if", "suppose", "for")


def end_reused(sentence: SentenceInScope) -> None:
    scope, mentions = sentence.scope, sentence.said.sentence.mentions
    supposed = [c for c in sentence.clauses if c.opener in _SUPPOSING and not c.governs]
    stems = {*mentions.fresh, *mentions.explained, *mentions.nouns}
    stems.update(*(clause.subjects for clause in supposed))
    ended = [fact for fact in scope.about(mentions.changed) if fact.role == "definition"]
    ended += [fact for fact in scope.about(mentions.freed) if _is_a_bound(fact)]
    for fact in dict.fromkeys((*scope.about(stems), *(f for s in stems for f in scope.distant(s)))):
        if not defined_side(fact.expr):
            continue
        is_distant = fact not in scope.facts
        is_outside = sentence.where.kind == "theorem" and fact not in scope.own()
        if is_distant and _is_called_otherwise(sentence, fact):
            ended.append(fact)
        elif is_distant or (is_outside and fact.role == "definition"):
            if fact.subjects & mentions.fresh or _is_taken_as_arbitrary(fact, supposed):
                ended.append(fact)
    scope.hide(ended)
    for clause in supposed:
        if clause.opener == "suppose" or sentence.where.kind == "theorem":
            scope.hide(replaced_by(sentence, clause))
    if not _GENERAL.isdisjoint(sentence.said.words):
        scope.hide(fact for fact in scope.about(mentions.fresh) if fact.expr.kind == "quality")
    if sentence.where.kind in ("", "definition"):  # and so it is not for one theorem alone
        for fact in ended:
            fact.withdrawn |= not any(stem.endswith("_") for stem in fact.subjects)


def replaced_by(sentence: SentenceInScope, clause: Clause) -> list[Assertion]:
    """The hypotheses that a weaker or an opposite one takes the place of."""
    if clause.role != "hypothesis" or clause.governs:
        return []
    old = sentence.scope.about(clause.subjects)
    return [f for f in old if f.role == "hypothesis" and cases.replaces(clause.expr, f.expr)]


def _is_a_bound(fact: Assertion) -> bool:
    return fact.role == "hypothesis" and fact.expr.kind == "chain" and fact.expr.args[1].text != ":"


def _is_called_otherwise(sentence: SentenceInScope, definition: Assertion) -> bool:
    """Whether "the mass m" comes after "the degree m", or "m is the mass" after a bare formula."""
    mentions = sentence.said.sentence.mentions
    nouns = frozenset().union(*(mentions.nouns.get(stem, ()) for stem in definition.subjects))
    is_explained = name_of(defined_side(definition.expr)) in mentions.explained
    return bool(nouns and (definition.nouns or is_explained)) and nouns.isdisjoint(definition.nouns)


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
