"""Terms, propositions and goals as one would write them by hand.

A term may be written as another that has the same value wherever the first is defined.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.context import Context, context
from boundkit.kernel.errors import OutOfTime, Rejected, time_limit
from boundkit.kernel.field import Ratio
from boundkit.kernel.goals import SIGNS, Goal, Prop, ordered
from boundkit.kernel.laws import Algebra
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import ONE, ZERO, Term, app, num
from boundkit.search.forms import factor, has_binder, smaller

Weighted = dict[Term, Fraction | int]  # factors and their exponents
HALF = Fraction(1, 2)
MIRROR = {">": "<", ">=": "<=", "<": ">", "<=": ">=", "=": "=", "!=": "!="}
LARGEST = 1_500  # nodes of a term that is worth tidying
WIDTH = 90
ALGEBRA_SECONDS = 0.1


def elided(formula: Term | Chain, width: int = WIDTH) -> str:
    """The text, less its middle if it is long."""
    if isinstance(formula, Chain):
        first, *rest = (elided(term, width) for term in formula.terms)
        return " ".join([first, *map(" ".join, zip(formula.relations, rest, strict=True))])
    if formula.size > LARGEST:
        return "(a long expression)"
    if len(text := str(formula)) <= width:
        return text
    head, tail = text[: width // 2].rsplit(" ", 1)[0], text[-width // 3 :].split(" ", 1)[-1]
    return f"{head} ... {tail}"


def _multiply(term: Term, power: int, factors: Weighted) -> Fraction:
    """Put term^power among the factors, and return the number that is left over."""
    op, args = term.op, term.args
    if op == "num":
        return term.value**power if term.value else term.value
    if op == "neg":
        return -_multiply(args[0], power, factors)
    if op in ("mul", "div"):
        scale = _multiply(args[0], power, factors)
        return scale * _multiply(args[1], power if op == "mul" else -power, factors)
    exponent = rational(args[1]) if op == "pow" else HALF if op == "sqrt" else None
    weight: Fraction | int = power
    if exponent in (1, -1):
        return _multiply(args[0], power * int(exponent or 0), factors)
    if exponent is not None:
        base, weight = neat(args[0]), power * exponent
        if base in (ZERO, ONE):
            return base.value if exponent else Fraction(1)
    elif op in ("add", "sub"):
        if (base := neat(term)).op not in ("add", "sub"):
            return _multiply(base, power, factors)
    else:
        base = app(op, *map(neat, args)) if args else term
    factors[base] = factors.get(base, 0) + weight
    return Fraction(1)


def _power(base: Term, exponent: Fraction | int) -> Term:
    if exponent.denominator == 1:
        return base if exponent == 1 else base ** num(exponent)
    return app("sqrt", base) if exponent == HALF else base ** _quotient(Fraction(exponent), {})


def _quotient(scale: Fraction, factors: Weighted) -> Term:
    growth = [t.args[0] * num(k) for t, k in factors.items() if t.op == "exp"]
    powers = [(_power(t, abs(k)), k) for t, k in factors.items() if t.op != "exp"]
    if growth and (exponent := neat(reduce(operator.add, growth))) is not ZERO:
        powers.append((app("exp", exponent), 1))
    above, below = [t for t, k in powers if k > 0], [t for t, k in powers if k < 0]
    size = abs(scale)
    decimal = size.denominator > 32 and 10**60 % size.denominator == 0
    if decimal or size.numerator != 1 or not above:
        above.insert(0, num(size if decimal else size.numerator))
    if not decimal and size.denominator != 1:
        below.insert(0, num(size.denominator))
    if scale < 0:
        above[0] = -above[0]
    top = reduce(operator.mul, above)
    return top / reduce(operator.mul, below) if below else top


def _summands(term: Term) -> list[tuple[Fraction, Weighted]]:
    """The term as a sum of multiples of products, with like ones collected."""
    like: dict[object, tuple[Fraction, Weighted]] = {}
    todo = [(term, 1)]
    while todo:
        part, sign = todo.pop()
        if part.op in ("add", "sub"):
            todo += [(part.args[1], sign if part.op == "add" else -sign), (part.args[0], sign)]
            continue
        found: Weighted = {}
        scale = sign * _multiply(part, 1, found)
        factors = {t: k for t, k in found.items() if k}
        if (only := _lone(scale, factors)) and only.op in ("add", "sub"):
            todo.append((only, int(scale)))
        elif (key := frozenset(factors.items())) in like:
            like[key] = like[key][0] + scale, like[key][1]
        else:
            like[key] = scale, factors
    return [(scale, factors) for scale, factors in like.values() if scale]


def _lone(scale: Fraction, factors: Weighted) -> Term | None:
    """The one factor, if the product is that or its negative."""
    return next(iter(factors)) if scale in (1, -1) and list(factors.values()) == [1] else None


def _sum(summands: list[tuple[Fraction, Weighted]]) -> Term:
    if not summands:
        return ZERO
    first = next((i for i, (scale, _) in enumerate(summands) if scale > 0), 0)
    total = _quotient(*summands[first])
    for scale, factors in summands[:first] + summands[first + 1 :]:
        part = _quotient(abs(scale), factors)
        total = total + part if scale > 0 else total - part
    return total


@lru_cache(maxsize=5_000)
def neat(term: Term) -> Term:
    """The term without factors of 1, double signs and the like. Nothing is expanded."""
    return term if not term.args or term.size > LARGEST else _sum(_summands(term))


def _factored(algebra: Algebra, ratio: Ratio, known: Context) -> Term:
    scale, parts = factor(algebra, ratio)
    product = ONE
    for polynomial, power in parts:
        base = algebra.polynomial_term(polynomial)
        if len(polynomial) > 1 and (-known.range(base)).has(">="):
            base, scale = algebra.polynomial_term(-polynomial), -scale if power % 2 else scale
        product *= base ** num(power)
    return num(scale) * product


def simplest(goal: Goal, term: Term) -> Term:
    """The term as it is, or factored under the goal's conditions if that is about as short."""
    if term.size <= 3 or term.size > LARGEST or has_binder(term):
        return neat(term)
    known = context(goal.conditions)
    with suppress(Rejected, OutOfTime), time_limit(ALGEBRA_SECONDS):
        algebra = Algebra(known.suggests)
        factored = neat(_factored(algebra, smaller(algebra, algebra.normal(term)), known))
        if 2 * factored.size <= term.size or factored.size <= 1.2 * neat(term).size:
            return factored
    return neat(term)


def relation(kind: str, term: Term) -> Chain:
    """`term kind 0`, with what is subtracted moved over, and a lone variable on the left."""
    if term.size > LARGEST:
        return Chain((term, ZERO), (kind,))
    summands = _summands(term)
    left = _sum([(scale, factors) for scale, factors in summands if scale > 0])
    right = _sum([(-scale, factors) for scale, factors in summands if scale < 0])
    for scale, factors in summands if len(summands) == 2 and len(term.free) == 1 else ():
        if (only := _lone(scale, factors)) and only.op == "var":
            if not (end := neat(only - term / num(scale))).free:
                return Chain((only, end), (kind if scale > 0 else MIRROR[kind],))
    if (right.op == "var" and left.op != "var") or (right.free and not left.free):
        return Chain((right, left), (MIRROR[kind],))
    return Chain((left, right), (kind,))


def conclusion(goal: Goal) -> str:
    kind, term = goal.prop
    if kind not in SIGNS:
        return f"{elided(neat(term))} is {'an integer' if kind == 'integer' else 'defined'}"
    return elided(relation(kind, term))


def conditions(props: Iterable[Prop]) -> list[Chain]:
    """The signs among these, without any that is evident from the rest; `0 < x < 1` is one."""
    kept = [prop for prop in ordered(props) if prop.kind in SIGNS]
    for prop in kept[::-1] if len(kept) <= 12 else ():
        others = context(frozenset(kept) - {prop})
        if not others.absurd and others.shows(prop):
            kept.remove(prop)
    chains = sorted((relation(*prop) for prop in kept), key=lambda c: (c.terms[0].size, str(c)))
    for low in [chain for chain in chains if chain.relations[0] in (">", ">=")]:
        for high in chains:
            if high.relations in (("<",), ("<=",)) and high.terms[0] is low.terms[0]:
                relations = MIRROR[low.relations[0]], high.relations[0]
                chains[chains.index(low)] = Chain((low.terms[1], *high.terms), relations)
                chains.remove(high)
                break
    return chains


def as_claim(goal: Goal) -> Claim:
    """A goal about a sign, less the conditions that the notation cannot express."""
    integers = sorted(p.term.name for p in goal.conditions if p.kind == "integer" and p.term.name)
    return Claim(relation(*goal.prop), tuple(conditions(goal.conditions)), tuple(integers))


def in_full(goal: Goal) -> str:
    """The conclusion with its conditions."""
    claim = as_claim(goal)
    given = [*map(elided, claim.conditions), *(f"{name} integer" for name in claim.integers)]
    return f"{conclusion(goal)} for {', '.join(given)}" if given else conclusion(goal)
