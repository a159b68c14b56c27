"""A letter with its scripts, taken apart into a name, indices and an exponent."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from boundkit.notation.expr import EMPTY, Expr, items, name_of, scripts, walk
from boundkit.notation.tree import heads

_KEY_ENDINGS = {0: "", 1: "_"}  # by the number of indices
_FONTS = ("bold", "vec", "cal", "bb", "sf", "tt", "rm")


class Letter(NamedTuple):
    name: str  # with accents and tags, as in x_hat or lambda_max
    below: tuple[Expr, ...]  # indices
    above: tuple[Expr, ...]
    power: Expr  # or a transpose's mark; `EMPTY` if there is none

    @property
    def key(self) -> str:
        """What its sort is known by. The members of a sequence share one: "x_".

        Those with more indices have another, since x_{ij} may be an entry of the vector x_i.
        """
        return self.name + _KEY_ENDINGS.get(len(self.indices), "__")

    @property
    def indices(self) -> tuple[Expr, ...]:
        return self.below + self.above


def letter(expr: Expr, indexed_above: Collection[str] = ()) -> Letter | None:
    """The letter that a tree is, or None.

    `indexed_above` has the stems whose superscripts are indices, as in X_i^k beside X_i^0.
    """
    if expr.kind == "letter" and expr.text.isalpha():  # by far the commonest case
        return Letter(expr.text, (), (), EMPTY)
    if (stem := heads.stem(expr)) is None:
        return None
    _, below, above = scripts(expr)
    name = re.sub(r"\W", "", stem).rstrip("_") or "symbol"
    lower = _indices(below) if heads.label(below) is None else ()
    if below.text == "( )" and _is_index(below.args[0]):  # X_{(1)} is the least of the X_i
        name += "_sub"
        lower = _indices(below.args[0])
    if below.text == "neg" and below.args[0].text in ("i", "j"):  # s_{-i} is all but s_i
        name += "_without"
        lower = below.args
    if not above or heads.label(above) is not None:
        return Letter(name, lower, (), EMPTY)
    if above.kind == "bracket" and above.text == "( )" and _is_index(above.args[0]):
        return Letter(f"{name}_sup", lower, _indices(above.args[0]), EMPTY)
    if _is_of_a_tensor(above) or (stem in indexed_above and not _is_exponent(above)):
        return Letter(f"{name}_sup", lower, _indices(above), EMPTY)
    return Letter(name, lower, (), above)


def _is_of_a_tensor(above: Expr) -> bool:
    """Whether a superscript has several indices, as in x^{i,j}, g^{00} and g^{μν}."""
    if above.kind == "number":
        return re.fullmatch(r"0\d+", above.text) is not None
    return above.kind == "listing" or (above.text == "mul" and above.letters == {"mu", "nu"})


def _is_exponent(above: Expr) -> bool:
    return heads.is_transpose_mark(above) or above.text in ("neg", "T") or above.kind == "frac"


def _is_index(expr: Expr) -> bool:
    """Whether x^{(...)} is a member of a sequence, and no power with needless brackets."""
    return all(e.kind not in ("frac", "call") and e.text != "div" for e in walk(expr))


def _indices(script: Expr) -> tuple[Expr, ...]:
    """The i and j of a_{ij} and of a_{i,j}."""
    found: list[Expr] = []
    for item in items(script):
        pending, parts = [item], []
        while pending:
            part = pending.pop()
            if part.kind == "operation" and part.text == "mul":
                pending += reversed(part.args)
            else:
                parts.append(part)
        are_plain = all(name_of(part) or part.kind == "number" for part in parts)
        side_by_side = are_plain and name_of(parts[0])  # but 2n is one index
        found += parts if side_by_side else [item]
    return tuple(found)


def is_capital(name: str) -> bool:
    return name[:1].isupper()


def is_bold(name: str) -> bool:
    return any(mark in name.split("_")[1:] for mark in ("bold", "vec"))


def relatives(key: str) -> list[str]:
    """The keys from which this one takes its sort if it has none: x and x_ for x_star."""
    call = "()" if key.endswith("()") else ""
    root, *marks = key.removesuffix("()").rstrip("_").split("_")
    font = "".join(f"_{mark}" for mark in marks if mark in _FONTS)
    plain = root + font
    return [k for k in (f"{plain}{call}", f"{plain}_{call}", f"{plain}_sup_{call}") if k != key]
