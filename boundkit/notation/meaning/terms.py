"""Numbers, letters, arithmetic, brackets and scripts."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from boundkit.notation.expr import EMPTY, Expr, items, name_of, scripts, spanning, walk
from boundkit.notation.meaning import binders, calculus, calls, lookalikes, measures
from boundkit.notation.meaning.faults import Meaningless, Unreadable
from boundkit.notation.meaning.letters import Letter
from boundkit.notation.meaning.odd_roots import root
from boundkit.notation.meaning.patterns import progression
from boundkit.notation.meaning.vocabulary import ARRAYS, factors_of
from boundkit.notation.sizes import MAX_DIGITS, has_too_many_digits
from boundkit.notation.tree import heads
from boundkit.objects.nodes import OO, PI, ZERO, E, Node, identity, node, number, variable, zero
from boundkit.objects.sorts import POINT, REAL, IllSorted

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

Array = tuple[Node, bool]  # a term, and whether it is the transpose of that vector
SOME_NORM = variable("norm", POINT)
_SIZE_AT_A_POINT = variable("pointwise", POINT)  # |u| is not ‖u‖, for a function u
MAX_MATRIX_POWER = 6
_GROUPS = ("( )", "[ ]", "\\{ \\}", "{ }", "reach")
_NO_EXPONENTS = ("under", "bar", "[ ]")  # a falling or a rising power, or an index
_PRODUCTS = ("dot", "cross", "star", "div")
_REACH_OF_AVERAGE = "add brackets, to show where the expectation, variance or probability ends"
# Some constant, terms of higher or lower order, a conjugate, and the infinite cardinals.
_NO_ONE_NUMBER = ("const", "constant", "hot", "lot", "cc", "hc", "aleph", "beth")
_ROUNDINGS = {"⌊ ⌋": "floor", "⌈ ⌉": "ceil"}


def array(reading: Reading, expr: Expr) -> Array:
    """Any term, and whether it is a row."""
    kind = expr.kind
    if kind == "operation":
        return _operation(reading, expr)
    if kind == "bracket":
        return _bracket(reading, expr)
    if kind == "frac":
        above, is_row = reading.array(expr.args[0])
        return above / reading.real(expr.args[1]), is_row
    if kind == "script":
        return _script(reading, expr)
    return _column(reading, expr), False


def _column(reading: Reading, expr: Expr) -> Node:
    """A term of a kind that is never a row."""
    kind = expr.kind
    if kind == "number":
        return number_of(expr)
    if name_of(expr) is not None:
        return lone_letter(reading, expr)
    if not reading.strict and measures.is_measured(reading.vocabulary, expr):
        return measures.measured(reading, expr)
    if kind == "call":
        return calls.call(reading, expr)
    if kind == "big":
        return binders.big(reading, expr)
    if kind == "derivative":
        return measures.density(reading, expr) or calculus.derivative(reading, expr)
    if kind == "scalar":  # a function of the plain notation
        return node(expr.text, *map(reading.real, expr.args))
    if kind == "root":
        radicand, degree = reading.real(expr.args[0]), expr.args[1]
        if not degree:
            return node("sqrt", radicand)
        return root(radicand, reading.real(degree))
    if kind == "binom":
        return node("binomial", *map(reading.real, expr.args))
    if kind == "postfix" and expr.text != "at":
        operand = reading.real(expr.args[0])
        return node("factorial", operand) if expr.text == "!" else operand / 100
    if kind == "accent" and expr.text == "bold" and expr.args[0].text == "0":
        return ZERO
    if kind == "loose" and {sign.text for sign in expr.args[1::2]} in ({"∧"}, {"∨"}):
        return _extreme(reading, expr)
    if kind == "environment" and expr.text in ("pmatrix", "bmatrix"):
        return _entries(reading, expr)
    if kind == "ambiguous" and expr.text == "dots":
        return _sum_with_dots(reading, expr)
    raise Unreadable(expr.text if kind == "ambiguous" else "this is not in the notation", expr)


def number_of(expr: Expr) -> Node:
    if has_too_many_digits(expr.text):
        raise Meaningless(f"this number has more than {MAX_DIGITS:,} digits", expr)
    return number(Fraction(Decimal(expr.text)))


def lone_letter(reading: Reading, expr: Expr) -> Node:
    found = reading.vocabulary.letter(expr)
    if found is None or (reading.strict and expr.kind == "word" and expr.text.startswith("\\")):
        raise Unreadable(f"{expr.text} is not in the notation", expr)
    if expr.kind == "word" and found.name == "e":  # an undefined \e is as often ε as e
        return variable("e_macro")
    return indexed(reading, found)


def indexed(reading: Reading, letter: Letter) -> Node:
    """A letter at its indices, without its exponent."""
    vocabulary, key = reading.vocabulary, letter.key
    if key in reading.bound:
        return reading.bound[key]
    if letter.name in _NO_ONE_NUMBER:
        raise Meaningless(f"{letter.name} stands for no one real number")
    if key in ("e", "pi") and key not in vocabulary.variables:
        return E if key == "e" else PI
    sort = reading.sort_of(key)
    if letter.name in ("I", "I_bold", "Id", "I_bb") and sort.kind == "matrix" and not letter.above:
        if key not in vocabulary.variables and len(letter.below) <= 1:
            sized = letter.below and letter.below[0].kind == "letter"
            return identity(reading.real(letter.below[0]) if sized else None)
    indices = [index(reading, each) for each in letter.indices]
    if (entry := _entry(reading, letter, indices)) is not None:
        return entry
    whole = reading.bound.get(letter.name) if indices else None
    if whole is not None and (whole.sort != sort or letter.name in reading.seen_in_parts):
        return reading.applied(f"{letter.name}_of", sort, [whole, *indices], key)
    made = reading.applied(letter.name, sort, indices, key)
    if indices and len(made.args) == len(indices):
        reading.sequences.add(made.symbol)
    return made


def index(reading: Reading, expr: Expr) -> Node:
    """An index or an argument, of whatever sort it has."""
    if expr.is_sign("∞"):
        return variable("infinity", POINT)
    if expr.text in ("add", "sub") and expr.args[1].text == "0":
        raise Unreadable("this may be a limit from one side, as F(x - 0) is", expr)
    return reading.event(expr) if expr.kind == "chain" and all(expr.args) else reading.term(expr)


def _entry(reading: Reading, letter: Letter, indices: Sequence[Node]) -> Node | None:
    if letter.key not in reading.vocabulary.entries or letter.above:
        return None
    whole = indexed(reading, Letter(letter.name, (), (), EMPTY))
    return node("entry", whole, *indices) if len(whole.sort.sizes) == len(indices) else None


def _operation(reading: Reading, expr: Expr) -> Array:
    op = expr.text
    if op in _PRODUCTS and lookalikes.may_reach_further(reading.vocabulary, *expr.args):
        raise Unreadable(_REACH_OF_AVERAGE, expr)
    if op == "mul":
        return _product(reading, expr)
    left, is_row = reading.array(_visible(expr.args[0]) if op != "add" else expr.args[0])
    if op == "neg":
        return -left, is_row
    if op == "div":
        return left / reading.real(_visible(expr.args[1])), is_row
    right, right_is_row = reading.array(_visible(expr.args[1]) if op != "add" else expr.args[1])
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


def _visible(operand: Expr, *, raised: bool = False) -> Expr:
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
            values.append((calls.indicator(reading, factor), False))
            continue
        before_factor = any(later.letters for later in factors[place + 1 :])
        if inner := reading.inference.transposed(factor, before_factor=before_factor):
            values.append(_transpose(reading.array(inner), factor))
        else:
            values.append(reading.array(_visible(factor)))
    return reduce(_times, _with_inner_products(values))


def _is_indicated(before: Expr, factor: Expr) -> bool:
    """Whether the two factors are an indicator that is written with a plain 1, as 1{X > t} is."""
    if before.kind == "operation" and before.text == "dot":
        before = before.args[1]
    is_number = before.kind == "number" and factor.kind == "bracket" and factor.text in _GROUPS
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


def _transpose(operand: Array, expr: Expr) -> Array:
    value, is_row = operand
    if value.sort.kind == "vector":
        return value, not is_row
    if value.sort == REAL and not heads.is_transpose_mark(scripts(expr)[2]):
        raise Unreadable("T may be an exponent or a transpose's mark", expr)
    return value if value.sort == REAL else node("transpose", value), False


def _bracket(reading: Reading, expr: Expr) -> Array:
    inner = expr.args[0]
    if expr.text in ("\\{ \\}", "[ ]") and inner.kind == "letter":
        raise Unreadable("these brackets may be a set, or a fractional or integer part", expr)
    if expr.text in _GROUPS and inner.kind not in ("listing", "chain", "empty"):
        return reading.array(inner)
    if expr.text in _ROUNDINGS:
        return node(_ROUNDINGS[expr.text], reading.real(inner)), False
    if expr.text == "‖ ‖":
        return _norm(reading, expr, EMPTY), False
    if expr.text == "| |":
        return _bars(reading, expr), False
    if expr.text == "⟨ ⟩" and len(items(inner)) == 2:
        left, right = alike(*map(reading.term, items(inner)))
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
        return _norm(reading, expr, EMPTY)
    if value.sort.kind == "set" and reading.strict:
        return node("size", value)
    if value.sort == REAL and in_paper and lookalikes.may_be_a_determinant(vocabulary, inner):
        raise Unreadable("these bars may be a determinant", expr)
    if value.sort == REAL and not (in_paper and lookalikes.may_be_a_size(vocabulary, inner)):
        return node("abs", value)
    return node("abs", reading.atom(expr, REAL, Unreadable("the size of a set", expr)))


def _norm(reading: Reading, bars: Expr, below: Expr) -> Node:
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


def _script(reading: Reading, expr: Expr) -> Array:
    base, below, above = expr.args
    if (found := reading.vocabulary.letter(expr)) is not None:
        if heads.operator(expr, EMPTY) == "indicator":
            return calls.indicator(reading, below), False
        if found.name == "e" and found.power and heads.is_word(expr):
            return node("exp", reading.real(above)), False
        operand, above = (indexed(reading, found), False), found.power
    elif heads.operator(expr, EMPTY) == "indicator":
        operand = calls.indicator(reading, below), False
    elif base.kind == "bracket" and base.text == "‖ ‖":
        operand = _norm(reading, base, below), False
    elif base.text == "⟨ ⟩" and heads.spelled(below) == "F":  # of matrices it is Frobenius's
        operand = reading.array(base)
    elif base.text == "at" or (base.text == "[ ]" and _are_limits(below, above)):
        return calculus.evaluated(reading, expr), False
    elif heads.label(below or above) == "plus" and base.kind == "bracket":
        operand = node("max", reading.real(base), ZERO), False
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
        operand = reading.array(_visible(base, raised=True))
    return _raised(reading, operand, above, expr) if above else operand


def _are_limits(below: Expr, above: Expr) -> bool:
    """Whether the scripts are those of [F(x)]_a^b, and not of [x]_+^2."""
    return bool(below and above) and heads.label(below) is None


def _raised(reading: Reading, operand: Array, above: Expr, expr: Expr) -> Array:
    value = operand[0]
    is_t = above.kind == "letter" and above.text == "T"
    if heads.is_transpose_mark(above) or (is_t and value.sort.kind in ARRAYS):
        return _transpose(operand, expr)
    if above.is_sign("∘") and value.op == "number":
        return value * PI / 180, False
    if value.sort.kind == "matrix":
        return _matrix_power(value, above), False
    if above.kind == "sign" or above.text in _NO_EXPONENTS:
        raise Unreadable("this superscript may be no exponent", expr)
    exponent = reading.real(above)
    return node("exp", exponent) if value is E else value**exponent, False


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


def _extreme(reading: Reading, loose: Expr) -> Node:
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


def _entries(reading: Reading, expr: Expr) -> Node:
    cells = [cell for row in expr.args for cell in row.args]
    if not expr.args or any(cell.is_sign("…") or not cell for cell in cells):
        raise Unreadable("the matrix is not given whole", expr)
    rows = [[reading.real(cell) for cell in row.args] for row in expr.args]
    if all(len(row) == 1 for row in rows):
        return node("column", *(row[0] for row in rows))
    return node("rows", *(node("column", *row) for row in rows))


def _sum_with_dots(reading: Reading, expr: Expr) -> Node:
    run = progression(expr.args[::2])
    if run is None or any(sign.text != "+" for sign in expr.args[1::2]):
        raise Unreadable("it is not clear what the dots stand for", expr)
    return binders.bound(
        reading, "sum", [run.index.text], [run.condition], run.member, reading.term
    )
