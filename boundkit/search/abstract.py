"""Handing a goal to Z3, with each exp, log and so on as a variable of which a little is known."""

from __future__ import annotations

from functools import partial
from itertools import combinations

from boundkit.kernel.facts import FACTS
from boundkit.kernel.functions import FUNCTIONS
from boundkit.kernel.goals import SIGNS, Goal, Prop
from boundkit.kernel.rules.arithmetic import Instance
from boundkit.kernel.terms import ONE, ZERO, Term, subterms
from boundkit.search.forms import has_binder, is_algebraic, operations, simplified
from boundkit.search.prover import Options, Prover, Signs


def arithmetic(
    prover: Prover,
    goal: Goal,
    instances: tuple[Instance, ...] = (),
    *,
    integers: bool = False,
    patience: float = 1,
) -> bool:
    """One call of Z3, for as long as this round allows. Signs that it needs must be known."""
    signs = Signs(prover, goal, search=False)
    step = partial(prover.by, goal, "arithmetic", instances=instances, signs=signs, bits=40)
    return prover.attempt(partial(step, integers=integers), 1, patience * 0.06 * 5**prover.effort)


def _terms(goal: Goal) -> list[Term]:
    return [goal.prop.term, *(p.term for p in goal.conditions if p.kind in SIGNS)]


def _is_discrete(goal: Goal) -> bool:
    stairs = any(operations(term) & {"floor", "ceil"} for term in _terms(goal))
    return stairs or any(p.kind == "integer" for p in goal.conditions)


def polynomial(prover: Prover, goal: Goal) -> Options:
    """An algebraic conclusion, which Z3 decides if the conditions are algebraic too."""
    if is_algebraic(goal.prop.term):
        yield partial(arithmetic, prover, goal)
        if _is_discrete(goal):
            yield partial(arithmetic, prover, goal, integers=True)


def _orderings(atoms: list[Term]) -> tuple[Instance, ...]:
    """The order of each monotone function's values follows that of its arguments."""
    found = []
    for op in ("exp", "log", "atan", "erfc", "asin"):
        points = [a.args[0] for a in atoms if a.op == op]
        if points and op != "asin":
            points.append(ONE if FUNCTIONS[op].root is ONE else ZERO)
        for a, b in combinations(points[-4:], 2):
            for values in ({"x": a, "y": b}, {"x": b, "y": a}):
                found += [(FACTS[f"{op} keeps {kind}"].goal, values) for kind in (">", ">=")]
    return tuple(found)


def abstraction(prover: Prover, goal: Goal) -> Options:
    """A transcendental goal, from the ranges of its atoms and then from their order too."""
    terms = _terms(goal)
    if all(map(is_algebraic, terms)) or any(map(has_binder, terms)):
        return
    if not is_algebraic(goal.prop.term):
        yield partial(arithmetic, prover, goal, patience=0.3)
    if len(goal.free) > 1 or not all(map(is_algebraic, terms[1:])):
        normal = [simplified(prover, goal, term) for term in terms]
        atoms = sorted((t for t in subterms(*normal) if t.free), key=lambda t: (-t.size, t.key))
        if 0 < len(instances := _orderings(atoms)) <= 24:
            yield partial(arithmetic, prover, goal, instances, patience=0.3)


def signed(prover: Prover, goal: Goal, props: list[Prop]) -> bool:
    """Prove `props`, and then the goal from them by arithmetic."""
    if not prover.all(map(goal.to, props)):
        return False
    given = goal.given(*props)
    return (prover.knows(given) or arithmetic(prover, given)) and prover.by(
        goal, "have", props=tuple(props)
    )
