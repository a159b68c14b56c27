import json
import random
import threading

import pytest

from boundkit import prove, recheck, worker


class Stranger:
    """Picklable here, and unknown to the worker."""


def nested(depth):
    data = []
    for _ in range(depth):
        data = [data]
    return data


def looped():
    data = {"format": 1}
    data["claim"] = data["steps"] = data
    return data


GARBAGE = [None, 3, "proved", [], {}, {"format": 99}, nested(100_000), looped()]
GARBAGE += [lambda: 0, threading.Lock(), Stranger(), {"format": float("nan")}]


@pytest.mark.parametrize("garbage", GARBAGE, ids=map(str, range(len(GARBAGE))))
def test_garbage_is_invalid(garbage):
    outcome = recheck(garbage)
    assert (bool(outcome), outcome.status, outcome.claim) == (False, "invalid", None)
    assert outcome.reason


def test_a_refutation_is_reported_as_one():
    outcome = recheck(prove("x^2 > 0").certificate)
    assert str(outcome).splitlines()[:3] == [
        "valid: it shows that this claim is refuted",
        "  x^2 > 0",
        "  at x = 0",
    ]
    assert json.loads(json.dumps(outcome.to_dict()))["claim"] == "x^2 > 0"
    assert "<math" in outcome._repr_html_()


def test_running_out_of_time_is_not_being_invalid(monkeypatch):
    def stopped(*args, timeout):
        raise worker.TimedOut("too slow")

    monkeypatch.setattr(worker, "run", stopped)
    outcome = recheck({})
    assert (bool(outcome), outcome.status) == (False, "out of time")


def test_a_certificate_with_a_character_changed_establishes_nothing_false():
    text, rng, statuses = json.dumps(prove("x^2 + 3 > 2*x").certificate), random.Random(0), set()
    for _ in range(400):
        at = rng.randrange(len(text))
        try:
            damaged = json.loads(text[:at] + rng.choice('0129-x<>"[]') + text[at + 1 :])
        except ValueError:
            continue
        outcome = recheck(damaged, timeout=5)
        statuses.add(outcome.status)
        if outcome:
            assert prove(outcome.claim).verdict == outcome.verdict
    assert "invalid" in statuses
