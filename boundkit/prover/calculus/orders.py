"""Deciding O, o, Ω and Θ: by the limit of the ratio, or by bounds that its values suggest."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import INFINITIES, ONE, ZERO, Term, app, substitute
from boundkit.numeric.short import round_up
from boundkit.objects import nodes
from boundkit.objects.binding import at
from boundkit.objects.calculus.limits import FAILS_IF, HOLDS_IF, Neighbourhood
from boundkit.objects.nodes import TRUE, Node, node
from boundkit.prover.calculus.limits import DRIFT, Surroundings, surroundings
from boundkit.prover.calculus.workplace import Proposal, Terms, Workplace, estimate
from boundkit.prover.samples import sample

ROOM = 1.2  # between the values seen and the constant that is offered
RADII = 3  # that are tried
UNBOUNDED = 1e30  # a ratio this large, or as small, is taken to have no bound
LEAST_CONSTANT = 1e-3


class SizeRatio:
    """|f/g| on one side of the point."""

    def __init__(self, around: Surroundings, side: str, f: Node, g: Node) -> None:
        self.around, self.side, self.f, self.g = around, side, f, g
        self.place, self.near = around.place, around.near
        self.term = self.place.setting.term(f / g, self.near.scope)
        self._limit: list[Term | None] = []
        x = self.near.x
        self._points = [
            [parameters | {x.name: substitute(value, parameters)} for value in around.ladder(side)]
            for parameters in self.place.parameters(self.term, *around.ladder(side), without=x)
        ]
        self._values = [[abs(estimate(self.term, p)) for p in row] for row in self._points]

    @property
    def limit(self) -> Term | None:
        if not self._limit:
            self._limit.append(self.around.limit(self.term, self.side, guess=False))
        return self._limit[0]

    def by_limit(self, kind: str) -> Terms | None:
        limit = self.limit
        if limit is None:
            return None
        infinite, vanishes = limit in INFINITIES, limit is ZERO
        fits = {
            "finite": not infinite,
            "zero": vanishes,
            "positive": not vanishes,
            "infinite": infinite,
        }
        return {f"{self.side} ratio": self.place.node(limit)} if fits[kind] else None

    def _size(self, term: Node) -> Node:
        inside = self.place.setting.term(term, self.near.scope)
        sign = sample(self.place.goal(inside, self.around.region(self.side))).sign(inside)
        if not sign:
            return node("abs", term)
        return term if sign > 0 else -term

    def _shapes(self, kind: str) -> list[Term]:
        close = self.around.closeness(self.side)
        growing = [app("sqrt", close), app("log", 1 + close)]
        return {"infinite": growing, "zero": [1 / shape for shape in growing]}.get(kind, [ONE])

    def by_bound(self, bound: str, kind: str) -> Terms | None:
        """A constant times the first shape that the values seem to keep to."""
        upper = bound == "upper"
        for shape in self._shapes(kind):
            rows = [
                [
                    value / estimate(shape, point)
                    for value, point in zip(values, points, strict=True)
                ]
                for values, points in zip(self._values, self._points, strict=True)
            ]
            seen = [value for row in rows for value in row]
            if not seen or any(map(math.isnan, seen)):
                continue
            if (
                upper
                and all(row[-1] <= DRIFT * max(row[:-1]) for row in rows)
                and max(seen) < UNBOUNDED
            ):
                constant = round_up(ROOM * max(*seen, LEAST_CONSTANT))
            elif (
                not upper
                and all(DRIFT * row[-1] >= min(row[:-1]) for row in rows)
                and min(seen) > 1 / UNBOUNDED
            ):
                constant = 1 / round_up(ROOM / min(*seen, 1 / LEAST_CONSTANT))
            else:
                continue
            h = nodes.number(Fraction(constant))
            limit = {"infinite": nodes.OO, "zero": nodes.ZERO}.get(kind, h)
            if shape is not ONE:
                h = h * self.place.node(shape, self.near.scope)
            found = {
                bound: h,
                f"{bound} limit": limit,
                "f": self._size(self.f),
                "g": self._size(self.g),
            }
            return {f"{self.side} {name}": term for name, term in found.items()}
        return None


def _merged(parts: list[Terms | None]) -> Terms | None:
    if None in parts:
        return None
    return {name: term for part in parts for name, term in (part or {}).items()}


def _setup(place: Workplace, target: Node) -> tuple[Neighbourhood, Node, Node]:
    f, g, point, *_ = target.args
    near = Neighbourhood(place.setting, f, point)
    return near, f.args[0], at(g, near.bound)


def _around(
    place: Workplace, near: Neighbourhood, f: Node, g: Node, *, both: bool
) -> list[Surroundings]:
    """Where f is defined and g is not 0; with `both`, f is not 0 either."""
    top, bottom = (place.setting.term(term, near.scope) for term in (f, g))
    needs = [Prop("!=" if both else "defined", top), Prop("!=", bottom)]
    clear = (
        around
        for around in surroundings(place, near, needs)
        if all(_is_clear(around, need) for need in needs)
    )
    return list(itertools.islice(clear, RADII))


def _is_clear(around: Surroundings, need: Prop) -> bool:
    """Whether the term keeps one sign, at the radius too, where samples seldom fall."""
    x, place = around.near.x, around.place
    for side, parameters in itertools.product(
        around.sides, place.parameters(need.term, around.radius, around.near.point, without=x)
    ):
        ends = [parameters | {x.name: substitute(v, parameters)} for v in around.ladder(side)[:4]]
        values = [estimate(need.term, point) for point in ends]
        if any(map(math.isnan, values)):
            return False
        if need.kind == "!=" and not (min(values) > 0 or max(values) < 0):
            return False
    return True


def holding(place: Workplace, target: Node) -> Iterator[Proposal]:
    """Takes an order of growth, and leaves true: log(n!) = Ω(n log n), with a constant and a
    threshold. Where these are hard to show, or depend on parameters, the ratio's limit serves."""
    near, f, g = _setup(place, target)
    wanted, uniform = HOLDS_IF[target.op], bool(target.args[3:])
    fallback = None
    for around in _around(place, near, f, g, both=wanted[-1][0] == "lower"):
        ratios = [SizeRatio(around, side, f, g) for side in around.sides]
        constant = uniform or ratios[0].term.free <= {near.x.name}
        limits = None if uniform else _merged([r.by_limit(k) for r in ratios for _, k in wanted])
        if not limits and not uniform and all(ratio.limit is not None for ratio in ratios):
            return
        if not limits or (constant and target.op != "little_o"):
            if bounds := _merged([r.by_bound(*each) for r in ratios for each in wanted]):
                yield "order_holds", around.terms | bounds
        if limits and fallback:
            break
        fallback = limits and around.terms | limits
    if fallback:
        yield "order_holds", fallback


def _followers(near: Neighbourhood, point: Node) -> list[Node]:
    """Values for a uniform variable that move with the argument."""
    x = near.bound
    close = x if point is nodes.OO else 1 / node("abs", x if point is nodes.ZERO else x - point)
    grown = close if near.integer else node("ceil", close)
    return list(
        dict.fromkeys([close, 1 / close, grown, nodes.ONE, close**2, 1 - 1 / close, -close])
    )


def failing(place: Workplace, target: Node) -> Iterator[Proposal]:
    """Takes an order of growth, and leaves false: n log n is not O(n), as the ratio tends to oo."""
    near, f, g = _setup(place, target)
    uniform, ways = [u.symbol for u in target.args[3:]], FAILS_IF[target.op]
    followers = _followers(near, target.args[2]) if target.args[2] is not nodes.MINUS_OO else []
    for values in itertools.islice(itertools.product(followers, repeat=len(uniform)), 30):
        chosen = dict(zip(uniform, values, strict=True))
        top, bottom = nodes.substitute(f, chosen), nodes.substitute(g, chosen)
        for around in _around(place, near, top, bottom, both=False)[:2]:
            for side, (bound, kind) in itertools.product(around.sides, ways):
                ratio = SizeRatio(around, side, top, bottom)
                found = ratio.by_bound(bound, kind) if ratio.limit is None else ratio.by_limit(kind)
                if found:
                    found |= {f"at {symbol.name}": value for symbol, value in chosen.items()}
                    found |= {"vanishes": TRUE} if kind == "zero" else {}
                    yield "order_fails", found | {"radius": around.terms["radius"], side: TRUE}
