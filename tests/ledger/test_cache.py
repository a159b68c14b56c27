import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from boundkit import Ledger, Result, check, parse, prove, worker
from boundkit.api import proving
from boundkit.ledger import store
from boundkit.ledger.cache import Cache, StoredAnswer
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


@pytest.fixture
def undecided(monkeypatch):
    """Every search spends its budget, and decides nothing."""
    outcome = Outcome("unknown", reason="open", least_slack=0.5, slack_at={"x": "1"})
    monkeypatch.setattr(proving, "attempt", lambda claim, *rest: Result(claim, outcome, 1))


def test_unknown_is_remembered_for_the_same_budget_and_lemmas(tmp_path, undecided):
    claim, cache = parse("x^2 >= 0"), Cache(tmp_path)
    lemma, searches = Result(parse("1 < 2"), Outcome("proved"), 0), []
    for timeout, lemmas in [(2, []), (2.0, []), (3, []), (3, [lemma]), (3, [lemma])]:
        assert cache.decide(claim, timeout, lemmas).outcome.least_slack == 0.5
        searches.append(cache.searches)
    assert searches == [1, 1, 2, 3, 3]


@pytest.mark.parametrize("change", ["user", "version", "entry"])
def test_an_unknown_from_anyone_else_hides_no_refutation(tmp_path, monkeypatch, change):
    claim, folder = parse("e > 3"), tmp_path / "shared"
    Cache(folder).keep(
        str(claim), 10, StoredAnswer((), {"verdict": "unknown", "reason": "planted"})
    )
    assert Cache(folder).decide(claim, 10).verdict == "unknown"
    if change == "user":
        monkeypatch.setenv(store.VARIABLE, str(tmp_path / "another"))
    elif change == "version":
        monkeypatch.setattr(store, "_version", lambda: b"later")
    else:
        (file,) = folder.iterdir()
        file.write_text(file.read_text().replace("planted", "edited"))
    assert Cache(folder).decide(claim, 10).verdict == "refuted"


def test_a_constant_from_anyone_else_proves_nothing(tmp_path, monkeypatch):
    ledger = Ledger()
    ledger.claim("s", "x <= N for 0 <= x <= 1/2, N < 2, N integer", find="N")
    half = StoredAnswer([prove("x <= 0.5 for 0 <= x <= 1/2, 0.5 < 2")], {"value": "0.5"})
    Cache(tmp_path).keep(f"find N: {ledger.steps[0].claim}", 10, half)
    assert check(ledger, cache=tmp_path)["s"].constant == "0.5"
    monkeypatch.setenv(store.VARIABLE, str(tmp_path / "another"))
    assert check(ledger, cache=tmp_path)["s"].constant == "1"


def test_a_certificate_serves_whoever_wrote_it(tmp_path, monkeypatch):
    check(ledger_of("e > 3"), cache=tmp_path)
    monkeypatch.setenv(store.VARIABLE, str(tmp_path / "another"))
    assert check(ledger_of("e > 3"), cache=tmp_path).steps[0].cached


def test_even_a_sealed_answer_is_replayed(tmp_path):
    proved = prove("exp(x) >= 1 + x")
    broken = replace(proved.outcome, certificate={**proved.certificate, "steps": []})
    cache = Cache(tmp_path)
    cache.keep("sound", 10, StoredAnswer([proved], {"uses": ["a"]}))
    cache.keep("unsound", 10, StoredAnswer([proved, replace(proved, outcome=broken)], {}))
    (result,), notes = cache.recall("sound", 10)
    assert (result.claim, result.verdict, notes) == (proved.claim, "proved", {"uses": ["a"]})
    assert cache.recall("unsound", 10) is None


def test_a_stalled_search_is_not_remembered(tmp_path, monkeypatch):
    def stall(*args, timeout):
        raise worker.TimedOut("stopped at the time limit", timeout)

    with monkeypatch.context() as patch:
        patch.setattr(worker, "run", stall)
        assert check(ledger_of("1 < 2"), cache=tmp_path).steps[0].interrupted
    assert check(ledger_of("1 < 2"), cache=tmp_path).status == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links and POSIX modes")
def test_the_users_folder_is_private_and_a_link_in_it_is_not_written_through(write, user_cache):
    check(ledger_of("1 < 2"), cache=True)
    assert user_cache.stat().st_mode & 0o077 == 0
    (entry,) = user_cache.glob("*.json")
    entry.unlink()
    entry.symlink_to(write("thesis.tex", "mine").absolute())
    check(ledger_of("1 < 2"), cache=True)
    assert Path("thesis.tex").read_text() == "mine"


def test_the_users_folder_loses_the_entries_unused_the_longest(user_cache, monkeypatch):
    monkeypatch.setattr(store, "MAX_BYTES", 2 * store.BLOCK_BYTES)
    check(ledger_of("1 < 2", "1 < 3"), cache=True)
    (user_cache / "notes.json").write_text("not an entry")
    for file in user_cache.iterdir():
        os.utime(file, (0, 0))
    check(ledger_of("1 < 2", "1 < 4"), cache=True)
    kept = [bool(store.read(user_cache, claim)) for claim in ("1 < 2", "1 < 3", "1 < 4")]
    assert kept == [True, False, True]
    assert (user_cache / "notes.json").exists()


def test_a_search_that_was_killed_is_not_remembered(tmp_path, monkeypatch):
    def die(*args, **options):
        raise worker.Stopped("killed")

    monkeypatch.setattr(proving, "search", die)
    assert Cache(tmp_path).decide(parse("1 < 2"), 1).verdict == "unknown"
    assert list(tmp_path.iterdir()) == []


def test_a_cache_that_cannot_be_written_costs_a_warning_and_no_verdict(write):
    report = check(ledger_of("1 < 2"), cache=write("file", "") / "cache")
    assert report.status == 0
    assert "warning: the cache" in str(report)
