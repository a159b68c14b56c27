"""Expectation, conditioning and independence on a model's few outcomes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce

from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.terms import ONE, ZERO, num
from boundkit.objects.finite.arrays import Grid, scalar
from boundkit.objects.finite.binders import members
from boundkit.objects.finite.model import draw
from boundkit.objects.finite.symbols import Evaluator, Operation, Valuation
from boundkit.objects.nodes import Node
from boundkit.objects.sorts import TRUTH


def _value(model: Evaluator, term: Node, place: Valuation) -> Grid:
    """An event's value is its indicator."""
    if term.sort == TRUTH:
        return scalar(ONE if model.holds(term, place) else ZERO)
    return model.grid(term, place)


def _values(model: Evaluator, term: Node, place: Valuation) -> list[Grid]:
    return [_value(model, term, place.at(outcome)) for outcome in model.outcomes]


def _chance(model: Evaluator, outcomes: Iterable[int]) -> Fraction:
    return sum((model.model.weights[outcome] for outcome in outcomes), Fraction(0))


def _where(model: Evaluator, values: Sequence[Grid], value: Grid) -> set[int]:
    return {outcome for outcome in model.outcomes if model.equal(values[outcome], value)}


def _mean(model: Evaluator, values: Sequence[Grid], among: Iterable[int]) -> Grid:
    """The average over some outcomes, by their probabilities."""
    outcomes, weights = sorted(among), model.model.weights
    require(outcomes, "the condition has probability 0")
    total = _chance(model, outcomes)
    parts = (model.scaled(values[k], "mul", num(weights[k] / total)) for k in outcomes)
    return reduce(partial(model.entrywise, "add"), parts)


def _expectation(model: Evaluator, term: Node, place: Valuation) -> Grid:
    return _mean(model, _values(model, term.args[0], place), model.outcomes)


def _conditional(model: Evaluator, term: Node, place: Valuation) -> Grid:
    """The average over an event, or over the outcomes at which what is given is as it is here."""
    x, given = term.args
    here = scalar(ONE) if given.sort == TRUTH else model.grid(given, place)
    return _mean(model, _values(model, x, place), _where(model, _values(model, given, place), here))


def _covariance(model: Evaluator, term: Node, place: Valuation) -> Grid:
    x, y = (_values(model, arg, place) for arg in (term.args[0], term.args[-1]))
    products = [model.product(a, b) for a, b in zip(x, y, strict=True)]
    joint, first, second = (_mean(model, values, model.outcomes) for values in (products, x, y))
    return model.entrywise("sub", joint, model.product(first, second))


def _average(model: Evaluator, term: Node, place: Valuation) -> Grid:
    body, variable, domain = term.args
    name, values = (model.grid(domain.args[0], place),), []
    for outcome in model.outcomes:
        x = model.look_up(draw(variable.sort), name, Valuation(outcome))
        values.append(
            model.grid(body, place.given(variable, model.fitted(x, variable.sort, place)))
        )
    return _mean(model, values, model.outcomes)


def _variables(model: Evaluator, term: Node, place: Valuation) -> list[list[Grid]]:
    """The random things that a statement is about, each by its values."""
    if term.op == "independent":
        return [_values(model, arg, place) for arg in term.args]
    require(term.args[0].op == "mapping", "the family has no formula")
    body, index, domain = term.args[0].args
    # A random set of indices would be read at one outcome, and its members at all.
    if (found := members(model, model.collection(domain, Valuation(None, place.bound)))) is None:
        raise Rejected("a finite model has no infinite family of random variables")
    return [_values(model, body, place.given(index, x)) for x in found]


def _independent(model: Evaluator, term: Node, place: Valuation) -> bool:
    """The probability of each joint value that occurs is the product of its parts'. These
    products then sum to 1, so that every other joint value has the product 0, as it should."""
    variables = _variables(model, term, place)
    for outcome in model.outcomes:
        events = [_where(model, values, values[outcome]) for values in variables]
        joint = _chance(model, set(model.outcomes).intersection(*events))
        if joint != math.prod(_chance(model, event) for event in events):
            return False
    return True


def _identical(model: Evaluator, term: Node, place: Valuation) -> bool:
    variables = _variables(model, term, place)
    return all(
        _chance(model, _where(model, values, x)) == _chance(model, _where(model, variables[0], x))
        for values in variables[1:]
        for x in values
    )


def _measurable(model: Evaluator, term: Node, place: Valuation) -> bool:
    x, given = (_values(model, arg, place) for arg in term.args)
    return all(_where(model, given, given[k]) <= _where(model, x, x[k]) for k in model.outcomes)


OPERATIONS: dict[str, Operation] = {
    **dict.fromkeys(("expectation", "probability"), _expectation),
    **dict.fromkeys(("expectation_given", "probability_given"), _conditional),
    **dict.fromkeys(("variance", "covariance"), _covariance),
    **dict.fromkeys(("independent", "independent_family"), _independent),
    "identically_distributed": _identical,
    "measurable": _measurable,
    "average": _average,
    "indicator": lambda model, term, place: _value(model, term.args[0], place),
    "surely": lambda m, term, place: scalar(ZERO) not in _values(m, term.args[0], place),
}
