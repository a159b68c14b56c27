"""A quick sample of the trials of benchmarks/soundness.py, and proof that they can fail."""

from dataclasses import replace

import pytest
from fuzzing import Unsound, algebra, certificates, claims, integrals, rules, run, values

from boundkit.kernel import calculus, certificate, context, intervals, laws, ranges
from boundkit.kernel.functions import FUNCTIONS, sin
from boundkit.kernel.goals import Prop
from boundkit.kernel.intervals import Interval
from boundkit.kernel.rules import (
    RULES,
    bernstein,
    binders,
    compute,
    enclose,
    model_arithmetic,
    products,
    roots,
)
from boundkit.kernel.rules import integrals as integral_rules
from boundkit.kernel.terms import ONE

TRIALS = {
    algebra.transplants: 100,
    algebra.cones: 400,
    algebra.lines: 200,
    algebra.models: 300,
    values.ranges: 4_000,
    values.contexts: 2_000,
    values.taylor_forms: 2_000,
    values.polynomials: 200,
    values.quadratures: 15,
    values.derivatives: 400,
    values.normal_forms: 300,
    rules.steps: 250,
    rules.binder_steps: 300,
    integrals.strict_sums: 60,
    integrals.changes_of_variable: 10,
    integrals.computations: 300,
    integrals.stairs: 15,
    certificates.certificates: 300,
    claims.neighbours: 80,
    claims.claims: 150,
}


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.__name__)
def test_nothing_false_is_accepted(trial):
    assert run(trial, TRIALS[trial]) >= TRIALS[trial]


@pytest.fixture
def plant(monkeypatch):
    """Plant a fault, and let no cache outlive it."""
    caches = (
        compute._value,
        context.context,
        ranges._irrational,
        intervals._around,
        calculus.derivative,
    )
    for cache in caches:
        cache.cache_clear()
    yield monkeypatch
    for cache in caches:
        cache.cache_clear()


def _weak_for_strict(span, sign, has=Interval.has):
    return has(span, ">=" if sign == ">" else sign)


WRONG_COSINE = replace(FUNCTIONS["cos"], partials=(sin,))
FAULTS = {
    algebra.transplants: lambda m: m.setattr(products, "require", lambda *_: None),
    algebra.cones: lambda m: m.setattr(bernstein, "_sheared", lambda p, *_: p.subs({0: 0})),
    algebra.lines: lambda m: m.setattr(roots, "pairwise", lambda _: []),
    algebra.models: lambda m: m.setattr(model_arithmetic, "_shifted_up", lambda *_: 0),
    values.ranges: lambda m: m.setattr(Interval, "__abs__", lambda span: span),
    values.contexts: lambda m: m.setattr(Interval, "has", _weak_for_strict),
    values.taylor_forms: lambda m: m.setattr(enclose, "smoothness", lambda *_: ()),
    values.derivatives: lambda m: m.setitem(FUNCTIONS, "cos", WRONG_COSINE),
    values.normal_forms: lambda m: m.setattr(laws.Algebra, "_positive", lambda *_: True),
    rules.steps: lambda m: m.setitem(RULES, "enclose", lambda goal, **_: []),
    rules.binder_steps: lambda m: m.setattr(binders, "whole_limits", lambda _: []),
    integrals.strict_sums: lambda m: m.setattr(integral_rules, "in_order", lambda *_, **__: []),
    integrals.changes_of_variable: lambda m: m.setattr(
        integral_rules, "derivative", lambda *_: ONE
    ),
    integrals.stairs: lambda m: m.setattr(integral_rules, "defined", lambda _: Prop(">", ONE)),
    integrals.computations: lambda m: m.setitem(compute._OPERATIONS, "floor", int),
    certificates.certificates: lambda m: m.setattr(certificate, "obligations", lambda _: []),
    claims.neighbours: lambda m: m.setattr(certificate, "obligations", lambda _: []),
    claims.claims: lambda m: m.setattr(context.Context, "is_defined", lambda *_: True),
}


@pytest.mark.parametrize("trial", FAULTS, ids=lambda trial: trial.__name__)
def test_a_planted_fault_is_found(trial, plant):
    FAULTS[trial](plant)
    with pytest.raises(Unsound):
        run(trial, 3 * TRIALS[trial])
