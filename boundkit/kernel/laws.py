"""The normal form of a term: a rational function of atoms, by the laws of each function.

The term must be defined at the point in question. Each law is an identity there, and makes only
atoms that are defined there. A law that needs more, such as a sign, asks `holds` first.
"""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

from flint import fmpz

from boundkit.kernel.calculus import body_at
from boundkit.kernel.errors import require
from boundkit.kernel.field import ROOT, Field, Monomial, Polynomial, Ratio
from boundkit.kernel.functions import FUNCTIONS, exp, log, sin, sqrt
from boundkit.kernel.goals import Prop, difference
from boundkit.kernel.linear import rational
from boundkit.kernel.special import MAX_SHIFT
from boundkit.kernel.terms import (
    BINDERS,
    INFINITIES,
    ONE,
    PI,
    POLYGAMMAS,
    ZERO,
    E,
    Term,
    app,
    fresh,
    num,
)

HALF = Fraction(1, 2)
# These limits decide what a normal form is, so they are part of the certificate format.
MAX_MULTIPLE = 64  # exp(k*u) is a power of exp(u) up to this k ...
MAX_DIVISOR = 12  # ... and exp(u/k) a root of it
MAX_ANGLES = 8  # sin(k*u) is written in sin(u) and cos(u) up to this k
MAX_UNROLLED = 24  # a sum or product of so many terms is written out
MAX_FACTORED_BITS, PRIME_BITS = 400, 12  # a shorter integer is split into primes this short
MAX_FACTORIAL, MAX_LOG_FACTORIAL = 2_000, 60  # gamma and loggamma are exact up to here
MAX_CHOSEN = 200  # binomial(n, k) is a polynomial in n up to this k
_ARITHMETIC: dict[str, Callable[..., Ratio]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
}
# sin(k*pi) for the angles of the first quadrant that have simple sines.
SINES = {
    Fraction(0): ZERO,
    Fraction(1, 6): num(HALF),
    Fraction(1, 4): sqrt(2) / 2,
    Fraction(1, 3): sqrt(3) / 2,
    HALF: ONE,
}


class Algebra(Field):
    def __init__(self, holds: Callable[[Prop], bool]) -> None:
        super().__init__()
        self.holds = holds
        # A Ratio refers to its field, so keeping one here would make a cycle, which is freed late.
        self.forms: dict[Term, tuple[Polynomial, Polynomial]] = {}
        self.angles: dict[Term, Fraction] = {}  # the multiple of each that sines are written in

    def normal(self, term: Term) -> Ratio:
        while True:
            angles = dict(self.angles)
            result = self.form(term)
            if angles == self.angles:
                return result
            self.forms.clear()  # a finer angle may have turned up half way

    def on_circle(self, r: Ratio) -> Ratio:
        """r with each cos^2 written as 1 - sin^2."""
        for atom in [a for a in self.atoms if a.op == "cos"]:
            circle = (self.atom(atom, 2) + self.atom(sin(atom.args[0]), 2) - 1).n
            r = self.ratio(r.n % circle, r.d % circle)
        return r

    def is_zero(self, term: Term) -> bool:
        return not self.on_circle(self.normal(term)).n

    def form(self, term: Term) -> Ratio:
        if (known := self.forms.get(term)) is not None:
            return Ratio(self, *known)
        value = None if term.free else rational(term)
        found = self._expand(term) if value is None else self.number(value)
        self.forms[term] = found.n, found.d
        return found

    def _expand(self, term: Term) -> Ratio:
        op, args = term.op, term.args
        if not args:
            return self.atom(term)
        if op in BINDERS:
            return self._binder(term)
        if op in FUNCTIONS and (means := FUNCTIONS[op].means):
            return self.form(means(*args))
        if op in _ARITHMETIC:
            return _ARITHMETIC[op](*map(self.form, args))
        match op:
            case "min" | "max":
                gap = app("abs", args[0] - args[1])
                return self.form((args[0] + args[1] + (gap if op == "max" else -gap)) / 2)
            case "pow":
                return self._pow(*args)
            case "abs":
                return self._abs(*args)
            case "binomial":
                return self._binomial(*args)
        return self._function(op, *map(self.form, args))

    def _function(self, op: str, *args: Ratio) -> Ratio:
        """The laws that need polynomial arithmetic are here, and the others in the table's rows."""
        match op:
            case "exp":
                return self._exp(*args)
            case "log":
                return self._log(*args)
            case "sin" | "cos":
                sine, cosine = self._circular(*args)
                return sine if op == "sin" else cosine
            case "asin" | "atan" | "erfc":
                return self._odd(op, *args)
            case "floor":
                return self._floor(*args)
        if op in ("gamma", "loggamma", "digamma", *POLYGAMMAS):
            return self._gamma(op, *args)
        law = FUNCTIONS[op].law
        simpler = law(self.holds, *map(self.term, args)) if law else None
        return self._opaque(op, *args) if simpler is None else self.form(simpler)

    def _opaque(self, op: str, *args: Ratio) -> Ratio:
        return self.atom(app(op, *map(self.term, args)))

    def _positive(self, u: Ratio, kind: str = ">") -> bool:
        return self.holds(Prop(kind, self.term(u)))

    def _offset(self, u: Ratio) -> Fraction:
        """The constant term of a polynomial."""
        constants = (c for c, powers in self.monomials(u.n) if not powers)
        return sum(constants, Fraction(0)) if u.d.is_one() else Fraction(0)

    def _product(self, powers: Monomial) -> Ratio:
        return math.prod((self.atom(a, k) for a, k in powers.items()), start=self.number(1))

    def _summands(self, u: Ratio) -> list[tuple[Fraction, Ratio]]:
        """u as a sum of multiples of simple parts."""
        whole, rest = (u.n, u.n * 0) if len(u.d) == 1 else divmod(u.n, u.d)
        under = self.ratio(u.d) if len(u.d) == 1 else self.number(1)
        parts = [(c, self._product(powers) / under) for c, powers in self.monomials(whole)]
        if rest:
            scale = self.leading(rest) / self.leading(u.d)
            parts.append((scale, self.ratio(rest, u.d) / scale))
        return parts

    def _bases(self, u: Ratio, kind: str) -> list[tuple[Term, Fraction]]:
        """u >= 0 as a product of powers of terms that are >= 0.

        Factors whose sign is known, strictly if `kind` is ">", come out; the rest stay together.
        """
        (top, above), (bottom, under) = self.factors(u.n), self.factors(u.d)
        scale, bases, rest = top / bottom, [], self.number(1)
        for p, k in [*above, *((p, -k) for p, k in under)]:
            base = self.polynomial_term(p)
            if base.op == "exp" or self.holds(Prop(kind, base)):
                bases.append((base, k))
            elif k.denominator == 1 and self.holds(Prop(kind, self.polynomial_term(-p))):
                bases.append((self.polynomial_term(-p), k))
                scale *= (-1) ** abs(k.numerator)
            else:
                rest *= self.ratio(p) ** k.numerator if k.denominator == 1 else self.atom(base, k)
        if rest.constant != 1 or scale < 0:
            if kind == ">=":  # a factor that may be 0 would hide the sign of the rest
                return self._bases(u, ">")
            bases.append((self.term(rest if scale > 0 else -rest), Fraction(1)))
        for whole, sign in ((abs(scale.numerator), 1), (scale.denominator, -1)):
            short = whole.bit_length() < MAX_FACTORED_BITS
            primes = fmpz(whole).factor_smooth(PRIME_BITS) if short else [(whole, 1)]
            bases += [(num(int(p)), Fraction(sign * int(k))) for p, k in primes]
        return bases

    def _root(self, base: Term, power: Fraction) -> Ratio:
        """base^power for base >= 0."""
        u = self.form(base)
        if base.op == "exp":
            return self._exp(self.form(base.args[0]) * power)
        if power.denominator == 1:
            return u**power.numerator
        if (power * ROOT).denominator != 1 or not u.d.is_one() or abs(power) > MAX_MULTIPLE:
            return self.atom(base ** num(abs(power)), 1 if power > 0 else -1)
        if base not in self.atoms:
            self.relations.append((self.atom(base) - u).n)
        whole = math.floor(power) if base.op == "num" else 0  # keeps sqrt(2) out of denominators
        return self.atom(base, power - whole) * u**whole

    def _pow(self, base: Term, exponent: Term) -> Ratio:
        u, v = self.form(base), self.form(exponent)
        power = v.constant
        if power is not None and power.denominator == 1:
            return u**power.numerator
        if not u.n and self._positive(v):
            return u
        if power is not None:  # a power that is no integer is defined, so u >= 0
            require(u.n, "0 has no negative power")
            roots = (self._root(b, k * power) for b, k in self._bases(u, ">="))
            return math.prod(roots, start=self.number(1))
        if self.holds(Prop(">", base)) or self._positive(u):
            return self._exp(v * self._log(u))
        if 1 <= self._offset(v) <= MAX_SHIFT and (
            self._positive(v - 1, ">=") or self._positive(u, "!=")
        ):
            return u * self._pow(base, self.term(v - 1))
        return self._opaque("pow", u, v)

    def _log(self, u: Ratio) -> Ratio:
        require(u.n, "0 has no logarithm")
        total = self.number(0)
        for base, k in self._bases(u, ">="):  # u is not 0, so no base is
            if base.op == "exp" or base is E:
                total += self.form(base.args[0] if base.args else ONE) * k
            else:
                total += self.atom(log(base)) * k
        return total

    def _exp(self, u: Ratio) -> Ratio:
        groups: dict[Term, Ratio] = defaultdict(lambda: self.number(0))
        under = self.ratio(u.d)
        for c, powers in self.monomials(u.n):
            logs = [atom for atom, k in powers.items() if atom.op == "log" and k == 1]
            chosen = min(logs, key=lambda atom: (not atom.free, atom.key), default=ONE)
            groups[chosen] += (
                self._product({a: k for a, k in powers.items() if a is not chosen}) * c
            )
        result = self.number(1)
        for logarithm, share in groups.items():
            for c, part in self._summands(share / under):
                moderate = abs(c) <= MAX_MULTIPLE and c.denominator <= MAX_DIVISOR
                moderate = moderate and (c * ROOT).denominator == 1
                if part.constant == 1 and logarithm is not ONE and abs(c) <= MAX_MULTIPLE:
                    result *= self._root(logarithm.args[0], c)
                    continue
                part *= 1 if logarithm is ONE else self.atom(logarithm)
                if not moderate:
                    part, c = part * abs(c), c / abs(c)
                result *= self.atom(E if part.constant == 1 else exp(self.term(part)), c)
        return result

    def _abs(self, inner: Term) -> Ratio:
        u = self.form(inner)
        for sign, signed in ((1, inner), (-1, difference(ZERO, inner))):
            if self.holds(Prop(">=", signed)):
                return u * sign
        (top, above), (bottom, under) = self.factors(u.n), self.factors(u.d)
        result = self.number(abs(top / bottom))
        for p, k in [*above, *((p, -k) for p, k in under)]:
            part, term = self.ratio(p), self.polynomial_term(p)
            if k.denominator != 1:
                result *= self.atom(term, k)
            elif k % 2 == 0 or self._positive(part, ">="):
                result *= part**k.numerator
            elif self._positive(-part, ">="):
                result *= (-part) ** k.numerator
            else:
                if (size := app("abs", term)) not in self.atoms:
                    self.relations.append((self.atom(size, 2) - part**2).n)
                result *= self.atom(size, k)
        return result

    def _circular(self, u: Ratio) -> tuple[Ratio, Ratio]:
        """(sin u, cos u), by the addition formulas."""
        s, c = self.number(0), self.number(1)
        for multiple, part in self._summands(u):
            angle, count = self.term(part), 1
            quarters, rest = divmod(multiple, HALF)
            if angle is PI and rest in SINES:
                ds, dc = self.form(SINES[rest]), self.form(SINES[HALF - rest])
                for _ in range(quarters % 4):
                    ds, dc = dc, -ds
            elif angle.op in ("asin", "atan") and multiple in range(-MAX_ANGLES, MAX_ANGLES + 1):
                x, count = angle.args[0], int(multiple)
                dc = self.form(sqrt(1 - x**2) if angle.op == "asin" else 1 / sqrt(1 + x**2))
                ds = self.form(x) * (1 if angle.op == "asin" else dc)
            else:
                unit = self.angles.get(angle, abs(multiple))
                unit /= (multiple / unit).denominator
                if max(abs(multiple), self.angles.get(angle, unit)) <= MAX_ANGLES * unit:
                    self.angles[angle] = unit
                else:
                    unit = abs(multiple)
                count = int(multiple / unit)
                ds, dc = self._opaque("sin", part * unit), self._opaque("cos", part * unit)
            if count < 0:
                ds = -ds
            for _ in range(abs(count)):
                s, c = s * dc + c * ds, c * dc - s * ds
        return s, c

    def _odd(self, op: str, u: Ratio) -> Ratio:
        """asin, atan and 1 - erfc are odd."""
        if not u.n:
            return self.number(1 if op == "erfc" else 0)
        looks_negative = self.leading(u.n) / self.leading(u.d) < 0
        if not self._positive(u, ">=") and (looks_negative or self._positive(-u, ">=")):
            return -self._odd_value(op, -u) + (2 if op == "erfc" else 0)
        return self._odd_value(op, u)

    def _odd_value(self, op: str, u: Ratio) -> Ratio:
        if op == "erfc" or self.term(u).free:
            return self._opaque(op, u)
        for angle, sine in SINES.items():
            cosine = self.form(SINES[HALF - angle]) if op == "atan" else 1
            if not (u * cosine - self.form(sine)).n:
                return self.atom(PI) * angle
        return self._opaque(op, u)

    def _gamma(self, op: str, u: Ratio) -> Ratio:
        """The recurrence gamma(u + 1) = u*gamma(u), its logarithm and its derivatives."""
        value, offset = u.constant, self._offset(u)
        if op in ("gamma", "loggamma") and value is not None:
            most = MAX_FACTORIAL if op == "gamma" else MAX_LOG_FACTORIAL
            whole = value.denominator == 1 and 0 < value <= most
            if whole or value == HALF:
                exact = num(math.factorial(int(value) - 1)) if whole else sqrt(PI)
                return self.form(exact if op == "gamma" else log(exact))
        if op == "gamma" and self._positive(u):
            return self._exp(self._gamma("loggamma", u))
        down = 1 <= offset <= MAX_SHIFT and self._positive(u - 1)
        if not (down or -MAX_SHIFT <= offset < 0):
            return self._opaque(op, u)
        low = u - 1 if down else u
        other = self._gamma(op, low if down else u + 1)
        if op == "gamma":
            return other * low if down else other / low
        if op == "loggamma":
            step = self._log(low)
        else:
            order = ["digamma", *POLYGAMMAS].index(op)
            step = (-low) ** -order / low * math.factorial(order)
        return other + step if down else other - step

    def _binomial(self, n: Term, k: Term) -> Ratio:
        for side in (self.form(k).constant, self.form(n - k).constant):
            if side is not None and side.denominator == 1 and side <= MAX_CHOSEN:
                if side < 0:
                    return self.number(0)
                factors = ((self.form(n) - i) / (i + 1) for i in range(int(side)))
                return math.prod(factors, start=self.number(1))
        if self._positive(self.form(k + 1)) and self._positive(self.form(n - k + 1)):
            return self.form(app("gamma", n + 1) / (app("gamma", k + 1) * app("gamma", n - k + 1)))
        return self._opaque("binomial", self.form(n), self.form(k))

    def _floor(self, u: Ratio) -> Ratio:
        whole = math.floor(self._offset(u))
        if u.constant is not None:
            return self.number(whole)
        if self.holds(Prop("integer", self.term(u - whole))):
            return u
        return self._opaque("floor", u - whole) + whole

    def _binder(self, term: Term) -> Ratio:
        body, index, *limits = term.args
        low, high = (t if t in INFINITIES else self.term(self.form(t)) for t in limits)
        length = None if {low, high} & set(INFINITIES) else self.form(high - low).constant
        if term.op == "integral" and length == 0:
            return self.number(0)
        if term.op != "integral" and length is not None and length < MAX_UNROLLED:
            parts = [self.form(body_at(term, low + k)) for k in range(int(length) + 1)]
            if term.op == "sum":
                return sum(parts, self.number(0))
            return math.prod(parts, start=self.number(1))
        k = fresh("k", body.free - index.free)
        return self.atom(app(term.op, body_at(term, k), k, low, high))
