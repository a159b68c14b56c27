"""A term as an exact linear combination of its non-linear parts."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from boundkit.kernel.terms import Term

Combination = tuple[tuple[Term, Fraction], ...]
MAX_BITS = 100_000
_ZERO, _ONE = Fraction(0), Fraction(1)


@lru_cache(maxsize=30_000)
def linear(term: Term) -> tuple[Combination, Fraction]:
    """(parts, c): wherever the term is defined, it is c plus each part times its coefficient."""
    parts, constant = _combination(term)
    if term.args and max(map(_bits, [constant, *(weight for _, weight in parts)])) > 4 * MAX_BITS:
        return _opaque(term)
    return parts, constant


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _combination(term: Term) -> tuple[Combination, Fraction]:
    op = term.op
    if op == "num":
        return (), term.value
    if op == "neg":
        return _scaled(term.args[0], Fraction(-1))
    if op in ("add", "sub"):
        (first, a), (second, b) = map(linear, term.args)
        parts = dict(first)
        for part, weight in second:
            weight = weight if op == "add" else -weight
            parts[part] = parts[part] + weight if part in parts else weight
        kept = sorted((item for item in parts.items() if item[1]), key=lambda item: item[0].key)
        return tuple(kept), a if not b else a + b if op == "add" else a - b
    if op in ("mul", "div", "pow"):
        left, right = map(rational, term.args)
        if op == "mul" and left is not None:
            return _scaled(term.args[1], left)
        if op == "mul" and right is not None:
            return _scaled(term.args[0], right)
        if op == "div" and right:
            return _scaled(term.args[0], 1 / right)
        if op == "pow" and left and right is not None and abs(right) * _bits(left) < MAX_BITS:
            return ((), left**right.numerator) if right.denominator == 1 else _opaque(term)
    return _opaque(term)


def _opaque(term: Term) -> tuple[Combination, Fraction]:
    return ((term, _ONE),), _ZERO


def _scaled(term: Term, factor: Fraction) -> tuple[Combination, Fraction]:
    parts, constant = linear(term)
    return tuple((part, weight * factor) for part, weight in parts if factor), constant * factor


def rational(term: Term) -> Fraction | None:
    """The value, where defined, of a term that is plainly a rational constant."""
    parts, constant = linear(term)
    return None if parts else constant


@lru_cache(maxsize=30_000)
def direction(term: Term) -> tuple[tuple[Term | int, ...], Fraction, Fraction]:
    """(d, s, c) with term = s*(d - c), where d names the same sum for all parallel terms."""
    parts, constant = linear(term)
    if not parts:
        return (), Fraction(1), -constant
    scale = parts[0][1]
    name = tuple(
        x
        for part, weight in parts
        for x in (part, *(weight if scale == 1 else weight / scale).as_integer_ratio())
    )
    return name, scale, constant and -constant / scale
