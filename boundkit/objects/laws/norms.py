"""Inner products and norms of vectors."""

from __future__ import annotations

from boundkit.kernel.errors import require
from boundkit.objects.binding import at_most, below, bind, equal
from boundkit.objects.laws.table import (
    DEFINITION,
    HLP,
    HORN,
    NESTEROV,
    A,
    B,
    C,
    Instance,
    a,
    b,
    k,
    law,
    p,
    q,
    shaped,
    u,
    v,
)
from boundkit.objects.nodes import OO, Node, node, variable, zero
from boundkit.objects.normal.reals import NORMS
from boundkit.objects.sorts import POINT

_NAME = variable("name", POINT)


def like(norm: Node, x: Node) -> Node:
    """The same norm, or the absolute value, of another term."""
    return node(norm.op, x, *shaped(norm, "abs", *NORMS)[1:])


def stated_size(array: Node) -> tuple[Node, Node]:
    """The dimension of a vector or a square matrix, and the guard that goes with it."""
    size = array.sort.sizes[0]
    require(size, "this law needs a stated dimension")
    assert size is not None
    return size, node("dimension", size)


def _abs(x: Node) -> Node:
    return node("abs", x)


def _norms(x: Node) -> tuple[Node, Node, Node]:
    return node("p_norm", x, 1), node("norm", x), node("p_norm", x, OO)


@law(
    "the triangle inequality",
    HORN,
    (_abs(a), b),
    (node("norm", u), v),
    (node("p_norm", u, 1), v),
    (node("frobenius", A), B),
)
def triangle(norm: Node, y: Node) -> Instance:
    return [], [at_most(like(norm, norm.args[0] + y), norm + like(norm, y))]


@law("the homogeneity of a norm", DEFINITION, (node("norm", u), a))
def homogeneity(norm: Node, scale: Node) -> Instance:
    return [], [equal(like(norm, scale * norm.args[0]), _abs(scale) * norm)]


@law("only 0 having norm 0", DEFINITION, (node("norm", u),))
def definiteness(norm: Node) -> Instance:
    x = shaped(norm, *NORMS)[0]
    return [], [node("or", equal(x, zero(x.sort)), below(0, norm))]


@law("Cauchy–Schwarz", HLP, (u, v))
def cauchy_schwarz(x: Node, y: Node) -> Instance:
    product, bound = node("inner", x, y), node("norm", x) * node("norm", y)
    return [], [at_most(_abs(product), bound), at_most(product**2, bound**2)]


@law("Hölder's inequality", HLP, (u, v, p, q))
def holder(x: Node, y: Node, r: Node, s: Node) -> Instance:
    bound = node("p_norm", x, r) * node("p_norm", y, s)
    return [equal(1 / r + 1 / s, 1)], [at_most(_abs(node("inner", x, y)), bound)]


@law("Hölder's inequality", HLP, (u, v))
def holder_at_one(x: Node, y: Node) -> Instance:
    return [], [at_most(_abs(node("inner", x, y)), _norms(x)[0] * _norms(y)[2])]


@law("the meaning of the dual norm", DEFINITION, (u, v, _NAME))
def duality(x: Node, y: Node, name: Node) -> Instance:
    bound = node("dual_norm", x, name) * node("some_norm", y, name)
    return [], [at_most(_abs(node("inner", x, y)), bound)]


@law("a comparison of norms", HORN, (u,))
def norm_order(x: Node) -> Instance:
    one, two, largest = _norms(x)
    return [], [at_most(largest, two), at_most(two, one)]


@law("a comparison of norms", HORN, (u,))
def norm_equivalence(x: Node) -> Instance:
    (one, two, largest), (size, guard) = _norms(x), stated_size(x)
    root = node("sqrt", size)
    return [guard], [at_most(one, root * two), at_most(two, root * largest)]


@law("writing out the entries", DEFINITION, (u, v))
def by_entries(x: Node, y: Node) -> Instance:
    size, guard = stated_size(x)
    places = node("range", 1, size)
    products = bind("sum", places, lambda i: node("entry", x, i) * node("entry", y, i))
    sizes = bind("sum", places, lambda i: _abs(node("entry", x, i)))
    return [guard], [equal(node("inner", x, y), products), equal(_norms(x)[0], sizes)]


@law("an entry being at most the norm", DEFINITION, (u, k))
def entry_bound(x: Node, i: Node) -> Instance:
    (size,) = x.sort.sizes
    guards = [] if size is None else [node("in", i, node("range", 1, size))]
    return guards, [at_most(_abs(node("entry", x, i)), _norms(x)[2])]


@law("a bound on every entry", DEFINITION, (u, b))
def largest_entry(x: Node, bound: Node) -> Instance:
    size, guard = stated_size(x)
    places = node("range", 1, size)
    each = bind("forall", places, lambda i: at_most(_abs(node("entry", x, i)), bound))
    return [guard, each], [at_most(_norms(x)[2], bound)]


@law("the projection lying in the set", DEFINITION, (u, C))
def projection_member(x: Node, region: Node) -> Instance:
    return [], [node("in", node("projection", x, region), region)]


@law("the obtuse angle at a projection", NESTEROV, (u, C, v))
def projection_angle(x: Node, region: Node, y: Node) -> Instance:
    nearest = node("projection", x, region)
    return [node("in", y, region)], [at_most(node("inner", x - nearest, y - nearest), 0)]


@law("the convexity of the set", DEFINITION, (C, u, v, a))
def convex_combination(region: Node, x: Node, y: Node, share: Node) -> Instance:
    guards = [node("convex_set", region), node("in", x, region), node("in", y, region)]
    between = node("in", share * x + (1 - share) * y, region)
    return [*guards, at_most(0, share), at_most(share, 1)], [between]
