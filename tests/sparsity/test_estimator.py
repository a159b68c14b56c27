import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import Lars, LogisticRegression, Ridge, RidgeClassifier, SGDClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import check_estimator

from boundkit import InputError
from boundkit.sparsity import Sparsifier

WINE, KIND = load_wine(return_X_y=True)
X, Y = load_diabetes(return_X_y=True, scaled=False)
METHODS = ["sample", "retry", "greedy", "largest"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        Sparsifier(Ridge(tol=1e-12), size=2),
        Sparsifier(LogisticRegression(tol=1e-12), size=2),
        Sparsifier(RidgeClassifier(tol=1e-12), size=2, method="sample"),
    ],
    ids=["regressor", "classifier", "sampled"],
)
def test_it_passes_the_checks_of_scikit_learn(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert [r["check_name"] for r in results if r["status"] == "failed"] == []
    assert sum(r["status"] == "passed" for r in results) > 50


@pytest.mark.parametrize("method", METHODS)
def test_the_size_counts_the_features_of_all_classes_and_targets(method):
    wine, targets = scale(WINE), np.column_stack([Y, X[:, 0], X[:, 3] - X[:, 4]])
    for dense, data, y in [(LogisticRegression(), wine, KIND), (Ridge(), X, targets)]:
        small = Sparsifier(dense, size=4, method=method, random_state=0).fit(data, y)
        assert (small.coef_.any(axis=0) == small.support_).all()
        assert 1 <= small.support_.sum() <= 4
        assert small.excess_ <= small.guarantee_.epsilon


def test_epsilon_is_met_in_the_models_own_loss():
    wine, weights = scale(WINE), 1.0 + KIND**2
    small = Sparsifier(LogisticRegression(), epsilon=0.05).fit(wine, KIND, sample_weight=weights)
    after, before = (
        log_loss(KIND, m.predict_proba(wine), sample_weight=weights)
        for m in (small, small.dense_estimator_)
    )
    assert small.excess_ == pytest.approx(after - before)
    assert after - before <= 0.05 and small.support_.sum() < 13


def test_a_clone_and_a_pickle_are_as_sparse():
    small = Sparsifier(Ridge(), size=3).fit(X, Y)
    for other in (clone(small).fit(X, Y), pickle.loads(pickle.dumps(small))):
        assert np.count_nonzero(other.coef_) == 3
        np.testing.assert_allclose(other.predict(X), small.predict(X))
    assert np.count_nonzero(Sparsifier(Ridge()).fit(X, Y).coef_) == 1


def test_one_seed_gives_one_model():
    small = Sparsifier(SGDClassifier(), size=3, method="sample")
    a, b, c = (small.set_params(random_state=k).fit(WINE, KIND).coef_.tolist() for k in (1, 1, 2))
    assert a == b != c


def test_a_grid_search_tunes_it_in_a_pipeline_with_weights():
    pipeline = make_pipeline(StandardScaler(), Sparsifier(LogisticRegression()))
    grid = {"sparsifier__size": [1, 5], "sparsifier__estimator__C": [0.1, 1]}
    weights = np.where(KIND == 2, 0.0, 1.0) + 1e-3
    search = GridSearchCV(pipeline, grid, cv=3, scoring="neg_log_loss")
    best = search.fit(WINE, KIND, sparsifier__sample_weight=weights).best_estimator_
    assert best[-1].support_.sum() == search.best_params_["sparsifier__size"] == 5
    unweighted = clone(best).fit(WINE, KIND)
    assert (best.predict(WINE) == 2).sum() < (unweighted.predict(WINE) == 2).sum()


def test_it_is_the_kind_of_estimator_that_it_wraps():
    assert is_classifier(Sparsifier(RidgeClassifier())) and is_regressor(Sparsifier(Ridge()))
    assert hasattr(Sparsifier(LogisticRegression()), "predict_proba")
    assert not hasattr(Sparsifier(RidgeClassifier()), "predict_proba")
    with pytest.raises(InputError, match="Lars does not take sample_weight"):
        Sparsifier(Lars()).fit(X, Y, sample_weight=np.ones(len(Y)))


def test_frames_sparse_data_and_unseen_features():
    frame = pd.DataFrame(X, columns=list("abcdefghij")).assign(c=0.0)
    options = {"size": 3, "method": "largest"}
    named = Sparsifier(Ridge(solver="svd"), **options).fit(frame, Y)
    bounded = Sparsifier(Ridge(), bounds=frame.max()[::-1], **options).fit(frame, Y)
    assert (named.support_ == bounded.support_).all()
    with pytest.raises(ValueError, match="feature names"):
        named.predict(frame.iloc[:, ::-1])
    dense, sparse = (
        Sparsifier(Ridge(tol=1e-12), size=3).fit(kind(X), Y)
        for kind in (np.array, scipy.sparse.csr_array)
    )
    np.testing.assert_allclose(dense.predict(X), sparse.predict(X), rtol=1e-5)
