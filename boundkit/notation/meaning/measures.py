"""Integrals against a measure: ∫ f dμ, ∫_A f(x) dμ(x), μ[f] and μ(A).

A σ-finite measure is a probability measure times a weight that is never negative, so each of these
is an average. Nothing else is known of the measure.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from boundkit.notation.expr import EMPTY, Expr, name_of, scripts, unbracketed, walk
from boundkit.notation.meaning import collections
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.scripted_letters import is_capital
from boundkit.notation.meaning.vocabulary import Vocabulary, arguments, complemented
from boundkit.notation.tree import heads
from boundkit.objects.nodes import Node, Symbol, drawn_from, node, variable
from boundkit.objects.sorts import POINT, REAL

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

# After a d, these letters are measures by custom. Any other must be declared one.
CUSTOMARY = ("mu", "nu", "P", "Q", "pi", "lambda")
_FUNCTIONS = frozenset(["f", "g", "h", "u", "v", "phi", "varphi", "psi", "X", "Y", "Z"])
# Words make a measure only of one of these, so that "the measure H of risk" is none.
DECLARABLE = (*CUSTOMARY, "m", "rho", "sigma", "tau", "xi", "zeta", "eta", "gamma", "omega")
_WEIGHT = "weight_of_"


def is_weight(term: Node) -> bool:
    """Whether it is a measure's weight, which the author never wrote."""
    inner = term.args[0] if term.op == "abs" else term
    return inner.op == "symbol" and inner.symbol.name.startswith(_WEIGHT)


def is_measured(vocabulary: Vocabulary, expr: Expr) -> bool:
    """Whether it is an integral against a measure, or the measure of a set that is spelled out."""
    if expr.kind == "big" and len(expr.args) == 3:
        return name_of(measure_of(expr)) in vocabulary.measures
    if expr.kind != "call" or name_of(expr.args[0]) not in vocabulary.measures:
        return False
    inside = unbracketed(expr.args[1])
    if expr.args[1].text == "[ ]":  # μ[X] may be a set's measure, or a variable's mean
        return not is_capital(heads.stem(inside) or "")
    return _is_set(complemented(inside) or inside)


def measure_of(integral: Expr) -> Expr:
    differential = integral.args[2]
    return differential.args[0] if differential.kind == "call" else differential


def _is_set(expr: Expr) -> bool:
    return heads.holds_event(expr) or is_capital(heads.stem(expr) or "")


def constants(vocabulary: Vocabulary, statements: Sequence[Expr]) -> set[str]:
    """The letters that stand outside the integrals of a statement that has some.

    One that is integrated on its own is a function all the same, as w is in w - ∫ w dμ.
    """
    outside, functions = set[str](), set(vocabulary.functions)
    for statement in statements:
        pending = [statement] if any(is_measured(vocabulary, e) for e in walk(statement)) else []
        while pending:
            if not is_measured(vocabulary, expr := pending.pop()):
                outside.update(filter(None, [vocabulary.key(expr)]))
                pending += expr.args
            elif len(keys := {vocabulary.key(e) for e in walk(expr.args[1])} - {None}) == 1:
                functions.update(filter(None, keys))
    return {key for key in outside - functions if key.split("_")[0] not in _FUNCTIONS}


def measured(reading: Reading, expr: Expr) -> Node:
    if expr.kind == "call":
        measure, inside = expr.args[0], unbracketed(expr.args[1])
        if _is_set(complemented(inside) or inside):
            return _integral(reading, measure, EMPTY, lambda _: _indicator(reading, inside))
        return _integral(reading, measure, EMPTY, lambda _: reading.term(inside))
    head, body, differential = expr.args
    _, within, upper_limit = scripts(head)
    if upper_limit:
        raise Unreadable("an integral between limits, against a measure, is not in the notation")

    def integrand(point: Node) -> Node:
        value = reading.term(body)
        if not within:
            return value
        return node("indicator", has_point(reading, within, point)) * value

    shown = arguments(differential)[0] if differential.kind == "call" else EMPTY
    return _integral(reading, measure_of(expr), shown, integrand)


def _indicator(reading: Reading, event: Expr) -> Node:
    return node("indicator", reading.event(event))


def has_point(reading: Reading, collection: Expr, point: Node) -> Node:
    """That the point lies in the set, or meets the condition that stands for one."""
    if heads.holds_event(collection):
        return reading.event(collection)
    with reading.measuring(None):
        return collections.member(point, reading.collection(collection, point.sort))


def _integral(
    reading: Reading, measure: Expr, shown: Expr, integrand: Callable[[Node], Node]
) -> Node:
    """The integral as an average. If it shows no variable, all but its constants are functions."""
    name, letter = name_of(measure) or "", name_of(shown)
    if reading.point is not None or (shown and letter is None):
        raise Unreadable("it is not clear in which variable this integral is taken", measure)
    point = reading.new_variable(letter) if letter else variable("point")
    with reading.binding(letter, point, shown) if letter else reading.measuring((name, point)):
        value = integrand(point)
    if letter and point.symbol not in value.free and value.free:
        raise Unreadable(f"it is not clear what depends on {letter}", measure)
    if name not in reading.vocabulary.probabilities:
        weight = Symbol(f"{_WEIGHT}{name}", REAL, (reading.unsized(point.sort),))
        value = node("abs", weight(point)) * value
    return node("average", value, point, drawn_from(variable(f"law_of_{name}", POINT), point.sort))


def density(reading: Reading, derivative: Expr) -> Node | None:
    """dμ/dν in an integral against μ, or None. It is positive μ-almost everywhere."""
    above, below, _ = derivative.args
    if reading.point is None or name_of(above) != reading.measure or name_of(below) is None:
        return None
    logarithm = Symbol(f"log_density_{name_of(above)}_{name_of(below)}", REAL, (REAL,))
    return node("exp", logarithm(reading.point))
