"""Looking at a term's normal form: its factors, its atoms, and their coefficients."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from flint import fmpq

from boundkit.kernel.field import RING, ROOT, Monomial, Polynomial, Ratio, product_of, sum_of
from boundkit.kernel.goals import Goal, Prop
from boundkit.kernel.laws import Algebra
from boundkit.kernel.rules.logic import algebra_for
from boundkit.kernel.terms import Term
from boundkit.prover.classify import is_algebraic
from boundkit.prover.engine import Prover, Signs
from boundkit.prover.memo import Memo

Factors = list[tuple[Polynomial, Fraction]]


def atoms_of(algebra: Algebra, *polynomials: Polynomial) -> list[Term]:
    degrees = [p.degrees() for p in polynomials]
    return [atom for atom, i in algebra.atoms.items() if any(d[i] > 0 for d in degrees)]


def collect(
    algebra: Algebra, p: Polynomial, chosen: Callable[[Term], bool]
) -> list[tuple[Monomial, Polynomial]]:
    """p as a sum of monomials in the chosen atoms, each with its coefficient."""
    places = {algebra.atoms[atom]: atom for atom in atoms_of(algebra, p) if chosen(atom)}
    groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = defaultdict(dict)
    for powers, c in p.terms():
        rest = list(powers)
        for i in places:
            rest[i] = 0
        groups[tuple(int(powers[i]) for i in places)][tuple(rest)] = c
    return [
        (
            {a: Fraction(k, ROOT) for a, k in zip(places.values(), key, strict=True) if k},
            RING.from_dict(group),
        )
        for key, group in groups.items()
    ]


def monomial_term(powers: Monomial) -> Term:
    return product_of(Fraction(1), powers)


def divided(algebra: Algebra, p: Polynomial, by: Monomial) -> Term:
    """p over a monomial, divided term by term so that growth cancels before it is evaluated."""
    parts = []
    for c, powers in algebra.monomials(p):
        shifted = {a: powers.get(a, 0) - by.get(a, 0) for a in [*powers, *by]}
        parts.append((c, {a: Fraction(k) for a, k in shifted.items() if k}))
    return sum_of(parts)


def factor(algebra: Algebra, r: Ratio) -> tuple[Fraction, Factors]:
    (top, above), (bottom, below) = algebra.factors(r.n), algebra.factors(r.d)
    return top / bottom, [*above, *((p, -k) for p, k in below)]


def smaller(algebra: Algebra, r: Ratio) -> Ratio:
    """r, with sin^2 + cos^2 = 1 applied to the numerator if that shortens it."""
    if not any(atom.op == "cos" for atom in algebra.atoms):
        return r
    top = algebra.on_circle(algebra.ratio(r.n))
    return top / algebra.ratio(r.d) if len(top.n) < len(r.n) else r


def algebra_under(prover: Prover, goal: Goal, *, search: bool = True) -> Algebra:
    return algebra_for(goal, Signs(prover, goal, search=search), [])


def simplified(prover: Prover, goal: Goal, term: Term) -> Term:
    algebra = algebra_under(prover, goal)
    return algebra.term(smaller(algebra, algebra.normal(term)))


class Form:
    """The normal form of a goal's term."""

    def __init__(self, prover: Prover, goal: Goal) -> None:
        self.algebra = algebra_under(prover, goal)
        self.ratio = smaller(self.algebra, self.algebra.normal(goal.conclusion.term))
        self.top = self.ratio.n
        self.atoms = atoms_of(self.algebra, self.ratio.n, self.ratio.d)
        self.free: frozenset[str] = frozenset().union(*(atom.free for atom in self.atoms))
        self.algebraic = all(map(is_algebraic, self.atoms))

    @cached_property
    def term(self) -> Term:
        return self.algebra.term(self.ratio)

    @cached_property
    def factors(self) -> tuple[Fraction, Factors]:
        return factor(self.algebra, self.ratio)


# By conditions, term, and the round to which the form is confined, if any.
_FORMS = Memo[tuple[frozenset[Prop], Term, int | None], Form]()


def form_of(prover: Prover, goal: Goal) -> Form:
    """Remembered, but only for this round if the search for a sign that it wanted was cut short."""
    forms, about = _FORMS.of(prover), (goal.conditions, goal.conclusion.term)
    if form := forms.get((*about, None)) or forms.get((*about, prover.effort)):
        return form
    before = prover.cut_short
    form = Form(prover, goal)
    forms[*about, None if prover.cut_short == before else prover.effort] = form
    return form
