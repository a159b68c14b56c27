"""Which strategies are tried on which goal, cheap ones first."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.kernel.goals import FALSE, Goal, Tends
from boundkit.kernel.terms import BINDERS
from boundkit.search import (
    abstract,
    bisect,
    compare,
    differentiate,
    estimate,
    integers,
    limits,
    localise,
    reduce,
    stirling,
    structure,
    sums,
    tidy,
)
from boundkit.search.forms import has_binder, is_algebraic
from boundkit.search.prover import Strategy

TIDY = (tidy.equations, tidy.conditions, structure.impossible, tidy.bystanders)
CONTRADICTION = (
    tidy.equations,
    structure.domains,
    sums.contradiction,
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
    integers.enumeration,
    integers.induction,
)
ANALYSIS = (
    structure.normalise,
    structure.fewer_variables,
    compare.outer_function,
    structure.zero_bases,
    structure.factors,
    abstract.ranges,
    reduce.stairs,
    integers.residues,
    differentiate.push,
    reduce.substitution,
    integers.threshold,
    stirling.stirling,
    compare.exponentials,
    compare.powers,
    compare.radicals,
    localise.localise,
    estimate.multipliers,
    differentiate.differentiate,
    abstract.abstraction,
    compare.squares,
    compare.logarithms,
    estimate.tangents,
    estimate.spare_terms,
    structure.contrapose,
    bisect.anywhere,
    integers.enumeration,
    integers.induction,
)


def strategies(goal: Goal) -> Sequence[Strategy]:
    claim = goal.conclusion
    if isinstance(claim, Tends):
        return (limits.limits,)
    if claim == FALSE:
        return CONTRADICTION
    if claim.kind == "defined":
        return (
            structure.definedness,
            *[tidy.equations] * (claim.term.op in BINDERS),
            sums.existence,
            *TIDY,
        )
    if claim.kind == "integer":
        return (structure.defined_first, structure.normalise, *TIDY)
    if has_binder(claim.term):
        rest = EQUATION if claim.kind in ("=", "!=") else ANALYSIS
        return (structure.defined_first, *TIDY, sums.relation, *(rest if claim.term.free else ()))
    if not claim.term.free:
        return (*CONSTANT, abstract.polynomial, *([structure.two_sides] * (claim.kind == "!=")))
    if claim.kind in ("=", "!="):
        return EQUATION
    opening = (structure.defined_first, *TIDY)
    if is_algebraic(claim.term):
        solvers = (abstract.polynomial, bisect.bounded)
        ordered = solvers if len(claim.term.free) <= 3 else solvers[::-1]
        small = (abstract.abstraction,) * (claim.term.size <= 8)
        return (
            *opening,
            structure.evident_factors,
            *ordered,
            *small,
            structure.kinks,
            tidy.disjunctions,
            *ANALYSIS,
        )
    return (
        *opening,
        tidy.kinked_conditions,
        structure.kinks,
        tidy.disjunctions,
        bisect.bounded,
        *ANALYSIS,
    )
