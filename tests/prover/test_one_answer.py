"""A claim has one certificate and one cost, whatever the clock, the hash seed and the order."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import boundkit
from boundkit import worker
from boundkit.api.decide import decide
from boundkit.kernel.work import (
    MS,
    OutOfWork,
    budget,
    metered_cache,
    spend,
    work_done,
    work_left,
    work_limit,
)
from boundkit.prover.search import settle

CLAIMS = [
    "a*log(a/b) >= a - b for a > 0, b > 0",
    "x*log(x/y) >= x - y + 1e-9 for x > 0, y > 0",
    "tan(x) >= x + x^3/3 for 0 <= x < pi/2",
    "abs(log(1 + x)) <= abs(x)/min(1, 1 + x) for x > -1",
    "a^3 + b^3 + c^3 >= 3*a*b*c for a >= 0, b >= 0, c >= 0",
    "sum(1/sqrt(t), t, 1, T) <= 2*sqrt(T) - 1 for T >= 1, T integer",
    "integral(exp(-t^2), t, 0, 1) < 0.7468",
    "1/(x^2 - 3)^2 > 0 for 1 <= x <= 2",
    "x > 5 for exp(x) < x",
    "x^y + y^x > 1 for x > 0, y > 0",  # the budget runs out
]
PROGRAM = """
import json, sys, time
speed, claims = json.loads(sys.argv[1])
for name in ("time", "monotonic", "perf_counter", "process_time", "thread_time"):
    setattr(time, name, lambda clock=getattr(time, name): speed * clock())
from boundkit.api.decide import decide
from boundkit.notation import parse
print(json.dumps({claim: vars(decide(parse(claim), 1)) for claim in claims}))
"""


def outcomes(claims, *, seed, speed):
    command = [sys.executable, "-c", PROGRAM, json.dumps([speed, claims])]
    environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
    return json.loads(subprocess.check_output(command, env=environment))


def test_the_clock_the_hash_seed_and_the_order_of_claims_change_nothing():
    first = outcomes(CLAIMS, seed=1, speed=1)
    assert first == outcomes(CLAIMS[::-1], seed=2, speed=1000)
    verdicts = {outcome["verdict"] for outcome in first.values()}
    assert verdicts == {"proved", "refuted", "undefined", "vacuous", "unknown"}


@pytest.mark.parametrize("part", ["kernel", "objects", "numeric", "refute", "prover", "explain"])
def test_no_search_can_read_a_clock(part):
    for path in (Path(boundkit.__file__).parent / part).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [getattr(node, "module", None) or alias.name for alias in node.names]
                assert {"time", "datetime", "signal"}.isdisjoint(modules), path


def test_running_out_of_budget_is_no_interruption():
    outcome = decide(boundkit.parse(CLAIMS[-1]), 0.2)
    assert (outcome.verdict, outcome.interrupted) == ("unknown", False)
    assert budget(0.2) <= outcome.work < 2 * budget(0.2)


def test_a_kill_by_the_clock_is_an_interruption(monkeypatch):
    def killed(*args, timeout):
        raise worker.TimedOut("stopped at the time limit", timeout)

    monkeypatch.setattr(worker, "run", killed)
    fields = boundkit.prove("1 < 2").to_dict()
    assert (fields["verdict"], fields["interrupted"]) == ("unknown", True)


def test_an_inner_limit_stops_sooner_and_is_charged_to_the_outer():
    with work_limit(100):
        with pytest.raises(OutOfWork), work_limit(10):
            spend(11)
        assert work_left() == 89
        with pytest.raises(OutOfWork), work_limit(1000):
            spend(90)


def test_a_metered_cache_lasts_for_one_count():
    costly = metered_cache(maxsize=1)(lambda: spend(7))
    for _ in range(2):
        with work_limit(100):
            costly()
            with work_limit(50):
                costly()
            assert work_done() == 7


def test_a_small_question_can_leave_out_either_half_of_the_search():
    true, false = map(boundkit.parse, ["x^2 + 1 >= 2*x", "x^2 >= 2*x"])
    assert settle(true, 50 * MS, refute=False).verdict == "proved"
    assert settle(false, 50 * MS, refute=False).verdict == "unknown"
    assert settle(false, 50 * MS, prove=False).verdict == "refuted"
    assert settle(true, 50 * MS, prove=False).exhausted
