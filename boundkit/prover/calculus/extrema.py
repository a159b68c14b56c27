"""Finding an extremum of an explicit term: at an end, at a critical point, or between bounds."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from boundkit.kernel.calculus import derivative
from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import INFINITIES, MINUS_OO, OO, ZERO, Term, app, substitute, subterms
from boundkit.numeric.short import decimal_near
from boundkit.objects import nodes
from boundkit.objects.calculus.extrema import GREATEST
from boundkit.objects.calculus.limits import Neighbourhood
from boundkit.objects.calculus.setting import membership
from boundkit.objects.domains import EXTREMES
from boundkit.objects.nodes import FALSE, TRUE, Node, node
from boundkit.prover.calculus.limits import surroundings
from boundkit.prover.calculus.workplace import Proposal, Terms, Workplace, estimate
from boundkit.prover.forms import algebra_under, smaller
from boundkit.prover.samples import sample
from boundkit.prover.solve import plain_bound, roots

OFFERS = 3
DIGITS = (2, 4, 7)  # of a point and a bound, where the extremum has no closed form


class Landscape:
    """The body of an extremum, over its set."""

    def __init__(self, place: Workplace, term: Node) -> None:
        self.place, self.term, setting = place, term, place.setting
        body, variable, domain = term.args
        facts = membership(variable, domain)[0]
        self.integer = node("integer", variable) in facts
        self.x, scope = setting.variable(variable, integer=self.integer)
        self.inside = [setting.prop(fact, scope) for fact in facts]
        self.body, self.sign = setting.term(body, scope), 1 if term.op in GREATEST else -1
        self.parameters = place.parameters(
            self.body, *(p.term for p in self.inside), without=self.x
        )

    def ends(self) -> list[Term]:
        signs = (p for p in self.inside if p.kind in (">", ">="))
        bounds = [found for p in signs if (found := plain_bound(p.term, self.x))]
        ends = [end for _, end in bounds]
        sides = {side for side, _ in bounds}
        return ends + [far for side, far in ((1, MINUS_OO), (-1, OO)) if side not in sides]

    def critical_points(self) -> list[Term]:
        """Where the derivative vanishes, or the body has a kink."""
        kinks = [
            t.args[0] if t.op == "abs" else t.args[0] - t.args[1]
            for t in subterms(self.body)
            if t.op in ("abs", "min", "max") and self.x.name in t.free
        ]
        found: list[Term] = []
        goal = self.place.goal(self.body, [p for p in self.inside if p.kind != "integer"])
        try:
            for vanishing in (derivative(self.body, self.x), *kinks):
                algebra = algebra_under(self.place.prover, goal)
                top = smaller(algebra, algebra.normal(vanishing)).n
                found += roots(algebra, sample(goal), top, self.x)
        except Rejected:
            pass
        if self.integer:
            near = [estimate(point, {}) for point in found if not point.free]
            return [ZERO + f(x) for x in near if math.isfinite(x) for f in (math.floor, math.ceil)]
        return found

    def _is_inside(self, point: Term) -> bool:
        there = [prop.substitute({self.x.name: point}) for prop in self.inside]
        total = sum((prop.term for prop in there), point)
        return all(map(sample(self.place.goal(total)).allows, there))

    def reached(self) -> Iterator[tuple[Term, Terms]]:
        for point in dict.fromkeys([*self.critical_points(), *self.ends(), ZERO]):
            if point not in INFINITIES and self._is_inside(point):
                point = self.place.simplified(point)
                value = substitute(self.body, {self.x.name: point})
                if all(math.isfinite(estimate(value, p)) for p in self.parameters):
                    yield self.place.simplified(value), {"point": self.place.node(point)}

    def either(self) -> Iterator[tuple[Term, Terms]]:
        """The better of two values, where parameters decide which that is."""
        for (a, first), (b, second) in itertools.combinations(self.reached(), 2):
            terms = first | {"other point": second["point"]}
            yield app("max" if self.sign > 0 else "min", a, b), terms

    def approached(self) -> Iterator[tuple[Term, Terms]]:
        for end in self.ends():
            if end in INFINITIES or not self._is_inside(end):
                point = self.place.node(end)
                near = Neighbourhood(self.place.setting, self.term, point)
                body = self.place.setting.term(self.term.args[0], near.scope)
                for around in itertools.islice(
                    surroundings(self.place, near, [Prop("defined", body)]), 1
                ):
                    if (value := around.limit(body, around.sides[0])) and value not in INFINITIES:
                        yield (
                            value,
                            {
                                "point": point,
                                "radius": around.terms["radius"],
                                around.sides[0]: TRUE,
                            },
                        )

    def may_bound(self, value: Term) -> bool:
        gap = Prop(">=", self.sign * (value - self.body))
        return sample(self.place.goal(gap.term, self.inside)).allows(gap)

    def best_point(self) -> float | None:
        """Where a body with no parameters seems best: a sample's best point, refined."""
        points = sample(self.place.goal(self.body, self.inside))
        if points.empty or self.body.free != {self.x.name}:
            return None
        xs, values = points.point[self.x.name], self.sign * points.values(self.body)[0]
        if np.isnan(values).all():
            return None
        best = float(xs[np.nanargmax(values)])
        if self.integer:
            return best
        low, high = (
            float(side.max() if sign < 0 else side.min()) if len(side) else best
            for sign, side in ((-1, xs[xs < best]), (1, xs[xs > best]))
        )
        for _ in range(40):
            a, b = (2 * low + high) / 3, (low + 2 * high) / 3
            low, high = (low, b) if self.height(a) > self.height(b) else (a, high)
        return low if self.height(low) >= self.height(best) else best

    def height(self, x: float) -> float:
        return self.sign * estimate(self.body, {self.x.name: ZERO + Fraction(x)})


def extrema(place: Workplace, target: Node) -> Iterator[Proposal]:
    """Takes an extremum, and leaves its value: the least of A/t + B*t is 2*sqrt(A*B)."""
    landscape = Landscape(place, target)
    candidates = landscape.reached()
    if target.op in ("sup", "inf"):
        candidates = itertools.chain(candidates, landscape.approached())
    candidates = itertools.chain(candidates, landscape.either())
    fitting = ((value, terms) for value, terms in candidates if landscape.may_bound(value))
    for value, terms in itertools.islice(fitting, OFFERS):
        yield "extremum", terms | {"value": place.node(value)}


def _brackets(landscape: Landscape, relation: Node) -> Iterator[tuple[Node, Node]]:
    """Points, each with a bound: the relation's other side, or just beyond the best value."""
    place = landscape.place
    best = landscape.best_point()
    if landscape.term in relation.args:
        other = relation.args[relation.args[0] is landscape.term]
        inside = (terms["point"] for _, terms in landscape.reached())
        if landscape.may_bound(place.setting.term(other)):
            yield from (
                (point, other)
                for point in itertools.islice(itertools.chain(inside, [nodes.ONE]), 2)
            )
    if best is not None and math.isfinite(height := landscape.height(best)):
        for digits in DIGITS:
            bound = decimal_near(height + 10.0 ** (1 - digits) * (abs(height) or 1), digits + 1)
            yield (
                nodes.number(decimal_near(best, digits + 1)),
                nodes.number(landscape.sign * bound),
            )


def brackets(place: Workplace, target: Node) -> Iterator[Proposal]:
    """Takes a relation with an extremum that has no closed form, and leaves true or false."""
    for term in nodes.subterms(target):
        if term.op in EXTREMES and term.free <= target.free and term.args[1].sort.kind == "real":
            for point, bound in _brackets(Landscape(place, term), target):
                for verdict in (TRUE, FALSE):
                    yield (
                        "bracket",
                        {"extremum": term, "point": point, "bound": bound, "verdict": verdict},
                    )
            return
