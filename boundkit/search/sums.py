"""Sums, products and integrals."""

from __future__ import annotations

from functools import partial

from boundkit.kernel.goals import Goal
from boundkit.kernel.terms import BINDERS, fresh
from boundkit.search.prover import Options, Prover


def existence(prover: Prover, goal: Goal) -> Options:
    """That a binder is defined."""
    binder = goal.prop.term
    if binder.op in BINDERS:
        yield partial(prover.by, goal, "proper", binder=binder, k=fresh("k", goal.free))
