"""The subject of a formula, and the statements that a quality such as "positive" makes of it."""

from __future__ import annotations

from boundkit.notation.expr import DOTS, EMPTY, Expr, items, relation, scripts, spanning
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.tree import heads
from boundkit.notation.tree.rows import Item

_ZERO = Expr("number", "0")
_SIGNS = (">", ">=", "<", "<=", "!=")
_NAMING = ("∈", ":", "⊆", "<", "<=", ">", ">=", "=", ":=", "⪰", "≻")
OF_SEVERAL = ("independent", "iid", "perpendicular", "uncorrelated", "pairwise", "disjoint")
OF_FUNCTIONS = (
    "convex",
    "concave",
    "differentiable",
    "increasing",
    "decreasing",
    "function",
    "smooth",
    "lipschitz",
    "strongly_convex",
)
SORT_NOUNS = ("set", "real", "function", "random", "vector", "matrix", "integer")
# What sort of thing a letter is still holds where the words round them weaken its other qualities.
SORTS = (*SORT_NOUNS, "complex", "complex_valued", "structure", "vector_space", "event", "shape")


def quality(name: str, subject: Expr, *parameters: Expr) -> Expr:
    return spanning("quality", name, [subject, *parameters])


def subject_of(item: Item) -> Expr:
    """The letters that a formula names, if it is only that, or says where they lie."""
    if isinstance(item, str):
        return EMPTY
    side = item
    if item.kind == "chain":
        if item.args[1].text not in _NAMING:
            return EMPTY
        is_between = len(item.args[::2]) == 3 and item.args[1].text[0] == "<"  # 0 < x < 1
        side = item.args[2] if is_between else item.args[0]
    if side.kind == "bracket" and DOTS in items(side.args[0]):
        return side
    base = scripts(side)[0]
    family = base.kind == "bracket" and base.text not in ("‖ ‖", "| |") and side is not base
    named = [base.args[0]] if family else items(side)
    lone = all(member == DOTS or _is_named(member) for member in named)
    return side if named and lone else EMPTY


def _is_named(member: Expr) -> bool:
    if member.kind == "factors" and len(member.args) == 2:  # b(t), in "b(t) is nondecreasing"
        head, bracket = member.args
        plain = bracket.text == "( )" and all(map(heads.stem, items(bracket.args[0])))
        return heads.stem(head) is not None and plain and not heads.operator(head, bracket)
    return heads.stem(member) is not None and scripts(member)[2].kind != "number"


def statements_of(name: str, side: Expr, value: Expr) -> list[Expr]:
    if name in _SIGNS:
        return [relation(side, name, value or _ZERO)]
    if name == "entries":
        listed_out = side.kind == "bracket"
        return [
            relation(side.args[0], ">", _ZERO) if listed_out else quality("positive_entries", side)
        ]
    if name == "in":
        return [relation(side, "∈", value)]
    if name == "shape":
        reals = Expr("accent", "bb", (Expr("letter", "R"),))
        return [relation(side, "∈", Expr("script", "", (reals, EMPTY, value)))]
    if name == "norm":  # "the norm $x$" says nothing of x
        return []
    if name == "zero_mean":
        return [quality("mean", side, _ZERO)]
    if name in OF_FUNCTIONS:
        side = function_of(side)
    return [quality(name, side, *filter(None, [value]))] if subjects(side) else []


def function_of(side: Expr) -> Expr:
    """The f of f(x)."""
    return side.args[0] if side.kind == "factors" and _is_named(side) else side
