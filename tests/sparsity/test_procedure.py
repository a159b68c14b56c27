import math
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse

from boundkit import InputError
from boundkit.sparsity import Loss, excess_bound, size_needed, sparsify

METHODS = ["sample", "retry", "greedy", "largest"]
rng = np.random.default_rng(0)
W = rng.normal(size=40) * 0.85 ** np.arange(40)
X = rng.uniform(-1, 1, (120, 40)) * (rng.random((120, 40)) < 0.5)
Y = np.sign(X @ W + 0.1 * rng.normal(size=120))
B = np.abs(W).sum()


@pytest.mark.parametrize("method", METHODS)
def test_each_method_meets_its_size_and_its_guarantee(method):
    result = sparsify(W, 8, method=method, X=X, y=Y, loss="hinge", rng=0)
    hinge = [np.maximum(0, 1 - Y * (X @ w)).mean() for w in (result.weights, W)]
    assert 0 < result.support.size <= result.size == 8
    assert result.excess == pytest.approx(hinge[0] - hinge[1])
    assert result.excess <= result.guarantee.epsilon
    np.testing.assert_allclose(result.predict(X), X @ result.weights)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_meets_a_target_epsilon(method):
    result = sparsify(W, epsilon=0.3, method=method, X=X, rng=0)
    assert np.abs(X @ (result.weights - W)).mean() <= result.guarantee.epsilon <= 0.3
    assert result.support.size < W.size


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sparse", [scipy.sparse.csr_matrix, scipy.sparse.coo_array])
def test_sparse_data_gives_what_dense_data_gives(method, sparse):
    options = {"method": method, "guarantee": "variance", "reweight": method == "largest", "rng": 1}
    a, b = (sparsify(W, 8, X=data, **options) for data in (3 * X, sparse(3 * X)))
    np.testing.assert_allclose(a.weights, b.weights, atol=1e-10)
    assert a.guarantee.epsilon == pytest.approx(b.guarantee.epsilon)
    np.testing.assert_allclose(a.predict(sparse(X)), a.predict(X))


@pytest.mark.parametrize("method", METHODS)
def test_the_units_of_a_feature_do_not_matter(method):
    units = 10.0 ** np.linspace(-9, 9, 40)
    options = {"method": method, "reweight": method == "largest", "rng": 2}
    plain = sparsify(W, 8, X=X, **options)
    scaled = sparsify(W / units, 8, X=X * units, bounds=units, **options)
    np.testing.assert_allclose(scaled.weights * units, plain.weights, atol=1e-9)
    assert scaled.guarantee.epsilon == pytest.approx(plain.guarantee.epsilon)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_w_does_not_matter(method, scale):
    options = {"method": method, "X": X, "guarantee": "variance", "rng": 3}
    plain, scaled = (sparsify(w, 8, **options) for w in (W, scale * W))
    np.testing.assert_allclose(scaled.weights / scale, plain.weights)
    assert scaled.guarantee.epsilon / scale == pytest.approx(plain.guarantee.epsilon)


def test_bounds_are_taken_from_data_only_beyond_the_unit_cube():
    assert sparsify(W, 8, X=X / 2).norm == pytest.approx(B)
    wide = sparsify(W, 8, X=5 * X)
    assert wide.norm == pytest.approx(np.abs(W) @ np.abs(5 * X).max(axis=0))
    assert "have no feature beyond its largest size in X" in str(wide)
    assert "every feature lies in [-2, 2]" in sparsify(W, 8, bounds=2).guarantee.assumes


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("w", [[0, 0, 0], [1, 0, -2]])
def test_a_predictor_that_is_sparse_enough_comes_back_unchanged(method, w):
    w = np.array(w, dtype=float)
    result = sparsify(w, 2, method=method, X=np.eye(3))
    np.testing.assert_array_equal(result.weights, w)
    assert not np.shares_memory(result.weights, w)
    assert (result.guarantee.kind, result.guarantee.epsilon, result.excess) == ("exact", 0, 0)


@pytest.mark.parametrize("method", METHODS)
def test_degenerate_problems(method):
    assert not sparsify([0, 0], epsilon=0.1, method=method, X=[[1, 1]]).weights.any()
    assert sparsify([1, 2, 3], 1, method=method, X=np.zeros((2, 3))).excess == 0
    unused = sparsify([1, 2, 3], 1, method=method, X=[[0, 5, 0]], bounds=[0, 5, 0])
    assert (unused.weights.tolist(), unused.excess) == ([0, 2, 0], 0)
    equal = sparsify([0.1] * 3, 1, method=method, X=[[0.3] * 3], guarantee="variance")
    assert equal.excess <= equal.guarantee.epsilon + 1e-15


def test_a_feature_that_is_absent_from_the_data_is_not_taken_to_be_absent_everywhere():
    w, data = [1, 2, 3], [[0, 5, 0]]
    for method in ("sample", "largest"):
        with pytest.raises(InputError, match=r"feature 0 has a weight .* \(2 such in all\)"):
            sparsify(w, 1, method=method, X=data)
    for options in ({"method": "greedy"}, {"method": "retry"}, {"guarantee": "variance"}):
        stated = sparsify(w, 1, X=data, **options).guarantee
        assert (stated.epsilon, stated.assumes[-1]) == (
            0,
            "the loss is averaged over the rows of X",
        )
    assert sparsify(w, 1, method="largest", X=data, bounds=5).guarantee.epsilon == 15
    assert "2 that had a weight can only be 0" in str(sparsify(w, 1, bounds=[0, 5, 0]))
    assert sparsify(w, 3, X=data).guarantee.kind == "exact"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", [np.array, scipy.sparse.csr_array])
def test_a_sample_weight_counts_as_so_many_copies(method, kind):
    counts = np.arange(120) % 4
    options = {"method": method, "guarantee": "variance", "reweight": method == "largest", "rng": 0}
    weighted = sparsify(W, 8, X=kind(3 * X), y=Y, sample_weight=counts, **options)
    copied = sparsify(W, 8, X=np.repeat(3 * X, counts, axis=0), y=np.repeat(Y, counts), **options)
    np.testing.assert_allclose(weighted.weights, copied.weights, atol=1e-10)
    assert weighted.excess == pytest.approx(copied.excess)
    assert weighted.guarantee.epsilon == pytest.approx(copied.guarantee.epsilon)


@pytest.mark.parametrize("form", ["paper", "sharp"])
def test_the_guarantee_is_the_planned_one(form):
    options = {"delta": 0.01, "guarantee": form}
    loss, w = Loss.huber(2), np.full(10**5, 1e-5)
    stated = sparsify(w, 8, loss=loss, **options).guarantee
    assert (stated.kind, stated.delta) == (form, 0.01)
    assert stated.epsilon == pytest.approx(excess_bound(8, norm=1, lipschitz=2, **options))
    planned = sparsify(w, epsilon=0.5, loss=loss, **options)
    assert planned.size == size_needed(0.5, norm=1, lipschitz=2, **options)


def test_the_variance_aware_guarantee_by_hand():
    # The atoms are 1 and 1/2, so v = 1/16, and they differ by 1/2.
    def stated(delta):
        options = {"X": [[1, 0.5]], "delta": delta, "guarantee": "variance"}
        return sparsify([0.5, 0.5], 1, **options).guarantee.epsilon

    assert stated(0.01) == pytest.approx(0.25 + 0.5 * math.sqrt(math.log(100) / 2))
    assert stated(0.5) == pytest.approx(math.sqrt(1 / 16 / 0.5))  # Markov's inequality is better


def test_one_seed_gives_one_draw():
    a, b, c = (sparsify(W, 8, rng=seed).weights.tolist() for seed in (5, 5, 6))
    assert a == b != c


def test_retry_redraws_until_the_loss_is_within_epsilon():
    result = sparsify(W, 10, epsilon=0.27, method="retry", X=X, rng=0)
    assert result.attempts > 1
    assert np.abs(X @ (result.weights - W)).mean() <= 0.27
    with pytest.raises(InputError, match=r"none of 1000 draws .* the best excess loss was"):
        sparsify(W, 2, epsilon=1e-6, method="retry", X=X, rng=0)


def test_largest_keeps_the_heaviest_and_may_refit_them():
    w, data = [0.2, -0.5, 0.2, 0.1], [[1, 0, 1, 0], [0, 1, 0, 0]]
    kept = sparsify(w, 2, method="largest")
    assert kept.weights.tolist() == [0.2, -0.5, 0, 0]
    assert kept.guarantee.epsilon == pytest.approx(0.3)
    refitted = sparsify(w, 2, method="largest", X=data, reweight=True)
    np.testing.assert_allclose(refitted.weights, [0.4, -0.5, 0, 0])
    assert "the loss is averaged over the rows of X" in refitted.guarantee.assumes
    assert sparsify(w, epsilon=0.31, method="largest").size == 2


@pytest.mark.parametrize(
    "options",
    [{"method": "greedy"}, {"method": "largest"}, {"method": "retry", "epsilon": 5}],
)
def test_squared_loss_is_measured_where_no_theorem_is_needed(options):
    result = sparsify(W, 8, X=X, y=X @ W, loss="squared", rng=0, **options)
    assert result.excess == pytest.approx(np.mean((X @ (result.weights - W)) ** 2))
    assert (result.guarantee.kind, result.excess <= result.guarantee.epsilon) == ("measured", True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"w": [1, math.nan]}, r"w\[1\] is NaN"),
        ({"w": [[1, 2]]}, r"w must be a vector .* \(1, 2\)"),
        ({"w": []}, "w must be a vector"),
        ({"w": None}, "w must be .* real numbers"),
        ({"w": ["1", "2"]}, "w must be .* real numbers"),
        ({"w": [1j, 2]}, "w must be .* real numbers"),
        ({"w": [1e308, 1e308]}, "overflows"),
        ({"size": 0}, "size must be an integer of at least 1, not 0"),
        ({"size": 0.1}, "size must be an integer"),
        ({"size": True}, "size must be an integer"),
        ({"size": None}, "give a size, or a target epsilon"),
        ({"epsilon": 0.1}, "only method='retry' takes both"),
        ({"size": None, "epsilon": 0}, "epsilon must be positive"),
        ({"size": None, "epsilon": 1e-30}, r"more than 2\^53 draws"),
        ({"delta": 1}, "delta must lie strictly between 0 and 1"),
        ({"delta": math.nan}, "delta must be a finite number"),
        ({"method": "best"}, "method must be one of 'sample', 'retry'"),
        ({"guarantee": "tight"}, "guarantee must be one of"),
        ({"method": "greedy"}, "method='greedy' works on data"),
        ({"guarantee": "variance"}, "works on data"),
        ({"method": "largest", "reweight": True}, "works on data"),
        ({"reweight": True}, "reweight belongs to method='largest'"),
        ({"X": [[1, 2, 3]]}, r"each of the 2 weights, but its shape is \(1, 3\)"),
        ({"X": [[1, 2], [3]]}, "X must be a rectangular array"),
        ({"X": np.empty((0, 2))}, "one row or more"),
        ({"X": [[0, 1], [math.inf, 0]]}, r"X\[1, 0\] is inf"),
        ({"X": scipy.sparse.csr_array([[0, math.nan], [1, 0]])}, r"X\[0, 1\] is NaN"),
        ({"X": [[1, 3]], "bounds": 2}, "column 1 of X reaches 3.0, beyond its bound 2.0"),
        ({"bounds": [1, -1]}, "feature 1"),
        ({"bounds": [1, 1, 1]}, "bounds must be a vector of 2 entries"),
        ({"sample_weight": [1]}, "sample_weight was given without X"),
        ({"X": [[1, 1]], "sample_weight": [-1]}, "no negative weights"),
        ({"X": [[1, 1]], "sample_weight": [1, 1]}, "sample_weight must be a vector of 1"),
        ({"y": [1]}, "y was given without X"),
        ({"X": [[1, 1]], "y": [1, 1]}, "y must be a vector of 1 entries"),
        ({"X": [[1, 1]], "y": [0], "loss": "hinge"}, r"labels -1 and 1, but y\[0\] is 0"),
        ({"loss": "squared"}, "squared loss has no Lipschitz constant"),
        ({"loss": "squared", "X": [[1, 1]], "y": [1]}, "no Lipschitz constant"),
        ({"loss": "squared", "X": [[1, 1]], "y": [1], "method": "retry"}, "no Lipschitz constant"),
        ({"loss": abs}, r"Loss\(function, lipschitz\)"),
        ({"loss": Loss(lambda a, y: a * math.nan, 1), "X": [[1, 1]], "y": [1]}, "not finite"),
        ({"rng": -1}, "rng must be"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        sparsify(**{"w": [1, 2], "size": 1, **arguments})


def test_no_extra_is_needed():
    script = """
import sys
sys.modules.update(dict.fromkeys(["sklearn", "hypothesis", "matplotlib", "dask"]))
from boundkit.sparsity import excess_sampler, sparsify
from boundkit.testing import check_mean
print(sparsify([3, 2, 1], 1, method="greedy", X=[[1, 0, 0]]).weights)
print(check_mean(excess_sampler([1, 1], 2, [[1, -1]]), 1.05, within=(0, 2)).outcome)
try:
    import boundkit.testing.strategies
except ImportError as error:
    print(error)
try:
    from boundkit.sparsity import Sparsifier
except ImportError as error:
    print(str(error).partition(":")[0])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    expected = ["[3. 0. 0.]", "supported", 'the strategies need Hypothesis: pip install ".[test]"']
    expected.append("Sparsifier needs scikit-learn 1.6 or later")
    assert run.stdout.splitlines() == expected, run.stderr
