"""Rational guesses at the values of radicals, chosen by what their bounds lose at trial points.

A guess is a weight: some of the radicand's factors, times or over a linear form. Radicals that are
permutations of each other get permutations of one weight.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice, permutations, product
from typing import NamedTuple

import numpy as np

from boundkit.kernel.field import sum_of
from boundkit.kernel.terms import ONE, Term, num, substitute, var
from boundkit.kernel.work import spend
from boundkit.numeric.short import decimal_near, fraction_near, fraction_within
from boundkit.prover.polynomial.radical_bounds import (
    Powers,
    Radical,
    RadicalBound,
    estimate,
    product_of,
    tangent,
)
from boundkit.prover.polynomial.trial_points import TrialPoints
from boundkit.prover.samples import Array

MOST_FORMS, MOST_MONOMIALS, MOST_PERMUTATIONS = 130, 12, 120
FIRST_POINTS, SHORT_LIST = 12, 60  # every weight is tried at so few, and so many go on to all
ROUNDING = 1e-11  # relative to the size of the goal's parts
LONGEST_DENOMINATOR, CLOSE = 5_000, 1e-9  # of a fraction that a value is taken to be

Order = tuple[int, ...]
Guess = Callable[[Array, Array], Array]  # from the numbers of some weights and of some points


class Orbit(NamedTuple):
    """Radicals, each of which is the first with its variables in some order."""

    radicals: list[Radical]
    orders: list[Order]
    side: int
    slopes: Array  # for each, how much the goal's term loses by a unit of error


class Weight(NamedTuple):
    powers: Powers
    form: tuple[int, ...]  # the coefficients of the variables, and then the constant
    exponent: int  # of the form


class Choice(NamedTuple):
    """Bounds for an orbit. `loss` is the greatest part of the slack that they use up."""

    loss: float
    degree: int  # roughly, of each bound
    bounds: list[RadicalBound]


def orders_of(size: int) -> list[Order]:
    """Cyclic shifts first, so that a cyclic sum gets cyclic weights."""
    shifts = [tuple((i + k) % size for i in range(size)) for k in range(size)]
    return list(dict.fromkeys([*shifts, *islice(permutations(range(size)), MOST_PERMUTATIONS)]))


def _degree(term: Term) -> int:
    """A bound on the degrees of its numerator and denominator together."""
    if term.op == "var":
        return 1
    if term.op == "pow" and term.args[1].op == "num":
        return math.ceil(abs(term.args[1].value)) * _degree(term.args[0])
    degrees = [_degree(arg) for arg in term.args]
    return sum(degrees) if term.op in ("mul", "div") else max(degrees, default=0)


def _forms(size: int, *, constant: bool) -> list[tuple[int, ...]]:
    """Primitive vectors of small natural numbers."""
    length = size + constant
    largest = max(int(MOST_FORMS ** (1 / length)) - 1, 1)
    vectors = [v for v in product(range(largest + 1), repeat=length) if math.gcd(*v) == 1]
    return [v if constant else (*v, 0) for v in sorted(vectors, key=sum)[:MOST_FORMS]]


class Guesses:
    """All the weights for one orbit, as arrays over the weights, its radicals and the points."""

    def __init__(self, points: TrialPoints, orbit: Orbit, *, homogeneous: bool) -> None:
        self.points, self.orbit, self.homogeneous = points, orbit, homogeneous
        self.first = first = orbit.radicals[0]
        bases = [base for base in first.powers if base.free]
        choices = [sorted({math.floor(k), math.ceil(k)}) for k in map(first.powers.get, bases) if k]
        exponents = list(islice(product(*choices), MOST_MONOMIALS))
        forms = _forms(len(points.names), constant=not homogeneous)
        self.shapes = [(forms[0], 0), *((form, sign) for form in forms for sign in (1, -1))]
        self.monomials = [dict(zip(bases, map(Fraction, ks), strict=True)) for ks in exponents]
        values = np.array([[points.permuted(b, order) for order in orbit.orders] for b in bases])
        ones = np.ones((1, points.coordinates.shape[1]))
        places = np.array([np.vstack([points.coordinates[list(o)], ones]) for o in orbit.orders])
        spend(500 + 0.02 * len(self.shapes) * places.size)
        with np.errstate(all="ignore"):
            self._monomials = np.array(
                [(values.T**ks).T.prod(axis=0) for ks in np.array(exponents, float)]
            )
            linear = np.einsum("fv,rvp->frp", np.array([form for form, _ in self.shapes]), places)
            self._shapes = linear ** np.array([sign for _, sign in self.shapes])[:, None, None]
        self.values = np.array([points.values(radical.term) for radical in orbit.radicals])

    def _weight(self, number: int) -> Weight:
        monomial, shape = divmod(number, len(self.shapes))
        return Weight(self.monomials[monomial], *self.shapes[shape])

    def _weights(self, numbers: Array, where: Array) -> Array:
        monomials, shapes = np.divmod(numbers, len(self.shapes))
        spend(60 + 0.05 * len(numbers) * len(self.values) * len(where))
        return self._monomials[:, :, where][monomials] * self._shapes[:, :, where][shapes]  # type: ignore[no-any-return]

    def _terms(self, weight: Weight) -> list[Term]:
        """The weight for each radical of the orbit."""
        names = self.points.names
        monomials = [*({var(name): Fraction(1)} for name in names), {}]
        form = sum_of([(Fraction(c), m) for c, m in zip(weight.form, monomials, strict=True) if c])
        powers = dict(weight.powers)
        powers[form] = powers.get(form, Fraction(0)) + weight.exponent
        term = product_of(powers)
        renamings = (zip(names, order, strict=True) for order in self.orbit.orders)
        return [substitute(term, {name: var(names[i]) for name, i in pairs}) for pairs in renamings]

    def _losses(self, guesses: Array, steps: int, where: Array) -> Array:
        """For each weight, the greatest share of the slack that its bounds lose."""
        values, index, side = self.values[:, where], self.first.order, self.orbit.side
        spend(0.03 * guesses.size * (1 + steps))
        bounds = guesses if steps else tangent(values**index, guesses, index, side)
        for _ in range(steps):
            bounds = estimate(values**index, bounds, index, side)
        lost = (np.abs(bounds - values) * self.orbit.slopes[:, where]).sum(axis=1)
        rounding = ROUNDING * self.points.size[where]
        shares = (lost - rounding) / (np.abs(self.points.slack[where]) + rounding)
        usable = (guesses > 0).all(axis=(1, 2)) & np.isfinite(shares).all(axis=1)
        return np.where(usable, shares.max(axis=1), np.inf)

    def _best(self, guess: Guess, steps: int, count: int) -> Iterator[tuple[float, int]]:
        """The simplest weights that lose little, or else those that lose least."""
        numbers = np.arange(len(self.monomials) * len(self.shapes))
        every = np.arange(self.points.coordinates.shape[1])
        few = every[1 :: len(every) // FIRST_POINTS + 1]
        with np.errstate(all="ignore"):
            rough = self._losses(guess(numbers, few), steps, few)
            numbers = np.argsort(rough.round(6), kind="stable")[:SHORT_LIST]
            losses = self._losses(guess(numbers, every), steps, every).round(6)
        for place in np.argsort(losses, kind="stable")[:count]:
            if losses[place] <= 1:
                yield float(losses[place]), int(numbers[place])

    def _choice(self, loss: float, guesses: Sequence[Term], steps: int) -> Choice:
        pairs = zip(self.orbit.radicals, guesses, strict=True)
        bounds = [RadicalBound(radical, self.orbit.side, guess, steps) for radical, guess in pairs]
        degree = (_degree(guesses[0]) + _degree(self.first.radicand)) * self.first.order**steps
        return Choice(loss, degree, bounds)

    def shares_of(self, total: Term, count: int) -> Iterator[Choice]:
        """Tangents at guesses that share out what the sum of the radicals is compared with."""
        totals = self.points.values(total)

        def guess(numbers: Array, where: Array) -> Array:
            weights = self._weights(numbers, where)
            return totals[where] * weights / weights.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]

        for steps in (0, 1):
            for loss, number in self._best(guess, steps, count):
                weights = self._terms(self._weight(number))
                whole = reduce(operator.add, weights)
                yield self._choice(loss, [total * weight / whole for weight in weights], steps)

    def exact_at_sharpest(self, steps: int, count: int) -> Iterator[Choice]:
        """Guesses that are scaled to be right at the sharpest point, and of the right degree."""
        points, index = self.points, self.first.order
        sharpest, sums = np.array([points.sharpest]), np.abs(points.coordinates).sum(axis=0)
        total = reduce(operator.add, map(var, points.names))
        gaps = (
            self._missing_degrees()
            if self.homogeneous
            else np.zeros(len(self.monomials) * len(self.shapes))
        )

        def shaped(numbers: Array, where: Array) -> Array:
            return self._weights(numbers, where) * sums[where] ** gaps[numbers, None, None]  # type: ignore[no-any-return]

        def scales(numbers: Array) -> Array:
            return self.values[:, sharpest] / shaped(numbers, sharpest)  # type: ignore[no-any-return]

        for loss, number in self._best(lambda n, at: shaped(n, at) * scales(n), steps, count):
            guesses, gap = [], fraction_near(gaps[number], index)
            weights = self._terms(self._weight(number))
            for weight, scale in zip(weights, scales(np.array([number])).ravel(), strict=True):
                guesses.append(
                    _recognised(scale, index) * product_of({weight: Fraction(1), total: gap})
                )
            yield self._choice(loss, guesses, steps)

    def _missing_degrees(self) -> Array:
        """For each weight, by how much its degree is below that of the radical."""
        at = self.points.coordinates[:, :1]

        def degree(term: Term) -> float:
            return float(
                np.log2(self.points.values(term, 2 * at) / self.points.values(term, at))[0]
            )

        own = [degree(self.first.term) - degree(product_of(powers)) for powers in self.monomials]
        return np.subtract.outer(own, [sign for _, sign in self.shapes]).ravel()


def _recognised(value: float, index: int) -> Term:
    """A simple rational or root of one, if the value is that; or else a rational near it."""
    for k in (1, index):
        if near := fraction_within(value**k, LONGEST_DENOMINATOR, CLOSE * value**k):
            return num(near) if k == 1 else num(near) ** (ONE / k)
    return num(decimal_near(value, 3))
