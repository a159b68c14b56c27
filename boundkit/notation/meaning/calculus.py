"""Derivatives, gradients, evaluation bars, and a named function as a whole."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from boundkit.notation.expr import EMPTY, Expr, name_of, scripts, unbracketed
from boundkit.notation.meaning import calls
from boundkit.notation.meaning.binders import bare_letters, bound, end_point
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.vocabulary import arguments
from boundkit.objects.binding import INFINITIES, at, bind
from boundkit.objects.nodes import Node, everything, node, substitute
from boundkit.objects.sorts import REAL

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

MAX_ORDER = 4


def mapping(reading: Reading, head: Expr, part: Expr = EMPTY) -> Node:
    """The function that a letter names, on the domain that was declared for it or on a part."""
    if head.kind == "mapping":  # a formula, with the range of its variable
        return bound(reading, "mapping", [head.text], head.args[1:], head.args[0], reading.term)
    key = reading.vocabulary.key(head)
    if key is None:
        raise Unreadable("this does not name a function", head)
    argument = reading.sort_of(f"{key}()#0")
    declared = part or reading.vocabulary.domains.get(key)
    domain = reading.collection(declared, argument) if declared else everything(argument)
    return bind("mapping", domain, lambda x: calls.unknown(reading, head, EMPTY, [x]))


def _of(body: Node, variable: Node) -> Node:
    """The body as a function of the variable, on its whole space."""
    return node("mapping", body, variable, everything(variable.sort))


def _as_function_of(reading: Reading, name: str, body: Expr) -> tuple[Node, Node]:
    """The body and its variable. It is refused if it has a function without its argument."""
    bare = bare_letters(body)
    if name not in body.letters or not bare.isdisjoint(reading.vocabulary.functions):
        raise Unreadable(f"it is not clear what depends on {name}", body)
    return reading.under(name, body, reading.real)


def derivative(reading: Reading, expr: Expr) -> Node:
    body, letter, order = expr.args
    name = name_of(letter)
    if name is None or not order.text.isdigit() or not 1 <= int(order.text[:2]) <= MAX_ORDER:
        raise Unreadable("this derivative is not in the notation", expr)
    value, variable = _as_function_of(reading, name, body)
    if variable.sort != REAL:
        return node("gradient", _of(value, variable), reading.term(letter))
    for _ in range(int(order.text) - 1):
        value = node("derivative", _of(value, variable), variable)
    return node("derivative", _of(value, variable), reading.real(letter))


def primed(reading: Reading, call: Expr) -> Node | None:
    """f'(x), if f is known to have a derivative; otherwise the prime may be only a mark."""
    base, below, above = scripts(call.args[0])
    order = 0
    while base.kind == "accent" and base.text == "prime":
        base, order = base.args[0], order + 1
    head = call.args[0].with_args(base, below, EMPTY) if below else base
    known = reading.vocabulary.key(head) in reading.vocabulary.differentiable
    if not (order and known) or above or len(arguments(call)) != 1:
        return None
    function = mapping(reading, head)
    for _ in range(order - 1):
        function = bind("mapping", function.args[2], partial(node, "derivative", function))
    return node("derivative", function, reading.real(arguments(call)[0]))


def gradient(reading: Reading, expr: Expr) -> Node:
    nabla, operand = expr.args
    _, below, above = scripts(nabla)
    operand = unbracketed(operand)
    of_named = reading.vocabulary.key(operand) if operand.kind == "call" else None
    if above:
        raise Unreadable("a Hessian is not in the notation", expr)
    if of_named and len(arguments(operand)) == 1 and below in (EMPTY, arguments(operand)[0]):
        function, point = mapping(reading, operand.args[0]), reading.term(arguments(operand)[0])
        point = calls.argument_of(reading, of_named, 0, point)
        return node("derivative" if point.sort == REAL else "gradient", function, point)
    candidates = [name_of(below)] if below else sorted(operand.letters & reading.vocabulary.moving)
    if len(candidates) != 1 or candidates[0] is None or of_named:
        raise Unreadable("it is not clear in which variable this gradient is taken", expr)
    value, variable = _as_function_of(reading, candidates[0], operand)
    return node("gradient", _of(value, variable), reading.bound.get(candidates[0], variable))


def evaluated(reading: Reading, expr: Expr) -> Node:
    """[F(x)]_a^b is F(b) - F(a), and F(x)|_{x=a} is F(a). An infinite end is a limit."""
    base, below, above = expr.args
    body, ends = base.args[0], [end for end in (above, below) if end]
    named = {name_of(end.args[0]) for end in ends if end.kind == "chain"}
    if any(end.kind == "chain" and (len(end.args), end.args[1].text) != (3, "=") for end in ends):
        raise Unreadable("this bar is not in the notation", expr)
    candidates = named or (body.letters & reading.vocabulary.integrated if above else set())
    if len(candidates) != 1 or (name := next(iter(candidates))) is None or not below:
        raise Unreadable("it is not clear in which variable this is evaluated", expr)
    value, variable = _as_function_of(reading, name, body)
    if variable.symbol not in value.free:
        raise Unreadable(f"it is not clear what depends on {name}", body)

    def value_at(end: Expr) -> Node:
        point = end_point(reading, end.args[2] if end.kind == "chain" else end)
        if point in INFINITIES:
            return node("limit", _of(value, variable), point)
        return substitute(value, {variable.symbol: point})

    return value_at(above) - value_at(below) if above else value_at(below)


def is_subgradient(reading: Reading, slope: Node, differential: Expr) -> Node:
    """That the slope lies in ∂f(x): its line through f(x) is nowhere above f."""
    head, value = differential.args
    if head.kind == "script" or value.kind != "call" or len(arguments(value)) != 1:
        raise Unreadable("this set is not in the notation", differential)
    function, x = mapping(reading, value.args[0]), reading.term(arguments(value)[0])

    def lies_below(y: Node) -> Node:
        rise = slope * (y - x) if x.sort == REAL else node("inner", slope, y - x)
        return node(">=", at(function, y), at(function, x) + rise)

    return bind("forall", function.args[2], lies_below)
