"""Exact arithmetic that leaves every doubt to the kernel.

A value, or the answer to a question, is right provided that the goals gathered on the way are
valid. So a wrong guess here costs a refutation, and never makes one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from boundkit.kernel.calculus import derivative, smoothness
from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import FALSE, Goal, Prop, defined, negation, relate
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import BINDERS, ONE, ZERO, Term, app, num, substitute, subterms, var
from boundkit.kernel.work import spend

GUESS_BITS = 256
MAX_CASES, MAX_TERM, MAX_DEGREE = 2_000, 200_000, 12
TOTAL = ("add", "sub", "mul", "neg", "abs", "min", "max", "exp", "pi", "e")


class Undecided(Exception):
    """A sign depends on the variables of a quantifier, which must then take both cases."""

    def __init__(self, prop: Prop) -> None:
        self.prop = prop


class Unanswered(Rejected):
    """The model does not say what sign a term with a series or an integral has."""

    def __init__(self, prop: Prop) -> None:
        super().__init__("the model leaves the sign of a series or an integral open")
        self.prop = prop


def is_polynomial(term: Term, x: Term) -> bool:
    if x.name not in term.free or term is x:
        return True
    last = term.args[-1]
    natural = last.op == "num" and last.value.denominator == 1 and 0 <= last.value <= MAX_DEGREE
    if (term.op == "pow" and natural) or (term.op == "div" and x.name not in last.free):
        return is_polynomial(term.args[0], x)
    return term.op in ("add", "sub", "mul", "neg") and all(is_polynomial(a, x) for a in term.args)


def _root(value: Fraction) -> Fraction | None:
    root = Fraction(math.isqrt(abs(value.numerator)), math.isqrt(value.denominator))
    return root if root * root == value else None


def _of_numbers(op: str, values: list[Fraction]) -> Fraction | None:
    a, b = values[0], values[-1]
    if op in ("add", "sub"):
        return a + b if op == "add" else a - b
    if op == "mul":
        return a * b
    if op in ("min", "max"):
        return min(a, b) if op == "min" else max(a, b)
    if op == "abs":
        return abs(a)
    if op in ("floor", "ceil"):
        return Fraction(math.floor(a) if op == "floor" else math.ceil(a))
    if op == "pow" and a in (0, 1) and b > 0:
        return a
    known = {("exp", Fraction(0)): Fraction(1), ("log", Fraction(1)): Fraction(0)}
    return _root(a) if op == "sqrt" else known.get((op, a))


def _shortened(op: str, args: tuple[Term, ...]) -> Term:
    """A term equal to op(args), where that is defined."""
    if args and all(arg.op == "num" for arg in args):
        if (value := _of_numbers(op, [arg.value for arg in args])) is not None:
            return num(value)
    if op in ("add", "mul") and args[0] is (ZERO if op == "add" else ONE):
        return args[1]
    if (op in ("add", "sub") and args[1] is ZERO) or (
        op in ("mul", "div", "pow") and args[1] is ONE
    ):
        return args[0]
    if op == "pow" and args[0].op == "sqrt" and args[1] is num(2):
        return args[0].args[0]
    term = app(op, *args)
    require(term.size <= MAX_TERM, "a value in the model is too large")
    value = rational(term)
    return term if value is None else num(value)


class Scalars:
    """The goals so far, and the case that is being looked at."""

    def __init__(self, answers: Sequence[bool] = ()) -> None:
        self._answers, self._asked = answers, dict[Prop, int]()
        self.goals: dict[Goal, None] = {}
        self.conditions: frozenset[Prop] = frozenset()
        self.memory: dict[Any, Any] = {}  # of values found in this case, whose goals are gathered
        self.universal: set[str] = set()  # variables for all values of which the goals must hold
        self._near: dict[str, Term] = {}  # variables of differentiation, and their points
        self._outer = 0  # the variables made before the innermost of those
        self._count = self._cases = 0

    def variable(self, *, universal: bool = False) -> Term:
        self._count += 1
        made = var(f"v{self._count}")
        if universal:
            self.universal.add(made.name)
        return made

    @contextmanager
    def _case(self, props: Iterable[Prop]) -> Iterator[None]:
        before = self.conditions, self.memory
        self.conditions, self.memory = self.conditions.union(props), {}
        try:
            yield
        finally:
            self.conditions, self.memory = before

    def _moves(self, term: Term) -> list[Term]:
        """The variables of differentiation in a term."""
        moving = [var(name) for name in sorted(term.free.intersection(self._near))]
        inner = any(int(name[1:]) > self._outer for name in term.free.difference(self._near))
        require(not (moving and inner), "a neighbourhood would depend on a bound variable")
        return moving

    def need(self, prop: Prop) -> None:
        """Leave a proposition to the kernel.

        Under a derivative it must hold near the point. It does if it is an open condition that
        holds at the point, on a term that is smooth there.
        """
        props = [prop]
        if moving := self._moves(prop.term):
            require(prop.kind in (">", "!=", "defined"), "this may fail next to the point")
            props += [p for x in moving for p in smoothness(prop.term, x)]
        for p in (p.substitute(self._near) for p in props):
            self.goals[Goal(self.conditions if p.term.free else frozenset(), p)] = None

    def apply(self, op: str, *args: Term) -> Term:
        """op(args), which must be defined. So a part that arithmetic drops was defined too."""
        spend(12)
        require(op != "oo", "oo is not a number")
        if op not in TOTAL:
            self.need(defined(app(op, *args)))
        return _shortened(op, args)

    def total(self, terms: Iterable[Term]) -> Term:
        result = ZERO
        for term in terms:
            result = self.apply("add", result, term)
        return result

    def compare(self, a: Term, relation: str, b: Term) -> bool:
        kind, term = relate(a, relation, b)
        value = rational(term)
        return self._decide(Prop(kind, term if value is None else num(value)))

    def is_integer(self, term: Term) -> bool:
        if term.op == "num":
            return term.value.denominator == 1
        if context(self.conditions).is_integer(term):
            self.need(Prop("integer", term))
            return True
        return self.compare(term, "=", self.apply("floor", term))

    def _decide(self, prop: Prop) -> bool:
        spend(12)
        kind, term = prop
        if term.op == "num":
            value = term.value
            return {">": value > 0, ">=": value >= 0, "=": value == 0, "!=": value != 0}[kind]
        if self._moves(term):
            positive = self._decide(Prop(">", term).substitute(self._near))
            self.need(Prop(">", term if positive else -term))
            return kind == "!=" or (positive and kind != "=")
        if term.free:
            known = context(self.conditions)
            holds = known.shows(prop)
            if not holds and not known.shows(negation(prop)):
                raise Undecided(prop)
        else:
            holds = self._guess(prop)
        self.need(prop if holds else negation(prop))
        return holds

    def _guess(self, prop: Prop) -> bool:
        """By an enclosure. A constant that many digits do not tell from 0 is guessed to be 0; but
        series and integrals have wide enclosures, and for them the model gives its answers."""
        values = context(frozenset(), GUESS_BITS).range(prop.term)
        if values.has(prop.kind) or values.excludes(prop.kind):
            return values.has(prop.kind)
        if not any(t.op in BINDERS for t in subterms(prop.term)):
            return prop.kind in (">=", "=")
        number = self._asked.setdefault(prop, len(self._asked))
        if number >= len(self._answers):
            raise Unanswered(prop)
        return self._answers[number]

    def everywhere(self, check: Callable[[], bool], given: Iterable[Prop] = ()) -> None:
        """Leave goals which say that `check` is true at all values of the universal variables.

        It is run again in each case of each sign that it cannot decide. A sign and its negation
        leave out no point, once the term is defined. A case in which it is false must
        then be empty.
        """
        with self._case(given):
            if not self._in_all_cases(check):
                self.goals[Goal(self.conditions, FALSE)] = None

    def _in_all_cases(self, check: Callable[[], bool]) -> bool:
        self._cases += 1
        require(self._cases <= MAX_CASES, "the model has too many cases")
        try:
            return check()
        except Undecided as undecided:
            prop = undecided.prop
        self.goals[Goal(self.conditions, defined(prop.term))] = None
        for case, other in ((prop, negation(prop)), (negation(prop), prop)):
            with self._case([case]):
                holds = self._in_all_cases(check)
            if not holds:
                self.goals[Goal(self.conditions, other)] = None
        return True

    def throughout(self, k: Term, given: Iterable[Prop], body: Callable[[], Any]) -> Any:
        """The body of a sum or an integral, which must be one formula over its whole range."""
        with self._case(given):
            try:
                return body()
            except Undecided as undecided:
                if k.name in undecided.prop.term.free:
                    raise Rejected(
                        "a sum or an integral has a body that is given by cases"
                    ) from None
                raise

    def partials(self, point: Iterable[Term], body: Callable[[list[Term]], Term]) -> list[Term]:
        """The partial derivatives at a point of a function that is smooth near it."""
        before, at = (self._near, self._outer), {}
        self._outer = self._outer if self._near else self._count
        for coordinate in point:
            at[self.variable().name] = coordinate
        self._near = {**self._near, **{x: substitute(c, self._near) for x, c in at.items()}}
        try:
            with self._case(()):
                value = body([*map(var, at)])
                self.need(defined(value))
        finally:
            self._near, self._outer = before
        return [self.evaluated(derivative(value, var(x)), at) for x in at]

    def area(self, polynomial: Term, x: Term, low: Term, high: Term) -> Term:
        """The integral of a polynomial, term by term of its Taylor expansion at the lower limit."""
        total, width, weight = ZERO, self.apply("sub", high, low), ONE
        for order in range(1, MAX_DEGREE + 2):
            weight = self.apply("div", self.apply("mul", weight, width), num(order))
            part = self.apply("mul", self.evaluated(polynomial, {x.name: low}), weight)
            total = self.apply("add", total, part)
            if (polynomial := derivative(polynomial, x)) is ZERO:
                return total
        raise Rejected("an integrand's degree is too high")

    def evaluated(self, term: Term, values: Mapping[str, Term]) -> Term:
        """The term at the values, with its arithmetic done."""
        if term.op in BINDERS:
            self.need(defined(made := substitute(term, values)))
            return made
        if not term.args:
            return values.get(term.name, term)
        return self.apply(term.op, *(self.evaluated(arg, values) for arg in term.args))
