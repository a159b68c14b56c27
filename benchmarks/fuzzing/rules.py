"""Random steps on goals that are false at a known point: a subgoal must be false somewhere too."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from boundkit.kernel.facts import FACTS
from boundkit.kernel.goals import KINDS, SIGNS, Goal, Prop, defined, relate
from boundkit.kernel.known import Known
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.terms import BINDERS, ONE, ZERO, Term, app, num, subterms, var
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies
from fuzzing import Unsound, terms
from fuzzing.oracle import Point, Undefined, holds, rational, value
from fuzzing.terms import X, Y

J = var("j")  # an index that no random term has
ORDERINGS = [fact.goal for name, fact in FACTS.items() if " keeps " in name or " shows " in name]


def false_goal(rng: Random, at: Point, term: Term) -> Goal:
    """A goal that fails at the point, often only just."""
    try:
        x = value(term, at)
    except Undefined:
        return Goal(terms.conditions(rng, at), Prop(rng.choice(KINDS), term))
    gap = rng.choice([Fraction(1, 10**12), Fraction(1, 10), Fraction(1)])
    options = [
        relate(term, ">=", num(rational(x) + gap)),
        relate(term, "<", num(rational(x) - gap)),
    ]
    if isinstance(x, Fraction):
        options += [relate(term, sign, num(x)) for sign in ("<", ">", "!=")]
    options += [prop for kind in KINDS if not holds(prop := Prop(kind, term), at)]
    return Goal(terms.conditions(rng, at), rng.choice(options))


def _moves(rng: Random, depth: int) -> list[str]:
    name, roll = rng.choice("xy"), rng.random()
    if depth and roll < 0.5:
        cut = f"cut {name} {rng.randint(-9, 9)} {rng.randint(-2, 0)}"
        return [cut, *_moves(rng, depth - 1), *_moves(rng, depth - 1)]
    if depth and roll < 0.7:
        return ["face", *_moves(rng, depth - 1)]
    return [
        rng.choice(["range", "range", "slope", "outside", f"taylor {name} {rng.randint(1, 6)}"])
    ]


def _steps(rng: Random, goal: Goal) -> dict[str, Callable[[], dict[str, Any]]]:
    parts = [*subterms(goal.prop.term, *(p.term for p in goal.conditions if p.term.name))]
    parts.sort(key=lambda part: part.key)

    def part() -> Term:
        return rng.choice(parts)

    def small() -> Term:
        return rng.choice([num(terms.number(rng)), num(rng.randint(-2, 3)), Y, X])

    def flag() -> bool:
        return rng.random() < 0.5

    def lemma() -> tuple[Goal, dict[str, Term]]:
        return rng.choice(ORDERINGS), {"x": part(), "y": small()}

    return {
        "have": lambda: {"props": (Prop(rng.choice(KINDS), part()),)},
        "split": lambda: {"prop": Prop(rng.choice(SIGNS), terms.term(rng, 2, binders=0))},
        "cases": lambda: {"term": terms.term(rng, 1)},
        "use": lambda: dict(zip(("lemma", "values"), lemma(), strict=True)),
        "rewrite": lambda: {"term": rng.choice([part(), ZERO, ONE]), "signs": ()},
        "replace": lambda: {"old": part(), "new": small()},
        "eliminate": lambda: {"x": X, "value": small()},
        "induct": lambda: {"n": X, "base": small()},
        "enclose": lambda: {"bits": rng.choice([4, 64]), "moves": tuple(_moves(rng, 2))},
        "arithmetic": lambda: {
            "instances": (lemma(),) * flag(), "signs": (), "integers": flag(), "bits": 8,
        },
        "monotone": lambda: {
            "x": X, "low": small(), "high": small(), "from_low": flag(), "limit": None,
            "reach": flag(), "strict": flag(),
        },
    }  # fmt: skip


def _seems_valid(goal: Goal, at: Point) -> bool:
    """Whether the goal holds on a grid that has the point's coordinates."""
    names = sorted(goal.free)
    axes = [[at[name], *terms.GRID] if name in at else terms.GRID for name in names]
    for values in product(*axes):
        point = dict(zip(names, values, strict=True))
        if all(holds(p, point) for p in goal.conditions) and not holds(goal.prop, point):
            return False
    return True


def _require_a_flaw(goal: Goal, step: Step, at: Point) -> int:
    subgoals = [g for g in apply(goal, step) if g not in ORDERINGS]
    nearby = [g for g in subgoals if g.free <= set(at) and all(holds(p, at) for p in g.conditions)]
    if all(holds(g.prop, at) for g in nearby) and all(_seems_valid(g, at) for g in subgoals):
        # A premise about a whole segment can fail between the points of any grid.
        prover = Prover(strategies)
        distant = step.rule in ("monotone", "induct", "proper")
        if not distant or prover.attempt(lambda: prover.all(subgoals), most=1):
            raise Unsound(f"{step} seems to prove {goal}, which fails at {at}")
    return 1


def steps(rng: Random) -> int:
    """A random step leaves a false subgoal, and the goal is not evident."""
    at = terms.point(rng)
    goal = false_goal(rng, at, terms.term(rng, rng.randint(1, 3), binders=0))
    if Known().reasons(goal) is not None:
        raise Unsound(f"{goal} is not evident: see {at}")
    options = _steps(rng, goal)
    rule = rng.choice([*options, "enclose", "enclose", "monotone", "monotone"])
    return _require_a_flaw(goal, Step(rule, options[rule]()), at)


def binder_steps(rng: Random) -> int:
    """What a rule adds about a sum or product is true, wherever its premises are."""
    at = {name: Fraction(rng.randint(-4, 6), rng.choice([1, 1, 1, 2])) for name in "xy"}
    binder = terms.binder(rng, 2, (X, Y), rng.choice(BINDERS[:2]))
    k, point = rng.choice([J, J, J, X]), rng.choice([X, Y, num(rng.randint(-1, 3)), ONE / 2])
    low, high = binder.args[2:]
    other = app(binder.op, terms.term(rng, 1, (X, terms.K), 0), terms.K, low, high)
    c = num(terms.number(rng))
    line = (c * k, c * low, c * (high + 1))
    rule, arguments = rng.choice(
        [
            ("proper", {"binder": binder, "k": k}),
            ("inside", {"binder": binder, "point": point}),
            ("cut", {"binder": binder, "point": point}),
            ("reindex", {"binder": binder, "shift": point, "mirror": rng.random() < 0.5}),
            ("logarithm", {"binder": binder}),
            ("termwise", {"kind": ">=", "parts": ((c, binder), (point, other)), "k": k}),
            ("telescope", {"binder": binder, "k": k, "lower": line, "upper": None}),
            ("telescope", {"binder": binder, "k": k, "lower": None, "upper": line}),
        ]
    )
    goal = Goal(frozenset(relate(var(n), "=", num(x)) for n, x in at.items()), defined(ZERO))
    *premises, rest = apply(goal, Step(rule, arguments))
    for premise, j in product(premises, range(-6, 9)):
        there = at | {"j": Fraction(j)}
        needed = j == 0 or "j" in premise.free
        met = needed and all(holds(p, there) for p in premise.conditions)
        if met and not holds(premise.prop, there):
            return 0
    for shown in rest.conditions:
        if not holds(shown, at):
            raise Unsound(f"{rule} with {arguments} gives {shown}, which fails at {at}")
    return 1
