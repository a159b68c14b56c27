"""Comparing two sides through a monotone function: their own, or log, exp or squaring."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial

from boundkit.kernel.context import context
from boundkit.kernel.facts import FACTS
from boundkit.kernel.field import Monomial, Polynomial
from boundkit.kernel.functions import FUNCTIONS, sqrt
from boundkit.kernel.goals import Goal, Prop, negation, ordered
from boundkit.kernel.terms import ZERO, Term, num, subterms, var
from boundkit.prover.approach import TAILS
from boundkit.prover.classify import is_algebraic, operations
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import Form, collect, form_of, monomial_term, simplified
from boundkit.prover.memo import Memo
from boundkit.prover.samples import sample

HALF = Fraction(1, 2)
# Differentiating gets rid of these, but not of their logarithms.
DIFFERENTIATED = (*TAILS, "Ei", "sin", "cos", "atan", "asin")
SHORT_FACTOR = 9  # nodes
LOW_POWER = 3  # up to this, differentiating gets rid of a power soon enough
MOST_WEIGHT = 12  # of a logarithm, which becomes an exponent
RECENT = 3  # goals, within which a comparison is not undone


_COMPARED_BY = Memo[Goal, str]()  # "log" or "exp"


def _through(prover: Prover, goal: Goal, name: str, a: Term, b: Term) -> bool:
    """a - b is the goal's term, and the function `name` of it keeps the sign."""
    lemma = FACTS[f"{name} shows {goal.prop.kind}"].goal
    return prover.instance(goal, lemma, {"x": a, "y": b})


def same_function(prover: Prover, goal: Goal) -> Options:
    """A claim with one monotone function on both sides. It leaves that between the arguments.

    It wins `exp(-n*tanh(x)) <= exp(n*tanh(1 - x)) for n > 0`.
    """
    kind, term = goal.prop
    if len(prover.stack) > 1:  # deeper down, it would mostly undo `logarithms` and its like
        return
    if term.op != "sub" or term.args[0].op != term.args[1].op:
        return
    name = term.args[0].op
    if fact := FACTS.get(f"{name} keeps {kind}"):
        larger, smaller = (side.args[0] for side in term.args)
        if FUNCTIONS[name].shape == "falling":
            larger, smaller = smaller, larger
        yield partial(prover.instance, goal, fact.goal, {"x": larger, "y": smaller})


def _recently(prover: Prover, goal: Goal, what: str, other: str) -> bool:
    """Note this strategy's use, unless that would only undo the last use of its inverse."""
    marks = [_COMPARED_BY.of(prover).get(g) for g in prover.stack[:-1][-RECENT:]]
    _COMPARED_BY.of(prover)[goal] = what
    return other in marks


def _two_sides(form: Form) -> list[tuple[Monomial, Polynomial]]:
    """The polynomial as two terms that differ in their exponentials, or in any way if need be."""
    for op in ("exp", "pow"):
        chosen = {atom for atom in form.atoms if atom.op == op and atom.free}
        groups = collect(form.algebra, form.top, chosen.__contains__)
        if len(groups) == 2:
            return groups
    if len(form.top) != 2:
        return []
    return collect(form.algebra, form.top, lambda atom: bool(atom.free))


def logarithms(prover: Prover, goal: Goal) -> Options:
    """Two products of powers and exponentials, with short factors.

    It leaves the same inequality between their logarithms. It wins
    `log(x)^120 <= 1e198*x for x >= 1`.
    """
    form = form_of(prover, goal)
    algebra, sides = form.algebra, _two_sides(form)
    exponents = [atom.args[0] for atom in form.atoms if atom.op == "exp" and atom.free]
    atoms = [(a, k) for _, m in algebra.monomials(form.top) for a, k in m.items() if a.free]
    plain = all(a.op == "exp" or is_algebraic(a) or k > LOW_POWER for a, k in atoms)
    parts = [algebra.polynomial_term(p) for _, c in sides for p, _ in algebra.factors(c)[1]]
    short = all(part.size <= SHORT_FACTOR and sample(goal).sign(part) for part in parts)
    # In one variable, dividing by the exponential and differentiating is as good, and quicker.
    gentle = len(form.free) == 1 and all(
        a.op in ("var", "exp") and k <= LOW_POWER for a, k in atoms
    )
    if (plain and short and not gentle) or not all(map(is_algebraic, exponents)):
        yield from any_logarithms(prover, goal)


def any_logarithms(prover: Prover, goal: Goal) -> Options:
    """Any two products, once differentiating has failed.

    It leaves their logarithms or, where a factor is 0 or changes sign, those cases. It wins
    `2^(-n) >= 2^(-128) for 1 <= n <= 128`.
    """
    form, points = form_of(prover, goal), sample(goal)
    algebra, groups = form.algebra, _two_sides(form)
    if len(groups) != 2 or not form.ratio.d.is_one() or _recently(prover, goal, "log", "exp"):
        return
    if all(is_algebraic(atom.args[0]) for atom in form.atoms if atom.op == "exp"):
        if any(a.op in DIFFERENTIATED and a.free for a in form.atoms):
            return
        if not any(
            (a.free and a.op in ("exp", "pow")) or k > 1 for m, _ in groups for a, k in m.items()
        ):
            return
    sides = [algebra.polynomial_term(c) * monomial_term(powers) for powers, c in groups]
    signs = [points.sign(side) for side in sides]
    if signs == [1, 1]:  # as where a factor has the other sign: there is nothing to compare
        weights = [Prop(">=", algebra.polynomial_term(c)) for _, c in groups]
        yield partial(prover.evident, goal, sides[0] + sides[1], weights)
    if signs in ([1, 1], [-1, -1]) or 0 in signs:
        return
    parts = [algebra.polynomial_term(p) for _, c in groups for p, _ in algebra.factors(c)[1]]
    for part in [*parts, *(atom for powers, _ in groups for atom in powers if atom.op != "exp")]:
        case = Prop(">", part if points.sign(part) != -1 else -part)
        if not points.allows(case):
            if part.op != "pow" and not prover.knows(goal.to(negation(case))):
                yield partial(prover.split, goal, case)
            return
    large, (powers, c) = (sides[0], groups[1]) if signs[0] == 1 else (sides[1], groups[0])
    small = algebra.polynomial_term(-c) * monomial_term(powers)
    yield partial(_through, prover, goal, "log", large, small)


def exponentials(prover: Prover, goal: Goal) -> Options:
    """A sum of logarithms with rational weights, or of logarithms that undo exponentials.

    It leaves the same inequality between the exponentials. It wins `log(1 + x^2 + exp(x)) > x`.
    """
    form = form_of(prover, goal)
    groups = collect(form.algebra, form.top, lambda atom: bool(atom.free))
    logs = [(m, c) for m, c in groups if m and all(a.op == "log" and k == 1 for a, k in m.items())]
    if not form.ratio.d.is_one() or not logs or any(len(m) > 1 for m, _ in logs):
        return
    weights = [form.algebra.ratio(c, logs[0][1]).constant for _, c in logs]
    rest = [m for m, c in groups if m and (m, c) not in logs]
    softened = len(form.free) == 1 and all("exp" in operations(atom) for m, _ in logs for atom in m)
    if None in weights or (rest and not (softened and all(map(is_algebraic, set().union(*rest))))):
        return
    scale = math.lcm(*(w.denominator for w in weights if w))
    heaviest = max(abs(w) for w in weights if w) * scale
    if heaviest > MOST_WEIGHT or _recently(prover, goal, "exp", "log"):
        return
    lead = form.algebra.polynomial_term(logs[0][1])
    unit = lead * num(Fraction(sample(goal).sign(lead) or 1, scale))
    reduced = Prop(goal.prop.kind, simplified(prover, goal, form.term / unit))

    def attempt() -> bool:
        shown = _through(prover, goal.to(reduced), "exp", reduced.term, ZERO)
        return shown and prover.evident(goal, reduced.term * unit, [Prop(">", unit), reduced])

    yield attempt


def _squared(prover: Prover, goal: Goal, large: Term, small: Term) -> bool:
    u, v, kind = var("u"), var("v"), goal.prop.kind
    lemma = Goal(frozenset([Prop(">=", u), Prop(kind, u**2 - v**2)]), Prop(kind, u - v))
    return prover.instance(goal, lemma, {"u": large, "v": small})


def squares(prover: Prover, goal: Goal) -> Options:
    """a + b*sqrt(u) >= 0, where u is a sum and the goal is algebraic, or u is not algebraic.

    It leaves a sign of a^2 - b^2*u. It wins
    `sqrt(2)/(2*x) + 5/24*sqrt(2)*x < 1.00001/sqrt(1 - cos(x)^4) for 0 < x < 1.57`.
    """
    form = form_of(prover, goal)
    radicands = [atom for atom in form.atoms if atom.free and atom.op in ("add", "sub")]
    if len(form.top) == 2 and len(form.free) == 1:  # then squaring adds no term
        radicands += [atom for atom in form.atoms if atom.free and not is_algebraic(atom)]
    if radicands and (form.algebraic or not all(map(is_algebraic, radicands))):
        yield from _by_squares(prover, goal)


def _has_root_of_sum(term: Term) -> bool:
    return any(t.op == "sqrt" and t.free and t.args[0].op in ("add", "sub") for t in subterms(term))


def squared_condition(prover: Prover, goal: Goal) -> Options:
    """A rational goal with a condition such as c/sqrt(1 + n) <= d, whose sides are >= 0.

    It leaves the goal with that condition between the squares. It wins
    `n >= (b^2 - 1)*(1 - d^2)/d^2 for b > 2, n > 0, d > 0, 1/sqrt(1 + n/(b^2 - 1)) <= d`.
    """
    if _has_root_of_sum(goal.prop.term):
        return
    for prop in ordered(goal.conditions):
        kind, term = prop
        if kind not in (">", ">=") or term.op != "sub" or not _has_root_of_sum(term):
            continue
        others, (large, small) = goal.conditions - {prop}, term.args
        if not all(context(others).suggests(Prop(">=", side)) for side in (large, small)):
            continue
        squared = Prop(kind, simplified(prover, goal, large**2 - small**2))
        if not _has_root_of_sum(squared.term):
            yield partial(_under_squares, prover, goal, prop, squared)


def _under_squares(prover: Prover, goal: Goal, prop: Prop, squared: Prop) -> bool:
    u, v, kind = var("u"), var("v"), prop.kind
    lemma = Goal(frozenset([Prop(">=", v), Prop(kind, u - v)]), Prop(kind, u**2 - v**2))
    shown = prover.instance(goal.to(squared), lemma, dict(zip("uv", prop.term.args, strict=True)))
    return shown and prover.under(goal, goal.conditions - {prop} | {squared})


def _by_squares(prover: Prover, goal: Goal) -> Options:
    """Leave a sign of a^2 - b^2*u for one of a + b*sqrt(u), where the two terms differ in sign."""
    form, points, kind = form_of(prover, goal), sample(goal), goal.prop.kind
    if not form.ratio.d.is_one():
        return
    for atom in sorted(form.atoms, key=lambda a: -a.size):
        if not atom.free or atom.op in ("exp", "var"):
            continue
        parts = {m.get(atom, 0): c for m, c in collect(form.algebra, form.top, {atom}.__contains__)}
        if set(parts) != {0, HALF}:
            continue
        a, b = (form.algebra.polynomial_term(parts[k]) for k in (0, HALF))
        for large, small in ((a, -b * sqrt(atom)), (b * sqrt(atom), -a)):
            if points.sign(large) == 1:
                if points.allows(Prop(kind, large**2 - small**2)):
                    yield partial(_squared, prover, goal, large, small)
                elif points.sign(small) is None:
                    yield partial(prover.split, goal, Prop(">=", -a if large is not a else -b))
        return
