"""Models that seem to refute a claim about objects, the smallest first."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from boundkit.objects.binding import at, is_random, is_reserved
from boundkit.objects.finite import properties
from boundkit.objects.finite.evaluation import has_kinks
from boundkit.objects.finite.model import Model
from boundkit.objects.nodes import Node, Sequent, Symbol, fresh, node, subterms
from boundkit.refute.models.columns import UNEVALUABLE, UNEVEN, Array, ModelShape
from boundkit.refute.models.definitions import GuardedAtom
from boundkit.refute.models.exact import Writing
from boundkit.refute.models.shapes import frames
from boundkit.refute.models.shortening import Shortening
from boundkit.refute.models.solver import Constraint, ModelProblem, constraints_of, surely
from boundkit.refute.models.symbol_kinds import Roles

DRAWS, FEW_DRAWS = 384, 64  # few, where each model is looked at in many test points
STARTS, STEPS, GENERATIONS = 12, 12, 8
CROWDED = 4  # hypotheses to meet, from which on inequalities are first met by definitions
PARTIAL = ("div", "log", "log2", "log10", "sqrt", "pow", "inverse", "maximum", "minimum")
JUMPS = ("probability", "probability_given", "indicator", "size", "floor", "ceil")
LATTICE_SHARES = (0.65, 0.2, 0.5)  # one for each pass over the frames
MARGIN = 1e-7  # a smaller failure may only be what is left of the error in a hypothesis
TRIES = 2  # models of one frame that are offered


class Target(NamedTuple):
    """What a model must meet: the hypotheses, and if it is to refute, that `fails` is false."""

    hypotheses: tuple[Node, ...]
    fails: Node | None
    witnesses: tuple[tuple[Node, Node], ...] = ()  # new variables that stand for bound ones


def _opened(target: Target, binder: Node) -> tuple[Target, Node]:
    """A new variable in place of the bound one: the target that has it, and the body at it."""
    _, variable, domain = binder.args
    parts = (binder, *target.hypotheses, *filter(None, [target.fails]))
    taken = frozenset[Symbol]().union(*(part.free for part in parts))
    like = replace(variable.symbol, name="x") if is_reserved(variable.symbol) else variable.symbol
    new = fresh(like, taken | {value.symbol for _, value in target.witnesses})()
    hypotheses = (*target.hypotheses, node("in", new, domain))
    return Target(hypotheses, target.fails, (*target.witnesses, (variable, new))), at(binder, new)


def _with_instances(target: Target) -> Target:
    """The target with a variable for each thing that a hypothesis says exists."""
    for hypothesis in target.hypotheses:
        if hypothesis.op == "exists" and not is_random(hypothesis):
            wider, body = _opened(target, hypothesis)
            others = (h for h in wider.hypotheses if h is not hypothesis)
            return _with_instances(wider._replace(hypotheses=(*others, body)))
    return target


def _ways_to_fail(target: Target) -> Iterator[Target]:
    claim = target.fails
    if claim is None:
        yield target
    elif claim.op == "and":
        for part in claim.args:
            yield from _ways_to_fail(target._replace(fails=part))
    elif claim.op == "implies" and not is_random(claim.args[0]):
        hypotheses = (*target.hypotheses, claim.args[0])
        yield from _ways_to_fail(Target(hypotheses, claim.args[1], target.witnesses))
    elif claim.op == "forall" and not is_random(claim.args[2]):
        wider, body = _opened(target, claim)
        yield from _ways_to_fail(wider._replace(fails=body))
    elif claim.op in properties.PROPERTIES and claim.args[0].op == "mapping":
        meaning = properties.meaning(claim, by_curvature=not has_kinks(claim, Model(())))
        constant = [properties.presupposed(claim)] if claim.op in ("smooth", "lipschitz") else []
        yield from _ways_to_fail(Target((*target.hypotheses, *constant), meaning, target.witnesses))
    else:
        yield target


def _simplest_first(numbers: Array) -> Array:
    sizes = np.where(numbers == np.rint(2 * numbers) / 2, np.log2(1 + abs(numbers)), 10)
    return numbers[np.argsort(sizes[:, 1:].sum(1), kind="stable")]


def _solutions(problem: ModelProblem, seed: int) -> Array:
    count = FEW_DRAWS if problem.has_test_points else DRAWS
    numbers, solved = problem.draws(seed, count, count)
    if len(numbers) and not solved.any():
        # The rows that fail least may be degenerate, so half the starts are taken from all.
        spaced = numbers[STARTS // 2 :: max(2 * len(numbers) // STARTS, 1)]
        starts = np.vstack([numbers[: STARTS // 2], spaced[: STARTS // 2]])
        numbers, solved = problem.solve(starts, STEPS, enough=0.1)
        if not solved.any() and any(t.op in JUMPS for t in problem.roles.nodes):
            numbers, solved = problem.mutated(starts, seed, GENERATIONS)
    return _simplest_first(numbers[solved])


def _may_be_undefined(clause: GuardedAtom) -> bool:
    return any(t.op in PARTIAL for t in subterms(clause.atom))


def _in_frame(target: Target, roles: Roles, frame: ModelShape, attempt: int) -> Iterator[Model]:
    constraints = constraints_of(roles, convex=frame.style not in UNEVEN)
    constraints += [
        Constraint(surely(clause.statement()))
        for clause in roles.settled
        if _may_be_undefined(clause)
    ]
    if target.fails is not None:
        strict = target.fails.op not in ("<=", ">=", "=", "semidefinite")
        constraints.append(
            Constraint(node("not", surely(target.fails)), margin=0 if strict else MARGIN)
        )
    problem = ModelProblem(roles, frame, constraints, LATTICE_SHARES[attempt])
    try:
        with np.errstate(all="ignore"):
            rows = _solutions(problem, 1 + attempt * DRAWS)[:TRIES]
        for row in rows:
            with np.errstate(all="ignore"):
                batch = problem.batch(Shortening(problem, row).run()[None])
                problem.gaps(batch)
                model = Writing(batch).model(target.witnesses)
            yield model
    except UNEVALUABLE:
        return


def _models(target: Target) -> Iterator[Model | None]:
    """With a None after each frame, so that a caller may turn to something else."""
    terms = [] if target.fails is None else [target.fails]
    roles = Roles(target.hypotheses, terms)
    crowded = (
        sum(not roles.is_bound(c) and c.atom.op != "integer" for c in roles.clauses) >= CROWDED
    )
    for attempt in range(len(LATTICE_SHARES)):
        if crowded or attempt:
            roles = Roles(target.hypotheses, terms, eager=crowded == (attempt != 1))
        for frame in frames(roles):
            yield from _in_frame(target, roles, frame, attempt)
            yield None


def models_of(hypotheses: Sequence[Node]) -> Iterator[Model]:
    """Exact models that seem to meet the hypotheses."""
    return filter(None, _models(_with_instances(Target(tuple(hypotheses), None))))


def counterexamples(sequent: Sequent) -> Iterator[tuple[int, Model]]:
    """Exact models that seem to meet the hypotheses, each with a conclusion that it fails."""
    searches = [
        zip(itertools.repeat(link), _models(_with_instances(target)))
        for link, conclusion in enumerate(sequent.conclusions)
        for target in _ways_to_fail(Target(sequent.hypotheses, conclusion))
    ]
    for turn in itertools.zip_longest(*searches, fillvalue=(0, None)):
        yield from ((link, model) for link, model in turn if model)
