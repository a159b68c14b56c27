"""A claim as it was read: a chain of relations, under conditions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from boundkit.kernel.terms import Term, substitute

RELATIONS = ("<", "<=", ">", ">=", "=", "!=")
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True)
class Chain:
    """`terms[0] relations[0] terms[1] relations[1] ...`; a single link is a chain too."""

    terms: tuple[Term, ...]
    relations: tuple[str, ...]

    def __post_init__(self) -> None:
        fits = len(self.terms) == len(self.relations) + 1 > 1
        if not fits or not all(map(RELATIONS.__contains__, self.relations)):
            raise ValueError("a chain alternates terms and relations")

    @property
    def links(self) -> tuple[Chain, ...]:
        if len(self.relations) == 1:
            return (self,)
        return tuple(Chain(self.terms[i : i + 2], (r,)) for i, r in enumerate(self.relations))

    @property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(term.free for term in self.terms))

    def substitute(self, values: Mapping[str, Term]) -> Chain:
        return Chain(tuple(substitute(term, values) for term in self.terms), self.relations)

    def __str__(self) -> str:
        rest = (f" {r} {term}" for r, term in zip(self.relations, self.terms[1:], strict=True))
        return f"{self.terms[0]}{''.join(rest)}"


@dataclass(frozen=True)
class Claim:
    """`relation` is defined and holds wherever the conditions do; `integers` name variables."""

    relation: Chain
    conditions: tuple[Chain, ...] = ()
    integers: tuple[str, ...] = ()

    @cached_property
    def variables(self) -> tuple[str, ...]:
        names = [term.free for chain in (self.relation, *self.conditions) for term in chain.terms]
        return tuple(sorted(set(self.integers).union(*names)))

    def __str__(self) -> str:
        conditions = [*map(str, self.conditions), *(f"{name} integer" for name in self.integers)]
        return f"{self.relation} for {', '.join(conditions)}" if conditions else str(self.relation)
