"""The table of functions, the table of limits and the facts, row by row against mpmath."""

from contextlib import suppress
from fractions import Fraction
from functools import partial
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
from boundkit.kernel.ranges import Ranges
from boundkit.kernel.rules.limits import combination
from boundkit.kernel.taylor import coefficients
from boundkit.kernel.terms import (
    ARITY,
    BINARY,
    BINDERS,
    INFINITIES,
    MINUS_OO,
    OO,
    POLYGAMMAS,
    UNARY,
    app,
    num,
    subterms,
    var,
)
from boundkit.notation import parse_term

x, y = var("x"), var("y")
POINTS = sorted({*GRID, *map(Fraction, ["-1/3", "-9/10", "1/100", "9/10", "29/20", "37/25"])})


def close(a, b, digits=40):
    return abs(real(a) - real(b)) <= 10.0**-digits * (1 + abs(real(b)))


PAIRS = [*product(map(Fraction, ["-3/2", "-1", "0", "1/3", "1/2", "1", "2", "7/2"]), repeat=2)]


def samples(name):
    """The function of x, or of x and y, and points for it."""
    if ARITY[name] == 1:
        return app(name, x), [{"x": point} for point in POINTS]
    return app(name, x, y), [{"x": a, "y": b} for a, b in PAIRS]


def test_each_function_has_a_row_with_its_arity():
    assert {name: f.arity for name, f in FUNCTIONS.items()} == {
        name: ARITY[name] for name in (*UNARY, *POLYGAMMAS, *BINARY)
    }


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_the_stated_domain_value_meaning_and_derivatives(name):
    f, (term, points), step = FUNCTIONS[name], samples(name), Fraction(1, 10**30)
    for at in points:
        inside = holds(defined(term), at)
        assert any(all(holds(p, at) for p in case) for case in definition(term)) == inside
        with ctx.workprec(200):
            enclosure = f.value(*map(ball, at.values()))
            assert inside or not enclosure.is_finite()
            if not inside:
                continue
            require_within(Interval.around(enclosure), term, at, "Arb's ball")
        if f.means:
            assert close(value(f.means(*term.args), at), value(term, at))
        if not all(holds(p, at) for p in f.smooth(*term.args)) or (f.arity > 1 and at["y"] < 2):
            continue
        for slope, v in zip(f.partials, at, strict=True):
            if slope:
                left, right = (real(value(term, at | {v: at[v] + h})) for h in (-step, step))
                assert close((right - left) / real(2 * step), value(slope(*term.args), at))


@pytest.mark.parametrize("name", [name for name, f in FUNCTIONS.items() if f.law])
def test_a_law_keeps_the_value(name):
    (term, points), used = samples(name), 0
    for at in (at for at in points if holds(defined(term), at)):
        # As numbers, the arguments meet the special values; as sums, the recurrences.
        sums = [var(v) + 1 if at[v] > 0 else var(v) - 1 for v in at]
        there = {v: at[v] - 1 if at[v] > 0 else at[v] + 1 for v in at}
        for args in ([*map(num, at.values())], sums):
            if (simpler := FUNCTIONS[name].law(partial(holds, point=there), *args)) is not None:
                assert close(value(simpler, there), value(term, at)), (at, simpler)
                used += 1
    assert used


@pytest.mark.parametrize("name", [name for name, f in FUNCTIONS.items() if f.series])
def test_a_series_starts_with_the_value_and_the_slope(name):
    (term, points), step, used = samples(name), Fraction(1, 10**30), 0
    v = term.args[-1].name
    for at in points[:: FUNCTIONS[name].arity ** 2 - FUNCTIONS[name].arity + 1]:
        with ctx.workprec(120):
            box = Ranges({n: Interval.around(ball(q)) for n, q in at.items()})
            found = coefficients(term, var(v), ball(at[v]), 3, box)
            if found is None:
                continue
            left, right = (real(value(term, at | {v: at[v] + h})) for h in (-step, step))
            assert close(mp.mpf(found[0].mid().str(30, radius=False)), left, 20)
            slope = mp.mpf(found[1].mid().str(30, radius=False))
            assert close(slope, (right - left) / real(2 * step), 20)
            used += 1
    assert used


@pytest.mark.parametrize("op", ["div", "pow", "binomial"])
def test_the_domain_of_an_operation_is_exact(op):
    for right, (a, b) in product([y, *map(parse_term, "021")], product(GRID[::2], GRID[3:-3])):
        term, at = app(op, x, right), {"x": a, "y": b}
        stated = any(all(holds(p, at) for p in case) for case in definition(term))
        assert stated == holds(defined(term), at)


@pytest.mark.parametrize("name", [name for name, f in FUNCTIONS.items() if f.ends])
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
    if f.root:
        assert not f.wider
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


@pytest.mark.parametrize("op", [op for op, n in ARITY.items() if n in (1, 2) and op not in BINARY])
def test_the_limit_of_each_operation(op):
    verdicts = {}
    for parts in product(APPROACHES, repeat=ARITY[op]):
        term = app(op, *(parse_term(text) for text, _ in parts))
        for up in (True, False):
            with suppress(Rejected, Undefined):
                limit, needs = combination(term, x, tuple(limit for _, limit in parts), up)
                verdicts[term, limit] = _limit_is_right(term, limit, needs)
    assert [case for case, right in verdicts.items() if right is False] == []
    assert any(verdicts.values())


@pytest.mark.parametrize("name", [name for name, f in FUNCTIONS.items() if f.fades])
def test_a_surface_fades_only_while_its_first_argument_converges(name):
    term = app(name, 3 + 1 / x, x)
    assert combination(term, x, (num(3), OO), True) == (num(0), [])
    assert 0 < value(term, {"x": Fraction(90)}) < 1e-30
    with pytest.raises(Rejected):
        combination(app(name, x, x), x, (OO, OO), True)


BASES = (-1, "-1/4", 0, 1, 2, 3)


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
    points = [{"x": Fraction(a), "y": Fraction(b, 2)} for a, b in product(BASES, (0, 3))]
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


@pytest.mark.parametrize(
    "name", [name for name in FACTS if " remainder " in name or "tail" in name]
)
def test_a_remainder_is_bounded_far_out_and_at_higher_orders(name):
    goal, met = FACTS[name].goal, 0
    for point, order in product(map(Fraction, ["-44/7", "-9/10", "9/10", "44/7"]), (0, 1, 2, 7)):
        at = {"x": point, "n": Fraction(order)}
        with suppress(Unsure):
            if all(holds(p, at) for p in goal.conditions):
                assert holds(goal.prop, at), at
                met += 1
    assert met
