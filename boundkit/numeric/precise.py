"""Terms at one point, in exact rationals while they last and in Arb's balls after that."""

from __future__ import annotations

import math
import operator
from functools import lru_cache

from flint import arb, ctx, fmpq

from boundkit.kernel.functions import FUNCTIONS, domain
from boundkit.kernel.goals import Prop
from boundkit.kernel.ranges import arb_cost
from boundkit.kernel.terms import BINDERS, INFINITIES, OO, Term, substitute
from boundkit.kernel.work import metered_cache, spend
from boundkit.numeric.functions import numerics
from boundkit.numeric.numbers import Number, as_term, from_fraction, integer_in, middle
from boundkit.numeric.quadrature import estimate

EXACT_BITS = 12_000  # a longer rational becomes a ball
QUICK_BITS = 256  # up to this precision, a long sum is left to doubles
QUICK_WORK, FULL_WORK = 500, 40_000  # nodes visited in a sum that is added term by term
SERIES_TERMS, TAIL_MARGIN = 300, 1000  # the rest is taken to be within this times the next four
NOTHING = arb.nan()
FACTORIALS, LARGEST_FACTORIAL = ("gamma", "factorial"), 400  # they are exact up to here
ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
CONSTANTS = {"pi": arb.pi, "e": arb.const_e, "oo": arb.nan}
FEWEST_TERMS = 32  # a sum of fewer is always added term by term
LARGEST_BINOMIAL = 2_000  # a coefficient is exact below this row


class Undefined(Exception):
    """`term` has no value at the point."""

    def __init__(self, term: Term) -> None:
        self.term = term


def is_integer(value: Number) -> bool:
    return isinstance(value, fmpq) and value.q == 1


class PointValues:
    """The values of terms at a point. Use it under the precision at which it was made.

    With `snap`, a narrow ball around an integer is taken to be that integer. This is how an
    exact equality, or a pole, is noticed at an irrational point.
    """

    def __init__(self, values: dict[str, Number], *, snap: bool = False) -> None:
        self.values = values
        self.snap = snap
        self.known: dict[Term, Number] = {}

    def __call__(self, term: Term) -> Number:
        """The value, which is a ball of infinite width if nothing can be said."""
        value = self.known.get(term)
        if value is None:
            if term.op == "var":
                return self.values[term.name]
            if term.op == "num":
                return _number(term)
            value = self._compute(term) if term.free else _constant(term, ctx.prec, self.snap)
            self.known[term] = value
        return value

    def _compute(self, term: Term) -> Number:
        # A factorial is mostly exact, and `_function` charges for one that is not.
        spend(3 + arb_cost("mul" if term.op in FACTORIALS else term.op) / 2)
        value = self._apply(term)
        if isinstance(value, fmpq):
            return value if value.height_bits() < EXACT_BITS else arb(value)
        if value.is_exact() and (exact := middle(value)) is not None:
            return exact
        return self._snapped(term, value) if self.snap else value

    def _snapped(self, term: Term, value: arb) -> Number:
        # What is very large or very small could hide a difference, so it spoils the snapping.
        whole = integer_in(value) if value.rad() < arb(2) ** (-5 * ctx.prec // 8) else None
        operands = () if term.op in BINDERS else map(self, term.args)
        if any(map(_is_extreme, operands)):
            return NOTHING
        if whole is None:
            return value
        return NOTHING if numerics(term.op).saturates else whole

    def _apply(self, term: Term) -> Number:
        op = term.op
        if op in ARITHMETIC:
            return ARITHMETIC[op](self(term.args[0]), self(term.args[1]))
        if op in BINDERS:
            return self._binder(term)
        if not term.args:
            return CONSTANTS[op]()
        if op == "binomial":
            return _binomial(term, *map(self, term.args))
        if op in FUNCTIONS:
            return self._function(term)
        if op == "neg":
            return -self(term.args[0])
        a, b = map(self, term.args)
        if op == "div":
            if b == 0:
                raise Undefined(term)
            return a / b
        if op == "pow":
            return _power(term, a, b)
        if a <= b or b <= a:
            return a if (a <= b) == (op == "min") else b
        return getattr(arb(a), op)(arb(b))

    def _function(self, term: Term) -> Number:
        op, args = term.op, [*map(self, term.args)]
        if (exact := _exactly(op, args[0])) is not None:
            return exact
        if op in FACTORIALS:
            spend(arb_cost(op) / 2)
        value = (numerics(op).precise or FUNCTIONS[op].value)(*map(arb, args))
        if not value.is_finite() and all(any(map(self._fails, case)) for case in domain(term)):
            raise Undefined(term)
        return value

    def _fails(self, prop: Prop) -> bool:
        """Whether a condition of a domain is surely false."""
        value = self(prop.term)
        if prop.kind == "integer":
            return not (is_integer(value) or _may_be_integer(value))
        return bool({">": value <= 0, ">=": value < 0, "!=": value == 0}[prop.kind])

    def _binder(self, term: Term) -> Number:
        body, _, *limits = term.args
        ends: list[Number] = [t if t in INFINITIES else self(t) for t in limits]
        low, high = ends
        finite = [end for end in ends if not isinstance(end, Term)]
        if term.op == "integral":
            return fmpq(0) if len(finite) == 2 and low == high else self._estimated(term)
        if not all(map(is_integer, finite)):
            if any(not (is_integer(end) or _may_be_integer(end)) for end in finite):
                raise Undefined(term)
            return NOTHING
        work = QUICK_WORK if ctx.prec <= QUICK_BITS else FULL_WORK * 512 // max(ctx.prec, 512)
        if len(finite) == 2 and high - low < max(work // body.size, FEWEST_TERMS):
            return self._fold(term, int(low.p), int(high.p))
        rough = self._estimated(term)
        if high is OO and finite and term.op == "sum" and ctx.prec > QUICK_BITS:
            return self._fast_series(term, int(low.p), rough)
        return rough

    def _fold(self, term: Term, first: int, last: int) -> Number:
        body, index = term.args[:2]
        total: Number = fmpq(term.op == "product")
        for k in range(first, last + 1):
            try:
                item = PointValues({**self.values, index.name: fmpq(k)}, snap=self.snap)(body)
            except Undefined:
                raise Undefined(term) from None
            if self.snap and _is_extreme(item):
                return NOTHING
            total = total * item if term.op == "product" else total + item
            if isinstance(total, fmpq) and total.height_bits() > EXACT_BITS:
                total = arb(total)
        return total

    def _fast_series(self, term: Term, first: int, rough: arb) -> arb:
        """A series that converges at least geometrically, taken further than doubles go."""
        after = first + SERIES_TERMS
        tail = sum(abs(self._fold(term, k, k)) for k in range(after, after + 4))
        if self.snap or not TAIL_MARGIN**2 * arb(tail) < rough.rad():
            return rough
        total = self._fold(term, first, after - 1) + arb(0, 1) * TAIL_MARGIN * tail
        return total if rough.overlaps(total) else rough

    def _estimated(self, term: Term) -> arb:
        values = {name: middle(self.values[name]) for name in term.free}
        if any(value is None for value in values.values()):
            return NOTHING
        value, error = estimate(substitute(term, {n: as_term(v) for n, v in values.items()}))
        if value != value:
            raise Undefined(term)
        return arb(value, 4 * error + 1e-300)


def _number(term: Term) -> Number:
    value = _rational(term)
    return value if value.height_bits() < EXACT_BITS else arb(value)


@lru_cache(maxsize=4096)
def _rational(term: Term) -> fmpq:
    return from_fraction(term.value)


@metered_cache(maxsize=4096)
def _constant(term: Term, bits: int, snap: bool) -> Number:
    """`bits`, the working precision, is part of the cache's key."""
    return PointValues({}, snap=snap)._compute(term)


def _exactly(op: str, x: Number) -> Number | None:
    """The value of a function where it needs no rounding."""
    if op == "abs":
        return abs(x)
    if not isinstance(x, fmpq):
        return None
    if op in ("floor", "ceil"):
        return fmpq(x.floor() if op == "floor" else x.ceil())
    n = x - 1 if op == "gamma" else x
    if op in FACTORIALS and is_integer(n) and 0 <= n < LARGEST_FACTORIAL:
        return fmpq(math.factorial(int(n.p)))
    return None


def _is_extreme(value: Number) -> bool:
    large = arb(2) ** (ctx.prec // 8)
    return not (value == 0 or 1 / large < abs(value) < large)


def _may_be_integer(value: Number) -> bool:
    return isinstance(value, arb) and (not value.is_finite() or value.contains_integer())


def _power(term: Term, base: Number, exponent: Number) -> Number:
    if isinstance(base, arb) and not base.is_finite():
        return NOTHING
    if base == 0:
        if exponent < 0:
            raise Undefined(term)
        if exponent == 0:
            return fmpq(1)
        return fmpq(0) if exponent > 0 else NOTHING
    if not is_integer(exponent):
        if base < 0 and not _may_be_integer(exponent):
            raise Undefined(term)
        return arb(base) ** arb(exponent) if base > 0 else NOTHING
    n = int(exponent.p)
    if isinstance(base, fmpq) and abs(n) * base.height_bits() < EXACT_BITS:
        return base**n
    if base > 0 or base < 0:
        size = abs(arb(base)) ** arb(n)
        return -size if base < 0 and n % 2 else size
    if n == 0:
        return fmpq(1)
    return arb(0, 1) * base.abs_upper() ** arb(n) if n > 0 else NOTHING


def _binomial(term: Term, n: Number, k: Number) -> Number:
    if n < 0:
        raise Undefined(term)
    if any(is_integer(x) and x < 0 for x in (k, n - k)):
        return fmpq(0)
    if is_integer(n) and is_integer(k) and n < LARGEST_BINOMIAL:
        return fmpq(math.comb(int(n.p), int(k.p)))
    return arb(n + 1).gamma() * arb(k + 1).rgamma() * arb(n - k + 1).rgamma()
