"""The range of a term over a box: it encloses the values at the points where it is defined."""

from __future__ import annotations

import heapq
import operator
from collections.abc import Mapping
from fractions import Fraction

from flint import arb, ctx

from boundkit.kernel.functions import FUNCTIONS, exp, log
from boundkit.kernel.intervals import (
    INF,
    MINUS_INF,
    NIL,
    NONNEGATIVE,
    ORIGIN,
    UNIT,
    WHOLE,
    Interval,
    ball,
    down,
    exactly,
    up,
)
from boundkit.kernel.linear import rational
from boundkit.kernel.special import SPECIAL
from boundkit.kernel.taylor import expansion
from boundkit.kernel.terms import BINDERS, INFINITIES, MINUS_OO, OO, ZERO, Term, app, var
from boundkit.kernel.work import metered_cache, spend

_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_ARITHMETIC["div"] = operator.truediv
_CONSTANTS = {"pi": arb.pi, "e": arb.const_e}
_HUGE = arb(2**60)  # Arb gives up on exp beyond this
FEW_TERMS, MAX_TERMS = 40, 2_000_000  # of a sum that is added up: as a rule, and if `thorough`
MAX_PIECES, MAX_MODEL_ORDER, MAX_QUADRATURE_BITS = 20_000, 30, 900  # of an integral


def arb_cost(op: str) -> float:
    """The work of one operation on balls, at the working precision."""
    words = ctx.prec / 1024
    if op in SPECIAL:
        return 40 + (1_500 if op == "zeta" else 150) * words**2
    return 15 + 12 * words**1.5 if op in FUNCTIONS or op == "pow" else 6 + 2 * words


class Ranges:
    """Ranges over one box, remembered. With `thorough`, long sums and integrals are worked out."""

    def __init__(self, box: Mapping[str, Interval], *, thorough: bool = False) -> None:
        self.box, self.thorough = box, thorough
        self.known: dict[Term, Interval] = {}

    def __call__(self, term: Term) -> Interval:
        if (result := self.known.get(term)) is None:
            result = self.known[term] = self.compute(term)
        return result

    def compute(self, term: Term) -> Interval:
        if term.free:
            return self.evaluate(term)
        return _constant(term, self.thorough)

    def evaluate(self, term: Term) -> Interval:
        op, args = term.op, term.args
        if op == "var":
            return self.box.get(term.name, WHOLE)
        if op in _ARITHMETIC:
            spend(7 + ctx.prec / 512)
            return _ARITHMETIC[op](self(args[0]), self(args[1]))  # type: ignore[no-any-return]
        spend(arb_cost(op))
        if op == "neg":
            return -self(args[0])
        if op == "binomial":  # its range depends on how the arguments are related
            return self._binomial(*args)
        if op in FUNCTIONS:
            return image(op, *map(self, args))
        if op == "pow":
            return _power(self(args[0]), self(args[1]))
        if op == "max":
            return _greater(self(args[0]), self(args[1]))
        if op == "min":
            return -_greater(-self(args[0]), -self(args[1]))
        if op in BINDERS:
            return self._binder(term)
        return Interval.around(_CONSTANTS[op]()) if op in _CONSTANTS else WHOLE

    def _binomial(self, n: Term, k: Term) -> Interval:
        if self(k + 1).has(">") and self(n - k + 1).has(">"):
            return self(app("factorial", n) / (app("factorial", k) * app("factorial", n - k)))
        top, left, right = (self(t + 1).ball() for t in (n, k, n - k))
        return Interval.around(top.gamma() * left.rgamma() * right.rgamma())

    def _inside(self, binder: Term, piece: Interval) -> Ranges:
        box = {name: self(var(name)) for name in binder.free}
        return Ranges(box | {binder.args[1].name: piece}, thorough=self.thorough)

    def _binder(self, binder: Term) -> Interval:
        body, _, *limits = binder.args
        low, high = (WHOLE if t in INFINITIES else self(t) for t in limits)
        first, last = low.integer(), high.integer()
        most = MAX_TERMS if self.thorough else FEW_TERMS
        if binder.op != "integral" and first is not None and last is not None:
            total = ORIGIN if binder.op == "sum" else UNIT
            if last - first < most:
                for k in range(first, last + 1):
                    spend(10)
                    value = self._inside(binder, Interval(arb(k), arb(k)))(body)
                    total = total + value if binder.op == "sum" else total * value
                return total
        if binder.op == "integral" and self.thorough and low.bounded and high.bounded:
            if low.hi <= high.lo:
                return self._integral(binder, low, high)
            if high.hi <= low.lo:
                return -self._integral(binder, high, low)
        # The mean of the body, times the length of the range.
        if limits[0] is MINUS_OO or limits[1] is OO:
            lo = MINUS_INF if limits[0] is MINUS_OO else low.lo
            span, length = Interval(lo, INF if limits[1] is OO else high.hi), NONNEGATIVE
        else:
            span, length = low.join(high), high - low
        mean = self._inside(binder, span)(body)
        if binder.op == "product":
            return NONNEGATIVE if mean.has(">=") else WHOLE
        if binder.op == "sum":
            length = Interval(NIL, max((length + UNIT).hi, NIL))
        return Interval(mean.lo, mean.hi) * length

    def _integral(self, binder: Term, low: Interval, high: Interval) -> Interval:
        """Taylor models on pieces, the widest halved until half the working digits are known."""
        body, x = binder.args[:2]

        def over(lo: arb, hi: arb) -> tuple[float, arb, arb, Interval]:
            spend(60)
            piece = Interval(lo, hi)
            inside = self._inside(binder, piece)
            mean = inside(body)
            area = Interval(mean.lo, mean.hi) * Interval.around(hi - lo)
            # An even order keeps the remainder's weight of one sign.
            order = min(2 * (ctx.prec // 16) + 4, MAX_MODEL_ORDER)
            if model := expansion(body, x, piece, order, inside):
                left, right = lo - model[0], hi - model[0]
                parts = (c * (right**k - left**k) / k for k, c in enumerate(model[1], 1))
                area = area.meet(Interval.around(sum(parts, NIL)))
            return -float(area.hi - area.lo), lo, hi, area

        pieces = [over(low.hi, high.lo)] if low.hi < high.lo else []
        while 0 < len(pieces) < MAX_PIECES:
            size = sum(float(abs(piece[3]).lo) for piece in pieces)
            width = -sum(piece[0] for piece in pieces)
            if width <= size * 2.0 ** -min(ctx.prec // 2, MAX_QUADRATURE_BITS):
                break
            _, lo, hi, _ = pieces[0]
            if not lo < ((lo + hi) / 2).mid() < hi or hi - lo < (high.lo - low.hi) / 2**ctx.prec:
                break
            for _ in range(len(pieces) // 8 + 1):
                _, lo, hi, _ = pieces[0]
                if lo < (middle := ((lo + hi) / 2).mid()) < hi:
                    heapq.heapreplace(pieces, over(lo, middle))
                    heapq.heappush(pieces, over(middle, hi))
        total = sum((piece[3] for piece in pieces), ORIGIN)
        for end in (low, high):  # the slivers between the true limits and the exact ones
            mean = self._inside(binder, end)(body)
            total += Interval(mean.lo, mean.hi) * Interval(NIL, up(end.hi - end.lo))
        return total


def _constant(term: Term, thorough: bool) -> Interval:
    if (value := rational(term)) is not None:
        return exactly(value)
    return _irrational(term, thorough, ctx.prec)


@metered_cache(maxsize=50_000)
def _irrational(term: Term, thorough: bool, bits: int) -> Interval:
    """`bits`, the working precision, is part of the cache's key."""
    return Ranges({}, thorough=thorough).evaluate(term)


def _end(term: Term) -> Interval:
    return WHOLE if term in INFINITIES else _constant(term, False)


def _greater(a: Interval, b: Interval) -> Interval:
    nonzero = a.has(">") or b.has(">") or ((-a).has(">") and (-b).has(">"))
    return Interval(max(a.lo, b.lo), max(a.hi, b.hi), nonzero)


def image(name: str, *args: Interval) -> Interval:
    """The values of a function of the table on intervals."""
    f = FUNCTIONS[name]
    if f.image:
        return f.image(*args)
    (x,) = args
    if f.shape == "wave":
        return _wave(name, x)
    if f.wider and not x.lo >= _end(f.start).hi:
        return Interval.around(f.value(x.ball()))
    at_lo, at_hi = (f.value(end) if end.is_finite() else arb.nan() for end in (x.lo, x.hi))
    if name == "exp":  # far out, a nearer point serves as well
        at_lo, at_hi = (at_lo if x.lo < _HUGE else _HUGE.exp()), max(x.hi, -_HUGE).exp()
    if f.turn:
        turn = f.turn()
        lowest = down(f.value(turn))
        if x.lo >= turn:
            lowest = max(lowest, down(at_lo))
        elif x.hi <= turn:
            lowest = max(lowest, down(at_hi))
        return Interval(lowest, max(up(at_lo), up(at_hi)))
    assert f.ends is not None
    first, last = map(_end, f.ends)
    if f.shape == "falling":
        at_lo, at_hi, first, last = at_hi, at_lo, last, first
    # Outside the domain Arb's value is not finite, and the end of the range takes its place.
    result = Interval(max(down(at_lo), first.lo), min(up(at_hi), last.hi))
    if f.root is not None:
        side = sign_of(x if f.root is ZERO else x - _end(f.root))
        result = result.meet(side if f.shape == "rising" else -side)
    elif not f.jumps and (first.has(">=") or (-last).has(">=")):
        result.nonzero = True  # with no root, it does not reach an end at 0
    return WHOLE if result.empty else result


def sign_of(x: Interval) -> Interval:
    """All the numbers with a sign that occurs in x."""
    return Interval(NIL if x.lo >= NIL else MINUS_INF, NIL if x.hi <= NIL else INF, x.avoids_zero)


def _wave(name: str, x: Interval) -> Interval:
    value = FUNCTIONS[name].value
    result = WHOLE if name == "tan" else Interval(arb(-1), arb(1))
    if x.bounded:
        # Extremes and poles lie where this count of half turns is an integer. One at 0 counts
        # even if 0 itself is left out, since the points beside it are not.
        turns = Interval(x.lo, x.hi) / Interval.around(arb.pi())
        if name != "cos":
            turns -= Interval.around(ball(Fraction(1, 2)))
        inner = turns.integers()
        ends = Interval.around(value(x.lo)).join(Interval.around(value(x.hi)))
        if inner.empty:
            result = result.meet(ends)
        elif name != "tan" and (k := inner.integer()) is not None:
            result = result.meet(ends.join(-UNIT if k % 2 else UNIT))
    if name == "sin" and x.lo > -3 and x.hi < 3:
        result = result.meet(sign_of(x))
    return result


def _power(base: Interval, power: Interval) -> Interval:
    if (n := power.integer()) is not None:
        return base**n
    if base.has("=") and power.has(">"):
        return ORIGIN
    # With a base that reaches 0, the closure of these values holds 0^p and 0^0.
    size = Ranges({"a": abs(base), "p": power})(exp(var("p") * log(var("a"))))
    size = Interval(size.lo, size.hi, base.avoids_zero)
    if base.lo >= NIL or power.integers().empty:
        return size
    return Interval((-size).lo, size.hi, size.nonzero)
