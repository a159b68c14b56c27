"""How much input is read. Each limit is far above real use; past it, the refusal is quick."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from boundkit.errors import InputError
from boundkit.kernel.terms import Term, app

T = TypeVar("T")

MAX_LENGTH = 200_000  # characters of one claim
MAX_NESTING = 80  # brackets, exponents and function arguments, one inside another
MAX_DEPTH = 200  # of a term, so that any recursion over it fits on Python's stack
MAX_SIZE = 100_000  # nodes of a term, after definitions are expanded
MAX_DIGITS = 10_000  # of a number, written out in full
MAX_NAME = 500  # characters of a name with its subscripts and accents
MAX_CONDITIONS = 1_000  # of one claim
MAX_EXPONENT_LENGTH = 9  # characters after the e of 1e-7
LONG_RUN = 64  # a longer sum or product is grouped in halves, to keep it shallow


def has_too_many_digits(number: str) -> bool:
    """Whether a number such as 1.5e300 would be too long if it were written out."""
    digits, _, exponent = number.lower().partition("e")
    if len(exponent) > MAX_EXPONENT_LENGTH:
        return True
    return len(digits) + abs(int(exponent or 0)) > MAX_DIGITS + 1


def checked(term: Term) -> Term:
    """`term`, if it is within the limits."""
    if term.depth > MAX_DEPTH:
        raise InputError(f"the formula is nested more than {MAX_DEPTH} operations deep")
    if term.size > MAX_SIZE:
        raise InputError(f"the formula has more than {MAX_SIZE:,} parts when written out")
    return term


def fold(first: Term, rest: Sequence[tuple[str, Term]]) -> Term:
    return folded(first, rest, app)


def folded(first: T, rest: Sequence[tuple[str, T]], build: Callable[[str, T, T], T]) -> T:
    """`first op term op term ...`, from the left, where `build` applies an operation.

    A long run is regrouped, which changes neither its value nor where it is defined. Divisors
    are never moved into a numerator, since 1/(a/b) needs b != 0 and b/a does not.
    """
    if len(rest) < LONG_RUN:
        for op, term in rest:
            first = build(op, first, term)
        return first
    groups: dict[str, list[T]] = {}
    for op, term in rest:
        groups.setdefault(op, []).append(term)
    for op, terms in groups.items():
        first = build(op, first, _balanced({"sub": "add", "div": "mul"}.get(op, op), terms, build))
    return first


def _balanced(op: str, terms: Sequence[T], build: Callable[[str, T, T], T]) -> T:
    if len(terms) == 1:
        return terms[0]
    half = (len(terms) + 1) // 2
    return build(op, _balanced(op, terms[:half], build), _balanced(op, terms[half:], build))
