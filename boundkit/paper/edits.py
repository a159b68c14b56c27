"""The small edits that might mend a link: the slips of a pen, undone."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from boundkit.notation.meaning.measures import is_weight
from boundkit.objects.binding import INFINITIES
from boundkit.objects.domains import rational
from boundkit.objects.nodes import RELATIONS, ZERO, Node, node, number, rebuilt, subterms
from boundkit.objects.sorts import BINDER_RULES, REAL, IllSorted
from boundkit.paper.questions import Link, Question

FACTORS = (2, 3, 4)
MAX_EDITS = 600
MAX_LETTERS = 6  # that may have been lost as a factor
_PLAIN_DENOMINATOR = 8  # up to this, a fraction is easier to read than its decimal
_LEAST_DIGIT = Fraction(1, 10**12)
_NUMERIC_FRACTION = 3  # the parts of a term such as 1/2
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
class LinkEdit:
    kind: str
    wording: str  # with {0} for `part`, {1} for what holds it, and {2} for the `other` term
    part: Node
    link: Node  # as edited
    holders: tuple[Node, ...] = ()  # the terms round the part, from the innermost
    other: Node | None = None

    def worded(self, link: Link) -> str:
        """Of a product, only the whole and each factor were printed, and so can be quoted."""
        printed = (term for term in self.holders if term in link.spellings)
        within = next(printed, self.holders[0] if self.holders else None)
        wording = self.wording if within else self.wording.replace(" in {1}", "")
        terms = self.part, within or self.part, self.other or self.part
        return wording.format(*map(link.spelled, terms))


class _Change(NamedTuple):
    kind: str
    wording: str
    term: Node
    other: Node | None = None


_Changes = Callable[[Node, Node, int], Iterator[_Change]]


def edits(question: Question) -> list[LinkEdit]:
    """The plainest first, and those of the right side before those of the left."""
    link = question.link
    found: dict[Node, LinkEdit] = {}
    if link.op in _TURNED:
        wording = f"the {_PRINTED[link.op]} should be {_PRINTED[_TURNED[link.op]]}"
        turned = node(_TURNED[link.op], *link.args)
        found[turned] = LinkEdit("direction", wording, link, turned)
    kinds: list[_Changes] = [_literals, _signs, _fractions, _indices, _factors, _exponents]
    if link.op in RELATIONS:
        kinds.append(partial(_lost_letters, _letters(question)))
    if link.op == "=":  # in an inequality, a spare factor may be one that is known to exceed 1
        kinds += [_spare_factors, _operators]
    sides = reversed(range(len(link.args))) if link.op in (*RELATIONS, "semidefinite") else ()
    for side, changes in itertools.product(sides, kinds):
        for path in _places(link, (side,)):
            parent, term = _at(link, path[:-1]), _at(link, path)
            with suppress(IllSorted):
                for kind, wording, new, other in changes(term, parent, path[-1]):
                    edited = _replaced(link, path, new)
                    if edited is not link and len(found) < MAX_EDITS:
                        edit = LinkEdit(kind, wording, term, edited, _holders(link, path), other)
                        found.setdefault(edited, edit)
    return list(found.values())


def _places(link: Node, path: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    term = _at(link, path)
    if term.op == "mul" and is_weight(term.args[0]):
        yield from _places(link, (*path, 1))
        return
    yield path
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
    if term.op in _SUMS and args[1] is ZERO:
        return args[0]
    return rebuilt(term, tuple(args))


def _holders(link: Node, path: tuple[int, ...]) -> tuple[Node, ...]:
    """The terms round a place that have more in them than a fraction's numbers."""
    outer = [_at(link, path[:length]) for length in range(len(path) - 1, 0, -1)]
    return tuple(
        term for term in outer if term.free or term.size > _NUMERIC_FRACTION or term is outer[-1]
    )


def _shown(value: Fraction) -> str:
    decimal = f"{float(value):.10g}"
    return (
        decimal
        if value.denominator > _PLAIN_DENOMINATOR and Fraction(decimal) == value
        else str(value)
    )


def _literals(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.op == "div" and (ratio := rational(term)):
        for new in (n for factor in FACTORS for n in (ratio * factor, ratio / factor)):
            yield _Change("number", f"the {ratio} in {{1}} should be {new}", number(new))
    if term.op != "number" or (parent.op == "p_norm" and position):
        return
    value, unit = term.value, Fraction(1)
    while (value / unit).denominator != 1 and unit > _LEAST_DIGIT:
        unit /= 10
    scaled = [new for factor in FACTORS for new in (value * factor, value / factor)]
    for new in dict.fromkeys([value + unit, value - unit, value + 1, value - 1, *scaled]):
        if new > 0 or (not new and parent.op in (*_SUMS, "range", "symbol", *RELATIONS)):
            wording = f"the {_shown(value)} in {{1}} should be {_shown(new)}"
            yield _Change("index" if parent.op == "symbol" else "number", wording, number(new))


def _signs(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.op in _SUMS:
        old, new, op = ("+", "-", "sub") if term.op == "add" else ("-", "+", "add")
        wording = f"the {old} before {{2}} should be {new}"
        yield _Change("sign", wording, node(op, *term.args), term.args[1])
    if term.op == "neg":
        yield _Change("sign", "{0} should have no minus sign", term.args[0])
    elif term.sort.linear and _is_whole(parent, position) and term.free:
        yield _Change("sign", "{0} should have the opposite sign", -term)
    if term.op in _SWAPPED:
        swapped = _SWAPPED[term.op]
        yield _Change(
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
        yield _Change("exponent", "{0} should have no square root", term.args[0])
    elif (
        term.free
        and not (parent.op == "pow" and not position)
        and term.op not in ("pow", "neg", "sum", *_SUMS)
    ):
        yield _Change("exponent", "{0} in {1} should be squared", term**2)
        yield _Change("exponent", "{0} in {1} should have a square root", node("sqrt", term))
    if term.op == "pow" and term.args[1].op != "number":
        base, exponent = term.args
        yield _Change("exponent", "the exponent of {0} should be 1 more", base ** (exponent + 1))
        yield _Change("exponent", "the exponent of {0} should be 1 less", base ** (exponent - 1))


def _fractions(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.op == "div" and term.sort == REAL:
        yield _Change("fraction", "{0} is upside down", term.args[1] / term.args[0])
    elif term.sort == REAL and term.free and parent.op in (*RELATIONS, "mul"):
        yield _Change("fraction", "{0} should be its reciprocal", 1 / term)
    if term.op == "transpose":
        yield _Change("transpose", "{0} should not be transposed", term.args[0])
    elif term.sort.kind == "matrix" and term.op == "symbol" and parent.op != "transpose":
        yield _Change("transpose", "{0} in {1} should be transposed", node("transpose", term))


def _indices(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if (
        parent.op in ("range", "symbol", "factorial", "binomial")
        and term.sort == REAL
        and term.free
    ):
        yield _Change("index", "{0} in {1} should be 1 more", term + 1)
        yield _Change("index", "{0} in {1} should be 1 less", term - 1)
    if term.op in ("sum", "product") and term.args[2].op == "range":
        body, index, limits = term.args
        for step, word in ((1, "more"), (-1, "less")):
            moved = (end if end in INFINITIES else end + step for end in limits.args)
            shifted = node(term.op, body, index, node("range", *moved))
            yield _Change("index", f"both limits of {{0}} should be 1 {word}", shifted)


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
        yield _Change("factor", f"{{0}} lacks a factor of {factor}", factor * term)
        yield _Change("factor", f"{{0}} lacks a factor of 1/{factor}", term / factor)


def _operators(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.op in ("sum", "product"):
        other = "product" if term.op == "sum" else "sum"
        yield _Change("sign", f"{{0}} should be a {other}", node(other, *term.args))


def _spare_factors(term: Node, parent: Node, position: int) -> Iterator[_Change]:
    if term.op == "mul" and term.args[0].is_variable and term.args[0].sort == REAL:
        yield _Change("letter", "{0} should not have its first factor", term.args[1])
    if term.op == "mul" and term.args[1].is_variable and term.args[1].sort == REAL:
        yield _Change("letter", "{0} should not have its last factor", term.args[0])


def _letters(question: Question) -> list[Node]:
    """The real unknowns of the link, and of the premises that tie its letters to others."""
    link = question.link
    ties = [p for p in question.with_role("claim", "hypothesis") if len(p.free) > 1]
    free = frozenset().union(*(truth.free for truth in (link, *ties)))
    if link.op == "=":  # where another case may differ by just such a factor
        free = frozenset.symmetric_difference(*(side.free for side in link.args))
    factors = (a for t in subterms(link, *ties) if t.op in ("mul", "div") for a in t.args)
    if link.op == "=":
        factors = (term for term in subterms(link))
    letters = (t for t in dict.fromkeys(factors) if t.op == "symbol" and t.sort == REAL)
    found = [t for t in letters if t.symbol in free and t.free <= question.sequent.free]
    return sorted(found, key=lambda letter: letter.size)[:MAX_LETTERS]


def _lost_letters(
    letters: list[Node], term: Node, parent: Node, position: int
) -> Iterator[_Change]:
    is_summand = parent.op in _SUMS and term.op not in _SUMS
    if term.sort.linear:
        for letter in letters:
            if is_summand or parent.op in (*RELATIONS, "exp"):
                yield _Change("letter", "{0} lacks a factor of {2}", letter * term, letter)
                yield _Change("letter", "{0} lacks a factor of 1/{2}", term / letter, letter)
