"""Refutations by looking at all points: roots on a line, and Bernstein coefficients on cones.

Both need a region with an interior, so equations are removed first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from flint import fmpq

from boundkit.kernel.field import Polynomial
from boundkit.kernel.rules.quotients import times
from boundkit.kernel.rules.roots import solvable
from boundkit.prover.polynomial.branching import on_sign
from boundkit.prover.polynomial.charts import chart, simplices, size_of
from boundkit.prover.polynomial.equations import (
    Balance,
    Centre,
    balance,
    coefficients,
    eliminated,
    rational_points,
    substituted,
)
from boundkit.prover.polynomial.products import linear_combination, products_up_to
from boundkit.prover.polynomial.proofs import Leaf, Refutation
from boundkit.prover.polynomial.rows import Part, Row, congruent, renumbered, total_of
from boundkit.prover.polynomial.subdivision import Solvable, subdivide
from boundkit.prover.polynomial.system import System

MOST_VARIABLES, MOST_FREE = 10, 5
FEW_PRODUCTS = 150  # for the case that cannot occur, of a sign that should hold

Way = Callable[[], Refutation | None]


def tidied(rows: Sequence[Row]) -> list[Row]:
    """Without repeats or true constants. The first row stays first."""
    kept = rows[:1]
    for row in rows[1:]:
        repeats = (other.kind == row.kind and other.polynomial == row.polynomial for other in kept)
        if not (row.is_idle or any(repeats)):
            kept = [*kept, row]
    return list(kept)


def without_linear_equations(rows: Sequence[Row]) -> list[Row]:
    """Eliminate each variable that an equation gives as a polynomial.

    A root of several variables keeps its equation, which would only bend their bounds.
    """
    for equation in rows:
        is_root = equation.source == () and len(equation.variables) > 2
        if equation.kind == "=" and not is_root:
            for variable in sorted(equation.variables, reverse=True):
                if equation.polynomial.derivative(variable).is_constant():
                    return without_linear_equations(eliminated(rows, equation, variable, None))
    return tidied(rows)


def variables_in(rows: Sequence[Row]) -> frozenset[int]:
    return frozenset().union(*(row.variables for row in rows))


def on_a_line(rows: Sequence[Row], one: Polynomial) -> Leaf | None:
    """For rows in one variable, this decides whether they have a solution."""
    (variable,) = variables_in(rows)

    def written(row: Row) -> Polynomial:
        return renumbered(row.polynomial, 1, {variable: 0})

    constraints = [(row, written(row)) for row in rows]
    if solvable([(row.kind, p) for row, p in constraints]):
        return None
    return Leaf("roots", constraints=constraints, free=[one.context().gen(variable)])


def _is_squared(p: Polynomial, variable: int) -> bool:
    """Whether the variable occurs only in one term, which is a multiple of its square."""
    slope = p.derivative(variable)
    return len(slope) == 1 and slope.total_degree() == 1 == slope.degrees()[variable]


class Geometry:
    """The search, within limits on the coefficients of a polynomial and on the moves."""

    def __init__(self, system: System, coefficients: int, moves: int) -> None:
        self.system, self.one = system, system.one
        self.most_coefficients, self.most_moves = coefficients, moves

    def refute(self, rows: Sequence[Row], centre: Centre | None = None) -> Refutation | None:
        """First from the rows about the first one's variables alone, which is a smaller problem.

        In the variables of `centre`, the rows are homogeneous.
        """
        rows = without_linear_equations(rows)
        if false := [row for row in rows if row.degree <= 0 and not row.is_idle]:
            return linear_combination(false, self.one)
        rows = [row for row in rows if row.degree > 0]
        if not rows:
            return None
        wanted = rows[0].variables
        for row in rows * 2:
            if row.kind == "=" and row.variables & wanted:
                wanted |= row.variables
        own = [row for row in rows if row.variables <= wanted]
        found = self._refute(own, centre or {})
        if found is None and len(own) < len(rows):
            return self._refute(rows, centre or {})
        return found

    def _refute(self, rows: list[Row], centre: Centre) -> Refutation | None:
        if len(variables_in(rows)) == 1:
            return on_a_line(rows, self.one)
        if len(variables_in(rows)) > MOST_VARIABLES:
            return None
        equations = [row for row in rows if row.kind == "="]
        # The bounds on a constant such as sqrt(2) mostly say enough.
        if all(len(row.variables) == 1 for row in equations):
            if found := self._subdivide([row for row in rows if row.kind != "="], centre):
                return found
        if equations:
            equation = max(equations, key=lambda row: (len(row.variables) > 1, max(row.variables)))
            for way in self._ways_without(rows, equation):
                if found := way():
                    return found
            if len(equation.variables) > 1:
                return self.refute([row for row in rows if row is not equation], centre)
        return None

    def _subdivide(self, rows: list[Row], centre: Centre) -> Refutation | None:
        counts = set()
        with suppress(Solvable):
            for jointly in (True, False):
                parts = simplices(rows, self.one, centre, jointly=jointly)
                if len(parts) in counts or sum(len(part.free) for part in parts) > MOST_FREE:
                    break
                counts.add(len(parts))
                if all(size_of(row.polynomial, parts) <= self.most_coefficients for row in rows):
                    if found := subdivide(chart(rows, parts, self.one), self.most_moves):
                        return found
        return None

    def _ways_without(self, rows: list[Row], equation: Row) -> Iterator[Way]:
        """Searches that do without the equation, by scaling, by slopes or by solving it."""
        others = [row for row in rows if row is not equation]
        if not others:
            return
        scaling = balance(equation, dict.fromkeys(sorted(equation.variables), fmpq(0)))
        classes = len(scaling.classes(others[0].polynomial)) if scaling else 0
        degrees, variables = equation.polynomial.degrees(), sorted(equation.variables, reverse=True)
        squared = [i for i in variables if _is_squared(equation.polynomial, i)]
        # The equation of a root of what is no constant is not one to scale by.
        is_root = any(self.system.variables[i].op == "pow" for i in squared[:1])
        if ends := [balance(equation, point) for point in rational_points(equation)]:
            if classes == 1:
                yield partial(self._homogenise, others, scaling)
            yield partial(self._homogenise, others, *ends)
        elif scaling and len(variables) > 1 and not is_root:
            if classes == 1:
                yield partial(self._homogenise, others, scaling)
            elif scaling.gap == 2 and scaling.low.is_constant() and len(variables) > 2:
                yield partial(self._without_scale, others, scaling)
                return
        if squared:
            yield partial(self._without_root, others, equation, squared[0])
        elif linear := [i for i in variables if degrees[i] == 1]:
            variable = min(linear, key=lambda i: len(equation.polynomial.derivative(i)))
            yield partial(self._solve_for, rows, equation, variable)

    def _impossible(self, rows: Sequence[Row]) -> Refutation | None:
        """A case that should contradict the simplest of the rows."""
        degree = max(row.degree for row in rows if row.kind == "=" or row is rows[0])
        simple = [row for row in rows if row.degree <= degree]
        return products_up_to(simple, self.one, degree, FEW_PRODUCTS)

    def _solve_for(self, rows: list[Row], equation: Row, variable: int) -> Refutation | None:
        slope = equation.polynomial.derivative(variable)

        def solved(lead: Row) -> Refutation | None:
            return self.refute([*eliminated(rows, equation, variable, lead), lead])

        def opposite(weak: Row) -> Refutation | None:
            if found := self._impossible([weak, *rows]):
                return found
            flat = partial(self._flat, [*rows, weak])
            return on_sign(self.system, -slope, ">", solved, flat)

        return on_sign(self.system, slope, ">", solved, opposite)

    def _flat(self, rows: list[Row], last: Row) -> Refutation | None:
        return self._impossible([last, *rows])

    def _homogenise(
        self, rows: list[Row], scaling: Balance | None, opposite: Balance | None = None
    ) -> Refutation | None:
        """Scale the equation away. Where its lower part is 0, an ellipse is seen from opposite."""
        assert scaling

        def scaled(low: Row) -> Refutation | None:
            high = congruent(low, scaling.high * (low.polynomial / scaling.low), scaling.equation)
            restated = filter(None, (scaling.homogeneous(row, low) for row in rows))
            return self.refute([*restated, high, low], scaling.centre)

        def otherwise(row: Row) -> Refutation | None:
            if found := self._impossible([row, scaling.equation, *rows]):
                return found
            return opposite and self._homogenise([*rows, row], opposite)

        if scaling.low.is_constant():
            size = abs(scaling.low.leading_coefficient())
            return scaled(Row(self.one * size, ">", [Part((), size)]))
        return on_sign(self.system, scaling.low, ">", scaled, otherwise)

    def _without_scale(self, rows: list[Row], scaling: Balance) -> Refutation | None:
        """With a quadratic form fixed, the odd part of a row has that form's root for a factor."""
        unit, form = Row(self.one, ">", [Part(())]), scaling.high / scaling.low
        level = Balance(scaling.equation, scaling.centre, form, self.one, 2)
        classes = level.classes(rows[0].polynomial)
        (top, a), (lower, b) = (
            (k, substituted(parts, form, self.one)) for k, parts in classes.items()
        )
        b = times(b, form ** ((top - lower) // 2))
        kept = [*filter(None, (level.homogeneous(row, unit) for row in rows[1:]))]
        kept.append(congruent(unit, form, scaling.equation))
        row = congruent(rows[0], a + b, scaling.equation)
        return self._conjugates(row, a, b, unit, form, scaling.equation, kept, scaling.centre)

    def _without_root(self, rows: list[Row], equation: Row, variable: int) -> Refutation | None:
        """Remove a variable whose square is known from the first row that is no mere bound."""
        rest, _, lead = coefficients(equation.polynomial, variable)
        square, root = -rest / lead, self.one.context().gen(variable)
        kept, mixed = [], []
        for row in rows:
            parts = [*coefficients(row.polynomial, variable), root * 0]
            a, b = (substituted(parts[k::2], square, self.one) for k in (0, 1))
            reduced = congruent(row, a + times(b, root), equation)
            if not b:
                kept.append(reduced)
            elif row.kind != "=":
                mixed.append((reduced, a, b))
        kept.append(congruent(self.system.square(root), square, equation))
        if not mixed:
            return self.refute(kept)
        row, a, b = next((entry for entry in mixed if entry[0].variables != {variable}), mixed[0])

        def signed(size: Row) -> Refutation | None:
            strict = [congruent(self.system.product(size, size), square, equation)]
            coefficient = b * (size.polynomial / root)
            return self._conjugates(row, a, coefficient, size, square, equation, kept + strict, {})

        if positive := self.system.evident(root, ">"):
            return signed(positive)
        return on_sign(self.system, root, ">=", signed, signed)

    def _conjugates(
        self,
        row: Row,
        a: Polynomial,
        b: Polynomial,
        root: Row,
        square: Polynomial,
        equation: Row,
        others: list[Row],
        centre: Centre,
    ) -> Refutation | None:
        """Refute a + b*root > 0 by the signs of a, of b, and of the norm a^2 - b^2*root^2."""
        system, norm = self.system, times(a, a) - times(times(b, b), square)

        def b_opposes(not_b: Row) -> Refutation | None:
            shift = system.product(not_b, root)
            conjugate = total_of(row, shift, shift)
            larger = congruent(system.product(row, conjugate), norm, equation)
            return self.refute([larger, total_of(row, shift), not_b, *others], centre)

        def b_helps(b_row: Row) -> Refutation | None:
            def a_opposes(not_a: Row) -> Refutation | None:
                conjugate = total_of(row, not_a, not_a)
                larger = congruent(system.product(row, conjugate), -norm, equation)
                return self.refute([larger, not_a, b_row, *others], centre)

            def both(a_row: Row) -> Refutation | None:
                return self.refute([a_row, b_row, *others], centre)

            if found := self.refute([b_row, *others], centre):
                return found
            return on_sign(system, -a, ">=", a_opposes, both)

        return on_sign(system, -b, ">=", b_opposes, b_helps)
