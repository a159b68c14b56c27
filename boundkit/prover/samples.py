"""What floating-point samples say about a goal. They only steer the search."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import arb, ctx
from numpy.typing import NDArray

from boundkit.kernel.claims import Chain
from boundkit.kernel.context import context
from boundkit.kernel.goals import SIGNS, Goal, Prop, ordered
from boundkit.kernel.intervals import Interval
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.terms import ZERO, Term
from boundkit.kernel.work import metered_cache, spend
from boundkit.numeric.floats import evaluate
from boundkit.numeric.points import admissible
from boundkit.prover.kinds import has_binder

Array = NDArray[Any]
COUNT = 128


class Sample:
    """Terms evaluated at one set of points."""

    def __init__(self, point: dict[str, Array], margin: float = 8) -> None:
        self.point, self.margin = point, margin
        self._cache: dict[Any, Any] = {}
        self._signs: dict[Term, Array] = {}
        self.empty = any(len(column) == 0 for column in point.values())

    def values(self, term: Term) -> tuple[Array, Array]:
        if self.empty:
            return np.zeros(0), np.zeros(0)
        return evaluate(term, self.point, self._cache)

    def signs(self, term: Term) -> Array:
        """1 or -1 at each point, or 0 where rounding could hide the sign."""
        if term not in self._signs:
            spend(25)
            value, error = self.values(term)
            with np.errstate(all="ignore"):
                signs = np.where(np.abs(value) > self.margin * error, np.sign(value), 0)
            if 4 * np.count_nonzero(signs) < len(signs) and error.any() and not has_binder(term):
                self._look_closer(term, signs, np.flatnonzero((signs == 0) & (error > 0)))
            self._signs[term] = signs
        return self._signs[term]

    def _look_closer(self, term: Term, signs: Array, blind: Array) -> None:
        """Where doubles see little, ask Arb at a few points, unless the term seems to be 0."""
        misses = 0
        for i in blind[len(blind) // 24 :: len(blind) // 12 + 1] if self.margin < 100 else ():
            with ctx.workprec(256):
                value = self._exactly(term, i)
            signs[i] = (value.lo > 0) - (value.hi < 0)
            misses += not signs[i]
            if misses > 2 + np.count_nonzero(signs):
                return

    def _exactly(self, term: Term, i: int) -> Interval:
        return Ranges({n: Interval.around(arb(column[i])) for n, column in self.point.items()})(
            term
        )

    def sign(self, term: Term) -> int | None:
        """The one sign that occurs, 0 if none does, and None if both do."""
        signs = self.signs(term)
        up, down = bool((signs > 0).any()), bool((signs < 0).any())
        return None if up and down else up - down

    def undefined(self, term: Term) -> bool:
        return bool(np.isnan(self.values(term)[0]).any())

    def clear(self, term: Term) -> bool:
        """Whether the term has a value, beyond doubt, at most points."""
        value, error = self.values(term)
        return not np.isnan(value).any() and 2 * np.isfinite(error).sum() >= len(error)

    def vanishes(self, term: Term) -> bool:
        return not self.empty and self.clear(term) and self.sign(term) == 0

    def touches(self, term: Term) -> bool:
        """Whether the term is 0, within rounding, at some point."""
        value, error = self.values(term)
        return bool((np.isfinite(error) & (np.abs(value) / 1e3 <= error)).any())

    def _is_zero_somewhere(self, term: Term) -> bool:
        """Look closer at the simple points, such as closed ends, where it might be exactly 0."""
        value, error = self.values(term)
        if ((value == 0) & (error == 0)).any():
            return True
        doubtful = (np.abs(value) <= error) & (error < 1e-9)
        for column in self.point.values():
            doubtful &= (np.abs(column) <= 64) & (np.round(column.clip(-99, 99) * 8) == column * 8)
        for i in np.flatnonzero(doubtful)[:2] if self.point else ():
            if self._exactly(term, i).has("="):
                return True
        return False

    def allows(self, prop: Prop) -> bool:
        """False if some point shows the proposition false."""
        value, error = self.values(prop.term)
        if np.isnan(value).any():
            return False
        if prop.kind == "integer":
            return not (np.abs(value - np.round(value)) / self.margin > error).any()
        if prop.kind in (">", "!=") and self._is_zero_somewhere(prop.term):
            return False
        if prop.kind in ("defined", "!="):
            return True
        return self.sign(prop.term) in ((0,) if prop.kind == "=" else (0, 1))


def chain_of(prop: Prop) -> Chain:
    return Chain(prop.term.args if prop.term.op == "sub" else (prop.term, ZERO), (prop.kind,))


def integers_of(conditions: frozenset[Prop]) -> tuple[str, ...]:
    return tuple(sorted(p.term.name for p in conditions if p.kind == "integer" and p.term.name))


@metered_cache(maxsize=200)
def _sample(conditions: frozenset[Prop], names: frozenset[str]) -> Sample:
    chains = [chain_of(p) for p in ordered(conditions) if p.kind in SIGNS]
    point = admissible(chains, integers_of(conditions), sorted(names), COUNT)
    for prop in conditions:
        if prop.kind not in SIGNS and prop.term.args and point and not Sample(point).empty:
            value = evaluate(prop.term, point)[0]
            meets = ~np.isnan(value) if prop.kind == "defined" else value == np.round(value)
            point = {name: column[meets] for name, column in point.items()}
    # Points meet an equation only to a few units in the last place.
    return Sample(point, 1e3 if any(p.kind == "=" for p in conditions) else 8)


def sample(goal: Goal) -> Sample:
    return _sample(goal.conditions, goal.free)


def plausible(goal: Goal) -> bool:
    """False if a sample shows the goal false. A contradiction is plausible if none is found."""
    claim = goal.conclusion
    if not isinstance(claim, Prop):
        return True
    # Samples cannot tell whether a series converges, or whether constants contradict each other.
    if any(p.kind not in SIGNS and has_binder(p.term) for p in goal.conditions):
        return True
    if not goal.free and not all(context(frozenset()).shows(p) for p in goal.conditions):
        return True
    return sample(goal).allows(claim)
