"""Trials of the rules about polynomials, on problems that are built around a known solution."""

from __future__ import annotations

import math
from fractions import Fraction
from random import Random
from typing import Any

from flint import arb, ctx, fmpq

from boundkit.kernel.errors import Rejected
from boundkit.kernel.goals import Goal, Prop, negation, ordered
from boundkit.kernel.intervals import Interval
from boundkit.kernel.laws import Algebra
from boundkit.kernel.rules import Step, apply, bernstein, model_arithmetic, roots, taylor_models
from boundkit.kernel.rules.quotients import ring_of
from boundkit.kernel.terms import Term, app, num, var
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies
from boundkit.prover.strategies.smt import certified
from fuzzing import Unsound, terms
from fuzzing.oracle import Point, Undefined, holds, rational, value

RULES = ("products", "roots", "bernstein")
VALUES = [Fraction(x) for x in ("0", "0", "1", "1", "2", "1/2", "3", "-1")]


def _vanishing(rng: Random, at: Point) -> Term:
    """A short term that is 0 at the point."""
    x, y = (var(rng.choice(sorted(at))) for _ in range(2))
    shapes = [x, x, x, x - y, x + 2 * y, x * y, x**2 - y, x / (1 + y**2), app("abs", x)]
    shape = rng.choice(shapes)
    return shape - num(rational(value(shape, at)))


def sharp_goal(rng: Random) -> tuple[Goal, Point]:
    """A valid weak inequality, and an admissible point at which it is an equality."""
    at = {name: rng.choice(VALUES) for name in "xyz"[: rng.randint(1, 3)]}
    tight = [Prop(">=", _vanishing(rng, at) * rng.choice([1, 1, -1])) for _ in at]
    loose = [Prop(">", _vanishing(rng, at) + rng.randint(1, 3)) for _ in range(rng.randint(0, 2))]
    equations = [Prop("=", _vanishing(rng, at))] if rng.random() < 0.2 else []
    total = _vanishing(rng, at) ** 2
    for _ in range(rng.randint(1, 2)):
        zero = rng.choice([_vanishing(rng, at) ** 2, *(p.term for p in (*tight, *equations))])
        total += zero * rng.choice([num(rng.randint(1, 3)), *(p.term for p in (*tight, *loose))])
    if loose and rng.random() < 0.3:
        total /= loose[0].term
    algebra = Algebra(lambda _: False)
    expanded = algebra.term(algebra.normal(total))  # or it would be evident
    return Goal(frozenset([*tight, *loose, *equations]), Prop(">=", expanded)), at


def _damaged(rng: Random, data: Any) -> Any:
    """Nested arguments with one leaf changed, or one item dropped or repeated."""
    if isinstance(data, Prop):
        return Prop(rng.choice([">", ">=", "=", "!=", "defined"]), data.term)
    if isinstance(data, tuple) and data:
        place, roll = rng.randrange(len(data)), rng.random()
        middle = (
            (_damaged(rng, data[place]),)
            if roll < 0.7
            else data[place : place + 1] * rng.choice([0, 2])
        )
        return (*data[:place], *middle, *data[place + 1 :])
    if isinstance(data, str):
        return rng.choice(
            ["0", "1", "-1", "close", "v0", "-" + data, data + " + 1", data[:-1] + "2"]
        )
    return data + rng.choice([1, -1]) if type(data) is int else data


def transplants(rng: Random) -> int:
    """The step that proves a sharp inequality, perhaps damaged, does not prove the strict one."""
    goal, at = sharp_goal(rng)
    prover, made = Prover(strategies), 0
    if not certified(prover, goal, 0):
        return 0
    for proved, (step, _) in prover.steps.items():
        if step.rule not in RULES or proved.prop != goal.prop:
            continue
        if not all(holds(p, at) for p in ordered(proved.conditions)):
            continue
        false = proved.to(Prop(">", goal.prop.term))
        facts = step.arguments["facts"]
        denial = tuple(negation(false.prop) if p == negation(goal.prop) else p for p in facts)
        for attempt in range(12):
            arguments = dict(step.arguments) | {"facts": denial if attempt else facts}
            for name in rng.choices(sorted(arguments), k=attempt // 4):
                arguments[name] = _damaged(rng, arguments[name])
            made += 1
            try:
                premises = apply(false, Step(step.rule, arguments))
            except (Rejected, ValueError):  # the second is for a shape that reading would refuse
                continue
            if all(holds(premise.prop, at) for premise in premises):
                raise Unsound(f"{step.rule} with {arguments} proves {false}, false at {at}")
    return made


def cones(rng: Random) -> int:
    """Constraints that are met at one point, only just, leave a cone open however they are cut."""
    signed, free = rng.randint(1, 3), rng.randint(0, 1)
    ring = ring_of(signed + free)
    point = [fmpq(rng.choice([0, 0, 1, 1, 2])) for _ in range(signed)]
    point += [fmpq(rng.randint(-2, 2)) for _ in range(free)]
    kinds = [rng.choice([">", ">="]) if x else ">=" for x in point[:signed]]
    zeros = [
        x * point[j] - y * point[i] or x - point[i]
        for i, x in enumerate(ring.gens())
        for j, y in enumerate(ring.gens())
    ]
    zeros += [x for x, at in zip(ring.gens(), point, strict=True) if at == 0]
    constraints = []
    for _ in range(rng.randint(1, 3)):
        p = -sum(rng.choice(zeros) ** rng.choice([1, 2, 2]) for _ in range(rng.randint(1, 2)))
        constraints.append((">", p + 1) if rng.random() < 0.2 else (">=", p))

    def is_open(cone: bernstein.Cone, depth: int) -> bool:
        if cone.open_face() is None:
            return False
        if not depth or len(point) < 2:
            return True
        i, j = rng.sample(range(len(point)), 2)
        ratio = fmpq(rng.choice([1, 1, 1, 2]), rng.choice([1, 1, 1, 2]))
        return any(is_open(half, depth - 1) for half in cone.halves(i, j, ratio))

    if not any(is_open(cone, 4) for cone in bernstein.orthants(kinds, free, constraints)):
        raise Unsound(f"{constraints} with {kinds} seem to exclude {point}")
    return 1


def lines(rng: Random) -> int:
    """Root isolation agrees with the signs of products of factors whose roots are known."""
    (x,) = ring_of(1).gens()
    gap = fmpq(1, 10 ** rng.choice([1, 12, 40]))
    squares = [fmpq(0), fmpq(1), fmpq(2), 2 + gap, fmpq(-1), -gap]  # each factor is x^2 less one
    edges = sorted(c for c in squares if c >= 0)
    # The signs depend only on x^2 and on the sign of x.
    cases = [(c, sign) for c in {*edges, *(c + gap / 3 for c in edges)} for sign in (1, -1)]
    constraints, feasible = [], set(cases)
    for _ in range(rng.randint(1, 3)):
        chosen = rng.choices(squares, k=rng.randint(0, 3))
        scale, odd, kind = rng.choice([1, -1, -1]), rng.randint(0, 1), rng.choice([">", ">=", "="])
        constraints.append((kind, math.prod((x**2 - c for c in chosen), start=scale * x**odd)))
        for square, sign in cases:
            side = (sign if square else 0) ** odd
            y = math.prod((square - c for c in chosen), start=fmpq(scale * side))
            if not {">": y > 0, ">=": y >= 0, "=": y == 0}[kind]:
                feasible.discard((square, sign))
    if roots.solvable(constraints) != bool(feasible):
        raise Unsound(f"{constraints} have the solutions {feasible}")
    return 1


def _exactly(x: Fraction) -> arb:
    return arb(fmpq(x.numerator, x.denominator))


def models(rng: Random) -> int:
    """A Taylor model holds the value, and shows no sign or definedness that fails at the point."""
    at = {name: Fraction(rng.randint(-24, 40), 8) for name in "xy"}
    width = Fraction(2) ** rng.randint(-6, 1)
    lows = {name: x - width * rng.choice([0, 1, Fraction(1, 4)]) for name, x in at.items()}
    box = {name: Interval(_exactly(x), _exactly(x + width)) for name, x in lows.items()}
    term = terms.term(rng, rng.randint(1, 4), binders=0)
    with ctx.workprec(taylor_models.PRECISION):
        found = taylor_models.TaylorModels(box, rng.randint(1, 5), rng.choice([10, 28, 60]))
        try:
            exact = rational(value(term, at))
        except Undefined:
            if found.show(Prop("defined", term)):
                raise Unsound(f"{term} is called defined on {box}") from None
            return 1
        tiny = (1 + abs(exact)) / 10**25
        for false in (term - num(exact + tiny), num(exact - tiny) - term):
            if found.show(Prop(">=", false)):
                raise Unsound(f"{false} is called >= 0 on {box}, but see {at}")
        try:
            model = found(term)
        except model_arithmetic.NoModel:
            return 0
    place = []
    for name, x in at.items():
        side = found(var(name))
        place.append((x / Fraction(2) ** side.exponent - side.constant) / side.reach)
    terms_there = (
        int(c) * math.prod(t ** int(k) for t, k in zip(place, powers, strict=True))
        for part in model.parts
        for powers, c in part.terms()
    )
    unit = Fraction(2) ** model.exponent
    if max(map(abs, place)) > 1 or abs(sum(terms_there) * unit - exact) > model.error * unit + tiny:
        raise Unsound(f"the model of {term} on {box} misses its value at {at}")
    return 1
