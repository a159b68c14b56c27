import random

from flint import fmpq

from boundkit.prover.objects.simplex import solve


def combined(columns, weights):
    keys = {key for column in columns for key in column}
    sums = {key: sum(w * columns[j].get(key, 0) for j, w in weights.items()) for key in keys}
    return {key: value for key, value in sums.items() if value}


def test_a_target_in_the_cone_is_found_and_one_outside_is_not():
    rng = random.Random(1)
    for _ in range(100):
        # Every column has a positive first entry, so no combination has a negative one.
        columns = [
            {0: fmpq(1)} | {k: fmpq(c) for k in range(1, 6) if (c := rng.randint(-2, 2))}
            for _ in range(8)
        ]
        target = combined(columns, {j: fmpq(rng.randint(1, 3)) for j in rng.sample(range(8), 3)})
        weights = solve(columns, target)
        assert min(weights.values()) > 0
        assert combined(columns, weights) == target
        assert solve(columns, target | {0: fmpq(-1)}) is None
