"""Completing the square, which copes with more variables than Z3 does."""

from __future__ import annotations

from functools import partial

from boundkit.kernel.goals import Goal, Prop, negation
from boundkit.kernel.terms import Term
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import collect, form_of
from boundkit.prover.samples import sample


def _by_discriminant(prover: Prover, goal: Goal, a: Term, line: Term, rest: Prop) -> bool:
    """The term is (line^2 + rest)/(4*a) where a > 0. Elsewhere it is not quadratic."""
    curved = Prop(">", a)
    if not (prover.prove(goal.to(rest)) or prover.prove(goal.given(curved).to(rest))):
        return False
    shown = prover.evident(goal.given(curved), (line**2 + rest.term) / (4 * a), [curved, rest])
    return shown and prover.split(goal, curved)


def complete_square(prover: Prover, goal: Goal) -> Options:
    """A quadratic in one variable, with a discriminant that seems never to be positive."""
    form, points, found = form_of(prover, goal), sample(goal), []
    algebra = form.algebra
    if len(form.free) < 4 or not form.ratio.d.is_one():
        return
    for x in (atom for atom in form.atoms if atom.op == "var"):
        groups = collect(
            algebra, form.top, {a for a in form.atoms if x.name in a.free}.__contains__
        )
        if not all(powers in ({}, {x: 1}, {x: 2}) for powers, _ in groups):
            continue
        a, b, c = (sum((p for m, p in groups if m.get(x, 0) == k), form.top * 0) for k in (2, 1, 0))
        lead = algebra.polynomial_term(a)
        if points.sign(lead) != 1 or prover.knows(goal.to(negation(Prop(">", lead)))):
            continue
        rest = Prop(goal.prop.kind, algebra.term(algebra.ratio(4 * a * c - b * b)))
        if points.allows(rest):
            found.append((lead, 2 * lead * x + algebra.polynomial_term(b), rest))
    if found:
        yield partial(_by_discriminant, prover, goal, *min(found, key=lambda f: f[2].term.size))
