"""A coarse look, in doubles, at the values of the constant for which a claim fails."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Literal

import numpy as np

from boundkit.kernel.terms import BINDERS, Term, num, subterms
from boundkit.kernel.work import (
    work_done,
)
from boundkit.numeric.floats import Array, Cache, evaluate
from boundkit.numeric.numbers import Point, from_float, from_terms
from boundkit.numeric.points import admissible
from boundkit.numeric.short import rounded
from boundkit.refute.problem import Problem
from boundkit.sharp.family import Family, slacks

_SIZES = "1e-9 1e-6 1e-3 .01 .1 .25 .5 .75 1 1.5 2 3 5 10 30 100 1e3 1e4 1e6 1e9 1e15"
LEVELS = [Fraction(0), *(sign * Fraction(size) for size in _SIZES.split() for sign in (1, -1))]
RATIOS = [Fraction(ratio) for ratio in (".5", ".8", ".95", "1", "1.05", "1.25", "2")]
HALVINGS = 8
MARGIN = 8  # how many times its error a slack must be below 0, for the point to fail


@dataclass(frozen=True)
class Level:
    """What the samples say of one value of the constant."""

    value: Fraction
    state: Literal["holds", "refuted", "undefined", "empty"]
    share: float = 1.0  # of the samples that fail, if any do
    points: tuple[Point, ...] = ()  # a few that fail

    @property
    def fails(self) -> bool:
        return self.state in ("refuted", "undefined")


@dataclass(frozen=True)
class Edge:
    """The claim fails at `start`, and is to be mended by moving the constant in `direction`."""

    start: Level
    direction: int
    safe_value: Fraction | None  # a value on the way that seems to work
    alone: bool  # the samples showed no other edge


class Scan:
    """`suspect` is a point to try in high precision too, for doubles may miss its failure."""

    def __init__(self, family: Family, suspect: dict[str, Term] | None, deadline: float) -> None:
        self.family, self.deadline = family, deadline
        self.suspect = None if suspect is None else from_terms(suspect)
        self.slacks = slacks(family.claim.relation)
        terms = [t for chain in (family.claim.relation, *family.conditions) for t in chain.terms]
        self.count = 150 if any(t.op in BINDERS and t.free for t in subterms(*terms)) else 1500
        self._points: dict[str, Array] | None = None
        self._cache: Cache = {}

    def level(self, value: Fraction, *, dense: bool = False) -> Level:
        level = self._sampled(value, dense)
        return level if self.suspect is None else self._retried(level, self.suspect)

    def _retried(self, level: Level, point: Point) -> Level:
        """The level, after a look at one more point in high precision."""
        if not (fault := Problem(self.family.at(num(level.value))).fault(point)):
            return level
        if not level.fails:
            level = replace(level, state="undefined" if fault.subterm else "refuted")
        return replace(level, points=(point, *level.points))

    def levels(self, near: Fraction | None) -> list[Level]:
        ends = self.family.ends
        values = {*LEVELS, *(near * ratio for ratio in RATIOS if near)}
        values |= {end + step * max(abs(end), Fraction(1)) for end in ends for step in LEVELS[:15]}
        values |= {a + (b - a) * k / 8 for a, b in pairwise(ends) for k in range(8)}
        if self.family.integer:
            values = {Fraction(round(value)) for value in values}
        allowed = [value for value in values if self.family.allows(value)]
        # Should time run short, the likeliest values have been seen.
        allowed.sort(key=lambda value: abs(value - (near or 1)))
        seen = [self.level(value) for value in allowed if work_done() < self.deadline]
        seen.sort(key=lambda level: level.value)
        # Where doubles overflow or cancel, a level only seems to hold: try its neighbour's failure.
        for _ in range(2):
            for k in range(1, len(seen)):
                if seen[k - 1].fails and not seen[k].fails and work_done() < self.deadline:
                    seen[k] = self._retried(seen[k], seen[k - 1].points[0])
            seen.reverse()
        return seen

    def edge(self, levels: Sequence[Level], near: Fraction | None) -> Edge | None:
        """The boundary between failing and holding that is most likely meant, if any fails."""
        pairs = [(a, b) for a, b in pairwise(levels) if a.fails != b.fails]
        pairs = [(a, b) if a.fails else (b, a) for a, b in pairs]
        if pairs:
            bad, good = min(pairs, key=lambda pair: _unlikeliness(pair[0], pair[1], near))
            direction = 1 if good.value > bad.value else -1
            real = sum(a.state == "refuted" and b.state == "holds" for a, b in pairs)
            return Edge(self._narrowed(bad, good.value), direction, good.value, real < 2)
        if not any(level.fails for level in levels):
            return None
        # Any values that work lie between two levels, or beyond them all. Head for the mildest.
        ranked = [level for level in levels if level.state == "refuted"] or list(levels)
        mildest = min(reversed(range(len(ranked))), key=lambda k: ranked[k].share)
        if mildest == 0 and len(ranked) > 1:
            return Edge(ranked[1], -1, None, True)
        return Edge(ranked[max(mildest - 1, 0)], 1, None, True)

    def _narrowed(self, bad: Level, good: Fraction) -> Level:
        for _ in range(HALVINGS):
            middle = rounded((bad.value + good) / 2, 6)
            middle = Fraction(round(middle)) if self.family.integer else middle
            if middle in (bad.value, good) or work_done() > self.deadline:
                break
            if (level := self.level(middle)).fails:
                bad = level
            else:
                good = middle
        return bad

    def _sampled(self, value: Fraction, dense: bool) -> Level:
        family, name = self.family, self.family.constant
        if self._points is None or family.moves_conditions or dense:
            conditions = [chain.substitute({name: num(value)}) for chain in family.conditions]
            count = self.count * (6 if dense else 1)
            self._points = admissible(conditions, family.integers, family.variables, count, dense)
            self._cache = {}
        size = next((len(column) for column in self._points.values()), 1)
        if not size:
            return Level(value, "empty")
        self._cache = {term: known for term, known in self._cache.items() if name not in term.free}
        points = {**self._points, name: np.full(size, float(value))}
        undefined, depth = np.zeros(size, bool), np.zeros(size)
        for term, strict in self.slacks:
            slack, error = evaluate(term, points, self._cache)
            undefined |= np.isnan(slack)
            depth = np.fmax(depth, np.where(slack / MARGIN < -error, -slack, 0))
            depth += np.finfo(float).tiny * (strict & (slack == 0) & (error == 0))
        failing = undefined if undefined.any() else depth > 0
        if not failing.any():
            return Level(value, "holds")
        starts = _varied(self._points, np.flatnonzero(failing), depth)
        return Level(value, "undefined" if undefined.any() else "refuted", failing.mean(), starts)


def _unlikeliness(bad: Level, good: Level, near: Fraction | None) -> tuple[bool | Fraction, ...]:
    if near is not None:
        return good.state == "empty", abs(bad.value - near) + abs(good.value - near)
    # A counterexample marks a real limit, where a pole or an empty range marks a nonsensical value.
    return good.state == "empty", bad.state == "undefined", -bad.value


def _varied(points: dict[str, Array], failing: Array, depth: Array) -> tuple[Point, ...]:
    """The plainest failing point, the worst, and the two that lie furthest apart."""
    if not points:
        return ({},)
    columns = np.array([column[failing] for column in points.values()])
    oddness = np.abs(np.log10(np.abs(columns) + (columns == 0))) + 3 * (columns * 4 % 1 != 0)
    oddness += (columns < 0) / 10
    picks = [
        oddness.sum(0).argmin(),
        depth[failing].argmax(),
        columns[0].argmin(),
        columns[0].argmax(),
    ]
    return tuple(
        dict(zip(points, map(from_float, columns[:, pick]), strict=True))
        for pick in dict.fromkeys(picks)
    )
