"""The indices at which a recurrence holds, if it is given no range.

Over all integers, a_{n+1} = a_n^2 would say that a_0 is a square. So it holds only where all the
members that it shows exist. If nothing shows where they start, any start would do, and 0 is taken.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from boundkit.notation.expr import EMPTY, Expr, items, name_of, operation, scripts, walk
from boundkit.notation.meaning.patterns import INFINITY, integers
from boundkit.notation.meaning.statements import bound_letters, free_indices
from boundkit.notation.tree import heads

_INTEGERS = Expr("accent", "bb", (Expr("letter", "Z"),))


def members(expr: Expr) -> list[Expr]:
    """Its members of sequences, such as a_{n+1}."""
    return [e for e in walk(expr) if scripts(e)[1] and heads.stem(e)]


def is_computed_with(index: str, expr: Expr) -> bool:
    """Whether the letter stands anywhere but in the subscript of a member."""
    in_subscripts = {id(e) for member in members(expr) for e in walk(member.args[1])}
    return any(name_of(e) == index and id(e) not in in_subscripts for e in walk(expr))


def _shift(member: Expr, index: str) -> int | None:
    """The c of a_{n+c}, before or after functions are applied; None for another subscript."""
    below = member.args[1]
    if name_of(below) == index:
        return 0
    if len(below.args) < 2 or name_of(below.args[0]) != index or not below.args[-1].text.isdigit():
        return None
    sign = below.args[1].text if len(below.args) == 3 else below.text
    step = int(below.args[-1].text)
    return {"+": step, "add": step, "-": -step, "sub": -step}.get(sign)


def _shifts(shown: Iterable[Expr], index: str) -> dict[str, set[int]]:
    """The shifts of the index at which each sequence is shown."""
    found: defaultdict[str, set[int]] = defaultdict(set)
    for member in shown:
        if (shift := _shift(member, index)) is not None:
            found[heads.stem(member) or ""].add(shift)
    return found


def recurrent_stems(
    statement: Expr, index: str, others: Sequence[Expr] = ()
) -> dict[str, set[int]]:
    """The sequences that it shows at several shifts of the index, with those shifts.

    Failing such, all of its sequences, if they recur through the other statements, as a and b do
    in a_{n+1} = b_n and b_{n+1} = a_n.
    """
    own = _shifts(members(statement), index)
    if recurrent := {stem: found for stem, found in own.items() if len(found) > 1}:
        return recurrent
    joint = _shifts((e for each in (statement, *others) for e in members(each)), index)
    is_a_step = len(set().union(*own.values())) > 1
    return own if is_a_step and all(len(joint[stem]) > 1 for stem in own) else {}


def recurrence_ranges(
    index: str,
    recurrence: Expr,
    claim: Expr,
    hypotheses: Sequence[Expr],
    declared: Mapping[str, set[Expr]],
) -> tuple[Expr, dict[Expr, int]]:
    """The values of the index at which all of its members exist, and the lower bounds under which
    those of the claim do. The first is `EMPTY` if this is no recurrence, or has no start.
    """
    stems = recurrent_stems(recurrence, index, hypotheses)
    shown = [e for e in members(claim) if heads.stem(e) in stems]
    first, last = _extent(stems, [claim, *hypotheses], declared)
    if not stems or _is_two_sided(shown, [claim, *hypotheses]):
        return EMPTY, {}
    if first is None and is_computed_with(index, recurrence):  # the start matters: see `indices`
        return EMPTY, {}
    lowest = _lowest_shown(shown, [claim, *hypotheses])
    if first is None:
        first = 0 if lowest is None else min(lowest, 1)
    elif lowest is not None:
        first = min(first, lowest)
    shifts = set().union(*stems.values())
    # After x_1, ..., x_T, the claim may well go on to x_{T+1}.
    goes_on = any((_shift(e, x) or 0) > 0 for e in shown for x in e.args[1].letters)
    if last != INFINITY and max(shifts) > 0 and not goes_on:
        last = operation("sub", last, number(max(shifts)))
    start = max(first - min(shifts), min(first, 0))
    return integers(number(start), last), _starts_in_the_claim(claim, shown, first, hypotheses)


def number(value: int) -> Expr:
    return Expr("number", str(value))


def _is_two_sided(shown: Sequence[Expr], statements: Sequence[Expr]) -> bool:
    """Whether the claim has a_{-n}, or a_n for n in ℤ."""
    subscripts = [member.args[1] for member in shown]
    chains = (e.args for s in statements for e in walk(s) if e.kind == "chain")
    whole = {left for left, sign, right, *_ in chains if sign.text == "∈" and right == _INTEGERS}
    return any(
        below.letters and (below.text == "neg" or not whole.isdisjoint(walk(below)))
        for below in subscripts
    )


def _extent(
    stems: Collection[str],
    statements: Sequence[Expr],
    declared: Mapping[str, set[Expr]],
) -> tuple[int | None, Expr]:
    """The first and last indices of the sequences, as far as they are declared or shown."""
    first = _first_shown(stems, statements)
    extents = set().union(*(declared.get(stem, ()) for stem in stems))
    if len(extents) != 1:
        return first, INFINITY
    ((low, last),) = (extent.args for extent in extents)
    if first == 0:  # an x_0 may come before x_1, ..., x_T
        return first, last
    return (int(low.text), last) if low.text.isdigit() else (first, INFINITY)


def _first_shown(stems: Collection[str], statements: Sequence[Expr]) -> int | None:
    """0 if the statements have a_0, or a_n with n from 0; else 1 if they have a_1."""
    subscripts = {e.args[1] for s in statements for e in members(s) if heads.stem(e) in stems}
    for chain in (e for s in statements for e in walk(s) if e.kind == "chain"):
        sides = [items(side)[0] for side in chain.args[::2] if side]
        if number(0) in sides and not subscripts.isdisjoint(sides):
            return 0
    return next((first for first in (0, 1) if number(first) in subscripts), None)


def _lowest_shown(shown: Sequence[Expr], statements: Sequence[Expr]) -> int | None:
    """The least index that the claim's members are known to take: 0 for a_{n-1} with n >= 1."""
    taken = [value for e in shown if (value := _value(e.args[1])) is not None]
    for index, low in _lower_ends(statements):
        if (value := _value(low)) is not None:
            shifts = set().union(*_shifts(shown, index).values())
            taken += (value + shift for shift in shifts)
    return min(taken, default=None)


def _value(expr: Expr) -> int | None:
    """Of an integer that is written out."""
    if expr.text == "neg" and expr.args[0].text.isdigit():
        return -int(expr.args[0].text)
    return int(expr.text) if expr.text.isdigit() else None


def _lower_ends(statements: Sequence[Expr]) -> Iterator[tuple[str, Expr]]:
    """Each letter with the term at which it starts: of k = m, k >= m, m <= k and k ∈ m..n."""
    for chain in (e for s in statements for e in walk(s) if e.kind == "chain"):
        left, sign, right = chain.args[:3]
        if sign.text in ("<", "<="):
            left, right = right, left
        elif sign.text == "∈" and right.kind == "range":
            right = right.args[0]
        elif sign.text not in ("=", ">", ">="):
            continue
        if sign.text in ("<", ">") and (value := _value(right)) is not None and value >= -1:
            right = number(value + 1)
        if right and (name := name_of(left)):
            yield name, items(right)[0]


def _starts_in_the_claim(
    claim: Expr, shown: Sequence[Expr], first: int, hypotheses: Sequence[Expr]
) -> dict[Expr, int]:
    """The least value of each index that was given none, of the m of a sum from m, and of a
    subscript such as n - k."""
    starts = {}
    for index in frozenset().union(*(e.args[1].letters for e in shown)):
        shifts = set().union(*_shifts(shown, index).values())
        starts[index] = first - min(shifts | {0})
    for index, low in _lower_ends([claim]):
        if index in starts and (name := name_of(low)):
            starts[name] = max(starts[index], starts.get(name, first))
    free = (claim.letters - bound_letters(claim)).union(free_indices(claim))
    started = {index for index, low in _lower_ends(hypotheses) if not low.letters}
    found = {Expr("letter", name): starts[name] for name in sorted(starts.keys() & free - started)}
    for member in shown:
        below = member.args[1]
        is_a_shift = any(_shift(member, index) is not None for index in below.letters)
        if below.text == "sub" and not is_a_shift and below.letters <= free:
            found[below] = first
    return found
