"""A slack's minimum in high precision, from where descent in doubles came to rest."""

from __future__ import annotations

from collections.abc import Iterator

from flint import arb, ctx

from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import Term
from boundkit.numeric.chart import Chart
from boundkit.numeric.descent import has_sides
from boundkit.numeric.local import LocalSearch, Vector
from boundkit.numeric.numbers import Point, Value, from_fraction
from boundkit.numeric.placing import settle
from boundkit.numeric.points.region import Region
from boundkit.numeric.precise import Undefined
from boundkit.numeric.probe import scope_at
from boundkit.numeric.recognise import closed_forms

BITS = 640
ACCURACY = arb(2) ** -240  # what is left of them after the cancellation near an equality
FIRST_SIMPLEX = 2.0**-20  # doubles have come so near already
TOLERANCES = (1e-24, 1e-7)  # for naming a coordinate: after polishing, and after doubles alone
WORST = arb.pos_inf()


class Polish:
    """With `relative`, the slack is taken relative to the size of the two sides."""

    def __init__(self, space: Region, target: Prop, start: Point, *, relative: bool) -> None:
        self.space, self.target, self.relative = space, target, relative
        self.chart = Chart(space, start, local=True)
        self.search = LocalSearch(self._slack, self.chart.origin, ACCURACY, BITS)

    def run(self, steps: int) -> Iterator[None]:
        """Improve the point, with a pause after each step, until the slack is negative."""
        for _ in self.search.run(steps, FIRST_SIMPLEX):
            yield None
            if self.search.value < 0:
                return

    def point(self) -> Point | None:
        return self.chart.point(self.search.z, {}, BITS) if self.search.value.is_finite() else None

    def _slack(self, z: Vector) -> arb:
        if not self.chart.usable or (point := self.chart.point(z, {}, BITS)) is None:
            return WORST
        scope, (relation, term) = scope_at(point), self.target
        scope.values |= {name: arb(scope.values[name]) for name in self.chart.spans}  # for speed
        try:
            if any(scope(t) < 0 for kind, t in self.space.conditions if kind in (">", ">=")):
                return WORST
            value = arb(scope(term))
            if relation in ("=", "!="):
                value = value * value if relation == "!=" else -value * value
            if self.relative and has_sides(self.target):
                value /= abs(scope(term.args[0])) + abs(scope(term.args[1]))
        except Undefined:
            return WORST
        return value.upper() if value.is_finite() else WORST


def named_points(space: Region, point: Point) -> Iterator[Point | None]:
    """The point with closed forms for the coordinates that seem to have one."""
    for tolerance in TOLERANCES:
        forms = {name: _named(value, tolerance) for name, value in point.items()}
        if forms != point:
            yield settle(space, forms)


def _named(value: Value, tolerance: float) -> Value:
    if isinstance(value, Term):
        return value
    with ctx.workprec(BITS):
        ball = arb(value) + arb(0, tolerance) * (abs(arb(value)) + 1e-3)
    form = next(closed_forms(ball), None)
    if form is None:
        return value
    return from_fraction(form.value) if form.op == "num" else form
