"""The table of estimates, and what they are tried for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from boundkit.kernel.work import spend
from boundkit.objects.binding import at, is_random
from boundkit.objects.domains import EXTREMES
from boundkit.objects.laws.totals import total_of
from boundkit.objects.nodes import (
    Node,
    Symbol,
    subterms,
)
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.matrices import LINEAR_OPERATORS
from boundkit.objects.normal.totals import linear_places
from boundkit.objects.sorts import BINDER_RULES, REAL
from boundkit.prover.objects.context import UNUSABLE, ProofContext
from boundkit.prover.objects.directed.inside import from_inside
from boundkit.prover.objects.directed.monotony import (
    ARITHMETIC,
    EXACT,
    LOWER,
    UPPER,
    ProvedBound,
    bound_by,
    law_fact,
    related,
    small_goal,
)
from boundkit.prover.objects.directed.stated import from_premises
from boundkit.prover.objects.matching import match
from boundkit.prover.objects.space import is_explicit_real

FEATURE_WORK = 6


def features(term: Node, indices: frozenset[Symbol] = frozenset()) -> set[object]:
    """Its letters and operations, and where each function is taken: roughly, if at an index."""
    spend(FEATURE_WORK * term.size)
    letters = term.free - indices
    found: set[object] = set(letters)
    for part in subterms(term):
        if part.op == "symbol" and part.args and part.free <= letters:
            found.add(algebra_for(()).normal(part))
        elif part.op == "symbol" and part.args:
            found.add((part.symbol, part.free & letters))
        elif part.args and part.op not in (*ARITHMETIC, "pow", "range"):
            found.add(part.op)
    return found


class Aim:
    """One side of a goal. It is the source of the bounds that may bring the other side to it."""

    def __init__(self, context: ProofContext, side: Node) -> None:
        self.side = side
        self.names, self.parts, self.features = context.names, list(subterms(side)), features(side)

    def __call__(self, context: ProofContext, term: Node, side: int) -> Iterator[ProvedBound]:
        if not term.free or term in self.parts:
            return
        if not features(term, context.names - self.names) <= self.features:
            yield from (
                b for b in from_premises(context, term, side) if self._gains(context, term, b)
            )
        wholes = (*EXTREMES, "sum") if context.names == self.names else EXTREMES
        for whole in self.wanted(*wholes):
            if side and whole.free <= context.names:
                yield from _as_member(context, term, side, whole)
        if term.sort == REAL:
            for each in _TABLE.get((term.op, side), ()):
                with suppress(*UNUSABLE):
                    yield from each(context, term, side, self)

    def _gains(self, context: ProofContext, term: Node, bound: ProvedBound) -> bool:
        """What is explicit gives way only to what is in the aim, and a letter to its definition."""
        if not is_explicit_real(term):
            return True
        if term.is_variable and (found := next(from_premises(context, term, EXACT), None)):
            return found.value is bound.value
        plain = (
            bound.value.op == "probability" if term.is_variable else is_explicit_real(bound.value)
        )
        return plain and bound.value.free <= self.features

    def wanted(self, *ops: str) -> list[Node]:
        return [term for term in self.parts if term.op in ops]

    def at_hand(self, context: ProofContext, *ops: str) -> list[Node]:
        """Those of the aim and of the premises that can be written here."""
        stated = (fact.statement for fact in context.facts.values() if not fact.minor)
        found = [*self.wanted(*ops), *(t for t in subterms(*stated) if t.op in ops)]
        return [term for term in dict.fromkeys(found) if term.free <= context.names]


Estimate = Callable[[ProofContext, Node, int, Aim], Iterator[ProvedBound]]
_TABLE: dict[tuple[str, int], list[Estimate]] = {}


def estimate(ops: Sequence[str], *sides: int) -> Callable[[Estimate], Estimate]:
    """Enter an estimate for real terms with these operations, on these sides."""

    def enter(function: Estimate) -> Estimate:
        for key in product(ops, sides):
            _TABLE.setdefault(key, []).append(function)
        return function

    return enter


def by_law(
    context: ProofContext, term: Node, side: int, law: str, *terms: Node, only: int = 0
) -> ProvedBound:
    """The bound that a law gives, whose conclusion has the term as one side."""
    fact = law_fact(context, law, *terms, only=only)
    small, large = fact.statement.args
    return bound_by(context, term, small if side == LOWER else large, side, fact)


def guessed(context: ProofContext, term: Node, value: Node, side: int) -> ProvedBound:
    """One that is left to the other half of the search, as a goal by itself."""
    return ProvedBound(value, small_goal(context, related(term, value, side)))


def termwise(context: ProofContext, term: Node, value: Node, side: int) -> ProvedBound:
    """One that holds term by term, or outcome by outcome."""
    return ProvedBound(value, from_inside(context, related(term, value, side)))


def as_total(term: Node) -> Node | None:
    """A multiple of a total, with the factor taken inside."""
    for total, hole in linear_places(term, LINEAR_OPERATORS):
        rest = hole(Symbol("#", total.sort)())
        if total not in subterms(rest) and (total.op in BINDER_RULES or not is_random(rest)):
            return total_of(hole, total)
    return None


def _as_member(context: ProofContext, term: Node, side: int, whole: Node) -> Iterator[ProvedBound]:
    """One value is at most their maximum, and at most their sum if none is negative."""
    x, body = Symbol("#x", whole.args[1].sort), whole.args[0]
    if (side == UPPER) == (whole.op not in ("minimum", "inf")) and body.op == term.op:
        if (values := match(at(whole, x()), term, frozenset([x]), {})) and x in values:
            law = "term_below_sum" if whole.op == "sum" else "extreme_bounds"
            yield bound_by(context, term, whole, side, law_fact(context, law, whole, values[x]))
