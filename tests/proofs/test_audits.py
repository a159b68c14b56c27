"""The two audits: what they find, and that their verdicts follow from the premises."""

import pytest
import sympy as sp

import boundkit
from boundkit import Ledger
from boundkit.sparsity.derivations import Premises

R = sp.Rational


@pytest.fixture(scope="module")
def report(paper):
    return boundkit.check(paper["ledger"], timeout=60, cache=False)


def named(report, label):
    return {finding.step.name for finding in report.steps if finding.label == label}


def test_the_paper_has_just_the_recorded_errata(report):
    assert report.status == 0
    assert named(report, "erratum") == {
        *("nine", "nine-omits-lambda", "sigma", "difference-as-announced"),
        *("variance-as-printed", "evening-out", "last-group-heaviest"),
    }
    assert 0.05 < float(R(report["sigma"].result.witness["alpha"])) < 0.067


def test_only_the_example_as_stated_is_left_unproved(report):
    assert named(report, "unproved") == {"section-4.2"}
    assert {"theorem-1", "theorem-2", "lemma-4", "lars-remark"} <= named(report, "supported")


def test_theorem_2_does_not_rest_on_the_unreviewed_proof(report):
    assert "tensorisation" in report["lemma-4"].basis
    assert "tensorisation" not in report["theorem-2"].basis


def test_theorem_1_rests_on_two_formal_citations_and_on_no_words(report):
    assert report["theorem-1"].basis.endswith("are proved; it cites mcdiarmid and hoeffding")
    assert named(report, "argued") == {
        "affine-moments",
        "latent-signs",
        "one-bit",
        "noise-polynomial",
    }


def test_the_table_tells_how_far_each_constant_could_move(report):
    (table,) = report.to_dict()["tables"]
    rows = {step: rest for _, step, *rest in table["rows"]}
    assert rows["four"] == ["4", "3.5825", "1.2563"]
    assert rows["nine"] == ["9", "10.106", "4.0349"]
    assert rows["sigma"] == ["0.2", "0.1789", "0.2"]
    assert rows["forty-five"] == ["45", "44.4445", "6.14"]
    assert not any("unknown" in row for row in rows.values())


def test_an_erratum_that_a_premise_mends_fails_the_run(paper):
    parts = {part.__name__: part for part in paper["PARTS"]}
    ledger = Ledger()
    parts["the_papers_proof"](ledger, Premises(least_bias=R(1, 10)))
    ledger.cite("lemma-4", "the repair that is left out here")
    report = boundkit.check(ledger, timeout=60, cache=False)
    assert (report["sigma"].verdict, report.status) == ("proved", 1)


def test_the_post_needs_convexity_and_uniqueness(post):
    report = boundkit.check(post["ledger"], timeout=60)
    assert report.status == 0
    assert {"needs-convexity", "needs-uniqueness"} <= named(report, "erratum")
    assert {"soft-thresholding", "coordinate-test"} <= named(report, "supported")
    assert not named(report, "argued")


def test_another_penalty_has_another_threshold(post):
    ledger = Ledger()
    post["thresholding"](ledger, 2 * sp.Abs(post["x"]))
    report = boundkit.check(ledger, timeout=60)
    assert named(report, "refuted") == {"threshold"}
    assert report["soft-thresholding"].verdict == "unproved"
