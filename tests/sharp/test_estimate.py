"""The numerical estimate alone, over half of the benchmark's corpus."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

from boundkit.kernel.work import SECOND, work_limit
from boundkit.notation import parse
from boundkit.sharp.estimate import estimate
from boundkit.sharp.family import Family

CORPUS = Path(__file__).parents[2] / "benchmarks" / "constants.jsonl"
ROWS = [json.loads(line) for line in CORPUS.read_text("utf-8").splitlines()]


def estimated(claim, near=None):
    with work_limit(math.inf):
        return estimate(10 * SECOND, Family(parse(claim), "C"), near)


@pytest.mark.parametrize("row", ROWS[::2], ids=lambda row: row["id"])
def test_the_edge_is_found_far_within_the_tolerance(row):
    found = estimated(row["claim"])
    assert found.bounded == (row["side"] != "none")
    if found.bounded:
        assert found.direction == (1 if row["side"] == "least" else -1)
        assert abs(found.value / Fraction(row["value"]) - 1) < 1e-9


@pytest.mark.parametrize(
    ("claim", "form", "extreme"),
    [
        ("exp(x) <= 1 + x + C*x^2 for x <= 1", "e - 2", "reached at x = 1"),
        ("cosh(a) <= exp(C*a^2)", "1/2", "approached as a → 0"),
        ("(1 - 1/n)^n <= C for n >= 1, n integer", "1/e", "approached as n → oo"),
        (
            "sqrt(log(2/d)) <= sqrt(log(1/d)) + C for 0 < d < 1",
            "sqrt(log(2))",
            "approached as d → 1",
        ),
        ("x + 2*y <= C for x^2 + y^2 <= 5", "5", "reached at x = 1, y = 2"),
        ("x*y >= C for x > 1, y >= 3", "3", "approached as x → 1, with y = 3"),
        ("x^2 >= C", "0", "reached at x = 0"),
        ("(x - sqrt(2))^2 >= C", "0", "reached at x = sqrt(2)"),
        ("1/x >= C for x > 0", "0", "approached as x → oo"),
    ],
)
def test_the_value_and_its_place_are_named(claim, form, extreme):
    found = estimated(claim)
    assert (str(found.form), str(found.extreme)) == (form, extreme)


@pytest.mark.parametrize(
    ("claim", "value"),
    [
        ("(x*(1 - x))^200 <= C for 0 <= x <= 1", 4.0**-200),
        ("log(x)^120 <= C*x for x >= 1", (120 / math.e) ** 120),
        ("x^2 + 1e-30 >= C", 1e-30),
    ],
)
def test_a_constant_may_be_of_any_size(claim, value):
    assert float(estimated(claim).value) / value == pytest.approx(1, rel=1e-9)


def test_a_number_with_no_short_form_is_given_none():
    assert estimated("sin(x)/x >= C for x > 0").form is None


def test_of_two_edges_the_nearer_is_taken():
    claim = "x^2 + C*x + 1 >= 0"
    ends = [estimated(claim, near) for near in (None, Fraction(-1))]
    assert [(str(end.form), end.direction, end.alone) for end in ends] == [
        ("2", -1, False),
        ("-2", 1, False),
    ]


def test_the_only_value_that_works_is_not_stepped_over():
    assert str(estimated("abs(log(C + x) - x) <= 2*x^2 for abs(x) <= 1/2").form) == "1"


@pytest.mark.parametrize("claim", ["sqrt(x) <= C*x for x > 0", "log(log(x)) <= C for x > 1"])
def test_growth_without_limit_is_noticed_at_any_rate(claim):
    assert not estimated(claim).bounded


def test_a_pole_is_not_taken_for_the_edge():
    assert str(estimated("x/C <= 1 for 0 <= x <= 3").form) == "3"
