"""A tree of the plain notation as a sorted term. Every symbol but a real variable is declared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from boundkit.notation.expr import Expr, scripts
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.meaning.products import alike
from boundkit.notation.meaning.terms import number_of
from boundkit.notation.plain import binders, calls
from boundkit.notation.plain.syntax import name_and_arguments, split
from boundkit.objects import sorts
from boundkit.objects.binding import bind
from boundkit.objects.nodes import (
    FALSE,
    OO,
    PI,
    RELATIONS,
    TRUE,
    E,
    Node,
    Symbol,
    everything,
    identity,
    node,
    variable,
)
from boundkit.objects.sorts import POINT, REAL, TRUTH, IllSorted, Sort
from boundkit.objects.spelling import PROPERTIES

_CONSTANTS = {"e": E, "pi": PI, "inf": OO, "true": TRUE, "false": FALSE, "identity": identity()}
_OPERATIONS = {"add": "add", "sub": "sub", "neg": "neg", "mul": "mul", "dot": "mul", "div": "div"}
_SIMPLE_SORTS = {"real": REAL, "R": REAL, "truth": TRUTH, "point": POINT}
_SORTS = "real, vector(d), matrix(m, n), sequence, event, random real or vector(d) -> real"
_UNDECLARED = "; a name is a real number unless it is declared, as in `for x: vector(d)`"


class SymbolTable:
    def __init__(self) -> None:
        self.declared: dict[tuple[str, int], Symbol] = {}  # by name, and number of arguments
        self.domains: dict[str, Sort] = {}  # of the functions of one argument
        self.bound: dict[str, Node] = {}

    def declare(self, name: Expr, symbol: Symbol, takes: Sequence[Sort]) -> None:
        if self.declared.setdefault((symbol.name, len(takes)), symbol) != symbol:
            raise Unreadable(f"{symbol.name} is declared twice", name)
        if len(takes) == 1:
            self.domains[symbol.name] = takes[0]

    @contextmanager
    def binding(self, bound: Node) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, bound.symbol.name: bound}
        try:
            yield
        finally:
            self.bound = outer

    def sort(self, expr: Expr) -> Sort:
        base, _, above = scripts(expr)
        if base.text == "R" and above:  # R^d, or R^(m*n)
            sizes = [*map(self.size, above.args if above.text == "dot" else [above])]
            return sorts.vector(*sizes) if len(sizes) == 1 else sorts.matrix(*sizes)
        name, inner = name_and_arguments(expr)
        given = split(inner, ",") if inner else []
        if name in _SIMPLE_SORTS and not given:
            return _SIMPLE_SORTS[name]
        if name == "vector" and len(given) <= 1:
            return sorts.vector(*map(self.size, given))
        if name == "matrix" and len(given) in (0, 2):
            return sorts.matrix(*map(self.size, given))
        if name == "set" and len(given) <= 1:
            return sorts.set_of(self.sort(inner) if given else REAL)
        if name == "function" and len(given) == 2:
            return sorts.function(*map(self.sort, given))
        raise Unreadable(f"expected a sort, such as {_SORTS}", expr)

    def size(self, expr: Expr) -> Node | None:
        """A dimension is no bound variable, nor anything declared."""
        if expr.text == "any":
            return None
        if (size := SymbolTable().term(expr)).sort != REAL:
            raise Unreadable("a dimension is a number", expr)
        return size

    def statements(self, expr: Expr) -> list[Node]:
        """The links of each chain, in a list whose members are joined by `and`."""
        has_looser_word = len(split(expr, "for", "as", "then", "or")) > 1
        found: list[Node] = []
        for part in [expr] if has_looser_word else split(expr, "and"):
            truths = self.links(part) if part.kind == "chain" else [self.term(part)]
            if truths[0].sort != TRUTH:
                raise Unreadable("this is not a relation: it has none of < <= > >= = !=", part)
            found += truths
        return found

    def links(self, chain: Expr) -> list[Node]:
        terms = [self.term(side) for side in chain.args[::2]]
        links = []
        for left, sign, right in zip(terms, chain.args[1::2], terms[1:], strict=False):
            if sign.text not in (*RELATIONS, "in"):
                raise Unreadable(f"{sign.text} is not a relation that can be checked", sign)
            with _placing(chain):
                links.append(node(sign.text, *alike(left, right)))
        return links

    def term(self, expr: Expr) -> Node:
        try:
            return self._term(expr)
        except IllSorted as fault:
            raise _ill_sorted(fault, expr) from None

    def _term(self, expr: Expr) -> Node:
        kind, args = expr.kind, expr.args
        if kind == "number":
            return number_of(expr)
        if kind == "letter":
            return self.letter(expr.text)
        if expr.is_sign("∞"):
            return OO
        if kind == "operation" and expr.text in _OPERATIONS:
            return self.operation(expr)
        if kind == "script" and not args[1]:
            return self.term(args[0]) ** self.term(args[2])
        if kind == "postfix":
            return node("factorial", self.term(args[0]))
        if kind == "call":
            return calls.call(self, expr)
        if kind == "bracket":
            return self.bracket(expr)
        if kind == "loose" and len(args) == 3:
            return node("range", self.term(args[0]), self.term(args[2]))
        if kind == "chain":
            links = self.links(expr)
            return links[0] if len(links) == 1 else node("and", *links)
        if kind == "listing":
            return self.listing(expr)
        raise Unreadable("this is not in the notation" if expr else "a term is missing", expr)

    def letter(self, name: str) -> Node:
        if name in self.bound:
            return self.bound[name]
        if (name, 0) in self.declared:
            return self.declared[name, 0]()
        if name in self.domains:
            return bind("mapping", everything(self.domains[name]), self.declared[name, 1])
        return _CONSTANTS.get(name) or variable(name)

    def operation(self, expr: Expr) -> Node:
        op, last = expr.text, expr.args[-1]
        if op == "mul" and last.kind == "letter" and last.text in (*PROPERTIES, "symmetric"):
            return calls.operation(last.text, [self.term(expr.args[0])])
        if op == "mul" and not _is_evident_product(*expr.args):
            raise Unreadable("if this is a product, write it with *", expr)
        operands = [self.term(arg) for arg in expr.args]
        return node(_OPERATIONS[op], *(alike(*operands) if op in ("add", "sub") else operands))

    def bracket(self, expr: Expr) -> Node:
        inner = expr.args[0] or Expr("empty", "", (), expr.start, expr.end)
        if expr.text == "\\{ \\}" and len(split(inner, "for")) > 1:
            return binders.comprehension(self, inner)
        members = [self.term(member) for member in split(inner, ",")]
        if expr.text == "\\{ \\}":
            return node("finite_set", *members)
        if expr.text == "[ ]" and len(members) == 2:
            return node("closed_interval", *members)
        if len(members) == 1 and expr.text in ("( )", "| |", "‖ ‖"):
            op = {"| |": "abs", "‖ ‖": "norm"}.get(expr.text)
            return node(op, *members) if op else members[0]
        raise Unreadable("write a range as [a, b], 1..n, or with < and <=", expr)

    def listing(self, expr: Expr) -> Node:
        """Words bind in this order, from the loosest: for, as, =>, or, and."""
        if len(split(expr, "for")) > 1:
            return binders.bound(self, "mapping", expr)
        if len(split(expr, "as")) > 1:
            return binders.order_of_growth(self, expr)
        for word, op in (("then", "implies"), ("or", "or")):
            if len(parts := split(expr, word)) > 1:
                return node(op, *map(self.term, parts))
        if len(split(expr, "and")) > 1:
            return node("and", *self.statements(expr))
        raise Unreadable(
            f"expected an operator or a relation, not {expr.args[1].text}", expr.args[1]
        )


def _is_evident_product(left: Expr, right: Expr) -> bool:
    """Whether it is such as 2x or (a + b)(a - b). Names side by side are more likely words."""
    before = left.args[-1] if left.kind == "operation" else left
    after = scripts(right)[0]
    is_word = after.kind == "letter" and len(after.text) > 1
    return scripts(before)[0].kind in ("number", "bracket", "call") and not is_word


def _ill_sorted(fault: IllSorted, expr: Expr) -> Unreadable:
    cause = str(fault)
    of_a_real = "not a real" in cause or "a real and" in cause
    return Unreadable(cause + _UNDECLARED if of_a_real else cause, expr)


@contextmanager
def _placing(expr: Expr) -> Iterator[None]:
    try:
        yield
    except IllSorted as fault:
        raise _ill_sorted(fault, expr) from None
