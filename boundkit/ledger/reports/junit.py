"""A report as JUnit XML. Only what was checked and holds counts as a passed test."""

from __future__ import annotations

from xml.etree import ElementTree

from boundkit.ledger.findings import BAD_INPUT, SOME_FAILS, Finding, Findings
from boundkit.ledger.reports import terminal, wording
from boundkit.ledger.reports.wording import printable

WIDTH = 1000  # of a line; whatever shows the file wraps it again
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def _element(finding: Finding) -> str | None:
    """The element that marks a test case, or None if it passes."""
    if finding.status == BAD_INPUT:
        return "error"
    if finding.status == SOME_FAILS or finding.verdict == "suspect":
        return "failure"
    return None if finding.label in ("proved", "tested", "erratum") else "skipped"


def _count(element: ElementTree.Element) -> None:
    for attribute, tag in {"tests": "testcase", **_COUNTS}.items():
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))


def junit(report: Findings) -> str:
    root = ElementTree.Element("testsuites", name="boundkit", time=f"{report.seconds:.3f}")
    for part in report.parts:
        name = printable(part.file or part.title)
        suite, dependants = ElementTree.SubElement(root, "testsuite", name=name), part.dependants()
        for finding in part.findings:
            step = finding.step
            case = ElementTree.SubElement(
                suite,
                "testcase",
                name=printable(step.name),
                classname=printable(f"{name}: {step.section}" if step.section else name),
                file=printable(step.file),
                line=str(step.line),
                time=f"{0 if finding.result is None else finding.result.seconds:.3f}",
            )
            if tag := _element(finding):
                message = printable(f"{finding.verdict}: {wording.subject(finding)}")
                lines = terminal.account(finding, part, dependants.get(step.name, ()), WIDTH)
                text = "\n".join(line.plain for line in lines)
                ElementTree.SubElement(case, tag, message=message).text = text
        _count(suite)
    _count(root)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
