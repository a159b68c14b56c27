"""Sums, products and integrals in double precision, at a bounded cost.

The work is shared among the points, so a call with few points is the more accurate one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

import numpy as np

from boundkit.kernel.terms import INFINITIES, OO, Term, app, substitute
from boundkit.kernel.work import spend
from boundkit.numeric.floats.functions import applied
from boundkit.numeric.floats.rounding import (
    EPS,
    EXACT,
    MARGIN,
    TINY,
    WHOLE_ERROR,
    Array,
    Rounded,
    either,
)

Walk: TypeAlias = Callable[[Term, Mapping[str, Array], dict[Term, Rounded]], Rounded]

CELLS = 20_000  # values of the body that one call aims to need
# Beyond these, as when binders nest deeply, nothing is said.
MOST_POINTS, MOST_CELLS = 20_000, 400_000
FEWEST_TERMS = 48
NEGLIGIBLE = 1e-9  # of an integral: a last node this small need not be seen to fall
RIM = 24  # terms added one by one at each end of a long sum
LAST_SIZES = 8  # of a summand far out, that are compared with as many before them
FEW_ROWS, VERY_LONG, WIDE_RIM = 16, 1_000, 400  # so few sums of so many terms get this rim
MOST_DRIFT = 1e-14  # the relative error of a limit that is too long to be exact
DRIFT_GAIN = 100  # a sum is taken to grow no faster than this power of its limit
SHARP_LIMITS = 1e-9  # of the range: with more doubt about its limits, no integral is undefined
DENSITIES = 12, 400  # the least and the most nodes to a unit of the substituted variable
UNRESOLVED = 0.1  # of the integral of the body's size: a larger error says nothing
NEAR_END = 1e-6  # of the range: a node so near a limit may be undefined by rounding alone
ALL_INTEGERS = 2**53  # doubles hold every integer below this
NOISE_WEIGHT = 10  # the highest frequencies of an integrand understate what its nodes miss


@dataclass(frozen=True)
class Body:
    """The summand or integrand, with a value of each parameter for each row."""

    term: Term
    index: Term
    parameters: Mapping[str, Array]
    walk: Walk

    def rows(self, chosen: Array) -> Body:
        return replace(self, parameters={n: v[chosen] for n, v in self.parameters.items()})

    def at(self, index: Array, error: Array = EXACT) -> tuple[Array, Array, Array]:
        """Value, error and undefinedness at a table of indices, with a line for each row."""
        if index.size > MOST_CELLS:
            return np.zeros(index.shape), np.full(index.shape, np.inf), np.zeros(index.shape, bool)
        spend(200 + 0.05 * index.size)
        point = {name: np.repeat(v, index.shape[1]) for name, v in self.parameters.items()}
        point[self.index.name] = index.ravel()
        known = {} if error is EXACT else {self.index: (index.ravel(), error.ravel(), None)}
        value, spread, undefined = self.walk(self.term, point, dict(known))
        parts = value, spread, False if undefined is None else undefined
        value, spread, undefined = (
            np.broadcast_to(part, index.size).reshape(index.shape) for part in parts
        )
        return value, spread, undefined


def binder(
    term: Term, point: Mapping[str, Array], known: dict[Term, Rounded], walk: Walk
) -> Rounded:
    inner, index, *limits = term.args
    shape = next((point[name].shape for name in term.free), ())
    ends: list[Rounded] = [
        (np.float64(np.inf if t is OO else -np.inf), EXACT, None)
        if t in INFINITIES
        else walk(t, point, known)
        for t in limits
    ]
    low, low_error, high, high_error = (
        np.broadcast_to(part, shape).ravel() for end in ends for part in end[:2]
    )
    if not 0 < low.size <= MOST_POINTS:
        return np.zeros(shape), np.full(shape, np.inf), None
    body = Body(inner, index, {n: point[n].ravel() for n in inner.free - {index.name}}, walk)
    method = {"integral": _integral, "sum": _sum, "product": _product}[term.op]
    value, error, undefined = method(body, low, high, low_error, high_error)
    return (
        value.reshape(shape)[()],
        error.reshape(shape)[()],
        either(either(ends[0][2], ends[1][2]), undefined.reshape(shape)[()]),
    )


def _fold(
    short: Callable[[Array, Array, Array], tuple[Array, Array]],
    long: Callable[[Body, Array, Array], tuple[Array, Array]],
    body: Body,
    *ends: Array,
) -> tuple[Array, Array, Array]:
    """A sum or product: term by term in the rows where that is cheap, and by `long` elsewhere."""
    low, high, low_error, high_error = ends
    first, last = np.rint(low), np.rint(high)
    undefined = (abs(low - first) > MARGIN * low_error) | (abs(high - last) > MARGIN * high_error)
    drift = np.where(high_error < WHOLE_ERROR, 0, high_error / abs(high))
    usable = ~undefined & (low_error < WHOLE_ERROR) & (drift < MOST_DRIFT)
    usable &= np.isinf(first) | (abs(first) < ALL_INTEGERS / 2)
    count = np.maximum(last - first + 1, 0)
    value, error = np.zeros(low.size), np.full(low.size, np.inf)
    cheap = usable & (count <= max(FEWEST_TERMS, CELLS // low.size))
    if cheap.any():
        steps = np.arange(max(count[cheap].max(), 1))
        present = steps < count[cheap, None]
        terms, errors, missing = body.rows(cheap).at(first[cheap, None] + steps)
        value[cheap], error[cheap] = short(terms, errors, present)
        undefined[cheap] = (missing & present).any(1)
    if (rest := usable & ~cheap).any():
        value[rest], error[rest] = long(body.rows(rest), first[rest], last[rest])
        error += DRIFT_GAIN * drift * abs(value)
        start = np.where(np.isinf(first), np.minimum(last, RIM) - RIM, first)[rest, None]
        undefined[rest] = body.rows(rest).at(start + np.arange(RIM))[2].any(1)
    return value, error, undefined


def _sum(body: Body, *ends: Array) -> tuple[Array, Array, Array]:
    return _fold(_short_sum, _long_sum, body, *ends)


def _product(body: Body, *ends: Array) -> tuple[Array, Array, Array]:
    return _fold(_short_product, _long_product, body, *ends)


def _short_sum(terms: Array, errors: Array, present: Array) -> tuple[Array, Array]:
    spread = np.where(present, errors + 4 * EPS * abs(terms), 0)
    return np.where(present, terms, 0).sum(1), spread.sum(1)


def _short_product(terms: Array, errors: Array, present: Array) -> tuple[Array, Array]:
    terms, errors = np.where(present, terms, 1), np.where(present, errors, 0)
    value = terms.prod(1)
    most = (abs(terms) * (1 + 2 * EPS * present) + errors).prod(1)
    # Factors after an underflow could have brought the product back.
    lost = TINY * np.maximum(abs(terms), 1).prod(1)
    return value, most - abs(value) + lost


def _long_product(body: Body, first: Array, last: Array) -> tuple[Array, Array]:
    logarithm = _long_sum(replace(body, term=app("log", body.term)), first, last)
    return applied("exp", (*logarithm, None))[:2]


def _long_sum(body: Body, first: Array, last: Array) -> tuple[Array, Array]:
    """Both rims term by term, and what lies between by Euler and Maclaurin's midpoint formula."""
    if np.isinf(first).all():
        if np.isinf(last).all():
            left = _long_sum(body, first, np.zeros(first.size))
            right = _long_sum(body, np.ones(first.size), last)
            return left[0] + right[0], left[1] + right[1]
        return _long_sum(_mirrored(body), -last, -first)
    rim = RIM if first.size > FEW_ROWS or (last - first).min() < VERY_LONG else WIDE_RIM
    endless = bool(np.isinf(last).all())
    value, error, over = np.zeros(first.size), np.zeros(first.size), np.zeros(first.size, bool)
    for end, direction in [(first, 1)] if endless else [(first, 1), (last, -1)]:
        places = end[:, None] + direction * np.arange(rim + 2.0)
        rounded = abs(places) >= ALL_INTEGERS
        terms, errors, _ = body.at(places, rounded * EPS * abs(places) if rounded.any() else EXACT)
        if endless:
            terms, errors, over = _fade_out(terms, errors)
        value += terms[:, :rim].sum(1) + (terms[:, rim] - terms[:, rim - 1]) / 24
        third = np.diff(terms[:, -4:], 3)[:, 0]
        value -= third * 17 / 5760
        error += (errors + 4 * EPS * abs(terms)).sum(1) + abs(np.diff(terms[:, -6:], 5)[:, 0])
    middle, middle_error, _ = _quadrature(body, first + rim - 0.5, last - rim + 0.5)
    # The integral says nothing of a summand that is smaller at the integers than between them.
    left, between, right = abs(body.at(first[:, None] + rim + np.array([0, 0.5, 1]))[0]).T
    middle_error = np.where(between > 2 * np.maximum(left, right), np.inf, middle_error)
    if not np.isfinite(middle + middle_error).all():
        # A summand such as (-1)^k/k! has no integral; bound the rest by its sizes at integers.
        offsets = np.rint(rim * 1.5 ** np.arange(80))
        present = first[:, None] + offsets <= last[:, None]
        terms, errors, _ = body.at(first[:, None] + offsets)
        sizes = np.where(present, offsets * (abs(terms) + errors), 0)
        settled = np.logical_or.accumulate(sizes < EPS * error[:, None], 1)
        rest = np.where(settled & ~np.isfinite(sizes), 0, sizes).sum(1)
        # Sizes that still grow at the last of these leave most of the sum unseen.
        earlier, later = (part.max(1) for part in np.split(sizes[:, -2 * LAST_SIZES :], 2, 1))
        rest = np.where(present[:, -1] & (later > earlier), np.inf, rest)
        failed = ~np.isfinite(middle + middle_error)
        middle, middle_error = np.where(failed, 0, middle), np.where(failed, rest, middle_error)
    return value + np.where(over, 0, middle), error + np.where(over, 0, middle_error)


def _fade_out(terms: Array, errors: Array) -> tuple[Array, Array, Array]:
    """End each series that is negligible by the time that a part, such as k!, overflows."""
    known = np.logical_and.accumulate(np.isfinite(terms + errors), 1)
    sizes, count = np.where(known, abs(terms), 0), known.sum(1)
    last = sizes[np.arange(len(sizes)), count - 1]
    least = np.where(sizes > 0, sizes, np.inf).min(1)  # the last may have underflowed
    over = ~known[:, -1] & (np.maximum(last, least) < EPS**2 * sizes.sum(1))
    dropped = ~known & over[:, None]
    return np.where(dropped, 0, terms), np.where(dropped, 0, errors), over


def _mirrored(body: Body) -> Body:
    return replace(body, term=substitute(body.term, {body.index.name: -body.index}))


def _integral(body: Body, *ends: Array) -> tuple[Array, Array, Array]:
    low, high, low_error, high_error = ends
    value, error, undefined = _quadrature(body, np.minimum(low, high), np.maximum(low, high))
    for end, other, spread in ((low, high, low_error), (high, low, high_error)):
        if spread.any():
            inside = end + np.copysign(16 * spread, other - end)
            height, height_error, _ = body.at(inside[:, None])
            error = error + np.where(spread == 0, 0, spread * (abs(height) + height_error)[:, 0])
    certain = low_error + high_error < SHARP_LIMITS * abs(high - low)
    return np.where(low > high, -value, value), error, undefined & certain


@cache
def _nodes(density: int, *, endless: bool) -> tuple[Array, Array]:
    """Double-exponential nodes and weights: for [0, oo), or for [0, 1] from the nearer end."""
    reach = 5 if endless else 4
    u = np.arange(-reach * density, reach * density + 1) / density
    if endless:
        offset = np.exp(np.pi / 2 * np.sinh(u))
        return offset, offset * np.pi / 2 * np.cosh(u) / density
    offset = 1 / (1 + np.exp(np.pi * abs(np.sinh(u))))
    return np.where(u > 0, -offset, offset), offset * (1 - offset) * np.pi * np.cosh(u) / density


def _quadrature(body: Body, low: Array, high: Array) -> tuple[Array, Array, Array]:
    """The integral for low <= high, where an infinite limit is so in every row."""
    if np.isinf(low).all():
        if not np.isinf(high).all():
            return _quadrature(_mirrored(body), -high, -low)
        zero = np.zeros(low.size)
        left, right = _quadrature(body, low, zero), _quadrature(body, zero, high)
        return left[0] + right[0], left[1] + right[1], left[2] | right[2]
    density = int(np.clip(CELLS // (10 * low.size), *DENSITIES))
    endless = bool(np.isinf(high).all())
    offset, weight = _nodes(density, endless=endless)
    low, high = low[:, None], high[:, None]
    width = np.ones_like(low) if endless else high - low
    nodes = np.where(offset > 0, low, high) + width * offset
    values, errors, undefined = body.at(nodes, EPS * abs(nodes))
    terms, errors = values * weight * width, errors * weight * width
    # Going outwards, stop at the first node that doubles cannot handle.
    good = np.isfinite(terms + errors) & (low < nodes) & (nodes < high)
    centre = len(offset) // 2
    outer = abs(np.arange(len(offset)) - centre) > 2 * density
    good &= ~outer | (errors <= abs(terms))
    before = np.logical_and.accumulate(good[:, centre::-1], 1).sum(1)
    after = np.logical_and.accumulate(good[:, centre:], 1).sum(1)
    columns, rows = np.arange(len(offset)), np.arange(len(low))
    kept = (columns > centre - before[:, None]) & (columns < centre + after[:, None])
    terms, errors = np.where(kept, terms, 0), np.where(kept, errors, 0)
    cut = abs(terms[rows, centre - before + 1]) + abs(terms[rows, centre + after - 1])
    # The top of the spectrum measures what the nodes fail to resolve: kinks, spikes and waves.
    unresolved = abs(np.fft.rfft(terms)[:, -len(offset) // 16 :]).max(1)
    size = abs(terms).sum(1)
    error = errors.sum(1) + 8 * EPS * size + unresolved + 2 * density * cut
    trusted = (np.minimum(before, after) > density) & (
        NOISE_WEIGHT * unresolved + cut < UNRESOLVED * size
    )
    # Near a pole, such as that of t^-0.9999, most of the integral lies beyond the outermost node.
    for edge, inward in ((centre - before + 1, density // 2), (centre + after - 1, -density // 2)):
        last, earlier = (abs(terms[rows, (edge + i).clip(0, len(offset) - 1)]) for i in (0, inward))
        trusted &= (2 * last <= earlier) | (last <= NEGLIGIBLE * size)
    empty = (width == 0)[:, 0]
    error = np.where(empty, 0, np.where(trusted, error, np.inf))
    return terms.sum(1), error, (undefined & (abs(offset) > NEAR_END)).any(1) & ~empty
