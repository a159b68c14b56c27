"""Signs that a series or an integral has no value: it diverges, or its body has a hole."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from flint import arb, ctx, fmpq

from boundkit.kernel.terms import INFINITIES, OO, Term, app, num, subterms
from boundkit.kernel.work import metered_cache
from boundkit.numeric.numbers import Number, Value, as_term, from_fraction
from boundkit.numeric.points.region import domain
from boundkit.numeric.precise import PointValues, Undefined
from boundkit.numeric.probe import Probe
from boundkit.numeric.quadrature import limits
from boundkit.numeric.zeros import approximate, zeros

LEAST_REACH, MOST_REACH = 80, 900  # the tail starts at 2 to such a power
PROBES = 8
TINY = num(Fraction(1, 10**30))
# Ratios between values that lie far apart in the tail, or of a difference to a value.
FADED, KEPT = 1e-9, 0.3  # it has plainly fallen; it has not
SAME, STEADY = 1e-3, 0.01
SLOW_STEADY, SLOW_WAVERING = 0.49, 0.2  # of x*f(x) at x^2 and at x, which is 1/2 for 1/(x log x)
NUDGE = fmpq(1, 10**9)


@metered_cache(maxsize=256)
def seems_undefined(binder: Term) -> bool:
    """For a closed binder whose limits are defined."""
    # The tail starts well beyond any scale that the binder's own numbers could set.
    numbers = [from_fraction(t.value) for t in subterms(binder, bodies=True) if t.op == "num"]
    reach = LEAST_REACH + 4 * max((number.height_bits() for number in numbers), default=0)
    try:
        if hole(binder) is not None:
            return True
        with ctx.workprec(9 * reach):
            return reach <= MOST_REACH and _diverges(binder, reach)
    except Undefined:
        return True


def _diverges(binder: Term, reach: int) -> bool:
    body, index, first, last = binder.args
    low, high = limits(binder)
    if binder.op == "product" or not (low < high or (low > high and binder.op == "integral")):
        return False

    def at(x: Number) -> arb:
        return arb(PointValues({index.name: x})(body))

    def beside(edge: Number, u: Number) -> arb:
        """Substituting t = edge + 1/u turns a finite end into a tail."""
        return at(edge + 1 / u) / arb(u**2)

    for end, inward in ((first, 1), (last, -1)):
        if end in INFINITIES:
            if _heavy_tail(at, 1 if end is OO else -1, reach, series=binder.op == "sum"):
                return True
        elif binder.op == "integral":
            side = inward if low < high else -inward
            if _heavy_tail(partial(beside, PointValues({})(end)), side, reach, series=False):
                return True
    return False


def _heavy_tail(f: Callable[[fmpq], arb], side: int, reach: int, *, series: bool) -> bool:
    """Whether f fails to tend to 0, or keeps its sign and is no smaller than 1/(x log x).

    It is judged by its values about x = 2^reach, x^2 and x^4.
    """
    places = [fmpq(2) ** (reach * power) for power in (1, 2, 4)]
    rough = [abs(f(side * x)) * x for x in places[:2]]
    if rough[1] < FADED * rough[0]:
        return False
    rows = [[f(side * (x + k**3)) for k in range(PROBES)] for x in places]
    values = [value for row in rows for value in row]
    sizes = [sum(map(abs, row), arb(0)) for row in rows]
    if not all(size > 0 for size in sizes):
        return False
    if sizes[1] > KEPT * sizes[0] and not _is_falling_power(sizes):
        # A fast wave such as sin(t^2) has an integral all the same; a steady one has none.
        nudged = f(side * (places[0] + NUDGE)) if not series else rows[0][0]
        if abs(nudged - rows[0][0]) < SAME * sizes[0]:
            return True
    weights = [size * x for size, x in zip(sizes, places, strict=True)]
    steady = all(abs(row[0] - value) < STEADY * abs(value) for row in rows for value in row)
    one_sign = all(value * values[0] > 0 for value in values)
    first, second = weights[1] / weights[0], weights[2] / weights[1]
    # Both ratios are 2^-p for 1/(x log^p x), whose sum is finite for p > 1.
    falling_log = abs(second - first) < SAME * (0.5 - first)
    slow = first > (SLOW_STEADY if steady else SLOW_WAVERING) and not falling_log
    return one_sign and slow and not _is_falling_power(weights)


def _is_falling_power(sizes: list[arb]) -> bool:
    """Whether sizes at x, x^2 and x^4 are those of x^-p, for however small a positive p."""
    first, second = (sizes[0] / sizes[1]).log(), (sizes[1] / sizes[2]).log()
    return abs(second - 2 * first) < STEADY * first


def hole(binder: Term) -> Term | None:
    """A point between the limits at which the body seems undefined."""
    body, index = binder.args[:2]
    for value in _suspects(binder):
        inside = Probe({index.name: value})
        if binder.op == "integral":
            signs = [_side(inside, index, end) for end in binder.args[2:]]
            between = signs in ([1, -1], [-1, 1])
        else:
            between = _side(inside, index, binder.args[2]) in (0, 1)
            between &= _side(inside, index, binder.args[3]) in (0, -1)
        try:
            if between:
                inside.sign(body)
        except Undefined:
            return as_term(value)
    return None


def _side(probe: Probe, index: Term, end: Term) -> int | None:
    if end in INFINITIES:
        return -1 if end is OO else 1
    return probe.sign(index - end)


def _suspects(binder: Term) -> Iterator[Value]:
    """Values of the index at or beside the edge of a domain."""
    body, index = binder.args[:2]
    low, high = sorted(limits(binder))
    guards = {sign.term: None for term in subterms(body) for sign in domain(term) if term.free}
    for guard in guards:
        for zero in zeros(guard, index.name, low, high):
            if binder.op == "integral":
                yield zero
                yield from (app(op, as_term(zero), TINY) for op in ("add", "sub"))
            elif math.isfinite(place := approximate(zero)):
                yield from (fmpq(round(place) + k) for k in (-1, 0, 1))
