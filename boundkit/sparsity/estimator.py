"""`Sparsifier`: fitting and sparsifying as one scikit-learn estimator."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

import numpy as np

from boundkit.arrays import inputs
from boundkit.arrays.losses import Loss
from boundkit.errors import InputError
from boundkit.sparsity import fitted
from boundkit.sparsity.features import Points, largest_sizes
from boundkit.sparsity.procedure import sparsify

try:
    from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone
    from sklearn.utils import check_random_state, get_tags
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.validation import check_is_fitted, has_fit_parameter, validate_data
except ImportError as missing:
    message = 'Sparsifier needs scikit-learn 1.6 or later: pip install ".[sklearn]"'
    raise ImportError(message) from missing

SEEDS = 2**31  # the seeds that are drawn are below this
DEFAULT_SHARE = 10  # with neither a size nor an epsilon, one feature in this many is kept


def _estimator_has(method: str) -> Any:
    return available_if(lambda self: hasattr(self.estimator, method))


class Sparsifier(MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Fit a linear `estimator`, then keep `size` features in all, or stay within `epsilon` of it.

    The options are those of `sparsify`, run on the training data. Classes and targets share their
    features. With neither `size` nor `epsilon`, a tenth of the features is kept. A method that
    refits the weights refits the intercept too, if the estimator fits one. `random_state` seeds
    the draws, and the estimator too if it has no seed of its own.

    After `fit`, `estimator_` is the sparse model and `dense_estimator_` the one it came from.
    `support_` marks the features in use, `guarantee_` is the `Guarantee`, and `excess_` is the
    loss that was added on the training data.

    >>> from sklearn.datasets import load_wine
    >>> from sklearn.linear_model import RidgeClassifier
    >>> X, y = load_wine(return_X_y=True)
    >>> small = Sparsifier(RidgeClassifier(), size=4).fit(X, y)
    >>> small.coef_.shape, int(small.support_.sum()), small.score(X, y) > 0.95
    ((3, 13), 4, True)
    """

    def __init__(
        self,
        estimator: Any,
        size: int | None = None,
        *,
        epsilon: float | None = None,
        method: str = "greedy",
        loss: str | Loss | None = None,
        bounds: Any = None,
        delta: float = 0.05,
        guarantee: str = "sharp",
        reweight: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.size = size
        self.epsilon = epsilon
        self.method = method
        self.loss = loss
        self.bounds = bounds
        self.delta = delta
        self.guarantee = guarantee
        self.reweight = reweight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Sparsifier:
        """`sample_weight` weighs the fit, the choice of features and the guarantee alike."""
        dense, options = clone(self.estimator), {}
        seeds = check_random_state(self.random_state)
        if self.random_state is not None and getattr(dense, "random_state", 0) is None:
            dense.set_params(random_state=seeds.randint(SEEDS))
        if sample_weight is not None:
            if not has_fit_parameter(dense, "sample_weight"):
                raise InputError(f"{type(dense).__name__} does not take sample_weight")
            options["sample_weight"] = sample_weight
        # The estimator checks X and y, and keeps the names of the columns for its own use.
        dense.fit(X, y, **options)
        data = validate_data(self, X, accept_sparse=("csr", "csc"), dtype=np.float64)
        features = data.shape[1]

        size = self.size
        if size is None and self.epsilon is None:
            size = max(1, features // DEFAULT_SHARE)
        refits = self.method == "greedy" or self.reweight
        result = sparsify(
            _without_unseen(dense, data, sample_weight) if self.bounds is None else dense,
            size,
            epsilon=self.epsilon,
            method=self.method,
            X=data,
            y=y,
            sample_weight=sample_weight,
            loss=self.loss,
            bounds=self.bounds,
            delta=self.delta,
            guarantee=self.guarantee,
            reweight=self.reweight,
            shared=True,
            refit_intercept=refits and getattr(dense, "fit_intercept", True),
            rng=seeds.randint(SEEDS),
        )
        self.dense_estimator_, self.estimator_ = dense, result.model
        self.guarantee_, self.excess_ = result.guarantee, result.excess
        self.support_ = np.isin(np.arange(features), result.support)
        return self

    @property
    def coef_(self) -> Any:
        return self.estimator_.coef_

    @property
    def intercept_(self) -> Any:
        return self.estimator_.intercept_

    @property
    def classes_(self) -> Any:
        return self.estimator_.classes_

    def _fitted(self) -> Any:
        check_is_fitted(self)
        return self.estimator_

    def predict(self, X: Any) -> Any:
        return self._fitted().predict(X)

    @_estimator_has("decision_function")  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        return self._fitted().decision_function(X)

    @_estimator_has("predict_proba")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        return self._fitted().predict_proba(X)

    @_estimator_has("predict_log_proba")  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> Any:
        return self._fitted().predict_log_proba(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        return self._fitted().score(X, y, sample_weight=sample_weight)

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), deepcopy(get_tags(self.estimator))
        tags.estimator_type, tags.target_tags = inner.estimator_type, inner.target_tags
        tags.classifier_tags, tags.regressor_tags = inner.classifier_tags, inner.regressor_tags
        tags.input_tags.sparse = inner.input_tags.sparse
        # How well it can score depends on the size, which is the user's choice.
        for kind in filter(None, (tags.classifier_tags, tags.regressor_tags)):
            kind.poor_score = True
        return tags


def _without_unseen(model: Any, X: Any, sample_weight: Any) -> Any:
    """A fit learns nothing of a feature that is 0 throughout, so any weight on it is noise."""
    weights, _ = fitted.coefficients(model)
    points = Points.of(inputs.matrix(X, weights.shape[-1]), None, sample_weight)
    seen = largest_sizes(points.X) > 0
    return fitted.with_weights(model, (weights * seen).astype(model.coef_.dtype), None)
