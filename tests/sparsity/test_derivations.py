"""The derived values, against figures computed independently of SymPy's route to them."""

import mpmath
import pytest
import sympy as sp

from boundkit.sparsity import derivations as d
from boundkit.sparsity.derivations import Premises
from boundkit.sparsity.derivations.khintchine import affine_kurtosis, hypercontractivity
from boundkit.sparsity.derivations.two_point import compare_with_optimum

R = sp.Rational


def test_lemma_5():
    lemma = d.lemma5()
    tail = mpmath.quad(lambda x: x * mpmath.exp(-((x - 1) ** 2)), [5, 6, 8, 20])
    crossing = mpmath.sqrt(mpmath.log(2))
    area = mpmath.quad(lambda t: min(1, 2 * mpmath.exp(-(t**2))), [0, crossing, 3, 20])
    assert lemma.constant == 4
    assert float(lemma.integral_value) == pytest.approx(float(tail), rel=1e-9, abs=0)
    assert float(lemma.sharp) == pytest.approx(float(area), rel=1e-12)


@pytest.mark.parametrize(
    ("bound", "failure", "value"),
    [
        ("paper", 1, 7.071067812),
        ("paper", R(1, 2), 8.248477834),
        ("paper", R(1, 100), 10.10592207),
        ("proof", R(1, 100), 8.912101511),
        ("sharp", 1, 1),
        ("sharp", R(1, 100), 4.034854259),
    ],
)
def test_theorem_1(bound, failure, value):
    assert float(d.coefficient(getattr(d.theorem1(), bound), failure)) == pytest.approx(value)


@pytest.mark.parametrize("bound", ["paper", "sharp", "variance_aware", "markov", "mean_excess"])
def test_size_for_inverts_a_bound(bound):
    expression = getattr(d.theorem1(), bound)
    point = {d.B: 3, d.lam: 2, d.delta: 0.05, d.eps: 0.1, d.V: 4, d.deviation: 1.5, d.spread: 1.2}
    size = d.size_for(expression).subs(point)
    assert float(expression.subs({**point, d.S: size})) == pytest.approx(0.1)


def test_lemma_4():
    lemma = d.lemma4()
    assert lemma.threshold.equals((2 - sp.sqrt(3)) / 4)
    assert lemma.unbiased == sp.limit(lemma.printed, d.alpha, R(1, 2)) == R(1, 3)
    assert float(lemma.least) == pytest.approx(0.1789448264)
    assert lemma.degree_one == sp.sqrt(R(1, 20))
    assert float(affine_kurtosis(R(1, 4))) == pytest.approx(4.398321288)


def test_sigma_agrees_with_the_two_point_inequality_and_a_wrong_formula_does_not():
    biases = [R(1, 1000), R(1, 20), R(49, 100)]
    assert compare_with_optimum(d.lemma4().printed, biases).outcome == "supported"
    assert compare_with_optimum(d.lemma4().printed + R(1, 10**45), biases).outcome == "violated"
    assert "off by" in str(compare_with_optimum(hypercontractivity(3, 2), biases))


def test_sigma_needs_an_exponent_of_two():
    with pytest.raises(ValueError, match="equal to 2"):
        hypercontractivity(4, 3)


def test_theorem_2_and_the_groups():
    theorem, groups = d.theorem2(), d.groups()
    assert theorem.divisor_with(R(1, 5)) == R(400, 9)
    assert theorem.size == d.B**2 / (45 * d.eps**2)
    assert (theorem.kurtosis, theorem.divisor_sharp) == (R("4.4"), R("6.14"))
    assert (groups.squared_error, groups.floor_sharp) == (R(45, 81), R(1, 3))
    assert groups.pair_error(0, 1, -1) == groups.pair_error(R(1, 2), R(1, 2), -1) == R(1, 4)


def test_results_follow_the_premises():
    assert d.lemma5(Premises(tails=1)).constant == 2
    assert d.lemma5(Premises(head_terms=1)).constant == 6
    assert d.theorem1(Premises(feature_bound=R(3))).sharp == 3 * d.theorem1().sharp
    assert d.theorem2(Premises(khintchine_base=R(1, 3))).size == d.B**2 / (14 * d.eps**2)
    assert d.lemma4(Premises(least_bias=R(1, 4))).least.equals(
        2 * sp.sqrt(3) / (8 + 2 * sp.sqrt(3))
    )
    assert d.groups(Premises(copy_agreement=R(1))).covariance == R(5, 9)
