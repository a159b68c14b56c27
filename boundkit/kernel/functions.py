"""The table of functions: each one's domain, shape, derivative and value. Add a row to add one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flint import acb, arb

from boundkit.kernel.goals import Prop, defined, relate
from boundkit.kernel.terms import MINUS_OO, ONE, OO, PI, POLYGAMMAS, ZERO, E, Term, app

Domain = list[list[Prop]]  # holds exactly when all the propositions of some entry do


@dataclass(frozen=True)
class Function:
    """A function of one variable. Unless it `jumps`, it is continuous on its domain."""

    value: Callable[[arb], arb]  # an enclosure; not finite outside the domain
    derivative: Callable[[Term], Term] | None
    domain: Callable[[Term], Domain] = lambda u: [[]]
    smooth: Callable[[Term], list[Prop]] = lambda u: []  # enough for it to be analytic near u
    # From `start` on, it is strictly "rising" or "falling" between the limits `ends`, or it falls
    # and then rises (a "valley"), or it is a "wave" or a "stair".
    shape: str = "rising"
    start: Term = MINUS_OO
    ends: tuple[Term, Term] | None = (MINUS_OO, OO)
    wider: bool = False  # the domain has points before `start`
    root: Term | None = None  # where a monotone function is 0, or where a valley turns
    means: Callable[[Term], Term] | None = None  # equal to it, and defined, on its domain

    @property
    def jumps(self) -> bool:
        return self.shape == "stair"


exp, log, sqrt, sin, cos = (partial(app, name) for name in ("exp", "log", "sqrt", "sin", "cos"))


def _positive(u: Term) -> list[Prop]:
    return [Prop(">", u)]


def _unit(u: Term, relation: str = ">") -> list[Prop]:
    return [Prop(relation, 1 - u), Prop(relation, 1 + u)]


def _off_poles(u: Term) -> Domain:
    return [_positive(u), [Prop("!=", u - app("floor", u))]]


def _logarithm(base: int) -> Function:
    return Function(
        lambda x: x.log_base(base), lambda u: 1 / (u * log(base)), lambda u: [_positive(u)],
        _positive, start=ZERO, root=ONE, means=lambda u: log(u) / log(base),
    )  # fmt: skip


def _polygamma(order: int) -> Function:
    return Function(
        lambda x: acb(x).polygamma(order).real if x > 0 and x.is_finite() else arb.nan(),
        partial(app, POLYGAMMAS[order]) if order < len(POLYGAMMAS) else None,
        lambda u: [_positive(u)], _positive, "falling" if order % 2 else "rising", ZERO,
        (OO if order % 2 else MINUS_OO, ZERO),
    )  # fmt: skip


# fmt: off
FUNCTIONS = {
    "exp": Function(arb.exp, exp, ends=(ZERO, OO)),
    "log": Function(arb.log, lambda u: 1 / u, lambda u: [_positive(u)], _positive, start=ZERO,
                    root=ONE),
    "log2": _logarithm(2),
    "log10": _logarithm(10),
    "sqrt": Function(arb.sqrt, lambda u: 1 / (2 * sqrt(u)), lambda u: [[Prop(">=", u)]], _positive,
                     start=ZERO, ends=(ZERO, OO), root=ZERO, means=lambda u: u ** (ONE / 2)),
    "abs": Function(abs, lambda u: u / app("abs", u), smooth=lambda u: [Prop("!=", u)],
                    shape="valley", ends=(OO, OO), root=ZERO),
    "sin": Function(arb.sin, cos, shape="wave", ends=None),
    "cos": Function(arb.cos, lambda u: -sin(u), shape="wave", ends=None),
    "tan": Function(arb.tan, lambda u: 1 / cos(u) ** 2, lambda u: [[Prop("!=", cos(u))]],
                    lambda u: [Prop("!=", cos(u))], "wave", ends=None,
                    means=lambda u: sin(u) / cos(u)),
    "asin": Function(arb.asin, lambda u: 1 / sqrt(1 - u**2), lambda u: [_unit(u, ">=")], _unit,
                     start=-ONE, ends=(-PI / 2, PI / 2), root=ZERO),
    "acos": Function(arb.acos, lambda u: -1 / sqrt(1 - u**2), lambda u: [_unit(u, ">=")], _unit,
                     "falling", -ONE, (PI, ZERO), root=ONE,
                     means=lambda u: PI / 2 - app("asin", u)),
    "atan": Function(arb.atan, lambda u: 1 / (1 + u**2), ends=(-PI / 2, PI / 2), root=ZERO),
    "sinh": Function(arb.sinh, partial(app, "cosh"), root=ZERO,
                     means=lambda u: (exp(u) - exp(-u)) / 2),
    "cosh": Function(arb.cosh, partial(app, "sinh"), shape="valley", ends=(OO, OO), root=ZERO,
                     means=lambda u: (exp(u) + exp(-u)) / 2),
    "tanh": Function(arb.tanh, lambda u: 1 / app("cosh", u) ** 2, ends=(-ONE, ONE), root=ZERO,
                     means=lambda u: 1 - 2 / (exp(2 * u) + 1)),
    "asinh": Function(arb.asinh, lambda u: 1 / sqrt(1 + u**2), root=ZERO,
                      means=lambda u: log(u + sqrt(1 + u**2))),
    "acosh": Function(arb.acosh, lambda u: 1 / sqrt(u**2 - 1), lambda u: [[Prop(">=", u - 1)]],
                      lambda u: _positive(u - 1), start=ONE, ends=(ZERO, OO), root=ONE,
                      means=lambda u: log(u + sqrt(u**2 - 1))),
    "atanh": Function(arb.atanh, lambda u: 1 / (1 - u**2), lambda u: [_unit(u)], _unit, start=-ONE,
                      root=ZERO, means=lambda u: (log(1 + u) - log(1 - u)) / 2),
    "erf": Function(arb.erf, lambda u: 2 * exp(-(u**2)) / sqrt(PI), ends=(-ONE, ONE), root=ZERO,
                    means=lambda u: 1 - app("erfc", u)),
    "erfc": Function(arb.erfc, lambda u: -2 * exp(-(u**2)) / sqrt(PI), shape="falling",
                     ends=(ONE + 1, ZERO)),
    "gamma": Function(arb.gamma, lambda u: app("gamma", u) * app("digamma", u), _off_poles,
                      _positive, "valley", ZERO, (OO, OO), wider=True),
    "factorial": Function(lambda x: (x + 1).gamma(),
                          lambda u: app("factorial", u) * app("digamma", u + 1),
                          lambda u: _off_poles(u + 1), lambda u: _positive(u + 1), "valley", -ONE,
                          (OO, OO), wider=True, means=lambda u: app("gamma", u + 1)),
    "loggamma": Function(arb.lgamma, partial(app, "digamma"), lambda u: [_positive(u)], _positive,
                         "valley", ZERO, (OO, OO)),
    "digamma": Function(arb.digamma, partial(app, POLYGAMMAS[0]), _off_poles, _positive,
                        start=ZERO, wider=True),
    **{name: _polygamma(order) for order, name in enumerate(POLYGAMMAS, 1)},
    "floor": Function(arb.floor, None, shape="stair"),
    "ceil": Function(arb.ceil, None, shape="stair", means=lambda u: -app("floor", -u)),
    "lambertw": Function(arb.lambertw, lambda u: 1 / (u + exp(app("lambertw", u))),
                         lambda u: [[Prop(">=", u + 1 / E)]], lambda u: _positive(u + 1 / E),
                         start=-1 / E, ends=(-ONE, OO), root=ZERO),
    "zeta": Function(arb.zeta, None, lambda u: [[Prop("!=", u - 1)]], lambda u: _positive(u - 1),
                     "falling", ONE, (OO, ONE), wider=True),
}
# fmt: on


def domain(term: Term) -> Domain:
    """Exactly when a term that is not a binder is defined, given that its arguments are."""
    op, args = term.op, term.args
    if op in FUNCTIONS:
        return FUNCTIONS[op].domain(args[0])
    if op == "div":
        return [[Prop("!=", args[1])]]
    if op == "binomial":
        return [[Prop(">=", args[0])]]
    if op == "pow":
        base, power = args
        if power.op == "num" and power.value.denominator == 1:
            return [[] if power.value >= 0 else [Prop("!=", base)]]
        whole, upward = Prop("integer", power), Prop(">=", power)
        return [
            [whole, upward],
            [relate(base, ">", ZERO)],
            [Prop(">=", base), upward],
            [whole, Prop("!=", base)],
        ]
    return [] if term is OO else [[]]


def definition(term: Term) -> Domain:
    """Exactly when a term that is not a binder is defined."""
    return [[*map(defined, term.args), *case] for case in domain(term)]
