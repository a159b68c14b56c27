"""What a caller gave: weights or a fitted model, with its loss, its data and its bounds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array
from boundkit.arrays.losses import Loss, as_loss, check_targets, is_ready_made
from boundkit.errors import InputError
from boundkit.sparsity import fitted
from boundkit.sparsity.excess import OutputGroup
from boundkit.sparsity.features import Bounds, Names, Points, feature_names
from boundkit.sparsity.mixture import Mixture
from boundkit.sparsity.objectives import has_log_link, own_risk
from boundkit.sparsity.risks import Risk


@dataclass(frozen=True)
class Predictor:
    """`weights` has a row for each output. `shape` and `dtype` are those that the caller had."""

    model: Any
    weights: Array
    intercepts: Array
    shape: tuple[int, ...]
    dtype: type
    names: Names
    risk: Risk
    about_the_loss: str
    points: Points | None
    bounds: Bounds

    @classmethod
    def of(
        cls, w: Any, X: Any, y: Any, sample_weight: Any, loss: str | Loss | None, bounds: Any
    ) -> Predictor:
        model = w if fitted.is_model(w) else None
        if model is None:
            weights, intercepts = inputs.vector("w", w), np.zeros(1)
        else:
            weights, intercepts = fitted.coefficients(model)
        features, names = weights.shape[-1], feature_names(w, X)
        risk, about_the_loss = _risk(model, loss, has_targets=y is not None)

        points = None
        if X is not None:
            X, targets = inputs.matrix(X, features), None
            if y is not None:
                rows = [y] if model is None else fitted.targets(model, y, intercepts.size)
                targets = np.array([inputs.vector("y", row, X.shape[0]) for row in rows])
                if isinstance(risk.losses, Loss):
                    check_targets(risk.losses, targets.ravel())
            points = Points.of(X, targets, sample_weight)
        elif y is not None or sample_weight is not None:
            raise InputError(f"{'sample_weight' if y is None else 'y'} was given without X")
        elif model is not None and bounds is None:
            raise InputError(
                "a model does not tell how large its features can be, and the guarantee depends "
                "on that: give bounds, or X"
            )

        given = w if model is None else model.coef_
        return cls(
            model=model,
            weights=np.atleast_2d(weights),
            intercepts=intercepts,
            shape=weights.shape,
            dtype=np.float32 if getattr(given, "dtype", None) == np.float32 else np.float64,
            names=names,
            risk=risk,
            about_the_loss=about_the_loss,
            points=points,
            bounds=Bounds.of(bounds, None if points is None else points.X, features, names),
        )

    @property
    def is_classifier(self) -> bool:
        return fitted.is_classifier(self.model)

    def too_many(self, size: int, *, shared: bool) -> NDArray[np.bool_]:
        """For each output, whether it has to lose features."""
        used = self.weights.any(axis=0, keepdims=True) if shared else self.weights
        return np.broadcast_to(np.count_nonzero(used, axis=1) > size, len(self.weights))

    def mixtures(self, *, shared: bool = False, refit_intercept: bool = False) -> list[Mixture]:
        """One for all the outputs if they share their features, or else one for each."""
        count = len(self.weights)
        parts = [slice(0, count)] if shared else [slice(k, k + 1) for k in range(count)]
        known = self.weights, self.intercepts, self.bounds.limits, self.points, self.dtype
        return [Mixture.of(outputs, *known, refit_intercept) for outputs in parts]

    def output_groups(self, mixtures: list[Mixture], size: int) -> Iterator[OutputGroup]:
        """One for all the mixtures if a loss spans them, or else one for each."""
        groups = [mixtures] if self.risk.joint else [[mixture] for mixture in mixtures]
        for group in groups:
            outputs = slice(group[0].outputs.start, group[-1].outputs.stop)
            large = [m for m in group if self.weights[m.outputs].any(axis=0).sum() > size]
            yield OutputGroup(outputs, large, self.weights, self.intercepts, self.points, self.risk)


def _risk(model: Any, loss: str | Loss | None, *, has_targets: bool) -> tuple[Risk, str]:
    """The risk to be guaranteed, and the sentence that tells the user of it."""
    if loss is None and model is not None:
        risk = own_risk(model)
        return risk, f"the loss is the model's own: {risk}"
    given = as_loss("absolute" if loss is None else loss)
    if has_log_link(model) and is_ready_made(given):
        raise InputError(
            f"a {type(model).__name__} predicts exp(score), and the {given.name} loss would take "
            "the score for the prediction: leave loss out to use the model's deviance, or give "
            "Loss(function, lipschitz) of the score"
        )
    risk = Risk.of(given)
    if loss is None and not has_targets:  # nothing then depends on which such loss it is
        return risk, f"the loss is {risk.slope:g}-Lipschitz in the prediction"
    return risk, f"the loss is {risk}"
