"""Each model is guaranteed its own loss, which is computed here from its predictions alone."""

from functools import partial

import numpy as np
import pytest
from scipy.special import huber
from sklearn import linear_model as lm
from sklearn import metrics
from sklearn.datasets import load_diabetes, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC, LinearSVR

from boundkit import InputError
from boundkit.sparsity import Loss, sparsify
from boundkit.sparsity.objectives import own_risk

WINE, KIND = load_wine(return_X_y=True)
WINE = scale(WINE)
X, Y = load_diabetes(return_X_y=True)
X, Y = scale(X), Y / 100
TWO, THREE, NUMBERS = (WINE, KIND == 1), (WINE, KIND), (X, Y)
classifier, regressor = (
    partial(kind, random_state=0) for kind in (lm.SGDClassifier, lm.SGDRegressor)
)


def log_loss(model, data, y):
    return metrics.log_loss(y, model.predict_proba(data))


def hinge(model, data, y):
    return metrics.hinge_loss(y, model.decision_function(data))


def of_margins(mean):
    return lambda model, data, y: mean((2 * y - 1) * model.decision_function(data))


def of_errors(mean):
    return lambda model, data, y: mean(np.abs(model.predict(data) - y))


def of_predictions(metric, **options):
    return lambda model, data, y: metric(y, model.predict(data), **options)


def rms(values):
    return np.sqrt(np.mean(values**2))


def modified_huber(margins):
    return 2 * huber(2, (1 - margins).clip(0)).mean()


def scaled_huber(model, data, y):
    return huber(model.epsilon * model.scale_, model.predict(data) - y).mean()


MODELS = [
    (lm.LogisticRegression(), TWO, "logistic loss", log_loss),
    (lm.LogisticRegression(), THREE, "multinomial log loss", log_loss),
    (LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.9), THREE, "multinomial", log_loss),
    (classifier(), TWO, "hinge loss", hinge),
    (classifier(loss="modified_huber"), TWO, "modified Huber", of_margins(modified_huber)),
    (lm.Perceptron(), TWO, "perceptron", of_margins(lambda m: (-m).clip(0).mean())),
    (LinearSVC(), TWO, "squared hinge", of_margins(lambda m: rms((1 - m).clip(0)))),
    (LinearSVC(multi_class="crammer_singer", random_state=0), THREE, "Crammer-Singer", hinge),
    (lm.RidgeClassifier(), TWO, "root mean squared error", of_margins(lambda m: rms(1 - m))),
    (lm.LassoCV(cv=2), NUMBERS, "root mean squared error", of_errors(rms)),
    (lm.TweedieRegressor(), NUMBERS, "root mean squared error", of_errors(rms)),
    (lm.HuberRegressor(), NUMBERS, "Huber", scaled_huber),
    (regressor(loss="huber"), NUMBERS, "Huber", of_errors(lambda e: huber(0.1, e).mean())),
    (
        LinearSVR(epsilon=0.3, C=0.1, random_state=0),
        NUMBERS,
        "epsilon-insensitive",
        of_errors(lambda e: (e - 0.3).clip(0).mean()),
    ),
    (
        lm.QuantileRegressor(quantile=0.8, alpha=0),
        NUMBERS,
        "pinball",
        of_predictions(metrics.mean_pinball_loss, alpha=0.8),
    ),
]
LINKED = [
    (lm.PoissonRegressor(alpha=0.01), "Poisson", 1),
    (lm.GammaRegressor(alpha=0.01), "gamma", 2),
    (lm.TweedieRegressor(alpha=0.01, power=1.5), "Tweedie", 1.5),
]
REQUESTS = [
    {"method": "greedy", "epsilon": 0.01},
    {"method": "greedy", "size": 3},
    {"method": "largest", "size": 3},
    {"method": "largest", "epsilon": 3},
    {"method": "retry", "epsilon": 0.5},
    {"method": "sample", "size": 5},
    {"method": "sample", "size": 5, "guarantee": "variance"},
]


@pytest.mark.parametrize(("model", "problem", "name", "loss"), MODELS)
def test_a_model_is_guaranteed_the_loss_that_it_was_fitted_by(model, problem, name, loss):
    data, y = problem
    model.fit(data, y)
    for request in REQUESTS:
        for shared in {False, problem is THREE}:
            result = sparsify(model, X=data, y=y, shared=shared, rng=0, **request)
            added = loss(result.model, data, y) - loss(model, data, y)
            assert result.excess == pytest.approx(added, abs=1e-6)
            assert added <= result.guarantee.epsilon <= request.get("epsilon", np.inf)
            assert name in result.guarantee.loss
            assert name in str(result) or result.guarantee.kind == "exact"
            if "size" in request:
                assert added <= sparsify(model, X=data, shared=shared, rng=0, **request).excess


@pytest.mark.parametrize(("model", "problem"), [row[:2] for row in MODELS])
def test_no_step_is_steeper_than_the_lipschitz_constant_and_one_is_nearly_as_steep(model, problem):
    risk, rng = own_risk(model.fit(*problem)), np.random.default_rng(0)
    outputs = 3 if risk.joint else 1
    scores, steps = 8 * rng.normal(size=(outputs, 5000)), rng.normal(size=(outputs, 5000))
    y = np.where(np.arange(outputs)[:, None] == 0, 1.0, -1.0) * np.ones(5000)
    rises = risk.losses(scores + steps, y) - risk.losses(scores, y)
    steepest = (rises / np.linalg.norm(steps, axis=0)).max()
    assert 0.98 * risk.lipschitz <= steepest <= risk.lipschitz + 1e-9


@pytest.mark.parametrize(("model", "name", "power"), LINKED)
def test_a_model_with_a_link_has_its_deviance_measured_and_never_bounded(model, name, power):
    model.fit(X, Y)
    result = sparsify(model, epsilon=0.01, method="greedy", X=X, y=Y)
    before, after = (
        metrics.mean_tweedie_deviance(Y, m.predict(X), power=power) for m in (model, result.model)
    )
    assert 0 < result.excess == pytest.approx(after - before)
    assert result.excess <= 0.01 and f"{name} deviance" in str(result)
    with pytest.raises(InputError, match="deviance has no Lipschitz constant"):
        sparsify(model, 3, X=X, y=Y)
    for loss in ("absolute", Loss.huber(2)):
        with pytest.raises(InputError, match=r"predicts exp\(score\)"):
            sparsify(model, 3, X=X, y=Y, loss=loss)
    of_the_score = Loss(lambda a, y: np.abs(a - np.log(y)), 1, "log-ratio")
    assert "log-ratio" in str(sparsify(model, 3, X=X, y=Y, loss=of_the_score, rng=0))


def test_a_model_whose_loss_is_not_known_needs_one():
    model = lm.TheilSenRegressor(max_subpopulation=20, random_state=0).fit(X, Y)
    with pytest.raises(InputError, match="TheilSenRegressor was fitted by is not known"):
        sparsify(model, 3, X=X)
    assert "the absolute loss" in str(sparsify(model, 3, X=X, loss="absolute"))


def test_classes_that_were_fitted_against_the_rest_are_said_to_be():
    model = classifier().fit(WINE, KIND)
    result = sparsify(model, 4, method="greedy", X=WINE, y=KIND)
    signs = np.where(KIND[:, None] == np.arange(3), 1, -1)
    after, before = (
        (1 - signs * m.decision_function(WINE)).clip(0).mean(axis=0) for m in (result.model, model)
    )
    assert result.excess == pytest.approx((after - before).max())
    assert "each of the 3 classes, against the rest, has a loss of its own" in str(result)
