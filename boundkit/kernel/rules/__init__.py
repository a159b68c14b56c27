"""The rules. `apply(goal, step)` gives subgoals whose validity implies the goal's."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from boundkit.kernel.errors import require
from boundkit.kernel.goals import Goal
from boundkit.kernel.rules import (
    arithmetic,
    bernstein,
    binders,
    compute,
    enclose,
    integrals,
    limits,
    logic,
    monotone,
    products,
    roots,
    taylor_models,
)
from boundkit.kernel.work import spend

RULES: dict[str, Callable[..., list[Goal]]] = {
    rule.__name__: rule
    for rule in (
        *(logic.have, logic.split, logic.cases, logic.use, logic.fact),
        *(logic.rewrite, logic.replace, logic.eliminate, logic.induct),
        *(enclose.enclose, arithmetic.arithmetic, monotone.monotone),
        *(products.products, products.rounding, roots.roots, bernstein.bernstein),
        taylor_models.taylor_models,
        *(limits.continuous, limits.combine, limits.squeeze, limits.near, limits.lhopital),
        *(binders.proper, binders.inside, binders.cut, binders.reindex, binders.reverse),
        *(binders.logarithm, binders.termwise, binders.telescope, binders.diverge),
        *(integrals.strictly, integrals.substitution, integrals.piecewise, compute.compute),
    )
}


class Step(NamedTuple):
    rule: str
    arguments: Mapping[str, Any]


def apply(goal: Goal, step: Step) -> list[Goal]:
    """The one entry point, for search and replay alike. Raises Rejected or OutOfWork."""
    spend(50)
    require(step.rule in RULES, f"there is no rule {step.rule!r}")
    return RULES[step.rule](goal, **step.arguments)
