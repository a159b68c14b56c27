"""The kernel's Taylor models, forecast in doubles for a batch of boxes.

Each step follows `kernel/rules/taylor_models.py`, with a little more allowed for rounding. An error
has a row for each *scenario*: the box as it is, the box with more bits, and then the box with each
side in turn halved about its middle. So one pass also tells which cut would help most.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb

from boundkit.kernel.intervals import Interval
from boundkit.kernel.linear import linear
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules import taylor_models as exact
from boundkit.kernel.terms import BINDERS, Term, app, var
from boundkit.kernel.work import metered_cache, spend
from boundkit.numeric.floats import Array
from boundkit.prover.boxes.polynomials import CubePolynomials, Support

AS_IT_IS, WITH_MORE_BITS, HALVED = 0, 1, slice(2, None)  # the rows of the scenarios
FINEST, UNDERFLOW = 2.0**-50, 1e-300  # the least relative and absolute errors that doubles follow
_X = var("x")


@metered_cache(maxsize=2_000)
def _norm_weights(monomials: Support, degree: int) -> Array:
    """What takes the sizes of coefficients to their sums, by degree and scenario."""
    spend(20 + 0.01 * len(monomials) * degree * monomials.size)
    scenarios = np.vstack([np.ones((2, len(monomials))), monomials.shrinking])
    of_degree = monomials.degrees == np.arange(degree + 1)[:, None]
    return (of_degree[:, None] * scenarios).reshape(-1, len(monomials))


class Forecast:
    """A value is within `error` of the polynomial. Where there is no model, that is not finite."""

    def __init__(self, polynomial: CubePolynomials, error: Array, degree: int) -> None:
        self.polynomial, self.error, self.degree = polynomial, error, degree
        self.constant = polynomial.constant

    @cached_property
    def norms(self) -> Array:
        """By degree, scenario and box."""
        p = self.polynomial
        spend(10 + 0.006 * p.coefficients.size + 0.003 * self.degree * self.error.size)
        sums = _norm_weights(p.monomials, self.degree) @ abs(p.coefficients).T
        return sums.reshape(self.degree + 1, *self.error.shape)

    @cached_property
    def reach(self) -> Array:
        return self.norms[1:].sum(0) + self.error

    @cached_property
    def size(self) -> Array:
        return self.norms[0] + self.reach

    @property
    def positive(self) -> Array:
        return self.constant > self.reach[AS_IT_IS]

    @property
    def shrinking(self) -> Array:
        return self.reach / self.reach[AS_IT_IS]

    def sides(self, wanted: Array) -> Iterator[tuple[float, float]]:
        """The middle and radius of its range on each box. One that is not wanted has no radius."""
        radii = np.where(wanted, self.reach[AS_IT_IS], np.nan)
        return zip(self.constant.tolist(), radii.tolist(), strict=True)


def _either(
    chosen: Array, first: Callable[[], Forecast], second: Callable[[], Forecast]
) -> Forecast:
    """The first model on the chosen boxes, and the second on the others."""
    if chosen.all() or not chosen.any():
        return first() if chosen.all() else second()
    a, b = first(), second()
    parts = [
        (1, CubePolynomials(p.monomials, np.where(mask[:, None], p.coefficients, 0)))
        for mask, p in ((chosen, a.polynomial), (~chosen, b.polynomial))
    ]
    return Forecast(CubePolynomials.sum(parts), np.where(chosen, a.error, b.error), a.degree)


@metered_cache(maxsize=5_000)
def _span(shape: Term, *sides: tuple[str, float, float]) -> tuple[float, float]:
    """The middle and radius of a term's range, given those of its variables."""
    spend(15)
    if not np.isfinite([middle + radius for _, middle, radius in sides]).all():
        return np.nan, np.nan
    span = Ranges({name: Interval(arb(m - r), arb(m + r)) for name, m, r in sides})(shape)
    lo, hi = (float(span.lo), float(span.hi)) if span.bounded else (np.nan, np.nan)
    return (lo + hi) / 2, (hi - lo) / 2


@metered_cache(maxsize=5_000)
def _series(shape: Term, centre: float, reach: float, degree: int) -> list[float]:
    """The Taylor coefficients of a function, and last its remainder, which Arb's balls decide."""
    found = np.isfinite(centre + reach) and exact.function_series(
        shape, arb(centre), arb(reach), degree
    )
    return [*map(float, found[0]), float(found[1])] if found else [np.nan] * (degree + 2)


def sides_of(boxes: Sequence[exact.Box], name: str) -> Array:
    """The lower ends of one side, and its upper ends."""
    return np.array([(float(box[name].lo), float(box[name].hi)) for box in boxes]).T


class Forecasts:
    """The models of terms on a batch of boxes, of which only the `moving` sides have width."""

    def __init__(
        self, boxes: Sequence[exact.Box], moving: Sequence[str], degree: int, bits: Sequence[int]
    ) -> None:
        self.size, self.degree, self.count = len(moving), degree, len(boxes)
        self.unit = np.tile(np.maximum(2.0 ** (1 - np.array(bits)), FINEST), (self.size + 2, 1))
        self.unit[WITH_MORE_BITS] = FINEST
        # Where an argument's range leaves a function with no model: its reach over its centre.
        self.obstacle = np.zeros_like(self.unit)
        # Where a function's own range stands for it. Arb's ranges can jump with the last digit.
        self.erratic = np.zeros(self.count, bool)
        self.exact_work = 0.0  # about what the kernel would spend on one box
        self._powers: dict[tuple[object, Fraction], Forecast] = {}
        self._known: dict[Term, Forecast] = {}
        for name in boxes[0]:
            spend(20 + 2 * self.count)
            lo, hi = sides_of(boxes, name)
            middle, radius = (lo + hi) / 2, (hi - lo) / 2
            if name in moving:
                line = CubePolynomials.lines(middle, radius, moving.index(name), self.size)
                self._known[var(name)] = self._rounded(line, 0, abs(middle) + radius)
            else:
                self._known[var(name)] = self._around(middle, radius)

    def __call__(self, term: Term) -> Forecast:
        if term not in self._known:
            self._known[term] = self._model(term)
        return self._known[term]

    def _rounded(self, p: CubePolynomials, error: Array, size: Array) -> Forecast:
        spend(15 + 0.01 * self.unit.size)
        self.exact_work += 25 + 0.25 * len(p.monomials)
        return Forecast(
            p, error + (len(p.monomials) + 2) * self.unit * size + UNDERFLOW, self.degree
        )

    def _around(self, middle: Array, radius: Array) -> Forecast:
        p = CubePolynomials.constants(np.broadcast_to(middle, self.count), self.size)
        return self._rounded(p, radius, abs(middle) + radius)

    def _sum(self, summands: Sequence[tuple[Array, Forecast]], error: Array = 0) -> Forecast:
        spend(8 * len(summands))
        self.exact_work += sum(10 + 0.05 * len(m.polynomial.monomials) for _, m in summands)
        size = error + sum(abs(weight) * model.size for weight, model in summands)
        error = error + sum(abs(weight) * model.error for weight, model in summands)
        return self._rounded(
            CubePolynomials.sum([(w, m.polynomial) for w, m in summands]), error, size
        )

    def _product(self, a: Forecast, b: Forecast) -> Forecast:
        spend(20 + 0.01 * self.degree * self.unit.size)
        self.exact_work += 15 + 0.02 * a.polynomial.pairs(b.polynomial, self.degree)
        dropped = (a.norms[1:] * b.norms[:0:-1].cumsum(0)).sum(0)
        error = dropped + a.size * b.error + a.error * (b.size - b.error)
        return self._rounded(a.polynomial.times(b.polynomial, self.degree), error, a.size * b.size)

    def _model(self, term: Term) -> Forecast:
        if not term.free:
            return self._around(*_span(term))
        parts, constant = linear(term)
        if [part for part, _ in parts] != [term]:
            summands = [(float(weight), self(part)) for part, weight in parts]
            return self._sum([*summands, (float(constant), self._one)])
        if term.op == "mul":
            return self._product(*map(self, term.args))
        if term.op == "div":
            base, exponent = exact.as_power(term.args[1])
            return self._product(self(term.args[0]), self._power(base, -exponent))
        base, exponent = exact.as_power(term)
        if base is not term:
            return self._power(base, exponent)
        if term.op in BINDERS or term.op == "var":  # a variable that is not bounded
            return self._around(np.nan, np.nan)
        varying = [arg for arg in term.args if arg.free]
        if len(varying) == 1:
            return self._function(app(term.op, *(_X if a.free else a for a in term.args)), *varying)
        return self._of_several(term)

    @cached_property
    def _one(self) -> Forecast:
        return self._around(1.0, 0.0)

    def _of_several(self, term: Term) -> Forecast:
        a, b = term.args[0], term.args[-1]
        if term.op in ("max", "min"):
            gap = app("abs", a - b)
            return self((a + b + gap if term.op == "max" else a + b - gap) / 2)
        arguments = {f"x{place}": self(arg) for place, arg in enumerate(term.args)}
        smooth = self(a).positive & (term.op == "pow")
        self.erratic |= ~smooth
        return _either(
            smooth,
            lambda: self(app("exp", b * app("log", a))),
            lambda: self._by_range(app(term.op, *map(var, arguments)), arguments, ~smooth),
        )

    def _power(self, base: Term, exponent: Fraction) -> Forecast:
        if (key := (exact.expansion(base), exponent)) not in self._powers:
            apart = base.op == "mul" and not exact.is_natural(exponent)
            self._powers[key] = _either(
                self(base.args[0]).positive if apart else np.False_,
                lambda: self._product(*(self._power(factor, exponent) for factor in base.args)),
                lambda: self._single_power(base, exponent),
            )
        return self._powers[key]

    def _single_power(self, base: Term, exponent: Fraction) -> Forecast:
        if not base.free:
            return self(base**exponent)
        result = inner = self(base)
        if exact.is_natural(exponent):
            for digit in f"{exponent.numerator:b}"[1:]:
                result = self._product(result, result)
                if digit == "1":
                    result = self._product(result, inner)
            return result
        return _either(
            inner.positive,
            lambda: self._binomial_series(inner, float(exponent)),
            lambda: self._function(_X**exponent, base, ~inner.positive),
        )

    def _binomial_series(self, inner: Forecast, power: float) -> Forecast:
        spend(self.degree * (12 + 0.01 * self.unit.size))
        centre, terms = inner.constant, [inner.constant**power]
        for k in range(self.degree):
            terms.append(terms[-1] * (power - k) / ((k + 1) * centre))
        steps = np.stack([inner.reach, -inner.reach])
        misses = (centre + steps) ** power - sum(c * steps**k for k, c in enumerate(terms))
        return self._composed(terms, abs(misses).max(0), inner)

    def _function(self, shape: Term, argument: Term, wanted: Array = True) -> Forecast:
        inner = self(argument)
        series = [_series(shape, *side, self.degree) for side in inner.sides(wanted)]
        *terms, remainder = np.array(series).T
        self.exact_work += 30 * self.degree
        values = self._by_range(shape, {_X.name: inner}, wanted)
        shrunk = remainder * inner.shrinking ** (self.degree + 1)
        smooth = np.isfinite(remainder) & ~(remainder > 2 * values.error[AS_IT_IS])
        self.erratic |= ~smooth & np.isfinite(values.constant)
        return _either(smooth, lambda: self._composed(terms, shrunk, inner), lambda: values)

    def _by_range(self, shape: Term, arguments: Mapping[str, Forecast], wanted: Array) -> Forecast:
        spend(40 + 3 * self.count)
        sides = [[(name, *side) for side in m.sides(wanted)] for name, m in arguments.items()]
        middle, radius = np.array([_span(shape, *box) for box in zip(*sides, strict=True)]).T
        for m in arguments.values():
            stuck = np.isnan(radius) & wanted & np.isfinite(m.reach[AS_IT_IS])
            self.obstacle += np.where(stuck, m.reach / m.size[AS_IT_IS], 0)
        return self._around(middle, radius * np.mean([m.shrinking for m in arguments.values()], 0))

    def _composed(self, terms: Sequence[Array], remainder: Array, inner: Forecast) -> Forecast:
        coefficients = inner.polynomial.coefficients.copy()
        coefficients[:, 0] = 0
        step = Forecast(
            CubePolynomials(inner.polynomial.monomials, coefficients), inner.error, self.degree
        )
        powers = [self._one, step]
        while len(powers) < len(terms):
            powers.append(self._product(powers[-1], step))
        return self._sum([*zip(terms, powers, strict=True)], remainder)
