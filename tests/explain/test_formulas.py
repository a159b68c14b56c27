"""Tidying a formula for the reader must not change what it says."""

import random
from fractions import Fraction

import pytest

from boundkit.explain.formulas import as_claim, elided, neat, relation, simplest
from boundkit.kernel.certificate import conditions_of
from boundkit.kernel.goals import Goal, links
from boundkit.kernel.terms import app, num, var
from boundkit.notation import parse, parse_term
from boundkit.refute import value_at

LEAVES = [var("x"), var("y"), var("x"), *map(num, (0, 1, -1, 2, Fraction(1, 2), Fraction(-3, 2)))]
POINT = {"x": num(Fraction(7, 10)), "y": num(Fraction(-13, 10))}


def goal_of(text):
    claim = parse(text)
    return Goal(conditions_of(claim), links(claim.relation)[0])


def random_term(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(LEAVES)
    op = rng.choice(["add", "sub", "mul", "mul", "div", "pow", "neg", "exp", "sqrt", "log"])
    if op == "pow":
        return random_term(rng, depth - 1) ** rng.choice(LEAVES)
    arity = 1 if op in ("neg", "exp", "sqrt", "log") else 2
    return app(op, *(random_term(rng, depth - 1) for _ in range(arity)))


def test_every_spelling_keeps_the_value():
    rng, region, checked = random.Random(0), goal_of("x > y for 0 < x < 1, y < -1"), 0
    for _ in range(1200):
        term = random_term(rng, 4)
        if (value := value_at(term, POINT, 15)) is None or not abs(value) < 1e30:
            continue
        link = relation(">=", term)
        larger, smaller = link.terms if link.relations == (">=",) else link.terms[::-1]
        for other in (neat(term), simplest(region, term), larger - smaller):
            assert abs(value_at(other, POINT, 15) - value) < 1e-12 * (1 + abs(value)), (term, other)
        checked += 1
    assert checked > 500


@pytest.mark.parametrize(
    ("clumsy", "tidy"),
    [
        ("1*x^(-2)*(y + 1)*1", "(y + 1)/x^2"),
        ("-1*x + 1/(1*1)", "1 - x"),
        ("exp(x)^2*exp(y)/exp(x)", "exp(x + y)"),
        ("0.5*x^1.5", "x^(3/2)/2"),
    ],
)
def test_neat(clumsy, tidy):
    assert str(neat(parse_term(clumsy))) == tidy


def test_goal_reads_as_a_claim():
    goal = goal_of("exp(x) - n >= 0 for 1 > x, -x < 0, x < 5, x > -1, n integer, 0 >= n")
    assert str(as_claim(goal)) == "n <= exp(x) for n <= 0, 0 < x < 1, n integer"


def test_long_text_is_elided():
    term = parse_term(" + ".join(f"x^{k}" for k in range(2, 60)))
    assert elided(term, 40) == "x^2 + x^3 + x^4 + ... + x^58 + x^59"
    assert elided(parse_term("0.000123456789012345678901234*x")) == "0.00012345678...*x"
