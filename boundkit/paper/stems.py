"""The letters of a formula, by their stems: x_1 and x_t have the one stem "x_"."""

from __future__ import annotations

from collections.abc import Collection

from boundkit.notation.expr import DOTS, Expr, name_of, walk
from boundkit.notation.tree import heads


def stems_of(expr: Expr) -> frozenset[str]:
    found: set[str] = set()
    bases: set[int] = set()
    for inner in walk(expr):
        if id(inner) in bases:
            bases.update(map(id, inner.args))
        elif stem := heads.stem(inner):
            if not heads.elementary(inner) and not heads.big_operator(inner):
                found.add(stem)
            if inner.args:
                bases.add(id(inner.args[0]))
    return frozenset(found)


def argument_letters(expr: Expr) -> frozenset[str]:
    """The letters in subscripts, and in the arguments of unknown functions."""
    found: set[str] = set()
    for inner in walk(expr):
        if (
            inner.kind == "call"
            and not heads.elementary(inner.args[0])
            and not heads.operator(*inner.args)
        ):
            found |= inner.args[1].letters
        elif inner.kind == "script" and name_of(inner.args[0]):
            found |= inner.args[1].letters
            found |= inner.args[2].letters if inner.args[2].kind == "bracket" else set()
    return frozenset(found)


def instances_of(expr: Expr) -> dict[str, set[Expr]]:
    """The indices of each sequence, and the arguments of each function."""
    found: dict[str, set[Expr]] = {}
    for inner in walk(expr):
        if inner.kind == "script" and inner.args[1] and (stem := heads.stem(inner)):
            found.setdefault(stem, set()).add(inner.args[1])
        elif inner.kind == "call" and (stem := heads.stem(inner.args[0])):
            if not heads.elementary(inner.args[0]) and not heads.operator(*inner.args):
                found.setdefault(f"{stem}()", set()).add(inner.args[1])
    return found


def members_of(expr: Expr, stems: frozenset[str]) -> frozenset[str]:
    """Those stems, with "c_#2" in the place of "c_" if the tree has c only at numbers."""
    indexed = {stem for stem in stems if stem.endswith("_")}
    if not indexed or DOTS in walk(expr):
        return stems
    found: dict[str, set[str]] = {}
    for inner in walk(expr):
        if inner.kind == "script" and (stem := heads.stem(inner)) in indexed:
            index = inner.args[1]
            found.setdefault(stem, set()).add(f"#{index.text}" if index.kind == "number" else "")
    numbered = {stem: marks for stem, marks in found.items() if "" not in marks}
    names = (stem + mark for stem, marks in numbered.items() for mark in marks)
    return stems.difference(numbered).union(names)


def stem_of(member: str) -> str:
    return member.partition("#")[0]


def overlap(some: Collection[str], others: Collection[str]) -> bool:
    """Whether they share a letter. c_1 and c_2 do not, but each is part of the sequence c."""
    return any(a in others or stem_of(a) in others for a in some) or any(
        stem_of(b) in some for b in others
    )
