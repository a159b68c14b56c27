"""Convex, smooth, Lipschitz and monotone functions at the points that a goal speaks of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations as pairs_of
from itertools import permutations, product

from boundkit.objects.binding import INFINITIES, at, renamed
from boundkit.objects.laws.functions import slope
from boundkit.objects.nodes import ONE, OO, Node, Symbol, node, substitute, subterms
from boundkit.objects.normal.polynomials import as_node, constant, minus
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import INSTANCES, UNUSABLE
from boundkit.prover.objects.matching import match, same, triggers
from boundkit.prover.objects.offers.squares import coefficient, divided
from boundkit.prover.objects.space import Space

MAX_POINTS = 5
CURVED = ("convex", "concave", "strongly_convex")


def _distinct(space: Space, points: list[Node]) -> list[Node]:
    found: dict[Node, Node] = {}
    for point in points:
        with suppress(*UNUSABLE):
            found.setdefault(space.algebra.normal(point), point)
    return list(found.values())[:MAX_POINTS]


def _slopes(space: Space, function: Node) -> list[Node]:
    """The points at which the function's gradient is written."""
    body = renamed(function).args[0]
    terms = space.having("gradient", "derivative")
    return [
        t.args[1] for t in terms if t.args[0].op == "mapping" and renamed(t.args[0]).args[0] is body
    ]


def points_of(space: Space, function: Node) -> list[Node]:
    """The points at which the function's value is written."""
    x = Symbol("#x", function.args[1].sort)
    found = []
    for pattern in triggers(at(function, x()), frozenset([x])):
        for term in space.heads.get((pattern.op, pattern.leaf), ()):
            if values := match(pattern, term, frozenset([x]), {}):
                found.append(values[x])
    return found


def combinations(
    space: Space, z: Node, points: Sequence[Node]
) -> Iterator[tuple[Node, Node, Node]]:
    """(x, y, t) for which z is t*x + (1 - t)*y."""
    algebra = space.algebra
    for x, y in pairs_of(points, 2):
        with suppress(*UNUSABLE):
            along, offset = space.form(x - y), space.form(z - y)
            if not (along and offset and space.form(z - x)):
                continue
            word = next(iter(along))[1]
            top, bottom = coefficient(offset, word), coefficient(along, word)
            if z.sort == REAL and (quotient := divided(space, offset, along)):
                top, bottom = quotient, space.form(ONE)
            share = algebra.times(top, algebra.power(bottom, -1))
            if share and algebra.is_zero(minus(offset, algebra.times(share, along))):
                yield x, y, as_node(share)


def definitions(space: Space) -> None:
    """A projection lies in its set, and the gradient is 0 at a least or greatest value."""
    for term in space.having("projection"):
        space.establish("projection_member", *term.args)
    for fact in space.stated("lipschitz", "smooth"):
        if not space.algebra.sign(space.form(fact.statement.args[1])):
            space.establish("lipschitz_constant", fact.statement)
    for shape, fact in product(space.stated("strongly_convex"), space.stated("smooth")):
        (function, modulus), (other, bound) = shape.statement.args, fact.statement.args
        if renamed(function) is renamed(other) and modulus.free | bound.free:
            space.establish("condition_number", shape.statement, fact.statement)
    if space.depth > INSTANCES:
        for function, x, sign in _extremes(space):
            if space.stated("strongly_convex") and space.stated("differentiable", "smooth"):
                space.note(slope(function, x))  # the tangent there gives quadratic growth
            if function.args[2].op == "everything" and _slopes(space, function):
                written = any(not space.form(x - y) for y in _slopes(space, function))
                if written or space.stated("differentiable", "smooth"):
                    space.establish("stationary", function, x, sign)


def sequences(space: Space) -> None:
    """A sequence in which each term is below the next is increasing, so its ends bound it."""
    for fact in space.stated("forall"):
        body, index, domain = fact.statement.args
        if (
            domain.op == "range"
            and body.op in ("<", "<=", ">", ">=")
            and space.is_new("order", fact)
        ):
            for (this, following), turned in zip(
                permutations(body.args), (False, True), strict=True
            ):
                shifted = substitute(this, {index.symbol: index + 1})
                if index.symbol in this.free and same(shifted, following):
                    low, high = domain.args
                    whole = node(
                        "range", low, high if high is OO else space.algebra.normal(high + 1)
                    )
                    op = "increasing" if (body.op[0] == "<") != turned else "decreasing"
                    space.establish(
                        "monotone_sequence", node(op, node("mapping", this, index, whole))
                    )
    for fact in space.stated("increasing", "decreasing"):
        sequence = fact.statement.args[0]
        if sequence.op == "mapping" and sequence.args[2].op == "range":
            low, high = sequence.args[2].args
            points = _distinct(space, points_of(space, sequence))
            for x, y in [
                *permutations(points[:3], 2),
                *((x, high) for x in points),
                *((low, x) for x in points),
            ]:
                if x not in INFINITIES and y not in INFINITIES and space.form(x - y):
                    space.establish("monotone", fact.statement, x, y)


def _extremes(space: Space) -> Iterator[tuple[Node, Node, Node]]:
    """(f, x, s) for each fact that says that s*f is least at x."""
    for fact in space.stated("forall"):
        body, bound, domain = fact.statement.args
        if body.op in ("<=", ">=") and bound.sort.linear:
            for fixed, moving in permutations(body.args):
                if bound.symbol in moving.free - fixed.free:
                    if values := match(moving, fixed, frozenset([bound.symbol]), {}):
                        least = (body.op == "<=") == (fixed is body.args[0])
                        function = node("mapping", moving, bound, domain)
                        yield function, values[bound.symbol], ONE if least else -ONE


def properties(space: Space) -> None:
    for fact in space.stated(*CURVED, "smooth", "lipschitz", "increasing", "decreasing"):
        if fact.statement.args[0].op == "mapping" and fact.statement.free:
            with suppress(*UNUSABLE):
                _offer_property(space, fact.statement)
    for function, x, sign in _extremes(space):
        if function.args[2].op != "everything" and _slopes(space, function):
            members = [f.statement.args[0] for f in space.stated("in")]
            for y in _distinct(space, [m for m in members if m.sort.kind == x.sort.kind]):
                space.offer("optimality", function, x, sign, y)
    for term in space.having("projection"):
        x, region = term.args
        for fact in space.stated("in"):
            if fact.statement.args[1] is region and fact.statement.args[0] is not term:
                space.offer("projection_angle", x, region, fact.statement.args[0])
        space.note(node("norm", x - term))


def _offer_property(space: Space, fact: Node) -> None:
    op, function = fact.op, fact.args[0]
    sloped, valued = _distinct(space, _slopes(space, function)), points_of(space, function)
    points = _distinct(space, [*valued, *sloped])
    smooth = any(f.statement.args[0] is function for f in space.stated("smooth"))
    if op == "lipschitz":
        for x, y in pairs_of(points, 2):
            space.offer("lipschitz", fact, x, y)
        for x in sloped:
            space.offer("bounded_slope", fact, x)
    elif op in ("increasing", "decreasing"):
        for x, y in permutations(points, 2):
            space.offer("monotone", fact, x, y)
    elif op == "smooth":
        _offer_smooth(space, fact, sloped or points[:2], points)
    else:
        for x in sloped or (points[:2] if smooth else ()):
            for y in points:
                if space.form(x - y):
                    space.offer("tangent", fact, x, y)
        for z in _distinct(space, valued):
            _offer_chords(space, fact, z, [x for x in _distinct(space, valued) if x is not z])


def _offer_chords(space: Space, fact: Node, z: Node, points: list[Node]) -> None:
    """Between two of the points; or between the first and a mixture of the others."""
    found = list(combinations(space, z, points))
    for x, y, share in found:
        space.offer("chord", fact, x, y, share)
    if not found and len(points) > 2 and len(first := space.form(points[0])) == 1:
        ((monomial, c),) = first.items()
        weight = space.form(z).get(monomial, 0) / c
        if 0 < weight < 1:
            share = as_node(constant(weight))
            rest = space.algebra.normal((z - share * points[0]) / (1 - share))
            space.offer("chord", fact, points[0], rest, share)
            _offer_chords(space, fact, rest, points[1:])


def _offer_smooth(space: Space, fact: Node, sloped: list[Node], points: list[Node]) -> None:
    function, bound = fact.args
    convex = any(f.statement.args[0] is function for f in space.stated("convex", "strongly_convex"))
    head = next((t.leaf for t in subterms(function.args[0]) if t.op == "symbol" and t.args), None)
    below = any(t.leaf == head for f in space.stated("forall") for t in subterms(f.statement))
    for x in sloped:
        for y in points:
            if space.form(x - y):
                space.offer("descent", fact, x, y)
                if y in sloped:
                    space.offer("lipschitz_gradient", fact, x, y)
                if convex and (y in sloped or below):
                    space.offer("cocoercive", fact, x, y)
        if below and x in sloped[:2]:  # a step of gradient descent cannot go below the least value
            space.offer("descent", fact, x, x - slope(function, x) / bound, only=0)
