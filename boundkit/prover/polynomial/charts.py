"""Coordinates for Bernstein's method: linear rows that span a product of simplices."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from boundkit.kernel.field import Polynomial
from boundkit.kernel.rules.quotients import ring_of
from boundkit.kernel.work import spend
from boundkit.prover.polynomial.equations import Centre
from boundkit.prover.polynomial.products import linear_combination
from boundkit.prover.polynomial.signed_rows import Row, Summand, constant_of, terms_of


class OrthantChart(NamedTuple):
    """The coordinates are the rows and then the free variables. Each constraint is homogeneous in
    the coordinates of each group."""

    coordinates: list[Row]
    free: list[Polynomial]
    groups: list[list[int]]
    constraints: list[tuple[Row, Polynomial]]


class _Simplex(NamedTuple):
    """As many independent affine forms as there are variables, and one more."""

    variables: list[int]
    rows: list[Row]
    free: list[Polynomial]


def _vector(p: Polynomial, variables: Sequence[int]) -> list[fmpq]:
    return [*(constant_of(p.derivative(i)) for i in variables), constant_of(p)]


def _facets(rows: list[Row], one: Polynomial) -> list[Row]:
    """The linear rows, and 1 > 0, less those that the others make >= 0."""
    kept = [*rows, Row(one, ">", [Summand(())])]
    for row in reversed(kept.copy()):
        others = [other for other in kept if other is not row]
        # With a variable for the constant 1, so that it is a row like any other.
        shifted = [Row(_with_scale(r.polynomial), ">=", ()) for r in others]
        opposite = Row(-_with_scale(row.polynomial), ">", ())
        if linear_combination([opposite, *shifted], one):
            kept = others
    return kept


def _with_scale(p: Polynomial) -> Polynomial:
    size = p.context().nvars()
    ring = ring_of(size + 1)
    return p.project_to_context(ring) + constant_of(p) * (ring.gen(size) - 1)


def _ends(rows: list[Row], variable: int, one: Polynomial) -> list[Row]:
    """The same for one variable: its best bound on each side."""
    best: dict[bool, tuple[fmpq, bool, Row]] = {}
    for row in rows:
        slope, offset = _vector(row.polynomial, [variable])
        entry = (offset / abs(slope), row.kind != ">", row)
        is_lower = slope > 0
        if is_lower not in best or entry[:2] < best[is_lower][:2]:
            best[is_lower] = entry
    # Scaled alike, so that equal coordinates are the middle of the range.
    ends = [best[side][2] for side in (True, False) if side in best]
    scales = [1 / abs(row.polynomial.leading_coefficient()) for row in ends]
    scaled = [
        row if scale == 1 else Row(row.polynomial * scale, row.kind, [Summand((row,), scale)])
        for row, scale in zip(ends, scales, strict=True)
    ]
    return [*scaled, Row(one, ">", [Summand(())])]


def _simplex(
    variables: list[int], linear: Sequence[Row], one: Polynomial, centre: Centre
) -> _Simplex:
    rows = [row for row in linear if row.variables <= set(variables)]
    if len(variables) == 1:
        candidates = _ends(rows, variables[0], one)
    else:
        candidates = [*_facets(rows, one), Row(one, ">", [Summand(())])]
    distances = [one.context().gen(i) - centre.get(i, 0) for i in variables]
    forms = [*(row.polynomial for row in candidates), *distances]
    spend(20 + 3 * len(forms) * len(variables))
    echelon, rank = fmpq_mat([_vector(p, variables) for p in forms]).transpose().rref()
    pivots = [next(j for j in range(len(forms)) if echelon[i, j]) for i in range(rank)]
    chosen = [candidates[j] for j in pivots if j < len(candidates)]
    free = [forms[j] for j in pivots if j >= len(candidates)]
    return _Simplex(variables, chosen, free)


def _components(links: Iterable[frozenset[int]]) -> list[list[int]]:
    components: list[frozenset[int]] = []
    for link in links:
        joined = link.union(*(c for c in components if c & link))
        components = [*(c for c in components if not c & link), joined]
    return sorted(map(sorted, components))


def simplices(
    rows: Sequence[Row], one: Polynomial, centre: Centre, *, jointly: bool
) -> list[_Simplex]:
    """One for each set of variables that linear rows link. With `jointly`, the unbounded ones share
    a simplex, so that they can be compared with each other; those of `centre` have their own."""
    linked = frozenset(centre)
    linear = [row for row in rows if row.degree == 1]
    singles = [frozenset([i]) for row in rows for i in row.variables]
    links = [*singles, *(row.variables for row in linear), linked & frozenset().union(*singles)]
    found = [
        _simplex(variables, linear, one, centre) for variables in _components(filter(None, links))
    ]
    unbounded = [
        simplex
        for simplex in found
        if any(row.degree == 0 for row in simplex.rows) and linked.isdisjoint(simplex.variables)
    ]
    if not jointly or len(unbounded) < 2:
        return found
    joint = _Simplex(
        [i for simplex in unbounded for i in simplex.variables],
        [*(r for s in unbounded for r in s.rows if r.degree), Row(one, ">", [Summand(())])],
        [p for simplex in unbounded for p in simplex.free],
    )
    return [joint, *(simplex for simplex in found if simplex not in unbounded)]


def size_of(p: Polynomial, parts: Sequence[_Simplex]) -> int:
    """How many Bernstein coefficients it can have."""
    monomials, size = [m for m, _ in terms_of(p)], 1
    for simplex in parts:
        degrees = {sum(m[i] for i in simplex.variables) for m in monomials} or {0}
        dimension = len(simplex.variables)
        if len(degrees) == 1 and any(row.degree == 0 for row in simplex.rows):
            dimension -= 1  # it is homogeneous
        size *= math.comb(max(degrees) + dimension, dimension)
    return size


def chart(rows: Sequence[Row], parts: Sequence[_Simplex], one: Polynomial) -> OrthantChart:
    coordinates = [row for simplex in parts for row in simplex.rows]
    free = [p for simplex in parts for p in simplex.free]
    ring = ring_of(len(coordinates) + len(free))
    groups, images = [], []  # of each simplex's variables, and then of its constant 1
    for simplex in parts:
        group = [*map(coordinates.index, simplex.rows)]
        group += [len(coordinates) + free.index(p) for p in simplex.free]
        forms = [*(row.polynomial for row in simplex.rows), *simplex.free]
        spend(20 + 6 * len(forms) ** 2)
        inverse = fmpq_mat([_vector(p, simplex.variables) for p in forms]).inv()
        for weights in inverse.tolist():
            pairs = zip(weights, group, strict=True)
            images.append(sum((ring.gen(j) * weight for weight, j in pairs), ring.constant(0)))
        groups.append(group)

    def written(p: Polynomial, least: Sequence[int]) -> Polynomial:
        terms = [([[m[i] for i in s.variables] for s in parts], c) for m, c in terms_of(p)]
        degrees = [max([k, *(sum(m[g]) for m, _ in terms)]) for g, k in enumerate(least)]
        padded = {
            tuple(k for g, own in enumerate(m) for k in (*own, degrees[g] - sum(own))): c
            for m, c in terms
        }
        spend(10 + 4 * len(parts) * len(p) + (2 + sum(degrees) / 4) * size_of(p, parts))
        return ring.from_dict(padded).compose(*images)

    constraints = [(row, written(row.polynomial, [0] * len(parts))) for row in rows]
    for g in range(len(parts)):  # points at infinity are no solutions
        scale = written(one, [int(g == other) for other in range(len(parts))])
        constraints.append((Row(one, ">", [Summand(())]), scale))
    return OrthantChart(coordinates, free, groups, constraints)
