"""Boxes in several variables, subdivided until Taylor models show the sign on each part."""

from __future__ import annotations

from functools import partial

from boundkit.kernel.goals import Goal, defined
from boundkit.kernel.rules import Step
from boundkit.kernel.rules.taylor_models import MAX_VARIABLES, whole_box
from boundkit.kernel.work import MS
from boundkit.prover.boxes.subdivision import CutTree
from boundkit.prover.classify import has_binder
from boundkit.prover.engine import Options, Prover
from boundkit.prover.memo import Memo
from boundkit.prover.samples import sample
from boundkit.prover.strategies.bisect import enclose_briefly

FEWEST_VARIABLES, MOST_VARIABLES = 3, 12
LARGE = 100  # nodes of a term, beyond which other strategies have little chance
BRIEF_WORK = 120 * MS  # for a smaller term, in the first round

_SUBDIVISIONS = Memo[Goal, CutTree]()


def _by_models(prover: Prover, goal: Goal) -> bool:
    kind, term = goal.prop
    premises = [] if kind == "defined" else [goal.to(defined(term))]
    if goal not in (begun := _SUBDIVISIONS.of(prover)):
        begun[goal] = CutTree(goal)
    if not (prover.all(premises) and (moves := begun[goal].finish())):
        return False
    return prover.record(goal, Step("taylor_models", {"moves": moves}), premises)


def taylor_models(prover: Prover, goal: Goal) -> Options:
    """A sign with room to spare, or that a large term is defined, on a box in several variables.

    It leaves that the term is defined. It wins
    `sin(x + y + z + w) < sin(x + y) + sin(z + w) + 0.01 for 0 < x < 1, 0 < y < 1, 0 < z < 1,
    0 < w < 1`.
    """
    kind, term = goal.prop
    if not FEWEST_VARIABLES <= len(term.free) <= MOST_VARIABLES or has_binder(term):
        return
    if len(goal.free) > MAX_VARIABLES or not term.free <= whole_box(goal).keys():
        return
    if kind != "defined" and (kind == "=" or sample(goal).touches(term)):
        return
    attempt = partial(_by_models, prover, goal)
    if term.size > LARGE:
        yield attempt
        yield attempt  # with the work that the first left for other strategies
    elif kind != "defined":
        yield partial(enclose_briefly, prover, goal, 0.5)  # intervals are quicker where they do
        yield partial(prover.attempt, attempt, 1, BRIEF_WORK * 4**prover.effort)
