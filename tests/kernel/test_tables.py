"""The table of functions, the table of limits and the facts, row by row against mpmath."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, product

import pytest
from flint import ctx
from fuzzing.oracle import Undefined, Unsure, holds, mp, real, value
from fuzzing.terms import GRID
from fuzzing.values import require_within

from boundkit.kernel.errors import Rejected
from boundkit.kernel.facts import FACTS
from boundkit.kernel.functions import FUNCTIONS, definition
from boundkit.kernel.goals import defined
from boundkit.kernel.intervals import Interval, ball
from boundkit.kernel.rules.limits import combination
from boundkit.kernel.terms import BINDERS, INFINITIES, MINUS_OO, OO, app, subterms, var
from boundkit.notation import parse_term

x, y = var("x"), var("y")
POINTS = sorted({*GRID, *map(Fraction, ["-1/3", "-9/10", "1/100", "9/10", "29/20", "37/25"])})


def close(a, b, digits=40):
    return abs(real(a) - real(b)) <= 10.0**-digits * (1 + abs(real(b)))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_the_stated_domain_value_meaning_and_derivative(name):
    f, term, step = FUNCTIONS[name], app(name, x), Fraction(1, 10**30)
    for point in POINTS:
        at = {"x": point}
        inside = holds(defined(term), at)
        assert any(all(holds(p, at) for p in case) for case in definition(term)) == inside
        with ctx.workprec(200):
            enclosure = f.value(ball(point))
            assert inside or not enclosure.is_finite()
            if inside:
                require_within(Interval.around(enclosure), term, at, "Arb's ball")
        if inside and f.means:
            assert close(value(f.means(x), at), value(term, at))
        if inside and f.derivative and all(holds(p, at) for p in f.smooth(x)):
            change = real(value(term, {"x": point + step})) - real(value(term, {"x": point - step}))
            assert close(change / real(2 * step), value(f.derivative(x), at))


@pytest.mark.parametrize("op", ["div", "pow", "binomial"])
def test_the_domain_of_an_operation_is_exact(op):
    for right, (a, b) in product([y, *map(parse_term, "021")], product(GRID[::2], GRID[3:-3])):
        term, at = app(op, x, right), {"x": a, "y": b}
        stated = any(all(holds(p, at) for p in case) for case in definition(term))
        assert stated == holds(defined(term), at)


@pytest.mark.parametrize("name", [name for name, f in FUNCTIONS.items() if f.shape != "wave"])
def test_a_function_has_the_stated_shape(name):
    f, term = FUNCTIONS[name], app(name, x)
    start = -mp.inf if f.start is MINUS_OO else real(value(f.start, {}))
    inside = [p for p in POINTS if holds(defined(term), {"x": p})]
    assert f.wider == (real(inside[0]) < start)
    heights = [real(value(term, {"x": p})) for p in inside if real(p) >= start]
    moves = "".join("/" if a < b else "\\" if a > b else "" for a, b in pairwise(heights))
    pattern = {"rising": "/", "stair": "/", "falling": "\\", "valley": "\\/"}[f.shape]
    assert "".join(dict.fromkeys(moves)) == pattern
    assert "/\\" not in moves
    if f.root and f.shape != "valley":
        assert value(app(name, f.root), {}) == 0


# Terms, and their limits as x tends to infinity.
APPROACHES = [("x", OO), ("-x", MINUS_OO), ("2", parse_term("2")), ("-3", parse_term("-3"))]
APPROACHES += [
    (f"{limit} {sign} 1/x", parse_term(limit)) for limit in ("0", "1", "-1", "2") for sign in "+-"
]


def _limit_is_right(term, limit, needs):
    """None if a premise fails. Fast growth is judged nearer, where mpmath can follow it."""
    for far in (10**25, 60, 25):
        at = {"x": Fraction(far)}
        with suppress(Unsure):
            premises = [defined(term), *needs, *([] if limit in INFINITIES else [defined(limit)])]
            if not all(holds(p, at) for p in premises):
                return None
            there = value(term, at)
            if limit in INFINITIES:
                return there > 20 if limit is OO else there < -20
            return close(there, value(limit, at), 6 if far > 100 else 1)
    return None


@pytest.mark.parametrize("op", [*FUNCTIONS, "neg", "add", "sub", "mul", "div", "pow", "min", "max"])
def test_the_limit_of_each_operation(op):
    verdicts = {}
    for parts in product(APPROACHES, repeat=1 if op in (*FUNCTIONS, "neg") else 2):
        term = app(op, *(parse_term(text) for text, _ in parts))
        for up in (True, False):
            with suppress(Rejected, Undefined):
                limit, needs = combination(term, x, tuple(limit for _, limit in parts), up)
                verdicts[term, limit] = _limit_is_right(term, limit, needs)
    assert [case for case, right in verdicts.items() if right is False] == []
    assert any(verdicts.values())


def _has_infinity(fact):
    return any(t.op in BINDERS and t.args[3] is OO for t in subterms(fact.goal.prop.term))


@pytest.mark.parametrize("name", [name for name, fact in FACTS.items() if not _has_infinity(fact)])
def test_a_fact_holds_at_sample_points(name):
    goal, source = FACTS[name]
    names, met = sorted(goal.free), 0
    axis = POINTS if len(names) == 1 else [*map(Fraction, [-2, "-1/3", 0, "1/2", 1, 2, 3])]
    for values in product(axis, repeat=len(names)):
        at = dict(zip(names, values, strict=True))
        with suppress(Unsure):
            if all(holds(p, at) for p in goal.conditions):
                equal = goal.prop.kind == "=" and close(value(goal.prop.term, at), 0)
                assert equal or holds(goal.prop, at), at
                met += 1
    assert met and source


@pytest.mark.parametrize("name", [name for name, fact in FACTS.items() if _has_infinity(fact)])
def test_a_series_or_integral_has_the_stated_value(name):
    goal = FACTS[name].goal
    binder, total = goal.prop.term.args
    body, index, low, _ = binder.args
    points = [{"x": Fraction(a), "y": Fraction(b, 2)} for a, b in product((-1, 0, 1, 2, 3), (0, 3))]
    points = [at for at in points if all(holds(p, at) for p in goal.conditions)]
    for at in points:

        def f(k, at=at):
            try:
                k = Fraction(int(k)) if binder.op == "sum" else k
                return real(value(body, at | {index.name: k}))
            except Unsure:  # too small to matter
                return 0

        with mp.workdps(20):
            found = (mp.nsum if binder.op == "sum" else mp.quad)(f, [int(low.value), mp.inf])
        assert close(found, value(total, at), 15), at
    assert points
