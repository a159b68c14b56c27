"""The limit of a primitive at an end of a binder's range."""

from __future__ import annotations

from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop, Tends
from boundkit.kernel.terms import INFINITIES, MINUS_OO, OO, ZERO, Term, app, subterms, var
from boundkit.search.forms import algebra_under, collect, monomial_term
from boundkit.search.limits import limit_at
from boundkit.search.prover import Prover


def is_alternating(atom: Term) -> bool:
    """Whether this is a power of -1, which has values only at integers."""
    return (
        atom.op == "pow"
        and bool(atom.free)
        and context(frozenset()).shows(Prop("=", atom.args[0] + 1))
    )


def limit_along(
    prover: Prover, over: Goal, term: Term, k: Term, ends: tuple[Term, Term], end: Term
) -> Term | None:
    """Find and prove the limit, along the points of the range that `over` describes."""
    if any(map(is_alternating, subterms(term))):
        return _alternating(prover, over, term, k, ends, end)
    low, high = ends
    limit = limit_at(prover, over, term, k, low, high, end)
    if limit is None or prover.knows(tends := over.to(Tends(term, k, end, limit))):
        return limit
    # The range of a sum holds its finite end, which the limit does not see.
    inner = {"low": low, "high": OO} if end is OO else {"low": MINUS_OO, "high": high}
    return limit if prover.by(tends, "near", **inner) else None


def _alternating(
    prover: Prover, over: Goal, term: Term, k: Term, ends: tuple[Term, Term], end: Term
) -> Term | None:
    """The limit of a + (-1)^k*b is that of a, if b tends to 0."""
    algebra = algebra_under(prover, over)
    r = algebra.normal(term)
    parts = {
        monomial_term(powers): algebra.term(algebra.ratio(p, r.d))
        for powers, p in collect(algebra, r.n, is_alternating)
    }
    steady = parts.pop(monomial_term({}), ZERO)
    if len(parts) != 1 or any(map(is_alternating, subterms(steady, *parts.values()))):
        return None
    ((sign, size),) = parts.items()
    limit, wave = limit_along(prover, over, steady, k, ends, end), sign * size
    if (
        limit is None
        or limit in INFINITIES
        or limit_along(prover, over, size, k, ends, end) is not ZERO
    ):
        return None
    upper, w, b = app("abs", size), var("w"), var("b")
    unit = frozenset([Prop(">=", 1 - w), Prop(">=", w + 1)])
    for gap in (app("abs", b) - w * b, w * b - -app("abs", b)):
        lemma, values = Goal(unit, Prop(">=", gap)), {"w": sign, "b": size}
        if not prover.instance(over.to(lemma.prop.substitute(values)), lemma, values):
            return None
    shown = (
        all(limit_along(prover, over, side, k, ends, end) is ZERO for side in (upper, -upper))
        and prover.by(over.to(Tends(wave, k, end, ZERO)), "squeeze", lower=-upper, upper=upper)
        and prover.by(
            over.to(Tends(steady + wave, k, end, limit)), "combine", limits=(limit, ZERO), up=True
        )
        and prover.via(over.to(Tends(term, k, end, limit)), steady + wave)
    )
    return limit if shown else None
