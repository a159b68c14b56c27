"""The textbook facts that the kernel takes on trust, each a goal with its source.

DLMF is the NIST Digital Library of Mathematical Functions.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from boundkit.kernel.calculus import derivative
from boundkit.kernel.field import fraction
from boundkit.kernel.functions import FUNCTIONS, exp, log
from boundkit.kernel.goals import Goal, Prop, defined
from boundkit.kernel.terms import OO, PI, POLYGAMMAS, ZERO, Term, app, var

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
        if f.shape in ("rising", "falling"):
            gap = (
                app(name, x) - app(name, y) if f.shape == "rising" else app(name, y) - app(name, x)
            )
            inside = [Prop(">", t - f.start) for t in (x, y) if f.wider] + [defined(gap)]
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
        for order, name in enumerate(("loggamma", "digamma", *POLYGAMMAS[:3])):
            gap = app(name, x) - bound if (terms + order) % 2 == 0 else bound - app(name, x)
            yield f"Stirling {name} {terms}", _fact([Prop(">", x)], ">", gap, source)
            bound = derivative(bound, x)


_BINOMIAL = app("sum", app("binomial", n, k) * x**k * y ** (n - k), k, ZERO, n)
_W = app("lambertw", x)

# fmt: off
FACTS = {
    **dict(_monotone()),
    **dict(_stirling()),
    "binomial theorem": _fact([Prop("integer", n), Prop(">=", n)], "=", _BINOMIAL - (x + y) ** n,
                              "DLMF 1.2.2"),
    "exponential series": _fact([], "=", app("sum", x**k / app("factorial", k), k, 0, OO) - exp(x),
                                "DLMF 4.2.19"),
    "zeta series": _fact([Prop(">", x - 1)], "=", app("sum", k**-x, k, 1, OO) - app("zeta", x),
                         "DLMF 25.2.1"),
    "gamma integral": _fact([Prop(">", x), Prop(">", y)], "=",
                            app("integral", k ** (x - 1) * exp(-y * k), k, 0, OO)
                            - app("gamma", x) / y**x, "DLMF 5.9.1"),
    "Lambert's equation": _fact([defined(_W)], "=", _W * exp(_W) - x, "DLMF 4.13.1"),
}
# fmt: on
