"""Which arguments of which symbols each bound variable reaches, and how far it ranges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeAlias

from boundkit.objects.nodes import Node, Symbol
from boundkit.objects.sorts import BINDER_RULES
from boundkit.refute.models.definitions import SolvedSymbols

# How a bound variable ranges, in order of what it asks of the functions that it is passed to.
FINITE, COUNTABLE, CONTINUUM, SMOOTH = range(4)
Position: TypeAlias = tuple[Symbol, int]
LOCAL = ("limit", "big_o", "little_o", "big_omega", "big_theta")  # a table will do for these


class IndexReach:
    def __init__(self, definitions: SolvedSymbols, is_finite: Callable[[Node], bool]) -> None:
        self._definitions, self._is_finite = definitions, is_finite
        self.level: dict[Position, int] = {}
        # For each bound variable: its positions, and whether anything but a table looks at it.
        self.positions: dict[Node, dict[Position, None]] = defaultdict(dict)
        self.computed: set[Node] = set()
        self._seen: set[object] = set()
        self._indexing: dict[Node, bool] = {}
        self._probing: dict[Node, bool] = {}

    def range_of(self, binder: Node) -> int:
        domain = binder.args[2]
        if self._is_finite(domain):
            return FINITE
        while domain.op == "such_that":
            domain = domain.args[2]
        if domain.op == "range":
            return COUNTABLE
        return SMOOTH if binder.op in ("mapping", "integral") else CONTINUUM

    def follow(
        self, term: Node, carried: Mapping[Symbol, frozenset[tuple[Node, int]]], most: int = SMOOTH
    ) -> None:
        """`carried` gives, for each letter, the bound variables that it stands for."""
        carried = {symbol: sources for symbol, sources in carried.items() if symbol in term.free}
        if (state := (term, frozenset(carried.items()), most)) in self._seen:
            return
        self._seen.add(state)
        if term.op in BINDER_RULES:
            body, variable, domain = term.args
            own = frozenset([(variable, min(self.range_of(term), most))])
            self.follow(domain, carried)
            self.follow(body, {**carried, variable.symbol: own})
            self.computed.update([variable] if body is variable else [])
            return
        for arg in term.args:
            self.follow(arg, carried, CONTINUUM if term.op in LOCAL else SMOOTH)
        sources = [frozenset().union(*(carried.get(s, ()) for s in a.free)) for a in term.args]
        if term.op != "symbol":
            direct = (each for arg, each in zip(term.args, sources, strict=True) if arg.is_variable)
            self.computed.update(variable for each in direct for variable, _ in each)
            return
        for place, each in enumerate(sources):
            for variable, level in each:
                self.level[term.symbol, place] = max(level, self.level.get((term.symbol, place), 0))
                self.positions[variable][term.symbol, place] = None
        for definition in self._definitions.of.get(term.symbol, ()):
            given = zip(definition.parameters, sources, strict=True)
            self.follow(definition.value, {name.symbol: each for name, each in given if each})

    def only_indexes(self, binder: Node) -> bool:
        """Whether nothing but tables looks at the bound variable."""
        if binder not in self._indexing:
            alone = IndexReach(self._definitions, self._is_finite)
            alone.follow(binder, {})
            self._indexing[binder] = binder.args[1] not in alone.computed
        return self._indexing[binder]

    def has_test_points(self, term: Node) -> bool:
        """Whether the term, or a definition that it rests on, ranges over an infinite set."""
        if term not in self._probing:
            self._probing[term] = True  # a recurrence meets itself, and may be taken to
            ranges = term.op == "subset" or (
                term.op in BINDER_RULES and term.op != "such_that" and self.range_of(term) > FINITE
            )
            defining = self._definitions.of.get(term.symbol, ()) if term.op == "symbol" else ()
            parts = (*term.args, *(part for d in defining for part in (d.value, d.guard)))
            self._probing[term] = ranges or any(map(self.has_test_points, parts))
        return self._probing[term]
