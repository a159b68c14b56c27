r"""A root of odd degree is the real one: \sqrt[3]{-8} is -2, though (-8)^(1/3) is undefined.

It is read as sign(u)*|u|^(1/n), and is then made the plain power wherever u is evidently not
negative. The two have the same value there, so that the second step changes no meaning.
"""

from __future__ import annotations

from collections.abc import Iterable

from boundkit.errors import InputError
from boundkit.kernel.claims import Chain, Claim
from boundkit.kernel.goals import Prop, in_order, links
from boundkit.kernel.terms import BINDERS, Term, app, num, subterms

MAX_ROOTS = 6  # within another, since each may double the size of the term


def root(x: Term, degree: Term) -> Term:
    if degree is num(2):
        return app("sqrt", x)
    if degree.op == "num" and degree.value % 2 == 1 and degree.value > 1:
        if sum(map(_is_odd_root, subterms(x, bodies=True))) > MAX_ROOTS:
            raise InputError(f"an odd root has more than {MAX_ROOTS} others within it")
        return _plain(app("sign", x) * app("abs", x) ** (1 / degree), frozenset())
    return x ** (1 / degree)


def with_plain_roots(claim: Claim) -> Claim:
    chains = (claim.relation, *claim.conditions)
    if not any(map(_is_odd_root, subterms(*(t for c in chains for t in c.terms), bodies=True))):
        return claim
    known = _props(claim.conditions)
    relation, *conditions = (
        Chain(tuple(_plain(term, known) for term in chain.terms), chain.relations)
        for chain in chains
    )
    return Claim(relation, tuple(conditions), claim.integers)


def _props(chains: Iterable[Chain]) -> frozenset[Prop]:
    return frozenset(prop for chain in chains for prop in links(chain))


def _is_odd_root(term: Term) -> bool:
    if term.op != "mul" or [factor.op for factor in term.args] != ["sign", "pow"]:
        return False
    return term.args[1].args[0] is app("abs", *term.args[0].args)


def _plain(term: Term, known: frozenset[Prop]) -> Term:
    """The term with each odd root as a power, where `known` shows that its radicand is >= 0."""
    if not any(map(_is_odd_root, subterms(term, bodies=True))):
        return term
    # Imported here, since it loads the interval arithmetic, which reading seldom needs.
    from boundkit.kernel.context import context

    if term.op in BINDERS:
        body, index, low, high = term.args
        outer = frozenset(prop for prop in known if index.name not in prop.term.free)
        least = app("min", low, high) if term.op == "integral" and high.op != "oo" else low
        within = in_order(least, index, closed=True) if index.name not in least.free else []
        return app(term.op, _plain(body, outer.union(within)), index, low, high)
    term = app(term.op, *(_plain(arg, known) for arg in term.args))
    if not _is_odd_root(term):
        return term
    sign, power = term.args
    radicand, exponent = sign.args[0], power.args[1]
    return radicand**exponent if context(known).suggests(Prop(">=", radicand)) else term
