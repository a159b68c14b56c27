"""Read and rebuild fitted scikit-learn linear models, without importing scikit-learn."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array
from boundkit.errors import InputError


def is_model(w: object) -> bool:
    return hasattr(w, "fit")


def is_classifier(model: object) -> bool:
    return hasattr(model, "classes_")


def coefficients(model: Any) -> tuple[Array, Array]:
    """The model's weights in their own shape, and an intercept for each row of them."""
    name = type(model).__name__
    if hasattr(model, "steps"):
        raise InputError(
            "a Pipeline has no weights of its own: sparsify pipeline[-1], "
            "with X=pipeline[:-1].transform(X)"
        )
    if not hasattr(model, "coef_"):
        raise InputError(f"this {name} has no coef_: it must be a linear model, and fitted")
    # A kernel machine computes coef_ from its support vectors; PLS centres X before using it.
    if isinstance(getattr(type(model), "coef_", None), property) or hasattr(model, "x_weights_"):
        raise InputError(
            f"{name} does not predict from coef_ and intercept_ alone; use a model that does, "
            "such as LinearSVC or Ridge, or pass the weights themselves"
        )
    weights = inputs.array("coef_", model.coef_)
    intercepts = inputs.array("intercept_", getattr(model, "intercept_", 0.0))
    return weights, np.broadcast_to(intercepts, len(np.atleast_2d(weights)))


def check_columns(model: Any, X: Any) -> None:
    """A data frame in another column order would be read as the wrong features."""
    if hasattr(model, "feature_names_in_") and hasattr(X, "columns"):
        fitted = list(model.feature_names_in_)
        if list(X.columns) != fitted:
            raise InputError(f"X must have the columns that the model was fitted on: {fitted}")


def targets(model: Any, y: Any, outputs: int) -> list[Any]:
    """The targets of each row of weights; for a classifier, 1 for its class and -1 for the rest."""
    if y is None:
        return [None] * outputs
    y = np.asarray(y)
    if is_classifier(model) and y.ndim == 1:
        if (unknown := np.flatnonzero(~np.isin(y, model.classes_))).size:
            label = y.tolist()[unknown[0]]
            raise InputError(f"y[{unknown[0]}] is {label!r}, which is not a class of the model")
        return [np.where(y == label, 1.0, -1.0) for label in model.classes_[-outputs:]]
    columns = y[:, None] if y.ndim == 1 else y
    if columns.ndim != 2 or columns.shape[1] != outputs:
        raise InputError(f"y must have {outputs} column(s), but its shape is {y.shape}")
    if is_classifier(model):
        if outputs == 1:
            return targets(model, columns[:, 0], outputs)
        columns = np.where(columns > 0, 1.0, -1.0)  # a multi-label indicator matrix
    return list(columns.T)


def with_weights(model: Any, weights: Array) -> Any:
    sparse = copy.deepcopy(model)
    sparse.coef_ = weights.copy()
    return sparse
