"""The search finds each limit, and the kernel accepts the steps that it took."""

import pytest

from boundkit.kernel.context import context
from boundkit.kernel.goals import FALSE, Goal
from boundkit.kernel.known import Known
from boundkit.kernel.rules import apply
from boundkit.kernel.terms import INFINITIES, MINUS_OO, OO, var
from boundkit.kernel.work import SECOND, work_limit
from boundkit.notation import parse_term
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies
from boundkit.prover.strategies.limits import limit_at


def read(text):
    return {"oo": OO, "-oo": MINUS_OO}.get(text) or parse_term(text)


def find(term, low, high, point):
    prover = Prover(strategies)
    prover.effort = prover.detours = 3
    with work_limit(10 * SECOND):
        ends = map(read, (low, high, point))
        return limit_at(prover, Goal(frozenset(), FALSE), read(term), var("x"), *ends), prover


@pytest.mark.parametrize(
    ("term", "low", "high", "point", "expected"),
    [
        ("log(x)*log(1 - x)", "0", "1", "0", "0"),
        ("(x - sin(x))/x^3", "0", "1", "0", "1/6"),
        ("1/log(x) - 1/(x - 1)", "1", "oo", "1", "1/2"),
        ("log(sin(x)) - log(x)", "0", "1", "0", "0"),
        ("loggamma(x) + log(2*x)", "0", "1", "0", "log(2)"),
        ("x^x", "0", "1", "0", "1"),
        ("exp(-1/x)/x^3", "0", "1", "0", "0"),
        ("acos(x)/sqrt(1 - x)", "0", "1", "1", "sqrt(2)"),
        ("(pi/2 - x)*tan(x)", "0", "pi/2", "pi/2", "1"),
        ("x - x^2*log(1 + 1/x)", "0", "oo", "oo", "1/2"),
        ("sqrt(x^2 + x) - x", "0", "oo", "oo", "1/2"),
        ("log(exp(x) + 1) - x", "0", "oo", "oo", "0"),
        ("x*erfc(x)*exp(x^2)", "0", "oo", "oo", "1/sqrt(pi)"),
        ("sin(x)/x", "0", "oo", "oo", "0"),
        ("log(log(x))/log(x)", "3", "oo", "oo", "0"),
        ("(1 + 2/x)^(x^2)*exp(-2*x)", "1", "oo", "oo", "exp(-2)"),
        ("x^2*exp(x)", "-oo", "0", "-oo", "0"),
        ("log(x)^3 - sqrt(x)", "1", "oo", "oo", "-oo"),
    ],
)
def test_the_limit_is_found_and_checked(term, low, high, point, expected):
    found, prover = find(term, low, high, point)
    if read(expected) in INFINITIES:
        assert found is read(expected)
    else:
        assert abs(context(frozenset()).range(found - read(expected))).hi < 1e-15
    known = Known()
    for goal, (step, _) in prover.steps.items():
        assert all(known.reasons(subgoal) is not None for subgoal in apply(goal, step))
        known.learn(goal)


@pytest.mark.parametrize("term", ["sin(x)", "x*cos(x)", "x - floor(x)"])
def test_an_oscillating_term_has_no_limit(term):
    assert find(term, "1", "oo", "oo")[0] is None
