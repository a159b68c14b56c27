"""Bounds on zeta, on polygamma functions of any order, and on products of gamma functions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from boundkit.kernel.facts import FACTS
from boundkit.kernel.goals import Goal, Prop, relate
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import ONE, Term, app, num, substitute, subterms, var
from boundkit.prover.bounds.replacing import Replacement, by_replacing, left_by, replacements
from boundkit.prover.bounds.table import GAMMAS, KnownBound, stirling_rows
from boundkit.prover.classify import operations
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import form_of
from boundkit.prover.samples import plausible, sample
from boundkit.prover.tactics import ABOVE, BELOW, bound, side_wanted

x, n = var("x"), var("n")
# Ever closer: the terms that are kept exact (or the steps of a recurrence), and the order.
LEVELS = ((1, 0), (2, 0), (1, 2), (2, 2), (4, 0), (4, 2))
CUTS = (2, 4, 16)  # a bound may be close enough on one side of these only


def _zeta_rows(terms: int, order: int) -> Iterator[KnownBound]:
    """zeta between Euler and Maclaurin's sums of two successive orders."""
    for fact in (FACTS[f"zeta tail {order + step}"].goal for step in (0, 1)):
        larger, smaller = fact.prop.term.args
        side, value = (BELOW, smaller) if larger.op == "zeta" else (ABOVE, larger)
        head = next(t for t in subterms(value) if t.op == "sum")
        written = sum((num(k) ** -x for k in range(2, terms + 1)), ONE)
        value = substitute(replaced(value, head, written), {"n": num(terms)})
        yield KnownBound(app("zeta", x), side, value, fact, {"n": num(terms)})


def _signed(fact: Goal, lemma: Goal, weight: Term, prover: Prover) -> bool:
    """From a fact about (-1)^(n + 1)*polygamma, in one case of that sign."""
    (case,) = lemma.conditions - fact.conditions
    shape = fact.prop.term + weight * case.term * app("polygamma", n, x)
    return prover.instance(lemma.to(fact.prop), fact, {}) and prover.evident(
        lemma, shape, [fact.prop]
    )


def _polygamma_rows() -> Iterator[KnownBound]:
    subject = app("polygamma", n, x)
    for name, size_side in (("polygamma above", BELOW), ("polygamma below", ABOVE)):
        fact = FACTS[name].goal
        size = fact.prop.term.args[1 if size_side == BELOW else 0]
        for sign in (1, -1):
            side, value = sign * size_side, size if sign > 0 else -size
            case = Prop("=", (-ONE) ** (n + 1) - sign)
            lemma = fact.given(case).to(Prop(">", bound(subject, side, value).term))
            yield KnownBound(
                subject, side, value, lemma, proof=partial(_signed, fact, lemma, num(-size_side))
            )


@cache
def _rows(level: tuple[int, int]) -> tuple[KnownBound, ...]:
    terms, order = level
    return (*_zeta_rows(terms, order), *_polygamma_rows(), *stirling_rows(order, terms - 1))


def _steps(goal: Goal, parts: list[Term]) -> list[Replacement]:
    """The crudest bounds for all the parts after which the goal seems still to hold, if any."""
    sides = {part: side_wanted(goal, part) for part in parts}
    if all(sides.values()):
        for level in LEVELS:
            found = [
                next(replacements(goal, p, side or 0, _rows(level)), None)
                for p, side in sides.items()
            ]
            if all(found) and plausible(left_by(goal, steps := [*filter(None, found)])):
                return steps
    return []


def special_functions(prover: Prover, goal: Goal) -> Options:
    """A goal that is monotone in each value of zeta or a polygamma function. It leaves powers.

    It wins `zeta(s) < s/(s - 1) for s > 1`.
    """
    names = ("zeta", "polygamma", *GAMMAS[1:])
    if operations(goal.prop.term).isdisjoint(names):
        return
    normal = goal.to(Prop(goal.prop.kind, form_of(prover, goal).term))
    parts = [t for t in subterms(normal.prop.term) if t.op in names and t.free]
    if not parts:
        return
    if steps := _steps(normal, parts):
        yield lambda: by_replacing(prover, normal, steps) and prover.via(goal, normal.prop.term)
    elif len(goal.free) == 1:
        for far in (relate(var(min(goal.free)), ">=", num(cut)) for cut in CUTS):
            if sample(goal).sign(far.term) is None and _steps(normal.given(far), parts):
                yield partial(prover.split, goal, far)
                return
