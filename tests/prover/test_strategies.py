"""Claims of each kind that the search proves, each with a false neighbour."""

import json

import pytest

from boundkit.api.decide import decide
from boundkit.kernel.certificate import replay
from boundkit.kernel.goals import links
from boundkit.notation import parse
from boundkit.prover import samples
from boundkit.prover.search import settle

TIMEOUT = 10  # the default; in this process it only sets the budget

# A true claim, and the change (old text, new text) that makes it false.
METHODS = {
    "exact constants": ("log(6) - log(2) = log(3)", "log(3)", "log(3) + 1e-40"),
    "rising precision": ("exp(1e-40) > 1 + 1e-40", "1 + 1e-40", "1 + 1e-40 + 1e-80"),
    "factors": ("(x - 1)*log(x) >= 0 for x > 0", ">= 0", "> 0"),
    "Z3": ("a^3 + b^3 >= a*b*(a + b) for a >= 0, b >= 0", "b >= 0", "b >= -1e-9"),
    "Z3 on integers": ("m*(m - 3) >= -2 for m integer", " for m integer", ""),
    "chained conditions": ("x + 1/x >= d for c > d, x > 0, x + 1/x >= c", "c > d", "c > d - 1"),
    "equation in a condition": ("a*b <= 1/4 for a + b = 1", "1/4", "0.2499"),
    "domain of a condition": ("x = 1 for log(x) >= x - 1", "x - 1", "x - 1.001"),
    "ranges of atoms": ("x^2*exp(y) + 2 > sin(x*y)", "+ 2", "+ 1/2"),
    "bisection": ("exp(x)*cos(x) <= 1.551 for 0 <= x <= 1.5", "1.551", "1.55"),
    "Taylor forms at 2^-62": (
        "abs(sin(x) - x + x^3/6 - x^5/120 + x^7/5040) <= 2^(-62) for abs(x) <= 1/32",
        "62",
        "64",
    ),
    "a box in five variables": (
        "a*b*sin(c) + d^2*exp(a*f) - a*d*f >= -0.85 for "
        "abs(a) <= 1, abs(b) <= 1/2, 0 <= c <= 1, 1 <= d <= 2, 0 <= f <= 1",
        "-0.85",
        "0.85",
    ),
    "a degree too high for roots": ("x^250 + x^249 > -1", "-1", "-0.001"),
    "two roots": ("sqrt(log(1 + x)) <= sqrt(x) for x >= 0", "<=", "<"),
    "kinks": ("abs(log(1 + x)) <= abs(x)/min(1, 1 + x) for x > -1", "min", "max"),
    "either branch": ("min(x^2, 4*exp(-x)) <= 1.3 for x > 0", "1.3", "1.25"),
    "a flat end": ("tan(x) >= x + x^3/3 + 2*x^5/15 for 0 <= x < pi/2", "2*x^5", "2.001*x^5"),
    "an interior equality": ("x*exp(-x^2) <= 1/sqrt(2*e)", "<=", "<"),
    "a singular end": ("-x*log(x) <= sqrt(x)*2/e for x > 0", "2/e", "0.7357"),
    "tight at infinity": ("(1 + 1/x)^(x + 1/2) > e for x > 0", "1/2", "0.4999"),
    "erfc isolated": ("erfc(x) <= exp(-x^2)/(x*sqrt(pi)) for x > 0", "(x*", "(1.0001*x*"),
    "a curve of equality": (
        "a*log(a/b) >= a - b + (a - b)^2/(2*max(a, b)) for a > 0, b > 0",
        "max",
        "min",
    ),
    "a symbolic turning point": ("x*y <= exp(x - 1) + y*log(y) for y > 0", "- 1", "- 1.001"),
    "an arch": ("gamma(x + s) <= x^s*gamma(x) for x > 0, 0 < s < 1", "s < 1", "s < 1.1"),
    "homogeneity": ("(a + b)^p <= a^p + b^p for a >= 0, b >= 0, 0 < p <= 1", "p <= 1", "p <= 1.01"),
    "a parameter pushed to its bound": (
        "2*exp(-2*n*t^2) <= d for t > 0, 0 < d < 1, n >= log(2/d)/(2*t^2)",
        "log(2/d)",
        "log(1.99/d)",
    ),
    "a multiple of a condition": (
        "x <= 2*a*log(a) + 2*b for a >= 1, b >= 0, x > 0, x <= a*log(x) + b",
        "2*b for",
        "b for",
    ),
    "squaring": ("erf(x) >= sqrt(1 - exp(-x^2)) for x >= 0", "-x^2", "-1.01*x^2"),
    "Stirling": ("factorial(n) <= e*sqrt(n)*(n/e)^n for n >= 1, n integer", "e*sqrt", "2.7*sqrt"),
    "digamma near its pole": ("digamma(x) > log(x + 1/2) - 1/x for x > 0", "1/2", "0.51"),
    "an integer threshold": ("n^(1/n) <= 3^(1/3) for n >= 1, n integer", ", n integer", ""),
    "residues": ("floor(n/2)*ceil(n/2) <= n^2/4 for n integer", "<=", "<"),
    "a term of the binomial theorem": (
        "binomial(n, k) <= 2^n for 0 <= k <= n, k integer, n integer",
        "2^n",
        "1.99^n",
    ),
    "a periodic term": ("cos(sin(x)) > sin(cos(x)) + 0.1", "0.1", "0.11"),
    "completing the square": (
        "(a*w + b*x + c*y + d*z)^2 <= (a^2 + b^2 + c^2 + d^2)*(w^2 + x^2 + y^2 + z^2)",
        "d^2",
        "0.99*d^2",
    ),
    "a ceiling": ("2^ceil(log2(x)) < 2*x for x > 0", "2*x", "1.99*x"),
    "Lambert's W": ("lambertw(x) <= log(1 + x) for x >= 0", "1 + x", "1 + 0.99*x"),
    "several known bounds at once": ("exp(a*b) + exp(c) + exp(-a*b - c) >= 3", "3", "3.001"),
    "known bounds at three arguments": (
        "cos(1/(x + 1))/(x + 1)^2 + cos(1/(x - 1))/(x - 1)^2 > 2*cos(1/x)/x^2 for x > 2",
        "> 2*",
        "> 2.001*",
    ),
    "a known bound that is strict": ("digamma(x) < log(x) - 1/(2*x) for x > 0", "2*x", "1.99*x"),
    "a chain of hypotheses": (
        "a*b*t*exp(-t/2) <= 3*exp(-250) for t >= 1000, a <= 3/t, b >= 0, b*exp(-t/2) <= exp(-t/4)",
        "t >= 1000",
        "t >= 0",
    ),
    "a strict hypothesis": ("a*exp(x) < 2 for a*exp(2*x) < 2*exp(x)", "x) < 2*", "x) <= 2*"),
    "a denominator in a condition": ("log(r) < r for r >= 0, T <= 1/r", "< r for", "< r - 1 for"),
    "a case that cannot occur": (
        "asin(x) <= 2*x + 1/2 for abs(2*x - 1) <= abs(x)",
        "+ 1/2",
        "- 1/2",
    ),
    "order from powers": ("a < b for 3^a < 3^b", "3^a < 3^b", "3^a <= 3^b"),
    "equality from a condition": ("x = y for exp(x) = exp(y)", "exp(y)", "exp(y) + 1"),
    "an equation that rounds": (
        "1/(3 - c) > 0 for a > 0, b > 0, c > 0, a + b + c = 3",
        "> 0 for",
        "> 1 for",
    ),
    "a constant derivative": ("atan(x) + atan(1/x) = pi/2 for x > 0", "x > 0", "x != 0"),
}


@pytest.mark.parametrize("method", METHODS)
def test_the_claim_is_proved_and_its_false_neighbour_never_is(method, monkeypatch):
    text, old, new = METHODS[method]
    claim, neighbour = parse(text), parse(text.replace(old, new))
    outcome = decide(claim, TIMEOUT)
    assert outcome.verdict == "proved", outcome.reason
    assert replay(json.loads(json.dumps(outcome.certificate))).claim == claim
    assert decide(neighbour, TIMEOUT).verdict == "refuted"
    # With twice the work that the true claim took, and no sample to tell it that this is false.
    allows, false = samples.Sample.allows, links(neighbour.relation)
    monkeypatch.setattr(
        samples.Sample, "allows", lambda self, prop: prop in false or allows(self, prop)
    )
    answer = settle(neighbour, 2 * outcome.work, refute=False)
    assert (answer.verdict, answer.rejection) == ("unknown", None)


@pytest.mark.parametrize(
    ("text", "subterm"),
    [
        ("x/x >= 1 for x <= 1", "x/x"),
        ("0*sqrt(x - 1e-30) = 0 for x >= 0", "sqrt(x - 1e-30)"),
        ("1/(x^2 - 3)^2 > 0 for 1 <= x <= 2", "1/(x^2 - 3)^2"),
        ("x^y != 0 for x < 0", "x^y"),
    ],
)
def test_an_undefined_side_is_named(text, subterm):
    outcome = decide(parse(text), TIMEOUT)
    assert (outcome.verdict, outcome.subterm) == ("undefined", subterm)


@pytest.mark.parametrize(
    "conditions",
    ["exp(x) < x", "355/113 <= x <= pi", "sqrt(x) >= 0, x < 0", "1 < 2*x < 2, x integer"],
)
def test_contradictory_conditions_are_vacuous(conditions):
    assert decide(parse(f"x > 5 for {conditions}"), TIMEOUT).verdict == "vacuous"


def test_the_failing_link_of_a_chain_is_named():
    outcome = decide(parse("x/(1 + x) <= log(1 + x) <= x/2 <= x for x >= 0"), TIMEOUT)
    assert (outcome.verdict, outcome.link) == ("refuted", 1)


# The limits that docs/proofs.md lists. Proving one is a deliberate change: move it to METHODS.
@pytest.mark.parametrize(
    "text",
    [
        "floor(x) + floor(x + 1/2) = floor(2*x)",
        "x^y + y^x > 1 for x > 0, y > 0",
    ],
)
def test_a_true_claim_out_of_reach_is_unknown(text):
    assert decide(parse(text), 1).verdict == "unknown"
