import io
import sys

import numpy as np
import pytest

from boundkit import InputError
from boundkit.notation import parse
from boundkit.sharp.plots import plot


def legends(figure):
    found = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    return [text.get_text() for legend in found for text in legend.get_texts()]


def test_one_variable_shows_both_sides_the_slack_and_the_witness():
    figure = plot(parse("x^2 <= x for 0 <= x <= 2"), {"x": "3/2"})
    sides, slack = figure.axes
    x, left = sides.lines[0].get_data()
    assert (x[0], x[-1]) == (0, 2)
    assert left == pytest.approx(x**2)
    assert slack.lines[1].get_ydata() == pytest.approx(x - x**2)
    assert legends(figure) == ["x^2", "x", "witness: x = 1.5"]
    assert slack.lines[-1].get_xydata().tolist() == [[1.5, -0.75]]


def test_without_a_witness_the_tight_point_is_marked():
    assert "least slack: x = 1" in legends(plot(parse("log(x) <= x - 1 for x > 0")))


def test_two_variables_give_a_map_that_leaves_out_excluded_points():
    figure = plot(parse("x*y <= 1/2 for 0 <= x <= y <= 1"), {"x": "1", "y": "1"})
    slack = figure.axes[0].collections[0].get_array()  # rows are values of y
    assert slack[-1, -1] == pytest.approx(-0.5)
    assert slack[-1, 0] == pytest.approx(0.5)
    assert slack[0, -1] is np.ma.masked
    assert legends(figure) == ["witness: x = 1, y = 1"]


@pytest.mark.parametrize(
    ("claim", "witness"),
    [
        ("log(x) <= x", {"x": "0"}),
        ("sqrt(-1 - x^2) >= 0", {"x": "0"}),
        ("sum(1/k, k, 1, n) <= 3 for n >= 1, n integer", {"n": "11"}),
        ("x^2 > 1e-30 for 0 < x < 1", {"x": "1e-16"}),
        ("log(x) <= 100 for x >= 1", {"x": "1e44"}),
        ("x^2 >= 0 for x = 3", None),
        ("x*y <= 1/2 for x^2 + y^2 = 1", None),
        ("x + y = y + x", None),
    ],
)
def test_awkward_claims_can_be_drawn(claim, witness):
    picture = io.BytesIO()
    plot(parse(claim), witness).savefig(picture, format="png", dpi=30)
    assert picture.getvalue().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("claim", "cause"),
    [("1 < 2", "has 0"), ("x + y <= z", "has 3"), ("x > 0 for x^2 < -1", "no admissible point")],
)
def test_what_cannot_be_drawn_is_refused(claim, cause):
    with pytest.raises(InputError, match=cause):
        plot(parse(claim))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(ImportError, match=r"\[plot\]"):
        plot(parse("x^2 >= 0"))
