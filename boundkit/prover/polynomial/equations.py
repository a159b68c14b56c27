"""Using an equation to restate the other rows: without one variable, or homogeneously."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product as pairs_of
from typing import NamedTuple

from flint import fmpq

from boundkit.kernel.field import Polynomial
from boundkit.kernel.rules.quotients import times
from boundkit.kernel.work import spend
from boundkit.prover.polynomial.signed_rows import Row, congruent, constant_of, product, terms_of

Centre = Mapping[int, fmpq]  # some variables, each with the value from which it is measured
# Directions from the centre of an ellipse in which a rational point is sought. Downwards is first,
# since a root is >= 0, so that the point is then off the arc that matters.
_DIRECTIONS = sorted(
    pairs_of(range(-4, 5), range(-4, 1)), key=lambda d: (d[0] ** 2 + d[1] ** 2, d[1])
)[1:]


def coefficients(p: Polynomial, variable: int) -> list[Polynomial]:
    """Those of the powers of one variable, from the 0th on."""
    found = []
    for order in range(1, max(int(p.degrees()[variable]), 0) + 2):
        spend(4 + 0.2 * len(p))
        found.append(p.subs({variable: 0}))
        p = p.derivative(variable) / order
    return found


def substituted(parts: Sequence[Polynomial], top: Polynomial, bottom: Polynomial) -> Polynomial:
    """The sum of parts[k]*(top/bottom)^k, times the power of `bottom` that clears the fractions."""
    total, scale = parts[-1], bottom
    for part in reversed(parts[:-1]):
        total = times(total, top) + times(part, scale)
        scale = times(scale, bottom)
    return total


def eliminated(rows: Sequence[Row], equation: Row, variable: int, lead: Row | None) -> list[Row]:
    """The other rows without a variable in which the equation is linear.

    `lead` says that the variable's coefficient, or its opposite, is positive. It is None if that
    is a constant.
    """
    rest, slope = coefficients(equation.polynomial, variable)
    one = slope**0
    bottom = one if lead is None else lead.polynomial
    top = -rest / (slope / bottom)
    found = []
    for row in rows:
        if row is not equation:
            parts = coefficients(row.polynomial, variable)
            scaled = row if lead is None else product([row, *[lead] * (len(parts) - 1)], one)
            found.append(congruent(scaled, substituted(parts, top, bottom), equation))
    return found


def graded(p: Polynomial, centre: Centre) -> dict[int, Polynomial]:
    """The parts of p that are homogeneous in the distances from the centre, by their degrees."""
    ring, groups = p.context(), defaultdict[int, dict[tuple[int, ...], fmpq]](dict)

    def shifted(q: Polynomial, sign: int) -> Polynomial:
        if not any(centre.values()):
            return q
        spend(10 + 3 * len(q))
        return q.compose(*(x + sign * centre.get(i, 0) for i, x in enumerate(ring.gens())))

    for exponents, c in terms_of(shifted(p, 1)):
        groups[sum(exponents[i] for i in centre)][exponents] = c
    return {degree: shifted(ring.from_dict(group), -1) for degree, group in groups.items()}


class Balance(NamedTuple):
    """An equation high = low between two homogeneous polynomials, whose degrees differ by `gap`."""

    equation: Row
    centre: Centre
    high: Polynomial
    low: Polynomial
    gap: int

    def classes(self, p: Polynomial) -> dict[int, list[Polynomial]]:
        """For each residue of the degree, the homogeneous parts from the highest down."""
        parts, found = graded(p, self.centre), dict[int, list[Polynomial]]()
        for top in sorted(parts, reverse=True):
            if all((top - earlier) % self.gap for earlier in found):
                least = min(degree for degree in parts if (top - degree) % self.gap == 0)
                found[top] = [parts.get(k, p * 0) for k in range(top, least - 1, -self.gap)]
        return found

    def homogeneous(self, row: Row, low: Row) -> Row | None:
        """The row with its lower parts raised to its degree, if the gap allows. `low` is > 0."""
        if len(classes := self.classes(row.polynomial)) != 1:
            return None
        (parts,) = classes.values()
        raised = substituted(parts, self.high, self.low)
        scaled = product([row, *[low] * (len(parts) - 1)], self.low**0)
        return congruent(scaled, raised, self.equation)


def balance(equation: Row, centre: Centre) -> Balance | None:
    parts = graded(equation.polynomial, centre)
    if len(parts) != 2:
        return None
    high, low = max(parts), min(parts)
    lead = parts[high].leading_coefficient() if low else -parts[low].leading_coefficient()
    sign = 1 if lead > 0 else -1  # so that both are likely to be positive
    return Balance(equation, centre, parts[high] * sign, parts[low] * -sign, high - low)


def rational_points(equation: Row) -> Iterator[Centre]:
    """Two opposite rational points of an ellipse, if it is one and has simple ones.

    Measured from one of them the equation has no constant, which parametrises it by slopes.
    """
    if equation.degree != 2 or len(equation.variables) != 2:
        return
    p, (i, j) = equation.polynomial, sorted(equation.variables)
    dx, dy = p.derivative(i), p.derivative(j)
    a, b, c = (constant_of(q) for q in (dx.derivative(i), dx.derivative(j), dy.derivative(j)))
    if (determinant := a * c - b * b) <= 0:
        return
    x = (b * constant_of(dy) - c * constant_of(dx)) / determinant
    y = (b * constant_of(dx) - a * constant_of(dy)) / determinant
    depth = -2 * constant_of(p.subs({i: x, j: y}))
    spend(5 * len(_DIRECTIONS))
    for u, v in _DIRECTIONS:
        square = depth / (a * u * u + 2 * b * u * v + c * v * v)
        if square > 0 and square.p.is_square() and square.q.is_square():
            for length in (square.sqrt(), -square.sqrt()):
                yield {i: x + length * u, j: y + length * v}
            return
