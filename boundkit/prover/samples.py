"""What floating-point samples say about a goal. They only steer the search."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import arb, ctx
from numpy.typing import NDArray

from boundkit.kernel.context import context
from boundkit.kernel.goals import SIGNS, Goal, Prop, ordered
from boundkit.kernel.intervals import Interval
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.terms import Term, var
from boundkit.kernel.work import metered_cache, spend
from boundkit.numeric.floats import Cache, evaluate
from boundkit.numeric.points.region import Region, region_of
from boundkit.numeric.points.sampling import FIRST_COUNT, shared_sample
from boundkit.prover.classify import has_binder, is_algebraic

Array = NDArray[Any]
MARGIN = 8  # how many times its estimated error a value must be, to have a sign
# Points meet an equation only within rounding, which a function such as exp near 0 magnifies.
EQUATION_MARGIN, EQUATION_FLOOR = 1e3, 1e-12
CLOSE_LOOKS, CLOSE_BITS = 12, 256  # the points at which Arb is asked, where doubles see little
SIMPLE_SIZE, SIMPLE_DENOMINATOR = 64, 8  # of a coordinate at which a term might be exactly 0
CLOSER_LOOK = 2_000  # points, for a goal that may fail only in a small region
SMALL_ERROR = 1e-9
WIDEST_RATIO = 1e9  # between the variables of an equation


class Sample:
    """Terms evaluated at one set of points."""

    def __init__(
        self,
        point: dict[str, Array],
        margin: float = MARGIN,
        floor: float = 0,
        cache: Cache | None = None,
    ) -> None:
        self.point, self.margin, self.floor = point, margin, floor
        self.empty = any(len(column) == 0 for column in point.values())
        self._cache: Cache = {} if cache is None else cache
        self._values: dict[Term, tuple[Array, Array]] = {}
        self._signs: dict[Term, Array] = {}
        self._sign: dict[Term, int | None] = {}
        self._allowed: dict[Prop, bool] = {}

    def values(self, term: Term) -> tuple[Array, Array]:
        """The value at each point, and an estimate of its error."""
        if self.empty:
            return np.zeros(0), np.zeros(0)
        if term not in self._values:
            self._values[term] = evaluate(term, self.point, self._cache)
        return self._values[term]

    def signs(self, term: Term) -> Array:
        """1 or -1 at each point, or 0 where rounding could hide the sign."""
        if term not in self._signs:
            spend(25)
            value, error = self.values(term)
            visible = (np.abs(value) - self.floor) / self.margin > error
            signs = np.where(visible, np.sign(value), 0)
            mostly_blind = 4 * np.count_nonzero(visible) < len(signs)
            if mostly_blind and self.margin == MARGIN and not has_binder(term):
                self._look_closer(term, signs, np.flatnonzero(~visible & (error > 0)))
            self._signs[term] = signs
        return self._signs[term]

    def _look_closer(self, term: Term, signs: Array, blind: Array) -> None:
        """Ask Arb at a few of the blind points, unless the term seems to be 0."""
        misses, stride = 0, len(blind) // CLOSE_LOOKS
        for i in blind[stride // 2 :: stride + 1]:
            with ctx.workprec(CLOSE_BITS):
                value = self._exactly(term, i)
            signs[i] = (value.lo > 0) - (value.hi < 0)
            if not signs[i]:
                misses += 1
            if misses > 2 + np.count_nonzero(signs):
                return

    def _exactly(self, term: Term, i: int) -> Interval:
        box = {name: Interval.around(arb(column[i])) for name, column in self.point.items()}
        return Ranges(box)(term)

    def sign(self, term: Term) -> int | None:
        """The one sign that occurs, 0 if none does, and None if both do."""
        if term not in self._sign:
            signs = self.signs(term)
            up, down = bool(np.count_nonzero(signs > 0)), bool(np.count_nonzero(signs < 0))
            self._sign[term] = None if up and down else up - down
        return self._sign[term]

    def undefined(self, term: Term) -> bool:
        """Whether the term has no value at some point."""
        return bool(np.count_nonzero(np.isnan(self.values(term)[0])))

    def clear(self, term: Term) -> bool:
        """Whether the term has a value, beyond doubt, at most points."""
        error = self.values(term)[1]
        return not self.undefined(term) and 2 * int(np.count_nonzero(error < np.inf)) >= len(error)

    def vanishes(self, term: Term) -> bool:
        """Whether the term seems to be 0 throughout."""
        return not self.empty and self.clear(term) and self.sign(term) == 0

    def touches(self, term: Term) -> bool:
        """Whether the term is 0, within rounding, at some point."""
        value, error = self.values(term)
        return bool((np.isfinite(error) & (np.abs(value) / EQUATION_MARGIN <= error)).any())

    def _is_zero_somewhere(self, term: Term) -> bool:
        """Look closer at the simple points, such as closed ends, where it might be exactly 0."""
        value, error = self.values(term)
        doubtful = (np.abs(value) <= error) & (error < SMALL_ERROR)
        if not np.count_nonzero(doubtful):
            return False
        if np.count_nonzero(doubtful & (error == 0)):
            return True
        if not self.point:
            return False
        for name, column in self.point.items():
            small = (np.abs(column) <= SIMPLE_SIZE) & (self.values(var(name))[1] == 0)
            doubtful &= small & (np.where(small, column, 0) * SIMPLE_DENOMINATOR % 1 == 0)
        return any(self._exactly(term, i).has("=") for i in np.flatnonzero(doubtful)[:2])

    def allows(self, prop: Prop) -> bool:
        """False if some point shows the proposition false."""
        if prop not in self._allowed:
            self._allowed[prop] = self._allows(*prop)
        return self._allowed[prop]

    def _allows(self, kind: str, term: Term) -> bool:
        if self.undefined(term):
            return False
        if kind == "integer":
            value, error = self.values(term)
            return not (np.abs(value - np.round(value)) / self.margin > error).any()
        if kind in (">", "!=") and self._is_zero_somewhere(term):
            return False
        if kind in ("defined", "!="):
            return True
        return self.sign(term) == 0 if kind == "=" else self.sign(term) in (0, 1)


def integers_of(conditions: frozenset[Prop]) -> tuple[str, ...]:
    return tuple(sorted(p.term.name for p in conditions if p.kind == "integer" and p.term.name))


def _commensurate(point: dict[str, Array], names: list[str]) -> dict[str, Array]:
    """Without the points where one of these variables is lost in the rounding of another.

    For a + b = 1 and a = 1e-20, b is 1 in doubles, and 1/(1 - b) would seem to be undefined.
    """
    if len(names) < 2:
        return point
    sizes = np.abs([point[name] for name in names])
    kept = ((sizes == 0) | (sizes >= sizes.max(0) / WIDEST_RATIO)).all(0)
    return {name: column[kept] for name, column in point.items()} if kept.any() else point


def _solved_coordinates(space: Region, point: dict[str, Array]) -> Cache:
    """Those that equations fix, each with the error of its formula, as in y = tanh(x) near 0."""
    cache: Cache = {}
    for axis in space.axes:
        roots = [bound.root for case in axis.cases for bound in case if bound.relation == "="]
        if roots and not axis.integer:
            errors = [evaluate(root, point, dict(cache))[1] for root in roots]
            cache[var(axis.name)] = point[axis.name], np.min(errors, axis=0), None
    return cache


@metered_cache(maxsize=1)
def _lent() -> dict[frozenset[Prop], frozenset[Prop]]:
    """For some conditions, others with the same points, whose samples serve for them."""
    return {}


def lend_sample(goal: Goal, conditions: frozenset[Prop]) -> None:
    """Let the goal's samples serve for equivalent conditions, if those only lack some bounds."""
    dropped = goal.conditions - conditions
    if conditions < goal.conditions and all(p.kind in (">", ">=") for p in dropped):
        _lent().setdefault(conditions, goal.conditions)


@metered_cache(maxsize=200)
def _sample(conditions: frozenset[Prop], names: frozenset[str], count: int) -> Sample:
    if (lender := _lent().get(conditions)) and all(p.term.free <= names for p in lender):
        return _sample(lender, names, count)
    props = ordered(conditions)
    signs = frozenset(p for p in props if p.kind in SIGNS)
    space = region_of(signs, frozenset(integers_of(conditions)), tuple(sorted(names)), None)
    point, cache = first = shared_sample(space, count)
    for prop in props:
        if prop.kind not in SIGNS and prop.term.args and point and not Sample(point).empty:
            value = evaluate(prop.term, point)[0]
            meets = ~np.isnan(value) if prop.kind == "defined" else value == np.round(value)
            point = {name: column[meets] for name, column in point.items()}
    if equations := [p.term for p in props if p.kind == "="]:
        for equation in equations:
            point = _commensurate(point, sorted(equation.free))
        floor = 0 if all(map(is_algebraic, equations)) else EQUATION_FLOOR
        return Sample(point, EQUATION_MARGIN, floor, _solved_coordinates(space, point))
    return Sample(point, cache=cache if point is first[0] else None)


def sample(goal: Goal) -> Sample:
    """The samples of the goal's conditions, which all goals with those conditions share."""
    return _sample(goal.conditions, goal.free, FIRST_COUNT)


def plausible(goal: Goal, count: int = FIRST_COUNT) -> bool:
    """False if a sample shows the goal false. A contradiction is plausible if none is found."""
    claim, free = goal.conclusion, goal.free
    if not isinstance(claim, Prop):
        return True
    # Samples cannot tell whether a series converges, or whether constants contradict each other.
    if any(p.kind not in SIGNS and has_binder(p.term) for p in goal.conditions):
        return True
    if not free and not all(map(context(frozenset()).shows, ordered(goal.conditions))):
        return True
    return _sample(goal.conditions, free, count).allows(claim)
