"""Refutations by looking at all points: roots on a line, and Bernstein coefficients on cones.

Both need a region with an interior, so equations are removed first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from flint import fmpq

from boundkit.kernel.field import Polynomial
from boundkit.kernel.rules.quotients import power, times
from boundkit.kernel.rules.roots import solvable
from boundkit.kernel.work import spend
from boundkit.prover.polynomial.branching import Branch, on_sign, on_zero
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
from boundkit.prover.polynomial.signed_rows import (
    Row,
    Summand,
    congruent,
    renumbered,
    total_of,
    variables_in,
)
from boundkit.prover.polynomial.system import System

MOST_VARIABLES = 10
FEW_PRODUCTS = 150  # for the case that cannot occur, of a sign that should hold

Way = Callable[[], Refutation | None]
Method = Callable[[list[Row], Centre], Refutation | None]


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


def on_a_line(rows: Sequence[Row], one: Polynomial) -> Leaf | None:
    """For rows in one variable, this decides whether they have a solution."""
    (variable,) = variables_in(rows)

    def written(row: Row) -> Polynomial:
        return renumbered(row.polynomial, 1, {variable: 0})

    constraints = [(row, written(row)) for row in rows]
    if solvable([(row.kind, p) for row, p in constraints]):
        return None
    return Leaf("roots", constraints=constraints, free=[one.context().gen(variable)])


def one_factor(system: System, row: Row) -> tuple[Polynomial, Row] | None:
    """The row's polynomial as an irreducible one times what is evidently positive."""
    spend(60 + 30 * len(row.polynomial))
    for factor, _ in row.polynomial.factor()[1]:
        rest = row.polynomial / factor
        for sign in (1, -1):
            if not rest.is_constant() and (positive := system.evident(rest * sign, ">")):
                return factor * sign, positive
    return None


def _is_squared(p: Polynomial, variable: int) -> bool:
    """Whether the variable occurs only in one term, which is a multiple of its square."""
    slope = p.derivative(variable)
    return len(slope) == 1 and slope.total_degree() == 1 == slope.degrees()[variable]


def _is_line_over_a_root(rows: Sequence[Row]) -> bool:
    """Whether they have one variable beside a square root such as sqrt(3). Conjugates and roots
    then decide them, where cells would fail at an irrational point of equality."""
    equations = [row for row in rows if row.kind == "="]
    if len(variables_in(rows)) != 2 or len(equations) != 1 or len(equations[0].variables) != 1:
        return False
    return _is_squared(equations[0].polynomial, min(equations[0].variables))


class Geometry:
    """The search, with a `method` for rows in several variables that have no equation."""

    def __init__(self, system: System, method: Method) -> None:
        self.system, self.one, self.method = system, system.one, method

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
        varying = {i for i in variables_in(equations) if self.system.variables[i].free}
        ties = any(len(row.variables) > 1 and row.variables & varying for row in equations)
        if not ties and not _is_line_over_a_root(rows):
            if found := self.method([row for row in rows if row.kind != "="], centre):
                return found
        if equations:
            equation = max(equations, key=lambda row: (len(row.variables) > 1, max(row.variables)))
            for way in self._ways_without(rows, equation):
                if found := way():
                    return found
            if len(equation.variables) > 1:
                return self.refute([row for row in rows if row is not equation], centre)
        return None

    def _ways_without(self, rows: list[Row], equation: Row) -> Iterator[Way]:
        """Searches that do without the equation, by scaling, by slopes or by solving it."""
        others = [row for row in rows if row is not equation]
        if not others:
            return
        if factored := one_factor(self.system, equation):
            yield partial(self._by_factor, others, equation, *factored)
            return
        scaling = balance(equation, dict.fromkeys(sorted(equation.variables), fmpq(0)))
        classes = len(scaling.classes(others[0].polynomial)) if scaling else 0
        degrees, variables = equation.polynomial.degrees(), sorted(equation.variables, reverse=True)
        squared = [i for i in variables if _is_squared(equation.polynomial, i)]
        # The equation of a root of what is no constant is not one to scale by.
        is_root = any(self.system.variables[i].op == "pow" for i in squared[:1])
        if ends := [
            *filter(None, (balance(equation, point) for point in rational_points(equation)))
        ]:
            if scaling and classes == 1:
                yield partial(self._homogenise, others, scaling)
            lowest = [congruent(r, r.polynomial % equation.polynomial, equation) for r in others]
            yield partial(self._homogenise, lowest, *ends)
        elif scaling and len(variables) > 1 and not is_root:
            if classes == 1:
                yield partial(self._homogenise, others, scaling)
            elif classes == 2 and scaling.gap in (2, 3) and len(variables) > 2:
                yield partial(self._without_scale, others, scaling)
                if scaling.gap == 2:
                    return
        if squared:
            yield partial(self._without_root, others, equation, squared[0])
        elif linear := [i for i in variables if degrees[i] == 1]:
            variable = min(linear, key=lambda i: len(equation.polynomial.derivative(i)))
            yield partial(self._solve_for, rows, equation, variable)

    def _by_factor(
        self, rows: list[Row], equation: Row, factor: Polynomial, positive: Row
    ) -> Refutation | None:
        def nonzero(side: Row) -> Refutation | None:
            return linear_combination([self.system.product(side, positive), equation], self.one)

        return on_zero(self.system, factor, lambda row: self.refute([*rows, row]), nonzero)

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
            return on_sign(
                self.system, -slope, ">", solved, lambda row: self._impossible([row, weak, *rows])
            )

        return on_sign(self.system, slope, ">", solved, opposite)

    def _with_low(
        self, rows: list[Row], scaling: Balance, positive: Branch, otherwise: Branch
    ) -> Refutation | None:
        """Cases for whether an equation's low part is positive, as it should be."""
        if scaling.low.is_constant():
            return positive(Row(scaling.low, ">", [Summand((), scaling.low.leading_coefficient())]))

        def fails(row: Row) -> Refutation | None:
            return self._impossible([row, scaling.equation, *rows]) or otherwise(row)

        return on_sign(self.system, scaling.low, ">", positive, fails)

    def _homogenise(
        self, rows: list[Row], scaling: Balance, opposite: Balance | None = None
    ) -> Refutation | None:
        """Scale the equation away. Where its low part is 0, an ellipse is seen from opposite."""

        def scaled(low: Row) -> Refutation | None:
            high = congruent(low, scaling.high, scaling.equation)
            restated = filter(None, (scaling.homogeneous(row, low) for row in rows))
            return self.refute([*restated, high, low], scaling.centre)

        def otherwise(row: Row) -> Refutation | None:
            return opposite and self._homogenise([*rows, row], opposite)

        return self._with_low(rows, scaling, scaled, otherwise)

    def _without_scale(self, rows: list[Row], scaling: Balance) -> Refutation | None:
        """The first row has two classes of degrees. To be homogeneous, the lower needs a factor
        that is a root of the equation's high part over its low part; its norm has none."""
        equation, high = scaling.equation, scaling.high

        def scaled(low: Row) -> Refutation | None:
            (top, first), (lower, second) = scaling.classes(rows[0].polynomial).items()
            steps, deficit = divmod(top - lower, scaling.gap)
            classes = [first, [high * 0] * steps + second]
            length = max(map(len, classes))
            padded = (parts + [high * 0] * (length - len(parts)) for parts in classes)
            a, b = (substituted(parts, high, low.polynomial) for parts in padded)
            # The sum a + b is the row. Times `low`, b has for its factor a root of `radicand`.
            a = times(a, low.polynomial)
            row = self.system.product(rows[0], *[low] * length)
            row = congruent(row, a + times(b, low.polynomial), equation)
            radicand = times(high**deficit, low.polynomial ** (scaling.gap - deficit))
            kept = [*filter(None, (scaling.homogeneous(other, low) for other in rows[1:]))]
            kept += [congruent(low, high, equation), low]
            if scaling.gap == 2:
                return self._conjugates(row, a, b, low, radicand, equation, kept, scaling.centre)
            # x^3 + y^3 is x + y times (x + y)^2/4 + 3*(x - y)^2/4.
            gap = a - times(b, low.polynomial)
            parts = [Summand((row,) * 3, fmpq(1, 4)), Summand((row,), fmpq(3, 4), gap)]
            cubes = Row(power(a, 3) + power(row.polynomial - a, 3), row.kind, parts)
            norm = power(a, 3) + times(power(b, 3), radicand)
            return self.refute([congruent(cubes, norm, equation), *kept], scaling.centre)

        return self._with_low(rows, scaling, scaled, lambda row: None)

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
