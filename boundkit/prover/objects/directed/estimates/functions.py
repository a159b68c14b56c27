"""Estimates of logarithms, and of functions by their derivatives."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from boundkit.objects.binding import at, bind
from boundkit.objects.nodes import (
    ZERO,
    Node,
    everything,
    node,
    number,
)
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import Context
from boundkit.prover.objects.directed.estimates.table import (
    Aim,
    by_law,
    estimate,
)
from boundkit.prover.objects.directed.monotony import (
    LOWER,
    UPPER,
    Bound,
    bound_by,
    law_fact,
    with_part,
)
from boundkit.prover.objects.directed.stated import from_premises
from boundkit.prover.objects.space import is_explicit_real

MAX_STARTS = 2


@estimate(["log"], UPPER, LOWER)
def _of_logarithm(context: Context, term: Node, side: int, aim: Aim) -> Iterator[Bound]:
    (x,) = term.args
    if not is_explicit_real(x) and not aim.wanted("log"):
        yield by_law(context, term, side, "log_tangent", x, only=int(side == LOWER))


@estimate(["symbol"], UPPER, LOWER)
def _from_slope(context: Context, term: Node, side: int, aim: Aim) -> Iterator[Bound]:
    """A function's value, from one at an earlier point and a bound on its derivative."""
    if not context.mentions("derivative") or not term.args or term.args[-1].sort != REAL:
        return
    function = bind("mapping", everything(REAL), partial(with_part, term, len(term.args) - 1))
    starts = [t.args[0] for t in aim.wanted("between")]
    starts += [t.args[-1] for t in aim.at_hand(context, "symbol") if t.leaf == term.leaf]
    starts += [t.args[0] for t in aim.at_hand(context, "closed_interval")] or [ZERO]
    end = term.args[-1]
    for start in [x for x in dict.fromkeys(starts) if x is not end][:MAX_STARTS]:
        x, inner = context.member(node("closed_interval", start, end))
        for slope in from_premises(inner, node("derivative", function, x), side):
            area = node("integral", slope.value, x, node("between", start, end))
            fact = law_fact(context, "mean_value", function, area, number(side))
            yield bound_by(context, term, at(function, start) + area, side, fact)
