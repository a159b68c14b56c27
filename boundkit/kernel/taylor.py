"""Taylor coefficients of a term in one variable, enclosed by Arb's power series."""

from __future__ import annotations

import operator
from collections.abc import Callable

from flint import arb, arb_series, ctx

from boundkit.kernel.functions import FUNCTIONS, exp, log
from boundkit.kernel.intervals import Interval
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import Term
from boundkit.kernel.work import (
    spend,
)

MAX_ORDER = 40
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_SERIES = {
    **{name: name for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan")},
    **{name: name for name in ("erf", "erfc", "gamma", "lambertw", "zeta")},
    "loggamma": "lgamma",
}


class _Rough(Exception):
    """The term is not known to be analytic on the ball."""


def coefficients(
    term: Term, x: Term, at: arb, order: int, constant: Callable[[Term], Interval]
) -> list[arb] | None:
    """Enclosures of f^(k)(t)/k! for k <= order and every t in the ball `at`, or None.

    f is analytic on the ball, and equals the term wherever that is defined. Arb shows this by
    giving finite coefficients at every node. `constant` encloses the subterms that lack x.
    """
    length = order + 1
    done: dict[Term, arb_series] = {x: arb_series([at, 1], prec=length)}

    def series(t: Term) -> arb_series:
        if t not in done:
            spend((5 + order) * (1 + ctx.prec / 256))
            free = x.name in t.free
            done[t] = expand(t) if free else arb_series([constant(t).ball()], prec=length)
            # Arb cuts a series short at ctx.cap without a word.
            if done[t].prec < length or not all(c.is_finite() for c in done[t].coeffs()):
                raise _Rough
        return done[t]

    def sign(t: Term) -> int:
        head = series(t)[0]
        if not (head > 0 or head < 0):
            raise _Rough
        return 1 if head > 0 else -1

    def expand(t: Term) -> arb_series:
        op, a, b = t.op, t.args[0], t.args[-1]
        if op in _ARITHMETIC:
            return _ARITHMETIC[op](series(a), series(b))  # type: ignore[no-any-return]
        if op == "neg":
            return -series(a)
        if op == "div":
            sign(b)  # Arb would cancel a common zero
            return series(a) / series(b)
        if op == "abs":
            return series(a) * sign(a)
        if op in ("min", "max"):
            return series(a if (sign(a - b) > 0) == (op == "max") else b)
        if op == "pow":
            power = rational(b)
            if power is None or power.denominator != 1 or abs(power) > 10_000:
                return series(exp(b * log(a)))
            if power < 0:
                return series(1 / a ** (-power))
            half = series(a ** (power // 2)) if power > 1 else series(a) * 0 + 1
            return half * half * series(a) if power % 2 else half * half
        if op in ("log", "sqrt", "loggamma") and sign(a) < 0:
            raise _Rough
        if op in _SERIES:
            return getattr(series(a), _SERIES[op])()  # type: ignore[no-any-return]
        if op in FUNCTIONS and (means := FUNCTIONS[op].means):
            return series(means(a))
        raise _Rough

    ctx.cap = max(ctx.cap, MAX_ORDER + 1)
    try:
        result = series(term)
    except (_Rough, ValueError, ZeroDivisionError):
        return None
    return [result[k] for k in range(length)]


def expansion(
    term: Term, x: Term, piece: Interval, order: int, constant: Callable[[Term], Interval]
) -> tuple[arb, list[arb]] | None:
    """(m, c): on the piece, the term lies in the sum of c[k]*(x - m)^k, by Lagrange's remainder."""
    if not (piece.bounded and 0 < order <= MAX_ORDER):
        return None
    middle = min(max(((piece.lo + piece.hi) / 2).mid(), piece.lo), piece.hi)
    wide = coefficients(term, x, piece.ball(), order, constant)
    narrow = wide and coefficients(term, x, middle, order - 1, constant)
    return (middle, [*narrow, wide[order]]) if wide and narrow else None
