"""What convex, smooth, Lipschitz and monotone mean, as statements about pairs of points."""

from __future__ import annotations

from collections.abc import Callable

from boundkit.kernel.errors import require
from boundkit.objects.binding import at, bind
from boundkit.objects.nodes import ZERO, Node, everything, node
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


def _curvature(f: Node, x: Node, v: Node) -> Node:
    """The second derivative of f at x, along v."""
    line = bind("mapping", everything(REAL), lambda t: at(f, x + t * v))
    return _slope(bind("mapping", everything(REAL), lambda t: _slope(line, t)), ZERO)


def meaning(statement: Node, *, by_curvature: bool) -> Node:
    """The definition. On a whole space, `by_curvature` gives convexity and smoothness by the second
    derivative along each line. Where that is defined throughout, it says the same."""
    op, f = statement.op, statement.args[0]
    domain, constant = f.args[2], statement.args[-1] if statement.args[1:] else ZERO
    if op == "differentiable":
        return bind("forall", domain, lambda x: node("has_value", _slope(f, x)))
    if op in ("increasing", "decreasing"):
        order = "<=" if op == "increasing" else ">="
        return _for_pairs(
            domain, lambda x, y: node("implies", node("<=", x, y), node(order, at(f, x), at(f, y)))
        )
    order = ">=" if op == "concave" else "<="

    def curved(x: Node, v: Node) -> Node:
        curvature, scale = _curvature(f, x, v), constant * _square(v)
        if op == "smooth":
            return node("and", node("<=", curvature, scale), node("<=", -scale, curvature))
        return node(order, scale, curvature)

    def close(x: Node, y: Node) -> Node:
        image = _slope if op == "smooth" else at
        return node("<=", _square(image(f, x) - image(f, y)), constant**2 * _square(x - y))

    def below_chord(x: Node, y: Node, t: Node) -> Node:
        sag = constant * t * (1 - t) * _square(x - y) / 2
        return node(order, at(f, t * x + (1 - t) * y) + sag, t * at(f, x) + (1 - t) * at(f, y))

    plain = domain.op == "everything" and f.args[1].sort.kind != "matrix"
    if by_curvature and plain and op != "lipschitz":
        return _for_pairs(domain, curved)
    return _on_segments(domain, below_chord) if op in CURVED else _for_pairs(domain, close)
