"""Changes of variable that take the singularity out of an integral, or make it a known one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from boundkit.kernel.calculus import derivative
from boundkit.kernel.errors import Rejected
from boundkit.kernel.functions import sqrt
from boundkit.kernel.linear import rational
from boundkit.kernel.rules.integrals import substituted
from boundkit.kernel.terms import ONE, OO, PI, ZERO, Term, app, fresh, subterms
from boundkit.prover.classify import has_binder
from boundkit.prover.forms import algebra_under, collect
from boundkit.prover.sums.decay import LOG_ERROR, EndOfRange, simple
from boundkit.prover.sums.direct import is_regular
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.primitives import Ansatz
from boundkit.prover.tactics import EXACT, Estimate

HIGHEST_ROOT = 120  # the laws take no higher one


def changed(frame: Frame, u: Term, change: Term, low: Term, high: Term) -> tuple[Frame, Estimate]:
    """The integral in u, with its integrand simplified, where the old variable is `change`."""
    raw = frame.of(substituted(frame.binder, u, change, low, high))
    neat = raw.with_body(raw.factored(raw.body))
    rule = frame.equals(raw.binder, "substitution", k=u, change=change, low=low, high=high)
    return neat, frame.refined(rule, (raw.binder, raw.termwise(EXACT, (ONE, neat.binder))))


def regularised(frame: Frame, *, upward: bool) -> Estimate | None:
    """Takes an integrand that behaves like d^(p/q) at the distance d from one finite end. Leaves
    the integral in d^(1/q), if that is continuous up to the end.

    It wins ten digits of `integral(1/sqrt(1 - t^4), t, 0, 1)`.
    """
    approach = EndOfRange(frame, frame.high if upward else frame.low, upward=upward)
    growth = approach.growth() if approach.steps and not frame.endless else None
    power = simple(growth.power) if growth and abs(growth.power) < 1 else None
    if not (
        power and growth and abs(growth.logs) < LOG_ERROR and power.denominator <= HIGHEST_ROOT
    ):
        return None
    u, length = fresh("u", frame.over.free), frame.high - frame.low
    try:
        if upward:
            change = frame.high - length * (-u) ** power.denominator
            neat, estimate = changed(frame, u, change, -ONE, ZERO)
        else:
            neat, estimate = changed(frame, u, frame.low + length * u**power.denominator, ZERO, ONE)
    except Rejected:
        return None
    return estimate if is_regular(neat, ZERO) else None


def _stretch(frame: Frame) -> Fraction | None:
    """q, if the integrand is a power of t times exp(-c*t^q)."""
    algebra = algebra_under(frame.prover, frame.over)
    rate = algebra.normal(frame.k * derivative(frame.body, frame.k) / frame.body)
    powers = [m for m, _ in collect(algebra, rate.n, frame.moves) if m]
    if (
        len(powers) != 1
        or set(powers[0]) != {frame.k}
        or frame.moves(algebra.polynomial_term(rate.d))
    ):
        return None
    return powers[0][frame.k]


def _changes(frame: Frame, u: Term) -> Iterator[tuple[Term, Term, Term]]:
    k, low, high = frame.k, frame.low, frame.high
    if low is ZERO and high is OO:
        if (q := _stretch(frame)) is None:
            yield u / (1 - u), ZERO, ONE
        elif q != 1:
            yield u ** (1 / q), ZERO, OO
    elif frame.endless:
        return
    elif low is ZERO and frame.simplified(high - PI / 2) is ZERO:
        if all(t.args[0] is k for t in subterms(frame.body) if t.op in ("sin", "cos")):
            yield app("asin", sqrt(u)), ZERO, ONE
    elif (low, high) != (ZERO, ONE):
        yield low + (high - low) * u, ZERO, ONE
    else:
        orders = (
            rational(t.args[1]) for t in subterms(frame.body) if t.op == "pow" and t.args[0] is k
        )
        yield from ((u ** (1 / q), ZERO, ONE) for q in orders if q and q > 1)


def to_euler_integral(frame: Frame) -> Iterator[tuple[Frame, Estimate]]:
    """The integral as one of Euler's, for gamma or beta.

    It wins `integral(sin(t)^n, t, 0, pi/2) = beta((n + 1)/2, 1/2)/2 for n >= 0`.
    """
    if frame.discrete or has_binder(frame.body):
        return
    u = fresh("u", frame.over.free)
    try:
        for change, low, high in _changes(frame, u):
            neat, estimate = changed(frame, u, change, low, high)
            scale = neat.k if high is OO else neat.k * (1 - neat.k)
            rate = Ansatz(neat, ONE).coefficients(scale * derivative(neat.body, neat.k) / neat.body)
            if rate and len(rate) <= 2:
                yield neat, estimate
    except Rejected:
        return
