"""The limit of a primitive at an end of a binder's range."""

from __future__ import annotations

from fractions import Fraction

from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop, Tends
from boundkit.kernel.terms import INFINITIES, MINUS_OO, OO, ZERO, Term, app, subterms, var
from boundkit.prover.engine import Prover
from boundkit.prover.forms import algebra_under, collect, monomial_term
from boundkit.prover.strategies.limits import limit_at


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
    if prover.knows(over.to(Tends(term, k, end, ZERO))):
        return ZERO
    if any(map(is_alternating, subterms(term))):
        return _alternating(prover, over, term, k, ends, end)
    shape = _powers_merged(prover, over, term, k)
    if shape is not term:
        limit = _plainly(prover, over, shape, k, ends, end)
        return limit if limit and prover.via(over.to(Tends(term, k, end, limit)), shape) else None
    return _plainly(prover, over, term, k, ends, end)


def _powers_merged(prover: Prover, over: Goal, term: Term, k: Term) -> Term:
    """The term with each u^a*exp(b*log(u)) as exp((a + b)*log(u)): where b is a parameter, only
    the sign of a + b decides the limit."""

    def moves(atom: Term) -> bool:
        return k.name in atom.free

    if term.op in ("add", "sub"):
        return app(term.op, *(_powers_merged(prover, over, part, k) for part in term.args))
    written = (t for t in subterms(term) if t.op == "exp")
    bases = {t.args[0] for t in subterms(*written) if t.op == "log" and moves(t)}
    if not bases or not over.free - k.free:
        return term
    algebra, parts = algebra_under(prover, over), []
    r = algebra.normal(term)
    ((_, under),) = algebra.monomials(r.d.term_content())
    rest = algebra.polynomial_term(r.d / r.d.term_content())
    for own, c in collect(algebra, r.n, moves):
        powers = {a: Fraction(own.get(a, 0) - under.get(a, 0)) for a in [*own, *under]}
        merged = [a for a in powers if a in bases or (a.op == "exp" and moves(a))]
        logs = (powers[a] * (app("log", a) if a in bases else a.args[0]) for a in merged)
        exponent = algebra.normal(sum(logs, ZERO))
        groups = collect(algebra, exponent.n, moves)
        terms = (algebra.term(algebra.ratio(p, exponent.d)) * monomial_term(m) for m, p in groups)
        others = monomial_term({a: j for a, j in powers.items() if j and a not in merged})
        parts.append(algebra.polynomial_term(c) / rest * others * app("exp", sum(terms, ZERO)))
    return sum(parts, ZERO)


def _plainly(
    prover: Prover, over: Goal, term: Term, k: Term, ends: tuple[Term, Term], end: Term
) -> Term | None:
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
