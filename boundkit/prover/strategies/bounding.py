"""Giving away slack: bound an atom, drop a term, or subtract a multiple of a condition."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from boundkit.kernel.errors import Rejected
from boundkit.kernel.functions import exp, log, sqrt
from boundkit.kernel.goals import Goal, Prop, ordered
from boundkit.kernel.linear import linear
from boundkit.kernel.rules.logic import replaced
from boundkit.kernel.terms import ONE, PI, Term, app, fresh, num, substitute, subterms, var
from boundkit.prover.engine import Options, Prover
from boundkit.prover.forms import algebra_under, form_of, simplified
from boundkit.prover.kinds import is_algebraic
from boundkit.prover.samples import plausible, sample

x, a = var("x"), var("a")


def _lemma(conclusion: Term, *conditions: Prop) -> Goal:
    return Goal(frozenset(conditions), Prop(">=", conclusion))


_POSITIVE, _UPWARD, _DOWNWARD = Prop(">", x), Prop(">=", x), Prop(">=", -x)
_TAIL = exp(-(x**2))
# Each says "larger - smaller >= 0", with the function's value on one side. The search proves them.
BOUNDS: dict[str, list[Goal]] = {
    "log": [
        _lemma((x - 1) - log(x), _POSITIVE),
        _lemma(log(x) - (1 - 1 / x), _POSITIVE),
        _lemma(log(x) - 2 * (x - 1) / (x + 1), Prop(">=", x - 1)),
        _lemma(2 * (x - 1) / (x + 1) - log(x), _POSITIVE, Prop(">=", 1 - x)),
        _lemma((x - 1 / x) / 2 - log(x), Prop(">=", x - 1)),
        _lemma(log(x) - (x - 1 / x) / 2, _POSITIVE, Prop(">=", 1 - x)),
        _lemma(2 * (sqrt(x) - 1) - log(x), _POSITIVE),
        _lemma(log(a) + x / a - 1 - log(x), _POSITIVE, Prop(">", a)),
    ],
    "exp": [
        _lemma(exp(x) - (1 + x)),
        _lemma(1 / (1 - x) - exp(x), Prop(">", 1 - x)),
        _lemma(exp(x) - (1 + x + x**2 / 2), _UPWARD),
        _lemma(1 + x + x**2 / 2 - exp(x), _DOWNWARD),
        _lemma(1 + x + x**2 - exp(x), Prop(">=", 1 - x)),
        _lemma(exp(x) - (1 + x + x**2 / 2 + x**3 / 6)),
    ],
    "sin": [_lemma(x - app("sin", x), _UPWARD), _lemma(app("sin", x) - (x - x**3 / 6), _UPWARD)],
    "cos": [
        _lemma(app("cos", x) - (1 - x**2 / 2)),
        _lemma(1 - x**2 / 2 + x**4 / 24 - app("cos", x)),
    ],
    "atan": [_lemma(x - app("atan", x), _UPWARD), _lemma(app("atan", x) - x / (1 + x**2), _UPWARD)],
    "erfc": [
        _lemma(_TAIL - app("erfc", x), _UPWARD),
        _lemma(_TAIL / (x * sqrt(PI)) - app("erfc", x), _POSITIVE),
        _lemma(app("erfc", x) - 2 * x * _TAIL / ((2 * x**2 + 1) * sqrt(PI)), _POSITIVE),
    ],
}


def subtract(prover: Prover, goal: Goal, products: list[tuple[Term, Prop]], rest: Term) -> bool:
    """The goal's term is `rest` plus each weight times a known term; show the others' signs."""
    props, total = [], rest
    for weight, prop in products:
        total += weight * prop.term
        props += [prop, Prop(">" if prop.kind == goal.prop.kind == ">" else ">=", weight)]
    strict = goal.prop.kind == ">" and all(prop.kind != ">" for _, prop in products)
    return prover.evident(goal, total, [*props, Prop(">" if strict else ">=", rest)])


def _instances(goal: Goal, atom: Term) -> Iterator[tuple[Goal, dict[str, Term]]]:
    terms = [goal.prop.term, *(p.term for p in ordered(goal.conditions))]
    others = [t.args[0] for t in subterms(*terms) if t.op == "log" and t.free and t is not atom]
    for lemma in BOUNDS[atom.op]:
        points = [t * k for t in others[:3] for k in (1, 2)] if a.name in lemma.free else [ONE]
        for point in points:
            values = {"x": atom.args[0], "a": point}
            yield lemma, {name: values[name] for name in sorted(lemma.free)}


def _with_bound(
    prover: Prover, goal: Goal, f: Term, atom: Term, lemma: Goal, values: dict[str, Term]
) -> bool:
    gap = lemma.prop.substitute(values)
    bound, u = gap.term.args[gap.term.args[0] is atom], fresh("u", goal.free)
    rest = replaced(f, atom, bound)
    ratio = (replaced(f, atom, u) - rest) / replaced(gap.term, atom, u)
    algebra = algebra_under(prover, goal, search=False)
    weight = substitute(algebra.term(algebra.normal(ratio)), {u.name: atom})
    if not plausible(goal.to(Prop(">=", weight))) or not prover.prove(
        goal.to(Prop(goal.prop.kind, rest))
    ):
        return False
    return prover.instance(goal.to(gap), lemma, values) and subtract(
        prover, goal, [(weight, gap)], rest
    )


def tangents(prover: Prover, goal: Goal) -> Options:
    """Replace a function's value by a simpler bound, if the samples leave room for that."""
    points, kind, found = sample(goal), goal.prop.kind, {}
    if points.empty or any(g in BOUNDS.get(op, ()) for g in prover.stack for op in BOUNDS):
        return
    for f in dict.fromkeys([goal.prop.term, form_of(prover, goal).term]):
        for atom in _outermost(f):
            for lemma, values in _instances(goal, atom):
                if not all(points.allows(p.substitute(values)) for p in lemma.conditions):
                    continue
                gap = substitute(lemma.prop.term, values)
                rest = replaced(f, atom, gap.args[gap.args[0] is atom])
                if points.allows(Prop(kind, rest)) and points.sign(f - rest) == 1:
                    hard = sum(t.op in BOUNDS and bool(t.free) for t in subterms(rest))
                    found[rest] = hard + rest.size / 200, (f, atom, lemma, values)
                    break
    for _, choice in sorted(found.values(), key=lambda item: item[0])[: 1 + prover.effort]:
        yield partial(_with_bound, prover, goal, *choice)


def _outermost(term: Term) -> list[Term]:
    """The values of functions with known bounds that lie under arithmetic alone."""
    if term.op in BOUNDS:
        return [term] if term.free else []
    if term.op in ("add", "sub", "mul", "div", "neg") or (
        term.op == "pow" and term.args[1].op == "num"
    ):
        return list(dict.fromkeys(t for arg in term.args for t in _outermost(arg)))
    return []


def multipliers(prover: Prover, goal: Goal) -> Options:
    """Lagrange's way with a condition h >= 0: show f >= c*h without it."""
    f, kind = goal.prop.term, goal.prop.kind
    # The conditions that the search itself added, in taking cases, are better served as bounds.
    for prop in reversed(ordered(goal.conditions & prover.stack[0].conditions)):
        if prop.kind not in (">", ">=") or is_algebraic(prop.term) or not prop.term.free <= f.free:
            continue
        wider = Goal(goal.conditions - {prop}, goal.conclusion)
        try:
            algebra = algebra_under(prover, goal, search=False)
            top = algebra.polynomial_term(algebra.normal(prop.term).n)
        except Rejected:
            continue
        for h in dict.fromkeys([prop.term, top if sample(goal).sign(top) == 1 else -top]):
            ratios, signs = sample(wider).values(f / h)[0], sample(wider).signs(h)
            if np.isnan(ratios).any() or not (signs > 0).any():
                continue
            for c in map(num, map(Fraction, ("1/2", "1", "1/4", "3/4", "2"))):
                rest = Prop(">=" if prop.kind == ">" else kind, f - c * h)
                if plausible(wider.to(rest)):
                    yield partial(_relaxed, prover, goal, wider.to(rest), c, Prop(prop.kind, h))
                    break


def _relaxed(prover: Prover, goal: Goal, wider: Goal, c: Term, condition: Prop) -> bool:
    return prover.prove(wider) and subtract(prover, goal, [(c, condition)], wider.prop.term)


def spare_terms(prover: Prover, goal: Goal) -> Options:
    """Drop a summand that is not needed, or take a sum apart where its variables separate."""
    points, kind, f = sample(goal), goal.prop.kind, goal.prop.term
    if points.empty or len(f.free) < 2:
        return
    parts, constant = linear(f)
    summands = [num(w) * part for part, w in parts] + [num(constant)] * bool(constant)
    for summand in sorted(summands, key=lambda t: -t.size if t.free else -10_000)[:6]:
        if (
            len(summands) > 2
            and points.sign(summand) == 1
            and points.allows(Prop(">=", f - summand))
        ):
            spare = Prop(
                ">" if kind == ">" and points.allows(Prop(">", summand)) else ">=", summand
            )
            rest = simplified(prover, goal, f - summand)
            yield partial(subtract, prover, goal, [(ONE, spare)], rest)
