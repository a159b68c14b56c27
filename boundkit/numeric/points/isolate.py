"""Solving a condition for one variable, by undoing the operations around it."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from boundkit.kernel.functions import FUNCTIONS
from boundkit.kernel.terms import ONE, ZERO, Term, app, num, var
from boundkit.kernel.work import metered_cache
from boundkit.numeric.floats import evaluate, written_value
from boundkit.numeric.functions import numerics

MINUS_ONE = num(-1)
SOME_ZEROS = "0"  # in place of a relation: like "=", but some solutions may be left out
EQUATIONS = ("=", SOME_ZEROS)


@dataclass(frozen=True)
class VariableBound:
    """`side * (variable - root)` stands in `relation` (">", ">=" or "=") to 0.

    `side` is ONE for a lower bound, MINUS_ONE for an upper one, or a term whose sign decides.
    """

    root: Term
    side: Term
    relation: str


Cases: TypeAlias = list[tuple[VariableBound, ...]]  # alternatives, in each of which all bounds hold


@metered_cache(maxsize=4096)
def isolate(term: Term, relation: str, name: str) -> Cases | None:
    """Bounds on `name` that say `term relation 0`, or None if it cannot be isolated."""
    return _undo(term, ZERO, ONE, relation, name)


def solutions(term: Term, name: str) -> list[Term] | None:
    """Values of `name` at which the term may be 0, or None if it cannot be isolated.

    >>> from boundkit.notation import parse_term
    >>> solutions(parse_term("2*exp(x) - y"), "x")
    [log(y/2)]
    """
    cases = isolate(term, SOME_ZEROS, name)
    if cases is None:
        return None
    return [bound.root for case in cases for bound in case if bound.relation == SOME_ZEROS]


def both(first: Cases | None, second: Cases | None) -> Cases | None:
    return None if first is None or second is None else [a + b for a in first for b in second]


def fold(op: str, a: Term, b: Term) -> Term:
    """Arithmetic that drops zeros and ones, and works out rational numbers."""
    if op == "mul" and ZERO in (a, b):
        return ZERO
    if b is (ZERO if op in ("add", "sub") else ONE):
        return a
    if (op, a) in (("add", ZERO), ("mul", ONE)):
        return b
    if op == "sub" and a is ZERO:
        return _negated(b)
    if op in ("mul", "div") and b is MINUS_ONE:
        return _negated(a)
    term = app(op, a, b)
    return term if term.free or (value := written_value(term)) is None else num(value)


def _negated(term: Term) -> Term:
    if not term.free and (value := written_value(term)) is not None:
        return num(-value)
    return term.args[0] if term.op == "neg" else -term


def _sign(term: Term) -> Term:
    """ONE or MINUS_ONE for a constant of clear sign, and otherwise the term."""
    if term.free:
        return term
    if (exact := written_value(term)) is not None:
        return num((exact > 0) - (exact < 0))
    (value,), (error,) = evaluate(term, {})
    if not abs(value) > error:
        return term
    return ONE if value > 0 else MINUS_ONE


def _undo(term: Term, other: Term, side: Term, relation: str, name: str) -> Cases | None:
    """Solve `side * (term - other) relation 0`."""
    if term.op == "var":
        return [(VariableBound(other, ONE if relation in EQUATIONS else side, relation),)]

    def solve(inner: Term, target: Term, factor: Term = ONE) -> Cases | None:
        return _undo(inner, target, fold("mul", side, _sign(factor)), relation, name)

    def by_sign(inner: Term, positive: Cases | None, negative: Cases | None) -> Cases | None:
        if relation not in EQUATIONS:
            positive = both(positive, _undo(inner, ZERO, ONE, ">=", name))
            negative = both(negative, _undo(inner, ZERO, MINUS_ONE, ">=", name))
        return None if positive is None or negative is None else positive + negative

    def even(inner: Term, radius: Term) -> Cases | None:
        right, left = solve(inner, radius), solve(inner, _negated(radius), MINUS_ONE)
        if side is MINUS_ONE and relation not in EQUATIONS:
            return both(right, left)
        return by_sign(inner, right, left)

    op, a, b = term.op, term.args[0], term.args[-1]
    if op == "neg":
        return solve(a, _negated(other), MINUS_ONE)
    if op == "abs":
        return even(a, other)
    # Where the other side is out of a rising function's range, its inverse there is undefined or
    # out of the domain, and so bounds nothing.
    if op == "sqrt":
        return solve(a, other**2 if _sign(other) is ONE else other * app("abs", other))
    if inverse := numerics(op).inverse:
        if relation == SOME_ZEROS:
            return [case for value in inverse(other) for case in solve(a, value) or ()]
        # The inverses of these two are periodic, and would give a bound where there is none.
        if FUNCTIONS[op].shape == "rising" and op not in ("asin", "atan"):
            return solve(a, inverse(other)[0])
    if (
        op in ("min", "max")
        and relation not in EQUATIONS
        and side is (ONE if op == "min" else MINUS_ONE)
    ):
        free: Cases = [()]
        return both(*(solve(part, other) if name in part.free else free for part in (a, b)))
    if op not in ("add", "sub", "mul", "div", "pow"):
        return None
    if name in a.free and name in b.free:
        if op == "div":
            cleared = fold("sub", a, fold("mul", other, b))
            if name not in cleared.free:
                return None
            return by_sign(b, solve(cleared, ZERO), solve(cleared, ZERO, MINUS_ONE))
        once = _mentioned_once(term, name)
        return None if once is None else solve(once, other)
    inner, fixed = (a, b) if name in a.free else (b, a)
    if op == "add":
        return solve(inner, fold("sub", other, fixed))
    if op == "mul":
        return solve(inner, ZERO if other is ZERO else fold("div", other, fixed), fixed)
    if op == "sub":
        if inner is a:
            return solve(a, fold("add", other, b))
        return solve(b, fold("sub", a, other), MINUS_ONE)
    if op == "div":
        if inner is a:
            return solve(a, fold("mul", other, b), b)
        if other is ZERO:
            return solve(b, ZERO, a)
        root = fold("div", a, other)
        return by_sign(b, solve(b, root, _negated(other)), solve(b, root, other))
    if inner is b:
        return solve(b, app("log", other) / app("log", a), app("log", a))
    exponent = written_value(b)
    if exponent is None or exponent.denominator > 1:
        positive = solve(a, fold("pow", other, fold("div", ONE, b)), b)
        if positive is None or not b.free:
            return positive
        # The exponent may be an integer, and then the base may be negative.
        return positive + (_undo(a, ZERO, MINUS_ONE, ">", name) or [])
    if exponent <= 0:
        return solve(1 / fold("pow", a, num(-exponent)), other) if exponent else None
    if exponent % 2 == 0:
        return even(a, _root(other, exponent))
    if relation == SOME_ZEROS and exponent > 1:  # whichever of the two is defined
        roots = _root(other, exponent), -_root(_negated(other), exponent)
        return [case for root in roots for case in solve(a, root) or ()]
    return solve(a, _odd_root(other, exponent))


def _root(term: Term, degree: Fraction) -> Term:
    if term in (ZERO, ONE) or degree == 1:
        return term
    return app("sqrt", term) if degree == 2 else term ** (1 / degree)


def _odd_root(term: Term, degree: Fraction) -> Term:
    sign = _sign(term)
    if sign in (ZERO, ONE) or degree == 1:
        return _root(term, degree)
    if sign is MINUS_ONE:
        return -_root(_negated(term), degree)
    return _root(app("max", term, 0), degree) - _root(app("max", -term, 0), degree)


def _mentioned_once(term: Term, name: str) -> Term | None:
    """A linear or quadratic term in `name`, rewritten to mention it only once."""
    found = _coefficients(term, name)
    if found is None:
        return None
    x, (c, b, a) = var(name), [*found, ZERO, ZERO][:3]
    if a is ZERO:
        return None if b is ZERO else fold("add", fold("mul", b, x), c)
    shift = fold("div", b, fold("mul", num(2), a)) if b is not ZERO else ZERO
    rest = fold("sub", c, fold("mul", a, fold("mul", shift, shift)))
    return fold("add", fold("mul", a, fold("add", x, shift) ** 2), rest)


def _coefficients(term: Term, name: str) -> list[Term] | None:
    """The coefficients of a polynomial in `name` of degree at most 2, lowest first."""
    if name not in term.free:
        return [term]
    op = term.op
    if op == "var":
        return [ZERO, ONE]
    if op == "pow" and written_value(term.args[1]) == 2:
        return _coefficients(term.args[0] * term.args[0], name)
    if op not in ("neg", "add", "sub", "mul", "div"):
        return None
    a, b = _coefficients(term.args[0], name), None
    if a is not None and op == "neg":
        return [_negated(c) for c in a]
    if a is None or (b := _coefficients(term.args[1], name)) is None:
        return None
    if op == "div":
        return [c if c is ZERO else fold(op, c, b[0]) for c in a] if len(b) == 1 else None
    if op != "mul":
        size = max(len(a), len(b))
        a, b = (part + [ZERO] * (size - len(part)) for part in (a, b))
        return [fold(op, p, q) for p, q in zip(a, b, strict=True)]
    product = [ZERO] * (len(a) + len(b) - 1)
    for i, p in enumerate(a):
        for j, q in enumerate(b):
            product[i + j] = fold("add", product[i + j], fold("mul", p, q))
    return product if len(product) <= 3 else None
