import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import Lasso, LinearRegression, Ridge, RidgeClassifier, SGDClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from boundkit import InputError
from boundkit.sparsity import excess_bound, sparsify

X, Y = load_diabetes(return_X_y=True, scaled=False)
WINE, KIND = load_wine(return_X_y=True)
WINE = StandardScaler().fit_transform(WINE)


@pytest.mark.parametrize("method", ["sample", "retry", "greedy", "largest"])
@pytest.mark.parametrize("model", [Ridge(), Lasso(0.01), LinearRegression(fit_intercept=False)])
def test_a_regressor_comes_back_as_a_model_with_its_intercept(model, method):
    model.fit(X, Y)
    before = model.coef_.copy()
    result = sparsify(model, 4, method=method, X=X, y=Y, rng=0)
    assert type(result.model) is type(model)
    assert np.count_nonzero(result.model.coef_) <= 4
    np.testing.assert_array_equal(model.coef_, before)
    np.testing.assert_allclose(result.predict(X), X @ result.weights + model.intercept_)
    errors = [np.sqrt(np.mean((m.predict(X) - Y) ** 2)) for m in (result.model, model)]
    assert result.excess == pytest.approx(errors[0] - errors[1])


def test_a_binary_classifier_takes_its_own_labels():
    labels = np.where(KIND == 0, "barolo", "other")
    model = LinearSVC().fit(WINE, labels)
    result = sparsify(model, 5, method="greedy", X=WINE, y=labels, loss="logistic")
    signs = np.where(labels == "other", 1, -1)
    loss = [
        np.logaddexp(0, -signs * m.decision_function(WINE)).mean() for m in (result.model, model)
    ]
    assert result.excess == pytest.approx(loss[0] - loss[1])
    assert (result.predict(WINE) == labels).mean() > 0.95
    with pytest.raises(InputError, match=r"y\[0\] is 0, which is not a class"):
        sparsify(model, 5, X=WINE, y=KIND)


def test_each_class_gets_its_own_features_and_a_share_of_delta():
    model = RidgeClassifier().fit(WINE, KIND)
    result = sparsify(model, 5, X=WINE, y=KIND, delta=0.03, rng=0)
    assert result.weights.shape == (3, 13)
    assert np.count_nonzero(result.weights, axis=1).max() <= 5
    assert result.guarantee.delta == 0.03
    assert result.guarantee.epsilon == pytest.approx(excess_bound(5, norm=result.norm, delta=0.01))
    assert sparsify(model, 6, method="greedy", X=WINE).model.score(WINE, KIND) > 0.95


def test_several_targets_and_sparse_coefficients():
    targets = np.column_stack([Y, -Y])
    weights = sparsify(Ridge().fit(X, targets), 3, method="greedy", X=X, y=targets).weights
    np.testing.assert_allclose(weights[0], -weights[1])
    model = SGDClassifier(random_state=0).fit(WINE, KIND == 0).sparsify()
    result = sparsify(model, 5, method="greedy", X=scipy.sparse.csr_array(WINE))
    assert result.model.score(WINE, KIND == 0) > 0.9


def test_a_data_frame_must_keep_its_column_order():
    frame = pd.DataFrame(X[:, :2], columns=["a", "b"])
    model, weights = Ridge().fit(frame, Y), pd.Series({"a": 1.0, "b": 2.0})
    for call in (
        lambda data: sparsify(model, 1, X=data),
        lambda data: sparsify(weights, 1, X=data),
        sparsify(weights, 1).predict,
    ):
        call(frame)
        with pytest.raises(InputError, match=r"fitted on: \['a', 'b'\]"):
            call(frame[["b", "a"]])


def test_labelled_bounds_are_matched_by_name():
    frame = pd.DataFrame(X, columns=list("abcdefghij"))
    model, bounds = Ridge().fit(frame, Y), frame.abs().max()
    right = sparsify(model, 3, method="largest", bounds=bounds.to_numpy()).weights
    numbered = pd.Series(bounds.to_numpy())
    for given in (bounds.sort_values(), dict(bounds[::-1], k=1), numbered.sort_values()):
        assert (sparsify(model, 3, method="largest", bounds=given).weights == right).all()
    by_frame = sparsify(model.coef_, 3, method="largest", X=frame, bounds=bounds[::-1])
    assert (by_frame.weights == right).all()
    with pytest.raises(InputError, match="no entry for the feature 'a'"):
        sparsify(model, 3, bounds=bounds[1:])
    with pytest.raises(InputError, match="features have no names"):
        sparsify(model.coef_, 3, bounds=bounds)
    with pytest.raises(InputError, match="one label twice"):
        sparsify(model, 3, bounds=pd.concat([bounds, bounds]))


def test_a_model_is_not_taken_to_have_small_features():
    with pytest.raises(InputError, match="give bounds, or X"):
        sparsify(Ridge().fit(X, Y), 3)


@pytest.mark.parametrize("method", ["sample", "retry", "greedy", "largest"])
def test_single_precision_is_kept_and_is_what_is_measured(method):
    data, labels = WINE.astype(np.float32), KIND == 0
    model = SGDClassifier(random_state=0).fit(data, labels)
    result = sparsify(model, 5, method=method, X=data, rng=0)
    assert result.weights.dtype == result.model.coef_.dtype == np.float32
    moved = data.astype(float) @ (result.weights.astype(float) - model.coef_).T
    assert result.excess == pytest.approx(np.abs(moved).mean(), rel=1e-12)
    result.model.partial_fit(data, labels)
    assert sparsify(model.coef_[0], 5, method=method, X=data).weights.dtype == np.float32


def test_a_bound_of_zero_allows_for_the_rounding_of_single_precision():
    w = np.array([0.1, 0.2, 0.7], np.float32)
    for options in ({"method": "greedy"}, {"guarantee": "variance", "delta": 0.9}):
        result = sparsify(w, 1, X=[[1, 1, 1]], **options)
        assert 0 < result.excess <= result.guarantee.epsilon < 1e-6


def test_a_refit_may_move_the_intercept():
    model = Ridge().fit(X, Y)
    fixed, moved = (
        sparsify(model, 2, method="greedy", X=X, y=Y, refit_intercept=flag)
        for flag in (False, True)
    )
    assert moved.model.predict(X).mean() == pytest.approx(model.predict(X).mean())
    errors = [np.sqrt(np.mean((m.predict(X) - Y) ** 2)) for m in (moved.model, model)]
    assert moved.excess == pytest.approx(errors[0] - errors[1])
    assert moved.excess < fixed.excess
    with pytest.raises(InputError, match="refit_intercept needs"):
        sparsify(model, 2, X=X, refit_intercept=True)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Ridge(), "must be a linear model, and fitted"),
        (make_pipeline(StandardScaler(), Ridge()).fit(X, Y), r"sparsify pipeline\[-1\]"),
        (SVC(kernel="linear").fit(WINE, KIND), "does not predict from coef_"),
        (PLSRegression().fit(X, Y), "does not predict from coef_"),
    ],
)
def test_a_model_that_would_ignore_its_new_weights_is_refused(model, message):
    with pytest.raises(InputError, match=message):
        sparsify(model, 3)
