"""Maclaurin series, each with the size of its remainder. `facts.py` makes facts of these rows.

The remainders of exp, sin, cos, sinh and cosh are Lagrange's. Those of the logarithms and inverse
tangents come from integrating the remainder of a geometric series.
"""

from __future__ import annotations

from typing import NamedTuple

from boundkit.kernel.goals import Prop
from boundkit.kernel.row import cos, exp, log, sin
from boundkit.kernel.terms import ONE, OO, ZERO, Term, app, substitute, var

x, n, k = map(var, "xnk")


class Remainder(NamedTuple):
    """After n >= `first` terms, the remainder lies between the next term and `weight` times it.

    After more than `first`, it lies strictly between them, unless x is 0.
    """

    weight: Term
    first: int = 0
    conditions: tuple[Prop, ...] = ()


class Series(NamedTuple):
    value: Term
    term: Term  # number k, from 0
    remainders: tuple[Remainder, ...]  # they hold wherever the value is defined
    source: str
    converges: tuple[Prop, ...] = ()

    @property
    def whole(self) -> Term:
        return app("sum", self.term, k, 0, OO)

    @property
    def partial_sum(self) -> Term:
        """The first n terms."""
        return app("sum", self.term, k, 0, n - 1)

    def extreme(self, remainder: Remainder, which: str) -> Term:
        """The "min" or "max" that the remainder can be."""
        following = substitute(self.term, {k.name: n})
        return app(which, following, remainder.weight * following)


def _over_factorial(power: Term) -> Term:
    return x**power / app("factorial", power)


_SIGN, _ODD = (-ONE) ** k, 2 * k + 1
_WAVE = (Remainder(ZERO, first=1), Remainder(-ONE))
_GEOMETRIC = Remainder(1 / (1 - x / (n + 1)), conditions=(Prop(">=", x), Prop(">", n + 1 - x)))

SERIES = {
    "exp": Series(exp(x), _over_factorial(k), (Remainder(exp(x)), _GEOMETRIC), "DLMF 4.2.19"),
    "sin": Series(sin(x), _SIGN * _over_factorial(_ODD), _WAVE, "DLMF 4.19.1"),
    "cos": Series(cos(x), _SIGN * _over_factorial(2 * k), _WAVE, "DLMF 4.19.2"),
    "sinh": Series(
        app("sinh", x),
        _over_factorial(_ODD),
        (Remainder(app("cosh", x)),),
        "DLMF 4.33.1",
    ),
    "cosh": Series(
        app("cosh", x),
        _over_factorial(2 * k),
        (Remainder(app("cosh", x)),),
        "DLMF 4.33.2",
    ),
    "log(1 - x)": Series(
        -log(1 - x),
        x ** (k + 1) / (k + 1),
        (Remainder(1 / (1 - x)),),
        "DLMF 4.6.1",
        (Prop(">", 1 - x), Prop(">=", 1 + x)),
    ),
    "log(1 + x)": Series(
        log(1 + x),
        _SIGN * x ** (k + 1) / (k + 1),
        (Remainder(1 / (1 + x)),),
        "DLMF 4.6.1",
        (Prop(">=", 1 - x), Prop(">", 1 + x)),
    ),
    "atan": Series(
        app("atan", x),
        _SIGN * x**_ODD / _ODD,
        (Remainder(1 / (1 + x**2)),),
        "DLMF 4.24.3",
        (Prop(">=", 1 - x), Prop(">=", 1 + x)),
    ),
    "atanh": Series(
        app("atanh", x),
        x**_ODD / _ODD,
        (Remainder(1 / (1 - x**2)),),
        "DLMF 4.38.5",
        (Prop(">", 1 - x), Prop(">", 1 + x)),
    ),
}


def series_fact(name: str) -> str:
    """The name of the fact that gives the series' sum."""
    return "exponential series" if name == "exp" else f"{name} series"


def remainder_fact(name: str, number: int, which: str, kind: str) -> str:
    """The name of the fact that bounds a remainder from one side, weakly or strictly."""
    return f"{name} remainder {number} {'above' if which == 'min' else 'below'} ({kind})"
