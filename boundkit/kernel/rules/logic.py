"""Lemmas, cases, identities and induction.

A rule that only adds a condition which is true at every admissible point is sound for limits too.
"""

from __future__ import annotations

from collections.abc import Container

from boundkit.kernel.context import context
from boundkit.kernel.errors import require
from boundkit.kernel.facts import FACTS
from boundkit.kernel.functions import definition
from boundkit.kernel.goals import Goal, Prop, defined, negation, relate
from boundkit.kernel.laws import Algebra
from boundkit.kernel.terms import BINDERS, Term, app, subterms
from boundkit.kernel.work import metered_cache

Answers = list[tuple[Prop, bool]]  # signs that were not evident, and whether each was given


def have(goal: Goal, *, props: tuple[Prop, ...]) -> list[Goal]:
    """From each of `props`, and the goal given them all, conclude the goal.

    They are true at every admissible point, so as conditions they exclude none.
    """
    return [*map(goal.to, props), goal.given(*props)]


def split(goal: Goal, *, prop: Prop) -> list[Goal]:
    """From the goal given a sign, and given its negation, conclude the goal.

    Premise: the term is defined, for elsewhere both cases are false. A limit holds along a union
    of two sets if it holds along each.
    """
    return [goal.to(defined(prop.term)), goal.given(prop), goal.given(negation(prop))]


def cases(goal: Goal, *, term: Term) -> list[Goal]:
    """From the goal in each way that `term` can be defined, conclude the goal.

    Premise: the term is defined. The table gives exact domains, so the cases are exhaustive.
    """
    require(term.op not in BINDERS, "a binder's domain has no cases")
    return [goal.to(defined(term)), *(goal.given(*case) for case in definition(term))]


def instantiate(lemma: Goal, values: dict[str, Term]) -> tuple[list[Prop], Prop]:
    return [p.substitute(values) for p in lemma.conditions], lemma.prop.substitute(values)


def use(goal: Goal, *, lemma: Goal, values: dict[str, Term]) -> list[Goal]:
    """From a lemma, and the goal given the lemma's conclusion at `values`, conclude the goal.

    Premises: the values are defined, so they make a point, and it meets the lemma's conditions
    (integrality among them). Substitution avoids capture. This is also a change of variable.
    """
    conditions, conclusion = instantiate(lemma, values)
    premises = [*map(defined, values.values()), *conditions]
    return [lemma, *map(goal.to, premises), goal.given(conclusion)]


def fact(goal: Goal, *, name: str) -> list[Goal]:
    """Conclude a fact of the table, exactly as it stands there. It is taken on trust."""
    require(name in FACTS and FACTS[name].goal == goal, f"this is not the fact {name!r}")
    return []


def algebra_for(goal: Goal, signs: Container[Prop], premises: list[Goal]) -> Algebra:
    """An Algebra that may use what is evident, and `signs`; those it uses join the premises."""
    known = context(goal.conditions)

    def holds(prop: Prop) -> bool:
        # The laws ask only about terms that are defined.
        if known.suggests(prop):
            return True
        if prop in signs:
            premises.append(goal.to(prop))
            return True
        return False

    return Algebra(holds)


def rewrite(goal: Goal, *, term: Term, signs: Container[Prop]) -> list[Goal]:
    """From the conclusion about `term`, conclude it about a term with the same normal form.

    Premises: both are defined, and the signs on which the laws relied. Each law is an identity
    under these, so the two terms are equal at every admissible point.
    """
    old, new = goal.conclusion.term, goal.conclusion._replace(term=term)
    answers = _answers_for_zero(goal.conditions, old - term, signs)
    premises = [goal.to(prop) for prop, held in answers if held]
    return [*premises, goal.to(defined(old)), goal.to(defined(term)), goal.to(new)]


def _answers_for_zero(conditions: frozenset[Prop], term: Term, signs: Container[Prop]) -> Answers:
    """Require the normal form 0. It depends only on the conditions and on what `signs` answers, so
    a replay need not repeat the work of a step that has just passed with the same answers."""
    passed, known = _identities(), context(conditions)
    earlier = passed.get((conditions, term))
    if earlier is not None and all((prop in signs) == held for prop, held in earlier):
        return earlier
    answers: Answers = []

    def holds(prop: Prop) -> bool:
        if known.suggests(prop):
            return True
        answers.append((prop, prop in signs))
        return answers[-1][1]

    require(Algebra(holds).is_zero(term), "the two terms are not seen to be equal")
    passed[conditions, term] = answers
    return answers


@metered_cache(maxsize=1)
def _identities() -> dict[tuple[frozenset[Prop], Term], Answers]:
    return {}


def replaced(term: Term, old: Term, new: Term) -> Term:
    """The term with `new` for `old`, except in the bodies of binders."""
    done = {old: new}
    for t in subterms(term):
        if t not in done:
            kept = 2 if t.op in BINDERS else 0  # a binder's body and index
            args = (*t.args[:kept], *(done[a] for a in t.args[kept:]))
            done[t] = t if args == t.args else app(t.op, *args)
    return done[term]


def replace(goal: Goal, *, old: Term, new: Term) -> list[Goal]:
    """From old = new, and the conclusion with `new` for `old`, conclude the goal.

    Both are defined and equal, so the two terms are defined at the same points, and equal there.
    """
    changed = goal.conclusion._replace(term=replaced(goal.conclusion.term, old, new))
    return [goal.to(relate(old, "=", new)), goal.to(changed)]


def eliminate(goal: Goal, *, x: Term, value: Term) -> list[Goal]:
    """From x = value, and the goal with the value for x throughout, conclude the goal.

    At an admissible point the value is x, so putting it for x changes no proposition's truth.
    """
    require(x.op == "var", "only a variable can be eliminated")
    conditions, conclusion = instantiate(goal, {x.name: value})
    return [goal.to(relate(x, "=", value)), Goal(frozenset(conditions), conclusion)]


def induct(goal: Goal, *, n: Term, base: Term) -> list[Goal]:
    """From the goal at n = base, and at n + 1 given it at n, conclude the goal.

    Premises: n and the base are integers, and n >= base. The step must first show that the
    conditions at n + 1 imply those at n, for only then does the hypothesis say anything.
    """
    require(n.op == "var" and n.name not in base.free, "the base must not depend on the variable")
    start = [Prop("integer", n), Prop("integer", base), relate(n, ">=", base)]
    first, first_conclusion = instantiate(goal, {n.name: base})
    later, later_conclusion = instantiate(goal, {n.name: n + 1})
    step = Goal(frozenset([*later, *start]), later_conclusion)
    return [
        *map(goal.to, start),
        Goal(frozenset(first), first_conclusion),
        *map(step.to, goal.conditions),
        step.given(*goal.conditions, goal.prop),
    ]
