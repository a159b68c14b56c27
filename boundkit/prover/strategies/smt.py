"""Polynomial arithmetic, with each exp, log and so on as a variable of which a little is known."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from boundkit.kernel.context import context
from boundkit.kernel.facts import FACTS
from boundkit.kernel.functions import FUNCTIONS
from boundkit.kernel.goals import SIGNS, Goal, Prop
from boundkit.kernel.linear import rational
from boundkit.kernel.rules import Step, apply
from boundkit.kernel.rules.arithmetic import Instance
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.rules.quotients import unknowns
from boundkit.kernel.terms import ONE, ZERO, Term, app, fresh, subterms, var
from boundkit.kernel.work import MS, work_left
from boundkit.prover.classify import ALGEBRAIC, has_binder, is_algebraic, operations
from boundkit.prover.engine import Attempt, Commit, Options, Prover, Signs
from boundkit.prover.forms import form_of, simplified
from boundkit.prover.memo import Memo
from boundkit.prover.polynomial.refuter import Refuter
from boundkit.prover.polynomial.system import BITS
from boundkit.prover.samples import Sample, sample

Z3_WORK = 150 * MS  # for its first try at a goal
# For each round, the largest `Refuter.size` that Z3 is asked about. On larger problems, its own
# count of steps does not stop it in time.
Z3_SIZES = (0, 1_100, 1_100, 10_000, 100_000)
# Above each size, the most work that it gets. Its numbers grow as it goes, so that a later step can
# take minutes: three variables of degree 3 are enough for that.
Z3_CEILINGS = ((100, 30 * MS), (30, Z3_WORK))
LEVEL_WORK = (150 * MS, 1_500 * MS, math.inf)  # for a certificate, at each level of the search
GLANCE = 25 * MS  # in the first round, for a goal that other strategies may well simplify
SHORT_GLANCE = 8 * MS  # and for one that suits squaring, or has waves in one variable
MOST_ORDERINGS = 24  # instances of monotonicity, each of which is a case distinction


@dataclass
class _Tried:
    """What has been spent on one goal, to no avail."""

    level: int = -1  # the highest at which the search for a certificate ran to its end
    size: float = math.inf  # as in Z3_SIZES
    glanced: bool = False
    calls: int = 0  # of Z3
    allowed: float = 0  # the most work that one of those had
    hopeless: bool = False  # the polynomial constraints have a solution


_TRIED = Memo[tuple[Goal, int], _Tried]()  # by goal and number of instances


def _tried(prover: Prover, goal: Goal, instances: tuple[Instance, ...]) -> _Tried:
    return _TRIED.of(prover).setdefault((goal, len(instances)), _Tried())


def _is_monomial(unknown: Term) -> bool:
    """Whether it is a constant, a variable or a root of a product of those, and so adds no row."""
    if unknown.op in ("sqrt", "mul"):
        return all(map(_is_monomial, unknown.args))
    return unknown.op == "var" or not unknown.free


def _needs_certificate(prover: Prover, goal: Goal) -> bool:
    """Whether the claim was algebraic from the start, and this goal of it has polynomial conditions
    and no corners, steps or integers. Then only a certificate is likely to prove it."""
    claim = prover.stack[0] if prover.stack else goal
    if not isinstance(claim.conclusion, Prop) or not _is_smooth(goal) or _is_discrete(goal):
        return False
    conditions = (u for term in _terms(goal)[1:] for u in unknowns(term))
    plain = all(map(_is_monomial, conditions))
    return plain and all(map(is_algebraic, [*_terms(claim), *_terms(goal)]))


def _suits_squaring(goal: Goal) -> bool:
    """Whether it has a root, and two variables, so that squaring is likely to be quicker."""
    return len(goal.free) == 2 and any(u.free and u.args for u in unknowns(goal.prop.term))


def _glance_at(goal: Goal) -> float:
    if is_algebraic(goal.prop.term):
        return SHORT_GLANCE if _suits_squaring(goal) else GLANCE
    waves = not operations(goal.prop.term).isdisjoint(("sin", "cos"))
    return SHORT_GLANCE if waves and len(goal.free) == 1 else GLANCE


def certified(prover: Prover, goal: Goal, level: int, instances: tuple[Instance, ...] = ()) -> bool:
    """Prove the goal by steps that exact arithmetic checks."""
    tried, level = _tried(prover, goal, instances), min(level, len(LEVEL_WORK) - 1)
    glance = level == 0 == prover.effort and (
        _suits_squaring(goal) or not _needs_certificate(prover, goal)
    )
    if tried.hopeless or tried.level >= level or (glance and tried.glanced):
        return False
    tried.glanced = True

    def search() -> bool:
        refuter, cut_short = Refuter(prover, goal, instances, level), prover.cut_short
        tried.size = refuter.size
        if refuter.prove():
            return True
        if (roots := refuter.roots_of_a_product()) and Refuter(
            prover, goal, instances, level, roots
        ).prove():
            return True
        tried.hopeless = refuter.decided
        if cut_short == prover.cut_short or (level == 0 and not glance):
            tried.level = level
        return False

    return prover.attempt(search, 1, _glance_at(goal) if glance else LEVEL_WORK[level])


def _ask_z3(
    prover: Prover, goal: Goal, instances: tuple[Instance, ...], patience: float
) -> Attempt | None:
    """If Z3 says that the goal follows, the attempt that proves it on Z3's word."""
    tried, cut_short = _tried(prover, goal, instances), prover.cut_short
    # More work goes to the goals that keep coming back, not to each new one of a late round.
    work = patience * Z3_WORK * 3 ** min(prover.effort, tried.calls + prover.effort // 3)
    work = min(work, work_left(), *(most for size, most in Z3_CEILINGS if tried.size > size))
    tried.calls += 1
    if work <= tried.allowed:  # it would take the same steps again
        prover.cut_short += 1
        return None
    signs, premises = Signs(prover, goal, search=False), list[Goal]()

    def ask(arguments: dict[str, Any]) -> bool:
        premises.extend(apply(goal, Step("arithmetic", arguments | {"signs": signs})))
        return True

    readings = (False, True) if _is_discrete(goal) else (False,)
    for integers in readings:
        arguments = {"instances": instances, "integers": integers, "bits": BITS}
        if prover.attempt(partial(ask, arguments), 1, work / 3 if integers else work):
            break
    else:
        tried.hopeless, tried.allowed = cut_short == prover.cut_short, work
        return None
    step = Step("arithmetic", arguments | {"signs": tuple(signs.used)})
    return lambda: prover.all(premises) and prover.record(goal, step, premises)


def arithmetic(
    prover: Prover, goal: Goal, instances: tuple[Instance, ...] = (), *, patience: float = 1
) -> bool:
    """Prove the goal by polynomial arithmetic: with a certificate or, failing that, on Z3's word.

    Z3 is first asked in the second round. A model from it saves a longer search for a certificate,
    and its word is taken only after that search has failed.
    """
    if certified(prover, goal, 0, instances):
        return True
    if (tried := _tried(prover, goal, instances)).hopeless:
        return False
    level = prover.effort if patience >= 1 else prover.effort // 3
    if tried.size > Z3_SIZES[prover.effort]:
        prover.cut_short += 1
    elif on_trust := _ask_z3(prover, goal, instances, patience):
        return prover.attempt(partial(certified, prover, goal, 1, instances), 0.2) or on_trust()
    return certified(prover, goal, level, instances)


def _terms(goal: Goal) -> list[Term]:
    return [goal.prop.term, *(p.term for p in goal.conditions if p.kind in SIGNS)]


def _is_discrete(goal: Goal) -> bool:
    stairs = any(operations(term) & {"floor", "ceil"} for term in _terms(goal))
    return stairs or any(p.kind == "integer" for p in goal.conditions)


def _is_smooth(goal: Goal) -> bool:
    """Otherwise a long search is better spent on each of its cases."""
    return operations(goal.prop.term).isdisjoint(("abs", "min", "max", "floor", "ceil"))


def quickly(prover: Prover, goal: Goal) -> Options:
    """An algebraic goal that has a small certificate as it stands, so that it needs no tidying.

    If the goal turns out to be false, no other strategy is tried. It wins
    `(a^2 + b*c)*(b^2 + c*a) != 0 for a >= 0, b >= 0, c >= 0, a^2*b + b^2*c + c^2*a = 1`.
    """
    if not all(map(is_algebraic, _terms(goal))):
        return
    yield partial(certified, prover, goal, 0)
    rational_only = all(u.op == "var" for term in _terms(goal) for u in unknowns(term))
    seen = all(p.kind in SIGNS or p.term.op == "var" for p in goal.conditions)
    if rational_only and seen and _tried(prover, goal, ()).hopeless:
        yield Commit(lambda: False)


def thoroughly(prover: Prover, goal: Goal) -> Options:
    """A claim that is algebraic from the start gets the next round's search for a certificate,
    since little else could prove it. It wins `(a^2 + b^2 + c^2)^2 >= 3*(a^3*b + b^3*c + c^3*a)`."""
    roots = any(unknown.op != "var" for unknown in unknowns(goal.prop.term))
    fewest = 3 if roots else 2  # with fewer variables, squaring or differentiating is quicker
    if len(goal.free) >= fewest and _needs_certificate(prover, goal):
        yield partial(certified, prover, goal, prover.effort + 1)


def polynomial(prover: Prover, goal: Goal) -> Options:
    """An algebraic conclusion, whatever the conditions are, with more work in each round.

    It wins `sqrt(2) + sqrt(3) >= sqrt(5 + 2*sqrt(6))`.
    """
    if is_algebraic(goal.prop.term):
        yield partial(arithmetic, prover, goal, patience=1 if _is_smooth(goal) else 0.5)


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


def _survives_other_angles(goal: Goal, term: Term) -> bool:
    """Whether the sign seems to hold with each sine and cosine taken at another of the samples."""
    points = sample(goal)
    point, angles = dict(points.point), dict[Term, Term]()
    for atom in _atoms(term):
        if atom.op in ("sin", "cos"):
            if (angle := atom.args[0]) not in angles:
                angles[angle] = fresh("angle", set(point))
                point[angles[angle].name] = np.roll(points.values(angle)[0], len(angles))
            term = replaced(term, atom, app(atom.op, angles[angle]))
    return Sample(point).sign(term) in (0, 1)


def ranges(prover: Prover, goal: Goal) -> Options:
    """A transcendental goal that needs only the ranges of its atoms, and the conditions on them.

    It wins `a < b for sinh(a) < sinh(b)`.
    """
    terms = _terms(goal)
    if is_algebraic(terms[0]) or any(map(has_binder, terms)):
        return
    form = form_of(prover, goal)
    bound = {atom for term in terms[1:] for atom in _atoms(simplified(prover, goal, term))}
    linked = bound >= set(_atoms(form.term))
    if not linked and {"sin", "cos"} <= {a.op for a in form.atoms}:
        linked = bool(bound) or _survives_other_angles(goal, form.term)
    if not linked and len(form.atoms) == 1 and len(form.top) <= 2:  # its range has said it all
        return
    if goal.prop.kind not in (">", ">=") or linked or _survives(goal, form.term):
        yield partial(arithmetic, prover, goal, patience=0.5)


def abstraction(prover: Prover, goal: Goal) -> Options:
    """A transcendental goal, from the order of its atoms.

    It wins `a + b < c + d for exp(a) < exp(c), atan(b) < atan(d)`.
    """
    terms = _terms(goal)
    if all(map(is_algebraic, terms)) or any(map(has_binder, terms)):
        return
    normal = [simplified(prover, goal, term) for term in terms]
    atoms = sorted((t for t in subterms(*normal) if t.free), key=lambda t: (-t.size, t.key))
    if len(instances := _orderings(atoms)) <= MOST_ORDERINGS:
        yield partial(arithmetic, prover, goal, instances, patience=0.3)


def signed(prover: Prover, goal: Goal, props: list[Prop]) -> bool:
    """Prove `props`, and then the goal from them by arithmetic."""
    if not prover.all(map(goal.to, props)):
        return False
    given = goal.given(*props)
    return (prover.knows(given) or arithmetic(prover, given)) and prover.by(
        goal, "have", props=tuple(props)
    )
