"""The search for a contradiction among a system's rows: which method when, and in which cases.

The linear program comes first. If it has a solution, that shows which case distinction to make:
one that the solution falls between.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import fmpq

from boundkit.kernel.errors import Rejected
from boundkit.kernel.field import ROOT, Polynomial
from boundkit.kernel.goals import SIGNS, Goal, Prop, negation, ordered
from boundkit.kernel.rules.arithmetic import Instance
from boundkit.kernel.rules.logic import instantiate
from boundkit.kernel.terms import ZERO, Term, num
from boundkit.kernel.work import OutOfWork, work_left, work_limit
from boundkit.prover.engine import Prover
from boundkit.prover.polynomial.branching import on_prop, on_sign
from boundkit.prover.polynomial.geometry import (
    on_a_line,
    without_linear_equations,
)
from boundkit.prover.polynomial.methods import Methods
from boundkit.prover.polynomial.products import (
    linear_combination,
    linear_combination_or_values,
    matching_pairs,
)
from boundkit.prover.polynomial.proofs import Leaf, Refutation, establish
from boundkit.prover.polynomial.signed_rows import (
    Packed,
    Row,
    Summand,
    constant_of,
    holds,
    pack,
    variables_in,
)
from boundkit.prover.polynomial.system import System

MOST_INTEGER_CUTS = 8  # on one branch
MOST_ROOTS = 120  # isolating more takes most of a budget, where a derivative may well do
METHOD_SHARE = 0.7  # of the work that is left
SHORT = 12  # terms of a goal for which an identity is sought before its roots


Search = Callable[[list[Row]], Refutation | None]


class Case(NamedTuple):
    """A disjunction: whether some values of the monomials meet it, and the search in each case."""

    met: Callable[[Packed], bool]
    split: Callable[[list[Row], Search], Refutation | None]
    blindly: bool = True  # whether to split even where the linear program meets it


def _value(vector: Packed, values: Packed) -> fmpq:
    return sum((c * values[m] for m, c in vector.items() if m in values), fmpq(0))


def _meets(row: Row, values: Packed) -> bool:
    return holds(row.kind, _value(row.packed, values))


class Refuter:
    """The search for one goal, at a `level` of effort. `roots` are to be variables of its rows."""

    def __init__(
        self,
        prover: Prover,
        goal: Goal,
        instances: Sequence[Instance],
        level: int,
        roots: Sequence[Term] = (),
    ) -> None:
        clauses = [instantiate(lemma, values) for lemma, values in instances]
        props = [p for guards, last in clauses for p in (*guards, last) if p.kind in SIGNS]
        self.system = system = System(
            prover, goal, [*(p.term for p in props), *roots], patient=level > 0
        )
        self.prover, self.methods = prover, Methods(system, level)
        self.decided = True  # while every failure so far has been a solution of the rows
        self.integers = {i for i, v in enumerate(system.variables) if system.known.is_integer(v)}
        self.cases = [
            *(self._kink(v) for v in system.variables if v.op == "abs"),
            *map(self._lemma, instances),
            *(self._sides(*entry) for entry in system.nonzero),
            *filter(None, map(self._rounded, system.rows)),
        ]

    @property
    def size(self) -> float:
        """How hard the nonlinear rows are: their degree to the power of their number of variables,
        times a tenth of their terms."""
        curved = [row for row in self.system.rows if row.degree > 1]
        degree = max((row.degree for row in curved), default=1)
        terms = sum(len(row.polynomial) for row in curved)
        return math.pow(degree, min(len(variables_in(curved)), 100)) * (1 + terms / 10)

    def prove(self) -> bool:
        found = self.refute(self.system.rows, self.cases, 0)
        if found is None:
            return False
        self.decided = False
        return establish(self.system, self.system.goal, found)

    def roots_of_a_product(self) -> list[Term]:
        """Where a product of n variables is fixed, their nth roots: in those, the equation has the
        degree 1 in the scale, so that anything can be made homogeneous."""
        system = self.system
        for row in system.rows:
            if row.kind == "=" and len(row.polynomial) == 2 and constant_of(row.polynomial):
                factors = [system.variables[i] for i in sorted(row.variables)]
                if row.degree == len(factors) > 2 and ROOT % row.degree == 0:
                    if all(system.known.range(x).has(">=") for x in factors):
                        return [x ** num(Fraction(1, row.degree)) for x in factors]
        return []

    def refute(self, rows: list[Row], cases: Sequence[Case], cuts: int) -> Refutation | None:
        if not cases and not self.integers:
            return linear_combination(rows, self.system.one) or self._nonlinear(rows)
        values = linear_combination_or_values(rows, self.system.one)
        if isinstance(values, Leaf):
            return values

        def split(case: Case) -> Refutation | None:
            rest = [other for other in cases if other is not case]
            return case.split(rows, partial(self.refute, cases=rest, cuts=cuts))

        unmet = next((case for case in cases if not case.met(values)), None)
        if unmet and cases is not self.cases:
            return split(unmet)
        if found := self._nonlinear(rows):
            return found
        if unmet:
            return split(unmet)
        if (between := self._between_integers(rows, values)) is not None:
            if cuts >= MOST_INTEGER_CUTS:
                self.decided = False
                return None
            return self._cut(between, rows, partial(self.refute, cases=cases, cuts=cuts + 1))
        if any(row.degree > 1 for row in rows):
            return next((split(case) for case in cases if case.blindly), None)
        return None

    def _nonlinear(self, rows: list[Row]) -> Refutation | None:
        if all(row.degree <= 1 for row in rows):
            return None
        plain, one = without_linear_equations(rows), self.system.one
        squares = [square for square, p in self.system.nonzero if p.total_degree() <= 1]
        # The square of what is not 0 is left to its two cases, which are linear.
        if all(row.degree <= 1 for row in plain) or all(
            row.degree <= 1 or row in squares for row in rows
        ):
            return linear_combination(plain, one)
        if len(variables_in(plain)) == 1:
            if sum(row.degree for row in plain) > MOST_ROOTS:
                self.decided = False
                return matching_pairs(plain, one)
            self.decided &= not self.integers
            identity = matching_pairs(plain, one) if len(plain[0].polynomial) <= SHORT else None
            return identity or on_a_line(plain, one)
        self.decided = False
        for method in self.methods.in_order(rows, plain):
            try:
                with work_limit(min(self.methods.limits.work, work_left() * METHOD_SHARE)):
                    if found := method():
                        return found
            except Rejected:  # something grew too large
                continue
            except OutOfWork:
                self.prover.cut_short += 1
        return None

    def _kink(self, size: Term) -> Case:
        """abs(u) is u or -u."""
        system, (inner,) = self.system, size.args
        sign = Prop(">=", inner)
        sides = []
        for prop, gap in ((sign, size - inner), (negation(sign), size + inner)):
            system.routes[Prop("=", gap)] = partial(self.prover.via, term=ZERO)
            sides.append([system.row(prop), system.row(Prop("=", gap))])
        return Case(
            lambda values: any(_meets(side[1], values) for side in sides),
            lambda rows, search: on_prop(sign, *(partial(search, rows + side) for side in sides)),
        )

    def _sides(self, square: Row, p: Polynomial) -> Case:
        """What is not 0 is positive or negative."""
        system, vector = self.system, pack(p)

        def split(rows: list[Row], search: Search) -> Refutation | None:
            def signed(side: Row) -> Refutation | None:
                return search([side if row is square else row for row in rows] + [side])

            def not_above(weak: Row) -> Refutation | None:
                def zero(other: Row) -> Refutation | None:
                    ratio = square.polynomial / (p * p)
                    if not ratio.is_constant():
                        return None
                    both = Summand((weak, other), ratio.leading_coefficient())
                    return Leaf("products", [Summand((square,)), both])

                return on_sign(system, -p, ">", signed, zero)

            return on_sign(system, p, ">", signed, not_above)

        return Case(lambda values: _value(vector, values) != 0, split)

    def _lemma(self, instance: Instance) -> Case:
        """One of a lemma's conditions fails, or its conclusion holds."""
        system, (lemma, values) = self.system, instance
        conditions, conclusion = instantiate(lemma, values)
        guards = [
            p for p in ordered(conditions) if p.kind in SIGNS and not system.known.suggests(p)
        ]
        shown, guarding = system.row(conclusion), [*map(system.row, guards)]

        def split(rows: list[Row], search: Search, done: int = 0) -> Refutation | None:
            if done == len(guards):
                use = partial(self.prover.by, lemma=lemma, values=values)
                system.routes[conclusion] = lambda goal: use(goal, "use")
                return search([*rows, shown])
            return on_prop(
                guards[done],
                partial(split, [*rows, guarding[done]], search, done + 1),
                lambda: search([*rows, system.row(negation(guards[done]))]),
            )

        def met(point: Packed) -> bool:
            return _meets(shown, point) or not all(_meets(row, point) for row in guarding)

        return Case(met, split, blindly=not guards)

    def _rounded(self, row: Row) -> Case | None:
        """A row in integers, with its constant rounded."""
        if row.degree < 1 or not row.variables <= self.integers:
            return None
        varying = row.polynomial - constant_of(row.polynomial)
        scale = fmpq(
            math.lcm(*(int(c.q) for c in varying.coeffs())),
            math.gcd(*(int(c.p) for c in varying.coeffs())),
        )
        offset = constant_of(row.polynomial) * scale
        rounded = offset.ceil() - 1 if row.kind == ">" else offset.floor()
        if rounded == offset:
            return None
        tight = Row(varying * scale + rounded, ">=", ())
        return Case(partial(_meets, tight), partial(self._cut, tight.polynomial))

    def _between_integers(self, rows: list[Row], values: Packed) -> Polynomial | None:
        """n - k, for an integer variable n whose value is between k - 1 and k."""
        for i in sorted(self.integers & variables_in(rows)):
            n = self.system.ring.gen(i)
            if (value := _value(pack(n), values)).q != 1:
                return n - value.ceil()
        return None

    def _cut(self, p: Polynomial, rows: list[Row], search: Search) -> Refutation | None:
        """An integer is at least 0, or at most -1."""
        system = self.system
        above, below = Prop(">=", system.term(p)), Prop(">=", system.term(-p - 1))
        system.routes[below] = lambda goal: self.prover.by(goal, "rounding")
        return on_prop(
            above,
            lambda: search([*rows, Row(p, ">=", above)]),
            lambda: search([*rows, Row(-p - 1, ">=", below)]),
        )
