"""Digits of a constant, found in the way that a proof of them will be."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from flint import arb, ctx

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import FALSE, Goal
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules.enclose import MAX_BITS
from boundkit.kernel.terms import Term
from boundkit.kernel.work import OutOfWork, work_limit
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies
from boundkit.prover.sums.numeric import refinements
from boundkit.prover.sums.rationals import interval, outward
from boundkit.prover.tactics import ABOVE, BELOW, binders_in, named

EFFORT = DETOURS = 2


def enclosure(term: Term, digits: int, work: float) -> tuple[Fraction, Fraction] | None:
    """Bounds on a closed term that agree to so many digits, or the closest that `work` finds.

    They hold if the term is defined, but only `decide` makes a theorem of them.

    >>> from boundkit.notation import parse_term
    >>> [round(float(end), 9) for end in enclosure(parse_term("sum(k/2^k, k, 1, oo)"), 12, 1e7)]
    [2.0, 2.0]
    """
    prover, goal, binders = Prover(strategies), Goal(frozenset(), FALSE), binders_in(term)
    prover.effort, prover.detours = EFFORT, DETOURS
    shape, values = named(goal.to(FALSE._replace(term=term)), binders, [])
    # A few digits first, in case all are too many; then more, in case the term cancels some.
    counts = [*[6.0] * (digits > 8), *(digits + spare for spare in (1.0, 6, 20, 60, 200, 1000))]
    best = None
    with suppress(OutOfWork, Rejected), work_limit(work):
        for count, brackets in zip(
            counts, refinements(prover, goal, binders, counts), strict=False
        ):
            bits = min(int(3.33 * count) + 40, MAX_BITS)
            with ctx.workprec(bits):
                box = {name: interval(*brackets[binder]) for name, binder in values.items()}
                value = Ranges(box)(shape.prop.term)
                close = (value.hi - value.lo) * arb(10) ** digits <= abs(value).lo
            low, high = outward(value.lo, BELOW, bits), outward(value.hi, ABOVE, bits)
            if low is None or high is None:
                continue
            stalled = best is not None and 2 * (high - low) > best[1] - best[0]
            best = low, high
            if close or stalled or (binders and count > digits + 10):
                break
    return best
