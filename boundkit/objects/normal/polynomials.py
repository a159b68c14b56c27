"""Sums of monomials, each a product of powers of real atoms and of a word of matrices.

Two things are true of every form, at the point in question. An atom with a negative exponent is
not 0, and one with a fractional exponent is not negative.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from flint import fmpq

from boundkit.kernel.errors import require
from boundkit.kernel.work import spend
from boundkit.objects.nodes import ONE, Node, identity, node, number, zero
from boundkit.objects.sorts import REAL, Sort

Exponent: TypeAlias = int | Fraction
Powers: TypeAlias = tuple[tuple[Node, Exponent], ...]  # in the order of the atoms' keys
Word: TypeAlias = tuple[Node, ...]  # matrices, and last perhaps a vector; empty for 1 or I
Monomial: TypeAlias = tuple[Powers, Word]
Form: TypeAlias = dict[Monomial, fmpq]  # never changed once it is made

MAX_MONOMIALS, MAX_POWER, MAX_BITS = 2_000, 64, 20_000
MONOMIAL_WORK = 8
SHALLOW_SUM = 16  # a longer sum is written as two halves, to keep its tree shallow
MAX_PAIRS = 20 * MAX_MONOMIALS  # of monomials, in one product
UNIT: Monomial = ((), ())
_ONE = fmpq(1)
_ARITHMETIC = ("add", "sub", "neg", "mul", "div", "sqrt")


def exact(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def constant(value: fmpq | int) -> Form:
    return {UNIT: fmpq(value)} if value else {}


def value_of(form: Form) -> fmpq | None:
    """The value of a form that is a number."""
    if not form:
        return fmpq(0)
    return form.get(UNIT) if len(form) == 1 else None


def letter(atom: Node) -> Form:
    """The atom itself."""
    return {(((atom, 1),), ()) if atom.sort == REAL else ((), (atom,)): fmpq(1)}


def scaled(form: Form, factor: fmpq | int) -> Form:
    return {m: c * factor for m, c in form.items()} if factor else {}


def total(forms: Iterable[Form]) -> Form:
    result: Form = {}
    for form in forms:
        if not result:
            result = dict(form)
            continue
        for m, c in form.items():
            result[m] = result[m] + c if m in result else c
    require(len(result) <= MAX_MONOMIALS, "the expansion is too large")
    return {m: c for m, c in result.items() if c}


def minus(a: Form, b: Form) -> Form:
    return total([a, scaled(b, -1)])


def _atom_key(power: tuple[Node, Exponent]) -> int:
    return power[0].key


def rank(monomial: Monomial) -> tuple[int, list[int], list[tuple[int, Exponent]]]:
    powers, word = monomial
    return len(word) + len(powers), [a.key for a in word], [(a.key, k) for a, k in powers]


def leading(form: Form) -> fmpq:
    return form[min(form, key=rank)]


def is_compound(atom: Node) -> bool:
    """Whether the atom is a polynomial, kept whole because it is in a denominator or a root."""
    return atom.op in _ARITHMETIC or (atom.op == "pow" and atom.args[1].op == "number")


def word_node(word: Word) -> Node:
    return word[0] if len(word) == 1 else word[0] * word_node(word[1:])


def word_of(product: Node) -> Word:
    return (product.args[0], *word_of(product.args[1])) if product.op == "mul" else (product,)


def _power_node(atom: Node, k: Exponent) -> Node:
    if k == 1:
        return atom
    return node("sqrt", atom) if 2 * k == 1 else atom**k


def _monomial_node(size: Fraction, monomial: Monomial, sort: Sort) -> Node:
    powers, word = monomial
    above = [_power_node(a, k) for a, k in powers if k > 0 and a.op != "exp"]
    under = [_power_node(a, -k) for a, k in powers if k < 0 and a.op != "exp"]
    if exponents := [(Fraction(k), a.args[0]) for a, k in powers if a.op == "exp"]:
        parts = [(k, _multiple(abs(k), part)) for k, part in exponents]
        above.append(node("exp", _signed_sum(parts)))
    if size.numerator != 1:
        above.insert(0, number(size.numerator))
    if size.denominator != 1:
        under.insert(0, number(size.denominator))
    result = reduce(operator.mul, above) if above else ONE
    if under:
        result /= reduce(operator.mul, under)
    if sort == REAL:
        return result
    array = word_node(word) if word else identity(sort.sizes[0])
    return array if result is ONE else result * array


def _multiple(k: Fraction, part: Node) -> Node:
    if k == 1:
        return part
    return number(k) if part is ONE else k * part


def _signed_sum(parts: list[tuple[Fraction, Node]]) -> Node:
    if len(parts) > SHALLOW_SUM:
        return _signed_sum(parts[: len(parts) // 2]) + _signed_sum(parts[len(parts) // 2 :])
    (sign, first), *rest = sorted(parts, key=lambda item: item[0] < 0)
    result = first if sign > 0 else -first
    for sign, part in rest:
        result = result + part if sign > 0 else result - part
    return result


def as_node(form: Form, sort: Sort = REAL) -> Node:
    """A term with the form's value."""
    spend(8 * MONOMIAL_WORK * len(form))
    terms = [(fraction(form[m]), m) for m in sorted(form, key=rank)]
    parts = [(c, _monomial_node(abs(c), m, sort)) for c, m in terms]
    return _signed_sum(parts) if parts else zero(sort)


class Polynomials:
    """Products and powers. The later layers say how atoms and words multiply."""

    def form(self, term: Node) -> Form:
        raise NotImplementedError

    def times_words(self, first: Word, second: Word) -> Form:
        raise NotImplementedError

    def expansion(self, atom: Node) -> tuple[int, Form] | None:
        """(p, f) such that atom^p is written as f."""
        raise NotImplementedError

    def monomial(self, powers: dict[Node, Exponent]) -> Form:
        """The product of these powers, with each that can be multiplied out."""
        kept, factors = [], []
        for atom, k in powers.items():
            if atom.op == "indicator":  # 0 or 1, and 1 if it is in a denominator
                k = int(k > 0)
            elif atom.op == "number":
                factors.append(self.whole_power(constant(exact(atom.value)), math.floor(k)))
                k -= math.floor(k)
            elif k >= (1 if is_compound(atom) else 2) and (rule := self.expansion(atom)):
                factors.append(self.whole_power(rule[1], int(k // rule[0])))
                k %= rule[0]
            if k:
                kept.append((atom, k.numerator if k.denominator == 1 else k))
        kept.sort(key=_atom_key)
        return reduce(self.times, factors, {(tuple(kept), ()): fmpq(1)})

    def times(self, a: Form, b: Form) -> Form:
        spend(MONOMIAL_WORK * (1 + len(a) * len(b)))
        require(len(a) * len(b) <= MAX_PAIRS, "the product is too large")
        result: Form = {}
        for m, c in a.items():
            for n, d in b.items():
                for product, e in self._times(m, n).items():
                    result[product] = result.get(product, 0) + c * d * e
        return total([result])

    def _times(self, first: Monomial, second: Monomial) -> Form:
        (p, v), (q, w) = first, second
        if v and w:
            return self.times(self._times((p, ()), (q, ())), self.times_words(v, w))
        if not (p and q):
            return {(p or q, v or w): _ONE}
        powers = dict(p)
        if powers.keys().isdisjoint(dict(q)):
            return {(tuple(sorted(p + q, key=_atom_key)), v or w): _ONE}
        for atom, k in q:
            powers[atom] = powers.get(atom, 0) + k
        return {(r, v or w): c for (r, _), c in self.monomial(powers).items()}

    def whole_power(self, base: Form, k: int) -> Form:
        """base^k, for k >= 0 unless the base is a number that is not 0."""
        if (value := value_of(base)) is not None:
            require(value.height_bits() * abs(k) <= MAX_BITS, "the power is too large")
            return constant(value**k)
        require(0 <= k <= MAX_POWER, "the power is too high to expand")
        require(all(c.height_bits() * k <= MAX_BITS for c in base.values()), "it is too large")
        return reduce(self.times, [base] * k) if k else constant(1)

    def content(self, form: Form) -> tuple[dict[Node, Exponent], Form]:
        """The powers that all monomials share, and the rest, which has no negative exponent."""
        exponents = [dict(powers) for powers, _ in form]
        atoms = dict.fromkeys(atom for powers in exponents for atom in powers)
        least = {atom: min(powers.get(atom, 0) for powers in exponents) for atom in atoms}
        shared = {atom: k for atom, k in least.items() if k}
        if not shared:
            return shared, form
        parts = []
        for ((_, word), c), powers in zip(form.items(), exponents, strict=True):
            rest = self.monomial({a: powers.get(a, 0) - shared.get(a, 0) for a in atoms})
            parts.append({(p, word): c * d for (p, _), d in rest.items()})
        return shared, total(parts)

    def _raised(self, monomial: Monomial, c: fmpq, atom: Node, k: int) -> Form:
        powers = dict(monomial[0])
        powers[atom] = powers.get(atom, 0) + k
        return self.times(self.monomial(powers), {((), monomial[1]): c})

    def is_zero(self, form: Form) -> bool:
        """Whether the form is 0 once its denominators, which are not 0, are cleared."""
        while form:
            hidden = [
                (atom.size, -k, atom.key, atom)
                for powers, _ in form
                for atom, k in powers
                if k < 0 and self.expansion(atom)
            ]
            if not hidden:
                return False
            _, depth, _, atom = max(hidden, key=lambda item: item[:3])
            form = total(self._raised(m, c, atom, math.ceil(depth)) for m, c in form.items())
        return True
