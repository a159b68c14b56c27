"""The evidence that a letter of a paper is a number.

A letter with no known sort is taken to be real. Mostly that does no harm, but `u(x + h)`, `Tf` and
`|A + B|` mean something else if u is a function, T an operator and A a set. So these are read as
arithmetic only with some evidence. From the weakest, that is that the letter is "signed", as in
w ≥ 0; that it is "likely" one, since it is computed with; and that it is "certain", since the text
says so. Its use as a function speaks "against".
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from boundkit.notation.expr import Expr, items, name_of, scripts, unraised, walk
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.meaning.scripted_letters import is_capital
from boundkit.notation.meaning.vocabulary import (
    GROUPS,
    ORDER,
    Evidence,
    Topic,
    Vocabulary,
    arguments,
    factors_of,
    space,
    summands,
)
from boundkit.notation.tree import heads

_NUMERIC_QUALITIES = ("real", "integer", "constant")
_WITH_A_NUMBER = ("smooth", "lipschitz", "strongly_convex", "mean", "variance")
_TAKING_A_FUNCTION = ("nabla", "∇", "partial", "∂", "Delta", "supp", "osc", "div", "sup", "inf")
_OF_A_FUNCTION = ("function", "differentiable", "smooth", "lipschitz", "increasing", "decreasing")
_GROUP = r"(?:sub|semi)?groups?|monoids?"
_SIZED_THINGS = re.compile(
    rf"\b(?:{_GROUP}|(?:sub|hyper|di)?graphs?|trees?|(?:sub)?lattices?|ideals?|sets|progressions?"
    r"|(?:sum|co|sub)sets?|bod(?:y|ies)|polytopes?|cardinality|volume)\b"
)
_CONCATENATED = re.compile(
    rf"\b(?:{_GROUP}|(?<!other )(?<!in )words?|strings?|paths|walks|partitions|permutations?)\b"
)
_TOPICS: dict[Topic, re.Pattern[str]] = {
    "sizes": _SIZED_THINGS,
    "words": _CONCATENATED,
    "determinants": re.compile(r"\bdeterminant"),
    "wedges": re.compile(r"\b(?:exterior|wedge|forms|lattices?|boolean)\b"),
    "dot products": re.compile(r"\b(?:dot|scalar) product"),
}
_VARIABLES = frozenset("xyt")
_COUNTS = frozenset("kmntKNT")
_POINTS = frozenset("xyz")
_SHIFTS = ("tau", "iota")  # the small letters that are often operators
_WEIGHTS = ("w", "rho", "omega", "V", "W")
_SOLUTIONS = ("u", "v")
_FUNCTION_LETTERS = ("f", "g", "phi", "psi")
_MAY_HAVE_BOUNDARY_VALUES = (*_WEIGHTS, *_SOLUTIONS, *_FUNCTION_LETTERS)  # "u = 1 on the boundary"


def note_numbers(vocabulary: Vocabulary, nodes: Sequence[Expr]) -> None:
    """Record the best evidence for each letter. `nodes` has all the subtrees of a passage."""
    found: dict[str, Evidence] = {}
    for expr in nodes:
        found |= dict.fromkeys(_keys(vocabulary, _only_signed(vocabulary, expr)), "signed")
    for expr in nodes:
        found |= dict.fromkeys(_keys(vocabulary, _computed_with(vocabulary, expr)), "likely")
    for expr in nodes:
        found |= dict.fromkeys(_keys(vocabulary, _used_as_functions(expr)), "against")
    for expr in nodes:
        found |= dict.fromkeys(_keys(vocabulary, _stated(expr)), "certain")
        if expr.kind == "chain":
            found |= dict.fromkeys(_multiplied_out(vocabulary, expr), "certain")
    vocabulary.numbers = found


def topics(words: Iterable[str]) -> frozenset[Topic]:
    """What the words of a passage speak of, among the things that change the sense of a sign."""
    prose = " ".join(words)
    return frozenset(topic for topic, pattern in _TOPICS.items() if pattern.search(prose))


def operands(vocabulary: Vocabulary, term: Expr) -> Iterator[Expr]:
    """What the term is made of by arithmetic alone, without the factors that may be applied."""
    if term.kind == "operation" and term.text == "mul":
        factors = factors_of(term)
        parts = [a for a, b in itertools.pairwise(factors) if not may_apply(vocabulary, a, b)]
        parts.append(factors[-1])
    elif term.kind in ("operation", "frac") or (term.kind == "bracket" and term.text in GROUPS):
        parts = list(term.args)
    elif term.kind == "script" and term.args[2] and not vocabulary.key(term):
        parts = [unraised(term)]
    else:
        yield term
        return
    for part in parts:
        yield from operands(vocabulary, part)


def may_apply(vocabulary: Vocabulary, head: Expr, following: Expr) -> bool:
    """Whether two factors look like a function at its argument, or like an operator at its own."""
    letter = vocabulary.letter(head)
    if letter is None or following.spaced:
        return False
    base = scripts(following)[0]
    if base.kind == "bracket":
        return base.text in ("( )", "[ ]")
    operand = heads.spelled(base.args[0] if base.kind == "call" else base)
    if letter.name == "Delta":  # a power of a difference or of the Laplacian
        return bool(letter.power and operand) and operand not in _COUNTS
    is_function = operand in _SOLUTIONS or operand.split("_")[0] in _FUNCTION_LETTERS
    if letter.name.split("_")[0] in _SHIFTS:
        return is_function
    is_point = _is_a_point(following) and letter.name.lower() not in _POINTS
    return is_capital(letter.name) and (is_function or is_point)


def _keys(vocabulary: Vocabulary, exprs: Iterable[Expr]) -> Iterator[str]:
    return filter(None, map(vocabulary.key, exprs))


def _stated(expr: Expr) -> Sequence[Expr]:
    """The letters that words, a membership or a formula make numbers, and the variables of sums,
    derivatives and integrals between limits."""
    if expr.kind == "quality" and expr.text in _WITH_A_NUMBER:
        return expr.args[1:]
    if expr.kind == "quality" and expr.text in _NUMERIC_QUALITIES:
        return [subject for subject, _ in subjects(expr.args[0]) or ()]
    if expr.kind == "script" and heads.big_operator(expr) in ("sum", "product"):
        return [inner for limit in expr.args[1:] for inner in walk(limit) if _counts(limit)]
    if expr.kind == "derivative":
        return expr.args[1:2]
    if expr.kind == "big" and heads.big_operator(expr.args[0]) == "integral":
        return expr.args[2:] if scripts(expr.args[0])[2] else ()
    if expr.kind != "chain":
        return ()
    left, sign, right = expr.args[:3]
    if sign.text == "∈" and space(right) == ("real", ()):
        return [subject for subject, _ in subjects(left) or ()]
    is_value = right.kind in ("number", "frac", "root") and right.text != "0"
    varies = not _VARIABLES.isdisjoint(right.letters)  # u = 1/(1 + x^2) defines a function
    if sign.text not in ("=", ":=") or not is_value or varies:
        return ()
    return [member for member in items(left) if name_of(member) not in _MAY_HAVE_BOUNDARY_VALUES]


def _counts(limit: Expr) -> bool:
    """Whether a limit of a sum has only numbers in it, which `x ∈ A` has not."""
    return limit.kind != "chain" or limit.args[1].text in ("=", *ORDER)


def _computed_with(vocabulary: Vocabulary, expr: Expr) -> list[Expr]:
    """The operands that stand where only numbers and their functions do."""
    places: Sequence[Expr] = ()
    if expr.kind in ("frac", "root", "binom"):
        places = expr.args
    elif expr.kind == "script" and (letter := vocabulary.letter(expr)):
        places = [letter.power, *letter.indices]
    elif expr.kind == "script" and not heads.big_operator(expr):
        places = expr.args[2:]
    elif expr.kind == "call" and heads.elementary(expr.args[0]):
        places = arguments(expr)
    elif expr.kind == "chain":
        signed = _only_signed(vocabulary, expr)
        places = [side for side in _numeric_sides(vocabulary, expr) if side not in signed]
    elif expr.kind == "operation":
        places = _coefficients(expr)
    return [operand for place in places for operand in operands(vocabulary, place)]


def _coefficients(term: Expr) -> list[Expr]:
    """The A of Ax^2 and of Ax + B, which would make little sense of an operator."""
    if term.text == "mul":
        pairs = itertools.pairwise(factors_of(term))
        return [head for head, power in pairs if _is_a_point(unraised(power)) and scripts(power)[2]]
    products = [factors_of(summand) for summand in summands(term)]
    if not any(len(factors) == 1 and is_capital(name_of(factors[0]) or "") for factors in products):
        return []
    return [factors[-2] for factors in products if len(factors) > 1 and _is_a_point(factors[-1])]


def _is_a_point(factor: Expr) -> bool:
    """As x and x_t are."""
    base, _, above = scripts(factor)
    return base.kind == "letter" and base.text in _POINTS and not above


def _only_signed(vocabulary: Vocabulary, expr: Expr) -> list[Expr]:
    """The letters of bounds that are as often said of a function: h ≥ 0, and any on a weight."""
    if expr.kind != "chain":
        return []
    links = zip(expr.args[::2], expr.args[1::2], expr.args[2::2], strict=False)
    is_weak = any(s.text in ("<=", ">=") and "0" in (a.text, b.text) for a, s, b in links)
    letters = (side for side in _numeric_sides(vocabulary, expr) if vocabulary.key(side))
    return [side for side in letters if is_weak or vocabulary.key(side) in _WEIGHTS]


def _numeric_sides(vocabulary: Vocabulary, chain: Expr) -> list[Expr]:
    sides = [member for side in chain.args[::2] for member in items(side)]
    return sides if _compares_numbers(vocabulary, chain, sides) else []


def _compares_numbers(vocabulary: Vocabulary, chain: Expr, sides: Sequence[Expr]) -> bool:
    """Whether the sides must be numbers. H ≤ G is also said of groups, and C = A + 2B of sets."""
    signs = {sign.text for sign in chain.args[1::2]}
    parts = [operand for side in sides for operand in operands(vocabulary, side)]
    if not signs.isdisjoint(ORDER):
        return not all(is_capital(vocabulary.key(part) or "") for part in parts)
    return signs <= {"=", ":="} and any(map(_is_numeric, parts))


def _is_numeric(term: Expr) -> bool:
    if term.kind == "big":
        return heads.big_operator(term.args[0]) not in ("union", "intersection")
    if term.kind == "call":
        head, argument = term.args
        is_named = heads.spelled(head) in _FUNCTION_LETTERS
        return is_named or bool(heads.elementary(head) or heads.operator(head, argument))
    return term.kind in ("root", "binom") or term.text in ("| |", "‖ ‖", "⟨ ⟩")


def _used_as_functions(expr: Expr) -> Sequence[Expr]:
    """The letters that are declared as functions, or stand where a number would be pointless."""
    if expr.kind == "quality" and expr.text in _OF_A_FUNCTION:
        return items(expr.args[0])
    if expr.kind == "chain" and expr.args[1].text == ":":
        return items(expr.args[0])
    if expr.kind in ("call", "big") and heads.spelled(expr.args[0]) in _TAKING_A_FUNCTION:
        return expr.args[1:]
    if expr.kind == "big" and heads.big_operator(expr.args[0]) == "integral":
        return expr.args[1:2] if expr.args[1] != expr.args[2] else ()
    if expr.kind == "bracket" and expr.text == "‖ ‖":
        return expr.args if not is_capital(heads.spelled(expr.args[0])) else ()
    if expr.kind == "call":
        first, *others = arguments(expr)
        return expr.args[:1] if others or first.kind not in ("operation", "frac") else ()
    is_marked = expr.kind == "accent" and expr.text in ("Delta", "dot")
    return expr.args[:1] if is_marked or expr.kind == "derivative" else ()


def _multiplied_out(vocabulary: Vocabulary, chain: Expr) -> set[str]:
    """The letters that one formula has both before a bracket and as a plain term or factor.

    Nobody writes `a(b + c) = ab + ac` or `p(1 - p)` of a function.
    """
    before_a_bracket = {
        vocabulary.key(unraised(head))
        for product in walk(chain)
        for head, following in itertools.pairwise(factors_of(product))
        if scripts(following)[0].kind == "bracket" and may_apply(vocabulary, head, following)
    }
    if not before_a_bracket:
        return set()
    arithmetic = (expr for expr in walk(chain) if expr.kind in ("operation", "frac"))
    partial = {id(e.args[0]) for e in walk(chain) if e.kind == "operation" and e.text == "mul"}
    whole = (expr for expr in arithmetic if id(expr) not in partial or expr.text != "mul")
    plain = (operand for expr in whole for operand in operands(vocabulary, expr))
    return {key for key in _keys(vocabulary, plain) if key in before_a_bracket}
