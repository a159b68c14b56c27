"""Integer variables: runs of consecutive values, and the convergents of continued fractions."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from flint import fmpq

from boundkit.kernel.terms import PI, num, substitute, subterms
from boundkit.numeric.floats import Array
from boundkit.numeric.placing import rational_near, settle
from boundkit.numeric.points.sampling import Points, place, spreader
from boundkit.numeric.quadrature import turning_terms
from boundkit.numeric.zeros import zeros
from boundkit.refute.problem import Problem
from boundkit.refute.screening import Proposals, screen

BLOCK, SLOW_BLOCK = 8192, 32  # points at a time: as a rule, and with a sum or integral
REPEATS, SLOW_REPEATS = 128, 4  # draws of the reals for each combination of integers
FAR = 10**60
MOST_CONVERGENTS = 60
MOST_COUNTED, MOST_EQUATIONS, DOUBTS = 12, 4, 12
NEAR_END = 100  # the count starts at an end that is so near 0, and otherwise at 0


def scan(problem: Problem, blocks: int, seed: int) -> Proposals:
    """Every combination of integers near the ends of their ranges, with the reals at random."""
    axes = problem.region.axes
    positions = [position for position, axis in enumerate(axes) if axis.integer]
    if not positions:
        return
    block, repeats = (SLOW_BLOCK, SLOW_REPEATS) if problem.is_slow else (BLOCK, REPEATS)
    if len(positions) == len(axes):
        repeats = 1
    side = max(round((blocks * block / repeats) ** (1 / len(positions))), 2)
    for start in range(0, blocks * block, block):
        numbers = np.arange(start, start + block) // repeats
        counters = {
            p: numbers // side**rank % side for rank, p in enumerate(positions[:MOST_COUNTED])
        }
        yield from screen(problem, _counted(problem, counters, block, seed), DOUBTS)
        yield None


def _counted(problem: Problem, counters: dict[int, Array], count: int, seed: int) -> Points:
    spread, cases = spreader(problem.region, count, seed)

    def choose(position: int, low: Array, high: Array, earlier: Points) -> Array:
        if position not in counters:
            return spread(position, low, high, earlier)
        k = counters[position]
        zigzag = (k + 1) // 2 * np.where(k % 2, 1, -1)
        return np.where(low > -NEAR_END, low + k, np.where(high < NEAR_END, high - k, zigzag))

    points, kept = place(problem.region, choose, cases, count)
    return {name: column[kept] for name, column in points.items()}


def approximations(problem: Problem) -> Proposals:
    """Integers that nearly solve an equation, as in Pell's equation or in tan(n) < n."""
    names = [axis.name for axis in problem.region.axes if axis.integer]
    if len(names) < len(problem.region.axes) or problem.is_slow:
        return
    if len(names) == 1 and any(t.op in ("sin", "cos", "tan") for t in subterms(*problem.sides)):
        for slope in (PI / 2, PI, 2 * PI):
            for top, _ in _convergents(rational_near(slope)):
                yield {names[0]: top}
    if len(names) == 2:
        terms = [*(link.term for link in problem.links.values()), *turning_terms(*problem.sides)]
        for term in [t for t in dict.fromkeys(terms) if len(t.free) == 2][:MOST_EQUATIONS]:
            far_out = substitute(term, {names[1]: num(FAR)})
            for zero in zeros(far_out, names[0], -math.inf, math.inf):
                for pair in _convergents(rational_near(zero, 512) / FAR):
                    yield settle(problem.region, dict(zip(names, pair, strict=True)))


def _convergents(x: fmpq) -> Iterator[tuple[fmpq, fmpq]]:
    previous, current = (fmpq(0), fmpq(1)), (fmpq(1), fmpq(0))
    for _ in range(MOST_CONVERGENTS):
        whole = x.floor()
        top, bottom = (whole * c + p for c, p in zip(current, previous, strict=True))
        previous, current = current, (top, bottom)
        yield current
        if x == whole:
            return
        x = 1 / (x - whole)
