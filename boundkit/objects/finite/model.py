"""A model: a few outcomes, a few points, and an explicit meaning for every symbol."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from boundkit.objects.nodes import Node, Symbol, node, subterms
from boundkit.objects.premises import sizes_of
from boundkit.objects.sorts import POINT, REAL, Sort

POINT_NUMBERED = Symbol("_point", POINT, (REAL,))  # the points are numbered from 0


@dataclass(frozen=True)
class Entry:
    """Where `condition` holds of the parameters, the symbol has these values.

    There is one value for each outcome, or one for all. A value may mention the parameters and
    other symbols.
    """

    symbol: Symbol
    parameters: tuple[Node, ...]
    condition: Node
    values: tuple[Node, ...]


@dataclass(frozen=True)
class Recurrence:
    """symbol(t + lead) = value, for every integer t from `start` on. It overrides the entries."""

    symbol: Symbol
    t: Node
    start: int
    lead: int
    value: Node


@dataclass(frozen=True)
class Model:
    """A symbol means the first of its entries whose condition holds.

    Where none holds, or the value is undefined, any value will do: evaluation refuses to look.
    """

    entries: tuple[Entry, ...]
    weights: tuple[Fraction, ...] = (Fraction(1),)  # the probabilities of the outcomes
    dimension: int = 1  # every size that the claim does not state
    points: int = 1
    # Values to try for a bound variable, where its set is infinite.
    witnesses: tuple[tuple[Node, Node], ...] = ()
    recurrences: tuple[Recurrence, ...] = ()
    # Guesses, in the order of asking, at the signs of terms with a series or an integral in them.
    answers: tuple[bool, ...] = ()


def draw(sort: Sort) -> Symbol:
    """The random thing whose law is the distribution that its argument names."""
    return Symbol("_draw", Sort(sort.kind, (None,) * len(sort.sizes)), (POINT,), random=True)


def cube(x: Node, centre: Node, radius: Node) -> Node:
    """The condition that x is in a cube, or in an interval: the convex sets of a model."""
    distance = node("abs", x - centre) if x.sort == REAL else node("p_norm", x - centre, node("oo"))
    return node("<=", distance, radius)


def all_sizes(*terms: Node) -> list[Node | None]:
    """Every size in the terms' sorts, once each; None if some are not stated."""
    found: dict[Node | None, None] = {}
    for term in subterms(*terms):
        arguments = term.symbol.arguments if term.op == "symbol" else ()
        for sort in (term.sort, *arguments):
            found.update(dict.fromkeys(sizes_of(sort)))
    return list(found)
