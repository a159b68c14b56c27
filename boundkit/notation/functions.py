"""The functions that a claim may call, under each of their usual names."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from boundkit.kernel.terms import (
    ARITY,
    BINARY,
    BINDERS,
    PI,
    POLYGAMMAS,
    UNARY,
    Term,
    app,
    num,
)
from boundkit.notation.odd_roots import root

TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
# Spellings that are good names for variables too, each with its key in FUNCTIONS. One of these is
# the function only if it is called, is not defined by `let`, and is no variable of the claim.
UNRESERVED = {
    spelling: name
    for name, spellings in {
        "sign": "sign Sign sgn signum",
        "normcdf": "normcdf ndtr pnorm ncdf",
        "normpdf": "normpdf dnorm npdf",
        "harmonic": "harmonic HarmonicNumber",
        "beta": "beta Beta",
        "uppergamma": "uppergamma",
        "lowergamma": "lowergamma",
        "E1": "E1 exp1",
        "Ei": "Ei expi ExpIntegralEi",
        "expint": "expint expn ExpIntegralE",
        "li": "li LogIntegral",
        "trigamma": "trigamma",
    }.items()
    for spelling in spellings.split()
}


class Signature(NamedTuple):
    arity: int
    build: Callable[..., Term]
    optional: int = 0  # how many of the arguments may be left out


def _primitive(op: str) -> Signature:
    return Signature(ARITY[op], lambda *args: app(op, *args))


def _polygamma(*args: Term) -> Term:
    """With no order it is digamma, as in Mathematica."""
    return app("digamma", *args) if len(args) == 1 else app("polygamma", *args)


def logarithm(x: Term, base: Term) -> Term:
    op = {num(2): "log2", num(10): "log10", app("e"): "log"}.get(base)
    return app(op, x) if op else app("log", x) / app("log", base)


FUNCTIONS = {
    **{op: _primitive(op) for op in (*UNARY, *BINARY, *POLYGAMMAS, "pow")},
    "Rational": _primitive("div"),
    "polygamma": Signature(2, _polygamma, optional=1),
    "trigamma": Signature(1, lambda x: app("polygamma", 1, x)),
    "normpdf": Signature(1, lambda x: app("exp", -(x**2) / 2) / app("sqrt", 2 * PI)),
    "li": Signature(1, lambda x: app("Ei", app("log", x))),
    "log1p": Signature(1, lambda x: app("log", 1 + x)),
    "expm1": Signature(1, lambda x: app("exp", x) - 1),
    "exp2": Signature(1, lambda x: num(2) ** x),
    "square": Signature(1, lambda x: x**2),
    "cbrt": Signature(1, lambda x: root(x, num(3))),
    "hypot": Signature(2, lambda x, y: app("sqrt", x**2 + y**2)),
    "logaddexp": Signature(2, lambda x, y: app("log", app("exp", x) + app("exp", y))),
    "expit": Signature(1, lambda x: 1 / (1 + app("exp", -x))),
    "cot": Signature(1, lambda x: app("cos", x) / app("sin", x)),
    "sec": Signature(1, lambda x: 1 / app("cos", x)),
    "csc": Signature(1, lambda x: 1 / app("sin", x)),
    "coth": Signature(1, lambda x: app("cosh", x) / app("sinh", x)),
    "sech": Signature(1, lambda x: 1 / app("cosh", x)),
    "csch": Signature(1, lambda x: 1 / app("sinh", x)),
}

# The names that `let` cannot take. It can take "polygamma".
PLAIN_FUNCTIONS = frozenset(
    {*UNARY, *POLYGAMMAS, *BINDERS, "min", "max", "binomial"}.difference(UNRESERVED)
)

_ALIASES = {
    "log": "ln",
    "abs": "fabs absolute",
    "ceil": "ceiling",
    "min": "minimum fmin",
    "max": "maximum fmax",
    "pow": "power",
    "Rational": "fraction",
    "binomial": "binom comb choose",
    "loggamma": "lgamma gammaln lngamma",
    "lambertw": "productlog",
    "expit": "logisticsigmoid",
    "sum": "summation nsum",
    "product": "prod",
    "integral": "integrate nintegrate int",
    **{f"a{name}": f"arc{name} ar{name}" for name in TRIGONOMETRIC},
}
# Keyed in lower case, since Mathematica's and SymPy's names differ from these only by capitals.
NAMES = {
    **{
        name.lower(): name
        for name in (*FUNCTIONS, *PLAIN_FUNCTIONS, "lg")
        if name not in UNRESERVED
    },
    **{alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()},
}
# These may stand before their argument with no brackets, as in `2 sin x cos x`.
BARE = frozenset(
    name
    for name, op in NAMES.items()
    if op.removeprefix("a") in TRIGONOMETRIC
    or op in ("log", "log2", "log10", "lg", "exp", "sqrt", "erf", "erfc")
    or op in ("cot", "sec", "csc", "coth", "sech", "csch")
)
