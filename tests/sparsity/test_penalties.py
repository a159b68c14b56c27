import numpy as np
import pytest
import sklearn
from scipy.special import expit
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import Lasso, LogisticRegression, MultiTaskLasso
from sklearn.preprocessing import scale

from boundkit import InputError
from boundkit.sparsity import Penalty

PENALTIES = [
    (Penalty.l1(), lambda w: np.abs(w).sum(axis=-1)),
    (Penalty.l2(), lambda w: np.linalg.norm(w, axis=-1)),
    (Penalty.linf(), lambda w: np.abs(w).max(axis=-1)),
    (Penalty.group("aba"), lambda w: np.hypot(w[..., 0], w[..., 2]) + np.abs(w[..., 1])),
    (Penalty.kink(-0.5, [1, 2, 3]), lambda w: np.maximum(-w / 2, w * [1, 2, 3]).sum(axis=-1)),
]
DIRECTIONS = np.random.default_rng(0).integers(-12, 13, (20_000, 3)).astype(float)
DIRECTIONS = DIRECTIONS[DIRECTIONS.any(axis=1)]


@pytest.mark.parametrize(("penalty", "value"), PENALTIES)
@pytest.mark.parametrize("w", [[0, 0, 0], [2, 0, -2], [0, -1, 0], [1, 2, 3]])
def test_the_subdifferential_is_the_set_of_the_definition(penalty, value, w):
    w, rng = np.array(w, dtype=float), np.random.default_rng(1)
    subgradients, steps = penalty.subdifferential(w), 1e-7 * DIRECTIONS
    slopes = (value(w + steps) - value(w)) / 1e-7
    for v in rng.normal(size=(20, 3)) * rng.choice([0.2, 3], (20, 1)):
        nearest = subgradients.nearest(v)
        assert nearest in subgradients
        assert (DIRECTIONS @ nearest <= slopes + 1e-6).all()
        # No subgradient lies further towards v: the penalty's slope that way is attained here.
        towards = v - nearest
        slope = (value(w + 1e-7 * towards) - value(w)) / 1e-7
        assert slope == pytest.approx(towards @ nearest, abs=1e-4)
        assert (v in subgradients) == (not towards.any())


@pytest.mark.parametrize(("penalty", "value"), PENALTIES)
def test_the_dual_norm_is_the_supremum_of_the_definition(penalty, value):
    for v in np.random.default_rng(2).normal(size=(10, 3)):
        supremum = (DIRECTIONS @ v / value(DIRECTIONS)).max()
        assert supremum - 1e-12 <= penalty.dual_norm(v) <= 1.01 * supremum


def lasso(positive=False):
    X, y = load_diabetes(return_X_y=True)
    y = y - y.mean()

    def fit(strength):
        return Lasso(strength, positive=positive, tol=1e-12, max_iter=10**5).fit(X, y).coef_

    return fit, lambda w: X.T @ (X @ w - y) / len(y), 10


def logistic():
    X, y = load_breast_cancer(return_X_y=True)
    X = scale(X)
    old = tuple(map(int, sklearn.__version__.split(".")[:2])) < (1, 8)
    options = {"solver": "liblinear", "fit_intercept": False, "tol": 1e-9, "random_state": 0}
    options |= {"penalty": "l1"} if old else {"l1_ratio": 1}

    def fit(strength):
        return LogisticRegression(C=1 / (strength * len(y)), **options).fit(X, y).coef_[0]

    return fit, lambda w: X.T @ (expit(X @ w) - y) / len(y), 30


def multi_task():
    X, y = load_diabetes(return_X_y=True)
    Y = scale(np.column_stack([y, np.log(y)]))

    def fit(strength):
        return MultiTaskLasso(strength, tol=1e-12, max_iter=10**5).fit(X, Y).coef_.T.ravel()

    return fit, lambda w: (X.T @ (X @ w.reshape(10, 2) - Y)).ravel() / len(y), 20


@pytest.mark.parametrize(
    ("problem", "penalty"),
    [
        (lasso, Penalty.l1()),
        (logistic, Penalty.l1()),
        (multi_task, Penalty.group(np.arange(20) // 2)),
    ],
)
def test_the_zeros_are_those_that_scikit_learn_finds(problem, penalty):
    fit, gradient, features = problem()
    least = penalty.zeroing_strength(gradient(np.zeros(features)))
    assert not fit(1.001 * least).any()
    assert fit(0.999 * least).any()
    for strength in least * np.array([0.7, 0.3, 0.1, 0.02]):
        w = fit(strength)
        assert 0 < np.count_nonzero(w) < features
        np.testing.assert_array_equal(penalty.margins(gradient, w, strength=strength) > 0, w == 0)
        assert penalty.subdifferential(w).distance(-gradient(w) / strength) < 1e-4


def test_a_lopsided_kink_zeroes_one_side_sooner():
    hinge = Penalty.kink(0, 2)
    assert [hinge.zeroing_strength(g) for g in ([-3, 0], [0, 0], [1, 0])] == [1.5, 0, np.inf]


def test_a_margin_of_zero_leaves_the_coordinate_undecided():
    # Both (0, 1) and (1, 0) minimise (w_1 + w_2 - 2)^2 / 2 + |w_1| + |w_2|.
    margins = Penalty.l1().margins(lambda w: np.full(2, w.sum() - 2), [0, 1], strength=1)
    assert margins.tolist() == [0, -1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Penalty.kink(1, -1), "only an upward kink"),
        (lambda: Penalty.kink(0, 0), "only an upward kink"),
        (lambda: Penalty.kink([-1, -1], [1, 1, 1]), "of one length"),
        (lambda: Penalty.group([[0, 1], [2]]), "name each coordinate's group"),
        (lambda: Penalty.group([0, 1]).dual_norm([1, 2, 3]), "v must be a vector of 2"),
        (lambda: Penalty.l1().margins([1], [0], strength=1), "gradient must be a function"),
        (lambda: Penalty.l1().margins(abs, [0], strength=0), "strength must be positive"),
        (lambda: Penalty.l2().subdifferential([np.nan]), r"w\[0\] is NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
