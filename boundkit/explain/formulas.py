"""Terms, propositions and goals as one would write them by hand.

A term may be written as another that has the same value wherever the first is defined.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import permutations

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.context import Context, context
from boundkit.kernel.errors import Rejected
from boundkit.kernel.field import Ratio
from boundkit.kernel.goals import SIGNS, Goal, Prop, ordered
from boundkit.kernel.laws import Algebra
from boundkit.kernel.linear import direction, rational
from boundkit.kernel.terms import BINDERS, ONE, ZERO, Term, app, num
from boundkit.kernel.work import MS, OutOfWork, work_limit
from boundkit.prover.classify import has_binder
from boundkit.prover.forms import factor, smaller

Weighted = dict[Term, Fraction | int]  # factors and their exponents
HALF = Fraction(1, 2)
MIRROR = {">": "<", ">=": "<=", "<": ">", "<=": ">=", "=": "=", "!=": "!="}
LARGEST = 1_500  # nodes of a term that is worth tidying
WIDTH = 90
LONG_DECIMAL = re.compile(r"(\.0*\d{8})\d{9,}")
ALGEBRA_WORK = 100 * MS
MOST_COMPARED = 12  # conditions, among which needless ones are sought
SHORT_DENOMINATOR, MOST_PLACES = 32, 400  # of a number written as a fraction, and as a decimal


def elided(formula: Term | Chain, width: int = WIDTH) -> str:
    """The text, less its middle if it is long, and less the far digits of a decimal."""
    if isinstance(formula, Chain):
        first, *rest = (elided(term, width) for term in formula.terms)
        return " ".join([first, *map(" ".join, zip(formula.relations, rest, strict=True))])
    if formula.size > LARGEST:
        return "(a long expression)"
    if len(text := LONG_DECIMAL.sub(r"\1...", str(formula))) <= width:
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
    exponent = HALF if op == "sqrt" else None
    if op == "pow":
        exponent = rational(args[1])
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
    powers = [(_power(t, k if k > 0 else -k), k) for t, k in factors.items() if t.op != "exp"]
    if growth and (exponent := neat(reduce(operator.add, growth))) is not ZERO:
        powers.append((app("exp", exponent), 1))
    above, below = [t for t, k in powers if k > 0], [t for t, k in powers if k < 0]
    size = abs(scale)
    decimal = size.denominator > SHORT_DENOMINATOR and 10**MOST_PLACES % size.denominator == 0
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


def simplest(goal: Goal, term: Term, *, leeway: float = 1.2) -> Term:
    """The term factored under the goal's conditions, unless that is too much longer."""
    if term.size <= 3 or term.size > LARGEST or has_binder(term):
        return neat(term)
    known = context(goal.conditions)
    with suppress(Rejected, OutOfWork), work_limit(ALGEBRA_WORK):
        algebra = Algebra(known.suggests)
        factored = neat(_factored(algebra, smaller(algebra, algebra.normal(term)), known))
        if 2 * factored.size <= term.size or factored.size <= leeway * neat(term).size:
            return factored
    return neat(term)


def relation(kind: str, term: Term) -> Chain:
    """`term kind 0`, with what is subtracted moved over, and a lone variable or binder first."""
    if term.size > LARGEST:
        return Chain((term, ZERO), (kind,))
    summands = _summands(term)
    binders = [(c, f) for c, f in summands if any(map(has_binder, f))]
    if len(binders) == 1 and (only := _lone(*binders[0])) and only.op in BINDERS:
        scale = binders[0][0]
        rest = _sum([(-c * scale, f) for c, f in summands if f is not binders[0][1]])
        return Chain((only, rest), (kind if scale > 0 else MIRROR[kind],))
    left = _sum([(scale, factors) for scale, factors in summands if scale > 0])
    right = _sum([(-scale, factors) for scale, factors in summands if scale < 0])
    if len(summands) == 2 and len(term.free) == 1:
        for scale, factors in summands:
            only = _lone(scale, factors)
            if only and only.op == "var" and not (end := neat(only - term / num(scale))).free:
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
    tightest: dict[object, tuple[Fraction, Prop]] = {}
    for prop in kept:  # of parallel bounds, as after many splits, one is enough
        name, scale, offset = direction(prop.term)
        key = (name, scale > 0, prop.kind) if prop.kind in (">", ">=") else prop
        reach = offset if scale > 0 else -offset
        if key not in tightest or reach > tightest[key][0]:
            tightest[key] = reach, prop
    kept = [prop for _, prop in tightest.values()]
    if len(kept) <= MOST_COMPARED:
        for prop in kept[::-1]:
            others = context(frozenset(kept) - {prop})
            if not others.absurd and others.shows(prop):
                kept.remove(prop)
    chains = sorted((relation(*prop) for prop in kept), key=lambda c: (c.terms[0].size, str(c)))
    return [chain for chain, _ in joined(chains)]


def joined(links: Sequence[Chain]) -> list[tuple[Chain, list[int]]]:
    """A lower and an upper bound on one term become a chain. Each comes with its links' places."""
    found = {number: (link, [number]) for number, link in enumerate(links)}
    for i, j in permutations(range(len(links)), 2):
        low, high = links[i], links[j]
        bracket = low.relations[0] in (">", ">=") and high.relations[0] in ("<", "<=")
        single = all(k in found and len(found[k][1]) == 1 for k in (i, j))
        if bracket and single and low.terms[0] is high.terms[0]:
            relations = MIRROR[low.relations[0]], high.relations[0]
            found[i] = Chain((low.terms[1], *high.terms), relations), [i, j]
            del found[j]
    return list(found.values())


def as_claim(goal: Goal) -> Claim:
    """A goal about a sign, less the conditions that the notation cannot express."""
    integers = sorted(p.term.name for p in goal.conditions if p.kind == "integer" and p.term.name)
    return Claim(relation(*goal.prop), tuple(conditions(goal.conditions)), tuple(integers))


def in_full(goal: Goal) -> str:
    """The conclusion with its conditions."""
    claim = as_claim(goal)
    given = [*map(elided, claim.conditions), *(f"{name} integer" for name in claim.integers)]
    return f"{conclusion(goal)} for {', '.join(given)}" if given else conclusion(goal)
