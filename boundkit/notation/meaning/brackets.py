"""What brackets and bars hold: groups, roundings, sizes, norms and inner products."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boundkit.notation.expr import EMPTY, Expr, items, name_of, spanning, walk
from boundkit.notation.meaning import (
    lookalikes,
    products,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.vocabulary import ARRAYS, GROUPS
from boundkit.notation.tree import heads
from boundkit.objects.nodes import OO, Node, node, variable
from boundkit.objects.sorts import POINT, REAL

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

SOME_NORM = variable("norm", POINT)
_SIZE_AT_A_POINT = variable("pointwise", POINT)  # |u| is not ‖u‖, for a function u
_ROUNDINGS = {"⌊ ⌋": "floor", "⌈ ⌉": "ceil"}


def bracket(reading: Reading, expr: Expr) -> products.Array:
    inner = expr.args[0]
    if expr.text in ("\\{ \\}", "[ ]") and inner.kind == "letter":
        raise Unreadable("these brackets may be a set, or a fractional or integer part", expr)
    if expr.text == "[ ]" and not reading.strict:
        if lookalikes.may_be_an_integer_part(reading.vocabulary, inner):
            raise Unreadable("these brackets may be an integer part or a coefficient", expr)
    if expr.text in GROUPS and inner.kind not in ("listing", "chain", "empty"):
        return reading.array(inner)
    if expr.text in _ROUNDINGS:
        return node(_ROUNDINGS[expr.text], reading.real(inner)), False
    if expr.text == "‖ ‖":
        return norm(reading, expr, EMPTY), False
    if expr.text == "| |":
        return _bars(reading, expr), False
    if expr.text == "⟨ ⟩" and len(items(inner)) == 2:
        left, right = products.alike(*map(reading.term, items(inner)))
        if left.sort.kind == "matrix":
            return node("trace", node("transpose", left) * right), False
        if reading.vocabulary.complex:
            raise Unreadable("a complex inner product is not symmetric", expr)
        return node("inner", left, right), False
    raise Unreadable("these brackets hold no one term", expr)


def _bars(reading: Reading, expr: Expr) -> Node:
    """An absolute value, a vector's length, or the size of something else."""
    vocabulary, inner, in_paper = reading.vocabulary, expr.args[0], not reading.strict
    if in_paper and inner in vocabulary.counted:
        return node("size", reading.collection(inner, reading.sort_of(vocabulary.counted[inner])))
    value = reading.array(inner)[0]
    if value.sort.kind == "matrix":
        raise Unreadable("bars round a matrix may be its determinant or a norm", expr)
    if value.sort.kind == "vector":
        return norm(reading, expr, EMPTY)
    if value.sort.kind == "set" and reading.strict:
        return node("size", value)
    if value.sort == REAL and in_paper and lookalikes.may_be_a_determinant(vocabulary, inner):
        raise Unreadable("these bars may be a determinant", expr)
    if value.sort == REAL and not (in_paper and lookalikes.may_be_a_size(vocabulary, inner)):
        return node("abs", value)
    return node("abs", reading.atom(expr, REAL, Unreadable("the size of a set", expr)))


def norm(reading: Reading, bars: Expr, below: Expr) -> Node:
    vocabulary, value = reading.vocabulary, reading.array(bars.args[0])[0]
    keys = {vocabulary.key(inner) for inner in walk(bars) if inner.kind != "call"}
    called = {vocabulary.key(inner.args[0]) for inner in walk(bars) if inner.kind == "call"}
    of_function = not vocabulary.functions.isdisjoint(keys - called)
    if bars.text == "| |" and vocabulary.key(bars.args[0]) in vocabulary.functions:
        return node("some_norm", value, _SIZE_AT_A_POINT)
    tag = heads.label(below) or name_of(below) or below.text
    if not reading.strict and lookalikes.may_be_a_quasi_norm(vocabulary, below):
        whole = spanning("script", "", [bars, below, EMPTY])
        return node("abs", reading.atom(whole, REAL, Unreadable("this may be no norm", whole)))
    usual = not of_function and not vocabulary.complex and value.sort.kind in ARRAYS
    if usual and (tag in ("2", "op") or (not below and vocabulary.euclidean)):
        return node("norm", value)
    if usual and value.sort.kind == "matrix" and tag in ("F", "Fro", "HS"):
        return node("frobenius", value)
    if usual and value.sort.kind == "vector":
        if tag == "star":
            return node("dual_norm", value, SOME_NORM)
        if tag == "oo":
            return node("p_norm", value, OO)
        if below.kind == "number" or tag in ("p", "q"):
            return node("p_norm", value, reading.real(below))
        if below and reading.inference.kind(below) == "matrix":
            return node("sqrt", node("inner", value, reading.term(below) * value))
    if not below:
        return node("some_norm", value, SOME_NORM)
    name = reading.atom(
        below if below.kind != "sign" else Expr("word", tag),
        POINT,
        Unreadable("this norm is not in the notation", below),
    )
    return node("some_norm", value, name)
