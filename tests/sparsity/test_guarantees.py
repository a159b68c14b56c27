import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundkit import InputError
from boundkit.sparsity import derivations as d
from boundkit.sparsity import error_floor, excess_bound, size_floor, size_needed, sparsify


@pytest.mark.parametrize(
    ("delta", "paper", "sharp"), [(0.5, 8.248477834, 2.177410023), (0.01, 10.10592207, 4.034854259)]
)
def test_the_constants_of_theorem_1(delta, paper, sharp):
    options = {"norm": 3, "lipschitz": 2, "delta": delta}
    assert excess_bound(36, guarantee="paper", **options) == pytest.approx(paper)
    assert excess_bound(36, **options) == pytest.approx(sharp)


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 10**12), st.floats(0.01, 100), st.sampled_from(["paper", "sharp"]))
def test_planning_goes_both_ways(size, norm, form):
    epsilon = excess_bound(size, norm=norm, guarantee=form)
    assert size_needed(epsilon, norm=norm, guarantee=form) == size
    assert size_needed(math.nextafter(epsilon, 0), norm=norm, guarantee=form) == size + 1


def test_a_zero_predictor_needs_one_draw():
    assert size_needed(1e-9, norm=0) == 1


def test_the_floors_of_theorem_2():
    assert error_floor(24, norm=3, guarantee="paper") == pytest.approx(0.1)
    assert error_floor(24, norm=3) == pytest.approx(0.5 / math.sqrt(4.4))
    assert size_floor(0.01, norm=3, guarantee="paper") == 2000
    assert size_floor(0.01, norm=3) == math.ceil(90_000 / 6.14)


def test_the_bounds_follow_the_derivation(monkeypatch):
    wider = d.theorem1(d.Premises(feature_bound=d.Premises().feature_bound * 2))
    before = excess_bound(2, norm=3)
    monkeypatch.setattr(d, "theorem1", lambda: wider)
    assert excess_bound(2, norm=3) == pytest.approx(2 * before)
    assert sparsify([1, 1, 1], 2).guarantee.epsilon == pytest.approx(2 * before)


@pytest.mark.parametrize(
    ("function", "first", "options", "message"),
    [
        (excess_bound, 0, {"norm": 1}, "size must be"),
        (excess_bound, 1, {"norm": -1}, "norm must be at least 0"),
        (excess_bound, 1, {"norm": 1, "delta": 0}, "delta must lie"),
        (excess_bound, 1, {"norm": 1, "guarantee": "variance"}, "one of 'paper', 'sharp'"),
        (size_needed, "0.1", {"norm": 1}, "epsilon must be a finite number"),
        (size_needed, 1e-300, {"norm": 1}, "too extreme"),
        (error_floor, 5, {"norm": 2}, "Theorem 2 needs norm > 2"),
        (size_floor, 0.11, {"norm": 3}, "Theorem 2 needs epsilon <= 0.1"),
    ],
)
def test_bad_input_is_named(function, first, options, message):
    with pytest.raises(InputError, match=message):
        function(first, **options)
