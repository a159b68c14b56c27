"""Terms as quotients of polynomials, by the laws of a field alone.

Whatever is not a sum, product, quotient or integer power is an unknown. That is less than
`Algebra` sees, but it is quicker, and the number of unknowns is no limit.
Invariant: where a term is defined, its denominator is not 0 and the quotient is its value.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpq_mpoly_ctx

from boundkit.kernel.errors import require
from boundkit.kernel.field import Polynomial
from boundkit.kernel.linear import linear, rational
from boundkit.kernel.terms import Term
from boundkit.kernel.work import spend

Quotient = tuple[Polynomial, Polynomial]
MAX_UNKNOWNS, MAX_POWER, MAX_TERMS = 1_000, 999, 200_000
MAX_BITS, MAX_TOTAL_DEGREE, MAX_MEMORY = 2**20, 2**20, 2**32
MONOMIAL_BITS = 200  # of memory, beside its coefficient


def ring_of(size: int) -> fmpq_mpoly_ctx:
    """The polynomials in v0, v1, and so on."""
    require(size <= MAX_UNKNOWNS, "there are too many unknowns")
    return fmpq_mpoly_ctx.get(("v", size), "deglex")


def exact(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    """p*q, unless that could exhaust the memory: FLINT would end the process."""
    if p.is_one() or q.is_one():
        return p * q
    bits = max(map(fmpq.height_bits, [*p.coeffs(), *q.coeffs()]), default=0)
    pairs = len(p) * len(q)
    require(
        bits < MAX_BITS
        and p.total_degree() + q.total_degree() < MAX_TOTAL_DEGREE
        and pairs * (2 * bits + MONOMIAL_BITS) < MAX_MEMORY,
        "the product is too large",
    )
    spend(4 + 0.3 * (len(p) + len(q)) + pairs * (0.02 + bits / 5_000))
    product = p * q
    require(len(product) <= MAX_TERMS, "the expansion is too large")
    return product


def power(p: Polynomial, exponent: int) -> Polynomial:
    if exponent <= 1:
        return p**exponent
    half = power(p, exponent // 2)
    square = times(half, half)
    return times(square, p) if exponent % 2 else square


def _whole_exponent(part: Term) -> int | None:
    value = rational(part.args[1]) if part.op == "pow" else None
    if value is None or value.denominator != 1 or abs(value) > MAX_POWER:
        return None
    return value.numerator


@lru_cache(maxsize=30_000)
def unknowns(term: Term) -> tuple[Term, ...]:
    found: dict[Term, None] = {}
    for part, _ in linear(term)[0]:
        if part.op in ("mul", "div"):
            found.update(dict.fromkeys([*unknowns(part.args[0]), *unknowns(part.args[1])]))
        elif _whole_exponent(part) is not None:
            found.update(dict.fromkeys(unknowns(part.args[0])))
        else:
            found[part] = None
    return tuple(found)


class Quotients:
    """The quotients of some terms, and of any others that have no further unknowns."""

    def __init__(self, terms: Iterable[Term]) -> None:
        found = {unknown for term in terms for unknown in unknowns(term)}
        self.unknowns = sorted(found, key=lambda t: (t.size, t.name, t.key))
        self.ring = ring_of(len(found))
        self._one = self.ring.constant(1)
        generators = zip(self.unknowns, self.ring.gens(), strict=True)
        self._parts = {unknown: (generator, self._one) for unknown, generator in generators}

    def __call__(self, term: Term) -> Quotient:
        parts, constant = linear(term)
        spend(3 + 3 * len(parts))
        top, bottom = self.ring.constant(exact(constant)), self._one
        for part, weight in parts:
            if part not in self._parts:
                self._parts[part] = self._expand(part)
            n, d = self._parts[part]
            if d == bottom:
                top += n * exact(weight)
            else:
                common = d.gcd(bottom)
                top = times(top, d / common) + times(n, bottom / common) * exact(weight)
                bottom = times(bottom, d / common)
        return self._lowest(top, bottom)

    def _expand(self, part: Term) -> Quotient:
        n, d = self(part.args[0])
        if (exponent := _whole_exponent(part)) is not None:
            if exponent < 0:
                n, d = d, n
            return self._lowest(power(n, abs(exponent)), power(d, abs(exponent)))
        top, bottom = self(part.args[1])
        if part.op == "div":
            top, bottom = bottom, top
        return self._lowest(times(n, top), times(d, bottom))

    def _lowest(self, n: Polynomial, d: Polynomial) -> Quotient:
        if d.is_one():
            return n, d
        require(d, "a denominator is 0")
        spend(20 + 3 * (len(n) + len(d)))
        common = n.gcd(d) * d.leading_coefficient()
        return n / common, d / common
