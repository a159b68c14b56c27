import math

import numpy as np
import pytest
from hypothesis import find, given, settings

from boundkit import InputError
from boundkit.testing.strategies import admissible_points, distributions, losses, predictors

examples = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@examples
@given(predictors(4), distributions(4), losses())
def test_the_draws_meet_the_hypotheses_of_theorem_1(w, distribution, loss):
    X, y = distribution
    assert w.any()
    assert np.abs(X).max() <= 1
    assert set(y) <= {-1, 1}
    change = np.abs(loss(X @ w, y) - loss(0, y))
    assert (change <= loss.lipschitz * np.abs(X @ w) + 1e-9).all()


@examples
@given(admissible_points("p < n for 0 < q < p < 1, n >= 1/p, n integer", "r = 2*q"))
def test_points_meet_coupled_conditions(point):
    assert 0 < point["q"] < point["p"] < 1
    assert isinstance(point["n"], int)
    assert point["n"] * point["p"] >= 1 - 1e-15
    assert point["r"] == pytest.approx(2 * point["q"])


def test_points_find_a_narrow_counterexample():
    def fails(point):
        root = math.sqrt(point["alpha"] * (1 - point["alpha"]))
        return root / (1 + root) < 0.2

    points = admissible_points("alpha > 0 for 0.05 < alpha < 0.5")
    assert 0.05 < find(points, fails, settings=examples)["alpha"] < 0.067


def test_claims_with_no_variables_or_no_points():
    assert find(admissible_points("1 < 2"), lambda point: True, settings=examples) == {}
    with pytest.raises(InputError, match="no admissible point"):
        admissible_points("x > 0 for x > 1, x < 0")
