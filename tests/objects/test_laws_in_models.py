"""The laws and the finite models are independent accounts of one meaning, and must agree."""

from dataclasses import replace

import object_claims
import pytest

from boundkit.kernel.work import MS
from boundkit.objects.laws import LAWS
from boundkit.objects.nodes import node
from boundkit.prover.counter_models import refute


@pytest.mark.parametrize("name", sorted(LAWS))
def test_no_small_model_refutes_a_law(name):
    for example in LAWS[name].examples():
        assert refute(example, 25 * MS) is None


def test_no_generated_claim_is_both_proved_and_refuted():
    found = set(object_claims.verdicts(60, seed=1))
    assert all(verdict != "both" for _, verdict in found)
    assert {("edited", "refuted"), ("edited", "proved")} <= found


def test_a_false_law_would_be_caught(monkeypatch):
    def squares(x, y):  # it lacks the guard 0 <= x
        return [node("<=", x, y)], [node("<=", x**2, y**2)]

    monkeypatch.setattr(object_claims, "LAWS", {"bad": replace(LAWS["squares"], statement=squares)})
    assert ("law_instance", "both") in set(object_claims.verdicts(7, seed=1))
