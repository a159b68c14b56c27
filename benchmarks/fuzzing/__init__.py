"""Seeded attempts to make the kernel accept something false.

A trial takes a `random.Random` and returns how many comparisons it made. It raises `Unsound` on a
wrong answer. The tests run a few of each, and benchmarks/soundness.py runs many.
"""

import random
from collections.abc import Callable

from boundkit.kernel.errors import Rejected
from boundkit.kernel.work import SECOND, OutOfWork, work_limit
from fuzzing.oracle import Unsure


class Unsound(AssertionError):
    """The kernel asserted something that mpmath contradicts."""


def run(trial: Callable[[random.Random], int], wanted: int, seed: int = 0) -> int:
    """Repeat a trial until it has made `wanted` comparisons, and return their number."""
    made = 0
    for number in range(100 * wanted):
        try:
            with work_limit(5 * SECOND):
                made += trial(random.Random(f"{seed} {number}"))
        except (Unsure, Rejected, OutOfWork):
            continue
        except Exception as error:
            error.add_note(f"in {trial.__name__}, with random.Random('{seed} {number}')")
            raise
        if made >= wanted:
            return made
    raise RuntimeError(f"{trial.__name__} made only {made} comparisons")
