"""Expectations, probabilities, variances and covariances, with their conditions and measures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boundkit.notation.expr import EMPTY, Expr, items, listed, name_of, scripts, unbracketed
from boundkit.notation.meaning.faults import Unreadable
from boundkit.objects.nodes import Node, drawn_from, node, variable
from boundkit.objects.sorts import POINT

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading


def indicator(reading: Reading, event: Expr) -> Node:
    return node("indicator", reading.event(event))


def average(reading: Reading, operator: str, expr: Expr) -> Node:
    head, argument = expr.args
    _, below, above = scripts(head)
    if above:
        raise Unreadable("this superscript is not in the notation", head)
    body, given = _conditional(unbracketed(argument))
    if below.kind == "chain" and below.args[1].text == "∼" and not given:
        return _over_a_law(reading, operator, body, below)
    if below and below not in reading.vocabulary.sole_measure:
        if given or not _conditions_on(reading, below):
            return _under_another_measure(reading, operator, expr)
        given = below
    if reading.outcome is not None:
        raise Unreadable("expectations under several measures are nested", expr)
    return _of_the_one_measure(reading, expr, operator, body, given)


def _of_the_one_measure(
    reading: Reading, expr: Expr, operator: str, body: Expr, given: Expr
) -> Node:
    """An expectation, probability, variance or covariance, which may be conditional."""
    below = scripts(expr.args[0])[1]
    if operator == "covariance" and len(items(body)) == 2 and not given:
        return node("covariance", *map(reading.real, items(body)))
    if operator == "variance" and not given:
        return node("variance", reading.real(body))
    if operator == "variance":
        x, known = reading.real(body), _information(reading, given, scripted=given is below)
        return node("expectation_given", (x - node("expectation_given", x, known)) ** 2, known)
    if operator not in ("expectation", "probability"):
        raise Unreadable("this is not in the notation", expr)
    value = reading.event(body) if operator == "probability" else reading.term(body)
    if not given:
        return node(operator, value)
    return node(f"{operator}_given", value, _information(reading, given, scripted=given is below))


def _conditional(inner: Expr) -> tuple[Expr, Expr]:
    """What stands before and after the bar of E[X | Y]."""
    bars = [n for n, part in enumerate(inner.args) if part.is_sign("|")]
    if inner.kind != "listing" or len(bars) != 1:
        return inner, EMPTY
    sides = inner.args[: bars[0]], inner.args[bars[0] + 1 :]
    before, after = (side[0] if len(side) == 1 else inner.with_args(*side) for side in sides)
    return before, after


def _conditions_on(reading: Reading, below: Expr) -> bool:
    """Whether E_t or E_X is taken under the one measure, with the past or all else held fixed."""
    keys = [reading.vocabulary.key(member) for member in items(below) if not member.is_sign("…")]
    times = below.letters and below.letters <= set("ijknst")
    return bool(times) or all(key in reading.vocabulary.random for key in keys)


def _information(reading: Reading, given: Expr, *, scripted: bool) -> Node:
    """What is conditioned on: an event, a random variable, or else an unknown σ-field."""
    if not scripted and all(member.kind == "chain" for member in items(given)):
        return reading.event(given)
    key = reading.vocabulary.key(given)
    is_variable = "_cal" not in (key or "") or reading.vocabulary.known(key or "") == "point"
    if not scripted and key in reading.vocabulary.random and is_variable:
        return reading.term(given)
    what = listed([Expr("word", "over"), given]) if scripted else given
    return reading.atom(
        what, POINT, Unreadable("a σ-field is not in the notation", given), random=True
    )


def _over_a_law(reading: Reading, operator: str, body: Expr, below: Expr) -> Node:
    """E_{x ~ P}: the variable is bound, and the distribution is known only by its name."""
    name = name_of(below.args[0])
    if name is None or len(below.args) != 3 or operator not in ("expectation", "probability"):
        raise Unreadable("this is not in the notation", below)
    read = reading.term if operator == "expectation" else lambda event: indicator(reading, event)
    value, drawn = reading.under(name, body, read)
    law = reading.atom(
        below.args[2], POINT, Unreadable("a distribution is not in the notation", below)
    )
    return node("average", value, drawn, drawn_from(law, drawn.sort))


def _under_another_measure(reading: Reading, operator: str, expr: Expr) -> Node:
    """E_θ, as an average over an outcome of its own: linear and monotone, but unrelated to E."""
    below = scripts(expr.args[0])[1]
    body, given = _conditional(unbracketed(expr.args[1]))
    if given or operator not in ("expectation", "probability"):
        raise Unreadable("this is not in the notation", expr)
    law = reading.atom(below, POINT, Unreadable("a distribution is not in the notation", below))
    outcome = variable("outcome", POINT)
    with reading.sampling(outcome):
        value = reading.term(body) if operator == "expectation" else indicator(reading, body)
    return node("average", value, outcome, drawn_from(law, POINT))
