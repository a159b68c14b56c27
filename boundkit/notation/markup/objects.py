"""The MathML of claims about vectors, sums, expectations and functions."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from boundkit.notation.markup.terms import (
    ATOM,
    BINDER,
    POWER,
    PRODUCT,
    STATEMENT,
    SUM,
    THIN,
    Shown,
    Typesetter,
    applied,
    fenced,
    letter,
    number,
    operator,
    row,
)
from boundkit.objects.binding import CONDITIONAL
from boundkit.objects.nodes import RELATIONS, Node, Sequent, Symbol, everything
from boundkit.objects.printer import LIMITED, DeclaredSymbols, chains, show_sort
from boundkit.objects.sorts import BINDER_RULES, REAL, TRUTH, Sort
from boundkit.objects.spelling import ORDERS, PROPERTIES, spelling
from boundkit.objects.tidying import is_named_function, tidied

_INFIX = {"in": "∈", "subset": "⊆", "implies": "⇒", "and": "∧", "or": "∨"}
_BIG_SIGNS = {"sum": "∑", "product": "∏", "integral": "∫", "forall": "∀", "exists": "∃"}
_RAISED = {"transpose": "<mo>⊤</mo>", "inverse": "<mrow><mo>−</mo><mn>1</mn></mrow>"}
_HEADS = {"E": ("𝔼", "[]"), "P": ("ℙ", "()"), "indicator": ("𝟙", "{}"), "trace": ("tr", "()")}
_FENCES = {"inner": "⟨⟩", "closed_interval": "[]", "finite_set": "{}", "size": "||"}
_NORMS = ("norm", "p_norm", "frobenius")
_MEMBERSHIPS = {"integer": "<mo>∈</mo><mi>ℤ</mi>"}
_MEMBERSHIPS |= {"semidefinite": "<mo>⪰</mo><mn>0</mn>", "definite": "<mo>≻</mo><mn>0</mn>"}


def sequent_parts(sequent: Sequent) -> tuple[list[str], list[str]]:
    """The conclusion, in pieces between which a line may break, and each condition."""
    sequent = tidied(sequent)
    declared = DeclaredSymbols(sequent)
    setter = _ObjectTypesetter(declared)
    pieces: list[str] = []
    for run in chains(sequent.conclusions, through_numbers=True):
        first, *later = setter.chain(run)
        pieces += [_words("and") + first if pieces else first, *later]
    conditions = [setter.declaration(symbols) for symbols in declared.grouped().values()]
    return pieces, conditions + ["".join(setter.chain(run)) for run in chains(sequent.hypotheses)]


def _words(text: str) -> str:
    return f"<mtext>\u00a0{escape(text)}\u00a0</mtext>"


def _share_their_variable(first: Node, second: Node) -> bool:
    """Whether both are functions of one variable, on one domain."""
    return first.op == second.op == "mapping" and first.args[1:] == second.args[1:]


class _ObjectTypesetter(Typesetter[Node]):
    def __init__(self, declared: DeclaredSymbols) -> None:
        self.declared = declared

    def chain(self, run: Sequence[Node]) -> list[str]:
        if run[0].op not in RELATIONS:
            return [self.show(run[0])[0]]
        later = (operator(link.op) + self.within(link.args[1], SUM) for link in run)
        return [self.within(run[0].args[0], SUM), *later]

    def declaration(self, symbols: Sequence[Symbol]) -> str:
        first = symbols[0]
        names = "<mo>,</mo>".join(letter(symbol.name) for symbol in symbols)
        random = _words("random") if first.random and first.sort != TRUTH else ""
        value = _words("event") if first.random and not random else self.space(first.sort)
        if first in self.declared.sequences:
            return row(names, "<mo>:</mo>", random, _words("sequence in"), value)
        if not first.arguments:
            return row(names, "<mo>∈</mo>" if first.sort.linear else "<mo>:</mo>", value, random)
        takes = "<mo>×</mo>".join(map(self.space, self.declared.takes[first]))
        return row(names, "<mo>:</mo>", takes, "<mo>→</mo>", value, random)

    def space(self, sort: Sort) -> str:
        sizes = [self.within(size, ATOM) for size in sort.sizes if size is not None]
        if sort == REAL:
            return "<mi>ℝ</mi>"
        if not sizes or len(sizes) < len(sort.sizes):
            return _words(show_sort(sort))
        return f"<msup><mi>ℝ</mi>{row('<mo>×</mo>'.join(sizes))}</msup>"

    def show(self, term: Node) -> Shown:
        op, args = term.op, term.args
        if op == "number":
            return number(str(term))
        if op == "symbol":
            return self.symbol(term)
        if op in BINDER_RULES:
            return self.binder(term)
        if term.sort == TRUTH:
            return self.truth(term)
        return (
            self.algebra(term) or self.analysis(term) or self.named(op, args) or super().show(term)
        )

    def all_of(self, terms: Sequence[Node]) -> list[str]:
        return [self.show(term)[0] for term in terms]

    def symbol(self, term: Node) -> Shown:
        head, arguments = letter(term.symbol.name), self.all_of(term.args)
        if term.symbol in self.declared.sequences:
            return f"<msub>{head}{arguments[0]}</msub>", ATOM
        return applied(head, arguments) if arguments else (head, ATOM)

    def truth(self, term: Node) -> Shown:
        op, args = term.op, term.args
        if op in RELATIONS:
            return row(*self.chain([term])), STATEMENT
        if op in _INFIX and len(args) > 1:
            runs = chains(args) if op == "and" else [[arg] for arg in args]
            parts = [
                row(*self.chain(run)) if run[0].op in RELATIONS else self.within(run[0], SUM)
                for run in runs
            ]
            return row(operator(_INFIX[op]).join(parts)), STATEMENT
        if op == "not":
            return row("<mo>¬</mo>", self.within(args[0], ATOM)), POWER
        if op in PROPERTIES:
            said = _MEMBERSHIPS.get(op) or _words(op.replace("_", " "))
            return row(self.within(args[0], SUM), said), STATEMENT
        if op in ORDERS and _share_their_variable(args[0], args[1]):
            return self.order_of_growth(term)
        if not args:
            return _words(str(term)), ATOM
        return applied(f"<mi>{spelling(op)}</mi>", self.all_of(args))

    def order_of_growth(self, term: Node) -> Shown:
        """f = O(g) as x → a, uniformly in some letters."""
        function, size, point, *letters = term.args
        order = applied(letter(ORDERS[term.op]), self.all_of(size.args[:1]))[0]
        uniform = "".join(_words("uniformly in") + each for each in self.all_of(letters))
        tends = _words("as") + self.approach(function, point) + uniform
        return row(self.within(function.args[0], SUM), "<mo>=</mo>", order, tends), STATEMENT

    def algebra(self, term: Node) -> Shown | None:
        op, args = term.op, term.args
        if op in ("zero", "identity"):
            return "<mn>0</mn>" if op == "zero" else "<mi>𝐈</mi>", ATOM
        if op in _RAISED:
            return f"<msup>{self.within(args[0], ATOM)}{_RAISED[op]}</msup>", POWER
        if op == "outer":
            turned = f"<msup>{self.within(args[1], ATOM)}{_RAISED['transpose']}</msup>"
            return row(self.within(args[0], POWER), turned), PRODUCT
        if op in _NORMS:
            bars, below = fenced(self.show(args[0])[0], "‖‖"), self.all_of(args[1:])
            below += ["<mi>F</mi>"] if op == "frobenius" else []
            return f"<msub>{bars}{below[0]}</msub>" if below else bars, ATOM
        if op == "entry":
            return applied(self.within(args[0], ATOM), self.all_of(args[1:]), "[]")
        if op in _FENCES:
            return fenced("<mo>,</mo>".join(self.all_of(args)), _FENCES[op]), ATOM
        return None

    def analysis(self, term: Node) -> Shown | None:
        op, args = term.op, term.args
        if op == "range":
            return fenced("<mo>,</mo><mo>…</mo><mo>,</mo>".join(self.all_of(args)), "{}"), ATOM
        if op == "everything":
            return self.space(term.sort.parts[0]), ATOM
        if op == "limit" and args[0].op == "mapping":
            sign = f"<munder><mo>lim</mo>{self.approach(*args)}</munder>"
            return row(sign, self.within(args[0].args[0], BINDER)), BINDER
        if op not in ("gradient", "derivative"):
            return None
        function, point = args
        at_its_variable = function.op == "mapping" and function.args[1] is point
        if at_its_variable and not is_named_function(function):
            x = self.show(point)[0]
            fraction = f"<mfrac><mi>d</mi>{row('<mi>d</mi>', x)}</mfrac>"
            sign = f"<msub><mo>∇</mo>{x}</msub>" if op == "gradient" else fraction
            return row(sign, fenced(self.show(function.args[0])[0])), POWER
        name = self.within(function, ATOM)
        head = row("<mo>∇</mo>", name) if op == "gradient" else f"<msup>{name}<mo>′</mo></msup>"
        return applied(head, self.all_of([point]))

    def named(self, op: str, args: Sequence[Node]) -> Shown | None:
        if spelling(op) not in _HEADS and op not in ("variance", "covariance"):
            return None
        head, fences = _HEADS.get(spelling(op), (spelling(op), "()"))
        inside = self.all_of(args)
        given = ["<mo>∣</mo>".join(inside)] if op in CONDITIONAL else inside
        return applied(f"<mi>{head}</mi>", given, fences)

    def approach(self, function: Node, point: Node) -> str:
        _, x, domain = function.args
        within = "" if domain is everything(REAL) else "<mo>,</mo>" + self.ranging(x, domain)
        return row(self.show(x)[0], "<mo>→</mo>", self.show(point)[0], within)

    def ranging(self, x: Node, domain: Node) -> str:
        """`x ∈ S`, with any condition; that x is real goes without saying beside one."""
        if domain.op != "such_that" or domain.args[1] is not x:
            return row(self.show(x)[0], "<mo>∈</mo>", self.show(domain)[0])
        condition, _, wider = domain.args
        stated = self.show(condition)[0]
        if wider is everything(REAL) and condition.op in RELATIONS and condition.args[0] is x:
            return stated
        return row(self.ranging(x, wider), "<mo>:</mo>", stated)

    def binder(self, term: Node) -> Shown:
        op, (body, x, domain) = term.op, term.args
        if is_named_function(term):
            return letter(body.symbol.name), ATOM
        if LIMITED.get(op) == domain.op:
            return self.between_limits(op, body, x, *domain.args)
        if op == "such_that":
            condition = row(self.ranging(x, domain), "<mo>:</mo>", self.show(body)[0])
            return fenced(condition, "{}"), ATOM
        ranging = self.ranging(x, domain)
        if op == "mapping":
            return row(fenced(ranging), "<mo>↦</mo>", self.within(body, SUM)), STATEMENT
        sign = f"<mo>{_BIG_SIGNS.get(op, spelling(op))}</mo>"
        if term.sort == TRUTH:
            return row(sign, ranging, "<mo>:</mo>", THIN, self.show(body)[0]), STATEMENT
        return row(f"<munder>{sign}{ranging}</munder>", self.within(body, BINDER)), BINDER
