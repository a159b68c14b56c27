"""The indices at which a recurrence holds, if it is given no range.

Over all integers, a_{n+1} = a_n^2 would say that a_0 is a square. So it holds only where all the
members that it shows exist.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from boundkit.notation.expr import EMPTY, Expr, items, name_of, operation, scripts, walk
from boundkit.notation.meaning.binders import QUANTIFIERS
from boundkit.notation.meaning.patterns import INFINITY, integers
from boundkit.notation.meaning.statements import bound_letters
from boundkit.notation.tree import heads

_ZERO, _ONE = Expr("number", "0"), Expr("number", "1")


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


def recurrent_stems(statement: Expr, index: str) -> dict[str, set[int]]:
    """The sequences that it shows at several shifts of the index, with those shifts."""
    shifts: defaultdict[str, set[int]] = defaultdict(set)
    for member in members(statement):
        if (shift := _shift(member, index)) is not None:
            shifts[heads.stem(member) or ""].add(shift)
    return {stem: found for stem, found in shifts.items() if len(found) > 1}


def sequence_range(
    index: str,
    recurrence: Expr,
    claim: Expr,
    hypotheses: Sequence[Expr],
    declared: Mapping[str, set[Expr]],
) -> Expr:
    """The indices of the one sequence in a recurrence; `EMPTY` if nothing shows where it starts."""
    stems = recurrent_stems(recurrence, index)
    if len(stems) != 1:
        return EMPTY
    (stem,) = stems
    if _may_reach_back(claim, stem):
        return EMPTY
    shown = _first_shown(stem, [claim, *hypotheses])
    if len(declared.get(stem, ())) != 1:
        return integers(shown, INFINITY) if shown else EMPTY
    (extent,) = declared[stem]
    first, last = extent.args
    if shown == _ZERO:  # an x_0 may come before x_1, ..., x_T
        return integers(_ZERO, last)
    return extent if first.text.isdigit() else EMPTY


def recurrence_range(index: str, recurrence: Expr, claim: Expr, extent: Expr) -> Expr:
    """The values of the index at which all members of the recurrence lie in the `extent`."""
    ((stem, shifts),) = recurrent_stems(recurrence, index).items()
    first, last = extent.args
    shown = (e for e in members(claim) if heads.stem(e) == stem)
    # After x_1, ..., x_T, the claim may well go on to x_{T+1}.
    goes_on = any((_shift(e, x) or 0) > 0 for e in shown for x in e.args[1].letters)
    if last != INFINITY and max(shifts) > 0 and not goes_on:
        last = operation("sub", last, Expr("number", str(max(shifts))))
    start = max(int(first.text) - min(shifts), 0)
    return integers(Expr("number", str(start)), last)


def _may_reach_back(claim: Expr, stem: str) -> bool:
    """Whether it may have members before the first: as a_{n-1}, or in a sum from k."""
    subscripts = [e.args[1] for e in members(claim) if heads.stem(e) == stem]
    if any(e.text in ("sub", "neg") for below in subscripts for e in walk(below)):
        return True
    chains = [e.args for e in walk(claim) if e.kind == "chain"]
    started = [map(name_of, sides) for sides in chains if any(e.kind == "number" for e in sides)]
    letters = frozenset().union(*(below.letters for below in subscripts))
    quantified = (e.text.split() for e in walk(claim) if e.kind in QUANTIFIERS)
    return bool((letters & bound_letters(claim).union(*quantified)).difference(*started))


def _first_shown(stem: str, statements: Sequence[Expr]) -> Expr:
    """0 if the statements have a_0, or a_n with n from 0; else 1 if they have a_1; or `EMPTY`."""
    subscripts = {e.args[1] for s in statements for e in members(s) if heads.stem(e) == stem}
    for chain in (e for s in statements for e in walk(s) if e.kind == "chain"):
        sides = [items(side)[0] for side in chain.args[::2] if side]
        if _ZERO in sides and not subscripts.isdisjoint(sides):
            return _ZERO
    return next((number for number in (_ZERO, _ONE) if number in subscripts), EMPTY)
