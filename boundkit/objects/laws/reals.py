"""Facts about real numbers that are needed too often to ask the kernel each time."""

from __future__ import annotations

from boundkit.objects.binding import at_most, below, equal
from boundkit.objects.laws.table import KERNEL, Instance, a, b, law, n, p
from boundkit.objects.nodes import Node, node


@law("a square being non-negative", KERNEL, (a,))
def square(x: Node) -> Instance:
    return [], [at_most(0, x**2)]


@law("squaring", KERNEL, (a, b))
def squares(x: Node, y: Node) -> Instance:
    return [at_most(0, x), at_most(x, y)], [at_most(x**2, y**2)]


@law("taking square roots", KERNEL, (a, b))
def roots(x: Node, y: Node) -> Instance:
    return [at_most(0, y), at_most(x**2, y**2)], [at_most(x, y)]


@law("dividing by it, unless it is 0", KERNEL, (a, b))
def cancelling(x: Node, bound: Node) -> Instance:
    return [at_most(x**2, bound * x), at_most(0, bound)], [at_most(x, bound)]


@law("the absolute value", KERNEL, (a,))
def absolute_value(x: Node) -> Instance:
    return [], [at_most(x, node("abs", x)), at_most(-x, node("abs", x))]


@law("neither factor being 0", KERNEL, (a, b))
def nonzero_product(x: Node, y: Node) -> Instance:
    return [node("!=", x, 0), node("!=", y, 0)], [node("!=", x * y, 0), below(0, (x * y) ** 2)]


@law("integrality", KERNEL, (n,))
def positive_integer(x: Node) -> Instance:
    return [node("integer", x), below(0, x)], [at_most(1, x)]


@law("taking reciprocals", KERNEL, (a, b))
def reciprocals(x: Node, y: Node) -> Instance:
    return [below(0, x), at_most(x, y)], [at_most(1 / y, 1 / x)]


@law("exp being increasing", KERNEL, (a, b))
def exp_increasing(x: Node, y: Node) -> Instance:
    return [at_most(x, y)], [at_most(node("exp", x), node("exp", y))]


@law("log being increasing", KERNEL, (a, b))
def log_increasing(x: Node, y: Node) -> Instance:
    return [at_most(x, y)], [at_most(node("log", x), node("log", y))]


@law("a power rising with its base", KERNEL, (a, b, p))
def power_increasing(x: Node, y: Node, power: Node) -> Instance:
    return [at_most(0, x), at_most(x, y), below(0, power)], [at_most(x**power, y**power)]


@law("the base being at least 1", KERNEL, (a, b, p))
def growth(x: Node, y: Node, base: Node) -> Instance:
    return [at_most(x, y), at_most(1, base)], [at_most(base**x, base**y)]


@law("the base being at most 1", KERNEL, (a, b, p))
def decay(x: Node, y: Node, base: Node) -> Instance:
    return [at_most(x, y), below(0, base), at_most(base, 1)], [at_most(base**y, base**x)]


@law("1 + x <= exp(x)", KERNEL, (a,))
def exp_tangent(x: Node) -> Instance:
    return [], [at_most(1 + x, node("exp", x))]


@law("log(x) <= x - 1", KERNEL, (a,))
def log_tangent(x: Node) -> Instance:
    return [], [at_most(node("log", x), x - 1), at_most(1 - 1 / x, node("log", x))]


@law("the law of exponents", KERNEL, (a, n))
def next_power(x: Node, k: Node) -> Instance:
    return [node("integer", k), at_most(0, k)], [equal(x ** (k + 1), x * x**k)]
