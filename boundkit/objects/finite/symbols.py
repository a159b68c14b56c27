"""The values of symbols in a model, and the places at which terms are read."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import Prop
from boundkit.kernel.linear import linear, rational
from boundkit.kernel.terms import Term, num
from boundkit.kernel.work import spend
from boundkit.objects.binding import is_random
from boundkit.objects.finite.arrays import Arrays, Grid, scalar
from boundkit.objects.finite.model import POINT_NUMBERED, Entry, Model, Recurrence
from boundkit.objects.nodes import Node, Symbol
from boundkit.objects.sorts import REAL, Sort

MAX_SIZE, MAX_OUTCOMES, MAX_DEPTH = 32, 1_000, 60


@dataclass(frozen=True, eq=False)
class Valuation:
    """An outcome, if one is fixed, and the values of the bound variables."""

    outcome: int | None = None
    bound: Mapping[Symbol, Value] = field(default_factory=dict)

    def given(self, variable: Node, value: Value) -> Valuation:
        return Valuation(self.outcome, {**self.bound, variable.symbol: value})

    def at(self, outcome: int) -> Valuation:
        return Valuation(outcome, self.bound)


@dataclass(frozen=True, eq=False)
class Collection:
    """A set: a term that is no symbol, and the place at which it is read."""

    term: Node
    place: Valuation


Value: TypeAlias = Grid | bool | Collection
Operation: TypeAlias = Callable[["Evaluator", Node, Valuation], Value]


class Evaluator(Arrays):
    """Terms in one model. Whatever it cannot work out, it rejects."""

    def __init__(self, model: Model, operations: Mapping[str, Operation]) -> None:
        super().__init__(model.answers)
        weights = model.weights
        require(0 < len(weights) <= MAX_OUTCOMES, "the model has too many outcomes, or none")
        require(min(weights) > 0 and sum(weights) == 1, "the weights are not probabilities")
        require(model.points > 0 and 0 < model.dimension <= MAX_SIZE, "a size is out of range")
        self.model, self._operations = model, operations
        self.outcomes = range(len(weights))
        self._entries: dict[Symbol, list[Entry]] = defaultdict(list)
        for entry in model.entries:
            self._entries[entry.symbol].append(entry)
        self._recurrences = {recurrence.symbol: recurrence for recurrence in model.recurrences}
        self._unknown: dict[object, Grid] = {}
        self._defining: tuple[Recurrence, Term] | None = None
        self._depth = 0
        # For the account of the model: the arguments at which each symbol was read.
        self.reads: dict[tuple[Symbol, tuple[Value, ...]], Entry | None] = {}

    def __call__(self, term: Node, place: Valuation) -> Value:
        spend(8)
        if term.is_variable and term.symbol in place.bound:
            return place.bound[term.symbol]
        seen = frozenset(item for item in place.bound.items() if item[0] in term.free)
        key = (term, place.outcome if is_random(term) else None, seen)
        if key not in self.memory:
            if term.op == "symbol":
                args = tuple(self(arg, place) for arg in term.args)
                value = self.look_up(term.symbol, args, place)
            elif term.sort.kind == "set":
                value = Collection(term, place)
            else:
                require(term.op in self._operations, f"a finite model gives {term.op} no value")
                value = self._operations[term.op](self, term, place)
            self.memory[key] = value
        found: Value = self.memory[key]
        return found

    def grid(self, term: Node, place: Valuation) -> Grid:
        if not isinstance(value := self(term, place), Grid):
            raise Rejected(f"a {term.sort.kind} cannot stand here")
        return value

    def number(self, term: Node, place: Valuation) -> Term:
        return self.grid(term, place).number

    def holds(self, term: Node, place: Valuation) -> bool:
        if not isinstance(value := self(term, place), bool):
            raise Rejected("a statement was expected")
        return value

    def collection(self, term: Node, place: Valuation) -> Collection:
        if not isinstance(value := self(term, place), Collection):
            raise Rejected("a set was expected")
        return value

    def whole_number(self, term: Term, low: int, high: int) -> int:
        fits = term.op == "num" and term.value.denominator == 1 and low <= term.value <= high
        require(fits, f"an integer from {low} to {high} was expected")
        return int(term.value)

    def size(self, size: Node | None, place: Valuation) -> int:
        if size is None:
            return self.model.dimension
        require(size.free.isdisjoint(place.bound), "a size depends on a bound variable")
        return self.whole_number(self.number(size, Valuation()), 1, MAX_SIZE)

    def shape(self, sort: Sort, place: Valuation) -> tuple[int, ...]:
        return tuple(self.size(size, place) for size in sort.sizes)

    def fitted(self, value: Value, sort: Sort, place: Valuation) -> Value:
        """The value, which must have the sort's sizes."""
        if isinstance(value, Grid):
            require(value.shape == self.shape(sort, place), "the sizes differ")
        if isinstance(value, Collection):
            member = value.term.sort.parts[0]
            require(
                self.shape(member, value.place) == self.shape(sort.parts[0], place),
                "the sizes differ",
            )
        return value

    def arbitrary(self, sort: Sort, place: Valuation) -> Grid:
        """A thing of the sort whose entries are new universal variables."""
        require(sort.linear, f"a finite model cannot range over every {sort.kind}")
        shape = self.shape(sort, place)
        return Grid(shape, tuple(self.variable(universal=True) for _ in range(math.prod(shape))))

    def look_up(self, symbol: Symbol, args: tuple[Value, ...], place: Valuation) -> Value:
        if symbol == POINT_NUMBERED and isinstance(args[0], Grid):
            self.whole_number(args[0].number, 0, self.model.points - 1)
            return args[0]
        for arg, sort in zip(args, symbol.arguments, strict=True):
            self.fitted(arg, sort, place)
        require(place.outcome is not None or not symbol.random, "a constant depends on chance")
        require(self._depth < MAX_DEPTH, "the model's definitions go too deep")
        self._depth += 1
        try:
            inside = Valuation(place.outcome if symbol.random else None)
            value: Value | None = None
            if symbol in self._recurrences and isinstance(args[0], Grid):
                value = self._recur(self._recurrences[symbol], args[0].number, inside)
                self.reads.setdefault((symbol, args), None)
            if value is None:
                value = self._from_entries(symbol, args, inside)
            return self.fitted(value, symbol.sort, place)
        finally:
            self._depth -= 1

    def _from_entries(self, symbol: Symbol, args: tuple[Value, ...], place: Valuation) -> Value:
        for entry in self._entries[symbol]:
            names = (parameter.symbol for parameter in entry.parameters)
            inside = Valuation(place.outcome, dict(zip(names, args, strict=True)))
            if self.holds(entry.condition, inside):
                self.reads[symbol, args] = entry
                if len(entry.values) == 1:
                    return self(entry.values[0], inside)
                require(len(entry.values) == len(self.outcomes), "one value an outcome is needed")
                require(place.outcome is not None, "a constant depends on chance")
                return self(entry.values[place.outcome or 0], inside)
        raise Rejected(f"the model gives {symbol.name} no value")

    def _recur(self, recurrence: Recurrence, index: Term, place: Valuation) -> Value | None:
        """A term of a sequence that is defined for ever; None for one of its first values.

        At an index v + c with v universal it is unfolded while c is at least the lead. Below that
        it is taken to be arbitrary, which covers its true value.
        """
        t = self.apply("sub", index, num(recurrence.lead))
        later = partial(self.compare, t, ">=", num(recurrence.start))
        if not index.free:
            if not (self.is_integer(index) and later()):
                return None
            require(self._defining is None, "a recurrence rests on a fixed later term")
        elif self._defining:
            self._require_earlier(recurrence, index)
            return self._any_term(recurrence.symbol, index, place)
        elif linear(t)[1] < 0 or not (self.is_integer(index) and later()):
            return self._any_term(recurrence.symbol, index, place)
        return self(recurrence.value, place.given(recurrence.t, scalar(t)))

    def _any_term(self, symbol: Symbol, index: Term, place: Valuation) -> Grid:
        require(index.free <= self.universal, "a recurrence under a sum or a derivative")
        key = (symbol, linear(index), place.outcome)
        if key not in self._unknown:
            self._unknown[key] = self.arbitrary(symbol.sort, place)
        return self._unknown[key]

    def _require_earlier(self, used: Recurrence, index: Term) -> None:
        assert self._defining
        defined, t = self._defining
        ahead, order = rational(index - t - defined.lead), self.model.recurrences.index
        sooner = ahead is not None and (ahead, order(used)) < (0, order(defined))
        require(sooner, "a recurrence does not rest on earlier terms alone")

    def check_recurrences(self) -> None:
        """That they define sequences: each term is defined whatever the earlier ones are, and
        comes after them by its index or, at the same index, by the order of the recurrences."""
        require(
            len(self._recurrences) == len(self.model.recurrences), "a sequence is defined twice"
        )
        for recurrence in self.model.recurrences:
            symbol = recurrence.symbol
            require(symbol.arguments == (REAL,) and symbol.sort.linear, "this is no sequence")
            for outcome in self.outcomes if symbol.random else [None]:
                t = self.variable(universal=True)
                self._defining = recurrence, t
                place = Valuation(outcome).given(recurrence.t, scalar(t))
                counting = [Prop("integer", t), Prop(">=", t - recurrence.start)]
                self.everywhere(partial(self._is_defined, recurrence, place), counting)
        self._defining = None

    def _is_defined(self, recurrence: Recurrence, place: Valuation) -> bool:
        self.fitted(self(recurrence.value, place), recurrence.symbol.sort, Valuation())
        return True
