"""Positive semidefinite matrices that meet linear equations: found by Clarabel, and made exact.

Rounding keeps a matrix positive only if it has room on every side. Where an inequality reaches
equality, every solution is singular, so the matrices are first restricted to the face that holds
the solutions. That is facial reduction.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from boundkit.kernel.work import spend
from boundkit.numeric.short import simplest_near

Array = NDArray[Any]
ITERATIONS, ACCURACY = 60, 1e-11
DEPENDENT = 1e-9  # relative size below which an equation or an entry adds nothing new
IN_KERNEL = 2e-6  # relative size of an eigenvalue that is taken for 0
MOST_RESIDUAL = 1e-6  # of a solution in its equations


class GramSolution(NamedTuple):
    matrices: list[Array]
    room: float  # their least eigenvalue, which is as great as it can be, up to 1


def triangle(size: int) -> tuple[Array, Array]:
    """The rows and columns of the entries on and above the diagonal, in Clarabel's order."""
    columns, rows = np.tril_indices(size)
    return rows, columns


def cost(equations: int, sizes: Sequence[int]) -> float:
    """The work of one solution."""
    entries = [size * (size + 1) // 2 for size in sizes]
    cubic = sum((count + equations / 2) ** 2 * count for count in entries)
    return 1_500 + 150 * len(sizes) + 4 * equations * math.sqrt(sum(entries)) + 0.003 * cubic


def independent_columns(matrix: Array) -> list[int]:
    """As many columns as its rank, chosen to be far from dependent."""
    from scipy.linalg import qr

    if not matrix.size:
        return []
    spend(100 + 0.001 * matrix.size * min(matrix.shape))
    upper, order = qr(matrix, mode="r", pivoting=True)
    sizes = np.abs(np.diagonal(upper))
    return sorted(order[: np.count_nonzero(sizes > DEPENDENT * sizes[0])].tolist())


def most_interior(matrix: Array, target: Array, sizes: Sequence[int]) -> GramSolution | None:
    """Symmetric matrices of these sizes whose entries, in `triangle` order, `matrix` takes to the
    target. None if there are none."""
    import clarabel
    from scipy import sparse

    kept = independent_columns(matrix.T)
    if len(independent_columns(np.column_stack([matrix, target]).T)) > len(kept):
        return None
    spend(cost(len(kept), sizes))
    diagonal = np.concatenate([np.equal(*triangle(size)) for size in sizes])
    count, scales = len(diagonal), np.where(diagonal, 1, math.sqrt(2))
    # The unknowns are the entries of X - room*I, and then the room.
    equations = np.column_stack([matrix[kept], matrix[kept] @ diagonal])
    room = np.eye(1, count + 1, count)
    cone_rows = sparse.diags(-scales, shape=(count, count + 1))
    cones = [clarabel.ZeroConeT(len(kept)), clarabel.NonnegativeConeT(1)]
    for size in sizes:
        cones.append(clarabel.PSDTriangleConeT(size) if size > 1 else clarabel.NonnegativeConeT(1))
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, ITERATIONS, 1
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = ACCURACY
    settings.chordal_decomposition_enable = False
    solver = clarabel.DefaultSolver(
        sparse.csc_matrix((count + 1, count + 1)),
        -room[0],
        sparse.vstack([sparse.csr_matrix(equations), sparse.csr_matrix(room), cone_rows], "csc"),
        np.concatenate([target[kept], [1], np.zeros(count)]),
        cones,
        settings,
    )
    try:
        found = np.array(solver.solve().x)
    except BaseException as error:  # a panic of its Rust code is no Exception
        if type(error).__name__ != "PanicException":
            raise
        return None
    if (
        not np.isfinite(found).all()
        or np.abs(equations @ found - target[kept]).max() > MOST_RESIDUAL
    ):
        return None
    entries = found[:-1] + found[-1] * diagonal
    return GramSolution(_matrices(entries, sizes), float(found[-1]))


def _matrices(entries: Array, sizes: Sequence[int]) -> list[Array]:
    matrices, start = [], 0
    for size in sizes:
        rows, columns = triangle(size)
        matrix = np.zeros((size, size))
        matrix[rows, columns] = matrix[columns, rows] = entries[start : start + len(rows)]
        matrices.append(matrix)
        start += len(rows)
    return matrices


def rational_kernel(matrix: Array, scale: float, tolerance: float) -> list[list[fmpq]]:
    """Simple rational vectors that span what the matrix nearly takes to 0."""
    values, vectors = np.linalg.eigh(matrix)
    kernel = vectors[:, values < IN_KERNEL * scale].T
    if not len(kernel):
        return []
    spend(100 + 25 * kernel.size)
    echelon = np.linalg.solve(kernel[:, independent_columns(kernel)], kernel)
    return [[simplest_near(x, tolerance) for x in row] for row in echelon.tolist()]


def orthogonal_to(vectors: Sequence[Sequence[fmpq]], size: int) -> list[list[fmpq]]:
    """A basis of the vectors of this size that are orthogonal to all of these."""
    spend(20 + size * (size + 3 * len(vectors)))
    echelon, rank = fmpq_mat(vectors or [[fmpq(0)] * size]).rref()
    rows = echelon.tolist()[:rank]
    pivots = [next(j for j, x in enumerate(row) if x) for row in rows]
    basis = []
    for j in range(size):
        if j not in pivots:
            vector = [fmpq(int(i == j)) for i in range(size)]
            for pivot, row in zip(pivots, rows, strict=True):
                vector[pivot] = -row[j]
            basis.append(vector)
    return basis


def completed_squares(gram: list[list[fmpq]]) -> list[tuple[fmpq, list[fmpq]]] | None:
    """Weights > 0 and vectors v, of which the matrix is the sum of weight*v*v^T: its LDL^T
    decomposition. None if it is not positive semidefinite."""
    squares, rest = [], fmpq_mat(gram)
    for k in range(len(gram)):
        row = [rest[k, j] for j in range(len(gram))]
        if row[k] < 0 or (row[k] == 0 and any(row)):
            return None
        if row[k]:
            spend(10 + (len(gram) - k) ** 2 * (0.3 + row[k].height_bits() / 60))
            vector = [x / row[k] for x in row]
            rest -= fmpq_mat([row]).transpose() * fmpq_mat([vector])
            squares.append((row[k], vector))
    return squares
