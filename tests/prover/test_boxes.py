"""The search forecasts the kernel's Taylor models, and leaves most boxes to the replay."""

import math
import random

import numpy as np
import pytest
from flint import arb, ctx

from boundkit.kernel.certificate import conditions_of
from boundkit.kernel.goals import Goal, Prop, defined, links
from boundkit.kernel.intervals import Interval
from boundkit.kernel.rules import taylor_models as exact
from boundkit.kernel.rules.model_arithmetic import NoModel
from boundkit.kernel.terms import num
from boundkit.kernel.work import MS, OutOfWork, work_done, work_limit
from boundkit.notation import parse
from boundkit.prover.boxes.forecasts import AS_IT_IS, HALVED, Forecasts
from boundkit.prover.boxes.outlook import outlook
from boundkit.prover.boxes.subdivision import CutTree

DEGREE, BITS = 3, 28
TERMS = [
    "x*y^3*z - 2*(x - z)^4 + pi",
    "(x + y)/sqrt(4*x*(1 + y*z))",
    "1/((x - 3)*(y - 4))^(3/2) + sqrt(x - y + 1)",
    "atan(x*y - z) + exp(-9*x*z) + sin(5*y)",
    "x^y - abs(y - z)*max(x, z)",
]
BY_RANGES = "binomial(x + 3, y)*z"
CUBE = " for 0 <= x <= 1, 0 <= y <= 1, 0 <= z <= 1"


def goal_of(text):
    claim = parse(text)
    (link,) = links(claim.relation)
    return Goal(conditions_of(claim), link)


def random_boxes(count):
    rng = random.Random(0)
    for _ in range(count):
        width = 2 ** rng.uniform(-4, 0.5)
        starts = {name: rng.uniform(0.1, 1.5) for name in "xyz"}
        yield {name: Interval(arb(lo), arb(lo + width)) for name, lo in starts.items()}


@pytest.fixture(autouse=True)
def _as_in_the_search():
    with ctx.workprec(exact.PRECISION), np.errstate(all="ignore"):
        yield


@pytest.mark.parametrize("text", [*TERMS, BY_RANGES])
def test_the_forecast_has_the_kernels_error(text):
    term, boxes = goal_of(text + " > 0").prop.term, list(random_boxes(12))
    forecast = Forecasts(boxes, "xyz", DEGREE, [BITS] * len(boxes))(term)
    for box, constant, error in zip(boxes, forecast.constant, forecast.error.T, strict=True):
        try:
            model = exact.TaylorModels(box, DEGREE, BITS)(term)
        except NoModel:
            assert math.isnan(error[AS_IT_IS])
            continue
        size = float(model.number(abs(model.constant) + model.reach))
        assert constant == pytest.approx(float(model.number(model.constant)), abs=1e-3 * size)
        expected = float(model.number(model.error))
        assert 0.999 * expected <= error[AS_IT_IS] <= 1.01 * expected + 1e-5 * size


def test_it_knows_the_error_with_each_side_halved():
    term = goal_of(TERMS[1] + " > 0").prop.term
    box = {name: Interval(arb(1), arb(2)) for name in "xyz"}
    boxes = [box, *(box | {name: Interval(arb(1.25), arb(1.75))} for name in "xyz")]
    error = Forecasts(boxes, "xyz", DEGREE, [BITS] * 4)(term).error
    assert error[HALVED, 0] == pytest.approx(error[AS_IT_IS, 1:])


@pytest.mark.parametrize("text", TERMS)
def test_the_kernel_closes_each_box_that_seems_sure(text):
    term, boxes = goal_of(text + " > 0").prop.term, list(random_boxes(16))
    models = Forecasts(boxes, "xyz", DEGREE, [BITS] * len(boxes))
    level = num(round(np.nanmedian(models(term).constant) * 100)) / 100
    props = (Prop(">", term - level), Prop("!=", term - level), defined(term))
    sure = [(p, boxes[place]) for p in props for place in np.flatnonzero(outlook(models, p).sure)]
    assert len(sure) > len(boxes) / 2
    assert all(exact.TaylorModels(box, DEGREE, BITS).show(prop) for prop, box in sure)


@pytest.mark.parametrize(
    "text",
    [
        "max(2*x*y - z + 0.1, z - sin(2*x*y)) > 0" + CUBE,
        "exp(x*y*z) < 1.15" + CUBE + ", x + y + z <= 1",
        "(x + 300)^2 - 600*x + (y - 1/3)^2 + z > 90000 - 1e-6" + CUBE,
        "1/(x - x*y + y*z + 0.1) > 0.9" + CUBE,
    ],
    ids=["either of two", "a coupling condition", "more bits", "no model at first"],
)
def test_the_kernel_accepts_the_subdivision(text):
    goal = goal_of(text)
    moves = CutTree(goal).finish()
    assert len(moves) > 1
    assert exact.taylor_models(goal, moves=moves) == [goal.to(defined(goal.prop.term))]


def test_it_stops_at_a_box_where_the_claim_fails():
    assert CutTree(goal_of("exp(x*y*z) < 2.7" + CUBE)).finish() is None


@pytest.mark.parametrize("condition", ["", ", y > z"])
def test_it_gives_up_soon_on_a_term_that_reaches_0(condition):
    goal = goal_of("(x - 3/8)^2*exp(y*z) + (y - z)^2 >= 0" + CUBE + condition)
    with work_limit(60 * MS):
        assert CutTree(goal).finish() is None


def test_it_is_charged_and_goes_on_where_it_stopped():
    goal = goal_of("1/(x - x*y + y*z + 0.1) > 0.9" + CUBE)
    with work_limit(math.inf):
        moves, work = CutTree(goal).finish(), work_done()
    assert work > 5 * MS
    search = CutTree(goal)
    with pytest.raises(OutOfWork), work_limit(0.6 * work):
        search.finish()
    with work_limit(0.8 * work):
        assert search.finish() == moves
