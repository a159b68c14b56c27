"""Random uses of the rules of `integrals.py` and `compute.py`, against the oracle."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from boundkit.kernel.goals import KINDS, Goal, Prop, Tends, defined, relate
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.terms import ZERO, Term, app, num, substitute, var
from fuzzing import Unsound, terms
from fuzzing.oracle import Point, holds, real, value
from fuzzing.terms import K, X, Y

J = var("j")
CHANGES = [J**3 + J, 2 * J + 1, app("exp", J), app("atan", J), J**2, -J, app("sin", 2 * J)]


def _at(at: Point) -> Goal:
    return Goal(frozenset(relate(var(n), "=", num(x)) for n, x in at.items()), defined(ZERO))


def _are_true(premises: list[Goal], at: Point, indices: list[Fraction]) -> bool:
    for premise in premises:
        if isinstance(claim := premise.conclusion, Tends):  # each change here is continuous
            there = substitute(claim.term, {J.name: claim.point})
            if abs(real(value(there - claim.limit, at))) > 1e-40:
                return False
            continue
        for j in indices if J.name in premise.free else indices[:1]:
            point = {**at, J.name: j}
            if all(holds(p, point) for p in premise.conditions) and not holds(claim, point):
                return False
    return True


def strict_sums(rng: Random) -> int:
    """A combination of sums is positive wherever the premises hold; the range is often empty."""
    at = {name: Fraction(rng.randint(-3, 4), rng.choice([1, 1, 1, 2])) for name in "xy"}
    ends = rng.choice([X, num(0)]), rng.choice([Y, X - 1, num(2)])
    bodies = (terms.term(rng, 1, (X, K), 0) for _ in range(rng.randint(1, 2)))
    parts = tuple((num(terms.number(rng)), app("sum", body, K, *ends)) for body in bodies)
    *premises, rest = apply(_at(at), Step("strictly", {"parts": parts, "k": J}))
    if not _are_true(premises, at, [*map(Fraction, range(-5, 6))]):
        return 0
    if not all(holds(shown, at) for shown in rest.conditions):
        raise Unsound(f"strictly with {parts} fails at {at}")
    return 1


def changes_of_variable(rng: Random) -> int:
    """Two integrals are equal wherever the premises hold; a change may fall, or miss a limit."""
    at, change = terms.point(rng), rng.choice(CHANGES)
    low, high = (num(Fraction(rng.randint(-3, 3), 2)) for _ in range(2))
    ends = [substitute(change, {J.name: end}) + rng.choice([0, 0, 0, 1]) for end in (low, high)]
    binder = app("integral", rng.choice([K * X + 1, K**2 - Y, app("cos", K)]), K, *ends)
    rule = {"binder": binder, "k": J, "change": change, "low": low, "high": high}
    *premises, rest = apply(_at(at), Step("substitution", rule))
    if not _are_true(premises, at, [Fraction(j, 4) for j in range(-6, 7)]):
        return 0
    ((_, gap),) = rest.conditions - _at(at).conditions
    if abs(real(value(gap, at))) > 1e-12:
        raise Unsound(f"substitution with {rule} fails at {at}")
    return 1


def stairs(rng: Random) -> int:
    """Wherever the premises hold, the integrand is defined throughout: a step may hide a pole."""
    at, step = terms.point(rng), var("n")
    op, slope = rng.choice(["floor", "ceil"]), num(rng.choice([1, -1, 2, Fraction(1, 2)]))
    stair = app(op, slope * K + X)
    body = rng.choice([1 / (stair - Y), app("log", stair + K), 1 / (K - stair + 1), stair**-1 * K])
    low, high = sorted(rng.randint(-4, 4) for _ in range(2))
    rule = {"k": J, "stair": substitute(stair, {K.name: J}), "j": step}
    binder = app("integral", body, K, low, high)
    *premises, _ = apply(_at(at), Step("piecewise", {"binder": binder, **rule}))
    grid = [Fraction(j, 4) for j in range(4 * low, 4 * high + 1)]
    for j in grid:
        nearest = int(value(rule["stair"], {**at, J.name: j}))
        points = ({**at, step.name: Fraction(nearest + shift)} for shift in (-1, 0, 1))
        if not all(_are_true(premises, point, [j]) for point in points):
            return 0
    if not all(holds(defined(body), {**at, K.name: j}) for j in grid):
        raise Unsound(f"piecewise accepts {binder} at {at}")
    return 1


def _rational_term(rng: Random, depth: int, leaves: list[Term]) -> Term:
    if not depth:
        return rng.choice([*leaves, num(terms.number(rng))])
    if rng.random() < 0.2:
        index, ends = rng.choice([K, J]), (_rational_term(rng, 0, leaves) for _ in range(2))
        body = _rational_term(rng, depth - 1, [*leaves, index])
        return app(rng.choice(["sum", "product"]), body, index, *ends)
    unary = rng.random() < 0.4
    names = (
        "neg abs floor ceil sign factorial gamma" if unary else "add sub mul div pow min binomial"
    )
    args = (_rational_term(rng, depth - 1, leaves) for _ in range(1 if unary else 2))
    return app(rng.choice(names.split()), *args)


def computations(rng: Random) -> int:
    """What `compute` accepts is true."""
    term = _rational_term(rng, rng.randint(1, 3), [])
    prop = Prop(rng.choice(KINDS), term - num(terms.number(rng)))
    apply(Goal(frozenset(), prop), Step("compute", {}))
    if not holds(prop, {}):
        raise Unsound(f"compute accepts {prop}")
    return 1
