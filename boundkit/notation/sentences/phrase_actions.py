"""The actions of `noun_phrases`: each makes a thing or a description, as a tree of `logic`."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from boundkit.notation.expr import (
    EMPTY,
    Expr,
    items,
    listed,
    name_of,
    relation,
    rewritten,
    scripts,
    spanning,
    walk,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.sentences import dictionary
from boundkit.notation.sentences.logic import (
    COUNTED,
    COUNTERS,
    NOTHING,
    POINTS,
    SUBJECT,
    all_of,
    are_akin,
    attribute,
    both,
    condition,
    conjuncts_of,
    described,
    filled,
    lifted,
    named,
    paired,
    ranging,
    said_of,
    subject,
    under,
)

_SERIAL = itertools.count()
_RISKS = frozenset(["alpha", "beta", "delta", "epsilon"])  # the usual letters for a small chance
_ORDER = ("<", "<=", ">", ">=")
# The usual letters for a thing that has a size, as opposed to a bound on one.
_MEASURABLE = frozenset("uvwxyz")


def alternatives(*statements: Expr) -> Expr:
    if any(each.kind in ("all of", "for", "if") for each in statements):
        raise Unreadable("it is not clear how far this 'or' reaches")
    return spanning("any of", "", statements)


def chance(statement: Expr) -> Expr:
    if any(e.kind == "described" and e.text in dictionary.NOUNS for e in walk(statement)):
        raise Unreadable("it is not clear of what this is the probability", statement)
    return filled(r"\mathbb{P}(S)", S=statement)


def either(first: Expr, second: Expr) -> Expr:
    """ "Positive or negative" is said of each thing by itself.

    In "not 0 or 1" and "less than a or b", the first words may cover both values, so these are
    refused.
    """
    reaches_on = first.text in dictionary.COMPARISONS.keys() - {"="} and second.text == "="
    if reaches_on or first.kind == "of none":
        raise Unreadable("it is not clear how far this 'or' reaches")
    return spanning("of each", "", [SUBJECT, _about_a_member(alternatives(first, second))])


def met(conditions: Expr) -> Expr:
    """ "Let $x$ be such that ..." says nothing of x unless the conditions have that letter.

    The key "shown" has this checked once the subject is known.
    """
    if any(e.kind in ("subject", "pronoun") for e in walk(conditions)):
        return conditions
    return both(
        described("shown", Expr("letters", " ".join(sorted(conditions.letters)))), conditions
    )


def unpaired() -> NoReturn:
    raise Unreadable("add 'respectively', if these go with their subjects in turn")


def two_pairs(first: Expr, a: Expr, b: Expr, second: Expr, c: Expr, d: Expr) -> Expr:
    """As in "with means $a$ and $b$ and variances $c$ and $d$, respectively"."""
    pairs = (first, paired(a, b)), (second, paired(c, d))
    return all_of(said_of(each, described("=", values)) for each, values in pairs)


def extreme_eigenvalues(least: Expr, largest: Expr) -> Expr:
    ends = (r"\lambda_{\min}(S)", least), (r"\lambda_{\max}(S)", largest)
    return all_of(described("=", value, of=filled(term, S=SUBJECT)) for term, value in ends)


def name(formula: Expr) -> Expr:
    """The thing that a formula names: "$x > 0$" is x, of which that relation is said."""
    return named(subject(formula), formula) if formula.kind == "chain" else formula


def family(member: Expr, within: Expr) -> Expr:
    """ "$X_i$, $i = 1, ..., n$" is the sequence (X_i) over that range."""
    if scripts(member)[1] != ranging(within):
        raise Unreadable("it is not clear of what this is the range", within)
    return spanning("script", "", [spanning("bracket", "( )", [member]), within, EMPTY])


def unnamed(count: int, kind: Expr, description: Expr | None) -> Expr:
    """As in "every convex function". `abbreviations.lettered` gives such things their letters."""
    side = listed([Expr("unnamed", str(next(_SERIAL))) for _ in range(count)])
    return quantified("all", modified(of_kind(kind, side), description))


def side_of(thing: Expr) -> Expr:
    return thing.args[0] if thing.kind == "named" else thing


def facts_of(thing: Expr) -> Expr:
    return thing.args[1] if thing.kind == "named" else NOTHING


def name_list(first: Expr, rest: Sequence[Expr]) -> Expr:
    """Several names as one thing."""
    things = [first, *map(name, rest)]
    if rest and first.kind != "named":
        *middle, last = rest
        is_membership = last.kind == "chain" and last.args[1].text in ("∈", ":")
        if is_membership and all(e.kind != "chain" for e in middle):
            return name(shared(listed([first, *middle]), last))
    side = listed([member for thing in things for member in items(side_of(thing))])
    facts = all_of(map(facts_of, things))
    return side if facts == NOTHING else named(side, facts)


def shared(others: Expr, chain: Expr) -> Expr:
    """In "$x$ and $y \\in C$", both lie there."""
    if chain.kind != "chain" or subject(chain) != chain.args[0]:
        raise Unreadable("it is not clear what is said of this", others)
    return chain.with_args(listed([*items(others), *items(chain.args[0])]), *chain.args[1:])


def all_ordered(chain: Expr) -> Expr:
    """In "let $a < b$ be integers", both are."""
    return named(listed([e for e in chain.args[::2] if name_of(e)]), chain)


def of_plural_kind(kind: Expr, thing: Expr) -> Expr:
    """In "integers $k \\le n$" both are, and in "integers $n \\ge x$" only the first."""
    said, chain = of_kind(kind, thing), facts_of(thing)
    if chain.kind != "chain" or chain.args[1].text not in _ORDER or not name_of(side_of(thing)):
        return said
    ends = (e for e in chain.args[::2] if name_of(e) and e != side_of(thing))
    akin = [
        e for e in ends if are_akin(e, side_of(thing)) or {e.text, side_of(thing).text} <= COUNTERS
    ]
    return named(side_of(said), both(facts_of(said), *(said_of(e, kind) for e in akin)))


def of_kind(kind: Expr, thing: Expr) -> Expr:
    return named(side_of(thing), both(said_of(side_of(thing), kind), facts_of(thing)))


def modified(thing: Expr, description: Expr | None) -> Expr:
    """A thing, with the phrases that follow its name."""
    if not description:
        return thing
    side, facts = side_of(thing), facts_of(thing)
    parts = conjuncts_of(description)
    if parts and parts[0].kind == "on":  # in "a convex function $f$ on $S$", it limits "convex"
        kinds = [e for e in conjuncts_of(facts) if e.kind == "described" and e.args[0] == side]
        facts = all_of(e for e in conjuncts_of(facts) if e not in kinds)
        description = in_turn(*(e.with_args(SUBJECT, *e.args[1:]) for e in kinds), description)
    return named(side, both(facts, said_of(side, description)))


def bounded(formula: Expr, description: Expr | None = None) -> Expr:
    r"""The letters that a relation ranges, as a thing: x in "for $|x| \le 1$"."""
    return modified(named(ranging(formula), formula), description)


def quantified(how: str, thing: Expr) -> Expr:
    return named(side_of(thing), facts_of(thing), how)


def mapping(arrow: Expr) -> Expr:
    if not (letter := name_of(arrow.args[0])):
        raise Unreadable("this function is not in the notation", arrow)
    return spanning("mapping", letter, [arrow.args[2]])


def integral(body: Expr, ends: Expr) -> Expr:
    variables = (body.letters & POINTS) - ends.letters
    if len(variables) != 1:
        raise Unreadable("say in which letter this is integrated", body)
    low, high = items(ends)
    x = Expr("letter", min(variables))
    return filled(r"\int_{A}^{B} (S) \, d x", S=body, A=low, B=high, x=x)


def plain_chance(statement: Expr) -> Expr:
    if any(e.kind == "given" for e in walk(statement)):
        raise Unreadable("write this probability as P(...), or as P(... | ...)", statement)
    return chance(statement)


def exact_chance(equal: Expr) -> Expr:
    """A bound that holds "with probability 1 - δ" most often holds with at least that."""
    if equal.letters & _RISKS and any(e.is_sign("-") for e in walk(equal)):
        raise Unreadable("say whether this probability is `exactly` or `at least` that", equal)
    return equal


def attribute_of(what: Expr, called: Expr | None, owner: Expr, region: Expr | None = None) -> Expr:
    """In "its mean $m$" the letter is defined, and in "their product $AB$" the formula says all."""
    term = what.with_args(spanning("on", "", [owner, region]) if region else owner, *what.args[1:])
    if not called:
        return term
    if not subject(side_of(called)):
        return called
    return named(
        side_of(called), both(facts_of(called), said_of(side_of(called), described("=", term)))
    )


def owning(role: str, value: Expr, *more: Expr | None) -> Expr:
    """That f has a minimiser x says that x is a minimiser of f."""
    return lifted(
        [quantified("a", value)], lambda x: described(role, SUBJECT, *more, of=x), "object"
    )


def measured(comparison: Expr, size: Expr) -> Expr:
    """In "larger than $y$ in norm" both are measured, and in "at most $M$ in norm" only one."""
    other = comparison.args[1] if comparison.kind == "described" else EMPTY
    # "At most $b$" gives a bound, but "less than $b$" may compare two numbers.
    is_compared = other.text in ("a", "b") and comparison.text in ("<", ">")
    if other.text in _MEASURABLE or is_compared:
        comparison = comparison.with_args(SUBJECT, size.with_args(other))
    return said_of(size, comparison)


def glossed(definition: Expr, things: Sequence[Expr | None], more: Expr | None) -> Expr:
    """As in "let $r = b - Ax$ be the residual of a vector $x$".

    The formula says all that holds of r. Its name only brings in `things`, here the vector x.
    """
    others = (said_of(thing, NOTHING) for thing in things if thing)
    return both(definition, *others, more and said_of(subject(definition), more))


def solution(problem: Expr) -> Expr:
    r"""That the subject solves a problem such as \min_{x \in C} f(x)."""
    head, *body = problem.args
    head = head.with_args(Expr("word", r"\argmin"), *head.args[1:])
    return relation(SUBJECT, "∈", problem.with_args(head, *body))


def summing(description: Expr) -> Expr:
    return said_of(attribute(dictionary.SUM), description)


def of_some(description: Expr) -> Expr:
    return spanning("of some", "", [SUBJECT, _about_a_member(description)])


def not_all(description: Expr) -> Expr:
    return spanning("not all", "", [SUBJECT, _about_a_member(description)])


def denied(description: Expr, word: str = "not") -> Expr:
    """ "Not positive" is denied of each thing by itself, and "not independent" of them together."""
    return spanning("of none", word, [SUBJECT, _about_a_member(description)])


def _about_a_member(description: Expr) -> Expr:
    if any(e.kind in COUNTED or (e.kind, e.text) == ("for", "all") for e in walk(description)):
        raise Unreadable("it is not clear how far the words `not`, `or` or `one of` reach here")
    return rewritten(description, lambda e: Expr("member") if e == SUBJECT else None)


def in_turn(*descriptions: Expr | None) -> Expr:
    """Descriptions in a row. Each "on $S$" limits those before it, back to the last such phrase."""
    done: list[Expr] = []
    pending: list[Expr] = []
    for part in conjuncts_of(all_of(descriptions)):
        # With nothing pending, what it limits stands before the name: see `modified`.
        is_limit = part.kind == "on" and pending
        if is_limit and all(each.kind in ("described", "given") for each in pending):
            done.append(lifted([part], partial(_on, pending)))
            pending = []
        else:
            pending.append(part)
    return all_of([*done, *pending])


def _on(descriptions: Sequence[Expr], on: Expr) -> Expr:
    return rewritten(all_of(descriptions), lambda e: on if e == SUBJECT else None)


def granted(fact: Expr) -> Expr:
    """A description that says nothing of its subject, and takes a fact for granted."""
    return under([condition("given", fact)], NOTHING)
