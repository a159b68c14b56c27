"""Sorted terms in the plain notation, which reads back with the same meaning.

Arithmetic, relations and logic are infix, a variable is bound as in Python's comprehensions, and
the rest are calls: `max(norm(grad(f, x(t))) for t in 1..T)`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from boundkit.kernel.printer import show as show_scalar
from boundkit.kernel.terms import num
from boundkit.objects.binding import BINDS_OUTCOME, CONDITIONAL
from boundkit.objects.nodes import RELATIONS, Node, Sequent, Symbol, everything, subterms
from boundkit.objects.sorts import BINDER_RULES, REAL, TRUTH, Sort
from boundkit.objects.spelling import CONSTANTS, ORDERS, PROPERTIES, spelling
from boundkit.objects.tidying import (
    free_symbols,
    is_named_function,
    tidied,
    with_readable_indices,
)

# How tightly each form holds together, from `body for x in S` to a name or a call.
BINDING, APPROACH, IMPLICATION, OR, AND, RELATION, RANGE, SUM, SIGNED, PRODUCT, POWER, ATOM = range(
    12
)
LIMITED = {"sum": "range", "product": "range", "integral": "between"}  # as in sum(a(i), i, 1, n)
_CONNECTIVES = {"and": (" and ", AND), "or": (" or ", OR)}
_BESIDE_A_ZERO = ("add", "sub", "inner", "=", "!=")

Shown = tuple[str, int]


def show(term: Node) -> str:
    return Printer().within(with_readable_indices(term), BINDING)


def show_sort(sort: Sort) -> str:
    sizes = ["any" if size is None else show(size) for size in sort.sizes]
    inside = [*(sizes if any(sort.sizes) else ()), *map(show_sort, sort.parts)]
    return f"{sort.kind}({', '.join(inside)})" if inside else sort.kind


def show_sequent(sequent: Sequent) -> str:
    """The conclusions, the sort of each symbol that is no real variable, and the hypotheses."""
    sequent = tidied(sequent)
    declared = DeclaredSymbols(sequent)
    printer = Printer(declared.functions)
    runs = chains(sequent.conclusions, through_numbers=True)
    least = APPROACH if len(runs) == 1 else RELATION
    conclusion = " and ".join(printer.statement(run, least) for run in runs)
    conditions = [
        f"{', '.join(symbol.name for symbol in symbols)}: {sort}"
        for sort, symbols in declared.grouped().items()
    ]
    conditions += [printer.statement(run, APPROACH) for run in chains(sequent.hypotheses)]
    return f"{conclusion} for {', '.join(conditions)}" if conditions else conclusion


def chains(statements: Sequence[Node], *, through_numbers: bool = False) -> list[list[Node]]:
    """The statements in order, with those together that can be written as one chain."""
    runs: list[list[Node]] = []
    for statement in statements:
        if runs and _carries_on(runs[-1], statement, through_numbers):
            runs[-1].append(statement)
        else:
            runs.append([statement])
    return runs


def _carries_on(run: Sequence[Node], link: Node, through_numbers: bool) -> bool:
    last = run[-1]
    if last.op not in RELATIONS or link.op not in RELATIONS or last.args[1] is not link.args[0]:
        return False
    directions = {each.op[0] for each in (*run, link)} - {"="}
    middle = link.args[0]
    plain = middle.op != "zero" and (through_numbers or bool(middle.free))
    return plain and directions in ({"<"}, {">"}, set())


def has_random_symbol(term: Node) -> bool:
    return any(symbol.random for symbol in term.free)


class DeclaredSymbols:
    """The symbols of a tidy claim that must be declared, and the sorts that they take."""

    def __init__(self, sequent: Sequent) -> None:
        terms = (*sequent.conclusions, *sequent.hypotheses)
        parts, symbols = list(subterms(*terms)), free_symbols(terms)
        heads = {symbol.name for symbol in symbols if symbol.arguments}
        variables = {symbol.name for symbol in symbols if not symbol.arguments}
        constant = (p for p in parts if p.op in BINDS_OUTCOME and not has_random_symbol(p))
        doubtful = {*heads, *CONSTANTS, *(symbol.name for p in constant for symbol in p.free)}
        self.symbols = [s for s in symbols if s != Symbol(s.name) or s.name in doubtful]
        named = [part.args[0] for part in parts if is_named_function(part)]
        calls = [part for part in parts if part.op == "symbol" and part.args]
        self.takes = {c.symbol: [a.sort for a in c.args] for c in reversed([*named, *calls])}
        # The functions that their names alone can stand for, each with the sort of its argument.
        self.functions = {
            call.symbol: self.takes[call.symbol][0]
            for call in named
            if call.symbol.name not in variables
        }
        counted = (p for p in parts if p.op in BINDER_RULES and p.args[2].op == "range")
        indices = {binder.args[1].symbol for binder in counted}
        self.sequences = {
            call.symbol
            for call in calls
            if call.symbol.arguments == (REAL,) and call.args[0].free & indices
            if call.args[0].free <= indices | {Symbol(name) for name in variables}
        } - self.functions.keys()

    def grouped(self) -> dict[str, list[Symbol]]:
        """The symbols that have each sort."""
        groups: dict[str, list[Symbol]] = {}
        for symbol in self.symbols:
            groups.setdefault(self.sort_of(symbol), []).append(symbol)
        return groups

    def sort_of(self, symbol: Symbol) -> str:
        value, random = show_sort(symbol.sort), "random " if symbol.random else ""
        if symbol.random and symbol.sort == TRUTH:
            value, random = "event", ""
        if symbol in self.sequences:
            return f"{random}sequence" if symbol.sort == REAL else f"{random}sequence({value})"
        if not symbol.arguments:
            return random + value
        takes = ", ".join(map(show_sort, self.takes[symbol]))
        return f"{takes if len(symbol.arguments) == 1 else f'({takes})'} -> {random}{value}"


class Printer:
    """Of tidy terms. `functions` are as in `DeclaredSymbols`; with none given, any name will do."""

    def __init__(self, functions: Mapping[Symbol, Sort] | None = None) -> None:
        self.functions = functions
        self.bound: list[str] = []

    def within(self, term: Node, least: int) -> str:
        text, level = self.shown(term)
        return text if level >= least else f"({text})"

    def statement(self, run: Sequence[Node], least: int) -> str:
        """One of a list of statements. A conjunction is bracketed, so that it stays one."""
        if len(run) > 1:
            rest = (f" {link.op} {self.sides(link)[1]}" for link in run)
            return self.sides(run[0])[0] + "".join(rest)
        return self.within(run[0], ATOM if run[0].op == "and" else least)

    def sides(self, term: Node, left: int = RANGE, right: int = RANGE) -> tuple[str, str]:
        """Two operands. Beside a vector or a matrix, the zero of its sort is 0."""
        a, b = term.args
        alike = term.op in _BESIDE_A_ZERO and a.sort == b.sort and a is not b
        return (
            "0" if alike and a.op == "zero" else self.within(a, left),
            "0" if alike and b.op == "zero" else self.within(b, right),
        )

    def shown(self, term: Node) -> Shown:
        op, args = term.op, term.args
        if op == "number":
            return show_scalar(num(term.value)), ATOM
        if op == "symbol":
            return self.call(term.symbol.name, args) if args else (term.symbol.name, ATOM)
        if op in BINDER_RULES:
            return self.binder(term)
        if op in ("add", "sub", "neg", "mul", "div", "pow"):
            return self.arithmetic(term)
        if op in ORDERS or op == "limit":
            return self.approach(term) or self.call(op, args)
        if term.sort == TRUTH and (statement := self.truth(term)):
            return statement
        if term.sort.kind == "set":
            return self.collection(term)
        return self.other(term)

    def call(self, name: str, args: Sequence[Node], separator: str = ", ") -> Shown:
        return f"{name}({separator.join(self.within(arg, BINDING) for arg in args)})", ATOM

    def arithmetic(self, term: Node) -> Shown:
        op = term.op
        if op == "neg":
            return f"-{self.within(term.args[0], PRODUCT)}", SIGNED
        if op == "pow":
            return "^".join(self.sides(term, ATOM, ATOM)), POWER
        if op in ("mul", "div"):
            return ("*" if op == "mul" else "/").join(self.sides(term, PRODUCT, POWER)), PRODUCT
        return (" + " if op == "add" else " - ").join(self.sides(term, SUM, PRODUCT)), SUM

    def truth(self, term: Node) -> Shown | None:
        op, args = term.op, term.args
        if op == "=" and args[0].op == "transpose" and args[0].args[0] is args[1]:
            if args[1].is_variable:
                return f"{args[1].symbol.name} symmetric", RELATION
        if op in RELATIONS or op == "in":
            return f" {op} ".join(self.sides(term)), RELATION
        if op == "implies":
            return " => ".join(self.sides(term, OR, OR)), IMPLICATION
        if op in _CONNECTIVES and not args:
            return "true" if op == "and" else "false", ATOM
        if op in _CONNECTIVES and len(args) > 1:
            word, level = _CONNECTIVES[op]
            if op == "or":
                return word.join(self.within(arg, RELATION) for arg in args), level
            return word.join(self.statement(run, RELATION) for run in chains(args)), level
        if op in PROPERTIES and (subject := self.within(args[0], BINDING)).isidentifier():
            return f"{subject} {op}", RELATION
        return None

    def collection(self, term: Node) -> Shown:
        op, members = term.op, term.sort.parts[0]
        if op == "range":
            return "..".join(self.sides(term, SUM, SUM)), RANGE
        if op == "everything":
            return f"every({show_sort(members)})", ATOM
        inside = ", ".join(self.within(arg, APPROACH) for arg in term.args)
        if op == "drawn_from":
            return f"{op}({inside}, {show_sort(members)})", ATOM
        ends = {"closed_interval": "[]", "finite_set": "{}"}.get(op)
        return (f"{ends[0]}{inside}{ends[1]}" if ends else f"{op}({inside})"), ATOM

    def other(self, term: Node) -> Shown:
        op, args = term.op, term.args
        if op == "zero":
            return f"zero({show_sort(term.sort)})", ATOM
        if op == "identity" and (size := term.sort.sizes[0]) is not None:
            return self.call(op, [size])
        if not args:
            return op, ATOM
        if op == "inner":
            return f"inner({', '.join(self.sides(term))})", ATOM
        if op == "entry" and args[0].is_variable:
            indices = ", ".join(self.within(index, SUM) for index in args[1:])
            return f"{args[0].symbol.name}[{indices}]", ATOM
        if op in ("derivative", "gradient") and self.is_taken_in(*args):
            args = (args[0].args[0], args[1])  # diff(x^2, x)
        return self.call(spelling(op), args, " | " if op in CONDITIONAL else ", ")

    def is_taken_in(self, function: Node, point: Node) -> bool:
        own = function.op == "mapping" and function.args[1] is point
        return own and function.args[2] is everything(point.sort)

    def binder(self, term: Node) -> Shown:
        op, (body, variable, domain) = term.op, term.args
        if is_named_function(term):
            head = body.symbol
            declared = self.functions is None or self.functions.get(head) == variable.sort
            if declared and head.name not in self.bound:
                return head.name, ATOM
            variable = Symbol("y" if head.name == "x" else "x", variable.sort)()
            body = head(variable)
        name = variable.symbol.name
        if op == "such_that":
            return f"{{{name} for {self.binding(variable, term)}}}", ATOM
        if LIMITED.get(op) == domain.op:
            ends = ", ".join(self.within(end, SUM) for end in domain.args)
            return f"{op}({self.under(variable, body, SUM)}, {name}, {ends})", ATOM
        text = f"{self.under(variable, body, IMPLICATION)} for {self.binding(variable, domain)}"
        return (text, BINDING) if op == "mapping" else (f"{spelling(op)}({text})", ATOM)

    def under(self, variable: Node, body: Node, least: int) -> str:
        self.bound.append(variable.symbol.name)
        text = self.within(body, least)
        self.bound.pop()
        return text

    def binding(self, variable: Node, domain: Node, after_name: str = "") -> str:
        """`x: vector(d) in S if condition`, without the parts that say nothing; or `x > 0`."""
        condition = None
        if domain.op == "such_that" and domain.args[1] is variable:
            condition, _, domain = domain.args
        stated = domain is not everything(variable.sort)
        text = variable.symbol.name + after_name
        if variable.sort != (domain.sort.parts[0] if stated else REAL):
            text += f": {show_sort(variable.sort)}"
        if stated:
            text += f" in {self.within(domain, RANGE)}"
        if condition is None:
            return text
        written = self.under(variable, condition, IMPLICATION)
        is_bound = condition.op in RELATIONS and condition.args[0] is variable
        return written if is_bound and text == variable.symbol.name else f"{text} if {written}"

    def approach(self, term: Node) -> Shown | None:
        """`limit(f(x) as x -> 0)`, or `f(n) = O(g(n)) as n -> oo`."""
        count = 1 if term.op == "limit" else 2
        functions, (point, *uniform) = term.args[:count], term.args[count:]
        if any(f.op != "mapping" or f.args[1:] != functions[0].args[1:] for f in functions):
            return None
        _, variable, domain = functions[0].args
        moving = self.binding(variable, domain, f" -> {self.within(point, SUM)}")
        bodies = [self.under(variable, function.args[0], SUM) for function in functions]
        if term.op == "limit":
            return f"limit({bodies[0]} as {moving})", ATOM
        moving += "".join(f" uniformly in {self.within(each, SUM)}" for each in uniform)
        return f"{bodies[0]} = {ORDERS[term.op]}({bodies[1]}) as {moving}", APPROACH
