"""Claims about objects, wherever a claim goes."""

import json

import pytest

import boundkit
from boundkit.errors import InputError

VECTORS = "x, y: vector(d)"
CITING = """
cite tail: a textbook
> P(X >= t) <= exp(-t^2/(2*v)) for X: random real, t > 0, v > 0,
> all(E(exp(s*X)) <= exp(s^2*v/2) for s)
use: P(Y >= 2*r) <= exp(-2*r^2) for Y: random real, r > 0, all(E(exp(s*Y)) <= exp(s^2*1/2) for s)
  uses tail
"""


def test_a_proof_is_worded_and_rechecked():
    result = boundkit.prove(f"inner(x, y) <= a*b for {VECTORS}", "norm(x) <= a", "norm(y) <= b")
    assert "by Cauchy–Schwarz" in result.proof
    assert "norm(x) <= a, by hypothesis" in result.proof
    again = boundkit.recheck(json.loads(json.dumps(result.to_dict()["certificate"])))
    assert (again.verdict, again.claim) == ("proved", result.claim)
    assert "inner(x, y)" in result._repr_html_()


def test_a_refutation_has_its_model():
    result = boundkit.prove("E(X^2) <= E(X)^2 for X: random real")
    assert (result.verdict, list(result.witness)) == ("refuted", ["X"])
    assert "the outcomes have probabilities" in str(result)
    assert boundkit.recheck(result.certificate).witness == result.witness
    assert result.repairs() == []
    with pytest.raises(InputError, match="real numbers"):
        result.plot()


def test_contradictory_hypotheses():
    result = boundkit.prove(f"norm(y) <= 1 for {VECTORS}, norm(x) <= c, c < 0", timeout=2)
    assert result.verdict == boundkit.recheck(result.certificate).verdict == "vacuous"


def test_a_forged_method_is_invalid():
    assert boundkit.recheck({"format": 2, "method": ["laws"]}).status == "invalid"
    assert boundkit.recheck({"format": 2, "method": "laws"}).status == "invalid"


def test_a_lemma_about_reals_serves_inside_an_expectation():
    claim = "E(sin(X)) <= E(X) for X: random real, X >= 0"
    result = boundkit.prove(claim, uses="sin(t) <= t for t >= 0")
    assert result.verdict == "proved"
    assert boundkit.recheck(result.certificate).verdict == "proved"


def test_the_best_constant():
    found = boundkit.best(f"norm(x + y)^2 <= C*(norm(x)^2 + norm(y)^2) for {VECTORS}", "C")
    assert (found.status, found.side, found.holds_at, found.sharp) == ("found", "least", "2", True)
    with pytest.raises(InputError, match="does not occur"):
        boundkit.best(f"norm(x) >= 0 for {VECTORS}", "C")


def test_the_best_constant_may_be_one_of_the_first_tried():
    found = boundkit.best("norm(x)^2/4 <= C*norm(x)^2 for x: vector(d)", "C")
    assert (found.status, found.holds_at) == ("found", "0.25")


def test_assumptions_and_definitions_join_a_claim():
    paper = boundkit.Ledger()
    paper.assume("x, y in R^d", "c > 0")
    paper.let("w(t) = 1/(2*t)")
    paper.claim("young", "inner(x, y) <= c*norm(x)^2/2 + w(c)*norm(y)^2")
    paper.claim("scalar", "c + d^2 > 0")
    paper.assume("x is silly")
    report = boundkit.check(paper)
    assert [finding.verdict for finding in report.steps] == ["proved", "proved", "error"]
    assert str(report["scalar"].step.claim) == "c + d^2 > 0 for c > 0"


def test_a_citation_is_instantiated_and_never_forgotten(tmp_path):
    path, cache = tmp_path / "tail.bounds", tmp_path / "cache"
    path.write_text(CITING.replace("exp(-t^2/(2*v))", "exp(-t^2/v)").replace("-2*r^2", "-4*r^2"))
    result = boundkit.check(path, cache=cache)["use"].result
    assert (result.verdict, "cited: tail" in result.trusted) == ("proved", True)
    again = boundkit.recheck(result.certificate)
    assert (again.verdict, "exp(-t^2/v)" in str(again)) == ("implied", True)
    assert boundkit.check(path, cache=cache)["use"].cached
    # The cached proof rests on a statement that the ledger no longer cites.
    path.write_text(CITING.replace("-2*r^2", "-4*r^2"))
    assert boundkit.check(path, cache=cache, timeout=1)["use"].verdict != "proved"
