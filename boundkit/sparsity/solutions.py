"""The four methods of `sparsify`: each finds its size, runs, and says what it guarantees."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np

from boundkit.arrays.inputs import Array
from boundkit.errors import InputError
from boundkit.sparsity import methods
from boundkit.sparsity.excess import OutputGroup
from boundkit.sparsity.guarantees import greedy_distance, least_size, sampling_distance

MOST_DRAWS = 2**53
ATTEMPTS = 1000
RETRY_DELTA = 0.5  # as in the paper: two attempts are then enough on average


class Request(NamedTuple):
    size: int | None
    epsilon: float | None
    delta: float  # for each mixture
    guarantee: str
    reweight: bool
    rng: np.random.Generator


class Solution(NamedTuple):
    """New weights for each of a group's mixtures, and the kind and value of their guarantee."""

    weights: list[Array]
    size: int
    kind: str
    epsilon: float
    attempts: int = 1


def _sampling_bound(group: OutputGroup, guarantee: str, delta: float) -> Callable[[int], float]:
    squares = group.risk.rooted or group.risk.joint
    distances = [
        sampling_distance(mixture, guarantee, delta, in_mean_square=squares)
        for mixture in group.mixtures
    ]
    return lambda size: group.excess_bound(distance(size) for distance in distances)


def _draws(bound: Callable[[int], float], request: Request) -> int:
    if request.size is not None:
        return request.size
    assert request.epsilon is not None
    if bound(MOST_DRAWS) > request.epsilon:
        raise InputError(f"epsilon = {request.epsilon:g} would take more than 2^53 draws")
    return least_size(bound, request.epsilon)


def _sample(group: OutputGroup, request: Request) -> Solution:
    bound = _sampling_bound(group, request.guarantee, request.delta)
    size = _draws(bound, request)
    weights = [methods.sample(mixture, size, request.rng) for mixture in group.mixtures]
    return Solution(weights, size, request.guarantee, bound(size))


def _retry(group: OutputGroup, request: Request) -> Solution:
    """The first draw whose excess loss on the data is at most epsilon."""
    size, epsilon = request.size, request.epsilon
    if size is None or epsilon is None:
        bound = _sampling_bound(group, request.guarantee, RETRY_DELTA / len(group.mixtures))
        size = _draws(bound, request)
        epsilon = epsilon or bound(size)
    least = math.inf
    for attempt in range(1, ATTEMPTS + 1):
        weights = [methods.sample(mixture, size, request.rng) for mixture in group.mixtures]
        least = min(least, group.excess(weights))
        if least <= epsilon:
            return Solution(weights, size, "measured", epsilon, attempt)
    raise InputError(
        f"none of {ATTEMPTS} draws of size {size} came within epsilon = {epsilon:g}; the best "
        f"excess loss was {least:.4g}. Raise size or epsilon, or use method='greedy'"
    )


def _greedy(group: OutputGroup, request: Request) -> Solution:
    if request.size is None:
        assert request.epsilon is not None
        weights = _greedy_within(group, request.epsilon)
        size = max(int(np.count_nonzero(w.any(axis=0))) for w in weights)
        return Solution(weights, size, "measured", request.epsilon)
    weights = []
    for mixture in group.mixtures:
        chosen = [feature for feature, _ in islice(methods.greedy_steps(mixture), request.size)]
        weights.append(methods.refit(mixture, np.array(chosen, dtype=np.intp)))
    if group.risk.lipschitz is None:
        return Solution(weights, request.size, "measured", group.excess(weights))
    bound = group.excess_bound(
        greedy_distance(mixture, request.size) + mixture.rounding(w)
        for mixture, w in zip(group.mixtures, weights, strict=True)
    )
    return Solution(weights, request.size, "greedy", bound)


def _greedy_within(group: OutputGroup, epsilon: float) -> list[Array]:
    """Give each mixture a feature at a time, until the excess loss on the data is small enough."""
    mixtures = group.mixtures
    chosen: list[list[int]] = [[] for _ in mixtures]
    changes = [m.changes(np.zeros_like(m.weights)) for m in mixtures]
    for steps in zip_longest(*map(methods.greedy_steps, mixtures)):
        for k, step in enumerate(steps):
            if step is not None:
                feature, changes[k] = step
                chosen[k].append(feature)
        if group.excess_after(changes) <= epsilon:
            weights = [
                methods.refit(mixture, np.array(features, dtype=np.intp))
                for mixture, features in zip(mixtures, chosen, strict=True)
            ]
            if group.excess(weights) <= epsilon:  # with the rounding of the real weights
                return weights
    if not any(chosen):  # there was nothing to fit
        weights = [np.zeros_like(mixture.weights) for mixture in mixtures]
        if group.excess(weights) <= epsilon:
            return weights
    return [mixture.weights for mixture in mixtures]  # epsilon is below the rounding error


def _largest(group: OutputGroup, request: Request) -> Solution:
    size = request.size
    if size is None:
        assert request.epsilon is not None
        size = _fewest_heaviest(group, request.epsilon)
    weights, distances = [], []
    for mixture in group.mixtures:
        chosen = methods.heaviest(mixture, size)
        distance = float(np.delete(mixture.masses, chosen).sum())
        if request.reweight:
            weights.append(methods.refit(mixture, chosen))
            distance += mixture.rounding(weights[-1])
        else:
            weights.append(methods.keep(mixture, chosen))
        distances.append(distance)
    if group.risk.lipschitz is None:
        return Solution(weights, size, "measured", group.excess(weights))
    return Solution(weights, size, "dropped", group.excess_bound(distances))


def _fewest_heaviest(group: OutputGroup, epsilon: float) -> int:
    # Entry k is the mass that is dropped with the k lightest features.
    sums = [np.concatenate([[0], np.cumsum(np.sort(m.masses))]) for m in group.mixtures]

    def bound(size: int) -> float:
        return group.excess_bound(s[max(s.size - 1 - size, 0)] for s in sums)

    return least_size(bound, epsilon)


PLANS = {"sample": _sample, "retry": _retry, "greedy": _greedy, "largest": _largest}
