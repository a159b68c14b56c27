"""The zeros of a term of one variable: exact where they have a closed form."""

from __future__ import annotations

import operator
from contextlib import suppress

from flint import arb, ctx, fmpq, fmpq_poly

from boundkit.kernel.terms import BINDERS, Term, subterms
from boundkit.kernel.work import metered_cache
from boundkit.numeric.floats import written_value
from boundkit.numeric.grid import approximate_zeros
from boundkit.numeric.numbers import (
    Value,
    from_float,
    from_fraction,
    middle,
    to_float,
)
from boundkit.numeric.points.isolate import solutions
from boundkit.numeric.precise import PointValues, Undefined
from boundkit.numeric.probe import Probe
from boundkit.numeric.recognise import closed_forms, quadratic_roots
from boundkit.numeric.short import nearby_fraction

MOST_ZEROS = 6
MOST_DEGREE = 60
BITS = 1024
NEWTON_STEPS, ACCURACY = 8, 1e-45
LONGEST_STEP, SMALL = 0.01, 1e-6  # a step beyond this share of |x| + SMALL leads to another zero
RING = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
MOST_REFINED = 4  # of the zeros that doubles find
SLOP = 1e-12  # relative: a zero so far outside the range may be its end
LONGEST_DENOMINATOR, NARROW = 10**9, 1e-100  # of a fraction that so narrow a ball is taken for


@metered_cache(maxsize=512)
def zeros(term: Term, name: str, low: float, high: float) -> tuple[Value, ...]:
    """Some zeros in or about the range; one with no closed form comes as a close rational."""
    found = _algebraic(term) if name in term.free else []
    if found is None and not _is_periodic(term) and (roots := solutions(term, name)):
        found = [*map(simplified, roots)]
    if found is None:
        found = [
            _sharpened(term, name, x)
            for x in approximate_zeros(term, name, low, high, MOST_REFINED)
        ]
    values = [value for value in dict.fromkeys(found) if value is not None]
    slop = min(SLOP * max(abs(low), abs(high)), 1)
    return tuple([v for v in values if low - slop <= approximate(v) <= high + slop][:MOST_ZEROS])


def _is_periodic(term: Term) -> bool:
    """Solving gives only the zeros of one period, which may lie outside the range."""
    return any(t.free and t.op in ("sin", "cos") for t in subterms(term))


def approximate(value: Value) -> float:
    return to_float(Probe({}).value(value, 128) if isinstance(value, Term) else value)


def simplified(term: Term) -> Value | None:
    """A closed term as a coordinate, which is rational if it seems so; None if it has no value."""
    try:
        value = Probe({}).value(term, 512)
    except Undefined:
        return None
    if isinstance(value, fmpq):
        return value
    if (centre := middle(value)) is None:
        return None
    guess = nearby_fraction(centre, LONGEST_DENOMINATOR)
    return guess if value.rad() < NARROW and value.contains(guess) and guess != 0 else term


def _polynomial(term: Term) -> fmpq_poly | None:
    if not term.free:
        value = written_value(term)
        return None if value is None else fmpq_poly([from_fraction(value)])
    if term.op == "var":
        return fmpq_poly([0, 1])
    if term.op not in (*RING, "neg", "div", "pow") or (a := _polynomial(term.args[0])) is None:
        return None
    if term.op == "neg":
        return -a
    if term.op in RING:
        b = _polynomial(term.args[1])
        return None if b is None else fmpq_poly(RING[term.op](a, b))
    if not (c := written_value(term.args[1])):
        return None
    if term.op == "div":
        return a / from_fraction(c)
    return a ** int(c) if c.denominator == 1 and 0 < c * a.degree() <= MOST_DEGREE else None


def _algebraic(term: Term) -> list[Value | None] | None:
    """The roots of a polynomial, if it splits into linear and quadratic factors."""
    polynomial = _polynomial(term)
    if polynomial is None or polynomial.degree() > MOST_DEGREE:
        return None
    roots: list[Value | None] = []
    for factor, _ in polynomial.numer().factor()[1]:
        coefficients = [int(c) for c in reversed(factor.coeffs())]
        if factor.degree() == 1:
            roots.append(fmpq(-coefficients[1], coefficients[0]))
        elif factor.degree() == 2:
            roots += quadratic_roots(*coefficients)
        else:
            return None
    return roots


def _newton(term: Term, name: str, start: float) -> arb | None:
    """A ball around a zero near `start`, by Newton's method on f/f', which converges as fast at a
    multiple zero."""
    if any(t.op in BINDERS for t in subterms(term)):
        return None
    with ctx.workprec(BITS), suppress(Undefined):
        x, step, h = arb(start), arb(1), arb(2) ** -(BITS // 4)
        for _ in range(NEWTON_STEPS):
            left, f, right = (arb(PointValues({name: x + k * h})(term)).mid() for k in (-1, 0, 1))
            slope, bend = (right - left) / (2 * h), (right - 2 * f + left) / (h * h)
            step = (f * slope / (slope * slope - f * bend)).mid() if f != 0 else arb(0)
            if not abs(step) < LONGEST_STEP * (abs(x) + SMALL):
                return None
            x = (x - step).mid()
            if abs(step) < ACCURACY * abs(x):
                break
        return x + arb(0, 1) * (abs(step) + ACCURACY * abs(x))
    return None


def exact_zero(term: Term, name: str, start: float) -> Value | None:
    """The zero near `start`, if it has a closed form that is recognised."""
    ball = _newton(term, name, start)
    return None if ball is None else _recognised(ball, term, name)


def _sharpened(term: Term, name: str, start: float) -> Value | None:
    if (ball := _newton(term, name, start)) is None:
        return from_float(start)
    exact = _recognised(ball, term, name)
    return middle(ball) if exact is None else exact


def _recognised(ball: arb, term: Term, name: str) -> Value | None:
    """A closed form in the ball at which the term seems to vanish."""
    for form in closed_forms(ball):
        value = from_fraction(form.value) if form.op == "num" else form
        try:
            if Probe({name: value}).sign(term) == 0:
                return value
        except Undefined:
            continue
    return None
