"""What the words of a hypothesis say: convex, symmetric, independent, with a given mean."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, unbracketed
from boundkit.notation.meaning import binders, calculus, products
from boundkit.notation.meaning.collections import conjunction, member
from boundkit.notation.meaning.faults import Meaningless, Unreadable
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.tree import heads
from boundkit.objects.binding import at, bind
from boundkit.objects.nodes import ONE, TRUE, ZERO, Node, identity, node
from boundkit.objects.sorts import REAL

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

_OF_FUNCTIONS = ("convex", "concave", "differentiable", "increasing", "decreasing")
_WITH_A_CONSTANT = ("strongly_convex", "smooth", "lipschitz")
# These only say what sort of thing a letter is, which the vocabulary has noted.
_SORTS = ("real", "vector", "matrix", "event", "random", "function", "constant", "set", "complex")
_SAYING_NO_MORE = (*_SORTS, "norm", "projection", "information", "measure", "mass_one")


def _equal(a: Node, b: Node) -> Node:
    return node("=", *products.alike(a, b))


def _orthogonal(q: Node) -> Node:
    turned = node("transpose", q)
    one = identity(q.sort.sizes[0])
    return conjunction(_equal(turned * q, one), _equal(q * turned, one))


def _rademacher(x: Node) -> Node:
    return conjunction(_equal(x**2, ONE), _equal(node("expectation", x), ZERO))


_OF_ONE: dict[str, Callable[[Node], Node]] = {
    "integer": lambda x: node("integer", x),
    "semidefinite": lambda a: node("semidefinite", a),
    "definite": lambda a: node("definite", a),
    "invertible": lambda a: node("invertible", a),
    "symmetric": lambda a: _equal(node("transpose", a), a),
    "skew": lambda a: _equal(node("transpose", a), -a),
    "idempotent": lambda a: _equal(a * a, a),
    "orthogonal": _orthogonal,
    "full_column_rank": lambda a: node("invertible", node("transpose", a) * a),
    "unit": lambda x: _equal(node("norm", x), ONE),
    "rademacher": _rademacher,
}
_OF_TWO: dict[str, Callable[[Node, Node], Node]] = {
    "mean": lambda x, m: _equal(node("expectation", x), m),
    "variance": lambda x, v: _equal(node("variance", x), v),
    "independent_of": lambda x, y: node("independent", x, y),
    "determined": lambda x, y: node("measurable", x, y),
}
_OF_EACH_PAIR: dict[str, Callable[[Node, Node], Node]] = {
    "perpendicular": lambda x, y: _equal(node("inner", x, y), ZERO),
    "uncorrelated": lambda x, y: _equal(node("covariance", x, y), ZERO),
    "pairwise": lambda x, y: node("independent", x, y),
    "disjoint": lambda a, b: node("not", node("and", a, b)),
}


def each(reading: Reading, side: Expr, statement: Callable[[Expr], Node]) -> Node:
    """The statement about each thing that a list names."""
    if (named := subjects(side)) is None:
        raise Unreadable("it is not clear what the dots stand for", side)
    if not named:
        raise Meaningless("one side of the relation is not in this formula", side)
    parts = []
    for subject, within in named:
        if not within:
            parts.append(statement(subject))
            continue
        names = sorted(heads.bound_letters(within))
        parts.append(binders.bound(reading, "forall", names, [within], subject, statement))
    return conjunction(*parts)


def quality(reading: Reading, expr: Expr) -> Node:
    name, (side, *parameters) = expr.text, expr.args
    if name in _SAYING_NO_MORE:
        return TRUE
    if name in ("independent", "iid"):
        return _independence(reading, side, identical=name == "iid")
    if name == "identical" and (family := _family(reading, side)) is not None:
        return node("identically_distributed", family)
    if name in _OF_EACH_PAIR:
        return _in_pairs(reading, side, _OF_EACH_PAIR[name])
    if name in ("distribution", "normalised"):
        return _weights(reading, side, signed=name == "normalised")
    return each(reading, side, lambda subject: _property(reading, name, subject, parameters))


def perpendicular(a: Node, b: Node) -> Node:
    """⊥ stands between orthogonal vectors, and between independent random variables."""
    return _OF_EACH_PAIR["perpendicular" if a.sort.kind == "vector" else "pairwise"](a, b)


def _property(reading: Reading, name: str, subject: Expr, parameters: Sequence[Expr]) -> Node:
    key = reading.vocabulary.key(subject) or ""
    if name in (*_OF_FUNCTIONS, *_WITH_A_CONSTANT):
        if reading.vocabulary.known(key) == "set":
            raise Unreadable("a convex set must be closed and not empty", subject)
        constants = [each for each in parameters if each.kind != "within"]
        part = next((each.args[0] for each in parameters if each.kind == "within"), EMPTY)
        return node(name, calculus.mapping(reading, subject, part), *map(reading.real, constants))
    if name in ("closed_convex", "finite"):
        collection = reading.collection(subject, reading.sort_of(f"{key}#0"))
        if name == "finite":
            return node("has_value", node("size", collection))
        return node("convex_set", collection)
    if name == "nonempty":
        collection = reading.collection(subject, reading.sort_of(f"{key}#0"))
        return bind("exists", collection, lambda _: TRUE)
    if name in ("minimiser", "maximiser"):
        return _optimiser(reading, "<=" if name == "minimiser" else ">=", subject, *parameters)
    if name.startswith("strictly_"):
        return _strictly(name.removeprefix("strictly_"), calculus.mapping(reading, subject))
    if name == "spectrum" and parameters[0].text == "[ ]":
        if len(ends := items(parameters[0].args[0])) == 2:
            return _spectrum_within(reading.term(subject), *map(reading.real, ends))
    if name == "bounded":
        return _bounded(reading, subject)
    x = reading.term(subject)
    if name in _OF_ONE and (name != "orthogonal" or x.sort.kind == "matrix"):
        return _OF_ONE[name](x)
    if name in _OF_TWO:
        return _OF_TWO[name](x, reading.term(parameters[0]))
    if name == "entries" and (entries := _entries(x)):
        within = member(entries.args[0], reading.collection(parameters[0], REAL))
        return node("forall", within, *entries.args[1:])
    if name in ("independent_entries", "positive_entries") and (entries := _entries(x)):
        if name == "independent_entries":
            return node("independent_family", entries)
        return node("forall", node(">", entries.args[0], ZERO), *entries.args[1:])
    raise Unreadable(f"{name.replace('_', ' ')} is not in the notation here", subject)


def _spectrum_within(a: Node, low: Node, high: Node) -> Node:
    gaps = a - low * identity(), high * identity() - a
    return conjunction(*(node("semidefinite", gap) for gap in gaps))


def _strictly(name: str, function: Node) -> Node:
    """What strictness adds to a function that is monotone, convex or concave."""

    def at_two_points(x: Node, y: Node) -> Node:
        here, there = at(function, x), at(function, y)
        if name in ("increasing", "decreasing"):
            return node("!=", here, there)
        return node("!=", at(function, (x + y) / 2), (here + there) / 2)

    return _for_distinct(function.args[2], at_two_points)


def _for_distinct(domain: Node, statement: Callable[[Node, Node], Node]) -> Node:
    def with_the_others(x: Node) -> Node:
        others = bind("such_that", domain, lambda y: node("!=", y, x))
        return bind("forall", others, lambda y: statement(x, y))

    return bind("forall", domain, with_the_others)


def _entries(vector: Node) -> Node | None:
    """The function from an index to the entry, if the dimension is stated."""
    if vector.sort.kind != "vector" or (size := vector.sort.sizes[0]) is None:
        return None
    return bind("mapping", node("range", 1, size), lambda i: node("entry", vector, i))


def _bounded(reading: Reading, subject: Expr) -> Node:
    """That a function is bounded. Of a random variable it adds nothing: its expectations exist."""
    key = reading.vocabulary.key(subject) or ""
    if key in reading.vocabulary.random:
        return TRUE
    if key not in reading.vocabulary.functions:
        raise Unreadable("say by what this is bounded", subject)
    function = calculus.mapping(reading, subject)
    return conjunction(*(node("has_value", node(op, *function.args)) for op in ("sup", "inf")))


def _optimiser(
    reading: Reading, sign: str, subject: Expr, objective: Expr, over: Expr = EMPTY
) -> Node:
    """That the subject minimises or maximises a function on a set, or a term over `u ∈ S`."""
    x = reading.term(subject)
    if over.kind == "chain":
        if not (names := sorted(heads.bound_letters(over))):
            raise Unreadable("it is not clear over what this is taken", over)
        function = binders.bound(reading, "mapping", names[:1], [over], objective, reading.real)
    else:
        function = calculus.mapping(reading, objective)
    domain = reading.collection(over, x.sort) if over and over.kind != "chain" else function.args[2]
    best = bind("forall", domain, lambda y: node(sign, at(function, x), at(function, y)))
    return conjunction(member(x, domain), best)


def _family(reading: Reading, side: Expr) -> Node | None:
    """X_1, ..., X_n as the function from i to X_i; or None."""
    named = subjects(unbracketed(side))
    if named is None or len(named) != 1 or not named[0][1]:
        return None
    subject, within = named[0]
    names = sorted(heads.bound_letters(within))
    return binders.bound(reading, "mapping", names, [within], subject, reading.term)


def _members(reading: Reading, side: Expr) -> list[Node]:
    if len(items(side)) < 2 or DOTS in items(side):
        raise Unreadable("it is not clear of which things this is said", side)
    return [reading.term(each) for each in items(side)]


def _independence(reading: Reading, side: Expr, *, identical: bool) -> Node:
    if (family := _family(reading, side)) is not None:
        alike = [node("identically_distributed", family)] if identical else []
        return conjunction(node("independent_family", family), *alike)
    if identical and reading.strict:
        raise Unreadable("write identically distributed variables as X_1, ..., X_n", side)
    return node("independent", *_members(reading, side))


def _in_pairs(reading: Reading, side: Expr, statement: Callable[[Node, Node], Node]) -> Node:
    if (family := _family(reading, side)) is None:
        pairs = itertools.combinations(_members(reading, side), 2)
        return conjunction(*itertools.starmap(statement, pairs))
    return _for_distinct(family.args[2], lambda i, j: statement(at(family, i), at(family, j)))


def _weights(reading: Reading, side: Expr, *, signed: bool) -> Node:
    """That the weights sum to 1 and, unless `signed`, are not negative."""
    parts = []
    families = (side,) if DOTS in items(side) else items(side)
    for subject in families:
        family = _family(reading, subject)
        if family is None and reading.vocabulary.key(subject):
            family = _entries(reading.term(subject))
        if family is None or family.args[0].sort != REAL:
            raise Unreadable("the weights are not listed", subject)
        weight, *rest = family.args
        if not signed:
            parts.append(node("forall", node(">=", weight, ZERO), *rest))
        parts.append(node("=", node("sum", *family.args), ONE))
    return conjunction(*parts)
