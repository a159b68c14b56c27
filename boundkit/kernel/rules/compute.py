"""A proposition about a rational constant, by working out its value exactly."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.goals import Goal
from boundkit.kernel.terms import Term
from boundkit.kernel.work import metered_cache, spend

MAX_BITS = 100_000  # of any number on the way
MAX_FACTORIAL = 5_000
MAX_TERMS = 1_000_000  # of one sum or product


def _integer(value: Fraction) -> int:
    require(value.denominator == 1, "an integer is needed")
    return value.numerator


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _divide(a: Fraction, b: Fraction) -> Fraction:
    require(b, "a denominator is 0")
    return a / b


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    n = _integer(exponent)
    require(base or n >= 0, "0 has no negative power")
    require(abs(base) in (0, 1) or abs(n) * _bits(base) <= 2 * MAX_BITS, "a power is too large")
    return base**n


def _factorial(value: Fraction) -> int:
    require(0 <= value <= MAX_FACTORIAL, "a factorial is out of range")
    return math.factorial(_integer(value))


def _binomial(n: Fraction, k: Fraction) -> int:
    require(0 <= n <= MAX_BITS // 2, "a binomial coefficient is out of range")
    top, bottom = _integer(n), _integer(k)
    return math.comb(top, bottom) if 0 <= bottom <= top else 0


_OPERATIONS: dict[str, Callable[..., Fraction | int]] = {
    "neg": operator.neg,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _divide,
    "pow": _power,
    "abs": abs,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "sign": lambda value: (value > 0) - (value < 0),
    "factorial": _factorial,
    "gamma": lambda value: _factorial(value - 1),
    "binomial": _binomial,
}
_HOLDS: dict[str, Callable[[Fraction], bool]] = {
    ">": lambda value: value > 0,
    ">=": lambda value: value >= 0,
    "=": lambda value: value == 0,
    "!=": lambda value: value != 0,
    "integer": lambda value: value.denominator == 1,
    "defined": lambda value: True,
}


def _checked(value: Fraction) -> Fraction:
    require(_bits(value) <= MAX_BITS, "a number is too long")
    spend(8 + (_bits(value) / 1_000) ** 2)
    return value


def exact_value(term: Term, indices: Mapping[str, int]) -> Fraction:
    """Raises Rejected unless every part is defined, and rational on the face of it."""
    if term.op == "num":
        return term.value
    require(indices.keys() >= term.free, "the term is not constant")
    if term.op == "var":
        return Fraction(indices[term.name])
    return _value(term, tuple([(name, k) for name, k in indices.items() if name in term.free]))


@metered_cache(maxsize=20_000)
def _value(term: Term, own_indices: tuple[tuple[str, int], ...]) -> Fraction:
    """In nested sums most parts depend on few of the indices, so their values are remembered."""
    indices = dict(own_indices)
    if term.op in ("sum", "product"):
        body, index, *limits = term.args
        low, high = (_integer(exact_value(limit, indices)) for limit in limits)
        require(high - low < MAX_TERMS, "there are too many terms")
        total = Fraction(0 if term.op == "sum" else 1)
        for k in range(low, high + 1):
            part = exact_value(body, {**indices, index.name: k})
            total = _checked(total + part if term.op == "sum" else total * part)
        return total
    if term.op not in _OPERATIONS:
        raise Rejected(f"{term.op} has no exact value here")
    return _checked(Fraction(_OPERATIONS[term.op](*[exact_value(a, indices) for a in term.args])))


def compute(goal: Goal) -> list[Goal]:
    """Conclude a proposition about a constant that is built from rationals by exact operations,
    finite sums and products, if its value has that property. There are no premises."""
    kind, term = goal.prop
    require(_HOLDS[kind](exact_value(term, {})), "the value does not have this property")
    return []
