"""The actions of `grammar`: how far a range or a condition reaches among joined statements.

Where that is unclear, they refuse.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from boundkit.notation.expr import (
    DOTS,
    Expr,
    items,
    name_of,
    relation,
    spanning,
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.statements import free_indices
from boundkit.notation.prose.clauses import defines
from boundkit.notation.sentences import dictionary
from boundkit.notation.sentences.logic import (
    EXISTENTIAL,
    NOTHING,
    POINTS,
    all_of,
    are_akin,
    both,
    condition,
    conjuncts_of,
    filled,
    free_letters,
    implication,
    names,
    negated,
    ranging,
    said_of,
    subject,
    under,
)
from boundkit.notation.sentences.phrase_actions import chance, facts_of, side_of
from boundkit.notation.tree import heads
from boundkit.notation.tree.lists import is_range

_ONE_VALUE = (dictionary.CONSTANT, dictionary.FIXED, dictionary.GIVEN)
_CASES = "join these with 'or' if they are cases, and else in one chain"
_CONDITION_OR_CLAIM = "this can be a condition or a second claim"
SECOND_CLAIM = "expected hypotheses, and then one chain of relations, or several joined by 'and'"


def refuse_cases(conditions: Expr) -> None:
    """In "except at x = 0 and x = 1" and "for x < 0 and x > 1", these are two cases."""
    found = [e for e in conjuncts_of(conditions) if is_range(e) and subject(e)]
    for first, second in itertools.combinations(found, 2):
        if subject(first) == subject(second) and _may_be_cases(first, second):
            raise Unreadable(_CASES, second)


def _may_be_cases(first: Expr, second: Expr) -> bool:
    """Whether two ranges of one letter may be alternatives. 0 < x and x < 1 make an interval."""
    signs = first.args[1].text[0], second.args[1].text[0]
    is_two_sided = len(first.args) > 3
    if not is_two_sided and first.args[0] != second.args[0]:
        return False
    return signs in (("=", "="), ("∈", "∈"), ("<", ">")) or (signs == ("<", "<") and is_two_sided)


def exception(case: Expr) -> list[Expr]:
    refuse_cases(case)
    return [condition("if", negated(case))]


def ranges(*found: tuple[str, Expr]) -> list[Expr]:
    """A condition for each quantifier and its thing. "Some" and "a" carry over an "and"."""
    refuse_cases(all_of(facts_of(thing) for _, thing in found))
    conditions: list[Expr] = []
    quantifier = ""
    for word, thing in found:
        if word != "and" or quantifier not in ("some", "given"):
            quantifier = word
        is_fixed = quantifier == "bare" and any(e.text in _ONE_VALUE for e in walk(thing))
        if quantifier == "given" or is_fixed:
            conditions.append(condition("given", facts_of(thing), text="for"))
        else:
            conditions.append(condition("for", _letters(thing), facts_of(thing), text=quantifier))
    return conditions


def _letters(thing: Expr) -> Expr:
    """Those that a quantifier binds: in "for all $x < y$" the thing is x, and y is bound too."""
    for fact in conjuncts_of(facts_of(thing)):
        if fact.kind == "chain" and subject(fact) == side_of(thing):
            return ranging(fact) or side_of(thing)
    return side_of(thing)


def after_steps(count: Expr) -> list[Expr]:
    return [condition("given", filled(r"S \in \mathbb{N}_0", S=count), text="for")]


def existence(thing: Expr) -> Expr:
    *facts, last = conjuncts_of(facts_of(thing)) or [NOTHING]
    return under([condition("for", side_of(thing), all_of(facts), text="exists")], last)


def absence(thing: Expr) -> Expr:
    """ "There is no x > 0 with P" is "for all x > 0, not P": only the last fact is denied."""
    *facts, last = conjuncts_of(facts_of(thing)) or [NOTHING]
    return under([condition("for", side_of(thing), all_of(facts), text="all")], negated(last))


def unsolvable(formula: Expr) -> Expr:
    """That an equation or inequality in one letter has no solution."""
    if len(formula.letters - {"e", "pi"}) != 1:
        raise Unreadable("say for which letter this is to be solved", formula)
    if any(e.kind == "root" or heads.elementary(e) in ("log", "lg") for e in walk(formula)):
        raise Unreadable(
            "state the opposite relation, and the range in which it is defined", formula
        )
    return negated(formula)


class Limited(NamedTuple):
    """A statement, and the phrases after it, each a list of conditions."""

    statement: Expr
    phrases: list[list[Expr]]

    @property
    def conditions(self) -> list[Expr]:
        return [each for phrase in self.phrases for each in phrase]

    @property
    def kinds(self) -> set[str]:
        return {each.kind for each in self.conditions}


def _limited(statement: Expr, conditions: Sequence[Expr]) -> Expr:
    for each in reversed(conditions):
        if each.kind == "if":
            statement = implying(each.args[1], statement, trailing=True)
        elif each.kind == "likely":
            outer, event = _outer_ranges(statement, each.args[1])
            statement = under(outer, said_of(chance(event), each.args[1]))
        else:
            statement = under([each], statement)
    return statement


def led(conditions: Sequence[Expr], statement: Expr) -> Expr:
    """A statement under the phrases before it. There a bare "for" is of all values."""
    stated = (
        spanning("for", "all", e.args) if e.kind == "for" and e.text in ("bare", "and") else e
        for e in conditions
    )
    return _limited(statement, list(stated))


def led_supposition(conditions: Sequence[Expr], part: tuple[str, Expr]) -> tuple[str, Expr]:
    """A hypothesis under the phrases before it.

    In "for $x > 0$, let $y > x$", the x is one number. It is any number only where it indexes what
    is brought in, as in "for $x > 0$, let $f(x) = 1/x$".
    """
    role, statement = part
    if role == "suppose":  # `Quantifiers.binds` decides, as for a range after the hypothesis
        return role, _limited(statement, conditions)
    indices = _indices_brought_in(statement)
    kept = []
    for each in conditions:
        if each.kind == "for" and indices.isdisjoint(names(each.args[1])):
            if _may_be_for_all(each, statement):
                raise Unreadable("say whether this is for all such values, or for one", each)
            each = condition("given", each.args[2], text="before")
        kept.append(each)
    return role, led(kept, statement)


def _indices_brought_in(statement: Expr) -> frozenset[str]:
    """The i of a_i and the x of f(x), where a statement defines or describes those."""
    if defined := [subject(e) for e in walk(statement) if defines(e)]:
        return frozenset().union(*(side.letters for side in defined if not name_of(side)))
    sides = [subject(e) for e in walk(statement) if e.kind == "chain"]
    sides += [e.args[0] for e in walk(statement) if e.kind == "described"]
    members = [e for side in sides if DOTS not in items(side) for e in items(side)]
    indexed = (e for e in members if e.kind in ("script", "factors") and name_of(e.args[0]))
    return free_indices(statement).union(*(e.args[1].letters for e in indexed))


def _may_be_for_all(quantifier: Expr, statement: Expr) -> bool:
    """As in "for all $t > 0$, let $x < t$", and in "for $x > 0$, let $f(x) + g(x) > 0$"."""
    nodes = list(walk(statement))
    if any(map(defines, nodes)):
        return False
    if quantifier.text == "all" and not any(e.kind == "described" for e in nodes):
        return True
    arguments = (e.args[-1] for e in nodes if e.kind == "factors" and subject(e))
    return any(e.letters.intersection(names(quantifier.args[1])) for e in arguments)


def _reaches_back(phrase: Sequence[Expr], earlier: Limited) -> bool:
    """Whether a phrase limits the statement before its own too, as in "a_i > 0 and b_i > 0 for
    all i"."""
    bound = {letter for e in phrase if e.kind == "for" for letter in names(e.args[1])}
    if earlier.kinds - {"given"}:
        return False
    if any(e.kind == "as" for e in phrase):
        return any(e.is_sign("→", "∼") or e.text == "O" for e in walk(earlier.statement))
    if any(e.kind == "throughout" for e in phrase):
        bound = set(POINTS)
    formulas = [e for e in walk(earlier.statement) if e.kind == "chain"]
    if any(bound.intersection(names(subject(e))) for e in formulas):
        return False
    shown = [subject(e) for e in formulas if defines(e)] or [earlier.statement]
    return all(bound & free_letters(e) for e in shown)


def _may_reach_back(limiting: Expr, earlier: Limited, statement: Expr) -> bool:
    """As in "f(x) > 0 and g(x) > 0 if x > 0", and in "f > 0 and f' > 0 on S"."""
    before = earlier.statement
    if earlier.phrases or before.kind != "chain" or statement.kind != "chain":
        return False
    if limiting.kind == "throughout":
        return bool(name_of(before.args[0])) and are_akin(before.args[0], statement.args[0])
    if limiting.kind != "if":
        return False
    letters = free_letters(limiting.args[1]) - set(names(subject(before)))
    return bool(letters & free_letters(before) & free_letters(statement))


def conjunction(*parts: Limited) -> Expr:
    """Statements joined by "and", each under the phrases that reach it."""
    done: list[tuple[Limited, Expr]] = []
    for part in parts:
        givens = [e for e in part.conditions if (e.kind, e.text) == ("given", "")]
        statement = under(givens[::-1], part.statement)
        if done and "likely" in part.kinds and _may_be_an_event(done[-1][1], statement):
            raise Unreadable("it is not clear whether this probability is of both", statement)
        for phrase in part.phrases:
            while done and _reaches_back(phrase, done[-1][0]):
                statement = both(done.pop()[1], statement)
            if done and any(_may_reach_back(e, done[-1][0], statement) for e in phrase):
                raise Unreadable("it is not clear whether this condition is of both", statement)
            statement = _limited(statement, [e for e in phrase if e not in givens])
        done.append((part, statement))
    return all_of(statement for _, statement in done)


def _may_be_an_event(statement: Expr, event: Expr) -> bool:
    """Whether a chance may cover the relation before its event too. "$t > 0$" is no event."""
    if statement.kind != "chain":
        return False
    if not (side := subject(statement)):
        return True
    is_like_the_event = event.kind == "chain" and are_akin(side, subject(event))
    return is_like_the_event or any(map(str.isupper, names(side)))


def claims(*parts: Limited) -> Expr:
    """A range after a claim may be meant as a condition, and a condition may be of both claims."""
    for before, part in itertools.pairwise(parts):
        starts_ranges = is_range(part.statement) and not is_range(before.statement)
        if not part.phrases and (starts_ranges or "if" in before.kinds):
            raise Unreadable(_CONDITION_OR_CLAIM, part.statement)
        if part.kinds & {"if", "likely"} and before.kinds <= {"given"}:
            cause = "it is not clear whether the condition after this is of both claims"
            raise Unreadable(cause, part.statement)
    for part in parts:
        for each in part.conditions:
            if each.text == "and" and part.statement.letters.isdisjoint(names(each.args[1])):
                raise Unreadable(_CONDITION_OR_CLAIM, each.args[2])
        first = part.phrases[0] if part.phrases else []
        if is_range(part.statement) and first and first[0].text == "comma":
            raise Unreadable(_CONDITION_OR_CLAIM, first[0])
    return conjunction(*parts)


def _outer_ranges(side: Expr, other: Expr) -> tuple[list[Expr], Expr]:
    """The ranges of one side that cover the other too, and that side without them.

    In "A iff B for all x", or "A iff B if x > 0", the x is of both sides if A has it too.
    """
    found = []
    while side.kind in ("for", "if") and side.text not in EXISTENTIAL:
        limited = names(side.args[1]) if side.kind == "for" else free_letters(side.args[1])
        shared = free_letters(other).intersection(limited)
        if not shared or (side.kind == "if" and shared != limited):
            break
        found.append(side)
        side = side.args[0]
    return found, side


def implying(cause: Expr, effect: Expr, *, trailing: bool = False) -> Expr:
    """`trailing` means that the cause comes last, as in "A if B"."""
    if trailing and cause.kind == "all of" and any(e.kind == "if" for e in cause.args):
        raise Unreadable("it is not clear where this condition ends", cause)
    outer: list[Expr] = []
    if trailing and cause.kind == "for":
        outer, cause = _outer_ranges(cause, effect)
    return under(outer, implication(cause, effect))


def implying_unmarked(cause: Expr, effect: Expr) -> Expr:
    """With no "then", the claim is the last formula, unless that looks more like a condition."""
    if is_range(effect) and len(conjuncts_of(cause)) > 1 and not is_range(cause.args[-1]):
        raise Unreadable(
            "it is not clear which statement is the claim; put `then` before it", effect
        )
    return implication(cause, effect)


def _refuse_a_free_index(side: Expr, other: Expr) -> None:
    """In "the sum of the a_i is 0 iff a_i = 0", all i are meant; or else some i."""
    indices = free_letters(side) & free_indices(side)
    if summed := sorted((indices & other.letters) - free_letters(other)):
        raise Unreadable(f"say whether this is for all {summed[0]}, or for some", side)


def equivalence(left: Expr, right: Expr) -> Expr:
    _refuse_a_free_index(left, right)
    _refuse_a_free_index(right, left)
    outer, right = _outer_ranges(right, left)
    return under(outer, both(implication(left, right), implication(right, left)))


def with_equality(statement: Expr, case: tuple[str, Expr]) -> Expr:
    """An inequality, with when its two ends are equal.

    `case` has the word "if", "only", "iff" or "strict", and the condition that follows it.
    """
    if statement.kind in ("for", "if", "given"):
        return statement.with_args(with_equality(statement.args[0], case), *statement.args[1:])
    signs = {sign.text for sign in statement.args[1::2]} if statement.kind == "chain" else set()
    if signs not in ({"<="}, {">="}):
        raise Unreadable("it is not clear of which relation equality is said", statement)
    (word, when), equal = case, relation(statement.args[0], "=", statement.args[-1])
    refuse_cases(when)
    _refuse_a_free_index(when, statement)
    if _outer_ranges(when, statement)[0]:
        raise Unreadable("put this range before the inequality, if it is of all of it", when)
    if word == "strict":
        return both(statement, implication(when, negated(equal)))
    sufficient = None if word == "only" else implication(when, equal)
    necessary = None if word == "if" else implication(equal, when)
    return both(statement, sufficient, necessary)
