"""Rational functions of atoms: the terms that polynomial arithmetic cannot look into.

A generator stands for atom^(1/ROOT), so that fractional powers are monomials too. Exponents that
ROOT does not divide occur only for atoms that are >= 0; for the others any complex root will do.
Invariant: at the point in question, a Ratio's denominator is not 0 and it has its term's value.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce, wraps
from typing import TypeVar, cast

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from boundkit.kernel.errors import require
from boundkit.kernel.functions import exp, sqrt
from boundkit.kernel.terms import ONE, ZERO, Term, num
from boundkit.kernel.work import spend

ROOT, MAX_ATOMS, MAX_MONOMIALS = 120, 32, 4_000
MAX_BITS, MAX_DEGREE, MAX_POWER = 2**20, 2**22, 2_000
MONOMIAL_BITS, MAX_TOTAL_BITS = 1_000, 2**32  # for the memory that a product takes
MAX_FACTORED_DEGREE, MAX_FACTORED_MONOMIALS = 60, 600
SHALLOW_SUM = 24  # a longer sum is written as two halves, to keep its tree shallow
RING = fmpq_mpoly_ctx.get(("g", MAX_ATOMS), "lex")
GENERATORS = RING.gens()
UNITY = RING.constant(1)

_HALF, _MINUS_ONE = num(Fraction(1, 2)), num(-1)
_SMALL_FIRST = operator.attrgetter("size", "key")

T = TypeVar("T")
Polynomial = fmpq_mpoly
Monomial = dict[Term, Fraction]  # atoms and their exponents


def fraction(value: fmpq) -> Fraction:
    return _fraction(int(value.p), int(value.q))


_fraction = lru_cache(maxsize=2_000)(Fraction)  # most are small, and making one is slow


def _times(p: Polynomial, q: Polynomial) -> Polynomial:
    """p*q, unless that could exhaust the memory: FLINT would end the process."""
    if p.is_one():
        return q
    if q.is_one():
        return p
    bits, products = _height(p) + _height(q), len(p) * len(q)
    small = bits < MAX_BITS and p.total_degree() + q.total_degree() < MAX_DEGREE
    fits = products * (bits + MONOMIAL_BITS) < MAX_TOTAL_BITS
    require(small and fits, "the product is too large")
    spend(5 + products * (0.05 + bits / 20_000))
    return p * q


def _height(p: Polynomial) -> int:
    """The length in bits of the longest coefficient."""
    return int(max(map(fmpq.height_bits, p.coeffs()))) if p else 0


@lru_cache(maxsize=1_000)
def _exponent(steps: int) -> Fraction:
    return Fraction(steps, ROOT)


@lru_cache(maxsize=1_000)
def _constant(numerator: int, denominator: int) -> Polynomial:
    return RING.constant(fmpq(numerator, denominator))


def _remembered(method: Callable[[Field, Polynomial], T]) -> Callable[[Field, Polynomial], T]:
    @wraps(method)
    def remembering(field: Field, p: Polynomial) -> T:
        key = method, str(p)  # a polynomial has no hash
        if (found := field.memory.get(key)) is None:
            found = field.memory[key] = method(field, p)
        return cast(T, found)

    return remembering


@lru_cache(maxsize=1_000)
def _ring_without(unused: tuple[str, ...]) -> fmpq_mpoly_ctx:
    return RING.drop_gens(unused)


@lru_cache(maxsize=5_000)
def _irreducible(text: str) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """The factors of a polynomial, with no root of an atom that it does not have itself."""
    p = fmpq_mpoly(text, RING)
    strides = [math.gcd(int(s), ROOT) for s in p.deflation()[1]]
    if (plain := p.deflate(strides)).total_degree() > MAX_FACTORED_DEGREE:
        return Fraction(1), [(p, 1)]
    if plain.total_degree() == 1:  # as FLINT gives it: with coprime integers, the first positive
        content = reduce(fmpq.gcd, p.coeffs()) * (1 if p.leading_coefficient() > 0 else -1)
        return fraction(content), [(p / content, 1)]
    small = _ring_without(tuple(plain.unused_gens()))  # far quicker in a small ring
    number, parts = plain.project_to_context(small).factor()
    return fraction(number), [(q.project_to_context(RING).inflate(strides), k) for q, k in parts]


class Ratio:
    """n/d in lowest terms. Make one through its Field."""

    __slots__ = ("d", "field", "n")

    def __init__(self, field: Field, n: Polynomial, d: Polynomial) -> None:
        self.field, self.n, self.d = field, n, d

    def _lift(self, other: Ratio | Fraction | int) -> Ratio:
        return other if isinstance(other, Ratio) else self.field.number(other)

    def __neg__(self) -> Ratio:
        return Ratio(self.field, -self.n, self.d)

    def __add__(self, other: Ratio | Fraction | int) -> Ratio:
        other = self._lift(other)
        if not (self.n and other.n):
            return self if self.n else other
        if self.d == other.d:
            return self.field.ratio(self.n + other.n, self.d)
        common = self.d.gcd(other.d)
        mine, theirs = self.d / common, other.d / common
        n = _times(self.n, theirs) + _times(other.n, mine)
        return self.field.ratio(n, _times(self.d, theirs))

    def __sub__(self, other: Ratio | Fraction | int) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio | Fraction | int) -> Ratio:
        other = self._lift(other)
        if self.n == self.d or other.n == other.d:
            return other if self.n == self.d else self
        return self.field.ratio(_times(self.n, other.n), _times(self.d, other.d))

    def __truediv__(self, other: Ratio | Fraction | int) -> Ratio:
        other = self._lift(other)
        return self.field.ratio(_times(self.n, other.d), _times(self.d, other.n))

    def __pow__(self, power: int) -> Ratio:
        require(abs(power) <= MAX_POWER, "the power is too high to expand")
        if power < 0:
            return self.field.number(1) / self**-power
        if power <= 1:
            return self if power else self.field.number(1)
        half = self ** (power // 2)
        return half * half * self if power % 2 else half * half

    @property
    def constant(self) -> Fraction | None:
        if not (self.n.is_constant() and self.d.is_one()):
            return None
        return fraction(self.n.leading_coefficient()) if self.n else Fraction(0)


class Field:
    def __init__(self) -> None:
        self.atoms: dict[Term, int] = {}  # each one's generator; later ones are more significant
        self.relations: list[Polynomial] = []  # each is 0, and lowers the powers of one atom
        self.memory: dict[object, object] = {}

    def number(self, value: Fraction | int) -> Ratio:
        return Ratio(self, _constant(*value.as_integer_ratio()), UNITY)

    def ratio(self, n: Polynomial, d: Polynomial = UNITY) -> Ratio:
        spend(12 + (len(n) + len(d)) * (1 if d.is_one() else 5))
        for relation in reversed(self.relations):
            n, d = n % relation, d % relation
        require(len(n) + len(d) <= MAX_MONOMIALS, "the expansion is too large")
        if d.is_one():
            return Ratio(self, n, d)
        require(d, "a denominator is 0")
        if d.is_constant():
            return Ratio(self, n / d, UNITY)
        if not (common := n.gcd(d)).is_one():
            n, d = n / common, d / common
        if (lead := d.leading_coefficient()) != 1:
            n, d = n / lead, d / lead
        return Ratio(self, n, d)

    def atom(self, term: Term, power: Fraction | int = 1) -> Ratio:
        """term^power, for a power that is a multiple of 1/ROOT."""
        if term not in self.atoms:
            require(len(self.atoms) < MAX_ATOMS, "there are too many different subterms")
            self.atoms[term] = MAX_ATOMS - 1 - len(self.atoms)
        steps, remainder = divmod(power.numerator * ROOT, power.denominator)
        require(not remainder, "the root is too high")
        monomial = GENERATORS[self.atoms[term]] ** abs(steps)
        return self.ratio(monomial) if steps >= 0 else self.ratio(UNITY, monomial)

    @_remembered
    def monomials(self, p: Polynomial) -> list[tuple[Fraction, Monomial]]:
        spend(15 + 20 * len(p))
        places = self.atoms.items()
        return [
            (fraction(c), {a: _exponent(int(powers[i])) for a, i in places if powers[i]})
            for powers, c in p.terms()
        ]

    def leading(self, p: Polynomial) -> Fraction:
        """A coefficient that is chosen without regard to the order of the generators."""
        if len(p) <= 1:
            return fraction(p.leading_coefficient()) if p else Fraction(1)
        return min(self.monomials(p), key=_rank)[0]

    @_remembered
    def factors(self, p: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, Fraction]]]:
        """p as a number times powers of atoms and of irreducible polynomials."""
        if not p:
            return Fraction(0), []
        shared = p.term_content()
        powers, rest = ({}, p) if shared.is_one() else (self.monomials(shared)[0][1], p / shared)
        found = [(GENERATORS[self.atoms[a]] ** ROOT, k) for a, k in powers.items()]
        if rest.is_constant():
            return fraction(rest.leading_coefficient()), found
        spend(100 + 30 * len(rest))  # whether or not an earlier claim has factored it
        if len(rest) <= MAX_FACTORED_MONOMIALS:
            scale, parts = _irreducible(str(rest))
        else:
            scale, parts = Fraction(1), [(rest, 1)]
        for part, count in parts:
            if self.leading(part) < 0:
                part, scale = -part, scale * (-1) ** count
            found.append((part, Fraction(int(count))))
        return scale, found

    @_remembered
    def polynomial_term(self, p: Polynomial) -> Term:
        spend(25 * len(p))
        return sum_of(self.monomials(p))

    def term(self, r: Ratio) -> Term:
        """A term with this value, defined wherever the atoms are."""
        if r.d.is_one():
            return self.polynomial_term(r.n)
        scale = self.leading(r.d)
        unit = fmpq(scale.numerator, scale.denominator)
        return self.polynomial_term(r.n / unit) / self.polynomial_term(r.d / unit)


def _rank(item: tuple[Fraction, Monomial]) -> tuple[bool, list[tuple[int, int, float]]]:
    """Small atoms and high powers first, and the constant last."""
    powers = item[1].items()
    return not powers, sorted([(a.size, a.key, -k.numerator / k.denominator) for a, k in powers])


def product_of(scale: Fraction, powers: Monomial) -> Term:
    parts, exponents = [], []
    for atom in sorted(powers, key=_SMALL_FIRST):
        k = num(powers[atom])
        if atom.op == "exp":
            exponents.append(atom.args[0] if k is ONE else k * atom.args[0])
        elif k is _HALF:
            parts.append(sqrt(atom))
        else:
            parts.append(atom if k is ONE else atom**k)
    if exponents:
        parts.append(exp(reduce(operator.add, exponents)))
    number = num(scale)
    if parts and number is ONE:
        return reduce(operator.mul, parts)
    if parts and number is _MINUS_ONE:
        return -reduce(operator.mul, parts)
    return reduce(operator.mul, parts, number)


def sum_of(monomials: list[tuple[Fraction, Monomial]]) -> Term:
    if len(monomials) > 1:
        monomials = sorted(monomials, key=lambda item: (item[0].numerator < 0, _rank(item)))
    if len(monomials) > SHALLOW_SUM:
        half = len(monomials) // 2
        return sum_of(monomials[:half]) + sum_of(monomials[half:])
    total = product_of(*monomials[0]) if monomials else ZERO
    for scale, powers in monomials[1:]:
        if scale.numerator > 0:
            total += product_of(scale, powers)
        else:
            total -= product_of(-scale, powers)
    return total
