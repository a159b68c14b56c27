"""Both sides at a counterexample."""

from fractions import Fraction

import mpmath
import pytest

from boundkit.explain import side_values
from boundkit.explain.side_values import sides
from boundkit.kernel.work import MS
from boundkit.notation import parse, parse_term


def at(link, **point):
    return sides(parse(link).relation, {name: parse_term(text) for name, text in point.items()})


@pytest.mark.parametrize(
    ("link", "x", "expected"),
    [
        ("x/3 < 1/7", "2", ("2/3", "1/7")),
        ("x*(1 - x) <= 1/5", "1/2", ("0.25", "0.2")),
        ("exp(x) <= 3*x", "2", ("7.38906", "6")),
        ("abs(x) + floor(x) <= 0", "2.5", ("4.5", "0")),
        ("(x^2 - 2)^2 > 0", "sqrt(2)", ("0", "0")),
        ("log(x) + log(3) < log(6)", "2", ("1.79176", "1.79176")),
        ("exp(x) >= 1 + x + 1e-30", "0", ("1", "1.000000000000000000000000000001")),
        ("exp(x) <= 1 + x", "1e-200", ("1.00000", "less by 5.00e-401")),
        ("exp(x) <= x", "1e4", ("8.80682e4342", "10000")),
        ("exp(x) <= x^9", "2e50", ("exp(2e50)", "5.12e452")),
        ("exp(exp(x)) <= x", "1e50", ("exp(exp(1e50))", "1e50")),
        ("sum(x/k^2, k, 1, oo) < 1.6", "1", ("1.64493", "1.6")),
        ("integral(1/(5 + 3*sin(t)), t, 0, x) <= 1", "2*pi", ("1.57080", "1")),
    ],
)
def test_sides(link, x, expected):
    assert at(link, x=x) == expected


@pytest.mark.parametrize("digits", [8, 17, 31, 70])
def test_digits_are_right_and_enough_to_differ(digits):
    with mpmath.workdps(150):
        rounded = mpmath.nstr(mpmath.e - mpmath.mpf(10) ** (1 - digits), digits)
        left, right = at(f"exp(x) <= {rounded}", x="1")
        assert Fraction(left) > Fraction(right) == Fraction(rounded)
        assert abs(mpmath.mpf(left) - mpmath.e) < mpmath.mpf(10) ** (2 - len(left))


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("integral(exp(-t) + exp(-(t - 1000)^2), t, 0, oo) <= 0.5", "2.77245"),
        ("sum(1/k^1.01, k, 1, oo) <= 2", "100.578"),
    ],
)
def test_a_value_that_doubles_get_wrong_is_right(link, expected):
    assert at(link)[0] == expected


def test_a_side_with_no_enclosure_is_shown_as_a_term(monkeypatch):
    monkeypatch.setattr(side_values, "MOST_WORK", 1 * MS)
    assert at("sum(1/k^3, k, 1, oo) <= 1") == ("sum(1/k^3, k, 1, oo)", "1")


def test_a_tiny_value_is_not_shown_as_zero():
    assert at("sqrt(1 + x) - 1 <= 0", x="1e-4000")[0] != "0"


def test_integral_is_taken_beyond_doubles():
    left, right = at("integral(exp(-t^2), t, 0, 1) < 0.746824132812427025399467436131")
    assert left.startswith("0.7468241328124270253994674361318")
    assert Fraction(left) > Fraction(right)


def test_sides_that_cannot_be_told_apart_cheaply_are_not_shown_as_equal(monkeypatch):
    monkeypatch.setattr(side_values, "BINDER_DIGITS", (8,))
    link = "integral(exp(-t^2), t, 0, 1) <= 0.746824132812427025399467436131"
    assert at(link) == ("0.746824", "slightly less")
