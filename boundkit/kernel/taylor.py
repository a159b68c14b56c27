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


class _Expander:
    """The series in x of a term and its parts, on one ball."""

    def __init__(self, x: Term, at: arb, order: int, constant: Callable[[Term], Interval]) -> None:
        self.x, self.constant, self.length = x, constant, order + 1
        self.cost = (3 + 0.7 * order) * (1 + ctx.prec / 256)
        self.done: dict[Term, arb_series] = {x: arb_series([at, 1], prec=self.length)}

    def series(self, t: Term) -> arb_series:
        if (found := self.done.get(t)) is None:
            spend(self.cost)
            if self.x.name in t.free:
                found = self.expand(t)
            else:
                found = arb_series([self.constant(t).ball()], prec=self.length)
            # Arb cuts a series short at ctx.cap without a word.
            if found.prec < self.length or not all(map(arb.is_finite, found.coeffs())):
                raise _Rough
            self.done[t] = found
        return found

    def sign(self, t: Term) -> int:
        head = self.series(t)[0]
        if not (head > 0 or head < 0):
            raise _Rough
        return 1 if head > 0 else -1

    def expand(self, t: Term) -> arb_series:
        if t.op in _ARITHMETIC:
            return _ARITHMETIC[t.op](*map(self.series, t.args))  # type: ignore[no-any-return]
        if t.op == "neg":
            return -self.series(t.args[0])
        if t.op == "abs":
            return self.series(t.args[0]) * self.sign(t.args[0])
        if t.op in FUNCTIONS:
            return self.function(t)
        if t.op in BINDERS:
            raise _Rough
        a, b = t.args
        if t.op == "div":
            self.sign(b)  # Arb would cancel a common zero
            return self.series(a) / self.series(b)
        if t.op in ("min", "max"):
            larger, smaller = (a, b) if self.sign(a - b) > 0 else (b, a)
            return self.series(larger if t.op == "max" else smaller)
        return self.power(a, b)

    def power(self, base: Term, exponent: Term) -> arb_series:
        value = rational(exponent)
        if value is None or value.denominator != 1 or abs(n := value.numerator) > MAX_POWER:
            return self.series(exp(exponent * log(base)))
        if n < 0:
            return self.series(1 / base ** (-n))
        half = self.series(base ** (n // 2)) if n > 1 else self.series(base) * 0 + 1
        return half * half * self.series(base) if n % 2 else half * half

    def function(self, t: Term) -> arb_series:
        f, (*others, last) = FUNCTIONS[t.op], t.args
        if f.series and not any(self.x.name in other.free for other in others):
            return f.series(*(self.constant(other).ball() for other in others), self.series(last))
        if f.means:
            return self.series(f.means(*t.args))
        raise _Rough


def coefficients(
    term: Term, x: Term, at: arb, order: int, constant: Callable[[Term], Interval]
) -> list[arb] | None:
    """Enclosures of f^(k)(t)/k! for k <= order and every t in the ball `at`, or None.

    f is analytic on the ball, and equals the term wherever that is defined. Arb shows this by
    giving finite coefficients at every node. `constant` encloses the subterms that lack x.
    """
    expander = _Expander(x, at, order, constant)
    ctx.cap = max(ctx.cap, MAX_ORDER + 1)
    try:
        result = expander.series(term)
    except (_Rough, ValueError, ZeroDivisionError):
        return None
    return [result[k] for k in range(order + 1)]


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
