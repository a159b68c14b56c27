"""Rounding a point to the simplest one that keeps a property, such as refuting a claim."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator

from flint import fmpq

from boundkit.kernel.terms import Term
from boundkit.kernel.work import MS, spend, work_done
from boundkit.numeric.numbers import ANCHOR_DENOMINATOR, TEN, Point, Value, complexity, key_of
from boundkit.numeric.placing import Stretch, clamp, closest, place, rational_near
from boundkit.numeric.points.region import Axis, Region
from boundkit.numeric.probe import height
from boundkit.numeric.short import exponent, nearby_fraction, roundings

FAVOURITES = tuple(map(fmpq, ("0", "1", "-1", "2", "1/2", "3", "-2", "-1/2", "10", "1/10")))
DIGITS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 28, 35, 45, 60, 80, 110, 150)
MOST_WORK = 150 * MS
TWINS = 20  # coordinates that differ by less than one part in so many
LARGEST_SHRUNK = 10**6  # a larger integer is only rounded
FRACTION_DIGITS = (2, 4, 8)  # after these, a fraction that is as close is tried


class Rounding:
    """Greedy: each coordinate in turn takes the simplest value with which `keeps` stays true."""

    def __init__(self, space: Region, point: Point, keeps: Callable[[Point], bool]) -> None:
        self.space, self.point, self.keeps = space, point, keeps
        self.stop = work_done() + MOST_WORK
        self.tried: set[Hashable] = set()
        self.spans: dict[str, Stretch] = {}
        self._measure()

    def run(self) -> Point:
        self._round_together()
        for _ in range(min(len(self.point), 2)):
            before = self.point
            for axis in self.space.axes:
                self._simplify(axis)
            if self.point is before:
                break
        return self.point

    def _measure(self) -> None:
        def record(axis: Axis, spans: list[Stretch], _: Point) -> Value:
            self.spans[axis.name] = closest(spans, rational_near(self.point[axis.name]))
            return self.point[axis.name]

        self.spans = {axis.name: Stretch(None, None) for axis in self.space.axes}
        place(self.space, record)

    def _attempt(self, changes: Point, *, follow: bool = False) -> bool:
        """Make the changes. With `follow`, other coordinates keep their distance from an end."""

        def choose(axis: Axis, spans: list[Stretch], earlier: Point) -> Value | None:
            value = changes.get(axis.name, self.point[axis.name])
            if follow and axis.name not in changes:
                x, old = rational_near(value), self.spans[axis.name]
                end = old.nearest(x)
                span = closest(spans, x)
                new = span.high if end is old.high else span.low
                if end and new and end.moves and new.near != end.near:
                    moved = new.near + (x - end.near)
                    value = new.exact(earlier) if isinstance(value, Term) else moved
            return clamp(spans, value, earlier)

        spend(30 * len(self.point))
        if work_done() > self.stop or (point := place(self.space, choose)) is None:
            return False
        key = key_of(point)
        if key in self.tried or (len(changes) == 1 and not changes.items() <= point.items()):
            return False
        self.tried.add(key)
        if not self.keeps(point):
            return False
        self.point = point
        if any(axis.moves or len(axis.cases) > 1 for axis in self.space.axes):
            self._measure()
        return True

    def _move(self, name: str, value: fmpq) -> bool:
        if not self.spans[name].holds(value):
            return False
        if self._attempt({name: value}):
            return True
        ends = [end for span in self.spans.values() for end in span if end]
        if any(end.moves for end in ends) and self._attempt({name: value}, follow=True):
            return True
        # Coordinates that are nearly equal may have to stay so.
        old = rational_near(self.point[name])
        others = {n: x for n, x in self.point.items() if n != name and isinstance(x, fmpq)}
        twins = {n: x + value - old for n, x in others.items() if TWINS * abs(x - old) < abs(old)}
        no_worse = all(complexity(x) <= complexity(others[n]) + 1 for n, x in twins.items())
        return bool(twins) and no_worse and self._attempt({**twins, name: value})

    def _round_together(self) -> None:
        for digits in DIGITS:
            rounded = {n: roundings(rational_near(x), digits)[0] for n, x in self.point.items()}
            simpler = {
                n: x for n, x in rounded.items() if complexity(x) < complexity(self.point[n])
            }
            if not simpler or self._attempt(simpler):
                return

    def _simplify(self, axis: Axis) -> None:
        name = axis.name
        cost = complexity(self.point[name])
        for value in FAVOURITES:
            if complexity(value) >= cost:
                return
            if (value.q == 1 or not axis.integer) and self._move(name, value):
                return
        retreated = self._retreat(name, fmpq(0))
        if axis.integer:
            self._shrink(name)
        if retreated or axis.integer:
            self._shorten(name)
            return
        x = rational_near(self.point[name], 256 + 2 * height(self.point))
        end = self.spans[name].nearest(x)
        anchors = [
            nearby_fraction(x, ANCHOR_DENOMINATOR),
            *([end.near] if end and not end.root else []),
        ]
        self._shorten(name)
        for anchor in anchors:
            if anchor != 0 and complexity(self.point[name]) > complexity(anchor) + 4:
                self._retreat(name, anchor)

    def _shorten(self, name: str) -> None:
        """Fewer digits."""
        cost = complexity(self.point[name])
        for value in _shorter(rational_near(self.point[name])):
            if complexity(value) >= cost + 3:
                return
            if complexity(value) < cost and self._move(name, value):
                return

    def _retreat(self, name: str, anchor: fmpq) -> bool:
        """Bring the distance from the anchor to the mildest power of ten that will do."""
        offset = rational_near(self.point[name], 256 + 2 * height(self.point)) - anchor
        if offset == 0 or abs(exponent(offset)) < 2 or (anchor != 0 and abs(offset) > 1):
            return False
        sign, works, fails, moved = 1 if offset > 0 else -1, exponent(offset), 0, False
        works += 1 if works > 0 else -1
        while abs(works - fails) > 1:
            halfway = (works + fails) // 2
            value = anchor + sign * TEN**halfway
            if value == self.point[name] or self._move(name, value):
                works, moved = halfway, True
            else:
                fails = halfway
        return moved

    def _shrink(self, name: str) -> None:
        """A smaller integer, to within a tenth: it may be the number of terms in a sum."""
        works, fails = self.point[name], fmpq(0)
        if abs(works) > LARGEST_SHRUNK:
            return
        while abs(works - fails) > max(1, abs(works) / TEN):
            halfway = fmpq(((works + fails) / 2).floor())
            if self._move(name, halfway):
                works = halfway
            else:
                fails = halfway


def _shorter(x: fmpq) -> Iterator[fmpq]:
    for digits in DIGITS:
        yield from roundings(x, digits)
        if digits in FRACTION_DIGITS:
            fraction = nearby_fraction(x, 4**digits // 2)
            if abs(fraction - x) * 10 ** (digits + 1) < abs(x):
                yield fraction


def simplest(space: Region, point: Point, keeps: Callable[[Point], bool]) -> Point:
    """`keeps` is true of `point`, and of the result."""
    return Rounding(space, point, keeps).run()
