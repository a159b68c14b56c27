import json
import pickle

import pytest

from boundkit import Result, parse, prove, worker
from boundkit.prover.outcome import Outcome


def unknown(**details):
    return Result(parse("0 < x < x + 1"), Outcome("unknown", **details), 1.0)


def test_only_a_decided_result_is_a_boolean():
    assert prove("1 < 2")
    assert not prove("1 > 2")
    assert not prove("1 < 2 for x < x")
    with pytest.raises(TypeError, match="unknown"):
        bool(unknown())


def test_a_refuted_chain_names_its_link_and_both_values():
    result = prove("1 < 2 < sqrt(2) < 5")
    assert "link 2 of 3 fails: 2 < sqrt(2)" in str(result)
    assert "the right side is 1.414" in str(result)
    assert result.to_dict()["link"] == "2 < sqrt(2)"


def test_undefined_names_the_point_and_the_subterm():
    assert "at x = 0: log(x) has no real value" in str(prove("log(x) < x for x >= 0"))


def test_a_proof_has_steps_a_point_and_what_it_trusts():
    result = prove("exp(x) < 3 for 0 <= x <= 1")
    assert result.proof
    assert "Arb" in result.trusted
    assert "trusts the kernel, Arb" in str(result)
    assert set(result.to_dict()["admissible"]) == {"x"}
    assert result.repairs() == []


def test_unknown_says_what_is_open_and_what_to_try():
    result = unknown(link=1, reason="why", least_slack=0.25, slack_at={"x": "2"}, advice="this")
    assert str(result).splitlines() == [
        "unknown: 0 < x < x + 1",
        "  link 2 of 2 is open: x < x + 1",
        "  why",
        "  least slack seen: 0.25 at x = 2",
        "  next: this",
    ]


def test_an_infinite_slack_is_still_json():
    text = json.dumps(unknown(least_slack=float("inf")).to_dict(), allow_nan=False)
    assert json.loads(text)["least_slack"] is None


def test_a_notebook_gets_mathml_and_escaped_text():
    page = unknown(reason="<script>")._repr_html_()
    assert "<math" in page
    assert "&lt;script&gt;" in page


def test_a_result_can_be_pickled():
    result = prove("x^2 > 0")
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_repairs_slack_and_plot_are_at_hand():
    refuted = prove("x^2 > 0 for -1 <= x <= 1")
    assert "x^2 >= 0 for -1 <= x <= 1" in [str(repair.claim) for repair in refuted.repairs()]
    assert refuted.plot().axes
    assert prove("x^2 <= 5 for 0 <= x <= 2").slack("5").exact == "4"


def test_a_proof_is_worded_once_and_only_when_asked_for(monkeypatch):
    calls, run = [], worker.run

    def spy(function, *args, timeout):
        calls.append(function.__name__)
        return run(function, *args, timeout=timeout)

    monkeypatch.setattr(worker, "run", spy)
    result = prove("exp(x) >= 1 + x")
    assert str(result) and calls == ["_decide"]
    assert "derivative" in result.proof and result.to_dict()["proof"]
    assert calls == ["_decide", "_narrate"]
