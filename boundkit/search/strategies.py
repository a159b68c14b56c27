"""Which strategies are tried on which goal, cheap ones first."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.kernel.goals import FALSE, Goal, Tends
from boundkit.search import (
    abstract,
    bisect,
    compare,
    differentiate,
    limits,
    localise,
    reduce,
    structure,
    sums,
    tidy,
)
from boundkit.search.forms import is_algebraic
from boundkit.search.prover import Strategy

TIDY = (tidy.equations, tidy.conditions, structure.impossible, tidy.bystanders)
CONTRADICTION = (
    tidy.equations,
    structure.domains,
    abstract.polynomial,
    abstract.abstraction,
    structure.contrapose,
)
CONSTANT = (structure.defined_first, *TIDY, bisect.bounded, structure.normalise, structure.kinks)
EQUATION = (
    structure.defined_first,
    structure.normalise,
    *TIDY,
    abstract.polynomial,
    structure.kinks,
    tidy.disjunctions,
    structure.zero_bases,
    structure.factors,
    differentiate.constant_along,
    structure.two_sides,
    abstract.abstraction,
    bisect.anywhere,
)
ANALYSIS = (
    structure.normalise,
    structure.fewer_variables,
    structure.zero_bases,
    structure.factors,
    reduce.stairs,
    reduce.substitution,
    compare.exponentials,
    compare.logarithms,
    compare.squares,
    localise.localise,
    abstract.abstraction,
    differentiate.differentiate,
    structure.contrapose,
    bisect.anywhere,
)


def strategies(goal: Goal) -> Sequence[Strategy]:
    claim = goal.conclusion
    if isinstance(claim, Tends):
        return (limits.limits,)
    if claim == FALSE:
        return CONTRADICTION
    if claim.kind == "defined":
        return (structure.definedness, sums.existence, *TIDY)
    if claim.kind == "integer":
        return (structure.defined_first, structure.normalise, *TIDY)
    if not claim.term.free:
        return (*CONSTANT, abstract.polynomial, *([structure.two_sides] * (claim.kind == "!=")))
    if claim.kind in ("=", "!="):
        return EQUATION
    opening = (structure.defined_first, *TIDY)
    if is_algebraic(claim.term):
        solvers = (abstract.polynomial, bisect.bounded)
        ordered = solvers if len(claim.term.free) <= 3 else solvers[::-1]
        return (*opening, *ordered, structure.kinks, tidy.disjunctions, *ANALYSIS)
    return (*opening, structure.kinks, tidy.disjunctions, bisect.bounded, *ANALYSIS)
