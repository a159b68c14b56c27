import pytest
from sympy import Poly, Rational, sin, sqrt, symbols

from boundkit import InputError
from boundkit.sparsity import khintchine_ratio

x, y, z = symbols("x y z")


@pytest.mark.parametrize(
    ("polynomial", "bias", "ratio"),
    [
        (x * y * z, Rational(1, 20), sqrt(Rational(1, 20)) ** 3),
        (2 * x - 1 + 2 * y - 1, 0.5, 1 / sqrt(2)),  # Khintchine's own extremal case
        (Poly(x**3 + x - 0.5), 0.25, sqrt(3) / 2),  # powers of a bit are the bit
        (x * (1 - y), {x: 0.5, y: 0.92}, Rational(1, 5)),
        (Rational(-3), 0.5, 1),
    ],
)
def test_exact_ratios(polynomial, bias, ratio):
    assert khintchine_ratio(polynomial, bias) == ratio


@pytest.mark.parametrize(
    ("polynomial", "bias", "message"),
    [
        ("x + y", 0.5, "expected a SymPy polynomial"),
        (sin(x), 0.5, "expected a SymPy polynomial"),
        (sqrt(2) * x, 0.5, "a coefficient must be rational"),
        (x**2 - x, 0.5, "is 0 at every point"),
        (x, 1, "the bias of x must lie"),
        (x + y, {x: 0.5}, "the bias of y"),
        (sum(symbols("x:17")), 0.5, "16 variables or fewer"),
    ],
)
def test_bad_input_is_named(polynomial, bias, message):
    with pytest.raises(InputError, match=message):
        khintchine_ratio(polynomial, bias)
