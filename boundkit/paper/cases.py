"""Where a case ends with no word to say so, and what was claimed in it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from boundkit.notation.expr import EMPTY, Expr, items, name_of
from boundkit.notation.meaning.statements import defined_side, links
from boundkit.notation.prose import phrases
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.qualities import SORTS, subject_of
from boundkit.paper import signposts
from boundkit.paper.assertions import Assertion
from boundkit.paper.passages import Said
from boundkit.paper.scope import Scope

CASES_REMEMBERED = 8
_CASES = ("for", "if")
_GENERAL = phrases.words("general inductive inductively induction larger")
_COUNTERS = frozenset("nmkdptNT")
_OPENING_WORDS = 6
_OPPOSITES = ({"convex", "concave"}, {"increasing", "decreasing"})
_IN_A_SETTING = re.compile(r"(?:for|in|on|if|when|under)\b|(?:[-a-z]+ ){1,3}:")
_PARITIES = phrases.words("even odd")
# What each sign allows of its left side against its right: below, equal or above.
_ALLOWED = {"<": {-1}, "<=": {-1, 0}, "=": {0}, ">=": {0, 1}, ">": {1}, "!=": {-1, 1}}


@dataclass(frozen=True)
class _Case:
    conditions: tuple[Expr, ...]  # none, if they are in words
    parity: frozenset[str]
    is_passing: bool  # an "if" or a "first" shows that another case may follow
    start: int  # the order of the last fact before it
    paragraph: int | None  # `None` if it is called a case, and so may be long

    def is_rival(self, other: _Case) -> bool:
        if self.parity and other.parity:
            return self.parity != other.parity
        if not (self.conditions or other.conditions):
            return self.is_passing and other.is_passing
        return any(_exclude_each_other(a, b) for a in self.conditions for b in other.conditions)


class OpenCases:
    """In "If A, then B. Hence C. If not A, ...", C turns out to have been claimed under A."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.cases: deque[_Case] = deque(maxlen=CASES_REMEMBERED)

    def turn(self, said: Said) -> bool:
        """End what the sentence leaves behind, and say whether it opens a case."""
        scope, new = self.scope, self.opened_by(said)
        near = [c for c in self.cases if c.paragraph is None or c.paragraph + 1 >= scope.paragraph]
        rivals = [case for case in near if new and case.is_rival(new)]
        if signposts.leaves_every_case(said):
            rivals = [case for case in near[-1:] if case.is_passing]
        if rivals:
            scope.hide([fact for fact in scope.recent() if _was_made_in(fact, rivals[-1])])
            self.cases.remove(rivals[-1])
        self.cases.extend([new] if new else [])
        return new is not None

    def opened_by(self, said: Said) -> _Case | None:
        words, clauses = said.words, said.sentence.clauses
        leading = list(takewhile(lambda clause: clause.role == "hypothesis", clauses))
        stated = [c for c in leading if c.opener in (*_CASES, "suppose", "let") and not c.governs]
        stated = [c for c in stated if c.opener != "let" or not defined_side(c.expr)]
        conditions = [c.expr for c in stated if c.expr.kind == "chain"]
        if not words and len(clauses) == 1:  # a relation that stands as a title
            conditions = [clauses[0].expr]
        conditional = words[:1] in (["if"], ["when"])
        supposes = conditional or any(clause.opener == "suppose" for clause in leading)
        parity = _PARITIES.intersection(words[:_OPENING_WORDS])
        if not (conditions or supposes or parity):
            return None
        paragraph = None if "case" in words else self.scope.paragraph
        is_passing = conditional or "first" in words
        return _Case(tuple(conditions), parity, is_passing, self.scope.count, paragraph)


def _was_made_in(fact: Assertion, case: _Case) -> bool:
    """Whether the fact was claimed or supposed in the case, and does not carry its condition."""
    if fact.order <= case.start or not (fact.role == "claim" or fact.is_supposition):
        return False
    return not any(h.expr in case.conditions for h in (*fact.conditions, *fact.context))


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


def first_values(said: Said, own: Sequence[Assertion]) -> list[Assertion]:
    """The n = 1 of "first let n = 1", if the sentence turns to the other values."""
    general = not _GENERAL.isdisjoint(said.words)
    letters = _COUNTERS if general else said.sentence.particular
    values = (f for f in own if f.role != "claim" and name_of(defined_side(f.expr)) in letters)
    return [fact for fact in values if fact.expr.args[2].text in ("0", "1", "2")]


def is_wider(new: Expr, old: Expr) -> bool:
    """Whether the new range is a half-line that holds the old one, as x > 0 holds 0 < x < 1."""
    least, known = _lower_bound(new), _lower_bound(old)
    is_half_line = len(new.args) == 3 and new.args[1].text in (">", ">=")
    if not is_half_line or least is None or known is None:
        return False
    return known > least or (known == least and old.args[1].text not in (">", ">="))


def is_between_numbers(condition: Expr) -> bool:
    """As 0 < x < 1 and x ∈ [0, π] are."""
    sides = condition.args[::2]
    if len(sides) == 2 and condition.args[1].text == "∈" and sides[1].kind == "bracket":
        ends = items(sides[1].args[0])
    else:
        ends = sides[::2] if len(sides) == 3 else ()
    return len(ends) == 2 and all(end.letters <= {"e", "pi"} for end in ends)


def replaces(new: Expr, old: Expr) -> bool:
    """Whether nobody would suppose the new with the old in force: x > 0 with x > 1, or a function
    that is concave with one that is convex."""
    if new.kind == old.kind == "quality":
        return (
            new.args[0] == old.args[0] and {new.text, old.text} in _OPPOSITES and not new.args[1:]
        )
    if new.kind != "chain" or old.kind != "chain" or not name_of(subject_of(new)):
        return False
    return is_wider(new, old) and _lower_bound(new) != _lower_bound(old)


def _lower_bound(chain: Expr) -> float | None:
    left, sign, right = chain.args[:3]
    bound = {">": right, ">=": right, "<": left, "<=": left}.get(sign.text, EMPTY)
    if sign.text == "∈" and right.kind == "bracket" and right.text[0] in "([":
        bound = items(right.args[0])[0] if len(items(right.args[0])) == 2 else EMPTY
    return float(bound.text) if bound.kind == "number" else None


def for_its_item_alone(own: Sequence[Assertion]) -> list[Assertion]:
    """The definitions of an item that is an instance, and no step towards the next.

    It is one if it opens as "For the sphere, ..." or "Sphere: ..." does, or uses a value it gives.
    """
    definitions = [fact for fact in own if fact.role == "definition"]
    in_a_setting = (fact for fact in definitions if _IN_A_SETTING.match(" ".join(fact.words)))
    claimed = {stem for fact in own if fact.role == "claim" for stem in fact.stems}
    values = (f for f in definitions if f.stems == f.subjects and f.subjects & claimed)
    return [*(fact for fact in in_a_setting if not fact.conditions), *values]


def special_cases(own: Sequence[Assertion]) -> list[Assertion]:
    """Those of a theorem's conditions that come after a claim, and narrow the letters in it."""
    special: list[Assertion] = []
    claimed: set[str] = set()
    for fact in sorted(own, key=lambda fact: fact.order):
        if fact.role == "claim":
            claimed |= fact.stems
        elif fact.expr.kind == "chain" and fact.opener in (*_CASES, "suppose", "choose"):
            if claimed & (fact.subjects or fact.stems):
                special.append(fact)
    return special


def unseen_conditions(own: Sequence[Assertion], claim: Assertion) -> list[Assertion]:
    """A statement's bounds and values for letters that none of its claims shows.

    In "Let h <= 1/L. Then f(x_1) <= f(x_0)", the claim depends on h through x_1.
    """
    shown = {stem for fact in own if fact.role == "claim" for stem in fact.stems}
    shown.update(*(fact.stems for fact in claim.context if fact.role == "definition"))
    earlier = (f for f in own if f.role != "claim" and f.order < claim.order and f.subjects)
    return [f for f in earlier if shown.isdisjoint(f.subjects) and _sets_a_limit(f.expr)]


def _sets_a_limit(expr: Expr) -> bool:
    """Whether it bounds a letter or gives it a property, beyond a sign, a sort or a set."""
    if expr.kind == "quality":
        return expr.text not in (*SORTS, "constant", "differentiable")
    if expr.kind != "chain" or expr.args[1].text not in _ALLOWED or expr.args[0].kind == "call":
        return False
    return expr.args[-1].text != "0"


def _opening_cases(clauses: Sequence[Clause]) -> list[Clause]:
    """The conditions that come before the sentence's first claim, and have one after them."""
    first = next((n for n, c in enumerate(clauses) if c.role != "hypothesis"), 0)
    return [c for c in clauses[:first] if c.opener in _CASES and c.is_statement and not c.governs]


def _exclude_each_other(this: Expr, that: Expr) -> bool:
    """Whether they are plainly different cases: x < 1 and 1 <= x, or x <= 1 and x >= 1."""
    if this.kind != "chain" or that.kind != "chain":
        return False
    return any(_opposed(a, b) for a in links(this) for b in links(that))


def _opposed(this: Expr, that: Expr) -> bool:
    (left, sign, right), (other_left, other_sign, other_right) = this.args[:3], that.args[:3]
    allowed, other = _ALLOWED.get(sign.text), _ALLOWED.get(other_sign.text)
    if allowed is None or other is None:
        same_sides = (left, right) == (other_left, other_right)
        return same_sides and {sign.text, other_sign.text} == {"∈", "∉"}
    if (left, right) == (other_right, other_left):
        other = {-order for order in other}
    elif (left, right) != (other_left, other_right):
        return left == other_left and allowed == other == {0}
    return allowed.isdisjoint(other) or (allowed ^ other == {-1, 1} and len(allowed) == len(other))
