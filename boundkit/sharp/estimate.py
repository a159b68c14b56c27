"""The best constant, found numerically. This runs in the worker, and none of it is trusted."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from flint import arb, ctx

from boundkit.kernel.terms import ZERO, Term, num
from boundkit.kernel.work import (
    work_done,
)
from boundkit.numeric.numbers import (
    Point,
    as_terms,
    from_float,
    from_fraction,
    from_terms,
    middle,
    to_fraction,
)
from boundkit.numeric.short import rounded
from boundkit.numeric.simplest import simplest
from boundkit.refute import value_at
from boundkit.refute.problem import Problem
from boundkit.sharp.ascent import Ascent
from boundkit.sharp.critical import BITS, NEVER_FAILS
from boundkit.sharp.extreme import Extreme, attained, forms, locate
from boundkit.sharp.family import Family
from boundkit.sharp.scan import Edge, Level, Scan

DIGITS = 24  # enough to recognise a closed form by
FAR = Fraction(10**12)  # where no value works, the kernel is asked about this one
UNSEEN = 1e-15  # a relative difference that an ascent may not see
NEGLIGIBLE = Fraction(1, 10**45)  # a failing value this small is taken to be on its way to 0
ALIKE = Fraction(1, 10**9)  # the relative difference of values that count as equal
SMALL, FALLING = Fraction(1, 10**15), Fraction(99, 100)  # a small value that still falls so is 0


@dataclass(frozen=True)
class EstimatedEdge:
    direction: int  # 1 if the values that work lie above those that fail, and -1 if below
    value: Fraction  # the edge between them; if not `bounded`, the furthest seen to fail
    bounded: bool
    alone: bool  # the values that work were seen to have no other edge
    extreme: Extreme | None
    form: Term | None  # a closed form that agrees with `value`
    start: dict[str, Term]  # of the chart ...
    trail: tuple[tuple[Fraction, list[float]], ...]  # ... in which these points fail up to a value

    def beyond(self, other: EstimatedEdge) -> bool:
        further = (self.value - other.value) * self.direction > abs(other.value) * ALIKE
        return further or self.direction != other.direction or other.bounded > self.bounded


def estimate(
    work: float,
    family: Family,
    near: Fraction | None = None,
    suspect: dict[str, Term] | None = None,
    digits: int = DIGITS,
) -> EstimatedEdge | None:
    """The edge, or of several the one nearest `near`. None if no value was seen to fail.

    `suspect` is a known counterexample for the value `near`.
    """
    deadline = work_done() + work
    scan = Scan(family, suspect, work_done() + work / 3)
    levels = scan.levels(near)
    if (edge := scan.edge(levels, near)) is None:
        return None
    with ctx.workprec(BITS):
        best, level = None, edge.start
        for _ in range(3):
            found = _highest(family, level, edge, digits, deadline)
            if found is None or (best and not found.value > best.value):
                break
            best = found
            if not best.value.is_finite() or work_done() > deadline:
                break
            # A denser sample may show a higher peak than the one that was climbed.
            value = _fraction(best.value) * edge.direction
            step = Fraction(1) if family.integer else abs(value or Fraction(1)) / 10**7
            safe = rounded(value + step * edge.direction, 15)
            if (
                edge.safe_value is not None
                and (value - edge.safe_value) * (safe - edge.safe_value) <= 0
            ):
                safe = edge.safe_value
            level = scan.level(safe, dense=True)
            if not level.fails:
                break
        return _summary(best, edge, digits) if best else None


def _highest(
    family: Family, level: Level, edge: Edge, digits: int, deadline: float
) -> Ascent | None:
    charts = [
        family.chart({**p, family.constant: from_fraction(level.value)}) for p in level.points
    ]
    ascents = [Ascent(family, chart, edge, digits) for chart in charts if chart.usable]
    for done, ascent in enumerate(ascents):
        now = work_done()
        ascent.explore(now + (deadline - now) / (2 * len(ascents) - done))
    if not (ascents := [ascent for ascent in ascents if ascent.value is not NEVER_FAILS]):
        return None
    top = max(ascent.value for ascent in ascents)
    # Of starts that lead equally high, the first is the plainest.
    best = next(a for a in ascents if a.value is top or top - a.value < float(ALIKE) * abs(a.value))
    best.finish(deadline)
    return best


def _fraction(value: arb) -> Fraction:
    return to_fraction(middle(value) or from_float(0))


def _vanishes(values: list[Fraction]) -> bool:
    """Whether the last of some ever smaller values is 0 but for the search's own limits."""
    last, before = abs(values[-1]), abs(values[max(len(values) - 4, 0)])
    return last < NEGLIGIBLE or (last < SMALL and last < before * FALLING)


def _summary(ascent: Ascent, edge: Edge, digits: int) -> EstimatedEdge:
    family, direction = ascent.family, ascent.critical.direction
    bounded = not ascent.diverges()
    trail = [(_fraction(v) * direction, place) for v, place in ascent.trail if v.is_finite()]
    value = trail[-1][0] if trail else edge.start.value
    extreme = locate(ascent) if digits == DIGITS else None
    closed: Term | None = None
    if family.integer:
        value += direction * bounded
    elif bounded and value * direction <= 0 and _vanishes([v for v, _ in trail] or [value]):
        value, closed = Fraction(0), ZERO
    elif bounded and digits == DIGITS:
        found = forms(family, ascent.value * direction, ascent.critical.accuracy, extreme)
        closed = min(found, key=lambda form: len(str(form)), default=None)
    if closed and extreme:
        size = arb(from_fraction(abs(value) or Fraction(1))) * UNSEEN
        closed = attained(family, extreme, closed, size)
    if closed and (exact := value_at(closed, {})) is not None:
        value = _fraction(exact)
    if not ascent.value.is_finite():
        furthest = [direction * FAR, *family.ends, *(end - direction / FAR for end in family.ends)]
        value = max(filter(family.allows, furthest), key=lambda v: v * direction, default=value)
        trail.append((value, ascent.place))
    return EstimatedEdge(
        direction,
        value,
        bounded,
        edge.alone,
        extreme,
        closed,
        as_terms(ascent.chart.start),
        tuple(trail),
    )


def counterexample(
    work: float, family: Family, found: EstimatedEdge, value: Fraction
) -> dict[str, Term] | None:
    """A simple point at which the claim seems to fail for `value`, to be the kernel's hint."""
    chart, deadline = family.chart(from_terms(found.start)), work_done() + work
    problem = Problem(family.at(num(value)))

    def fails(point: Point) -> bool:
        return problem.fault(point) is not None

    places = [place for reached, place in found.trail if (reached - value) * found.direction >= 0]
    for place in [*places, found.trail[-1][1]]:
        if (
            point := chart.point(place, {family.constant: from_fraction(value)})
        ) and work_done() < deadline:
            del point[family.constant]
            if fails(point):
                return as_terms(simplest(problem.region, point, fails))
    return None
