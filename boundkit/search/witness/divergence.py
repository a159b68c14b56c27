"""Signs that a series or an integral has no value: it diverges, or its body has a hole."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

from flint import arb, ctx, fmpq

from boundkit.kernel.terms import INFINITIES, OO, Term, app, num, subterms
from boundkit.search.points.region import domain
from boundkit.search.witness.numbers import Number, Value, as_term
from boundkit.search.witness.pieces import limits
from boundkit.search.witness.precise import Scope, Undefined
from boundkit.search.witness.probe import Probe
from boundkit.search.witness.zeros import approximate, zeros

NEAR, FAR = 150, 300  # the body is compared at 2 to these powers, or as close to a finite end
BITS = 1500
PROBES = 6
TINY = num(Fraction(1, 10**30))


@lru_cache(maxsize=256)
def seems_undefined(binder: Term) -> bool:
    """For a closed binder whose limits are defined."""
    try:
        with ctx.workprec(BITS):
            _visit_suspects(binder)
            return _diverges(binder)
    except Undefined:
        return True


def _diverges(binder: Term) -> bool:
    body, index, first, last = binder.args
    if binder.op == "product":
        return False
    low, high = limits(binder)
    if not (low < high or (low > high and binder.op == "integral")):
        return False

    def at(x: Number) -> arb:
        return arb(Scope({index.name: x})(body))

    for end, inward in ((first, 1), (last, -1)):
        if end in INFINITIES:
            if _heavy_tail(at, 1 if end is OO else -1, series=binder.op == "sum"):
                return True
        elif binder.op == "integral":
            edge, side = Scope({})(end), inward if low < high else -inward
            # Substituting t = edge + 1/u turns the end into a tail.
            if _heavy_tail(lambda u: at(edge + 1 / u) / u**2, side, series=False):  # noqa: B023
                return True
    return False


def _heavy_tail(f: Callable[[fmpq], arb], side: int, *, series: bool) -> bool:
    """Whether f fails to tend to 0, or keeps its sign and is no smaller than 1/(x log x)."""
    near, far = ([f(side * (fmpq(2) ** n + k)) for k in range(PROBES)] for n in (NEAR, FAR))
    if not all(value.is_finite() for value in near + far):
        return False
    before, after = (sum(map(abs, values), arb(0)) for values in (near, far))
    if not before > 0:
        return False
    if after > 0.3 * before:
        # A fast wave such as sin(t^2) has an integral all the same; a steady one has none.
        slow = abs(f(side * (fmpq(2) ** FAR + fmpq(1, 10**9))) - far[0]) < 1e-3 * after
        if series or slow:
            return True
    one_sign = all(v > 0 for v in near + far) or all(v < 0 for v in near + far)
    steady = all(abs(values[0] - v) < 0.01 * abs(v) for values in (near, far) for v in values)
    allowance = 0.8 if steady else 0.3
    if one_sign and not steady:
        more = [f(side * (fmpq(2) ** FAR + 7 * k**3)) for k in range(1, 13)]
        one_sign = all(v * far[0] > 0 for v in more)
    return one_sign and after * 2**FAR * FAR > allowance * before * 2**NEAR * NEAR


def _visit_suspects(binder: Term) -> None:
    """Raise Undefined if the body has a hole between the limits."""
    body, index = binder.args[:2]
    for value in _suspects(binder):
        inside = Probe({index.name: value})
        if binder.op == "integral":
            signs = [_side(inside, index, end) for end in binder.args[2:]]
            between = signs in ([1, -1], [-1, 1])
        else:
            between = _side(inside, index, binder.args[2]) in (0, 1)
            between &= _side(inside, index, binder.args[3]) in (0, -1)
        if between:
            inside.sign(body)


def _side(probe: Probe, index: Term, end: Term) -> int | None:
    return (-1 if end is OO else 1) if end in INFINITIES else probe.sign(index - end)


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
