"""Minima, and the least slack of a claim."""

import pytest

from boundkit.notation import parse, parse_term
from boundkit.refute import least_slack, minimise, value_at


@pytest.mark.parametrize(
    ("text", "infimum"),
    [
        ("x*log(x) >= 0 for x > 0", "-1/e"),
        ("(exp(x) - 1)/x >= 0 for x > 0", "1"),
        ("-(1 + 1/x)^x >= 0 for x >= 1", "-e"),
        ("x + 2*y >= 0 for x^2 + y^2 <= 1", "-sqrt(5)"),
        ("(n - 7.4)^2 >= 0 for n integer", "0.16"),
        ("max(x, 1/x^2 - 1, 2 - 3*x) + (y - x)^2 >= 0 for x >= 1", "1"),
    ],
)
def test_minima_are_reached_or_approached(text, infimum, deadline):
    claim = parse(text)
    found = minimise(claim.relation.terms[0], claim.conditions, claim.integers, deadline)
    gap = claim.relation.substitute(found.point).terms[0] - parse_term(infimum)
    assert abs(value_at(gap, {})) < 1e-25
    assert abs(found.value - value_at(parse_term(infimum), {})) < 1e-15


def test_the_least_slack_names_its_link_and_a_simple_point(deadline):
    slack, point, link = least_slack(parse("-1 < x*(1 - x) < 0.3 for 0 <= x <= 1"), deadline)
    assert (slack, str(point["x"]), link) == (pytest.approx(0.05), "0.5", 1)


def test_a_tight_claim_has_no_slack(deadline):
    assert least_slack(parse("log(x) <= x - 1 for x > 0"), deadline).slack == 0


def test_no_admissible_point_means_no_slack(deadline):
    assert least_slack(parse("x > 0 for 1 < x < 0"), deadline) is None
