"""Test a bound on a tail by simulation, at one threshold or at many."""

from __future__ import annotations

import math
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from boundkit.arrays import inputs
from boundkit.arrays.inputs import Array, Seed
from boundkit.errors import InputError
from boundkit.testing import confidence
from boundkit.testing.confidence import Interval
from boundkit.testing.curves import TailCurve
from boundkit.testing.events import RELATIONS, Tails, Tally
from boundkit.testing.evidence import Evidence
from boundkit.testing.simulation import Sampler, summaries

PerThreshold: TypeAlias = ArrayLike | Callable[[float], float]


def check_tail(
    sampler: Sampler,
    threshold: float,
    probability: float,
    *,
    relation: str = ">",
    trials: int = 100_000,
    false_alarm: float = 1e-6,
    stop_early: bool = False,
    max_weight: float | None = None,
    tie_width: float | None = None,
    rng: Seed = 0,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Evidence:
    """Test P(X > `threshold`) <= `probability`, or the same with another `relation`: >=, < or <=.

    A value that only rounding keeps from the threshold counts as equal to it; `tie_width` replaces
    that rule by a distance. With `stop_early`, `trials` is the most that are run.

    For importance sampling, the sampler returns (values, weights). Any weights can show a
    violation, but support needs `max_weight`, which no draw in the tail exceeds. `sampler`, `rng`,
    `executor` and `progress` are otherwise as in `simulate`.

    >>> def normal(rng, count):
    ...     return rng.normal(size=count)
    >>> check_tail(normal, 2, 0.05).outcome, check_tail(normal, 2, 0.01).outcome
    ('supported', 'violated')
    """
    curve = check_tails(
        sampler,
        [inputs.real("threshold", threshold)],
        inputs.positive("probability", probability, or_zero=True),
        relation=relation,
        trials=trials,
        false_alarm=false_alarm,
        stop_early=stop_early,
        max_weight=max_weight,
        tie_width=tie_width,
        rng=rng,
        executor=executor,
        progress=progress,
    )
    return curve.evidence[0]


def check_tails(
    sampler: Sampler,
    thresholds: ArrayLike,
    bound: PerThreshold,
    *,
    relation: str = ">",
    trials: int = 100_000,
    false_alarm: float = 1e-6,
    stop_early: bool = False,
    max_weight: PerThreshold | None = None,
    tie_width: float | None = None,
    rng: Seed = 0,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> TailCurve:
    """`check_tail` at each of the `thresholds`, on the same draws and within one `false_alarm`.

    `bound` and `max_weight` are each a function of the threshold, a number for each, or one number.

    >>> def normal(rng, count):
    ...     return rng.normal(size=count)
    >>> check_tails(normal, [1, 2, 3], lambda t: math.exp(-t * t / 2), relation=">=").outcome
    'supported'
    """
    levels = inputs.vector("thresholds", thresholds)
    bounds = _per_threshold("bound", bound, levels, or_zero=True)
    relation = inputs.choice("relation", relation, RELATIONS)
    trials = inputs.whole("trials", trials)
    false_alarm = inputs.chance("false_alarm", false_alarm, below=0.5)
    if tie_width is not None:
        tie_width = inputs.positive("tie_width", tie_width, or_zero=True)
    if max_weight is None:
        # Cutting weights off only lowers their mean, so any cap is sound for a lower end. This one
        # cuts less, and widens the interval less, the more trials there are.
        caps = np.where(bounds > 0, bounds * math.sqrt(trials), 1)
    else:
        caps = _per_threshold("max_weight", max_weight, levels, or_zero=False)
    tails = Tails(levels, relation, tie_width, caps, max_weight is not None)

    def curve(tally: Tally) -> TailCurve:
        evidence = [
            _evidence(tails, tally, k, float(bounds[k]), false_alarm / levels.size, stop_early)
            for k in range(levels.size)
        ]
        return TailCurve(tuple(levels.tolist()), tuple(evidence), relation, false_alarm)

    with closing(summaries(sampler, tails.tally, trials, rng, executor, progress)) as tallies:
        for tally in accumulate(tallies, Tally.join):
            if stop_early and curve(tally).outcome != "inconclusive":
                break
    return curve(tally)


def trials_needed(probability: float, *, factor: float = 2, false_alarm: float = 1e-6) -> int:
    """The trials with which `check_tail` tells a tail of `probability` from one `factor` times it.

    If `factor` is above 1, such a tail is then "violated", and a true bound passes
    `assert_not_violated` with that much tolerance. If it is below 1, such a tail is "supported".
    Each fails with probability at most `false_alarm`.

    >>> trials_needed(1e-3), trials_needed(1e-3, factor=0.1)
    (140000, 49000)
    """
    probability = inputs.chance("probability", probability)
    factor = inputs.positive("factor", factor, or_zero=True)
    method = _TailMethod(inputs.chance("false_alarm", false_alarm, below=0.5))
    if factor == 1 or factor * probability > 1:
        raise InputError(f"factor must not be 1, nor above 1/probability, but it is {factor:g}")
    needed = confidence.trials_to_separate(method, *sorted([probability, factor * probability]))
    if needed is None:
        raise InputError(f"that would take more than 10^{confidence.MOST_DIGITS} trials")
    return needed


def _per_threshold(name: str, given: Any, thresholds: Array, *, or_zero: bool) -> Array:
    if callable(given):
        given = [given(t) for t in thresholds.tolist()]
    values = inputs.array(name, given)
    if values.ndim:
        values = inputs.vector(name, values, thresholds.size)
    inputs.positive(name, values.min(), or_zero=or_zero)
    return np.broadcast_to(values, thresholds.size)


@dataclass(frozen=True)
class _TailMethod:
    """The interval for a tail, whose draws count for at most `cap` each."""

    risk: float
    cap: float = 1
    variance: float | None = None  # of weighted draws, in units of the cap
    sequential_around: float | None = None  # the bound, if the run may stop early

    def __call__(self, mean: float, trials: int) -> Interval:
        share = min(mean / self.cap, 1)
        if self.sequential_around is not None:
            expected = self.sequential_around / self.cap
            low, high = confidence.confidence_sequence(share, trials, self.risk, expected)
        elif self.variance is not None:
            low, high = confidence.bounded_mean(share, self.variance, trials, self.risk)
        else:
            low, high = confidence.clopper_pearson(share * trials, trials, self.risk)
        return low * self.cap, high * self.cap


def _evidence(
    tails: Tails, tally: Tally, k: int, bound: float, risk: float, sequential: bool
) -> Evidence:
    trials, cap, variance = tally.trials, 1.0, None
    share = float(tally.capped[k]) / trials
    if tally.weighted:
        cap = float(tails.caps[k])
        variance = max(float(tally.squares[k]) - trials * share**2, 0) / max(trials - 1, 1)
    method = _TailMethod(risk, cap, variance, bound if sequential else None)
    low, high = method(share * cap, trials)
    if low > 1:
        raise InputError(
            f"the weights give a probability of at least {low:.4g}: each must be the true density "
            "over the density that was drawn from"
        )
    # A weight that was never drawn could be of any size, unless the caller bounds it.
    bounded = tails.caps_are_promised or not tally.weighted
    return Evidence(
        claim=f"P(X {tails.relation} {tails.thresholds[k]:.4g}) <= {bound:.4g}",
        bound=bound,
        estimate=float(tally.weights[k]) / trials,
        interval=(low, min(high, 1.0) if bounded else 1.0),
        largest=tally.largest,
        trials=trials,
        false_alarm=risk,
        tolerance=bound,
        _method=method if bounded else None,
    )
