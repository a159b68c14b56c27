import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundkit.sparsity import sparsify
from boundkit.testing.strategies import distributions, predictors


def rms(values):
    return np.sqrt(np.mean(values**2, axis=0))


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(st.integers(2, 8).flatmap(lambda n: st.tuples(predictors(n), distributions(n))))
def test_every_greedy_step_beats_the_derandomised_rule_and_the_bound(problem):
    w, (X, _) = problem
    B, f = np.abs(w).sum(), X @ w
    atoms, fit = (B * np.sign(w) * X)[:, w != 0], np.zeros_like(f)
    for k in range(1, w.size):
        rule = rms(((1 - 1 / k) * fit - f)[:, None] + atoms / k).min()
        result = sparsify(w, k, method="greedy", X=X)
        fit = X @ result.weights
        assert result.support.size <= k
        assert rms(fit - f) <= min(rule, result.guarantee.epsilon) + 1e-6 * B
        assert result.guarantee.epsilon <= B / np.sqrt(k) + 1e-12


@pytest.mark.parametrize(
    ("w", "X", "size", "frank_wolfe"),
    [
        ([0.99, 0.01], [[1, -1]], 2, [0.5, 0.5]),
        (
            [0.001, 0.001, 0.001, 0.997],
            [[1, -1, -1, 0.6], [-1, 1, -1, 0.1], [-1, -1, 1, 0.1]],
            3,
            [0.5, 0.25, 0.25, 0],
        ),
    ],
)
def test_greedy_meets_the_bound_where_frank_wolfe_does_not(w, X, size, frank_wolfe):
    w, X = np.array(w), np.array(X)
    assert np.abs(X @ (frank_wolfe - w)).mean() > 1 / np.sqrt(size)
    assert sparsify(w, size, method="greedy", X=X).excess <= 1 / np.sqrt(size)


def test_greedy_wastes_no_feature_on_a_copy():
    X = np.repeat(np.random.default_rng(0).uniform(-1, 1, (30, 4)), 5, axis=1)
    result = sparsify(np.linspace(1, 2, 20), 10, method="greedy", X=X)
    assert sorted(result.support // 5) == [0, 1, 2, 3]
    assert result.excess < 1e-12


def test_greedy_stops_at_the_first_size_that_meets_epsilon():
    rng = np.random.default_rng(1)
    w, X = rng.normal(size=30), rng.uniform(-1, 1, (100, 30))
    result = sparsify(w, epsilon=0.5, method="greedy", X=X)
    assert result.excess <= 0.5 < sparsify(w, result.size - 1, method="greedy", X=X).excess
    options = {"method": "greedy", "X": X, "y": X @ w + 1, "loss": "squared"}
    measured = sparsify(w, epsilon=0.5, **options)
    assert measured.excess <= 0.5 < sparsify(w, measured.size - 1, **options).excess
    assert sparsify(w, epsilon=1e-300, method="greedy", X=X[:5]).excess == 0
