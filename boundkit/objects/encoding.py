"""Sorted terms as plain JSON data: rows of one table, each referring only to earlier ones.

A row is ["number", "3/50"], ["symbol", name, sort, [sorts], random, row, ...], [op, sort, row, ...]
for an operation that states its sort, or [op, row, ...]. A sort is [kind, [sizes], [sorts]].
"""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any

from boundkit.kernel.errors import require
from boundkit.kernel.work import spend
from boundkit.objects import nodes, sorts
from boundkit.objects.nodes import STATE_THEIR_SORT, Node, Sequent, Symbol
from boundkit.objects.sorts import REAL, Sort

MAX_ROWS, MAX_SIZE, MAX_DIGITS, MAX_NAME = 200_000, 200_000, 4_000, 2_000
ROW_WORK = 20
# For each kind of sort, how many sizes and how many parts it has.
_SHAPES = {"real": (0, 0), "truth": (0, 0), "point": (0, 0), "vector": (1, 0), "matrix": (2, 0)}
_SHAPES |= {"set": (0, 1), "function": (0, 2)}


def is_about_objects(certificate: Any) -> bool:
    return isinstance(certificate, dict) and "method" in certificate


class NodeWriter:
    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._places: dict[Node, int] = {}

    def write(self, term: Node) -> int:
        """The term's row."""
        if term not in self._places:
            row = [term.op, *self._contents(term), *map(self.write, term.args)]
            self._places[term] = len(self.rows)
            self.rows.append(row)
        return self._places[term]

    def write_sequent(self, sequent: Sequent) -> dict[str, list[int]]:
        return {
            "conclusions": [*map(self.write, sequent.conclusions)],
            "hypotheses": [*map(self.write, sequent.hypotheses)],
        }

    def write_sort(self, sort: Sort) -> list[Any]:
        sizes = [None if size is None else self.write(size) for size in sort.sizes]
        return [sort.kind, sizes, [*map(self.write_sort, sort.parts)]]

    def _contents(self, term: Node) -> list[Any]:
        if term.op == "number":
            return [str(term.value)]
        if term.op == "symbol":
            symbol = term.symbol
            arguments = [*map(self.write_sort, symbol.arguments)]
            return [symbol.name, self.write_sort(symbol.sort), arguments, symbol.random]
        return [self.write_sort(term.sort)] if term.op in STATE_THEIR_SORT else []


class NodeReader:
    """Raises Rejected, ValueError, TypeError or KeyError on data of the wrong shape."""

    def __init__(self, rows: Any) -> None:
        require(isinstance(rows, list) and len(rows) <= MAX_ROWS, "the table of terms is unusable")
        self.nodes: list[Node] = []
        for op, *contents in rows:
            spend(ROW_WORK)
            term = self._row(op, contents)
            require(term.size <= MAX_SIZE, "a term is too large")
            self.nodes.append(term)

    def read(self, row: Any) -> Node:
        require(type(row) is int and 0 <= row < len(self.nodes), "a term is not in the table")
        term: Node = self.nodes[row]
        return term

    def read_all(self, rows: Any) -> tuple[Node, ...]:
        require(isinstance(rows, list), "a list was expected")
        return tuple(map(self.read, rows))

    def read_sequent(self, data: Any) -> Sequent:
        sequent = Sequent(self.read_all(data["conclusions"]), self.read_all(data["hypotheses"]))
        parts = (*sequent.conclusions, *sequent.hypotheses)
        require(sequent.conclusions, "the claim has no conclusion")
        require(all(part.sort == sorts.TRUTH for part in parts), "a claim is made of statements")
        return sequent

    def read_sort(self, data: Any) -> Sort:
        kind, sizes, parts = data
        require(_SHAPES[kind] == (len(sizes), len(parts)), "a sort is malformed")
        stated = tuple(None if size is None else self.read(size) for size in sizes)
        require(all(s is None or s.sort == REAL for s in stated), "a size is a number")
        return Sort(kind, stated, tuple(map(self.read_sort, parts)))

    def _row(self, op: str, contents: list[Any]) -> Node:
        if op == "number":
            (text,) = contents
            fits = len(text) <= MAX_DIGITS and re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text)
            require(fits, "a number is malformed or too long")
            return nodes.number(Fraction(text))
        if op == "symbol":
            name, sort, arguments, random, *args = contents
            usable = type(name) is str and 0 < len(name) <= MAX_NAME and not name.startswith("#")
            require(usable and name.isprintable() and type(random) is bool, "a symbol is malformed")
            takes = tuple(map(self.read_sort, arguments))
            return Symbol(name, self.read_sort(sort), takes, random)(*self.read_all(args))
        if op not in STATE_THEIR_SORT:
            return nodes.node(op, *self.read_all(contents))
        stated, args = self.read_sort(contents[0]), contents[1:]
        if op == "zero":
            return nodes.zero(stated)
        if op == "identity":
            return nodes.identity(stated.sizes[0])
        if op == "everything":
            return nodes.everything(stated.parts[0])
        return nodes.drawn_from(self.read(args[0]), stated.parts[0])
