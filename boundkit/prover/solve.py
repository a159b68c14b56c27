"""Solving for a variable: the roots of an expression, and the bounds that conditions put on it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from boundkit.kernel.errors import Rejected
from boundkit.kernel.field import Polynomial, Ratio, sum_of
from boundkit.kernel.functions import exp, log
from boundkit.kernel.goals import Goal, Prop, above, below, ordered
from boundkit.kernel.laws import Algebra
from boundkit.kernel.linear import linear
from boundkit.kernel.terms import (
    INFINITIES,
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    Term,
    fresh,
    num,
    substitute,
)
from boundkit.kernel.work import metered_cache
from boundkit.numeric.functions import numerics
from boundkit.numeric.points.isolate import solutions
from boundkit.prover.classify import has_binder
from boundkit.prover.engine import Prover
from boundkit.prover.forms import algebra_under, collect, monomial_term
from boundkit.prover.memo import Memo
from boundkit.prover.samples import Sample, sample


def roots(algebra: Algebra, points: Sample, p: Polynomial, x: Term, depth: int = 4) -> list[Term]:
    """Terms for x at which p may vanish. Each is defined at the sample's points."""
    found = _roots_so_far(algebra, points, x)
    if (text := str(p)) not in found:
        found[text] = _roots(algebra, points, p, x, depth)
    return found[text]


@metered_cache(maxsize=2_000)
def _roots_so_far(algebra: Algebra, points: Sample, x: Term) -> dict[str, list[Term]]:
    """By the text of the polynomial, which has no hash."""
    return {}


def _roots(algebra: Algebra, points: Sample, p: Polynomial, x: Term, depth: int) -> list[Term]:
    found: dict[Term, None] = {}
    if not depth:
        return []
    for part, _ in algebra.factors(p)[1]:
        try:
            groups = collect(algebra, part, lambda atom: x.name in atom.free)
            if (root := _linear_root(algebra, groups, x)) is not None:
                found[root] = None
                continue
            for equation in _equations(algebra, points, part, x):
                if not points.clear(equation):
                    continue
                r = algebra.normal(equation)
                groups = collect(algebra, r.n, lambda atom: x.name in atom.free)
                if (root := _linear_root(algebra, groups, x)) is not None:
                    found[root] = None
                elif r.n != part:
                    found.update(dict.fromkeys(roots(algebra, points, r.n, x, depth - 1)))
        except Rejected:
            continue
    return [root for root in found if points.clear(root)]


def _linear_root(
    algebra: Algebra, groups: list[tuple[dict[Term, Fraction], Polynomial]], x: Term
) -> Term | None:
    slope = [c for powers, c in groups if powers == {x: 1}]
    rest = [c for powers, c in groups if not powers]
    if not slope or len(slope) + len(rest) < len(groups):
        return None
    return algebra.term(algebra.ratio(-rest[0], slope[0]) if rest else algebra.number(0))


def _equations(algebra: Algebra, points: Sample, p: Polynomial, x: Term) -> Iterator[Term]:
    """Simpler expressions, one of which vanishes where p does."""
    groups = collect(algebra, p, lambda atom: x.name in atom.free)
    atoms = list({atom: None for powers, _ in groups for atom in powers})
    terms = [algebra.polynomial_term(c) for _, c in groups]
    if len(atoms) == 1:
        atom = atoms[0]
        weights = {powers.get(atom, 0): c for (powers, _), c in zip(groups, terms, strict=True)}
        for value in _values(weights, algebra.polynomial_term(p).free):
            if atom is x or atom.op in ("add", "sub", "mul", "neg"):
                yield atom - value
            elif inverse := numerics(atom.op).inverse:
                yield from (atom.args[0] - v for v in inverse(value))
    elif len(groups) == 2 and any(atom.op == "exp" for atom in atoms):
        sides = [c * monomial_term(powers) for (powers, _), c in zip(groups, terms, strict=True)]
        yield log(-sides[0] / sides[1])
    elif atoms and all(atom.op == "log" for atom in atoms):
        lead = next(c for powers, c in groups if powers)
        yield exp(algebra.term(algebra.ratio(p, lead))) - 1
    elif len(atoms) == 2:  # perhaps x and one square root, or a tangent
        for atom in atoms:
            parts = {
                powers.get(atom, 0): c for powers, c in collect(algebra, p, {atom}.__contains__)
            }
            if set(parts) == {0, Fraction(1, 2)}:
                a, b = (algebra.polynomial_term(parts[k]) for k in (0, Fraction(1, 2)))
                yield a**2 - b**2 * atom


def _values(weights: dict[Fraction | int, Term], taken: frozenset[str]) -> list[Term]:
    """The real solutions A of sum(weight * A^power) = 0, for at most a quadratic in a power."""
    if len(weights) == 1:
        return [ZERO]
    step, u = min(power for power in weights if power), fresh("u", taken)
    monomials = {Fraction(0): ONE, step: u, 2 * step: u**2}
    if not monomials.keys() >= weights.keys():
        return []
    first, *rest = (weight * monomials[power] for power, weight in weights.items())
    powers = solutions(sum(rest, first), u.name) or []
    return [root for power in powers for root in solutions(u ** num(step) - power, u.name) or ()]


class Endpoint(NamedTuple):
    """One end of a variable's range."""

    term: Term
    closed: bool

    @property
    def finite(self) -> bool:
        return self.term not in INFINITIES


class VariableRange(NamedTuple):
    """The bounds that conditions put on a variable, and the conditions that are no bounds."""

    lows: list[Endpoint]
    highs: list[Endpoint]
    others: list[Prop]


def segment(x: Term, low: Endpoint, high: Endpoint) -> list[Prop]:
    return [*above(x, low.term, closed=low.closed), *below(x, high.term, closed=high.closed)]


def plain_bound(term: Term, x: Term) -> tuple[int, Term] | None:
    """(s, b) if the term is a positive multiple of s*(x - b), on the face of it."""
    parts, constant = linear(term)
    weight = dict(parts).get(x)
    if weight is None or any(x.name in part.free for part, _ in parts if part is not x):
        return None
    if term.op == "sub" and x in term.args:
        side, other = (1, term.args[1]) if term.args[0] is x else (-1, term.args[0])
        if x.name not in other.free:
            return side, other
    rest = [(-w / weight, {part: Fraction(1)}) for part, w in parts if part is not x]
    if constant:
        rest.append((-constant / weight, {}))
    return 1 if weight > 0 else -1, sum_of(rest)


def solved_bound(prover: Prover, goal: Goal, term: Term, x: Term) -> tuple[int, Term] | None:
    """(s, b) if the term seems to have the sign of s*(x - b), given the other conditions."""
    if has_binder(term):
        return None
    goal = goal.to(Prop("defined", term))
    wider = Goal(frozenset(p for p in goal.conditions if p.term is not term), goal.conclusion)
    points, algebra = sample(wider), algebra_under(prover, goal, search=False)
    try:
        form: Ratio = algebra.normal(term)
    except Rejected:
        return None
    guesses = [g for g in (ZERO, ONE) if points.vanishes(substitute(term, {x.name: g}))]
    for root in roots(algebra, sample(goal), form.n, x) or guesses:
        agreement = set(points.signs(term) * points.signs(x - root)) - {0}
        if len(agreement) == 1 and not sample(goal).sign(substitute(term, {x.name: root})):
            return int(agreement.pop()), root
    return None


_SPANS = Memo[tuple[frozenset[Prop], Term], VariableRange]()


def span(prover: Prover, goal: Goal, x: Term) -> VariableRange:
    """Bounds that another makes needless, at all the samples, are left out."""
    spans, key = _SPANS.of(prover), (goal.conditions, x)
    if key not in spans:
        ends: dict[int, list[Endpoint]] = {1: [], -1: []}
        others = []
        for prop in ordered(goal.conditions):
            if x.name not in prop.term.free or prop == Prop("integer", x):
                continue
            bound = None
            if prop.kind in (">", ">="):
                bound = plain_bound(prop.term, x) or solved_bound(prover, goal, prop.term, x)
            if bound:
                ends[bound[0]].append(Endpoint(bound[1], prop.kind == ">="))
            else:
                others.append(prop)
        lows, highs = (_active(sample(goal), ends[side], side) for side in (1, -1))
        spans[key] = VariableRange(
            lows or [Endpoint(MINUS_OO, False)], highs or [Endpoint(OO, False)], others
        )
    return spans[key]


def _active(points: Sample, ends: list[Endpoint], side: int) -> list[Endpoint]:
    kept: list[Endpoint] = []
    for end in sorted(ends, key=lambda end: end.closed):
        if points.empty or not any(points.sign(k.term - end.term) in (0, side) for k in kept):
            kept = [k for k in kept if points.empty or points.sign(end.term - k.term) != side]
            kept.append(end)
    return kept
