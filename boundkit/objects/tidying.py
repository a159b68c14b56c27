"""A term with names fit to print: none that is reserved, and no two things with one name.

The meaning is unchanged. What the printer writes of a tidy term reads back as that very term.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from boundkit.kernel.printer import show as show_scalar
from boundkit.kernel.terms import num
from boundkit.objects.binding import is_reserved, renamed
from boundkit.objects.nodes import (
    FALSE,
    TRUE,
    Node,
    Sequent,
    Symbol,
    node,
    number,
    rebuilt,
    resorted,
    subterms,
)
from boundkit.objects.sorts import BINDER_RULES, Sort
from boundkit.objects.spelling import CONSTANTS, KEYWORDS, ORDERS, spelling

STATES_ITS_SORT = ("zero", "identity", "everything", "drawn_from")
_INDICES, _OTHERS = "ijklmn", "xyzuvw"


def tidied(sequent: Sequent) -> Sequent:
    terms = (*sequent.conclusions, *sequent.hypotheses)
    tidy = _Tidying(terms, _free_symbols_renamed(terms))
    return Sequent(
        tuple(map(tidy.term, sequent.conclusions)), tuple(map(tidy.term, sequent.hypotheses))
    )


def with_readable_indices(term: Node) -> Node:
    """As `tidied`, but the free symbols keep their names, which other terms may share."""
    return _Tidying([term], {}).term(term)


def is_named_function(term: Node) -> bool:
    """Whether it is x -> f(x), wherever f has a value."""
    if term.op != "mapping":
        return False
    body, bound, domain = term.args
    whole = domain.op == "everything" and domain.sort.parts[0] == bound.sort
    return whole and body.op == "symbol" and body.args == (bound,)


def free_symbols(terms: Sequence[Node]) -> list[Symbol]:
    """The dimensions, and then the other free symbols in the order in which they are printed."""
    parts = list(subterms(*terms))
    sizes = [size for sort in dict.fromkeys(part.sort for part in parts) for size in _sizes(sort)]
    free = frozenset().union(*(term.free for term in (*terms, *sizes)))
    symbols = (part.symbol for part in (*subterms(*sizes), *parts) if part.op == "symbol")
    return [symbol for symbol in dict.fromkeys(symbols) if symbol in free]


def _sizes(sort: Sort) -> Iterator[Node]:
    yield from (size for size in sort.sizes if size is not None)
    for part in sort.parts:
        yield from _sizes(part)


def _is_usable(name: str) -> bool:
    return name.isascii() and name.isidentifier() and name[0] != "_" and name not in KEYWORDS


def _free_symbols_renamed(terms: Sequence[Node]) -> dict[Symbol, str]:
    """A symbol gives way to a function or constant in use, and to an earlier one like it."""
    parts, symbols = list(subterms(*terms)), free_symbols(terms)
    words = {spelling(part.op) for part in parts if part.op != "symbol"}
    words |= {word for word, truth in (("true", TRUE), ("false", FALSE)) if truth in parts}
    all_names = {symbol.name for symbol in symbols}
    names: dict[Symbol, str] = {}
    taken: set[tuple[str, int]] = set()
    for symbol in symbols:
        name, arity = symbol.name, len(symbol.arguments)
        like_a_word = name == "oo" or (name in words and (arity > 0 or name in CONSTANTS))
        if like_a_word or not _is_usable(name) or (name, arity) in taken:
            name = re.sub(r"[^A-Za-z0-9]+", "_", name).lstrip("_0123456789") or "x"
            while name in all_names or name in words or not _is_usable(name):
                name += "_"
            all_names.add(name)
        taken.add((name, arity))
        names[symbol] = name
    return names


def _plain_number(value: Fraction) -> Node:
    """As the notation writes it: -2 is a negation, and 1/3 a quotient."""
    if value < 0:
        return -_plain_number(-value)
    if value.denominator > 1 and "/" in show_scalar(num(value)):
        return number(value.numerator) / value.denominator
    return number(value)


class _Tidying:
    def __init__(self, terms: Sequence[Node], names: Mapping[Symbol, str]) -> None:
        self.names = names
        self.in_use = {names.get(s, s.name) for term in terms for s in term.free} | {
            *names.values()
        }

    def sort(self, sort: Sort) -> Sort:
        sizes = tuple(None if size is None else self.term(size) for size in sort.sizes)
        return Sort(sort.kind, sizes, tuple(map(self.sort, sort.parts)))

    def symbol(self, symbol: Symbol, bound: Mapping[Symbol, Symbol]) -> Symbol:
        if symbol in bound:
            return bound[symbol]
        name, arguments = self.names.get(symbol, symbol.name), symbol.arguments
        unsized = tuple(argument.without_sizes() for argument in arguments)
        return replace(symbol, name=name, sort=self.sort(symbol.sort), arguments=unsized)

    def term(self, term: Node, bound: Mapping[Symbol, Symbol] | None = None) -> Node:
        bound = bound or {}
        if term.op == "number":
            return _plain_number(term.value)
        if term.op in BINDER_RULES:
            made = self.binder(term, bound)
            return renamed(made) if is_named_function(made) else made
        # The functions of a limit or of an order of growth are always written out.
        written_out = term.op == "limit" or term.op in ORDERS
        args = tuple(
            self.binder(arg, bound)
            if written_out and arg.op == "mapping"
            else self.term(arg, bound)
            for arg in term.args
        )
        if term.op == "symbol":
            return self.symbol(term.symbol, bound)(*args)
        if term.op in STATES_ITS_SORT:
            return resorted(term, args, self.sort(term.sort))
        return rebuilt(term, args)

    def binder(
        self, term: Node, bound: Mapping[Symbol, Symbol], like: Symbol | None = None
    ) -> Node:
        """A condition on the variable's range shares its name, which is that of `like`."""
        body, variable, domain = term.args
        own = like or replace(
            variable.symbol, name=self.name_for(term, bound), sort=self.sort(variable.sort)
        )
        if domain.op == "such_that" and domain.args[1].sort == variable.sort:
            within = self.binder(domain, bound, own)
        else:
            within = self.term(domain, bound)
        return node(term.op, self.term(body, {**bound, variable.symbol: own}), own(), within)

    def name_for(self, binder: Node, bound: Mapping[Symbol, Symbol]) -> str:
        symbol, domain = binder.args[1].symbol, binder.args[2]
        visible = {self.symbol(s, bound).name for s in binder.free if not s.arguments}
        usable = _is_usable(symbol.name) and symbol.name not in CONSTANTS
        if usable and not is_reserved(symbol) and symbol.name not in visible:
            return symbol.name
        while domain.op == "such_that":
            domain = domain.args[2]
        counts = domain.op == "range" or binder.op in ("sum", "product")
        taken = self.in_use | {outer.name for outer in bound.values()}
        letters = _INDICES if counts else _OTHERS
        numbered = (f"{letters[0]}_{n}" for n in itertools.count(1))
        return next(name for name in itertools.chain(letters, numbered) if name not in taken)
