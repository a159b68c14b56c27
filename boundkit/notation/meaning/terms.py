"""Numbers and letters, and which module reads each other kind of tree."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from boundkit.notation.expr import EMPTY, Expr, name_of
from boundkit.notation.meaning import (
    binders,
    brackets,
    calculus,
    calls,
    measures,
    powers,
    products,
)
from boundkit.notation.meaning.faults import Meaningless, Unreadable
from boundkit.notation.meaning.odd_roots import root
from boundkit.notation.meaning.patterns import progression
from boundkit.notation.meaning.scripted_letters import Letter
from boundkit.notation.sizes import MAX_DIGITS, has_too_many_digits
from boundkit.objects.nodes import PI, ZERO, E, Node, identity, node, number, variable
from boundkit.objects.sorts import POINT

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

# Some constant, terms of higher or lower order, a conjugate, and the infinite cardinals.
_NO_ONE_NUMBER = ("const", "constant", "hot", "lot", "cc", "hc", "aleph", "beth")


def array(reading: Reading, expr: Expr) -> products.Array:
    """Any term, and whether it is a row."""
    kind = expr.kind
    if kind == "operation":
        return products.arithmetic(reading, expr)
    if kind == "bracket":
        return brackets.bracket(reading, expr)
    if kind == "frac":
        above, is_row = reading.array(expr.args[0])
        return above / reading.real(expr.args[1]), is_row
    if kind == "script":
        return powers.script(reading, expr)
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
        if not reading.strict and expr.args[0].text == "neg":
            raise Unreadable("a binomial coefficient of a negative number is not in the notation")
        return node("binomial", *map(reading.real, expr.args))
    if kind == "postfix" and expr.text != "at":
        operand = reading.real(expr.args[0])
        return node("factorial", operand) if expr.text == "!" else operand / 100
    if kind == "accent" and expr.text == "bold" and expr.args[0].text == "0":
        return ZERO
    if kind == "loose" and {sign.text for sign in expr.args[1::2]} in ({"∧"}, {"∨"}):
        return products.extreme(reading, expr)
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
    if key == "nabla":
        raise Meaningless("this ∇ is an operator, and no factor")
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
