"""Symbols, arithmetic and linear algebra in doubles, in many models at once."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from boundkit.kernel.functions import FUNCTIONS
from boundkit.kernel.terms import app, var
from boundkit.kernel.work import spend
from boundkit.numeric.floats import evaluate
from boundkit.objects.binding import is_random
from boundkit.objects.finite.model import POINT_NUMBERED
from boundkit.objects.nodes import Node
from boundkit.objects.sorts import POINT, REAL, TRUTH
from boundkit.refute.models.batch import Operation, Valuations, flat
from boundkit.refute.models.columns import Array, Indices, Mask, Unsupported
from boundkit.refute.models.definitions import SolvedSymbol

MAX_DEPTH = 40  # of definitions within definitions, and so of a recurrence
RELATIVE, ABSOLUTE = 1e-10, 1e-11  # differences below these are taken for rounding
COMMON = ("exp", "log", "sqrt", "floor", "ceil", "sign")  # these need no estimate of their error
WORST_CONDITION = 1e7
ROUNDED_ZERO = 1e-15  # a smaller argument of a root or a logarithm is taken for 0
ZERO_MATRIX = 1e-6  # a smaller norm may be rounding, whatever the condition number
NORM_ORDERS = np.array([2, 1, np.inf])  # the norms that points name, in turn


def finite(values: Array) -> Array:
    return np.where(np.isfinite(values), values, np.nan)


def difference(a: Array, b: Array) -> Array:
    """a - b, and exactly 0 where that may be rounding."""
    if a.shape != b.shape:
        raise Unsupported("the sizes differ")
    gap = a - b
    return np.where(abs(gap) < RELATIVE * (abs(a) + abs(b)) + ABSOLUTE, 0.0, gap)


def spread(values: Array, like: Array) -> Array:
    """One number for each place, shaped to multiply `like`."""
    return values.reshape(len(values), *(1,) * (like.ndim - 1))


def code(term: Node, scope: Valuations) -> Array:
    """Numbers that are equal just where the term's values are."""
    if term.sort == TRUTH:
        return (scope(term) >= 0) + 0 * np.sign(scope(term))
    if term.sort.kind != "set":
        return scope(term)
    roles, discrete = scope.batch.roles, term.sort.parts[0] in (REAL, POINT)
    if (
        term.op != "symbol"
        or term.symbol in roles.definitions.of
        or term.symbol in roles.convex_sets
        or not discrete
    ):
        raise Unsupported("a set as an argument")
    return np.sign(scope(term))


def _defined_at(
    scope: Valuations, chosen: Indices, names: tuple[Node, ...], args: list[Array]
) -> Valuations:
    """A scope for a definition, which sees its parameters and none of the caller's variables."""
    outcome = None if scope.outcome is None else scope.outcome[chosen]
    bound = {name.symbol: arg[chosen] for name, arg in zip(names, args, strict=True)}
    inner = scope.batch.root.within(scope.rows[chosen], bound, outcome)
    inner.probes = scope.probes
    return inner


def _by_definition(
    definition: SolvedSymbol, args: list[Array], left: Indices, scope: Valuations
) -> tuple[Mask, Array | None]:
    """At which of the places that are left the definition applies, and its values there."""
    clause, root = definition.clause, scope.batch.root
    if not (clause.bound or clause.guards or is_random(definition.value)):  # one value a model
        applies, rows = np.ones(len(left), bool), scope.rows[left]
        for arg, key in zip(args, definition.target.args, strict=True):
            applies &= ~flat(difference(arg[left], code(key, root)[rows]) != 0).any(1)
            if not applies.any():
                return applies, None
        batch, target = scope.batch, definition.target
        if definition.value not in root.known and batch.defining:
            # Where two arguments happen to be equal, a definition may come back to itself.
            if batch.roles.definitions.leads_to(definition, batch.defining):
                return applies, np.full((applies.sum(), *batch.shape(target.sort)), np.nan)
        batch.defining.add(target)
        try:
            return applies, root(definition.value)[rows[applies]]
        finally:
            batch.defining.discard(target)
    spend(40)
    inner = _defined_at(scope, left, definition.parameters, args)
    applies = inner(definition.guard) >= 0
    if not applies.all():
        inner = _defined_at(scope, left[applies], definition.parameters, args)
    return applies, inner(definition.value) if len(inner) else None


def _symbol(term: Node, scope: Valuations) -> Array:
    batch, symbol = scope.batch, term.symbol
    args = [code(a, scope) for a in term.args]
    if symbol == POINT_NUMBERED:
        return args[0]
    for place, (arg, sort) in enumerate(zip(args, symbol.arguments, strict=True)):
        if sort.linear and arg.shape[1:] != batch.shape(sort):
            raise Unsupported("the sizes differ")
        if sort.linear and batch.roles.reach.level.get((symbol, place)):
            batch.note(((symbol, place), arg.shape[1:]), scope, arg)
    definitions = batch.roles.definitions.of.get(symbol)
    if not definitions:
        return batch.look_up(symbol, args, scope)
    values, left = np.full((len(scope), *batch.shape(symbol.sort)), np.nan), np.arange(len(scope))
    if batch.depth >= MAX_DEPTH:
        return values
    batch.depth += 1
    try:
        for definition in definitions:
            spend(25)
            applies, given = (
                _by_definition(definition, args, left, scope) if len(left) else (left, None)
            )
            if given is not None:
                if given.shape[1:] != values.shape[1:]:
                    raise Unsupported("the sizes differ")
                values[left[applies]], left = given, left[~applies]
    finally:
        batch.depth -= 1
    if len(left):
        rest = scope if len(left) == len(scope) else scope.within(left)
        values[left] = batch.look_up(symbol, [arg[left] for arg in args], rest)
    return values


def _constant(value: float) -> Operation:
    return lambda _, scope: np.full(len(scope), value)


def _number(term: Node, scope: Valuations) -> Array:
    try:
        return np.full(len(scope), float(term.value))
    except OverflowError:
        return np.full(len(scope), np.nan)


def _of_values(function: Callable[..., Array]) -> Operation:
    return lambda term, scope: function(*map(scope, term.args))


def _alike(function: Callable[[Array, Array], Array]) -> Operation:
    def checked(a: Array, b: Array) -> Array:
        if a.shape != b.shape:
            raise Unsupported("the sizes differ")
        return function(a, b)

    return _of_values(checked)


def _function(name: str) -> Operation:
    def value(x: Array, *more: Array) -> Array:
        if name in ("floor", "ceil", "sign"):
            x = np.where(difference(x, np.rint(x)) == 0, np.rint(x), x)
        elif name in ("sqrt", "log"):
            x = np.where(abs(x) < ROUNDED_ZERO, 0.0, x)
        if name in COMMON or not len(x):
            return finite(getattr(np, name)(x)) if len(x) else x
        point = dict(zip("uv", (x, *more), strict=False))
        values, errors = evaluate(app(name, *map(var, point)), point)
        return np.where(errors < np.inf, values, np.nan)

    return _of_values(value)


def _product(a: Array, b: Array) -> Array:
    if a.ndim == 1 or b.ndim == 1:
        return spread(a, b) * b if a.ndim == 1 else a * spread(b, a)
    if a.shape[2] != b.shape[1]:
        raise Unsupported("the sizes differ")
    return a @ b if b.ndim == 3 else (a @ b[:, :, None])[:, :, 0]


def _quotient(a: Array, b: Array) -> Array:
    return finite(a / spread(b, a))


def _power(a: Array, b: Array) -> Array:
    return finite(a**b + 0 * (a + b))  # NumPy takes nan^0 and 1^nan to be 1


def square(a: Array) -> Array:
    if a.shape[1] != a.shape[2]:
        raise Unsupported("the matrix is not square")
    return a


def of_matrices(function: Callable[[Array], Array], a: Array) -> Array:
    """LAPACK refuses a whole batch for one NaN, so those matrices are put aside."""
    spend(30 + 1.5 * len(a))
    usable = np.isfinite(flat(a)).all(1)
    values = function(np.where(usable[:, None, None], a, np.eye(*a.shape[1:])))
    return np.where(spread(usable, values), values, np.nan)


def singular_values(a: Array) -> Array:
    return of_matrices(lambda m: np.linalg.svd(m, compute_uv=False), a)


def eigenvalues(a: Array) -> Array:
    """Of the symmetric part, rising."""
    return of_matrices(np.linalg.eigvalsh, (square(a) + a.swapaxes(1, 2)) / 2)


def _extreme_eigenvalue(place: int) -> Operation:
    def value(a: Array) -> Array:
        symmetric = (flat(difference(square(a), a.swapaxes(1, 2))) == 0).all(1)
        return np.where(symmetric, eigenvalues(a)[:, place], np.nan)

    return _of_values(value)


def _inverse(a: Array) -> Array:
    values = singular_values(square(a))
    regular = values[:, -1] * WORST_CONDITION > values[:, 0] + ZERO_MATRIX
    return of_matrices(np.linalg.inv, np.where(regular[:, None, None], a, np.nan))


def length(a: Array) -> Array:
    return np.sqrt((flat(a) ** 2).sum(1))


def _norm(a: Array) -> Array:
    return singular_values(a)[:, 0] if a.ndim == 3 else length(a)


def _p_norm(a: Array, p: Array) -> Array:
    sizes = abs(flat(a))
    powered = (sizes ** p[:, None]).sum(1) ** (1 / p)
    return np.where(p == np.inf, sizes.max(1), np.where(p >= 1, powered, np.nan))


def _named_norm(a: Array, name: Array, *, dual: bool = False) -> Array:
    number = np.nan_to_num(name).astype(int) % len(NORM_ORDERS)
    order = NORM_ORDERS[-number if dual else number]
    return np.where(number == 0, _norm(a), _p_norm(a, order))


def _entry(a: Array, *indices: Array) -> Array:
    places = [np.nan_to_num(index).clip(-1, 1e6).astype(int) - 1 for index in indices]
    inside = np.ones(len(a), bool)
    for place, index, size in zip(places, indices, a.shape[1:], strict=True):
        inside &= (place + 1 == index) & (place >= 0) & (place < size)
    return np.where(inside, a[(np.arange(len(a)), *(p * inside for p in places))], np.nan)


def _stacked(*parts: Array) -> Array:
    if len({part.shape for part in parts}) != 1:
        raise Unsupported("the sizes differ")
    return np.stack(parts, 1)


def _zero(term: Node, scope: Valuations) -> Array:
    return np.zeros((len(scope), *scope.batch.shape(term.sort)))


def _identity(term: Node, scope: Valuations) -> Array:
    zero = _zero(term, scope)
    return zero + np.eye(zero.shape[1])


def at_outcomes(term: Node, scope: Valuations) -> Array:
    """The term's values, by place and then by outcome."""
    values = scope.outcomes()(term)
    return values.reshape(len(scope), scope.batch.layout.outcomes, *values.shape[1:])


def in_every_model(term: Node, scope: Valuations) -> Array:
    """The value of a random real at the first outcome, or whether a random truth surely holds."""
    if not is_random(term):
        return scope(term)
    values = at_outcomes(term, scope)
    return values[:, 0] if term.sort == REAL else values.min(1)


OPERATIONS: dict[str, Operation] = {
    **{name: _function(name) for name in FUNCTIONS},
    "symbol": _symbol,
    "number": _number,
    "pi": _constant(math.pi),
    "e": _constant(math.e),
    "oo": _constant(math.inf),
    "zero": _zero,
    "identity": _identity,
    "neg": _of_values(np.negative),
    "abs": _of_values(np.abs),
    "add": _alike(np.add),
    "sub": _alike(np.subtract),
    "min": _alike(np.minimum),
    "max": _alike(np.maximum),
    "mul": _of_values(_product),
    "div": _of_values(_quotient),
    "pow": _of_values(_power),
    "inner": _alike(lambda a, b: (a * b).sum(1)),
    "outer": _of_values(lambda a, b: a[:, :, None] * b[:, None, :]),
    "transpose": _of_values(lambda a: a.swapaxes(1, 2)),
    "inverse": _of_values(_inverse),
    "trace": _of_values(lambda a: np.trace(square(a), axis1=1, axis2=2)),
    "det": _of_values(lambda a: of_matrices(np.linalg.det, square(a))),
    "lambda_max": _extreme_eigenvalue(-1),
    "lambda_min": _extreme_eigenvalue(0),
    "norm": _of_values(_norm),
    "frobenius": _of_values(length),
    "p_norm": _of_values(_p_norm),
    "some_norm": _of_values(_named_norm),
    "dual_norm": _of_values(lambda a, name: _named_norm(a, name, dual=True)),
    "entry": _of_values(_entry),
    "column": _of_values(_stacked),
    "rows": _of_values(_stacked),
}
