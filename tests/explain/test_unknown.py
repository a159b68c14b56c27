"""What "unknown" says. The search is kept weak here, so that these claims stay open."""

import pytest

from boundkit.api.decide import decide
from boundkit.kernel.work import MS, SECOND
from boundkit.notation import parse, parse_term
from boundkit.prover import search
from boundkit.prover.strategies import smt, structure


def algebra_only(goal):
    if goal.conclusion.kind == "defined":
        return (structure.definedness,)
    return (structure.defined_first, structure.normalise, smt.polynomial, structure.factors)


@pytest.fixture
def weakly(monkeypatch):
    def run(text, strategies=algebra_only, **options):
        with monkeypatch.context() as patch:
            patch.setattr(search, "strategies", strategies)
            patch.setattr(search, "ROUNDS", ((10 * MS, SECOND, 1), (10 * MS, SECOND, 2)))
            return decide(parse(text), 120, **options)

    return run


def test_what_is_left_open_serves_as_a_lemma(weakly):
    claim = "0 <= y^2*x - y^2*sin(x) for x >= 0, y > 0"
    outcome = weakly(claim)
    lemma = parse(outcome.reason.partition("left open: ")[2])
    assert str(lemma.relation) == "x >= sin(x)"
    assert "`uses`" in outcome.advice
    assert weakly(claim, lemmas=[decide(lemma, 60).certificate]).verdict == "proved"


def test_open_link_and_where_it_is_tight(weakly):
    outcome = weakly("x - 2 <= x - 1 >= log(x) for x > 0")
    assert (outcome.verdict, outcome.link) == ("unknown", 1)
    assert (outcome.least_slack, outcome.slack_at) == (0, {"x": "1"})
    assert outcome.advice.startswith("it is tight near x = 1")


def test_least_slack_of_a_loose_claim(weakly):
    outcome = weakly("exp(x) > x")
    assert outcome.least_slack == pytest.approx(1, rel=0.02)
    assert "tight" not in outcome.advice


def test_counterexample_that_is_not_confirmed(weakly):
    outcome = weakly("(x^2 - 2)^2 > 0 for x > 0", lambda goal: ())
    assert outcome.reason.startswith("it seems to fail at x = sqrt(2)")


def test_point_that_was_only_suggested_is_not_called_a_failure(weakly):
    assert "fail at" not in weakly("exp(x) > x", hint={"x": parse_term("1")}).reason


def test_relation_holds_but_no_point_is_known(weakly, monkeypatch):
    monkeypatch.setattr(search.Focus, "admissible_points", lambda *_: iter(()))
    outcome = weakly("x > 0 for x > 1")
    assert "no such point was confirmed" in outcome.reason


def test_series_with_no_known_bound(weakly):
    outcome = weakly("sum(x^k/k^3, k, 1, oo) <= 2 for 0 < x < 1")
    assert "that sum(x^k/k^3, k, 1, oo) exists" in outcome.reason
    assert "a bound or a closed form for sum(x^k/k^3, k, 1, oo)" in outcome.advice


def test_nested_sums_are_not_sampled_for_their_slack(weakly):
    outcome = weakly("sum(sum(x/j, j, 1, k), k, 1, 3) <= 5 for 0 < x < 1")
    assert "left open" in outcome.reason
    assert outcome.least_slack is None


def test_no_time_at_all():
    outcome = decide(parse("exp(x) >= 1 + x"), 0)
    assert (outcome.verdict, outcome.reason) == ("unknown", "the time ran out")
    assert outcome.advice == "allow more time"
