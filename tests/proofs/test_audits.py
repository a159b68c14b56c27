"""The two audits: what they find, and that their verdicts follow from the premises."""

import runpy
from pathlib import Path

import pytest
import sympy as sp

import boundkit
from boundkit import Ledger
from boundkit.sparsity.derivations import Premises

PROOFS = Path(__file__).parents[2] / "proofs"
R = sp.Rational


@pytest.fixture(scope="module")
def paper():
    return runpy.run_path(str(PROOFS / "sparsifiability.py"))


@pytest.fixture(scope="module")
def post():
    return runpy.run_path(str(PROOFS / "l1_zeros.py"))


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Shared, so that a step which a changed premise leaves alone is only replayed."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def report(paper, cache):
    return boundkit.check(paper["ledger"], timeout=60, cache=cache)


def named(report, label):
    return {finding.step.name for finding in report.steps if finding.label == label}


def test_the_paper_has_just_the_recorded_errata(report):
    assert report.status == 0
    assert named(report, "erratum") == {
        *("nine", "nine-omits-lambda", "sigma"),
        *("variance-as-printed", "evening-out", "last-group-heaviest"),
    }
    assert 0.05 < float(R(report["sigma"].result.witness["alpha"])) < 0.067
    assert "the only optimum" in report["linear-program"].step.text


def test_the_slips_leave_two_results_unproved_and_both_theorems_standing(report):
    assert named(report, "unproved") == {"lemma-4", "section-4.2"}
    assert {"theorem-1", "theorem-2", "lemma-4-degree-2"} <= named(report, "supported")


def test_the_table_tells_how_far_each_constant_could_move(report):
    (table,) = report.to_dict()["tables"]
    rows = {step: rest for _, step, *rest in table["rows"]}
    assert rows["four"] == ["4", "3.5825", "1.2563"]
    assert rows["nine"] == ["9", "10.106", "4.0349"]
    assert rows["sigma"] == ["0.2", "0.1789", "0.1947"]
    assert rows["forty-five"] == ["45", "44.4445", "6.14"]
    assert not any("unknown" in row for row in rows.values())


@pytest.mark.parametrize(
    ("change", "parts", "refuted", "undermined", "untouched"),
    [
        (
            {"feature_bound": R(2)},
            ["lemma_5", "theorem_1", "consequences"],
            {"one-draw", "eq-3", "eq-5", "existence", "retry", "nine-from-proof"},
            "theorem-1",
            "lemma-5",
        ),
        (
            {"head_terms": 1},
            ["lemma_5", "theorem_1"],
            {"integral", "eq-5", "five"},
            "lemma-3",
            "lemma-1",
        ),
        (
            {"least_bias": R(1, 30)},
            ["lemma_4"],
            {"degree-1", "degree-2"},
            "lemma-4-degree-1",
            "eq-8",
        ),
    ],
)
def test_a_changed_premise_changes_the_verdicts_that_depend_on_it(
    paper, cache, change, parts, refuted, undermined, untouched
):
    ledger = Ledger()
    for part in parts:
        paper[part](ledger, Premises(**change))
    report = boundkit.check(ledger, timeout=60, cache=cache)
    assert report.status == 1
    assert refuted <= named(report, "refuted")
    assert report[undermined].verdict == "unproved"
    assert report[untouched].verdict in ("proved", "supported")


def test_the_45_follows_from_the_base_and_the_range_of_b(paper):
    def forty_five(**change):
        ledger = Ledger()
        paper["theorem_2"](ledger, Premises(**change))
        (step,) = (step for step in ledger.steps if step.name == "forty-five")
        return boundkit.prove(step.claim, timeout=60).verdict

    assert forty_five(khintchine_base=R("0.178")) == "refuted"
    assert forty_five(least_norm=R(3, 2)) == "refuted"


def test_an_erratum_that_a_premise_mends_fails_the_run(paper, cache):
    ledger = Ledger()
    paper["lemma_4"](ledger, Premises(least_bias=R(1, 10)))
    report = boundkit.check(ledger, timeout=60, cache=cache)
    assert (report["sigma"].verdict, report.status) == ("proved", 1)


def test_the_post_needs_convexity_and_uniqueness(post):
    report = boundkit.check(post["ledger"], timeout=60)
    assert report.status == 0
    assert {"needs-convexity", "needs-uniqueness"} <= named(report, "erratum")
    assert {"soft-thresholding", "coordinate-test"} <= named(report, "supported")


def test_another_penalty_has_another_threshold(post):
    ledger = Ledger()
    post["thresholding"](ledger, 2 * sp.Abs(post["x"]))
    report = boundkit.check(ledger, timeout=60)
    assert named(report, "refuted") == {"threshold"}
    assert report["soft-thresholding"].verdict == "unproved"
