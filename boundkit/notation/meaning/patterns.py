"""What dots stand for, in `a_1, ..., a_n` and in `a_1 + ... + a_n`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, relation, rewritten, scripts, spanning

INFINITY = Expr("sign", "∞")


@dataclass(frozen=True)
class Progression:
    """The terms `member`, as `index` runs through the integers from `low` to `high`."""

    member: Expr
    index: Expr
    low: Expr
    high: Expr

    @property
    def condition(self) -> Expr:
        return relation(self.index, "∈", integers(self.low, self.high))

    def at(self, value: Expr) -> Expr:
        return rewritten(self.member, lambda e: value if e == self.index else None)


def integers(low: Expr, high: Expr) -> Expr:
    return spanning("range", "", [low, high])


def progression(terms: Sequence[Expr]) -> Progression | None:
    """From the terms that are printed, one of which is the dots. The step must be 1."""
    if terms.count(DOTS) != 1 or terms[0] == DOTS:
        return None
    before, after = terms[: terms.index(DOTS)], terms[terms.index(DOTS) + 1 :]
    if len(before) == 1 and not after:
        return None
    index = Expr("letter", "_k")  # a name that no text can have
    pairs: set[tuple[Expr, Expr]] = set()
    member = _generalised(before[0], (after or before)[-1], index, pairs)
    if len(pairs) != 1:
        return None
    ((low, high),) = pairs
    found = Progression(member, index, low, high if after else INFINITY)
    if len(before) == 1:  # with no second term to show the step, only a subscript may vary
        return found if member == index or _only_in_subscripts(member, index) else None
    steps = [found.at(successor(low, count)) for count in range(len(before))]
    return found if steps == list(before) else None


def successor(expr: Expr, count: int = 1) -> Expr:
    if not count:
        return expr
    if expr.kind == "number" and expr.text.isdigit():
        return Expr("number", str(int(expr.text) + count))
    return spanning("operation", "add", [expr, Expr("number", str(count))])


def _generalised(first: Expr, last: Expr, index: Expr, pairs: set[tuple[Expr, Expr]]) -> Expr:
    if first == last:
        return first
    if first.args and (first.kind, first.text, len(first.args)) == (
        last.kind,
        last.text,
        len(last.args),
    ):
        parts = zip(first.args, last.args, strict=True)
        return first.with_args(*(_generalised(a, b, index, pairs) for a, b in parts))
    pairs.add((first, last))
    return index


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
        while (
            start > 0
            and members[start - 1].kind == "script"
            and members[start - 1].args[0] == family
        ):
            start -= 1
        closed = members[place + 1 :] and scripts(members[place + 1])[0] == family
        end = place + 2 if closed else place + 1
        if start < 0 or (run := progression(members[start:end])) is None:
            return None
        found += [*map(_sequence, members[:start]), (run.member, run.condition)]
        members = members[end:]
    return [*found, *map(_sequence, members)]


def _sequence(member: Expr) -> tuple[Expr, Expr]:
    base, below, above = scripts(member)
    if base.kind != "bracket" or base.text not in ("( )", "\\{ \\}") or below.kind != "chain":
        return member, EMPTY
    if base.args[0].kind != "script":
        return member, EMPTY
    if above and below.args[1].text == "=":
        return base.args[0], relation(below.args[0], "∈", integers(below.args[2], above))
    return base.args[0], below
