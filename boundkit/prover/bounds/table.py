"""The known bounds, as rows. None adds to what is trusted: each rests on a lemma, which the search
proves when the row is first used, or on a fact of the kernel's."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from boundkit.kernel.calculus import derivative
from boundkit.kernel.facts import FACTS, STIRLING_TERMS
from boundkit.kernel.functions import cos, exp, log, sin, sqrt
from boundkit.kernel.goals import Goal, Prop, defined, relate
from boundkit.kernel.rules.binders import parts_at
from boundkit.kernel.terms import ONE, PI, POLYGAMMAS, Term, app, substitute, var
from boundkit.prover.engine import Prover
from boundkit.prover.strategies.smt import arithmetic
from boundkit.prover.tactics import ABOVE, BELOW, bound

x, y, n, m = map(var, "xynm")


class KnownBound(NamedTuple):
    """`value` lies on one `side` of `subject`.

    That is the conclusion of `lemma`, up to normal form, with the terms of `at` for its variables.
    """

    subject: Term
    side: int
    value: Term
    lemma: Goal
    at: Mapping[str, Term] = {}
    proof: Callable[[Prover], bool] | None = None  # of the lemma, if the search would not find one


def _row(subject: Term, relation: str, value: Term, *conditions: Prop) -> KnownBound:
    side = BELOW if relation == ">=" else ABOVE
    return KnownBound(
        subject, side, value, Goal(frozenset(conditions), bound(subject, side, value))
    )


_POSITIVE, _FROM_ZERO, _TO_ZERO = Prop(">", x), Prop(">=", x), Prop(">=", -x)
_FROM_ONE, _TO_ONE = Prop(">=", x - 1), Prop(">=", 1 - x)
_ATAN, _TANH, _COSH, _ERFC = (app(name, x) for name in ("atan", "tanh", "cosh", "erfc"))
_GAUSSIAN = exp(-(x**2))

# For each function the crudest come first, since they leave the simplest goals.
ELEMENTARY = (
    _row(log(x), "<=", x - 1, _POSITIVE),
    _row(log(x), ">=", 1 - 1 / x, _POSITIVE),
    _row(log(x), ">=", 2 * (x - 1) / (x + 1), _FROM_ONE),
    _row(log(x), "<=", 2 * (x - 1) / (x + 1), _POSITIVE, _TO_ONE),
    _row(log(x), "<=", (x - 1 / x) / 2, _FROM_ONE),
    _row(log(x), ">=", (x - 1 / x) / 2, _POSITIVE, _TO_ONE),
    _row(log(x), ">=", (x - 1) - (x - 1) ** 2 / 2, _FROM_ONE),
    _row(log(x), "<=", 2 * (sqrt(x) - 1), _POSITIVE),
    _row(exp(x), ">=", 1 + x),
    _row(exp(x), "<=", 1 / (1 - x), Prop(">", 1 - x)),
    _row(exp(x), ">=", 1 + x + x**2 / 2, _FROM_ZERO),
    _row(exp(x), "<=", 1 + x + x**2 / 2, _TO_ZERO),
    _row(exp(x), "<=", 1 + x + x**2, _TO_ONE),
    _row(exp(x), ">=", 1 + x + x**2 / 2 + x**3 / 6),
    _row(sin(x), "<=", x, _FROM_ZERO),
    _row(sin(x), ">=", x - x**3 / 6, _FROM_ZERO),
    _row(cos(x), ">=", 1 - x**2 / 2),
    _row(cos(x), "<=", 1 - x**2 / 2 + x**4 / 24),
    _row(_ATAN, "<=", x, _FROM_ZERO),
    _row(_ATAN, ">=", x / (1 + x**2), _FROM_ZERO),
    _row(_TANH, "<=", x, _FROM_ZERO),
    _row(_COSH, ">=", 1 + x**2 / 2),
    _row(_COSH, "<=", exp(x**2 / 2)),
    _row(_ERFC, "<=", _GAUSSIAN, _FROM_ZERO),
    _row(_ERFC, "<=", _GAUSSIAN / (x * sqrt(PI)), _POSITIVE),
    _row(_ERFC, ">=", 2 * x * _GAUSSIAN / ((2 * x**2 + 1) * sqrt(PI)), _POSITIVE),
)

_CHOICE = app("binomial", n, m)
_IN_RANGE = (Prop("integer", n), Prop("integer", m), Prop(">=", m), Prop(">=", n - m))
_ONE_TERM = _row(
    _CHOICE, "<=", (x + y) ** n / (x**m * y ** (n - m)), *_IN_RANGE, _POSITIVE, Prop(">", y)
)


def _prove_one_term(prover: Prover) -> bool:
    """A term of the binomial theorem is at most the whole, as those around it are >= 0."""
    lemma, theorem = _ONE_TERM.lemma, FACTS["binomial theorem"].goal
    whole = theorem.prop.term.args[0]
    head, tail = parts_at(whole, m)
    before, middle = parts_at(head, m - 1)
    cuts = {relate(head, "=", before + middle): (head, m - 1)}
    cuts[relate(whole, "=", head + tail)] = whole, m
    others = [Prop(">=", before), Prop(">=", tail)]
    props = (theorem.prop, *cuts, *others)
    return (
        prover.all(lemma.to(p) for p in [*map(defined, (before, middle, tail)), *others])
        and all(prover.by(lemma.to(p), "cut", binder=b, point=c) for p, (b, c) in cuts.items())
        and prover.instance(lemma.to(theorem.prop), theorem, {})
        and arithmetic(prover, lemma.given(*props), patience=10)
        and prover.by(lemma, "have", props=props)
    )


def one_term(**at: Term) -> KnownBound:
    return _ONE_TERM._replace(value=substitute(_ONE_TERM.value, at), at=at, proof=_prove_one_term)


BINOMIAL = (
    _row(_CHOICE, ">=", (n / m) ** m, *_IN_RANGE, Prop(">", m)),
    _row(_CHOICE, "<=", n**m / app("factorial", m), *_IN_RANGE, Prop(">", n)),
    one_term(x=ONE, y=ONE),
    one_term(x=m, y=n - m),
)

# log Γ and its derivatives, in order, as far as the kernel has Stirling's series for them.
GAMMAS = tuple(f for f in ("loggamma", "digamma", *POLYGAMMAS) if f"Stirling {f} 0" in FACTS)
STIRLING_LENGTHS = range(STIRLING_TERMS - 1)


@cache
def stirling_rows(length: int, shift: int) -> tuple[KnownBound, ...]:
    """Each gamma function between Stirling's series to `length` terms and to one more.

    The series is taken at x + shift, where it is closer, and brought back by the recurrence.
    """
    rows, at = [], {"x": x + shift if shift else x}
    steps = [log(x + j if j else x) for j in range(shift)]  # log Γ(x + shift) - log Γ(x)
    for name in GAMMAS:
        for terms in (length, length + 1):
            fact = FACTS[f"Stirling {name} {terms}"].goal
            larger, smaller = fact.prop.term.args
            side, series = (BELOW, smaller) if larger is app(name, x) else (ABOVE, larger)
            value = substitute(series, at)
            for step in steps:
                value -= step
            rows.append(KnownBound(app(name, x), side, value, fact, at))
        steps = [derivative(step, x) for step in steps]
    return tuple(rows)
