"""Doubles and their error estimates, against Arb and against closed forms."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from boundkit.kernel.terms import BINARY, POLYGAMMAS, UNARY, app, num, var
from boundkit.notation import parse_term
from boundkit.numeric.floats import evaluate, written_value
from boundkit.numeric.points import admissible
from boundkit.refute import value_at

pytestmark = pytest.mark.filterwarnings("error")


def at(text, **point):
    columns = {name: np.array([float(x)]) for name, x in point.items()}
    value, error = evaluate(parse_term(text), columns)
    return value[0], error[0]


def compare_with_arb(term, points):
    """Check every estimate that says something, and count them."""
    values, errors = evaluate(term, points)
    checked = 0
    for row, (value, error) in enumerate(zip(values, errors, strict=True)):
        if math.isnan(value) or error < math.inf:
            point = {name: num(Fraction(column[row])) for name, column in points.items()}
            ball = value_at(term, point, 20)
            if math.isnan(value):
                assert ball is None, (term, point)
            elif ball is not None:
                assert not abs(ball - value) > 4 * error, (term, point, value, error)
                checked += 1
    return checked


@pytest.mark.parametrize("name", [*UNARY, *POLYGAMMAS])
def test_each_function_is_within_its_error(name):
    points = {"x": np.array([-7.3, -2, -0.9, -0.3, 0, 1e-9, 0.4, 0.99, 1, 1.46, 2, 3.7, 25, 160])}
    assert compare_with_arb(app(name, var("x")), points) >= 3
    assert compare_with_arb(app(name, var("x") / 3 + num(Fraction(1, 7))), points) >= 3
    value, error = evaluate(app(name, var("x")), {"x": np.array([0.7, 1.7])})
    assert (error <= 1e-13 * (1 + abs(value))).any()


@pytest.mark.parametrize("name", BINARY)
def test_each_function_of_two_arguments_is_within_its_error(name):
    first, second = np.meshgrid([-2.5, 0, 0.3, 1, 2, 7, 40.5], [-1.5, 0, 1e-9, 0.4, 3, 25, 160])
    points = {"x": first.ravel(), "y": second.ravel()}
    assert compare_with_arb(app(name, var("x"), var("y")), points) >= 15
    assert compare_with_arb(app(name, var("x"), var("y") / 3), points) >= 15


def random_term(rng, depth):
    if depth == 0:
        return rng.choice([var("x"), var("y"), var("x"), num(1), num(2), num(Fraction(1, 10))])
    if rng.random() < 0.6:
        op = rng.choice(["add", "sub", "mul", "div", "pow", "min", "max", "binomial"])
        return app(op, random_term(rng, depth - 1), random_term(rng, rng.randrange(depth)))
    return app(rng.choice(UNARY), random_term(rng, depth - 1))


def test_random_terms_are_within_their_error_at_every_scale():
    rng = random.Random(0)
    points = admissible((), (), "xy", 24)
    assert sum(compare_with_arb(random_term(rng, 3), points) for _ in range(120)) > 1000


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("exp(x) - 1 - x", 1e-9),
        ("(1 + 1/x)^x - 2", 1e17),
        ("exp(-x)*exp(x) - 1/2", 800),
        ("x*x*1e300*1e300 - 1", 1e-200),
        ("log(exp(-x)) + 2*x", 800),
        ("floor(x/3*3 + 1e-30) - x", 1e15 + 1),
        ("1/(sqrt(x^2 + 1) - x)", 1e9),
    ],
)
def test_a_lost_value_is_neither_negative_nor_undefined(text, x):
    value, error = at(text, x=x)
    assert value >= -4 * error


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("log(x)", 0),
        ("1/x", 0),
        ("sqrt(x)^0", -1),
        ("0*log(x)", -1),
        ("x^(1/3)", -8),
        ("x^(-2)", 0),
        ("min(0, log(x))", -1),
        ("gamma(x)", -3),
        ("loggamma(x)", -0.5),
        ("binomial(x, 2)", -1),
        ("atanh(x)", 1),
        ("zeta(x)", 1),
        ("sum(k, k, 1, x)", 1.5),
        ("sum(1/(k - x), k, 1, 5)", 3),
        ("sum(1/(k - x)^2, k, 1, oo)", 3),
        ("integral(sqrt(t - x), t, 0, 1)", 0.5),
    ],
)
def test_undefined_is_nan(text, x):
    assert math.isnan(at(text, x=x)[0])


@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [
        ("x^x", 0, 1),
        ("x^3", -2, -8),
        ("(-1)^(x + 1)", 4, -1),
        ("binomial(x, 7)", 5, 0),
        ("binomial(x, 3)", 10, 120),
        ("sum(log(-k), k, 1, x)", 0, 0),
        ("product(k, k, 1, x)", 0, 1),
        ("product(k, k, 1, x)", 6, 720),
        ("product(1 - 1/k^2, k, 2, x)", 1e6, 0.5000005),
        ("sum(k, k, 1, x)", 1e7, 50000005000000),
        ("sum(1/k^x, k, 1, oo)", 2, math.pi**2 / 6),
        ("sum((-x)^k/factorial(k), k, 0, oo)", 1, 1 / math.e),
        ("sum(x^abs(k), k, -oo, oo)", 0.5, 3),
        ("sum(sum(j, j, 1, k), k, 1, x)", 4, 20),
        ("integral(log(t), t, x, 0)", 1, 1),
        ("integral(exp(-x*t^2), t, -oo, oo)", 1, math.sqrt(math.pi)),
        ("integral(exp(t), t, -oo, x)", 1, math.e),
        ("x*integral(x, x, 0, x)", 2, 4),
    ],
)
def test_known_values(text, x, expected):
    value, error = at(text, x=x)
    assert abs(value - expected) <= 4 * error + 1e-15 * abs(expected)
    assert error <= 1e-7 * abs(expected)


@pytest.mark.parametrize("count", [1, 200])
@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("integral(abs(t - x), t, 0, 4)", "x^2/2 + (4 - x)^2/2"),
        ("integral(cos(40*x*t), t, 0, 1)", "sin(40*x)/(40*x)"),
        ("integral(t^(x - 1), t, 0, 1)", "1/x"),
        ("integral(sin(x*t)/t, t, 0, oo)", "pi/2"),
        ("integral(exp(-(t - 500*x)^2), t, -oo, oo)", "sqrt(pi)"),
        ("sum(1/k^(1 + x), k, 1, oo)", "zeta(1 + x)"),
        ("sum(sin(k*x)/k, k, 1, oo)", "(pi - x)/2"),
    ],
)
def test_rough_binders_own_up_to_their_error(text, exact, count):
    points = {"x": np.linspace(0.03, 3, count)}
    value, error = evaluate(parse_term(f"{text} - ({exact})"), points)
    assert (abs(value) <= 4 * error).all()


@pytest.mark.parametrize(
    "identity",
    ["sum(1/(k + x)^2, k, 0, oo) - polygamma(1, x)", "product(1 + 1/k, k, 1, x) - (x + 1)"],
)
def test_a_sum_whose_bulk_is_beyond_reach_owns_up_to_its_error(identity):
    value, error = evaluate(parse_term(identity), {"x": np.rint(np.logspace(0, 60, 128))})
    assert (abs(value) <= 4 * error).all()


def test_deeply_nested_integrals_say_nothing_rather_than_exhaust_memory():
    text = "integral(integral(integral(integral(a*b*c*d, a, 0, b), b, 0, c), c, 0, d), d, 0, x)"
    assert at(text, x=1)[1] == math.inf


def test_constants_take_the_shape_of_the_points_and_a_cache_changes_nothing():
    points, cache = {"x": np.arange(3.0)}, {}
    assert evaluate(parse_term("1/2"), points)[0].tolist() == [0.5] * 3
    evaluate(parse_term("log(x)"), points, cache)
    term = parse_term("x*log(x)")
    np.testing.assert_array_equal(evaluate(term, points, cache), evaluate(term, points))


def test_rational_folds_only_modest_defined_arithmetic():
    assert written_value(parse_term("-(1/3 + 1)*2^(-2)")) == Fraction(-1, 3)
    for text in ("1/0", "0^(-1)", "2^(1/2)", "10^10^10", "pi", "x"):
        assert written_value(parse_term(text)) is None
