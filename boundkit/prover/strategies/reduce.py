"""Changes of variable: name a repeated subterm, scale one variable out, or undo a function."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from boundkit.kernel.calculus import derivative
from boundkit.kernel.context import context
from boundkit.kernel.facts import FACTS
from boundkit.kernel.functions import FUNCTIONS
from boundkit.kernel.goals import SIGNS, Goal, Prop, above, below, ordered
from boundkit.kernel.linear import linear
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import MINUS_OO, ONE, OO, Term, app, fresh, substitute, subterms, var
from boundkit.numeric.functions import numerics
from boundkit.prover.classify import is_algebraic
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import Form, algebra_under, form_of
from boundkit.prover.samples import plausible, sample
from boundkit.prover.solve import roots
from boundkit.prover.strategies.smt import arithmetic

MOST_VARIABLES, MOST_PAIRED = 5, 4  # of a goal, and of one whose variables are tried in pairs
MOST_CANDIDATES, LONGEST_CANDIDATE = 10, 14  # subterms that are tried as a variable; their nodes
# A rate is constant if more than so many samples, each this accurate, are this close together.
FEW_SAMPLES, ACCURATE, CLOSE = 8, 1e-6, 1e-4


def _candidates(goal: Goal, form: Form) -> Iterator[Term]:
    """Subterms of several variables that might be all that the goal depends on."""
    inner = [t.args[0] for t in subterms(goal.prop.term, form.term) if len(t.args) == 1]
    if not form.algebraic:
        inner += [t for t in subterms(goal.prop.term) if t.op in ("mul", "div")]
    several = [t for t in inner if len(t.free) > 1 and t.size <= LONGEST_CANDIDATE]
    for term in list(filter(is_algebraic, several))[:MOST_CANDIDATES]:
        parts, _ = linear(term)
        yield parts[0][0] if len(parts) == 1 else term
    for a, b in permutations(map(var, sorted(form.free)), 2):
        if a.name < b.name and len(form.free) <= MOST_PAIRED:
            yield from (a / b, b / a, a * b, a - b)


def _invariant(goal: Goal, x: Term, name: Term) -> bool:
    """Whether the term is only rescaled when another variable moves, and x with it so that `name`
    stays: a cheap test for a change of variable that loses one."""
    f, points = goal.prop.term, sample(goal)
    for y in map(var, sorted(name.free - x.free)):
        drift = derivative(name, y) / derivative(name, x)
        value, error = points.values((derivative(f, y) - derivative(f, x) * drift) * y / f)
        sure = value[error < ACCURATE]
        if len(sure) > FEW_SAMPLES and sure.max() - sure.min() < CLOSE:
            return True
    return False


def _is_separable(goal: Goal, form: Form) -> bool:
    """Whether no summand of the normal form, and no condition, has two variables."""
    summands = [powers for _, powers in form.algebra.monomials(form.top)]
    names = [{name for atom in powers for name in atom.free} for powers in summands]
    return all(len(free) <= 1 for free in [*names, *(p.term.free for p in goal.conditions)])


def change(prover: Prover, goal: Goal, x: Term, u: Term, inverse: Term, name: Term) -> bool:
    """Prove the goal with `inverse`, a term in u, for x; then put `name` for u."""
    there, back = {x.name: inverse}, {u.name: name}
    conditions = [
        p for p in ordered(goal.conditions) if p.kind in SIGNS or x.name not in p.term.free
    ]
    kept = [p for p in (Prop(k, name) for k in (">", ">=")) if prover.knows(goal.to(p))][:1]
    if prover.knows(goal.to(negative := Prop(">", -name))):
        kept.append(negative)
    extra = [Prop(p.kind, replaced(p.term, name, u)) for p in kept]
    lemma = Goal(frozenset(p.substitute(there) for p in conditions), goal.prop.substitute(there))
    if not prover.prove(lemma := lemma.given(*extra)):
        return False
    for prop in conditions:
        again = goal.to(prop.substitute(there).substitute(back))
        if not (prover.knows(again) or prover.via(again, prop.term)):
            return False
    return prover.instance(goal, lemma, back)


def substitution(prover: Prover, goal: Goal) -> Options:
    """A goal in several variables that depends only on a combination, such as x/y or x - y.

    It leaves the goal with that combination for one of them, so that another cancels. It wins
    `x*y*sin(x*y) + 2*cos(x*y) <= 2 for 0 < x < 2, 0 < y < 2`.
    """
    form = form_of(prover, goal)
    if not 1 < len(form.free) <= MOST_VARIABLES or sample(goal).empty or len(form.top) <= 2:
        return
    if _is_separable(goal, form):  # then each variable is easier by itself
        return
    u, points, tried = fresh("u", goal.free), sample(goal), 0
    for name in dict.fromkeys(_candidates(goal, form)):
        for x in map(var, sorted(name.free)):
            if not (points.clear(name) and _invariant(goal, x, name)):
                continue
            algebra = algebra_under(prover, goal, search=False)
            side = [Prop(">", sign * u)] if (sign := points.sign(name)) else []
            wide = sample(goal.to(Prop("defined", u + form.term + name)).given(*side))
            inverses = roots(algebra, wide, algebra.normal(name - u).n, x, 1)
            if len(inverses) == 1 and points.clear(substitute(inverses[0], {u.name: name})):
                yield partial(change, prover, goal, x, u, inverses[0], name)
                if (tried := tried + 1) > prover.effort:
                    return
                break


def generalise(prover: Prover, goal: Goal, terms: list[Term], known: list[Prop]) -> bool:
    """Prove the goal with a new variable for each subterm, of which only `known` is kept."""
    props, values = [*goal.conditions, *known, goal.prop], dict[str, Term]()
    for term in terms:
        u = fresh("u", goal.free | values.keys())
        props, values[u.name] = [Prop(p.kind, replaced(p.term, term, u)) for p in props], term
    lemma = Goal(frozenset(props[:-1]), props[-1])
    return plausible(lemma) and prover.instance(goal, lemma, values)


def unit_circle(prover: Prover, goal: Goal) -> Options:
    """A periodic goal on an endless range. It leaves one about a point of the unit circle.

    It wins `cos(sin(x)) > sin(cos(x)) + 0.1`.
    """
    term = form_of(prover, goal).term
    for angle in dict.fromkeys(t.args[0] for t in subterms(term) if t.op in ("sin", "cos")):
        s, c = app("sin", angle), app("cos", angle)
        rest = replaced(replaced(term, s, ONE), c, ONE)
        if rest.free.isdisjoint(angle.free) and not context(goal.conditions).range(angle).bounded:
            known = [Prop(">=", 1 + sign * t) for t in (s, c) for sign in (1, -1)]
            known.append(Prop("=", s**2 + c**2 - 1))
            normal = goal.to(Prop(goal.prop.kind, term))
            yield partial(_on_circle, prover, goal, normal, [s, c], known)


def _on_circle(
    prover: Prover, goal: Goal, normal: Goal, point: list[Term], known: list[Prop]
) -> bool:
    return generalise(prover, normal, point, known) and prover.via(goal, normal.prop.term)


def implicit_functions(prover: Prover, goal: Goal) -> Options:
    """A function that an equation defines. It leaves a goal whose variable is the function's value,
    given that equation.

    It wins `lambertw(x) >= log(x) - log(log(x)) for x >= e`.
    """
    for w in subterms(goal.prop.term):
        if w.free and (equation := numerics(w.op).equation):
            fact, values = FACTS[equation].goal, {"x": w.args[0]}
            least, most = FUNCTIONS[w.op].ends or (MINUS_OO, OO)
            known = [fact.prop.substitute(values)]
            known += [*above(w, least, closed=True), *below(w, most, closed=True)]
            if prover.instance(goal.to(known[0]), fact, values):
                yield partial(generalise, prover, goal, [w], known)
            return


def floor_bounds(prover: Prover, goal: Goal) -> Options:
    """A goal with a floor or a ceiling. It leaves one about an integer within 1 of the argument.

    It wins `x*exp(-ceil(x)) <= x*exp(-x) for x > 0`.
    """
    terms = [goal.prop.term, *(p.term for p in ordered(goal.conditions))]
    step = next((t for t in subterms(*terms) if t.op in ("floor", "ceil") and t.free), None)
    if step is None:
        return
    gap = step.args[0] - step if step.op == "floor" else step - step.args[0]
    near = [Prop(">=", gap), Prop(">", 1 - gap)]
    if goal.prop not in near and all(arithmetic(prover, goal.to(prop)) for prop in near):
        yield partial(generalise, prover, goal, [step], [Prop("integer", step), *near])
