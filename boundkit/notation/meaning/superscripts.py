"""Which letters of a text have indices for superscripts, as x has in x^{k+1} = x^k - g^k."""

from __future__ import annotations

from collections.abc import Iterable

from boundkit.notation.expr import (
    Expr,
    name_of,
    scripts,
    walk,
)
from boundkit.notation.tree import heads


def indexed_above(formulas: Iterable[Expr]) -> set[str]:
    """The stems whose superscripts are indices, and no exponents.

    Nobody raises a letter to the power 0. A superscript 1, or a letter on a capital, is weaker
    evidence, and counts only if the stem never stands without a superscript.
    """
    found, plain, lettered = set[str](), set[str](), set[str]()
    for formula in formulas:
        bases = {id(e.args[0]) for e in walk(formula) if e.kind == "script"}
        signs = (e for e in walk(formula) if heads.big_operator(e) == "sum")
        summed = {name for sign in signs for name in heads.bound_letters(scripts(sign)[1])}
        for expr in walk(formula):
            found.update(_shown_to_be_indexed(expr))
            stem = heads.stem(expr) if id(expr) not in bases else None
            if stem is None or heads.is_word(expr) or stem.rstrip("_") in ("e", "R_bb"):
                continue
            above = scripts(expr)[2]
            latin = len(stem.split("_")[0]) == 1
            if not above or heads.label(above) is not None:
                plain.add(stem)
            elif above.kind == "number" and above.text in ("0", "1"):
                if above.text == "0":
                    found.add(stem)
                else:
                    lettered.add(stem)
            elif stem[0].isupper() and stem.endswith("_") and name_of(above) in summed:
                found.add(stem)  # R_j^k under a sum over k
            elif latin and name_of(above) not in (None, "T", "c") and stem[0].isupper():
                lettered.add(stem)
    return found | (lettered - plain)


def _shown_to_be_indexed(expr: Expr) -> set[str]:
    """The stems of a list such as x^1, ..., x^n, or of an update such as x^{k+1} = x^k - g^k."""
    is_list = expr.kind == "listing" and scripts(expr.args[0])[2].text == "1"
    is_equation = expr.kind == "chain" and expr.args[1].text in ("=", ":=")
    stem = heads.stem(expr.args[0]) if is_list or is_equation else None
    if stem is None or stem == "e":
        return set()
    if is_list:
        return {stem} & set(map(heads.stem, expr.args[2::2]))
    step, value = scripts(expr.args[0])[2], expr.args[2]
    if step.kind != "terms" or step.args[0].text not in ("k", "t") or value.kind != "terms":
        return set()
    if not any(scripts(term)[::2] == (expr.args[0].args[0], step.args[0]) for term in value.args):
        return set()
    stems = (heads.stem(e) or "" for e in walk(value) if scripts(e)[2] == step.args[0])
    return {each for each in stems if len(each.split("_")[0]) == 1 and each != "e"}
