"""Terms, goals and steps as plain JSON data. What is read back has exactly the declared type.

Terms are rows of one table, ["num", "3/50"], ["var", "x"] or [op, row, ...], and a row refers
only to earlier ones. Everything else refers to a term by its row.
"""

from __future__ import annotations

import re
from collections.abc import Container
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, get_args, get_origin

from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import KINDS, Goal, Prop, Tends, ordered
from boundkit.kernel.printer import digits_of
from boundkit.kernel.terms import Term, app, num, var
from boundkit.kernel.work import spend

MAX_ROWS, MAX_DEPTH, MAX_SIZE, MAX_DIGITS = 2_000_000, 600, 5_000_000, 100_000
_PLAIN = (str, int, bool, list)
_TEXTS = tuple[str, ...]
_CLAIM = tuple[Chain, tuple[Chain, ...], _TEXTS]


class Writer:
    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._places: dict[Term, int] = {}

    def write(self, value: Any) -> Any:
        if type(value) is str:
            return value
        if isinstance(value, Term):
            return self._places[value] if value in self._places else self._add(value)
        if isinstance(value, (tuple, list)):
            return [*map(self.write, value)]
        if isinstance(value, Claim):
            return self.write((value.relation, value.conditions, value.integers))
        if isinstance(value, Chain):
            return self.write((value.terms, value.relations))
        if isinstance(value, dict):
            return {name: self.write(item) for name, item in value.items()}
        if isinstance(value, frozenset):
            return self.write(ordered(value))
        return value

    def _add(self, term: Term) -> int:
        """Give the term a row, after those of its arguments."""
        places, todo = self._places, [term]
        while todo:
            last = todo[-1]
            if missing := [a for a in reversed(last.args) if a not in places]:
                todo += missing
            elif todo.pop() not in places:
                places[last] = len(self.rows)
                self.rows.append([last.op, *self._contents(last)])
        return places[term]

    def _contents(self, term: Term) -> list[Any]:
        if term.op == "num":
            return [_text(term)]
        return [term.name] if term.op == "var" else [self._places[a] for a in term.args]


class Reader:
    """Raises Rejected, ValueError or TypeError on data of the wrong shape."""

    def __init__(self, rows: Any) -> None:
        require(isinstance(rows, list) and len(rows) <= MAX_ROWS, "the table of terms is unusable")
        self._terms: list[Term] = []
        for op, *contents in rows:
            spend(5)
            if op == "num":
                term = _number(_only_text(contents))
            elif op == "var":
                term = var(_only_text(contents))
            else:
                term = app(op, *map(self._term, contents))
            require(term.depth <= MAX_DEPTH and term.size <= MAX_SIZE, "a term is too large")
            self._terms.append(term)

    def read(self, kind: Any, data: Any) -> Any:
        if kind is Term:
            return self._term(data)
        if kind is Prop:
            return self._prop(data)
        if kind in _PLAIN and type(data) is kind:
            return data
        if kind is Goal:
            return self._goal(data)
        if kind is Chain:
            terms, relations = _list(data)
            return Chain(tuple(map(self._term, _list(terms))), self.read(_TEXTS, relations))
        if kind is Claim:
            return Claim(*self.read(_CLAIM, data))
        origin, parts = _origin_and_parts(kind)
        if type(None) in parts:
            return None if data is None else self.read(parts[0], data)
        if origin is Container:
            return frozenset(map(self._prop, _list(data)))
        if origin is dict:
            require(isinstance(data, dict), "a table of names was expected")
            return {self.read(str, name): self.read(parts[1], item) for name, item in data.items()}
        if origin is tuple and parts[-1] is Ellipsis:
            return tuple([self.read(parts[0], item) for item in _list(data)])
        if origin is tuple:
            return tuple([self.read(*pair) for pair in zip(parts, _list(data), strict=True)])
        raise Rejected(f"a {kind.__name__} was expected")

    def _term(self, row: Any) -> Term:
        if type(row) is not int or not 0 <= row < len(self._terms):
            raise Rejected("a term is not in the table")
        return self._terms[row]

    def _prop(self, data: Any) -> Prop:
        kind, row = _list(data)
        require(type(kind) is str and kind in KINDS, "there is no such kind of proposition")
        return Prop(kind, self._term(row))

    def _goal(self, data: Any) -> Goal:
        spend(20)
        conditions, conclusion = _list(data)
        given = frozenset(map(self._prop, _list(conditions)))
        if len(_list(conclusion)) == len(Tends._fields):
            return Goal(given, Goal(given, Tends(*map(self._term, conclusion))).tends)
        return Goal(given, self._prop(conclusion))


@cache
def _origin_and_parts(kind: Any) -> tuple[Any, tuple[Any, ...]]:
    """What a type is made of: `tuple` and `(str, ...)` for `tuple[str, ...]`."""
    return get_origin(kind), get_args(kind)


def _list(data: Any) -> list[Any]:
    if not isinstance(data, list):
        raise Rejected("a list was expected")
    return data


def _only_text(contents: list[Any]) -> str:
    (text,) = contents
    if type(text) is not str:
        raise Rejected("a str was expected")
    return text


@lru_cache(maxsize=2_000)
def _text(number: Term) -> str:
    return "/".join(map(digits_of, number.value.as_integer_ratio())).removesuffix("/1")


@lru_cache(maxsize=2_000)
def _number(text: str) -> Term:
    fits = len(text) <= MAX_DIGITS and re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text)
    require(fits, "a number is malformed or too long")
    return num(Fraction(*(int(Decimal(part)) for part in text.split("/"))))
