"""Sorted terms in the plain notation: infix arithmetic and relations, and calls for the rest."""

from __future__ import annotations

from boundkit.kernel.printer import show as show_scalar
from boundkit.kernel.terms import num
from boundkit.objects.nodes import RELATIONS, Node, Sequent, Symbol, subterms
from boundkit.objects.sorts import BINDER_RULES, REAL, Sort

_INFIX = {"add": (" + ", 1), "sub": (" - ", 1), "mul": ("*", 2), "div": ("/", 2)}
_NEGATION, _POWER, _ATOM = 3, 4, 5


def show(term: Node) -> str:
    return _shown(term)[0]


def show_sort(sort: Sort) -> str:
    inside = [*("any" if s is None else show(s) for s in sort.sizes), *map(show_sort, sort.parts)]
    return f"{sort.kind}({', '.join(inside)})" if inside else sort.kind


def show_sequent(sequent: Sequent) -> str:
    """The conclusions, the sort of each symbol that is no real variable, and the hypotheses."""
    terms = subterms(*sequent.conclusions, *sequent.hypotheses)
    symbols = dict.fromkeys(t.symbol for t in terms if t.op == "symbol")
    declared = [_declaration(s) for s in symbols if s in sequent.free and s != Symbol(s.name)]
    conditions = [*declared, *map(show, sequent.hypotheses)]
    conclusion = " and ".join(map(show, sequent.conclusions))
    return f"{conclusion} for {', '.join(conditions)}" if conditions else conclusion


def _declaration(symbol: Symbol) -> str:
    arguments = f"({', '.join(map(show_sort, symbol.arguments))})" if symbol.arguments else ""
    return f"{symbol.name}{arguments}: {'random ' if symbol.random else ''}{show_sort(symbol.sort)}"


def _within(term: Node, level: int) -> str:
    text, binding = _shown(term)
    return text if binding >= level else f"({text})"


def _shown(term: Node) -> tuple[str, int]:
    """The text, and how tightly it binds."""
    op, args = term.op, term.args
    if op == "number":
        text = show_scalar(num(term.value))
        return text, 2 if "/" in text else _NEGATION if term.value < 0 else _ATOM
    if op in RELATIONS:
        return f"{_within(args[0], 1)} {op} {_within(args[1], 1)}", 0
    if op in _INFIX:
        sign, level = _INFIX[op]
        return f"{_within(args[0], level)}{sign}{_within(args[1], level + 1)}", level
    if op == "neg":
        return f"-{_within(args[0], _NEGATION)}", _NEGATION
    if op == "pow":
        return f"{_within(args[0], _ATOM)}^{_within(args[1], _POWER)}", _POWER
    parts = [show(a) for a in args]
    if op in BINDER_RULES and args[1].sort != REAL:
        parts[1] = _declaration(args[1].symbol)
    if op in ("zero", "identity"):
        parts.append(show_sort(term.sort))
    if op in ("everything", "drawn_from"):
        parts.append(show_sort(term.sort.parts[0]))
    name = term.symbol.name if op == "symbol" else op
    bare = not parts and op in ("symbol", "pi", "e", "oo")
    return (name if bare else f"{name}({', '.join(parts)})"), _ATOM
