"""A term as an exact linear combination of its non-linear parts."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from boundkit.kernel.terms import Term

Combination = tuple[tuple[Term, Fraction], ...]
MAX_BITS = 100_000
_ZERO, _ONE, _MINUS_ONE = Fraction(0), Fraction(1), Fraction(-1)
_ARITHMETIC = ("neg", "add", "sub", "mul", "div", "pow")


@lru_cache(maxsize=30_000)
def linear(term: Term) -> tuple[Combination, Fraction]:
    """(parts, c): wherever the term is defined, it is c plus each part times its coefficient."""
    if term.op == "num":
        return (), term.value
    if term.op not in _ARITHMETIC:
        return _opaque(term)
    parts, constant = _combination(term)
    longest = max([_bits(constant), *[_bits(weight) for _, weight in parts if weight is not _ONE]])
    return _opaque(term) if longest > 4 * MAX_BITS else (parts, constant)


def _bits(value: Fraction) -> int:
    numerator, denominator = value.as_integer_ratio()
    return numerator.bit_length() + denominator.bit_length()


def _combination(term: Term) -> tuple[Combination, Fraction]:
    op = term.op
    if op == "neg":
        return _scaled(term.args[0], _MINUS_ONE)
    if op == "add":
        return _sum(linear(term.args[0]), linear(term.args[1]))
    if op == "sub":
        return _sum(linear(term.args[0]), _scaled(term.args[1], _MINUS_ONE))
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


def _sum(
    left: tuple[Combination, Fraction], right: tuple[Combination, Fraction]
) -> tuple[Combination, Fraction]:
    (first, a), (second, b) = left, right
    constant = a + b if a and b else a or b
    if not (first and second):
        return first or second, constant
    parts = dict(first)
    for part, weight in second:
        if part not in parts:
            parts[part] = weight
        elif total := parts[part] + weight:
            parts[part] = total
        else:
            del parts[part]
    return tuple(sorted(parts.items(), key=lambda item: item[0].key)), constant


def _opaque(term: Term) -> tuple[Combination, Fraction]:
    return ((term, _ONE),), _ZERO


def _scaled(term: Term, factor: Fraction) -> tuple[Combination, Fraction]:
    if not factor:
        return (), _ZERO
    parts, constant = linear(term)
    scaled = [(part, factor if weight is _ONE else weight * factor) for part, weight in parts]
    return tuple(scaled), constant * factor if constant else _ZERO


def rational(term: Term) -> Fraction | None:
    """The value, where defined, of a term that is plainly a rational constant."""
    parts, constant = linear(term)
    return None if parts else constant


@lru_cache(maxsize=30_000)
def direction(term: Term) -> tuple[tuple[Term | int, ...], Fraction, Fraction]:
    """(d, s, c) with term = s*(d - c), where d names the same sum for all parallel terms."""
    parts, constant = linear(term)
    if not parts:
        return (), _ONE, -constant
    (first, scale), *others = parts
    name: list[Term | int] = [first]
    for part, weight in others:
        name += part, *(weight if scale is _ONE else weight / scale).as_integer_ratio()
    return tuple(name), scale, -constant / scale if constant else _ZERO
