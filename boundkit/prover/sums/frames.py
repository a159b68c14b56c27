"""A binder under a goal's conditions, and the kernel's rules as they apply to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

from boundkit.kernel.calculus import body_at, derivative
from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop, above, below, defined, relate
from boundkit.kernel.linear import rational
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.rules.binders import parts_at, reindexed
from boundkit.kernel.terms import (
    INFINITIES,
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    Term,
    app,
    fresh,
    num,
    substitute,
)
from boundkit.prover.classify import is_algebraic
from boundkit.prover.engine import Attempt, Prover
from boundkit.prover.forms import algebra_under, factor, simplified
from boundkit.prover.sums.ends import limit_along
from boundkit.prover.tactics import (
    ABOVE,
    BELOW,
    EXACT,
    Estimate,
    Exchange,
    bound,
    chained,
    holds,
    identity,
    refined,
)


class Potential(NamedTuple):
    """A function of the index whose increments bound the body, and how to prove that they do."""

    term: Term
    prove: Callable[[Goal], bool]


class Frame:
    """A sum, product or integral, with a new name `k` for its index. `goal` says that it is
    defined, and `over` has the conditions under which k is in its range."""

    def __init__(self, prover: Prover, goal: Goal, binder: Term, *, keep: bool = False) -> None:
        """The conditions are dropped for a constant, unless they are to be kept for its parts."""
        self.prover, self.binder = prover, binder
        self.goal = Goal(goal.conditions if binder.free or keep else frozenset(), defined(binder))
        _, index, self.low, self.high = binder.args
        self.k = fresh(index.name, self.goal.free)
        self.body = body_at(binder, self.k)
        self.discrete = closed = binder.op != "integral"
        ends = [*above(self.k, self.low, closed=closed), *below(self.k, self.high, closed=closed)]
        whole = [Prop("integer", self.k)] if self.discrete else []
        self.over = self.goal.given(*ends, *whole).to(defined(self.body + self.k))
        self.endless = self.low in INFINITIES or self.high in INFINITIES

    @property
    def backward(self) -> bool:
        """Whether this is an integral that evidently runs from high to low."""
        if self.discrete or self.endless:
            return not self.discrete and (self.low is OO or self.high is MINUS_OO)
        return context(self.goal.conditions).range(self.low - self.high).has(">")

    def defines(self, term: Term, prop: Prop) -> bool:
        """Show that a term is defined, because a proved proposition mentions it."""
        return self.prover.by(self.goal.to(defined(term)), "have", props=(prop,))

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

    def equals(self, value: Term, rule: str, **arguments: object) -> Estimate:
        """The value that a rule gives for the binder."""

        def prove() -> bool:
            stated = self.states(EXACT, value)
            shown = self.prover.by(stated, rule, binder=self.binder, **arguments)
            return shown and self.defines(self.binder, stated.prop)

        return Estimate(value, EXACT, prove)

    def vanishing(self, prove: Attempt) -> Estimate:
        """The value 0, which the kernel states as `binder = 0` with no subtraction."""
        plain = self.goal.to(Prop("=", self.binder))
        return Estimate(ZERO, EXACT, lambda: prove() and self.prover.via(plain, self.binder - ZERO))

    def parts(self, point: Term) -> tuple[Frame, Frame]:
        left, right = parts_at(self.binder, point)
        return self.of(left), self.of(right)

    def beyond(self, point: Term, *, upward: bool) -> Frame:
        """The part between a point and the high end, or the low end."""
        lower, upper = self.parts(point)
        return upper if upward else lower

    def cut(self, point: Term) -> Estimate:
        left, right = parts_at(self.binder, point)
        whole = left * right if self.binder.op == "product" else left + right
        return self.equals(whole, "cut", point=point)

    def remainder(self, point: Term, *, first: bool) -> tuple[Frame, Estimate]:
        """The first or the second part at a point of the range, as the whole less the other."""
        parts, cut, prover = self.parts(point), self.cut(point), self.prover
        part, other = parts if first else parts[::-1]
        value = self.binder - other.binder

        def prove() -> bool:
            if prover.prove(self.goal):
                for piece in parts:
                    prover.by(piece.goal, "inside", binder=self.binder, point=point)
            stated = self.goal.to(bound(part.binder, EXACT, value))
            return cut.prove() and chained(prover, stated, [(self.binder, EXACT, cut.value)])

        return part, Estimate(value, EXACT, prove)

    def defined_like(self, other: Frame) -> bool:
        """Show that the binder is defined, as one is that differs only in how it is written."""
        prover = self.prover
        twin = self.of(app(other.binder.op, *other.binder.args[:2], self.low, self.high))
        if prover.knows(self.goal) or not prover.prove(other.goal):
            return prover.knows(self.goal)
        for old, new in ((self.low, other.low), (self.high, other.high)):
            if old is not new:
                prover.by(twin.goal, "replace", old=old, new=new)
        return prover.knows(self.goal) or self.termwise(EXACT, (ONE, twin.binder)).prove()

    def renamed(self, other: Frame) -> Estimate:
        def prove() -> bool:
            stated = self.states(EXACT, other.binder)
            return self.defined_like(other) and identity(self.prover, stated)

        return Estimate(other.binder, EXACT, prove)

    def unrolled(self, most: int) -> Estimate | None:
        """A sum or product of few terms, written out."""
        length = None if self.endless else rational(self.simplified(self.high - self.low))
        if not self.discrete or length is None or length >= most:
            return None
        points = (self.simplified(self.low + j) for j in range(int(length) + 1))
        terms, op = [self.at(self.body, point) for point in points], self.binder.op
        value = reduce(
            partial(app, "add" if op == "sum" else "mul"), terms or [ZERO if op == "sum" else ONE]
        )
        return Estimate(value, EXACT, lambda: identity(self.prover, self.states(EXACT, value)))

    def reindexed(self, shift: Term, *, mirror: bool) -> Estimate:
        other = reindexed(self.binder, shift, mirror)
        return self.equals(other, "reindex", shift=shift, mirror=mirror)

    def reversed(self) -> Estimate:
        return self.equals(-self.between(self.high, self.low).binder, "reverse")

    def logarithmic(self) -> Estimate:
        logs = app("sum", app("log", self.binder.args[0]), *self.binder.args[1:])
        return self.equals(app("exp", logs), "logarithm")

    def refined(self, first: Estimate, *later: tuple[Term, Estimate]) -> Estimate:
        return refined(self.prover, self.goal, self.binder, first, *later)

    def termwise(
        self, side: int, *parts: tuple[Term, Term], using: Sequence[Exchange] = ()
    ) -> Estimate:
        """The binder against a combination of others, whose bodies are compared with its own."""
        scaled = [other if weight is ONE else weight * other for weight, other in parts]
        value, sign = sum(scaled[1:], scaled[0]) if parts else ZERO, side or 1
        weighted = ((num(sign), self.binder), *((-sign * w, other) for w, other in parts))
        total = sum((weight * other for weight, other in weighted), ZERO)
        shown = self.goal.to(Prop(">=" if side else "=", total))

        def prove() -> bool:
            rule = {"kind": shown.prop.kind, "parts": weighted, "k": self.k}
            compared = apply(shown, Step("termwise", rule))[-2]
            if using:
                chained(self.prover, compared, using)
            elif len(parts) == 1 and parts[0][0] is ONE:  # it may be known in a plainer form
                plain = self.over.to(bound(self.body, side, body_at(parts[0][1], self.k)))
                if self.prover.knows(plain):
                    self.prover.via(compared, plain.prop.term)
            if not self.prover.by(shown, "termwise", **rule):
                return False
            stated = self.states(side, value)
            self.defines(self.binder, shown.prop)
            return self.prover.knows(stated) or self.prover.via(stated, total)

        return Estimate(value, side, prove)

    def limit(self, term: Term, end: Term) -> Term | None:
        """The limit at one end of the range, now proved."""
        return limit_along(self.prover, self.over, term, self.k, (self.low, self.high), end)

    def _ends(self, term: Term) -> tuple[Term, Term, Term] | None:
        values = []
        for end, place in ((self.low, self.low), (self.high, self.high + 1)):
            reached = self.discrete and end not in INFINITIES
            value = self.at(term, place) if reached else self.limit(term, end)
            if value is None or value in INFINITIES:
                return None
            values.append(value)
        return term, values[0], values[1]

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
                return shown and self.defines(self.binder, stated.prop)

            return Estimate(last - first, side, prove)

        return [*map(estimate, [EXACT] if lower == upper else given)]

    def exact(self, primitive: Term) -> Estimate | None:
        potential = Potential(primitive, lambda goal: identity(self.prover, goal))
        for raw in self.telescope(potential, potential):
            neat = raw.value
            if neat.free and is_algebraic(neat) and holds(self.prover, self.goal.to(defined(neat))):
                neat = min(neat, self.factored(neat), key=lambda term: term.size)
            same = partial(identity, self.prover, self.goal.to(bound(raw.value, EXACT, neat)))
            return self.refined(raw, (raw.value, Estimate(neat, EXACT, same)))
        return None

    def factored(self, term: Term) -> Term:
        """The normal form of a term, as a product."""
        algebra = algebra_under(self.prover, self.over if self.moves(term) else self.goal)
        scale, factors = factor(algebra, algebra.normal(term))
        result = num(scale)
        for p, power in factors:
            part = algebra.polynomial_term(p)
            part = part if abs(power) == 1 else part ** abs(power)
            result = result * part if power > 0 else result / part
        return result
