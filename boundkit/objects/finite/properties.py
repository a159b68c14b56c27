"""What convex, smooth, Lipschitz and monotone mean, as statements about pairs of points."""

from __future__ import annotations

from collections.abc import Callable

from boundkit.kernel.errors import require
from boundkit.objects.binding import at, bind
from boundkit.objects.nodes import Node, node
from boundkit.objects.sorts import REAL

CURVED = ("convex", "concave", "strongly_convex")
PROPERTIES = (*CURVED, "smooth", "lipschitz", "increasing", "decreasing", "differentiable")
UNIT_INTERVAL = node("closed_interval", 0, 1)


def _square(x: Node) -> Node:
    return (x if x.sort == REAL else node("norm", x)) ** 2


def _slope(f: Node, x: Node) -> Node:
    return node("derivative" if x.sort == REAL else "gradient", f, x)


def _for_pairs(domain: Node, body: Callable[[Node, Node], Node]) -> Node:
    return bind("forall", domain, lambda x: bind("forall", domain, lambda y: body(x, y)))


def _on_segments(domain: Node, body: Callable[[Node, Node, Node], Node]) -> Node:
    return _for_pairs(domain, lambda x, y: bind("forall", UNIT_INTERVAL, lambda t: body(x, y, t)))


def presupposed(statement: Node) -> Node:
    """What must hold for `meaning` to say the same as the statement."""
    function = statement.args[0]
    require(function.op == "mapping", "the function has no formula")
    domain = function.args[2]
    if statement.op in ("smooth", "lipschitz"):
        return node(">=", statement.args[1], 0)  # since `meaning` squares both sides
    if statement.op in CURVED and domain.op != "everything":
        return _on_segments(domain, lambda x, y, t: node("in", t * x + (1 - t) * y, domain))
    return node("and")


def meaning(statement: Node, *, by_gradients: bool) -> Node:
    """The definition. For convexity on a whole space, `by_gradients` gives instead that the
    gradient is monotone, which is the same wherever that is defined, and has one variable less."""
    op, f = statement.op, statement.args[0]
    domain = f.args[2]
    if op == "differentiable":
        return bind("forall", domain, lambda x: node("has_value", _slope(f, x)))
    if op in ("increasing", "decreasing"):
        order = "<=" if op == "increasing" else ">="
        return _for_pairs(
            domain, lambda x, y: node("implies", node("<=", x, y), node(order, at(f, x), at(f, y)))
        )
    if op in ("smooth", "lipschitz"):
        image, bound = (_slope if op == "smooth" else at), statement.args[1]
        return _for_pairs(
            domain,
            lambda x, y: node("<=", _square(image(f, x) - image(f, y)), bound**2 * _square(x - y)),
        )
    order, modulus = (">=" if op == "concave" else "<="), statement.args[1:] or (0,)

    def monotone(x: Node, y: Node) -> Node:
        change = node("mul" if x.sort == REAL else "inner", _slope(f, x) - _slope(f, y), x - y)
        return node(order, modulus[0] * _square(x - y), change)

    def below_chord(x: Node, y: Node, t: Node) -> Node:
        sag = modulus[0] * t * (1 - t) * _square(x - y) / 2
        return node(order, at(f, t * x + (1 - t) * y) + sag, t * at(f, x) + (1 - t) * at(f, y))

    if by_gradients and domain.op == "everything" and f.args[1].sort.kind != "matrix":
        return _for_pairs(domain, monotone)
    return _on_segments(domain, below_chord)
