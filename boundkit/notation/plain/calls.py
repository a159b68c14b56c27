"""A call in the plain notation: of a declared symbol, or of an operation by either of its names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boundkit.kernel.terms import var
from boundkit.notation.expr import Expr
from boundkit.notation.functions import FUNCTIONS, NAMES
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.products import alike
from boundkit.notation.plain import binders
from boundkit.notation.plain.syntax import split
from boundkit.objects.binding import BINDS_OUTCOME
from boundkit.objects.lemmas import from_kernel
from boundkit.objects.nodes import Node, drawn_from, everything, identity, node, zero
from boundkit.objects.printer import has_random_symbol
from boundkit.objects.sorts import BINDER_RULES, RULES
from boundkit.objects.spelling import SHORT_NAMES, spelling

if TYPE_CHECKING:
    from boundkit.notation.plain.terms import SymbolTable

_BINDERS = {name: op for op in BINDER_RULES for name in (op, spelling(op))}
_GIVEN = {"E": "expectation_given", "P": "probability_given"}
_OPERATIONS = {
    **{name: op for op, name in SHORT_NAMES.items() if op not in (*BINDER_RULES, *_GIVEN.values())},
    **{op: op for op in (*RULES, "column", "rows", "symmetric") if op != "range"},
    "tr": "trace",
}


def call(scope: SymbolTable, expr: Expr) -> Node:
    """The call as a term.

    The expectation of a letter that was never declared is refused: it is more likely a slip than
    that of a constant.
    """
    made = _call(scope, expr)
    if made.op in BINDS_OUTCOME and not has_random_symbol(made):
        names = {symbol.name for symbol in made.free if not symbol.arguments} - scope.bound.keys()
        if undeclared := sorted(name for name in names if (name, 0) not in scope.declared):
            cause = f"nothing here is random; declare it, as in `for {undeclared[0]}: random real`"
            raise Unreadable(cause, expr)
    return made


def _call(scope: SymbolTable, expr: Expr) -> Node:
    head, bracket = expr.args
    if bracket.kind != "bracket":
        raise Unreadable("expected an operator between these", expr)
    name, inner = head.text, bracket.args[0]
    given = split(inner, ",") if inner else []
    if bracket.text == "[ ]":
        if name not in _GIVEN or (name, 0) in scope.declared or name in scope.bound:
            return node("entry", scope.term(head), *map(scope.term, given))
    elif (name, len(given)) in scope.declared and given:
        return scope.declared[name, len(given)](*map(scope.term, given))
    if name in _BINDERS and len(given) == 1 and len(split(inner, "for")) > 1:
        return binders.bound(scope, _BINDERS[name], inner)
    if name in ("sum", "product", "integral"):
        return binders.between_limits(scope, name, given, expr)
    if name == "limit" and len(given) == 1:
        return binders.limit(scope, inner)
    if name in _GIVEN and len(parts := split(inner, "|")) == 2:
        return node(_GIVEN[name], *map(scope.term, parts))
    return _with_a_sort(scope, name, given) or _built_in(scope, head, given)


def _with_a_sort(scope: SymbolTable, name: str, given: Sequence[Expr]) -> Node | None:
    """A call that takes a sort or a size, such as zero(vector(d)); otherwise None."""
    if name == "identity" and len(given) == 1:
        return identity(scope.size(given[0]))
    if name in ("zero", "every") and len(given) == 1:
        return (zero if name == "zero" else everything)(scope.sort(given[0]))
    if name == "drawn_from" and len(given) == 2:
        return drawn_from(scope.term(given[0]), scope.sort(given[1]))
    return None


def _built_in(scope: SymbolTable, head: Expr, given: Sequence[Expr]) -> Node:
    name, args = head.text, [scope.term(each) for each in given]
    if name in _OPERATIONS:
        return operation(_OPERATIONS[name], args)
    function = FUNCTIONS.get(NAMES.get(name, name))
    if function and function.arity == len(args):
        values = {f"x{place}": arg for place, arg in enumerate(args)}
        return from_kernel(function.build(*map(var, values)), values)
    advice = f"declare it, as in `for {name}: real -> real`, or write {name}*(...) for a product"
    raise Unreadable(f"unknown function {name}; {advice}", head)


def operation(op: str, args: Sequence[Node]) -> Node:
    """The operation, or the one that shares its name and takes such arguments."""
    if op == "symmetric" and len(args) == 1:
        return node("=", node("transpose", *args), *args)
    if op in ("min", "max") and len(args) > 2:
        return node(op, operation(op, args[:-1]), args[-1])
    if op == "inner" and len(args) == 2:
        return node(op, *alike(*args))
    if op in ("derivative", "gradient") and len(args) == 2 and args[0].sort.kind != "function":
        body, point = args  # diff(x^2, x)
        return node(op, node("mapping", body, point, everything(point.sort)), point)
    other = {("norm", 2): "p_norm", ("independent", 1): "independent_family"}
    return node(other.get((op, len(args)), op), *args)
