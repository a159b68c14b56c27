"""Signs of polynomials in one variable, by isolating their real roots."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import cast

from flint import acb, ctx, fmpq, fmpq_poly

from boundkit.kernel.errors import require
from boundkit.kernel.field import Polynomial
from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.rules.consequences import Consequences, Constraint, Line
from boundkit.kernel.terms import Term
from boundkit.kernel.work import spend

MAX_DEGREE, BITS = 400, 32
_SIGNS = {">": (1,), ">=": (0, 1), "=": (0,)}


def _squarefree(p: fmpq_poly) -> fmpq_poly:
    """The same roots, each of them simple; 1 for the polynomial 0."""
    return p / p.gcd(p.derivative()) if p else fmpq_poly([1])


def _separators(p: fmpq_poly) -> list[fmpq]:
    """Rising points that are no roots of a squarefree p, with one root between each and the next,
    and none outside. FLINT encloses each root apart, and a real one with imaginary part 0."""
    require(p.degree() <= MAX_DEGREE, "the degree is too high")
    spend(30 + p.degree() ** 2 * (5 + p.degree() / 5 + p.numer().height_bits() / 50))
    with ctx.workprec(BITS):
        found = cast(list[tuple[acb, int]], p.numer().complex_roots())
    real = [z.real for z, _ in found if z.imag.is_zero()]
    ends = [(x.mid().fmpq() - x.rad().fmpq(), x.mid().fmpq() + x.rad().fmpq()) for x in real]
    if not ends:
        return [fmpq(0)]
    ends.sort()
    gaps = [(high, low) for (_, high), (low, _) in pairwise(ends)]
    require(all(high < low for high, low in gaps), "the roots are not told apart")
    return [ends[0][0] - 1, *((high + low) / 2 for high, low in gaps), ends[-1][1] + 1]


def _sign(value: fmpq) -> int:
    if value == 0:
        return 0
    return 1 if value > 0 else -1


def _sign_patterns(polynomials: Sequence[fmpq_poly]) -> Iterator[list[int]]:
    """The signs that they take together: between the roots of their product, and at each root."""
    simple, product = [*map(_squarefree, polynomials)], fmpq_poly([1])
    require(sum(p.degree() for p in simple) <= 4 * MAX_DEGREE, "the degrees are too high")
    for p in simple:
        product *= p
    points = _separators(_squarefree(product))
    for x in points:
        yield [_sign(p(x)) for p in polynomials]
    for left, right in pairwise(points):
        # A simple root is a change of sign. With no root in between, the sign is that at the left.
        pairs = zip(polynomials, simple, strict=True)
        yield [0 if q(left) * q(right) < 0 else _sign(p(left)) for p, q in pairs]


def solvable(constraints: Sequence[tuple[str, Polynomial]]) -> bool:
    """Whether some real number gives each polynomial in one variable its sign."""
    require(all(p.total_degree() <= MAX_DEGREE for _, p in constraints), "the degree is too high")
    dense = [fmpq_poly([p[(k,)] for k in range(p.total_degree() + 1)]) for _, p in constraints]
    wanted = [_SIGNS[kind] for kind, _ in constraints]
    return any(
        all(sign in allowed for sign, allowed in zip(pattern, wanted, strict=True))
        for pattern in _sign_patterns(dense)
    )


def roots(
    goal: Goal,
    *,
    variables: tuple[Term, ...],
    facts: tuple[Prop, ...],
    lines: tuple[Line, ...],
    signs: Container[Prop],
    laws: bool,
    coordinate: str,
    constraints: tuple[Constraint, ...],
) -> list[Goal]:
    """Conclude a sign, because its denial leaves one real number with no possible value.

    Premises: those of `Consequences`. Each constraint is a row, as a polynomial in the coordinate.
    Between consecutive roots no sign changes, so finitely many points show every case.
    """
    rows = Consequences(goal, variables, facts, lines, signs, laws)
    x = rows.value(coordinate)
    system = [rows.in_coordinates(constraint, [x]) for constraint in constraints]
    require(not solvable(system), "the constraints have a solution")
    return rows.premises
