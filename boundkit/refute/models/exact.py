"""One model in doubles, written out with exact numbers for the trusted evaluator."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce

import numpy as np

from boundkit.numeric.short import fraction_near, fraction_within
from boundkit.objects.binding import is_random
from boundkit.objects.finite.model import POINT_NUMBERED, Entry, Model, Recurrence, cube
from boundkit.objects.nodes import (
    FALSE,
    TRUE,
    Node,
    Symbol,
    everything,
    node,
    number,
    substitute,
)
from boundkit.objects.sorts import POINT, REAL, TRUTH, Sort
from boundkit.refute.models.analysis import extreme_point
from boundkit.refute.models.batch import KINK, WAVE, ModelBatch
from boundkit.refute.models.columns import DEFAULT, WEIGHTS, Array, Unsupported
from boundkit.refute.models.definitions import SolvedSymbol, parameters_of, shift
from boundkit.refute.models.sets import members
from boundkit.refute.models.shortening import as_short

EXTREMA = ("maximum", "minimum", "sup", "inf")
LONG_DENOMINATOR = 10**6
FLAT_DENOMINATOR, FLAT_ERROR = 100, 2e-5


def _fraction(x: float) -> Fraction:
    if not math.isfinite(x):
        raise Unsupported("a number is not finite")
    near = as_short(x)
    return fraction_near(x, LONG_DENOMINATOR) if near is None else near


def exact_number(x: float) -> Node:
    """A short fraction, or the root of one, or else a long fraction."""
    if as_short(x) is None and (square := as_short(x * x)):
        return node("sqrt", square) if x > 0 else -node("sqrt", square)
    return number(_fraction(x))


def _array(values: Array) -> Node:
    if not values.ndim:
        return exact_number(float(values))
    return node("column" if values.ndim == 1 else "rows", *map(_array, values))


def _sum(weights: Array, terms: Sequence[Node | None]) -> Node:
    """Each weight times its term, where None stands for 1."""
    total: Node | None = None
    for weight, term in reversed(list(zip(weights, terms, strict=True))):
        if not weight.any():
            continue
        minus = total is not None and not weight.ndim and weight < 0
        part = _array(-weight if minus else weight)
        if term is not None:
            part = _multiple(part, term)
        if total is None:
            total = part
        elif minus:
            total -= part
        else:
            total += part
    return total or _array(weights[0])


def _multiple(weight: Node, term: Node) -> Node:
    if weight is number(1):
        return term
    return -term if weight is number(-1) else weight * term


def _parameters(symbol: Symbol) -> tuple[Node, ...]:
    """With no stated size, so that they can be compared with vectors that are written out."""
    sorts = (replace(sort, sizes=(None,) * len(sort.sizes)) for sort in symbol.arguments)
    return parameters_of(replace(symbol, arguments=tuple(sorts)))


class Writing:
    """The entries of the one model of a batch, whose tables are already filled."""

    def __init__(self, batch: ModelBatch) -> None:
        self.batch, self.roles = batch, batch.roles

    def _set(self, symbol: Symbol, values: Array) -> Node:
        member = symbol.sort.parts[0]
        if symbol in self.roles.convex_sets:
            centre, radius = values[:-1].reshape(self.batch.shape(member)), abs(values[-1])
            if member == REAL:
                return node("closed_interval", _array(centre - radius), _array(centre + radius))
            x = Symbol("_x", Sort(member.kind, (number(len(centre)),)))()
            return node("such_that", cube(x, _array(centre), _array(radius)), x, everything(x.sort))
        return self._finite_set(member, values)

    def _finite_set(self, member: Sort, values: Array) -> Node:
        if member not in (REAL, POINT):
            return node("finite_set", *map(_array, values))
        chosen = np.flatnonzero(values >= 0).tolist() or [0]
        return node(
            "finite_set", *(number(k + 1) if member == REAL else POINT_NUMBERED(k) for k in chosen)
        )

    def _value(self, symbol: Symbol, weights: Array, monomials: Sequence[Node | None]) -> Node:
        weights = weights.reshape(len(monomials), *self.batch.form(symbol).shape)
        if symbol.sort == TRUTH:
            return TRUE if weights[0] >= 0 else FALSE
        if symbol.sort == POINT:
            return POINT_NUMBERED(int(weights[0]))
        return (
            self._set(symbol, weights[0]) if symbol.sort.kind == "set" else _sum(weights, monomials)
        )

    def _monomials(self, symbol: Symbol) -> list[Node | None]:
        form, parameters, coordinates = self.batch.form(symbol), _parameters(symbol), []
        for k in form.smooth:
            for index in np.ndindex(self.batch.shape(symbol.arguments[k])):
                place = [i + 1 for i in index]
                coordinates.append(node("entry", parameters[k], *place) if place else parameters[k])

        def product(monomial: tuple[int, ...]) -> Node:
            if monomial[-1] in (KINK, WAVE):
                return node("abs" if KINK in monomial else "cos", coordinates[monomial[0]])
            if len(monomial) > 1 and len(set(monomial)) == 1:
                return coordinates[monomial[0]] ** len(monomial)
            return reduce(lambda a, b: a * b, (coordinates[k] for k in monomial))

        return [product(monomial) if monomial else None for monomial in form.monomials]

    def _values(self, symbol: Symbol, slot: int) -> tuple[Node, ...]:
        outcomes = np.arange(self.batch.layout.outcomes if symbol.random else 1)
        rows = np.zeros_like(outcomes)
        weights = self.batch.coefficients(symbol, rows, rows + slot, outcomes)
        monomials = self._monomials(symbol)
        values = tuple(self._value(symbol, each, monomials) for each in weights)
        return values[:1] if len(set(values)) == 1 else values

    def _argument(self, symbol: Symbol, position: int, key: Array) -> Node:
        """A key of a table. One that is no short fraction is named by the term that gave it."""
        sort = symbol.arguments[position]
        if sort == POINT:
            return POINT_NUMBERED(int(key[0]))
        if sort == TRUTH:
            return TRUE if key[0] else FALSE
        if sort.kind == "set":
            return self._finite_set(sort.parts[0], key)
        if any(as_short(x) is None for x in key.tolist()):
            for term, values in self.batch.root.known.items():
                if (
                    term.sort.kind == sort.kind
                    and term in self._arguments
                    and values.size == key.size
                ):
                    if np.allclose(values.ravel(), key, rtol=1e-10, atol=0):
                        return term
        return _array(key.reshape(self.batch.shape(sort)))

    @property
    def _arguments(self) -> set[Node]:
        return {a for t in self.roles.nodes if t.op == "symbol" for a in t.args if not is_random(a)}

    def _condition(self, symbol: Symbol, key: Array) -> Node:
        equations, smooth = [], self.batch.form(symbol).smooth
        for position, parameter in enumerate(_parameters(symbol)):
            if position not in smooth:
                is_set = parameter.sort.kind == "set"
                width = (
                    self.batch.frame.length
                    if is_set
                    else math.prod(self.batch.shape(symbol.arguments[position]))
                )
                equations.append(
                    node("=", parameter, self._argument(symbol, position, key[:width]))
                )
                key = key[width:]
        return node("and", *equations)

    def _table(self, symbol: Symbol) -> Iterator[Entry]:
        parameters, table = _parameters(symbol), self.batch.tables.get(symbol)
        if table is None:
            yield Entry(symbol, parameters, TRUE, self._values(symbol, 0))
            return
        default = self._values(symbol, DEFAULT)
        for slot in range(table.counts[0]):
            values = self._values(symbol, slot)
            if values != default or symbol not in self.roles.quantified:
                yield Entry(
                    symbol, parameters, self._condition(symbol, table.keys[slot][0]), values
                )
        yield Entry(symbol, parameters, TRUE, default)

    def _is_recursive(self, symbol: Symbol) -> bool:
        todo, seen = [symbol], set[Symbol]()
        while todo:
            for definition in self.roles.definitions.of.get(todo.pop(), ()):
                todo += definition.value.free - seen
                seen |= definition.value.free
        return symbol in seen

    def _recurrence(self, definition: SolvedSymbol) -> Recurrence | None:
        bound, symbol = definition.clause.bound, definition.target.symbol
        if len(bound) != 1 or symbol.arguments != (REAL,) or not self._is_recursive(symbol):
            return None
        (t, domain), lead = bound[0], shift(definition.target.args[0])[1]
        if domain.op != "range" or self.roles.is_finite(domain):
            return None
        start = math.ceil(self.batch.root(domain.args[0])[0])
        value = substitute(definition.value, {definition.parameters[0].symbol: t + lead})
        return Recurrence(symbol, t, start, int(lead), value)

    def _in_order(self, symbols: Sequence[Symbol], done: dict[Symbol, bool]) -> Iterator[Symbol]:
        """Each after those whose terms of the same index it uses."""
        for symbol in symbols:
            if symbol not in done:
                done[symbol] = True
                for definition in self.roles.definitions.of.get(symbol, ()):
                    yield from self._in_order([need.symbol for need in definition.needs], done)
                yield symbol

    def _witnesses(self) -> Iterator[tuple[Node, Node]]:
        """Where each extremum over an infinite set may be reached."""
        root = self.batch.root
        for term in self.roles.nodes:
            if term.op in EXTREMA and not self.roles.is_finite(term.args[2]):
                scope = root.outcomes() if is_random(term) else root
                found = members(term.args[2], scope, term.args[1])
                points = [
                    p for p in found.values[found.present] if as_short(float(p.sum())) is not None
                ]
                for point in extreme_point(term, scope)[0]:
                    if np.isfinite(point).all():
                        points.append(np.vectorize(_flat_optimum)(point))
                yield from ((term.args[1], _array(np.asarray(p))) for p in points)

    def model(self, witnesses: Sequence[tuple[Node, Node]]) -> Model:
        batch, definitions = self.batch, self.roles.definitions.of
        entries = [Entry(s, (), TRUE, (number(size),)) for s, size in batch.layout.sizes.items()]
        recurrences = []
        for symbol in self._in_order(list(definitions), {}):
            for definition in definitions.get(symbol, ()):
                if recurrence := self._recurrence(definition):
                    recurrences.append(recurrence)
                else:
                    values = (definition.value,)
                    entries.append(Entry(symbol, definition.parameters, definition.guard, values))
        found = tuple(dict.fromkeys([*witnesses, *self._witnesses()]))
        unknowns = (
            t.symbol for t in self.roles.nodes if t.op == "symbol" and t.symbol in self.roles.free
        )
        for symbol in dict.fromkeys(
            [*batch.forms, *unknowns, *sorted(self.roles.slacks, key=lambda s: s.name)]
        ):
            if symbol not in batch.layout.sizes and all(
                d.guard is not TRUE for d in definitions.get(symbol, ())
            ):
                with suppress(Unsupported):  # then the claim had better not need it
                    entries += list(self._table(symbol))
        return Model(
            tuple(entries),
            self._weights(),
            batch.frame.dimension,
            batch.frame.length,
            found,
            tuple(recurrences),
        )

    def _weights(self) -> tuple[Fraction, ...]:
        layout = self.batch.layout
        self.batch.weights(self.batch.root)
        start = layout.blocks[WEIGHTS, 0][0]
        coin = [*map(_fraction, self.batch.numbers[0, start : start + layout.frame.sides].tolist())]
        joint = [Fraction(1)]
        for _ in range(layout.coins):
            joint = [side / sum(coin) * earlier for side in coin for earlier in joint]
        return tuple(joint)


def _flat_optimum(x: float) -> float:
    """The short number, or root of one, that an optimum known to half its digits stands for."""
    for power in (1, 2):
        size = abs(x) ** power
        if (near := fraction_within(size, FLAT_DENOMINATOR, FLAT_ERROR * (1 + size))) is not None:
            return math.copysign(float(near) ** (1 / power), x)
    return x
