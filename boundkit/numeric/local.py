"""A local minimum of a function whose values have more digits than a double.

Newton's method goes first. Where it cannot descend, as at a kink, Nelder and Mead's simplex does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from flint import arb, arb_mat, ctx

Vector = list[arb]
Objective = Callable[[Vector], arb]  # an exact number, which is infinite where there is no value

DAMPINGS = (1e-40, 1e-9, 1e-3, 1.0, 1e3)
LEAST_BEND = arb(2) ** -2000  # keeps a flat direction from making the system singular
SADDLE = -1e-13  # an eigenvalue of the scaled Hessian below this is no rounding error
ESCAPE_BITS = (2, 8, 16, 32, 56)  # steps from a saddle have the length 2 to minus these
EXPANSION, CONTRACTION = 2.5, 0.5  # of a simplex
SIMPLEX_STEPS = 6  # for each dimension, and each step that Newton's method was allowed
LEVEL_STEPS = 3  # equal values may just straddle the minimum, so they must stay so for this long


def _moved(start: Vector, direction: Vector, length: arb | float) -> Vector:
    return [(x + length * d).mid() for x, d in zip(start, direction, strict=True)]


def _size(vector: Vector) -> arb:
    return sum(map(abs, vector), arb(0))


class LocalSearch:
    """`z` is the lowest point so far. Values are right to the relative `accuracy`."""

    def __init__(
        self, objective: Objective, start: Sequence[float], accuracy: arb, bits: int
    ) -> None:
        self.objective, self.accuracy, self.bits = objective, accuracy, bits
        # These balance a difference quotient's truncation against its rounding.
        self.difference, self.resolution = accuracy.root(3).mid(), accuracy.sqrt().mid()
        self.z = [*map(arb, start)]
        with ctx.workprec(bits):
            self.value = objective(self.z)

    def run(self, steps: int, size: float, *, smooth: bool = True) -> Iterator[None]:
        """Descend, with a pause after each step. `size` is that of the first simplex, which is used
        even where Newton's method converges unless the objective is `smooth`."""
        if not self.z or not self.value.is_finite():
            return
        for _ in range(steps):
            with ctx.workprec(self.bits):
                length = self._newton()
            yield None
            if length is not None and length < self.resolution and smooth:
                return
            if length is None or length < self.resolution:
                break
        yield from self._simplex(size, SIMPLEX_STEPS * steps * len(self.z))

    def _unit(self, *positions: int) -> Vector:
        return [arb(1 if i in positions else 0) for i in range(len(self.z))]

    def _derivatives(self) -> tuple[arb_mat, arb_mat] | None:
        size, h, f = len(self.z), self.difference, self.value

        def beside(step: arb, *positions: int) -> arb:
            return self.objective(_moved(self.z, self._unit(*positions), step))

        ahead, behind = ([beside(step, i) for i in range(size)] for step in (h, -h))
        if not all(value.is_finite() for value in ahead + behind):
            return None
        descent = arb_mat([[(b - a) / (2 * h)] for a, b in zip(ahead, behind, strict=True)])
        bend = arb_mat(size, size)
        for i in range(size):
            bend[i, i] = (ahead[i] - 2 * f + behind[i]) / (h * h)
            for j in range(i):
                bend[i, j] = bend[j, i] = (beside(h, i, j) - ahead[i] - ahead[j] + f) / (h * h)
        return descent, bend

    def _newton(self) -> arb | None:
        """Take a damped step and return its length; None if no step descends."""
        if (derivatives := self._derivatives()) is None:
            return None
        (descent, bend), size = derivatives, len(self.z)
        if self._leave_saddle(bend):
            return arb(1)
        for damping in DAMPINGS:
            damped = arb_mat(bend)
            for i in range(size):
                added = damping * (abs(bend[i, i]) + abs(descent[i, 0])) + LEAST_BEND
                damped[i, i] = abs(bend[i, i]) + added
            step = damped.mid().solve(descent.mid(), nonstop=True, algorithm="approx")
            direction = [step[i, 0].mid() for i in range(size)]
            length = _size(direction)
            if length < self.resolution or (length.is_finite() and self._advance(direction)):
                return length
        return None

    def _leave_saddle(self, bend: arb_mat) -> bool:
        """Descend along negative curvature: from an equality, say, into a thin failing cone."""
        size = len(self.z)
        scales = [abs(bend[i, i]).sqrt() for i in range(size)]
        scaled = np.array(
            [[float(bend[i, j] / scales[i] / scales[j]) for j in range(size)] for i in range(size)]
        )
        if not np.isfinite(scaled).all():
            return False
        curvatures, directions = np.linalg.eigh(scaled)
        if curvatures[0] > SADDLE:
            return False
        direction = [float(d) / scale for d, scale in zip(directions[:, 0], scales, strict=True)]
        lengths = (sign * 2.0**-bits / _size(direction) for bits in ESCAPE_BITS for sign in (1, -1))
        return any(self._advance([length * d for d in direction]) for length in lengths)

    def _advance(self, direction: Vector) -> bool:
        """Go along the direction, twice as far each time, for as long as that descends."""
        best, length = None, 1
        while (value := self.objective(z := _moved(self.z, direction, length))) < self.value:
            best, self.value, length = z, value, 2 * length
        self.z = best or self.z
        return best is not None

    def _vertex(self, z: Vector) -> tuple[arb, Vector]:
        value = self.objective(z)
        if value < self.value:
            self.z, self.value = z, value
        return value, z

    def _simplex(self, size: float, steps: int) -> Iterator[None]:
        """It ends when its values agree, or it has shrunk to nothing."""
        with ctx.workprec(self.bits):
            corners = [_moved(self.z, self._unit(i), size) for i in range(len(self.z))]
            vertices = [(self.value, self.z), *map(self._vertex, corners)]
        level = 0
        for _ in range(steps):
            with ctx.workprec(self.bits):
                vertices.sort(key=lambda vertex: vertex[0])
                (lowest, best), (highest, worst) = vertices[0], vertices[-1]
                level = level + 1 if highest - lowest <= self.accuracy * abs(lowest) else 0
                shrunk = _size(_moved(best, worst, -1)) < self.difference**2 * (1 + _size(best))
                if level >= LEVEL_STEPS or shrunk or not lowest.is_finite():
                    return
                self._reflect(vertices)
            yield None

    def _reflect(self, vertices: list[tuple[arb, Vector]]) -> None:
        """Replace the highest of the sorted vertices, or else shrink towards the lowest."""
        (lowest, best), (highest, worst) = vertices[0], vertices[-1]
        others = [z for _, z in vertices[:-1]]
        centre = [sum(column, arb(0)) / len(others) for column in zip(*others, strict=True)]
        away = _moved(centre, worst, -1)
        trial, length = self._vertex(_moved(centre, away, 1)), None
        if trial[0] < lowest:
            length = EXPANSION
        elif not trial[0] < vertices[-2][0]:
            length = CONTRACTION if trial[0] < highest else -CONTRACTION
        if length is not None:
            trial = min(trial, self._vertex(_moved(centre, away, length)), key=lambda v: v[0])
        if trial[0] < highest:
            vertices[-1] = trial
        else:
            halves = (_moved(z, _moved(best, z, -1), CONTRACTION) for _, z in vertices[1:])
            vertices[1:] = [*map(self._vertex, halves)]
