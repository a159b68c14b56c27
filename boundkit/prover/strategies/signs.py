"""Cases for what the laws cannot see into: powers of negative numbers, sign(), and expint at 0."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from boundkit.kernel.context import context
from boundkit.kernel.facts import FACTS
from boundkit.kernel.goals import SIGNS, Goal, Prop, negation, ordered, relate
from boundkit.kernel.linear import linear, rational
from boundkit.kernel.terms import ONE, ZERO, Term, num, subterms
from boundkit.prover.classify import operations
from boundkit.prover.engine import Attempt, Commit, Options, Prover
from boundkit.prover.samples import plausible, sample
from boundkit.prover.tactics import holds, identity, with_value

MINUS_ONE = -ONE


def by_fact(prover: Prover, goal: Goal, old: Term, new: Term, name: str, **values: Term) -> bool:
    """Prove the goal with `new` for `old`, which a fact shows to be equal up to normal form."""
    equal = goal.to(relate(old, "=", new))
    return (
        prover.instance(equal, FACTS[name].goal, values)
        and prover.prove(with_value(goal, old, new))
        and prover.by(goal, "replace", old=old, new=new)
    )


def _open_case(prover: Prover, goal: Goal, term: Term) -> Prop | None:
    """A split that tells more of whether the term is positive, negative or 0."""
    for case in (Prop(">", term), Prop(">", -term)):
        if holds(prover, goal.to(case)):
            return None
        if not holds(prover, goal.to(negation(case))):
            return case
    return None


def _halved(goal: Goal, exponent: Term) -> tuple[Term, Term] | None:
    """(r, h) with exponent = r + 2*h, where h is an integer and r has coefficients 0 and 1."""
    parts, constant = linear(exponent)
    known, rest, half = context(goal.conditions), ZERO, ZERO
    for part, weight in [*parts, (ONE, constant)]:
        if weight.denominator != 1 or not known.is_integer(part):
            return None
        if weight % 2:
            rest = part if rest is ZERO else rest + part
        half += math.floor(weight / 2) * part
    return rest, half


def _each_parity(prover: Prover, goal: Goal, power: Term) -> bool:
    """A power of -1 is 1 or -1. A case does without its condition if it can."""
    even = Prop(">", power)
    for case, value in ((even, ONE), (negation(even), MINUS_ONE)):
        if plausible(everywhere := with_value(goal, power, value)):
            prover.prove(everywhere)
        here, unit = goal.given(case), FACTS["power of -1"].goal
        shown = unit.prop.substitute({"n": power.args[1]})
        if prover.knows(here):
            continue
        if not (
            prover.by(here.to(shown), "use", lemma=unit, values={"n": power.args[1]})
            and prover.evident(here.to(Prop("=", power - value)), value * shown.term, [shown])
            and prover.by(here, "replace", old=power, new=value)
        ):
            return False
    return prover.split(goal, even)


def _alternations(prover: Prover, goal: Goal, powers: list[Term]) -> Iterator[Attempt]:
    """Reduce each exponent of -1 modulo 2, and then take the two cases of what is left."""
    for power in powers:
        if (halves := _halved(goal, power.args[1])) is None:
            continue
        rest, half = halves
        reduced = MINUS_ONE**rest
        if rest.op == "add" and rest.args[1] is ONE:
            reduced = -(MINUS_ONE ** rest.args[0])
        if reduced is not power:
            yield partial(by_fact, prover, goal, power, reduced, "parity", n=rest, k=half)
    for power in powers:
        yield partial(_each_parity, prover, goal, power)


def negative_powers(prover: Prover, goal: Goal) -> Options:
    """Takes a power with an integer exponent that is no constant, whose base may be negative.
    Leaves goals with positive bases only, one for each parity.

    It wins `abs(x^n) = abs(x)^n for n >= 0, n integer`.
    """
    known = context(goal.conditions)
    powers = [
        t
        for t in subterms(goal.prop.term)
        if t.op == "pow" and t.args[1].free and rational(t.args[1]) is None
        if known.is_integer(t.args[1]) and not known.range(t.args[0]).has(">=")
    ]
    alternating = [power for power in powers if rational(power.args[0]) == -1]
    for power in powers:
        base, exponent = power.args
        if power in alternating or sample(goal).sign(base) in (0, 1):
            continue
        if holds(prover, goal.to(Prop(">", -base))):
            new = MINUS_ONE**exponent * (-base) ** exponent
            name = "power of a negative"
            yield partial(by_fact, prover, goal, power, new, name, x=base, n=exponent)
        else:
            yield partial(prover.split, goal, Prop(">", -base))
        return
    if attempt := next(_alternations(prover, goal, alternating), None):
        yield attempt


def _without_sign(prover: Prover, goal: Goal, sign: Term) -> bool:
    value = num(sample(goal).sign(sign.args[0]) or 0)
    equal = goal.to(relate(sign, "=", value))
    return identity(prover, equal) and prover.by(goal, "replace", old=sign, new=value)


def sign_cases(prover: Prover, goal: Goal) -> Options:
    """Takes a goal that mentions sign(u) or expint(n, u). Leaves one for each sign of u, in which
    the laws know the function.

    It wins `sign(x*y) = sign(x)*sign(y)`.
    """
    terms = [goal.prop.term, *(p.term for p in ordered(goal.conditions) if p.kind in SIGNS)]
    terms = [term for term in terms if not operations(term).isdisjoint(("sign", "expint"))]
    found = [t for t in subterms(*terms) if t.op in ("sign", "expint") and t.free]
    for term in sorted(found, key=lambda t: t.size):
        if case := _open_case(prover, goal, term.args[-1]):
            yield Commit(partial(prover.split, goal, case))
    for term in found:
        if term.op == "sign" and term in subterms(goal.prop.term) and not sample(goal).empty:
            yield Commit(partial(_without_sign, prover, goal, term))
