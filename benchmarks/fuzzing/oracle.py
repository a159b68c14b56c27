"""What the notation means, written afresh with fractions and mpmath. It shares no mathematics with
the kernel. It is not rigorous, so it declines to answer near an edge or among huge numbers."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any

import mpmath

from boundkit.kernel.goals import Prop
from boundkit.kernel.terms import BINDERS, INFINITIES, Term, subterms

mp = mpmath.mp.clone()
mp.dps = 100
HUGE, TINY, QUADRATURE_DIGITS = 1e30, 1e-36, 25

Number = Any  # a Fraction, which is exact, or one of mpmath's reals
Point = Mapping[str, Number]


class Undefined(Exception):
    """The term has no value at the point."""


class Unsure(Exception):
    """Rounding could decide the matter."""


def real(x: Number) -> Any:
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction | int) else x


def rational(x: Number) -> Fraction:
    return x if isinstance(x, Fraction) else Fraction(int(mp.nint(x * 10**60)), 10**60)


def sign(x: Number) -> int:
    if not isinstance(x, Fraction) and abs(x) < TINY:
        raise Unsure
    return (x > 0) - (x < 0)


def is_integer(x: Number) -> bool:
    return x.denominator == 1 if isinstance(x, Fraction) else not sign(x - mp.nint(x))


def _need(condition: bool) -> None:
    if not condition:
        raise Undefined


def _alike(a: Number, b: Number) -> tuple[Number, Number]:
    return (a, b) if type(a) is type(b) else (real(a), real(b))


def _off_poles(x: Number) -> bool:
    return sign(x) > 0 or not is_integer(x)


_DOMAINS = {
    **dict.fromkeys(("log", "log2", "log10", "loggamma"), lambda x: sign(x) > 0),
    **{f"polygamma{n}": lambda x: sign(x) > 0 for n in range(1, 7)},
    **dict.fromkeys(("asin", "acos"), lambda x: sign(1 - x * x) >= 0),
    **dict.fromkeys(("gamma", "digamma"), _off_poles),
    "acosh": lambda x: sign(x - 1) >= 0,
    "atanh": lambda x: sign(1 - x * x) > 0,
    "tan": lambda x: sign(mp.cos(real(x))) != 0,
    "lambertw": lambda x: sign(real(x) + 1 / mp.e) > 0,
    "zeta": lambda x: sign(x - 1) != 0,
    "harmonic": lambda x: sign(x + 1) > 0,
    "E1": lambda x: sign(x) > 0,
    "Ei": lambda x: sign(x) != 0,
    "beta": lambda a, b: sign(a) > 0 and sign(b) > 0,
    "uppergamma": lambda a, x: sign(x) > 0 or (sign(x) == 0 and sign(a) > 0),
    "lowergamma": lambda a, x: sign(a) > 0 and sign(x) >= 0,
    "expint": lambda n, x: sign(x) > 0 or (sign(x) == 0 and sign(n - 1) > 0),
    "polygamma": lambda n, x: is_integer(n) and n >= 0 and _off_poles(x),
}
_FUNCTIONS = {
    "log2": lambda x: mp.log(x, 2),
    "lambertw": lambda x: mp.lambertw(x).real,
    "normcdf": mp.ncdf,
    "E1": mp.e1,
    "Ei": mp.ei,
    "uppergamma": lambda a, x: mp.gammainc(a, x, mp.inf),
    "lowergamma": lambda a, x: mp.gammainc(a, 0, x) if x else x,
    "expint": lambda n, x: mp.expint(n, x) if x else 1 / (n - 1),
    "polygamma": lambda n, x: mp.polygamma(int(n), x),
    **{f"polygamma{n}": partial(mp.polygamma, n) for n in range(1, 7)},
}
_ODD = ("sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "erf")
_EXACT = {
    **{(name, 0): 0 for name in (*_ODD, "lambertw", "harmonic")},
    **{(name, 0): 1 for name in ("exp", "cos", "cosh", "erfc")},
    **{(name, 1): 0 for name in ("log", "log2", "log10", "acos", "acosh", "loggamma")},
}
_OPERATIONS = {name: getattr(operator, name) for name in ("add", "sub", "mul")}
_OPERATIONS |= {"div": operator.truediv, "min": min, "max": max}


def _unary(op: str, x: Number) -> Number:
    if op in ("neg", "abs"):
        return -x if op == "neg" else abs(x)
    if op == "sign":
        return Fraction(sign(x))
    if op == "sqrt":
        return _power(x, Fraction(1, 2))
    if op == "factorial":
        return _unary("gamma", x + 1)
    if op in ("floor", "ceil"):
        return x if is_integer(x) else Fraction(int(mp.floor(real(x))) + (op == "ceil"))
    _need(op not in _DOMAINS or _DOMAINS[op](x))
    if isinstance(x, Fraction) and (op, x) in _EXACT:
        return Fraction(_EXACT[op, x])
    if isinstance(x, Fraction) and op == "gamma" and x.denominator == 1 and x < 30:
        return Fraction(math.factorial(int(x) - 1))
    if op in ("zeta", "gamma", "digamma") and x < -100:  # slow
        raise Unsure
    return (_FUNCTIONS.get(op) or getattr(mp, op))(real(x))


def _binary(op: str, a: Number, b: Number) -> Number:
    _need(_DOMAINS[op](a, b))
    if abs(a) > 100 or abs(b) > 100:  # slow
        raise Unsure
    return (_FUNCTIONS.get(op) or getattr(mp, op))(real(a), real(b))


def _power(base: Number, power: Number) -> Number:
    if abs(power) > 1000:
        raise Unsure
    if isinstance(power, Fraction) and power.denominator == 1:
        _need(power >= 0 or sign(base) != 0)
        return base ** int(power) if power else Fraction(1)
    if sign(base) <= 0:
        _need(sign(power) > 0 if sign(base) == 0 else is_integer(power))
        return base
    if isinstance(base, Fraction) and isinstance(power, Fraction) and power.denominator < 10:
        root = rational(real(base) ** real(1 / Fraction(power.denominator))).limit_denominator(999)
        if root**power.denominator == base:
            return root**power.numerator
    return real(base) ** real(power)


def _binomial(n: Number, k: Number) -> Number:
    _need(sign(n) >= 0)
    sides = (k, operator.sub(*_alike(n, k)))
    if not all(_off_poles(side + 1) for side in sides):
        return Fraction(0)
    below = operator.mul(*_alike(*(_unary("factorial", side) for side in sides)))
    return operator.truediv(*_alike(_unary("factorial", n), below))


def _binder(term: Term, point: Point) -> Number:
    body, index, *limits = term.args
    if any(limit in INFINITIES for limit in limits):
        raise Unsure
    low, high = (value(limit, point) for limit in limits)
    if term.op == "integral":
        return _integral(lambda t: value(body, {**point, index.name: t}), low, high)
    _need(is_integer(low) and is_integer(high))
    if high - low > 200:
        raise Unsure
    total, op = (Fraction(0), operator.add) if term.op == "sum" else (Fraction(1), operator.mul)
    for k in range(int(low), int(high) + 1):
        total = op(*_alike(total, value(body, {**point, index.name: Fraction(k)})))
    return total


def _integral(body: Any, low: Number, high: Number) -> Number:
    """Only where quadrature converges fast: a hidden pole or kink makes it decline."""
    if sign(operator.sub(*_alike(high, low))) == 0:
        return Fraction(0)
    for k in range(1, 12):
        body(rational(low) + (rational(high) - rational(low)) * k / 12)
    with mp.workdps(QUADRATURE_DIGITS):
        ends = [real(low), real(high)]
        total, error = mp.quad(
            lambda t: real(body(t)), ends, method="gauss-legendre", maxdegree=4, error=True
        )
    if error > 1e-22 * (1 + abs(total)):
        raise Unsure
    return total


def value(term: Term, point: Point) -> Number:
    """The term's value. Raises Undefined or Unsure."""
    done: dict[Term, Number] = {}
    for t in subterms(term):
        if t.op in BINDERS:
            result = _binder(t, point)
        elif t.op in ("num", "var"):
            result = point[t.name] if t.name else t.value
        elif t.op in ("pi", "e"):
            result = +getattr(mp, t.op)
        elif t.op == "oo":
            raise Unsure
        elif len(t.args) == 1:
            result = _unary(t.op, done[t.args[0]])
        elif t.op in ("pow", "binomial"):
            result = (_power if t.op == "pow" else _binomial)(*(done[a] for a in t.args))
        elif t.op in _DOMAINS:
            result = _binary(t.op, *(done[a] for a in t.args))
        else:
            _need(t.op != "div" or sign(done[t.args[1]]) != 0)
            result = _OPERATIONS[t.op](*_alike(*(done[a] for a in t.args)))
        if abs(result) > HUGE or (type(result) is Fraction and result.denominator >> 5000):
            raise Unsure
        done[t] = result
    return done[term]


def tolerance(*terms: Term) -> float:
    """How far a value of these terms may be off, relative to 1 + its size."""
    return 1e-14 if any(t.op == "integral" for t in subterms(*terms, bodies=True)) else 1e-40


def holds(prop: Prop, point: Point) -> bool:
    """Whether a proposition is true, which asks that its term be defined. Raises Unsure."""
    try:
        x = value(prop.term, point)
    except Undefined:
        return False
    if prop.kind == "defined":
        return True
    if not isinstance(x, Fraction):
        edge = mp.nint(x) if prop.kind == "integer" else 0
        if abs(x - edge) < tolerance(prop.term):
            raise Unsure
    if prop.kind == "integer":
        return is_integer(x)
    return sign(x) in {">": (1,), ">=": (0, 1), "=": (0,), "!=": (-1, 1)}[prop.kind]
