import pytest

import boundkit
from boundkit import testing


def uniform(rng, count):
    return rng.random(count)


def test_a_claim_must_get_the_expected_verdict():
    assert testing.assert_proved("x^2 >= x", "x >= 1").verdict == "proved"
    assert testing.assert_refuted("x^2 >= x").witness
    with pytest.raises(AssertionError, match=r"(?s)expected proved, but it is refuted.*at x = "):
        testing.assert_proved("x^2 >= x")
    with pytest.raises(AssertionError, match="expected refuted, but it is undefined"):
        testing.assert_refuted("1/x^2 > 0")


def test_a_ledger_must_pass(tmp_path):
    path = tmp_path / "steps.bounds"
    path.write_text("five: 4 + sqrt(log(2)) < 5\n")
    assert testing.assert_ledger_passes(path)["five"].verdict == "proved"
    path.write_text("nine: sqrt(2)*(sqrt(log(100)) + 5) <= 9\n")
    with pytest.raises(AssertionError, match=r"(?s)does not pass.*nine"):
        testing.assert_ledger_passes(path)


def test_a_monte_carlo_step_is_tested_and_never_proved():
    def ledger(probability):
        steps = boundkit.Ledger("A tail")
        steps.test("tail", lambda: testing.check_tail(uniform, 0.9, probability))
        return steps

    assert testing.assert_ledger_passes(ledger(0.2))["tail"].verdict == "tested"
    for probability, outcome in [(0.05, "violated"), (0.1, "inconclusive")]:
        with pytest.raises(AssertionError, match=outcome):
            testing.assert_ledger_passes(ledger(probability))


def test_evidence_must_be_strong_enough():
    violated, tight, loose = (testing.check_tail(uniform, 0.9, p) for p in (0.05, 0.1, 0.2))
    testing.assert_supported(loose)
    testing.assert_not_violated(tight)
    with pytest.raises(AssertionError, match=r"^inconclusive"):
        testing.assert_supported(tight)
    with pytest.raises(AssertionError, match=r"^violated"):
        testing.assert_not_violated(violated)
