"""Each strategy earns its place: the claim that its docstring names is not proved without it."""

import gc
import inspect
import math
import re

import pytest

from boundkit.kernel.certificate import conditions_of
from boundkit.kernel.goals import Goal, Prop, Tends, links
from boundkit.kernel.terms import ONE, ZERO, var
from boundkit.kernel.work import MS, work_done, work_limit
from boundkit.notation import parse, parse_term
from boundkit.prover import schedule
from boundkit.prover.engine import Prover
from boundkit.prover.search import settle
from boundkit.prover.strategies import bisect, radicals


def scheduled():
    """Every strategy that the schedule's source names."""
    names = re.findall(r"\b(\w+)\.(\w+)\b(?!\()", inspect.getsource(schedule))
    modules = {name: value for name, value in vars(schedule).items() if inspect.ismodule(value)}
    found = {f"{a}.{b}": getattr(modules[a], b, None) for a, b in names if a in modules}
    return {name: value for name, value in sorted(found.items()) if inspect.isfunction(value)}


MOST_WORK = 600 * MS  # so that the claims stay small
STRATEGIES = scheduled()
del STRATEGIES["limits.limits"]  # its goals are no claims; see the last test


def test_the_strategies_are_found():
    assert {*schedule.TRANSCENDENTAL, *schedule.EQUATION} < set(STRATEGIES.values())


@pytest.mark.parametrize("name", STRATEGIES)
def test_without_the_strategy_half_as_much_work_again_does_not_prove_its_claim(name):
    strategy = STRATEGIES[name]
    (text,) = re.findall(r"It\s+wins\s+`([^`]*)`", strategy.__doc__)
    claim, refute = parse(" ".join(text.split())), "which is undefined" in strategy.__doc__
    with work_limit(math.inf):
        assert settle(claim, MOST_WORK, refute=refute).theorem
        work = work_done()

    def others(goal):
        return [other for other in schedule.strategies(goal) if other is not strategy]

    assert settle(claim, 1.5 * work, refute=refute, schedule=others).verdict == "unknown"


@pytest.mark.parametrize(
    ("text", "work"),
    [
        # The laws cancel what no number of boxes would.
        ("exp(x)*exp(y) <= exp(x + y) + 0.002 for 0 <= x <= 1, 0 <= y <= 1", 30 * MS),
        # An exponential that only undoes logarithms is not bounded.
        ("log(a*b^2*c^3) > 7 for a > 1, b > e^2, c > e", 100 * MS),
        # A bound that fails only near the point of equality is seen to fail.
        ("x*exp(-a*x^2) <= 1/sqrt(2*e*a) for a > 0", 200 * MS),
        # Roots of variables in a condition leave it polynomial.
        ("p <= q + 2*sqrt(q*c) + 4*c for p >= 0, q >= 0, c >= 0, p <= q + 2*sqrt(p*c)", 200 * MS),
        # The range of one atom is no matter for polynomial arithmetic.
        ("cos(x) > 0 for 0 < x < pi/2", 15 * MS),
        # A sign that only seems to hold, on a case too thin for the samples, is soon given up.
        ("max(abs(1 - t*a), abs(1 - t*b)) >= (b - a)/(b + a) for 0 < a <= b, t > 0", 100 * MS),
        # Cells are not cut along the zeros of a square, nor boxes round a point of equality.
        ("(1 - a^2)*r^2/s + (a*r - 1)^2 >= 1/(1 + a^2*s/(1 - a^2)) for 0 < a < 1, s > 0", 15 * MS),
        ("sin(x)/x >= (pi^2 - x^2)/(pi^2 + x^2) for x > 0", 130 * MS),
        # A logarithm that only undoes an exponential is not bounded.
        ("exp(-log(r) - log(r)^2) <= 2 - r for exp(-1/2) <= r <= 1", 50 * MS),
        # Where a factor has the other sign, the two terms are not compared but added.
        ("(1 + x/n)^n >= exp(x)*(1 - x^2/n) for n >= 1, -n < x <= n, x^2 >= n", 100 * MS),
    ],
)
def test_little_is_spent_on_a_method_that_cannot_win(text, work):
    assert settle(parse(text), work).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("cosh(x) > 1 + x^2/2 for x != 0", "proved"),
        ("cosh(x) + x^5/100 > 1 + x^2/2 for x != 0, x > -1", "proved"),  # it is not symmetric
        ("cosh(x) < 1 + x^2 for x != 0, -3.5 < x < 2", "unknown"),  # nor are its conditions
    ],
)
def test_a_mirror_image_serves_only_where_all_is_symmetric(text, verdict):
    assert settle(parse(text), 150 * MS, refute=False).verdict == verdict


def test_a_margin_that_rounds_to_0_is_no_zero():
    """At the first precision the term seems to vanish at 0, where the cuts close in."""
    claim = parse("sqrt(x^2 + 1) + 1e-25 > 1 + x^3/7 for 0 <= x <= 1")
    assert bisect.enclose(Prover(schedule.strategies), goal_of(claim))


def test_a_root_whose_variables_cancel_is_no_fault_of_the_search():
    claim = parse(
        "sqrt(x^2/(2*x^2)) + sqrt(x*y) + sqrt(y*z) < x + y + z + 1 for x > 0, y > 0, z > 0"
    )
    assert Prover(lambda goal: [radicals.holder]).prove(goal_of(claim)) is False


def test_a_subgoal_that_failed_before_gets_a_closer_look():
    """This one fails only between 0.61 and 0.613, which the first sample misses."""
    goal, tried = goal_of(parse("(x - 0.61)*(x - 0.613) >= 0 for 0 < x < 1")), []
    prover = Prover(lambda goal: [lambda *_: tried.append(prover.effort) or ()])
    prover.stack.append(goal_of(parse("1 > 0")))
    for prover.effort in (0, 1):
        assert not prover.prove(goal)
    assert tried == [0]


def goal_of(claim):
    return Goal(conditions_of(claim), links(claim.relation)[0])


def test_a_limit_that_a_rule_asks_for_needs_its_strategy():
    x = var("x")
    goal = Goal(frozenset([Prop(">", x)]), Tends(parse_term("sin(x)/x"), x, ZERO, ONE))
    assert Prover(schedule.strategies).prove(goal)
    assert not Prover(lambda g: () if g == goal else schedule.strategies(g)).prove(goal)


def test_a_proof_leaves_little_for_the_cycle_collector():
    """Its passes over a worker's heap are long pauses, which fall on some later, small claim."""
    claim = parse("exp(x)*cos(x) <= 1 + x for 0 <= x <= 1")
    settle(claim, MOST_WORK)  # imports leave cycles of their own
    with work_limit(0):
        gc.collect()
    gc.disable()
    try:
        assert settle(claim, MOST_WORK).verdict == "proved"
        with work_limit(0):  # empties the caches
            pass
        assert gc.collect() < 300
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("tan(x - n)^3/3 > tan(x - n)^5/5 for 0 < x - n < pi/4", "proved"),
        ("max(sin(x/sqrt(n)), cos(x/sqrt(n))) >= 0.7 for 0 <= x/sqrt(n) <= 1.57, n > 0", "proved"),
        ("log(1 + x/n) >= x/n/2 for 0 < x < n", "proved"),  # its conditions are about the letters
        ("log(1 + x/n) >= x/n/2 for 0 < x < 3*n", "refuted"),
    ],
)
def test_a_claim_at_an_expression_is_as_easy_as_at_a_variable(text, verdict):
    assert settle(parse(text), 150 * MS).verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        "y < 1 for x > 0, y = erf(x)",
        "y < x for x > 0, y = tanh(x)",
        "x*(1 - y) < 1/2 for x > 0, y = x*log(1 + 1/x)",
    ],
)
def test_the_rounding_of_a_defined_variable_does_not_make_a_claim_seem_false(text):
    assert settle(parse(text), 150 * MS).verdict == "proved"
