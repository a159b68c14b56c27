"""Random terms, points and conditions, drawn so that edges, poles and ties are common."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from boundkit.kernel.goals import KINDS, Prop, relate
from boundkit.kernel.terms import BINARY, PI, POLYGAMMAS, UNARY, E, Term, app, num, var
from fuzzing.oracle import Point, Undefined, Unsure, holds, value

X, Y, K = map(var, "xyk")
GRID = sorted({Fraction(k, d) for d in (1, 2) for k in range(-6, 7)})
ODD_ONES = [Fraction(1, 3), Fraction(-1, 4), Fraction(9, 10), Fraction(22, 7), Fraction(17)]
POWERS = [*map(Fraction, ["2", "2", "3", "-1", "-2", "0", "1/2", "1/3", "3/2", "-1/2", "2/7"])]
COMMON = ("exp", "log", "sqrt", "abs", "sin", "cos", "neg", "floor")


def number(rng: Random) -> Fraction:
    return rng.choice(rng.choice([GRID, GRID, ODD_ONES, [Fraction(k) for k in (0, 1, -1, 2)]]))


def term(rng: Random, depth: int, leaves: Sequence[Term] = (X, Y), binders: float = 0.03) -> Term:
    def part() -> Term:
        return term(rng, depth - rng.choice([1, 1, 2]), leaves, binders)

    if depth <= 0:
        return rng.choice([*leaves, *leaves, num(number(rng)), rng.choice([PI, E, *leaves])])
    roll = rng.random()
    if roll < binders:
        return binder(rng, depth, leaves, rng.choice(["sum", "sum", "product", "integral"]))
    if roll < 0.4:
        return app(rng.choice(rng.choice([COMMON, UNARY, [*UNARY, POLYGAMMAS[0]]])), part())
    if roll < 0.55:
        return part() ** (num(rng.choice(POWERS)) if roll < 0.5 else part())
    rare = ["min", "max", "binomial", rng.choice(BINARY)]
    return app(rng.choice(rare if roll < 0.62 else ["add", "sub", "mul", "div"]), part(), part())


def binder(rng: Random, depth: int, leaves: Sequence[Term], op: str) -> Term:
    """Its index often shadows a free variable."""
    index = rng.choice([K, K, *leaves])
    body = term(rng, min(depth, 3) - 1, (index, index, *leaves), binders=0)
    ends = [num(rng.randint(-2, 4)), num(rng.randint(0, 2)), *leaves, rng.choice(leaves) + 1]
    return app(op, body, index, rng.choice(ends), rng.choice(ends))


def point(rng: Random, names: Sequence[str] = "xy") -> dict[str, Fraction]:
    return {name: number(rng) for name in names}


def defined_term(rng: Random, depth: int, at: Point, binders: float = 0.03) -> Term:
    """A term with a value at the point."""
    while True:
        candidate = term(rng, depth, [*map(var, at)], binders)
        try:
            value(candidate, at)
        except (Undefined, Unsure):
            continue
        return candidate


def conditions(rng: Random, at: Point) -> frozenset[Prop]:
    """Conditions that are true at the point."""
    found = []
    for _ in range(rng.randint(0, 10)):
        x, y = (var(rng.choice([*at])) for _ in range(2))
        near = num(at[x.name] + rng.choice([0, 0, 1, -1, number(rng)]))
        candidates = [
            relate(x, rng.choice(["<", "<=", ">", ">="]), near),
            Prop(rng.choice(KINDS), x),
            Prop(rng.choice(KINDS), num(number(rng)) * x + y - num(number(rng))),
            Prop(rng.choice(KINDS), term(rng, 2, (x, y), binders=0) - num(number(rng))),
        ]
        try:
            if holds(prop := rng.choices(candidates, [5, 2, 2, 2])[0], at):
                found.append(prop)
        except Unsure:
            continue
    return frozenset(found)
