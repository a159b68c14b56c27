"""Taylor coefficients of a term in one variable, enclosed by Arb's power series."""

from __future__ import annotations

import operator
from collections.abc import Callable

from flint import arb, arb_series, ctx

from boundkit.kernel.functions import FUNCTIONS, exp, log
from boundkit.kernel.intervals import Interval
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import BINDERS, Term
from boundkit.kernel.work import spend

MAX_ORDER = 40
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
MAX_POWER = 10_000  # a higher one is taken by logarithms


class _Rough(Exception):
    """The term is not known to be analytic on the ball."""


def coefficients(
    term: Term, x: Term, at: arb, order: int, constant: Callable[[Term], Interval]
) -> list[arb] | None:
    """Enclosures of f^(k)(t)/k! for k <= order and every t in the ball `at`, or None.

    f is analytic on the ball, and equals the term wherever that is defined. Arb shows this by
    giving finite coefficients at every node. `constant` encloses the subterms that lack x.
    """
    length, cost = order + 1, (3 + 0.7 * order) * (1 + ctx.prec / 256)
    done: dict[Term, arb_series] = {x: arb_series([at, 1], prec=length)}

    def series(t: Term) -> arb_series:
        if (found := done.get(t)) is None:
            spend(cost)
            found = expand(t) if x.name in t.free else arb_series([constant(t).ball()], prec=length)
            # Arb cuts a series short at ctx.cap without a word.
            if found.prec < length or not all(map(arb.is_finite, found.coeffs())):
                raise _Rough
            done[t] = found
        return found

    def sign(t: Term) -> int:
        head = series(t)[0]
        if not (head > 0 or head < 0):
            raise _Rough
        return 1 if head > 0 else -1

    def expand(t: Term) -> arb_series:
        if t.op in _ARITHMETIC:
            return _ARITHMETIC[t.op](*map(series, t.args))  # type: ignore[no-any-return]
        if t.op == "neg":
            return -series(t.args[0])
        if t.op == "abs":
            return series(t.args[0]) * sign(t.args[0])
        if t.op in FUNCTIONS:
            return function(t)
        if t.op in BINDERS:
            raise _Rough
        a, b = t.args
        if t.op == "div":
            sign(b)  # Arb would cancel a common zero
            return series(a) / series(b)
        if t.op in ("min", "max"):
            larger, smaller = (a, b) if sign(a - b) > 0 else (b, a)
            return series(larger if t.op == "max" else smaller)
        return power(a, b)

    def power(base: Term, exponent: Term) -> arb_series:
        value = rational(exponent)
        if value is None or value.denominator != 1 or abs(n := value.numerator) > MAX_POWER:
            return series(exp(exponent * log(base)))
        if n < 0:
            return series(1 / base ** (-n))
        half = series(base ** (n // 2)) if n > 1 else series(base) * 0 + 1
        return half * half * series(base) if n % 2 else half * half

    def function(t: Term) -> arb_series:
        f, (*others, last) = FUNCTIONS[t.op], t.args
        if f.series and not any(x.name in other.free for other in others):
            return f.series(*(constant(other).ball() for other in others), series(last))
        if f.means:
            return series(f.means(*t.args))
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
