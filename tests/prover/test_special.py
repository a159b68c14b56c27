"""Special functions, remainders, binomials and changes of variable: each with a false neighbour."""

import pytest

from boundkit.kernel.work import MS, SECOND
from boundkit.notation import parse
from boundkit.prover.search import settle

N = "n >= 0, n integer"
NK = "n >= 0, k >= 0, n integer, k integer"
ATAN = "sum((-1)^k*x^(2*k + 1)/(2*k + 1), k, 0, {})"

# A claim that is true with the first text and false with the second; and a rule or fact it needs.
# fmt: off
CLAIMS = [
    ("1 - normcdf(x) < {}*normpdf(x)/x for x > 0", "1", "0.9", "monotone"),
    ("beta(a + 1, b) = {}/(a + b)*beta(a, b) for a > 0, b > 0", "a", "b", "rewrite"),
    ("harmonic(n) - log(n) + digamma(1) < 1/({}*n) for n >= 1", "2", "3", "use"),
    ("lowergamma(a, x) <= x^a/({}) for x >= 0, a > 0", "a", "a + 1", "monotone"),
    ("exp(x)*E1(x) < log(1 + {}/x) for x > 0", "1", "0.5", "monotone"),
    ("polygamma(1, x) < 1/x + {}/x^2 for x > 0", "1", "0.9", "use"),
    ("zeta(s) < (s + {})/(s - 1) for s > 1", "0", "(-0.5)", "zeta tail 0"),
    ("(-1)^(n + 1)*polygamma(n, x) > factorial(n - {})/x^n for x > 0, n >= 1, n integer", "1", "0",
     "polygamma above"),
    ("sum(1/k^1.01, k, 1, n) <= {} for n >= 1, n integer", "101", "100", "use"),
    ("integral((t - floor(t))/t^2, t, 1, x) <= {} for x >= 1", "1", "0.4", "piecewise"),
    ("abs(sin(x + y) - sin(x)) <= {}*abs(y)", "1", "0.9", "monotone"),
    ("sign(x*y) = sign(x){}sign(y)", "*", "+", "split"),
    ("x {} 0 for sign(x) = 1", ">", "<", "split"),
    ("abs(x^n) = {}^n for " + N, "abs(x)", "x", "power of a negative"),
    ("atan(x) <= " + ATAN + " for x >= 0, " + N, "2*n", "n", "atan remainder 1 below (>=)"),
    ("abs(log(2) - sum((-1)^(k + 1)/k, k, 1, n)) <= 1/(n + {}) for " + N, "1", "2", "use"),
    ("sum(x^k/factorial(k), k, 0, n) < exp(x) for x {} 0, " + N, ">", ">=", "use"),
    ("sum((-1)^k*x^(2*k)/factorial(2*k), k, 0, oo) = {}(x)", "cos", "cosh", "cos series"),
    ("integral(sin(t)^n, t, 0, {}) > 0 for " + N, "pi", "2*pi", "strictly"),
    ("integral(1/log(t)^2, t, a, b) <= (b - a)/log({})^2 for 1 < a <= b", "a", "b", "telescope"),
    ("integral(1/log(t), t, 2, x) <= integral(1/log(t), t, 2, y) for 2 <= {}", "x <= y", "y <= x",
     "cut"),
    ("abs(integral(sin(t)/t, t, a, b)) <= {}/a for 0 < a <= b", "2", "1", "telescope"),
    ("integral(t^(a - 1)*exp(-t), t, x, oo) = uppergamma({}, x) for x > 0", "a", "a + 1",
     "telescope"),
    ("sum(1/(k + x)^2, k, {}, oo) = polygamma(1, x) for x > 0", "0", "1", "telescope"),
    ("integral(1/sqrt(1 - t^4), t, 0, 1) < 1.31102877{}", "8", "7", "substitution"),
    ("integral(t^(-0.9999), t, 0, 1) >= {}", "9999", "10001", "telescope"),
    ("integral((2*t^2 - {})/sqrt(1 - t^2), t, -1, 1) = 0", "1", "2", "telescope"),
    ("integral(sin(t)^n, t, 0, pi/2) = beta((n + {})/2, 1/2)/2 for n >= 0", "1", "2",
     "beta integral"),
    ("binomial(n, k) <= binomial(n {} 1, k) for n >= 1, " + NK, "+", "-", "binomial past the top"),
    ("binomial(2*n, k) <= binomial(2*n, {}) for " + NK, "n", "n + 1", "induct"),
    ("sum(binomial(3, j)*j^2, j, 0, m) = 24 for m >= {}, m integer", "3", "2", "cut"),
    ("sum(binomial(n, k)^2, k, 0, n) = binomial({}*n, n) for " + N, "2", "3",
     "Vandermonde's identity"),
    ("sum(sum(binomial(i, j)/(j + 1), j, 0, i), i, 0, 3) = {}", "103/12", "9", "compute"),
]
# fmt: on


@pytest.mark.parametrize(("claim", "true", "false", "needed"), CLAIMS, ids=lambda v: v[:40])
def test_a_true_claim_is_proved_by_its_method(told_apart, claim, true, false, needed):
    theorem = told_apart(claim.format(true), claim.format(false), most=150 * MS)
    assert needed in {step.arguments.get("name", step.rule) for _, step in theorem.steps}


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("uppergamma(a, x) > 0 for x >= 0", "undefined"),
        ("polygamma(n, 1) != 0 for n >= 0", "undefined"),
        ("Ei(x) < 10^9 for -1 <= x <= 1", "undefined"),
        ("beta(a, b) <= 1/(a*b) for a > 0, b > 0", "refuted"),
        ("li(x) > x/log(x) for x >= 2", "refuted"),
    ],
)
def test_an_untrue_claim_about_a_special_function_is_found_out(claim, verdict):
    assert settle(parse(claim), 10 * SECOND, prove=False).verdict == verdict
