"""Rows for the special functions. DLMF is NIST's Digital Library of Mathematical Functions."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial

from flint import acb, arb, arb_series, fmpq

from boundkit.kernel.goals import Prop
from boundkit.kernel.intervals import INF, NIL, WHOLE, Interval, down, up
from boundkit.kernel.linear import linear, rational
from boundkit.kernel.row import (
    Domain,
    Function,
    Holds,
    exp,
    positive,
    right_of_zero,
    sqrt,
    where_positive,
)
from boundkit.kernel.terms import MINUS_OO, ONE, OO, PI, POLYGAMMAS, ZERO, E, Term, app, num

MAX_SHIFT = 24  # steps of a recurrence that a normal form takes
MAX_EVEN_ZETA = 40  # the last of Euler's values that a normal form uses
MAX_ORDER = 1_000  # of a polygamma function that is evaluated
MAX_PARAMETER = 10**10  # of an incomplete gamma function; beyond it Arb is slow, and gives no digit
INCOMPLETE_COST = 400
LEFTMOST = -10_000  # Arb takes a step for each pole that it passes
GAMMA_TURN = "1.461632144968362341 +/- 1e-18"  # where gamma is least, right of 0
HALF = Fraction(1, 2)

gamma, digamma, factorial, erfc = (
    partial(app, name) for name in ("gamma", "digamma", "factorial", "erfc")
)


def _off_poles(u: Term) -> Domain:
    return [positive(u), [Prop("!=", u - app("floor", u))]]


def _constant_term(u: Term) -> Fraction:
    return linear(u)[1]


def _falling(least: arb, most: arb) -> Interval:
    """The image of a positive function that falls in each argument, from its values at two corners
    of the box. Its domain must hold every point beyond one that it holds."""
    return Interval(max(down(least), NIL), up(most), nonzero=True)


# The gamma function and its relatives.


def _binomial(n: arb, k: arb) -> arb:
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma() if n >= 0 else arb.nan()


def _beta(a: arb, b: arb) -> arb:
    if not (a > 0 and b > 0):
        return arb.nan()
    return (a.lgamma() + b.lgamma() - (a + b).lgamma()).exp()


def _harmonic(x: arb) -> arb:
    return (x + 1).digamma() + arb.const_euler() if x > -1 else arb.nan()


def _polygamma(n: arb, x: arb) -> arb:
    if not (n.is_integer() and 0 <= n <= MAX_ORDER and x.is_finite() and x > LEFTMOST):
        return arb.nan()
    return acb(x).polygamma(acb(n)).real


def _polygamma_series(n: arb, u: arb_series) -> arb_series:
    """That of loggamma at the same point, differentiated n + 1 times."""
    if not (n.is_integer() and 0 <= n <= MAX_ORDER):
        raise ValueError("the order is not known")
    count = int(float(n)) + 1
    outer = arb_series([u[0], 1], prec=u.prec + count).lgamma()
    for _ in range(count):
        outer = outer.derivative()
    return outer(arb_series([0, *u.coeffs()[1:]], prec=u.prec))


def _polygamma_image(n: Interval, x: Interval) -> Interval:
    """Right of 0, each order is monotone; from the first on, it tends to 0 with one sign."""
    order = n.integer()
    if not order or not x.lo >= NIL:
        return WHOLE if order is None else Interval.around(_polygamma(n.lo, x.ball()))
    sign = 1 if order % 2 else -1
    size = _falling(sign * _polygamma(n.lo, x.hi), sign * _polygamma(n.lo, x.lo))
    return size if sign > 0 else -size


def _polygamma_law(holds: Holds, n: Term, u: Term) -> Term | None:
    """The values at 1 and 1/2, and the recurrence: DLMF 5.15.2, 5.15.3 and 5.15.5."""
    order, point = rational(n), rational(u)
    if order == 0:
        return digamma(u)
    if order is not None and point in (1, HALF):
        at_one = (-ONE) ** (n + 1) * factorial(n) * app("zeta", n + 1)
        return at_one if point == 1 else (num(2) ** (n + 1) - 1) * at_one
    if 1 <= _constant_term(u) <= MAX_SHIFT and holds(Prop(">", u - 1)):
        return app("polygamma", n, u - 1) + (-ONE) ** n * factorial(n) / (u - 1) ** (n + 1)
    if order is not None and order in range(1, len(POLYGAMMAS) + 1) and holds(Prop(">", u)):
        return app(POLYGAMMAS[int(order) - 1], u)
    return None


def _polygamma_of_order(order: int) -> Function:
    """One of the first derivatives of digamma, right of 0."""
    if order < len(POLYGAMMAS):
        derivative = partial(app, POLYGAMMAS[order])
    else:
        derivative = partial(app, "polygamma", order + 1)
    return Function(
        lambda x: _polygamma(arb(order), x) if x > 0 else arb.nan(),
        (derivative,),
        domain=where_positive,
        smooth=positive,
        series=right_of_zero(partial(_polygamma_series, arb(order))),
        shape="falling" if order % 2 else "rising",
        start=ZERO,
        ends=(OO if order % 2 else MINUS_OO, ZERO),
    )


# Incomplete gamma functions and exponential integrals.


def _is_practical(parameter: arb, x: arb) -> bool:
    return abs(parameter) < MAX_PARAMETER and x.is_finite()


def _upper(a: arb, x: arb) -> arb:
    inside = x > 0 or (x >= 0 and a > 0)
    return x.gamma_upper(a) if inside and _is_practical(a, x) else arb.nan()


def _lower(a: arb, x: arb) -> arb:
    inside = x >= 0 and a > 0
    return x.gamma_lower(a) if inside and _is_practical(a, x) else arb.nan()


def _lower_image(a: Interval, x: Interval) -> Interval:
    """It rises in x from 0 to gamma(a)."""
    whole = a.ball().gamma() if a.lo > 0 else INF
    most = min(up(_lower(a.ball(), x.hi)), up(whole))
    return Interval(max(down(_lower(a.ball(), x.lo)), NIL), most, x.avoids_zero)


def _upper_law(holds: Holds, a: Term, x: Term) -> Term | None:
    """Special values, and the recurrence in a: DLMF 8.4.4 to 8.4.6 and 8.8.2.

    If x is 0 then a > 0, so that x^a is defined wherever the function is.
    """
    if x is ZERO:
        return gamma(a)
    if a is ZERO:
        return app("E1", x)
    if a is ONE:
        return exp(-x)
    if rational(a) == HALF:
        return sqrt(PI) * erfc(sqrt(x))
    offset = _constant_term(a)
    if 1 <= offset <= MAX_SHIFT and (holds(Prop(">", x)) or holds(Prop(">", a - 1))):
        return (a - 1) * app("uppergamma", a - 1, x) + x ** (a - 1) * exp(-x)
    if -MAX_SHIFT <= offset < 0 and holds(Prop("!=", a)):
        return (app("uppergamma", a + 1, x) - x**a * exp(-x)) / a
    return None


def _expint(n: arb, x: arb) -> arb:
    inside = x > 0 or (x >= 0 and n > 1)
    return x.expint(n) if inside and _is_practical(n, x) else arb.nan()


def _expint_law(holds: Holds, n: Term, x: Term) -> Term | None:
    """DLMF 8.19.1 and 8.19.6."""
    if x is ZERO:
        return 1 / (n - 1)
    return x ** (n - 1) * app("uppergamma", 1 - n, x) if holds(Prop(">", x)) else None


def _ei_law(holds: Holds, u: Term) -> Term | None:
    """DLMF 6.2.6."""
    return -app("E1", -u) if holds(Prop(">", -u)) else None


def _zeta_law(holds: Holds, u: Term) -> Term | None:
    """Euler's values at the even integers: DLMF 25.6.2."""
    value = rational(u)
    if value is None or value not in range(2, MAX_EVEN_ZETA + 1, 2):
        return None
    s = int(value)
    bernoulli = abs(fmpq.bernoulli(s))
    return PI**s * Fraction(2**s * int(bernoulli.p), 2 * math.factorial(s) * int(bernoulli.q))


SPECIAL = {
    "erf": Function(
        arb.erf,
        (lambda u: 2 * exp(-(u**2)) / sqrt(PI),),
        series=arb_series.erf,
        means=lambda u: 1 - erfc(u),
        ends=(-ONE, ONE),
        root=ZERO,
    ),
    "erfc": Function(
        arb.erfc,
        (lambda u: -2 * exp(-(u**2)) / sqrt(PI),),
        series=arb_series.erfc,
        shape="falling",
        ends=(ONE + 1, ZERO),
    ),
    "normcdf": Function(
        lambda x: (-x / arb(2).sqrt()).erfc() / 2,
        (lambda u: exp(-(u**2) / 2) / sqrt(2 * PI),),
        means=lambda u: erfc(-u / sqrt(2)) / 2,
        ends=(ZERO, ONE),
    ),
    "gamma": Function(
        arb.gamma,
        (lambda u: gamma(u) * digamma(u),),
        domain=_off_poles,
        smooth=positive,
        series=arb_series.gamma,
        shape="valley",
        start=ZERO,
        ends=(OO, OO),
        wider=True,
        turn=lambda: arb(GAMMA_TURN),
    ),
    "factorial": Function(
        lambda x: (x + 1).gamma(),
        (lambda u: factorial(u) * digamma(u + 1),),
        domain=lambda u: _off_poles(u + 1),
        smooth=lambda u: positive(u + 1),
        means=lambda u: gamma(u + 1),
        shape="valley",
        start=-ONE,
        ends=(OO, OO),
        wider=True,
        turn=lambda: arb(GAMMA_TURN) - 1,
    ),
    "loggamma": Function(
        arb.lgamma,
        (digamma,),
        domain=where_positive,
        smooth=positive,
        series=right_of_zero(arb_series.lgamma),
        shape="valley",
        start=ZERO,
        ends=(OO, OO),
        turn=lambda: arb(GAMMA_TURN),
    ),
    "digamma": Function(
        arb.digamma,
        (partial(app, POLYGAMMAS[0]),),
        domain=_off_poles,
        smooth=positive,
        series=right_of_zero(partial(_polygamma_series, NIL)),
        start=ZERO,
        wider=True,
    ),
    **{name: _polygamma_of_order(order) for order, name in enumerate(POLYGAMMAS, 1)},
    "polygamma": Function(
        _polygamma,
        (None, lambda n, u: app("polygamma", n + 1, u)),
        domain=lambda n, u: [[Prop("integer", n), Prop(">=", n), *case] for case in _off_poles(u)],
        smooth=lambda n, u: positive(u),
        order=True,
        series=right_of_zero(_polygamma_series),
        law=_polygamma_law,
        shape="surface",
        ends=None,
        image=_polygamma_image,
    ),
    "harmonic": Function(
        _harmonic,
        (lambda u: app(POLYGAMMAS[0], u + 1),),
        domain=lambda u: where_positive(u + 1),
        smooth=lambda u: positive(u + 1),
        means=lambda u: digamma(u + 1) - digamma(1),
        start=-ONE,
        root=ZERO,
    ),
    "binomial": Function(
        _binomial,
        (
            lambda n, k: app("binomial", n, k) * (digamma(n + 1) - digamma(n - k + 1)),
            lambda n, k: app("binomial", n, k) * (digamma(n - k + 1) - digamma(k + 1)),
        ),
        domain=lambda n, k: [[Prop(">=", n)]],
        smooth=lambda n, k: positive(n, k + 1, n - k + 1),
        shape="surface",
        ends=None,
    ),
    "beta": Function(
        _beta,
        (
            lambda a, b: app("beta", a, b) * (digamma(a) - digamma(a + b)),
            lambda a, b: app("beta", a, b) * (digamma(b) - digamma(a + b)),
        ),
        domain=where_positive,
        smooth=positive,
        means=lambda a, b: gamma(a) * gamma(b) / gamma(a + b),
        shape="surface",
        ends=None,
        image=lambda a, b: _falling(_beta(a.hi, b.hi), _beta(a.lo, b.lo)),
    ),
    "uppergamma": Function(
        _upper,
        (None, lambda a, x: -(x ** (a - 1)) * exp(-x)),
        domain=lambda a, x: [positive(x), [Prop(">=", x), Prop(">", a)]],
        smooth=lambda a, x: positive(x),
        series=right_of_zero(arb_series.gamma_upper),
        law=_upper_law,
        shape="surface",
        ends=None,
        image=lambda a, x: _falling(_upper(a.ball(), x.hi), _upper(a.ball(), x.lo)),
        fades=True,
        cost=INCOMPLETE_COST,
    ),
    "lowergamma": Function(
        _lower,
        (None, lambda a, x: x ** (a - 1) * exp(-x)),
        domain=lambda a, x: [[Prop(">=", x), Prop(">", a)]],
        smooth=positive,
        means=lambda a, x: gamma(a) - app("uppergamma", a, x),
        shape="surface",
        ends=None,
        image=_lower_image,
        cost=INCOMPLETE_COST,
    ),
    "E1": Function(
        partial(_expint, arb(1)),
        (lambda u: -exp(-u) / u,),
        domain=where_positive,
        smooth=positive,
        series=right_of_zero(lambda u: -(-u).ei()),
        shape="falling",
        start=ZERO,
        ends=(OO, ZERO),
    ),
    "Ei": Function(
        arb.ei,
        (lambda u: exp(u) / u,),
        domain=lambda u: [[Prop("!=", u)]],
        smooth=lambda u: [Prop("!=", u)],
        series=arb_series.ei,
        law=_ei_law,
        start=ZERO,
        wider=True,
    ),
    "expint": Function(
        _expint,
        (None, lambda n, x: -app("expint", n - 1, x)),
        domain=lambda n, x: [positive(x), [Prop(">=", x), Prop(">", n - 1)]],
        smooth=lambda n, x: positive(x),
        series=right_of_zero(
            lambda n, u: (u.log() * (n - 1)).exp() * arb_series.gamma_upper(1 - n, u)
        ),
        law=_expint_law,
        shape="surface",
        ends=None,
        image=lambda n, x: _falling(_expint(n.hi, x.hi), _expint(n.lo, x.lo)),
        fades=True,
        cost=INCOMPLETE_COST,
    ),
    "lambertw": Function(
        arb.lambertw,
        (lambda u: 1 / (u + exp(app("lambertw", u))),),
        domain=lambda u: [[Prop(">=", u + 1 / E)]],
        smooth=lambda u: positive(u + 1 / E),
        series=arb_series.lambertw,
        law=lambda holds, u: ZERO if u is ZERO else None,
        start=-1 / E,
        ends=(-ONE, OO),
        root=ZERO,
    ),
    "zeta": Function(
        arb.zeta,
        (None,),
        domain=lambda u: [[Prop("!=", u - 1)]],
        smooth=lambda u: positive(u - 1),
        series=arb_series.zeta,
        law=_zeta_law,
        shape="falling",
        start=ONE,
        ends=(OO, ONE),
        wider=True,
    ),
}
