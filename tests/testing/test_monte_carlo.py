import json
import math

import numpy as np
import pytest

from boundkit import InputError
from boundkit.testing import check_mean, check_tail, intervals, simulate


def normal(rng, count):
    return rng.normal(size=count)


def uniform(rng, count):
    return rng.uniform(2, 4, count)


def test_the_three_outcomes_of_a_tail():
    checks = [check_tail(uniform, 3.8, p) for p in (0.09, 0.1, 0.2)]
    assert [c.outcome for c in checks] == ["violated", "inconclusive", "supported"]
    assert (bool(checks[0]), bool(checks[2])) == (False, True)
    assert 1.85 < checks[2].looseness < 2
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(checks[1])


def test_the_tail_is_strict_and_one_hit_refutes_probability_zero():
    assert check_tail(lambda rng, count: np.ones(count), 1, 0.001).estimate == 0
    assert check_tail(normal, 4, 0).outcome == "violated"
    assert check_tail(uniform, 4, 0).outcome == "inconclusive"


@pytest.mark.parametrize("known", [{"within": (2, 4)}, {"std": 0.6}])
def test_the_three_outcomes_of_a_mean(known):
    outcomes = [check_mean(uniform, bound, **known).outcome for bound in (2.95, 3, 3.05)]
    assert outcomes == ["violated", "inconclusive", "supported"]


def test_batch_summaries_give_what_the_whole_sample_would():
    values = simulate(uniform, 5001)
    evidence = check_mean(uniform, 3, within=(0, 40), trials=5001)
    whole = intervals.bounded_mean(values.mean() / 40, values.var(ddof=1) / 1600, 5001, 1e-6)
    assert evidence.interval == pytest.approx(40 * np.array(whole))
    assert (evidence.estimate, evidence.largest) == (pytest.approx(values.mean()), values.max())
    groups = intervals.groups_needed(1e-6)
    median = np.median([values[g::groups].mean() for g in range(groups)])
    assert check_mean(uniform, 3, std=1, trials=5001).estimate == pytest.approx(median)


def test_a_rare_large_value_is_not_overlooked():
    def lottery(rng, count):  # mean 1, standard deviation under 1000
        return 1e6 * (rng.random(count) < 1e-6)

    for known in ({"within": (0, 1e6)}, {"std": 1000}):
        evidence = check_mean(lottery, 0.5, trials=1000, **known)
        assert (evidence.estimate, evidence.outcome) == (0, "inconclusive")


def test_false_alarms_come_at_most_at_the_stated_rate():
    def alarms(rng, count):
        checks = (
            check_tail(normal, 0, 0.5, trials=100, false_alarm=0.1, rng=rng) for _ in range(count)
        )
        return [check.outcome == "violated" for check in checks]

    low, high = check_tail(alarms, 0.5, 0.1, trials=500).interval
    assert 0.02 < low <= 0.1 < high  # the exact test spends nearly all of its allowance


def test_evidence_is_plain_data():
    data = json.loads(json.dumps(check_mean(normal, -1, std=1).to_dict(), allow_nan=False))
    assert (data["outcome"], data["claim"], data["looseness"]) == ("violated", "E X <= -1", None)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check_mean(normal, 0), "give either within"),
        (lambda: check_mean(normal, 0, within=(-1, 1)), r"outside within=\(-1.0, 1.0\)"),
        (lambda: check_mean(normal, 0, within=(1, -1)), "low < high"),
        (lambda: check_mean(normal, 0, within=(0, math.inf)), r"within\[1\] is inf"),
        (lambda: check_mean(normal, 0, std=1, trials=5), "trials must be an integer of at least"),
        (lambda: check_tail(normal, math.nan, 0.1), "threshold must be a finite number"),
        (lambda: check_tail(normal, 0, -0.1), "probability must be at least 0"),
        (lambda: check_tail(normal, 0, 0.1, false_alarm=0.95), "between 0 and 0.5"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
