"""A goal as rows: its conditions, the denial of its conclusion, and what is known of its atoms."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from flint import fmpq

from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.field import MAX_ATOMS, ROOT, Polynomial, fraction, product_of, sum_of
from boundkit.kernel.goals import FALSE, Goal, Prop, defined, negation, relate
from boundkit.kernel.intervals import Interval
from boundkit.kernel.rules.arithmetic import outward
from boundkit.kernel.rules.consequences import axioms
from boundkit.kernel.rules.logic import algebra_for
from boundkit.kernel.rules.quotients import Quotient, Quotients, ring_of, times, unknowns
from boundkit.kernel.terms import Term, num
from boundkit.kernel.work import spend
from boundkit.prover.engine import Prover, Signs
from boundkit.prover.polynomial.signed_rows import (
    Row,
    Summand,
    product,
    renumbered,
    terms_of,
    variables_of,
)

BITS = 40  # of the rational bounds on an atom
MAX_DEGREE = 400


def bounds_on(term: Term, span: Interval) -> list[Prop]:
    """That the term is in the interval, or in one with short ends that is a little wider."""
    found = []
    for end, side in ((span.lo, -1), (span.hi, 1)):
        if (value := outward(end, side, BITS)) is not None:
            kind = ">" if value == 0 and span.avoids_zero else ">="
            ends = (term, num(value)) if side < 0 else (num(value), term)
            found.append(relate(ends[0], kind, ends[1]))
    return found


class _ByLaws:
    """Normal forms, in a ring with one variable for the finest root of each atom that occurs."""

    def __init__(self, prover: Prover, goal: Goal, terms: Sequence[Term]) -> None:
        self.algebra = algebra = algebra_for(goal, Signs(prover, goal, search=False), [])
        terms, seen = list(terms), set[Term]()
        for term in terms:  # an atom's axioms may bring in more atoms
            algebra.normal(term)
            new = [atom for atom in algebra.atoms if atom not in seen]
            seen.update(new)
            terms += [fact.term for atom in new for fact in axioms(atom)]
        forms = [p for term in terms for r in [algebra.normal(term)] for p in (r.n, r.d)]
        used = set().union(*map(variables_of, forms))
        relations = []
        for relation in reversed(algebra.relations):  # each is for the last of its atoms
            if min(variables_of(relation)) in used:
                used |= variables_of(relation)
                relations.append(relation)
        self._strides = [ROOT] * MAX_ATOMS
        for p in filter(None, [*forms, *relations]):
            spend(10 + len(p))
            self._strides = [*map(math.gcd, self._strides, map(int, p.deflation()[1]))]
        atoms = {i: atom for atom, i in algebra.atoms.items() if i in used}
        self._places = {i: place for place, i in enumerate(atoms)}
        self.ring = ring_of(len(atoms))
        self.unknowns = [
            product_of(Fraction(1), {atom: Fraction(self._strides[i], ROOT)})
            for i, atom in atoms.items()
        ]
        # The square of an absolute value would make a linear problem quadratic; cases do as well.
        self.relations = [
            self._small(p) for p in relations if atoms[min(variables_of(p))].op != "abs"
        ]

    def _small(self, p: Polynomial) -> Polynomial:
        spend(10 + len(p))
        return renumbered(p.deflate(self._strides), len(self._places), self._places)

    def __call__(self, term: Term) -> Quotient:
        ratio = self.algebra.normal(term)
        return self._small(ratio.n), self._small(ratio.d)


class System:
    """`rows` have no common solution if the goal is valid by polynomial arithmetic.

    `others` are terms whose signs the search may suppose. With `patient`, the sign of a denominator
    is searched for if it is not evident.
    """

    def __init__(
        self, prover: Prover, goal: Goal, others: Sequence[Term] = (), *, patient: bool = False
    ) -> None:
        self.prover, self.goal, self.known = prover, goal, context(goal.conditions)
        self._signs = Signs(prover, goal, search=patient)
        facts = list(self.known.signs)
        if goal.prop != FALSE:
            facts.insert(0, negation(goal.prop))
        self._forms = self._translation([*(fact.term for fact in facts), *others])
        self.laws = isinstance(self._forms, _ByLaws)
        self.variables, self.ring = self._forms.unknowns, self._forms.ring
        self.one = self.ring.constant(1)
        self.routes: dict[Prop, Callable[[Goal], bool]] = {}  # for facts that take a step
        self.nonzero: list[tuple[Row, Polynomial]] = []  # squares, of what is known to be != 0
        self._factors: dict[str, tuple[Row, int]] = {}
        self.rows = [*map(self.row, facts)]  # the denial comes first
        if isinstance(self._forms, _ByLaws):
            self.rows += [Row(relation, "=", ()) for relation in self._forms.relations]
        for variable in self.variables:
            if variable.op != "var":
                span = self.known.range(variable)
                self.rows += map(self.row, [*axioms(variable), *bounds_on(variable, span)])
        self.rows += [row for row, _ in self._factors.values()]
        require(all(row.degree <= MAX_DEGREE for row in self.rows), "the degree is too high")

    def _translation(self, terms: list[Term]) -> _ByLaws | Quotients:
        if any(unknown.op != "var" for term in terms for unknown in unknowns(term)):
            try:
                return _ByLaws(self.prover, self.goal, terms)
            except Rejected:  # too many atoms
                for term in terms:
                    new = [fact.term for unknown in unknowns(term) for fact in axioms(unknown)]
                    terms += [t for t in new if t not in terms]
        return Quotients(terms)

    def term(self, p: Polynomial) -> Term:
        spend(40 * len(p))
        return sum_of([(fraction(c), self._powers(exponents)) for exponents, c in terms_of(p)])

    def _powers(self, exponents: Sequence[int]) -> dict[Term, Fraction]:
        return {v: Fraction(k) for v, k in zip(self.variables, exponents, strict=True) if k}

    def evident(self, p: Polynomial, kind: str) -> Row | None:
        """The row that says that p has this sign, if that takes no search."""
        fact = Prop(kind, self.term(p))
        return Row(p, kind, fact) if self.known.suggests(fact) else None

    def row(self, fact: Prop) -> Row:
        """The fact, times what clears its denominator."""
        spend(40)
        top, bottom = self._forms(fact.term)
        exact = Row(top, fact.kind, fact)
        if fact.kind == "!=":
            exact = Row(times(top, top), ">", fact)
            if not bottom.is_one():
                exact = self._cleared(exact, times(bottom, bottom))
            self.nonzero.append((exact, top))
            return exact
        return exact if bottom.is_one() else self._cleared(exact, bottom)

    def _cleared(self, row: Row, bottom: Polynomial) -> Row:
        """A row whose value is its polynomial over `bottom`, times positive factors of that."""
        spend(60 + 30 * len(bottom))
        # In the roots of variables, factors would be less plain than in the variables themselves.
        strides = [
            int(k) if v.op != "var" and k else 1
            for k, v in zip(bottom.deflation()[1], self.variables, strict=True)
        ]
        scale, deflated = bottom.deflate(strides).factor()
        factors = [(factor.inflate(strides), count) for factor, count in deflated]
        multipliers, top = [], row.polynomial / scale
        for factor, count in factors:
            positive, sign = self._factor(factor)
            if sign:
                multipliers += [positive] * count
                top *= sign**count
            else:
                multipliers += [positive] * ((count + 1) // 2)
                top = times(top, factor) if count % 2 else top
        return Row(top, row.kind, [Summand((row, *multipliers))])

    def _factor(self, p: Polynomial) -> tuple[Row, int]:
        """A factor of a denominator, made positive: times its sign, or squared if that is 0."""
        if (key := str(p)) not in self._factors:
            signed = {sign: Prop(">=", self.term(p * sign)) for sign in (1, -1)}
            found = [sign for sign, fact in signed.items() if self.known.suggests(fact)]
            sign = found[0] if found else next((s for s in signed if signed[s] in self._signs), 0)
            if sign:
                self._factors[key] = Row(p * sign, ">", signed[sign]), sign
            else:
                self._factors[key] = Row(times(p, p), ">", defined(self.term(p))), 0
                self.nonzero.append((self._factors[key][0], p))
        return self._factors[key]

    def product(self, *rows: Row) -> Row:
        return product(rows, self.one)

    def square(self, p: Polynomial) -> Row:
        return Row(times(p, p), ">=", [Summand((), fmpq(1), p)])
