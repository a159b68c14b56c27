"""Time the vectorised trials against a loop, and `sparsify` on ten million weights.

    python benchmarks/sparsity.py

Times are CPU time with one BLAS thread, the best of seven runs, so other load matters little.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import time
import tracemalloc

import numpy as np

from boundkit.sparsity import excess_sampler, sparsify
from boundkit.testing import check_tail, simulate

# (features, size, points), the trials of the loop, and the vectorised trials
CASES = [
    ((50, 100, 32), 2000, 100_000),
    ((50, 10**5, 32), 20, 20_000),
    ((10**4, 100, 200), 200, 100_000),
]


def seconds(function, *arguments):
    times = []
    for _ in range(7):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(function, *arguments):
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def looped(w, size, X, y, trials):
    """Eq. 1 as one would first write it."""
    rng, norm, signs = np.random.default_rng(0), np.abs(w).sum(), np.sign(w)
    p, dense_loss = np.abs(w) / norm, np.abs(X @ w - y).mean()
    excess = np.empty(trials)
    for trial in range(trials):
        counts = np.bincount(rng.choice(w.size, size, p=p), minlength=w.size)
        excess[trial] = np.abs(X @ (norm / size * signs * counts) - y).mean() - dense_loss
    return excess


def vectorised(w, size, X, y, trials):
    return simulate(excess_sampler(w, size, X, y), trials, progress=False)


def problem(features, size, points):
    rng = np.random.default_rng(0)
    w, X = rng.normal(size=features) / features, rng.uniform(-1, 1, (points, features))
    return w, size, X, X @ w


def main():
    print("features    size  points   loop µs  vectorised µs  speed-up  mean excess, each way")
    for shape, few, many in CASES:
        given = problem(*shape)
        slow, fast = seconds(looped, *given, few) / few, seconds(vectorised, *given, many) / many
        means = looped(*given, few).mean(), vectorised(*given, many).mean()
        print(
            f"{shape[0]:8} {shape[1]:7} {shape[2]:7} {slow * 1e6:9.1f} {fast * 1e6:14.2f} "
            f"{slow / fast:9.0f}  {means[0]:.3g}, {means[1]:.3g}"
        )

    sampler = excess_sampler(*problem(*CASES[0][0]))
    for trials in (10**6, 10**7):
        peak = peak_megabytes(lambda n: check_tail(sampler, 0.1, 0.05, trials=n), trials)
        print(f"check_tail with {trials:,} trials: at most {peak:.1f} MB")

    w = np.random.default_rng(0).normal(size=10**7)
    for size in (10**3, 10**6):
        peak = peak_megabytes(sparsify, w, size) + w.nbytes / 1e6
        print(
            f"sparsify {w.size:,} weights to {size:,}: {seconds(sparsify, w, size):.2f} s, "
            f"at most {peak:.0f} MB with w itself"
        )


if __name__ == "__main__":
    main()
