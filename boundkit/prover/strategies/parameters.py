"""Chains of hypotheses, each of which bounds a parameter by other variables."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop, ordered
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import ONE, ZERO, Term, substitute, subterms, var
from boundkit.prover.classify import has_binder, is_algebraic
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import simplified
from boundkit.prover.samples import plausible, sample
from boundkit.prover.solve import plain_bound
from boundkit.prover.tactics import (
    ABOVE,
    BELOW,
    bound,
    coefficient,
    exchange,
    side_wanted,
    with_value,
)

INEQUALITIES = (">", ">=")


def _bounds_on(prover: Prover, goal: Goal, x: Term, side: int) -> Iterator[tuple[Prop, Term, Term]]:
    """(c, w, b) for each condition c that is w > 0 times the gap between x and a bound b."""
    known = context(goal.conditions)
    for prop in reversed(known.signs):
        if prop.kind not in INEQUALITIES or not x.free < prop.term.free or has_binder(prop.term):
            continue
        if (slope := coefficient(prop.term, x)) is None:
            continue
        weight = slope if side == BELOW else -slope
        if known.shows(Prop(">", weight)):
            plain, at_zero = plain_bound(prop.term, x), substitute(prop.term, {x.name: ZERO})
            yield prop, weight, plain[1] if plain else simplified(prover, goal, -at_zero / slope)


def _at_bound(
    prover: Prover, goal: Goal, x: Term, side: int, condition: Prop, weight: Term, value: Term
) -> bool:
    there = with_value(goal, x, value).prop.term
    linear = coefficient(goal.prop.term, x) is not None
    strict = goal.prop.kind == condition.kind == ">" and linear and sample(goal).touches(there)
    gap = Prop(condition.kind, bound(x, side, value).term)
    rest = Prop(">=" if strict else goal.prop.kind, there)
    return (
        prover.prove(goal.to(rest))
        and (prover.knows(goal.to(gap)) or prover.via(goal.to(gap), condition.term / weight))
        and exchange(prover, goal, x, side, value, strict=strict)
    )


def to_bound(prover: Prover, goal: Goal) -> Options:
    """A goal that is linear in a parameter which other variables bound, as in a chain of estimates.

    It leaves the goal with the bound for the parameter, and so goes down the chain. It wins
    `a*b*t*exp(-t/2) <= 3*exp(-250) for t >= 1000, a <= 3/t, b >= 0, b*exp(-t/2) <= exp(-t/4)`.
    """
    kind, term = goal.prop
    coupled = [p.term for p in ordered(goal.conditions) if len(p.term.free) > 1]
    if kind not in INEQUALITIES or has_binder(term):
        return
    algebraic = all(map(is_algebraic, [term, *coupled]))
    for x in map(var, sorted(term.free & {name for t in coupled for name in t.free})):
        # Polynomial arithmetic does as well, unless this is its only bound, and nothing is lost.
        if algebraic and sum(x.name in p.term.free for p in goal.conditions) > 1:
            continue
        if (slope := coefficient(term, x)) is None:
            continue
        if (side := sample(goal).sign(slope)) not in (BELOW, ABOVE):
            continue
        for condition, weight, value in _bounds_on(prover, goal, x, side):
            weak = goal.to(Prop(">=", with_value(goal, x, value).prop.term))
            if plausible(weak):
                yield partial(_at_bound, prover, goal, x, side, condition, weight, value)
                return


def under_root(prover: Prover, goal: Goal) -> Options:
    """An algebraic goal with the root of a parameter, such as a sample size, that others bound.

    It leaves the goal with the bound for the parameter, where the root often comes out. It wins
    `(a + b*c)*sqrt(3)/sqrt(n) <= d for a > 0, b > 0, c > 0, d > 0,
    n >= 3*(a^2 + 2*a*b*c + b^2*c^2)/d^2`.
    """
    kind, term = goal.prop
    if kind not in INEQUALITIES:
        return
    for root in subterms(term):
        if root.op != "sqrt" or (x := root.args[0]).op != "var":
            continue
        elsewhere = x.name in replaced(term, root, ONE).free
        if elsewhere or sum(x.free < p.term.free for p in goal.conditions) != 1:
            continue
        if (side := side_wanted(goal, x)) not in (BELOW, ABOVE):
            continue
        for condition, weight, value in _bounds_on(prover, goal, x, side):
            if value.size > 1 and plausible(with_value(goal, x, value)):
                yield partial(_at_bound, prover, goal, x, side, condition, weight, value)
                return
