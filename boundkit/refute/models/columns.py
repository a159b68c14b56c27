"""The numbers that make up a model, as one row of a matrix, and how they are first drawn."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from boundkit.kernel.errors import Rejected
from boundkit.kernel.work import spend
from boundkit.objects.nodes import Symbol
from boundkit.objects.sorts import IllSorted
from boundkit.refute.models.symbol_kinds import Roles, ValueRange

# NumPy's own types cannot tell an array from a scalar after a reduction.
Array: TypeAlias = Any
Indices: TypeAlias = Any
Mask: TypeAlias = Any

WEIGHTS = Symbol("_weights")  # of the sides of a coin, before they are scaled to sum to 1
DEFAULT = -1  # the slot of a table that holds its value at all other arguments
MAX_COINS = 3
LATTICE = np.array([0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 0.5, 3])
UNEVEN = ("quartic", "wavy")  # styles of function in which a minimum does not imply convexity
TIGHT_SHARES = (1.0, 0.0, 0.5, 0.0)  # row by row, of the inequalities that are met with no slack
NARROW_SHARE, NARROW_SPREAD, WIDE_SPREAD = 0.6, 0.45, 1.2  # of the rows; powers of uniform odds
SIGNED_SHARE, NEGATIVE_SHARE = 0.7, 0.45  # of the rows; of the numbers in such a row
TRUE_SHARE = 0.6
LEVEL_SHARE = 0.06  # of the rows have one value for all the entries of a vector or a sequence


class Unsupported(Exception):
    """A term cannot be evaluated in models of this frame."""


# Building a term on the way may fail too, as when a random value would move under an expectation.
UNEVALUABLE = (Unsupported, Rejected, IllSorted)


class ModelShape(NamedTuple):
    """The choices that a batch of models share."""

    sizes: tuple[int, ...]  # of `Roles.sizes`
    dimension: int  # every other size
    length: int  # how many values an index takes, and how many points there are
    sides: int  # of each coin; an outcome is a throw of all the coins
    style: str  # of the functions that are quantified over


class ColumnGroup(NamedTuple):
    """Columns that are drawn together."""

    kind: str  # "real", "integer", "index", "point", "truth", "weight", "slack" or "gram"
    width: int
    bounds: ValueRange = ValueRange()
    side: int = 0  # of the matrices whose upper triangles a "gram" block holds


class Arrangement(NamedTuple):
    """How a symbol's numbers are arranged: by outcome, then by monomial, then by coordinate."""

    shape: tuple[int, ...]
    smooth: list[int]  # the arguments in which it is a polynomial; the rest are a table's key
    monomials: list[tuple[int, ...]]
    stored: int  # coordinates of a value; only the upper triangle of a symmetric matrix
    versions: int  # one for each outcome, or side of its coin
    block: ColumnGroup


def _uniform(seeds: Array, first: int, count: int, stream: int) -> Array:
    """Numbers in (0, 1) that depend on the seed and the column alone, by SplitMix64's mixer."""
    columns = np.arange(first, first + count, dtype=np.uint64) * np.uint64(8) + np.uint64(stream)
    z = (seeds.astype(np.uint64)[:, None] << np.uint64(24)) + columns + np.uint64(1)
    z *= np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((z >> np.uint64(12)).astype(np.float64) + 0.5) / 2.0**52


class Layout:
    """Which columns hold what. Column 0 is the row's seed, and the rest are added on demand."""

    def __init__(self, roles: Roles, frame: ModelShape, lattice_share: float) -> None:
        self.roles, self.frame, self.lattice_share = roles, frame, lattice_share
        self.sizes = dict(zip(roles.sizes, frame.sizes, strict=True))
        fixed = len(set(roles.factor.values()))
        self.coins = min(max(fixed + (frame.length if roles.families else 0), 1), MAX_COINS)
        self.outcomes = frame.sides**self.coins
        self.forms: dict[Symbol, Arrangement] = {}
        self.width = 1
        self._firsts: dict[int, int] = {}  # for each block, the first column of its symbol
        self.blocks: dict[tuple[Symbol, int], tuple[int, ColumnGroup]] = {}

    def start(self, symbol: Symbol, slot: int, block: ColumnGroup) -> int:
        if (symbol, slot) not in self.blocks:
            self.blocks[symbol, slot] = self.width, block
            self._firsts[self.width] = min(
                s for (t, _), (s, _) in self.blocks.items() if t == symbol
            )
            self.width += block.width
        return self.blocks[symbol, slot][0]

    def coin(self, symbol: Symbol, slots: Indices) -> Indices | None:
        """The one coin that each term of the symbol reads, or None if it reads them all."""
        if symbol in self.roles.families:
            return (len(set(self.roles.factor.values())) + slots) % self.coins
        if symbol in self.roles.factor:
            return np.full_like(slots, self.roles.factor[symbol] % self.coins)
        return None

    def columns(self) -> list[ColumnGroup]:
        """For each column, its block."""
        blocks = [block for _, block in self.blocks.values() for _ in range(block.width)]
        return [ColumnGroup("index", 1), *blocks]

    def filled(self, numbers: Array) -> Array:
        """The rows, with first draws for the columns that they lack."""
        if numbers.shape[1] == self.width:
            return numbers
        new = [item for item in self.blocks.values() if item[0] >= numbers.shape[1]]
        spend(150 * len(new) + len(numbers) * self.width / 30)
        return np.hstack([numbers, *(self._draw(numbers[:, 0], *item) for item in new)])

    def _signed(self, seeds: Array, start: int, width: int, first: int) -> tuple[Array, Mask]:
        """Numbers of any sign and many scales, and the rows that have only short ones."""
        manner = _uniform(seeds, 0, 4, 0)
        short = manner[:, :1] < self.lattice_share
        spread = np.where(manner[:, 1:2] < NARROW_SHARE, NARROW_SPREAD, WIDE_SPREAD)
        level = short & (manner[:, 3:] < LEVEL_SHARE)
        u: Array = np.where(level, _uniform(seeds, first, 1, 1), _uniform(seeds, start, width, 1))
        size = np.where(short, LATTICE[(u * len(LATTICE)).astype(int)], (u / (1 - u)) ** spread)
        signed = (manner[:, 2:3] < SIGNED_SHARE) & ~level
        negative = signed & (_uniform(seeds, start, width, 2) < NEGATIVE_SHARE)
        return np.where(negative, -size, size) + 0.0, short

    def _draw(self, seeds: Array, start: int, block: ColumnGroup) -> Array:
        kind, width, (low, high, open_low, open_high), side = block
        if kind == "gram":
            count = width // (side * (side + 1) // 2)
            roots = self._signed(seeds, 4 * start, count * side * side, start)[0]
            roots = roots.reshape(len(seeds), count, side, side)
            upper = np.triu_indices(side)
            return (roots @ roots.swapaxes(2, 3))[:, :, upper[0], upper[1]].reshape(-1, width)
        if kind in ("point", "index", "truth"):
            u = _uniform(seeds, start, width, 3)
            if kind == "truth":
                return np.where(u < TRUE_SHARE, 1.0, -1.0)
            # Indices lean to the frame's length, since shorter frames have their own turn.
            steps = np.floor((u if kind == "point" else u**0.6) * self.frame.length)
            return steps if kind == "point" else np.minimum(first_index(block.bounds) + steps, high)
        value, short = self._signed(seeds, start, width, self._firsts[start])
        if kind == "slack":
            tight = _uniform(seeds, start, width, 4) < tight_share(seeds)[:, None]
            return np.where(
                tight & (not open_low), 0, np.where((value == 0) & open_low, 1, abs(value))
            )
        if kind == "weight":
            return np.where(short, 1.0, abs(value))
        if kind == "integer":
            value = np.sign(value) * np.floor(np.where(short, abs(value), 3 * abs(value) ** 1.5))
            if low > -math.inf:
                return np.minimum(first_index(block.bounds) + abs(value), np.floor(high))
            return value if high == math.inf else math.floor(high) - open_high - abs(value)
        if low == -math.inf and high == math.inf:
            return value
        size = np.where((value == 0) & (open_low or open_high), 1.0, abs(value))
        if high == math.inf or low == -math.inf:
            return low + size if high == math.inf else high - size
        share = np.where((size == 3) & (not open_high), 1.0, size / (1 + size))
        return low + (high - low) * share


def tight_share(seeds: Array) -> Array:
    return np.array(TIGHT_SHARES)[seeds.astype(int) % len(TIGHT_SHARES)]


def first_index(bounds: ValueRange) -> int:
    """Where an integer's values start: at its lower bound, or else at 1."""
    if bounds.low == -math.inf:
        return 1
    return math.floor(bounds.low) + 1 if bounds.open_low else math.ceil(bounds.low)
