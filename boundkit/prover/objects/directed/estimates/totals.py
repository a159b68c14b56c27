"""Estimates of sums, products, means and extremes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce
from itertools import islice, permutations
from operator import add, mul

from boundkit.objects.binding import at, at_most, bind, equal, is_finite, is_random
from boundkit.objects.domains import rational
from boundkit.objects.laws.totals import total_of
from boundkit.objects.nodes import (
    ONE,
    ZERO,
    Node,
    everything,
    node,
    substitute,
)
from boundkit.objects.normal import algebra_for
from boundkit.objects.rules import Inference
from boundkit.objects.sorts import REAL
from boundkit.prover.objects.cases import supposing
from boundkit.prover.objects.context import GROUND, INSTANCES, UNUSABLE, Established, ProofContext
from boundkit.prover.objects.directed.estimates.table import (
    Aim,
    as_total,
    estimate,
    guessed,
    termwise,
)
from boundkit.prover.objects.directed.inside import cauchy_schwarz
from boundkit.prover.objects.directed.monotony import (
    EXACT,
    LOWER,
    UPPER,
    ProvedBound,
    added_up,
    addends,
    bound_by,
    by_combining,
    everywhere,
    factors,
    law_fact,
    with_part,
)
from boundkit.prover.objects.directed.stated import from_premises
from boundkit.prover.objects.matching import ground_terms, replaced, same
from boundkit.prover.objects.offers.lifting import body_of
from boundkit.prover.objects.offers.reals import exponent_of

MAX_ADDENDS = 8


@estimate(("minimum", "inf"), UPPER)
@estimate(("maximum", "sup"), LOWER)
def _mean_of_values(
    context: ProofContext, term: Node, side: int, _aim: Aim
) -> Iterator[ProvedBound]:
    """The least of finitely many values is at most their mean."""
    domain = term.args[2]
    if domain.op == "range" and is_finite(domain):
        count, total = domain.args[1] - domain.args[0] + 1, node("sum", *term.args)
        yield termwise(context, term, total / algebra_for(()).normal(count), side)


@estimate(["sum"], UPPER)
def _longer(context: ProofContext, term: Node, _side: int, aim: Aim) -> Iterator[ProvedBound]:
    """More terms, none of which is negative."""
    own = term.args[2]
    domains = [t.args[2] for t in aim.wanted("sum") if t.free <= context.names]
    for domain in dict.fromkeys([*domains, *([own.args[2]] if own.op == "such_that" else [])]):
        if domain.sort == own.sort and not same(domain, own):
            longer = node("sum", *term.args[:2], domain)
            fact = law_fact(context, "part_below_sum", longer, own)
            yield bound_by(context, term, longer, UPPER, fact)


@estimate(["sum"], UPPER, EXACT, LOWER)
def _telescoped(context: ProofContext, term: Node, side: int, _aim: Aim) -> Iterator[ProvedBound]:
    """The sum of a(i) - a(i + 1) + b(i), as that of b(i) and what is left at the ends."""
    body, index, domain = term.args
    parts = addends(body) if domain.op == "range" and is_finite(domain) else []
    for first, second in permutations(parts if len(parts) <= MAX_ADDENDS else (), 2):
        if index.symbol in first.free and first.free == second.free:
            following = substitute(first, {index.symbol: index + 1})
            if not algebra_for(()).form(following + second):
                steps = node("sum", first, index, domain)
                value = at(steps, domain.args[0]) - at(steps, domain.args[1] + 1)
                parts.remove(first)
                parts.remove(second)
                value += node("sum", reduce(add, parts), index, domain) if parts else ZERO
                yield bound_by(context, term, value, side, law_fact(context, "telescope", steps))
                return


@estimate(["sum"], UPPER, EXACT, LOWER)
def _mean_outside(context: ProofContext, term: Node, side: int, aim: Aim) -> Iterator[ProvedBound]:
    """A finite sum of expectations is the expectation of the sum."""
    body, *rest = term.args
    if body.op == "expectation" and is_finite(rest[1]) and aim.wanted("expectation"):
        value = node("expectation", node("sum", body.args[0], *rest))
        yield bound_by(context, term, value, side)


@estimate(("sum", "expectation", "expectation_given"), UPPER)
def _of_concave(context: ProofContext, term: Node, _side: int, aim: Aim) -> Iterator[ProvedBound]:
    """Jensen's inequality for the mean of a root or a logarithm, and for a sum of roots."""
    body = term.args[0]
    if body.op in ("sqrt", "log") and term.op != "sum":
        yield guessed(context, term, node(body.op, total_of(lambda x: x.args[0], term)), UPPER)
    elif body.op == "sqrt" and is_finite(term.args[2]):
        count = node("sum", ONE, *term.args[1:])
        value = node("sqrt", count * total_of(lambda x: x.args[0], term))
        if move := cauchy_schwarz(context, term, value):
            yield ProvedBound(value, Established(at_most(term, value), move, sure=False))


@estimate(["product"], UPPER, EXACT, LOWER)
def _of_product(context: ProofContext, term: Node, side: int, _aim: Aim) -> Iterator[ProvedBound]:
    body, index, domain = term.args
    if index.symbol not in body.free:
        fact = law_fact(context, "constant_product", term, body)
        if domain.op == "range":
            count = algebra_for(()).normal(domain.args[1] - domain.args[0] + 1)
            yield guessed(context, term, body**count, side)
        else:
            yield bound_by(context, term, fact.statement.args[1], side, fact)
    elif (exponent := exponent_of(body)) is not None:
        value = node("exp", node("sum", exponent, index, domain))
        yield bound_by(context, term, value, side, law_fact(context, "product_of_positives", term))


@estimate(("variance", "expectation"), UPPER, EXACT, LOWER)
def _of_independent(
    context: ProofContext, term: Node, side: int, _aim: Aim
) -> Iterator[ProvedBound]:
    """The variance of a sum, and the mean of a product or of the exponential of a sum."""
    (body,) = term.args
    if not context.stated("independent_family"):
        return
    inner = body if term.op == "variance" else exponent_of(body)
    if inner is not None and (total := as_total(inner)) is not None and total.op == "sum":
        if term.op == "variance":
            spreads = total_of(partial(node, "variance"), total)
            for fact in context.stated("independent_family"):
                with suppress(*UNUSABLE):
                    added = law_fact(context, "independent_terms", fact.statement, total)
                    yield bound_by(context, term, spreads, side, added)
        else:
            means = node("expectation", node("exp", total.args[0]))
            yield guessed(context, term, node("product", means, *total.args[1:]), side)


@estimate(("expectation", "probability"), UPPER)
def _of_maximum(context: ProofContext, term: Node, _side: int, _aim: Aim) -> Iterator[ProvedBound]:
    """A function of a maximum is that of one of the values, and so at most the sum over all."""
    body = body_of(term, ZERO)
    extreme = next((t for t in ground_terms(body) if t.op == "maximum" and is_random(t)), None)
    if extreme is None or not is_finite(domain := extreme.args[2]):
        return
    function = bind("mapping", everything(REAL), partial(replaced, body, extreme))
    whole = bind("sum", domain, lambda i: at(function, at(extreme, i)))
    each = Established(
        at_most(body, whole), partial(_one_of, context.at_any_outcome(), function, extreme, whole)
    )
    means = [node("expectation", x) for x in (body, whole)]
    fact = law_fact(context, "comparison", *means, using=[everywhere(context, each, None, domain)])
    value = bind("sum", domain, lambda i: replaced(term, extreme, at(extreme, i)))
    yield bound_by(context, term, value, UPPER, fact)


def _one_of(context: ProofContext, function: Node, extreme: Node, whole: Node) -> Inference | None:
    reached, result = (
        law_fact(context, "extreme_is_reached", extreme),
        at_most(at(function, extreme), whole),
    )
    i, member = context.member(extreme.args[2])
    there = member.assuming(case := at(reached.statement, i))
    facts = (
        law_fact(there, "congruence", function, *case.args),
        law_fact(there, "term_below_sum", whole, i),
    )
    step = member.discharged(case, added_up(there, result, *([fact] for fact in facts)))
    if step is None:
        return None
    each = everywhere(context, member.proved(step), i, extreme.args[2])
    return law_fact(context, "choice", reached.statement, result, using=[reached, each]).step()


@estimate(["sum"], UPPER, EXACT, LOWER)
def _exchanged(context: ProofContext, term: Node, side: int, _aim: Aim) -> Iterator[ProvedBound]:
    """A double sum in the other order, if a factor can then leave the inner one."""
    row, index, domain = term.args
    if row.op != "sum" or not (is_finite(domain) and is_finite(columns := row.args[2])):
        return
    if index.symbol not in columns.free:
        fact = law_fact(context, "exchange", term)
    elif columns.op == "range" and columns.args[1] is index:
        fact = law_fact(context, "exchange_in_triangle", term, columns.args[0], ZERO)
    else:
        return
    turned = fact.statement.args[1]
    column = turned.args[0]
    parts = factors(column.args[0])
    moving = [part for part in parts if column.args[1].symbol in part.free]
    if 0 < len(moving) < len(parts) and all(part.sort == REAL for part in parts):
        fixed = reduce(mul, (part for part in parts if part not in moving))
        value = with_part(turned, 0, fixed * with_part(column, 0, reduce(mul, moving)))
        yield bound_by(context, term, value, side, fact)


@estimate(["pow"], UPPER)
def _square_of_mean(
    context: ProofContext, term: Node, _side: int, _aim: Aim
) -> Iterator[ProvedBound]:
    mean, power = term.args
    if mean.op in ("expectation", "expectation_given") and rational(power) == 2:
        fact = law_fact(context, "mean_square", with_part(mean, 0, ONE), mean)
        yield bound_by(context, term, with_part(mean, 0, mean.args[0] ** 2), UPPER, fact)


def _at_each_value(context: ProofContext, goal: Node, x: Node, values: Node) -> Inference | None:
    options = [equal(x, value) for value in values.args]
    steps = [by_combining(context, node("or", *options))]
    steps += [supposing(context, option, goal, GROUND) for option in options]
    found = [context.proved(step) for step in steps if step]
    return context.follows(goal, found) if len(found) == len(steps) else None


def _pairs_of_values(context: ProofContext, x: Node, aim: Aim) -> Iterator[Node]:
    if any(bound.value is ONE for bound in from_premises(context, x**2, EXACT)):
        yield node("finite_set", -ONE, ONE)
    if not context.mentions("finite_set"):
        return
    for values in aim.at_hand(context, "finite_set"):
        if len(values.args) == 2 and context.narrowed(x).prove(node("in", x, values), INSTANCES):
            yield values


@estimate(["expectation"], UPPER, EXACT, LOWER)
def _of_two_values(context: ProofContext, term: Node, side: int, aim: Aim) -> Iterator[ProvedBound]:
    """A function of a variable that has two values is a linear one."""
    (body,), anywhere = term.args, context.at_any_outcome()
    random = [t for t in ground_terms(body) if t.op == "symbol" and t.symbol.random]
    if len(random) != 1 or (x := random[0]) is body:
        return
    for values in islice(_pairs_of_values(anywhere, x, aim), 1):
        (a, b), (first, last) = values.args, (replaced(body, x, v) for v in values.args)
        line = first + (last - first) * (x - a) / (b - a)
        at_both = partial(_at_each_value, anywhere.narrowed(x), equal(body, line), x, values)
        each = everywhere(context, Established(equal(body, line), at_both), None, values)
        fact = law_fact(context, "same_terms", term, node("expectation", line), using=[each])
        yield bound_by(context, term, replaced(line, x, node("expectation", x)), side, fact)
