"""What scripts make of a term: a power, a transpose, a positive part or a value at two limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boundkit.notation.expr import EMPTY, Expr, spanning
from boundkit.notation.meaning import (
    averages,
    brackets,
    calculus,
    lookalikes,
    products,
    terms,
)
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.vocabulary import ARRAYS
from boundkit.notation.tree import heads
from boundkit.objects.nodes import PI, ZERO, E, Node, node

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

MAX_MATRIX_POWER = 6
_NO_EXPONENTS = ("under", "bar", "[ ]")  # a falling or a rising power, or an index


def script(reading: Reading, expr: Expr) -> products.Array:
    base, below, above = expr.args
    if (found := reading.vocabulary.letter(expr)) is not None:
        if heads.operator(expr, EMPTY) == "indicator":
            return averages.indicator(reading, below), False
        if found.name == "e" and found.power and heads.is_word(expr):
            return node("exp", reading.real(above)), False
        operand, above = (terms.indexed(reading, found), False), found.power
    elif heads.operator(expr, EMPTY) == "indicator":
        operand = averages.indicator(reading, below), False
    elif base.kind == "bracket" and base.text == "‖ ‖":
        operand = brackets.norm(reading, base, below), False
    elif base.text == "⟨ ⟩" and heads.spelled(below) == "F":  # of matrices it is Frobenius's
        operand = reading.array(base)
    elif base.text == "at" or (base.text == "[ ]" and _are_limits(below, above)):
        return calculus.evaluated(reading, expr), False
    elif heads.label(below or above) == "plus" and base.kind == "bracket":
        inner = base.args[0] if base.text == "[ ]" else base
        operand = node("max", reading.real(inner), ZERO), False
        above = above if below else EMPTY
    elif below:
        if not above:
            raise Unreadable("this subscript is not in the notation", expr)
        operand = reading.array(spanning("script", "", [base, below, EMPTY]))
    elif not reading.strict and lookalikes.may_be_a_scaled_power(reading.vocabulary, base):
        raise Unreadable("the power may be of a function's value, or of a factor", expr)
    elif not reading.strict and lookalikes.may_raise_inside(reading.vocabulary, base):
        raise Unreadable("the power may be of the expectation or inside it", expr)
    else:
        operand = reading.array(products.visible(base, raised=True))
    return _raised(reading, operand, above, expr) if above else operand


def _are_limits(below: Expr, above: Expr) -> bool:
    """Whether the scripts are those of [F(x)]_a^b, and not of [x]_+^2."""
    return bool(below and above) and heads.label(below) is None


def _raised(reading: Reading, operand: products.Array, above: Expr, expr: Expr) -> products.Array:
    value = operand[0]
    is_t = above.kind == "letter" and above.text == "T"
    if heads.is_transpose_mark(above) or (is_t and value.sort.kind in ARRAYS):
        return products.transpose(operand, expr)
    if above.is_sign("∘") and value.op == "number":
        return value * PI / 180, False
    if value.sort.kind == "matrix":
        return _matrix_power(value, above), False
    if above.kind == "sign" or above.text in _NO_EXPONENTS:
        raise Unreadable("this superscript may be no exponent", expr)
    if not reading.strict and _is_no_power_of_a_number(value, above):
        raise Unreadable("this may be no real power", expr)
    exponent = reading.real(above)
    return node("exp", exponent) if value is E else value**exponent, False


def _is_no_power_of_a_number(value: Node, above: Expr) -> bool:
    """As the falling power 5^{(2)} and the real root (-8)^{1/3} are not."""
    if value.free:
        return False
    is_negative = value.op == "neg" or (value.op == "number" and value.value < 0)
    if is_negative and (above.kind == "frac" or above.text == "div"):
        return True
    return value.op == "number" and above.text == "( )" and above.args[0].kind == "number"


def _matrix_power(value: Node, above: Expr) -> Node:
    if above.kind == "operation" and above.text == "neg":
        above, value = above.args[0], node("inverse", value)
        if heads.is_transpose_mark(above) or above.text == "T":
            return node("transpose", value)
    if not (above.text.isdigit() and 1 <= int(above.text[:3]) <= MAX_MATRIX_POWER):
        raise Unreadable("this power of a matrix is not in the notation", above)
    total = value
    for _ in range(int(above.text) - 1):
        total *= value
    return total
