"""Limits, and the way in which a letter tends to a point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boundkit.notation.expr import (
    EMPTY,
    Expr,
    is_link,
    name_of,
    scripts,
    unbracketed,
    walk,
)
from boundkit.notation.meaning import binders
from boundkit.notation.meaning.faults import Unreadable
from boundkit.notation.tree import heads
from boundkit.objects.nodes import MINUS_OO, OO, Node, everything, node, variable

if TYPE_CHECKING:
    from boundkit.notation.meaning.reading import Reading

_COUNTS = frozenset("jkmnN")  # by custom
_PERIODIC = ("sin", "cos", "tan", "cot", "sec", "csc")
_FROM_ABOVE = (r"\downarrow", r"\searrow")
_FROM_BELOW = (r"\uparrow", r"\nearrow")


def approach(reading: Reading, tends: Expr, *, counts: bool) -> tuple[Node, Node, Node]:
    """The variable, the set through which it moves and the point, from `x -> 0^+`."""
    if not is_link(tends) or tends.args[1].text not in ("→", *_FROM_ABOVE, *_FROM_BELOW):
        raise Unreadable("it is not clear what tends to what", tends)
    name, arrow, target = name_of(tends.args[0]), tends.args[1].text, tends.args[2]
    if name is None:
        raise Unreadable("it is not clear what tends to what", tends)
    side = ""
    if arrow != "→":
        side = ">" if arrow in _FROM_ABOVE else "<"
    base, below, above = scripts(target)
    if (mark := heads.label(above or below)) in ("plus", "minus"):
        side = ">" if mark == "plus" else "<"
        target = target.with_args(base, below, EMPTY) if above and below else base
    x, point = variable(name), binders.end_point(reading, target)
    if point is OO and counts:
        return x, node("range", 1, OO), point
    if side and point not in (OO, MINUS_OO):
        return x, node("such_that", node(side, x, point), x, everything(x.sort)), point
    return x, everything(x.sort), point


def takes_integers(reading: Reading, name: str, expr: Expr) -> bool:
    """Whether a letter that grows does so through the integers."""
    if name in reading.vocabulary.integers or binders.is_index(name, expr):
        return True
    if name in _COUNTS and _may_be_periodic(name, expr):
        return True
    for inner in walk(expr):
        if inner.kind == "big" and heads.big_operator(inner.args[0]) in ("sum", "product"):
            if name in inner.args[0].letters:
                return True
        elif inner.kind == "script" and unbracketed(inner.args[0]).text == "neg":
            if name in inner.args[2].letters:
                return True
        elif (inner.kind == "binom" or inner.text == "!") and name in inner.letters:
            return True
    return False


def _may_be_periodic(name: str, expr: Expr) -> bool:
    """As sin(πn) and n - ⌊n⌋ are, which have limits through the integers alone.

    Any other limit is read over the reals, which says more, and for which there are more methods.
    """
    for inner in walk(expr):
        is_wave = inner.kind == "call" and heads.elementary(inner.args[0]) in _PERIODIC
        is_rounded = inner.kind == "bracket" and inner.text in ("⌊ ⌋", "⌈ ⌉")
        if name in inner.letters and (is_rounded or (is_wave and "pi" in inner.letters)):
            return True
    return False


def limit(reading: Reading, head: Expr, body: Expr) -> Node:
    tends = scripts(head)[1]
    name = name_of(tends.args[0]) if tends.kind == "chain" else None
    x, domain, point = approach(reading, tends, counts=takes_integers(reading, name or "", body))
    with reading.binding(x.symbol.name, x, body, hidden=name not in body.letters):
        value = reading.real(body)
    return node("limit", node("mapping", value, x, domain), point)
