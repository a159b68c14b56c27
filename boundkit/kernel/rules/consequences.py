"""Polynomial consequences of a goal's conditions, and of the denial of its conclusion.

The rules `products`, `roots` and `bernstein` prove a sign by contradiction, and all begin here.
They suppose an admissible point at which the conclusion fails, and list rows: polynomials whose
signs at that point are known. The first rows are `facts`. Each later one is a line: a sum of
products of earlier rows and squares. A polynomial is text in v0, v1, ..., which stand for the
step's `variables`; they may be any terms.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.field import RING, Polynomial
from boundkit.kernel.functions import cos, sin
from boundkit.kernel.goals import Goal, Prop, defined, negation
from boundkit.kernel.rules.logic import algebra_for
from boundkit.kernel.rules.quotients import Quotient, Quotients, power, ring_of, times
from boundkit.kernel.terms import Term, subterms
from boundkit.kernel.work import spend

Summand = tuple[tuple[int, ...], str, str]  # the numbers of some rows, a weight and a polynomial
Line = tuple[Summand, ...]
Constraint = tuple[int, str]  # the number of a row, and the row as a polynomial in coordinates
# No brackets and no large powers, so that short text cannot stand for a huge polynomial, and no
# division by 0, on which FLINT would end the process.
_POLYNOMIAL = re.compile(r"(?:[-+* 0-9]|/[1-9]|v[0-9]++(?:\^[0-9]{1,3}(?![0-9]))?)++")


def read_polynomial(text: str, size: int) -> Polynomial:
    require(_POLYNOMIAL.fullmatch(text), "a polynomial is malformed")
    spend(3 + len(text) / 20)
    try:
        return Polynomial(text, ring_of(size))
    except ValueError as error:
        raise Rejected("a polynomial is malformed") from error


def axioms(atom: Term) -> list[Prop]:
    """What is true of a term wherever it is defined, and is not evident from its range."""
    match atom.op, atom.args:
        case "abs", (u,):
            return [Prop(">=", atom - u), Prop(">=", atom + u)]
        case "cos", (u,):
            return [Prop("=", sin(u) ** 2 + cos(u) ** 2 - 1)]
        case "floor", (u,):
            return [Prop(">=", u - atom), Prop(">", atom + 1 - u)]
    return []


def _is_axiom(fact: Prop) -> bool:
    return any(fact in axioms(atom) for atom in subterms(fact.term))


class _Sign(NamedTuple):
    """A row: top/bottom is > 0, >= 0 or = 0, and bottom is not 0."""

    kind: str
    top: Polynomial
    bottom: Polynomial


class Consequences:
    """The rows of one step, and the `premises` on which they rest.

    Terms become polynomials by the `laws` of the functions, with `signs` as in `rewrite`, or else
    by those of a field alone. Premises: the conclusion's term and the variables are defined, and
    each fact holds, unless it is the denial of the conclusion, or an axiom whose term is defined.
    """

    def __init__(
        self,
        goal: Goal,
        variables: Sequence[Term],
        facts: Sequence[Prop],
        lines: Sequence[Line],
        signs: Container[Prop],
        laws: bool,
    ) -> None:
        self.premises = self._premises(goal, variables, facts)
        terms = [*(fact.term for fact in facts), *variables]
        self._relations: list[Polynomial] = []
        if laws:
            algebra = algebra_for(goal, signs, self.premises)
            for term in terms:  # so that all are written in the finest angles of any
                algebra.normal(term)
            forms = [(ratio.n, ratio.d) for ratio in map(algebra.normal, terms)]
            self._ring, self._relations = RING, algebra.relations
        else:
            quotients = Quotients(terms)
            self._ring, forms = quotients.ring, [*map(quotients, terms)]
        self._one = self._ring.constant(1)
        require(all(d.is_one() for _, d in forms[len(facts) :]), "a variable is a quotient")
        self._values = [n for n, _ in forms[len(facts) :]]
        self._denominators = [d for _, d in forms if not d.is_one()]
        self._rows = [self._fact(fact.kind, forms[i]) for i, fact in enumerate(facts)]
        for line in lines:
            self._rows.append(self._line(line))

    @staticmethod
    def _premises(goal: Goal, variables: Sequence[Term], facts: Sequence[Prop]) -> list[Goal]:
        needed = [defined(goal.prop.term), *map(defined, variables)]
        denial = negation(goal.prop)
        for fact in facts:
            if fact != denial and fact not in goal.conditions:
                needed.append(defined(fact.term) if _is_axiom(fact) else fact)
        return [*map(goal.to, needed)]

    def _fact(self, kind: str, form: Quotient) -> _Sign:
        """A fact that gives no order stands for its square. No factor of a denominator is 0."""
        top, bottom = form
        nonzero = kind == "!=" or any(top and not d % top for d in self._denominators)
        if kind not in (">", ">=", "="):
            kind, top, bottom = ">=", times(top, top), times(bottom, bottom)
        return _Sign(">" if nonzero and kind == ">=" else kind, top, bottom)

    def _product(self, numbers: Iterable[int]) -> tuple[str, Polynomial]:
        """The sign of a product of rows, in which the denominators must cancel, and its value."""
        kinds, top, bottom = set(), self._one, self._one
        for number in numbers:
            require(0 <= number < len(self._rows), "a line may use only earlier rows")
            row = self._rows[number]
            kinds.add(row.kind)
            top, bottom = times(top, row.top), times(bottom, row.bottom)
        quotient, remainder = divmod(top, bottom)
        require(not remainder, "a product of rows is not a polynomial")
        if "=" in kinds:
            return "=", quotient
        return ">=" if ">=" in kinds else ">", quotient

    def _line(self, line: Line) -> _Sign:
        """Each summand is a weight > 0, times a product of rows, times the square of a polynomial.

        If the product is 0, the polynomial is not squared. The sum is 0 if every product is. It is
        positive if one product is, and has a constant other than 0 for its polynomial.
        """
        total, kinds = self._ring.constant(0), set()
        for numbers, weight_text, text in line:
            weight = read_polynomial(weight_text, 0)[()]
            require(weight > 0, "a weight must be positive")
            kind, product = self._product(numbers)
            factor = self.value(text)
            if kind == ">" and not (factor and factor.is_constant()):
                kind = ">="
            if kind != "=":
                factor = times(factor, factor)
            spend(5 + len(total) / 20)
            total += times(product, factor) * weight
            kinds.add(kind)
        if ">" in kinds:
            return _Sign(">", self._reduced(total), self._one)
        return _Sign(">=" if ">=" in kinds else "=", self._reduced(total), self._one)

    def _reduced(self, p: Polynomial) -> Polynomial:
        """The same value, with the powers of roots and of absolute values lowered."""
        spend(len(p) * len(self._relations))
        return reduce(lambda rest, relation: rest % relation, reversed(self._relations), p)

    def _composed(self, p: Polynomial, values: Sequence[Polynomial]) -> Polynomial:
        spend(3 + len(p) * (1 + len(values) / 4))
        if p.is_constant():
            return self._ring.constant(p.leading_coefficient() if p else 0)
        if all(value.coeffs() == [1] for value in values):  # monomials, so nothing can grow
            return p.compose(*values, ctx=self._ring)
        return self._horner([*p.terms()], values)

    def _horner(
        self, terms: list[tuple[Sequence[int], fmpq]], values: Sequence[Polynomial]
    ) -> Polynomial:
        """The sum of the terms at these values, which are those of the first variables."""
        if not values:
            return self._ring.constant(terms[0][1])
        groups = defaultdict(list)
        for exponents, coefficient in terms:
            groups[int(exponents[len(values) - 1])].append((exponents, coefficient))
        total, degrees = self._ring.constant(0), sorted(groups, reverse=True)
        for degree, lower in zip(degrees, [*degrees[1:], 0], strict=True):
            total += self._horner(groups[degree], values[:-1])
            total = times(total, power(values[-1], degree - lower))
        return total

    def value(self, text: str) -> Polynomial:
        """A polynomial in the variables."""
        if text == "1":
            return self._one
        return self._composed(read_polynomial(text, len(self._values)), self._values)

    def row(self, number: int) -> tuple[str, Polynomial]:
        """Its kind, which is ">", ">=" or "=", and its value."""
        return self._product([number])

    def in_coordinates(
        self, constraint: Constraint, coordinates: Sequence[Polynomial]
    ) -> tuple[str, Polynomial]:
        """The kind of a row, and a polynomial whose value at the coordinates is the row's."""
        number, text = constraint
        kind, value = self.row(number)
        p = read_polynomial(text, len(coordinates))
        same = not self._reduced(self._composed(p, coordinates) - value)
        require(same, "a constraint is not its row, written in the coordinates")
        return kind, p
