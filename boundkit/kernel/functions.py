"""The table of functions: the elementary rows, and those of `special.py`. See `row.Function`."""

from __future__ import annotations

from functools import partial

from flint import arb, arb_series

from boundkit.kernel.goals import Prop, defined, relate
from boundkit.kernel.intervals import NIL, Interval
from boundkit.kernel.row import (
    Domain,
    Function,
    Holds,
    cos,
    exp,
    log,
    positive,
    right_of_zero,
    sin,
    sqrt,
    where_positive,
)
from boundkit.kernel.special import SPECIAL
from boundkit.kernel.terms import ONE, OO, PI, ZERO, Term, app

__all__ = ["FUNCTIONS", "cos", "definition", "domain", "exp", "log", "sin", "sqrt"]


def _unit(u: Term, relation: str = ">") -> list[Prop]:
    return [Prop(relation, 1 - u), Prop(relation, 1 + u)]


def _logarithm(base: int) -> Function:
    return Function(
        lambda x: x.log_base(base),
        (lambda u: 1 / (u * log(base)),),
        domain=where_positive,
        smooth=positive,
        means=lambda u: log(u) / log(base),
        start=ZERO,
        root=ONE,
    )


def _floor_series(u: arb_series) -> arb_series:
    """A constant, on a ball that lies inside one step."""
    return arb_series([arb.nan() if u[0].contains_integer() else u[0].floor()], prec=u.prec)


def _sign_law(holds: Holds, u: Term) -> Term | None:
    if holds(Prop(">", u)):
        return ONE
    if holds(Prop(">", -u)):
        return -ONE
    if holds(Prop("=", u)):
        return ZERO
    return u / app("abs", u) if holds(Prop("!=", u)) else None


def _sign_image(x: Interval) -> Interval:
    def least(side: Interval) -> arb:
        if side.has(">"):
            return arb(1)
        return NIL if side.has(">=") else arb(-1)

    return Interval(least(x), -least(-x), x.avoids_zero)


ELEMENTARY = {
    "exp": Function(arb.exp, (exp,), series=arb_series.exp, ends=(ZERO, OO)),
    "log": Function(
        arb.log,
        (lambda u: 1 / u,),
        domain=where_positive,
        smooth=positive,
        series=right_of_zero(arb_series.log),
        start=ZERO,
        root=ONE,
    ),
    "log2": _logarithm(2),
    "log10": _logarithm(10),
    "sqrt": Function(
        arb.sqrt,
        (lambda u: 1 / (2 * sqrt(u)),),
        domain=lambda u: [[Prop(">=", u)]],
        smooth=positive,
        series=right_of_zero(arb_series.sqrt),
        means=lambda u: u ** (ONE / 2),
        start=ZERO,
        ends=(ZERO, OO),
        root=ZERO,
    ),
    "abs": Function(
        abs,
        (lambda u: u / app("abs", u),),
        smooth=lambda u: [Prop("!=", u)],
        shape="valley",
        ends=(OO, OO),
        image=abs,
    ),
    "sin": Function(arb.sin, (cos,), series=arb_series.sin, shape="wave", ends=None),
    "cos": Function(arb.cos, (lambda u: -sin(u),), series=arb_series.cos, shape="wave", ends=None),
    "tan": Function(
        arb.tan,
        (lambda u: 1 / cos(u) ** 2,),
        domain=lambda u: [[Prop("!=", cos(u))]],
        smooth=lambda u: [Prop("!=", cos(u))],
        series=arb_series.tan,
        means=lambda u: sin(u) / cos(u),
        shape="wave",
        ends=None,
    ),
    "asin": Function(
        arb.asin,
        (lambda u: 1 / sqrt(1 - u**2),),
        domain=lambda u: [_unit(u, ">=")],
        smooth=_unit,
        series=arb_series.asin,
        start=-ONE,
        ends=(-PI / 2, PI / 2),
        root=ZERO,
    ),
    "acos": Function(
        arb.acos,
        (lambda u: -1 / sqrt(1 - u**2),),
        domain=lambda u: [_unit(u, ">=")],
        smooth=_unit,
        series=arb_series.acos,
        means=lambda u: PI / 2 - app("asin", u),
        shape="falling",
        start=-ONE,
        ends=(PI, ZERO),
        root=ONE,
    ),
    "atan": Function(
        arb.atan,
        (lambda u: 1 / (1 + u**2),),
        series=arb_series.atan,
        ends=(-PI / 2, PI / 2),
        root=ZERO,
    ),
    "sinh": Function(
        arb.sinh, (partial(app, "cosh"),), means=lambda u: (exp(u) - exp(-u)) / 2, root=ZERO
    ),
    "cosh": Function(
        arb.cosh,
        (partial(app, "sinh"),),
        means=lambda u: (exp(u) + exp(-u)) / 2,
        shape="valley",
        ends=(OO, OO),
        turn=lambda: NIL,
    ),
    "tanh": Function(
        arb.tanh,
        (lambda u: 1 / app("cosh", u) ** 2,),
        means=lambda u: 1 - 2 / (exp(2 * u) + 1),
        ends=(-ONE, ONE),
        root=ZERO,
    ),
    "asinh": Function(
        arb.asinh,
        (lambda u: 1 / sqrt(1 + u**2),),
        means=lambda u: log(u + sqrt(1 + u**2)),
        root=ZERO,
    ),
    "acosh": Function(
        arb.acosh,
        (lambda u: 1 / sqrt(u**2 - 1),),
        domain=lambda u: [[Prop(">=", u - 1)]],
        smooth=lambda u: positive(u - 1),
        means=lambda u: log(u + sqrt(u**2 - 1)),
        start=ONE,
        ends=(ZERO, OO),
        root=ONE,
    ),
    "atanh": Function(
        arb.atanh,
        (lambda u: 1 / (1 - u**2),),
        domain=lambda u: [_unit(u)],
        smooth=_unit,
        means=lambda u: (log(1 + u) - log(1 - u)) / 2,
        start=-ONE,
        root=ZERO,
    ),
    "floor": Function(arb.floor, (None,), series=_floor_series, shape="stair"),
    "ceil": Function(arb.ceil, (None,), means=lambda u: -app("floor", -u), shape="stair"),
    "sign": Function(
        arb.sgn, (None,), law=_sign_law, shape="stair", ends=(-ONE, ONE), image=_sign_image
    ),
}
FUNCTIONS = ELEMENTARY | SPECIAL


def domain(term: Term) -> Domain:
    """Exactly when a term that is not a binder is defined, given that its arguments are."""
    op, args = term.op, term.args
    if op in FUNCTIONS:
        return FUNCTIONS[op].domain(*args)
    if op == "div":
        return [[Prop("!=", args[1])]]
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
