"""The search for cuts after which Bernstein coefficients refute every cone.

On an orthant, cuts along x_i = x_j are the successive difference substitution of Yang Lu. A cone
closes only if the zeros of its polynomial are at its vertices, so cuts are aimed at rational ones.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_mpoly

from boundkit.kernel.rules.bernstein import Cone, orthants
from boundkit.kernel.work import metered_cache, spend
from boundkit.numeric.numbers import from_fraction
from boundkit.numeric.short import fraction_near
from boundkit.prover.polynomial.charts import OrthantChart, chart, simplices, size_of
from boundkit.prover.polynomial.equations import Centre
from boundkit.prover.polynomial.proofs import Leaf
from boundkit.prover.polynomial.signed_rows import Row

Cut = tuple[int, int, fmpq]  # along x_i = ratio*x_j
Exponents = tuple[int, ...]
Point = list[fmpq]
DEPTH, DEPTH_PER_COORDINATE = 20, 8
MOST_FREE = 5  # variables of unknown sign, each of which doubles the work
INSPECTED = 40  # of the coefficients that have the wrong sign
DENOMINATORS = (3, 12, 100)  # of the zeros that are looked for
LOOK_EVERY = 3  # cuts
LOW_DEGREE = 6  # up to which a constraint's simple rational roots are looked for
NEARLY_A_VERTEX = 2**20
LONGEST_RATIO = 120  # bits
ALIKE = 1.6  # doublings by which two rays may differ in length, for a cut at the ratio 1


class Solvable(Exception):
    """Some point meets every constraint."""


class _Cell(NamedTuple):
    """A cone, and for each of its coordinates the vertex, in the coordinates of the orthant."""

    cone: Cone
    rays: tuple[Point, ...]
    depth: int

    def halves(self, i: int, j: int, ratio: fmpq) -> list[_Cell]:
        spend(10 + len(self.rays))
        ray = [ratio * a + b for a, b in zip(self.rays[i], self.rays[j], strict=True)]
        first, second = list(self.rays), list(self.rays)
        first[j], second[i] = ray, [a / ratio for a in ray]
        cones = self.cone.halves(i, j, ratio)
        pairs = zip(cones, (first, second), strict=True)
        return [_Cell(cone, tuple(rays), self.depth + 1) for cone, rays in pairs]


def _log(value: fmpz | fmpq) -> float:
    return math.log(abs(int(value.numerator))) - math.log(int(value.denominator))


def _moved(exponents: Exponents, i: int, j: int, count: int) -> Exponents:
    moved = list(exponents)
    moved[i] += count
    moved[j] -= count
    return tuple(moved)


class _Face:
    """A face of a cell on which no constraint is refuted yet, and the choice of a cut for it."""

    def __init__(self, cell: _Cell, zeros: frozenset[int], groups: Sequence[Sequence[int]]) -> None:
        self.cell = cell
        spend(20 + 3 * len(cell.rays) + sum(len(p) for p in cell.cone.constraints) / 5)
        nil: dict[str | int, int] = dict.fromkeys(zeros, 0)
        self.constraints = [p.subs(nil) if nil else p for p in cell.cone.constraints]
        self.groups = [[i for i in group if i not in zeros] for group in groups]
        self.edges = [edge for group in self.groups for edge in combinations(group, 2)]
        self.logs = [_log(sum(ray, fmpq(0))) for ray in cell.rays]  # of the lengths of the rays
        scale = max(self.logs) + 3
        self.centre = [
            0 if i in zeros else round(math.exp(min(scale - log, 200)))
            for i, log in enumerate(self.logs)
        ]

    def violated(self, point: Sequence[int]) -> list[fmpz_mpoly]:
        """The constraints that fail at a point. Raises Solvable if none does."""
        spend(sum(3 + 0.15 * len(p) for p in self.constraints))
        pairs = zip(self.constraints, self.cell.cone.strict, strict=True)
        found = [p for p, strict in pairs if p(*point) < int(strict)]
        if not found:
            raise Solvable
        return found

    def cut(self) -> Cut | None:
        for p in self.constraints:
            if p.total_degree() == 1 and (cut := self._along(p)):
                return cut
        crossing = None
        for p in sorted(self.violated(self.centre), key=self._share_positive):
            if not (worst := self._worst(p)):
                continue
            if edges := [(i, j) for i, j in self.edges if worst[i] and worst[j]]:
                i, j = max(edges, key=lambda edge: self._bulge(p, worst, *edge))
                return self._at_root(p, worst, i, j, repeated=True) or self._middle(i, j)
            # It holds at this vertex, so another constraint must fail there.
            self.violated(
                [c * NEARLY_A_VERTEX if k else c for c, k in zip(self.centre, worst, strict=True)]
            )
            for i, j in self.edges:
                if not crossing and 0 < worst[i] + worst[j] <= LOW_DEGREE:
                    ends = (i, j) if worst[i] else (j, i)
                    crossing = self._at_root(p, worst, *ends, repeated=False)
        return crossing or self._longest()

    def _along(self, p: fmpz_mpoly) -> Cut | None:
        """A cut on which a linear constraint is 0."""
        weights = {m.index(1): c for m, c in p.terms()}
        up, down = max(weights, key=weights.__getitem__), min(weights, key=weights.__getitem__)
        if weights[down] < 0 < weights[up]:
            return up, down, fmpq(-weights[down], weights[up])
        return None

    @staticmethod
    def _share_positive(p: fmpz_mpoly) -> float:
        spend(0.1 * len(p))
        return sum([c > 0 for c in p.coeffs()]) / (len(p) + 1)

    def _height(self, exponents: Exponents, c: fmpz) -> float:
        """The logarithm of the size of a Bernstein coefficient, up to a constant."""
        pairs = zip(exponents, self.logs, strict=True)
        return math.log(abs(int(c))) + sum([math.lgamma(k + 1) - k * log for k, log in pairs if k])

    def _worst(self, p: fmpz_mpoly) -> Exponents | None:
        """Where the greatest Bernstein coefficient is, or nearly, if it is positive."""
        positive = [(place, c) for place, c in enumerate(p.coeffs()) if c > 0]
        chosen = positive[:: len(positive) // INSPECTED + 1]
        spend(0.15 * len(p) + len(chosen) * (2 + 0.6 * len(self.logs)))
        found = [(tuple(map(int, p.monomial(place))), c) for place, c in chosen]
        return max(found, key=lambda entry: self._height(*entry))[0] if found else None

    def _bulge(self, p: fmpz_mpoly, worst: Exponents, i: int, j: int) -> float:
        """How much a cut of this edge can lower the coefficient, by its second difference."""
        spend(15)
        height, bend = self._height(worst, p[worst]), 2.0
        for neighbour in (_moved(worst, i, j, 1), _moved(worst, i, j, -1)):
            if c := p[neighbour]:
                size = math.exp(min(self._height(neighbour, c) - height, 500))
                bend -= size if c > 0 else -size
        return bend * worst[i] * worst[j] / (worst[i] + worst[j])

    def _at_root(
        self, p: fmpz_mpoly, through: Exponents, i: int, j: int, *, repeated: bool
    ) -> Cut | None:
        """A cut at a rational root of the coefficients on a line that is parallel to an edge."""
        steps = range(-through[i], through[j] + 1)
        spend(15 + 4 * len(steps))
        line = fmpq_poly([p[_moved(through, i, j, step)] for step in steps])
        if repeated:
            line = line.gcd(line.derivative())
        if line.degree() < 1:
            return None
        spend(30 + 10 * line.degree())
        found = [x for x, _ in line.roots() if x > 0 and x.height_bits() < LONGEST_RATIO]
        return (i, j, found[0]) if found else None

    def _middle(self, i: int, j: int) -> Cut:
        """Near the middle of an edge. The ratio 1, where it will do, leads to simple points."""
        doublings = (self.logs[j] - self.logs[i]) / math.log(2)
        return i, j, fmpq(2) ** (0 if abs(doublings) < ALIKE else round(doublings))

    def _longest(self) -> Cut | None:
        used = {i for p in self.constraints if min(p.coeffs(), default=0) < 0
                for i, degree in enumerate(p.degrees()) if degree > 0}  # fmt: skip
        spend(10 + len(self.logs) ** 2 + 3 * len(self.edges))
        points = [[float(a / sum(ray, fmpq(0))) for a in ray] for ray in self.cell.rays]
        edges = [edge for edge in self.edges if used.issuperset(edge)]
        longest = max(edges, key=lambda e: math.dist(points[e[0]], points[e[1]]), default=None)
        return longest and self._middle(*longest)


class _Orthant:
    """The subdivision of one orthant, with the zeros of its first constraint that are known."""

    def __init__(self, cone: Cone, groups: Sequence[Sequence[int]]) -> None:
        self.cone, self.groups, self.size = cone, groups, sum(map(len, groups))
        rays = tuple([fmpq(int(i == j)) for j in range(self.size)] for i in range(self.size))
        self.cells = [_Cell(cone, rays, 0)]  # still open, the next one last
        self.moves: list[str] = []
        self.zeros: list[Point] = []
        self._try_zero([fmpq(1)] * self.size)

    def _try_zero(self, point: Point) -> None:
        p = self.cone.constraints[0]
        spend(10 + 0.15 * len(p))
        # Coordinates that it does not depend on would only make more cuts.
        point = [x if degree > 0 else fmpq(0) for x, degree in zip(point, p.degrees(), strict=True)]
        scale = math.lcm(*(int(x.q) for x in point))
        if point not in self.zeros and p(*((x * scale).p for x in point)) == 0:
            self.zeros.append(point)

    def _look_for_zeros(self, cell: _Cell) -> None:
        """A cell that is still open after many cuts lies close to a zero."""
        spend(30 * self.size)
        lengths = [sum(ray, fmpq(0)) for ray in cell.rays]
        centre = [
            float(sum((ray[i] / n for ray, n in zip(cell.rays, lengths, strict=True)), fmpq(0)))
            for i in range(self.size)
        ]
        degrees = self.cone.constraints[0].degrees()
        for most in DENOMINATORS:
            point = [fmpq(0)] * self.size
            for group in self.groups:
                largest = max((centre[i] for i in group if degrees[i] > 0), default=1)
                for i in group:
                    point[i] = from_fraction(fraction_near(centre[i] / largest, most))
            self._try_zero(point)

    def _towards_zero(self, cell: _Cell) -> Cut | None:
        """A cut that brings a zero in the cell nearer to being a vertex."""
        for zero in self.zeros:
            spend(15 + self.size**2)
            at = fmpq_mat(cell.rays).transpose().solve(fmpq_mat([[x] for x in zero])).entries()
            if min(at) >= 0:
                for group in self.groups:
                    if len(inside := [i for i in group if at[i]]) > 1:
                        return inside[0], inside[1], at[inside[0]] / at[inside[1]]
        return None

    def advance(self) -> bool:
        """Make one move, in the kernel's order. False if there is none to make."""
        cell = self.cells[-1]
        if (zeros := cell.cone.open_face()) is None:
            self.moves.append("close")
            self.cells.pop()
            return True
        if cell.depth and cell.depth % LOOK_EVERY == 0:
            self._look_for_zeros(cell)
        cut = _Face(cell, zeros, self.groups).cut()
        cut = self._towards_zero(cell) or cut
        too_deep = cell.depth > DEPTH + DEPTH_PER_COORDINATE * self.size
        if too_deep or cut is None or cut[2].height_bits() > LONGEST_RATIO:
            return False
        self.cells[-1:] = reversed(cell.halves(*cut))
        self.moves.append(f"cut {cut[0]} {cut[1]} {cut[2].p} {cut[2].q}")
        return True


@metered_cache(maxsize=30)
def _begun(description: str) -> list[_Orthant]:
    """The orthants of a chart so far, so that a later round goes on where an earlier stopped."""
    return []


def _subdivide(chart: OrthantChart, most: int, deepest: float) -> Leaf | None:
    """A refutation in at most so many moves. Raises Solvable if there can be none."""
    kinds = [row.kind for row in chart.coordinates]
    system = [(row.kind, p) for row, p in chart.constraints]
    spend(sum(len(p) for _, p in system))
    begun, moves = _begun(f"{kinds} {chart.groups} {system}"), list[str]()
    for number, cone in enumerate(orthants(kinds, len(chart.free), system)):
        if number == len(begun):
            begun.append(_Orthant(cone, chart.groups))
        orthant = begun[number]
        while orthant.cells:
            if len(moves) + len(orthant.moves) >= most or orthant.cells[-1].depth > deepest:
                return None
            if not orthant.advance():
                return None
        moves += orthant.moves
    return Leaf("bernstein", (), chart.constraints, chart.coordinates, chart.free, moves)


def by_bernstein(
    rows: list[Row], centre: Centre, *, coefficients: int, moves: int, depth: float = math.inf
) -> Leaf | None:
    """A refutation of inequalities, within limits on a polynomial's size, on the moves, and on the
    cuts in a row."""
    one, counts = rows[0].polynomial ** 0, set()
    with suppress(Solvable):
        for jointly in (True, False):
            parts = simplices(rows, one, centre, jointly=jointly)
            if len(parts) in counts or sum(len(part.free) for part in parts) > MOST_FREE:
                break
            counts.add(len(parts))
            if all(size_of(row.polynomial, parts) <= coefficients for row in rows):
                if found := _subdivide(chart(rows, parts, one), moves, depth):
                    return found
    return None
