"""The assumptions in force at a line of a ledger, and the claims that they join."""

from __future__ import annotations

from dataclasses import replace

from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim


class Assumptions:
    """An assumption holds to the end of its section; one made before any section, throughout."""

    def __init__(self) -> None:
        self._conditions: list[Chain] = []
        self._integers: list[str] = []
        self._preamble: tuple[int, int] | None = None

    def start_section(self) -> None:
        if self._preamble is None:
            self._preamble = len(self._conditions), len(self._integers)
        del self._conditions[self._preamble[0] :]
        del self._integers[self._preamble[1] :]

    def add(self, conditions: tuple[Chain, ...], integers: tuple[str, ...] = ()) -> None:
        for condition in conditions:
            if not condition.free:
                raise InputError(f"the assumption {condition} has no variable, so it joins no step")
        self._conditions += [c for c in dict.fromkeys(conditions) if c not in self._conditions]
        self._integers += [name for name in integers if name not in self._integers]

    def join(self, claim: Claim) -> Claim:
        """Add each assumption that shares a variable with `claim`, or with one that was added."""
        variables, known = set(claim.variables), -1
        while known < len(variables):
            known = len(variables)
            for condition in self._conditions:
                if not variables.isdisjoint(condition.free):
                    variables |= condition.free
        conditions = [c for c in self._conditions if c.free <= variables]
        integers = [name for name in self._integers if name in variables]
        return replace(
            claim,
            conditions=tuple(dict.fromkeys([*claim.conditions, *conditions])),
            integers=tuple(dict.fromkeys([*claim.integers, *integers])),
        )
