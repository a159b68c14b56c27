"""The least slack of a claim."""

import pytest

from boundkit.kernel.work import SECOND
from boundkit.notation import parse
from boundkit.refute import least_slack


def test_the_least_slack_names_its_link_and_a_simple_point():
    slack, point, link = least_slack(parse("-1 < x*(1 - x) < 0.3 for 0 <= x <= 1"), SECOND)
    assert (slack, str(point["x"]), link) == (pytest.approx(0.05), "0.5", 1)


def test_a_tight_claim_has_no_slack():
    assert least_slack(parse("log(x) <= x - 1 for x > 0"), SECOND).slack == 0


def test_no_admissible_point_means_no_slack():
    assert least_slack(parse("x > 0 for 1 < x < 0"), SECOND) is None
