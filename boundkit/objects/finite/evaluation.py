"""The value of each operation in a model, and the goals which say that a model refutes a claim."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from boundkit.kernel.errors import require
from boundkit.kernel.terms import ARITY, BINDERS, ONE, ZERO, Term, num
from boundkit.objects.binding import INFINITIES, is_random
from boundkit.objects.finite import binders, outcomes, properties
from boundkit.objects.finite.arrays import TWO, Grid, identity, scalar
from boundkit.objects.finite.model import Model, all_sizes
from boundkit.objects.finite.symbols import Evaluator, Operation, Valuation
from boundkit.objects.nodes import MINUS_OO, OO, RELATIONS, Node, node, subterms
from boundkit.objects.sorts import TRUTH

NAMED_NORMS = (TWO, ONE, None)  # the p of the norm that each point names, in turn
KINKS = ("abs", "min", "max", "p_norm", "maximum", "minimum")


def _of_grids(function: Callable[..., Grid | Term | bool]) -> Operation:
    def operation(model: Evaluator, term: Node, place: Valuation) -> Grid | bool:
        value = function(model, *(model.grid(arg, place) for arg in term.args))
        return scalar(value) if isinstance(value, Term) else value

    return operation


def _scalar(model: Evaluator, term: Node, place: Valuation) -> Grid:
    if term.op == "pow" and term.args[0].op in ("norm", "frobenius"):
        inside = model.grid(term.args[0].args[0], place)
        euclidean = term.args[0].op == "frobenius" or len(inside.shape) == 1
        if euclidean and model.number(term.args[1], place) is TWO:
            return scalar(model.inner(inside, inside))  # unlike the norm, it is smooth at 0
    return scalar(model.apply(term.op, *(model.number(arg, place) for arg in term.args)))


def _entrywise(model: Evaluator, term: Node, place: Valuation) -> Grid:
    return model.entrywise(term.op, *(model.grid(arg, place) for arg in term.args))


def _stacked(_: Evaluator, *parts: Grid) -> Grid:
    require(len({part.shape for part in parts}) == 1, "the sizes differ")
    return Grid((len(parts), *parts[0].shape), tuple(x for part in parts for x in part.entries))


def _zero(model: Evaluator, term: Node, place: Valuation) -> Grid:
    shape = model.shape(term.sort, place)
    return Grid(shape, (ZERO,) * math.prod(shape))


def _entry(model: Evaluator, array: Grid, *indices: Grid) -> Term:
    position = 0
    for index, size in zip(indices, array.shape, strict=True):
        position = position * size + model.whole_number(index.number, 1, size) - 1
    return array.entries[position]


def _p_norm(model: Evaluator, term: Node, place: Valuation) -> Grid:
    x, p = term.args
    return scalar(model.p_norm(model.grid(x, place), None if p is OO else model.number(p, place)))


def _named_norm(model: Evaluator, term: Node, place: Valuation) -> Grid:
    x, name = (model.grid(arg, place) for arg in term.args)
    number = model.whole_number(name.number, 0, model.model.points)
    p = NAMED_NORMS[(-number if term.op == "dual_norm" else number) % len(NAMED_NORMS)]
    return scalar(model.norm(x) if p is TWO else model.p_norm(x, p))


def _relation(model: Evaluator, term: Node, place: Valuation) -> bool:
    left, right = term.args
    if left in INFINITIES or right in INFINITIES:  # as in "E X < oo"
        small, large = term.args if term.op[0] == "<" else (right, left)
        require(term.op[0] in "<>" and (large is OO) != (small is MINUS_OO), "oo is not a number")
        model.number(small if large is OO else large, place)
        return True
    if term.op not in ("=", "!="):
        return model.compare(model.number(left, place), term.op, model.number(right, place))
    if left.sort == TRUTH:
        same = model.holds(left, place) == model.holds(right, place)
    elif left.sort.kind == "set":
        a, b = model.collection(left, place), model.collection(right, place)
        same = a.term is b.term and a.term.free.isdisjoint({*a.place.bound, *b.place.bound})
        same = same and (a.place.outcome == b.place.outcome or not is_random(a.term))
        same = same or (binders.is_subset(model, a, b) and binders.is_subset(model, b, a))
    else:
        same = model.equal(model.grid(left, place), model.grid(right, place))
    return same == (term.op == "=")


def _slope(model: Evaluator, term: Node, place: Valuation) -> Grid:
    function, point = term.args[0], model.grid(term.args[1], place)
    require(function.op == "mapping", "the function has no formula")
    body, variable, domain = function.args
    model.fitted(point, variable.sort, place)
    require(binders.contains(model, model.collection(domain, place), point), "outside the domain")

    def value(entries: list[Term]) -> Term:
        return model.number(body, place.given(variable, Grid(point.shape, tuple(entries))))

    return Grid(point.shape, tuple(model.partials(point.entries, value)))


def has_kinks(statement: Node, model: Model) -> bool:
    formulas = [value for entry in model.entries if entry.parameters for value in entry.values]
    return any(t.op in KINKS for t in subterms(statement, *formulas))


def _property(model: Evaluator, term: Node, place: Valuation) -> bool:
    require(model.holds(properties.presupposed(term), place), f"{term.op} has no meaning here")
    by_curvature = not has_kinks(term, model.model)
    return model.holds(properties.meaning(term, by_curvature=by_curvature), place)


def _has_value(model: Evaluator, term: Node, place: Valuation) -> bool:
    model.grid(term.args[0], place)
    return True


OPERATIONS: dict[str, Operation] = {
    **{op: _scalar for op in ARITY if op not in BINDERS},
    **dict.fromkeys(("add", "sub", "neg"), _entrywise),
    "number": lambda _model, term, _place: scalar(num(term.value)),
    "zero": _zero,
    "identity": lambda model, term, place: identity(model.shape(term.sort, place)[0]),
    "column": _of_grids(_stacked),
    "rows": _of_grids(_stacked),
    "entry": _of_grids(_entry),
    "mul": _of_grids(Evaluator.product),
    "div": _of_grids(lambda model, a, b: model.scaled(a, "div", b.number)),
    "inner": _of_grids(Evaluator.inner),
    "outer": _of_grids(Evaluator.outer),
    "transpose": _of_grids(lambda _, a: a.transposed),
    "inverse": _of_grids(Evaluator.inverse),
    "trace": _of_grids(Evaluator.trace),
    "det": _of_grids(Evaluator.determinant),
    "lambda_max": _of_grids(Evaluator.largest_eigenvalue),
    "lambda_min": lambda model, t, place: model(-node("lambda_max", -t.args[0]), place),
    "norm": _of_grids(Evaluator.norm),
    "frobenius": _of_grids(lambda model, a: model.p_norm(a, TWO)),
    "p_norm": _p_norm,
    **dict.fromkeys(("some_norm", "dual_norm"), _named_norm),
    **dict.fromkeys(RELATIONS, _relation),
    "semidefinite": _of_grids(lambda model, a: model.is_positive(a, ">=")),
    "definite": _of_grids(lambda model, a: model.is_positive(a, ">")),
    "invertible": _of_grids(lambda model, a: model.compare(model.determinant(a), "!=", ZERO)),
    "integer": _of_grids(lambda model, x: model.is_integer(x.number)),
    "dimension": lambda m, t, p: m.holds(node("in", t.args[0], node("range", 1, OO)), p),
    "and": lambda model, term, place: all(model.holds(arg, place) for arg in term.args),
    "or": lambda model, term, place: any(model.holds(arg, place) for arg in term.args),
    "not": lambda model, term, place: not model.holds(term.args[0], place),
    "implies": lambda m, t, place: not m.holds(t.args[0], place) or m.holds(t.args[1], place),
    "has_value": _has_value,
    **dict.fromkeys(("derivative", "gradient"), _slope),
    **dict.fromkeys(properties.PROPERTIES, _property),
    **binders.OPERATIONS,
    **outcomes.OPERATIONS,
}


def failing_places(model: Evaluator, statement: Node) -> list[Valuation]:
    """Where a statement is false. A random one must hold at every outcome."""
    places = [*map(Valuation, model.outcomes)] if is_random(statement) else [Valuation()]
    return [place for place in places if not model.holds(statement, place)]


def meeting(model: Model, hypotheses: Sequence[Node], others: Sequence[Node] = ()) -> Evaluator:
    """An evaluator whose goals say that the model meets the hypotheses, or else Rejected.

    The sizes in `others` are positive integers too.
    """
    evaluator = Evaluator(model, OPERATIONS)
    evaluator.check_recurrences()
    for size in all_sizes(*hypotheses, *others):
        evaluator.size(size, Valuation())
    for hypothesis in hypotheses:
        require(not failing_places(evaluator, hypothesis), "the model fails a hypothesis")
    return evaluator
