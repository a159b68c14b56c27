"""A report as SARIF 2.1.0, from which code hosts put findings on a pull request's lines."""

from __future__ import annotations

import json
import os
import urllib.parse
from pathlib import Path
from typing import Any

from boundkit import __version__
from boundkit.ledger.findings import (
    BAD_INPUT,
    SOME_FAILS,
    SOME_OPEN,
    Finding,
    Findings,
    Part,
)
from boundkit.ledger.reports import terminal, wording

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
UNWRAPPED = 100_000  # a width at which no line is broken


def sarif(report: Findings, fail_on: str = "open") -> str:
    """The failures and suspects, and the open steps too if those fail the build."""
    results, rules = [], {}
    for part in report.parts:
        dependants = part.dependants()
        for finding in part.findings:
            if level := _level(finding, fail_on):
                rule = _rule(finding)
                rules[rule["id"]] = rule
                text = _message(finding, part, dependants.get(finding.name, []))
                results.append(
                    {
                        "ruleId": rule["id"],
                        "level": level,
                        "message": {"text": text},
                        "locations": [_location(finding)],
                    }
                )
    driver = {"name": "boundkit", "version": __version__, "rules": list(rules.values())}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _level(finding: Finding, fail_on: str) -> str | None:
    if finding.status in (SOME_FAILS, BAD_INPUT):
        return "error"
    if finding.verdict == "suspect" or finding.step.withheld:
        return "warning"
    return "note" if finding.status == SOME_OPEN and fail_on == "open" else None


def _rule(finding: Finding) -> dict[str, Any]:
    if finding.step.erratum and finding.status == SOME_FAILS:
        name, meaning = "stale erratum", "is recorded as an erratum, but is not refuted"
    else:
        name, meaning = finding.verdict, wording.MEANINGS[finding.verdict]
    description = {"text": f"{name}: {meaning}"}
    return {
        "id": name.replace(" ", "-"),
        "shortDescription": description,
        "fullDescription": description,
        "help": description,
    }


def _message(finding: Finding, part: Part, dependants: list[str]) -> str:
    _, *lines = terminal.account(finding, part, dependants, UNWRAPPED)
    headline = wording.printable(f"{finding.verdict}: {finding.name}")
    text = "\n".join([headline, *(line.plain.removeprefix("    ") for line in lines)])
    # In a message, [a](b) is a link and {0} a placeholder.
    for plain, escaped in [("[", r"\["), ("]", r"\]"), ("{", "{{"), ("}", "}}")]:
        text = text.replace(plain, escaped)
    return text


def _location(finding: Finding) -> dict[str, Any]:
    step = finding.step
    region = {"startLine": step.line or 1}
    if step.column is not None:
        region["startColumn"] = step.column
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(step.file)}, "region": region}}


def _uri(file: str) -> str:
    """Relative to the git work tree that the command runs in, as a code host takes it to be."""
    here, path = Path.cwd(), Path(os.path.realpath(file))
    base = next((tree for tree in (here, *here.parents) if os.path.exists(tree / ".git")), here)
    if not path.is_relative_to(base):
        return path.as_uri()
    return urllib.parse.quote(os.fsencode(path.relative_to(base).as_posix()))
