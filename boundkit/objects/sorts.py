"""What kind of thing a term is, and the sort that each operation gives."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from boundkit.kernel.terms import ARITY, BINDERS

if TYPE_CHECKING:
    from boundkit.objects.nodes import Node

Kind: TypeAlias = Literal["real", "vector", "matrix", "truth", "set", "function", "point"]
Size: TypeAlias = "Node | None"  # None: not stated, and so whatever makes the term well formed


class IllSorted(ValueError):
    """An operation was given arguments of sorts that it does not take."""


@dataclass(frozen=True)
class Sort:
    """A "point" is a member of some set with no structure: an action, a hypothesis, a σ-field.

    An event is a "truth" that is random. Integers are reals that meet a condition.
    """

    kind: Kind
    sizes: tuple[Size, ...] = ()  # a vector's dimension; a matrix's rows and columns
    parts: tuple[Sort, ...] = ()  # a set's members; a function's argument and value

    def without_sizes(self) -> Sort:
        parts = tuple(part.without_sizes() for part in self.parts)
        return Sort(self.kind, (None,) * len(self.sizes), parts)

    @property
    def linear(self) -> bool:
        return self.kind in ("real", "vector", "matrix")


REAL, TRUTH, POINT = Sort("real"), Sort("truth"), Sort("point")


def vector(size: Size = None) -> Sort:
    return Sort("vector", (size,))


def matrix(rows: Size = None, columns: Size = None) -> Sort:
    return Sort("matrix", (rows, columns))


def set_of(member: Sort) -> Sort:
    return Sort("set", parts=(member,))


def function(argument: Sort, value: Sort) -> Sort:
    return Sort("function", parts=(argument, value))


def common(a: Sort, b: Sort) -> Sort:
    """The sort that both are, with every size that either states."""
    _need(a.kind == b.kind, f"a {a.kind} and a {b.kind} do not go together")
    sizes = tuple(map(_common_size, a.sizes, b.sizes))
    return Sort(a.kind, sizes, tuple(map(common, a.parts, b.parts)))


def _common_size(a: Size, b: Size) -> Size:
    _need(a is None or b is None or a is b, "the dimensions differ")
    return b if a is None else a


def _need(condition: object, otherwise: str) -> None:
    if not condition:
        raise IllSorted(otherwise)


def _of(sort: Sort, *kinds: Kind) -> Sort:
    _need(sort.kind in kinds, f"expected a {' or a '.join(kinds)}, not a {sort.kind}")
    return sort


def _linear(sort: Sort) -> Sort:
    return _of(sort, "real", "vector", "matrix")


def _square(sort: Sort) -> Sort:
    size = _common_size(*_of(sort, "matrix").sizes)
    return matrix(size, size)


def _product(a: Sort, b: Sort) -> Sort:
    if a == REAL or b == REAL:
        return _linear(b if a == REAL else a)
    _common_size(_of(a, "matrix").sizes[1], _of(b, "vector", "matrix").sizes[0])
    return Sort(b.kind, (a.sizes[0], *b.sizes[1:]))


def _entry(array: Sort, *indices: Sort) -> Sort:
    _need(len(indices) == len(_of(array, "vector", "matrix").sizes), "one index a dimension")
    return _reals(*indices)


def _reals(*sorts: Sort) -> Sort:
    for sort in sorts:
        _of(sort, "real")
    return REAL


def _truths(*sorts: Sort) -> Sort:
    for sort in sorts:
        _of(sort, "truth")
    return TRUTH


def _gives(result: Sort, *_checked: object) -> Sort:
    return result


def _argument(f: Sort) -> Sort:
    return _of(f, "function").parts[0]


def _real_valued(f: Sort) -> Sort:
    """The argument of a real function on a linear space."""
    _reals(_of(f, "function").parts[1])
    return _linear(f.parts[0])


def _member(collection: Sort) -> Sort:
    return _of(collection, "set").parts[0]


def _all_common(first: Sort, *rest: Sort) -> Sort:
    for sort in rest:
        first = common(first, sort)
    return first


def _scalar_rule(arity: int) -> Callable[..., Sort]:
    def rule(*sorts: Sort) -> Sort:
        _need(len(sorts) == arity, f"expected {arity} arguments")
        return _reals(*sorts)

    return rule


# Operations that bind a variable have the arguments (body, variable, domain), where the domain
# is a set. Each rule is given the sorts of the body and of the variable.
BINDER_RULES: dict[str, Callable[[Sort, Sort], Sort]] = {
    "sum": lambda body, _: _linear(body),
    "product": lambda body, _: _reals(body),
    "integral": lambda body, x: _gives(_linear(body), _linear(x)),  # by Lebesgue's measure
    "maximum": lambda body, _: _reals(body),  # reached
    "minimum": lambda body, _: _reals(body),
    "sup": lambda body, _: _reals(body),
    "inf": lambda body, _: _reals(body),
    "average": lambda body, _: _linear(body),  # over x drawn from the domain, a `drawn_from`
    "forall": lambda body, _: _truths(body),  # of events: their intersection
    "exists": lambda body, _: _truths(body),  # of events: their union
    "such_that": lambda body, x: _gives(set_of(x), _truths(body)),
    "mapping": lambda body, x: function(x, body),  # the function x -> body, on the domain
}

RULES: dict[str, Callable[..., Sort]] = {
    # The kernel's functions, of reals alone.
    **{op: _scalar_rule(arity) for op, arity in ARITY.items() if op not in BINDERS},
    # Linear algebra. A vector is a column; `inner` and `outer` are x^T y and x y^T.
    "add": lambda a, b: _linear(common(a, b)),
    "sub": lambda a, b: _linear(common(a, b)),
    "neg": _linear,
    "mul": _product,
    "div": lambda a, b: _gives(_linear(a), _reals(b)),
    "inner": lambda a, b: _gives(REAL, _of(common(a, b), "vector")),
    "outer": lambda a, b: matrix(*_of(a, "vector").sizes, *_of(b, "vector").sizes),
    "transpose": lambda a: matrix(*reversed(_of(a, "matrix").sizes)),
    "inverse": _square,
    "trace": lambda a: _gives(REAL, _square(a)),
    "det": lambda a: _gives(REAL, _square(a)),
    "lambda_max": lambda a: _gives(REAL, _square(a)),  # of a symmetric matrix
    "lambda_min": lambda a: _gives(REAL, _square(a)),
    "norm": lambda a: _gives(REAL, _of(a, "vector", "matrix")),  # Euclidean, or the operator norm
    "p_norm": lambda a, p: _gives(REAL, _of(a, "vector"), _reals(p)),  # p >= 1, or oo
    "frobenius": lambda a: _gives(REAL, _of(a, "matrix")),
    "some_norm": lambda a, name: _gives(REAL, _linear(a), _of(name, "point")),  # any norm, by name
    "dual_norm": lambda a, name: _gives(REAL, _of(a, "vector"), _of(name, "point")),
    "entry": _entry,
    "projection": lambda x, c: common(_of(x, "vector"), _member(c)),  # onto a closed convex set
    # Relations, and logic. Between random terms a relation is an event.
    **dict.fromkeys(("<", "<=", ">", ">="), lambda a, b: _gives(TRUTH, _reals(a, b))),
    **dict.fromkeys(("=", "!="), lambda a, b: _gives(TRUTH, common(a, b))),
    "semidefinite": lambda a: _gives(TRUTH, _square(a)),  # symmetric, and x^T A x >= 0
    "definite": lambda a: _gives(TRUTH, _square(a)),  # symmetric, and x^T A x > 0 unless x = 0
    "invertible": lambda a: _gives(TRUTH, _square(a)),
    "integer": lambda a: _gives(TRUTH, _reals(a)),
    "in": lambda x, c: _gives(TRUTH, common(x, _member(c))),
    "subset": lambda a, b: _gives(TRUTH, _of(common(a, b), "set")),
    "and": _truths,  # of any number of truths, and so `and()` is true
    "or": _truths,
    "not": lambda a: _truths(a),
    "implies": lambda a, b: _truths(a, b),
    "has_value": lambda _: TRUTH,  # a supremum, gradient or the like exists
    "dimension": lambda a: _gives(TRUTH, _reals(a)),  # a size that the claim states
    # Sets. An end of a range or an interval may be infinite.
    "range": lambda low, high: set_of(_reals(low, high)),  # the integers from low to high
    "closed_interval": lambda low, high: set_of(_reals(low, high)),
    "between": lambda low, high: set_of(_reals(low, high)),  # an integral's limits, in either order
    "finite_set": lambda first, *rest: set_of(_all_common(first, *rest)),
    "size": lambda c: _gives(REAL, _member(c)),  # of a finite set
    "convex_set": lambda c: _gives(TRUTH, _linear(_member(c))),  # and closed, and not empty
    # Probability. What is given is a random term, an event, or a random point: a σ-field.
    "expectation": _linear,
    "expectation_given": lambda x, _given: _linear(x),
    "probability": lambda a: _gives(REAL, _truths(a)),
    "probability_given": lambda a, _given: _gives(REAL, _truths(a)),
    "indicator": lambda a: _gives(REAL, _truths(a)),
    "variance": lambda x: _reals(x),
    "covariance": lambda x, y: _reals(x, y),
    "independent": lambda _a, _b, *_more: TRUTH,  # mutually
    "independent_family": lambda f: _gives(TRUTH, _argument(f)),  # its values are, mutually
    "surely": lambda a: _truths(a),  # the event holds at every outcome
    "measurable": lambda _x, _given: TRUTH,  # the first is determined by the second
    "identically_distributed": lambda f: _gives(TRUTH, _argument(f)),  # its values are
    # Functions, each a `mapping`. A property holds on the mapping's domain.
    "derivative": lambda f, x: _reals(_real_valued(f), x),
    "gradient": lambda f, x: common(_of(_real_valued(f), "vector"), x),
    "limit": lambda f, x: _reals(_real_valued(f), x),  # from within the mapping's domain
    "convex": lambda f: _gives(TRUTH, _real_valued(f)),
    "concave": lambda f: _gives(TRUTH, _real_valued(f)),
    "differentiable": lambda f: _gives(TRUTH, _real_valued(f)),
    "increasing": lambda f: _gives(TRUTH, _reals(_real_valued(f))),  # not strictly
    "decreasing": lambda f: _gives(TRUTH, _reals(_real_valued(f))),
    "strongly_convex": lambda f, mu: _gives(TRUTH, _real_valued(f), _reals(mu)),
    "smooth": lambda f, bound: _gives(TRUTH, _real_valued(f), _reals(bound)),  # ∇f is Lipschitz
    "lipschitz": lambda f, bound: _gives(TRUTH, _linear(_argument(f)), _reals(bound)),
    # f is O(g), and so on, as the argument tends to a point. The constant and the threshold may
    # depend on every variable but those listed after the point.
    **dict.fromkeys(
        ("big_o", "little_o", "big_omega", "big_theta"),
        lambda f, g, *reals: _gives(TRUTH, _reals(_real_valued(common(f, g)), *reals)),
    ),
}
