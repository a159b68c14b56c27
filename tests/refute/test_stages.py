"""Counterexamples of each kind are found, and true claims that look like them get none."""

import pytest
from flint import ctx

from boundkit.kernel.work import MS, OutOfWork, work_limit
from boundkit.notation import parse, parse_term
from boundkit.refute import counterexamples

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

KL = "p*log(p/q) + (1-p)*log((1-p)/(1-q))"


def first(text):
    return next(filter(None, counterexamples(parse(text))), None)


@pytest.mark.parametrize(
    "text",
    [
        "cosh(a) <= exp(0.4999999999999999999*a^2)",
        "log(log(log(x))) <= 1.9 for x >= 20",
        "1 - 2/(1 + 1e30*(cos(x) - x)^2) > 0",
        "100*(y - x^2)^2 + (1.3 - x)^2 >= 1e-25",
        "(x*y - 3)^2 + x^2 >= 1e-40",
        "gamma(x) >= 0.8856031944108887003 for x > 0",
        "erfc(x/sqrt(2.00000000000002)) <= exp(-x^2/2) for x >= 0",
        f"{KL} >= 2*(p-q)^2 + 0.44445*(p-q)^4 for 0 < p < 1, 0 < q < 1",
        "x >= a*log(x) for a > 0, x > 0, x >= 1.5819*a*log(a)",
        "H*(1-c)^m <= d for H >= 1, 0 < c < 1, 0 < d < 1, m >= 0.999999*log(H/d)/c",
        "x + 2*y <= 2.2360679 for x^2 + y^2 <= 1",
        "x*y*z <= 0.037037 for x + y + z = 1, x > 0, y > 0, z > 0",
        "tan(n) < n for n integer, n >= 2",
        "abs(sqrt(2) - m/n) >= 1/(2.828*n^2) for m integer, n integer, n >= 100",
    ],
)
def test_near_misses_are_refuted(text, holds):
    claim, found = parse(text), first(text)
    assert not holds(claim.relation.links[found.link], found.point)
    assert all(holds(chain, found.point) for chain in claim.conditions)
    assert all(found.point[name].value.denominator == 1 for name in claim.integers)


@pytest.mark.parametrize(
    ("text", "witness"),
    [
        ("exp(x) <= 1 + x + x^2 for x <= 1.8", "1.8"),
        ("abs(x) <= x for -1e-30 <= x <= 1", "-1e-30"),
        ("log(log(x)) <= 5 for x >= 3", "1e65"),
        ("1 + log(abs(3*x - 4))/80 > 0 for x > 4/3", "4/3 + 1e-36"),
        ("x*log(x) > -1/e for x > 0", "1/e"),
        ("sin(x) + cos(x) < sqrt(2) for 0 <= x <= 1", "pi/4"),
        ("exp(x) - 3*x > 3 - 3*log(3)", "log(3)"),
        ("x^2 - x != 1 for x > 0", "(1 + sqrt(5))/2"),
        ("integral(sin(t)/t, t, 0, x) <= 1.8519 for x > 0", "3.15"),
        ("x*y*z < 1/27 for x + y + z = 1, x > 0, y > 0, z > 0", "1/3, 1/3, 1/3"),
        ("(x - pi)^2 + (y - e)^2 > 0", "pi, e"),
        ("exp(x)*(x - y)^2 + (y - 1/3)^4 >= 1e-60 for 0 < x < 1, 0 < y < 1", "1/3, 1/3"),
        ("a*b < a^p/p + (p-1)/p*b^(p/(p-1)) for a > 1, b > 1, p > 2.5", "2, 4, 3"),
        ("m^2 - 109*n^2 != 1 for m integer, n integer, n > 0", "158070671986249, 15140424455100"),
        ("integral(exp(-(t - 777)^2), t, 0, oo) < 1", ""),
        ("sum(1/factorial(k), k, 0, oo) <= 2.718281828459045235360287", ""),
    ],
)
def test_the_witness_is_exact_and_simple(text, witness):
    found = first(text)
    assert (", ".join(map(str, found.point.values())), found.link) == (witness, 0)


@pytest.mark.parametrize(
    ("text", "witness", "subterm"),
    [
        ("sqrt(x)^0 >= 1 for -1 <= x <= 1", "-1", "sqrt(x)"),
        ("sin(1/(x - 0.37)) <= 1", "0.37", "1/(x - 0.37)"),
        ("1/(x^3 - 3*x^2 + 2)^2 > 0 for x > 2", "1 + sqrt(3)", "1/(x^3 - 3*x^2 + 2)^2"),
        ("log(1 + sin(x)) <= 1 for 1 <= x <= 4.8", "3*pi/2", "log(1 + sin(x))"),
        ("abs(tan(x)) > 0 for 1 <= x <= 2", "pi/2", "tan(x)"),
        ("abs(gamma(x)) > 0 for -3.5 < x < -2.2", "-3", "gamma(x)"),
        ("sum(k, k, 1, x) > 0 for 1.5 <= x <= 1.51", "1.5", "sum(k, k, 1, x)"),
        ("sum(1/k^s, k, 1, oo) >= 1 for s >= 1", "1", "sum(1/k^s, k, 1, oo)"),
        ("sum((-1)^k, k, 1, oo) <= 9", "", "sum((-1)^k, k, 1, oo)"),
        ("sum(1/(k*log(k)), k, 2, oo) > 0", "", "sum(1/(k*log(k)), k, 2, oo)"),
        ("sum(1/(k - 5000)^2, k, 1, oo) > 0", "", "sum(1/(k - 5000)^2, k, 1, oo)"),
        ("integral(1/(1 - t), t, 0, 1) > 0", "", "integral(1/(1 - t), t, 0, 1)"),
        ("integral(sin(t), t, 0, oo) <= 2", "", "integral(sin(t), t, 0, oo)"),
        ("integral(sin(t)/t, t, -1, 2) > 0", "", "integral(sin(t)/t, t, -1, 2)"),
    ],
)
def test_the_undefined_subterm_is_named(text, witness, subterm):
    found = first(text)
    assert ", ".join(map(str, found.point.values())) == witness
    assert (found.subterm, found.link) == (parse_term(subterm), None)


def test_the_failing_link_is_named():
    assert first("0 <= x*(1 - x) <= 1/5 for 0 <= x <= 1").link == 1


def test_a_plain_failure_is_preferred_to_an_irrational_pole():
    found = first("1/(x^2 - 2)^2 < 1e50")
    assert found.link == 0
    assert (found.point["x"].value ** 2 - 2) ** 2 <= 1e-50


@pytest.mark.parametrize(
    "text",
    [
        "1 + x <= exp(x)",
        "tanh(x) < 1",
        "erf(x) < 1",
        "log(1 + exp(x)) > x",
        "exp(x) > sum(x^k/factorial(k), k, 0, 40) for x > 0",
        "cosh(x)^2 - sinh(x)^2 = 1",
        "1/((x^2 - 2)^2 + 1e-40) <= 1e40",
        "floor(x/sinh(x)) = 0 for 0 < x <= 1",
        f"{KL} >= 2*(p-q)^2 for 0 < p < 1, 0 < q < 1",
        "sum(1/k^s, k, 1, oo) <= s/(s - 1) for s > 1",
        "sum(1/(k*log(k)^p), k, 2, oo) > 0 for p > 1",
        "integral(exp(-t^2/2), t, x, oo) <= exp(-x^2/2)/x for x > 0",
        "integral(sin(t^2), t, 0, oo) < 2",
        "1 - exp(-400) < 1",
        "x > 4 for 22/7 <= x <= pi",
    ],
)
def test_true_claims_have_no_candidates(text):
    precision = ctx.prec
    for found in counterexamples(parse(text)):
        assert found is None
        assert ctx.prec == precision


def test_a_limit_on_work_ends_the_search():
    with pytest.raises(OutOfWork), work_limit(MS):
        list(counterexamples(parse("x^2 + y^2 >= 2*x*y")))


def test_the_deepest_terms_fit_the_stack():
    tower = "x" + "/2*3" * 48 + "*2/3" * 48
    assert first(f"{tower} < {tower.replace('x', 'pi')} for x <= pi").link == 0


def test_a_sum_is_kept_short():
    found = first("sum(1/k, k, 1, n) <= 5 for n integer, n >= 1")
    assert 83 <= found.point["n"].value <= 100  # the sum first exceeds 5 at 83
