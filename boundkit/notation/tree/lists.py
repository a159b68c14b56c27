"""Commas that part statements, and those that only part the members of one statement's list."""

from __future__ import annotations

from collections.abc import Sequence

from boundkit.errors import InputError
from boundkit.notation.expr import (
    DOTS,
    EMPTY,
    Expr,
    is_link,
    items,
    listed,
    name_of,
    scripts,
    spanning,
    unraised,
)

Item = Expr | str  # a formula, or a word or punctuation mark in lower case
_LONGEST_LIST = 200


def is_range(tree: Expr) -> bool:
    """Whether it only gives a letter's range, as x ∈ A, 0 < x < n and k = 1, 2 do."""
    if tree.kind != "chain":
        return False
    sides = [s.args[0] if s.kind == "bracket" and s.text == "| |" else s for s in tree.args[::2]]
    if tree.args[1].text in ("∈", "→"):
        return True
    if tree.args[1].text == "=":
        values = sides[1].kind == "listing" or not sides[1].letters
        return name_of(sides[0]) is not None and values
    lone = [side for side in sides if all(map(name_of, items(side)))]
    limits = [side.letters for side in sides if side not in lone]
    return bool(lone) and all(len(other) <= 1 and other != lone[0].letters for other in limits)


def statements(listing: Expr) -> list[Item]:
    """What a bracket or a script holds, with its lists joined as those of a formula are."""
    parts = listing.args if listing.kind == "listing" else (listing,)
    return grouped([part.text if place % 2 else part for place, part in enumerate(parts) if part])


def grouped(said: Sequence[Item]) -> list[Item]:
    """Join the lists in `a, b > 0`, in `i = 1, ..., n` and in `1 <= i, j <= n`."""
    result: list[Item] = []
    for item in said:
        before = result[-2] if len(result) > 1 and result[-1] == "," else ""
        if isinstance(item, Expr) and isinstance(before, Expr) and (both := _joined(before, item)):
            result[-2:] = [both]
        else:
            result.append(item)
    return result


def untupled(item: Item) -> list[Item]:
    """`(x, y) ∈ A × B` is `x ∈ A, y ∈ B`, and likewise with A^2."""
    if isinstance(item, str) or not is_link(item):
        return [item]
    point, sign, product = item.args
    members = items(point.args[0]) if sign.text == "∈" and point.text == "( )" else ()
    above = scripts(product)[2]
    factors: Sequence[Expr] = ()
    if product.kind == "factors" and all(part.is_sign("×") for part in product.args[1::2]):
        factors = product.args[::2]
    elif above.kind == "number" and above.text == str(len(members)):
        factors = [unraised(product) for _ in members]
    if not 1 < len(members) == len(factors) or not all(name_of(scripts(m)[0]) for m in members):
        return [item]
    first, *later = (item.with_args(m, sign, f) for m, f in zip(members, factors, strict=True))
    return [first, *(part for each in later for part in (",", each))]


def _joined(before: Expr, after: Expr) -> Expr:
    """Two items as one, if the comma between them is that of a list; otherwise `EMPTY`."""
    left = before.args if before.kind == "chain" else (before,)
    right = after.args if after.kind == "chain" else (after,)
    if len(left) == 1:
        fits = len(right) == 1 or not after.spaced
    elif len(right) == 1:
        fits = _ends_in_a_list(left, after)
    else:
        fits = not after.spaced and _share_their_bounds(left, right)
    if not (fits and left[-1] and right[0]):
        return EMPTY
    members = [*items(left[-1]), *items(right[0])]
    if len(members) > _LONGEST_LIST:
        raise InputError(f"a list has more than {_LONGEST_LIST} members")
    parts = [*left[:-1], listed(members), *right[1:]]
    return spanning("chain", "", parts) if len(parts) > 1 else parts[0]


def _ends_in_a_list(chain: Sequence[Expr], member: Expr) -> bool:
    """As `i = 1` does before `2`, and `0 < a` before `b`."""
    first, sign, last = chain[0], chain[-2].text, chain[-1]
    if sign != "=" or not name_of(first):
        return len(chain) == 3 and sign in ("<", "<=") and not first.letters
    has_dots = DOTS in (*items(last), member)
    return has_dots or not last.letters or last.kind in ("letter", "terms", "listing")


def _share_their_bounds(left: Sequence[Expr], right: Sequence[Expr]) -> bool:
    """As `1 <= i` and `j <= n` do."""
    numeric_end = not left[0].letters or not right[-1].letters
    lone = all(name_of(scripts(item)[0]) for item in (*items(left[-1]), *items(right[0])))
    upwards = left[-2].text[0] == right[1].text[0] == "<"
    return numeric_end and lone and upwards and bool(left[-1].letters) and not name_of(left[0])
