import numpy as np
import pytest
from scipy.stats import beta, binom

from boundkit.testing import confidence


@pytest.mark.parametrize("risk", [0.4, 0.01, 1e-12])
@pytest.mark.parametrize(
    ("hits", "trials"),
    [(0, 1), (1, 1), (0, 100), (3, 10), (99, 100), (5, 10**6), (4000, 10**5), (10**7, 10**8)],
)
def test_clopper_pearson_agrees_with_the_beta_quantiles(hits, trials, risk):
    low = beta.ppf(risk, hits, trials - hits + 1) if hits else 0
    high = beta.isf(risk, hits + 1, trials - hits) if hits < trials else 1
    assert confidence.clopper_pearson(hits, trials, risk) == pytest.approx((low, high), rel=1e-6)


@pytest.mark.parametrize("trials", [2, 30, 300])
@pytest.mark.parametrize(("small", "large"), [(0, 1), (0.4, 0.5), (0.5, 1)])
def test_each_end_of_a_bounded_mean_errs_within_the_risk(trials, small, large):
    # On two points the chance of an error is a binomial sum, so nothing is simulated.
    k, risk, gap = np.arange(trials + 1), 0.05, large - small
    variances = gap**2 * k * (trials - k) / (trials * (trials - 1))
    means = small + gap * k / trials
    low, high = np.array(
        [confidence.bounded_mean(m, v, trials, risk) for m, v in zip(means, variances, strict=True)]
    ).T
    for p in np.linspace(0.001, 0.999, 200):
        masses, mean = binom.pmf(k, trials, p), small + gap * p
        assert max(masses[low > mean].sum(), masses[high < mean].sum()) <= risk


def test_a_small_variance_narrows_the_interval():
    wide, narrow = (confidence.bounded_mean(0.5, v, 10**5, 1e-6) for v in (0.25, 1e-6))
    assert wide[1] - 0.5 == pytest.approx(np.sqrt(np.log(2e6) / 2e5), rel=1e-3)  # Hoeffding's
    assert narrow[1] - 0.5 < (wide[1] - 0.5) / 20


@pytest.mark.parametrize("risk", [0.05, 1e-6, 1e-12])
def test_the_median_has_just_enough_groups(risk):
    groups = confidence.groups_needed(risk)
    assert binom.sf(groups // 2, groups, 0.1) <= risk < binom.sf(groups // 2 - 1, groups - 2, 0.1)


@pytest.mark.parametrize("expected", [0, 0.02, 0.5])
def test_a_confidence_sequence_errs_within_the_risk_however_often_it_is_looked_at(expected):
    # Follow the law of the number of hits exactly, removing the paths on which p was excluded.
    risk, looks, step = 0.1, 12, 5
    for p in (0.03, 0.3, 0.9):
        alive = np.ones(1)
        for trials in range(step, looks * step + 1, step):
            alive = np.convolve(alive, binom.pmf(range(step + 1), step, p))
            for hits in np.flatnonzero(alive > 1e-9):
                low, high = confidence.confidence_sequence(hits / trials, trials, risk, expected)
                alive[hits] *= low <= p <= high
        assert 0 < 1 - alive.sum() <= risk
