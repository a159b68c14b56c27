"""The actions of the grammar that decide how far a word reaches, or refuse where it is unclear."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, NoReturn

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
from boundkit.notation.meaning.statements import free_indices
from boundkit.notation.prose.clauses import defines
from boundkit.notation.sentences import dictionary
from boundkit.notation.sentences.logic import (
    COUNTED,
    COUNTERS,
    EXISTENTIAL,
    NOTHING,
    POINTS,
    SUBJECT,
    all_of,
    are_akin,
    attribute,
    condition,
    conjuncts_of,
    described,
    filled,
    free_letters,
    implication,
    lifted,
    named,
    names,
    negated,
    ranging,
    said_of,
    subject,
    under,
)
from boundkit.notation.tree import heads
from boundkit.notation.tree.lists import is_range

_SERIAL = itertools.count()
_RISKS = frozenset(["alpha", "beta", "delta", "epsilon"])
_ORDER = ("<", "<=", ">", ">=")
_ONE_VALUE = (dictionary.CONSTANT, dictionary.FIXED, dictionary.GIVEN)
_CASES = "join these with 'or' if they are cases, and else in one chain"
SECOND_CLAIM = "expected hypotheses, and then one chain of relations, or several joined by 'and'"


def both(*statements: Expr | None) -> Expr:
    return all_of(statements)


def joined(first: Expr, rest: Sequence[Expr]) -> Expr:
    return all_of([first, *rest])


def alternatives(*statements: Expr) -> Expr:
    if any(each.kind in ("all of", "for", "if") for each in statements):
        raise Unreadable("it is not clear how far this 'or' reaches")
    return spanning("any of", "", statements)


def either(first: Expr, second: Expr) -> Expr:
    """Of each thing by itself. In "not 0 or 1" and "less than a or b", the words reach on."""
    reaches_on = first.text in dictionary.COMPARISONS.keys() - {"="} and second.text == "="
    if reaches_on or first.kind == "of none":
        raise Unreadable("it is not clear how far this 'or' reaches")
    return spanning("of each", "", [SUBJECT, _about_a_member(alternatives(first, second))])


def met(conditions: Expr) -> Expr:
    """That a thing meets conditions says nothing of it, unless they show its letter."""
    if any(e.kind in ("subject", "pronoun") for e in walk(conditions)):
        return conditions
    return both(
        described("shown", Expr("letters", " ".join(sorted(conditions.letters)))), conditions
    )


def refuse_cases(conditions: Expr) -> None:
    """In "except at x = 0 and x = 1" and "for x < 0 and x > 1", these are two cases."""
    ranges = [e for e in conjuncts_of(conditions) if is_range(e) and subject(e)]
    for first, second in itertools.combinations(ranges, 2):
        signs = first.args[1].text[0] + second.args[1].text[0]
        is_interval = first.args[0] != second.args[0] and len(first.args) == 3
        if subject(first) == subject(second) and signs in ("==", "∈∈", "<>", "<<"):
            if not is_interval and (signs != "<<" or len(first.args) > 3):
                raise Unreadable(_CASES, second)


def exception(case: Expr) -> list[Expr]:
    refuse_cases(case)
    return [condition("if", negated(case))]


def paired(*values: Expr) -> Expr:
    return spanning("paired", "", values)


def unpaired() -> NoReturn:
    raise Unreadable("add 'respectively', if these go with their subjects in turn")


def two_pairs(first: Expr, a: Expr, b: Expr, second: Expr, c: Expr, d: Expr) -> Expr:
    pairs = (first, paired(a, b)), (second, paired(c, d))
    return all_of(said_of(each, described("=", values)) for each, values in pairs)


def extreme_eigenvalues(least: Expr, largest: Expr) -> Expr:
    ends = (r"\lambda_{\min}(S)", least), (r"\lambda_{\max}(S)", largest)
    return all_of(described("=", value, of=filled(term, S=SUBJECT)) for term, value in ends)


def name(formula: Expr) -> Expr:
    return named(subject(formula), formula) if formula.kind == "chain" else formula


def family(member: Expr, within: Expr) -> Expr:
    """X_i, i = 1, ..., n."""
    if scripts(member)[1] != ranging(within):
        raise Unreadable("it is not clear of what this is the range", within)
    return spanning("script", "", [spanning("bracket", "( )", [member]), within, EMPTY])


def unnamed(count: int, kind: Expr, description: Expr | None) -> Expr:
    """Things that get their letters later."""
    side = listed([Expr("unnamed", str(next(_SERIAL))) for _ in range(count)])
    return quantified("all", modified(of_kind(kind, side), description))


def _side(thing: Expr) -> Expr:
    return thing.args[0] if thing.kind == "named" else thing


def _facts(thing: Expr) -> Expr:
    return thing.args[1] if thing.kind == "named" else NOTHING


def name_list(first: Expr, rest: Sequence[Expr]) -> Expr:
    things = [first, *map(name, rest)]
    if rest and first.kind != "named" and rest[-1].kind == "chain":
        if rest[-1].args[1].text in ("∈", ":") and all(e.kind != "chain" for e in rest[:-1]):
            return name(shared(listed([first, *rest[:-1]]), rest[-1]))
    side = listed([member for thing in things for member in items(_side(thing))])
    facts = all_of(map(_facts, things))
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
    said, chain = of_kind(kind, thing), _facts(thing)
    if chain.kind != "chain" or chain.args[1].text not in _ORDER or not name_of(_side(thing)):
        return said
    ends = (e for e in chain.args[::2] if name_of(e) and e != _side(thing))
    akin = [e for e in ends if are_akin(e, _side(thing)) or {e.text, _side(thing).text} <= COUNTERS]
    return named(_side(said), both(_facts(said), *(said_of(e, kind) for e in akin)))


def of_kind(kind: Expr, thing: Expr) -> Expr:
    return named(_side(thing), both(said_of(_side(thing), kind), _facts(thing)))


def modified(thing: Expr, description: Expr | None) -> Expr:
    if not description:
        return thing
    side, facts = _side(thing), _facts(thing)
    if (first := conjuncts_of(description)[:1]) and first[0].kind == "on":  # of the words before it
        kinds = [e for e in conjuncts_of(facts) if e.kind == "described" and e.args[0] == side]
        facts = all_of(e for e in conjuncts_of(facts) if e not in kinds)
        description = in_turn(*(e.with_args(SUBJECT, *e.args[1:]) for e in kinds), description)
    return named(side, both(facts, said_of(side, description)))


def bounded(formula: Expr, description: Expr | None = None) -> Expr:
    return modified(named(ranging(formula), formula), description)


def quantified(how: str, thing: Expr) -> Expr:
    return named(_side(thing), _facts(thing), how)


def mapping(arrow: Expr) -> Expr:
    if not (letter := name_of(arrow.args[0])):
        raise Unreadable("this function is not in the notation", arrow)
    return spanning("mapping", letter, [arrow.args[2]])


def limit(body: Expr, tends: Expr) -> Expr:
    head = spanning("script", "", [Expr("word", r"\lim"), tends, EMPTY])
    return spanning("big", "", [head, body])


def integral(body: Expr, ends: Expr) -> Expr:
    if len(variables := body.letters & POINTS - ends.letters) != 1:
        raise Unreadable("say in which letter this is integrated", body)
    low, high = items(ends)
    x = Expr("letter", min(variables))
    return filled(r"\int_{A}^{B} (S) \, d x", S=body, A=low, B=high, x=x)


def chance(statement: Expr) -> Expr:
    if any(e.kind == "described" and e.text in dictionary.NOUNS for e in walk(statement)):
        raise Unreadable("it is not clear of what this is the probability", statement)
    return filled(r"\mathbb{P}(S)", S=statement)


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
    if not subject(_side(called)):
        return called
    return named(_side(called), both(_facts(called), said_of(_side(called), described("=", term))))


def owning(role: str, value: Expr, *more: Expr | None) -> Expr:
    """That f has a minimiser x says that x is a minimiser of f."""
    return lifted(
        [quantified("a", value)], lambda x: described(role, SUBJECT, *more, of=x), "object"
    )


def measured(comparison: Expr, size: Expr) -> Expr:
    """In "larger than $y$ in norm" both are measured, and in "at most $M$ in norm" only one."""
    other = comparison.args[1] if comparison.kind == "described" else EMPTY
    if other.text in POINTS - {"t"} | set("vw" + "ab" * (comparison.text in "<>")):
        comparison = comparison.with_args(SUBJECT, size.with_args(other))
    return said_of(size, comparison)


def glossed(definition: Expr, things: Sequence[Expr | None], more: Expr | None) -> Expr:
    """A formula says all of the letter that it defines, and its name may bring in others."""
    others = (said_of(thing, NOTHING) for thing in things if thing)
    return both(definition, *others, more and said_of(subject(definition), more))


def solution(problem: Expr) -> Expr:
    """Of \\min_{x \\in C} f(x)."""
    head, *body = problem.args
    head = head.with_args(Expr("word", r"\argmin"), *head.args[1:])
    return relation(SUBJECT, "∈", problem.with_args(head, *body))


def summing(description: Expr) -> Expr:
    return said_of(attribute("sum | total"), description)


def of_some(description: Expr) -> Expr:
    return spanning("of some", "", [SUBJECT, _about_a_member(description)])


def not_all(description: Expr) -> Expr:
    return spanning("not all", "", [SUBJECT, _about_a_member(description)])


def denied(description: Expr, word: str = "not") -> Expr:
    """Of each thing by itself, unless the words are about them all."""
    return spanning("of none", word, [SUBJECT, _about_a_member(description)])


def _about_a_member(description: Expr) -> Expr:
    if any(e.kind in COUNTED or (e.kind, e.text) == ("for", "all") for e in walk(description)):
        raise Unreadable("it is not clear how far the words `not`, `or` or `one of` reach here")
    return rewritten(description, lambda e: Expr("member") if e == SUBJECT else None)


def in_turn(*descriptions: Expr | None) -> Expr:
    """ "On $S$" limits the descriptions before it, back to the last such phrase."""
    done: list[Expr] = []
    pending: list[Expr] = []
    for part in conjuncts_of(all_of(descriptions)):
        is_limit = part.kind == "on" and pending  # else what it limits is still to be put before it
        if is_limit and all(each.kind in ("described", "given") for each in pending):
            done.append(lifted([part], partial(_on, pending)))
            pending = []
        else:
            pending.append(part)
    return all_of([*done, *pending])


def _on(descriptions: Sequence[Expr], on: Expr) -> Expr:
    return rewritten(all_of(descriptions), lambda e: on if e == SUBJECT else None)


def ranges(*found: tuple[str, Expr]) -> list[Expr]:
    conditions, last = [], ""
    refuse_cases(all_of(_facts(thing) for _, thing in found))
    for word, thing in found:
        last = last if word == "and" and last in ("some", "given") else word
        if last == "given" or (last == "bare" and any(e.text in _ONE_VALUE for e in walk(thing))):
            conditions.append(condition("given", _facts(thing), text="for"))
        else:
            chains = (e for e in conjuncts_of(_facts(thing)) if e.kind == "chain")
            own = next((e for e in chains if subject(e) == _side(thing)), EMPTY)
            side = (own and ranging(own)) or _side(thing)
            conditions.append(condition("for", side, _facts(thing), text=last))
    return conditions


def after_steps(count: Expr) -> list[Expr]:
    return [condition("given", filled(r"S \in \mathbb{N}_0", S=count), text="for")]


def granted(fact: Expr) -> Expr:
    return under([condition("given", fact)], NOTHING)


def existence(thing: Expr) -> Expr:
    *facts, last = conjuncts_of(_facts(thing)) or [NOTHING]
    return under([condition("for", _side(thing), all_of(facts), text="exists")], last)


def absence(thing: Expr) -> Expr:
    """The last thing that is said of it is denied, and the rest is its range."""
    *facts, last = conjuncts_of(_facts(thing)) or [NOTHING]
    return under([condition("for", _side(thing), all_of(facts), text="all")], negated(last))


def unsolvable(formula: Expr) -> Expr:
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
    """Before its statement, a bare "for" is of all values."""
    stated = (
        spanning("for", "all", e.args) if e.kind == "for" and e.text in ("bare", "and") else e
        for e in conditions
    )
    return _limited(statement, list(stated))


def led_supposition(conditions: Sequence[Expr], part: tuple[str, Expr]) -> tuple[str, Expr]:
    """In "for $x > 0$, let $y = 1/x$", the x is one number; in "let $f(x) = 1/x$" it is any."""
    defined = [subject(e) for e in walk(part[1]) if defines(e)]
    shown = frozenset().union(*(side.letters for side in defined if not name_of(side)))
    kept = (
        condition("given", e.args[2], text="before")
        if e.kind == "for" and defined and shown.isdisjoint(names(e.args[1]))
        else e
        for e in conditions
    )
    return part[0], led(list(kept), part[1])


def _reaches_back(phrase: Sequence[Expr], earlier: Limited) -> bool:
    """As "for all i" does in "a_i > 0 and b_i > 0 for all i"."""
    bound = {letter for e in phrase if e.kind == "for" for letter in names(e.args[1])}
    if any(e.kind != "given" for each in earlier.phrases for e in each):
        return False
    if any(e.kind == "as" for e in phrase):
        return any(e.is_sign("→", "∼") or e.text == "O" for e in walk(earlier.statement))
    formulas = [e for e in walk(earlier.statement) if e.kind == "chain"]
    if any(bound.intersection(names(subject(e))) for e in formulas):
        return False
    shown = [subject(e) for e in formulas if defines(e)] or [earlier.statement]
    return all(bound & free_letters(e) for e in shown)


def conjunction(*parts: Limited) -> Expr:
    done: list[tuple[Limited, Expr]] = []
    for part in parts:
        givens = [e for phrase in part.phrases for e in phrase if (e.kind, e.text) == ("given", "")]
        statement = under(givens[::-1], part.statement)
        if done and any(e.kind == "likely" for phrase in part.phrases for e in phrase):
            if done[-1][1].kind == "chain" and any(map(str.isupper, names(subject(done[-1][1])))):
                raise Unreadable("it is not clear whether this probability is of both", statement)
        for phrase in part.phrases:
            while done and _reaches_back(phrase, done[-1][0]):
                statement = both(done.pop()[1], statement)
            statement = _limited(statement, [e for e in phrase if e not in givens])
        done.append((part, statement))
    return all_of(statement for _, statement in done)


def claims(*parts: Limited) -> Expr:
    """A range after a claim may be meant as a condition, and a condition may be of both claims."""
    for before, part in itertools.pairwise(parts):
        if is_range(part.statement) and not part.phrases and not is_range(before.statement):
            raise Unreadable("this can be a condition or a second claim", part.statement)
        kinds = [{e.kind for phrase in each.phrases for e in phrase} for each in (before, part)]
        if "if" in kinds[0] and not part.phrases:
            raise Unreadable("this can be a condition or a second claim", part.statement)
        if kinds[1] & {"if", "likely"} and not kinds[0] - {"given"}:
            raise Unreadable(
                "it is not clear whether the condition after this is of both claims", part.statement
            )
    for part in parts:
        for e in (e for phrase in part.phrases for e in phrase if e.text == "and"):
            if part.statement.letters.isdisjoint(names(e.args[1])):
                raise Unreadable("this can be a condition or a second claim", e.args[2])
        if is_range(part.statement) and part.phrases[:1] and part.phrases[0][:1]:
            if part.phrases[0][0].text == "comma":
                raise Unreadable("this can be a condition or a second claim", part.phrases[0][0])
    return conjunction(*parts)


def _outer_ranges(side: Expr, other: Expr) -> tuple[list[Expr], Expr]:
    """In "A iff B for all x", or "A iff B if x > 0", the x is of both sides if A has it too."""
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
    if trailing and cause.kind == "all of" and any(e.kind == "if" for e in cause.args):
        raise Unreadable("it is not clear where this condition ends", cause)
    is_open = trailing and cause.kind == "for"
    outer, cause = _outer_ranges(cause, effect) if is_open else ([], cause)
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
    if summed := sorted(indices & other.letters - free_letters(other)):
        raise Unreadable(f"say whether this is for all {summed[0]}, or for some", side)


def equivalence(left: Expr, right: Expr) -> Expr:
    _refuse_a_free_index(left, right)
    _refuse_a_free_index(right, left)
    outer, right = _outer_ranges(right, left)
    return under(outer, both(implication(left, right), implication(right, left)))


def with_equality(statement: Expr, case: tuple[str, Expr]) -> Expr:
    """Of a chain, that its two ends are equal."""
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
    return both(statement, sufficient, None if word == "if" else implication(equal, when))
