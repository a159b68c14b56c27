"""Terms, goals and steps as plain JSON data. What is read back has exactly the declared type.

Terms are rows of one table, ["num", "3/50"], ["var", "x"] or [op, row, ...], and a row refers
only to earlier ones. Everything else refers to a term by its row.
"""

from __future__ import annotations

import re
from collections.abc import Container
from decimal import Decimal
from fractions import Fraction
from typing import Any, get_args, get_origin

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.errors import require
from boundkit.kernel.goals import KINDS, Goal, Prop, Tends, ordered
from boundkit.kernel.printer import digits_of
from boundkit.kernel.terms import Term, app, num, subterms, var
from boundkit.kernel.work import spend

MAX_ROWS, MAX_DEPTH, MAX_SIZE, MAX_DIGITS = 2_000_000, 600, 5_000_000, 100_000


class Writer:
    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._places: dict[Term, int] = {}

    def write(self, value: Any) -> Any:
        if isinstance(value, Term):
            for term in () if value in self._places else subterms(value, bodies=True):
                if term not in self._places:
                    self._places[term] = len(self.rows)
                    self.rows.append([term.op, *self._contents(term)])
            return self._places[value]
        if isinstance(value, Claim):
            return self.write((value.relation, value.conditions, value.integers))
        if isinstance(value, Chain):
            return self.write((value.terms, value.relations))
        if isinstance(value, dict):
            return {name: self.write(item) for name, item in value.items()}
        if isinstance(value, frozenset):
            return self.write(ordered(value))
        return [*map(self.write, value)] if isinstance(value, tuple | list) else value

    def _contents(self, term: Term) -> list[Any]:
        if term.op == "num":
            return ["/".join(map(digits_of, term.value.as_integer_ratio())).removesuffix("/1")]
        return [term.name] if term.op == "var" else [self._places[a] for a in term.args]


class Reader:
    """Raises Rejected, ValueError or TypeError on data of the wrong shape."""

    def __init__(self, rows: Any) -> None:
        require(isinstance(rows, list) and len(rows) <= MAX_ROWS, "the table of terms is unusable")
        self._terms: list[Term] = []
        for op, *contents in rows:
            spend(15)
            if op == "num":
                term = num(_number(self.read(tuple[str], contents)[0]))
            elif op == "var":
                term = var(self.read(tuple[str], contents)[0])
            else:
                term = app(op, *self.read(tuple[Term, ...], contents))
            require(term.depth <= MAX_DEPTH and term.size <= MAX_SIZE, "a term is too large")
            self._terms.append(term)

    def read(self, kind: Any, data: Any) -> Any:
        origin, parts = get_origin(kind), get_args(kind)
        if kind is Term:
            require(self.read(int, data) in range(len(self._terms)), "a term is not in the table")
            return self._terms[data]
        if kind is Prop:
            prop = Prop(*self.read(tuple[str, Term], data))
            require(prop.kind in KINDS, "there is no such kind of proposition")
            return prop
        if kind is Goal:
            spend(50)
            conditions, conclusion = data
            if len(conclusion) == len(Tends._fields):
                claim = Goal(frozenset(), Tends(*self.read(tuple[Term, ...], conclusion))).tends
                return Goal(self.read(Container[Prop], conditions), claim)
            return Goal(*self.read(tuple[Container[Prop], Prop], data))
        if kind is Chain:
            return Chain(*self.read(tuple[tuple[Term, ...], tuple[str, ...]], data))
        if kind is Claim:
            return Claim(*self.read(tuple[Chain, tuple[Chain, ...], tuple[str, ...]], data))
        if type(None) in parts:
            return None if data is None else self.read(parts[0], data)
        if origin is Container:
            return frozenset(self.read(tuple[Prop, ...], data))
        if origin is dict:
            require(isinstance(data, dict), "a table of names was expected")
            return {self.read(str, name): self.read(parts[1], item) for name, item in data.items()}
        if origin is tuple:
            require(isinstance(data, list), "a list was expected")
            kinds = [parts[0]] * len(data) if parts[-1] is Ellipsis else parts
            return tuple(self.read(k, item) for k, item in zip(kinds, data, strict=True))
        require(type(data) is kind, f"a {kind.__name__} was expected")
        return data


def _number(text: str) -> Fraction:
    fits = len(text) <= MAX_DIGITS and re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text)
    require(fits, "a number is malformed or too long")
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))
