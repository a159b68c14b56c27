"""The user's lemmas. The search is kept from analysis here, so that only a lemma can help."""

import functools

import pytest

from boundkit.api.decide import decide, narrate
from boundkit.kernel.certificate import replay
from boundkit.notation import parse
from boundkit.prover import search
from boundkit.prover.strategies import hints, smt, structure, tidy

LOG = "log(1 + x) <= x for x > -1"
EXP = "exp(x) >= 1 + x"
SINE = "sin(x) <= x for x >= 0"
SECONDS = 60


@functools.cache
def certificate(text):
    outcome = decide(parse(text), SECONDS)
    assert outcome.verdict == "proved"
    return outcome.certificate


def algebra_only(goal):
    if goal.conclusion.kind == "defined":
        return (structure.definedness,)
    return (structure.defined_first, tidy.substitute_equations, structure.normalise, smt.polynomial)


@pytest.fixture
def weakly(monkeypatch):
    def run(text, *lemmas):
        certificates = [certificate(lemma) for lemma in lemmas]
        with monkeypatch.context() as patch:
            patch.setattr(search, "strategies", algebra_only)
            return decide(parse(text), SECONDS, lemmas=certificates, refute=False)

    return run


@pytest.mark.parametrize(
    ("claim", "lemmas"),
    [
        ("x - log(x + 1) >= 0 for x > 0", [LOG]),
        ("log(1 + y^2) <= y^2", [LOG]),
        ("log(t) <= t - 1 for t > 0", [LOG]),
        ("log(t) >= 1 - 1/t for t > 0", [LOG]),
        ("p*log(p/q) >= p - q for p > 0, q > 0", [LOG]),
        ("a*(log(a) - log(b)) >= a - b for a > 0, b > 0", [LOG]),
        ("log2(1 + x) <= x/log(2) for x > 0", [LOG]),
        ("log(1 + a) + log(1 + b) <= a + b for a > 0, b > 0", [LOG]),
        ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 0 for 0 < p < 1, 0 < q < 1", [LOG]),
        ("sqrt(log(1 + x)) <= sqrt(x) for x >= 0", [LOG]),
        ("y <= x for x > 0, y <= log(1 + x)", [LOG]),
        ("exp(-a*b) >= 1 - a*b", [EXP]),
        ("exp(x) <= 1/(1 - x) for x < 1", [EXP]),
        ("exp(x) + exp(-x) >= 2", [EXP]),
        ("2^x >= 1 + x*log(2)", [EXP]),
        ("exp(x) > x", [EXP]),
        ("exp(sin(y)) <= exp(y) for y >= 0", [SINE]),
        ("atan(exp(t)) >= atan(1 + t)", [EXP]),
        ("exp(y) - log(1 + y) >= 1 for y > 0", [EXP, LOG, SINE]),
        ("sin(x^2) + sin(3*y) <= x^2 + 3*y for y > 0", [SINE]),
        ("sin(x) <= x for x >= 0, x >= y", [SINE]),
        ("sin(x) <= abs(x) for x > -1", [SINE]),
        ("log(1 + t) < t for t > 0", ["log(1 + x) < x for x > 0"]),
        ("x/(1 + x) <= log(1 + x) <= x for x > 0", ["1 - 1/u <= log(u) <= u - 1 for u > 0"]),
        (
            "log(n) <= n/k + log(k) for n > 0, k > 0",
            ["log(x) <= x/a + log(a) - 1 for x > 0, a > 0"],
        ),
        ("(1 + 1/m)^k >= 1 + k/m for m > 0, k >= 1", ["(1 + x)^r >= 1 + r*x for x > 0, r >= 1"]),
        ("2*sum(1/k^2, k, 1, oo) <= 4", ["sum(1/k^2, k, 1, oo) <= 2"]),
        ("2*exp(u)*sin(v) <= exp(u)^2 + sin(v)^2 + 1", ["2*a*b <= a^2 + b^2"]),
        ("atan(t^2 + 1) + atan(1/(t^2 + 1)) = pi/2", ["atan(x) + atan(1/x) = pi/2 for x > 0"]),
    ],
)
def test_lemma_is_applied_at_the_right_terms(weakly, claim, lemmas):
    outcome = weakly(claim, *lemmas)
    assert outcome.verdict == "proved"
    assert replay(outcome.certificate).claim == parse(claim)
    assert weakly(claim).verdict == "unknown"


@pytest.mark.parametrize(
    ("claim", "lemma"),
    [
        ("sin(x) <= x for x >= -1e-30", SINE),
        ("log(1 + x) < x for x > -1", LOG),
        ("exp(x) >= 1 + x + 1e-30", EXP),
        ("sin(pi*x) = 0 for x >= 0", "sin(pi*n) = 0 for n integer, 0 <= n <= 1"),
    ],
)
def test_lemma_is_not_stretched(weakly, claim, lemma):
    assert weakly(claim, lemma).verdict == "unknown"


def test_unused_lemma_leaves_no_step(weakly):
    claim = "log(1 + y^2) <= y^2"
    assert weakly(claim, SINE, LOG).certificate == weakly(claim, LOG).certificate


def test_claim_that_is_easy_without_lemmas_does_not_read_them():
    claim = parse("x^2 + 1 >= 2*x")
    assert decide(claim, SECONDS, lemmas=[{}]) == decide(claim, SECONDS)


def test_lemma_that_is_the_goal_serves_when_the_lemmas_time_is_spent(weakly, monkeypatch):
    monkeypatch.setattr(search, "Hints", lambda others, _: hints.Hints(others, 0))
    assert weakly("x - log(x + 1) >= 0 for x > 0", LOG).verdict == "proved"
    assert weakly("y - log(y + 1) >= 0 for y > 0", LOG).verdict == "unknown"


def test_lemma_is_replayed_with_the_proof(monkeypatch):
    forged = {**certificate(LOG), "steps": []}
    monkeypatch.setattr(search, "strategies", algebra_only)
    outcome = decide(parse("log(1 + y^2) <= y^2"), SECONDS, lemmas=[forged], refute=False)
    assert outcome.verdict == "unknown"
    assert "the kernel rejected" in outcome.reason


def test_proof_names_the_lemma_and_its_values(weakly):
    steps = narrate(weakly("p*log(p/q) >= p - q for p > 0, q > 0", LOG).certificate)
    assert any("x = " in line and "log(1 + x) for x > -1" in line for line in steps)
