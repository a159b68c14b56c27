"""Binomial coefficients and factorials of integers, compared by their ratios from step to step."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from boundkit.kernel.context import context
from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal, Prop, defined, negation, relate
from boundkit.kernel.linear import rational
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.terms import ZERO, Term, fresh, substitute, subterms, var
from boundkit.prover.classify import is_algebraic, operations
from boundkit.prover.engine import Attempt, Commit, Options, Prover
from boundkit.prover.forms import simplified
from boundkit.prover.samples import integers_of, plausible, sample
from boundkit.prover.solve import plain_bound, span
from boundkit.prover.strategies.signs import by_fact
from boundkit.prover.tactics import holds, identity

FACTORIALS = ("binomial", "factorial", "gamma")
MOST_INDUCTIONS = 2  # that are tried on one goal


def outside_range(prover: Prover, goal: Goal) -> Options:
    """Takes binomial(n, k) of integers, where k may be below 0 or past n. Leaves the goal with 0 in
    its place there, and the goal for 0 <= k <= n, where it is a ratio of factorials.

    It wins `binomial(n, k) >= 0 for n >= 0, n integer, k integer`.
    """
    if "binomial" not in operations(goal.prop.term):
        return
    known = context(goal.conditions)
    for choice in subterms(goal.prop.term):
        if choice.op != "binomial" or not all(map(known.is_integer, choice.args)):
            continue
        n, k = choice.args
        if rational(k) is not None or rational(n - k) is not None:  # it is a polynomial
            continue
        for inside, name in ((k, "binomial below 0"), (n - k, "binomial past the top")):
            case = Prop(">=", inside)
            if holds(prover, goal.to(case)):
                continue
            if holds(prover, goal.to(negation(case))):
                yield Commit(partial(by_fact, prover, goal, choice, ZERO, name, n=n, k=k))
            yield Commit(partial(prover.split, goal, case))


class Ratios:
    """Induction for larger >= smaller >= 0, where each step multiplies the larger by more."""

    def __init__(self, prover: Prover, goal: Goal, n: Term, base: Term) -> None:
        self.prover, self.goal, self.n, self.base = prover, goal, n, base
        self.step = apply(goal, Step("induct", {"n": n, "base": base}))[-1]
        self.plain = Goal(self.step.conditions - {goal.prop}, goal.prop)
        larger, smaller = goal.prop.term.args
        own, other = (self._ratio(side) for side in (larger, smaller))
        self.shape = own * goal.prop.term + (own - other) * smaller
        self.gain = Prop(">=", own - other)
        self.needs = [self.gain, Prop(goal.prop.kind, own), Prop(">=", smaller)]

    def _ratio(self, side: Term) -> Term:
        return simplified(
            self.prover, self.plain, substitute(side, {self.n.name: self.n + 1}) / side
        )

    @property
    def simpler(self) -> bool:
        return operations(self.gain.term).isdisjoint((*FACTORIALS, "loggamma"))

    @property
    def promising(self) -> bool:
        return self.simpler and all(plausible(self.plain.to(need)) for need in self.needs)

    def prove(self) -> bool:
        # The identity is shown without the hypothesis, which would only slow its side questions.
        prover, (kind, later) = self.prover, self.step.prop
        needs = [*self.needs, defined(later), defined(self.shape)]
        return (
            prover.all(map(self.plain.to, needs))
            and identity(prover, self.plain.to(relate(later, "=", self.shape)))
            and prover.evident(self.step.to(Prop(kind, self.shape)), self.shape, self.needs)
            and prover.by(self.step, "replace", old=later, new=self.shape)
            and prover.by(self.goal, "induct", n=self.n, base=self.base)
        )


def _downward(goal: Goal, n: Term, high: Term) -> tuple[Goal, Term]:
    """The goal in the distance of n from its upper bound."""
    j = fresh("j", goal.free)
    values = {n.name: high - j}
    kept = [p.substitute(values) for p in goal.conditions if p != Prop("integer", n)]
    kept = [p for p in kept if p.kind == "integer" or plain_bound(p.term, j) != (1, ZERO)]
    conditions = frozenset([*kept, Prop("integer", j), Prop(">=", j)])
    return Goal(conditions, goal.prop.substitute(values)), j


def _inductions(prover: Prover, goal: Goal, n: Term) -> Iterator[tuple[Ratios, Attempt]]:
    """Up from the least value of n, and down from the greatest."""
    lows, highs, others = span(prover, goal, n)
    whole = context(goal.conditions).is_integer
    for ends in () if others else (lows, highs):
        end, closed = ends[0]
        if len(ends) > 1 or not (ends[0].finite and whole(end)):
            continue
        if ends is lows:
            ratios = Ratios(prover, goal, n, end if closed else end + 1)
            yield ratios, ratios.prove
        elif closed:
            lemma, j = _downward(goal, n, end)
            ratios = Ratios(prover, lemma, j, ZERO)
            yield ratios, partial(_from_above, ratios, goal, {j.name: end - n})


def _from_above(ratios: Ratios, goal: Goal, values: dict[str, Term]) -> bool:
    return ratios.prove() and ratios.prover.instance(goal, ratios.goal, values)


def _meeting_points(goal: Goal, n: Term) -> Iterator[Term]:
    """Values of n inside its range at which two factorials or coefficients become the same."""
    found = [t for t in subterms(goal.prop.term) if t.op in FACTORIALS]
    for first, second in combinations(found, 2):
        root = plain_bound(first.args[-1] - second.args[-1], n) if first.op == second.op else None
        if root and context(goal.conditions).is_integer(root[1]):
            if sample(goal).sign(n - root[1]) is None:
                yield root[1]


def by_ratios(prover: Prover, goal: Goal) -> Options:
    """Takes an inequality between two products of factorials and powers. Leaves it at one end of an
    integer's range, and an inequality between the two ratios of consecutive values.

    It wins `binomial(2*n, k) <= binomial(2*n, n) for n >= 0, k >= 0, n integer, k integer`.
    """
    kind, term = goal.prop
    if kind not in (">", ">=") or term.op != "sub" or operations(term).isdisjoint(FACTORIALS):
        return
    found, splits = [], []
    for n in (var(name) for name in integers_of(goal.conditions) if name in term.free):
        try:
            inductions = [*_inductions(prover, goal, n)]
        except Rejected:
            continue
        found += [(ratios, attempt) for ratios, attempt in inductions if ratios.promising]
        splits += [relate(n, ">=", point) for point in _meeting_points(goal, n)]
    found.sort(key=lambda item: (not is_algebraic(item[0].gain.term), item[0].gain.term.size))
    yield from (attempt for _, attempt in found[:MOST_INDUCTIONS])
    if splits and not found:
        yield partial(prover.split, goal, splits[0])
