"""Nelder and Mead's simplex search, for values that have more digits than a double."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from flint import arb

Objective = Callable[[Sequence[float]], arb]


def climb(
    objective: Objective, start: Sequence[float], size: float, accuracy: arb, steps: int
) -> None:
    """Seek a maximum; `objective` keeps the best that it sees.

    It ends when the simplex's values agree to the relative `accuracy`, or after so many steps.
    """
    corners = [np.array(start), *(np.array(start) + size * row for row in np.eye(len(start)))]
    simplex = [(objective(corner.tolist()), corner) for corner in corners]
    level = 0
    for _ in range(steps):
        simplex.sort(key=lambda vertex: vertex[0], reverse=True)
        (top, best), (bottom, worst) = simplex[0], simplex[-1]
        # Equal values may just straddle the peak, so they must stay equal for a few steps.
        level = level + 1 if top - bottom <= accuracy * abs(top) else 0
        if level > 2 or not top.is_finite() or np.allclose(best, worst, rtol=4e-16, atol=1e-17):
            return
        centre = np.mean([corner for _, corner in simplex[:-1]], axis=0)

        def along(
            length: float, centre: np.ndarray = centre, worst: np.ndarray = worst
        ) -> tuple[arb, np.ndarray]:
            corner = centre + length * (centre - worst)
            return objective(corner.tolist()), corner

        trial = along(1)
        if trial[0] > top:
            trial = max(trial, along(2.5), key=lambda vertex: vertex[0])
        elif not trial[0] > simplex[-2][0]:
            trial = max(trial, along(0.5 if trial[0] > bottom else -0.5), key=lambda v: v[0])
        if trial[0] > bottom:
            simplex[-1] = trial
        else:
            halves = [(best + corner) / 2 for _, corner in simplex[1:]]
            simplex[1:] = [(objective(corner.tolist()), corner) for corner in halves]
