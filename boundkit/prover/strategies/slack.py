"""Giving away slack: drop a term, or subtract a multiple of a condition."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

import numpy as np

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal, Prop, ordered
from boundkit.kernel.linear import linear
from boundkit.kernel.terms import ONE, Term, num
from boundkit.prover.classify import is_algebraic
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import algebra_under, simplified
from boundkit.prover.samples import plausible, sample
from boundkit.prover.tactics import adds_up

MULTIPLIERS = tuple(num(Fraction(c)) for c in ("1/2", "1", "1/4", "3/4", "2"))
MOST_SUMMANDS = 6  # that are tried as spare ones


def multipliers(prover: Prover, goal: Goal) -> Options:
    """f >= 0 under a transcendental condition h >= 0. It leaves f >= c*h without that condition.

    It wins `x >= a*log(x) for a >= 1, 2*a*log(a) <= x < a*log(x)`.
    """
    f, kind = goal.prop.term, goal.prop.kind
    # The conditions that the search itself added, in taking cases, are better served as bounds.
    for prop in reversed(ordered(goal.conditions & prover.stack[0].conditions)):
        if prop.kind not in (">", ">=") or is_algebraic(prop.term) or not prop.term.free <= f.free:
            continue
        wider = Goal(goal.conditions - {prop}, goal.conclusion)
        try:
            algebra = algebra_under(prover, goal, search=False)
            top = algebra.polynomial_term(algebra.normal(prop.term).n)
        except Rejected:
            continue
        for h in dict.fromkeys([prop.term, top if sample(goal).sign(top) == 1 else -top]):
            ratios, signs = sample(wider).values(f / h)[0], sample(wider).signs(h)
            if np.isnan(ratios).any() or not (signs > 0).any():
                continue
            for c in MULTIPLIERS:
                rest = Prop(">=" if prop.kind == ">" else kind, f - c * h)
                if plausible(wider.to(rest)):
                    yield partial(_relaxed, prover, goal, wider.to(rest), c, Prop(prop.kind, h))
                    break


def _relaxed(prover: Prover, goal: Goal, wider: Goal, c: Term, condition: Prop) -> bool:
    return prover.prove(wider) and adds_up(prover, goal, [(ONE, wider.prop), (c, condition)])


def spare_terms(prover: Prover, goal: Goal) -> Options:
    """A sum in several variables with a positive summand to spare. It leaves the others.

    It wins `x^x + y^y + exp(x*y)*sin(x*y)^2 >= 1.38 for x > 0, y > 0`.
    """
    points, kind, f = sample(goal), goal.prop.kind, goal.prop.term
    if points.empty or len(f.free) < 2:
        return
    parts, constant = linear(f)
    summands = [num(w) * part for part, w in parts]
    if constant:
        summands.append(num(constant))
    for summand in sorted(summands, key=lambda t: (bool(t.free), -t.size))[:MOST_SUMMANDS]:
        if (
            len(summands) > 2
            and points.sign(summand) == 1
            and points.allows(Prop(">=", f - summand))
        ):
            spare = Prop(
                ">" if kind == ">" and points.allows(Prop(">", summand)) else ">=", summand
            )
            rest = simplified(prover, goal, f - summand)
            rest_kind = ">=" if spare.kind == ">" else kind
            yield partial(adds_up, prover, goal, [(ONE, Prop(rest_kind, rest)), (ONE, spare)])
