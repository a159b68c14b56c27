"""A statement about objects as a claim about real numbers: what the kernel cannot read is named.

A counterexample to the named claim refutes nothing, since the names forget what they stand for.
"""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.kernel import terms
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.terms import ARITY, BINDERS, Term, app, num
from boundkit.objects.binding import INFINITIES, renamed
from boundkit.objects.domains import rational
from boundkit.objects.nodes import FALSE, RELATIONS, Node, Symbol, node
from boundkit.objects.sorts import REAL

# The kernel's notation gives these another meaning.
_TAKEN = ("pi", "e", "oo", "inf", "Inf", "infty", "infinity", "Infinity")
_DOMAINS = {"sum": "range", "product": "range", "integral": "between"}
Scope = dict[Symbol, tuple[Term, bool]]  # each bound variable's name, and if it is an integer


class Naming:
    def __init__(self) -> None:
        self.names: dict[Node, Term] = {}
        self.needs: dict[Node, None] = {}  # that the ends of the kernel's sums are integers
        self._used: set[str] = set(_TAKEN)

    def _new(self, stem: str) -> Term:
        plain = stem.isascii() and stem.isidentifier() and not stem.startswith("_")
        made = terms.fresh(stem if plain else "q", self._used)
        self._used.add(made.name)
        return made

    def term(self, term: Node, scope: Scope | None = None) -> Term:
        """A kernel's term that is defined, and has the same value, wherever this one is defined."""
        scope = scope or {}
        if term.op == "number":
            return num(term.value)
        if term.is_variable and term.symbol in scope:
            return scope[term.symbol][0]
        if term.op in BINDERS:
            try:
                return self._binder(term, scope)
            except Rejected:
                pass
        elif term.op in ARITY and term.op != "oo":
            return app(term.op, *(self.term(a, scope) for a in term.args))
        require(term.free.isdisjoint(scope), "a name cannot vary with an index")
        if (key := renamed(term)) not in self.names:
            self.names[key] = self._new(term.symbol.name if term.is_variable else "q")
        return self.names[key]

    def _binder(self, term: Node, scope: Scope) -> Term:
        body, bound, domain = term.args
        require(domain.op == _DOMAINS[term.op], "the kernel has no such domain")
        discrete, index = term.op != "integral", self._new("k")
        inside = self.term(body, {**scope, bound.symbol: (index, discrete)})
        ends = [self._end(end, scope, discrete) for end in domain.args]
        return app(term.op, inside, index, *ends)

    def _end(self, end: Node, scope: Scope, discrete: bool) -> Term:
        if end in INFINITIES:
            return terms.INFINITIES[INFINITIES.index(end)]
        if discrete:
            self._need_integer(end, scope)
        return self.term(end, scope)

    def _need_integer(self, end: Node, scope: Scope) -> None:
        if (value := rational(end)) is not None:
            require(value.denominator == 1, "the kernel's sums have integer ends")
        elif end.free.isdisjoint(scope):
            self.needs[node("integer", end)] = None
        elif end.is_variable:
            require(scope[end.symbol][1], "the kernel's sums have integer ends")
        else:
            require(end.op in ("add", "sub", "mul", "neg"), "the kernel's sums have integer ends")
            for part in end.args:
                self._need_integer(part, scope)

    def chain(self, statement: Node) -> Chain:
        if statement is FALSE:
            return Chain((terms.ZERO, terms.ZERO), (">",))
        if statement.op == "integer":
            term = self.term(statement.args[0])
            return Chain((app("floor", term), term), ("=",))
        if statement.op == "has_value":
            term = self.term(statement.args[0])
            require(term.op in BINDERS, "the kernel cannot read this series or integral")
            return Chain((term, term), ("=",))
        require(is_scalar(statement), "the kernel decides only relations between real numbers")
        return Chain(tuple(map(self.term, statement.args)), (statement.op,))

    def claim(self, conclusion: Node, facts: Sequence[Node]) -> Claim:
        relation, chains, integers = self.chain(conclusion), [], []
        for fact in facts:
            if fact.op == "integer" and (term := self.term(fact.args[0])).op == "var":
                integers.append(term.name)
            else:
                chains.append(self.chain(fact))
        return Claim(relation, tuple(chains), tuple(dict.fromkeys(integers)))


def is_scalar(statement: Node) -> bool:
    """Whether the statement is a relation between real numbers."""
    return statement.op in RELATIONS and statement.args[0].sort == REAL
