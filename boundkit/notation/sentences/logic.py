r"""What a sentence says, as a tree. It adds these kinds to those of `Expr`.

| kind | text | args |
| --- | --- | --- |
| all of, any of, not | | statements |
| for | how its letters are meant, as below | a statement, the letters, what is said of them |
| if, given | | a statement; its condition, or what it takes for granted |
| entrywise | | a relation between vectors |
| topic | | a relation that follows such words as "the error satisfies" |
| as, uniformly, throughout | | a statement; what tends to what, a range, or a set |
| described | a key of the dictionary | what is described, and the values among the words |
| of | a key of the dictionary | the thing that has this attribute, and any values |
| on | | a function, and a set |
| named | as for `for`, or "given" or "a" | a term, and what its noun phrase says of it |
| of each, of some, of none, not all | "not" or "never" | things, and what is said of a member |
| paired | | one for each subject, "respectively" |
| pronoun | its, their, or the noun after "this" | |

A `for` is of "all" values, of "some", or "exists". It is "bare" with
no such word, and "and" or "comma" if only that leads into it. A description is a statement about
`SUBJECT`. A condition, before it is put on its statement, has `EMPTY` in that place.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    items,
    listed,
    name_of,
    rewritten,
    scripts,
    spanning,
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import read_formula, variant_letters

SUBJECT = Expr("subject")
NOTHING = Expr("all of")
EXISTENTIAL = ("some", "exists")
POINTS = frozenset("xyztu")  # the usual letters for the argument of a function
COUNTED = ("of each", "of some", "of none", "not all")
COUNTERS = frozenset("ijklmnN")
_INDICES = ("i", "j", "k", "t")
# Letters that stand for things of one sort, so that "for all x < y" binds both.
_FAMILIES = ("xyzuvw", "ijk", "st", "mn", "abc", "pq", "fgh", "ABC", "XYZ")


def _without_places(expr: Expr) -> Expr:
    return Expr(expr.kind, expr.text, tuple(map(_without_places, expr.args)))


@cache
def _tree(template: str) -> Expr:
    (tree,) = read_formula(template, 0, variant_letters([template]))
    assert isinstance(tree, Expr)
    return _without_places(tree)


def filled(template: str, **values: Expr) -> Expr:
    """A formula, with trees in the place of some of its letters."""
    return rewritten(_tree(template), lambda e: values.get(e.text) if name_of(e) else None)


def conjuncts_of(statement: Expr) -> tuple[Expr, ...]:
    return statement.args if statement.kind == "all of" else (statement,)


def all_of(statements: Iterable[Expr | None]) -> Expr:
    parts = [part for statement in statements if statement for part in conjuncts_of(statement)]
    return parts[0] if len(parts) == 1 else spanning("all of", "", parts)


def negated(statement: Expr) -> Expr:
    return spanning("not", "", [statement])


def condition(kind: str, *parts: Expr, text: str = "") -> Expr:
    return spanning(kind, text, [EMPTY, *parts])


def under(conditions: Sequence[Expr], statement: Expr) -> Expr:
    """The first condition is the outermost."""
    for each in reversed(conditions):
        statement = spanning(each.kind, each.text, [statement, *each.args[1:]])
    return statement


def implication(cause: Expr, effect: Expr) -> Expr:
    return under([condition("if", cause)], effect)


def subject(formula: Expr) -> Expr:
    """What a formula names, or says where it lies or how it is drawn."""
    if formula.kind == "chain" and formula.args[1].text in ("∼", "!="):
        return subject_of(formula.args[0])
    if formula.kind == "chain" and DOTS in formula.args and formula.args[1].text[0] in "<>":
        return listed([e for e in formula.args[::2] if e == DOTS or scripts(e)[1]])
    if formula.kind == "chain" and len(formula.args) == 3 and not formula.args[0].letters:
        return subject_of(formula.args[2]) if formula.args[1].text in ("<", "<=") else EMPTY
    return subject_of(formula)


def head(side: Expr) -> Expr:
    """The f of f(x)."""
    return side.args[0] if side.kind == "factors" and subject(side) else side


def are_akin(first: Expr, second: Expr) -> bool:
    a, b = (heads.spelled(scripts(side)[0]).split("_")[0] for side in (first, second))
    return bool(a and b) and (a == b or any({a, b} <= set(family) for family in _FAMILIES))


def ranging(formula: Expr) -> Expr:
    """The letters that "for all" binds: x in |x| <= 1, i and j in 1 <= i < j <= n."""
    sides = formula.args[::2]
    if formula.args[1].text not in ("<", "<=", ">", ">=", "!=") or DOTS in sides:
        return subject(formula)
    sides = tuple(s.args[0] if s.text in ("| |", "‖ ‖") else s for s in map(_unscripted, sides))
    lone = [side for side in sides[1:-1] or sides if subject_of(side)]
    found = [member for side in (lone if len(sides) > 2 else lone[:1]) for member in items(side)]
    ends = (end for end in (sides[0], sides[-1]) if name_of(end) and end not in found)
    found += [end for end in ends if any(name_of(x) and are_akin(end, x) for x in found)]
    return listed(found) if found else EMPTY


def _unscripted(side: Expr) -> Expr:
    return scripts(side)[0] if scripts(side)[0].text == "‖ ‖" else side


def count_of(indices: Expr) -> Expr:
    """The n of [n] and of {1, ..., n}; or `EMPTY`."""
    members = items(indices.args[0]) if indices.kind == "bracket" else ()
    is_listed = indices.text == "\\{ \\}" and DOTS in members[:-1] and members[0].text == "1"
    return members[-1] if is_listed or (indices.text == "[ ]" and len(members) == 1) else EMPTY


def names(side: Expr) -> list[str]:
    return [name for member in items(side) if (name := heads.stem(member))]


def free_letters(expr: Expr) -> frozenset[str]:
    """Those that no quantifier binds, and no subscript of a sum or of a family."""
    if expr.kind == "for":
        return (free_letters(expr.args[0]) | expr.args[2].letters) - set(names(expr.args[1]))
    if name_of(expr):
        return expr.letters
    free = frozenset().union(*map(free_letters, expr.args))
    for part in (expr, *expr.args) if expr.kind in ("factors", "script") else ():
        base, below, _ = scripts(part)
        is_family = part is expr and base.text in ("( )", "\\{ \\}") and below.kind == "chain"
        if is_family or (part is not expr and heads.big_operator(part)):
            free -= heads.bound_letters(below)
    return free


def named(side: Expr, facts: Expr, how: str = "given") -> Expr:
    return spanning("named", how, [side, facts])


def lifted(terms: Sequence[Expr], statement: Callable[..., Expr], place: str = "before") -> Expr:
    """A statement about terms, under what their noun phrases bring in.

    As a subject, "a convex function" is any one; as an "object" of a claim, it would be some one.
    """
    conditions: list[Expr] = []

    def bare(expr: Expr) -> Expr | None:
        if expr.kind != "named":
            return None
        side, facts = rewritten(expr.args[0], bare), expr.args[1]
        if expr.text in ("given", "a"):
            conditions.append(
                condition("given", facts, text=place if expr.text == "a" else "before")
            )
        elif (index := scripts(side)[1]).text in _INDICES and facts == NOTHING:  # "each $X_i$"
            conditions.append(condition("for", index, facts, text=expr.text))
        else:
            conditions.append(condition("for", side, facts, text=expr.text))
        return side

    inner = statement(*(rewritten(term, bare) for term in terms))
    return under(conditions, inner)


def described(key: str, *values: Expr | None, of: Expr = SUBJECT) -> Expr:
    stated = [value or EMPTY for value in values]
    return lifted(stated, lambda *bare: spanning("described", key, [of, *bare]), "object")


def attribute(key: str, *values: Expr | None, of: Expr = SUBJECT) -> Expr:
    return spanning("of", key, [of, *(value or EMPTY for value in values)])


def _with_subject(description: Expr, side: Expr) -> Expr:
    return rewritten(description, lambda e: side if e.kind == "subject" else None)


def _of_each(description: Expr, side: Expr) -> Expr:
    pairs = [e for e in walk(description) if e.kind == "paired"]
    if not pairs or any(e.kind == "subject" for e in walk(side)):
        return _with_subject(description, side)
    if DOTS in items(side) or any(len(pair.args) != len(items(side)) for pair in pairs):
        raise Unreadable("it is not clear which of these goes with which", side)

    def chosen(place: int) -> Expr:
        return rewritten(description, lambda e: e.args[place] if e.kind == "paired" else None)

    if description.kind == "all of":
        return all_of(_of_each(part, side) for part in description.args)
    return all_of(_with_subject(chosen(n), member) for n, member in enumerate(items(side)))


def said_of(thing: Expr, description: Expr) -> Expr:
    return lifted([thing], lambda side: _of_each(description, side))
