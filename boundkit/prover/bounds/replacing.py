"""A row's bound, put in the place of a part of a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from boundkit.kernel.goals import Goal, Prop, ordered
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import Term, substitute, var
from boundkit.prover.bounds.table import KnownBound
from boundkit.prover.engine import Prover
from boundkit.prover.matching import Instance, match
from boundkit.prover.samples import plausible
from boundkit.prover.tactics import bound, coefficient, exchange


class Replacement(NamedTuple):
    """A row at a part of a goal's term: the bound on that part, and the instance that shows it."""

    part: Term
    value: Term
    row: KnownBound
    instance: Instance

    def is_strict(self, goal: Goal) -> bool:
        """Whether this alone makes the goal's inequality strict."""
        strict = goal.prop.kind == self.row.lemma.prop.kind == ">"
        return strict and coefficient(goal.prop.term, self.part) is not None

    def leaves(self, goal: Goal) -> Goal:
        kind = ">=" if self.is_strict(goal) else goal.prop.kind
        return goal.to(Prop(kind, replaced(goal.prop.term, self.part, self.value)))


def replacements(
    goal: Goal, part: Term, side: int, rows: Iterable[KnownBound]
) -> Iterator[Replacement]:
    """The rows that bound the part on this side, and whose conditions seem to hold."""
    for row in rows:
        if row.side == side and (values := match(row.subject, part)) is not None:
            at = {n: substitute(row.at.get(n, var(n)), values) for n in sorted(row.lemma.free)}
            if all(plausible(goal.to(p.substitute(at))) for p in ordered(row.lemma.conditions)):
                yield Replacement(part, substitute(row.value, values), row, Instance(row.lemma, at))


def left_by(goal: Goal, steps: Iterable[Replacement]) -> Goal:
    for step in steps:
        goal = step.leaves(goal)
    return goal


def by_replacing(prover: Prover, goal: Goal, steps: Sequence[Replacement]) -> bool:
    """Prove what the replacements leave, then each bound, and so the goal."""
    if not steps:
        return prover.prove(goal)
    (part, value, row, instance), strict = steps[0], steps[0].is_strict(goal)
    shown = goal.to(bound(part, row.side, value)._replace(kind=row.lemma.prop.kind))
    return (
        by_replacing(prover, steps[0].leaves(goal), steps[1:])
        and (row.proof is None or prover.knows(row.lemma) or row.proof(prover))
        and prover.instance(shown, *instance)
        and exchange(prover, goal, part, row.side, value, strict=strict)
    )
