"""A claim that is an instance of one in fewer variables, as when x/sqrt(n) stands for x."""

from __future__ import annotations

from collections import Counter
from functools import partial

from boundkit.kernel.context import context
from boundkit.kernel.goals import Goal, Prop, ordered
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import Term, fresh, subterms
from boundkit.prover.classify import has_binder
from boundkit.prover.engine import Options, Prover
from boundkit.prover.samples import CLOSER_LOOK, plausible


def _recurring(goal: Goal) -> list[Term]:
    """The conclusion's parts in several variables that the goal has twice.

    Those of the conditions come first, since what is said of them is kept; then the outermost.
    """
    inner = list(subterms(goal.prop.term))
    uses = Counter(arg for term in inner for arg in term.args)
    stated = set(subterms(*(p.term for p in goal.conditions)))
    parts = [t for t in reversed(inner[:-1]) if len(t.free) > 1]
    return [t for t in parts if t in stated] + [t for t in parts if uses[t] > 1]


def _generalised(goal: Goal) -> tuple[Goal, dict[str, Term]]:
    """The goal with a variable for each such part that is alone in having some variable."""
    known, values = context(goal.conditions), dict[str, Term]()
    conditions, conclusion = ordered(goal.conditions), goal.prop
    for part in _recurring(goal):
        u = fresh("u", goal.free | values.keys())
        shorter = replaced(conclusion.term, part, u)
        if conclusion.term.free <= shorter.free:
            continue
        signs = [Prop(kind, t) for kind in (">", ">=") for t in (part, -part)]
        conditions += [sign for sign in signs if known.shows(sign)][:1]
        conditions = [Prop(p.kind, replaced(p.term, part, u)) for p in conditions]
        conclusion, values[u.name] = Prop(conclusion.kind, shorter), part
    gone = goal.prop.term.free - conclusion.term.free
    return Goal(
        frozenset(p for p in conditions if gone.isdisjoint(p.term.free)), conclusion
    ), values


def of_fewer_variables(prover: Prover, goal: Goal) -> Options:
    """A claim in which some variables occur only within recurring parts.

    It leaves the claim with a variable for each part. It wins
    `x/n <= tan(x/n) for 0 <= x/n < 1.57, n > 0`.
    """
    term = goal.prop.term
    if len(prover.stack) > 1 or len(term.free) < 2 or has_binder(term):
        return
    lemma, values = _generalised(goal)
    if len(lemma.prop.term.free) < len(term.free) and plausible(lemma, CLOSER_LOOK):
        yield partial(prover.instance, goal, lemma, values)
