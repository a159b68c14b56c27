"""What sums, integrals and expectations have in common: each is positive and linear.

A total among a law's arguments gives the operator and a body. It need not be defined itself.
"""

from __future__ import annotations

from collections.abc import Callable

from boundkit.kernel.errors import require
from boundkit.objects.binding import INFINITIES, at, at_most, below, bind, equal
from boundkit.objects.domains import EXTREMES
from boundkit.objects.laws.functions import curvature
from boundkit.objects.laws.norms import like
from boundkit.objects.laws.table import (
    HLP,
    RUDIN,
    Instance,
    X,
    Y,
    Z,
    a,
    c,
    dot,
    f,
    g,
    k,
    law,
    not_random,
    over_indices,
    p,
    q,
    shaped,
    u,
)
from boundkit.objects.nodes import Node, everything, node
from boundkit.objects.normal.matrices import LINEAR_OPERATORS
from boundkit.objects.sorts import BINDER_RULES, REAL

Combination = Callable[..., Node]
_SUMS = over_indices("sum", f(k)), over_indices("sum", g(k))
_SUPREMA = over_indices("sup", f(k)), over_indices("sup", g(k))
_MEANS = node("expectation", X), node("expectation", Y)


def _alike(totals: tuple[Node, ...]) -> Node:
    first = totals[0]
    place = 2 if first.op in BINDER_RULES else 1
    alike = all(t.op == first.op and t.args[place:] == first.args[place:] for t in totals)
    require(alike, "the totals must have one operator and one domain")
    return first


def total_of(combine: Combination, *totals: Node) -> Node:
    """The totals' operator, applied to a combination of their bodies."""
    first = _alike(totals)
    if first.op in BINDER_RULES:
        return bind(first.op, first.args[2], lambda x: combine(*(at(t, x) for t in totals)))
    return node(first.op, combine(*(t.args[0] for t in totals)), *first.args[1:])


def throughout(statement: Combination, *totals: Node) -> Node:
    """That the bodies meet a statement at every point, or at every outcome."""
    first = _alike(totals)
    if first.op in BINDER_RULES:
        return bind("forall", first.args[2], lambda x: statement(*(at(t, x) for t in totals)))
    return node("surely", statement(*(t.args[0] for t in totals)))


def _positive_operator(total: Node, *others: str) -> list[Node]:
    """The guards under which the operator keeps signs: an integral must run forward."""
    domain = shaped(total, *LINEAR_OPERATORS, *others)[-1]
    forward = total.op == "integral" and domain.op == "between"
    if forward and not any(end in INFINITIES for end in domain.args):
        return [at_most(*domain.args)]
    plain = total.op != "integral" or domain.op != "symbol" or domain.sort.parts[0] != REAL
    require(plain, "an unknown set of reals might be limits in the wrong order")
    return []


def _same_at_each_outcome(total: Node, *terms: Node) -> None:
    if total.op not in BINDER_RULES:
        not_random(*terms)


@law("equality term by term", RUDIN, _SUMS, _MEANS)
def same_terms(s: Node, t: Node) -> Instance:
    shaped(s, *LINEAR_OPERATORS, *EXTREMES, "product")
    return [throughout(equal, s, t)], [equal(s, t)]


@law("equality term by term", RUDIN, _SUPREMA)
def same_existence(s: Node, t: Node) -> Instance:
    shaped(s, "sum", "integral", *EXTREMES)
    return [throughout(equal, s, t), node("has_value", s)], [node("has_value", t)]


@law("comparison term by term", RUDIN, _SUMS, _MEANS)
def comparison(s: Node, t: Node) -> Instance:
    return [*_positive_operator(s, *EXTREMES), throughout(at_most, s, t)], [at_most(s, t)]


@law("the terms being positive", RUDIN, _SUMS, _MEANS)
def positive_mean(weights: Node, t: Node) -> Instance:
    signs = throughout(lambda w, x: node("and", at_most(0, w), below(0, x)), weights, t)
    guards = [*_positive_operator(t), signs, below(0, weights)]
    return guards, [below(0, total_of(lambda w, x: w * x, weights, t))]


@law("Cauchy–Schwarz", HLP, _SUMS, _MEANS, (node("expectation", Z), node("expectation", u)))
def cauchy_schwarz_for_totals(s: Node, t: Node) -> Instance:
    bound = total_of(dot, s, s) * total_of(dot, t, t)
    return _positive_operator(s), [at_most(total_of(dot, s, t) ** 2, bound)]


@law("Cauchy–Schwarz", HLP, (over_indices("sum", k), *_SUMS), (node("expectation", a), *_MEANS))
def cauchy_schwarz_by_terms(t: Node, first: Node, second: Node) -> Instance:
    """For each c, c^2 x - 2cz + y >= 0 at every point, and so the same holds of the totals."""

    def within(z: Node, x: Node, y: Node) -> Node:
        return node("and", at_most(0, x), at_most(0, y), at_most(z**2, x * y))

    guards = [*_positive_operator(t), throughout(within, t, first, second)]
    return guards, [at_most(t**2, first * second)]


@law("Jensen's inequality for the square", HLP, _SUMS, (_MEANS[0], node("expectation", Z)))
def mean_square(weights: Node, t: Node) -> Instance:
    mean = total_of(lambda w, x: w * x, weights, t)
    squares = total_of(lambda w, x: w * dot(x, x), weights, t)
    guards = [*_positive_operator(t), throughout(lambda w: at_most(0, w), weights)]
    return guards, [at_most(dot(mean, mean), weights * squares)]


@law("Hölder's inequality", HLP, (*_SUMS, p, q), (*_MEANS, p, q))
def holder_for_totals(s: Node, t: Node, r: Node, conjugate: Node) -> Instance:
    _same_at_each_outcome(s, r, conjugate)

    def norm(total: Node, power: Node) -> Node:
        return total_of(lambda x: node("abs", x) ** power, total) ** (1 / power)

    guards = [*_positive_operator(s), below(1, r), equal(1 / r + 1 / conjugate, 1)]
    products = total_of(lambda x, y: node("abs", x * y), s, t)
    return guards, [at_most(products, norm(s, r) * norm(t, conjugate))]


@law(
    "the triangle inequality",
    RUDIN,
    (node("abs", a), _SUMS[0]),
    (node("norm", u), node("expectation", Z)),
)
def triangle_for_totals(norm: Node, t: Node) -> Instance:
    _same_at_each_outcome(t, *norm.args[1:])
    return _positive_operator(t), [at_most(like(norm, t), total_of(lambda x: like(norm, x), t))]


@law(
    "the triangle inequality",
    RUDIN,
    (node("abs", a), *_SUMS),
    (node("norm", u), node("expectation", Z), _MEANS[0]),
)
def domination(norm: Node, t: Node, larger: Node) -> Instance:
    """The total of the sizes need not exist. Limits in the wrong order turn both totals' signs."""
    _same_at_each_outcome(t, *norm.args[1:])
    forward, size = node("and", *_positive_operator(t)), like(norm, t)
    each = throughout(lambda x, y: at_most(like(norm, x), y), t, larger)
    return [each], [
        at_most(size, node("abs", larger)),
        node("implies", forward, at_most(size, larger)),
    ]


_INTEGRAL = node("integral", f(k), k, node("between", a, p))


def _between(t: Node, low: Node, high: Node) -> Node:
    return node("integral", t.args[0], t.args[1], node("between", low, high))


def _limits(t: Node) -> tuple[Node, ...]:
    return shaped(shaped(t, "integral")[2], "between")


@law("exchanging the limits", RUDIN, (_INTEGRAL,))
def reversed_limits(t: Node) -> Instance:
    low, high = _limits(t)
    turned = _between(t, high, low)
    return [node("has_value", t)], [node("has_value", turned), equal(t, -turned)]


@law("splitting the range", RUDIN, (_INTEGRAL, q))
def split_integral(t: Node, point: Node) -> Instance:
    low, high = _limits(t)
    return [], [equal(t, _between(t, low, point) + _between(t, point, high))]


_CURVE = node("mapping", f(a), a, everything(REAL))


def _of_functions(statement: Combination, s: Node, t: Node) -> Node:
    """That the functions of two limits, at one point of one domain, meet a statement."""
    (first, point), (second, other) = shaped(s, "limit"), shaped(t, "limit")
    require(point is other, "the limits must be at one point")
    shaped(first, "mapping")
    return throughout(statement, first, second)


_LIMITS = tuple(node("limit", node("mapping", h(k), k, everything(REAL)), a) for h in (f, g))


@law("equality at each point", RUDIN, _LIMITS)
def same_limit(s: Node, t: Node) -> Instance:
    return [_of_functions(equal, s, t)], [equal(s, t)]


@law("passing to the limit", RUDIN, _LIMITS)
def limit_comparison(s: Node, t: Node) -> Instance:
    return [_of_functions(at_most, s, t)], [at_most(s, t)]


@law(
    "Jensen's inequality",
    RUDIN,
    (node("convex", _CURVE), _SUMS[1], over_indices("sum", k)),
    (node("concave", _CURVE), *_MEANS),
)
def jensen(shape: Node, weights: Node, t: Node) -> Instance:
    shaped(shape, "convex", "concave")
    function, sign, _ = curvature(shape)
    _same_at_each_outcome(t, function)

    def admissible(w: Node, x: Node) -> Node:
        return node("and", at_most(0, w), node("in", x, function.args[2]))

    guards = [shape, *_positive_operator(t), throughout(admissible, weights, t), equal(weights, 1)]
    mean = total_of(lambda w, x: w * x, weights, t)
    values = total_of(lambda w, x: w * at(function, x), weights, t)
    sides = at(function, mean), values
    return guards, [at_most(*sides) if sign > 0 else at_most(*reversed(sides))]


@law("the fundamental theorem of calculus", RUDIN, (_CURVE, a, p))
def fundamental_theorem(function: Node, low: Node, high: Node) -> Instance:
    """A derivative that exists everywhere and is integrable needs no continuity."""
    require(shaped(function, "mapping")[2] is everything(REAL), "the domain must be the real line")
    slopes = bind("integral", node("between", low, high), lambda x: node("derivative", function, x))
    return [node("differentiable", function)], [
        equal(slopes, at(function, high) - at(function, low))
    ]


@law(
    "integrating a bound on the derivative",
    RUDIN,
    (_CURVE, total_of(lambda x: x + 1, _INTEGRAL), c),
)
def mean_value(function: Node, bound: Node, sign: Node) -> Instance:
    """The guard on the derivative says too that it exists, and so at both ends."""
    require(shaped(function, "mapping")[2] is everything(REAL), "the domain must be the real line")
    low, high = _limits(bound)
    slopes = bind(
        "forall",
        node("closed_interval", low, high),
        lambda x: at_most(sign * node("derivative", function, x), sign * at(bound, x)),
    )
    change = at(function, high) - at(function, low)
    return [at_most(low, high), slopes], [at_most(sign * change, sign * bound)]
