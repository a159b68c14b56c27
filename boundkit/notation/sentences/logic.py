"""What a sentence says, as a tree. It adds these kinds to those of `Expr`.

| kind | text | args |
| --- | --- | --- |
| all of, any of, not | | statements |
| for | its quantifier, as below | a statement, the letters, what is said of them |
| if | | a statement, and its condition |
| given | its place, as below | a statement, and what it takes for granted |
| entrywise | | a relation between vectors |
| topic | | a relation that follows such words as "the error satisfies" |
| as, uniformly, throughout | | a statement; what tends to what, a range, or a set |
| described | a key of the dictionary | what is described, and the values among the words |
| of | a key of the dictionary | the thing that has this attribute, and any values |
| on | | a function, and a set |
| named | a quantifier, or "given" or "a" | a term, and what its noun phrase says of it |
| of each, of some, of none, not all | "not" or "never" | things, and what is said of a member |
| paired | | one for each subject, "respectively" |
| pronoun | it, its, their, or interval | |

| quantifier | as in |
| --- | --- |
| all, some, exists | "for all $x$", "for some $x$", "there is an $x$" |
| bare | "for $x > 0$" |
| and, comma | the range of y in "for all $x$ and $y > 0$", and in "$f(y) > 0$, $y > 0$" |
| made | none was typed: the reader supplied it, as for "$f$ is positive" |

| place | of what is taken for granted |
| --- | --- |
| before | in the subject: "the integer $n$ is ..." |
| object | after the verb, with "a": "... is at most a constant $C$" |
| for | in a range: "for a constant $c$" |
| (no text) | after the statement: "..., where $c > 0$" |

A *thing* is a term or a list of terms, which may be `named`. A *side* is a thing with no `named`
left in it. A *description* is a statement about `SUBJECT`. A *condition* is a `for`, `if` or the
like that is not yet put on its statement, and has `EMPTY` in that place.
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
from boundkit.notation.prose.clauses import defines
from boundkit.notation.prose.qualities import subject_of
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import read_formula, variant_letters

SUBJECT = Expr("subject")
NOTHING = Expr("all of")  # the statement that says nothing
EXISTENTIAL = ("some", "exists")
POINTS = frozenset("xyztu")  # the usual letters for the argument of a function
FIXED_POINTS = frozenset("abc")  # and for one particular argument
COUNTED = ("of each", "of some", "of none", "not all")
COUNTERS = frozenset("ijklmnN")  # the usual letters for an integer
INDICES = frozenset("ijkt")  # and for the index of a sequence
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


def bottom_up(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The tree with `change` applied to each node, the innermost first."""
    if expr.args:
        expr = expr.with_args(*(bottom_up(arg, change) for arg in expr.args))
    return change(expr)


def conjuncts_of(statement: Expr) -> tuple[Expr, ...]:
    return statement.args if statement.kind == "all of" else (statement,)


def all_of(statements: Iterable[Expr | None]) -> Expr:
    parts = [part for statement in statements if statement for part in conjuncts_of(statement)]
    return parts[0] if len(parts) == 1 else spanning("all of", "", parts)


def both(*statements: Expr | None) -> Expr:
    return all_of(statements)


def joined(first: Expr, rest: Sequence[Expr]) -> Expr:
    return all_of([first, *rest])


def paired(*values: Expr) -> Expr:
    return spanning("paired", "", values)


def limit(body: Expr, tends: Expr) -> Expr:
    """The term for the limit of `body`; `tends` is a relation such as n → ∞."""
    head = spanning("script", "", [Expr("word", r"\lim"), tends, EMPTY])
    return spanning("big", "", [head, body])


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
    """Whether by custom their letters stand for things of one sort, as x and y do."""
    a, b = (heads.spelled(scripts(side)[0]).split("_")[0] for side in (first, second))
    return bool(a and b) and (a == b or any({a, b} <= set(family) for family in _FAMILIES))


def ranging(formula: Expr) -> Expr:
    """The letters that "for all" binds: x in |x| <= 1, i and j in 1 <= i < j <= n."""
    if formula.args[1].text not in ("<", "<=", ">", ">=", "!=") or DOTS in formula.args[::2]:
        return subject(formula)
    sides = [_without_bars(side) for side in formula.args[::2]]
    if len(sides) == 2:
        named_sides = [side for side in sides if subject_of(side)][:1]
    else:
        named_sides = [side for side in sides[1:-1] if subject_of(side)]
    found = [member for side in named_sides for member in items(side)]
    for end in (sides[0], sides[-1]):
        if name_of(end) and end not in found:
            if any(name_of(letter) and are_akin(end, letter) for letter in found):
                found.append(end)
    return listed(found) if found else EMPTY


def _without_bars(side: Expr) -> Expr:
    """The x of |x|, ‖x‖ and ‖x‖_2."""
    if scripts(side)[0].text == "‖ ‖":
        side = scripts(side)[0]
    return side.args[0] if side.text in ("| |", "‖ ‖") else side


def count_of(indices: Expr) -> Expr:
    """The n of [n] and of {1, ..., n}; or `EMPTY`."""
    members = items(indices.args[0]) if indices.kind == "bracket" else ()
    is_listed = indices.text == "\\{ \\}" and DOTS in members[:-1] and members[0].text == "1"
    return members[-1] if is_listed or (indices.text == "[ ]" and len(members) == 1) else EMPTY


def names(side: Expr) -> list[str]:
    """The stems of its members: "x" for x, and "a_" for a_i."""
    return [name for member in items(side) if (name := heads.stem(member))]


def free_letters(expr: Expr) -> frozenset[str]:
    """Those that no quantifier binds, and no subscript of a sum or of a family."""
    if expr.kind == "for":
        return (free_letters(expr.args[0]) | expr.args[2].letters) - set(names(expr.args[1]))
    if name_of(expr):
        return expr.letters
    free = frozenset().union(*map(free_letters, expr.args))
    if expr.kind not in ("factors", "script"):
        return free
    for part in (expr, *expr.args):
        base, below, _ = scripts(part)
        is_family = part is expr and base.text in ("( )", "\\{ \\}") and below.kind == "chain"
        if is_family or (part is not expr and heads.big_operator(part)):
            free -= heads.bound_letters(below)
    return free


def named(side: Expr, facts: Expr, how: str = "given") -> Expr:
    return spanning("named", how, [side, facts])


def lifted(terms: Sequence[Expr], statement: Callable[..., Expr], place: str = "before") -> Expr:
    """A statement about terms, under the conditions that their noun phrases bring in.

    "Every convex function f is ..." becomes "for all f that are convex, f is ...". `place` says
    where the terms stand in the sentence. As a subject, "a convex function" is any one; as an
    object in a claim, it would be some one.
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
        elif (index := scripts(side)[1]).text in INDICES and facts == NOTHING:  # "each $X_i$"
            conditions.append(condition("for", index, facts, text=expr.text))
        else:
            conditions.append(condition("for", side, facts, text=expr.text))
        return side

    inner = statement(*(rewritten(term, bare) for term in terms))
    return under(conditions, inner)


def described(key: str, *values: Expr | None, of: Expr = SUBJECT) -> Expr:
    """That a thing has the property under this key of the dictionary."""
    stated = [value or EMPTY for value in values]
    return lifted(stated, lambda *bare: spanning("described", key, [of, *bare]), "object")


def attribute(key: str, *values: Expr | None, of: Expr = SUBJECT) -> Expr:
    """The term for an attribute of a thing, such as its trace."""
    return spanning("of", key, [of, *(value or EMPTY for value in values)])


def _with_subject(description: Expr, side: Expr) -> Expr:
    def change(expr: Expr) -> Expr | None:
        if expr.kind == "subject":
            return side
        if defines(expr) and expr.args[0].kind == "factors":
            call, *rest = expr.args
            if side.letters and set(items(call.args[1].args[0])) <= set(items(side)):
                # "A point c with f(c) = g(c)" gives one value of f. Brackets define nothing.
                return expr.with_args(spanning("bracket", "( )", [call]), *rest)
        return None

    return rewritten(description, change)


def _of_each(description: Expr, side: Expr) -> Expr:
    """The description with its subject filled in. What is `paired` goes to each member in turn."""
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
