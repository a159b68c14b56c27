"""Estimates of probabilities: the union bound, and Markov's inequality in its usual forms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

from flint import fmpq

from boundkit.objects.binding import at, at_most, bind, is_finite, is_random
from boundkit.objects.domains import rational
from boundkit.objects.nodes import (
    Node,
    node,
)
from boundkit.objects.normal import algebra_for
from boundkit.objects.normal.polynomials import as_node
from boundkit.objects.normal.reals import is_never_negative
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.context import INSTANCES, ProofContext
from boundkit.prover.objects.directed.estimates.table import (
    Aim,
    by_law,
    estimate,
    guessed,
    termwise,
)
from boundkit.prover.objects.directed.monotony import (
    EXACT,
    LOWER,
    UPPER,
    ProvedBound,
    bound_by,
    law_fact,
)
from boundkit.prover.objects.directed.stated import from_premises
from boundkit.prover.objects.offers.reals import exponent_of

MAX_MEANS = 6
_ORDERS = ("<", "<=", ">", ">=")


@estimate(["probability"], UPPER, LOWER)
def _union(context: ProofContext, term: Node, side: int, _aim: Aim) -> Iterator[ProvedBound]:
    (event,) = term.args
    chance = partial(node, "probability")
    if side == LOWER and event.op == "forall":
        others = node("exists", node("not", event.args[0]), *event.args[1:])
        fact = law_fact(context, "union_bound", others)
        yield bound_by(context, term, 1 - fact.statement.args[1], LOWER, fact)
    elif side == UPPER and event.op == "exists":
        yield by_law(context, term, UPPER, "union_bound", event)
    elif side == UPPER and event.op in _ORDERS:
        order, (large, small) = event.op.replace("<", ">"), _large_and_small(event)
        if large.op == "sup" and is_finite(large.args[2]):
            each = bind("sum", large.args[2], lambda i: chance(node(order, at(large, i), small)))
            yield guessed(context, term, each, UPPER)
        elif large.op == "abs":
            tails = (chance(node(order, x, small)) for x in (large.args[0], -large.args[0]))
            yield termwise(context, term, node("add", *tails), UPPER)


def _large_and_small(event: Node) -> tuple[Node, Node]:
    first, last = event.args
    return (first, last) if event.op[0] == ">" else (last, first)


def _level(event: Node, variable: Node) -> Node | None:
    """The value of a variable where the event begins, if it is a linear function of the gap."""
    plain, (large, small) = algebra_for(()), _large_and_small(event)
    margin, form = plain.form(large - small), plain.form(variable)
    random = [m for m in margin if is_random(as_node({m: fmpq(1)}))]
    if random:
        for monomial in form:
            slope = plain.times(
                {monomial: form[monomial]}, plain.power({random[0]: margin[random[0]]}, -1)
            )
            level = plain.normal(variable - as_node(slope) * (large - small))
            if not is_random(as_node(slope)) and not is_random(level):
                return level if any(c > 0 for c in slope.values()) else None
    return None


def _thresholds(event: Node, body: Node) -> Iterator[Node]:
    """Numbers that the body may be at least, on the event."""
    if (exponent := exponent_of(body)) is not None and (level := _level(event, exponent)):
        yield node("exp", level)
    elif body.op == "pow" and not is_random(power := body.args[1]):
        base, even = body.args[0], (rational(power) or 1) % 2 == 0
        for inside in (base, -base, node("abs", base)) if even else (base,):
            yield from (level**power for level in _thresholds(event, inside))
    if (level := _level(event, body)) and any(c > 0 for c in algebra_for(()).form(level).values()):
        yield level


def _variables(context: ProofContext, mean: Node) -> Iterator[Node]:
    """Those that are never negative, and of which this is the mean."""
    (body,) = mean.args
    if mean.op == "variance":
        centres = (bound.value for bound in from_premises(context, _mean(body), EXACT))
        yield from ((body - centre) ** 2 for centre in (_mean(body), *islice(centres, 1)))
    elif (
        exponent_of(body)
        or is_never_negative(body)
        or context.narrowed(body).prove(at_most(0, body), INSTANCES)
    ):
        yield body


@estimate(["probability"], UPPER)
def _markov(context: ProofContext, term: Node, _side: int, aim: Aim) -> Iterator[ProvedBound]:
    """Markov's inequality for each mean at hand, and so those of Chebyshev and Chernoff."""
    (event,) = term.args
    if event.op not in (*_ORDERS, "=") or event.args[0].sort != REAL:
        return
    means = [t for t in aim.at_hand(context, "expectation", "variance") if t.sort == REAL]
    for whole in aim.wanted("product"):  # of the means of independent exponentials
        if whole.args[0].op == "expectation" and (exponent := exponent_of(whole.args[0].args[0])):
            means.insert(0, _mean(node("exp", node("sum", exponent, *whole.args[1:]))))
    for mean in [t for t in means if t.free & event.free][:MAX_MEANS]:
        for variable in _variables(context, mean):
            for level in _thresholds(event, variable):
                bound = termwise(context, term, _mean(variable) / level, UPPER)
                if mean.op == "variance":
                    spread = guessed(context, bound.value, mean / level, EXACT)
                    bound = bound_by(context, term, spread.value, UPPER, bound.fact, spread.fact)
                yield bound


def _mean(x: Node) -> Node:
    return node("expectation", x)
