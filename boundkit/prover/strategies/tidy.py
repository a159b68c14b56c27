"""Putting a goal's conditions in order: as few as possible, and each a bound on a variable."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial

from boundkit.kernel.context import context
from boundkit.kernel.field import sum_of
from boundkit.kernel.functions import domain
from boundkit.kernel.goals import FALSE, SIGNS, Goal, Prop, in_order, negation, ordered, relate
from boundkit.kernel.linear import direction, linear
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import Term, app, subterms, var
from boundkit.prover.classify import has_binder, is_algebraic, operations
from boundkit.prover.engine import Commit, Options, Prover
from boundkit.prover.forms import algebra_under, factor
from boundkit.prover.memo import Memo
from boundkit.prover.samples import lend_sample, plausible, sample
from boundkit.prover.solve import plain_bound, roots, solved_bound, span
from boundkit.prover.strategies.smt import arithmetic
from boundkit.prover.tactics import holds

PARTIAL = ("log", "log2", "log10", "sqrt", "asin", "acos", "div")  # each has one way to be defined
SHORT_ARGUMENT = 7  # nodes
RESTATING_SHARE = 0.5  # of the work, to show that a simpler condition follows
KINKS = ("abs", "min", "max")
_TIDIED = Memo[tuple[frozenset[Prop], int], frozenset[Prop]]()  # by conditions and round
# A condition, its restatement and the round: one failure is enough for all the goals that have it.
_NOT_SHOWN = Memo[tuple[Prop, tuple[Prop, ...], int], bool]()


def is_bound(prop: Prop) -> bool:
    return prop.kind in (">", ">=") and any(plain_bound(prop.term, var(n)) for n in prop.term.free)


def _sides_of_box(conditions: frozenset[Prop]) -> frozenset[Prop] | None:
    """If each condition is a rational bound on a variable, the best one on each side."""
    sides: dict[tuple[Term, bool], list[Prop]] = {}
    for prop in conditions:
        parts, _ = linear(prop.term)
        if prop.kind not in (">", ">=") or len(parts) != 1 or parts[0][0].op != "var":
            return None
        sides.setdefault((parts[0][0], parts[0][1].numerator > 0), []).append(prop)
    if len(sides) == len(conditions):
        return conditions
    return frozenset(min(ordered(bounds), key=_looseness) for bounds in sides.values())


def _looseness(bound: Prop) -> tuple[Fraction, bool]:
    ((_, weight),), constant = linear(bound.term)
    return constant / abs(weight), bound.kind == ">="


def _connected(goal: Goal) -> frozenset[Prop]:
    """The conditions that share a variable with the conclusion, or with one that does."""
    names, kept = set(goal.conclusion.term.free), set[Prop]()
    while new := [p for p in goal.conditions - kept if not names.isdisjoint(p.term.free)]:
        kept.update(new)
        names.update(*(p.term.free for p in new))
    return frozenset(kept)


def substitute_equations(prover: Prover, goal: Goal) -> Options:
    """A goal whose conditions fix a variable. It leaves the goal with its value in its place.

    It wins `cosh(x)*cos(y) <= 1 - x^4/7 for 0 < x < 2, y = x`.
    """
    weak = [p for p in ordered(goal.conditions) if p.kind == ">="]
    lines = [direction(p.term) for p in weak]
    pinned = [p.term for p in ordered(goal.conditions) if p.kind == "="]
    for prop, (name, scale, offset) in zip(weak, lines, strict=True):
        if any(n == name and c == offset and s * scale < 0 for n, s, c in lines):
            pinned.append(prop.term)
    for term in pinned:
        # Keep integers for last: what replaces one would have to be known as an integer.
        names = sorted(term.free, key=lambda n: (Prop("integer", var(n)) in goal.conditions, n))
        for x in map(var, names):
            if bound := plain_bound(term, x):
                yield Commit(partial(prover.by, goal, "eliminate", x=x, value=bound[1]))
        if has_binder(term):
            continue
        for x in map(var, names):
            algebra = algebra_under(prover, goal, search=False)
            for root in roots(algebra, sample(goal), algebra.normal(term).n, x):
                if sample(goal).vanishes(x - root):
                    yield partial(prover.by, goal, "eliminate", x=x, value=root)


def implied_domains(prover: Prover, goal: Goal) -> Options:
    """A condition on log(u), which says that u > 0, or on 1/u, which says that u != 0.

    It leaves the goal with that stated. It wins `x = 1 for log(x) >= x - 1`.
    """
    known = context(goal.conditions)
    for term in subterms(*(p.term for p in known.signs if p.term.size > 1)):
        if term.op not in PARTIAL or not term.args[-1].free or term.args[-1].size > SHORT_ARGUMENT:
            continue
        (way,) = domain(term)
        if not all(prover.knows(goal.to(p)) for p in way):
            others = frozenset(p for p in goal.conditions if term not in subterms(p.term))
            if not all(plausible(Goal(others, p)) for p in way):
                yield Commit(partial(prover.by, goal, "cases", term=term))


def whole_form(term: Term) -> tuple[Fraction, Fraction]:
    """The factor that makes a linear term's weights coprime integers, and its constant then."""
    parts, constant = linear(term)
    under = math.lcm(*(weight.denominator for _, weight in parts))
    scale = Fraction(under, math.gcd(*(int(weight * under) for _, weight in parts)))
    return scale, constant * scale


def _restated(prover: Prover, goal: Goal, prop: Prop) -> list[Prop] | None:
    """Simpler conditions that say the same as this one, given the others."""
    kind, term = prop
    others = context(goal.conditions - {prop})
    if others.shows(prop):
        return []
    if kind not in (">", ">=") or has_binder(term):
        return None
    parts, _ = linear(term)
    if parts and all(others.is_integer(part) for part, _ in parts):
        scale, offset = whole_form(term)
        if kind == ">" or offset.denominator > 1:
            least = math.floor(-offset) + 1
            return [Prop(">=", sum_of([(w * scale, {p: Fraction(1)}) for p, w in parts]) - least)]
    for part, weight in parts:  # c - abs(u) >= 0 is two conditions, and so is c - max(u, v) >= 0
        if part.op in (("abs", "max") if weight < 0 else ("min",)):
            branches = (part.args[0], -part.args[0]) if part.op == "abs" else part.args
            return [Prop(kind, replaced(term, part, branch)) for branch in branches]
    if is_bound(prop):
        return None
    algebra = algebra_under(prover, goal, search=False)
    scale, factors = factor(algebra, algebra.normal(term))
    signs = [others.range(algebra.polynomial_term(p)) for p, _ in factors]
    unsigned = [f for f, s in zip(factors, signs, strict=True) if not (s.has(">") or (-s).has(">"))]
    if len(unsigned) == 1 and unsigned[0][1] == 1:
        rest = algebra.polynomial_term(unsigned[0][0])
        side = sample(goal).sign(rest) or 0
        if side and (len(factors) > 1 or is_bound(Prop(kind, rest))) and scale:
            return [Prop(kind, algebra.polynomial_term(unsigned[0][0] * side))]
    if len(term.free) != 1:
        return None
    x = var(min(term.free))
    if not (bound := solved_bound(prover, goal, term, x)):
        return None
    side, end = bound
    return [relate(x, kind, end) if side > 0 else relate(end, kind, x)]


def _follow(prover: Prover, goal: Goal, prop: Prop, new: list[Prop]) -> bool:
    """Prove what restates a condition. The two halves of an abs are evident from a lemma."""
    u = var("u")
    for part, _ in linear(prop.term)[0]:
        if part.op == "abs" and len(new) == 2:
            for half, branch in zip(new, (u, -u), strict=True):
                lemma = Goal(frozenset(), Prop(">=", app("abs", u) - branch))
                prover.by(goal.to(half), "use", lemma=lemma, values={"u": part.args[0]})
    return prover.all(map(goal.to, new))


def simplify_conditions(prover: Prover, goal: Goal) -> Options:
    """A goal with conditions that are idle, or that can be solved for a variable.

    It leaves the goal without the first, and with bounds for the second. Nothing is lost, unless
    those dropped are contradictory. It wins
    `a*sin(x)*cos(y) <= 0.9 for abs(x) <= 1, abs(y - x) <= 1, a^2 <= 1`.
    """
    if goal.conclusion == FALSE:
        return
    if (kept := _connected(goal)) != goal.conditions and plausible(Goal(kept, goal.conclusion)):
        yield Commit(partial(prover.under, goal, kept))
    if (sides := _sides_of_box(goal.conditions)) is not None:
        if sides != goal.conditions:
            lend_sample(goal, sides)
            yield Commit(partial(prover.under, goal, sides))
        return
    remembered, key = _TIDIED.of(prover), (goal.conditions, prover.effort)
    if key not in remembered:
        remembered[key] = goal.conditions  # proving the new ones must not tidy again
        tidy = goal
        for prop in reversed(ordered(goal.conditions)):
            new = _restated(prover, tidy, prop)
            if new is None:
                continue
            if (failure := (prop, tuple(new), prover.effort)) in _NOT_SHOWN.of(prover):
                prover.cut_short += 1
                continue
            if prover.attempt_aside(partial(_follow, prover, goal, prop, new), RESTATING_SHARE):
                tidy = Goal(tidy.conditions - {prop}, goal.conclusion).given(*new)
            else:
                _NOT_SHOWN.of(prover)[failure] = True
        remembered[key] = tidy.conditions
    if (tidied := remembered[key]) != goal.conditions:
        if all(g.conditions != tidied or g.conclusion != goal.conclusion for g in prover.stack):
            lend_sample(goal, tidied)
            yield Commit(partial(prover.under, goal, tidied))


def projected(prover: Prover, goal: Goal, x: Term) -> list[Prop]:
    """What the bounds on x say about the other variables: each low is below each high."""
    lows, highs, _ = span(prover, goal, x)
    pairs = [(a, b) for a in lows for b in highs if a.finite and b.finite]
    found = [p for a, b in pairs for p in in_order(a.term, b.term, closed=a.closed and b.closed)]
    return [p for p in found if p.term.free and arithmetic(prover, goal.to(p))]


def drop_other_variables(prover: Prover, goal: Goal) -> Options:
    """A goal with a variable that only its conditions mention.

    It leaves the goal under what those say about the other variables. It wins
    `sin(x)^2*tan(x) >= x^3 for 0 < x < y, y < z, z < pi/2`.
    """
    for x in map(var, sorted(goal.free - goal.conclusion.term.free)):
        rest = goal.without(x)
        mentions = goal.conditions - rest.conditions
        if all(p.kind in (">", ">=") and plain_bound(p.term, x) for p in mentions):
            shadow = rest.given(*projected(prover, goal, x))
            if plausible(shadow):
                yield Commit(partial(prover.under, goal, shadow.conditions))
        if plausible(rest) and goal.conclusion != FALSE:
            yield partial(prover.under, goal, rest.conditions)
        elif (kept := projected(prover, goal, x)) and plausible(rest.given(*kept)):
            yield partial(prover.under, goal, rest.given(*kept).conditions)


def drop_or_split_conditions(prover: Prover, goal: Goal) -> Options:
    """A goal with a condition that is no bound on a variable.

    It leaves the goal without that, if the samples allow it, or else the cases of a `!=` or a kink.
    It wins `x*log(x/y) > x - y for x > 0, y > 0, x != y`.
    """
    for prop in reversed(ordered(goal.conditions)):
        if prop.kind not in SIGNS or is_bound(prop):
            continue
        rest = Goal(goal.conditions - {prop}, goal.conclusion)
        if not sample(rest).empty and plausible(rest) and prop.kind != "!=":
            yield partial(prover.under, goal, rest.conditions)
        if prop.kind == "!=" and is_algebraic(prop.term):
            yield Commit(partial(_either_side, prover, goal, prop))
        if not operations(prop.term).isdisjoint(KINKS):
            kink = next(t for t in subterms(prop.term) if t.op in KINKS)
            yield Commit(partial(_unkinked, prover, goal, prop, kink))


def _either_side(prover: Prover, goal: Goal, prop: Prop) -> bool:
    rest = goal.conditions - {prop}
    positive, negative = Prop(">", prop.term), negation(Prop(">=", prop.term))
    return (
        prover.under(goal.given(positive), rest | {positive})
        and prover.under(goal.given(negation(positive)), rest | {negative})
        and prover.split(goal, positive)
    )


def branches(kink: Term) -> list[tuple[Prop, Term]]:
    """The two cases of an abs, min or max, each with its value there."""
    a, b = kink.args if kink.op != "abs" else (kink.args[0], -kink.args[0])
    case = Prop(">=", a if kink.op == "abs" else a - b)
    first, second = (b, a) if kink.op == "min" else (a, b)
    return [(case, first), (negation(case), second)]


def _unkinked(prover: Prover, goal: Goal, prop: Prop, kink: Term) -> bool:
    for case, value in branches(kink):
        smooth = Prop(prop.kind, replaced(prop.term, kink, value))
        here = goal.given(case)
        # In a case that cannot occur the laws could take either branch, so refute it instead.
        if sample(here).empty and holds(prover, here.to(negation(case))):
            prover.by(here, "have", props=(negation(case),))
        if not prover.knows(here):
            shown = prover.via(here.to(smooth), prop.term)
            if not (shown and prover.under(here, here.conditions - {prop} | {smooth})):
                return False
    return prover.split(goal, branches(kink)[0][0])
