"""Proofs in words. They are built step by step here, so that the search's choices do not matter."""

import json

import pytest

from boundkit.api.decide import decide, narrate
from boundkit.explain.proof import proof
from boundkit.explain.remarks import MOST_LINES, Remark, outline
from boundkit.kernel.certificate import Statement, conditions_of, obligations, replay, write
from boundkit.kernel.goals import Goal, Prop, links
from boundkit.kernel.terms import MINUS_OO, ONE, OO, ZERO, var
from boundkit.notation import parse, parse_term
from boundkit.prover.engine import Prover
from boundkit.prover.schedule import strategies

x = var("x")


def told(text, steps):
    claim, prover = parse(text), Prover(strategies)
    assert steps(prover, Goal(conditions_of(claim), links(claim.relation)[0]))
    statement = Statement(claim, "proved", {"x": ONE})
    assert prover.all(obligations(statement))
    return list(proof(replay(write(statement, prover.proof(obligations(statement))))))


def grows(prover, goal, low, high, *, from_low=True):
    ends = {"low": low, "high": high, "from_low": from_low}
    return prover.by(goal, "monotone", x=x, **ends, limit=None, reach=False, strict=False)


def test_a_mirror_image_is_not_told_twice():
    lines = told("cosh(x) > 1 + x^2/2 for x != 0", Prover.prove)
    assert lines[0] == "case x > 0:"
    assert lines[-1] == "case x <= 0: by symmetry: put -x for x in the case above"


def test_a_condition_that_is_squared_is_shown():
    claim = "n >= (x^2 - d^2)/d^2 for x > 0, n > 0, d > 0, x/sqrt(1 + n) <= d"
    assert narrate(decide(parse(claim), 10).certificate)[0] == (
        "note that d^2 >= (x/sqrt(1 + n))^2, by squaring"
    )


def test_cases_and_derivatives_of_either_sign():
    def steps(prover, goal):
        return (
            grows(prover, goal.given(Prop(">=", x)), ZERO, OO)
            and grows(prover, goal.given(Prop(">", -x)), MINUS_OO, ZERO, from_low=False)
            and prover.split(goal, Prop(">=", x))
        )

    assert told("1 + x <= exp(x)", steps) == [
        "case x >= 0:",
        "  the derivative of the slack in x is exp(x) - 1, which is >= 0",
        "  at x = 0 the slack is 0",
        "case x < 0:",
        "  the derivative of the slack in x is exp(x) - 1, which is <= 0",
        "  at x = 0 the slack is 0",
    ]


@pytest.mark.parametrize(
    ("part", "factor", "lines"),
    [
        (
            "(exp(x) - 1 - x)/exp(x)",
            "exp(x)",
            [
                "divide the slack by exp(x)",
                "its derivative in x is x*exp(-x), which is >= 0",
                "at x = 0 it is 0",
            ],
        ),
        (
            "(exp(x) - 1 - x)/3",
            "3",
            [
                "the derivative of the slack in x is exp(x) - 1, which is >= 0",
                "at x = 0 the slack is 0",
            ],
        ),
    ],
)
def test_derivative_is_that_of_what_the_reader_was_told(part, factor, lines):
    part, factor = Prop(">=", parse_term(part)), parse_term(factor)

    def steps(prover, goal):
        shown = grows(prover, goal.to(part), ZERO, OO)
        return shown and prover.evident(goal, part.term * factor, [part])

    assert told("exp(x) >= 1 + x for x >= 0", steps) == lines


def test_boxes_are_counted():
    def steps(prover, goal):
        return prover.by(goal, "enclose", bits=64, moves=("cut x 1 -1", "range", "range"))

    assert told("exp(x) > x + 0.4 for 0 <= x <= 1", steps) == ["by interval arithmetic on 2 boxes"]


@pytest.mark.parametrize(
    ("claim", "start"),
    [
        ("(x + 1)^2 = x^2 + 2*x + 1", "by algebra: the two sides are equal"),
        ("4 + sqrt(log(2)) < 5", "by evaluation"),
        ("0 <= x^2 <= x for 0 <= x <= 1", "0 <= x^2: by the ranges of the terms"),
        ("x^2 > 0", "at x = 0, 0^2 > 0 is false"),
        ("log(x) <= x for x >= 0", "at x = 0, log(0) has no value, by the domain of log"),
        ("x > 5 for 2 < x < 1", "the conditions contradict each other"),
    ],
)
def test_each_verdict_is_told(claim, start):
    assert narrate(decide(parse(claim), 60).certificate)[0].startswith(start)


@pytest.mark.parametrize(
    "claim",
    [
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2 for 0 < p < 1, 0 < q < 1",
        "(1 + 1/n)^n <= e for n >= 1",
        "factorial(n) >= 2^(n - 1) for n >= 1, n integer",
        "integral(x*exp(-(x - 1)^2), x, 5, oo) < 1e-7",
    ],
)
def test_text_is_short_and_comes_from_the_certificate_alone(claim):
    outcome = decide(parse(claim), 60)
    stored = json.loads(json.dumps(outcome.certificate))
    assert (lines := narrate(stored)) == narrate(outcome.certificate)
    assert 1 < len(lines) <= MOST_LINES
    assert not any("defined" in line or "the rule" in line for line in lines)


def test_details_go_first_and_are_not_worked_out():
    def endless(depth):
        yield from (Remark(f"{depth}{branch}", endless(depth + 1)) for branch in "ab")

    lines = outline(Remark("", endless(0)))
    assert len(lines) <= MOST_LINES
    assert [line for line in lines if line.startswith("0")] == ["0a", "0b"]
    assert any(line.endswith("[...]") for line in lines)
