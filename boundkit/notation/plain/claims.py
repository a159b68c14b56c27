"""A whole claim in the plain notation: `conclusions for declarations, hypotheses`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from boundkit.notation.expr import Expr, name_of, scripts
from boundkit.notation.plain.syntax import cut, name_and_arguments, plain_tree, sides, split
from boundkit.notation.plain.terms import SymbolTable
from boundkit.notation.tokens import Source
from boundkit.objects.nodes import Sequent, Symbol
from boundkit.objects.sorts import REAL, TRUTH, Sort


def read_plain(
    source: Source, spans: Sequence[tuple[int, int]], arities: Mapping[str, int]
) -> Sequent:
    """The first span of the text is the claim, and each of the others has more conditions.

    `arities` has the real functions that need no declaration.
    """
    whole, *more = (plain_tree(source, *span) for span in spans)
    conclusion, conditions = cut(whole, "for")
    scope = SymbolTable()
    listed = more if conditions is None else [conditions, *more]
    stated = [item for each in listed for item in _undeclared(scope, split(each, ","))]
    for name, arity in arities.items():
        takes = tuple(REAL for _ in range(arity))
        scope.declared.setdefault((name, arity), Symbol(name, REAL, takes))
    hypotheses = [truth for item in stated for truth in scope.statements(item)]
    return Sequent(tuple(scope.statements(conclusion)), tuple(hypotheses))


def _undeclared(scope: SymbolTable, conditions: Sequence[Expr]) -> list[Expr]:
    """Declare what `x, y: vector(d)` and `x, y in R^d` name, and return the other conditions."""
    left: list[Expr] = []
    for condition in conditions:
        name, sort = cut(condition, ":")
        member = sides(condition, "in")
        if member and scripts(member[1])[0].text == "R" and ("R", 0) not in scope.declared:
            name, sort = member
        if sort is None or name.kind != "letter":
            left.append(condition)
            continue
        names = [name]
        while left and left[-1].kind == "letter":
            names.append(left.pop())
        takes, value, random = _signature(scope, sort)
        for each in names:
            unsized = tuple(argument.without_sizes() for argument in takes)
            scope.declare(each, Symbol(each.text, value, unsized, random), takes)
    return left


def _signature(scope: SymbolTable, expr: Expr) -> tuple[list[Sort], Sort, bool]:
    """The sorts of a symbol's arguments and of its value, and whether it is random."""
    if arrow := sides(expr, "->"):
        listed = arrow[0].args[0] if arrow[0].text == "( )" else arrow[0]
        more, value, random = _signature(scope, arrow[1])
        return [*map(scope.sort, split(listed, ",")), *more], value, random
    if expr.text == "mul" and expr.kind == "operation" and name_of(expr.args[0]) == "random":
        return (*_signature(scope, expr.args[1])[:2], True)
    name, inner = name_and_arguments(expr)
    if name in ("event", "random"):
        return [], TRUTH if name == "event" else REAL, True
    if name == "sequence":
        more, value, random = _signature(scope, inner) if inner else ([], REAL, False)
        return [REAL, *more], value, random
    return [], scope.sort(expr), False
