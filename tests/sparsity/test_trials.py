import tracemalloc

import numpy as np
import pytest
import scipy.sparse
from scipy.stats import binom

from boundkit import InputError
from boundkit.sparsity import excess_sampler, trials
from boundkit.testing import check_tail, simulate


@pytest.mark.parametrize("power", [0, 0.01, 1, 5, 40])
@pytest.mark.parametrize("cells", [1, 2, 3, 49, 1000])
def test_the_alias_table_holds_exactly_the_probabilities(cells, power):
    for masses in (np.random.default_rng(cells).random(cells), 1.0 + np.arange(cells) % 3):
        p = masses**power / (masses**power).sum()
        table = trials.AliasTable(p)
        own = np.clip(table.thresholds - np.arange(cells), 0, 1)
        held = np.bincount(table.outcomes, np.column_stack([own, 1 - own]).ravel()) / cells
        np.testing.assert_allclose(held, p, atol=1e-12)


@pytest.mark.parametrize("size", [5, 25, 500], ids=["products", "counted", "multinomial"])
@pytest.mark.parametrize("kind", [np.array, scipy.sparse.csr_array])
def test_every_route_draws_from_the_binomial_law(size, kind):
    # The atoms are 1 with mass 0.3, and otherwise -1; the excess over y = -2 is the deviation.
    w = np.array([0.1, -0.2, 0, 0.3, 0.1, -0.05, 0.05, -0.2])
    X = kind([[1.0, -1, 1, -1, -1, 1, -1, 1]])
    sampler = excess_sampler(w, size, X, [-2])
    for hits in binom.ppf([0.2, 0.5, 0.9], size, 0.3):
        low, high = check_tail(sampler, 2 * ((hits + 0.5) / size - 0.3), 1, trials=30_000).interval
        assert low < binom.sf(hits, size, 0.3) < high


def test_a_tie_stays_a_tie_on_a_large_table():
    # Each draw moves every prediction by exactly 0.7, so the tail beyond 0.7 is empty.
    X = np.tile([0.7, -0.7], (128, 4096))
    sampler = excess_sampler(np.full(8192, 1 / 8192), 1, X)
    tails = [check_tail(sampler, 0.7, 1, relation=r, trials=100).estimate for r in (">", ">=")]
    assert tails == [0, 1]


def test_memory_does_not_grow_with_the_trials():
    sampler = excess_sampler(np.ones(50), 100, np.ones((32, 50)))
    tracemalloc.start()
    sampler(np.random.default_rng(0), 100_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6  # all the draws at once would take 80 MB


def test_edge_cases():
    assert not simulate(excess_sampler([0, 0], 3, [[1, 1]]), 10).any()
    assert set(simulate(excess_sampler([1, 1], 1, [[1, -1]], [0], loss="squared"), 10)) == {4}
    with pytest.raises(InputError, match="squared loss needs y"):
        excess_sampler([1, 1], 1, [[1, -1]], loss="squared")
