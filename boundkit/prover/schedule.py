"""Which strategies are tried on which goal, cheap ones first."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.kernel.goals import FALSE, Goal, Prop, Tends
from boundkit.kernel.linear import linear
from boundkit.kernel.terms import BINDERS, Term
from boundkit.prover import sums
from boundkit.prover.bounds import choosing, special
from boundkit.prover.classify import has_binder, is_algebraic, operations
from boundkit.prover.engine import Strategy
from boundkit.prover.strategies import (
    angles,
    bisect,
    boxes,
    compare,
    differentiate,
    factorials,
    generalise,
    integers,
    limits,
    localise,
    parameters,
    radicals,
    reduce,
    signs,
    slack,
    smt,
    structure,
    symmetry,
    tidy,
)

DENSE = 6  # variables, up to which all Bernstein coefficients of a box are few enough
SHORT = 8  # nodes of a conclusion
POLYNOMIAL = {"var", "num", "neg", "add", "sub", "mul", "div", "pow"}

TIDY = (
    tidy.substitute_equations,
    tidy.implied_domains,
    tidy.simplify_conditions,
    structure.contradictory_conditions,
    tidy.drop_other_variables,
)
HIDDEN_CASES = (signs.sign_cases, factorials.outside_range, signs.negative_powers)
CONTRADICTION = (
    tidy.substitute_equations,
    signs.sign_cases,
    structure.outside_domain,
    sums.contradiction,
    smt.polynomial,
    smt.abstraction,
    structure.contrapose,
)
CONSTANT = (
    structure.defined_first,
    *TIDY,
    bisect.bounded,
    structure.normalise,
    structure.kinks,
    smt.polynomial,
)
EQUATION = (
    structure.defined_first,
    structure.normalise,
    smt.quickly,
    *TIDY,
    *HIDDEN_CASES,
    smt.polynomial,
    structure.kinks,
    tidy.drop_or_split_conditions,
    structure.zero_bases,
    structure.factors,
    reduce.implicit_functions,
    reduce.floor_bounds,
    integers.residues,
    differentiate.zero_derivative,
    structure.two_sides,
    smt.abstraction,
    bisect.unbounded,
    integers.enumeration,
)
ANALYSIS = (
    structure.normalise,
    structure.fewer_variables,
    choosing.binomials,
    choosing.elementary,
    structure.zero_bases,
    factorials.by_ratios,
    angles.evident_slope,
    structure.factors,
    smt.ranges,
    reduce.floor_bounds,
    reduce.implicit_functions,
    integers.residues,
    reduce.unit_circle,
    differentiate.monotone_to_bound,
    reduce.substitution,
    integers.threshold,
    choosing.stirling,
    special.special_functions,
    compare.exponentials,
    compare.logarithms,
    compare.squares,
    localise.localise,
    slack.multipliers,
    differentiate.differentiate,
    compare.any_logarithms,
    smt.abstraction,
    slack.spare_terms,
    structure.contrapose,
    bisect.unbounded,
    integers.enumeration,
)


OPENING = (structure.defined_first, *TIDY)
CASES = (structure.kinks, parameters.to_bound, tidy.drop_or_split_conditions)
TRANSCENDENTAL = (
    generalise.of_fewer_variables,
    structure.defined_first,
    symmetry.mirror_image,
    compare.same_function,
    radicals.tangent_lines,
    boxes.taylor_models,
    *TIDY,
    *HIDDEN_CASES,
    *CASES,
    bisect.bounded,
    *ANALYSIS,
)


def _is_surface(condition: Prop, term: Term) -> bool:
    """Whether it is an equation among the term's variables, and more than a line in a plane."""
    names = condition.term.free
    is_line = len(names) <= 2 and all(part.op == "var" for part, _ in linear(condition.term)[0])
    return condition.kind == "=" and len(names) > 1 and names <= term.free and not is_line


def _algebraic(goal: Goal) -> Sequence[Strategy]:
    first: list[Strategy] = [generalise.of_fewer_variables, structure.defined_first]
    used = operations(goal.prop.term)
    if "abs" in used and not used - {"abs"} <= POLYNOMIAL:
        first.append(structure.kinks)  # beside a root or another kink, it hampers every solver
    first += [compare.squared_condition, smt.quickly]
    sharp = [radicals.tangent_lines, radicals.holder, smt.thoroughly]
    solvers: list[Strategy] = [structure.evident_factors, boxes.taylor_models, bisect.bounded]
    if any(_is_surface(p, goal.prop.term) for p in goal.conditions):
        first += sharp  # substituting for a variable would break the symmetry, or bring in a root
    elif used <= POLYNOMIAL and len(goal.free) <= DENSE:
        solvers[1:1] = sharp  # on a box, its own coefficients do better than models
    else:
        solvers += sharp
    solvers.append(smt.polynomial)
    if tidy.is_bound(goal.prop) and not all(is_algebraic(p.term) for p in goal.conditions):
        solvers.append(structure.contrapose)  # a bound is easier to assume than to prove
    if goal.prop.term.size <= SHORT:  # then the conditions are the hard part
        solvers.append(smt.abstraction)
    return (*first, *TIDY, signs.sign_cases, parameters.under_root, *solvers, *CASES, *ANALYSIS)


def _after_sums(term: Term, *, equation: bool) -> Sequence[Strategy]:
    """Only an integral can be differentiated. Rearranging a sum would just repeat its search."""
    if term.free and "integral" in operations(term):
        return EQUATION if equation else ANALYSIS
    rest = (structure.normalise, reduce.floor_bounds, bisect.unbounded, integers.enumeration)
    if not term.free:
        return ()
    return (*rest, structure.two_sides) if equation else rest


def strategies(goal: Goal) -> Sequence[Strategy]:
    claim = goal.conclusion
    if isinstance(claim, Tends):
        return (limits.limits,)
    kind, term = claim
    if claim == FALSE:
        return CONTRADICTION
    if kind == "defined" and term.op in BINDERS:
        return (tidy.substitute_equations, sums.existence, *TIDY)
    if kind == "defined":
        return (boxes.taylor_models, structure.definedness, *TIDY)
    if kind == "integer":
        return (structure.defined_first, structure.normalise, *TIDY)
    equation = kind in ("=", "!=")
    if has_binder(term):
        return (*OPENING, sums.relation, *_after_sums(term, equation=equation))
    if not term.free:
        return (*CONSTANT, structure.two_sides) if kind == "!=" else CONSTANT
    if equation:
        return EQUATION
    return _algebraic(goal) if is_algebraic(term) else TRANSCENDENTAL
