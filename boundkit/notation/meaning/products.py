"""Sums and products of numbers, vectors and matrices, in which a vector may be a row."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from boundkit.notation.expr import Expr, scripts
from boundkit.notation.meaning import averages, lookalikes
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.vocabulary import ARRAYS, GROUPS, factors_of
from boundkit.notation.tree import heads
from boundkit.objects.nodes import ZERO, Node, node, zero
from boundkit.objects.sorts import REAL, IllSorted

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

Array = tuple[Node, bool]  # a term, and whether it is the transpose of that vector
_PRODUCTS = ("dot", "cross", "star", "div")
_REACH_OF_AVERAGE = "add brackets, to show where the expectation, variance or probability ends"


def arithmetic(reading: Reading, expr: Expr) -> Array:
    op = expr.text
    if op in _PRODUCTS and lookalikes.may_reach_further(reading.vocabulary, *expr.args):
        raise Unreadable(_REACH_OF_AVERAGE, expr)
    if op == "mul":
        return _product(reading, expr)
    left, is_row = reading.array(visible(expr.args[0]) if op != "add" else expr.args[0])
    if op == "neg":
        return -left, is_row
    if op == "div":
        return left / reading.real(visible(expr.args[1])), is_row
    right, right_is_row = reading.array(visible(expr.args[1]) if op != "add" else expr.args[1])
    if op in ("add", "sub"):
        if is_row != right_is_row:
            raise Unreadable("a row and a column cannot be added", expr)
        return node(op, *alike(left, right)), is_row
    if op == "dot" and right.sort.kind == "matrix" and lookalikes.is_open_trace(expr.args[0]):
        raise Unreadable("add brackets, to show where the trace or determinant ends", expr)
    if op == "dot" and left.sort.kind == right.sort.kind == "vector" and not is_row | right_is_row:
        return node("inner", left, right), False
    if op == "dot" and not reading.strict and left.sort == right.sort == REAL:
        if lookalikes.may_be_a_dot_product(reading.vocabulary, expr.args):
            raise Unreadable("this may be a product of vectors", expr)
    if op == "dot" or (op == "cross" and REAL in (left.sort, right.sort)):
        return _times((left, is_row), (right, right_is_row))
    if op == "star" and (reading.strict or "number" in (left.op, right.op)):
        return _times((left, is_row), (right, right_is_row))
    raise Unreadable("this product sign has several meanings", expr)


def visible(operand: Expr, *, raised: bool = False) -> Expr:
    """The operand, unless it is grouped only by bare braces, which a reader does not see."""
    loose = ("add", "sub", "neg", "mul", "div", "dot") if raised else ("add", "sub")
    if operand.kind == "bracket" and operand.text == "{ }" and operand.args[0].text in loose:
        raise Unreadable("braces are invisible in print; use round brackets for a group", operand)
    return operand


def alike(left: Node, right: Node) -> tuple[Node, Node]:
    """Beside a vector or a matrix, 0 is the zero of that sort."""
    if left is ZERO and right.sort.kind in ARRAYS:
        return zero(right.sort), right
    if right is ZERO and left.sort.kind in ARRAYS:
        return left, zero(left.sort)
    return left, right


def _product(reading: Reading, product: Expr) -> Array:
    factors = factors_of(product)
    for before, factor in itertools.pairwise(factors):
        if lookalikes.may_reach_further(reading.vocabulary, before, factor):
            raise Unreadable(_REACH_OF_AVERAGE, product)
    if not reading.strict:
        factors = lookalikes.with_applications(reading.vocabulary, factors)
    values: list[Array] = []
    for place, factor in enumerate(factors):
        if place and _is_indicated(factors[place - 1], factor):
            if factors[place - 1].kind == "number":
                values.pop()
            values.append((averages.indicator(reading, factor), False))
            continue
        before_factor = any(later.letters for later in factors[place + 1 :])
        if inner := reading.inference.transposed(factor, before_factor=before_factor):
            values.append(transpose(reading.array(inner), factor))
        else:
            values.append(reading.array(visible(factor)))
    return reduce(_times, _with_inner_products(values))


def _is_indicated(before: Expr, factor: Expr) -> bool:
    """Whether the two factors are an indicator that is written with a plain 1, as 1{X > t} is."""
    if before.kind == "operation" and before.text == "dot":
        before = before.args[1]
    is_number = before.kind == "number" and factor.kind == "bracket" and factor.text in GROUPS
    may_be_a_condition = factor.text == "( )" and factor.start > before.end  # x - 1 (x > 0)
    return is_number and not may_be_a_condition and heads.operator(before, factor) == "indicator"


def _with_inner_products(factors: Sequence[Array]) -> list[Array]:
    """Each run `x^T A y` as the one number that it is."""
    done: list[Array] = []
    for factor in factors:
        rows = [place for place, (_, is_row) in enumerate(done) if is_row]
        if rows and factor[0].sort.kind == "vector" and not factor[1]:
            column = reduce(_times, [*done[rows[-1] + 1 :], factor])
            done[rows[-1] :] = [_times(done[rows[-1]], column)]
        else:
            done.append(factor)
    return done


def _times(first: Array, second: Array) -> Array:
    (left, left_is_row), (right, right_is_row) = first, second
    if left.sort == REAL or right.sort == REAL:
        return left * right, left_is_row or right_is_row
    if left_is_row and not right_is_row:
        if right.sort.kind == "vector":
            return node("inner", left, right), False
        return node("transpose", right) * left, True
    if right_is_row and not left_is_row:
        return node("outer", left, right), False
    if right_is_row:
        raise IllSorted("two rows cannot be multiplied")
    return left * right, False


def transpose(operand: Array, expr: Expr) -> Array:
    value, is_row = operand
    if value.sort.kind == "vector":
        return value, not is_row
    if value.sort == REAL and not heads.is_transpose_mark(scripts(expr)[2]):
        raise Unreadable("T may be an exponent or a transpose's mark", expr)
    return value if value.sort == REAL else node("transpose", value), False


def extreme(reading: Reading, loose: Expr) -> Node:
    """a ∧ b is the minimum, and a ∨ b the maximum."""
    if any(part.text in ("add", "sub") for part in loose.args[::2]):
        raise Unreadable("add brackets, to show what ∧ or ∨ applies to", loose)
    if not reading.strict and lookalikes.may_be_another_wedge(reading.vocabulary, loose.args[::2]):
        raise Unreadable("this sign may be no minimum or maximum", loose)
    if any(lookalikes.is_open_average(reading.vocabulary, part) for part in loose.args[:-1:2]):
        raise Unreadable(_REACH_OF_AVERAGE, loose)
    total, *rest = map(reading.real, loose.args[::2])
    for part in rest:
        total = node("min" if loose.args[1].text == "∧" else "max", total, part)
    return total
