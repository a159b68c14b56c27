"""Names that are functions only where the claim has no other use for them."""

import pytest

from boundkit import InputError
from boundkit.notation import parse


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("sgn(x)*x >= 0", "sign(x)*x >= 0"),
        ("li(x) > trigamma(x)", "Ei(log(x)) > polygamma(1, x)"),
        ("polygamma(x) < polygamma(1, x)", "digamma(x) < polygamma(1, x)"),
        ("beta(a, beta) > 0", "beta(a, beta) > 0"),
        ("sign(x + 1) > sign", "sign*(x + 1) > sign"),
        ("beta(1 - x) > 0 for beta > 0", "beta*(1 - x) > 0 for beta > 0"),
        ("E1 + Ei + harmonic > li", "E1 + Ei + harmonic > li"),
    ],
)
def test_a_name_is_read_by_its_use(text, read):
    assert str(parse(text)) == read


def test_beta_of_one_argument_is_no_function():
    with pytest.raises(InputError, match="unknown function beta"):
        parse("beta(t) > 0")
