"""Claims with sums, products and integrals: each true one beside a false neighbour."""

import pytest

from boundkit.api.decide import decide
from boundkit.notation import parse

PATIENCE = 120  # far more than any needs, so that a busy machine fails none

N = " for n >= 1, n integer"

# A claim with a gap, and what to put in it to make it true and to make it false.
CLOSED_FORMS = [
    ("sum(k^3, k, 1, n) = (n*(n + {})/2)^2" + N, "1", "2"),
    ("sum(1, k, 1, n) {} n for n integer", ">=", "="),
    ("sum(1/(4*k^2 - 1), k, 1, oo) = {}", "1/2", "1/2 + 1e-30"),
    ("sum(x^k, k, 0, oo) = 1/(1 - {}) for -1 < x < 1", "x", "abs(x)"),
    ("sum(x^k, k, 0, n - 1) {} n for 0 <= x <= 1, n >= 1, n integer", "<=", "<"),
    ("sum(k*factorial(k), k, 1, n) = factorial(n + 1) - {}" + N, "1", "0"),
    ("sum(sum(j, j, 1, k), k, 1, n) = n*(n + 1)*(n + 2)/{}" + N, "6", "5"),
    ("product(1 + 1/k, k, 1, n) = n + {}" + N, "1", "2"),
    ("integral(exp(a*x - x^2/2), x, -oo, oo) = sqrt(2*pi)*exp(a^2/{})", "2", "3"),
    ("integral(x^4*(1 - x)^4/(1 + x^2), x, 0, 1) = 22/7 - {}", "pi", "3.14159265358979"),
    ("integral(t^(-p), t, 1, oo) = 1/(p - {}) for p > 1", "1", "0"),
    ("integral(min(1, a/t^2), t, 0, oo) <= {}*sqrt(a) for a > 0", "2", "1.999"),
    ("integral(abs(x - t), t, 0, 1) >= {}", "1/4", "0.2501"),
]
FACTS = [
    ("sum(1/(k + 1)^2, k, 0, oo) = pi^2/{}", "6", "6.000001"),
    ("sum(k*binomial(n, k), k, 0, n) = n*2^(n - {})" + N, "1", "2"),
    ("sum(k*exp(-a)*a^k/factorial(k), k, 0, oo) = {} for a > 0", "a", "a^2"),
    ("integral(t^(p - 1)*exp(-{}*t), t, 0, oo) = gamma(p) for p > 0", "1", "2"),
]
CONSTANTS = [
    ("sum(i*exp(-(i - 1)^2), i, 1, oo) < {}", "1.79120000099", "1.79120000098"),
    ("integral(x*exp(-(x - 1)^2), x, 5, oo) > {}", "6.993e-8", "6.9931e-8"),
    ("sum(log(k)/k^2, k, 1, oo) < {}", "0.937549", "0.937548"),
    ("sum(1/(1 + k*log(k)^2), k, 1, oo) < {}", "2.5", "2.45"),
    ("sum((-1)^(k + 1)/k, k, 1, oo) > {}", "0.69314718", "0.69314719"),
    ("sum(1/binomial(2*k, k), k, 0, oo) < {}", "1.7364", "1.7363"),
    ("sum(1/k, k, 1, 10^9) < {}", "21.3005", "21.3004"),
    ("product(1 - 2^(-k), k, 1, oo) > {}", "0.2887", "0.2888"),
    ("product(1 - 5/(2*k^2), k, 1, oo) < {}", "-0.19", "-0.2"),
    ("integral(log(x)*log(1 - x), x, 0, 1) < {}", "0.3551", "0.355"),
    ("integral(exp(-x^4), x, -oo, oo) > {}", "1.8128", "1.8129"),
    ("integral(sin(x)/x, x, 0, oo) < {}", "1.571", "1.5707"),
    ("integral(exp(-(t - 5000)^2), t, 0, oo) > {}", "1.77", "1.78"),
]
BOUNDS = [
    ("sum(1/k, k, 1, n) <= {} + log(n)" + N, "1", "0.999"),
    ("sum(1/k, k, 1, n) > log(n) + {}" + N, "0.577", "0.578"),
    ("sum(1/sqrt(k), k, 1, n) <= 2*sqrt(n) - {}" + N, "1", "1.01"),
    ("sum(1/k^2, k, 1, n) < pi^2/6 - {}" + N, "0", "1e-20"),
    ("sum(k^(-s), k, n + 1, oo) <= n^(1 - s)/(s - {}) for s > 1, n >= 1, n integer", "1", "0.9"),
    ("sum(exp(-a*k^2), k, 1, oo) <= sqrt(pi/a)/{} for a > 0", "2", "2.01"),
    ("integral(exp(-t^3), t, x, oo) <= exp(-x^3)/({}*x^2) for x > 0", "3", "3.1"),
    ("abs(sum((-1)^k/k, k, n, oo)) <= {}/n" + N, "1", "0.6"),
    ("sum(1/factorial(k), k, n + 1, oo) <= {}/(n*factorial(n))" + N, "1", "0.99"),
    ("sum(x^k/factorial(k), k, 0, n) <= exp(x) for x >= {}, n >= 0, n integer", "0", "-1"),
    ("sum(binomial(n, k), k, 0, d) <= ({}*n/d)^d for 1 <= d <= n, n integer, d integer", "e", "2"),
    ("sum(b^k*sqrt(k + 1), k, 0, oo) <= {}/(1 - b)^(3/2) for 0 < b < 1", "1", "0.9"),
    ("sum(1/k^{}, k, 1, n) <= sum(1/k^2, k, 1, n)" + N, "3", "1"),
    ("product((2*k - 1)/(2*k), k, 1, n) <= 1/sqrt({}*n + 1)" + N, "3", "3.2"),
    ("product(1 + x/k^2, k, 1, n) <= exp({}*x) for x >= 0, n >= 1, n integer", "2", "1.6"),
    ("integral(exp(-t)/t, t, x, oo) <= {}*exp(-x)/x for x > 0", "1", "0.99"),
    ("integral(x^n/(1 + x), x, 0, 1) <= {}/(n + 1) for n >= 0", "1", "0.6"),
]
PAIRS = [*CLOSED_FORMS, *FACTS, *CONSTANTS, *BOUNDS]

# Each diverges or has a hole; with the second filling it has a value.
UNDEFINED = [
    ("sum(1/k^{}, k, 1, oo) > 0", "1", "1.01"),
    ("sum(1/(k*log(k)^{}), k, 2, oo) > 0", "1", "2"),
    ("sum((-1)^k*k^{}, k, 1, oo) < 1", "1", "(-1)"),
    ("sum(1/(k - {}), k, 1, 20) < 100", "7", "7.5"),
    ("sum(k, k, 1, {}) > 0", "2.5", "3"),
    ("integral(x^(-{}), x, 0, 1) > 0", "1", "0.5"),
    ("integral(tan(x), x, 0, {}) < 10", "2", "1.5"),
    ("integral(1/x^{}, x, oo, 1) < 0", "1", "2"),
    ("integral(x/(1 + x^2)^{}, x, -oo, oo) < 1", "1", "2"),
]


def verdict(text):
    return decide(parse(text), PATIENCE).verdict


@pytest.mark.parametrize(("claim", "true", "false"), PAIRS)
def test_a_true_claim_is_proved_and_its_neighbour_is_not(told_apart, claim, true, false):
    told_apart(claim.format(true), claim.format(false))


@pytest.mark.parametrize(("claim", "true", "false"), CONSTANTS[::3])
def test_a_false_constant_is_refuted(claim, true, false):
    assert verdict(claim.format(false)) == "refuted"


@pytest.mark.parametrize(("claim", "undefined", "true"), UNDEFINED)
def test_a_binder_without_a_value_is_told_from_one_with(claim, undefined, true):
    assert verdict(claim.format(undefined)) == "undefined"
    assert verdict(claim.format(true)) == "proved"
