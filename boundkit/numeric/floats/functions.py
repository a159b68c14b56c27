"""A function's value in double precision, and the error that its arguments pass on to it."""

from __future__ import annotations

from functools import partial

import numpy as np

from boundkit.numeric.floats.rounding import EPS, EXACT, MARGIN, TINY, Rounded, either
from boundkit.numeric.functions import by_arb, is_pole, log_abs_gamma, numerics

WIDEST_WAVE = 0.01  # over a wider interval, a function may turn or have a pole
NEAR_POLE = 0.01  # an argument of gamma with a larger error may have missed its pole
NEAREST_WHOLE = 0.25  # with a smaller error, an integer is the one nearest to its estimate


def applied(name: str, *args: Rounded) -> Rounded:
    """Each argument's error is carried through by the values at both ends of its interval.

    Outside the function's domain the value is not finite, but the mask does not say so.
    """
    row = numerics(name)
    function, point = row.doubles or partial(by_arb, name), [arg[0] for arg in args]
    value, undefined = function(*point), None
    error = row.ulps * EPS * abs(value)
    if row.floor or row.underflows:
        error = error + max(row.floor, TINY)
    for place, (x, spread, missing) in enumerate(args):
        undefined = either(undefined, missing)
        if spread is EXACT:
            continue
        ends = [x - spread, x + spread]
        if row.within:
            ends = [np.maximum(ends[0], row.within[0]), np.minimum(ends[1], row.within[1])]
        left, right = (function(*point[:place], end, *point[place + 1 :]) for end in ends)
        error = error + np.maximum(abs(left - value), abs(right - value))
        if row.waves:
            error = np.where(spread < WIDEST_WAVE, error, np.inf)
    return value, error, undefined


def binomial(top: Rounded, bottom: Rounded) -> Rounded:
    (n, n_error, _), (k, k_error, _) = top, bottom
    arguments = np.stack(np.broadcast_arrays(n + 1, k + 1, n - k + 1))
    logs = log_abs_gamma(arguments)
    signs = np.where((arguments < 0) & (np.floor(arguments) % 2 == 1), -1, 1)
    value = signs.prod(0) * np.exp(logs[0] - logs[1] - logs[2])
    to_pole = np.where(arguments < 0.5, abs(arguments - np.rint(arguments)), 1).min(0)
    spread = n_error + k_error + EPS * (abs(n) + abs(k) + 1)
    slope = 3 * np.log(3 + abs(n) + abs(k)) + 2 / to_pole
    error = abs(value) * np.expm1(8 * EPS * (abs(logs).sum(0) + 4) + slope * spread) + TINY
    whole = (n == np.rint(n)) & (k == np.rint(k))
    value = np.where(whole & (error < NEAREST_WHOLE), np.rint(value), value)
    vanishes = is_pole(arguments[1:]).any(0)
    error = np.where(
        vanishes, np.where(whole & (spread < NEAR_POLE), n_error + k_error, np.inf), error
    )
    undefined = either(either(top[2], bottom[2]), n + MARGIN * n_error < 0)
    return np.where(vanishes, 0.0, value), error, undefined
