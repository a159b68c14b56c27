import json
from fractions import Fraction

import mpmath
import pytest
import sympy as sp

import boundkit
from boundkit import InputError
from boundkit.sharp import enclose


@pytest.mark.parametrize(
    ("expression", "digits", "reference"),
    [
        ("zeta(3)", 50, lambda: mpmath.apery),
        ("-exp(-100)", 10, lambda: -mpmath.exp(-100)),
        ("sum(1/factorial(k), k, 0, oo)", 12, lambda: mpmath.e),
        ("integral(exp(-t^2), t, 0, 1)", 20, lambda: mpmath.sqrt(mpmath.pi) * mpmath.erf(1) / 2),
    ],
)
def test_the_digits_are_right_and_proved(expression, digits, reference):
    found = enclose(expression, digits=digits)
    with mpmath.workdps(70):
        truth = Fraction(mpmath.nstr(+reference(), 70))
    low, high = Fraction(found.low), Fraction(found.high)
    assert found.status == "found"
    assert low < truth < high <= low + abs(truth) / 10 ** (digits - 1)
    (proof,) = json.loads(json.dumps(found.to_dict()))["results"]
    assert str(boundkit.recheck(proof["certificate"]).claim).startswith(found.low)


@pytest.mark.parametrize(("expression", "value"), [("sin(pi)", "0"), ("sqrt(2)*sqrt(8)", "4")])
def test_a_short_value_is_given_exactly(expression, value):
    found = enclose(expression)
    assert (found.status, found.low, found.high) == ("found", value, value)


def test_a_range_has_sharp_ends():
    found = enclose("x*y for 0 <= x <= 1", "-1 <= y <= 3 - 4*x")
    assert (found.status, found.low, found.high) == ("found", "-1", "9/16")


@pytest.mark.parametrize(
    ("expression", "end"),
    [
        ("tanh(x) for x >= 0", 1),
        ("1 + exp(-x) for x >= 0", 0),
        ("1 - 2^(-n) for n >= 1, n integer", 1),
    ],
)
def test_a_bound_that_is_only_approached_is_not_said_to_be_reached(expression, end):
    assert "is sharp, and is approached as" in enclose(expression).remarks[end]


def test_an_infinite_end_is_proved_so():
    found = enclose(sp.Symbol("x", positive=True) ** 2 + 1)
    assert (found.status, found.low, found.high) == ("found", "1", None)
    assert "there is no upper bound" in str(found)


@pytest.mark.parametrize(
    ("expression", "status"),
    [("log(0)", "undefined"), ("1/x for x >= 0", "undefined"), ("x for x < x", "vacuous")],
)
def test_an_expression_without_values_gets_no_bounds(expression, status):
    found = enclose(expression)
    assert (found.status, found.low, found.high) == (status, None, None)


@pytest.mark.parametrize(
    ("expression", "digits"), [("pi", 0), ("pi", 2.5), ("x", 16), ("x <= 1", None), ([1], None)]
)
def test_bad_input_is_refused(expression, digits):
    with pytest.raises(InputError):
        enclose(expression, digits=digits)
