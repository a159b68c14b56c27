"""A binder under a goal's conditions, and the kernel's rules as they apply to it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from boundkit.kernel.calculus import body_at, derivative
from boundkit.kernel.goals import Goal, Prop, above, below, defined, relate
from boundkit.kernel.rules.binders import parts_at, reindexed
from boundkit.kernel.terms import INFINITIES, ONE, ZERO, Term, app, fresh, substitute
from boundkit.search.forms import simplified
from boundkit.search.prover import Prover
from boundkit.search.sums.ends import limit_along
from boundkit.search.sums.steps import (
    ABOVE,
    BELOW,
    EXACT,
    Estimate,
    bound,
    defined_by,
    identity,
)


class Potential(NamedTuple):
    """A function of the index whose increments bound the body, and how to prove that they do."""

    term: Term
    prove: Callable[[Goal], bool]


class Frame:
    def __init__(self, prover: Prover, goal: Goal, binder: Term) -> None:
        self.prover, self.binder = prover, binder
        self.goal = Goal(goal.conditions if binder.free else frozenset(), defined(binder))
        _, index, self.low, self.high = binder.args
        self.k = fresh(index.name, self.goal.free)
        self.body = body_at(binder, self.k)
        self.discrete = closed = binder.op != "integral"
        ends = [*above(self.k, self.low, closed=closed), *below(self.k, self.high, closed=closed)]
        whole = [Prop("integer", self.k)] * self.discrete
        self.over = self.goal.given(*ends, *whole).to(defined(self.body + self.k))
        self.endless = self.low in INFINITIES or self.high in INFINITIES

    def of(self, binder: Term) -> Frame:
        return Frame(self.prover, self.goal, binder)

    def with_body(self, body: Term) -> Frame:
        return self.of(app(self.binder.op, body, self.k, self.low, self.high))

    def between(self, low: Term, high: Term) -> Frame:
        return self.of(app(self.binder.op, *self.binder.args[:2], low, high))

    def continuous(self) -> Frame:
        """The integral of the same body between the same limits."""
        return self.of(app("integral", *self.binder.args))

    def moves(self, term: Term) -> bool:
        return self.k.name in term.free

    def at(self, term: Term, point: Term) -> Term:
        return substitute(term, {self.k.name: point})

    def increment(self, term: Term) -> Term:
        return self.at(term, self.k + 1) - term if self.discrete else derivative(term, self.k)

    def step(self, side: int, potential: Term) -> Goal:
        """That the potential's increment lies on this side of the body."""
        return self.over.to(
            relate(self.body, ">=" if side > 0 else "<=", self.increment(potential))
        )

    def states(self, side: int, value: Term) -> Goal:
        return self.goal.to(bound(self.binder, side, value))

    def simplified(self, term: Term) -> Term:
        return simplified(self.prover, self.over if self.moves(term) else self.goal, term)

    def _equals(self, value: Term, rule: str, **arguments: object) -> Estimate:
        def prove() -> bool:
            stated = self.states(EXACT, value)
            shown = self.prover.by(stated, rule, binder=self.binder, **arguments)
            return shown and defined_by(self.prover, self.goal, self.binder, stated.prop)

        return Estimate(value, EXACT, prove)

    def parts(self, point: Term) -> tuple[Frame, Frame]:
        left, right = parts_at(self.binder, point)
        return self.of(left), self.of(right)

    def cut(self, point: Term) -> Estimate:
        left, right = parts_at(self.binder, point)
        whole = left * right if self.binder.op == "product" else left + right
        return self._equals(whole, "cut", point=point)

    def reindexed(self, shift: Term, *, mirror: bool) -> Estimate:
        other = reindexed(self.binder, shift, mirror)
        return self._equals(other, "reindex", shift=shift, mirror=mirror)

    def reversed(self) -> Estimate:
        return self._equals(-self.between(self.high, self.low).binder, "reverse")

    def logarithmic(self) -> Estimate:
        logs = app("sum", app("log", self.binder.args[0]), *self.binder.args[1:])
        return self._equals(app("exp", logs), "logarithm")

    def termwise(self, side: int, parts: list[tuple[Term, Term]]) -> Estimate:
        """The binder against a combination of others, whose bodies are compared with its own."""
        value = sum((w * other for w, other in parts[1:]), parts[0][0] * parts[0][1])
        sign = side or 1
        weighted = ((sign * ONE, self.binder), *((-sign * w, other) for w, other in parts))
        total = sum((weight * other for weight, other in weighted), ZERO)
        shown = self.goal.to(Prop(">=" if side else "=", total))

        def prove() -> bool:
            rule = {"kind": shown.prop.kind, "parts": weighted, "k": self.k}
            if not self.prover.by(shown, "termwise", **rule):
                return False
            stated = self.states(side, value)
            return self.prover.knows(stated) or self.prover.via(stated, total)

        return Estimate(value, side, prove)

    def end_value(self, term: Term, end: Term) -> Term | None:
        """What the telescope rule takes for a function's value at an end. A limit gets proved."""
        if self.discrete and end not in INFINITIES:
            return self.simplified(self.at(term, end + 1 if end is self.high else end))
        return limit_along(self.prover, self.over, term, self.k, (self.low, self.high), end)

    def _ends(self, term: Term) -> tuple[Term, Term, Term] | None:
        if self.discrete and self.low not in INFINITIES:
            first: Term | None = self.simplified(self.at(term, self.low))
        else:
            first = self.end_value(term, self.low)
        last = first and self.end_value(term, self.high)
        if first is None or last is None or first in INFINITIES or last in INFINITIES:
            return None
        return term, first, last

    def telescope(self, lower: Potential | None, upper: Potential | None) -> list[Estimate]:
        """A bound from each potential, or a value if they are the same. None if an end lacks."""
        given = {side: p for side, p in ((BELOW, lower), (ABOVE, upper)) if p}
        ends = {side: found for side, p in given.items() if (found := self._ends(p.term))}
        if len(ends) < len(given):
            return []
        rule = {"binder": self.binder, "k": self.k}
        rule |= {"lower": ends.get(BELOW), "upper": ends.get(ABOVE)}  # type: ignore[dict-item]

        def estimate(side: int) -> Estimate:
            _, first, last = ends[side or BELOW]

            def prove() -> bool:
                stated = self.states(side, last - first)
                if self.prover.knows(stated):
                    return True
                if not all(p.prove(self.step(s, p.term)) for s, p in given.items()):
                    return False
                shown = self.prover.by(stated, "telescope", **rule)
                return shown and defined_by(self.prover, self.goal, self.binder, stated.prop)

            return Estimate(last - first, side, prove)

        return [*map(estimate, [EXACT] if lower == upper else given)]

    def exact(self, primitive: Term) -> Estimate | None:
        potential = Potential(primitive, lambda goal: identity(self.prover, goal))
        return next(iter(self.telescope(potential, potential)), None)
