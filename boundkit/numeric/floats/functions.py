"""The named functions in double precision: their values, domains and accuracy."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from boundkit.numeric.floats.rounding import EPS, EXACT, MARGIN, TINY, Array, Estimate, either

BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510)
SHIFT = 16  # asymptotic series start this far out


def _each(function: Callable[[float], float], x: Array) -> Array:
    values = np.fromiter(map(function, np.ravel(x).tolist()), float, np.size(x))
    return values.reshape(np.shape(x))[()]


def _is_pole(x: Array) -> Array:
    return (x <= 0) & (x == np.rint(x))


def _gamma(x: Array) -> Array:
    fits = ~_is_pole(x) & (x < 171.6) & (abs(x) > 1e-300)
    return _each(math.gamma, np.where(fits, x, np.nan))


def _log_abs_gamma(x: Array) -> Array:
    return _each(math.lgamma, np.where(~_is_pole(x) & (abs(x) < 1e300), x, np.nan))


def _polygamma(order: int, x: Array) -> Array:
    """By the recurrence and the asymptotic series, and by reflection left of 0."""
    y = np.where(x < 0, 1 - x, x)
    z = y + SHIFT
    total = math.factorial(order) * (np.add.outer(y, np.arange(SHIFT)) ** -(order + 1.0)).sum(-1)
    series = 0.0
    for k in range(len(BERNOULLI), 0, -1):
        weight = math.factorial(2 * k + order - 1) / math.factorial(2 * k)
        series = (series + BERNOULLI[k - 1] * weight) / (z * z)
    series += math.factorial(order) / (2 * z)
    total += (series + math.factorial(order - 1)) / z**order if order else series - np.log(z)
    value = total if order % 2 else -total
    if not np.any(x <= 0):
        return value
    cotangent = np.array([1.0, 0.0])  # each derivative of cot is a polynomial in cot
    for _ in range(order):
        cotangent = np.convolve(np.polyder(cotangent), [-1, 0, -1])
    pole = np.pi ** (order + 1) * np.polyval(cotangent, 1 / np.tan(np.pi * (x - np.rint(x))))
    return np.where(x <= 0, (-1) ** order * value - pole, value)[()]


def _by_arb(name: str, x: Array) -> Array:
    from flint import arb, ctx

    def one(point: float) -> float:
        ball = getattr(arb(point), name)()
        return float(ball) if ball.rel_accuracy_bits() > 50 else math.nan

    with ctx.workprec(80):
        return _each(one, x)


def _zeta(x: Array) -> Array:
    """By Euler-Maclaurin summation right of the pole, since Arb is slow at many points."""
    s = np.clip(x, 1, 200)
    total = np.power.outer(np.arange(SHIFT - 1.0, 0, -1), -s).sum(0)
    total += SHIFT ** (1 - s) / (s - 1) + SHIFT**-s / 2
    step = s * SHIFT ** (-s - 1) / 2
    for k, bernoulli in enumerate(BERNOULLI, 1):
        total += bernoulli * step
        step = step * (s + 2 * k - 1) * (s + 2 * k) / ((2 * k + 1) * (2 * k + 2) * SHIFT**2)
    if np.all(x > 1):
        return total
    return np.where(x > 1, total, _by_arb("zeta", np.where((x > -200) & (x < 1), x, np.nan)))[()]


@dataclass(frozen=True)
class Function:
    value: Callable[[Array], Array]
    low: float = -math.inf
    high: float = math.inf
    closed: bool = True  # whether the domain includes `low` and `high`
    pole: Callable[[Array], Array] | None = None
    waves: bool = False  # values at the ends of a wide interval say nothing of its middle
    ulps: float = 2  # the library's own relative error ...
    floor: Callable[[Array], Array] | None = None  # ... and its absolute one


def _underflow(_: Array) -> Array:
    return TINY


def _polygamma_row(order: int) -> Function:
    def floor(x: Array) -> Array:
        return np.where(x < 0, 1e-13 * 10**order, TINY if order else 16 * EPS)

    return Function(partial(_polygamma, order), pole=_is_pole, waves=True, ulps=16, floor=floor)


FUNCTIONS = {
    "exp": Function(np.exp, floor=_underflow),
    "log": Function(np.log, 0, closed=False),
    "log2": Function(np.log2, 0, closed=False),
    "log10": Function(np.log10, 0, closed=False),
    "sqrt": Function(np.sqrt, 0, ulps=1),
    "sin": Function(np.sin, waves=True),
    "cos": Function(np.cos, waves=True),
    "tan": Function(np.tan, waves=True),
    "asin": Function(np.arcsin, -1, 1),
    "acos": Function(np.arccos, -1, 1),
    "atan": Function(np.arctan),
    "sinh": Function(np.sinh),
    "cosh": Function(np.cosh),
    "tanh": Function(np.tanh),
    "asinh": Function(np.arcsinh),
    "acosh": Function(np.arccosh, 1),
    "atanh": Function(np.arctanh, -1, 1, closed=False),
    "floor": Function(np.floor, ulps=0),
    "ceil": Function(np.ceil, ulps=0),
    "erf": Function(partial(_each, math.erf)),
    "erfc": Function(partial(_each, math.erfc), ulps=8, floor=_underflow),
    "gamma": Function(_gamma, pole=_is_pole, waves=True, ulps=16, floor=_underflow),
    "loggamma": Function(_log_abs_gamma, 0, closed=False, ulps=8, floor=lambda _: 16 * EPS),
    "lambertw": Function(partial(_by_arb, "lambertw"), -0.3678794411714423),
    "zeta": Function(_zeta, pole=lambda x: x == 1, waves=True),
    "digamma": _polygamma_row(0),
    **{f"polygamma{order}": _polygamma_row(order) for order in range(1, 7)},
}


def unary(name: str, argument: Estimate) -> Estimate:
    """The argument's error is carried through by the values at both ends of its interval."""
    row = FUNCTIONS[name]
    x, spread, undefined = argument
    bounded = row.low > -math.inf
    value = row.value(np.where(x > 0, x, np.nan) if name == "loggamma" else x)
    error = row.ulps * EPS * abs(value)
    if row.floor:
        error = error + row.floor(x)
    if spread is not EXACT:
        left, right = x - spread, x + spread
        if bounded:
            left, right = np.maximum(left, row.low), np.minimum(right, row.high)
        error = error + np.maximum(abs(row.value(left) - value), abs(row.value(right) - value))
        if row.waves:
            error = np.where(spread < 0.01, error, np.inf)
    if (bounded or row.pole) and not np.isfinite(value).all():
        if row.pole:
            outside = row.pole(x) & (spread == 0)
        else:
            # The branch point of lambertw is no double, so its neighbours are in doubt.
            doubt = MARGIN * spread + (EPS if name == "lambertw" else 0)
            beyond = np.maximum(row.low - x, x - row.high) - doubt
            outside = beyond > 0 if row.closed else beyond >= 0
        undefined = either(undefined, outside)
    return value, error, undefined


def binomial(top: Estimate, bottom: Estimate) -> Estimate:
    (n, n_error, _), (k, k_error, _) = top, bottom
    arguments = np.stack(np.broadcast_arrays(n + 1, k + 1, n - k + 1))
    logs = _log_abs_gamma(arguments)
    signs = np.where((arguments < 0) & (np.floor(arguments) % 2 == 1), -1, 1)
    value = signs.prod(0) * np.exp(logs[0] - logs[1] - logs[2])
    to_pole = np.where(arguments < 0.5, abs(arguments - np.rint(arguments)), 1).min(0)
    spread = n_error + k_error + EPS * (abs(n) + abs(k) + 1)
    slope = 3 * np.log(3 + abs(n) + abs(k)) + 2 / to_pole
    error = abs(value) * np.expm1(8 * EPS * (abs(logs).sum(0) + 4) + slope * spread) + TINY
    whole = (n == np.rint(n)) & (k == np.rint(k))
    value = np.where(whole & (error < 0.25), np.rint(value), value)
    vanishes = _is_pole(arguments[1:]).any(0)
    error = np.where(vanishes, np.where(whole & (spread < 0.01), n_error + k_error, np.inf), error)
    undefined = either(either(top[2], bottom[2]), n + MARGIN * n_error < 0)
    return np.where(vanishes, 0.0, value), error, undefined
