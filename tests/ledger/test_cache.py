import json

import pytest

from boundkit import Ledger, Result, check, parse, prove, worker
from boundkit.api import proving
from boundkit.ledger.cache import Cache
from boundkit.prover.outcome import Outcome


def ledger_of(*claims):
    ledger = Ledger()
    for claim in claims:
        ledger.claim(claim, claim)
    return ledger


def test_unchanged_steps_are_replayed_with_no_search(tmp_path, monkeypatch):
    ledger = ledger_of("exp(x) >= 1 + x", "x^2 > 0", "1/x != 0", "x <~ 1 + x^2")
    first = check(ledger, cache=tmp_path)
    monkeypatch.delattr(proving, "search")
    second = check(ledger, cache=tmp_path)
    assert [step.cached for step in first.steps + second.steps] == [False] * 4 + [True] * 4
    for old, new in zip(first.to_dict()["steps"], second.to_dict()["steps"], strict=True):
        keys = ("claim", "verdict", "witness", "values", "subterm", "certificate", "constant")
        assert [old.get(key) for key in keys] == [new.get(key) for key in keys]


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: "",
        lambda entry: "[]",
        lambda entry: "[" * 100_000,
        lambda entry: json.dumps(entry)[:-20],
        lambda entry: json.dumps({**entry, "certificate": {"format": 0}}),
        lambda entry: json.dumps({**entry, "certificate": prove("x^2 >= 0").certificate}),
    ],
)
def test_a_damaged_or_borrowed_entry_is_searched_afresh(tmp_path, damage):
    ledger = ledger_of("x^2 > 0")
    check(ledger, cache=tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_text(damage(json.loads(file.read_text())))
    runs = [check(ledger, cache=tmp_path).steps[0] for _ in range(2)]
    assert [(run.verdict, run.cached) for run in runs] == [("refuted", False), ("refuted", True)]


def test_unknown_is_searched_again_only_with_more_time_or_other_lemmas(tmp_path, monkeypatch):
    claim, lemma, cache = parse("x^2 >= 0"), prove("1 < 2"), Cache(tmp_path)
    outcome = Outcome("unknown", reason="open", least_slack=0.5, slack_at={"x": "1"})
    monkeypatch.setattr(proving, "search", lambda *args: Result(claim, outcome, 1))
    searches = []
    for timeout, lemmas in [(2, []), (2, []), (1, []), (3, []), (3, [lemma])]:
        assert cache.decide(claim, timeout, lemmas).outcome.least_slack == 0.5
        searches.append(cache.searches)
    assert searches == [1, 1, 1, 2, 3]


def test_a_search_that_was_killed_is_not_remembered(tmp_path, monkeypatch):
    def die(*args):
        raise worker.Stopped("killed")

    monkeypatch.setattr(proving, "search", die)
    assert Cache(tmp_path).decide(parse("1 < 2"), 1).verdict == "unknown"
    assert list(tmp_path.iterdir()) == []


def test_a_cache_that_cannot_be_written_costs_a_warning_and_no_verdict(write):
    report = check(ledger_of("1 < 2"), cache=write("file", "") / "cache")
    assert report.status == 0
    assert "warning: the cache" in str(report)
