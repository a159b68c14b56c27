"""What binds a variable in the plain notation: `for`, `as`, and the limits of a sum."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boundkit.notation.expr import Expr, bounded_side, spanning
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.plain.syntax import cut, name_and_arguments, sides, split
from boundkit.objects.nodes import RELATIONS, Node, everything, node, variable
from boundkit.objects.printer import LIMITED
from boundkit.objects.sorts import REAL, IllSorted
from boundkit.objects.spelling import ORDERS

if TYPE_CHECKING:
    from boundkit.notation.plain.terms import SymbolTable

_ORDER_OF = {name: op for op, name in ORDERS.items()}


def _binding(scope: SymbolTable, expr: Expr) -> tuple[Node, Node]:
    """The variable and its domain, from `x: sort in S if condition` or from `x > 0`."""
    stated, condition = cut(expr, "if")
    name, sort = cut(stated, ":")
    within = None
    if member := sides(name if sort is None else sort, "in"):
        if sort is None:
            name = member[0]
        else:
            sort = member[0]
        within = scope.term(member[1])
        if within.sort.kind != "set":
            raise IllSorted(f"expected a set, not a {within.sort.kind}")
    elif name.kind == "chain" and name.args[1].text in RELATIONS and condition is None:
        name, condition = bounded_side(name), name
    if name.kind != "letter":
        raise Unreadable("expected a variable and its range, as in `i in 1..n` or `x > 0`", expr)
    default = within.sort.parts[0] if within else REAL
    x = variable(name.text, default if sort is None else scope.sort(sort))
    domain = within or everything(x.sort)
    if condition is None:
        return x, domain
    with scope.binding(x):
        return x, node("such_that", scope.term(condition), x, domain)


def _over(scope: SymbolTable, op: str, body: Expr, x: Node, domain: Node) -> Node:
    with scope.binding(x):
        return node(op, scope.term(body), x, domain)


def bound(scope: SymbolTable, op: str, expr: Expr) -> Node:
    """`body for binding`."""
    body, binding = split(expr, "for", most=1)
    return _over(scope, op, body, *_binding(scope, binding))


def comprehension(scope: SymbolTable, expr: Expr) -> Node:
    """The set `{x for x > 0}`."""
    member, binding = split(expr, "for", most=1)
    x, domain = _binding(scope, binding)
    if member.kind != "letter" or member.text != x.symbol.name:
        raise Unreadable("a set lists its own variable, as in {x for x > 0}", member)
    return domain


def between_limits(scope: SymbolTable, op: str, given: Sequence[Expr], whole: Expr) -> Node:
    if len(given) != 4 or given[1].kind != "letter":
        raise Unreadable(f"expected {op}(term, index, low, high), or {op}(term for i in S)", whole)
    body, index, *ends = given
    return _over(scope, op, body, variable(index.text), node(LIMITED[op], *map(scope.term, ends)))


def _approach(scope: SymbolTable, expr: Expr) -> tuple[Node, Node, Node]:
    """The variable, its domain and the point, from `x -> 0 in S if condition`."""
    first, *rest = expr.args if expr.kind == "listing" else (expr,)
    if first.kind != "chain" or first.args[1].text != "->":
        raise Unreadable("expected what tends to what, as in `as n -> oo`", expr)
    name, _, point, *within = first.args
    member = spanning("chain", "", [name, *within]) if within else name
    x, domain = _binding(scope, spanning("listing", "", [member, *rest]) if rest else member)
    return x, domain, scope.term(point)


def limit(scope: SymbolTable, expr: Expr) -> Node:
    body, moving = cut(expr, "as")
    x, domain, point = _approach(scope, expr if moving is None else moving)
    return node("limit", _over(scope, "mapping", body, x, domain), point)


def order_of_growth(scope: SymbolTable, expr: Expr) -> Node:
    """`f = O(g) as n -> oo uniformly in d`; the right side may be `h + O(g)`."""
    relation, rest = split(expr, "as", most=1)
    moving, *uniform = split(rest, "uniformly")
    left, right = sides(relation, "=") or (relation, relation)
    if right.kind == "operation" and right.text == "add":
        left, right = spanning("operation", "sub", [left, right.args[0]]), right.args[1]
    name, size = name_and_arguments(right)
    if name not in _ORDER_OF or not size:
        raise Unreadable("`as` follows a statement such as f(n) = O(g(n))", relation)
    x, domain, point = _approach(scope, moving)
    functions = (_over(scope, "mapping", body, x, domain) for body in (left, size))
    return node(_ORDER_OF[name], *functions, point, *map(scope.term, uniform))
