"""Where a term of one variable seems to vanish, in double precision."""

from __future__ import annotations

import math

import numpy as np

from boundkit.kernel.terms import Term
from boundkit.numeric.floats import Array, evaluate
from boundkit.numeric.floats.rounding import MARGIN

_SIZES = np.concatenate([np.logspace(-40, 40, 321), np.arange(1, 400) / 19.7])
_NEAR_END = np.logspace(-14, -2, 40)
_SHARES = np.concatenate([np.linspace(0, 1, 400), _NEAR_END])
ZOOMS, ZOOM_CELLS = 11, 32  # each zoom keeps the two cells beside the least value
VANISHING = 1e-6  # of the term's size at the start, which it must fall to


def approximate_zeros(term: Term, name: str, low: float, high: float, most: int) -> list[float]:
    """Up to `most` points in the range at which the term changes sign or touches 0."""
    x = _grid(low, high)
    value, error = evaluate(term, {name: x})
    clear = abs(value) > MARGIN * error
    x, value = x[clear], value[clear]
    size = abs(value)
    crossing = np.sign(value[:-1]) != np.sign(value[1:])
    dip = (size[1:-1] < size[:-2]) & (size[1:-1] <= size[2:]) & ~crossing[:-1] & ~crossing[1:]
    dip &= size[1:-1] < 0.5 * np.maximum(size[:-2], size[2:])
    crossings, dips = np.flatnonzero(crossing), np.flatnonzero(dip)
    start, stop = np.concatenate([crossings, dips]), np.concatenate([crossings + 1, dips + 2])
    modest = np.argsort(abs(np.log(abs(x[start]) + 0.01)) - 0.1 * (x[start] > 0))[: 2 * most]
    start, stop = start[modest], stop[modest]
    if not len(start):
        return []
    left, right, rows = x[start], x[stop], np.arange(len(start))
    for _ in range(ZOOMS):
        table = np.linspace(left, right, ZOOM_CELLS + 1, axis=1)
        value, error = (a.reshape(table.shape) for a in evaluate(term, {name: table.ravel()}))
        height = np.where(np.isnan(value), np.inf, abs(value) + error)
        best = height.argmin(1)
        left, right = (table[rows, (best + step).clip(0, ZOOM_CELLS)] for step in (-1, 1))
    vanishes = abs(value[rows, best]) <= VANISHING * size[start] + MARGIN * error[rows, best]
    return [float(zero) for zero in table[rows, best][vanishes][:most]]


def _grid(low: float, high: float) -> Array:
    parts = [_SIZES, -_SIZES]
    if math.isfinite(high - low):
        parts += [low + (high - low) * _SHARES, high - (high - low) * _NEAR_END]
    elif math.isfinite(low) or math.isfinite(high):
        parts.append(low + _SIZES if math.isfinite(low) else high - _SIZES)
    x = np.unique(np.concatenate(parts))
    return x[(low <= x) & (x <= high)]
