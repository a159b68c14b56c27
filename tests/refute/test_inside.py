"""Exact admissible points."""

import pytest

from boundkit.notation import parse
from boundkit.refute import admissible_points


def first(conditions):
    return next(admissible_points(parse(f"0 < 1 for {conditions}")), None)


@pytest.mark.parametrize(
    "conditions",
    [
        "0 <= x <= 1",
        "1 < x < 1 + 1e-50",
        "H >= 1, 0 < c < 1, 0 < d < 1, m >= log(H/d)/c",
        "x > 1e400, log(x) < 1000",
        "sin(x) > 0.99999, x > 100",
        "n integer, 2^n > n^100, n > 2",
        "x^5 + y^5 - x*y^3 < 0, x > 0, y > 0, x*y^2 + x^4*y^3 > 0.01",
    ],
)
def test_the_first_point_is_rational_and_strictly_inside(conditions, holds):
    point = first(conditions)
    assert not any("(" in str(value) for value in point.values())
    strict = parse(f"0 < 1 for {conditions.replace('=', '')}")
    assert all(holds(chain, point) for chain in strict.conditions)


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ("x + y = 1, x - y = 1/3, x*z = 2", "2/3, 1/3, 3"),
        ("x >= pi, x <= pi", "pi"),
        ("(x - 7)^2 <= 0", "7"),
        ("x*exp(x) = 1", "lambertw(1)"),
        ("m integer, n integer, 31*m + 47*n = 1000, m > 0, n > 0", "8, 16"),
    ],
)
def test_a_single_point_is_found_exactly(conditions, expected):
    assert ", ".join(map(str, first(conditions).values())) == expected


@pytest.mark.parametrize("conditions", ["22/7 <= x <= pi", "2 < n < 3, n integer", "1 < 0"])
def test_contradictory_conditions_have_no_point(conditions):
    assert first(conditions) is None


def test_a_claim_without_variables_has_the_empty_point():
    assert list(admissible_points(parse("1 < 2"))) == [{}]
