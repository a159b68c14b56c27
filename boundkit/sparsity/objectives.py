"""The loss that each of scikit-learn's linear models is fitted by, without its penalty."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from boundkit.arrays.inputs import Array
from boundkit.arrays.losses import LOSSES, Loss, pinball
from boundkit.errors import InputError
from boundkit.sparsity.risks import Risk

SQUARED = Risk("root mean squared error", LOSSES["absolute"], 1, rooted=True)


def own_risk(model: Any) -> Risk:
    """The risk that `model` minimises. A model whose loss is not known here is refused."""
    reader = next((_READERS[name] for name in _lineage(model) if name in _READERS), None)
    risk = None if reader is None else reader(model)
    if risk is None:
        raise InputError(
            f"the loss that this {type(model).__name__} was fitted by is not known: give loss, "
            "as a name such as 'absolute' or as Loss(function, lipschitz) of the linear score"
        )
    return risk


def has_log_link(model: Any) -> bool:
    """Whether `model` predicts the exponential of its linear score."""
    lineage = _lineage(model)
    if "TweedieRegressor" in lineage:
        return bool(model.link == "log" or (model.link == "auto" and model.power > 0))
    return "PoissonRegressor" in lineage or "GammaRegressor" in lineage


def _lineage(model: Any) -> list[str]:
    """The classes of scikit-learn that `model` belongs to, the most special first."""
    return [c.__name__ for c in type(model).__mro__ if c.__module__.startswith("sklearn.")]


def _by_loss_option(model: Any) -> Risk | None:
    """For the models that name their loss in an option."""
    if getattr(model, "multi_class", None) == "crammer_singer":
        if len(model.classes_) == 2:
            return Risk.of(LOSSES["hinge"])
        return Risk("Crammer-Singer hinge loss", _crammer_singer, math.sqrt(2), joint=True)
    match model.loss:
        case "squared_error":
            return SQUARED
        case "log_loss":
            return Risk.of(LOSSES["logistic"])
        case "hinge":
            return Risk.of(LOSSES["hinge"])
        case "squared_hinge":
            return Risk("root mean squared hinge loss", LOSSES["hinge"], 1, rooted=True)
        case "perceptron":
            return Risk("perceptron loss", _perceptron, 1)
        case "modified_huber":
            return Risk("modified Huber loss", _modified_huber, 4)
        case "huber":
            return Risk.of(Loss.huber(model.epsilon))
        case "epsilon_insensitive":
            return Risk("epsilon-insensitive loss", partial(_insensitive, model.epsilon), 1)
        case "squared_epsilon_insensitive":
            name = "root mean squared epsilon-insensitive loss"
            return Risk(name, partial(_insensitive, model.epsilon), 1, rooted=True)
    return None


def _log_loss(model: Any) -> Risk | None:
    # Versions of scikit-learn before 1.8 can also fit each class against the rest.
    scheme = getattr(model, "multi_class", None)
    if len(model.classes_) == 2:
        return None if scheme == "multinomial" else Risk.of(LOSSES["logistic"])
    if scheme == "ovr" or model.solver == "liblinear":
        return Risk.of(LOSSES["logistic"])
    # The gradient is a probability vector less a unit vector, so it is at most √2 long.
    return Risk("multinomial log loss", _multinomial, math.sqrt(2), joint=True)


def _deviance(name: str, power: float) -> Risk:
    return Risk(f"{name} deviance", partial(_tweedie, power), None)


def _by_power(model: Any) -> Risk | None:
    if has_log_link(model):
        return _deviance("Tweedie", model.power)
    return SQUARED if model.power == 0 else None


def _perceptron(a: Array, y: Array) -> Array:
    return np.maximum(0, -y * a)


def _modified_huber(a: Array, y: Array) -> Array:
    margins = y * a
    return np.where(margins < -1, -4 * margins, np.maximum(0, 1 - margins) ** 2)


def _insensitive(width: float, a: Array, y: Array) -> Array:
    return np.maximum(0, np.abs(a - y) - width)


def _true_score(a: Array, y: Array) -> Array:
    """A classifier's targets are 1 for the true class, and -1 for the rest."""
    return np.asarray((a * (y > 0)).sum(axis=-2, keepdims=True))


def _multinomial(a: Array, y: Array) -> Array:
    return np.asarray(np.logaddexp.reduce(a, axis=-2, keepdims=True) - _true_score(a, y))


def _crammer_singer(a: Array, y: Array) -> Array:
    return np.asarray((a + (y < 0)).max(axis=-2, keepdims=True) - _true_score(a, y))


def _tweedie(power: float, a: Array, y: Array) -> Array:
    """The deviance at the mean exp(a), less a term in y alone, which no excess depends on."""

    def antiderivative(exponent: float) -> Array:  # of exp(exponent*a)
        return np.exp(exponent * a) / exponent if exponent else a

    return 2 * (antiderivative(2 - power) - y * antiderivative(1 - power))


_LEAST_SQUARES = (
    "ARDRegression",
    "BayesianRidge",
    "ElasticNet",
    "Lars",
    "LinearModelCV",
    "LinearRegression",
    "OrthogonalMatchingPursuit",
    "OrthogonalMatchingPursuitCV",
    "Ridge",
    "RidgeCV",
    "RidgeClassifier",
    "RidgeClassifierCV",
)
_READERS: dict[str, Callable[[Any], Risk | None]] = {
    **dict.fromkeys(_LEAST_SQUARES, lambda model: SQUARED),
    **dict.fromkeys(("BaseSGD", "LinearSVC", "LinearSVR"), _by_loss_option),
    "LogisticRegression": _log_loss,
    "LinearDiscriminantAnalysis": _log_loss,
    "HuberRegressor": lambda model: Risk.of(Loss.huber(model.epsilon * model.scale_)),
    "QuantileRegressor": lambda model: Risk.of(pinball(model.quantile, 1 - model.quantile)),
    "PoissonRegressor": lambda model: _deviance("Poisson", 1),
    "GammaRegressor": lambda model: _deviance("gamma", 2),
    "TweedieRegressor": _by_power,
}
