"""The small edits that might mend a link: the slips of a pen, undone."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from boundkit.objects.nodes import RELATIONS, Node, node, number, rebuilt, subterms
from boundkit.objects.sorts import BINDER_RULES, REAL, IllSorted

FACTORS = (2, 3, 4)
MAX_EDITS = 600
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_PRINTED = {"<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_SWAPPED = {
    "min": "max",
    "max": "min",
    "minimum": "maximum",
    "maximum": "minimum",
    "sup": "inf",
    "inf": "sup",
}
_SUMS = ("add", "sub")


@dataclass(frozen=True)
class Edit:
    kind: str
    wording: str  # with {0} for `part`, and {1} for what holds it
    part: Node
    link: Node  # as edited
    within: Node | None = None

    def worded(self, spelled: Callable[[Node], str]) -> str:
        within = self.within or self.part
        wording = self.wording.replace(" in {1}", "") if within is self.part else self.wording
        return wording.format(spelled(self.part), spelled(within))


_Change = tuple[str, str, Node]  # its kind, its wording, and the new term
_Changes = Callable[[Node, Node, int], Iterator[_Change]]


def edits(link: Node) -> list[Edit]:
    """The plainest first, and those of the right side before those of the left."""
    found: dict[Node, Edit] = {}
    if link.op in _TURNED:
        wording = f"the {_PRINTED[link.op]} should be {_PRINTED[_TURNED[link.op]]}"
        turned = node(_TURNED[link.op], *link.args)
        found[turned] = Edit("direction", wording, link, turned)
    kinds: list[_Changes] = [_literals, _signs, _fractions, _indices, _factors, _exponents]
    if link.op == "=":  # an identity is strong evidence, and so bears out larger edits
        kinds += [_spare_factors, partial(_lost_letters, _letters(link))]
    sides = reversed(range(len(link.args))) if link.op in (*RELATIONS, "semidefinite") else ()
    for side, changes in itertools.product(sides, kinds):
        for path in _places(link, (side,)):
            parent, term = _at(link, path[:-1]), _at(link, path)
            with suppress(IllSorted):
                for kind, wording, new in changes(term, parent, path[-1]):
                    edited = _replaced(link, path, new)
                    if edited is not link and len(found) < MAX_EDITS:
                        holder = _holder(link, path)
                        found.setdefault(edited, Edit(kind, wording, term, edited, holder))
    return list(found.values())


def _places(link: Node, path: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    yield path
    term = _at(link, path)
    for position in range(len(term.args)):
        if not (term.op in BINDER_RULES and position == 1) and term.args[position].op != "mapping":
            yield from _places(link, (*path, position))
        elif term.op in ("derivative", "limit") and not position:
            yield from _places(link, (*path, 0, 0))


def _at(term: Node, path: tuple[int, ...]) -> Node:
    for position in path:
        term = term.args[position]
    return term


def _replaced(term: Node, path: tuple[int, ...], new: Node) -> Node:
    if not path:
        return new
    args = list(term.args)
    args[path[0]] = _replaced(args[path[0]], path[1:], new)
    return rebuilt(term, tuple(args))


def _holder(link: Node, path: tuple[int, ...]) -> Node:
    """The least term round a place that has more in it than numbers."""
    outer = (_at(link, path[:length]) for length in range(len(path) - 1, 0, -1))
    return next((term for term in outer if term.free or term.size > 3), _at(link, path[:1]))


def _shown(value: Fraction) -> str:
    decimal = f"{float(value):.10g}"
    return decimal if value.denominator > 8 and Fraction(decimal) == value else str(value)


def _literals(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.op != "number" or (parent.op == "p_norm" and position):
        return
    value, unit = term.value, Fraction(1)
    while (value / unit).denominator != 1 and unit > Fraction(1, 10**12):
        unit /= 10
    scaled = [new for factor in FACTORS for new in (value * factor, value / factor)]
    where = "" if parent.op in RELATIONS else " in {1}"
    for new in dict.fromkeys([value + unit, value - unit, value + 1, value - 1, *scaled]):
        if new > 0 or (not new and parent.op in (*_SUMS, "range", "symbol", *RELATIONS)):
            yield "number", f"the {_shown(value)}{where} should be {_shown(new)}", number(new)


def _signs(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.op in _SUMS:
        old, new, op = ("+", "-", "sub") if term.op == "add" else ("-", "+", "add")
        yield "sign", f"the last {old} of {{0}} should be {new}", node(op, *term.args)
    if term.op == "neg":
        yield "sign", "{0} should have no minus sign", term.args[0]
    elif term.sort.linear and _is_whole(parent, position) and term.free:
        yield "sign", "{0} should have the opposite sign", -term
    if term.op in _SWAPPED:
        swapped = _SWAPPED[term.op]
        yield (
            "sign",
            f"the {term.op[:3]} of {{0}} should be {swapped[:3]}",
            node(swapped, *term.args),
        )


def _is_whole(parent: Node, position: int) -> bool:
    """Whether a term stands alone: as a side, an argument, a numerator or the first of a sum."""
    if parent.op in (*_SUMS, "div"):
        return not position
    return parent.op not in ("mul", "neg", "range", "symbol", "abs", "norm") and not (
        parent.op == "pow" and not position
    )


def _exponents(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.sort != REAL or parent.op in ("range", "symbol"):
        return
    if term.op == "sqrt":
        yield "exponent", "{0} should have no square root", term.args[0]
    elif (
        term.free
        and not (parent.op == "pow" and not position)
        and term.op not in ("pow", "neg", "sum", *_SUMS)
    ):
        yield "exponent", "{0} in {1} should be squared", term**2
        yield "exponent", "{0} in {1} should have a square root", node("sqrt", term)
    if term.op == "pow" and term.args[1].op != "number":
        base, exponent = term.args
        yield "exponent", "the exponent of {0} should be 1 more", base ** (exponent + 1)
        yield "exponent", "the exponent of {0} should be 1 less", base ** (exponent - 1)


def _fractions(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.op == "div" and term.sort == REAL:
        yield "fraction", "{0} is upside down", term.args[1] / term.args[0]
    elif term.sort == REAL and term.free and parent.op in (*RELATIONS, "mul"):
        yield "fraction", "{0} should be its reciprocal", 1 / term
    if term.op == "transpose":
        yield "transpose", "{0} should not be transposed", term.args[0]
    elif term.sort.kind == "matrix" and term.op == "symbol" and parent.op != "transpose":
        yield "transpose", "{0} in {1} should be transposed", node("transpose", term)


def _indices(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if (
        parent.op in ("range", "symbol", "factorial", "binomial")
        and term.sort == REAL
        and term.free
    ):
        yield "index", "{0} in {1} should be 1 more", term + 1
        yield "index", "{0} in {1} should be 1 less", term - 1


def _factors(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    is_term = parent.op in _SUMS or (_is_whole(parent, position) and parent.op != "div")
    if (
        not term.sort.linear
        or term.op == "number"
        or not is_term
        or (term.op in _SUMS and parent.op in _SUMS)
    ):
        return
    for factor in FACTORS:
        yield "factor", f"{{0}} lacks a factor of {factor}", factor * term
        yield "factor", f"{{0}} lacks a factor of 1/{factor}", term / factor


def _spare_factors(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.op == "mul" and term.args[0].is_variable and term.args[0].sort == REAL:
        yield "factor", "{0} should not have its first factor", term.args[1]
    if term.op == "mul" and term.args[1].is_variable and term.args[1].sort == REAL:
        yield "factor", "{0} should not have its last factor", term.args[0]


def _letters(link: Node) -> list[Node]:
    """The real variables that only one side has."""
    left, right = (side.free for side in link.args)
    return [
        t for t in subterms(link) if t.is_variable and t.sort == REAL and t.symbol in left ^ right
    ]


def _lost_letters(
    letters: list[Node], term: Node, parent: Node, position: int
) -> Iterator[_Change]:
    for letter in letters if parent.op in ("=", "exp") and term.sort.linear else ():
        if letter.symbol not in term.free:
            yield "factor", f"{{0}} lacks a factor of {letter}", letter * term
            yield "factor", f"{{0}} lacks a factor of 1/{letter}", term / letter
