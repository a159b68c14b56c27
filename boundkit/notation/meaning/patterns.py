"""What dots stand for, in `a_1, ..., a_n` and in `a_1 + ... + a_n`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    items,
    name_of,
    relation,
    rewritten,
    scripts,
    spanning,
)
from boundkit.notation.sizes import MAX_DIGITS

INFINITY = Expr("sign", "∞")
_LAST_OF_A_DESCENT = 2  # a list that ends at such a number or below it, as n, ..., 1 does, descends
_ZERO, _ONE = Expr("number", "0"), Expr("number", "1")


@dataclass(frozen=True)
class Progression:
    """The terms `member`, as `index` runs through the integers from `low` to `high`."""

    member: Expr
    index: Expr
    low: Expr
    high: Expr
    descends: bool = False  # they are printed from the last to the first

    @property
    def condition(self) -> Expr:
        return relation(self.index, "∈", integers(self.low, self.high))

    def at(self, value: Expr) -> Expr:
        return rewritten(self.member, lambda e: value if e == self.index else None)


def integers(low: Expr, high: Expr) -> Expr:
    return spanning("range", "", [low, high])


def progression(terms: Sequence[Expr]) -> Progression | None:
    """What a list of terms with dots among them stands for, if its step is 1 or -1; or None."""
    if terms.count(DOTS) != 1 or terms[0] == DOTS:
        return None
    before, after = terms[: terms.index(DOTS)], terms[terms.index(DOTS) + 1 :]
    if len(before) == 1 and not after:
        return None
    index = Expr("letter", "_k")  # a name that no text can have
    leading, trailing = (before, after) if after else (before[:-1], before[-1:])
    pairs: list[tuple[Expr, Expr]] = []
    member = _generalised(leading[-1], trailing[0], index, pairs)
    if not member or not pairs:
        return None
    (first, last), steps = pairs[0], [1, -1]
    if not after:
        steps = [1] if successor(first) == last else []
    elif len(terms) == 3:  # with no second term to show the step, only a subscript may vary
        if member != index and not _only_in_subscripts(member, index):
            return None
        steps = _direction(first, last)
    for step in steps:
        values = [successor(first, step * n) for n in range(1 - len(leading), 1)]
        values += [successor(last, step * n) for n in range(len(trailing))]
        low, high = (values[0], values[-1] if after else INFINITY)[::step]
        found = Progression(member, index, low, high, descends=step < 0)
        if [_plain(found.at(value)) for value in values] == [*map(_plain, (*before, *after))]:
            return found
    return None


def _direction(first: Expr, last: Expr) -> list[int]:
    """The step: -1 from n to 1, from 5 to 2, and from t to t - k. From k to 9 it is not clear."""
    (start, shift), (end, offset) = _offset(first), _offset(last)
    if start == end:
        return [-1 if offset < shift else 1]
    if (end.text == "sub" and end.args[0] == start) or (start.text == "add" and end in start.args):
        return [-1]
    if not end and start.text != "neg":
        return [-1] if offset <= _LAST_OF_A_DESCENT else []
    return [1]


def _offset(expr: Expr) -> tuple[Expr, int]:
    """The n and the -1 of n - 1. A number has an `EMPTY` first part."""
    if expr.kind == "number" and expr.text.isdigit() and len(expr.text) < MAX_DIGITS:
        return EMPTY, int(expr.text)
    if expr.kind == "bracket" and expr.text == "( )" and all(_offset(expr.args[0])):
        return _offset(expr.args[0])
    if expr.kind == "operation" and expr.text in ("add", "sub"):
        rest, count = _offset(expr.args[1])
        if not rest and expr.args[1]:
            base, more = _offset(expr.args[0])
            return base, more + (count if expr.text == "add" else -count)
    return expr, 0


def successor(expr: Expr, count: int = 1) -> Expr:
    """expr + count, with the numbers added up."""
    base, offset = _offset(expr)
    total = offset + count
    size = Expr("number", str(abs(total)))
    if not base:
        return size if total >= 0 else spanning("operation", "neg", [size])
    return spanning("operation", "add" if total > 0 else "sub", [base, size]) if total else base


def _plain(expr: Expr) -> Expr:
    """The term as it is written at the start of a list: 1 for 1/1 and for x^0, and x for x^1."""
    if not expr.args:
        return expr
    expr = expr.with_args(*map(_plain, expr.args))
    base, below, above = scripts(expr)
    if above in (_ZERO, _ONE) and not below:
        return base if above == _ONE else _ONE
    if base == _ONE and not below:
        return _ONE
    if (expr.kind == "frac" or expr.text == "div") and expr.args[1] == _ONE:
        return expr.args[0]
    return successor(expr, 0)


def _generalised(first: Expr, last: Expr, index: Expr, pairs: list[tuple[Expr, Expr]]) -> Expr:
    """The term in `index` of which both are instances; `EMPTY` unless all differences move in step.

    Each pair of parts that differ is added to `pairs`.
    """
    if first == last or not (first and last):
        return first if first == last else EMPTY
    if last.kind == "script" and last.args[:2] == (first, EMPTY):
        first = last.with_args(first, EMPTY, _ONE)
    (start, shift), (end, offset) = _offset(first), _offset(last)
    is_index = bool(start == end or not (start and end) or name_of(start) or name_of(end))
    is_index = is_index and not first.kind == last.kind == "bracket"
    alike = (first.kind, first.text, len(first.args)) == (last.kind, last.text, len(last.args))
    if first.args and alike and not (is_index and (shift or offset)):
        both = list(zip(first.args, last.args, strict=True))
        parts = [_generalised(a, b, index, pairs) for a, b in both]
        failed = any((a or b) and not part for part, (a, b) in zip(parts, both, strict=True))
        return EMPTY if failed else first.with_args(*parts)
    pairs.append((successor(first, 0), successor(last, 0)))
    gap = shift - _offset(pairs[0][0])[1]
    in_step = tuple(successor(end, gap) for end in pairs[0]) == pairs[-1]
    return successor(index, gap) if in_step else EMPTY


def _only_in_subscripts(expr: Expr, index: Expr) -> bool:
    if expr.kind == "script":
        base, _, above = expr.args
        in_brackets = above.kind == "bracket"
        return _only_in_subscripts(base, index) and (
            in_brackets or _only_in_subscripts(above, index)
        )
    return expr != index and all(_only_in_subscripts(arg, index) for arg in expr.args)


def subjects(side: Expr) -> list[tuple[Expr, Expr]] | None:
    """Each thing that a list names, with the range of its index if it stands for many.

    `a_1, ..., a_n, b` gives a_k for k from 1 to n, and b; so does `(a_k)_{k=1}^n, b`.
    """
    members, found = list(items(side)), list[tuple[Expr, Expr]]()
    while DOTS in members:
        place = members.index(DOTS)
        family = scripts(members[place - 1])[0] if place else EMPTY
        start = place - 1
        while start > 0 and _is_member(members[start - 1], family):
            start -= 1
        closed = members[place + 1 :] and scripts(members[place + 1])[0] == family
        end = place + 2 if closed else place + 1
        if start < 0 or (run := progression(members[start:end])) is None:
            return None
        found += [*map(_sequence, members[:start]), (run.member, run.condition)]
        members = members[end:]
    return [*found, *map(_sequence, members)]


def _is_member(expr: Expr, family: Expr) -> bool:
    return expr.kind == "script" and expr.args[0] == family


def _sequence(member: Expr) -> tuple[Expr, Expr]:
    """The a_k of (a_k)_{k=1}^n, with the range of k. Anything else has no range."""
    base, below, above = scripts(member)
    if base.kind != "bracket" or base.text not in ("( )", "\\{ \\}") or below.kind != "chain":
        return member, EMPTY
    if base.args[0].kind != "script":
        return member, EMPTY
    if above and below.args[1].text == "=":
        return base.args[0], relation(below.args[0], "∈", integers(below.args[2], above))
    return base.args[0], below
