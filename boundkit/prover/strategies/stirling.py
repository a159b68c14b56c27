"""Gamma functions: Stirling's series with its remainder turns them into logarithms."""

from __future__ import annotations

from functools import partial

from boundkit.kernel.facts import FACTS, STIRLING_TERMS
from boundkit.kernel.goals import Goal, Prop, relate
from boundkit.kernel.terms import Term, num, substitute, var
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import collect, form_of, simplified
from boundkit.prover.samples import plausible, sample
from boundkit.prover.solve import span
from boundkit.prover.strategies.bounding import subtract

GAMMAS = ("loggamma", "digamma", "polygamma1", "polygamma2", "polygamma3")
Estimate = tuple[Term, Goal, dict[str, Term]]  # a weight, and an instance of a fact


def _weighted_atoms(prover: Prover, goal: Goal) -> list[tuple[Term, int, Term]]:
    """Each gamma atom with the sign and the size of its weight, if the term is linear in them."""
    form, found = form_of(prover, goal), []
    for powers, c in collect(form.algebra, form.top, lambda t: t.op in GAMMAS and bool(t.free)):
        weight = form.algebra.polynomial_term(c)
        if powers:
            if list(powers.values()) != [1] or not (sign := sample(goal).sign(weight)):
                return []
            found.append((*powers, sign, weight if sign > 0 else -weight))
    return found if form.ratio.d.is_one() else []  # type: ignore[return-value]


def _estimates(atoms: list[tuple[Term, int, Term]], terms: int, shift: int) -> list[Estimate]:
    """Each atom's bound on the side that helps, taken further out by the recurrence."""
    found = []
    for atom, sign, weight in atoms:
        lower = (terms + GAMMAS.index(atom.op)) % 2 == 0
        fact = FACTS[f"Stirling {atom.op} {terms + (lower != (sign > 0))}"].goal
        found.append((weight, fact, {"x": atom.args[0] + shift}))
    return found


def _remainder(goal: Goal, estimates: list[Estimate]) -> Term:
    rest = goal.prop.term
    for weight, fact, values in estimates:
        rest -= weight * substitute(fact.prop.term, values)
    return rest


def _estimate(prover: Prover, goal: Goal, estimates: list[Estimate]) -> bool:
    gaps = [fact.prop.substitute(values) for _, fact, values in estimates]
    for gap, (_, fact, values) in zip(gaps, estimates, strict=True):
        if not prover.instance(goal.to(gap), fact, values):
            return False
    rest = simplified(prover, goal, _remainder(goal, estimates))
    return subtract(
        prover, goal, [(e[0], gap) for e, gap in zip(estimates, gaps, strict=True)], rest
    )


def stirling(prover: Prover, goal: Goal) -> Options:
    if not (atoms := _weighted_atoms(prover, goal)):
        return

    def least_terms(here: Goal, shift: int) -> list[Estimate] | None:
        tries = (_estimates(atoms, terms, shift) for terms in range(STIRLING_TERMS - 1))
        return next((e for e in tries if plausible(here.to(Prop(">=", _remainder(goal, e))))), None)

    for shift in (0, 1, 2, 4):
        if estimates := least_terms(goal, shift):
            yield partial(_estimate, prover, goal, estimates)
            break
    x = var(min(goal.free))
    if len(goal.free) == 1 and not span(prover, goal, x).highs[0].finite:
        for start in (1, 2, 4, 8, 16, 64):  # the series is good far out, and the rest is bounded
            far = relate(x, ">=", num(start))
            if not prover.knows(goal.to(far)) and least_terms(goal.given(far), 0):
                yield partial(prover.split, goal, far)
                return
