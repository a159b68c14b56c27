"""The sign of a term in several variables, by Taylor models over a subdivided box."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise

from flint import arb, ctx

from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.functions import domain
from boundkit.kernel.goals import SIGNS, Goal, Prop, defined, negation, ordered
from boundkit.kernel.intervals import NIL, UNIT, Interval, ball, up
from boundkit.kernel.linear import linear, rational
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.rules.model_arithmetic import (
    Arithmetic,
    NoModel,
    TaylorModel,
    is_positive,
    mixture,
)
from boundkit.kernel.rules.quotients import Quotients
from boundkit.kernel.taylor import coefficients
from boundkit.kernel.terms import BINDERS, Term, app, subterms, var
from boundkit.kernel.work import metered_cache, spend

MAX_VARIABLES, MAX_POWER, MAX_EXPANDED = 20, 64, 400
PRECISION = 128  # of Arb
_CLOSING = re.compile(r"(holds|outside) ([1-8]) ([1-9][0-9])")
HALVINGS = 7  # of the cube, in bounding a model's polynomial
# The pieces of a segment on which a derivative is bounded, as fractions of its length.
_PIECES = (Fraction(0), Fraction(1, 4), Fraction(1, 2), Fraction(1))
_X = var("x")

Box = dict[str, Interval]
Series = tuple[list[arb], arb]  # Taylor coefficients, and a bound on the remainder


def _power_series(centre: arb, reach: arb, exponent: Fraction, degree: int) -> Series | None:
    """Of x^exponent, for x > 0. Every derivative keeps its sign there, so the remainder grows in
    size towards each end."""
    if not centre - reach > 0:
        return None
    spend(15 + 3 * degree)
    power = ball(exponent)
    terms = [centre**power]
    for k in range(degree):
        terms.append(terms[-1] * (power - k) / ((k + 1) * centre))
    misses = (
        (centre + step) ** power - sum((c * step**k for k, c in enumerate(terms)), NIL)
        for step in (reach, -reach)
    )
    return terms, max(up(abs(miss)) for miss in misses)


def function_series(shape: Term, centre: arb, reach: arb, degree: int) -> Series | None:
    """Of a term in x. The remainder at distance d is d^(n+1) times a mean of the next coefficient
    along the way, in which the part beyond a fraction s of the way has the weight (1 - s)^(n+1)."""
    constants, mean, largest = Ranges({}), NIL, NIL
    for start, end in pairwise(_PIECES):
        for side in (reach, -reach):
            piece = (centre + side * ball(start)).union(centre + side * ball(end))
            if (wide := coefficients(shape, _X, piece, degree + 1, constants)) is None:
                return None
            largest = max(largest, up(abs(wide[-1])))
        mean += largest * ball((1 - start) ** (degree + 1) - (1 - end) ** (degree + 1))
    terms = coefficients(shape, _X, centre, degree, constants)
    return None if terms is None else (terms, up(mean * reach ** (degree + 1)))


def as_power(term: Term) -> tuple[Term, Fraction]:
    """A base and an exponent with the term's value. A root's base is >= 0 where it is defined."""
    if term.op == "sqrt":
        return term.args[0], Fraction(1, 2)
    if term.op == "pow" and (exponent := rational(term.args[1])) is not None:
        base = term.args[0]
        return (base.args[0], exponent / 2) if base.op == "sqrt" else (base, exponent)
    return term, Fraction(1)


def is_natural(exponent: Fraction) -> bool:
    return exponent.denominator == 1 and 0 < exponent <= MAX_POWER


@metered_cache(maxsize=2_000)
def expansion(term: Term) -> object:
    """A name that two terms share only if they are equal wherever both are defined."""
    if term.size <= MAX_EXPANDED:
        with suppress(Rejected):
            quotients = Quotients([term])
            return (*quotients.unknowns, *map(str, quotients(term)))
    return term


@lru_cache(maxsize=2_000)
def branches(term: Term) -> tuple[bool, tuple[Term, ...]]:
    """The term with each value of a max, min or abs that it is linear in, and whether it is the
    greater of those two. There are none if it has no such part."""
    for part, weight in linear(term)[0]:
        if part.free and part.op in ("max", "min", "abs"):
            values = (part.args[0], -part.args[0]) if part.op == "abs" else part.args
            shorter_first = sorted(values, key=lambda value: value.size)
            found = tuple(replaced(term, part, value) for value in shorter_first)
            if all(
                part not in subterms(other) for other, _ in linear(term)[0] if other is not part
            ):
                return (weight > 0) == (part.op != "min"), found
    return False, ()


def alternatives(term: Term) -> Iterator[Term]:
    """Terms of which this one is the greatest."""
    greater, values = branches(term)
    if not greater:
        yield term
        return
    for value in values:
        spend(5)
        yield from alternatives(value)


class TaylorModels:
    """The models of terms on one box. Each holds at the points where its term is defined."""

    def __init__(self, box: Box, degree: int, bits: int) -> None:
        self.arithmetic = arithmetic = Arithmetic(len(box), degree, bits)
        self.degree, self._constants = degree, Ranges({})
        self._one = arithmetic.enclosing(UNIT)
        self._powers: dict[tuple[object, Fraction], TaylorModel] = {}
        self._numbers: dict[Fraction, TaylorModel] = {}
        self._known: dict[Term, TaylorModel] = {
            var(name): arithmetic.coordinate(place, side)
            for place, (name, side) in enumerate(box.items())
        }

    def __call__(self, term: Term) -> TaylorModel:
        """Raises NoModel."""
        if term not in self._known:
            spend(3)
            self._known[term] = self._model(term)
        return self._known[term]

    def _number(self, value: Fraction) -> TaylorModel:
        if value not in self._numbers:
            self._numbers[value] = self.arithmetic.enclosing(Interval.around(ball(value)))
        return self._numbers[value]

    def _model(self, term: Term) -> TaylorModel:
        arithmetic = self.arithmetic
        if not term.free:
            return arithmetic.enclosing(self._constants(term))
        parts, constant = linear(term)
        if [part for part, _ in parts] != [term]:
            summands = [(self._number(weight), self(part)) for part, weight in parts]
            if constant or not parts:
                summands.append((self._number(constant), self._one))
            return arithmetic.sum(summands)
        if term.op == "mul":
            return arithmetic.product(*map(self, term.args))
        if term.op == "div":
            base, exponent = as_power(term.args[1])
            return arithmetic.product(self(term.args[0]), self._power(base, -exponent))
        base, exponent = as_power(term)
        if base is not term:
            return self._power(base, exponent)
        if term.op in BINDERS or term.op == "var":
            raise NoModel
        varying = [arg for arg in term.args if arg.free]
        if len(varying) == 1:
            return self._function(app(term.op, *(_X if a.free else a for a in term.args)), *varying)
        return self._of_several(term)

    def _of_several(self, term: Term) -> TaylorModel:
        if term.op == "pow" and self(term.args[0]).range().has(">"):
            return self(app("exp", term.args[1] * app("log", term.args[0])))
        if term.op in ("max", "min"):
            a, b = term.args
            gap = app("abs", a - b)
            return self((a + b + gap if term.op == "max" else a + b - gap) / 2)
        box = {f"x{place}": self(arg).range() for place, arg in enumerate(term.args)}
        return self.arithmetic.enclosing(Ranges(box)(app(term.op, *map(var, box))))

    def _power(self, base: Term, exponent: Fraction) -> TaylorModel:
        """Equal bases share the work. Positive factors go apart, as each varies less than all."""
        if (key := (expansion(base), exponent)) not in self._powers:
            apart = base.op == "mul" and not is_natural(exponent)
            if apart and self(base.args[0]).range().has(">"):
                factors = (self._power(factor, exponent) for factor in base.args)
                self._powers[key] = self.arithmetic.product(*factors)
            else:
                self._powers[key] = self._single_power(base, exponent)
        return self._powers[key]

    def _single_power(self, base: Term, exponent: Fraction) -> TaylorModel:
        if not base.free:
            return self(base**exponent)
        inner = self(base)
        if is_natural(exponent):
            result = inner
            for digit in f"{exponent.numerator:b}"[1:]:
                result = self.arithmetic.product(result, result)
                if digit == "1":
                    result = self.arithmetic.product(result, inner)
            return result
        centre, reach = inner.number(inner.constant), inner.number(inner.reach)
        if series := _power_series(centre, reach, exponent, self.degree):
            return self._composed(series, inner)
        return self._function(_X**exponent, base)

    def _function(self, shape: Term, argument: Term) -> TaylorModel:
        """By its series if it is analytic on the argument's range, and else by its own range."""
        inner = self(argument)
        centre, reach = inner.number(inner.constant), inner.number(inner.reach)
        values = Ranges({_X.name: inner.range()})(shape)
        series = function_series(shape, centre, reach, self.degree)
        if series is None or series[1] > values.hi - values.lo:
            return self.arithmetic.enclosing(values)
        return self._composed(series, inner)

    def _composed(self, series: Series, inner: TaylorModel) -> TaylorModel:
        arithmetic, (terms, remainder) = self.arithmetic, series
        powers = [self._one, inner.less_constant()]
        while len(powers) < len(terms):
            powers.append(arithmetic.product(powers[-1], powers[1]))
        weights = [Interval.around(c) for c in terms]
        weights[0] += Interval(remainder.neg(exact=True), remainder)
        return arithmetic.sum([*zip(map(arithmetic.enclosing, weights), powers, strict=True)])

    def _is_positive(self, term: Term) -> bool:
        """A greatest value is positive if one of them is, or a mixture of two."""
        if term.op == "sqrt":
            return self._is_positive(term.args[0])
        if term.op in ("mul", "div") and all(map(self._is_positive, term.args)):
            return True
        bounds = []
        for value in alternatives(term):
            if both := branches(value)[1]:
                if all(map(self._is_positive, both)):
                    return True
                continue
            try:
                bounds.append(self(value).below())
            except NoModel:
                continue
            if is_positive(bounds[-1], HALVINGS):
                return True
        return any(is_positive(mixture(p, q), HALVINGS) for p, q in combinations(bounds, 2))

    def show(self, prop: Prop) -> bool:
        """Whether a sign holds wherever its term is defined, or that a term is defined."""
        kind, term = prop
        if kind == "defined":
            return all(map(self._in_domain, subterms(term)))
        if not term.free:
            return context(frozenset()).suggests(prop)
        if kind == "!=":
            return self._is_positive(term) or self._is_positive(-term)
        return kind in (">", ">=") and self._is_positive(term)

    def _in_domain(self, term: Term) -> bool:
        """Whether it is defined, given that its arguments are."""
        return term.op not in BINDERS and any(all(map(self.show, case)) for case in domain(term))

    def close(self, goal: Goal, move: str) -> bool:
        if move == "holds":
            return self.show(goal.prop)
        coupled = (p for p in ordered(goal.conditions) if p.kind in SIGNS and len(p.term.free) > 1)
        return any(self.show(negation(condition)) for condition in coupled)


def whole_box(goal: Goal) -> Box:
    """The ranges of the variables, less those that are not bounded."""
    sides = context(goal.conditions).variables(goal.free)
    return {name: side for name, side in sides.items() if side.bounded}


def halves(box: Box, name: str) -> Sequence[Box]:
    side = box[name]
    middle = min(max(((side.lo + side.hi) / 2).mid(), side.lo), side.hi)
    return [box | {name: Interval(side.lo, middle)}, box | {name: Interval(middle, side.hi)}]


def taylor_models(goal: Goal, *, moves: tuple[str, ...]) -> list[Goal]:
    """Conclude a sign, or that a term is defined, on boxes that cover the admissible points.

    Premise, for a sign: the term is defined. In prefix order, a move is "halve x", or closes a box
    by models of degree n with b bits: "holds n b" if they show the conclusion, and "outside n b" if
    they show that a condition fails wherever it is defined.
    """
    kind, term = goal.prop
    boxes = [whole_box(goal)]
    require(len(boxes[0]) <= MAX_VARIABLES, "there are too many variables")
    with ctx.workprec(PRECISION):
        for move in moves:
            spend(20)
            require(boxes, "there are more moves than boxes")
            box = boxes.pop()
            if closing := _CLOSING.fullmatch(move):
                require(_closes(goal, box, *closing.groups()), "the models do not close a box")
            else:
                name = move.removeprefix("halve ")
                require(name != move and name in box, f"there is no move {move[:50]!r}")
                boxes += reversed(halves(box, name))
    require(not boxes, "a box is left open")
    return [] if kind == "defined" else [goal.to(defined(term))]


def _closes(goal: Goal, box: Box, move: str, degree: str, bits: str) -> bool:
    try:
        return TaylorModels(box, int(degree), int(bits)).close(goal, move)
    except NoModel:
        return False
