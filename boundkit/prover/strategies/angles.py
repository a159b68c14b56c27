"""A sine or cosine of a sum of variables, which the addition formulas would only obscure."""

from __future__ import annotations

from functools import partial

from boundkit.kernel.calculus import derivative
from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal
from boundkit.kernel.terms import subterms, var
from boundkit.prover.classify import operations
from boundkit.prover.engine import Options, Prover
from boundkit.prover.slopes import grows
from boundkit.prover.solve import span


def evident_slope(prover: Prover, goal: Goal) -> Options:
    """Takes a goal whose derivative, as it is written, has an evident sign. Leaves the goal at the
    end of that variable's range where it is least.

    It wins `abs(sin(x + y) - sin(x)) <= abs(y)`.
    """
    term = goal.prop.term
    if operations(term).isdisjoint(("sin", "cos")):
        return
    angles = [t for t in subterms(term) if t.op in ("sin", "cos") and len(t.free) > 1]
    for x in map(var, sorted({name for angle in angles for name in angle.free})):
        slope = context(goal.conditions).range(derivative(term, x))
        if (rising := slope.has(">=")) or (-slope).has(">="):
            (low, *_), (high, *_), _ = span(prover, goal, x)
            if (low if rising else high).finite:
                yield partial(grows, prover, goal, x, low, high, from_low=rising)
