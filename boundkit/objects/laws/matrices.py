"""Inverses, the semidefinite order, eigenvalues and norms of matrices."""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations

from boundkit.kernel.errors import require
from boundkit.objects.binding import at_most, below, bind, equal
from boundkit.objects.laws.norms import stated_size
from boundkit.objects.laws.table import DEFINITION, HORN, A, B, Instance, c, law, of_kind, u, v
from boundkit.objects.nodes import Node, everything, identity, node
from boundkit.objects.sorts import vector

_EXTREMES = ("lambda_min", "lambda_max")


def _symmetric(m: Node) -> Node:
    return equal(node("transpose", m), m)


def _quadratic(m: Node, x: Node) -> Node:
    return node("inner", x, m * x)


def _norm(x: Node) -> Node:
    return node("norm", x)


def _for_all_vectors(m: Node, statement: Callable[[Node], Node]) -> Node:
    of_kind(m, "matrix")
    return bind("forall", everything(vector(m.sort.sizes[1])), statement)


@law("the meaning of an inverse", DEFINITION, (A,))
def inverse(m: Node) -> Instance:
    undone, one = node("inverse", m), identity(m.sort.sizes[0])
    return [], [equal(m * undone, one), equal(undone * m, one)]


@law("the determinant not being 0", HORN, (A,))
def nonsingular(m: Node) -> Instance:
    return [node("!=", node("det", m), 0)], [node("invertible", m)]


@law("the inverse being invertible", HORN, (A,))
def invertible_relatives(m: Node) -> Instance:
    return [node("invertible", m)], [
        node("invertible", node(op, m)) for op in ("inverse", "transpose")
    ]


@law("the inverse of a product", HORN, (A, B))
def inverse_of_product(m: Node, n: Node) -> Instance:
    both = [node("invertible", m), node("invertible", n)]
    product = node("inverse", n) * node("inverse", m)
    return both, [node("invertible", m * n), equal(node("inverse", m * n), product)]


@law("the determinant of a product", HORN, (A, B))
def determinant(m: Node, n: Node) -> Instance:
    require(None not in (*m.sort.sizes, *n.sort.sizes), "the matrices must be stated to be square")
    return [], [
        equal(node("det", m * n), node("det", m) * node("det", n)),
        equal(node("det", node("transpose", m)), node("det", m)),
    ]


@law("positive definiteness", HORN, (A,))
def definite(m: Node) -> Instance:
    shown = [node("semidefinite", m), node("invertible", m), below(0, node("lambda_min", m))]
    undone = node("inverse", m)
    shown += [equal(node(mine, undone), 1 / node(its, m)) for mine, its in permutations(_EXTREMES)]
    return [node("definite", m)], [*shown, node("definite", undone)]


@law("a positive quadratic form", HORN, (A, c))
def becomes_definite(m: Node, margin: Node) -> Instance:
    each = _for_all_vectors(m, lambda x: at_most(margin * _norm(x) ** 2, _quadratic(m, x)))
    return [_symmetric(m), below(0, margin), each], [node("definite", m)]


@law("positive semidefiniteness", DEFINITION, (A, u))
def semidefinite(m: Node, x: Node) -> Instance:
    return [node("semidefinite", m)], [at_most(0, _quadratic(m, x))]


@law("positive semidefiniteness", HORN, (A,))
def semidefinite_spectrum(m: Node) -> Instance:
    largest = node("lambda_max", m)
    shown = [_symmetric(m), at_most(0, node("lambda_min", m)), equal(_norm(m), largest)]
    return [node("semidefinite", m)], [*shown, at_most(largest, node("trace", m))]


@law("the eigenvalues of a semidefinite matrix", HORN, (A, u))
def semidefinite_image(m: Node, x: Node) -> Instance:
    low, high = (node(op, m) * _quadratic(m, x) for op in _EXTREMES)
    image = _norm(m * x) ** 2
    return [node("semidefinite", m)], [at_most(low, image), at_most(image, high)]


@law("a non-negative quadratic form", DEFINITION, (A,))
def becomes_semidefinite(m: Node) -> Instance:
    each = _for_all_vectors(m, lambda x: at_most(0, _quadratic(m, x)))
    return [_symmetric(m), each], [node("semidefinite", m)]


@law("Cauchy–Schwarz for a semidefinite form", HORN, (A, u, v))
def semidefinite_cauchy_schwarz(m: Node, x: Node, y: Node) -> Instance:
    bound = _quadratic(m, x) * _quadratic(m, y)
    return [node("semidefinite", m)], [at_most(node("inner", x, m * y) ** 2, bound)]


@law("the trace of a product with a semidefinite matrix", HORN, (A, B))
def trace_bounds(m: Node, n: Node) -> Instance:
    product, weight = node("trace", m * n), node("trace", n)
    low, high = (node(op, m) * weight for op in _EXTREMES)
    return [node("semidefinite", n)], [at_most(low, product), at_most(product, high)]


@law("the Rayleigh quotient", HORN, (A, u))
def rayleigh(m: Node, x: Node) -> Instance:
    low, high = (node(op, m) * _norm(x) ** 2 for op in _EXTREMES)
    return [], [at_most(low, _quadratic(m, x)), at_most(_quadratic(m, x), high)]


@law("the Rayleigh quotient", HORN, (A, c))
def largest_eigenvalue(m: Node, bound: Node) -> Instance:
    each = _for_all_vectors(m, lambda x: at_most(_quadratic(m, x), bound * _norm(x) ** 2))
    return [each], [at_most(node("lambda_max", m), bound)]


@law("the Rayleigh quotient", HORN, (A, c))
def least_eigenvalue(m: Node, bound: Node) -> Instance:
    each = _for_all_vectors(m, lambda x: at_most(bound * _norm(x) ** 2, _quadratic(m, x)))
    return [each], [at_most(bound, node("lambda_min", m))]


@law("the eigenvalues being at most the norm", HORN, (A,))
def spectrum(m: Node) -> Instance:
    low, high = node("lambda_min", m), node("lambda_max", m)
    return [], [at_most(-_norm(m), low), at_most(low, high), at_most(high, _norm(m))]


@law("the trace being the sum of the eigenvalues", HORN, (A,))
def trace_of_eigenvalues(m: Node) -> Instance:
    (size, guard), trace = stated_size(m), node("trace", m)
    low, high = (size * node(op, m) for op in _EXTREMES)
    return [guard], [at_most(low, trace), at_most(trace, high)]


@law("submultiplicativity", HORN, (A, u), (A, B))
def submultiplicative(m: Node, x: Node) -> Instance:
    return [], [at_most(_norm(m * x), _norm(m) * _norm(x))]


@law("submultiplicativity", HORN, (A, B))
def frobenius_of_product(m: Node, n: Node) -> Instance:
    whole, left, right = (node("frobenius", x) for x in (m * n, m, n))
    return [], [at_most(whole, _norm(m) * right), at_most(whole, left * _norm(n))]


@law("a comparison of matrix norms", HORN, (A,))
def operator_norm(m: Node) -> Instance:
    turned = node("transpose", m)
    return [], [
        at_most(_norm(m), node("frobenius", m)),
        equal(_norm(turned), _norm(m)),
        equal(_norm(turned * m), _norm(m) ** 2),
    ]


@law("the meaning of the operator norm", DEFINITION, (A, c))
def least_operator_bound(m: Node, bound: Node) -> Instance:
    each = _for_all_vectors(m, lambda x: at_most(_norm(m * x), bound * _norm(x)))
    return [each], [at_most(_norm(m), bound)]


@law("the eigenvalues of a symmetric matrix", HORN, (A, c))
def symmetric_norm(m: Node, bound: Node) -> Instance:
    """The norm of a symmetric matrix is the size of its largest or its least eigenvalue."""
    ends = [at_most(-bound, node("lambda_min", m)), at_most(node("lambda_max", m), bound)]
    return [_symmetric(m), *ends], [at_most(_norm(m), bound)]


@law("Cauchy–Schwarz for the trace", HORN, (A, B))
def trace_cauchy_schwarz(m: Node, n: Node) -> Instance:
    product = node("abs", node("trace", node("transpose", m) * n))
    return [], [at_most(product, node("frobenius", m) * node("frobenius", n))]
