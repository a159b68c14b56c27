"""Finite sums and products over ranges and sets, and maxima and minima."""

from __future__ import annotations

from boundkit.kernel.errors import require
from boundkit.objects.binding import at, at_most, below, bind, equal, finiteness, is_finite
from boundkit.objects.domains import EXTREMES
from boundkit.objects.laws.table import (
    CONCRETE,
    DEFINITION,
    INDICES,
    Instance,
    a,
    b,
    c,
    f,
    g,
    j,
    k,
    law,
    m,
    n,
    over_indices,
    shaped,
)
from boundkit.objects.laws.totals import throughout, total_of
from boundkit.objects.nodes import ONE, OO, Node, Symbol, node, zero
from boundkit.objects.sorts import REAL

_SUM, _PRODUCT = over_indices("sum", f(k)), over_indices("product", f(k))
_MAXIMUM, _MINIMUM = over_indices("maximum", f(k)), over_indices("minimum", f(k))
_DOUBLE = over_indices("sum", node("sum", Symbol("t", REAL, (REAL, REAL))(k, j), j, INDICES))
_ORDERS = {"increasing": "<=", "decreasing": ">="}


def _ends(t: Node) -> tuple[Node, Node, list[Node]]:
    """The ends of a sum or product, and the guards that they are integers, and so finite."""
    low, high = shaped(shaped(t, "sum", "product")[2], "range")
    return low, high, [node("integer", low), node("integer", high)]


def over(t: Node, domain: Node) -> Node:
    return node(t.op, t.args[0], t.args[1], domain)


def _joined(t: Node, left: Node, right: Node) -> Node:
    return left + right if t.op == "sum" else left * right


@law("splitting the range", CONCRETE, (_SUM, c), (_PRODUCT, c))
def split(t: Node, point: Node) -> Instance:
    low, high, guards = _ends(t)
    guards += [node("integer", point), at_most(low - 1, point), at_most(point, high)]
    parts = over(t, node("range", low, point)), over(t, node("range", point + 1, high))
    return guards, [equal(t, _joined(t, *parts))]


@law("taking out an end term", CONCRETE, (_SUM,), (_PRODUCT,))
def end_terms(t: Node) -> Instance:
    low, high, guards = _ends(t)
    first = _joined(t, at(t, low), over(t, node("range", low + 1, high)))
    last = _joined(t, over(t, node("range", low, high - 1)), at(t, high))
    return [*guards, at_most(low, high)], [equal(t, first), equal(t, last)]


@law("the range being empty", DEFINITION, (_SUM,), (_PRODUCT,))
def empty_range(t: Node) -> Instance:
    low, high, _ = _ends(t)
    return [below(high, low)], [equal(t, zero(t.sort) if t.op == "sum" else ONE)]


@law("reindexing", CONCRETE, (_SUM, c), (_PRODUCT, c))
def reindex(t: Node, shift: Node) -> Instance:
    low, high, guards = _ends(t)
    shifted = bind(t.op, node("range", low + shift, high + shift), lambda i: at(t, i - shift))
    mirrored = bind(t.op, node("range", shift - high, shift - low), lambda i: at(t, shift - i))
    return [*guards, node("integer", shift)], [equal(t, shifted), equal(t, mirrored)]


@law("telescoping", CONCRETE, (_SUM,))
def telescope(t: Node) -> Instance:
    shaped(t, "sum")
    low, high, guards = _ends(t)
    steps = bind("sum", t.args[2], lambda i: at(t, i + 1) - at(t, i))
    return [*guards, at_most(low - 1, high)], [equal(steps, at(t, high + 1) - at(t, low))]


@law("the geometric sum", CONCRETE, (_SUM, c))
def geometric(t: Node, ratio: Node) -> Instance:
    shaped(t, "sum")
    low, high, guards = _ends(t)
    steps = bind("forall", t.args[2], lambda i: equal(at(t, i + 1), ratio * at(t, i)))
    value = (at(t, low) - at(t, high + 1)) / (1 - ratio)
    return [*guards, at_most(low - 1, high), steps, node("!=", ratio, 1)], [equal(t, value)]


@law(
    "each term being in order with the next",
    "induction",
    *((node(op, over_indices("mapping", f(k))),) for op in _ORDERS),
)
def monotone_sequence(shape: Node) -> Instance:
    (sequence,) = shaped(shape, *_ORDERS)
    order = _ORDERS[shape.op]
    low, high = shaped(shaped(sequence, "mapping")[2], "range")
    earlier = node("range", low, OO if high is OO else high - 1)
    steps = bind("forall", earlier, lambda i: node(order, at(sequence, i), at(sequence, i + 1)))
    return [steps], [shape]


@law("counting the terms", CONCRETE, (m, n))
def count(low: Node, high: Node) -> Instance:
    guards = [node("integer", low), node("integer", high), at_most(low - 1, high)]
    return guards, [equal(node("size", node("range", low, high)), high - low + 1)]


@law("exchanging the order of summation", CONCRETE, (_DOUBLE,))
def exchange(t: Node) -> Instance:
    inner, index, rows = shaped(t, "sum")
    columns = shaped(inner, "sum")[2]
    require(is_finite(rows) and is_finite(columns), "both sums must be finite")
    require(index.symbol not in columns.free, "the inner range depends on the outer index")
    swapped = bind("sum", columns, lambda y: bind("sum", rows, lambda x: at(at(t, x), y)))
    return [], [equal(t, swapped)]


@law("exchanging the order of summation", CONCRETE, (_DOUBLE, a, c))
def exchange_in_triangle(t: Node, start: Node, offset: Node) -> Instance:
    """The inner sum of `t` gives only its body: it is taken from `start` to i + offset."""
    low, high, guards = _ends(t)
    shaped(shaped(t, "sum")[0], "sum")

    def row(i: Node) -> Node:
        return bind("sum", node("range", start, i + offset), lambda y: at(at(t, i), y))

    def column(y: Node) -> Node:
        return bind("sum", node("range", y - offset, high), lambda i: at(at(t, i), y))

    guards += [node("integer", start), node("integer", offset), at_most(low + offset, start)]
    by_columns = bind("sum", node("range", start, high + offset), column)
    return guards, [equal(bind("sum", t.args[2], row), by_columns)]


@law("only one term remaining", DEFINITION, (_SUM, c))
def one_term(t: Node, point: Node) -> Instance:
    domain = shaped(t, "sum")[2]
    others = bind(
        "forall", domain, lambda i: node("or", equal(i, point), equal(at(t, i), zero(t.sort)))
    )
    return [node("in", point, domain), others], [equal(t, at(t, point))]


@law("dropping non-negative terms", DEFINITION, (_SUM, c))
def term_below_sum(t: Node, point: Node) -> Instance:
    domain = shaped(t, "sum")[2]
    guards = [node("in", point, domain), throughout(lambda x: at_most(0, x), t)]
    return guards, [at_most(at(t, point), t)]


@law("dropping non-negative terms", DEFINITION, (_SUM, node("range", a, b)))
def part_below_sum(t: Node, part: Node) -> Instance:
    domain = shaped(t, "sum")[2]
    guards = [node("subset", part, domain), throughout(lambda x: at_most(0, x), t)]
    return guards, [at_most(over(t, part), t)]


@law("an indicator for the condition", CONCRETE, (_SUM, node("range", a, b)))
def restriction(t: Node, part: Node) -> Instance:
    domain = shaped(t, "sum")[2]
    require(is_finite(domain), "the sum must be finite")
    whole = bind("sum", domain, lambda i: node("indicator", node("in", i, part)) * at(t, i))
    return [node("subset", part, domain)], [equal(over(t, part), whole)]


def _finite_product(t: Node) -> None:
    require(is_finite(shaped(t, "product")[2]), "the product must be finite")


@law("taking logarithms", CONCRETE, (_PRODUCT,))
def product_of_positives(t: Node) -> Instance:
    _finite_product(t)
    logarithms = bind("sum", t.args[2], lambda i: node("log", at(t, i)))
    return [throughout(lambda x: below(0, x), t)], [equal(t, node("exp", logarithms))]


@law("comparison factor by factor", CONCRETE, (_PRODUCT, over_indices("product", g(k))))
def product_comparison(s: Node, t: Node) -> Instance:
    _finite_product(s)
    each = throughout(lambda x, y: node("and", at_most(0, x), at_most(x, y)), s, t)
    return [each], [at_most(0, s), at_most(s, t)]


@law("multiplying factor by factor", CONCRETE, (_PRODUCT, over_indices("product", g(k))))
def product_of_products(s: Node, t: Node) -> Instance:
    _finite_product(s)
    return [], [equal(total_of(lambda x, y: x * y, s, t), s * t)]


@law("the factors being equal", DEFINITION, (_PRODUCT, c))
def constant_product(t: Node, value: Node) -> Instance:
    _finite_product(t)
    each = throughout(lambda x: equal(x, value), t)
    return [each], [equal(t, value ** node("size", t.args[2]))]


def _beyond(t: Node, x: Node, y: Node) -> Node:
    """That y is at least as far out as x: above it for a maximum, and below it for a minimum."""
    shaped(t, *EXTREMES)
    return at_most(x, y) if t.op in ("maximum", "sup") else at_most(y, x)


@law("an extreme bounding each value", DEFINITION, (_MAXIMUM, c), (_MINIMUM, c))
def extreme_bounds(t: Node, point: Node) -> Instance:
    return [node("in", point, shaped(t, *EXTREMES)[2])], [_beyond(t, at(t, point), t)]


@law("a bound on every value", DEFINITION, (_MAXIMUM, b), (_MINIMUM, b))
def extreme_is_tightest(t: Node, bound: Node) -> Instance:
    return [throughout(lambda x: _beyond(t, x, bound), t)], [_beyond(t, t, bound)]


@law("the extreme being reached", DEFINITION, (_MAXIMUM,))
def extreme_is_reached(t: Node) -> Instance:
    domain = shaped(t, "maximum", "minimum")[2]
    return [node("has_value", t)], [bind("exists", domain, lambda i: equal(at(t, i), t))]


@law("the set being finite", DEFINITION, (_MAXIMUM, c))
def finite_extreme(t: Node, point: Node) -> Instance:
    domain = shaped(t, *EXTREMES)[2]
    require(is_finite(domain), "the set must be finite")
    return [*(finiteness(domain) or ()), node("in", point, domain)], [node("has_value", t)]
