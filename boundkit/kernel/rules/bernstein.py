"""Signs of polynomials, by their Bernstein coefficients on the cells of a subdivision.

Everything is written in coordinates that are >= 0. On a simplex those are the barycentric ones,
and on a box the distances to each side's two ends: then the coefficients of a polynomial are its
Bernstein coefficients, up to positive factors. An unbounded range has the constant 1 for one of its
coordinates. One kind of cut serves to bisect a side, and to order two variables.
"""

from __future__ import annotations

import math
import re
from collections.abc import Container, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from flint import fmpq, fmpz_mpoly, fmpz_mpoly_ctx

from boundkit.kernel.errors import require
from boundkit.kernel.field import Polynomial
from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.rules.consequences import Consequences, Constraint, Line
from boundkit.kernel.terms import Term
from boundkit.kernel.work import spend

MAX_FREE, MAX_COEFFICIENTS = 10, 5_000_000
_CUT = re.compile(r"cut ([0-9]{1,3}) ([0-9]{1,3}) ([1-9][0-9]{0,59}) ([1-9][0-9]{0,59})")


def _with_integers(p: Polynomial) -> fmpz_mpoly:
    """A positive multiple of p."""
    spend(10 + 3 * len(p))
    scale = math.lcm(*(int(c.q) for c in p.coeffs()))
    return fmpz_mpoly(str(p * scale), fmpz_mpoly_ctx.get(p.context().names(), "lex"))


def _sheared(p: fmpz_mpoly, i: int, j: int, ratio: fmpq) -> fmpz_mpoly:
    """A positive multiple of p with x_i + ratio*x_j for x_i, by Taylor's formula."""
    degree = int(p.degrees()[i])
    if degree <= 0:
        return p
    require(len(p) * degree <= MAX_COEFFICIENTS, "there are too many coefficients")
    spend(5 + degree * (3 + len(p) * (0.04 + p.leading_coefficient().bit_length() / 2_500)))
    step, total = p.context().gen(j) * ratio.p, p
    for order in range(1, degree + 1):
        p = p.derivative(i) * step / order
        total = total * ratio.q + p
    return total / total.content()  # type: ignore[attr-defined, no-any-return]


class Cone(NamedTuple):
    """The points with coordinates >= 0, those in `positive` > 0, that meet the constraints."""

    strict: tuple[bool, ...]  # for each constraint, whether it is > 0 or only >= 0
    constraints: tuple[fmpz_mpoly, ...]
    positive: frozenset[int]

    def halves(self, i: int, j: int, ratio: fmpq) -> tuple[Cone, Cone]:
        """Where x_i >= ratio*x_j, and where not. The excess takes the place of the greater."""
        first = tuple(_sheared(p, i, j, ratio) for p in self.constraints)
        second = tuple(_sheared(p, j, i, 1 / ratio) for p in self.constraints)
        return (
            Cone(self.strict, first, self.positive - {i}),
            Cone(self.strict, second, self.positive | {j}),
        )

    def open_face(self) -> frozenset[int] | None:
        """None if the signs of the coefficients show that the cone has no point.

        Otherwise the coordinates that are 0 on a face where they do not show it.
        """
        return self._open_face(self.constraints, frozenset(), set())

    def _open_face(
        self, constraints: Sequence[fmpz_mpoly], zeros: frozenset[int], done: set[frozenset[int]]
    ) -> frozenset[int] | None:
        """The same within a face, to which these constraints are restricted already.

        A polynomial with no positive coefficient is <= 0, which refutes a strict constraint. A weak
        one then needs each of its monomials to be 0, and so one coordinate of the shortest.
        """
        spend(3 + sum(1 + 0.1 * len(p) for p in constraints))
        monomials = []
        for strict, p in zip(self.strict, constraints, strict=True):
            if max(p.coeffs(), default=0) <= 0:
                if strict:
                    return None
                spend(2 * len(p))
                monomials += p.monoms()
        if not monomials:
            return zeros
        supports = ({i for i, k in enumerate(m) if k} - self.positive for m in monomials)
        shortest = min(supports, key=len)
        for i in sorted(shortest):
            if (face := zeros | {i}) not in done:
                found = self._open_face([p.subs({i: 0}) for p in constraints], face, done)
                if found is not None:
                    return found
                done.add(face)
        return None


def orthants(
    kinds: Sequence[str], free: int, constraints: Sequence[tuple[str, Polynomial]]
) -> Iterator[Cone]:
    """A cone for each way to give signs to the `free` coordinates, which follow the others.

    `kinds` are those of the others. A negative coordinate is replaced by its opposite.
    """
    require(free <= MAX_FREE, "too many coordinates have no sign")
    strict = tuple(kind == ">" for kind, _ in constraints)
    positive = {i for i, kind in enumerate(kinds) if kind == ">"}
    polynomials = [_with_integers(p) for _, p in constraints]
    for pattern in product((1, -1), repeat=free):
        negative = {len(kinds) + i for i, sign in enumerate(pattern) if sign < 0}
        mirrored = tuple(_mirrored(p, negative) for p in polynomials)
        yield Cone(strict, mirrored, frozenset(positive | negative))


def _mirrored(p: fmpz_mpoly, negative: set[int]) -> fmpz_mpoly:
    if not negative:
        return p
    spend(10 + len(p))
    return p.compose(*(-x if i in negative else x for i, x in enumerate(p.context().gens())))


def bernstein(
    goal: Goal,
    *,
    variables: tuple[Term, ...],
    facts: tuple[Prop, ...],
    lines: tuple[Line, ...],
    signs: Container[Prop],
    laws: bool,
    coordinates: tuple[int, ...],
    free: tuple[str, ...],
    constraints: tuple[Constraint, ...],
    moves: tuple[str, ...],
) -> list[Goal]:
    """Conclude a sign, because its denial gives a point in one of some cones that are all empty.

    Premises: those of `Consequences`. The coordinates are rows, so they are >= 0, and after them
    the polynomials `free`. Each constraint is a row, as a polynomial in the coordinates. For each
    orthant in turn, the moves in prefix order either "close" an empty cone or cut one in two:
    "cut i j p q" is along q*x_i = p*x_j.
    """
    rows = Consequences(goal, variables, facts, lines, signs, laws)
    signed = [*map(rows.row, coordinates)]
    values = [*(value for _, value in signed), *map(rows.value, free)]
    system = [rows.in_coordinates(constraint, values) for constraint in constraints]
    remaining = iter(moves)
    for orthant in orthants([kind for kind, _ in signed], len(free), system):
        cones = [orthant]
        while cones:
            cone, move = cones.pop(), next(remaining, "")
            if cut := _CUT.fullmatch(move):
                i, j, p, q = map(int, cut.groups())
                require(i != j and max(i, j) < len(values), "a cut needs two of the coordinates")
                cones += reversed(cone.halves(i, j, fmpq(p, q)))
            else:
                require(move == "close" and cone.open_face() is None, "a cone is left open")
    require(next(remaining, None) is None, "there are more moves than cones")
    return rows.premises
