"""Varied models of some hypotheses, in doubles. They guide a search, and decide nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from boundkit.kernel.work import MS, OutOfWork, work_done, work_left, work_limit
from boundkit.objects.binding import is_random
from boundkit.objects.nodes import RELATIONS, Node, Symbol, node
from boundkit.objects.sorts import REAL, TRUTH
from boundkit.refute.models.algebra import at_outcomes
from boundkit.refute.models.batch import ModelBatch, flat
from boundkit.refute.models.columns import UNEVALUABLE, Array, Unsupported
from boundkit.refute.models.shapes import frames, typical_frames
from boundkit.refute.models.solver import (
    Constraint,
    ModelProblem,
    constraints_of,
    evaluated,
    surely,
)
from boundkit.refute.models.symbol_kinds import Roles
from boundkit.refute.models.truths import gaps

LATTICE_SHARE = 0.15  # of the draws have only short numbers, and so coincidences
OVERDRAW = 4
STEPS = 10
FEW, ENOUGH = 12, 0.7  # models that will do if more are dear; the share of rows worth waiting for
FOUND_SHARE = 0.55  # of the models asked for, after which no other frame is tried
MOVING = 12  # times the work of drawing
MOVED_NUMBERS = 600  # at most, in all the rows that are moved
FRAME_SHARE, DEAR = 0.6, 60 * MS  # of the work that is left; work after which one frame will do
CROWDED = 6  # constraints, from which on a small frame comes first
# A lenient search: its share of the work, and of that the share before it gives up on anything.
LENIENT_SHARE, FIRST_TRY = 0.8, 0.5
TRIAL, DEAR_CONSTRAINT = 24, 6 * MS  # so many rows may cost so much
TIGHT_FRAMES, TIGHT_MODELS, TIGHT_STEPS = 6, 16, 40
NOT_ZERO = 0.02  # a variable that is smaller may be on its way to 0
# A model meets its hypotheses only to rounding, and what follows from them a little less closely.
ROUNDING, SMALL = 1e-7, 1e-2
EQUAL_SIDES = 1e-7  # as a share of the larger side


@dataclass(frozen=True)
class ModelSample:
    """Models that meet all the hypotheses but the `ignored`."""

    batches: tuple[ModelBatch, ...]
    ignored: tuple[Node, ...] = ()

    def __len__(self) -> int:
        return sum(len(batch.numbers) for batch in self.batches)

    def values(self, term: Node) -> Array:
        """In each model, a real's value or a truth's 1 or 0; NaN where there is none.

        A random real is taken at one outcome, and a random truth at all.
        """
        if term.sort not in (REAL, TRUTH):
            raise ValueError(f"a {term.sort.kind} has no single value")
        with np.errstate(all="ignore"):
            parts = [evaluated(term, batch.root) for batch in self.batches]
            values = np.concatenate([np.empty(0), *parts])
            if term.op in ("<=", ">=", "=") and (values < 0).any():
                values = np.where(self.slack(term) == 0, 0, values)
            return (values >= 0) + 0 * np.sign(values) if term.sort == TRUTH else values

    def slack(self, relation: Node) -> Array:
        """By what share of its sides a relation holds: 0 where they agree, less where it fails."""
        with np.errstate(all="ignore"):
            return np.concatenate([np.empty(0), *(_slack(relation, b) for b in self.batches)])


def _slack(relation: Node, batch: ModelBatch) -> Array:
    try:
        if relation.op not in RELATIONS or not relation.args[0].sort.linear:
            return np.clip(evaluated(relation, batch.root), -1, 1)
        read = (lambda t: at_outcomes(t, batch.root)) if is_random(relation) else batch.root
        left, right = (flat(read(side)) for side in relation.args)
        if left.shape != right.shape:
            raise Unsupported("the sizes differ")
        gap, size = left - right, abs(left) + abs(right)
        share = np.where(abs(gap) < ROUNDING * (size + SMALL), 0, gap / size)
    except UNEVALUABLE:
        return np.full(len(batch.numbers), np.nan)
    if relation.op in ("=", "!="):
        return abs(share).max(1) * (-1 if relation.op == "=" else 1) + 0.0
    return (share if relation.op[0] == ">" else -share).min(1) + 0.0


def _unusable(problem: ModelProblem, *, lenient: bool) -> list[Constraint]:
    """The constraints that cannot be evaluated; if lenient, also the dear and the undefined."""
    found, batch = [], problem.batch(np.arange(1.0, 1 + (TRIAL if lenient else 1))[:, None])
    for constraint in problem.constraints:
        started = work_done()
        try:
            undefined = np.isnan(gaps(constraint.truth, batch.root).least).all()
        except UNEVALUABLE:
            found.append(constraint)
        else:
            if lenient and (undefined or work_done() - started > DEAR_CONSTRAINT):
                found.append(constraint)
    return found


def _stubborn(problem: ModelProblem, numbers: Array) -> list[Constraint]:
    """The constraints that fail even in the rows that fail fewest."""
    batch = problem.batch(numbers)
    failed = np.array([~(gaps(c.truth, batch.root).least >= 0) for c in problem.constraints])
    best = failed[:, np.argsort(failed.sum(0), kind="stable")[: FEW // 2]]
    return [c for c, share in zip(problem.constraints, best.mean(1), strict=True) if share >= 0.5]


def _models(
    problem: ModelProblem, seed: int, count: int, *, lenient: bool
) -> tuple[ModelBatch, list[Node]]:
    """Rows that meet the constraints, and the hypotheses that were given up to find any."""
    started, given_up = work_done(), []
    numbers, solved = problem.draws(seed, OVERDRAW * count, count)
    # Moving a row costs an evaluation for each of its numbers, so large models are moved in few.
    affordable = work_left() > MOVING * (work_done() - started)
    loose = solved.all() and not any(c.may_bind for c in problem.constraints)
    if len(numbers) and not loose and (affordable or solved.sum() < FEW):
        order = np.argsort(solved & (solved.sum() < count / 2), kind="stable")
        chosen = order[: max(FEW, min(count, MOVED_NUMBERS // problem.layout.width))]
        share = FIRST_TRY if lenient and not solved.any() else 1
        moved, met = problem.solve(numbers[chosen], STEPS, pulls=True, enough=ENOUGH, share=share)
        if lenient and not solved.any() and met.sum() < FEW // 3:
            given_up = problem.drop(_stubborn(problem, moved))
            return _models(problem, seed, count, lenient=False)[0], given_up
        numbers = problem.layout.filled(numbers)
        numbers[chosen[met]], solved[chosen[met]] = moved[met], True
    batch = problem.batch(numbers[solved])
    problem.gaps(batch)  # the tables fill in the order in which they did for the solver
    return batch, given_up


def sample(
    hypotheses: Sequence[Node],
    terms: Sequence[Node] = (),
    count: int = 64,
    *,
    lenient: bool = False,
) -> ModelSample:
    """About `count` models of the hypotheses, half of them pushed to the boundary.

    `terms` are those that will be evaluated. Others can be too, but these tell which letters are
    indices, and which functions must be smooth. If `lenient`, hypotheses that stand in the way of
    any model are ignored too.

    >>> from boundkit.objects.nodes import variable
    >>> a, b = variable("a"), variable("b")
    >>> models = sample([node("<=", a * a, b)])
    >>> bool((models.values(b) >= 0).all()), bool((models.values(a) >= 0).all())
    (True, False)
    """
    roles = Roles(hypotheses, terms, eager=True)
    constraints = constraints_of(roles)
    options = typical_frames(roles, crowded=sum(c.may_bind for c in constraints) >= CROWDED)
    share = max(count // min(sum(frame.style == "table" for frame in options), 2), 1)
    batches: list[ModelBatch] = []
    ignored: dict[Node, None] = {}
    with np.errstate(all="ignore"):
        for number, frame in enumerate(options if len(options) > 1 else options * 2):
            kept = [c for c in constraints if c.source not in ignored]
            problem, started = ModelProblem(roles, frame, kept, LATTICE_SHARE), work_done()
            yielding = lenient and not batches
            try:
                with work_limit((LENIENT_SHARE if yielding else FRAME_SHARE) * work_left()):
                    dropped = problem.drop(_unusable(problem, lenient=yielding))
                    if batches and dropped:
                        continue
                    batch, more = _models(
                        problem, 1 + number * OVERDRAW * share, share, lenient=yielding
                    )
            except (*UNEVALUABLE, OutOfWork):
                continue
            if len(batch.numbers):
                batches.append(batch)
                ignored.update(dict.fromkeys([*dropped, *more]))
            found, cost = sum(len(b.numbers) for b in batches), work_done() - started
            if found > FOUND_SHARE * count or (found >= FEW and (cost > DEAR or number)):
                break
    return ModelSample(tuple(batches), tuple(ignored))


def tight(hypotheses: Sequence[Node], relation: Node) -> bool:
    """Whether the sides seem equal in some model of the hypotheses in which no real variable is 0.

    The sides must agree as a share of their size, and no variable may be small or large, so that
    an equality which is only approached does not count.
    """
    if relation.op not in RELATIONS or not relation.args[0].sort.linear:
        return False
    left, right = relation.args
    roles = Roles(hypotheses, [relation], eager=True)
    letters = _letters(relation.free, hypotheses)
    moderate = [_moderate(v) for v in roles.variables if v.sort == REAL and v.symbol in letters]
    if left.sort == REAL and left.free and right.free and not is_random(relation):
        moderate.append(node(">=", node("abs", left), Fraction(1, 10**4)))  # 0 = 0 shows nothing
    wanted = [surely(truth) for truth in (node("=", left, right), *moderate)]
    constraints = [*constraints_of(roles), *map(Constraint, wanted)]
    with np.errstate(all="ignore"):
        for frame in frames(roles)[:TIGHT_FRAMES]:
            problem = ModelProblem(roles, frame, constraints, 0.4)
            try:
                problem.drop(_unusable(problem, lenient=False))
                numbers, solved = problem.draws(1, 16 * TIGHT_MODELS, TIGHT_MODELS)
                if len(numbers) and not solved.all():
                    numbers, solved = problem.solve(numbers, TIGHT_STEPS, enough=0.1)
                if solved.any() and _agrees(problem, numbers[solved], relation):
                    return True
            except UNEVALUABLE:
                continue
    return False


def _letters(symbols: frozenset[Symbol], hypotheses: Sequence[Node]) -> frozenset[Symbol]:
    """The symbols, with those that merely abbreviate a term replaced by the term's."""
    for name, value in (h.args for h in (*hypotheses, *hypotheses) if h.op == "="):
        if name.is_variable and name.symbol in symbols - value.free and value.args:
            symbols = symbols - {name.symbol} | value.free
    return symbols


def _moderate(variable: Node) -> Node:
    size = node("abs", variable)
    bound = round(1 / NOT_ZERO)
    return node("and", node(">=", bound * size, 1), node("<=", size, bound * bound))


def _agrees(problem: ModelProblem, numbers: Array, relation: Node) -> bool:
    """Whether the sides are equal as a share of their size, and not just both tiny."""
    batch = problem.batch(numbers)
    problem.gaps(batch)
    read = (lambda t: at_outcomes(t, batch.root)) if is_random(relation) else batch.root
    left, right = (flat(read(side)) for side in relation.args)
    against_zero = any(side.op == "number" and not side.value for side in relation.args)
    close = abs(left - right) <= EQUAL_SIDES * np.maximum(abs(left), abs(right))
    return bool((close | against_zero).all(1).any())
