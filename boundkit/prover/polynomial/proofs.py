"""Refutations of a list of rows, and the steps of the kernel that they stand for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from boundkit.kernel.field import Polynomial
from boundkit.kernel.goals import Goal, Prop, negation
from boundkit.kernel.rules import Step
from boundkit.kernel.rules.consequences import Consequences
from boundkit.kernel.work import spend
from boundkit.prover.engine import Signs
from boundkit.prover.polynomial.signed_rows import Row, Summand, ancestors, renumbered, variables_of
from boundkit.prover.polynomial.system import System


@dataclass(frozen=True)
class Leaf:
    """One step: `products` with its identity, or `roots` or `bernstein` with their constraints."""

    rule: str
    identity: Sequence[Summand] = ()
    constraints: Sequence[tuple[Row, Polynomial]] = ()
    coordinates: Sequence[Row] = ()
    free: Sequence[Polynomial] = ()
    moves: Sequence[str] = ()

    @cached_property
    def rows(self) -> list[Row]:
        summed = [row for part in self.identity for row in part.rows]
        return ancestors([*summed, *self.coordinates, *(row for row, _ in self.constraints)])

    @cached_property
    def facts(self) -> frozenset[Prop]:
        return frozenset(row.source for row in self.rows if isinstance(row.source, Prop))


@dataclass(frozen=True)
class Cases:
    """A refutation where a sign holds, and one where it fails."""

    prop: Prop
    holds: Refutation
    fails: Refutation

    @cached_property
    def facts(self) -> frozenset[Prop]:
        return self.holds.facts | self.fails.facts


Refutation = Leaf | Cases


def _arguments(system: System, leaf: Leaf) -> dict[str, Any]:
    """Those of the leaf's rule, with only the facts and variables that it uses."""
    facts = [row for row in leaf.rows if isinstance(row.source, Prop)]
    derived = [row for row in leaf.rows if not isinstance(row.source, Prop)]
    numbers = {row: number for number, row in enumerate([*facts, *derived])}
    lines = [row.source for row in derived if not isinstance(row.source, Prop)]
    if leaf.rule == "products":
        lines.append(leaf.identity)
    factors = [part.factor for line in lines for part in line if part.factor is not None]
    used = sorted(frozenset().union(*map(variables_of, [*factors, *leaf.free])))
    places = {old: new for new, old in enumerate(used)}

    def text(p: Polynomial | None) -> str:
        if p is None:
            return "1"
        spend(5 + 2 * len(p))
        return str(renumbered(p, len(used), places))

    def numbered(rows: Sequence[Row]) -> tuple[int, ...]:
        return tuple(numbers[row] for row in rows)

    arguments: dict[str, Any] = {
        "variables": tuple(system.variables[i] for i in used),
        "facts": tuple(row.source for row in facts),
        "lines": tuple(
            tuple((numbered(part.rows), str(part.weight), text(part.factor)) for part in line)
            for line in lines
        ),
        "laws": system.laws,
    }
    if leaf.rule != "products":
        arguments["constraints"] = tuple((numbers[row], str(p)) for row, p in leaf.constraints)
    if leaf.rule == "roots":
        arguments["coordinate"] = text(leaf.free[0])
    if leaf.rule == "bernstein":
        arguments["coordinates"] = numbered(leaf.coordinates)
        arguments["free"] = tuple(map(text, leaf.free))
        arguments["moves"] = tuple(leaf.moves)
    return arguments


def establish(system: System, goal: Goal, refutation: Refutation) -> bool:
    """Prove the system's goal, under the cases so far, by the steps of a refutation."""
    prover = system.prover
    if prover.knows(goal):
        return True
    if isinstance(refutation, Cases):
        prop = refutation.prop
        return (
            establish(system, goal.given(prop), refutation.holds)
            and establish(system, goal.given(negation(prop)), refutation.fails)
            and prover.split(goal, prop)
        )
    arguments = _arguments(system, refutation)
    for fact in arguments["facts"]:
        if fact in system.routes and not system.routes[fact](goal.to(fact)):
            return False
    signs = Signs(prover, goal, search=False)
    if refutation.rule == "products":
        return prover.by(goal, refutation.rule, signs=signs, **arguments)
    # The search has used the kernel's own cones or roots, and the replay will use them again.
    shared = {name: arguments[name] for name in ("variables", "facts", "lines", "laws")}
    premises = Consequences(goal, signs=signs, **shared).premises
    step = Step(refutation.rule, arguments | {"signs": tuple(signs.used)})
    return prover.all(premises) and prover.record(goal, step, premises)
