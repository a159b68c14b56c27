"""Where a case ends with no word to say so: at the next case, or at a contradiction."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.notation.expr import Expr
from boundkit.notation.meaning.statements import links
from boundkit.notation.prose import phrases
from boundkit.notation.prose.clauses import Clause
from boundkit.paper.passages import Said
from boundkit.paper.scope import Assertion

_CASES = ("for", "if")
_STANDING = phrases.table(
    {"always": "throughout, in this paper, rest of the paper, standing assumption, always assume"}
)
_ANNOUNCING = phrases.words("to for towards toward by seeking will of")  # a contradiction to come
_ANNOUNCED_WITHIN = 4  # words
# What each sign allows of its left side against its right: below, equal or above.
_ALLOWED = {"<": {-1}, "<=": {-1, 0}, "=": {0}, ">=": {0, 1}, ">": {1}, "!=": {-1, 1}}


def displaced(said: Said, own: Sequence[Assertion], *, in_statement: bool) -> list[Assertion]:
    """The conditions among `own` whose place a "for" or an "if" of the sentence takes."""
    adds = not phrases.ADDING.isdisjoint(said.words)

    def displaces(clause: Clause, fact: Assertion) -> bool:
        if fact.opener == clause.opener and not adds and (clause.opener == "for" or in_statement):
            return fact.expr != clause.expr and bool(clause.subjects & fact.subjects)
        return _exclude_each_other(clause.expr, fact.expr)

    cases = _opening_cases(said.sentence.clauses)
    earlier = (f for f in own if f.is_supposition or (f.role, f.opener) == ("hypothesis", "for"))
    return [fact for fact in earlier if any(displaces(clause, fact) for clause in cases)]


def reaches_contradiction(said: Said) -> bool:
    words = said.words
    if not said.sentence.contradiction or any(c.opener == "suppose" for c in said.sentence.clauses):
        return False
    return any(
        word.startswith(("contradict", "absurd"))
        and _ANNOUNCING.isdisjoint(_last_words(words, place))
        for place, word in enumerate(words)
    )


def is_standing(said: Said) -> bool:
    return any(phrases.phrase_at(said.words, n, _STANDING)[0] for n in range(len(said.words)))


def special_cases(own: Sequence[Assertion]) -> list[Assertion]:
    """Those of a theorem's conditions that come after a claim, and narrow the letters in it."""
    special: list[Assertion] = []
    claimed: set[str] = set()
    for fact in sorted(own, key=lambda fact: fact.order):
        if fact.role == "claim":
            claimed |= fact.stems
        elif fact.expr.kind == "chain" and fact.opener in (*_CASES, "suppose", "choose"):
            special += [fact] * bool(claimed & (fact.subjects or fact.stems))
    return special


def _last_words(words: Sequence[str], place: int) -> Sequence[str]:
    """Those before a noun; "leads to a contradiction" has reached it."""
    before = words[max(place - _ANNOUNCED_WITHIN, 0) : place]
    return () if "leads" in before or words[place] != "contradiction" else before


def _opening_cases(clauses: Sequence[Clause]) -> list[Clause]:
    """The conditions that come before the sentence's first claim, and have one after them."""
    first = next((n for n, c in enumerate(clauses) if c.role != "hypothesis"), 0)
    return [c for c in clauses[:first] if c.opener in _CASES and c.is_statement and not c.governs]


def _exclude_each_other(this: Expr, that: Expr) -> bool:
    """On their face, as x < 1 and 1 <= x do, or n = 1 and n = 2; x <= 1 and x >= 1 count too."""
    if this.kind != "chain" or that.kind != "chain":
        return False
    return any(_opposed(a, b) for a in links(this) for b in links(that))


def _opposed(this: Expr, that: Expr) -> bool:
    (left, sign, right), (other_left, other_sign, other_right) = this.args[:3], that.args[:3]
    allowed, other = _ALLOWED.get(sign.text), _ALLOWED.get(other_sign.text)
    if allowed is None or other is None:
        return False
    if (left, right) == (other_right, other_left):
        other = {-order for order in other}
    elif (left, right) != (other_left, other_right):
        return left == other_left and allowed == other == {0}
    return allowed.isdisjoint(other) or (allowed ^ other == {-1, 1} and len(allowed) == len(other))
