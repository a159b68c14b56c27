"""Building exact points of a region, one coordinate after another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import arb, ctx, fmpq

from boundkit.kernel.terms import Term, substitute
from boundkit.kernel.work import metered_cache
from boundkit.numeric.numbers import (
    Point,
    Value,
    as_terms,
    integer_in,
    middle,
    nearest_integer,
)
from boundkit.numeric.points.isolate import VariableBound
from boundkit.numeric.points.region import Axis, Region
from boundkit.numeric.precise import PointValues, Undefined
from boundkit.numeric.probe import LAST_RESORT, Probe, height, scope_at
from boundkit.numeric.zeros import simplified

BITS_STEP = 256  # the precision of a fixed range is rounded up to this, so that it is reused


class StretchEnd(NamedTuple):
    """One end of a variable's range, once the earlier variables have values."""

    near: fmpq  # the end if it is rational, and otherwise a rational just within it
    is_open: bool
    root: Term | None  # the end in terms of the earlier variables, unless `near` is exact
    moves: bool  # with the earlier variables

    def exact(self, earlier: Point) -> Value:
        if self.root is None:
            return self.near
        value = simplified(substitute(self.root, as_terms(earlier)))
        return self.near if value is None else value


class Stretch(NamedTuple):
    low: StretchEnd | None
    high: StretchEnd | None

    def holds(self, x: fmpq) -> bool:
        low, high = self
        above = low is None or x > low.near or (x == low.near and not low.is_open)
        return above and (high is None or x < high.near or (x == high.near and not high.is_open))

    def nearest(self, x: fmpq) -> StretchEnd | None:
        return min(filter(None, self), key=lambda end: abs(end.near - x), default=None)

    def distance(self, x: fmpq) -> fmpq:
        end = self.nearest(x)
        return fmpq(0) if end is None or self.holds(x) else abs(end.near - x)


Chooser = Callable[[Axis, list[Stretch], Point], "Value | None"]


def place(space: Region, choose: Chooser, bits: int = 128) -> Point | None:
    """`choose(axis, spans, earlier)` gives each coordinate, but an equation overrules it.

    The result is None if no room is left. It need not satisfy every condition.
    """
    point: Point = {}
    for axis in space.axes:
        spans = spans_of(axis, point, bits)
        value = choose(axis, spans, point) if spans else None
        if value is not None and any(map(_is_fixed, spans)):
            span = closest(spans, rational_near(value))
            value = span.low.exact(point) if span.low and _is_fixed(span) else value
        if value is None:
            return None
        point[axis.name] = nearest_integer(rational_near(value)) if axis.integer else value
    return point


def spans_of(axis: Axis, earlier: Point, bits: int = 128) -> list[Stretch]:
    """The ranges open to a variable, given the earlier ones."""
    bits = min(bits + 2 * height(earlier), LAST_RESORT)
    if axis.moves:
        return _spans_at(axis, earlier, bits)
    return _fixed_spans(axis, -(-bits // BITS_STEP) * BITS_STEP)


@metered_cache(maxsize=1024)
def _fixed_spans(axis: Axis, bits: int) -> list[Stretch]:
    return _spans_at(axis, {}, bits)


def _spans_at(axis: Axis, earlier: Point, bits: int) -> list[Stretch]:
    with ctx.workprec(bits):
        scope = scope_at(earlier)
        return [span for case in axis.cases for span in _span(case, scope, integer=axis.integer)]


def rational_near(value: Value, bits: int = 256) -> fmpq:
    if isinstance(value, fmpq):
        return value
    return middle(Probe({}).value(value, bits) if isinstance(value, Term) else value) or fmpq(0)


def closest(spans: list[Stretch], x: fmpq) -> Stretch:
    return spans[0] if len(spans) == 1 else min(spans, key=lambda span: span.distance(x))


def clamp(spans: list[Stretch], value: Value, earlier: Point) -> Value | None:
    """The value if it is in range, and otherwise the nearest end if that is closed."""
    x = rational_near(value)
    span = closest(spans, x)
    if span.holds(x):
        return value
    end = span.nearest(x)
    return None if end is None or end.is_open else end.exact(earlier)


def _span(
    bounds: tuple[VariableBound, ...], scope: PointValues, *, integer: bool
) -> Iterator[Stretch]:
    """The range that the bounds leave, if any."""
    low = high = None
    for bound in bounds:
        try:
            root, side = scope(bound.root), scope(bound.side)
        except Undefined:
            continue
        if middle(root) is None or not (side > 0 or side < 0):
            continue
        if bound.relation == "=":
            low = high = _end(bound, root, 0, integer=integer)
            break
        end = _end(bound, root, 1 if side > 0 else -1, integer=integer)
        if side > 0 and (low is None or (end.near, end.is_open) > (low.near, low.is_open)):
            low = end
        if side < 0 and (high is None or (-end.near, end.is_open) > (-high.near, high.is_open)):
            high = end
    span = Stretch(low, high)
    if low is None or high is None or low.near < high.near or span.holds(low.near):
        yield span


def _end(bound: VariableBound, root: arb | fmpq, inward: int, *, integer: bool) -> StretchEnd:
    is_open, moves = bound.relation == ">", bool(bound.root.free)
    if integer and isinstance(root, arb) and (whole := integer_in(root)) is not None:
        root = whole
    near = root if isinstance(root, fmpq) else middle((root + 2 * inward * root.rad()).mid())
    near = fmpq(0) if near is None else near
    if integer:
        first = {1: fmpq(near.ceil()), -1: fmpq(near.floor()), 0: nearest_integer(near)}[inward]
        if is_open and first == near:
            first += inward
        return StretchEnd(first, False, None, moves)
    return StretchEnd(near, is_open, None if isinstance(root, fmpq) else bound.root, moves)


def _is_fixed(span: Stretch) -> bool:
    return span.low is not None and span.high is not None and span.low.near == span.high.near


def settle(space: Region, wanted: Point) -> Point | None:
    """The wanted point, moved onto the region's closed ends and equations where it strays."""
    return place(space, lambda axis, spans, earlier: clamp(spans, wanted[axis.name], earlier))
