"""A case that is the mirror image of one that is proved already."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from boundkit.kernel.goals import Goal, Prop, ordered
from boundkit.kernel.terms import ZERO, Term, substitute, var
from boundkit.prover.engine import Options, Prover
from boundkit.prover.samples import sample
from boundkit.prover.solve import plain_bound

RECENT = 2  # proofs of the same conclusion that are looked at


def _reflections(case: Prop) -> Iterator[dict[str, Term]]:
    """Changes of variable that turn a case such as x >= c or x >= y into the opposite one."""
    if case.kind not in (">", ">=") or not case.term.free:
        return
    x = var(min(case.term.free))
    if (bound := plain_bound(case.term, x)) is None:
        return
    _, end = bound
    if end.op == "var":
        yield {x.name: end, end.name: x}
        yield {x.name: 1 - x, end.name: 1 - end}  # for two probabilities
    elif not end.free:
        yield {x.name: -x if end is ZERO else 2 * end - x}


def _reflected(prover: Prover, goal: Goal, proved: Goal, values: dict[str, Term]) -> bool:
    for prop in ordered(proved.conditions & goal.conditions):
        image = goal.to(prop.substitute(values))
        if not prover.knows(image):
            prover.via(image, prop.term)  # the condition may be symmetric too
    return prover.instance(goal, proved, values)


def mirror_image(prover: Prover, goal: Goal) -> Options:
    """A symmetric conclusion that is proved on the other side of a cut. It leaves nothing.

    It wins `sin(x)/x >= 1 - x^2/6 for x != 0`.
    """
    term = goal.prop.term
    for proved in prover.proofs_of.get(goal.conclusion, [])[: -RECENT - 1 : -1]:
        for case in ordered(proved.conditions - goal.conditions):
            for values in _reflections(case):
                is_opposite = prover.knows(goal.to(case.substitute(values)))
                if is_opposite and sample(goal).vanishes(term - substitute(term, values)):
                    yield partial(_reflected, prover, goal, proved, values)
                    return
