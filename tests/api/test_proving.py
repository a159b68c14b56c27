import contextlib
import json
import sys
import types
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy

import boundkit
from boundkit import InputError, prove, worker
from boundkit.api import proving


@pytest.mark.parametrize(
    ("claim", "verdict", "witness"),
    [
        ("log(1+x) <= x for x > -1", "proved", None),
        ("x^2 > 0", "refuted", {"x": "0"}),
        ("3 < e", "refuted", {}),
        ("x/x = 1", "undefined", {"x": "0"}),
        ("x > 5 for x > 1, x < 0", "vacuous", None),
    ],
)
def test_each_verdict_has_a_certificate_that_survives_json(claim, verdict, witness):
    data = json.loads(json.dumps(prove(claim).to_dict(), allow_nan=False))
    assert (data["verdict"], data["witness"]) == (verdict, witness)
    again = boundkit.recheck(data["certificate"])
    assert (bool(again), again.verdict, str(again.claim)) == (True, verdict, data["claim"])


def test_sympy_assumptions_and_conditions_of_both_kinds_join_the_claim():
    x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True)
    result = prove(n * x >= x, [n > 0], "x < 7")
    assert result.verdict == "proved"
    assert str(result.claim) == "n*x >= x for x > 0, n > 0, x < 7, n integer"
    assert prove("x^3 > 0", x < 1).verdict == "proved"


@pytest.mark.parametrize("claim", ["", "x +", "foo(x, y) > 0", None, 3, True, b"x > 0"])
def test_what_is_not_a_claim_is_an_input_error(claim):
    with pytest.raises(InputError):
        prove(claim)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "10", None])
def test_a_bad_timeout_is_named(timeout):
    with pytest.raises(InputError, match="timeout must be"):
        prove("1 < 2", timeout=timeout)


def test_only_proved_lemmas_reach_the_search(monkeypatch):
    ready, given, search = prove("x^2 >= 0"), [], proving.search

    def spy(claim, timeout, lemmas, **options):
        given.append([str(lemma.claim) for lemma in lemmas])
        return search(claim, timeout, lemmas, **options)

    monkeypatch.setattr(proving, "search", spy)
    assert prove("y > 1", uses=[ready, "x > 1", "exp(x) > 0"]).verdict == "refuted"
    assert given[-1] == ["x^2 >= 0", "exp(x) > 0"]


@pytest.mark.parametrize("stop", [worker.TimedOut, worker.Stopped])
def test_a_worker_that_is_stopped_gives_unknown_with_the_reason(monkeypatch, stop):
    def stopped(*args, timeout):
        raise stop("the cause", timeout)

    false = prove("1 > 2")
    monkeypatch.setattr(worker, "run", stopped)
    result = prove("x^2 >= 0", uses=false)
    assert (result.verdict, result.certificate) == ("unknown", None)
    assert "the cause; the lemma 1 > 2 is refuted" in str(result)


def test_a_fault_in_the_search_gives_unknown(monkeypatch):
    broken = types.SimpleNamespace(decide=lambda *args, **options: 1 / 0)
    monkeypatch.setitem(sys.modules, "boundkit.api.decide", broken)
    monkeypatch.setattr(worker, "run", lambda function, *args, timeout: function(*args))
    assert "ZeroDivisionError" in prove("1 < 2").to_dict()["reason"]


@pytest.mark.parametrize(
    "claim",
    ["9^9^9^9 > 1", "(x+y+z+1)^4000 >= 0", "(" * 20000 + "1" + ")" * 20000 + " > 0"],
    ids=["tower", "power", "brackets"],
)
def test_a_true_monster_ends_and_is_not_refuted(claim):
    with contextlib.suppress(InputError):
        assert prove(claim, timeout=1).verdict in ("proved", "unknown")


def test_threads_get_right_results_at_different_precisions():
    claims = [f"exp(1e-{k}) {sign} 1 + 1e-{k}" for k in (1, 20, 60) for sign in "><"] * 3
    with ThreadPoolExecutor(3) as pool:
        verdicts = [result.verdict for result in pool.map(prove, claims)]
    assert verdicts == ["proved", "refuted"] * 9


def test_an_equation_that_holds_if_its_sum_reaches_further_is_not_refuted():
    with pytest.raises(InputError, match=r"it is true with brackets, \(2k - 1\)"):
        prove(r"\sum_{k=1}^{10} 2k - 1 = 100")
    assert prove(r"\sum_{k=1}^{10} 2k - 1 = 109").verdict == "proved"
    assert prove(r"\sum_{k=1}^{10} 2k - 1 = 108").verdict == "refuted"
    assert prove(r"\sum_{k=1}^{10} 2k - 1 <= 100").verdict == "refuted"
    with pytest.raises(InputError, match=r"it is true with brackets, \(a_i - 1\)"):
        prove(r"If $\sum_{i=1}^n a_i = n$, then $\sum_{i=1}^n a_i - 1 = 0$.")
