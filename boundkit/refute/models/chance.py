"""Expectations, conditioning and independence in doubles, over a few outcomes."""

from __future__ import annotations

import numpy as np

from boundkit.objects.nodes import Node, node
from boundkit.objects.sorts import TRUTH
from boundkit.refute.models.algebra import at_outcomes, code, difference, finite, spread
from boundkit.refute.models.batch import Operation, Valuations
from boundkit.refute.models.columns import Array, Mask, Unsupported
from boundkit.refute.models.sets import over

ROUNDED_CHANCE = 1e-12  # probabilities that differ by less are equal


def _mean(weights: Array, values: Array) -> Array:
    return np.einsum("nk,nk...->n...", weights, values)


def _codes(term: Node, scope: Valuations) -> Array:
    """By place, outcome and coordinate."""
    values = code(term, scope.outcomes())
    return values.reshape(len(scope), scope.batch.layout.outcomes, int(np.prod(values.shape[1:])))


def _agree(a: Array, b: Array) -> Mask:
    """For each place and pair of outcomes, whether a at the first is b at the second."""
    left, right = np.broadcast_arrays(a[:, :, None], b[:, None, :])
    same: Mask = (difference(left, right) == 0).all(3)
    return same


def _expectation(term: Node, scope: Valuations) -> Array:
    return _mean(scope.batch.weights(scope), at_outcomes(term.args[0], scope))


def _conditional(term: Node, scope: Valuations) -> Array:
    x, given = term.args
    codes, weights = _codes(given, scope), scope.batch.weights(scope)
    if given.sort == TRUTH:
        weights = weights * codes[:, :, 0]
    elif scope.outcome is None:
        raise Unsupported("a random term where a constant is needed")
    else:
        here = codes[np.arange(len(scope)), scope.outcome]
        weights = weights * _agree(here[:, None], codes)[:, 0]
    total = _mean(weights, at_outcomes(x, scope))
    return finite(total / spread(weights.sum(1), total))


def _covariance(term: Node, scope: Valuations) -> Array:
    weights = scope.batch.weights(scope)
    x, y = (at_outcomes(arg, scope) for arg in (term.args[0], term.args[-1]))
    return _mean(weights, (x - _mean(weights, x)[:, None]) * (y - _mean(weights, y)[:, None]))


def _verdict(errors: Array) -> Array:
    return np.where((abs(errors) < ROUNDED_CHANCE).all(tuple(range(1, errors.ndim))), 1.0, -1.0)


def _independence(agreements: Mask, weights: Array) -> Array:
    """From each variable's agreements between outcomes: every joint probability is a product."""
    joint = (agreements.all(1) * weights[:, None, :]).sum(2)
    return _verdict(joint - (agreements * weights[:, None, None, :]).sum(3).prod(1))


def _independent(term: Node, scope: Valuations) -> Array:
    agreements = [_agree(codes := _codes(arg, scope), codes) for arg in term.args]
    return _independence(np.stack(agreements, 1), scope.batch.weights(scope))


def _family(term: Node, scope: Valuations) -> Array:
    family = term.args[0]
    if family.op != "mapping" or not scope.batch.roles.is_finite(family.args[2]):
        raise Unsupported("an infinite family of random variables")
    found, inner = over(family, scope)
    codes, weights = _codes(family.args[0], inner), scope.batch.weights(scope)
    if term.op == "independent_family":
        agreements = found.padded(_agree(codes, codes).astype(float), 1) > 0
        return np.where(found.unknown, np.nan, _independence(agreements, weights))
    first = codes[np.searchsorted(inner.origin, inner.origin)]
    chances = (_agree(codes, codes) * 1.0 - _agree(codes, first)) * weights[inner.origin, None, :]
    return _verdict(found.padded(chances.sum(2), 0))


def _measurable(term: Node, scope: Valuations) -> Array:
    x, given = (_codes(arg, scope) for arg in term.args)
    return _verdict((_agree(given, given) & ~_agree(x, x)).astype(float))


OPERATIONS: dict[str, Operation] = {
    "expectation": _expectation,
    "expectation_given": _conditional,
    "probability": lambda t, scope: scope(node("expectation", node("indicator", t.args[0]))),
    "probability_given": lambda t, scope: scope(
        node("expectation_given", node("indicator", t.args[0]), t.args[1])
    ),
    "indicator": lambda t, scope: code(t.args[0], scope),
    "variance": _covariance,
    "covariance": _covariance,
    "independent": _independent,
    "independent_family": _family,
    "identically_distributed": _family,
    "measurable": _measurable,
}
