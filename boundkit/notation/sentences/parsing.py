"""Parsing by a table of rules. Every word of a sentence must be taken by some rule.

| in a pattern | matches |
| --- | --- |
| `at most` | those words |
| `<name>` | any rule of that name, whose value goes to the action |
| `NAME` | the same, with its value left out |
| `vector/s` | "vector" or "vectors" |
| `a | b`, `( a | b )` | either |
| `[ a ]` | that or nothing; a value that is absent is `None` |
| `{ a <name> }` | that any number of times; the values make one list |
| `&( a )`, `!( a )` | nothing, where that comes next, or does not |

Of two ways to read the same words, that with the longer first part wins, and then the earlier rule.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from boundkit.notation.tree.lists import Item

Action = Callable[..., Any]
Test = Callable[[Sequence[Item], int], object]
_TOKEN = re.compile(r"'[()]'|[!&]\(|[][(){}|]|[^][(){}|\s]+")
_ENDING = re.compile(r"(\w+)/(\w+)")
# What a match can start with, besides a given word. `_NO_ITEM` means that it can be empty.
FORMULA, ANY_WORD, _NO_ITEM = "#", "*", ""
_LOOKING = ("!(", "&(")
_CLOSERS = {"(": ")", "!(": ")", "&(": ")", "[": "]", "{": "}"}


@dataclass
class _Pattern:
    kind: str  # "word", "rule", "silent", "run", or the bracket round its alternatives
    text: str = ""
    parts: tuple[_Pattern, ...] = ()
    starts: frozenset[str] | None = None  # see `Grammar.starts`

    @cached_property
    def values(self) -> int:
        """How many values it gives to the action."""
        if self.kind in _LOOKING:
            return 0
        if self.kind in ("rule", "{"):
            return 1
        counts = [part.values for part in self.parts]
        return sum(counts) if self.kind == "run" else max(counts, default=0)


@dataclass
class _Tree:
    """An action, put off until the whole sentence is parsed. So it may raise to refuse it."""

    action: Action
    parts: tuple[Any, ...]

    def value(self) -> Any:
        return self.action(*(p.value() if isinstance(p, _Tree) else p for p in self.parts))


_Ends = dict[int, tuple[Any, ...]]  # the values of the best match that ends at each place


class NoParse(Exception):
    def __init__(self, place: int) -> None:
        self.place = place  # of the first item that no rule could take


@dataclass
class Grammar:
    rules: dict[str, list[tuple[_Pattern, Action]]] = field(default_factory=dict)
    # Each takes one item, a `FORMULA` or `ANY_WORD`, as its value.
    tests: dict[str, tuple[str, Test]] = field(default_factory=dict)
    first: dict[str, frozenset[str]] = field(default_factory=dict)  # the `starts` of each name
    words: set[str] = field(default_factory=set)

    def add(self, name: str, *rows: str | Mapping[str, Action]) -> None:
        """Add rules under a name. A pattern with no action passes on its one value, if it has
        any."""
        for row in rows:
            for pattern, action in ({row: _only} if isinstance(row, str) else row).items():
                tokens = _TOKEN.findall(_ENDING.sub(r"( \1 | \1\2 )", pattern))
                parsed = self._group("(", [")", *reversed(tokens)])
                self.rules.setdefault(name, []).append((parsed, action))

    def _group(self, bracket: str, tokens: list[str]) -> _Pattern:
        runs: list[list[_Pattern]] = [[]]
        while (token := tokens.pop()) != _CLOSERS[bracket]:
            if token == "|":
                runs.append([])
            elif token in _CLOSERS:
                runs[-1].append(self._group(token, tokens))
            elif token[0] == "<":
                runs[-1].append(_Pattern("rule", token[1:-1]))
            elif token.isupper():
                runs[-1].append(_Pattern("silent", token.lower()))
            else:
                runs[-1].append(_Pattern("word", token.strip("'")))
                self.words.add(token.strip("'"))
        parts = tuple(run[0] if len(run) == 1 else _Pattern("run", "", tuple(run)) for run in runs)
        return parts[0] if bracket == "(" and len(parts) == 1 else _Pattern(bracket, "", parts)

    def starts(self, pattern: _Pattern) -> frozenset[str]:
        """The items with which a match can start. Most rules fail there, at no further cost."""
        if pattern.starts is None:
            pattern.starts = self._starts(pattern)
        return pattern.starts

    def _starts(self, pattern: _Pattern) -> frozenset[str]:
        kind, name = pattern.kind, pattern.text
        if kind == "word" or kind in _LOOKING:
            return frozenset([name])
        if name in self.tests:
            return frozenset(self.tests[name][:1])
        if name and name not in self.first:
            self.first[name] = frozenset().union(*(self.starts(p) for p, _ in self.rules[name]))
        if name:
            return self.first[name]
        found = {_NO_ITEM} if kind in ("run", "[", "{") else set()
        for part in pattern.parts:
            if kind != "run":
                found |= self.starts(part)
            elif _NO_ITEM in found:
                found = (found - {_NO_ITEM}) | self.starts(part)
        return frozenset(found)

    def parse(self, name: str, said: Sequence[Item]) -> Any:
        chart = _Chart(self, said)
        if (found := chart.rule(name, 0).get(len(said))) is None:
            raise NoParse(chart.furthest)
        return found[0].value()


def _only(value: Any = None) -> Any:
    return value


def _as_list(*values: Any) -> list[Any]:
    return list(values)


class _Chart:
    """The matches of each rule at each place of one sentence, each worked out once."""

    def __init__(self, grammar: Grammar, said: Sequence[Item]) -> None:
        self.grammar, self.said = grammar, said
        self.words = [*(item if isinstance(item, str) else FORMULA for item in said), "."]
        self.known: dict[tuple[str, int], _Ends] = {}
        self.furthest = 0

    def taken(self, place: int, *values: Item) -> _Ends:
        self.furthest = max(self.furthest, place + 1)
        return {place + 1: values}

    def rule(self, name: str, place: int) -> _Ends:
        if (ends := self.known.get((name, place))) is not None:
            return ends
        ends = {}
        if test := self.grammar.tests.get(name):
            if place < len(self.said) and test[1](self.said, place):
                ends = self.taken(place, self.said[place])
        else:
            for pattern, action in self.grammar.rules[name]:
                for end, values in self.match(pattern, place).items():
                    if end not in ends:
                        ends[end] = (_Tree(action, values),)
        self.known[name, place] = ends
        return ends

    def match(self, pattern: _Pattern, place: int) -> _Ends:
        kind, starts = pattern.kind, pattern.starts or self.grammar.starts(pattern)
        if self.words[place] not in starts and _NO_ITEM not in starts and ANY_WORD not in starts:
            return {}
        if kind == "word":
            return self.taken(place)
        if kind == "rule":
            return self.rule(pattern.text, place)
        if kind == "silent":
            return dict.fromkeys(self.rule(pattern.text, place), ())
        if kind == "run":
            return self.run(pattern.parts, place)
        if kind == "{":
            return self.repeated(pattern.parts, place)
        furthest, ends = self.furthest, self.either(pattern.parts, place)
        if kind in _LOOKING:
            self.furthest = furthest
            return {place: ()} if bool(ends) == (kind == "&(") else {}
        if kind == "[":
            return {place: (None,) * pattern.values} | ends
        return ends

    def either(self, alternatives: Sequence[_Pattern], place: int) -> _Ends:
        ends: _Ends = {}
        for alternative in alternatives:
            if found := self.match(alternative, place):
                absent = (None,) * (max(a.values for a in alternatives) - alternative.values)
                ends = {end: values + absent for end, values in found.items()} | ends
        return ends

    def run(self, parts: Sequence[_Pattern], place: int) -> _Ends:
        ends = self.match(parts[0], place)
        for part in parts[1:]:
            if not ends:
                break
            before, ends = ends, {}
            for start in sorted(before, reverse=True):
                for end, values in self.match(part, start).items():
                    ends.setdefault(end, before[start] + values)
        return ends

    def repeated(self, alternatives: Sequence[_Pattern], place: int) -> _Ends:
        ends: _Ends = {}
        pending: list[tuple[int, tuple[Any, ...]]] = [(place, ())]
        while pending:
            start, values = pending.pop()
            if start not in ends:
                ends[start] = (_Tree(_as_list, values),)
                more = self.either(alternatives, start)
                pending += [(end, values + more[end]) for end in sorted(more)]
        return ends
