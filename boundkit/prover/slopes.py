"""Ways to differentiate a goal so that it gets simpler, and the monotone step that follows."""

from __future__ import annotations

import math
from dataclasses import dataclass

from boundkit.kernel.calculus import continuity, derivative
from boundkit.kernel.errors import Rejected
from boundkit.kernel.field import UNITY, Polynomial
from boundkit.kernel.goals import Goal, Prop, defined, in_order, relate
from boundkit.kernel.laws import Algebra
from boundkit.kernel.terms import INFINITIES, POLYGAMMAS, Term, substitute
from boundkit.numeric.functions import NUMERICS
from boundkit.prover.classify import is_algebraic
from boundkit.prover.engine import Prover
from boundkit.prover.forms import Form, atoms_of, collect, factor, smaller
from boundkit.prover.memo import Memo
from boundkit.prover.samples import Sample, plausible, sample
from boundkit.prover.solve import Endpoint, roots, segment
from boundkit.prover.strategies.limits import limit_at

# The derivative of each of these has one transcendental atom fewer.
PRIMITIVES = ("integral", *(name for name, row in NUMERICS.items() if row.primitive))
HIGH_POLYGAMMAS = POLYGAMMAS[2:]  # differentiating these seldom leads anywhere
MOST_EXPONENTIALS = 4  # different ones in a sum, for each to be tried as a divisor
END_SHARE = 0.3  # of the work, to show that a term has a value at an end


@dataclass
class Slope:
    """The goal's polynomial over a divisor, and the derivative of that."""

    x: Term
    divisor: list[Term]  # its irreducible factors
    divided_by: Term | None
    quotient: Term
    derivative: Term
    factors: list[Polynomial]  # those of the derivative's numerator that can change sign
    squares: list[Polynomial]  # and those that cannot
    cost: float

    def divisor_sign(self, points: Sample) -> int | None:
        return 1 if self.divided_by is None else points.sign(self.divided_by)


_SLOPES = Memo[tuple[Form, Term], list[Slope]]()


def difficulty(algebra: Algebra, p: Polynomial) -> float:
    """A rough measure of how hard the sign of a polynomial in atoms is to prove.

    An algebraic one costs about 1. Each transcendental atom, each group of monomials that share
    such atoms and each variable adds 2 or 3. The weights were tuned on the corpus.
    """
    atoms = atoms_of(algebra, p)
    hard = [atom for atom in atoms if not is_algebraic(atom)]
    names = frozenset().union(*(atom.free for atom in atoms))
    if len(p) == 1:
        return 0.5 * sum(atom.op not in ("exp", "erfc") for atom in hard)
    if not hard:
        roots = sum(bool(atom.free) and atom.op != "var" for atom in atoms)
        return 0.5 + (0.02 + 0.05 * roots) * len(p) * len(names) + roots
    groups = collect(algebra, p, set(hard).__contains__)
    nested = 2 * sum(atom.op in HIGH_POLYGAMMAS for atom in hard)
    nested += sum(not is_algebraic(atom.args[0]) for atom in hard if atom.args)
    return 2 * len(groups) + 2 * len(hard) + 2 * nested + 3 * len(names) + 0.15 * len(p)


def _divisors(form: Form, x: Term) -> list[Polynomial]:
    """Dividing by the coefficient of an atom, or by a whole term, makes it vanish or simplify."""
    algebra, top = form.algebra, form.top
    moving = [atom for atom in form.atoms if x.name in atom.free]
    found = [UNITY]
    for atom in moving:
        if atom.op in PRIMITIVES or (atom is x and any(not is_algebraic(a) for a in moving)):
            groups = collect(algebra, top, {atom}.__contains__)
            found.append(max(groups, key=lambda group: group[0].get(atom, 0))[1])
    groups = collect(algebra, top, lambda atom: atom in moving and atom.op == "exp")
    if 1 < len(groups) <= MOST_EXPONENTIALS:
        for powers, c in groups:
            monomial = math.prod((algebra.atom(a, k).n for a, k in powers.items()), start=UNITY)
            found += [monomial, monomial * c]
    if len(form.free) > 1 or any(atom.op not in ("var", "sin", "cos") for atom in moving):
        degrees = [m.get(x, 0) for m, _ in collect(algebra, top, {x}.__contains__)]
        found += [algebra.atom(x, k).n for k in sorted(degrees)[-2:] if k]
    return found


def slopes(prover: Prover, form: Form, x: Term) -> list[Slope]:
    """For a form that is a polynomial in its atoms. The simplest derivatives come first."""
    remembered = _SLOPES.of(prover)
    if (form, x) in remembered:
        return remembered[form, x]
    algebra, found, seen = form.algebra, [], set()
    for candidate in _divisors(form, x):
        parts = [(algebra.polynomial_term(p), k) for p, k in algebra.factors(candidate)[1]]
        parts = [(term, k) for term, k in parts if x.name in term.free]
        if (name := frozenset(parts)) in seen:
            continue
        seen.add(name)
        powers = [term if k == 1 else term**k for term, k in parts]
        divisor = None
        for power in powers:
            divisor = power if divisor is None else divisor * power
        quotient = form.term if divisor is None else form.term / divisor
        try:
            slope = derivative(quotient, x)
            _, factors = factor(algebra, smaller(algebra, algebra.normal(slope)))
        except Rejected:
            continue
        odd = [p for p, k in factors if k > 0 and k % 2]
        cost = sum(difficulty(algebra, p) for p in odd) + 0.3 * len(parts)
        cost += sum(not is_algebraic(term) and term.op != "exp" for term, _ in parts)
        even = [p for p, k in factors if k > 0 and not k % 2]
        found.append(Slope(x, [t for t, _ in parts], divisor, quotient, slope, odd, even, cost))
    remembered[form, x] = sorted(found, key=lambda slope: slope.cost)
    return remembered[form, x]


def stationary(goal: Goal, form: Form, slope: Slope) -> list[Term]:
    """Points inside the range where the derivative is 0 without changing sign. Strict growth
    must be shown on each side of them."""
    points, x = sample(goal), slope.x
    found = (root for p in slope.squares for root in roots(form.algebra, points, p, x))
    return [root for root in found if points.sign(x - root) is None]


def turning_zeros(goal: Goal, form: Form, slope: Slope) -> list[Term]:
    """Points inside the range where the derivative changes sign and the term is 0."""
    points, x, algebra = sample(goal), slope.x, form.algebra
    changing = [p for p in slope.factors if points.sign(algebra.polynomial_term(p)) is None]
    found = (root for p in changing for root in roots(algebra, points, p, x))
    inside = (root for root in found if points.sign(x - root) is None)
    return [root for root in inside if points.vanishes(substitute(form.term, {x.name: root}))]


def grows(
    prover: Prover, goal: Goal, x: Term, low: Endpoint, high: Endpoint, *, from_low: bool
) -> bool:
    """The monotone rule, starting from the term's value at an end or else from its limit."""
    kind, f = goal.prop
    start, finish = (low, high) if from_low else (high, low)
    interior = goal.without(x).given(
        *segment(x, Endpoint(low.term, False), Endpoint(high.term, False))
    )
    slope = derivative(f, x) if from_low else -derivative(f, x)
    if not plausible(interior.to(Prop("=" if kind == "=" else ">=", slope))):
        return False
    ends = goal.without(x).given(*in_order(low.term, high.term))
    value, limit = substitute(f, {x.name: start.term}), None
    there = [defined(value), *(p.substitute({x.name: start.term}) for p in continuity(f, x))]
    if not (start.finite and (start.closed or _evaluates(prover, ends, there))):
        value = limit = limit_at(prover, goal, f, x, low.term, high.term, start.term)  # type: ignore[assignment]
        if limit is None or limit in INFINITIES:
            return False
    ends = ends.to(Prop(">", value))
    strict = kind == ">" and not (sample(ends).sign(value) == 1 and plausible(ends))
    strict = strict and not start.closed
    segment_ends = {"low": low.term, "high": high.term, "from_low": from_low}
    step = {"x": x, "limit": limit, "reach": finish.closed, **segment_ends}
    if prover.by(goal, "monotone", strict=strict, **step):
        return True
    return (
        kind == ">"
        and not strict
        and not start.closed
        and prover.by(goal, "monotone", strict=True, **step)
    )


def _evaluates(prover: Prover, goal: Goal, props: list[Prop]) -> bool:
    goals = [goal.to(prop) for prop in props]
    return all(map(plausible, goals)) and prover.attempt(lambda: prover.all(goals), END_SHARE)


def along(
    prover: Prover, goal: Goal, slope: Slope, low: Endpoint, high: Endpoint, *, from_low: bool
) -> bool:
    """Prove the goal from the growth of its quotient. An end where that has no value, or where
    the divisor is 0, is split off."""
    x, kind = slope.x, goal.prop.kind
    sign = slope.divisor_sign(sample(goal))
    if not sign:
        return False
    for end, relation in ((low, ">"), (high, "<")):
        if end.closed and not _extends(prover, goal, slope, end):
            inner, opened = relate(x, relation, end.term), Endpoint(end.term, False)
            ends = (opened, high) if end is low else (low, opened)
            rest = goal.given(inner)
            return along(prover, rest, slope, *ends, from_low=from_low) and prover.split(
                goal, inner
            )
    quotient = slope.quotient if sign > 0 else -slope.quotient
    if not grows(prover, goal.to(Prop(kind, quotient)), x, low, high, from_low=from_low):
        return False
    if slope.divided_by is None:
        return prover.knows(goal) or prover.via(goal, quotient)
    divisor = slope.divided_by if sign > 0 else -slope.divided_by
    return prover.evident(goal, quotient * divisor, [Prop(">", divisor), Prop(kind, quotient)])


def _extends(prover: Prover, goal: Goal, slope: Slope, end: Endpoint) -> bool:
    if slope.divided_by is None:
        return True
    there = substitute(slope.divided_by, {slope.x.name: end.term})
    return _evaluates(prover, goal.without(slope.x), [Prop("!=", there)])
