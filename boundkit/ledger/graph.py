"""Which steps of a ledger rest on which.

A set of steps is an integer with a bit for each, so that long chains stay cheap.
"""

from __future__ import annotations

import difflib
import graphlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from boundkit.ledger.steps import LedgerStep

MAX_HINTS = 20  # looking for a near name reads every name, so only the first few errors get one
LONG_CYCLE, FIRST_SHOWN, LAST_SHOWN = 12, 6, 2  # steps; of a longer cycle, an error names the ends


def members(steps: int) -> Iterator[int]:
    """The positions of the steps in a set, in order."""
    while steps:
        lowest = steps & -steps
        yield lowest.bit_length() - 1
        steps ^= lowest


class Graph:
    """Steps by position. One with a repeated or unknown name, or on a cycle, becomes an error."""

    def __init__(self, steps: Sequence[LedgerStep]) -> None:
        self.steps = list(steps)
        self.uses: list[list[int]] = [[] for _ in steps]  # directly
        self.beneath = [0] * len(steps)  # directly or not
        self._link(self._positions())
        for i in self._order():
            for j in self.uses[i]:
                self.beneath[i] |= self.beneath[j] | 1 << j

    def _make_error(self, i: int, cause: str) -> None:
        self.steps[i] = replace(self.steps[i], kind="error", text=cause, uses=(), repairs=())
        self.uses[i] = []

    def _positions(self) -> dict[str, int]:
        positions: dict[str, int] = {}
        for i, step in enumerate(self.steps):
            first = positions.setdefault(step.name, i)
            if first != i and step.kind != "error":
                self._make_error(i, f"the name {step.name} is taken, at {self.steps[first].place}")
        return positions

    def _link(self, positions: dict[str, int]) -> None:
        hints = MAX_HINTS
        for i, step in enumerate(self.steps):
            missing = [name for name in (*step.uses, *step.repairs) if name not in positions]
            if not missing:
                self.uses[i] = [positions[name] for name in step.uses]
                continue
            hints -= 1
            others = (name for name in positions if name != step.name)
            near = difflib.get_close_matches(missing[0], others, 1) if hints >= 0 else []
            hint = f"; did you mean {near[0]}?" if near else ""
            self._make_error(i, f"no step is named {' or '.join(missing)}{hint}")

    def _order(self) -> list[int]:
        """Every step, each after those that it uses."""
        while True:
            try:
                return list(graphlib.TopologicalSorter(dict(enumerate(self.uses))).static_order())
            except graphlib.CycleError as error:
                cycle = error.args[1][::-1]
                names = [self.steps[i].name for i in cycle]
                if len(names) > LONG_CYCLE:
                    names = [*names[:FIRST_SHOWN], "...", *names[-LAST_SHOWN:]]
                for i in cycle:
                    self._make_error(i, f"a dependency cycle: {' uses '.join(names)}")
