"""Values in high precision, and recognising them from their digits."""

import mpmath
import pytest
from flint import arb, ctx

from boundkit.kernel.terms import UNARY, app
from boundkit.kernel.work import MS, work_limit
from boundkit.notation import parse_term
from boundkit.refute import closed_forms, value_at

OWN_NAMES = {"abs": abs, "log2": lambda x: mpmath.log(x, 2)}
OWN_NAMES |= {"normcdf": mpmath.ncdf, "E1": mpmath.e1, "Ei": mpmath.ei}


@pytest.mark.parametrize("name", UNARY)
def test_each_function_agrees_with_mpmath(name):
    x = "1.3" if name == "acosh" else "0.3"
    with mpmath.workdps(60):
        expected = (OWN_NAMES.get(name) or getattr(mpmath, name))(mpmath.mpf(x))
        digits = value_at(app(name, parse_term(x)), {}, 50).str(50, radius=False)
        assert abs(mpmath.mpf(digits) - expected) < 1e-45


def test_precision_grows_until_cancellation_is_overcome():
    value = value_at(parse_term("(exp(x) - 1 - x)/x^2"), {"x": parse_term("1e-400")})
    assert abs(value - 0.5) < 1e-30


@pytest.mark.parametrize("text", ["1/0", "(-8)^(1/3)", "log(1 - 1)^0", "sum(k, k, 1, 1/2)"])
def test_an_undefined_term_has_no_value(text):
    assert value_at(parse_term(text), {}) is None


@pytest.mark.parametrize(
    "text",
    ["0", "22/7", "-3*pi/4", "2/(65*pi)", "(3 - sqrt(5))/2", "log(7)", "2^(1/3)", "-2 + e"],
)
def test_closed_forms_are_recognised(text):
    assert str(next(closed_forms(value_at(parse_term(text), {}, 40)))) == text


def test_a_number_with_no_short_form_gets_none():
    with ctx.workprec(200):
        value = arb.const_euler()
    assert list(closed_forms(value)) == []


def test_exact_factorials_are_not_charged_as_values_of_gamma():
    with work_limit(100 * MS):
        assert value_at(parse_term("sum(1/factorial(k), k, 0, oo) - e"), {}, 30).contains(0)
