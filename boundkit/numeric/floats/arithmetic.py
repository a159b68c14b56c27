"""The walk over a term, and the error of each arithmetic operation."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TypeAlias

import numpy as np

from boundkit.kernel.functions import FUNCTIONS, domain
from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import BINDERS, Term
from boundkit.kernel.work import metered_cache, spend
from boundkit.numeric.floats.binders import binder
from boundkit.numeric.floats.functions import applied, binomial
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
from boundkit.numeric.functions import numerics

__all__ = ["Array", "Cache", "evaluate", "written_value"]

Cache: TypeAlias = dict[Term, Rounded]

FIELD = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
CONSTANTS = {"pi": math.pi, "e": math.e, "oo": math.inf}
LARGEST_POWER_BITS = 20_000


def evaluate(
    term: Term, point: Mapping[str, Array], cache: Cache | None = None
) -> tuple[Array, Array]:
    """The values of `term` at the points, and estimates of their absolute errors.

    A value is nan only where the term is surely undefined. Where doubles cannot tell (overflow,
    the edge of a domain, a sum that is too long) the value is 0 and the error is inf. So
    `value < -4*error` means that the term is negative, if it is defined.

    `cache` starts empty and serves any number of calls with one `point`. The results have the
    shape of the point's arrays, or one element if there are none. Do not write to them.

    >>> from boundkit.kernel.terms import app, var
    >>> evaluate(app("sqrt", var("x")), {"x": np.array([4.0, -1.0])})[0].tolist()
    [2.0, nan]
    """
    shape = next(iter(point.values())).shape if point else (1,)
    if not term.free and (exact := _exact(term)) and exact[1] < math.inf:
        spend(5)
        return _filled(exact[0], shape), _filled(exact[1], shape)
    spend(25)
    with np.errstate(all="ignore"):
        value, error, undefined = _estimate(term, point, {} if cache is None else cache)
        known = np.isfinite(value + error)
    if np.count_nonzero(known) < known.size:
        value, error = np.where(known, value, 0.0), np.where(known, error, np.inf)
    if undefined is not None and np.count_nonzero(undefined):
        value, error = np.where(undefined, np.nan, value), np.where(undefined, np.inf, error)
    return _filled(value, shape), _filled(error, shape)


def _filled(values: Array, shape: tuple[int, ...]) -> Array:
    if values.shape == shape:
        return values
    filled = np.empty(shape)  # np.full takes three times as long
    filled[...] = values
    return filled


@lru_cache(maxsize=8192)
def written_value(term: Term) -> Fraction | None:
    """The value of a term made of numbers and arithmetic alone, if it is a modest rational."""
    if term.op == "num":
        return term.value
    if term.free or term.op not in (*FIELD, "neg", "pow"):
        return None
    a, b = written_value(term.args[0]), written_value(term.args[-1])
    if a is None or b is None or (term.op == "div" and b == 0):
        return None
    if term.op == "pow":
        bits = abs(b) * (a.numerator.bit_length() + a.denominator.bit_length())
        fits = b.denominator == 1 and bits < LARGEST_POWER_BITS and (a != 0 or b >= 0)
        return a**b.numerator if fits else None
    return -a if term.op == "neg" else Fraction(FIELD[term.op](a, b))


def _estimate(term: Term, point: Mapping[str, Array], cache: Cache) -> Rounded:
    result = cache.get(term)
    if result is None:
        if term.op == "var":
            result = point[term.name], EXACT, None
        elif term.free:
            result = _compute(term, point, cache)
            spend(_cost(term.op, result[0].size))
        else:
            result = _exact(term) or _constant(term)
        cache[term] = result
    return result


@lru_cache(maxsize=8192)
def _exact(term: Term) -> Rounded | None:
    """A rational number or a named constant, which costs nothing."""
    if term.op in CONSTANTS:
        return np.float64(CONSTANTS[term.op]), _rounding(CONSTANTS[term.op]), None
    if (exact := written_value(term)) is None:
        return None
    value = float(exact) if abs(exact) < 2**1023 else math.inf
    return np.float64(value), EXACT if value == exact else _rounding(value), None


@metered_cache(maxsize=8192)
def _constant(term: Term) -> Rounded:
    spend(_cost(term.op, 1))
    return _compute(term, {}, {})


def _cost(op: str, points: int) -> float:
    """The work of one operation at so many points."""
    if op in FIELD or op in ("neg", "abs"):
        return 10 + 0.012 * points
    return 25 + 0.06 * points


def _rounding(value: float) -> Array:
    return np.float64(EPS * abs(value) + TINY)


def _compute(term: Term, point: Mapping[str, Array], cache: Cache) -> Rounded:
    op = term.op
    if op in BINDERS:
        return binder(term, point, cache, _estimate)
    a = _estimate(term.args[0], point, cache)
    if op in BINARY:
        return BINARY[op](a, _estimate(term.args[1], point, cache))
    if op == "neg":
        return -a[0], a[1], a[2]
    if op == "abs":
        return abs(a[0]), a[1], a[2]
    return _function(term, lambda part: _estimate(part, point, cache))


def _function(term: Term, estimate: Callable[[Term], Rounded]) -> Rounded:
    means = None if numerics(term.op).doubles else FUNCTIONS[term.op].means
    if means:
        value, error, undefined = estimate(means(*term.args))
    else:
        value, error, undefined = applied(term.op, *map(estimate, term.args))
    if means or np.count_nonzero(np.isfinite(value)) < np.size(value):
        outside: Array = True
        for case in domain(term):
            outside = outside & reduce(operator.or_, (_fails(p, estimate) for p in case), np.False_)
        if outside.any():
            undefined = either(undefined, outside)
    return value, error, undefined


def _fails(prop: Prop, estimate: Callable[[Term], Rounded]) -> Array:
    """Where a condition of a domain is surely false."""
    value, error, _ = estimate(prop.term)
    if prop.kind == "integer":
        return abs(value - np.rint(value)) > MARGIN * error
    if prop.kind == "!=":
        return (value == 0) & (error == 0)
    below = value < -MARGIN * error
    return below | ((value == 0) & (error == 0)) if prop.kind == ">" else below


def _rounded_sum(value: Array, a: Rounded, b: Rounded) -> Rounded:
    error = EPS * abs(value)
    if a[1] is not EXACT:
        error += a[1]
    if b[1] is not EXACT:
        error += b[1]
    return value, error, either(a[2], b[2])


def _add(a: Rounded, b: Rounded) -> Rounded:
    return _rounded_sum(a[0] + b[0], a, b)


def _subtract(a: Rounded, b: Rounded) -> Rounded:
    return _rounded_sum(a[0] - b[0], a, b)


def _underflow(value: Array, a: Rounded, b: Rounded | None = None) -> Array:
    """What underflow may have cost, which is nothing where a factor is exactly 0."""
    if np.count_nonzero(value) == value.size:
        return TINY
    inexact = np.logical_or(a[0], a[1])
    return TINY * (inexact & np.logical_or(b[0], b[1]) if b else inexact)


def _multiply(a: Rounded, b: Rounded) -> Rounded:
    value = a[0] * b[0]
    error = EPS * abs(value) + _underflow(value, a, b)
    if a[1] is not EXACT:
        error += a[1] * (abs(b[0]) if b[1] is EXACT else abs(b[0]) + b[1])
    if b[1] is not EXACT:
        error += b[1] * abs(a[0])
    return value, error, either(a[2], b[2])


def _divide(a: Rounded, b: Rounded) -> Rounded:
    value = a[0] / b[0]
    size = abs(value)
    error = EPS * size + _underflow(value, a)
    if b[1] is not EXACT:
        error += (a[1] + (size + error) * b[1]) / np.maximum(abs(b[0]) - b[1], 0)
    elif a[1] is not EXACT:
        error += a[1] / abs(b[0])
    undefined = either(a[2], b[2])
    if np.count_nonzero(b[0]) < b[0].size:
        undefined = either(undefined, (b[0] == 0) & (b[1] == 0))
    return value, error, undefined


def _power(a: Rounded, b: Rounded) -> Rounded:
    (base, base_error, _), (exponent, exponent_error, _) = a, b
    value = base**exponent
    size = abs(value)
    error = 2 * EPS * size + _underflow(value, a)
    undefined = either(a[2], b[2])
    if exponent_error is EXACT and not exponent.ndim and exponent >= 1 and exponent % 1 == 0:
        if base_error is not EXACT:
            error += (abs(base) + base_error) ** exponent - size
        return value, error, undefined
    if base_error is not EXACT or exponent_error is not EXACT:
        # The power is monotone in each argument, so two opposite corners bound it.
        radius = abs(base)
        outward, upward = np.copysign(base_error, exponent), np.copysign(exponent_error, radius - 1)
        most = np.maximum(radius + outward, 0) ** (exponent + upward)
        least = np.maximum(radius - outward, 0) ** (exponent - upward)
        error += np.maximum(abs(most - size), abs(size - least))
    if np.count_nonzero(base > 0) < base.size:
        negative = base < -MARGIN * base_error
        fractional = abs(exponent - np.rint(exponent)) > MARGIN * exponent_error
        pole = (base == 0) & (base_error == 0) & (exponent < -MARGIN * exponent_error)
        undefined = either(undefined, negative & fractional | pole)
        error = np.where((base < 0) & (exponent_error > WHOLE_ERROR), np.inf, error)
    return value, error, undefined


def _extreme(pick: Callable[[Array, Array], Array]) -> Callable[[Rounded, Rounded], Rounded]:
    def apply(a: Rounded, b: Rounded) -> Rounded:
        value = pick(a[0], b[0])
        apart = abs(a[0] - b[0]) > MARGIN * (a[1] + b[1])
        error = np.where(apart, np.where(value == a[0], a[1], b[1]), np.maximum(a[1], b[1]))
        return value, error, either(a[2], b[2])

    return apply


BINARY: dict[str, Callable[[Rounded, Rounded], Rounded]] = {
    "add": _add,
    "sub": _subtract,
    "mul": _multiply,
    "div": _divide,
    "pow": _power,
    "min": _extreme(np.minimum),
    "max": _extreme(np.maximum),
    "binomial": binomial,
}
