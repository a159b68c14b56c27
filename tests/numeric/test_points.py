"""Samples satisfy their conditions exactly, and reach every part of the region."""

from fractions import Fraction

import numpy as np
import pytest

from boundkit.kernel.terms import num
from boundkit.notation import parse
from boundkit.numeric.points import admissible
from boundkit.numeric.points.region import region, sign_of
from boundkit.refute import value_at

pytestmark = pytest.mark.filterwarnings("error")


def sample(conditions, count=200, seed=0):
    claim = parse(f"0 < 1 for {conditions}")
    return admissible(claim.conditions, claim.integers, claim.variables, count, seed)


@pytest.mark.parametrize(
    "conditions",
    [
        "0 < y < x, x <= 1",
        "x - a >= 0, 1 - x > 0, a - 0.999999 > 0",
        "H >= 1, 0 < eps < 1, 0 < delta < 1, m - log(H/delta)/eps >= 0",
        "0 < eps < 1, m*eps^2 - 1e9 >= 0, m integer",
        "2^(-20) <= abs(x) <= 355/2^22",
        "x^2 + y^2 + z^2 <= 1e-6",
        "1/x >= 1000",
        "x^2 - 200*x + 9999 < 0",
        "max(x, y) <= -50, min(x, y) >= -51",
        "exp(x) <= 1",
        "0.1 <= x <= sqrt(0.0101)",
        "1 <= k <= n/2, k integer, n integer",
        "x*exp(x) >= 2, x != 1",
    ],
)
def test_points_satisfy_the_conditions(conditions):
    points = sample(conditions, 60)
    claim = parse(f"0 < 1 for {conditions}")
    assert all(len(points[name]) >= 20 for name in claim.variables)
    for row in zip(*points.values(), strict=True):
        point = {name: num(Fraction(x)) for name, x in zip(points, row, strict=True)}
        assert all(point[name].value.denominator == 1 for name in claim.integers)
        for link in (link for chain in claim.conditions for link in chain.links):
            relation, term = sign_of(link)
            value = value_at(term, point)
            assert {">": value > 0, ">=": not value < 0, "!=": value != 0}[relation], point


def test_equalities_are_solved():
    x, y, z = (sample("x^2 + y^2 = 1, x*z = 2")[name] for name in "xyz")
    assert len(x) > 100
    np.testing.assert_allclose(x**2 + y**2, 1)
    np.testing.assert_allclose(x * z, 2)
    assert len(set(zip(x > 0, y > 0, strict=True))) == 4


def test_ends_scales_and_simple_values_are_met():
    points = sample("0 < x <= 1, y >= 0", 300)
    x, y = points["x"], points["y"]
    assert {0.5, 1} <= set(x)
    assert {0, 1} <= set(y)
    assert 0 < x.min() < 1e-20
    assert y.max() > 1e10
    assert ((x == y) & (x % 0.25 != 0)).any()
    assert ((x == 1) & (y == 0)).any()
    assert np.histogram(x, 10, (0, 1))[0].min() > 3


def test_every_piece_of_a_region_is_met():
    x = sample("abs(x - 5) >= 1000")["x"]
    assert min((x < 0).sum(), (x > 0).sum()) > 50
    assert (sample("x^n > 1, n integer")["x"] < 0).any()


def test_samples_depend_on_the_seed_alone():
    assert sample("x > 0")["x"].tolist() == sample("x > 0")["x"].tolist()
    assert sample("x > 0")["x"].tolist() != sample("x > 0", seed=1)["x"].tolist()


@pytest.mark.parametrize("conditions", ["1 < x < 0", "2 < x < 3, x integer", "log(x) < 1, x <= 0"])
def test_an_empty_region_has_no_points(conditions):
    assert len(sample(conditions)["x"]) == 0


@pytest.mark.parametrize("first", "xy")
def test_a_chosen_variable_comes_first(first):
    conditions = parse("0 < 1 for 0 < x < y < 1").conditions
    assert region(conditions, frozenset(), ("x", "y"), first).axes[0].name == first
