"""Points of a region in double precision, spread over every scale."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from boundkit.kernel.claims import Chain
from boundkit.kernel.terms import ONE, Term, subterms
from boundkit.kernel.work import metered_cache, spend
from boundkit.numeric.floats import Array, Cache, evaluate, written_value
from boundkit.numeric.floats.rounding import MARGIN
from boundkit.numeric.points.isolate import MINUS_ONE, VariableBound
from boundkit.numeric.points.region import Axis, Region, region

Points: TypeAlias = dict[str, Array]
Chooser: TypeAlias = Callable[[int, Array, Array, Points], Array]

FIRST_COUNT = 128
SIMPLE = (0, 1, 0.5, 2, -1, 0, 1, 3, 0.25, -0.5, -2, 0.75, 4, 1.5, 10, 5)
ARITHMETIC = ("num", "var", "neg", "add", "sub", "mul", "div", "pow", "abs", "min", "max")
SPARSE, MORE_DRAWS = 3, 8  # if under one draw in three is admissible, eight times as many are made
CASE_DRAWS = 12  # a multiple of each number of ranges that an axis can have
OPEN_GAP, LEAST_GAP = 1e-14, 1e-100  # from an open end: relative, and absolute
WHOLE_GAP = 1e-6  # a closed end that is known so well to be an integer is one
SMALL_ERROR = 1e-9  # of a condition that is taken to hold with equality
SHORT_SIZE, SHORT_DENOMINATOR, PLAIN_DENOMINATOR = 1e6, 64, 1024  # of a coordinate; of a constant
# The kinds of coordinate, each with the part of [0, 1) that draws it. The others are spread evenly.
AT_END, SIMPLE_VALUE = (0, 0.1), (0.1, 0.24)
EQUAL_TWIN, CLOSE_TWIN = (0.24, 0.29), (0.29, 0.33)  # of the variable before
ANY_SCALE, UNRANGED, NEAR_0_OR_1 = (0.62, 1), (0.88, 0.94), (0.94, 1)


def admissible(
    conditions: Sequence[Chain],
    integers: Iterable[str],
    variables: Iterable[str],
    count: int,
    seed: int = 0,
) -> Points:
    """Up to `count` well-spread points that satisfy the conditions; perhaps none.

    Inequalities hold beyond rounding error. Equalities hold only up to it.

    >>> from boundkit.kernel.terms import ZERO, var
    >>> points = admissible([Chain((ZERO, var("y"), var("x")), ("<", "<"))], (), "xy", 50)
    >>> len(points["x"]), bool((points["y"] < points["x"]).all())
    (50, True)
    """
    space = region(conditions, frozenset(integers), tuple(variables))
    return {name: column[:count] for name, column in _enough(space, count, seed).items()}


def _enough(space: Region, count: int, seed: int) -> Points:
    """About so many admissible points, from more draws if few are."""
    points, kept = sample(space, count + count // 4, seed)
    if (admitted := np.count_nonzero(kept)) == len(kept):
        return points
    if admitted < count // SPARSE:
        points, kept = sample(space, MORE_DRAWS * count, seed)
    chosen = np.flatnonzero(kept)[: count + count // 4]
    return {name: column[chosen] for name, column in points.items()}


@metered_cache(maxsize=200)
def shared_sample(space: Region, count: int) -> tuple[Points, Cache]:
    """Admissible points, and the values there. The refuter and the prover share the first few."""
    return _enough(space, count, 0), {}


def sample(space: Region, count: int, seed: int) -> tuple[Points, Array]:
    """`count` points within the axes' bounds, and which of them are admissible."""
    return place(space, *spreader(space, count, seed), count)


def spreader(space: Region, count: int, seed: int) -> tuple[Chooser, list[Array]]:
    """The arguments of `place` that spread points over every scale."""
    draws = [_draws(count, seed, position) for position in range(len(space.axes))]

    def choose(position: int, low: Array, high: Array, earlier: Points) -> Array:
        draw = draws[position]
        if low.ndim or high.ndim:
            column = _spread(draw, low, high)
        else:
            column = _spread_between(count, seed, position, low, high)
        wish = draw.wish
        if earlier:
            wish = np.fmax(wish, draw.twin * next(reversed(earlier.values())))
        return np.where((low <= wish) & (wish <= high), wish, column)

    return choose, [draw.case for draw in draws]


def place(
    space: Region, choose: Chooser, cases: Sequence[Array], count: int
) -> tuple[Points, Array]:
    """Build points an axis at a time; `choose(position, low, high, earlier)` gives each column.

    `cases` holds, for each axis, integers that pick among its alternative ranges.
    """
    spend((len(space.axes) + 1) * (60 + 0.05 * count))
    points: Points = {}
    cache: Cache = {}
    kept = np.ones(count, bool)
    with np.errstate(all="ignore"):
        for position, axis in enumerate(space.axes):
            low, high = _range(axis, cases[position], points, cache)
            column = choose(position, low, high, points)
            column = np.minimum(np.maximum(np.rint(column) if axis.integer else column, low), high)
            kept &= np.isfinite(column)
            points[axis.name] = column + 0.0  # no negative zero
        for relation, term in space.conditions:
            kept &= _holds(term, relation, points, cache)
    return points, kept


def _range(axis: Axis, case: Array, points: Points, cache: Cache) -> tuple[Array, Array]:
    ranges = [_ends(bounds, axis.integer, points, cache) for bounds in axis.cases]
    low, high = ranges[0]
    for number, (other_low, other_high) in enumerate(ranges[1:], 1):
        take = (other_low <= other_high) & ((case % len(ranges) == number) | (low > high))
        low, high = np.where(take, other_low, low), np.where(take, other_high, high)
    return low, high


def _ends(
    bounds: Iterable[VariableBound], integer: bool, points: Points, cache: Cache
) -> tuple[Array, Array]:
    """The outermost doubles that are safely within the bounds."""
    low: Array = np.float64(-np.inf)
    high: Array = np.float64(np.inf)
    for bound in bounds:
        if bound.root.free:
            above, below = _beside(*evaluate(bound.root, points, cache), bound.relation, integer)
        else:
            root, error = evaluate(bound.root, {})
            above, below = _beside_number(root[0], error[0], bound.relation, integer)
        if bound.relation == "=":
            return above, below
        if bound.side is ONE:
            low = np.fmax(low, above)
        elif bound.side is MINUS_ONE:
            high = np.fmin(high, below)
        else:
            side = evaluate(bound.side, points, cache)[0]
            low = np.fmax(low, np.where(side > 0, above, np.nan))
            high = np.fmin(high, np.where(side < 0, below, np.nan))
    return low, high


def _beside(root: Array, error: Array, relation: str, integer: bool) -> tuple[Array, Array]:
    """The nearest usable values above and below a root; nan where it is not known."""
    root = np.where(error < np.inf, root, np.nan)
    if relation == "=":
        return (np.rint(root),) * 2 if integer else (root, root)
    gap = MARGIN * error + (OPEN_GAP * abs(root) + LEAST_GAP if relation == ">" else 0)
    if integer:
        gap = np.where((root == np.rint(root)) & (relation == ">=") & (gap < WHOLE_GAP), 0, gap)
        return np.ceil(root + gap), np.floor(root - gap)
    return root + gap, root - gap


@lru_cache(maxsize=4096)
def _beside_number(root: float, error: float, relation: str, integer: bool) -> tuple[Array, Array]:
    above, below = _beside(np.float64(root), np.float64(error), relation, integer)
    return above[()], below[()]


def _holds(term: Term, relation: str, points: Points, cache: Cache) -> Array:
    value, error = evaluate(term, points, cache)
    if relation == "=":
        return (abs(value) <= MARGIN * error) & (error < SMALL_ERROR)
    if relation == "!=":
        return abs(value) > error
    if relation == ">":
        return value > error
    holds = value >= error
    ties = ~holds & (value == 0) & (error < SMALL_ERROR)
    if np.count_nonzero(ties) and _is_plain(term):
        # Plain arithmetic on short numbers does not round, whatever the estimate says.
        for name in term.free:
            ties &= (points[name] * SHORT_DENOMINATOR % 1 == 0) & (abs(points[name]) < SHORT_SIZE)
        holds |= ties
    return holds


@lru_cache(maxsize=1024)
def _is_plain(term: Term) -> bool:
    return all(
        t.op in ARITHMETIC
        and (t.op != "pow" or written_value(t.args[1]) in (2, 3))
        and (t.op != "num" or t.value.denominator < PLAIN_DENOMINATOR)
        for t in subterms(term)
    )


class Draws(NamedTuple):
    """The random numbers behind one axis, which serve whatever its range is."""

    share: Array  # of a finite range, measured from the nearer end ...
    from_high: Array  # ... which is this one
    distance: Array  # from the only end
    free: Array  # where there is no end
    wish: Array  # a value that is taken if it is in range, or nan
    twin: Array  # the ratio to an earlier variable, likewise
    case: Array


@lru_cache(maxsize=128)
def _draws(count: int, seed: int, position: int) -> Draws:
    rng = np.random.default_rng([seed, position])
    # The kind of point is mostly common to all axes, so that corners and simple points are met.
    common = np.arange(count) * 0.6180339887 % 1
    kind = np.where(np.arange(count) % 3 == 2, rng.random(count), common)
    even = (rng.permutation(count) + rng.random(count)) / count
    decades = rng.choice([1, 2, 2, 4, 4, 8, 16, 60], count) * rng.random(count)
    up, sign = rng.random(count) < 0.5, rng.choice([-1.0, 1.0], count)

    def of_kind(part: tuple[float, float]) -> Array:
        return (part[0] <= kind) & (kind < part[1])

    end, simple, scaled = of_kind(AT_END), of_kind(SIMPLE_VALUE), of_kind(ANY_SCALE)
    share = np.where(end, 0, np.where(scaled, 10.0**-decades, even) / 2)
    distance = np.where(scaled, 10.0 ** np.where(up, decades, -decades), 1.5 * even / (1 - even))
    free = sign * distance
    wish = np.where(simple, rng.choice(SIMPLE, count), np.nan)
    near = rng.choice([0.0, 0.0, 1.0], count) + sign * 10.0 ** (-decades / 2)
    wish = np.where(of_kind(NEAR_0_OR_1), near, np.where(of_kind(UNRANGED), free, wish))
    close = 1 + sign * 10.0 ** -(1 + 4 * even)
    twin = np.where(of_kind(EQUAL_TWIN), 1, np.where(of_kind(CLOSE_TWIN), close, np.nan))
    case = rng.integers(CASE_DRAWS, size=count)
    return Draws(share, sign > 0, np.where(end, 0, distance), free, wish, twin, case)


@lru_cache(maxsize=256)
def _spread_between(count: int, seed: int, position: int, low: float, high: float) -> Array:
    """Between two numbers, which are mostly the same few."""
    return _spread(_draws(count, seed, position), low, high)


def _spread(draws: Draws, low: Array, high: Array) -> Array:
    has_low, has_high = low > -np.inf, high < np.inf
    step = (high - low) * draws.share
    between = np.where(draws.from_high, high - step, low + step)
    end: Array = np.where(has_low, low, high)
    distance = draws.distance * np.where(draws.from_high, 1, np.maximum(abs(end), 1))
    beyond = end + np.where(has_low, distance, -distance)
    return np.where(has_low & has_high, between, np.where(has_low | has_high, beyond, draws.free))
