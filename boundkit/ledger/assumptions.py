"""The assumptions in force at a line of a ledger, and the claims that they join."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from boundkit.api.reading import real_letters, with_scalars
from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.notation import Conditions
from boundkit.objects.nodes import Sequent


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

    def _linked(self, names: Iterable[str]) -> Conditions:
        """Each assumption that shares a variable with these, or with one that was added."""
        variables, known = set(names), -1
        while known < len(variables):
            known = len(variables)
            for condition in self._conditions:
                if not variables.isdisjoint(condition.free):
                    variables |= condition.free
        conditions = tuple(c for c in self._conditions if c.free <= variables)
        return Conditions(conditions, tuple(name for name in self._integers if name in variables))

    def join(self, claim: Claim) -> Claim:
        conditions, integers = self._linked(claim.variables)
        return replace(
            claim,
            conditions=tuple(dict.fromkeys([*claim.conditions, *conditions])),
            integers=tuple(dict.fromkeys([*claim.integers, *integers])),
        )

    def join_objects(self, claim: Sequent) -> Sequent:
        """Assumptions are about real numbers, so a vector of the same name is another letter."""
        letters = real_letters(claim)
        others = {symbol.name for symbol in claim.free} - letters.keys()
        conditions, integers = self._linked(letters)
        kept = tuple(c for c in conditions if others.isdisjoint(c.free))
        whole = tuple(name for name in integers if name not in others)
        return with_scalars(claim, Conditions(kept, whole), {})
