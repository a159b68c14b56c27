"""Limits and orders of growth of explicit terms, by the kernel's limits and inequalities."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.kernel import terms
from boundkit.kernel.errors import require
from boundkit.kernel.goals import FALSE as ABSURD
from boundkit.kernel.goals import Prop, Tends, defined, relate
from boundkit.kernel.terms import Term
from boundkit.objects.binding import INFINITIES, at, bind
from boundkit.objects.calculus.setting import RewriteSite, conjuncts, membership
from boundkit.objects.domains import conditions
from boundkit.objects.nodes import (
    FALSE,
    MINUS_OO,
    ONE,
    OO,
    TRUE,
    ZERO,
    Node,
    Sequent,
    node,
    substitute,
)
from boundkit.objects.sorts import BINDER_RULES

SIDES = ("above", "below")  # from which the point is approached
ORDERS = ("big_o", "little_o", "big_omega", "big_theta")


def opened(region: Sequence[Prop]) -> list[Prop]:
    """The region without its end, which a sequence that tends to infinity leaves behind."""
    return [Prop(">", prop.term) if prop.kind == ">=" else prop for prop in region]


def require_untied(sequent: Sequent, variable: Node) -> None:
    """In "with h = 1/n, as n grows", h is no constant. So no hypothesis may tie a letter to n."""
    facts = (fact for hypothesis in sequent.hypotheses for fact in conjuncts(hypothesis))
    tied = any(len(fact.free) > 1 and variable.symbol in fact.free for fact in facts)
    require(not tied, "a parameter depends on the variable that moves")


class Neighbourhood:
    """The points of a function's domain that are within a radius of a point, but not at it.

    For an infinite point they are those from the radius on. The rewrite names the sides, above or
    below, on which the domain has such points; it must then have all of them, or all the integers.
    """

    def __init__(self, setting: RewriteSite, function: Node, point: Node) -> None:
        require(function.op in BINDER_RULES, "the function has no formula")
        self.setting, self.bound = setting, function.args[1]
        require_untied(setting.sequent, self.bound)
        require(self.bound.symbol not in function.args[2].free, "the domain moves")
        facts, exact = membership(self.bound, function.args[2])
        self.integer = node("integer", self.bound) in facts
        self.x, self.scope = setting.variable(self.bound, integer=self.integer)
        self.point, self.members = setting.term(point), [setting.prop(f, self.scope) for f in facts]
        for need in (*conditions(function.args[2]), *exact):
            setting.need(need)

    def region(self, side: str, radius: Term) -> list[Prop]:
        x, point = self.x, self.point
        if point in terms.INFINITIES:
            require((side == "below") == (point is terms.OO), "infinity has one side")
            far = relate(x, ">=", radius) if point is terms.OO else relate(x, "<=", -radius)
            return [far, *([Prop("integer", x)] if self.integer else [])]
        if side == "above":
            return [
                relate(x, ">", point),
                relate(x, "<", radius if point is terms.ZERO else point + radius),
            ]
        return [
            relate(x, "<", point),
            relate(x, ">", -radius if point is terms.ZERO else point - radius),
        ]

    def regions(self, *, all_sides: bool) -> dict[str, list[Prop]]:
        """The conditions for each side that is named. With `all_sides`, no other has a point."""
        setting, radius = self.setting, self.setting.term(self.setting["radius"])
        named = {side: self.region(side, radius) for side in SIDES if side in setting.rewrite.terms}
        require(named, "the point is approached from no side")
        setting.show(Prop(">", radius))
        if self.point not in terms.INFINITIES:
            setting.show(defined(self.point))
            for side in (side for side in SIDES if all_sides and side not in named):
                setting.show(ABSURD, [*self.region(side, radius), *self.members])
        for region in named.values():
            for member in self.members:
                setting.show(member, region)
        return named

    def tends(self, term: Node, value: Node, region: Sequence[Prop]) -> None:
        limit = self.setting.term(value)
        if value not in INFINITIES:
            self.setting.show(defined(limit))
        if term is not value or self.bound.symbol in term.free:
            moving = self.setting.term(term, self.scope)
            self.setting.show(Tends(moving, self.x, self.point, limit), opened(region))

    def words(self, side: str) -> str:
        radius, x, point = self.setting["radius"], self.bound, self.point
        if point in terms.INFINITIES:
            return f"{x} >= {radius}" if point is terms.OO else f"{x} <= {-radius}"
        return f"{x} {side} {point} by less than {radius}"


def _limit_is(setting: RewriteSite, term: Node, value: Node) -> None:
    require(term.op == "limit", "this is no limit")
    near = Neighbourhood(setting, *term.args)
    for region in near.regions(all_sides=True).values():
        near.tends(term.args[0].args[0], value, region)
    setting.notes.append(
        f"{term.args[0].args[0]} tends to {value} as {near.bound} tends to {term.args[1]}"
    )


def localise(setting: RewriteSite) -> Node:
    """A limit or an order of growth depends only on the points within a radius of its point."""
    target, radius = setting.target, setting["radius"]
    require(target.op in ("limit", *ORDERS), "this is no limit or order of growth")
    require(not radius.free, "the radius is a number")
    count = 1 if target.op == "limit" else 2
    functions, point = target.args[:count], target.args[count]
    setting.need(node(">", radius, 0))

    def close(x: Node) -> Node:
        if point in INFINITIES:
            return node(">", x, radius) if point is OO else node("<", x, -radius)
        return node("and", node("<", point - radius, x), node("<", x, point + radius))

    require(all(f.op == "mapping" for f in functions), "the function has no formula")
    narrowed = (
        node("mapping", *f.args[:2], bind("such_that", f.args[2], close)) for f in functions
    )
    return node(target.op, *narrowed, *target.args[count:])


def limit(setting: RewriteSite) -> Node:
    """A limit is the finite value to which the term tends, from each side that its domain has."""
    require(setting["value"] not in INFINITIES, "an infinite limit is no number")
    _limit_is(setting, setting.target, setting["value"])
    return setting["value"]


def infinite_limit(setting: RewriteSite) -> Node:
    """A limit equals b, where b or the true limit is infinite, just if they are the same."""
    require(setting.target.op == "=", "this is no equation")
    (term, other), value = setting.target.args, setting["value"]
    require(other in INFINITIES or value in INFINITIES, "both sides are finite")
    _limit_is(setting, term, value)
    if other not in INFINITIES:
        setting.show(defined(setting.term(other)))
    return TRUE if other is value else FALSE


class RatioBounds:
    """Bounds on |f/g| in one region, each a function of the variable with a known limit.

    The rewrite gives, under the side's name, either a bound ("upper", "lower") with the sizes
    that it uses for f and g, or else the limit of f/g itself ("ratio").
    """

    def __init__(
        self, near: Neighbourhood, side: str, region: list[Prop], f: Node, g: Node
    ) -> None:
        self.near, self.side, self.region, self.f, self.g = near, side, region, f, g

    def _given(self, name: str) -> Node:
        return self.near.setting[f"{self.side} {name}"]

    def _size(self, name: str, term: Node) -> Node:
        """Something that is at most |term|, and equal to it where it is positive."""
        require(self._given(name) in (term, -term, node("abs", term)), "this is not its size")
        return self._given(name)

    def limit_of(self, bound: str) -> Node:
        """The limit of an upper or a lower bound on |f/g|."""
        near, setting, f = self.near, self.near.setting, self.f
        if f"{self.side} ratio" in setting.rewrite.terms:
            value = self._given("ratio")
            near.tends(f / self.g, value, self.region)
            setting.notes.append(f"{f / self.g} tends to {value}")
            if value in (OO, MINUS_OO):
                return OO
            return ZERO if value is ZERO else node("abs", value)
        h, size, value = self._given(bound), self._size("g", self.g), self._given(f"{bound} limit")
        require(value is not MINUS_OO, "a size does not tend to -oo")
        if bound == "upper":
            claims = [node("<=", f, h * size), node("<=", -f, h * size)]
        else:
            claims = [node(">=", self._size("f", f), h * size)]
        for claim in (node(">", size, 0), *claims):
            setting.need(claim, near.scope, self.region)
        near.tends(h, value, self.region)
        order = "<=" if bound == "upper" else ">="
        product = size if h is ONE else h
        if ONE not in (h, size):
            product = h * size
        setting.notes.append(f"|{f}| {order} {product} for {near.words(self.side)}")
        return value

    def show(self, bound: str, kind: str) -> None:
        """That the bound's limit is "finite", "zero", "positive" or "infinite"."""
        value = self.limit_of(bound)
        fits = {"finite": value is not OO, "zero": value is ZERO, "infinite": value is OO}
        require(fits.get(kind, True), f"the limit of the ratio is not {kind}")
        if kind == "positive" and value is not OO:
            self.near.setting.need(node(">", value, 0))


# For each order: the bounds on |f/g| that together show it, and those of which one refutes it.
HOLDS_IF = {
    "big_o": [("upper", "finite")],
    "little_o": [("upper", "zero")],
    "big_omega": [("lower", "positive")],
    "big_theta": [("upper", "finite"), ("lower", "positive")],
}
FAILS_IF = {
    "big_o": [("lower", "infinite")],
    "little_o": [("lower", "positive")],
    "big_omega": [("upper", "zero")],
    "big_theta": [("lower", "infinite"), ("upper", "zero")],
}


def _compared(setting: RewriteSite) -> tuple[Neighbourhood, Node, Node, tuple[Node, ...]]:
    require(setting.target.op in ORDERS, "this is no order of growth")
    f, g, point, *uniform = setting.target.args
    near = Neighbourhood(setting, f, point)
    require(g.op == "mapping" and g.args[2] is f.args[2], "the functions have different domains")
    require(near.bound is g.args[1] or near.bound.symbol not in g.free, "a variable is captured")
    fixed = point.free | f.args[2].free | {near.bound.symbol}
    plain = all(u.is_variable and u.symbol not in fixed for u in uniform)
    require(plain, "the order is uniform in something that is no parameter")
    return near, f.args[0], at(g, near.bound), tuple(uniform)


def order_holds(setting: RewriteSite) -> Node:
    """f is O(g) if |f/g| has an upper bound with a finite limit, and o(g) if that limit is 0. It
    is Ω(g) if |f/g| has a lower bound with a positive limit, and Θ(g) if it is both O and Ω.

    Premise: neither a bound nor the radius depends on a variable in which the order is uniform.
    """
    near, f, g, uniform = _compared(setting)
    for name, term in setting.rewrite.terms.items():
        depends = (f / g).free if name.endswith(" ratio") else term.free
        if not name.endswith((" f", " g")):
            require(all(u.symbol not in depends for u in uniform), "the bound is not uniform")
    for side, region in near.regions(all_sides=True).items():
        for bound, kind in HOLDS_IF[setting.target.op]:
            RatioBounds(near, side, region, f, g).show(bound, kind)
    return TRUE


def order_fails(setting: RewriteSite) -> Node:
    """On one side, |f/g| tends to infinity, stays away from 0, or tends to 0, as the order forbids.

    A variable in which the order is uniform may follow the argument. Premise: its values meet
    every hypothesis about it, and so the rewrite must be of a whole conclusion.
    """
    near, f, g, uniform = _compared(setting)
    chosen = {u.symbol: setting[f"at {u.symbol.name}"] for u in uniform}
    side, region = next(iter(near.regions(all_sides=False).items()))
    if uniform:
        require(setting.target in setting.sequent.conclusions, "the order is not a conclusion")
        require(len(setting.rewrite.path) == 1, "the order is not a conclusion")
        about = [
            p for h in setting.sequent.hypotheses for p in conjuncts(h) if p.free & chosen.keys()
        ]
        for need in (*(node("has_value", value) for value in chosen.values()), *about):
            setting.need(
                need if need not in about else substitute(need, chosen), near.scope, region
            )
        setting.notes += [f"take {symbol.name} = {value}" for symbol, value in chosen.items()]
    ways = FAILS_IF[setting.target.op]
    bound, kind = ways[-1] if "vanishes" in setting.rewrite.terms else ways[0]
    RatioBounds(near, side, region, substitute(f, chosen), substitute(g, chosen)).show(bound, kind)
    return FALSE
