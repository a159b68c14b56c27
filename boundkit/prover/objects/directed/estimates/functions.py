"""Estimates of logarithms, powers and convex functions, and of a function by its derivative."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from boundkit.objects.binding import at, bind, equal
from boundkit.objects.domains import rational
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import (
    ONE,
    ZERO,
    Node,
    everything,
    node,
    number,
)
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.polynomials import as_node, word_node
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import GROUND, Established, ProofContext
from boundkit.prover.objects.directed.estimates.table import (
    Aim,
    as_total,
    by_law,
    estimate,
)
from boundkit.prover.objects.directed.monotony import (
    LOWER,
    UPPER,
    ProvedBound,
    bound_by,
    law_fact,
    openings,
    small_goal,
    with_part,
)
from boundkit.prover.objects.directed.stated import from_premises
from boundkit.prover.objects.offers.squares import coefficient
from boundkit.prover.objects.space import is_explicit_real

MAX_STARTS = 2


@estimate(["log"], UPPER, LOWER)
def _of_logarithm(context: ProofContext, term: Node, side: int, aim: Aim) -> Iterator[ProvedBound]:
    (x,) = term.args
    if not is_explicit_real(x) and not aim.wanted("log"):
        yield by_law(context, term, side, "log_tangent", x, only=int(side == LOWER))


@estimate(["symbol"], UPPER, LOWER)
def _from_slope(context: ProofContext, term: Node, side: int, aim: Aim) -> Iterator[ProvedBound]:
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


def _jensen(context: ProofContext, shape: Node, weights: Node, values: Node) -> Established:
    whole = small_goal(context, equal(weights, 1))
    return law_fact(context, "jensen", shape, weights, values, using=[whole])


@estimate(["symbol"], UPPER, LOWER)
def _at_mean(context: ProofContext, term: Node, side: int, _aim: Aim) -> Iterator[ProvedBound]:
    """A convex function of a weighted mean of vectors."""
    if (
        not term.args
        or term.args[-1].sort.kind != "vector"
        or not (mean := as_total(term.args[-1]))
    ):
        return
    form = algebra_for(()).form(mean.args[0])
    if len(words := {word for _, word in form}) == 1:
        (word,) = words
        weights, values = (
            with_part(mean, 0, x) for x in (as_node(coefficient(form, word)), word_node(word))
        )
        for fact in context.stated("convex" if side == UPPER else "concave"):
            function = fact.statement.args[0]
            if function.op == "mapping" and at(function, term.args[-1]) is term:
                shown = _jensen(context, fact.statement, weights, values)
                small, large = shown.statement.args
                yield bound_by(context, term, large if side == UPPER else small, side, shown)


@estimate(["sum"], UPPER)
def _mean_of_logarithms(
    context: ProofContext, term: Node, _side: int, aim: Aim
) -> Iterator[ProvedBound]:
    body = term.args[0]
    if body.op == "mul" and body.args[1].op == "log" and aim.wanted("log"):
        weights, values = (with_part(term, 0, x) for x in (body.args[0], body.args[1].args[0]))
        if context.narrowed(weights).prove(equal(weights, 1), GROUND):
            shown = _jensen(context, LAWS["exp_and_log"].statement()[1][1], weights, values)
            yield bound_by(context, term, shown.statement.args[1], UPPER, shown)


@estimate(("pow", "product"), UPPER)
def _by_exponential(
    context: ProofContext, term: Node, _side: int, _aim: Aim
) -> Iterator[ProvedBound]:
    """Each factor 1 + x is at most exp(x)."""
    if (term.op == "pow" and rational(term.args[1]) is not None) or ONE not in term.args[0].args:
        return
    opening = next(openings(context, term, UPPER))
    if opening.part.op in ("add", "sub") and opening.place == 0:
        excess = algebra_for(()).normal(opening.part - 1)
        yield opening.closed(by_law(opening.context, opening.part, UPPER, "exp_tangent", excess))
