"""A polynomial as a sum of given polynomials times sums of squares, by their Gram matrices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from boundkit.kernel.field import Polynomial
from boundkit.kernel.rules.quotients import times
from boundkit.kernel.work import spend, work_left
from boundkit.prover.polynomial import semidefinite
from boundkit.prover.polynomial.semidefinite import Array, GramSolution, triangle
from boundkit.prover.polynomial.signed_rows import Packed, Row, pack, unpack

MOST_REDUCTIONS = 5
SOME_ROOM, NO_SOLUTION = 1e-8, -1e-5  # least eigenvalues, for a target whose size is 1
TOLERANCES = (2e-3, 3e-5)  # within which a kernel is taken to be rational
DENOMINATORS = (12, 2**10, 2**20, 2**36)  # to which the entries are rounded
LEAST_ROOM = 0.2  # in units of the rounding; with less, the rounded matrix is seldom definite

Point = Sequence[fmpq]
Square = tuple[tuple[Row, ...], fmpq, Polynomial]  # rows, a weight, and what is squared


class GramBlock(NamedTuple):
    """A product of rows, which is multiplied by squares of combinations of some monomials."""

    rows: tuple[Row, ...]
    product: Polynomial
    monomials: list[int]  # packed, the greatest first


class _Face(NamedTuple):
    """A block whose squares are of combinations of the basis, each a vector over its monomials."""

    block: GramBlock
    basis: list[list[fmpq]]
    table: Array  # for each coordinate and pair of monomials, what their product contributes

    def within(self, kernel: list[list[fmpq]]) -> _Face:
        vectors = semidefinite.orthogonal_to(kernel, len(self.basis))
        basis = (fmpq_mat(vectors) * fmpq_mat(self.basis)).tolist() if vectors else []
        return self._replace(basis=basis)

    def columns(self) -> Array:
        """What each entry of its Gram matrix contributes."""
        basis = np.array([[float(x) for x in vector] for vector in self.basis])
        spend(30 + 0.5 * basis.size + 0.002 * self.table.size * len(basis))
        rows, columns = triangle(len(basis))
        entries: Array = (basis @ self.table @ basis.T)[:, rows, columns]
        return entries * np.where(rows == columns, 1, 2)


class GramProblem:
    """Two polynomials count as equal if `coordinates`, which is linear, says the same of both.

    It is given for monomials. That is how symmetries and equations enter.
    """

    def __init__(self, target: Polynomial, coordinates: Callable[[int], Packed]) -> None:
        self.target, self.coordinates, self.ring = target, coordinates, target.context()
        self.wanted = self._vector(pack(target))
        self.scale = max(map(abs, self.wanted.values()), default=fmpq(1))
        self.places: dict[int, int] = {}

    def _vector(self, p: Packed, shift: int = 0) -> Packed:
        spend(1 + 1.2 * len(p))
        total: Packed = defaultdict(fmpq)
        for monomial, c in p.items():
            for key, share in self.coordinates(monomial + shift).items():
                total[key] += c * share
        return {key: c for key, c in total.items() if c}

    def squares(self, blocks: Sequence[GramBlock], zeros: Sequence[Point]) -> list[Square] | None:
        """Summands that add up to the target. At `zeros`, the target is 0 and no row negative."""
        faces = self._pruned(blocks)
        faces = [self._vanishing(face, zeros) for face in faces]
        return self._search(faces, MOST_REDUCTIONS, TOLERANCES)

    def _pruned(self, blocks: Sequence[GramBlock]) -> list[_Face]:
        """Without each monomial whose square nothing could cancel. That leaves at most those in
        half the Newton polytope. There are no faces if the target is plainly out of reach."""
        vectors = []
        for block in blocks:
            sums = {m + n for m, n in combinations_with_replacement(block.monomials, 2)}
            packed = pack(block.product)
            vectors.append({shift: self._vector(packed, shift) for shift in sorted(sums)})
        bases, before = [block.monomials for block in blocks], None
        while bases != before:
            signs: dict[int, set[bool]] = defaultdict(set)  # that each coordinate can get
            for basis, products in zip(bases, vectors, strict=True):
                spend(0.2 * len(basis) ** 2 + 0.5 * len(basis) * len(products[min(products)]))
                for shift in {m + n for m in basis for n in basis if m < n}:
                    for key in products[shift]:
                        signs[key] |= {True, False}
                for m in basis:
                    for key, c in products[2 * m].items():
                        signs[key].add(c > 0)
            if any((c > 0) not in signs[key] for key, c in self.wanted.items()):
                return []
            stuck = {key for key in signs if len(signs[key]) == 1 and key not in self.wanted}
            before = bases
            bases = [
                [m for m in basis if stuck.isdisjoint(products[2 * m])]
                for basis, products in zip(bases, vectors, strict=True)
            ]
        self.places = {key: place for place, key in enumerate(sorted(signs))}
        if semidefinite.cost(len(self.places), [*map(len, bases)]) > work_left():
            return []
        entries = zip(blocks, bases, vectors, strict=True)
        return [self._face(b._replace(monomials=basis), v) for b, basis, v in entries if basis]

    def _face(self, block: GramBlock, vectors: dict[int, Packed]) -> _Face:
        size = len(block.monomials)
        table = np.zeros((len(self.places), size, size))
        spend(20 + 0.002 * table.size + size**2 * (1 + len(block.product)))
        for (i, m), (j, n) in combinations_with_replacement(enumerate(block.monomials), 2):
            for key, c in vectors[m + n].items():
                table[self.places[key], i, j] = table[self.places[key], j, i] = float(c)
        return _Face(block, semidefinite.orthogonal_to([], size), table)

    def _monomials(self, block: GramBlock) -> list[Polynomial]:
        spend(6 * len(block.monomials))
        return [self.ring.from_dict({unpack(m, self.ring.nvars()): 1}) for m in block.monomials]

    def _vanishing(self, face: _Face, zeros: Sequence[Point]) -> _Face:
        """Where the target is 0 and the block's product is not, whatever is squared is 0."""
        monomials = self._monomials(face.block)
        spend(3 * len(zeros) * (1 + len(monomials)))
        binding = [point for point in zeros if face.block.product(*point)]
        return face.within([[m(*point) for m in monomials] for point in binding])

    def _search(
        self, faces: list[_Face], reductions: int, tolerances: Sequence[float]
    ) -> list[Square] | None:
        if not (faces := [face for face in faces if face.basis]):
            return None
        matrix = np.hstack([face.columns() for face in faces])
        target = np.array([float(self.wanted.get(key, 0) / self.scale) for key in self.places])
        solution = semidefinite.most_interior(matrix, target, [len(face.basis) for face in faces])
        if solution is None or solution.room < NO_SOLUTION:
            return None
        if solution.room > SOME_ROOM and (found := self._rounded(faces, matrix, solution)):
            return found
        if not reductions:
            return None
        size, tried = max(np.abs(gram).max() for gram in solution.matrices), []
        for tolerance in tolerances:
            kernels = [semidefinite.rational_kernel(g, size, tolerance) for g in solution.matrices]
            if any(kernels) and kernels not in tried:
                tried.append(kernels)
                smaller = [face.within(k) for face, k in zip(faces, kernels, strict=True)]
                if found := self._search(smaller, reductions - 1, [tolerance]):
                    return found
        return None

    def _rounded(
        self, faces: list[_Face], matrix: Array, solution: GramSolution
    ) -> list[Square] | None:
        """Round every entry, and then solve exactly for as many of them as there are equations."""
        bases = [self._polynomials(face) for face in faces]
        entries = [
            (number, int(i), int(j))
            for number, basis in enumerate(bases)
            for i, j in zip(*triangle(len(basis)), strict=True)
        ]
        solved = [entries[place] for place in semidefinite.independent_columns(matrix)]
        columns = [
            self._listed(times(faces[b].block.product, times(bases[b][i], bases[b][j])))
            for b, i, j in solved
        ]
        for denominator in DENOMINATORS:
            if denominator * solution.room < LEAST_ROOM:
                continue
            grams = [self._exact(gram, denominator) for gram in solution.matrices]
            error = self.target
            for face, basis, gram in zip(faces, bases, grams, strict=True):
                rows = (
                    times(p, self._combined(row, basis)) for p, row in zip(basis, gram, strict=True)
                )
                error -= times(face.block.product, sum(rows, self.ring.constant(0)))
            spend(50 + len(columns) * len(self.places) * (0.6 + len(columns) / 200))
            echelon, rank = fmpq_mat([*columns, self._listed(error)]).transpose().rref()
            if rank != len(columns) or not echelon[rank - 1, rank - 1]:
                return None
            for place, (b, i, j) in enumerate(solved):
                change = echelon[place, rank] if i == j else echelon[place, rank] / 2
                grams[b][i][j] = grams[b][j][i] = grams[b][i][j] + change
            if found := self._summands(faces, bases, grams):
                return found
        return None

    def _exact(self, gram: Array, denominator: int) -> list[list[fmpq]]:
        spend(gram.size)
        unit = self.scale / denominator
        return [[unit * round(x * denominator) for x in row] for row in gram.tolist()]

    def _listed(self, p: Polynomial) -> list[fmpq]:
        vector, zero = self._vector(pack(p)), fmpq(0)
        return [vector.get(key, zero) for key in self.places]

    def _combined(self, weights: Sequence[fmpq], parts: Sequence[Polynomial]) -> Polynomial:
        spend(2 * len(parts))
        terms = (p * weight for p, weight in zip(parts, weights, strict=True) if weight)
        return sum(terms, self.ring.constant(0))

    def _polynomials(self, face: _Face) -> list[Polynomial]:
        monomials = self._monomials(face.block)
        return [self._combined(vector, monomials) for vector in face.basis]

    def _summands(
        self, faces: list[_Face], bases: list[list[Polynomial]], grams: list[list[list[fmpq]]]
    ) -> list[Square] | None:
        found: list[Square] = []
        for face, basis, gram in zip(faces, bases, grams, strict=True):
            if (squares := semidefinite.completed_squares(gram)) is None:
                return None
            found += [(face.block.rows, w, self._combined(v, basis)) for w, v in squares]
        return found
