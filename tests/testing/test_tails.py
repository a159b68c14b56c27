import json
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import false_alarms
import numpy as np
import pytest
from scipy.stats import binom, norm

from boundkit import InputError, Ledger
from boundkit.testing import (
    assert_ledger_passes,
    assert_not_violated,
    check_tail,
    check_tails,
    confidence,
    trials_needed,
)

RARE = norm.isf(1e-6)


def normal(rng, count):
    return rng.normal(size=count)


def uniform(rng, count):
    return rng.uniform(2, 4, count)


def shifted(rng, count):
    """A standard normal variable, drawn from around RARE."""
    x = rng.normal(RARE, size=count)
    return x, np.exp(RARE**2 / 2 - RARE * x)


def heaviest(t):
    return math.exp(RARE**2 / 2 - RARE * t)


def test_the_three_outcomes():
    checks = [check_tail(uniform, 3.8, p) for p in (0.09, 0.1, 0.2)]
    assert [c.outcome for c in checks] == ["violated", "inconclusive", "supported"]
    assert (bool(checks[0]), bool(checks[2])) == (False, True)
    assert 1.85 < checks[2].looseness < 2
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(checks[1])


def test_one_hit_refutes_probability_zero():
    assert check_tail(normal, 4, 0).outcome == "violated"
    assert check_tail(uniform, 4, 0).outcome == "inconclusive"


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("hits", [2, 3, 6, 7, 8])
@pytest.mark.parametrize("centred", [False, True], ids=["at t", "at 0"])
def test_rounding_breaks_no_tie(dtype, hits, centred):
    # In doubles 0.8 - 0.5 > 0.3 and 0.6 - 0.5 < 0.1.
    t = round(hits / 10 - 0.5, 1)

    def exact(rng, count):
        return rng.binomial(10, 0.5, count)

    def rounded(rng, count):
        return exact(rng, count).astype(dtype) / 10 - dtype(0.5) - dtype(t * centred)

    seen = {}
    for relation in (">", ">=", "<", "<="):
        options = {"relation": relation, "trials": 1000}
        seen[relation] = check_tail(rounded, 0 if centred else t, 1, **options).estimate
        assert seen[relation] == check_tail(exact, hits, 1, **options).estimate
    assert seen[">="] - seen[">"] == pytest.approx(binom.pmf(hits, 10, 0.5), abs=0.05)
    assert seen[">="] + seen["<"] == pytest.approx(1) == seen[">"] + seen["<="]


def test_values_that_are_truly_near_the_threshold_are_no_ties():
    assert check_tail(lambda rng, count: rng.gamma(0.05, size=count), 0, 1).estimate == 1
    far_out = check_tail(lambda rng, count: 1e12 + normal(rng, count), 1e12 + 1, 1)
    assert far_out.estimate == pytest.approx(norm.sf(1), abs=0.01)

    def constant(rng, count):
        return np.full(count, 1 + 1e-15)

    assert [check_tail(constant, 1, 1, tie_width=w).estimate for w in (None, 0)] == [0, 1]


def test_many_thresholds_share_their_draws_and_their_false_alarms():
    calls = []

    def counted(rng, count):
        calls.append(count)
        return normal(rng, count)

    curve = check_tails(counted, [2, 0, 1], lambda t: 1.1 * norm.sf(t) if t < 2 else 0.01)
    assert sum(calls) == curve.trials == 100_000
    assert [e.outcome for e in curve.evidence] == ["violated", "supported", "supported"]
    assert curve.evidence[0] == check_tail(normal, 2, 0.01, false_alarm=1e-6 / 3)
    assert not curve and json.loads(json.dumps(curve.to_dict()))["outcome"] == "violated"
    (axes,) = curve.plot().axes
    lines = {line.get_label(): line for line in axes.lines}
    assert list(lines["seen"].get_ydata()) == [curve.evidence[k].estimate for k in (1, 2, 0)]
    assert list(lines["violated"].get_xdata()) == [2]
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(check_tails(normal, [0, 1], [0.5, 0.5]))


def test_a_curve_is_evidence_in_a_ledger():
    ledger = Ledger("Tails")
    ledger.test("gauss", lambda: check_tails(normal, [1, 2], lambda t: math.exp(-t * t / 2)))
    assert assert_ledger_passes(ledger)["gauss"].verdict == "tested"


@pytest.mark.parametrize(("p", "factor"), [(0.1, 2), (1e-3, 2), (1e-4, 100), (0.01, 0.5), (0.2, 0)])
def test_the_trials_needed_leave_no_count_undecided_and_far_fewer_would(p, factor):
    low, high = sorted([p, factor * p])

    def undecided(trials):
        counts = range(min(int(high * trials) + 2, trials + 1))
        ends = (confidence.clopper_pearson(k, trials, 1e-6) for k in counts)
        return any(a <= low and high < b for a, b in ends)

    needed = trials_needed(p, factor=factor)
    assert not undecided(needed) and undecided(needed // 3)


def test_a_clear_case_stops_early_and_alike_on_any_executor():
    options = {"trials": 10**9, "stop_early": True}
    loose, false = (check_tail(normal, 2, p, **options) for p in (0.05, 0.01))
    assert (loose.outcome, false.outcome) == ("supported", "violated")
    assert max(loose.trials, false.trials) < 10**5
    with ThreadPoolExecutor(2) as pool:
        assert check_tail(normal, 2, 0.05, executor=pool, **options) == loose
    tight = check_tail(normal, 0, 0.5, trials=5000, stop_early=True)
    assert (tight.outcome, tight.trials) == ("inconclusive", 5000)


@pytest.mark.parametrize("stop_early", [False, True])
def test_weights_resolve_a_factor_of_two_at_one_in_a_million(stop_early):
    options = {"stop_early": stop_early, "max_weight": heaviest(RARE)}
    false, tight, loose = (check_tail(shifted, RARE, p, **options) for p in (5e-7, 1e-6, 2e-6))
    assert (false.outcome, loose.outcome) == ("violated", "supported")
    assert_not_violated(tight)
    assert tight.estimate == pytest.approx(1e-6, rel=0.03)
    assert pickle.loads(pickle.dumps(tight)).trials_needed() < 10**4
    assert check_tails(shifted, [4.5, 5], lambda t: 1.5 * norm.sf(t), max_weight=heaviest).passed


def test_unbounded_weights_can_show_a_violation_but_never_support():
    assert check_tail(shifted, RARE, 5e-7).outcome == "violated"
    # The shifted draws never come near 1, so they miss nearly all of P(X > -1) = 0.84.
    blind = check_tail(shifted, -1, 0.5, trials=1000)
    assert blind.estimate < 0.5 and blind.outcome == "inconclusive"
    with pytest.raises(AssertionError, match="max_weight"):
        assert_not_violated(check_tail(shifted, RARE, 1e-6))


@pytest.mark.parametrize("name", false_alarms.CHECKS)
def test_false_alarms_come_at_most_at_the_stated_rate(name):
    runs, stated = 60, 0.1
    for wrong in false_alarms.count_errors(name, runs, stated, trials=512):
        assert confidence.clopper_pearson(wrong, runs, 1e-3)[0] <= stated


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check_tail(normal, math.nan, 0.1), "threshold must be a finite number"),
        (lambda: check_tail(normal, 0, -0.1), "probability must be at least 0"),
        (lambda: check_tail(normal, 0, 0.1, false_alarm=0.95), "between 0 and 0.5"),
        (lambda: check_tail(normal, 0, 0.1, relation="=>"), "relation must be one of"),
        (lambda: check_tail(normal, 0, 0.1, max_weight=1), "returns .values, weights."),
        (lambda: check_tail(shifted, 4, 0.1, max_weight=1e-9), "above max_weight = 1e-09"),
        (lambda: check_tail(lambda r, n: (np.ones(n), -np.ones(n)), 0, 1), "weights must be at"),
        (lambda: check_tail(lambda r, n: (np.ones(n), np.ones(3)), 0, 1), "weights must be a vec"),
        (lambda: check_tail(lambda r, n: (np.ones(n), np.full(n, 9)), 0, 1), "the true density"),
        (lambda: check_tails(normal, [], 0.1), "thresholds must be a vector"),
        (lambda: check_tails(normal, [1, 2], [0.1]), "bound must be a vector of 2"),
        (lambda: check_tails(normal, [1, 2], lambda t: 1 - t), "bound must be at least 0"),
        (lambda: trials_needed(0.1, factor=1), "factor must not be 1"),
        (lambda: trials_needed(1e-30), r"more than 10\^18"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
