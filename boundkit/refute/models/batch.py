"""Many models of one frame: the tables of their symbols, and the scopes in which terms are read."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from boundkit.kernel.work import spend
from boundkit.objects.binding import is_random
from boundkit.objects.nodes import Node, Symbol
from boundkit.objects.sorts import POINT, REAL, TRUTH, Sort
from boundkit.refute.models.columns import (
    DEFAULT,
    WEIGHTS,
    Arrangement,
    Array,
    ColumnGroup,
    Indices,
    Layout,
    Unsupported,
)
from boundkit.refute.models.reach import CONTINUUM, SMOOTH
from boundkit.refute.models.symbol_kinds import ValueRange

MAX_ROWS, MAX_SLOTS, MAX_SEEN, MAX_SIZE = 300_000, 64, 7, 32
SAME_KEY = 1e-10
KINK, WAVE = -1, -2  # after a coordinate in a monomial: its absolute value, and its cosine
_MIXERS = np.sqrt(np.arange(2.0, 400.0) * math.pi) % 1 + 0.5


def flat(values: Array) -> Array:
    """One row of numbers for each model."""
    return values.reshape(len(values), math.prod(values.shape[1:]))


class Keys:
    """For each model, the distinct arguments that were asked for, in order of their coming."""

    def __init__(self, models: int) -> None:
        self.codes = np.empty((models, 0))
        self.keys: list[Array] = []
        self.counts = np.zeros(models, np.intp)

    def slots(self, rows: Indices, keys: Array, room: int) -> Indices:
        """The slot of each key; `DEFAULT` for a new one, if `room` slots are in use."""
        spend(40 + len(rows) * (1 + len(self.keys)) / 50)
        codes = keys @ _MIXERS[: keys.shape[1]]
        near = SAME_KEY * (1 + abs(codes))
        slots = np.full(len(rows), DEFAULT)
        if self.keys:
            same = abs(self.codes[rows] - codes[:, None]) <= near[:, None]
            slots = np.where(same.any(1), same.argmax(1), DEFAULT)
        new = np.flatnonzero((slots == DEFAULT) & np.isfinite(codes))
        while len(new := new[self.counts[rows[new]] < room]):
            spend(40 + len(new) / 20)
            first = new[np.concatenate(([True], rows[new[1:]] != rows[new[:-1]]))]
            models = rows[first]
            places = self.counts[models]
            if places.max() == len(self.keys):
                self.keys.append(np.full((len(self.counts), keys.shape[1]), np.nan))
                self.codes = np.hstack([self.codes, np.full((len(self.counts), 1), np.nan)])
            for place in range(places.min(), places.max() + 1):
                self.keys[place][models[places == place]] = keys[first[places == place]]
            self.codes[models, places] = codes[first]
            self.counts[models] += 1
            latest = self.counts[rows[new]] - 1
            found = abs(self.codes[rows[new], latest] - codes[new]) <= near[new]
            slots[new[found]] = latest[found]
            new = new[~found]
        return slots


class Valuations:
    """Places at which terms are evaluated together: each a model, an outcome and bound values."""

    def __init__(
        self,
        batch: ModelBatch,
        rows: Indices,
        outcome: Indices | None = None,
        bound: Mapping[Symbol, Array] | None = None,
    ) -> None:
        if len(rows) > MAX_ROWS:
            raise Unsupported("there are too many cases")
        self.batch, self.rows, self.outcome, self.bound = batch, rows, outcome, bound or {}
        self.parent: Valuations | None = None
        self.origin = rows  # for each place, the parent's
        self.binds_outcome = False
        self.probes = 0  # how many of the bound variables are at test points
        self.known: dict[Node, Array] = {}
        self.at_outcomes: Valuations | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __call__(self, term: Node) -> Array:
        """The term's value at each place, or NaN. A truth's is at least 0 where it holds."""
        if (values := self.known.get(term)) is not None:
            return values
        if term.is_variable and term.symbol in self.bound:
            values = self.bound[term.symbol]
        elif (
            self.parent is not None
            and term.free.isdisjoint(self.bound)
            and not (self.binds_outcome and is_random(term))
        ):
            values = self.parent(term)[self.origin]
        elif operation := self.batch.operations.get(term.op):
            values = operation(term, self)
        else:
            raise Unsupported(f"{term.op} as a value")
        spend(12 + values.size / 200)
        self.known[term] = values
        return values

    def within(
        self,
        origin: Indices,
        bound: Mapping[Symbol, Array] | None = None,
        outcome: Indices | None = None,
    ) -> Valuations:
        """Copies of some of these places, with more variables or the outcome bound."""
        inherited = None if self.outcome is None else self.outcome[origin]
        inner = Valuations(
            self.batch, self.rows[origin], inherited if outcome is None else outcome, bound
        )
        inner.parent, inner.origin, inner.binds_outcome = self, origin, outcome is not None
        inner.probes = self.probes
        return inner

    def repeated(self, times: int) -> Indices:
        return np.repeat(np.arange(len(self)), times)

    def outcomes(self) -> Valuations:
        """Each place at every outcome."""
        if self.at_outcomes is None:
            count = self.batch.layout.outcomes
            every = np.tile(np.arange(count), len(self))
            self.at_outcomes = self.within(self.repeated(count), outcome=every)
        return self.at_outcomes


Operation: TypeAlias = Callable[[Node, Valuations], Array]


def _monomials(count: int, style: str) -> list[tuple[int, ...]]:
    coordinates = range(count)
    found: list[tuple[int, ...]] = [(), *((k,) for k in coordinates)]
    if style == "kinked":
        return found + [(k, KINK) for k in coordinates]
    if style != "affine":
        found += itertools.combinations_with_replacement(coordinates, 2)
    if style == "quartic":
        found += [(k,) * power for power in (3, 4) for k in coordinates]
    if style == "wavy":
        found += [(k, WAVE) for k in coordinates]
    return found


def _monomial(x: Array, monomial: tuple[int, ...]) -> Array:
    if monomial[-1] in (KINK, WAVE):
        return (np.abs if KINK in monomial else np.cos)(x[:, monomial[0]])
    return x[:, monomial].prod(1)


class ModelBatch:
    """The models whose numbers are the rows of a matrix."""

    def __init__(self, layout: Layout, numbers: Array, operations: Mapping[str, Operation]) -> None:
        self.operations = operations
        self.layout, self.roles, self.frame = layout, layout.roles, layout.frame
        self.numbers = layout.filled(numbers)
        self.tables: dict[Symbol, Keys] = {}
        self.seen: dict[object, Keys] = {}  # test points, by the position that they were in
        self.closed = False  # whether quantified symbols take no new keys
        self.forms = layout.forms
        self.test_points: dict[Node, Array] = {}  # for each bound variable, in each model
        self.depth = 0  # of definitions within definitions
        self.defining: set[Node] = set()  # the targets of those that are being worked out
        self.root = Valuations(self, np.arange(len(numbers)))

    def close(self) -> None:
        """From now on a quantified symbol has its default at every new argument."""
        known, probing = self.root.known, self.roles.reach.has_test_points
        self.closed, self.root = True, Valuations(self, self.root.rows)
        self.root.known = {term: values for term, values in known.items() if not probing(term)}

    def is_bare(self, body: Node, x: Node) -> bool:
        """Whether the body is a symbol at x, and so a function of the frame's style."""
        if body.op != "symbol" or body.symbol in self.roles.definitions.of:
            return False
        return all(arg is x or x.symbol not in arg.free for arg in body.args)

    def size(self, size: Node | None) -> int:
        if size is None or (size.is_variable and size.symbol not in self.layout.sizes):
            return self.frame.dimension
        if size.is_variable:
            return self.layout.sizes[size.symbol]
        if size.op == "number" and size.value in range(1, MAX_SIZE + 1):
            return int(size.value)
        if size.op in ("add", "sub", "mul"):
            a, b = map(self.size, size.args)
            if (total := {"add": a + b, "sub": a - b, "mul": a * b}[size.op]) > 0:
                return total
        raise Unsupported(f"the size {size}")

    def shape(self, sort: Sort) -> tuple[int, ...]:
        if sort.kind in ("set", "function"):
            raise Unsupported(f"a {sort.kind} as a value")
        return tuple(map(self.size, sort.sizes))

    def note(self, position: object, scope: Valuations, values: Array) -> None:
        """Remember values as test points for quantifiers."""
        if not self.closed and not scope.probes:
            keys = self.seen.setdefault(position, Keys(len(self.numbers)))
            keys.slots(scope.rows, flat(values), MAX_SEEN)

    def read(self, symbol: Symbol, slots: Indices, block: ColumnGroup) -> Indices:
        """The first column of each slot."""
        wanted = range(slots.min(initial=0), slots.max(initial=0) + 1)
        starts = np.array([self.layout.start(symbol, slot, block) for slot in wanted])
        self.numbers = self.layout.filled(self.numbers)
        return starts[slots - wanted.start]

    def weights(self, scope: Valuations) -> Array:
        """The probabilities of the outcomes, at each place."""
        sides = self.frame.sides
        block = ColumnGroup("weight", sides, ValueRange(0, open_low=True))
        start = self.read(WEIGHTS, np.zeros(1, np.intp), block)[0]
        coin = self.numbers[scope.rows, start : start + sides]
        joint = coin = coin / coin.sum(1, keepdims=True)
        for _ in range(1, self.layout.coins):
            joint = flat(coin[:, :, None] * joint[:, None, :])
        return joint

    def form(self, symbol: Symbol) -> Arrangement:
        if symbol not in self.forms:
            self.forms[symbol] = self._form(symbol)
        return self.forms[symbol]

    def _set_shape(self, symbol: Symbol) -> tuple[tuple[int, ...], str]:
        """A cube is a centre and a radius; a set of indices or points says which are in it."""
        member = symbol.sort.parts[0]
        if symbol in self.roles.convex_sets:
            return (math.prod(self.shape(member)) + 1,), "real"
        if member in (REAL, POINT):
            return (self.frame.length,), "truth"
        return (self.frame.length, *self.shape(member)), "real"

    def _form(self, symbol: Symbol) -> Arrangement:
        roles, style = self.roles, self.frame.style
        smooth = roles.smooth_positions(symbol, SMOOTH if style == "table" else CONTINUUM)
        count = sum(math.prod(self.shape(symbol.arguments[k])) for k in smooth)
        if symbol in roles.lipschitz and style != "kinked":
            style = "affine"
        monomials = _monomials(count, style)
        if symbol.sort.kind == "set":
            shape, kind = self._set_shape(symbol)
        else:
            shape, kind = self.shape(symbol.sort), "real"
        if symbol.sort in (POINT, TRUTH):
            kind = symbol.sort.kind
        elif symbol in roles.slacks:
            kind = "slack"
        elif not smooth and (symbol in roles.indices or symbol in roles.integers):
            kind = "index" if symbol in roles.indices else "integer"
        elif not smooth and symbol in roles.semidefinite:
            kind = "gram"
        stored = math.prod(shape)
        if symbol in roles.symmetric:
            if shape[0] != shape[1]:
                raise Unsupported("a symmetric matrix is square")
            stored = shape[0] * (shape[0] + 1) // 2
        versions = self.layout.outcomes if symbol.random else 1
        if symbol in roles.families or symbol in roles.factor:
            versions = self.frame.sides
        bounds = ValueRange() if smooth else roles.bounds[symbol]
        side = shape[0] if kind == "gram" else 0
        block = ColumnGroup(kind, versions * len(monomials) * stored, bounds, side)
        return Arrangement(shape, smooth, monomials, stored, versions, block)

    def coefficients(
        self, symbol: Symbol, rows: Indices, slots: Indices, outcome: Indices | None
    ) -> Array:
        """The value's coefficient for each monomial, in these slots of these models' tables."""
        form, layout = self.form(symbol), self.layout
        shared = np.zeros_like(slots) if symbol in self.roles.identical else slots
        starts = self.read(symbol, shared, form.block)
        width = len(form.monomials) * form.stored
        if symbol.random:
            if outcome is None:
                raise Unsupported("a random term where a constant is needed")
            if (coin := layout.coin(symbol, slots)) is not None:
                outcome = outcome // self.frame.sides**coin % self.frame.sides
            starts = starts + outcome * width
        values = self.numbers[rows[:, None], starts[:, None] + np.arange(width)]
        values = values.reshape(len(rows), len(form.monomials), form.stored)
        if symbol in self.roles.symmetric:
            places = np.zeros(form.shape, np.intp)
            places[np.triu_indices(form.shape[0])] = np.arange(form.stored)
            values = values[:, :, np.maximum(places, places.T).ravel()]
        return values

    def look_up(self, symbol: Symbol, args: Sequence[Array], scope: Valuations) -> Array:
        """The values of a symbol that no definition gives."""
        if symbol in self.layout.sizes:
            return np.full(len(scope), float(self.layout.sizes[symbol]))
        spend(15)
        form, slots = self.form(symbol), np.zeros(len(scope), np.intp)
        if not args and not symbol.random and symbol not in self.roles.symmetric:
            start = self.layout.start(symbol, 0, form.block)
            self.numbers = self.layout.filled(self.numbers)
            return self.numbers[scope.rows, start : start + form.stored].reshape(
                len(scope), *form.shape
            )
        spend(120)
        unknown = np.zeros(len(scope), bool)
        if key := [flat(a) for k, a in enumerate(args) if k not in form.smooth]:
            keys, quantified = np.hstack(key), symbol in self.roles.quantified
            table = self.tables.setdefault(symbol, Keys(len(self.numbers)))
            slots = table.slots(scope.rows, keys, 0 if self.closed and quantified else MAX_SLOTS)
            unknown = np.isnan(keys).any(1) if quantified else slots == DEFAULT
        weights = self.coefficients(symbol, scope.rows, slots, scope.outcome)
        values = weights[:, 0]
        if form.smooth:
            x = np.hstack([flat(args[k]) for k in form.smooth])
            for place, monomial in enumerate(form.monomials[1:], 1):
                values = values + weights[:, place] * _monomial(x, monomial)[:, None]
            spend(len(form.monomials) * (10 + len(scope) / 30))
        return np.where(unknown[:, None], np.nan, values).reshape(len(scope), *form.shape)
