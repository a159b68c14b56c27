"""Induction on the upper limit of a sum or product."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from boundkit.kernel.goals import SIGNS, Goal, Prop, defined, relate
from boundkit.kernel.linear import rational
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import ONE, Term, num, substitute, var
from boundkit.prover.engine import Prover
from boundkit.prover.forms import simplified
from boundkit.prover.samples import integers_of, plausible, sample
from boundkit.prover.solve import span
from boundkit.prover.sums.frames import Frame
from boundkit.prover.sums.plans import Plan, cost
from boundkit.prover.tactics import EXACT, binders_in, chained, coefficient, least_integer

DELAYS = (0, 1, 2, 4, 8, 16, 32)  # how many values may come before the step starts to work
MAX_STRIDE = 4
PRODUCT_COST = 8  # just below that of taking logarithms


def _unfolds(binder: Term, n: Term) -> bool:
    """Whether n + 1 for n only adds a few terms at the top."""
    body, index, low, high = binder.args
    stride = rational(substitute(high, {n.name: n + 1}) - high) or 0
    fixed = n.name not in (body.free - index.free) | low.free
    return binder.op != "integral" and fixed and 0 < stride <= MAX_STRIDE


class Induction:
    """The claim at n + 1 is a multiple of that at n, plus a rest that has the sign too."""

    def __init__(self, prover: Prover, goal: Goal, n: Term, base: Term) -> None:
        self.prover, self.goal, self.n, self.base = prover, goal, n, base
        self.step = apply(goal, Step("induct", {"n": n, "base": base}))[-1]
        plain = (p for p in self.step.conditions if p.kind in SIGNS or p.term.op == "var")
        kept = frozenset(p for p in plain if p.term.free and p != goal.prop)
        self.plain, term = Goal(kept, self.step.prop), self.step.prop.term
        self.cuts = {}
        binders = [b for b in binders_in(goal.prop.term) if n.name in b.free]
        for binder in binders:
            later = Frame(prover, self.plain, substitute(binder, {n.name: n + 1}))
            cut, (_, new) = later.cut(binder.args[3]), later.parts(binder.args[3])
            terms = new.unrolled(MAX_STRIDE)
            self.cuts[later.binder] = later.refined(cut, (new.binder, terms)) if terms else cut
            term = replaced(term, later.binder, self.cuts[later.binder].value)
        after, before = (coefficient(t, binders[0]) for t in (term, goal.prop.term))
        self.factor = simplified(prover, self.plain, after / before) if after and before else ONE
        self.unfolded = self.step.to(Prop(goal.prop.kind, term))
        self.rest = simplified(prover, self.plain, term - self.factor * goal.prop.term)
        kind = goal.prop.kind
        self.needs = [Prop("=" if kind == "=" else ">=", self.rest)]
        if kind != "=":
            self.needs.append(Prop(kind, self.factor))

    @property
    def promising(self) -> bool:
        fewer = len(binders_in(self.rest)) < len(self.cuts)
        return fewer and all(plausible(self.plain.to(prop)) for prop in self.needs)

    @property
    def cost(self) -> float:
        price = 1 + cost(self.prover, self.plain.to(self.needs[0]))
        # The other way for a product, by logarithms, leaves a goal that is no easier.
        return min(price, PRODUCT_COST) if any(b.op == "product" for b in self.cuts) else price

    def prove(self) -> bool:
        prover, shape = self.prover, self.factor * self.goal.prop.term + self.rest
        return (
            prover.prove(self.step.to(defined(self.step.prop.term)))
            and prover.all(map(self.plain.to, self.needs))
            and all(cut.prove() for cut in self.cuts.values())
            and prover.evident(self.unfolded, shape, self.needs)
            and chained(prover, self.step, [(b, EXACT, cut.value) for b, cut in self.cuts.items()])
            and prover.by(self.goal, "induct", n=self.n, base=self.base)
        )


def inductions(prover: Prover, goal: Goal) -> Iterator[Plan]:
    """Takes sums or products that end at an integer n. Leaves the first case, and a step with one
    binder fewer. It wins `product(1 + 1/k^2, k, 1, n) >= 1` for integers n >= 1."""
    for n in map(var, integers_of(goal.conditions)):
        binders = [b for b in binders_in(goal.prop.term) if n.name in b.free]
        if not binders or not all(_unfolds(binder, n) for binder in binders):
            continue
        least, low = least_integer(goal, n), span(prover, goal, n).lows[0].term
        if low.free or least is None:
            if low.free and (first := Induction(prover, goal, n, low)).promising:
                yield Plan(first.cost, first.prove)
            continue
        for delay in DELAYS:
            start = relate(n, ">=", num(least + delay))
            later = goal.given(start) if delay else goal
            if sample(later).empty:
                break
            if (induction := Induction(prover, later, n, num(least + delay))).promising:
                yield Plan(induction.cost + delay / 8, partial(_from, induction, goal, start))
                break


def _from(induction: Induction, goal: Goal, start: Prop) -> bool:
    return induction.prove() and induction.prover.split(goal, start)
