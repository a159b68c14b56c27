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
    # A kernel machine or a wrapper computes coef_ from other things; PLS centres X before using it.
    computed = isinstance(getattr(type(model), "coef_", None), property)
    if computed or hasattr(model, "x_weights_") or hasattr(model, "offset_"):
        raise InputError(
            f"{name} does not predict from coef_ and intercept_ alone; use a model that does, "
            "such as LinearSVC or Ridge, or pass the weights themselves"
        )
    weights = inputs.array("coef_", model.coef_)
    intercepts = inputs.array("intercept_", getattr(model, "intercept_", 0.0))
    return weights, np.broadcast_to(intercepts, len(np.atleast_2d(weights)))


def targets(model: Any, y: Any, outputs: int) -> list[Any]:
    """The targets of each row of weights; for a classifier, 1 for its class and -1 for the rest."""
    y = np.asarray(y)
    if is_classifier(model) and y.ndim == 2 and y.shape[1] == 1:
        y = y[:, 0]
    if is_classifier(model) and y.ndim == 1:
        if (unknown := np.flatnonzero(~np.isin(y, model.classes_))).size:
            label = y.tolist()[unknown[0]]
            raise InputError(f"y[{unknown[0]}] is {label!r}, which is not a class of the model")
        return [np.where(y == label, 1.0, -1.0) for label in model.classes_[-outputs:]]
    columns = y[:, None] if y.ndim == 1 else y
    if columns.ndim != 2 or columns.shape[1] != outputs:
        raise InputError(f"y must have {outputs} column(s), but its shape is {y.shape}")
    if is_classifier(model):
        columns = np.where(columns > 0, 1.0, -1.0)  # a multi-label indicator matrix
    return list(columns.T)


def with_weights(model: Any, weights: Any, intercepts: Array | None) -> Any:
    """A copy of `model` with these weights and, if any are given, these intercepts."""
    sparse = copy.deepcopy(model)
    sparse.coef_ = weights.copy()
    if intercepts is not None:
        shape = np.shape(model.intercept_) if intercepts.size == 1 else intercepts.shape
        sparse.intercept_ = intercepts.astype(np.result_type(model.intercept_)).reshape(shape)[()]
    return sparse
