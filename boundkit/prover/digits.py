"""Digits of a constant, found in the way that a proof of them will be."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction

from flint import arb, ctx

from boundkit.kernel.certificate import Statement, replay, write
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import FALSE, Goal
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules.enclose import MAX_BITS
from boundkit.kernel.terms import ONE, ZERO, Term
from boundkit.kernel.work import OutOfWork, work_limit
from boundkit.numeric.short import bound_on
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies
from boundkit.prover.sums.numeric import refinements
from boundkit.prover.tactics import ABOVE, BELOW, binders_in, named

EFFORT = DETOURS = 2
FIRST_DIGITS = 5  # are found first, in case all are too many
SPARE_DIGITS = (1.0, 6, 20, 60, 200, 1000)  # are added in turn, in case the term cancels some
MOST_SPARE_FOR_BINDERS = 10
GUARD_BITS = 40


def enclosure(
    term: Term, digits: int, work: float, *, replayed: bool = False
) -> tuple[Fraction, Fraction] | None:
    """Bounds on a closed term that agree to so many digits, or the closest that `work` finds.

    They hold if the term is defined. With `replayed`, the kernel has checked the bounds on each
    binder, at a cost beyond `work`.

    >>> from boundkit.notation import parse_term
    >>> [round(float(end), 9) for end in enclosure(parse_term("sum(k/2^k, k, 1, oo)"), 12, 1e7)]
    [2.0, 2.0]
    """
    prover, goal, binders = Prover(strategies), Goal(frozenset(), FALSE), binders_in(term)
    prover.effort, prover.detours = EFFORT, DETOURS
    shape, values = named(goal.to(FALSE._replace(term=term)), binders, [])
    counts = [digits + spare for spare in SPARE_DIGITS]
    if digits > FIRST_DIGITS:
        counts.insert(0, FIRST_DIGITS)
    best, facts = None, []
    with suppress(OutOfWork, Rejected), work_limit(work):
        found = refinements(prover, goal, binders, counts)
        for count, brackets in zip(counts, found, strict=False):
            bits = min(int(count * math.log2(10)) + GUARD_BITS, MAX_BITS)
            with ctx.workprec(bits):
                box = {name: brackets[binder].interval for name, binder in values.items()}
                value = Ranges(box)(shape.prop.term)
                close = (value.hi - value.lo) * arb(10) ** digits <= abs(value).lo
            low, high = bound_on(value.lo, BELOW, bits), bound_on(value.hi, ABOVE, bits)
            if low is None or high is None:
                continue
            stalled = best is not None and 2 * (high - low) > best[1] - best[0]
            best = low, high
            facts = [goal.to(f) for binder, known in brackets.items() for f in known.facts(binder)]
            if close or stalled or (binders and count > digits + MOST_SPARE_FOR_BINDERS):
                break
    return best if not replayed or _is_confirmed(prover, facts) else None


def _is_confirmed(prover: Prover, goals: list[Goal]) -> bool:
    idle = Statement(Claim(Chain((ONE, ZERO), (">",))), "proved", {})
    known = replay(write(idle, prover.proof(goals))).known
    return all(known.reasons(goal) is not None for goal in goals)
