"""Sums, products and integrals."""

from __future__ import annotations

from functools import partial

from flint import arb

from boundkit.kernel.goals import Goal
from boundkit.kernel.terms import BINDERS
from boundkit.search.prover import Options, Prover
from boundkit.search.sums.brackets import bracket
from boundkit.search.sums.frames import Frame
from boundkit.search.sums.numeric import digits_needed, numerically
from boundkit.search.sums.steps import binders_in, through
from boundkit.search.sums.values import closed_values


def existence(prover: Prover, goal: Goal) -> Options:
    """That a binder is defined."""
    binder = goal.prop.term
    if binder.op in BINDERS:
        frame = Frame(prover, goal, binder)
        if not frame.endless:
            yield partial(prover.by, frame.goal, "proper", binder=binder, k=frame.k)
        if not binder.free:
            yield lambda: bracket(frame, arb(2) ** 64) is not None
        for estimate in closed_values(frame):
            yield estimate.prove


def relation(prover: Prover, goal: Goal) -> Options:
    binders = binders_in(goal.prop.term)
    clear = not goal.prop.term.free and digits_needed(goal)
    if clear:
        yield partial(numerically, prover, goal)
    for binder in binders:
        for estimate in closed_values(Frame(prover, goal, binder)):
            yield partial(through, prover, goal, binder, estimate)
    if not goal.prop.term.free and not clear:
        yield partial(numerically, prover, goal)
