"""The rules `products`, `roots`, `bernstein` and `taylor_models`: what each must refuse."""

import pytest
from flint import arb, ctx, fmpq, fmpz_mpoly_ctx

from boundkit.kernel.errors import Rejected
from boundkit.kernel.intervals import Interval
from boundkit.kernel.rules.bernstein import Cone
from boundkit.kernel.rules.model_arithmetic import Arithmetic, TaylorModel, is_positive, mixture
from boundkit.kernel.rules.quotients import Quotients, power, ring_of, times
from boundkit.kernel.rules.roots import solvable
from boundkit.kernel.rules.taylor_models import PRECISION, TaylorModels


def one(*rows):
    return [list(rows), "1", "1"]


def identity(facts, *lines, **more):
    return "products", {"variables": ["x", "y"], "facts": facts, "lines": lines, **more}


def line(facts, *constraints):
    return "roots", {
        "variables": ["x"],
        "facts": facts,
        "coordinate": "v0",
        "constraints": constraints,
    }


def cones(facts, coordinates, constraints, *moves, **more):
    given = {"coordinates": coordinates, "constraints": constraints, "moves": moves}
    return "bernstein", {"variables": ["x", "y"], "facts": facts, **given, **more}


def boxes(*moves):
    return "taylor_models", {"moves": moves}


UNIT = " for 0 <= x <= 1"
QUADRANT = " for x >= 0, y >= 0"
SIDES = ["x >= 0", "y >= 0"]
GAP = [0, "-v0^2 + 2*v0*v1 - v1^2"]

# Each goal is false, and its step is right but for the fault that is named.
# fmt: off
FORGERIES = {
    "a negative weight": ("x > 0 for x >= -1", identity(
        ["0 >= x", "x >= -1"], [one(0), one(1), [[], "-1", "1"]]), "weight must be positive"),
    "a weight of 0": ("x > 0", identity([], [[[], "0", "1"]]), "weight must be positive"),
    "no strict summand": ("x > 0 for x >= 0", identity(
        ["0 >= x", "x >= 0"], [one(0), one(1)]), "need not be positive"),
    "a strict row times a square": ("x^2 > 0", identity(
        ["0 >= x^2"], [one(0), [[], "1", "v0"]]), "need not be positive"),
    "a strict row times 0": ("x > 0", identity([], [[[], "1", "0"]]), "need not be positive"),
    "a strict row times a weak one": ("x*y > 0 for x > 0, y >= 0", identity(
        ["0 >= x*y", "x > 0", "y >= 0"], [one(0), one(1, 2)]), "need not be positive"),
    "a strict row times an equation": ("x > 1 for x > 0, y = 0", identity(
        ["x > 0", "y = 0"], [one(0, 1), [[1], "1", "-v0"]]), "need not be positive"),
    "an inequality taken for an equation": ("x >= 1 for x >= 0", identity(
        ["1 > x"], [one(0)], [one(0), [[1], "1", "-1"]]), "not expand to 0"),
    "a sum that is not 0": ("x >= 0", identity(["0 > x"], [one(0)]), "not expand to 0"),
    "what is not 0 taken as positive": ("x >= 0 for x != 0", identity(
        ["0 > x", "x != 0"], [one(0), one(1)]), "not expand to 0"),
    "a denominator dropped": ("1/x >= 0 for x != 0", identity(
        ["0 > 1/x"], [one(0), one()]), "not a polynomial"),
    "a square of what may be 0": ("x^2 > 0", identity(
        ["0 >= x^2", "x is defined"], [one(0), one(1)]), "need not be positive"),
    "0 as a factor of a denominator": ("1/x > 0 for x != 0", identity(
        ["0 >= 1/x", "y - y >= 0"], [one(1)]), "need not be positive"),
    "a line that uses itself": ("x > 0", identity(["0 >= x"], [one(1)]), "only earlier rows"),
    "a row from the end": ("x > 0", identity(["1 > 0"], [one(-1)]), "only earlier rows"),
    "a variable that is a quotient": ("x > 0", identity([], variables=["1/x"]), "is a quotient"),
    "a root taken for its radicand": ("sqrt(x) >= x for x >= 0", identity(
        ["x > sqrt(x)"], [one(0)], laws=True), "not expand to 0"),
    "a division by 0": ("1/(x*y - y*x) > 0", identity(["0 >= 1/(x*y - y*x)"]), "denominator is 0"),
    "a power of a sum": ("x > 0", identity([], [[[], "1", "(v0 + v1)^999"]]), "malformed"),
    "a huge power": ("x > 0", identity([], [[[], "1", "v0^1000000"]]), "malformed"),
    "a variable that is not listed": ("x > 0", identity([], [[[], "1", "v2"]]), "malformed"),
    "a fraction over 0": ("x > 0", identity([], [[[], "1/0", "1"]]), "malformed"),
    "rounding a strict sign": ("n > 0 for n > -1, n integer", ("rounding", {}), "weak inequality"),

    "an irrational double root": ("(x^2 - 2)^2 > 0", line(
        ["0 >= (x^2 - 2)^2"], [0, "-v0^4 + 4*v0^2 - 4"]), "have a solution"),
    "a root that two constraints share": ("x^2 > 2 for x^3 >= 2*x, x > 0", line(
        ["2 >= x^2", "x^3 >= 2*x", "x > 0"], [0, "2 - v0^2"], [1, "v0^3 - 2*v0"], [2, "v0"]),
        "have a solution"),
    "beyond the last root": ("x <= 5", line(["x > 5"], [0, "v0 - 5"]), "have a solution"),
    "before the first root": ("x >= 5", line(["5 > x"], [0, "5 - v0"]), "have a solution"),
    "no root at all": ("x^2 <= -1", line(["x^2 > -1"], [0, "v0^2 + 1"]), "have a solution"),
    "another polynomial": ("x >= 0", line(["0 > x"], [0, "-v0^2"]), "not its row"),
    "too high a degree": ("x^401 >= 0", line(["0 > x^401"], [0, "-v0^401"]), "too high"),

    "equality on a cut": ("(x - y)^2 > 0 for x > 0, y > 0", cones(
        ["0 >= (x - y)^2", "x > 0", "y > 0"], [1, 2], [GAP], "cut 0 1 1 1", "close", "close"),
        "left open"),
    "equality at the apex": ("x + y > 0" + QUADRANT, cones(
        ["0 >= x + y", *SIDES], [1, 2], [[0, "-v0 - v1"]], "close"), "left open"),
    "a half that is skipped": ("x >= y" + QUADRANT, cones(
        ["y > x", *SIDES], [1, 2], [[0, "v1 - v0"]], "cut 0 1 1 1", "close"), "left open"),
    "a half that is not looked at": ("x >= y" + QUADRANT, cones(
        ["y > x", *SIDES], [1, 2], [[0, "v1 - v0"]], "cut 0 1 1 1", "close", "close"), "left open"),
    "a negative ratio": ("x >= y" + QUADRANT, cones(
        ["y > x", *SIDES], [1, 2], [[0, "v1 - v0"]], "cut 0 1 -1 1", "close", "close"),
        "left open"),
    "a coordinate against itself": ("x >= y" + QUADRANT, cones(
        ["y > x", *SIDES], [1, 2], [[0, "v1 - v0"]], "cut 0 0 1 1"), "two of the coordinates"),
    "a coordinate that is not there": ("x >= y" + QUADRANT, cones(
        ["y > x", *SIDES], [1, 2], [[0, "v1 - v0"]], "cut 0 2 1 1"), "two of the coordinates"),
    "a free variable taken as positive": ("x^3 >= 0", cones(
        ["0 > x^3"], [], [[0, "-v0^3"]], "close", "close", free=["v0"]), "left open"),
    "a free variable taken as not 0": ("x^2 > 0", cones(
        ["0 >= x^2"], [], [[0, "-v0^2"]], "close", "close", free=["v0"]), "left open"),
    "too many orthants": ("x > 0", cones([], [], [], free=["v0"] * 11), "no sign"),

    "a remainder left out": ("exp(x) <= 2.7" + UNIT, boxes("holds 1 28"), "do not close"),
    "a half of a box left out": ("x < 0.9" + UNIT, boxes("halve x", "holds 1 28"), "left open"),
    "a side that is not there": ("x < 0.9" + UNIT, boxes("halve y"), "no move"),
    "a bare name": ("x < 0.9" + UNIT, boxes("x"), "no move"),
    "an unbounded side": ("x < 9 for x > 0", boxes("holds 2 28"), "do not close"),
    "an equation": ("x + 1 = 0" + UNIT, boxes("holds 2 28"), "do not close"),
    "an integer": ("x + 1 is an integer" + UNIT, boxes("holds 2 28"), "do not close"),
    "a false constant": ("pi < 3" + UNIT, boxes("holds 2 28"), "do not close"),
    "a pole inside": ("1/(3*x - 1) is defined" + UNIT, boxes("holds 4 28"), "do not close"),
    "a root at its edge": ("sqrt(x - 1e-30) is defined" + UNIT, boxes("holds 4 60"), "not close"),
    "a series": ("sum(x, k, 1, oo) is defined" + UNIT, boxes("holds 2 28"), "do not close"),
    "a jump": ("floor(2*x) < 1" + UNIT, boxes("holds 4 28"), "do not close"),
    "the lesser of two": ("min(x + 1, x - 0.5) > 0" + UNIT, boxes("holds 2 28"), "do not close"),
    "a negative root": ("sqrt(x) > 0" + UNIT, boxes("holds 2 28"), "do not close"),
    "one negative factor": ("(x + 1)*(x - 2) > 0" + UNIT, boxes("holds 2 28"), "do not close"),
    "a gap between two": ("max(x - 0.6, 0.4 - x) > 0" + UNIT, boxes("holds 2 28"), "do not close"),
    "a zero inside": ("3*x != 1" + UNIT, boxes("holds 2 28"), "do not close"),
    "a negative base": ("x^y > 0 for -3 <= x <= -2, 1 <= y <= 3", boxes("holds 2 28"), "not close"),
    "a condition that may hold": (
        "x > y" + UNIT + ", 0 <= y <= 1, x + y <= 1", boxes("outside 2 28"), "do not close"),
    "too high a scale": ("exp(1e9*x) < 1" + UNIT, boxes("holds 2 28"), "do not close"),
}
# The goals of these are true.
REFUSALS = {
    "a spare move": ("x >= 0 for x >= 0", cones(
        ["0 > x", "x >= 0"], [1], [[0, "-v0"]], "close", "close"), "more moves"),
    "an unknown move": ("x >= 0 for x >= 0", cones(
        ["0 > x", "x >= 0"], [1], [[0, "-v0"]], "skip"), "left open"),
    "a spare box": ("x < 2" + UNIT, boxes("holds 1 28", "holds 1 28"), "more moves"),
    "too many sides": (
        "x_0 < 2 for " + ", ".join(f"0 <= x_{i} <= 1" for i in range(21)), boxes("holds 1 28"),
        "too many variables"),
}
# fmt: on


@pytest.mark.parametrize("name", FORGERIES | REFUSALS)
def test_a_faulty_step_is_refused(kit, name):
    goal, (rule, arguments), why = (FORGERIES | REFUSALS)[name]
    with pytest.raises(Rejected, match=why):
        kit.subgoals(goal, rule, arguments)


@pytest.mark.parametrize(
    ("fact", "premise"),
    [
        ("x >= floor(x)", "x - floor(x) is defined"),
        ("x > floor(x)", "x > floor(x)"),
        ("floor(x) + 1 > x", "floor(x) + 1 - x is defined"),
        ("sin(x)^2 + cos(x)^2 = 1", "sin(x)^2 + cos(x)^2 - 1 is defined"),
        ("abs(x) + x >= 0", "abs(x) + x is defined"),
        ("abs(x) + y >= 0", "abs(x) + y >= 0"),
        ("0 > x", "-x > 0"),  # stronger than the denial
    ],
)
def test_a_fact_is_a_premise_unless_it_is_an_axiom(kit, fact, premise):
    rule, arguments = identity([fact, "0 > 1"], [one(1), one()])
    assert premise in map(str, kit.subgoals("x > 0", rule, arguments))


def test_a_factor_of_a_denominator_is_not_zero(kit):
    rule, arguments = identity(["0 >= x", "x >= 0", "1/x >= y"], [one(0), one(1)])
    assert kit.subgoals("x > 0 for x >= 0, 1/x >= y", rule, arguments)


def test_what_would_fill_the_memory_is_refused(kit):
    x, y = ring_of(2).gens()
    wide = sum(x**k for k in range(5_000))
    for p, q in [(x * 2**2**20, y), (x**2**19, y**2**19), (wide, wide)]:
        with pytest.raises(Rejected, match="too large"):
            times(p, q)
    with pytest.raises(Rejected, match="expansion is too large"):
        times(power(x + 1, 450), power(y + 1, 450))
    with pytest.raises(Rejected, match="too many unknowns"):
        Quotients([kit.term(f"x_{i}") for i in range(1_001)])


def test_problems_that_are_too_large_are_refused():
    (x,) = ring_of(1).gens()
    for count, why in [(2, "the degree is too high"), (5, "the degrees are too high")]:
        with pytest.raises(Rejected, match=why):
            solvable([(">", x**399 - k - 1) for k in range(count)])
    s, t = fmpz_mpoly_ctx.get(("t", 2), "lex").gens()
    wide = Cone((True,), (s**5_000 + sum(t**k for k in range(1_001)),), frozenset())
    with pytest.raises(Rejected, match="too many coefficients"):
        wide.halves(0, 1, fmpq(1))


@pytest.mark.parametrize(
    "goal",
    [
        "x^y < 2 for 0 <= x <= 1, 1 <= y <= 2",  # no logarithm of the base
        "sqrt((x - 3)*(x - 4)) + x > 3.4" + UNIT,  # no root of each factor
        "1/(x*y) < 9 for 1 <= x <= 4, 1 <= y <= 4",  # but an inverse of each
    ],
)
def test_a_power_is_modelled_in_the_way_that_its_base_allows(kit, goal):
    assert kit.subgoals(goal, *boxes("holds 4 28"))


def test_the_errors_of_models_add_up():
    """The greatest values of these are attained, so that no term of the error can be spared."""
    arithmetic = Arithmetic(1, 1, 60)
    (t,) = arithmetic.ring.gens()
    a, b = TaylorModel([t * 0 + 2, 3 * t], 5, 0), TaylorModel([t * 0 + 7, 11 * t], 13, 0)
    assert arithmetic.product(a, b).range().hi == 10 * 31
    assert arithmetic.sum([(TaylorModel([t * 0 + 2, t * 0], 5, 0), b)]).range().hi == 7 * 31
    rounded = Arithmetic(1, 1, 3).product(a, TaylorModel([t * 0 + 127, t * 0], 0, 0))
    assert rounded.range().hi >= 10 * 127


@pytest.mark.parametrize("text", ["exp(x)", "1/x", "sqrt(x)", "atan(x)", "log(x)", "x^(-5/2)"])
@pytest.mark.parametrize("degree", [1, 4])
def test_a_model_of_a_function_is_right_and_close(kit, text, degree):
    with ctx.workprec(PRECISION):
        model = TaylorModels({"x": Interval(arb(1), arb(1.5))}, degree, 60)(kit.term(text))
        ends = [
            TaylorModels({"x": Interval(arb(x), arb(x))}, 1, 90)(kit.term(text)) for x in (1, 1.5)
        ]
        misses = [
            abs(model.number(sum(int(part(t)) for part in model.parts)) - end.range().ball())
            for t, end in zip((-1, 1), ends, strict=True)
        ]
        assert max(misses) < model.number(model.error) * 1.0001 < 30 * max(misses)


def test_a_polynomial_is_positive_only_if_it_is_so_everywhere():
    x, y = fmpz_mpoly_ctx.get(("t", 2), "lex").gens()
    for p in [(4 * x - 1) ** 2 + (2 * y + 1) ** 2, 3 + 2 * x - y, (x + y) ** 2 + x * y + 1]:
        assert not is_positive(p, 12)
        assert is_positive(4 * p + 1, 12)
    assert is_positive(mixture(1 + 5 * x, 1 - 3 * x), 0)
    assert not is_positive(mixture(1 + 5 * x, 1 + 3 * x), 9)
