"""The textbook facts that the kernel takes on trust, each a goal with its source.

DLMF is the NIST Digital Library of Mathematical Functions.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import fmpq

from boundkit.kernel.calculus import derivative
from boundkit.kernel.field import fraction
from boundkit.kernel.functions import FUNCTIONS, exp, log
from boundkit.kernel.goals import Goal, Prop, defined, relate
from boundkit.kernel.maclaurin_series import SERIES, remainder_fact, series_fact
from boundkit.kernel.terms import ONE, OO, PI, POLYGAMMAS, ZERO, Term, app, num, var

x, y, n, k = map(var, "xynk")
STIRLING_TERMS = 6


class Fact(NamedTuple):
    goal: Goal
    source: str


def _fact(conditions: list[Prop], kind: str, term: Term, source: str) -> Fact:
    return Fact(Goal(frozenset(conditions), Prop(kind, term)), source)


def _monotone() -> Iterator[tuple[str, Fact]]:
    """A strictly monotone function keeps the sign of a difference, and so does its inverse."""
    source = "the table of functions"
    for name, f in FUNCTIONS.items():
        if f.shape not in ("rising", "falling"):
            continue
        larger, smaller = (x, y) if f.shape == "rising" else (y, x)
        gap = app(name, larger) - app(name, smaller)
        inside = [defined(gap)]
        if f.wider:
            inside += [Prop(">", t - f.start) for t in (x, y)]
        for kind in (">", ">="):
            yield f"{name} keeps {kind}", _fact([*inside, Prop(kind, x - y)], kind, gap, source)
            yield f"{name} shows {kind}", _fact([*inside, Prop(kind, gap)], kind, x - y, source)


def _stirling() -> Iterator[tuple[str, Fact]]:
    """For x > 0 the remainder of Stirling's series, and of each of its derivatives, has the sign
    of the first term left out: up to that sign it is completely monotonic, and not constant."""
    source = "DLMF 5.11(ii); Koumandos and Pedersen, arXiv:0811.2870"
    series = (x - Fraction(1, 2)) * log(x) - x + log(2 * PI) / 2
    for terms in range(STIRLING_TERMS + 1):
        if terms:
            weight = fraction(fmpq.bernoulli(2 * terms)) / (2 * terms * (2 * terms - 1))
            series += weight / x ** (2 * terms - 1)
        bound = series
        for order, name in enumerate(("loggamma", "digamma", *POLYGAMMAS)):
            gap = app(name, x) - bound if (terms + order) % 2 == 0 else bound - app(name, x)
            yield f"Stirling {name} {terms}", _fact([Prop(">", x)], ">", gap, source)
            bound = derivative(bound, x)


def _zeta_tails() -> Iterator[tuple[str, Fact]]:
    """Euler and Maclaurin's formula for what follows n terms of zeta's series, continued to x > 0.
    The derivatives of k^-x alternate in sign, so its partial sums lie above and below by turns."""
    inside = [Prop(">", x), Prop("!=", x - 1), Prop("integer", n), Prop(">=", n - 1)]
    bound = app("sum", k**-x, k, 1, n)
    terms = [n ** (1 - x) / (x - 1), -(n**-x) / 2, x * n ** (-x - 1) / 12]
    terms.append(-x * (x + 1) * (x + 2) * n ** (-x - 3) / 720)
    for order, term in enumerate(terms):
        bound += term
        gap = bound - app("zeta", x) if order % 2 == 0 else app("zeta", x) - bound
        yield f"zeta tail {order}", _fact(inside, ">", gap, "DLMF 25.2.9 and 2.10(i)")


def _polygamma() -> Iterator[tuple[str, Fact]]:
    """For any order: the sum of n!/(x + k)^(n + 1) over k, against its integral."""
    inside = [Prop(">", x), Prop("integer", n), Prop(">=", n - 1)]
    size, source = (-ONE) ** (n + 1) * app("polygamma", n, x), "DLMF 25.11.12"
    integral, first = app("factorial", n - 1) / x**n, app("factorial", n) / x ** (n + 1)
    yield "polygamma above", _fact(inside, ">", size - (integral + first / 2), source)
    yield "polygamma below", _fact(inside, ">", integral + first - size, source)


def _series() -> Iterator[tuple[str, Fact]]:
    for name, series in SERIES.items():
        whole = series.whole - series.value
        yield series_fact(name), _fact([*series.converges], "=", whole, series.source)
        rest = series.value - series.partial_sum
        for number, remainder in enumerate(series.remainders, 1):
            inside = [defined(series.value), Prop("integer", n), *remainder.conditions]
            weak = [*inside, relate(n, ">=", num(remainder.first))]
            strict = [*inside, relate(n, ">", num(remainder.first)), Prop("!=", x)]
            for which in ("min", "max"):
                end = series.extreme(remainder, which)
                gap = rest - end if which == "min" else end - rest
                for kind, conditions in ((">=", weak), (">", strict)):
                    fact = _fact(conditions, kind, gap, series.source)
                    yield remainder_fact(name, number, which, kind), fact


def _equation(conditions: list[Prop], left: Term, right: Term, source: str) -> Fact:
    return _fact(conditions, "=", left - right, source)


def _integers(*terms: Term) -> list[Prop]:
    return [Prop("integer", term) for term in terms]


_choose = partial(app, "binomial")
_W = app("lambertw", x)
_POWERS, _CHOICES = "the meaning of a power", "the meaning of binomial"

FACTS = {
    **dict(_monotone()),
    **dict(_stirling()),
    **dict(_zeta_tails()),
    **dict(_polygamma()),
    **dict(_series()),
    "binomial theorem": _equation(
        [Prop("integer", n), Prop(">=", n)],
        app("sum", _choose(n, k) * x**k * y ** (n - k), k, ZERO, n),
        (x + y) ** n,
        "DLMF 1.2.2",
    ),
    "Vandermonde's identity": _equation(
        [Prop("integer", n), Prop(">=", n), Prop(">=", x), Prop(">=", y)],
        app("sum", _choose(x, k) * _choose(y, n - k), k, ZERO, n),
        _choose(x + y, n),
        "DLMF 15.4.24",
    ),
    "binomial below 0": _equation(
        [Prop(">=", n), Prop("integer", k), Prop(">", -k)], _choose(n, k), ZERO, _CHOICES
    ),
    "binomial past the top": _equation(
        [Prop(">=", n), Prop("integer", n - k), Prop(">", k - n)], _choose(n, k), ZERO, _CHOICES
    ),
    "power of a negative": _equation(
        [Prop(">", -x), Prop("integer", n)], x**n, (-ONE) ** n * (-x) ** n, _POWERS
    ),
    "parity": _equation(_integers(n, k), (-ONE) ** (n + 2 * k), (-ONE) ** n, _POWERS),
    "power of -1": _equation(_integers(n), app("abs", (-ONE) ** n), ONE, _POWERS),
    "zeta series": _equation(
        [Prop(">", x - 1)], app("sum", k**-x, k, 1, OO), app("zeta", x), "DLMF 25.2.1"
    ),
    "gamma integral": _equation(
        [Prop(">", x), Prop(">", y)],
        app("integral", k ** (x - 1) * exp(-y * k), k, 0, OO),
        app("gamma", x) / y**x,
        "DLMF 5.9.1",
    ),
    "beta integral": _equation(
        [Prop(">", x), Prop(">", y)],
        app("integral", k ** (x - 1) * (1 - k) ** (y - 1), k, 0, 1),
        app("beta", x, y),
        "DLMF 5.12.1",
    ),
    "Lambert's equation": _equation([defined(_W)], _W * exp(_W), x, "DLMF 4.13.1"),
}
