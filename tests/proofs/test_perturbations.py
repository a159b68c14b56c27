"""The audit fails if any derived formula is a tenth too large or too small, or a premise is wrong.

The formulas are found by inspection, so a new one that feeds no step fails this test. Whatever is
derived from a perturbed formula is derived again, and only the steps that then differ are checked.
"""

import inspect
import sys
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cached_property

import pytest
import sympy as sp

import boundkit
from boundkit import Ledger
from boundkit.sparsity import derivations as d
from boundkit.sparsity.derivations import algebra, complex_noise, khintchine, upper

FACTORS = [sp.Rational(9, 10), sp.Rational(11, 10)]
RESULTS = [d.lemma5(), d.theorem1(), d.lemma4(), d.shifted_disc(), d.theorem2(), d.groups()]
RESULTS.append(d.program(1, 9))
MEMBERS = [
    pytest.param(result, name, id=f"{type(result).__name__}.{name}")
    for result in RESULTS
    for name in vars(type(result))
    if not name.startswith("_")
]
FUNCTIONS = {
    name: function
    for module in (algebra, complex_noise, khintchine, upper)
    for name, function in vars(module).items()
    if inspect.isfunction(inspect.unwrap(function))
    and function.__module__ == module.__name__
    and "sp." in function.__annotations__["return"]
}


class Transcript:
    """Takes a ledger's place, and notes the calls without reading their claims."""

    def __init__(self):
        self.calls = []

    def __getattr__(self, method):
        def note(*arguments, **options):
            self.calls.append((method, arguments))
            return arguments[0]

        return note


def transcript(part, premises):
    part(ledger := Transcript(), premises)
    return ledger.calls


@pytest.fixture(scope="module")
def fails(paper):
    """Whether some step that is no longer as it was in the true audit now fails."""
    true = {part: transcript(part, d.Premises()) for part in paper["PARTS"]}

    def changed_steps(part, premises):
        before = [
            call for earlier in list(true)[: list(true).index(part)] for call in true[earlier]
        ]
        for call in (calls := transcript(part, premises)):
            if call[0] in ("claim", "erratum") and call not in true[part]:
                ledger = Ledger()
                for method, arguments in [*before, *calls[: calls.index(call)]]:
                    if method in ("section", "assume", "let"):
                        getattr(ledger, method)(*arguments)
                getattr(ledger, call[0])(*call[1])
                yield ledger

    def fails(name, premises=None):
        # The parts that name the formula come first, to save deriving the others.
        for part in sorted(true, key=lambda part: f".{name}" not in inspect.getsource(part)):
            try:
                ledgers = list(changed_steps(part, premises or d.Premises()))
            except (ValueError, TypeError):  # a derivation that breaks down stops the audit too
                return True
            for ledger in ledgers:
                if boundkit.check(ledger, timeout=60, cache=False, jobs=1).status == 1:
                    return True
        return False

    return fails


def scaled(value, factor):
    if isinstance(value, dict):
        return {key: scaled(entry, factor) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [scaled(entry, factor) for entry in value]
    return value * factor


def perturbed(function, factor):
    return lambda *arguments: scaled(function(*arguments), factor)


@contextmanager
def forgetting(results, *, after=None):
    """Forget what was derived, or what was derived after one formula, and later restore it.

    A formula is stored after all that it is derived from, so nothing earlier depends on it.
    """
    saved = [dict(vars(result)) for result in results]
    for result in results:
        names = list(vars(result))
        for name in names[names.index(after) if after else len(fields(result)) :]:
            del vars(result)[name]
    try:
        yield
    finally:
        for result, values in zip(results, saved, strict=True):
            vars(result).clear()
            vars(result).update(values)


def test_the_true_formulas_pass(fails):
    assert not fails("markov")
    assert len(MEMBERS) > 70 and {"bit_moment", "size_for", "_quantile"} <= set(FUNCTIONS)


@pytest.mark.parametrize(("result", "name"), MEMBERS)
def test_a_wrong_formula_fails_the_audit(fails, monkeypatch, result, name):
    member, value = vars(type(result))[name], getattr(result, name)
    for factor in FACTORS:
        if isinstance(member, cached_property):
            with forgetting([result], after=name):
                vars(result)[name] = scaled(value, factor)
                assert fails(name), factor
        else:
            monkeypatch.setattr(type(result), name, perturbed(member, factor))
            with forgetting([result]):
                assert fails(name), factor


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_wrong_function_fails_the_audit(fails, monkeypatch, name):
    function = FUNCTIONS[name]
    modules = [m for key, m in list(sys.modules.items()) if "sparsi" in key]
    holders = [module for module in modules if vars(module).get(name) is function]
    for factor in FACTORS:
        with monkeypatch.context() as patch, forgetting(RESULTS):
            for other, cached in FUNCTIONS.items():  # whose caches must not keep a wrong value
                for module in modules:
                    if vars(module).get(other) is cached:
                        patch.setattr(module, other, inspect.unwrap(cached))
            for module in holders:
                patch.setattr(module, name, perturbed(function, factor))
            assert fails(name), factor


@pytest.mark.parametrize(
    "change",
    [
        {"feature_bound": sp.Integer(2)},
        {"tails": 1},
        {"head_terms": 4},
        {"least_bias": sp.Rational(1, 30)},
        {"khintchine_base": sp.Rational(9, 10)},
        {"khintchine_base": sp.Rational(19, 100)},
        {"disc_centre": sp.S.Zero},
        {"least_norm": sp.Rational(3, 2)},
        {"largest_error": sp.Rational(1, 8)},
        {"weakest_group": sp.Rational(1, 4)},
        {"strongest_group": sp.Rational(3, 4)},
        {"copy_agreement": sp.Rational(5, 6)},
    ],
    ids=str,
)
def test_a_wrong_premise_fails_the_audit(fails, change):
    assert fails(*change, replace(d.Premises(), **change))
