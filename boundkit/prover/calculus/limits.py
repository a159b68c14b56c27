"""Finding the limit of an explicit term, and the sides from which its domain comes to the point."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from boundkit.kernel import terms
from boundkit.kernel.goals import Prop, Tends
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import BINDERS, INFINITIES, MINUS_OO, OO, ZERO, Term, app, num, subterms
from boundkit.numeric.short import fraction_near, round_up
from boundkit.objects.calculus.limits import SIDES, Neighbourhood, opened
from boundkit.objects.nodes import TRUE, Node
from boundkit.prover.calculus.workplace import Proposal, Terms, Workplace, estimate
from boundkit.prover.classify import has_binder
from boundkit.prover.samples import sample
from boundkit.prover.strategies.limits import limit_at
from boundkit.prover.sums.closed_forms import closed_values
from boundkit.prover.sums.ends import limit_along
from boundkit.prover.sums.frames import Frame

NEAR = (Fraction(1), Fraction(1, 2), Fraction(1, 10), Fraction(1, 1000))  # radii, widest first
FAR = (1, 2, 3, 16, 1000, 10**6)
SHORT_LIMIT = 12  # the largest denominator of a limit that is guessed
DRIFT = 1.03  # a ratio that moves by less over the last factor of ten is taken to have settled
STEPS = (1, 2, 3, 10, 100, 1_000, 10_000)  # how many times closer than the radius
NOISE, LEAST_MARGIN = 1e-6, 1e-3  # of an error over its width


class Surroundings:
    """A point, the sides from which it is approached, and a radius within which all is well."""

    def __init__(
        self, place: Workplace, near: Neighbourhood, sides: list[str], radius: Term
    ) -> None:
        self.place, self.near, self.sides, self.radius = place, near, sides, radius

    @property
    def terms(self) -> Terms:
        return {"radius": self.place.node(self.radius), **dict.fromkeys(self.sides, TRUE)}

    def region(self, side: str) -> list[Prop]:
        return self.near.region(side, self.radius)

    def closeness(self, side: str) -> Term:
        """A term that tends to infinity as the point is approached."""
        x, point = self.near.x, self.near.point
        if point in INFINITIES:
            return x if point is OO else -x
        distance = x if point is ZERO else x - point
        return 1 / (distance if side == "above" else -distance)

    def ladder(self, side: str) -> list[Term]:
        """Values of the variable, from the radius on towards the point."""
        point = self.near.point
        if point in INFINITIES:
            return [self.radius * (step if point is OO else -step) for step in STEPS]
        sign = 1 if side == "above" else -1
        return [point + self.radius * Fraction(sign * 99, 100 * step) for step in STEPS]

    def limit(self, term: Term, side: str, *, guess: bool = True) -> Term | None:
        """Find the limit, and prove it. With `guess`, one that digits suggest is tried too."""
        x, point, prover = self.near.x, self.near.point, self.place.prover
        goal = self.place.goal(term, opened(self.region(side)))
        if has_binder(term):
            if found := self._by_closed_form(term, side) or (guess and self._squeezed(term, side)):
                return found
        if point in INFINITIES:
            ends = (self.radius, OO) if point is OO else (MINUS_OO, -self.radius)
        else:
            ends = (point, point + self.radius) if side == "above" else (point - self.radius, point)
        if self.near.integer and (found := limit_along(prover, goal, term, x, ends, point)):
            return found
        return limit_at(prover, goal, term, x, *ends, point)

    def _by_closed_form(self, term: Term, side: str) -> Term | None:
        """The limit of a term in which the first sum or integral has a closed form."""
        prover, goal = self.place.prover, self.place.goal(term, opened(self.region(side)))
        binder = next(t for t in subterms(term) if t.op in BINDERS)
        for found in closed_values(Frame(prover, goal, binder)):
            if (
                limit := self.limit(replaced(term, binder, found.value), side, guess=False)
            ) is not None:
                tends = goal.to(Tends(term, self.near.x, self.near.point, limit))
                if prover.by(tends, "replace", old=binder, new=found.value):
                    return limit
        return None

    def _squeezed(self, term: Term, side: str) -> Term | None:
        """A term that stays within c/sqrt(x), or c/log(x), of a short number."""
        x, prover, close = self.near.x, self.place.prover, self.closeness(side)
        points = [{x.name: value} for value in self.ladder(side)]
        if term.free != {x.name}:
            return None
        values = [estimate(term, point) for point in points]
        for width in (1 / app("sqrt", close), 1 / app("log", 1 + close)):
            widths = [estimate(width, point) for point in points]
            slope = (values[-1] - values[-2]) / (widths[-1] - widths[-2])
            if not all(map(math.isfinite, [slope, *values])):
                return None
            guess = fraction_near(values[-1] - slope * widths[-1], SHORT_LIMIT)
            errors = [abs(value - guess) / w for value, w in zip(values, widths, strict=True)]
            if errors[-1] <= DRIFT * max(errors[:-1]) + NOISE:
                margin = round_up(1.5 * max(errors) + LEAST_MARGIN) * width
                tends = Tends(term, x, self.near.point, num(guess))
                goal = self.place.goal(term, opened(self.region(side))).to(tends)
                bounds = {"lower": guess - margin, "upper": guess + margin}
                if prover.attempt(partial(prover.by, goal, "squeeze", **bounds), 0.5):
                    return num(guess)
        return None


def _radii(place: Workplace, near: Neighbourhood, inside: list[Term]) -> Iterator[Term]:
    """Numbers first, and then radii that shrink as the parameters grow."""
    far = near.point in INFINITIES
    yield from map(num, FAR if far else NEAR)
    names = frozenset().union(near.point.free, *(term.free for term in inside)) - {near.x.name}
    sizes = [app("abs", terms.var(name)) for name in sorted(names)]
    if sizes:
        large = sum(sizes, num(2))
        small = sum((1 / size for size in sizes), large)
        yield from (large, 2 * large**2, small) if far else (1 / (2 * large), 1 / (2 * small))


def surroundings(
    place: Workplace, near: Neighbourhood, needs: list[Prop]
) -> Iterator[Surroundings]:
    """Those in which the domain seems to hold every point or none on each side, and the needs."""
    far = near.point in INFINITIES
    possible = list(SIDES)
    if far:
        possible = ["below" if near.point is OO else "above"]
    for radius in _radii(place, near, [prop.term for prop in (*needs, *near.members)]):
        sides = []
        for side in possible:
            total = sum((prop.term for prop in (*needs, *near.members)), near.x)
            points = sample(place.goal(total, near.region(side, radius)))
            if all(map(points.allows, near.members)):
                sides.append(side)
                if not all(map(points.allows, needs)):
                    break
            elif not sample(place.goal(total, [*near.region(side, radius), *near.members])).empty:
                break
        else:
            if sides:
                yield Surroundings(place, near, sides, radius)


def limit_values(place: Workplace, limit: Node) -> Iterator[Terms]:
    near = Neighbourhood(place.setting, *limit.args)
    term = place.setting.term(limit.args[0].args[0], near.scope)
    for around in itertools.islice(surroundings(place, near, [Prop("defined", term)]), 3):
        found = [around.limit(term, side) for side in around.sides]
        if found[0] is not None and None not in found:
            yield around.terms | {"value": place.node(found[0])}


def limits(place: Workplace, target: Node) -> Iterator[Proposal]:
    """Takes a limit, and leaves its value: (1 + c/n)^n tends to exp(c)."""
    for found in limit_values(place, target):
        yield "limit", found


def infinite_limits(place: Workplace, target: Node) -> Iterator[Proposal]:
    """Takes "the limit is b" where either is infinite, and leaves true or false."""
    for found in limit_values(place, target.args[0]):
        yield "infinite_limit", found
