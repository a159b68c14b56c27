"""Moving the numbers of many models at once until they meet some truths, by Gauss-Newton steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from boundkit.kernel.work import spend, work_done, work_left
from boundkit.objects.binding import is_random
from boundkit.objects.nodes import RELATIONS, Node, node
from boundkit.refute.models import algebra, analysis, chance, sets, truths
from boundkit.refute.models.batch import ModelBatch, Valuations
from boundkit.refute.models.columns import (
    UNEVALUABLE,
    Array,
    Indices,
    Layout,
    Mask,
    ModelShape,
    tight_share,
)
from boundkit.refute.models.symbol_kinds import Roles, ValueRange, first_order_conditions
from boundkit.refute.models.truths import EQUAL, STRICT, WEAK, Gaps, gaps, joined

OPERATIONS = {
    **algebra.OPERATIONS,
    **sets.OPERATIONS,
    **chance.OPERATIONS,
    **analysis.OPERATIONS,
    **truths.OPERATIONS,
}
MOVABLE = ("real", "gram", "weight", "slack")
NUDGE = 1e-6  # of a number's size, for a derivative
LONGEST_STEP = 6.0  # in units of a number's size
PATIENCE = 4  # steps in which no row comes nearer, before all are given up
PROGRESS = 0.7  # a row has come nearer if its distance falls to this share
LEAST_SLOPE = 1e-7  # as a share of a gap; no step is taken to close a flatter one
PULLS = 3  # the first steps, in which chosen inequalities are taken for equations
RESERVE = 3  # steps' worth of work is left to the caller
MAX_COLUMNS = 150
CHILDREN, MUTATIONS = 16, 2  # of each row in a generation; numbers redrawn in each, on average


class Constraint(NamedTuple):
    truth: Node
    may_bind: bool = True  # whether models on its boundary are of interest
    margin: float = 0  # by which a strict inequality must hold, to be more than rounding
    source: Node | None = None  # the hypothesis that it is part of


def surely(truth: Node) -> Node:
    return node("surely", truth) if is_random(truth) else truth


def constraints_of(roles: Roles, *, convex: bool = True) -> list[Constraint]:
    """What is left to meet of the hypotheses, once the draws and definitions have met theirs.

    `convex` makes each smooth function that has a minimiser convex, which is surer to be met.
    """
    found = {}
    for clause in roles.clauses:
        statements = first_order_conditions(clause, roles, convex=convex) or [clause.statement()]
        for truth in map(surely, statements):
            found[truth] = Constraint(truth, not roles.is_bound(clause), 0, roles.sources[clause])
    return list(found.values())


class ModelProblem:
    """Models of one frame, and the truths that they should meet."""

    def __init__(
        self,
        roles: Roles,
        frame: ModelShape,
        constraints: Sequence[Constraint],
        lattice_share: float,
    ) -> None:
        self.roles, self.constraints = roles, list(constraints)
        self.layout = Layout(roles, frame, lattice_share)
        self.has_test_points = any(map(roles.reach.has_test_points, self._ground))

    @property
    def _ground(self) -> list[Node]:
        return [*self.roles.terms, *(constraint.truth for constraint in self.constraints)]

    def drop(self, constraints: Sequence[Constraint]) -> list[Node]:
        """Give up on some constraints, and return the hypotheses that they are from."""
        self.constraints = [c for c in self.constraints if c not in constraints]
        return [c.source or c.truth for c in constraints]

    def batch(self, numbers: Array) -> ModelBatch:
        """The models, with a place in their tables for every ground term."""
        batch = ModelBatch(self.layout, numbers, OPERATIONS)
        if self.roles.quantified or self.has_test_points:
            for term in self._ground:
                for side in term.args if term.op in RELATIONS and not is_random(term) else [term]:
                    evaluated(side, batch.root)
        batch.close()
        for (
            variable
        ) in self.roles.variables:  # so that each has its columns, if only bounds speak of it
            if variable.symbol not in self.roles.definitions.of:
                batch.root(variable)
        return batch

    def gaps(self, batch: ModelBatch) -> tuple[Gaps, Mask]:
        """The gaps of all the constraints, and which of them may bind."""
        parts = []
        for constraint in self.constraints:
            values, kinds = gaps(constraint.truth, batch.root)
            parts.append(Gaps(values - constraint.margin * (kinds == STRICT), kinds))
        may_bind = np.repeat([c.may_bind for c in self.constraints], [len(p.kinds) for p in parts])
        return joined(parts, len(batch.numbers)), may_bind.astype(bool)

    def measure(self, numbers: Array) -> tuple[Array, Gaps]:
        """The rows with all their columns, and their gaps."""
        batch = self.batch(numbers)
        found = self.gaps(batch)[0]
        return batch.numbers, found

    def draws(self, first_seed: int, count: int, keep: int) -> tuple[Array, Mask]:
        """Those of some fresh rows that fail fewest constraints, and which of them fail none."""
        numbers, found = self.measure(
            np.arange(first_seed, first_seed + count, dtype=float)[:, None]
        )
        failures = np.where(found.kinds == EQUAL, found.values != 0, found.values < 0).sum(1)
        failures = np.where(np.isnan(found.least), np.inf, failures)
        order = np.argsort(failures, kind="stable")[:keep]
        order = order[np.isfinite(failures[order])]
        return numbers[order], failures[order] == 0

    def solve(
        self,
        numbers: Array,
        steps: int,
        *,
        frozen: Mask | None = None,
        pulls: bool = False,
        enough: float = 1,
        share: float = 1,
    ) -> tuple[Array, Mask]:
        """The rows, moved, and which of them now meet the constraints.

        `frozen` numbers stay. `pulls` makes some inequalities of some rows tight. It stops once a
        share `enough` of the rows are solved, or before `share` of the work would run out.
        """
        numbers = self.layout.filled(numbers).copy()
        blocks = self.layout.columns()
        columns = np.flatnonzero([block.kind in MOVABLE for block in blocks])[:MAX_COLUMNS]
        if frozen is not None:
            frozen = np.pad(frozen, ((0, 0), (0, len(blocks) - frozen.shape[1])))
            columns = columns[~frozen[:, columns].all(0)]
        solved, previous = np.zeros(len(numbers), bool), numbers.copy()
        until = work_done() + share * work_left()
        pulled = tight_share(numbers[:, 0]) * pulls
        cost, nearest, stalled = 0.0, np.full(len(numbers), np.inf), 0
        active = np.arange(len(numbers))
        for step in range(steps + 1):
            last = step == steps or not len(columns) or until - work_done() < RESERVE * cost
            started = work_done()
            sizes = self._sizes(numbers[active], columns if not last else columns[:0])
            values, kinds, may_bind = self._differences(numbers[active], columns, sizes)
            least = Gaps(values[:, 0], kinds).least
            pull = _pull(numbers[active, 0], pulled[active], kinds, may_bind) & (step < PULLS)
            pull &= np.isfinite(values[:, 0])
            done = (least >= 0) & (last | ~(pull & (values[:, 0] != 0)).any(1))
            solved[active[done]] = True
            cost, distance = work_done() - started, np.nan_to_num(-least, nan=np.inf)
            stalled = 0 if (distance < PROGRESS * nearest[active]).any() else stalled + 1
            nearest[active] = np.minimum(nearest[active], distance)
            settled = solved.mean() >= enough and (step >= PULLS or not pulls)
            if last or done.all() or settled or stalled >= PATIENCE:
                solved[active[least >= 0]] = True
                break
            free = np.ones(sizes.shape, bool) if frozen is None else ~frozen[active][:, columns]
            moves = _step(values, kinds, pull, free, numbers[active, 0], step) * sizes
            lost = np.isnan(least)
            going = ~done & (lost | (abs(moves) > 0).any(1))
            retreat, advance = active[going & lost], active[going & ~lost]
            numbers[retreat] = (numbers[retreat] + 2 * previous[retreat]) / 3
            previous[advance] = numbers[advance]
            place = np.ix_(advance, columns)
            numbers[place] = self._moved(numbers[advance], moves[going & ~lost], columns)
            solved[active[~going & (least >= 0)]] = True
            if not len(active := active[going]):
                break
        return self.layout.filled(numbers), solved

    def bounds(self, columns: Indices, *, of_sequences: bool = False) -> Array:
        """Low, high, and whether each is open. A sequence's may hold for only some of its terms."""
        rows = [ValueRange()]
        for (symbol, _), (_, block) in self.layout.blocks.items():
            applies = of_sequences or not symbol.arguments or block.kind == "slack"
            rows += [block.bounds if applies else ValueRange()] * block.width
        return np.array(rows, float)[columns].T

    def _row_bounds(self, numbers: Array, columns: Indices) -> Array:
        """Two rows in three keep every term of a sequence in its bounds; the others may stray."""
        keeps = (numbers[:, :1] % 3 > 0)[None]
        kept, loose = (self.bounds(columns, of_sequences=flag)[:, None] for flag in (True, False))
        x = numbers[:, columns]
        return np.where(keeps & (kept[0] <= x) & (x <= kept[1]), kept, loose)

    def _sizes(self, numbers: Array, columns: Indices) -> Array:
        """The scale on which each number moves: small near an end that it must not reach."""
        x = numbers[:, columns]
        low, high, open_low, open_high = self._row_bounds(numbers, columns)
        room = np.minimum(
            np.where(open_low, x - low, np.inf), np.where(open_high, high - x, np.inf)
        )
        return np.minimum(abs(x) + 0.5, 2 * room + 1e-9)

    def _moved(self, numbers: Array, moves: Array, columns: Indices) -> Array:
        x = numbers[:, columns]
        low, high, open_low, open_high = self._row_bounds(numbers, columns)
        floor = np.where(open_low, low + (x - low) / 10, low)
        ceiling = np.where(open_high, high - (high - x) / 10, high)
        return np.clip(x + moves, floor, ceiling)

    def mutated(self, numbers: Array, seed: int, generations: int) -> tuple[Array, Mask]:
        """Redraw a few numbers at a time, and keep the rows that come nearest to the constraints.

        This moves what has no derivative: events, indices and members of sets.
        """
        random, kept = np.random.default_rng(seed), len(numbers)
        for generation in range(generations):
            parents = np.repeat(self.layout.filled(numbers), CHILDREN, 0)
            seeds = seed + (generation + 1) * len(parents) + np.arange(len(parents), dtype=float)
            redrawn = random.random(parents.shape) * parents.shape[1] < MUTATIONS
            children = np.where(redrawn, self.layout.filled(seeds[:, None]), parents)
            children, found = self.measure(np.vstack([children, parents[::CHILDREN]]))
            misses = np.where(found.kinds == EQUAL, abs(found.values), -found.values).clip(0)
            distance = np.nan_to_num((misses / (1 + misses)).sum(1), nan=np.inf)
            order = np.lexsort((found.least < 0, distance))[:kept]
            numbers, solved = children[order], found.least[order] >= 0
            if solved.any():
                break
        return numbers, solved

    def _differences(self, numbers: Array, columns: Array, sizes: Array) -> tuple[Array, ...]:
        """The gaps at each row, and then with each of its numbers nudged in turn."""
        count = sizes.shape[1]
        copies = np.repeat(numbers[:, None], count + 1, 1)
        copies[:, np.arange(1, count + 1), columns[:count]] += NUDGE * sizes
        batch = self.batch(copies.reshape(-1, numbers.shape[1]))
        found, may_bind = self.gaps(batch)
        return found.values.reshape(len(numbers), count + 1, -1), found.kinds, may_bind


def _chance(seeds: Array, count: int) -> Array:
    return (np.sin(seeds[:, None] * 12.9898 + np.arange(count) * 78.233) * 43758.5453) % 1


def _pull(seeds: Array, shares: Array, kinds: Array, may_bind: Array) -> Mask:
    chosen: Mask = (_chance(seeds, len(kinds)) < shares[:, None]) & (kinds == WEAK) & may_bind
    return chosen


def _step(values: Array, kinds: Array, pull: Mask, free: Mask, seeds: Array, step: int) -> Array:
    """The shortest move, in units of the numbers' sizes, that meets the linearised constraints.

    A failed inequality is aimed some way past its boundary, and less so at each step, since two
    may leave no room between them.
    """
    here = values[:, 0]
    equal = (kinds == EQUAL) | pull
    wanted = (equal | (here <= 0)) & np.isfinite(here)
    used = wanted.any(0)
    here, equal, wanted, kinds = here[:, used], equal[:, used], wanted[:, used], kinds[used]
    slopes = (values[:, 1:, used] - here[:, None]) / NUDGE
    slopes = np.where(np.isfinite(slopes) & wanted[:, None] & free[:, :, None], slopes, 0)
    spend(450 + slopes.size * (10 + slopes.shape[1]) / 400)
    norms = np.sqrt((slopes**2).sum(1))
    norms = np.where(norms > LEAST_SLOPE * (1 + abs(here)), norms, np.inf)
    beyond = _chance(seeds + 0.5, 1) * (0.5 * 0.25**step if step < 4 else 0)
    aim = np.where(kinds == STRICT, beyond + 0.02 * 0.5**step, beyond)
    aim = np.where(equal | (here == 0), 0, aim)
    distance = np.where(wanted, aim - np.where(wanted, here, 0) / norms, 0)
    slopes = slopes / norms[:, None]
    normal = slopes @ slopes.swapaxes(1, 2) + 1e-7 * np.eye(slopes.shape[1])
    moves = np.linalg.solve(normal, slopes @ distance[:, :, None])[:, :, 0]
    longest = abs(moves).max(1, keepdims=True)
    return np.nan_to_num(moves * np.minimum(1, LONGEST_STEP / np.maximum(longest, 1e-300)))


def evaluated(term: Node, scope: Valuations) -> Array:
    """The term's value in each model; NaN where it has none, or none that can be worked out."""
    try:
        return algebra.in_every_model(term, scope)
    except UNEVALUABLE:
        return np.full(len(scope), np.nan)
