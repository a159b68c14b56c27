"""The usual bounds on a binomial coefficient, which are easier to work with than three gammas."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from boundkit.kernel.facts import FACTS
from boundkit.kernel.goals import Goal, Prop, defined, relate
from boundkit.kernel.rules.binders import parts_at
from boundkit.kernel.terms import ONE, Term, app, subterms, var
from boundkit.prover.engine import Options, Prover
from boundkit.prover.samples import plausible
from boundkit.prover.strategies.smt import arithmetic
from boundkit.prover.tactics import exchange, side_wanted, with_value

n, m, x, y = map(var, "nmxy")
CHOICE = app("binomial", n, m)
_RANGE = frozenset([Prop("integer", n), Prop("integer", m), Prop(">=", m), Prop(">=", n - m)])


def _lemma(larger: Term, smaller: Term, *positive: Term) -> Goal:
    return Goal(_RANGE, relate(larger, ">=", smaller)).given(*(Prop(">", t) for t in positive))


ONE_TERM = _lemma((x + y) ** n / (x**m * y ** (n - m)), CHOICE, x, y)
BY_POWER = _lemma(n**m / app("factorial", m), CHOICE, n)
FROM_BELOW = _lemma(CHOICE, (n / m) ** m, m)


def _one_term(prover: Prover) -> bool:
    """A term of the binomial theorem is at most the whole, as those around it are >= 0."""
    theorem = FACTS["binomial theorem"].goal
    whole = theorem.prop.term.args[0]
    head, tail = parts_at(whole, m)
    before, middle = parts_at(head, m - 1)
    cuts = {relate(head, "=", before + middle): (head, m - 1)}
    cuts[relate(whole, "=", head + tail)] = whole, m
    others = [Prop(">=", before), Prop(">=", tail)]
    props = (theorem.prop, *cuts, *others)
    return (
        prover.all(ONE_TERM.to(p) for p in [*map(defined, (before, middle, tail)), *others])
        and all(prover.by(ONE_TERM.to(p), "cut", binder=b, point=c) for p, (b, c) in cuts.items())
        and prover.instance(ONE_TERM.to(theorem.prop), theorem, {})
        and arithmetic(prover, ONE_TERM.given(*props), patience=10)
        and prover.by(ONE_TERM, "have", props=props)
    )


def _bounds(choice: Term) -> Iterator[tuple[Goal, dict[str, Term]]]:
    """The crudest first, since they leave the simplest goals."""
    top, bottom = choice.args
    values = {"n": top, "m": bottom}
    yield from ((lemma, values) for lemma in (FROM_BELOW, BY_POWER))
    yield ONE_TERM, values | {"x": ONE, "y": ONE}
    yield ONE_TERM, values | {"x": bottom, "y": top - bottom}


def _estimate(
    prover: Prover, goal: Goal, choice: Term, side: int, lemma: Goal, values: dict[str, Term]
) -> bool:
    shown = lemma.prop.substitute(values)
    value = shown.term.args[shown.term.args[0] is choice]
    return (
        prover.prove(with_value(goal, choice, value))
        and (lemma != ONE_TERM or prover.knows(lemma) or _one_term(prover))
        and prover.instance(goal.to(shown), lemma, values)
        and exchange(prover, goal, choice, side, value)
    )


def binomials(prover: Prover, goal: Goal) -> Options:
    """For a coefficient in two variables. With one, Stirling's series does better."""
    found = [t for t in subterms(goal.prop.term) if t.op == "binomial" and len(t.free) > 1]
    if len(found) != 1 or {BY_POWER, FROM_BELOW} & {*prover.stack}:
        return
    if not (side := side_wanted(goal, choice := found[0])):
        return
    for lemma, values in _bounds(choice):
        larger, smaller = lemma.prop.substitute(values).term.args
        needs = [goal.to(p.substitute(values)) for p in lemma.conditions]
        if (larger is choice) == (side > 0) and all(map(plausible, needs)):
            if plausible(with_value(goal, choice, smaller if larger is choice else larger)):
                yield partial(_estimate, prover, goal, choice, side, lemma, values)
