"""Handing a goal to Z3, with each exp, log and so on as a variable of which a little is known."""

from __future__ import annotations

from functools import partial
from itertools import combinations

import numpy as np

from boundkit.kernel.context import context
from boundkit.kernel.facts import FACTS
from boundkit.kernel.functions import FUNCTIONS
from boundkit.kernel.goals import SIGNS, Goal, Prop
from boundkit.kernel.linear import rational
from boundkit.kernel.rules.arithmetic import Instance
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import ONE, ZERO, Term, fresh, subterms, var
from boundkit.kernel.work import MS
from boundkit.prover.engine import Options, Prover, Signs
from boundkit.prover.forms import form_of, simplified
from boundkit.prover.kinds import ALGEBRAIC, has_binder, is_algebraic, operations
from boundkit.prover.memo import Memo
from boundkit.prover.samples import Sample, sample

# By goal, number of instances and `integers`: the calls made, or None once Z3 has found a model.
_TRIES = Memo[tuple[Goal, int, bool], int | None]()


def arithmetic(
    prover: Prover,
    goal: Goal,
    instances: tuple[Instance, ...] = (),
    *,
    integers: bool = False,
    patience: float = 1,
) -> bool:
    """One call of Z3, with the work that this round allows. Signs that it needs must be known."""
    key, cut_short = (goal, len(instances), integers), prover.cut_short
    if (tries := _TRIES.of(prover).get(key, 0)) is None:  # it has found a model
        return False
    # More work goes to the goals that keep coming back, not to each new one of a late round.
    work = patience * 150 * MS * 3 ** min(prover.effort, tries + prover.effort // 3)
    signs = Signs(prover, goal, search=False)
    step = partial(prover.by, goal, "arithmetic", instances=instances, signs=signs, bits=40)
    _TRIES.of(prover)[key] = tries + 1
    proved = prover.attempt(partial(step, integers=integers), 1, work)
    if not proved and cut_short == prover.cut_short:
        _TRIES.of(prover)[key] = None
    return proved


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
            yield partial(arithmetic, prover, goal, integers=True, patience=0.3)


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


def _atoms(term: Term) -> list[Term]:
    """The outermost subterms that polynomial arithmetic cannot look into."""
    if is_algebraic(term):
        return []
    if term.op in ALGEBRAIC or (term.op == "pow" and rational(term.args[1]) is not None):
        return list(dict.fromkeys(atom for arg in term.args for atom in _atoms(arg)))
    return [term]


def _survives(goal: Goal, term: Term) -> bool:
    """Whether the sign seems to hold even if the atoms take any values in their ranges."""
    points, known = sample(goal), context(goal.conditions)
    if points.empty:
        return True
    point, random = dict(points.point), np.random.default_rng(0)
    count = len(points.values(term)[0])
    for atom in _atoms(term):
        span = known.range(atom)
        lo, hi = np.clip([float(span.lo), float(span.hi)], -1e6, 1e6)
        near = 10.0 ** random.uniform(-9, 0, count)
        name = fresh("atom", set(point)).name
        point[name] = np.where(
            random.random(count) < 0.5, lo + near * (hi - lo), hi - near * (hi - lo)
        )
        term = replaced(term, atom, var(name))
    return Sample(point).sign(term) in (0, 1)


def ranges(prover: Prover, goal: Goal) -> Options:
    """A transcendental goal that needs only the ranges of its atoms, and the conditions on them."""
    terms = _terms(goal)
    if is_algebraic(terms[0]) or any(map(has_binder, terms)):
        return
    form = form_of(prover, goal)
    bound = {atom for term in terms[1:] for atom in _atoms(simplified(prover, goal, term))}
    linked = bound >= set(_atoms(form.term)) or {"sin", "cos"} <= {a.op for a in form.atoms}
    if goal.prop.kind not in (">", ">=") or linked or _survives(goal, form.term):
        yield partial(arithmetic, prover, goal, patience=0.5)


def abstraction(prover: Prover, goal: Goal) -> Options:
    """A transcendental goal, from the order of its atoms."""
    terms = _terms(goal)
    if all(map(is_algebraic, terms)) or any(map(has_binder, terms)):
        return
    normal = [simplified(prover, goal, term) for term in terms]
    atoms = sorted((t for t in subterms(*normal) if t.free), key=lambda t: (-t.size, t.key))
    if len(instances := _orderings(atoms)) <= 24:
        yield partial(arithmetic, prover, goal, instances, patience=0.3)


def signed(prover: Prover, goal: Goal, props: list[Prop]) -> bool:
    """Prove `props`, and then the goal from them by arithmetic."""
    if not prover.all(map(goal.to, props)):
        return False
    given = goal.given(*props)
    return (prover.knows(given) or arithmetic(prover, given)) and prover.by(
        goal, "have", props=tuple(props)
    )
