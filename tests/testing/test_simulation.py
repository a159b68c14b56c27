import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster

from boundkit import InputError
from boundkit.sparsity import excess_sampler
from boundkit.testing import check_mean, check_tail, simulate, simulation

SAMPLER = excess_sampler([0.5, -0.3, 0.2], 10, [[1, 1, -1], [0.5, -1, 0]])


def results(executor):
    options = {"rng": 7, "executor": executor}
    return (
        simulate(SAMPLER, 3000, **options).tolist(),
        check_tail(SAMPLER, 0.2, 0.5, trials=3000, **options),
        check_mean(SAMPLER, 0.2, within=(0, 2), trials=3000, **options),
    )


@pytest.mark.parametrize("workers", [1, 3])
def test_one_seed_gives_one_result_on_a_dask_cluster(workers):
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        assert results(client.get_executor()) == results(None)


def test_one_seed_gives_one_result_on_threads_and_processes(monkeypatch):
    monkeypatch.setattr(simulation, "IN_FLIGHT", 3)
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(2, mp_context=spawn) as processes:
        assert results(threads) == results(processes) == results(None)


def test_batches_and_seeds_are_independent():
    def uniform(rng, count):
        return rng.random(count)

    values = np.concatenate([simulate(uniform, 5000, rng=seed) for seed in (0, 1)])
    assert np.unique(values).size == 10_000


def test_progress_is_shown_when_asked_for_or_when_a_watched_run_is_long(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr(simulation, "QUIET_SECONDS", 1e9)
    simulate(SAMPLER, 1000)
    assert capsys.readouterr().err == ""
    simulate(SAMPLER, 1000, progress=True)
    assert "1,000 of 1,000 trials" in capsys.readouterr().err
    monkeypatch.setattr(simulation, "QUIET_SECONDS", 0)
    simulate(SAMPLER, 1000)
    assert "256 of 1,000 trials" in capsys.readouterr().err
    simulate(SAMPLER, 1000, progress=False)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("sampler", "options", "message"),
    [
        ([1, 2], {}, "sampler must be a function"),
        (lambda rng, count: rng.random(), {}, "must be a vector of 10 entries"),
        (lambda rng, count: np.full(count, np.nan), {}, "is NaN"),
        (SAMPLER, {"executor": 4}, "client.get_executor"),
    ],
)
def test_bad_input_is_named(sampler, options, message):
    with pytest.raises(InputError, match=message):
        simulate(sampler, 10, **options)
