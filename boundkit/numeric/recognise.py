"""Recognising a number from its digits."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from flint import arb, ctx, fmpz, fmpz_mat

from boundkit.kernel.terms import ONE, PI, ZERO, E, Term, app, num
from boundkit.numeric.functions import NUMERICS
from boundkit.numeric.numbers import middle
from boundkit.numeric.points.isolate import fold
from boundkit.numeric.precise import PointValues, Undefined

FEWEST_BITS, MOST_BITS = 16, 200
CONSTANTS = (PI, E, 1 / PI, 1 / E, app("log", 2), PI**2, app("sqrt", PI), 1 / app("log", 2))
# What makes a number rational, and how to undo it.
DISGUISES: tuple[tuple[Callable[[arb], arb], Callable[[Term], Term]], ...] = (
    *((row.undone, partial(app, name)) for name, row in NUMERICS.items() if row.undone),
    (lambda x: abs(x) ** 3, lambda q: q ** Fraction(1, 3)),
    (lambda x: abs(x) ** 4, lambda q: q ** Fraction(1, 4)),
)
SIGNIFICANT = 0.7  # of the bits, that a relation may use up and still be no accident
LARGEST_PRIME = 100  # whose square is taken out of a root


def closed_forms(value: arb) -> Iterator[Term]:
    """Short closed terms whose values lie in the ball, the likeliest first.

    >>> next(closed_forms(arb("1.61803398874989484820458683 +/- 1e-24")))
    (1 + sqrt(5))/2
    """
    if value.contains(0):
        yield ZERO
        return
    bits = min(value.rel_accuracy_bits(), MOST_BITS)
    if bits < FEWEST_BITS or middle(value) is None:
        return
    for attempt in (_rational, _multiples, _quadratic, _disguised, _combinations):
        with ctx.workprec(bits + 64):
            near = value + value * arb(0, 2.0**-bits)
            found = [t for t in attempt(value.mid(), bits) if _is_in(t, near)]
        yield from found


def _is_in(term: Term, ball: arb) -> bool:
    try:
        value = arb(PointValues({})(term))
    except Undefined:
        return False
    return value.is_finite() and ball.overlaps(value)


def _relation(numbers: list[arb], bits: int) -> list[int] | None:
    """Integers, too small to be chance, with which the numbers add up to 0."""
    exact = [middle(x) for x in numbers]
    known = [x for x in exact if x is not None]
    if len(known) < len(exact):
        return None
    scale = 2**bits / max(map(abs, known))
    size = len(known)
    rows = [[*(int(i == j) for j in range(size)), (x * scale).floor()] for i, x in enumerate(known)]
    best = fmpz_mat(rows).lll()
    weights = [int(best[0, j]) for j in range(size)]
    short = size * max(map(abs, weights)).bit_length() < SIGNIFICANT * bits
    return weights if short and weights[0] else None


def _ratio(x: arb, unit: arb, bits: int) -> Fraction | None:
    weights = _relation([x, unit], bits)
    return Fraction(-weights[1], weights[0]) if weights and weights[1] else None


def _times(factor: Fraction, term: Term) -> Term:
    above, below = term.args if term.op == "div" else (term, ONE)
    above = -above if factor.numerator == -1 else fold("mul", num(factor.numerator), above)
    return fold("div", above, fold("mul", num(factor.denominator), below))


def _rational(x: arb, bits: int) -> Iterator[Term]:
    if ratio := _ratio(x, arb(1), bits):
        yield num(ratio)


def _multiples(x: arb, bits: int) -> Iterator[Term]:
    for constant in CONSTANTS:
        if ratio := _ratio(x, PointValues({})(constant), bits):
            yield _times(ratio, constant)


def _quadratic(x: arb, bits: int) -> Iterator[Term]:
    if weights := _relation([x * x, x, arb(1)], bits):
        yield from quadratic_roots(*weights)


def quadratic_roots(a: int, b: int, c: int) -> list[Term]:
    """The roots of a x^2 + b x + c, if they are real and irrational."""
    radicand, factor = b * b - 4 * a * c, 1
    if radicand <= 0 or fmpz(radicand).is_square():
        return []
    for prime in range(2, LARGEST_PRIME):
        while radicand % prime**2 == 0:
            radicand, factor = radicand // prime**2, factor * prime
    centre, width = Fraction(-b, 2 * a), Fraction(factor, 2 * abs(a))
    below = math.lcm(centre.denominator, width.denominator)
    radical = _times(width * below, app("sqrt", radicand))
    return [
        fold("div", fold(op, num(centre * below), radical), num(below)) for op in ("add", "sub")
    ]


def _disguised(x: arb, bits: int) -> Iterator[Term]:
    for forward, back in DISGUISES:
        if ratio := _ratio(forward(x), arb(1), bits - 4):
            yield from (back(num(ratio)), -back(num(ratio)))


def _combinations(x: arb, bits: int) -> Iterator[Term]:
    for constant in CONSTANTS:
        weights = _relation([x, arb(1), PointValues({})(constant)], bits)
        if weights and all(weights):
            whole, part = (Fraction(-w, weights[0]) for w in weights[1:])
            yield app("add" if part > 0 else "sub", whole, _times(abs(part), constant))
