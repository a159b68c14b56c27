import math
from fractions import Fraction

import pytest
from flint import arb, ctx

from boundkit.kernel.calculus import smoothness
from boundkit.kernel.goals import Goal, Prop, defined
from boundkit.kernel.intervals import Interval, ball
from boundkit.kernel.known import Known
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.taylor import coefficients
from boundkit.kernel.terms import UNARY, app, var
from boundkit.kernel.work import MS, SECOND, OutOfWork, work_limit

x = var("x")

# What is evident with no step, and a false neighbour.
EVIDENT = [
    ("x > 0 for x >= 0, x != 0", "x > 0 for x >= 0"),
    ("x + y > 0 for x > 0, y >= 0", "x + y != 0 for x > 0, y >= -1"),
    ("x >= 1 for x > 0, x integer", "x >= 1 for x > 0"),
    ("x >= 3 for x > 2, x integer", "x >= 3 for x >= 2, x integer"),
    ("x <= 1 for x < 2, x integer", "x <= 1 for x < 2.5, x integer"),
    ("x > z for x > y, y >= z", "x > z for x >= y, y >= z"),
    ("0 > 0 for x > y, y >= x", "0 > 0 for x >= y, y >= x"),
    ("0 > 0 for log(x) > 0, x < 0", "0 > 0 for sum(log(x), k, 1, n) >= 0, x < 0"),
    ("x > 5 for x^2 < 0", "log(x) > 5 for x < 0"),
    ("cos(x) > 0.5 for -1 <= x <= 1, x != 0", "cos(x) < 0.9 for -1 <= x <= 1, x != 0"),
    ("sin(x) > 0 for 0 < x < 2", "sin(x) > 0 for 0 < x < 4"),
    ("tan(x) < 0 for 2 <= x <= 3", "tan(x) <= 2 for 1 <= x <= 2, cos(x) != 0"),
    ("gamma(x) > 0.88 for x > 0", "gamma(x) > 0.89 for 1 <= x <= 2"),
    ("digamma(x) < 0 for 0 < x < 1", "digamma(x) < 0 for x < 1, digamma(x) is defined"),
    ("acos(x) > 0 for 0 <= x < 1", "acos(x) > 0 for 0 <= x <= 1"),
    ("erfc(x) > 0", "digamma(x) != 0 for x > 0"),
    ("binomial(2, k) > 0 for 1 <= k <= 2", "binomial(2, k) != 0 for 2 <= k <= 3"),
    ("binomial(2, k) != 0 for 0 <= k <= 2", "binomial(2, k) != 0 for -1 <= k <= 0"),
    ("0 > 0 for 2*x is an integer, 0.1 < x < 0.4", "0 > 0 for 2*x is an integer, 0.1 < x <= 0.5"),
    ("exp(x) > 0", "floor(x) > 0 for x > 0"),
    ("max(x, y) > 0 for x > 0", "max(x, y) != 0 for x < 0"),
    ("min(x, y) > 0 for x > 0, y > 0", "min(x, y) > 0 for x > 0, y >= 0"),
    ("0^y = 0 for y > 0", "0^y = 0 for y >= 0"),
    ("x^y > 0 for x > 0", "x^y >= 0 for x != 0, y integer"),
    ("x^y <= 1 for 0 <= x <= 1, y >= 0", "x^y = 0 for 0 <= x <= 1, y > 0"),
    ("2^n is an integer for n integer, n >= 0", "2^n is an integer for n integer"),
    ("n*floor(x) is an integer for n integer", "n*x is an integer for n integer"),
    ("2^(n + 1) is an integer for n integer, n > 0", "2^x is an integer for x > 0"),
    ("1/x^2 > 0 for x != 0", "1/x^2 > 0"),
    ("binomial(n, k) > 0 for 0 <= k <= n", "binomial(n, k) > 0 for k >= 0, n >= 0"),
    ("binomial(2, k) > 0 for 0 <= k <= 1", "binomial(2, k) > 0 for k <= 1"),
    ("sum(k^2, k, 1, n) >= 0 for sum(k^2, k, 1, n) is defined", "sum(k^2, k, 1, n) >= 0"),
    ("sum(1, k, 1, n) >= 0 for sum(1, k, 1, n) < 9", "sum(1, k, 1, n) > 0 for sum(1, k, 1, n) < 9"),
    ("product(k, k, 1, n) >= 0 for product(k, k, 1, n) < 9, n > 0",
     "product(-k, k, 1, n) >= 0 for product(-k, k, 1, n) < 9, n > 0"),
    ("integral(1, t, 0, x) >= 0 for integral(1, t, 0, x) < 9, x > 0",
     "integral(1, t, 0, x) >= 0 for integral(1, t, 0, x) < 9"),
]  # fmt: skip


@pytest.mark.parametrize(("true", "false"), EVIDENT)
def test_only_what_is_true_is_evident(kit, true, false):
    assert Known().reasons(kit.goal(true)) == ()
    assert Known().reasons(kit.goal(false)) is None


def test_a_proved_goal_serves_only_where_its_conditions_hold(kit):
    known, lemma = Known(), kit.goal("x > sin(x) for x > 0")
    known.learn(lemma)
    assert known.reasons(kit.goal("x >= sin(x) for x > 0.1")) == (lemma,)
    assert known.reasons(kit.goal("x > sin(x) for x >= 0")) is None


def test_infinity_is_not_a_number(kit):
    assert Known().reasons(kit.goal("oo is defined for sum(1/k^2, k, 1, oo) > 1")) is None


def test_a_tower_of_undefined_powers_is_not_searched_over_and_over():
    tower = app("log", x)
    for _ in range(60):
        tower = tower**x
    with work_limit(30 * SECOND):
        assert Known().reasons(Goal(frozenset(), defined(tower))) is None


def test_shared_parts_are_visited_once():
    doubled = x
    for _ in range(80):
        doubled = doubled * doubled
    whole = frozenset([Prop("integer", x)])
    assert Known().reasons(Goal(whole, Prop("integer", doubled))) == ()


def test_a_long_sum_is_charged_as_it_goes(kit):
    with pytest.raises(OutOfWork), work_limit(10 * MS):
        Ranges({}, thorough=True)(kit.term("sum(sum(1, i, 1, 10^6), k, 1, 10^6)"))


@pytest.mark.parametrize("name", UNARY)
def test_extreme_exponents_do_not_end_the_process(kit, name):
    for text in ("2^(2^61)", "2^(-2^61)", "-exp(exp(40))", "9^9^9^9"):
        span = Ranges({})(app(name, kit.term(text)) ** kit.term(text))
        assert span.lo.is_exact() and span.hi.is_exact() and not span.empty


def test_arbs_cap_on_series_does_not_turn_coefficients_into_0(monkeypatch):
    monkeypatch.setattr(ctx, "cap", 10)
    found = coefficients(app("exp", x), x, arb(0), 20, Ranges({}))
    assert found[20].overlaps(ball(Fraction(1, math.factorial(20))))
    assert coefficients(app("exp", x), x, arb(0), 200, Ranges({})) is None


@pytest.mark.parametrize(
    "text",
    ["sin(x)/x", "abs(x)", "max(x, 0)", "sqrt(x)", "log(x - 1)", "floor(x)", "gamma(x)", "x*y"],
)
def test_there_is_no_series_where_a_term_is_not_analytic(kit, text):
    for at in (arb(0), Interval(arb(-0.5), arb(0.5)).ball()):
        assert coefficients(kit.term(text), x, at, 3, Ranges({})) is None


def test_there_is_no_series_outside_a_domain(kit):
    for text in ("log(x)", "sqrt(x)", "loggamma(x)", "asin(x)", "lambertw(x)", "acosh(x)"):
        assert coefficients(kit.term(text), x, arb(-1.5), 3, Ranges({})) is None


def test_zeta_is_not_smooth_across_its_pole(kit):
    assert smoothness(app("zeta", x), x) == (Prop(">", x - 1),)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("integral(exp(-t^2), t, 0, 1)", lambda: arb(1).erf() * arb.pi().sqrt() / 2),
        ("integral(sin(t), t, pi, 0)", lambda: arb(-2)),
        ("integral(abs(t), t, -1, 1/3)", lambda: arb(5) / 9),
        ("sum(1/k - 1/(k + 1), k, 1, 99)", lambda: arb(99) / 100),
    ],
)
def test_sums_and_integrals_are_enclosed_tightly(kit, text, exact):
    with ctx.workprec(64):
        span = Ranges({}, thorough=True)(kit.term(text))
    with ctx.workprec(200):
        assert span.lo <= exact() <= span.hi < span.lo + 1e-8
