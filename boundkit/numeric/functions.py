"""What the search knows of each function beyond the kernel's row. None of it is trusted."""

from __future__ import annotations

import importlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from flint import arb, ctx

from boundkit.kernel.functions import FUNCTIONS as TRUSTED
from boundkit.kernel.terms import PI, POLYGAMMAS, Term, app, num
from boundkit.kernel.work import spend

Array: TypeAlias = Any

LARGEST_GAMMA = 171.6  # beyond this, gamma overflows
LEFTMOST_POLE = -1_000  # SciPy's polygamma takes a step for each pole that it passes
SMALLEST_SHARE = 1e-290  # a smaller one has lost digits to underflow
FRACTION_TERMS, FAST_FRACTION = 100, -30  # enough for x >= 1, or for a below this
ARB_WORK = 25  # for each point
ARB_BITS, DOUBLE_BITS = 96, 50
ZETA_BITS = 512  # it takes a second at thousands of bits
FAR_ERFC = 100  # beyond this, Arb's own erfc gives only a crude bound
CANCELLATION = 16 * 2.0**-52  # the absolute error of a difference of numbers near 1
SMALLEST, LARGEST = 1e-300, 1e300  # arguments beyond which gamma, or its logarithm, overflows


@dataclass(frozen=True)
class Numerics:
    # Not finite outside the domain. If None, the kernel's row serves: its `means`, or else Arb.
    doubles: Callable[..., Array] | None = None
    ulps: float = 2  # the relative error of that ...
    floor: float = 0  # ... and its absolute one, but for underflow
    underflows: bool = False
    within: tuple[float, float] | None = None  # an argument's rounding stays between these
    waves: bool = False  # its values at the ends of a wide interval say nothing of the middle
    precise: Callable[..., arb] | None = None  # if it is better than the kernel's enclosure
    saturates: bool = False  # it comes very near an integer without reaching it
    # The arguments at which it may take a value: for a monotone function, the only one.
    inverse: Callable[[Term], list[Term]] | None = None
    undone: Callable[[arb], arb] | None = None  # its inverse, to recognise its value at a rational
    equation: str = ""  # the fact that defines it implicitly, so that its value can be the variable
    primitive: bool = False  # its derivative is simpler, so it is met as an antiderivative
    decays: bool = False  # it vanishes at infinity faster than any power, as its derivatives do


def _scipy(name: str) -> Callable[..., Array]:
    """SciPy is slow to import, and most claims never need it."""
    return lambda *args: getattr(importlib.import_module("scipy.special"), name)(*args)


def _each(function: Callable[..., float], *args: Array) -> Array:
    columns = np.broadcast_arrays(*args)
    values = map(function, *(np.ravel(column).tolist() for column in columns))
    return np.fromiter(values, float, columns[0].size).reshape(columns[0].shape)[()]


def by_arb(name: str, *args: Array) -> Array:
    """Slow, but it needs no more than the kernel's row."""

    def one(*point: float) -> float:
        if not math.isfinite(sum(point)):
            return math.nan
        spend(ARB_WORK)
        ball = TRUSTED[name].value(*map(arb, point))
        return float(ball) if ball.rel_accuracy_bits() > DOUBLE_BITS else math.nan

    with ctx.workprec(ARB_BITS):
        return _each(one, *args)


def _choose(condition: Array, first: Array, second: Array) -> Array:
    """`np.where`, but a scalar stays one."""
    chosen: Array = np.where(condition, first, second)
    return chosen[()]


def _only(inside: Array, x: Array) -> Array:
    return _choose(inside, x, np.nan)


def is_pole(x: Array) -> Array:
    return (x <= 0) & (x == np.rint(x))


def _gamma(x: Array) -> Array:
    return _each(math.gamma, _only(~is_pole(x) & (x < LARGEST_GAMMA) & (abs(x) > SMALLEST), x))


def log_abs_gamma(x: Array) -> Array:
    return _each(math.lgamma, _only(~is_pole(x) & (abs(x) < LARGEST), x))


def _polygamma(n: Array, x: Array) -> Array:
    """Left of 0 the terms of SciPy's series cancel, so Arb takes over."""
    whole = (n == np.rint(n)) & (n >= 0)
    value = _scipy("polygamma")(np.where(whole, n, 0), _only(whole & (x > 0), x))[()]
    if not np.any(left := whole & (x < 0) & (x > LEFTMOST_POLE)):
        return value
    return _choose(left, by_arb("polygamma", n, _only(left, x)), value)


def _polygamma_of_order(order: int) -> Numerics:
    return Numerics(lambda x: _polygamma(order, _only(x > 0, x)), 16, underflows=True)


def _digamma(x: Array) -> Array:
    value = _scipy("digamma")(_only(x > 0, x))
    if not np.any(x < 0):
        return value
    reflected = _scipy("digamma")(1 - x) - np.pi / np.tan(np.pi * (x - np.rint(x)))
    return _choose(x < 0, reflected, value)


def _zeta(x: Array) -> Array:
    value = _scipy("zeta")(_only(x > 1, x))
    if not np.any(left := (x < 1) & (x > LEFTMOST_POLE)):
        return value
    return _choose(left, by_arb("zeta", _only(left, x)), value)


def _share_of_gamma(scipy_name: str, a: Array, x: Array) -> Array:
    """An incomplete gamma function for a > 0, from SciPy's regularised one."""
    share = _scipy(scipy_name)(a, x)
    return _only((share > SMALLEST_SHARE) | (x == 0), share) * _gamma(_only(a > 0, a))


def _scaled_upper(a: Array, x: Array) -> Array:
    """uppergamma(a, x)/x^a for a <= 0, by Legendre's continued fraction where that converges
    quickly, and else by Arb, which is quick there."""
    spend(3 * FRACTION_TERMS)
    tail = np.float64(0)
    for k in range(FRACTION_TERMS, 0, -1):
        tail = k * (k - a) / (x + 2 * k + 1 - a - tail)
    value = _only((a <= 0) & (x > 0), np.exp(-x) / (x + 1 - a - tail))
    if not np.any(slow := (x > 0) & (x < 1) & (a <= 0) & (a > FAST_FRACTION)):
        return value
    return _choose(slow, by_arb("expint", 1 - a, _only(slow, x)), value)


def _power_times(x: Array, power: Array, factor: Array) -> Array:
    """A factor that has underflowed says nothing of the product."""
    return x**power * _only((factor > SMALLEST_SHARE) | (x**power <= 1), factor)


def _upper(a: Array, x: Array) -> Array:
    value = _share_of_gamma("gammaincc", a, x)
    return (
        _choose(a > 0, value, _power_times(x, a, _scaled_upper(a, x))) if np.any(a <= 0) else value
    )


def _expint(n: Array, x: Array) -> Array:
    value = _choose(
        n >= 1, _scaled_upper(1 - n, x), _power_times(x, n - 1, _upper(_only(n < 1, 1 - n), x))
    )
    return _choose((x == 0) & (n > 1), 1 / (n - 1), value)


def _precise_erfc(x: arb) -> arb:
    return (x * x).gamma_upper(arb(0.5)) / arb.const_sqrt_pi() if x > FAR_ERFC else x.erfc()


def _precise_zeta(x: arb) -> arb:
    if x > ctx.prec + 1:  # Arb is slow to see that the terms after the first are negligible
        return arb(1, arb(2) ** -ctx.prec)
    with ctx.workprec(min(ctx.prec, ZETA_BITS)):
        return x.zeta()


def _is(name: str) -> Callable[[Term], list[Term]]:
    return lambda value: [app(name, value)]


NUMERICS = {
    "exp": Numerics(np.exp, underflows=True, inverse=_is("log"), undone=arb.log, decays=True),
    "log": Numerics(np.log, inverse=_is("exp"), undone=arb.exp, primitive=True),
    "log2": Numerics(np.log2, inverse=lambda v: [num(2) ** v]),
    "log10": Numerics(np.log10, inverse=lambda v: [num(10) ** v]),
    "sqrt": Numerics(np.sqrt, 1, within=(0, math.inf)),
    "abs": Numerics(np.abs, 0, inverse=lambda v: [v, -v]),
    "sin": Numerics(np.sin, waves=True, inverse=lambda v: [app("asin", v), PI - app("asin", v)]),
    "cos": Numerics(np.cos, waves=True, inverse=lambda v: [app("acos", v), -app("acos", v)]),
    "tan": Numerics(np.tan, waves=True),
    "asin": Numerics(np.arcsin, within=(-1, 1), inverse=_is("sin"), undone=arb.sin, primitive=True),
    "acos": Numerics(np.arccos, within=(-1, 1), undone=arb.cos),
    "atan": Numerics(np.arctan, inverse=_is("tan"), undone=arb.tan, primitive=True),
    "sinh": Numerics(np.sinh, inverse=_is("asinh")),
    "cosh": Numerics(np.cosh),
    "tanh": Numerics(np.tanh, saturates=True, inverse=_is("atanh")),
    "asinh": Numerics(np.arcsinh, inverse=_is("sinh")),
    "acosh": Numerics(np.arccosh, within=(1, math.inf)),
    "atanh": Numerics(np.arctanh, inverse=_is("tanh")),
    "floor": Numerics(np.floor, 0),
    "ceil": Numerics(np.ceil, 0),
    "sign": Numerics(np.sign, 0),
    "erf": Numerics(partial(_each, math.erf), saturates=True),
    "erfc": Numerics(
        partial(_each, math.erfc),
        8,
        underflows=True,
        precise=_precise_erfc,
        saturates=True,
        primitive=True,
        decays=True,
    ),
    "normcdf": Numerics(saturates=True),
    "gamma": Numerics(_gamma, 16, underflows=True, waves=True),
    "loggamma": Numerics(lambda x: log_abs_gamma(_only(x > 0, x)), 8, CANCELLATION, primitive=True),
    "digamma": Numerics(_digamma, 16, CANCELLATION, waves=True, primitive=True),
    **{name: _polygamma_of_order(order) for order, name in enumerate(POLYGAMMAS, 1)},
    "polygamma": Numerics(_polygamma, 64, underflows=True, waves=True),
    "uppergamma": Numerics(_upper, 4_000, underflows=True, primitive=True, decays=True),
    "lowergamma": Numerics(partial(_share_of_gamma, "gammainc"), 4_000),
    "expint": Numerics(_expint, 4_000, underflows=True),
    "E1": Numerics(_scipy("exp1"), 16, underflows=True, primitive=True, decays=True),
    "Ei": Numerics(_scipy("expi"), 256, CANCELLATION, primitive=True),
    "lambertw": Numerics(
        within=(-0.3678794411714423, math.inf),
        undone=lambda w: w * w.exp(),
        equation="Lambert's equation",
        primitive=True,
    ),
    "zeta": Numerics(_zeta, 8, waves=True, precise=_precise_zeta, saturates=True),
}


_DEFAULT = Numerics(underflows=True, waves=True)


def numerics(name: str) -> Numerics:
    return NUMERICS.get(name, _DEFAULT)
