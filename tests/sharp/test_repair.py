import json

import pytest

import boundkit
from boundkit.sharp import repairs

SIGMA = "sqrt(alpha*(1-alpha))/(1+sqrt(alpha*(1-alpha)))"


def changes(claim):
    found = repairs(claim)
    for repair in found:
        theorem = boundkit.recheck(repair.proof.certificate)
        assert (theorem.verdict, str(theorem.claim)) == ("proved", str(repair.claim))
    return [repair.change for repair in found]


def test_the_khintchine_step_gets_both_a_number_and_a_range():
    found = changes(f"{SIGMA} >= 0.2 for 0.05 < alpha < 0.5")
    assert {"0.2 becomes 0.178", "require alpha >= 0.067"} <= set(found)


@pytest.mark.parametrize(
    ("claim", "first"),
    [
        ("sqrt(2)*(sqrt(log(100)) + 5) <= 9", "9 becomes 10.2"),
        ("pi <= 3.14159", "3.14159 becomes 3.1416"),
        ("1 + x < exp(x)", "< becomes <="),
        ("0 <= x^2 < x^2 + x^4", "< becomes <= in link 2"),
        ("1/x >= 1 for 0 <= x <= 1", "require 0 < x"),
        ("log(x) <= x", "require x > 0"),
        ("a + b >= 2*sqrt(a*b)", "require a >= 0 and b >= 0"),
        ("n^2 >= 10*n for n >= 1, n integer", "require n >= 10"),
        ("exp(x) <= 1 + x", "<= becomes >="),
        ("sum(1/k, k, 0, 3) <= 2", "0 becomes 1"),
        ("pi <= e", "multiply e by 1.16"),
        ("product(1 - i/365, i, 1, 21) < 0.5", "21 becomes 22"),
    ],
)
def test_the_smallest_change_comes_first(claim, first):
    assert changes(claim)[0] == first


def test_a_new_bound_takes_the_place_of_the_old():
    (repair,) = (r for r in repairs("x^2 <= 2 for 0 <= x < 1.42") if r.kind == "range")
    assert str(repair.claim) == "x^2 <= 2 for 0 <= x <= 1.41"
    assert json.loads(json.dumps(repair.to_dict()))["proof"]["verdict"] == "proved"


def test_a_range_is_never_narrowed_to_a_point_or_to_nothing():
    assert not any("require" in change for change in changes("x^2 <= 0 for 0 <= x <= 1"))
    assert not any("require" in change for change in changes("x^2 + 1 <= x"))


@pytest.mark.parametrize("claim", ["x^2 >= 0", "x > 0 for x < x"])
def test_a_claim_with_no_counterexample_has_no_repair(claim):
    assert repairs(claim) == []
