"""Derived rules: putting a bound in place of a subterm, and naming binders by variables."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from boundkit.kernel.calculus import derivative
from boundkit.kernel.context import context
from boundkit.kernel.facts import FACTS
from boundkit.kernel.goals import Goal, Prop, defined, negation
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import (
    BINDERS,
    ZERO,
    Term,
    app,
    fresh,
    num,
    substitute,
    subterms,
    var,
)
from boundkit.prover.engine import Attempt, Prover, Signs
from boundkit.prover.samples import plausible, sample

BELOW, EXACT, ABOVE = 1, 0, -1  # where an estimate lies: the sign of the true value minus it
LARGEST_INTEGER = 1e15  # beyond this, doubles skip some
SIDE_SHARE = 0.3  # of the work, for a side condition
_LINEAR = ("neg", "add", "sub", "mul", "div")
Exchange = tuple[Term, int, Term]  # a part, a side, and the part's bound on that side


class Estimate(NamedTuple):
    """A value or bound for a term, and the attempt that proves `bound(term, side, value)`."""

    value: Term
    side: int
    prove: Attempt


def bound(term: Term, side: int, value: Term) -> Prop:
    return Prop(">=" if side else "=", value - term if side == ABOVE else term - value)


def binders_in(term: Term) -> list[Term]:
    """The outermost ones."""
    found: dict[Term, None] = {}
    seen, todo = set(), [term]
    while todo:
        if (t := todo.pop()) not in seen:
            seen.add(t)
            if t.op in BINDERS:
                found[t] = None
            else:
                todo += reversed(t.args)
    return list(found)


def identity(prover: Prover, goal: Goal) -> bool:
    """Prove a weak sign of a term whose normal form is 0."""
    return prover.knows(goal) or prover.via(goal, ZERO)


def holds(prover: Prover, goal: Goal, share: float = SIDE_SHARE) -> bool:
    """A side condition, which is not worth much work."""
    return prover.knows(goal) or prover.attempt(lambda: prover.prove(goal), share)


def undecided(prover: Prover, goal: Goal, prop: Prop) -> bool:
    """Whether a split on the sign would tell anything new."""
    return not (holds(prover, goal.to(prop)) or holds(prover, goal.to(negation(prop))))


def adds_up(prover: Prover, goal: Goal, parts: Sequence[tuple[Term, Prop]]) -> bool:
    """Prove a sign from others, whose terms times weights >= 0 add up to the goal's."""
    products = [weight * prop.term for weight, prop in parts]
    props = [p for weight, prop in parts for p in (Prop(">=", weight), prop)]
    return prover.evident(goal, sum(products[1:], products[0]), props)


def _skeleton(term: Term, part: Term) -> tuple[Term, dict[str, Term]] | None:
    """The term in u for `part`, and a variable for all else, if it is arithmetic around it."""
    values: dict[str, Term] = {}

    def visit(t: Term) -> Term | None:
        if t is part:
            return var("u")
        if replaced(t, part, var("u")) is t:
            if t.op == "num":
                return t
            values[name := f"a_{len(values)}"] = t
            return var(name)
        args = [visit(a) for a in t.args] if t.op in _LINEAR else [None]
        return app(t.op, *filter(None, args)) if all(args) else None

    shape = visit(term)
    return (shape, values) if shape and "u" not in derivative(shape, var("u")).free else None


def coefficient(term: Term, part: Term) -> Term | None:
    """The factor of `part`, if the term is linear in it."""
    if (found := _skeleton(term, part)) is None:
        return None
    return substitute(derivative(found[0], var("u")), found[1])


def side_wanted(goal: Goal, part: Term) -> int | None:
    """On which side a bound may stand for `part`, if the conclusion seems monotone in it."""
    if goal.prop.kind not in (">", ">="):
        return None
    shape, values = named(goal, dict.fromkeys([part, *binders_in(goal.prop.term)]), [])
    u = next(var(name) for name, value in values.items() if value is part)
    slope = substitute(derivative(shape.prop.term, u), values)
    known = context(goal.conditions).range(slope)
    if known.has(">="):
        return BELOW
    return ABOVE if known.excludes(">") else sample(goal).sign(slope)


def with_value(goal: Goal, part: Term, value: Term) -> Goal:
    return goal.to(Prop(goal.prop.kind, replaced(goal.prop.term, part, value)))


def exchange(
    prover: Prover, goal: Goal, part: Term, side: int, value: Term, *, strict: bool = False
) -> bool:
    """Prove the goal from a bound on `part`, and the goal with that bound in its place.

    With `strict` the bound is strict, the goal is linear in the part, and what is left may be 0.
    """
    if prover.knows(goal):
        return True
    if side == EXACT:
        return prover.by(goal, "replace", old=part, new=value)
    if (found := _skeleton(goal.prop.term, part)) is None:
        return _through_function(prover, goal, part, side, value)
    (shape, values), kind, u, v = found, goal.prop.kind, var("u"), var("v")
    slope, other, gap = side * derivative(shape, u), substitute(shape, {"u": v}), bound(u, side, v)
    rest, steep = (">=", ">") if strict else (kind, ">=")
    conditions = [Prop(rest, other), Prop(steep, gap.term), Prop(steep, slope)]
    lemma = Goal(frozenset([*conditions, defined(shape)]), Prop(kind, shape))
    signs = Signs(prover, lemma, search=False)
    if not prover.by(lemma, "rewrite", term=other + slope * gap.term, signs=signs):
        return False
    return prover.by(goal, "use", lemma=lemma, values={**values, "u": part, "v": value})


def _through_function(prover: Prover, goal: Goal, part: Term, side: int, value: Term) -> bool:
    """The exchange, where the goal is linear in a monotone function of something with `part`."""
    holders = [
        t for t in subterms(goal.prop.term) if part in subterms(*t.args) and t.op not in BINDERS
    ]
    for outer in reversed(holders):
        inner = outer.args[-1 if outer.op == "div" else 0]
        curved = outer.op not in _LINEAR or (outer.op == "div" and part in subterms(inner))
        if not curved or _skeleton(goal.prop.term, outer) is None:
            continue
        x, y, c = map(var, "xyc")
        values = {"x": inner, "y": replaced(inner, part, value)}
        if (way := side * (side_wanted(goal.to(Prop(">=", inner)), part) or 0)) == ABOVE:
            values = {"x": values["y"], "y": inner}
        if fact := FACTS.get(f"{outer.op} keeps >="):
            lemma = fact.goal
        else:  # a power or a reciprocal, of something positive
            values["c"] = outer.args[0 if outer.op == "div" else -1]
            fixed = values["c"] if values["c"].op == "num" else c
            gap = c / y - c / x if outer.op == "div" else x**fixed - y**fixed
            lemma = Goal(
                frozenset([Prop(">=", x - y), Prop(">", y), Prop(">=", c)]), Prop(">=", gap)
            )
        shown, other = lemma.prop.substitute(values), replaced(outer, part, value)
        ordered = goal.to(Prop(">=", values["x"] - values["y"]))
        return (
            way != 0
            and chained(prover, ordered, [(part, side, value)])
            and prover.instance(goal.to(shown), lemma, values)
            and exchange(
                prover, goal, outer, BELOW if shown.term.args[0] is outer else ABOVE, other
            )
        )
    return False


def refined(
    prover: Prover, goal: Goal, term: Term, first: Estimate, *later: tuple[Term, Estimate]
) -> Estimate:
    """An estimate of a term, in whose value some parts are estimated in turn, all on one side."""
    value, side = first.value, first.side
    later = tuple((part, estimate) for part, estimate in later if estimate.value is not part)
    for part, estimate in later:
        value, side = replaced(value, part, estimate.value), side or estimate.side
    steps = [(part, e.side, e.value) for part, e in ((term, first), *later)]

    def prove() -> bool:
        shown = all(estimate.prove() for _, estimate in later) and first.prove()
        return shown and chained(prover, goal.to(bound(term, side, value)), steps)

    return Estimate(value, side, prove)


def through(prover: Prover, goal: Goal, part: Term, estimate: Estimate) -> bool:
    """Prove an estimate, and the goal by way of it."""
    rest = with_value(goal, part, estimate.value)
    if not (plausible(rest) and estimate.prove() and prover.prove(rest)):
        return False
    return exchange(prover, goal, part, estimate.side, estimate.value)


def chained(prover: Prover, goal: Goal, steps: Sequence[Exchange]) -> bool:
    """Make each exchange (part, side, value) in turn; what is left must be easy to prove."""
    if not steps:
        return prover.prove(goal)
    (part, side, value), later = steps[0], steps[1:]
    rest = with_value(goal, part, value)
    if not chained(prover, rest, later):
        return False
    return rest == goal or exchange(prover, goal, part, side, value)


def named(goal: Goal, parts: Iterable[Term], facts: Iterable[Prop]) -> tuple[Goal, dict[str, Term]]:
    """The goal with a variable for each part, of which only `facts` are known; and the values
    that turn it back."""
    props, values, taken = [*facts, goal.prop], {}, set(goal.free)
    for part in sorted(parts, key=lambda t: -t.size):
        u = fresh("u", taken)
        taken.add(u.name)
        values[u.name] = part
        props = [Prop(p.kind, replaced(p.term, part, u)) for p in props]
    return Goal(goal.conditions.union(props[:-1]), props[-1]), values


def oriented(prover: Prover, goal: Goal, term: Term) -> int | Prop:
    """The sign of a term, or else a case distinction that tells more about it."""
    for sign, prop in ((1, Prop(">", term)), (-1, Prop(">", -term))):
        if holds(prover, goal.to(prop)):
            return sign
        if not holds(prover, goal.to(negation(prop))):
            return prop
    return 0


def least_integer(goal: Goal, term: Term) -> int | None:
    """The least integer that the term is not evidently above."""
    low = context(goal.conditions).range(term).lo
    return math.ceil(float(low)) if abs(low) < LARGEST_INTEGER else None


def case_by_case(prover: Prover, goal: Goal, n: Term, first: int, last: int) -> bool:
    """Prove the goal at each value of an integer n, which is known to lie between two."""
    for value in range(last, first - 1, -1):
        here, later = goal.given(Prop(">=", n - value)), Prop(">=", n - (value + 1))
        if not prover.by(here.given(negation(later)), "eliminate", x=n, value=num(value)):
            return False
        if not prover.split(here, later):
            return False
    return prover.knows(goal)
