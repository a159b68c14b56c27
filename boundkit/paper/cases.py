"""Where a case starts in words, and where one ends: at the next case, or at a contradiction."""

from __future__ import annotations

import re
from collections.abc import Sequence

from boundkit.notation.expr import EMPTY, Expr, items, name_of
from boundkit.notation.meaning.statements import defined_side, links
from boundkit.notation.prose import phrases
from boundkit.notation.prose.clauses import Clause
from boundkit.notation.prose.denials import releases
from boundkit.notation.prose.qualities import SORTS
from boundkit.paper.passages import Said
from boundkit.paper.scope import Assertion

_CASES = ("for", "if")
_STANDING = phrases.table(
    {"always": "throughout, in this paper, rest of the paper, standing assumption, always assume"}
)
_ANOTHER_CASE = phrases.table(
    {"another": "the general case, the remaining case, the opposite case, the other case"}
)
_CLOSING = phrases.table(
    {
        "closed": "is impossible, is not possible, cannot happen, cannot occur, this violates, "
        "which violates, violating, we are done, we're done, nothing to prove, nothing to show, "
        "settles this case, completes this case, finishes this case"
    }
)
_CONDITIONAL = phrases.words("if when whenever otherwise unless for once")  # for one sentence
_INDUCTION = phrases.table(
    {
        "hypothesis": "induction hypothesis, inductive hypothesis, induction assumption, "
        "inductive assumption"
    }
)
_ALL_CASES = phrases.table({"all": "in both cases, in either case, in all cases, in any case"})
_FIRST_CASE = phrases.table({"first": "consider first, first consider"})
_GENERAL = phrases.words("general inductive inductively induction larger")
_COUNTERS = frozenset("nmkdptNT")
_FOR_NOW = phrases.table(
    {"now": "this section, this subsection, this chapter, for now, for the moment, temporarily"}
)
_NAMING = phrases.words("define defined denote denotes write introduce notation")
_INSTANCE = re.compile(r"(?i)\b(?:case|(?:counter-?)?examples?|warm-?up)\b")
_EXAMPLE = phrases.table({"example": "for example, for instance, e.g., as an example"})
_PART = re.compile(
    r"(?:(?:for|to prove|proof of) )?(?:part )?\( (?:(?:[ivx]+|[a-e]|implies|iff|\d) )?\)"
)
_IMPLYING = {
    "convex": ("convex", "strongly_convex"),
    "concave": ("concave",),
    "smooth": ("smooth",),
}
_WAIVED = re.compile(rf"\b(?:non-?|not (?:necessarily |be )?|without )({'|'.join(_IMPLYING)})")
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
    ended = [fact for fact in earlier if any(displaces(clause, fact) for clause in cases)]
    return ended + _claimed_in_rival_range(said, own)


def _claimed_in_rival_range(said: Said, own: Sequence[Assertion]) -> list[Assertion]:
    """What followed "let n >= 5" is over at "now let n < 5", whatever letters it has."""
    ranges = [c.expr for c in said.sentence.clauses if c.opener == "let" and c.is_statement]
    bounds = (fact for fact in own if (fact.role, fact.opener) == ("hypothesis", "let"))
    rivals = [f.order for f in bounds if any(_exclude_each_other(e, f.expr) for e in ranges)]
    return [fact for fact in own if rivals and fact.role == "claim" and fact.order > rivals[-1]]


def end_conditional(said: Said, own: Sequence[Assertion]) -> list[Assertion]:
    """In "If A, then B. Hence C. If not A, ...", C turns out to have been claimed under A.

    It is given that condition; where that was in words, the claims are returned, to be dropped.
    """
    claims = [fact for fact in own if fact.role == "claim"]
    last = next((f for f in reversed(claims) if f.hedged or _case_conditions(f)), None)
    if last is None or own[-1].paragraph > last.paragraph + 1:
        return []
    rivals, clauses = _opening_cases(said.sentence.clauses), said.sentence.clauses
    is_over = said.words[:1] == ["otherwise"] or _has(said, _ALL_CASES)
    in_words = said.words[:1] in (["if"], ["when"]) and any(clause.hedged for clause in clauses)
    later = [fact for fact in claims if fact.order > last.order]
    if last.hedged:
        return [f for f in claims if f.hedged] + later if is_over or in_words else []
    for condition in _case_conditions(last):
        if is_over or any(_exclude_each_other(rival.expr, condition.expr) for rival in rivals):
            for fact in later:
                fact.conditions += (condition,)
    return []


def _case_conditions(claim: Assertion) -> list[Assertion]:
    stated = (c for c in claim.conditions if c.opener in _CASES and c.expr.kind == "chain")
    return [condition for condition in stated if condition.expr.args[1].text in _ALLOWED]


def first_values(said: Said, own: Sequence[Assertion]) -> list[Assertion]:
    """The n = 1 of "first let n = 1", if the sentence turns to the other values."""
    general = not _GENERAL.isdisjoint(said.words)
    letters = _COUNTERS if general else said.sentence.particular
    values = (f for f in own if f.role != "claim" and name_of(defined_side(f.expr)) in letters)
    return [fact for fact in values if fact.expr.args[2].text in ("0", "1", "2")]


def takes_first(said: Said) -> bool:
    return _has(said, _FIRST_CASE)


def is_wider(new: Expr, old: Expr) -> bool:
    """As x > 0 is than x > 1, and than 0 < x < 1."""
    least, known = _lower_bound(new), _lower_bound(old)
    is_half_line = len(new.args) == 3 and new.args[1].text in (">", ">=")
    if not is_half_line or least is None or known is None:
        return False
    return known > least or (known == least and old.args[1].text not in (">", ">="))


def _lower_bound(chain: Expr) -> float | None:
    left, sign, right = chain.args[:3]
    bound = {">": right, ">=": right, "<": left, "<=": left}.get(sign.text, EMPTY)
    if sign.text == "∈" and right.kind == "bracket" and right.text[0] in "([":
        bound = items(right.args[0])[0] if len(items(right.args[0])) == 2 else EMPTY
    return float(bound.text) if bound.kind == "number" else None


def moves_on(said: Said) -> bool:
    """Whether the sentence leaves the case that was open."""
    return said.sentence.new_case or _has(said, _ANOTHER_CASE) or releases(said.words)


def supposes_in_words(said: Said) -> bool:
    """As "Otherwise, ..." and "Case 2: the graph is connected." do."""
    clauses, words = said.sentence.clauses, said.words
    opens = words[:1] == ["case"] or phrases.phrase_at(words, 0, phrases.NEW_CASE)[0] == "in words"
    is_read = bool(clauses) and clauses[0].is_statement and clauses[0].opener in ("if", "suppose")
    return (opens and not (is_read and clauses[0].role == "hypothesis")) or cites_induction(said)


def is_for_now(said: Said) -> bool:
    """Whether what it supposes is for its section alone. A name that it gives may outlast that."""
    return (_has(said, _FOR_NOW) or gives_an_example(said)) and _NAMING.isdisjoint(said.words)


def heads_an_instance(title: str) -> bool:
    """As "The convex case" and "An example" do."""
    return bool(_INSTANCE.search(title))


def gives_an_example(said: Said) -> bool:
    return _has(said, _EXAMPLE)


def starts_a_part(said: Said) -> bool:
    """As "(ii) ...", "For (b), ..." and an arrow in brackets do."""
    return bool(_PART.match(" ".join(said.words)))


def waived_qualities(text: str) -> list[str]:
    """Those that a function is no longer taken to have, after "the nonconvex case"."""
    found = _WAIVED.findall(text.lower())
    return [name for word in found for name in _IMPLYING[word]]


def cites_induction(said: Said) -> bool:
    return _has(said, _INDUCTION)


def closes_case(said: Said) -> bool:
    """By a contradiction, or since nothing is left to show in it."""
    words, clauses = said.words, said.sentence.clauses
    if any(clause.opener == "suppose" for clause in clauses):
        return False
    if _has(said, _CLOSING) and _CONDITIONAL.isdisjoint(words):
        return True
    return any(
        word.startswith(("contradict", "absurd"))
        and _ANNOUNCING.isdisjoint(_last_words(words, place))
        for place, word in enumerate(words)
    )


def is_standing(said: Said) -> bool:
    return _has(said, _STANDING)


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


def unseen_conditions(own: Sequence[Assertion], claim: Assertion) -> list[Assertion]:
    """A statement's bounds and values for letters that none of its claims shows.

    In "Let h <= 1/L. Then f(x_1) <= f(x_0)", the claim depends on h through x_1.
    """
    shown = {stem for fact in own if fact.role == "claim" for stem in fact.stems}
    shown.update(*(fact.stems for fact in claim.context if fact.role == "definition"))
    earlier = (f for f in own if f.role != "claim" and f.order < claim.order and f.subjects)
    return [f for f in earlier if shown.isdisjoint(f.subjects) and _sets_a_limit(f.expr)]


def _sets_a_limit(expr: Expr) -> bool:
    """Unlike a sign, a sort, or a place in a set."""
    if expr.kind == "quality":
        return expr.text not in (*SORTS, "constant", "differentiable")
    if expr.kind != "chain" or expr.args[1].text not in _ALLOWED or expr.args[0].kind == "call":
        return False
    return expr.args[-1].text != "0"


def _has(said: Said, table: phrases.Phrases) -> bool:
    return any(phrases.phrase_at(said.words, n, table)[0] for n in range(len(said.words)))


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
