"""Derivatives, integrals and extrema in doubles, by differences, quadrature and grids."""

from __future__ import annotations

import itertools

import numpy as np

from boundkit.objects.nodes import Node, subterms
from boundkit.objects.sorts import REAL
from boundkit.refute.models.algebra import eigenvalues, finite, length, of_matrices
from boundkit.refute.models.batch import Operation, Valuations, flat
from boundkit.refute.models.columns import Array, Mask, Unsupported
from boundkit.refute.models.sets import among, ends, members, resolved

STEP = 2.0**-9
# The five-point formula for a first derivative, which is exact for quartics.
OFFSETS, SHARES = np.array([-2.0, -1, 1, 2]), np.array([1.0, -8, 8, -1]) / 12
# The tanh-sinh rule on (0, 1): its nodes, their distances from 1, and its weights.
_T = np.arange(-26, 27) / 8
NODES, RESTS = (1 / (1 + np.exp(sign * np.pi * np.sinh(_T))) for sign in (-1, 1))
NODE_WEIGHTS = np.pi * np.cosh(_T) * NODES * RESTS / 8
HALF_RULE_ERROR = 1e-5  # the whole rule's error is about the square of this
FAR = 1e7
NEAR_ZERO = 1e-3  # at a smaller coordinate, the step of a difference is not scaled down
ROUNDED_SLOPE, ROUNDED_CURVATURE = 1e-11, 1e-9  # smaller ones are taken for 0
STATIONARY_SLOPE = 1e-7
SETTLED_VALUE = 1e-9  # the most by which the last zoom may change an extreme, as a share of it
GRID = np.concatenate([sign * np.geomspace(1e-3, 1e3, 13) for sign in (-1, 1)] + [[-FAR, FAR]])
ZOOM, ZOOMS = np.linspace(-1, 1, 11), 9
NOT_FAR = FAR / 100  # an extremum further out may only be the best point of the grid


def values_at(function: Node, points: Array, scope: Valuations) -> Array:
    """A binder's body at several points for each place."""
    if function.op == "symbol":
        raise Unsupported("a function with no formula")
    body, x, _ = function.args
    count, shape = points.shape[1], points.shape[2:]
    if shape != scope.batch.shape(x.sort):
        raise Unsupported("the sizes differ")
    inner = scope.within(scope.repeated(count), {x.symbol: points.reshape(-1, *shape)})
    inner.probes += 1
    values = inner(body)
    return values.reshape(len(scope), count, *values.shape[1:])


def jacobians(function: Node, points: Array, scope: Valuations) -> Array:
    """By place, point, coordinate of the argument, and coordinate of the value."""
    places, count, shape = len(points), points.shape[1], points.shape[2:]
    size = int(np.prod(shape))
    x = points.reshape(places, count, size)
    step = STEP * np.where(abs(x) < NEAR_ZERO, 1, np.minimum(abs(x), np.maximum(abs(x) / 8, 1)))
    moves = step[:, :, :, None, None] * OFFSETS[:, None] * np.eye(size)[:, None, :]
    stencil = (x[:, :, None, None, :] + moves).reshape(places, count * size * 4, *shape)
    values = values_at(function, stencil, scope)
    values = values.reshape(places, count, size, 4, int(np.prod(values.shape[2:])))
    return np.einsum("npckv,k->npcv", values, SHARES) / step[..., None]


def hessians(function: Node, points: Array, scope: Valuations) -> Array:
    """By place, point and two coordinates. Wide steps keep rounding small for polynomials."""
    places, count, shape = len(points), points.shape[1], points.shape[2:]
    size = int(np.prod(shape))
    x = points.reshape(places, count, size)
    step = np.maximum(abs(x).max(2, initial=0), 1)[:, :, None, None] / 32
    step = np.full_like(step, STEP) if scope.batch.frame.style == "wavy" else step
    pairs = np.eye(size)[:, None, :], np.eye(size)[None, :, :]
    signs = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]])
    moves = np.stack([a * pairs[0] + b * pairs[1] for a, b in signs], 2)
    stencil = x[:, :, None, None, None, :] + step[..., None, None] * moves
    values = values_at(function, stencil.reshape(places, count * size * size * 4, *shape), scope)
    values = values.reshape(places, count, size, size, 4)
    second = values @ np.array([1.0, 1, -1, -1])
    noise = 1e-14 * abs(values).sum(4)
    return np.where(abs(second) < noise, 0, second) / (4 * step**2)


def _slope(term: Node, scope: Valuations) -> Array:
    point = scope(term.args[1])
    if term.args[0].op == "mapping":
        for position in scope.batch.roles.reach.positions.get(term.args[0].args[1], ()):
            if position[0].arguments[position[1]].kind == term.args[1].sort.kind:
                scope.batch.note((position, point.shape[1:]), scope, point)
    slope = jacobians(term.args[0], point[:, None], scope).reshape(point.shape)
    return np.where(abs(slope) < ROUNDED_SLOPE, 0.0, slope)


def _integral(term: Node, scope: Valuations) -> Array:
    domain = resolved(term.args[2], scope)
    if term.args[1].sort != REAL:
        raise Unsupported("a multiple integral")
    low, high = (end[:, None] for end in ends(domain, scope))
    bounded, ray = np.isfinite(high - low), NODES / RESTS
    within = np.where(NODES < 0.5, low + (high - low) * NODES, high - (high - low) * RESTS)
    outward = np.where(np.isfinite(low), low + ray, high - ray)
    line = ~np.isfinite(low) & ~np.isfinite(high)
    points = np.where(bounded, within, np.where(line, np.log(ray), outward))
    unbounded = np.where(line, 1 / (NODES * RESTS), 1 / RESTS**2)
    weights = NODE_WEIGHTS * np.where(bounded, np.maximum(high - low, 0), unbounded)
    if domain.op == "between":
        weights = weights * np.where(scope(domain.args[0]) > scope(domain.args[1]), -1, 1)[:, None]
    values = values_at(term, points, scope)
    terms = values * weights.reshape(*weights.shape, *(1,) * (values.ndim - 2))
    total, scale = terms.sum(1), abs(terms).sum(1)
    error = abs(total - 2 * terms[:, ::2].sum(1)) + 1e3 * (abs(terms[:, 0]) + abs(terms[:, -1]))
    return np.where(error <= HALF_RULE_ERROR * scale, finite(total), np.nan)


def _best(term: Node, points: Array, scope: Valuations, sign: float) -> tuple[Array, Array]:
    """The best of these points that is in the set, and its value times the sign."""
    found = among(points, term.args[2], scope)
    values = sign * found.padded(
        found.bound(term.args[1], scope, probing=True)(term.args[0]), np.nan
    )
    place = np.nan_to_num(values, nan=-np.inf).argmax(1)
    rows = np.arange(len(scope))
    return points[rows, place], values[rows, place]


def _stationary(term: Node, scope: Valuations, sign: float) -> tuple[Array, Array]:
    """Newton's step from 0, and the value there if it is the extremum, as a quadratic's is."""
    origin = np.zeros((len(scope), 1, *scope.batch.shape(term.args[1].sort)))
    slope, curvature = jacobians(term, origin, scope)[:, 0], hessians(term, origin, scope)[:, 0]
    point = -(of_matrices(np.linalg.pinv, curvature) @ slope).reshape(origin.shape)
    level = length(jacobians(term, point, scope)) < STATIONARY_SLOPE
    level &= eigenvalues(sign * curvature)[:, -1] < ROUNDED_CURVATURE
    return point[:, 0], np.where(level, _best(term, point, scope, sign)[1], np.nan)


def _varies_smoothly(term: Node, scope: Valuations) -> bool:
    """Whether the body depends on the variable other than through tables."""
    x, batch = term.args[1], scope.batch
    tabled = {
        t
        for t in subterms(term.args[0])
        if t.op == "symbol" and t.args and t.symbol not in batch.roles.definitions.of
        if not batch.form(t.symbol).smooth
    }
    return any(x in t.args for t in subterms(term) if t not in tabled and t is not term)


def extreme_point(term: Node, scope: Valuations) -> tuple[Array, Array]:
    """Where a maximum, minimum, supremum or infimum is reached or approached, and its value."""
    sign = 1.0 if term.op in ("maximum", "sup") else -1.0
    body, x, domain = term.args
    found = members(domain, scope, x)
    if scope.batch.roles.is_finite(domain):
        values = found.padded(sign * found.bound(x, scope)(body), -np.inf)
        return found.values[np.arange(len(scope)), values.argmax(1)], sign * finite(values.max(1))
    point, value = _best(term, found.values, scope, sign)
    if not scope.batch.closed or not (body is x or _varies_smoothly(term, scope)):
        return point, sign * value
    if x.sort != REAL:
        point, value = _stationary(term, scope, sign)
        return point, sign * value
    grid = np.hstack([point[:, None], np.broadcast_to(GRID, (len(scope), len(GRID)))])
    point, value = _best(term, grid, scope, sign)
    radius, earlier = np.maximum(3 * abs(point), 0.5), value
    for _ in range(ZOOMS):
        earlier = value
        point, value = _best(term, point[:, None] + radius[:, None] * ZOOM, scope, sign)
        radius = radius / 5
    settled = (abs(point) < NOT_FAR) & (abs(value - earlier) < SETTLED_VALUE * (1 + abs(value)))
    return point, np.where(settled, sign * value, np.nan)


def _limit(term: Node, scope: Valuations) -> Array:
    """Of a term that varies only through tables, and so is constant near the point."""
    function, point = term.args[0], scope(term.args[1])[:, None]
    if function.op != "mapping" or not scope.batch.roles.reach.only_indexes(function):
        raise Unsupported("the limit of a formula")
    if not scope.batch.closed:
        return np.full(len(scope), np.nan)
    near = np.where(np.isinf(point), np.sign(point) * FAR * abs(OFFSETS), point + OFFSETS / FAR)
    found = among(near, function.args[2], scope)
    values = found.padded(
        found.bound(function.args[1], scope, probing=True)(function.args[0]), np.nan
    )
    low, high = np.fmin.reduce(values, 1), np.fmax.reduce(values, 1)
    return np.where(low == high, low, np.nan)


def curvatures(function: Node, scope: Valuations) -> Array:
    """The eigenvalues of the Hessian at the test points of a mapping's domain; inf elsewhere."""
    body, x, domain = function.args
    style, shape = scope.batch.frame.style, scope.batch.shape(x.sort)
    if scope.batch.is_bare(body, x) and style not in ("kinked", "quartic"):
        # A quadratic's Hessian is constant, and a wave's is extreme at multiples of pi.
        size, turns = int(np.prod(shape)), (0, np.pi) if style == "wavy" else (0,)
        corners = np.array(list(itertools.product(turns, repeat=size)), float).reshape(-1, *shape)
        points = np.broadcast_to(corners, (len(scope), *corners.shape))
        matrices = hessians(function, points, scope).reshape(-1, size, size)
        return eigenvalues(matrices).reshape(len(scope), len(corners) * size)
    found = members(domain, scope)
    points = np.where(spread_over(found.present, found.values), found.values, 0)
    matrices = hessians(function, points, scope)
    size = matrices.shape[-1]
    values = eigenvalues(matrices.reshape(-1, size, size)).reshape(*found.present.shape, size)
    # At the edge of the domain the stencil may leave it.
    usable = found.present[:, :, None] & ~np.isnan(values)
    return flat(np.where(usable | ~usable.any(1, keepdims=True), values, np.inf))


def slopes(function: Node, scope: Valuations) -> Array:
    """The Jacobians at the test points of a mapping's domain, and 0 elsewhere."""
    found = members(function.args[2], scope)
    points = np.where(spread_over(found.present, found.values), found.values, 0)
    values = jacobians(function, points, scope)
    return np.where(found.present[:, :, None, None] & ~np.isnan(values), values, 0)


def spread_over(present: Mask, values: Array) -> Mask:
    return present.reshape(*present.shape, *(1,) * (values.ndim - 2))


OPERATIONS: dict[str, Operation] = {
    "derivative": _slope,
    "gradient": _slope,
    "integral": _integral,
    "limit": _limit,
    **dict.fromkeys(
        ("maximum", "minimum", "sup", "inf"), lambda term, scope: extreme_point(term, scope)[1]
    ),
}
