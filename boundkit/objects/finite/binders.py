"""Sets in a model, and the sums, extrema and quantifiers that range over them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce

from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import Prop, above, below, defined
from boundkit.kernel.terms import MINUS_OO, ONE, OO, ZERO, Term, app, num
from boundkit.objects import nodes
from boundkit.objects.binding import INFINITIES
from boundkit.objects.finite.arrays import Grid, scalar
from boundkit.objects.finite.model import cube
from boundkit.objects.finite.scalars import is_polynomial
from boundkit.objects.finite.symbols import Collection, Evaluator, Operation, Valuation, Value
from boundkit.objects.nodes import Node
from boundkit.objects.sorts import POINT, REAL

MAX_MEMBERS, MAX_FIRST_TERMS = 2_000, 12
FAR = 10**6  # a limit looks beyond this, or within its reciprocal of the point


def _ends(model: Evaluator, collection: Collection) -> tuple[Term, Term]:
    """Of a range or an interval, as they are written."""
    low, high = collection.term.args
    require(low is not nodes.OO and high is not nodes.MINUS_OO, "an infinite end is misplaced")
    return (
        MINUS_OO if low in INFINITIES else model.number(low, collection.place),
        OO if high in INFINITIES else model.number(high, collection.place),
    )


def _rounded(model: Evaluator, end: Term, op: str) -> Term:
    """The floor or the ceiling of a constant, found by bisection."""
    if end.op == "num":
        return model.apply(op, end)
    low, high = -MAX_MEMBERS, MAX_MEMBERS
    require(model.compare(model.apply("abs", end), "<", num(high)), "a range is too long")
    while high - low > 1:
        middle = (low + high) // 2
        beyond = model.compare(end, ">=" if op == "floor" else ">", num(middle))
        low, high = (middle, high) if beyond else (low, middle)
    return num(low if op == "floor" else high)


def members(model: Evaluator, collection: Collection) -> list[Grid] | None:
    """Each member once, or None if the set is not plainly finite."""
    term, place = collection.term, collection.place
    if term.op == "everything" and term.sort.parts[0] == POINT:
        require(model.model.points <= MAX_MEMBERS, "there are too many points")
        return [scalar(num(k)) for k in range(model.model.points)]
    if term.op == "range":
        low, high = _ends(model, collection)
        if low is MINUS_OO or high is OO or low.free or high.free:
            return None
        first, last = _rounded(model, low, "ceil").value, _rounded(model, high, "floor").value
        require(last - first < MAX_MEMBERS, "a range is too long")
        return [scalar(num(k)) for k in range(int(first), int(last) + 1)]
    if term.op == "finite_set":
        found: list[Grid] = []
        for member in (model.grid(arg, place) for arg in term.args):
            if not any(model.equal(member, earlier) for earlier in found):
                found.append(member)
        return found
    if term.op == "such_that":
        if (wider := members(model, model.collection(term.args[2], place))) is not None:
            return [x for x in wider if model.holds(term.args[0], _bound(model, term, place, x))]
    return None


def _bound(model: Evaluator, binder: Node, place: Valuation, value: Value) -> Valuation:
    return place.given(binder.args[1], model.fitted(value, binder.args[1].sort, place))


def contains(model: Evaluator, collection: Collection, x: Grid) -> bool:
    term, place = collection.term, collection.place
    model.fitted(x, term.sort.parts[0], place)
    if term.op == "everything":
        return True
    if term.op == "finite_set":
        return any([model.equal(x, model.grid(arg, place)) for arg in term.args])  # noqa: C419
    if term.op == "such_that":
        within = contains(model, model.collection(term.args[2], place), x)
        return within and model.holds(term.args[0], _bound(model, term, place, x))
    require(term.op in ("range", "closed_interval", "between"), "this set has no plain members")
    low, high = _ends(model, collection)
    if term.op == "between" and low is not MINUS_OO and high is not OO:
        low, high = (low, high) if model.compare(low, "<=", high) else (high, low)
    order = "<" if term.op == "between" else "<="
    return (
        (low is MINUS_OO or model.compare(low, order, x.number))
        and (high is OO or model.compare(x.number, order, high))
        and (term.op != "range" or model.is_integer(x.number))
    )


def _base(model: Evaluator, collection: Collection) -> Collection:
    """The set that is left when all conditions on the members are dropped."""
    while collection.term.op == "such_that":
        collection = model.collection(collection.term.args[2], collection.place)
    return collection


def _witnesses(model: Evaluator, binder: Node, place: Valuation) -> Iterator[Grid]:
    """The model's values for the bound variable that are in its set."""
    domain = model.collection(binder.args[2], place)
    for variable, value in model.model.witnesses:
        if variable is binder.args[1] and contains(model, domain, x := model.grid(value, place)):
            yield x


def _require_of_all(model: Evaluator, binder: Node, place: Valuation, check: Operation) -> None:
    """Leave goals which say that the check is true of the body throughout an infinite set."""
    body, variable, domain = binder.args
    collection = model.collection(domain, place)
    x = model.arbitrary(variable.sort, place)
    whole = [Prop("integer", x.number)] if _base(model, collection).term.op == "range" else []
    inside = place.given(variable, x)
    model.everywhere(
        lambda: not contains(model, collection, x) or check(model, body, inside) is True, whole
    )


def _quantifier(model: Evaluator, term: Node, place: Valuation) -> bool:
    """One member decides it if the body there is false for "all", or true for "exists"."""
    body, decisive = term.args[0], term.op == "exists"
    found = members(model, model.collection(term.args[2], place))
    tried = _witnesses(model, term, place) if found is None else found
    if decisive in [model.holds(body, _bound(model, term, place, x)) for x in tried]:
        return decisive
    if found is None:
        _require_of_all(model, term, place, lambda m, b, p: m.holds(b, p) != decisive)
    return not decisive


def _extremum(model: Evaluator, term: Node, place: Valuation) -> Grid:
    """Over an infinite set it is the best value at a witness, which must bound all the others."""
    body, greatest = term.args[0], term.op in ("maximum", "sup")
    found = members(model, model.collection(term.args[2], place))
    tried = _witnesses(model, term, place) if found is None else found
    values = [model.number(body, _bound(model, term, place, x)) for x in tried]
    require(values, "the model does not show where an extremum is reached")
    best = reduce(partial(model.apply, "max" if greatest else "min"), values)
    if found is None:
        order = "<=" if greatest else ">="
        _require_of_all(model, term, place, lambda m, b, p: m.compare(m.number(b, p), order, best))
    return scalar(best)


def _kernel_binder(
    model: Evaluator,
    binder: Node,
    place: Valuation,
    ends: tuple[Term, Term],
    given: list[Prop],
    k: Term,
) -> Grid:
    """A sum or an integral of the kernel's, entry by entry."""
    inside = _bound(model, binder, place, scalar(k))
    body: Grid = model.throughout(k, given, partial(model.grid, binder.args[0], inside))
    bounded = binder.op == "integral" and not any(end in (OO, MINUS_OO) for end in ends)
    if bounded and all(is_polynomial(entry, k) for entry in body.entries):
        return Grid(body.shape, tuple(model.area(entry, k, *ends) for entry in body.entries))
    totals = tuple(
        ZERO if entry is ZERO else app(binder.op, entry, k, *ends) for entry in body.entries
    )
    for total in totals:
        model.need(defined(total))
    return Grid(body.shape, totals)


def _series(model: Evaluator, term: Node, place: Valuation, collection: Collection) -> Grid:
    """An endless sum: some first terms, and a tail that is one formula."""
    require(collection.term.op == "range", "a sum is over a finite set or a range")
    low, high = _ends(model, collection)
    require(high is OO and low.op == "num", "a sum has no fixed range")
    first = int(model.apply("ceil", low).value)
    for start in range(first, first + MAX_FIRST_TERMS):
        k = model.variable()
        given = [Prop("integer", k), Prop(">=", k - start)]
        try:
            total = _kernel_binder(model, term, place, (num(start), OO), given, k)
        except Rejected:
            continue
        for index in range(first, start):
            part = model.grid(term.args[0], _bound(model, term, place, scalar(num(index))))
            total = model.entrywise("add", total, part)
        return total
    raise Rejected("the terms of a series do not settle to one formula")


def _sum(model: Evaluator, term: Node, place: Valuation) -> Grid:
    collection = model.collection(term.args[2], place)
    if (found := members(model, collection)) is None:
        require(term.op == "sum", "a product is over a finite set")
        return _series(model, term, place, collection)
    values = [model.grid(term.args[0], _bound(model, term, place, x)) for x in found]
    if term.op == "product":
        return reduce(partial(model.entrywise, "mul"), values, scalar(ONE))
    return reduce(
        partial(model.entrywise, "add"), values or [model.grid(nodes.zero(term.sort), place)]
    )


def _integral(model: Evaluator, term: Node, place: Valuation) -> Grid:
    collection = model.collection(term.args[2], place)
    op = collection.term.op
    require(term.args[1].sort == REAL, "an integral is over an interval")
    require(op in ("between", "closed_interval", "everything"), "an integral is over an interval")
    low, high = (MINUS_OO, OO) if op == "everything" else _ends(model, collection)
    backwards = low is not MINUS_OO and high is not OO and model.compare(low, ">", high)
    if backwards:
        require(op == "between", "the interval is empty")
        low, high = high, low
    k = model.variable()
    total = _kernel_binder(model, term, place, (low, high), [*above(k, low), *below(k, high)], k)
    return model.entrywise("neg", total) if backwards else total


def _limit(model: Evaluator, term: Node, place: Valuation) -> Grid:
    """The value of a function that is constant near the point, on each side that its domain has."""
    function, point = term.args
    require(function.op == "mapping", "the function has no formula")
    domain, k, values = model.collection(function.args[2], place), model.variable(), []
    if point in INFINITIES:
        whole = [Prop("integer", k)] if _base(model, domain).term.op == "range" else []
        sides = [[Prop(">", (k if point is nodes.OO else -k) - FAR), *whole]]
    else:
        offset = k - model.number(point, place)
        sides = [
            [Prop(">", step), Prop(">", Fraction(1, FAR) - step)] for step in (offset, -offset)
        ]
    for side in sides:
        if model.throughout(k, side, partial(contains, model, domain, scalar(k))):
            inside = _bound(model, function, place, scalar(k))
            values.append(model.throughout(k, side, partial(model.grid, function.args[0], inside)))
    require(len(set(values)) == 1, "the function has no one value near the point")
    require(k.name not in values[0].number.free, "the function is not constant near the point")
    found: Grid = values[0]
    return found


def _size(model: Evaluator, term: Node, place: Valuation) -> Grid:
    if (found := members(model, model.collection(term.args[0], place))) is None:
        raise Rejected("only a finite set has a size")
    return scalar(num(len(found)))


def is_subset(model: Evaluator, small: Collection, large: Collection) -> bool:
    if (found := members(model, small)) is not None:
        return all([contains(model, large, x) for x in found])  # noqa: C419
    x = model.arbitrary(small.term.sort.parts[0], small.place)
    model.everywhere(lambda: not contains(model, small, x) or contains(model, large, x))
    return True


def corners(model: Evaluator, collection: Collection) -> tuple[Grid, Grid]:
    """The least and greatest points of a closed interval or a cube that is not empty."""
    term, place = collection.term, collection.place
    if term.op == "closed_interval":
        low, high = (model.grid(end, place) for end in term.args)
        require(model.compare(low.number, "<=", high.number), "the interval is empty")
        return low, high
    try:
        (distance, radius), x = term.args[0].args, term.args[1]
        centre = distance.args[0].args[1]
        shaped = term.op == "such_that" and term.args[0] is cube(x, centre, radius)
    except (IndexError, ValueError):
        shaped = False
    require(shaped and term.args[2].op == "everything", "the set is not a cube")
    require(x.symbol not in centre.free | radius.free, "the set is not a cube")
    middle, half = model.grid(centre, place), model.number(radius, place)
    require(model.compare(half, ">=", ZERO), "the cube is empty")
    return model.scaled(middle, "sub", half), model.scaled(middle, "add", half)


def _convex_set(model: Evaluator, term: Node, place: Valuation) -> bool:
    collection = model.collection(term.args[0], place)
    if collection.term.op != "everything":
        corners(model, collection)
    return True


def _projection(model: Evaluator, term: Node, place: Valuation) -> Grid:
    """The nearest point of a cube is the nearest in each coordinate."""
    x, collection = model.grid(term.args[0], place), model.collection(term.args[1], place)
    if collection.term.op == "everything":
        return x
    low, high = corners(model, collection)
    return model.entrywise("min", model.entrywise("max", x, low), high)


OPERATIONS: dict[str, Operation] = {
    **dict.fromkeys(("forall", "exists"), _quantifier),
    **dict.fromkeys(("maximum", "minimum", "sup", "inf"), _extremum),
    **dict.fromkeys(("sum", "product"), _sum),
    "integral": _integral,
    "limit": _limit,
    "size": _size,
    "in": lambda m, t, p: contains(m, m.collection(t.args[1], p), m.grid(t.args[0], p)),
    "subset": lambda m, t, p: is_subset(m, *(m.collection(arg, p) for arg in t.args)),
    "convex_set": _convex_set,
    "projection": _projection,
}
