"""Conditions that a claim does not need cost a little each, and those that it needs are found."""

import math

import pytest

from boundkit.kernel.work import MS, SECOND, work_done, work_limit
from boundkit.notation import parse
from boundkit.prover.search import settle

COUNT, WORK_EACH = 15, 5 * MS
CLAIMS = {
    "sqrt(log(2/d)) <= sqrt(log(1/d)) + sqrt(log(2)) for 0 < d < 1": "proved",
    "exp(-n*d^2) <= 1/2 for 0 < d < 1, n >= t/d^2, t >= 1": "proved",
    "log(1/d) <= 20/d^(1/100) for 0 < d < 1": "refuted",
    "log(3*d - 1) <= 1 for 0 < d < 1": "undefined",
}
NEEDLESS = [
    "m{i} >= log({i}/d)/eps{i}^2, 0 < eps{i} < 1",
    "m{i} >= log({i}/d)/eps^2, 0 < eps < 1, m{i} integer",
    "d < a{i} < 1 + 1/{i}",
    "exp(-{i}*d) <= 1 - d/{i}",
]


def settled(claim, needless="", count=0):
    text = ", ".join([claim, *(needless.format(i=i + 2) for i in range(count))])
    with work_limit(math.inf):
        return settle(parse(text), 2 * SECOND), work_done()


@pytest.mark.parametrize("needless", NEEDLESS)
@pytest.mark.parametrize("claim", CLAIMS)
def test_needless_conditions_cost_a_little_each(claim, needless):
    (alone, work), (among, more) = settled(claim), settled(claim, needless, COUNT)
    assert alone.verdict == among.verdict == CLAIMS[claim]
    assert more < work + COUNT * WORK_EACH


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("exp(d) < 2 for 0 < d < a, a < b, b < c, c < 1/2", "proved"),
        ("exp(d) < 2 for 0 < d < a, a < b, b < c, c < 1", "refuted"),
        ("d < 1 for 0 < d < 1, a > 1, a*d < b, b < d", "vacuous"),
        ("d <= 1/2 for 0 < d < 1, k*d = 1, k integer", "proved"),
        ("d > 0 for a >= log(d)", "proved"),
        ("n >= 1 for n > 0, n integer, 0 < d < 1", "proved"),
    ],
)
def test_a_condition_on_other_variables_is_used_if_it_matters(claim, verdict):
    assert settled(claim, NEEDLESS[0], 4)[0].verdict == verdict


def test_the_one_formula_that_matters_is_found_among_many():
    answer, _ = settled("d < 1/2 for 0 < d < 1, exp(2*d) < e", NEEDLESS[-1], COUNT)
    assert answer.verdict == "proved"
