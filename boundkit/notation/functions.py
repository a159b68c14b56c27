"""The functions that a claim may call, under each of their usual names."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from boundkit.kernel.terms import BINDERS, POLYGAMMAS, UNARY, Term, app, num

TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
PLAIN_FUNCTIONS = frozenset([*UNARY, *POLYGAMMAS, *BINDERS, "min", "max", "binomial"])


class Function(NamedTuple):
    arity: int
    build: Callable[..., Term]


def _primitive(op: str, arity: int = 1) -> Function:
    return Function(arity, lambda *args: app(op, *args))


def logarithm(x: Term, base: Term) -> Term:
    op = {num(2): "log2", num(10): "log10", app("e"): "log"}.get(base)
    return app(op, x) if op else app("log", x) / app("log", base)


def root(x: Term, degree: Term) -> Term:
    return app("sqrt", x) if degree is num(2) else x ** (1 / degree)


FUNCTIONS = {
    **{op: _primitive(op) for op in (*UNARY, *POLYGAMMAS)},
    "binomial": _primitive("binomial", 2),
    "pow": _primitive("pow", 2),
    "Rational": _primitive("div", 2),
    "log1p": Function(1, lambda x: app("log", 1 + x)),
    "expm1": Function(1, lambda x: app("exp", x) - 1),
    "exp2": Function(1, lambda x: num(2) ** x),
    "square": Function(1, lambda x: x**2),
    "cbrt": Function(1, lambda x: root(x, num(3))),
    "hypot": Function(2, lambda x, y: app("sqrt", x**2 + y**2)),
    "logaddexp": Function(2, lambda x, y: app("log", app("exp", x) + app("exp", y))),
    "expit": Function(1, lambda x: 1 / (1 + app("exp", -x))),
    "cot": Function(1, lambda x: app("cos", x) / app("sin", x)),
    "sec": Function(1, lambda x: 1 / app("cos", x)),
    "csc": Function(1, lambda x: 1 / app("sin", x)),
    "coth": Function(1, lambda x: app("cosh", x) / app("sinh", x)),
    "sech": Function(1, lambda x: 1 / app("cosh", x)),
    "csch": Function(1, lambda x: 1 / app("sinh", x)),
}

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
    "digamma": "polygamma",
    "lambertw": "productlog",
    "expit": "logisticsigmoid",
    "sum": "summation nsum",
    "product": "prod",
    "integral": "integrate nintegrate int",
    **{f"a{name}": f"arc{name} ar{name}" for name in TRIGONOMETRIC},
}
# Keyed in lower case, since Mathematica's and SymPy's names differ from these only by capitals.
NAMES = {
    **{name.lower(): name for name in (*FUNCTIONS, *PLAIN_FUNCTIONS, "lg")},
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
