"""Sets in doubles: their members, or test points if they are infinite; and sums over them."""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np

from boundkit.objects.binding import INFINITIES, at, bind
from boundkit.objects.finite.model import draw
from boundkit.objects.nodes import Node, node, substitute, subterms
from boundkit.objects.sorts import POINT, REAL
from boundkit.refute.models.algebra import OPERATIONS as ALGEBRA
from boundkit.refute.models.algebra import at_outcomes, difference, spread
from boundkit.refute.models.batch import MAX_SEEN, Keys, Operation, Valuations, flat
from boundkit.refute.models.columns import Array, Mask, Unsupported

MAX_RANGE = 40  # members; a longer sum is left unevaluated
TEST_POINTS = (20, 11, 5, 3)  # at most, by how many quantifiers are already open
FEW_CONSTANTS = (6, 4, 2)  # of them are fixed numbers, where others come from the claim
MOST_VARIABLES = 4
NUMBERS = (0.37, -41.0, 37.0, 0.0, -1.3, 1.0, 0.004, -0.003, 3.1)
LAST_TERMS = 1e-14  # a series whose terms fall below this has been summed
HAIR = 1e-4  # how far inside an open end a test point lies


class Candidates(NamedTuple):
    """For each place, some candidates, and which of them are in the set."""

    values: Array
    present: Mask
    unknown: Mask  # places at which the set is undefined, or too large

    def bound(self, variable: Node, scope: Valuations, *, probing: bool = False) -> Valuations:
        if self.values.shape[2:] != scope.batch.shape(variable.sort):
            raise Unsupported("the sizes differ")
        origin = np.nonzero(self.present)[0]
        inner = scope.within(origin, {variable.symbol: self.values[self.present]})
        inner.probes += probing
        return inner

    def padded(self, values: Array, absent: float | Array) -> Array:
        """Values at the members, laid out by place and candidate."""
        table = np.empty((*self.present.shape, *values.shape[1:]))
        table[...] = absent
        table[self.present] = values
        table[self.unknown] = np.nan
        return table


def _all(values: Array) -> Candidates:
    present = ~np.isnan(values).any(tuple(range(2, values.ndim)))
    return Candidates(values, present, np.zeros(len(values), bool))


def resolved(domain: Node, scope: Valuations) -> Node:
    """The set that a name was defined to be."""
    while domain.op == "symbol" and (known := scope.batch.roles.definitions.of.get(domain.symbol)):
        given = zip(known[0].parameters, domain.args, strict=True)
        domain = substitute(known[0].value, {name.symbol: arg for name, arg in given})
    return domain


def _is_cube(domain: Node, scope: Valuations) -> bool:
    return domain.op == "symbol" and domain.symbol in scope.batch.roles.convex_sets


def _cube(domain: Node, scope: Valuations) -> tuple[Array, Array]:
    """Its least and greatest corners."""
    numbers = scope(domain)
    centre, radius = numbers[:, :-1], abs(numbers[:, -1:])
    shape = (len(scope), *scope.batch.shape(domain.sort.parts[0]))
    return (centre - radius).reshape(shape), (centre + radius).reshape(shape)


def ends(domain: Node, scope: Valuations) -> tuple[Array, Array]:
    """Of an interval or a cube."""
    if _is_cube(domain, scope):
        return _cube(domain, scope)
    if domain.op == "everything" and domain.sort.parts[0] == REAL:
        return np.full(len(scope), -np.inf), np.full(len(scope), np.inf)
    if domain.op not in ("closed_interval", "between", "range"):
        raise Unsupported(f"the ends of a {domain.op}")
    low, high = map(scope, domain.args)
    return (np.minimum(low, high), np.maximum(low, high)) if domain.op == "between" else (low, high)


def _integers(domain: Node, scope: Valuations) -> Candidates:
    low, high = (_rounded(end) for end in ends(domain, scope))
    low, high = np.ceil(low), np.floor(high)
    unknown = ~(high - low < MAX_RANGE)
    count = np.where(unknown, 0, high - low + 1)
    steps = np.arange(max(int(count.max(initial=0)), 1))
    return Candidates(low[:, None] + steps, steps < count[:, None], unknown)


def _rounded(x: Array) -> Array:
    return np.where(difference(x, np.rint(x)) == 0, np.rint(x), x)


def _window(domain: Node, scope: Valuations, count: int) -> Array:
    """The first integers of an endless range."""
    low, high = ends(domain, scope)
    if domain.args[0] not in INFINITIES:
        return np.ceil(low)[:, None] + np.arange(count)
    last = np.minimum(np.floor(high), count // 2)
    return last[:, None] - np.arange(count)


def _constants(shape: tuple[int, ...]) -> Array:
    if not shape:
        return np.array(NUMBERS)
    size = int(np.prod(shape))
    generic = np.sin(np.outer(np.arange(1.0, 7), np.arange(1.0, size + 1)) * 2.3 + 0.7)
    scaled = generic * np.array([1, 40, -40, -1, 0.004, 3])[:, None]
    points = np.vstack(
        [scaled[:3], np.zeros((1, size)), scaled[3:4], np.eye(size), -np.eye(size), scaled[4:]]
    )
    return points.reshape(-1, *shape)


def _landmarks(domain: Node, scope: Valuations) -> list[Array]:
    """Points at the edge of a set, and one or two within."""
    domain = resolved(domain, scope)
    if domain.op == "such_that":
        condition, x, inner = domain.args
        found = _landmarks(inner, scope)
        if x.sort == REAL:
            for atom in subterms(condition):
                if atom.op in ("<", "<=", ">", ">=") and x in atom.args:
                    end = atom.args[0] if atom.args[1] is x else atom.args[1]
                    if x.symbol not in end.free and end not in INFINITIES:
                        side = 1 if (atom.args[0] is x) == (atom.op[0] == ">") else -1
                        step = 0 if "=" in atom.op else HAIR
                        found += [scope(end) + side * step, scope(end) + side * 0.43]
        return found
    if domain.op in ("everything", "range"):
        return []
    low, high = ends(domain, scope)
    if low.ndim == 2:
        corners = itertools.product((False, True), repeat=low.shape[1])
        return [np.where(corner, high, low) for corner in corners]
    hair = HAIR if domain.op == "between" else 0
    width = np.where(np.isfinite(high - low), high - low, 1)
    return [low + hair * width, high - hair * width, low + 0.43 * width, high - 0.21 * width]


def _arguments_seen(variable: Node, scope: Valuations) -> Array:
    """The values that ground terms gave to the arguments that the variable reaches."""
    batch = scope.batch
    if variable not in batch.test_points:
        shape, reach, rows = batch.shape(variable.sort), batch.roles.reach, batch.root.rows
        tables = (
            batch.seen.get((position, shape)) for position in reach.positions.get(variable, ())
        )
        found = [key for table in tables if table for key in table.keys]
        namesakes = [t for t in batch.roles.variables if t.sort.kind == variable.sort.kind]
        if variable in reach.computed or variable not in reach.positions:
            namesakes.sort(key=lambda t: t is not variable)
            values = [flat(batch.root(t)) for t in namesakes[: 1 if found else MOST_VARIABLES]]
            found += [value for value in values if value.shape[1] == np.prod(shape)]
        distinct = Keys(len(rows))
        for key in found:
            distinct.slots(rows, key, MAX_SEEN)
        points = [key.reshape(len(rows), 1, *shape) for key in distinct.keys]
        batch.test_points[variable] = np.concatenate([np.empty((len(rows), 0, *shape)), *points], 1)
    return batch.test_points[variable][scope.rows]


def _test_points(domain: Node, base: Node, scope: Valuations, variable: Node | None) -> Array:
    """Candidates for an infinite set. They come once every ground term has had its value."""
    batch, count = scope.batch, len(scope)
    shape, reach = batch.shape(domain.sort.parts[0]), batch.roles.reach
    if not batch.closed:
        whole = base.op == "range"
        return (
            _window(base, scope, batch.frame.length + 2)
            if whole
            else np.full((count, 1, *shape), np.nan)
        )
    seen = np.empty((count, 0, *shape)) if variable is None else _arguments_seen(variable, scope)
    if base.op == "range":
        window = _window(base, scope, batch.frame.length + 4)
        beyond = np.where(seen > window[:, -1:] - 2, seen, np.nan)
        beyond = beyond[:, ~np.isnan(beyond).all(0)]
        return np.hstack([window, beyond, beyond - 1])
    fixed, edge = _constants(shape), _landmarks(domain, scope)
    if variable in reach.positions:
        plain = not any(batch.form(symbol).smooth for symbol, _ in reach.positions[variable])
        if plain and variable not in reach.computed:  # one new point stands for all the others
            fixed, edge = fixed[:1], edge[-1:]
        else:
            fixed = fixed[: FEW_CONSTANTS[min(scope.probes, len(FEW_CONSTANTS) - 1)]]
    parts = [
        seen,
        *(point[:, None] for point in edge),
        np.broadcast_to(fixed, (count, *fixed.shape)),
    ]
    if any(part.shape[2:] != shape for part in parts):
        raise Unsupported("the sizes differ")
    return np.concatenate(parts, 1)[:, : TEST_POINTS[min(scope.probes, len(TEST_POINTS) - 1)]]


def _candidates(domain: Node, scope: Valuations) -> Candidates:
    sort, length = domain.sort.parts[0], scope.batch.frame.length
    if domain.op == "range":
        return _integers(domain, scope)
    if domain.op == "everything":
        return _all(np.tile(np.arange(float(length)), (len(scope), 1)))
    if domain.op == "symbol" and sort in (REAL, POINT):
        present = scope(domain) >= 0
        present[:, 0] |= ~present.any(1)
        numbers = np.arange(float(length)) + (sort == REAL)
        return Candidates(np.tile(numbers, (len(scope), 1)), present, np.isnan(scope(domain)[:, 0]))
    if domain.op not in ("symbol", "finite_set"):
        raise Unsupported(f"the members of a {domain.op}")
    values = scope(domain) if domain.op == "symbol" else ALGEBRA["column"](domain, scope)
    present = np.ones(values.shape[:2], bool)
    for first, later in itertools.combinations(range(values.shape[1]), 2):
        present[:, later] &= flat(difference(values[:, first], values[:, later])).any(1)
    return Candidates(values, present, np.isnan(flat(values)).any(1))


def among(candidates: Array, domain: Node, scope: Valuations) -> Candidates:
    """Those of the candidates that are in the set."""
    found = _all(np.where(np.isfinite(candidates), candidates, np.nan))
    if domain.op == "everything":
        return found
    test = bind("such_that", domain, lambda x: node("in", x, domain))
    inner = found.bound(test.args[1], scope, probing=True)
    return found._replace(present=found.padded(inner(test.args[0]), -1) >= 0)


def members(domain: Node, scope: Valuations, variable: Node | None = None) -> Candidates:
    """All the members of a finite set, or the test points that are in an infinite one."""
    domain = base = resolved(domain, scope)
    if not scope.batch.roles.is_finite(domain):
        while base.op == "such_that":
            base = resolved(base.args[2], scope)
        return among(_test_points(domain, base, scope, variable), domain, scope)
    if domain.op != "such_that":
        return _candidates(domain, scope)
    found = members(domain.args[2], scope)
    holds = found.padded(found.bound(domain.args[1], scope)(domain.args[0]), -1)
    return Candidates(found.values, holds >= 0, np.isnan(holds).any(1))


def over(binder: Node, scope: Valuations) -> tuple[Candidates, Valuations]:
    """The members of a binder's set, and the scope of its body."""
    _, variable, domain = binder.args
    found = members(domain, scope, variable)
    probing = scope.batch.closed and not scope.batch.roles.is_finite(domain)
    return found, found.bound(variable, scope, probing=probing)


def membership(x: Node, domain: Node, scope: Valuations) -> Node | None:
    """What it takes to be in the set, if that can be said without it."""
    domain = resolved(domain, scope)
    args = domain.args
    if domain.op == "everything":
        return node("and")
    if domain.op == "such_that":
        return node("and", node("in", x, args[2]), at(domain, x))
    if domain.op == "finite_set":
        return node("or", *(node("=", x, member) for member in args))
    if domain.op == "between":
        return node("and", node("<", node("min", *args), x), node("<", x, node("max", *args)))
    if domain.op in ("range", "closed_interval"):
        whole = [node("integer", x)] if domain.op == "range" else []
        return node("and", node("<=", args[0], x), node("<=", x, args[1]), *whole)
    if _is_cube(domain, scope):
        return None
    return bind("exists", domain, lambda member: node("=", x, member))


def room_in_cube(x: Node, domain: Node, scope: Valuations) -> Array:
    low, high = _cube(resolved(domain, scope), scope)
    return np.hstack([flat(difference(scope(x), low)), flat(difference(high, scope(x)))])


def _projection(term: Node, scope: Valuations) -> Array:
    x, domain = scope(term.args[0]), resolved(term.args[1], scope)
    if domain.op == "everything":
        return x
    low, high = ends(domain, scope)
    if x.shape != low.shape:
        raise Unsupported("the sizes differ")
    return np.clip(x, low, high)


def _series(term: Node, scope: Valuations) -> Array:
    """An endless sum, where its first terms leave nothing to add."""
    body, variable, domain = term.args
    if domain.op != "range" or domain.args[0] in INFINITIES:
        raise Unsupported("a sum over an infinite set")
    count = 2 * MAX_RANGE if scope.batch.closed else scope.batch.frame.length + 2
    found = _all(_window(domain, scope, count))
    terms = found.padded(found.bound(variable, scope, probing=scope.batch.closed)(body), 0)
    settled = (flat(abs(terms[:, -3:])) < LAST_TERMS).all(1) | (not scope.batch.closed)
    return np.where(spread(settled, terms[:, 0]), terms.sum(1), np.nan)


def _sum(term: Node, scope: Valuations) -> Array:
    if not scope.batch.roles.is_finite(term.args[2]):
        return _series(term, scope)
    found, inner = over(term, scope)
    return found.padded(inner(term.args[0]), 0).sum(1)


def _product(term: Node, scope: Valuations) -> Array:
    if not scope.batch.roles.is_finite(term.args[2]):
        raise Unsupported("an infinite product")
    found, inner = over(term, scope)
    return found.padded(inner(term.args[0]), 1).prod(1)


def _size(term: Node, scope: Valuations) -> Array:
    return scope(bind("sum", term.args[0], lambda _: node("add", 1, 0)))


def _average(term: Node, scope: Valuations) -> Array:
    body, variable, domain = term.args
    if domain.op != "drawn_from":
        raise Unsupported("an average with no distribution")
    drawn = draw(variable.sort)(domain.args[0])
    found = _all(at_outcomes(drawn, scope))
    values = found.padded(found.bound(variable, scope)(body), np.nan)
    return np.einsum("nk,nk...->n...", scope.batch.weights(scope), values)


OPERATIONS: dict[str, Operation] = {
    "sum": _sum,
    "product": _product,
    "size": _size,
    "average": _average,
    "projection": _projection,
}
