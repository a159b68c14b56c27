from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from boundkit import InputError
from boundkit.sparsity import GroupedInstance, SpreadInstance, sparsify
from boundkit.sparsity.program import certify, solve
from boundkit.testing import check_mean


def enumerated(size, groups):
    """Section 4.2's points and masses given y = 1, straight from the definition."""
    X = np.array(list(product((1, -1), repeat=size * groups)))
    masses = np.zeros(len(X))
    agreement = (1 + np.linspace(1 / 3, 2 / 3, groups)) / 2
    for z in map(np.array, product((1, -1), repeat=groups)):
        given = np.where(np.repeat(z, size) == X, 7 / 8, 1 / 8).prod(axis=1)
        masses += np.where(z > 0, agreement, 1 - agreement).prod() * given
    return X, masses


def least_error(X, masses):
    """The dual linear program, in floating point."""
    bounds = np.column_stack([-masses, masses])
    return -linprog(-np.ones(len(X)), A_eq=X.T, b_eq=np.zeros(X.shape[1]), bounds=bounds).fun


@pytest.mark.parametrize("w", [[0.3, -1.1, 0, 0.3, 0.77, 0.05], [0.1, 0.2, 0.3] * 2, [0] * 6])
def test_exact_errors_match_enumeration(w):
    X, masses = enumerated(2, 3)
    assert GroupedInstance(size=2, groups=3).error(w) == pytest.approx(masses @ np.abs(X @ w - 1))
    masses = np.where(X > 0, 2 / 3, 1 / 3).prod(axis=1)
    assert SpreadInstance(norm=3, features=6).error(w) == pytest.approx(masses @ np.abs(X @ w - 1))


@pytest.mark.parametrize("size", [1, 2, 5, 6])
def test_best_errors_match_the_linear_program(size):
    X = np.array(list(product((1, -1), repeat=size)))
    best = least_error(X, np.where(X > 0, 0.7, 0.3).prod(axis=1))
    assert SpreadInstance(norm=2.5, features=10).best_error(size) == pytest.approx(best)


@pytest.mark.parametrize(
    "instance", [SpreadInstance(norm=3, features=30), GroupedInstance(size=5, groups=6)]
)
def test_the_samplers_agree_with_the_exact_errors(instance):
    w = sparsify(instance.weights, 20, rng=0).weights

    def error(rng, count):
        X, y = instance.sample(count, rng=rng)
        return np.abs(X @ w - y)

    low, high = check_mean(error, 1, within=(0, 4)).interval
    assert low < instance.error(w) < high < low + 0.03
    assert abs(instance.sample(10_000, rng=0)[1].mean()) < 0.05


def test_theorem_2s_dense_predictor():
    instance = SpreadInstance.for_error(0.01, norm=3)
    assert (instance.features, instance.weights.sum()) == (90_000, pytest.approx(3))
    normal_limit = np.sqrt(2 / np.pi * 8 / 90_000)
    assert instance.error(instance.weights) == pytest.approx(normal_limit, rel=1e-3)


@pytest.mark.parametrize("size", [1, 3, 50, 300])
def test_a_low_l2_norm_does_not_give_sparsity(size):
    instance = SpreadInstance.with_low_l2_norm(size, limit=0.2)
    assert np.linalg.norm(instance.weights) <= 0.2 + 1e-12
    assert instance.error(instance.weights) < 0.2
    assert instance.best_error(size) > 0.1


@pytest.mark.parametrize(("size", "error"), [(10, 0.4846148235), (50, 0.4084739031)])
def test_the_largest_weights_are_the_last_group_and_do_badly(size, error):
    instance = GroupedInstance(size=size, groups=20)
    top = sparsify(instance.weights, size, method="largest")
    assert top.support.tolist() == list(range(19 * size, 20 * size))
    assert instance.last_group_error() == pytest.approx(error)


def test_sampling_beats_the_largest_weights():
    instance = GroupedInstance(size=100, groups=100)
    errors = [
        instance.error(sparsify(instance.weights, 100, rng=seed).weights) for seed in range(5)
    ]
    assert np.mean(errors) == pytest.approx(0.220, abs=0.01)
    assert max(errors) < instance.last_group_error()


def test_the_population_weights_minimise_squared_error():
    X, masses = enumerated(2, 3)
    fitted = np.linalg.solve(X.T @ (masses[:, None] * X), X.T @ masses)
    np.testing.assert_allclose(GroupedInstance(size=2, groups=3).weights, fitted)


def test_the_last_group_need_not_be_strictly_heaviest():
    optimum = GroupedInstance(size=1, groups=9).optimum()
    assert optimum.weights == ((Fraction(1, 7),),) * 7 + ((Fraction(2, 7),),) * 2
    assert optimum.error == Fraction(7458083900005, 15393162788864)
    assert optimum.unique


def test_one_of_several_optima_is_not_called_unique():
    optimum = GroupedInstance(size=2, groups=2).optimum()
    assert (optimum.error, optimum.unique) == (Fraction(1, 2), False)


@pytest.mark.parametrize(("size", "groups"), [(1, 2), (1, 6), (2, 4), (3, 3), (4, 2)])
def test_the_exact_program_agrees_with_a_floating_point_solver(size, groups):
    optimum = GroupedInstance(size=size, groups=groups).optimum()
    assert float(optimum.error) == pytest.approx(least_error(*enumerated(size, groups)))


def test_a_damaged_certificate_is_rejected():
    points, masses = [(1,), (2,), (-1,)], [Fraction(1, 3)] * 3
    weights, dual = solve(points, masses)
    assert certify(points, masses, weights, dual)[0] == Fraction(2, 3)
    for bad_weights, bad_dual in [
        ([Fraction(2)], dual),  # not optimal
        ([Fraction(0)], [Fraction(1, 3)] * 3),  # not balanced
        ([Fraction(0)], [Fraction(1, 2), Fraction(0), Fraction(1, 2)]),  # beyond the masses
    ]:
        with pytest.raises(ArithmeticError):
            certify(points, masses, bad_weights, bad_dual)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SpreadInstance(norm=1, features=3), "norm must exceed 1"),
        (lambda: GroupedInstance(size=1, groups=1), "groups must be an integer of at least 2"),
        (lambda: GroupedInstance(size=4, groups=4).optimum(), "at most 13"),
        (lambda: SpreadInstance(norm=3, features=3).error([1, 1]), "3 entries"),
        (lambda: SpreadInstance(norm=3, features=40).error(np.cos(range(40))), "too many"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
