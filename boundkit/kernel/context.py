"""What is evident from a goal's conditions: one pass of linear and interval reasoning."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from flint import ctx

from boundkit.kernel.functions import FUNCTIONS, domain
from boundkit.kernel.goals import IMPLIES, SIGNS, Prop, ordered
from boundkit.kernel.intervals import INF, MINUS_INF, NIL, WHOLE, Interval, exactly
from boundkit.kernel.linear import direction, linear, rational
from boundkit.kernel.ranges import Ranges, sign_of
from boundkit.kernel.terms import BINDERS, INFINITIES, Term, subterms, var
from boundkit.kernel.work import metered_cache, spend

BITS = 64
# How far the reasoning goes. Certificates rely on what is evident, so none of these may shrink.
MAX_LINKS, MAX_SUMS, MAX_PARTS = 12, 40, 5
_SATISFYING = {
    ">": Interval(NIL, INF, True),
    ">=": Interval(NIL, INF),
    "=": Interval(NIL, NIL),
    "!=": Interval(MINUS_INF, INF, True),
}


def _cancelling_sums(first: Prop, second: Prop) -> Iterator[Prop]:
    """first plus a positive multiple of second, for each part that this can cancel."""
    weights = dict(linear(second.term)[0])
    kind = ">" if ">" in (first.kind, second.kind) else ">="
    for part, weight in linear(first.term)[0]:
        if part in weights and (weight.numerator > 0) != (weights[part].numerator > 0):
            yield Prop(kind, first.term + second.term * (-weight / weights[part]))


def _chained(signs: list[Prop]) -> list[Prop]:
    """The signs, and the short sums of two or three of them in which a part cancels."""
    found = {direction(p.term): p for p in signs if p.kind in (">", ">=")}
    links, newest = [p for p in found.values() if len(linear(p.term)[0]) > 1], [*found.values()]
    if not 0 < len(links) <= MAX_LINKS:
        return signs
    for _ in range(2):
        spend(4 * len(links) * len(newest))
        sums = [p for pair in product(links, newest) for p in _cancelling_sums(*pair)]
        short = [p for p in sums if len(linear(p.term)[0]) <= 2 and direction(p.term) not in found]
        newest = [found.setdefault(direction(p.term), p) for p in short[:MAX_SUMS]]
    return list(dict.fromkeys([*signs, *found.values()]))


class Context(Ranges):
    """Ranges over the points that satisfy the conditions. Get one from `context`."""

    def __init__(self, conditions: frozenset[Prop], bits: int) -> None:
        spend(40 + 40 * len(conditions))
        super().__init__({})
        self.bits, in_order = bits, ordered(conditions)
        self.stated = {Prop(kind, p.term) for p in conditions for kind in IMPLIES[p.kind]}
        self.present = set(subterms(*(p.term for p in in_order))).difference(INFINITIES)
        self.absurd = False  # no point satisfies the conditions
        self.signs = [p for p in in_order if p.kind in SIGNS]
        self._defined: dict[Term, bool] = {}
        self._whole: dict[Term, bool] = {}
        self._bounds: dict[Term, Interval] = {}
        self._parallel = defaultdict(list)
        self._chained = _chained(self.signs)
        for prop in self._chained:
            name, scale, offset = direction(prop.term)
            self._parallel[name].append((prop.kind, scale, offset))
        with ctx.workprec(bits):
            self._propagate()
            for prop in in_order:  # so that `absurd` does not depend on later questions
                values = self(prop.term)
                self.absurd |= prop.kind == "integer" and values.integers().empty

    def _propagate(self) -> None:
        """Bound each part of a condition by the ranges of its other parts."""
        for _ in range(2):
            for prop in self.signs:
                parts, constant = linear(prop.term)
                if not 1 < len(parts) <= MAX_PARTS or prop.kind == "!=":
                    continue
                for part, weight in parts:
                    rest = _SATISFYING[prop.kind] - exactly(constant)
                    for other, share in parts:
                        if other is not part:
                            rest -= exactly(share) * self(other)
                    self._bounds[part] = self._bounds.get(part, WHOLE).meet(rest / exactly(weight))
                    self.known.pop(part, None)
            if self._bounds:
                self.known.clear()
        if any(self(p.term).excludes(p.kind) for p in self._chained):
            self.absurd = True

    def compute(self, term: Term) -> Interval:
        spend(12)
        if term.op == "num" and () not in self._parallel:  # no condition is about numbers alone
            return exactly(term.value)
        natural = result = super().compute(term)
        name, scale, offset = direction(term)
        if not name:
            result = exactly(-offset)
        for kind, their_scale, their_offset in self._parallel.get(name, ()):
            # their term = their_scale*(d - their_offset), and ours = scale*(d - offset)
            shift = 0 if their_offset == offset else scale * (their_offset - offset)
            same_way = (scale.numerator > 0) == (their_scale.numerator > 0)
            bound = _SATISFYING[kind] if same_way else -_SATISFYING[kind]
            result = result.meet(bound + exactly(shift) if shift else bound)
            if kind == ">" and term.op == "var" and self.is_integer(term):
                step = math.floor(shift) + 1 if same_way else math.ceil(shift) - 1
                result = result.meet(Interval(bound.lo, bound.hi) + exactly(step))
        if term in self._bounds:
            result = result.meet(self._bounds[term])
        f = FUNCTIONS.get(term.op)
        if f and f.root and f.shape in ("rising", "falling") and term.free:
            side = sign_of(self(term.args[0] - f.root))
            result = result.meet(side if f.shape == "rising" else -side)
        if term.op == "var" and self.is_integer(term):
            result = result.integers()
        if result.empty:  # so the term is defined at no admissible point
            self.absurd |= term in self.present
            return natural
        return result

    def range(self, term: Term) -> Interval:
        if (result := self.known.get(term)) is not None:
            return result
        outer, ctx.prec = ctx.prec, self.bits  # `workprec` would cost as much as the rest
        try:
            return self(term)
        finally:
            ctx.prec = outer

    def variables(self, names: frozenset[str]) -> dict[str, Interval]:
        return {name: self.range(var(name)) for name in sorted(names)}

    def is_integer(self, term: Term) -> bool:
        """Whether the term is an integer wherever it is defined."""
        if term not in self._whole:
            self._whole[term] = self._is_integer(term)
        return self._whole[term]

    def _is_integer(self, term: Term) -> bool:
        if Prop("integer", term) in self.stated or term.op in ("floor", "ceil", "sign"):
            return True
        if term.op in ("neg", "add", "sub", "mul", "abs", "min", "max", "factorial", "binomial"):
            if all(map(self.is_integer, term.args)):
                return True
        elif term.op == "pow" and all(map(self.is_integer, term.args)):
            return self.range(term.args[1]).has(">=")
        value = rational(term)
        return value is not None and value.denominator == 1

    def is_defined(self, term: Term) -> bool:
        if term.op in ("num", "var"):
            return True
        if term not in self._defined:
            self._defined[term] = term in self.present or (
                term.op not in BINDERS
                and all(map(self.is_defined, term.args))
                and any(all(map(self.shows, case)) for case in domain(term))
            )
        return self._defined[term]

    def suggests(self, prop: Prop) -> bool:
        """Whether the proposition is evident at the points where its term is defined."""
        if prop.kind == "defined" or prop in self.stated:
            return True
        if prop.kind == "integer":
            return self.is_integer(prop.term)
        return self.range(prop.term).has(prop.kind)

    def shows(self, prop: Prop) -> bool:
        return self.absurd or (self.suggests(prop) and self.is_defined(prop.term))


@metered_cache(maxsize=400)
def context(conditions: frozenset[Prop], bits: int = BITS) -> Context:
    return Context(conditions, bits)
