"""Integrals between limits: their direction, their parts, and integrals of derivatives."""

from __future__ import annotations

from itertools import permutations

from boundkit.objects.binding import INFINITIES, at, renamed
from boundkit.objects.nodes import ONE, ZERO, Node, Symbol, substitute, subterms
from boundkit.prover.objects.space import Space, atoms_of

MAX_INTEGRALS = 6


def with_finite_limits(space: Space) -> list[Node]:
    """The integrals in the normal forms at hand whose limits could be in either order."""
    atoms = (t for form in space.forms() for atom in atoms_of(form) for t in subterms(atom))
    found = [t for t in dict.fromkeys(atoms) if t.op == "integral" and t in space.terms]
    return [
        t for t in found if t.args[2].op == "between" and set(t.args[2].args).isdisjoint(INFINITIES)
    ]


def forward(space: Space) -> None:
    """Turn each integral that is known to run backward."""
    if not space.having("integral"):
        return
    for term in with_finite_limits(space):
        low, high = term.args[2].args
        if space.algebra.sign(space.form(low - high)) == ">":
            space.establish("reversed_limits", term)


def identities(space: Space) -> None:
    integrals = [t for t in space.having("integral") if t.args[2].op == "between"][:MAX_INTEGRALS]
    x = Symbol("#x")()
    for s, t in permutations(integrals, 2):
        if s.sort == t.sort and not space.form(at(s, x) - at(t, x)):
            if s.args[2].args[0] is t.args[2].args[0] and s.args[2] is not t.args[2]:
                space.offer("split_integral", s, t.args[2].args[1])
            if s.args[2].args == t.args[2].args[::-1]:
                space.offer("reversed_limits", s, only=1)
    for term in integrals:
        for part in subterms(term.args[0]):
            if part.op == "derivative" and part.args[1] is term.args[1]:
                space.offer("fundamental_theorem", part.args[0], *term.args[2].args)
            elif part.op in ("gradient", "derivative") and term.args[1].symbol in part.args[1].free:
                _offer_segment(space, part, term.args[1].symbol)


def _offer_segment(space: Space, slope: Node, t: Symbol) -> None:
    function, point = slope.args
    ends = [space.algebra.normal(substitute(point, {t: end})) for end in (ZERO, ONE)]
    for fact in space.stated("differentiable", "smooth"):
        if renamed(fact.statement.args[0]) is renamed(function):
            space.offer("along_segment", fact.statement, *ends)
