import json
import multiprocessing
import types
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from boundkit import Finding, InputError, Ledger, Report, check, recheck, worker
from boundkit.api import proving
from boundkit.ledger.findings import Part
from boundkit.ledger.steps import LedgerStep


def verdicts(report):
    return {step.name: step.verdict for step in report.steps}


def paper(constant):
    ledger = Ledger()
    ledger.theorem("main", "The result.", uses=["lemma", "book"])
    ledger.argue("lemma", "By the bound.", uses="bound")
    ledger.claim("bound", f"x^2 + {constant} >= 2*x", uses="square")
    ledger.claim("square", "x^2 >= 0")
    ledger.cite("book", "A book.")
    return ledger


def test_a_theorem_is_reported_with_all_that_it_rests_on():
    report = check(paper(1))
    assert list(verdicts(report).values()) == ["supported", "argued", "proved", "proved", "cited"]
    assert report["main"].basis == (
        "its 2 algebraic steps are proved; it cites book; it argues lemma in words"
    )
    assert (report.status, bool(report)) == (0, True)


def test_a_refuted_step_marks_everything_above_it():
    report = check(paper(0.9))
    assert list(verdicts(report).values()) == ["unproved", "unproved", "refuted", "proved", "cited"]
    assert [step.undermined_by for step in report.steps] == [("bound",), ("bound",), (), (), ()]
    assert report["main"].basis.startswith("1 of its 2 algebraic steps is proved")
    assert "resting on it: main, lemma" in str(report)
    assert (report.status, bool(report)) == (1, False)


def test_an_unknown_step_leaves_the_run_open(monkeypatch):
    def die(*args, timeout):
        raise worker.Stopped("the worker process died")

    monkeypatch.setattr(worker, "run", die)
    report = check(paper(1))
    assert (report.status, report["main"].verdict) == (3, "unproved")
    with pytest.raises(TypeError, match="unknown"):
        bool(report)


def test_proved_claims_that_a_step_uses_are_its_lemmas(monkeypatch):
    given, search = {}, proving.search

    def spy(claim, timeout, lemmas, **options):
        given[str(claim)] = [str(lemma.claim) for lemma in lemmas]
        return search(claim, timeout, lemmas, **options)

    monkeypatch.setattr(proving, "search", spy)
    ledger = paper(0.9)
    ledger.claim("top", "1 < 2", uses=["bound", "square", "book"])
    assert check(ledger, jobs=2)["top"].undermined_by == ("bound",)
    assert given["1 < 2"] == ["x^2 >= 0"]


@pytest.mark.parametrize(
    ("claim", "repair", "status"),
    [
        ("e > 3", "e > 2", 0),
        ("log(0) < 1", "e > 2", 0),
        ("e > 2", "e > 2", 1),
        ("e > 3 for x < x", "e > 2", 1),
        ("e > 3", "e > 2.8", 1),
    ],
)
def test_an_erratum_must_fail_and_its_repair_must_hold(claim, repair, status):
    ledger = Ledger()
    ledger.erratum("slip", claim, repairs="mended")
    ledger.claim("mended", repair)
    ledger.theorem("main", "It follows.", uses="slip")
    report = check(ledger)
    assert report.status == status
    assert report["main"].verdict == ("supported" if claim == "e > 2" else "unproved")


def test_faults_in_the_dependencies_are_errors_and_hide_nothing():
    ledger = Ledger()
    ledger.claim("good", "1 < 2")
    ledger.claim("good", "1 < 3")
    ledger.claim("typo", "1 < 2", uses="god")
    ledger.erratum("slip", "1 > 2", repairs="nowhere")
    for name, used in ("ab", "bc", "ca", "dd"):
        ledger.claim(name, "1 < 2", uses=used)
    ledger.theorem("main", "It follows.", uses=["a", "good"])
    report = check(ledger)
    assert [step.verdict for step in report.steps] == ["proved", *["error"] * 7, "unproved"]
    assert "the name good is taken" in report.steps[1].detail
    assert report["typo"].detail == "no step is named god; did you mean good?"
    assert "a uses b" in report["a"].detail
    assert report["d"].detail == "a dependency cycle: d uses d"
    assert report.status == 2


@pytest.mark.parametrize(
    ("outcome", "verdict", "status"),
    [
        ("supported", "tested", 0),
        ("violated", "test failed", 1),
        ("inconclusive", "unknown", 3),
        ("proved", "error", 2),
    ],
)
def test_a_simulation_runs_at_the_check_and_is_never_proved(outcome, verdict, status):
    ledger, calls = Ledger(), []
    ledger.test("coin", lambda: calls.append(1) or types.SimpleNamespace(outcome=outcome))
    ledger.theorem("main", "It follows.", uses="coin")
    assert calls == []
    report = check(ledger)
    assert (report["coin"].verdict, report.status, calls) == (verdict, status, [1])
    assert report["main"].basis == "it has no algebraic step; it tests coin by simulation"


def test_tables_are_filled_and_a_function_that_raises_is_an_error():
    ledger = Ledger()
    ledger.test("broken", lambda: 1 / 0)
    ledger.table("Slack", ["constant", "best"], lambda: [(45, "400/9")])
    ledger.table("Ragged", ["one"], [(1, 2)])
    report = check(ledger)
    assert report.to_dict()["tables"][0]["rows"] == [["45", "400/9"]]
    assert "constant  best\n45        400/9" in str(report)
    assert verdicts(report) == {"broken": "error", "Ragged": "error"}


def test_repairs_come_on_request():
    ledger = Ledger()
    ledger.claim("strict", "x^2 > 0")
    assert check(ledger)["strict"].repairs == ()
    step = json.loads(json.dumps(check(ledger, repair=True).to_dict()))["steps"][0]
    assert "x^2 >= 0" in [repair["claim"] for repair in step["repairs"]]


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("1 <~ x for x >= 0", "refuted"),
        ("x <~ 1 for x > 1, x < 0", "vacuous"),
        ("log(x) <~ x for x >= 0", "undefined"),
    ],
)
def test_a_bound_that_holds_with_no_constant_fails_with_certificates(claim, verdict):
    ledger = Ledger()
    ledger.claim("false", claim)
    step = check(ledger)["false"].to_dict()
    assert step["verdict"] == recheck(step["certificate"]).verdict == verdict
    assert all(recheck(lemma["certificate"]) for lemma in step.get("lemmas", []))
    assert ("lemmas" in step) == (verdict == "refuted")


@pytest.mark.parametrize(
    ("verdicts", "statuses"),
    [
        (["proved", "not checked"], [0, 0, 0]),
        (["proved", "unknown", "needs assumptions"], [0, 0, 3]),
        (["unknown", "suspect"], [0, 3, 3]),
        (["suspect", "refuted"], [1, 1, 1]),
        (["error", "refuted"], [2, 2, 2]),
        (["not checked"], [3, 3, 3]),
    ],
)
def test_fail_on_chooses_the_mildest_finding_that_fails(verdicts, statuses):
    step = LedgerStep(name="link", kind="claim", file="a.tex", line=2, column=7)
    findings = tuple(Finding(step, verdict) for verdict in verdicts)
    report = Report((Part("", "a.tex", findings, ()),), 0.0)
    assert [report.exit_status(level) for level in ("refuted", "suspect", "open")] == statuses
    assert (report.status, report.to_dict()["steps"][0]["column"]) == (statuses[-1], 7)
    assert ("== Suspects" in str(report)) == ("suspect" in verdicts)
    with pytest.raises(InputError, match="fail_on"):
        report.exit_status("unknown")


def test_a_long_chain_of_steps_needs_no_recursion():
    ledger = Ledger()
    ledger.claim("0", "1 > 2")
    for i in range(1, 3000):
        ledger.argue(str(i), "By the last step.", uses=str(i - 1))
    assert check(ledger)["2999"].undermined_by == ("0",)


def test_a_pool_of_processes_serves_as_the_executor():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert verdicts(check(paper(0.9), executor=pool)) == verdicts(check(paper(0.9)))


def test_dask_serves_as_the_executor():
    distributed = pytest.importorskip("distributed")
    with distributed.Client(processes=False, n_workers=1, dashboard_address=None) as client:
        assert check(paper(1), executor=client.get_executor()).status == 0
        assert check(paper(0.9), executor=client).status == 1


def test_an_executor_that_loses_a_task_gives_unknown():
    class Lossy(ThreadPoolExecutor):
        def submit(self, *args):
            return super().submit(lambda: 1 / 0)

    with Lossy() as pool:
        report = check(paper(1), executor=pool)
    assert (report.status, report["bound"].verdict) == (3, "unknown")


@pytest.mark.parametrize(
    "options", [{"jobs": 0}, {"jobs": 1.5}, {"timeout": 0}, {"cache": __file__}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        check(paper(1), **options)


def test_nothing_to_check_is_not_a_pass():
    with pytest.raises(InputError, match="nothing to check"):
        check(Ledger())
