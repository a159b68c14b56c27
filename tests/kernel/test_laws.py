from fractions import Fraction

import pytest
from fuzzing.oracle import holds

from boundkit.kernel.errors import Rejected
from boundkit.kernel.field import Field
from boundkit.kernel.goals import defined
from boundkit.kernel.laws import Algebra
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import num

# Each law, under its conditions; then the nearest conditions under which it is false, if any.
LAWS = [
    ("sqrt(x^2) = x", "x >= 0", "x >= -1"),
    ("sqrt(x^2) = -x", "x <= 0", "x <= 1"),
    ("sqrt(x*y) = sqrt(abs(x))*sqrt(abs(y))", "x >= 0, y >= 0", None),
    ("sqrt(x^2*y) = x*sqrt(y)", "x > 0, y >= 0", "y >= 0"),
    ("(x^2)^(3/2) = x^3", "x >= 0", "x != 0"),
    ("(x^2)^y = x^(2*y)", "x > 0", None),
    ("x^y = exp(y*log(abs(x)))", "x > 0", "x != 0, y integer"),
    ("0^y = 0", "y > 0", "y >= 0"),
    ("0^(y + 1) = 0", "y >= 0", "y >= -1"),
    ("x^(y + 1) = x*x^y", "x != 0, y integer", None),
    ("log(x^2) = 2*log(abs(x))", "x < 0", None),
    ("log(x*y) = log(-x) + log(-y)", "x < 0, y < 0", None),
    ("exp(x + 2*log(y)) = y^2*exp(x)", "y > 0", None),
    ("log(12) = 2*log(2) + log(3)", "", None),
    ("abs(x) = x", "x >= 0", "x >= -1"),
    ("abs(x*y) = x*abs(y)", "x >= 0", "y >= 0"),
    ("abs(x*y) = -x*abs(y)", "x <= 0", "y <= 0"),
    ("abs(x)^2 = x^2", "", None),
    ("max(x, y) = x", "x >= y", "x >= 0"),
    ("min(x, y) + max(x, y) = x + y", "", None),
    ("sin(3*x) = 3*sin(x) - 4*sin(x)^3", "", None),
    ("cos(x + 5*pi/6) = -sqrt(3)/2*cos(x) - sin(x)/2", "", None),
    ("cos(2*asin(x)) = 1 - 2*x^2", "", None),
    ("atan(-x) + atan(x) + erf(-x) + erf(x) + atan(1) = pi/4", "", None),
    ("cosh(x)^2 - sinh(x)^2 = 1", "", None),
    ("gamma(x + 1) = x*gamma(x)", "x > 0", None),
    ("gamma(x) = abs(gamma(x))", "x > 0", "-1 < x < 0"),
    ("gamma(5/2) = 3*sqrt(pi)/4", "", None),
    ("digamma(x - 1) = digamma(x) - 1/(x - 1)", "", None),
    ("binomial(x, 2) + binomial(x, -1) = x*(x - 1)/2", "", None),
    ("binomial(x, y)*factorial(y)*factorial(x - y) = factorial(x)", "0 <= y <= x", None),
    ("floor(x + 2) = x + 2", "x integer", "x >= 0"),
    ("ceil(x) = -floor(-x)", "", None),
    ("zeta(4) = pi^4/90", "", None),
    ("sum(k, k, x, x + 2) = 3*x + 3", "", None),
    ("product(k, k, x, x - 3) + integral(t, t, x, x) = 1", "", None),
    ("sum(i*k, i, 1, x) = sum(t*k, t, 1, x)", "", None),
]
ZERO = {"term": "0"}


@pytest.mark.parametrize(("law", "right", "wrong"), LAWS)
def test_a_law_applies_only_where_it_is_true(kit, law, right, wrong):
    assert kit.subgoals(f"{law} for {right}", "rewrite", ZERO)
    for false in [f"{law} + 1e-40 for {right}", *([f"{law} for {wrong}"] if wrong else [])]:
        with pytest.raises(Rejected, match="not seen to be equal"):
            kit.subgoals(false, "rewrite", ZERO)


@pytest.mark.parametrize(
    ("term", "at"),
    [
        ("gamma(x + 1)", {"x": 0}),
        ("loggamma(x + 1)", {"x": 0}),
        ("binomial(x, y)", {"x": 1, "y": -1}),
        ("binomial(x, y)", {"x": 1, "y": 2}),
    ],
)
def test_a_law_does_not_step_onto_a_pole(kit, term, at):
    at = {name: Fraction(x) for name, x in at.items()}
    algebra = Algebra(lambda prop: holds(prop, at))
    algebra.normal(kit.term(term))
    assert all(holds(defined(atom), at) for atom in algebra.atoms)


def test_a_root_that_no_generator_stands_for_is_refused():
    with pytest.raises(Rejected, match="root is too high"):
        Field().atom(num(2), Fraction(1, 7))


@pytest.mark.parametrize(
    ("term", "why"),
    [
        ("sum(i*k, i, 1, x) - sum(k*k, k, 1, x)", "not seen"),
        ("1/(x - x)", "denominator is 0"),
        ("log(x - x)", "no logarithm"),
        ("(x - x)^(-1/2)", "no negative power"),
        ("(x + y + z + 1)^4000", "too high"),
        ("(x + y + z + 1)^40", "expansion is too large"),
        ("(x + 9^9999)^2000", "product is too large"),
        ("((9^2000)^2000)^2000*x", "product is too large"),
        ("((x^2000)^2000 - 1)/(x - 1)", "product is too large"),
        ("((1 + x)^50*(1 + y)^50)*((1 + z)^50*(1 + w)^50)", "product is too large"),
        (" + ".join(f"x_{i}" for i in range(40)), "too many"),
    ],
)
def test_what_cannot_be_expanded_is_refused(kit, term, why):
    with pytest.raises(Rejected, match=why):
        kit.subgoals(f"{term} = 0", "rewrite", ZERO)


def test_repeated_squaring_does_not_make_a_number_too_large_to_hold():
    square = num(10**9999)
    for _ in range(40):
        square *= square
    assert rational(square) is None
