import json
import math

import numpy as np
import pytest

from boundkit import InputError
from boundkit.testing import check_mean, confidence, simulate


def normal(rng, count):
    return rng.normal(size=count)


def uniform(rng, count):
    return rng.uniform(2, 4, count)


@pytest.mark.parametrize("known", [{"within": (2, 4)}, {"std": 0.6}])
def test_the_three_outcomes_of_a_mean(known):
    outcomes = [check_mean(uniform, bound, **known).outcome for bound in (2.95, 3, 3.05)]
    assert outcomes == ["violated", "inconclusive", "supported"]


def test_batch_summaries_give_what_the_whole_sample_would():
    values = simulate(uniform, 5001)
    evidence = check_mean(uniform, 3, within=(0, 40), trials=5001)
    whole = confidence.bounded_mean(values.mean() / 40, values.var(ddof=1) / 1600, 5001, 1e-6)
    assert evidence.interval == pytest.approx(40 * np.array(whole))
    assert (evidence.estimate, evidence.largest) == (pytest.approx(values.mean()), values.max())
    groups = confidence.groups_needed(1e-6)
    median = np.median([values[g::groups].mean() for g in range(groups)])
    grouped = check_mean(uniform, 3, std=1, trials=5001)
    assert np.mean(grouped.interval) == pytest.approx(median, abs=1e-3)
    assert grouped.estimate == pytest.approx(values.mean())


def test_a_std_that_the_sample_disproves_is_refused():
    def heavy(rng, count):  # mean 90
        return rng.lognormal(0, 3, count)

    with pytest.raises(InputError, match=r"std = 10 is contradicted .* deviation is 2\d\d\d"):
        check_mean(heavy, 85, std=10)
    with pytest.raises(InputError, match="contradicted"):
        check_mean(normal, 0, std=0.3)


def test_a_std_that_the_sample_puts_in_doubt_is_not_leant_on():
    def spiked(rng, count):  # mean 10, though most groups see no spike
        return 1e5 * (rng.random(count) < 1e-4)

    evidence = check_mean(spiked, 5, std=1, trials=50_000)
    assert evidence.estimate == pytest.approx(simulate(spiked, 50_000).mean())
    assert evidence.outcome == "inconclusive" and evidence.interval[1] > 10
    doubted, right = (check_mean(normal, 0, std=std).interval for std in (0.4, 1))
    assert doubted == pytest.approx(right, abs=1e-3)


def test_a_rare_large_value_is_not_overlooked():
    def lottery(rng, count):  # mean 1, standard deviation under 1000
        return 1e6 * (rng.random(count) < 1e-6)

    for known in ({"within": (0, 1e6)}, {"std": 1000}):
        evidence = check_mean(lottery, 0.5, trials=1000, **known)
        assert (evidence.estimate, evidence.outcome) == (0, "inconclusive")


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
        (lambda: check_mean(lambda rng, n: (np.ones(n), np.ones(n)), 0, std=1), "only check_tail"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
