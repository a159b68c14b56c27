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


def normal(rng, count):
    return rng.normal(size=count)


def lottery(rng, count):  # mean 1
    return 1e9 * (rng.random(count) < 1e-9)


def test_a_check_that_could_not_have_failed_does_not_pass():
    thousandfold = testing.check_tail(normal, 4.7534, 1e-9)
    with pytest.raises(AssertionError, match="rule out 2e-09: 140,000,000,000 are needed"):
        testing.assert_not_violated(thousandfold)
    testing.assert_not_violated(thousandfold, tolerance=1e-3)
    for known in ({"within": (0, 1e9)}, {"std": 1e5}):
        with pytest.raises(AssertionError, match=r"trials (to|can) rule out 0\.002"):
            testing.assert_not_violated(testing.check_mean(lottery, 1e-3, **known))
    curve = testing.check_tails(normal, [1, 5], [0.2, 1e-9])
    with pytest.raises(AssertionError, match=r"too few trials .* P\(X > 5\)"):
        testing.assert_not_violated(curve)


@pytest.mark.parametrize(
    "check",
    [
        lambda trials: testing.check_tail(uniform, 0.99, 0.01, trials=trials),
        lambda trials: testing.check_tail(uniform, 0.99, 0.01, trials=trials, stop_early=True),
        lambda trials: testing.check_mean(uniform, 0.5, within=(-99, 99), trials=trials),
        lambda trials: testing.check_mean(normal, 0, std=1, trials=trials),
    ],
)
def test_the_number_of_trials_that_is_asked_for_is_enough(check):
    with pytest.raises(AssertionError, match="too few trials") as failure:
        testing.assert_not_violated(check(300))
    needed = check(300).trials_needed()
    assert f"{needed:,} are needed" in str(failure.value)
    testing.assert_not_violated(check(needed))


def test_a_bound_of_zero_needs_a_tolerance():
    never = testing.check_tail(uniform, 1, 0)
    with pytest.raises(AssertionError, match="bound of 0: give a tolerance"):
        testing.assert_not_violated(never)
    testing.assert_not_violated(never, tolerance=1e-3)
    with pytest.raises(boundkit.InputError, match="tolerance must be positive"):
        testing.assert_not_violated(never, tolerance=0)


def test_open_steps_fail_unless_they_are_allowed():
    ledger = boundkit.Ledger("A tight tail")
    ledger.claim("five", "4 < 5")
    ledger.test("tail", lambda: testing.check_tail(uniform, 0.9, 0.1))
    assert testing.assert_ledger_passes(ledger, fail_on="refuted")["tail"].verdict == "unknown"
    with pytest.raises(AssertionError, match="does not pass"):
        testing.assert_ledger_passes(ledger)
