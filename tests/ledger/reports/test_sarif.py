import json
import os
from pathlib import Path

import pytest

from boundkit import Finding, Report
from boundkit.ledger.findings import Part
from boundkit.ledger.reports.sarif import sarif
from boundkit.ledger.steps import LedgerStep


def finding(verdict, **details):
    place = {"name": "link", "kind": "argument", "file": "my paper/é.tex", "line": 3}
    return Finding(LedgerStep(**place | details), verdict)


REPORT = Report(
    (
        Part(
            "",
            "my paper/é.tex",
            (
                finding("proved"),
                finding("refuted", erratum=True),
                finding("not checked"),
                finding("refuted", column=12, text="on [0, 1](a) with {0}"),
                finding("proved", erratum=True),
                finding("suspect"),
                finding("needs assumptions"),
                finding("not checked", withheld=True, line=0),
                finding("error", line=0, file="/elsewhere/a.tex"),
            ),
            (),
        ),
    ),
    0.0,
)


def run_of(fail_on):
    (run,) = json.loads(sarif(REPORT, fail_on))["runs"]
    return run


@pytest.mark.parametrize("fail_on", ["refuted", "suspect", "open"])
def test_failures_and_suspects_are_results_and_open_steps_only_if_they_fail_the_build(fail_on):
    run = run_of(fail_on)
    assert [(result["ruleId"], result["level"]) for result in run["results"]] == [
        ("refuted", "error"),
        ("stale-erratum", "error"),
        ("suspect", "warning"),
        *([("needs-assumptions", "note")] if fail_on == "open" else []),
        ("not-checked", "warning"),
        ("error", "error"),
    ]
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert rules == {result["ruleId"] for result in run["results"]}


def test_a_place_is_a_uri_from_the_top_of_the_work_tree(write, monkeypatch):
    write(".git/HEAD", "")
    monkeypatch.chdir(write("papers/a.txt", "").parent)
    first, *_, last = (r["locations"][0]["physicalLocation"] for r in run_of("open")["results"])
    assert first == {
        "artifactLocation": {"uri": "papers/my%20paper/%C3%A9.tex"},
        "region": {"startLine": 3, "startColumn": 12},
    }
    assert last["artifactLocation"]["uri"].startswith("file:///")
    assert last["region"] == {"startLine": 1}


def test_a_papers_text_makes_no_link_and_no_placeholder():
    message = run_of("open")["results"][0]["message"]["text"]
    assert message == "refuted: link\non \\[0, 1\\](a) with {{0}}"


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="needs the schema: see .ci/run")
def test_the_file_meets_the_schema():
    import jsonschema

    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text("utf-8"))
    log = json.loads(sarif(REPORT))
    jsonschema.validate(log, schema)
    log["runs"][0]["results"][0]["level"] = "grave"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(log, schema)
