"""Each strategy earns its place: the claim that its docstring names is not proved without it."""

import inspect
import math
import re

import pytest

from boundkit.kernel.work import MS, work_done, work_limit
from boundkit.notation import parse
from boundkit.prover import schedule
from boundkit.prover.search import settle


def scheduled():
    """Every strategy that the schedule's source names."""
    names = re.findall(r"\b(\w+)\.(\w+)\b(?!\()", inspect.getsource(schedule))
    modules = {name: value for name, value in vars(schedule).items() if inspect.ismodule(value)}
    found = {f"{a}.{b}": getattr(modules[a], b, None) for a, b in names if a in modules}
    return {name: value for name, value in sorted(found.items()) if inspect.isfunction(value)}


MOST_WORK = 600 * MS  # so that the claims stay small
STRATEGIES = scheduled()


def test_the_strategies_are_found():
    assert {*schedule.TRANSCENDENTAL, *schedule.EQUATION} < set(STRATEGIES.values())


@pytest.mark.parametrize("name", STRATEGIES)
def test_without_the_strategy_twice_the_work_does_not_prove_its_claim(name):
    strategy = STRATEGIES[name]
    (text,) = re.findall(r"It\s+wins\s+`([^`]*)`", strategy.__doc__)
    claim = parse(" ".join(text.split()))
    with work_limit(math.inf):
        assert settle(claim, MOST_WORK, refute=False).theorem
        work = work_done()

    def others(goal):
        return [other for other in schedule.strategies(goal) if other is not strategy]

    assert settle(claim, 2 * work, refute=False, schedule=others).verdict == "unknown"
