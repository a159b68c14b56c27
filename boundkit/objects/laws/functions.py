"""What it means for a function to be convex, smooth, Lipschitz or monotone, or to be least."""

from __future__ import annotations

from collections.abc import Callable

from boundkit.kernel.errors import require
from boundkit.objects.binding import at, at_most, below, bind, equal
from boundkit.objects.laws.table import (
    DEFINITION,
    HLP,
    NESTEROV,
    RUDIN,
    SPACE,
    C,
    Instance,
    a,
    b,
    c,
    dot,
    f,
    h,
    k,
    law,
    length,
    p,
    shaped,
    u,
    v,
    w,
)
from boundkit.objects.nodes import Node, everything, node, zero
from boundkit.objects.sorts import REAL

_H, _H_ON_SET = node("mapping", h(w), w, SPACE), node("mapping", h(w), w, C)
_F = node("mapping", f(k), k, everything(REAL))
_SMOOTH = node("smooth", _H, c)


def slope(function: Node, x: Node) -> Node:
    return node("derivative" if x.sort == REAL else "gradient", function, x)


def curvature(shape: Node) -> tuple[Node, int, Node | None]:
    """The function, 1 if it is convex or -1 if concave, and its strong convexity if any."""
    function, *modulus = shaped(shape, "convex", "concave", "strongly_convex")
    shaped(function, "mapping")
    return function, -1 if shape.op == "concave" else 1, modulus[0] if modulus else None


def _within(function: Node, *points: Node) -> list[Node]:
    return [node("in", x, shaped(function, "mapping")[2]) for x in points]


def _convex_domain(function: Node) -> list[Node]:
    domain = shaped(function, "mapping")[2]
    return [] if domain.op in ("everything", "closed_interval") else [node("convex_set", domain)]


def _on_whole_space(function: Node) -> None:
    require(shaped(function, "mapping")[2].op == "everything", "the domain must be the whole space")


def _above_tangent(function: Node, x: Node, y: Node) -> Node:
    return at(function, y) - at(function, x) - dot(slope(function, x), y - x)


@law(
    "convexity",
    DEFINITION,
    (node("convex", _H), u, v, a),
    (node("concave", _F), b, c, a),
    (node("strongly_convex", _H, c), u, v, a),
)
def chord(shape: Node, x: Node, y: Node, share: Node) -> Instance:
    function, sign, modulus = curvature(shape)
    value = at(function, share * x + (1 - share) * y)
    line = share * at(function, x) + (1 - share) * at(function, y)
    if modulus is not None:
        line -= modulus / 2 * share * (1 - share) * dot(x - y, x - y)
    guards = [shape, *_within(function, x, y), at_most(0, share), at_most(share, 1)]
    return guards, [at_most(value, line) if sign > 0 else at_most(line, value)]


@law(
    "convexity",
    NESTEROV,
    (node("convex", _H), u, v),
    (node("concave", _F), a, b),
    (node("strongly_convex", _H, c), u, v),
)
def tangent(shape: Node, x: Node, y: Node) -> Instance:
    function, sign, modulus = curvature(shape)
    margin = 0 if modulus is None else modulus / 2 * dot(y - x, y - x)
    height = _above_tangent(function, x, y)
    shown = at_most(margin, height) if sign > 0 else at_most(height, 0)
    return [shape, *_within(function, x, y)], [shown]


@law("strong convexity", DEFINITION, (node("strongly_convex", _H, c),))
def strongly_convex(shape: Node) -> Instance:
    function, modulus = shaped(shape, "strongly_convex")
    return [shape, at_most(0, modulus)], [node("convex", function)]


@law("differentiability", DEFINITION, (node("differentiable", _H), u), (_SMOOTH, u))
def differentiable(fact: Node, x: Node) -> Instance:
    function = shaped(fact, "differentiable", "smooth")[0]
    return [fact, *_within(function, x)], [node("has_value", slope(function, x))]


@law(
    "the fundamental theorem of calculus",
    RUDIN,
    (node("differentiable", _H), u, v),
    (node("smooth", _H_ON_SET, c), u, v),
)
def along_segment(fact: Node, x: Node, y: Node) -> Instance:
    function = shaped(fact, "differentiable", "smooth")[0]
    guards = [fact, *_convex_domain(function), *_within(function, x, y)]
    slopes = bind(
        "integral", node("between", 0, 1), lambda t: dot(slope(function, x + t * (y - x)), y - x)
    )
    return guards, [equal(slopes, at(function, y) - at(function, x))]


@law("smoothness", DEFINITION, (_SMOOTH, u, v))
def lipschitz_gradient(fact: Node, x: Node, y: Node) -> Instance:
    function, bound = shaped(fact, "smooth")
    change = length(slope(function, x) - slope(function, y))
    return [fact, *_within(function, x, y)], [at_most(change, bound * length(x - y))]


@law("smoothness", NESTEROV, (_SMOOTH, u, v), (node("smooth", _H_ON_SET, c), u, v))
def descent(fact: Node, x: Node, y: Node) -> Instance:
    function, bound = shaped(fact, "smooth")
    height, room = _above_tangent(function, x, y), bound / 2 * dot(y - x, y - x)
    guards = [fact, *_convex_domain(function), *_within(function, x, y)]
    return guards, [at_most(height, room), at_most(-room, height)]


@law("convexity and smoothness", NESTEROV, (_SMOOTH, u, v))
def cocoercive(fact: Node, x: Node, y: Node) -> Instance:
    function, bound = shaped(fact, "smooth")
    _on_whole_space(function)
    change = slope(function, x) - slope(function, y)
    shown = at_most(dot(change, change) / (2 * bound), _above_tangent(function, x, y))
    return [fact, node("convex", function), below(0, bound)], [shown]


@law("the Lipschitz condition", DEFINITION, (node("lipschitz", _H, c), u, v))
def lipschitz(fact: Node, x: Node, y: Node) -> Instance:
    function, bound = shaped(fact, "lipschitz")
    guards = [fact, *_within(function, x, y)]
    return guards, [at_most(length(at(function, x) - at(function, y)), bound * length(x - y))]


@law("the Lipschitz condition", DEFINITION, (node("lipschitz", _H, c),), (_SMOOTH,))
def lipschitz_constant(fact: Node) -> Instance:
    function, bound = shaped(fact, "lipschitz", "smooth")
    _on_whole_space(function)
    return [fact], [at_most(0, bound)]


@law("the Lipschitz condition", DEFINITION, (node("lipschitz", _H, c), u))
def bounded_slope(fact: Node, x: Node) -> Instance:
    """Along the gradient, the quotients of differences tend to its length, and none exceeds the
    bound. A smaller domain need not reach out in that direction."""
    function, bound = shaped(fact, "lipschitz")
    _on_whole_space(function)
    return [fact], [at_most(length(slope(function, x)), bound)]


@law("strong convexity and smoothness", DEFINITION, (node("strongly_convex", _H, a), _SMOOTH))
def condition_number(shape: Node, fact: Node) -> Instance:
    """At two distinct points, the height above the tangent lies between the two parabolas. A
    smaller domain may have only one point."""
    function, modulus = shaped(shape, "strongly_convex")
    bound = shaped(fact, "smooth")[1]
    _on_whole_space(function)
    return [shape, node("smooth", function, bound)], [at_most(modulus, bound)]


@law("monotonicity", DEFINITION, (node("increasing", _F), a, b), (node("decreasing", _F), a, b))
def monotone(fact: Node, x: Node, y: Node) -> Instance:
    (function,) = shaped(fact, "increasing", "decreasing")
    guards = [fact, *_within(function, x, y), at_most(x, y)]
    low, high = (x, y) if fact.op == "increasing" else (y, x)
    return guards, [at_most(at(function, low), at(function, high))]


def _is_least(function: Node, x: Node, sign: Node) -> list[Node]:
    """That sign*f is least at x."""
    domain = shaped(function, "mapping")[2]
    return [
        bind("forall", domain, lambda y: at_most(sign * at(function, x), sign * at(function, y)))
    ]


@law("the gradient vanishing at an extreme", NESTEROV, (_H, u, a))
def stationary(function: Node, x: Node, sign: Node) -> Instance:
    _on_whole_space(function)
    guards = [node("!=", sign, 0), *_is_least(function, x, sign)]
    return guards, [equal(slope(function, x), zero(x.sort))]


@law("the optimality condition", NESTEROV, (_H_ON_SET, u, a, v))
def optimality(function: Node, x: Node, sign: Node, y: Node) -> Instance:
    guards = [*_convex_domain(function), *_within(function, x, y), *_is_least(function, x, sign)]
    return guards, [at_most(0, sign * dot(slope(function, x), y - x))]


def _on_half_line(order: Callable[[int, Node], Node], body: Callable[[Node], Node]) -> Node:
    return bind("mapping", bind("such_that", everything(REAL), lambda x: order(0, x)), body)


@law("the convexity of exp and the concavity of log", HLP, ())
def exp_and_log() -> Instance:
    exp = bind("mapping", everything(REAL), lambda x: node("exp", x))
    log = _on_half_line(below, lambda x: node("log", x))
    return [], [node("convex", exp), node("concave", log)]


@law("the convexity of a power", HLP, (p,))
def convex_power(power: Node) -> Instance:
    return [at_most(1, power)], [node("convex", _on_half_line(at_most, lambda x: x**power))]


@law("the convexity of a power", HLP, (p,))
def negative_power(power: Node) -> Instance:
    return [at_most(power, 0)], [node("convex", _on_half_line(below, lambda x: x**power))]


@law("the concavity of a root", HLP, (p,))
def concave_power(power: Node) -> Instance:
    guards = [below(0, power), at_most(power, 1)]
    return guards, [node("concave", _on_half_line(at_most, lambda x: x**power))]
