from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq

from boundkit.kernel.work import SECOND
from boundkit.notation import parse_term
from boundkit.prover.digits import enclosure

PATIENCE = 120

# Each value comes from a closed form that the search does not know.
VALUES = [
    ("exp(1e-30) - 1", 20, lambda: arb("1e-30").expm1()),
    ("sum(1/(k^2 + 1), k, 0, oo)", 10, lambda: (1 + arb.pi() * arb.pi().coth()) / 2),
    ("sum((-1)^k/(2*k + 1)^2, k, 0, oo)", 10, arb.const_catalan),
    ("sum(1/(k*2^k), k, 1, oo)", 40, arb.const_log2),
    ("-integral(exp(-x)*log(x), x, 0, oo)", 8, arb.const_euler),
    ("product(1 + 1/k^2, k, 1, oo)", 6, lambda: arb.pi().sinh() / arb.pi()),
]


@pytest.mark.parametrize(("text", "digits", "value"), VALUES)
def test_the_bounds_hold_the_value_to_the_digits_asked(text, digits, value):
    low, high = enclosure(parse_term(text), digits, 10 * SECOND)
    with ctx.workprec(400):
        assert arb(fmpq(*low.as_integer_ratio())) < value() < arb(fmpq(*high.as_integer_ratio()))
    assert high - low <= low * Fraction(1, 10**digits)


@pytest.mark.parametrize("text", ["sum(1/k, k, 1, oo)", "integral(1/x^2, x, -1, 1)", "1/0"])
def test_what_has_no_value_has_no_bounds(text):
    assert enclosure(parse_term(text), 5, SECOND) is None
