"""A truth in doubles, as gaps: numbers that are 0, or at least 0, just where it holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from boundkit.kernel.claims import OPPOSITE
from boundkit.objects.binding import at, bind
from boundkit.objects.nodes import RELATIONS, Node, node
from boundkit.objects.sorts import TRUTH
from boundkit.refute.models.algebra import (
    code,
    difference,
    eigenvalues,
    singular_values,
    square,
)
from boundkit.refute.models.analysis import curvatures, slopes
from boundkit.refute.models.batch import Operation, Valuations, flat
from boundkit.refute.models.columns import Array, Indices, Unsupported
from boundkit.refute.models.sets import membership, over, resolved, room_in_cube

EQUAL, WEAK, STRICT = range(3)
TINY = 1e-300  # taken off a strict gap, so that 0 fails
ROUNDED_ROOM = 1e-9  # a slope or a curvature this near to its bound is taken to be on it
SHAPES = ("convex", "concave", "strongly_convex", "smooth", "lipschitz", "increasing", "decreasing")


class Gaps(NamedTuple):
    values: Array  # by place and constraint; inf for an inequality that does not apply
    kinds: Indices  # by constraint

    @property
    def least(self) -> Array:
        """At least 0 where all are met."""
        signed = np.where(self.kinds == EQUAL, -abs(self.values), self.values)
        return signed.min(1, initial=np.inf)

    @property
    def vacuous(self) -> Array:
        return np.where(self.kinds == EQUAL, 0, np.inf)


def _gaps(values: Array, kind: int) -> Gaps:
    values = flat(values)
    return Gaps(values - TINY if kind == STRICT else values, np.full(values.shape[1], kind))


def joined(parts: list[Gaps], places: int) -> Gaps:
    if len(parts) == 1:
        return parts[0]
    values = np.hstack([np.empty((places, 0)), *(part.values for part in parts)])
    return Gaps(values, np.concatenate([np.empty(0, np.intp), *(part.kinds for part in parts)]))


def _relation(term: Node, scope: Valuations) -> Gaps:
    left, right = term.args
    if left.sort.kind == "set" and term.op == "=":
        return gaps(node("and", node("subset", left, right), node("subset", right, left)), scope)
    gap = difference(code(left, scope), code(right, scope))
    if term.op == "=":
        return _gaps(gap, EQUAL)
    if term.op == "!=":
        return _gaps(abs(flat(gap)).max(1), STRICT)
    return _gaps(gap if term.op[0] == ">" else -gap, WEAK if "=" in term.op else STRICT)


def _matrix(term: Node, scope: Valuations) -> Gaps:
    a = square(scope(term.args[0]))
    scale = abs(flat(a)).max(1)
    if term.op == "invertible":
        return _gaps(singular_values(a)[:, -1] - 1e-4 * scale, STRICT)
    shifted = eigenvalues(a) + scale[:, None]  # so that rounding is judged by the matrix's size
    values = difference(shifted, np.broadcast_to(scale[:, None], shifted.shape))
    signs = _gaps(values, WEAK if term.op == "semidefinite" else STRICT)
    return joined([_gaps(difference(a, a.swapaxes(1, 2)), EQUAL), signs], len(scope))


def _shape(term: Node, scope: Valuations) -> Gaps:
    """Convexity and the like, by derivatives at test points."""
    function = term.args[0]
    if function.op != "mapping":
        raise Unsupported("a function with no formula")
    if scope.batch.roles.is_finite(function.args[2]) or function.args[2].op == "range":
        return gaps(_by_pairs(term), scope)
    constant = scope(term.args[1])[:, None] if term.args[1:] else np.zeros((len(scope), 1))
    if term.op in ("increasing", "decreasing"):
        values = flat(slopes(function, scope))
    elif term.op == "lipschitz":
        matrices = slopes(function, scope)
        values = singular_values(matrices.reshape(-1, *matrices.shape[2:]))[:, 0]
        values = values.reshape(matrices.shape[:2])
    else:
        values = curvatures(function, scope)
    absent, constant = np.isinf(values), np.broadcast_to(constant, values.shape)
    if term.op in ("convex", "strongly_convex", "increasing"):
        room = difference(values, constant)
    else:
        room = difference(constant, abs(values) if term.op == "smooth" else values)
    return _gaps(np.where(absent, np.inf, np.where(abs(room) < ROUNDED_ROOM, 0, room)), WEAK)


def _by_pairs(term: Node) -> Node:
    function, domain = term.args[0], term.args[0].args[2]
    if term.op not in ("increasing", "decreasing"):
        raise Unsupported(f"{term.op} on a discrete set")
    relation = "<=" if term.op == "increasing" else ">="

    def ordered(x: Node, y: Node) -> Node:
        return node("implies", node("<", x, y), node(relation, at(function, x), at(function, y)))

    return bind("forall", domain, lambda x: bind("forall", domain, lambda y: ordered(x, y)))


def _negation(term: Node) -> Node | None:
    """The negation with `not` moved inwards, where that gives the solver more to go on."""
    if term.op in OPPOSITE and term.args[0].sort.linear:
        return node(OPPOSITE[term.op], *term.args)
    if term.op == "or":
        return node("and", *(node("not", part) for part in term.args))
    if term.op == "implies":
        return node("and", term.args[0], node("not", term.args[1]))
    return term.args[0] if term.op == "not" else None


def _connective(term: Node, scope: Valuations) -> Gaps:
    op, args = term.op, term.args
    if op == "and":
        parts, failed = [], np.zeros((len(scope), 1), bool)
        for arg in args:  # what follows a false part need not be defined
            part = gaps(arg, scope)
            values = np.where(failed & np.isnan(part.values), part.vacuous, part.values)
            parts.append(part._replace(values=values))
            failed = failed | (part.least < 0)[:, None]
        return joined(parts, len(scope))
    if op == "not":
        moved = _negation(args[0])
        return gaps(moved, scope) if moved else _gaps(-scope(args[0]), STRICT)
    if op == "implies":
        premise, result = scope(args[0])[:, None], gaps(args[1], scope)
        values = np.where(premise < 0, result.vacuous, result.values)
        return result._replace(values=np.where(np.isnan(premise), np.nan, values))
    best = np.full(len(scope), -1e9)
    for arg in args:
        best = np.where(best >= 0, best, np.maximum(best, scope(arg)))
    return _gaps(best, WEAK)


def _quantifier(term: Node, scope: Valuations) -> Gaps:
    if term.op == "surely":
        each, count = gaps(term.args[0], scope.outcomes()), scope.batch.layout.outcomes
        return Gaps(
            each.values.reshape(len(scope), count * len(each.kinds)), np.tile(each.kinds, count)
        )
    found, inner = over(term, scope)
    if term.op == "exists":
        return _gaps(found.padded(inner(term.args[0]), -1e9).max(1), WEAK)
    each = gaps(term.args[0], inner)
    kinds = np.tile(each.kinds, found.present.shape[1])
    return Gaps(flat(found.padded(each.values, each.vacuous)), kinds)


def _about_sets(term: Node, scope: Valuations) -> Gaps:
    if term.op == "subset":
        inner, outer = term.args
        return gaps(bind("forall", inner, lambda x: node("in", x, outer)), scope)
    if term.op == "convex_set":
        domain = resolved(term.args[0], scope)
        if domain.op == "closed_interval":
            return gaps(node("<=", *domain.args), scope)
        if domain.op not in ("symbol", "everything"):
            raise Unsupported("the convexity of a set given by a condition")
        return gaps(node("and"), scope)
    x, domain = term.args
    condition = membership(x, domain, scope)
    return gaps(condition, scope) if condition else _gaps(room_in_cube(x, domain, scope), WEAK)


def _integer(term: Node, scope: Valuations) -> Gaps:
    x = scope(term.args[0])
    return _gaps(difference(x, np.rint(x)), EQUAL)


def _has_value(term: Node, scope: Valuations) -> Gaps:
    return _gaps(np.where(np.isnan(flat(scope(term.args[0]))).any(1), np.nan, 1.0), WEAK)


GAPS: dict[str, Callable[[Node, Valuations], Gaps]] = {
    **dict.fromkeys(RELATIONS, _relation),
    **dict.fromkeys(("semidefinite", "definite", "invertible"), _matrix),
    **dict.fromkeys(("and", "or", "not", "implies"), _connective),
    **dict.fromkeys(("forall", "exists", "surely"), _quantifier),
    **dict.fromkeys(("in", "subset", "convex_set"), _about_sets),
    **dict.fromkeys(SHAPES, _shape),
    "integer": _integer,
    "has_value": _has_value,
    "dimension": lambda t, scope: gaps(node("in", t.args[0], node("range", 1, node("oo"))), scope),
    # The functions of a model are polynomials, but in the one style that has kinks.
    "differentiable": lambda _, scope: _gaps(
        np.full(len(scope), -1.0 if scope.batch.frame.style == "kinked" else 1.0), WEAK
    ),
}


def gaps(term: Node, scope: Valuations) -> Gaps:
    assert term.sort == TRUTH
    if term.op in GAPS:
        return GAPS[term.op](term, scope)
    return _gaps(scope(term), WEAK)


OPERATIONS: dict[str, Operation] = dict.fromkeys(GAPS, lambda term, scope: gaps(term, scope).least)
