"""Rational bounds for a radical R, of which R^k is rational, from a guess t > 0 at its value.

Both are the inequality of the means, and are exact where t = R. Above, it is the tangent of the
kth root; summed over radicals, with guesses in proportion to weights, that is the inequality of
Cauchy and Schwarz, or Jensen's if the weights are equal. Below, the tangent of a negative power
sums to Hölder's inequality, and the harmonic mean is sharper still.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.linear import linear, rational
from boundkit.kernel.terms import ONE, Term, num, subterms, var
from boundkit.prover.engine import Prover
from boundkit.prover.tactics import ABOVE, bound

HIGHEST_ROOT = 6
Value = TypeVar("Value", Term, NDArray[np.float64])
Powers = dict[Term, Fraction]


class Radical(NamedTuple):
    """A product of powers of rational functions, whose power `order` is rational."""

    term: Term
    powers: Powers
    order: int

    @property
    def radicand(self) -> Term:
        return product_of({base: k * self.order for base, k in self.powers.items()})


def product_of(powers: Powers) -> Term:
    top, bottom = ONE, ONE
    for base, k in powers.items():
        factor = base if abs(k) == 1 else base ** num(abs(k))
        if k > 0:
            top = factor if top is ONE else top * factor
        elif k < 0:
            bottom = factor if bottom is ONE else bottom * factor
    return top if bottom is ONE else top / bottom


def _exponent(term: Term) -> Fraction | None:
    if term.op == "sqrt":
        return Fraction(1, 2)
    return rational(term.args[1]) if term.op == "pow" else None


def has_root(term: Term) -> bool:
    """Whether it has a root of something that varies."""
    return any(t.free and (_exponent(t) or 1).denominator > 1 for t in subterms(term))


def powers_of(term: Term) -> Powers:
    """The term as a product of powers, as if every base were positive."""
    powers: Powers = defaultdict(Fraction)

    def visit(t: Term, k: Fraction) -> None:
        if t.op in ("mul", "div"):
            visit(t.args[0], k)
            visit(t.args[1], k if t.op == "mul" else -k)
        elif (exponent := _exponent(t)) is not None:
            visit(t.args[0], k * exponent)
        elif t is not ONE:
            powers[t] += k

    visit(term, Fraction(1))
    return {base: k for base, k in powers.items() if k}


def as_radical(term: Term) -> Radical | None:
    powers = powers_of(term)
    order = math.lcm(*(k.denominator for k in powers.values()))
    if order > HIGHEST_ROOT or any(map(has_root, powers)):
        return None
    return Radical(term, powers, order)


def radicals_in(term: Term) -> Iterator[Radical]:
    """The largest products with a root in them, but none inside a sum."""
    for part, _ in linear(term)[0]:
        if has_root(part):
            if (radical := as_radical(part)) is None:
                for base in powers_of(part):
                    if base is not part:
                        yield from radicals_in(base)
            elif radical.order > 1:
                yield radical


def _power(x: Value, exponent: int) -> Value:
    return x if exponent == 1 else x**exponent


def estimate(radicand: Value, guess: Value, order: int, side: int) -> Value:
    """The arithmetic mean above, or the harmonic mean below. It serves terms and arrays alike."""
    if side == ABOVE:
        return ((order - 1) * guess + radicand / _power(guess, order - 1)) / order
    return order * radicand * guess / ((order - 1) * radicand + guess**order)


def tangent(radicand: Value, guess: Value, order: int, side: int) -> Value:
    """The bound that is linear in the radicand above, and in its inverse below."""
    if side == ABOVE:
        return estimate(radicand, guess, order, side)
    return ((order + 1) * guess - guess ** (order + 1) / radicand) / order


class RadicalBound(NamedTuple):
    """A radical's bound on one side: its `tangent` at the guess, or so many `estimate`s in turn."""

    radical: Radical
    side: int
    guess: Term
    steps: int  # 0 for the tangent

    @property
    def value(self) -> Term:
        return self._from(self.radical.radicand, self.guess)

    def _from(self, radicand: Term, guess: Term) -> Term:
        if not self.steps:
            return tangent(radicand, guess, self.radical.order, self.side)
        for _ in range(self.steps):
            guess = estimate(radicand, guess, self.radical.order, self.side)
        return guess

    @property
    def needs(self) -> list[Term]:
        """What must be positive."""
        divides = self.side != ABOVE and self.steps != 1
        return [self.guess, self.radical.term] if divides else [self.guess]

    def prove(self, prover: Prover, goal: Goal) -> bool:
        r, t = var("r"), var("t")
        signs = [Prop(">" if len(self.needs) > 1 else ">=", r), Prop(">", t)]
        lemma = Goal(frozenset(signs), bound(r, self.side, self._from(r**self.radical.order, t)))
        wanted = goal.to(bound(self.radical.term, self.side, self.value))
        return prover.instance(wanted, lemma, {"r": self.radical.term, "t": self.guess})
