import re
from xml.etree import ElementTree

import pytest

from boundkit import Ledger, check
from boundkit.ledger.reports.junit import junit
from boundkit.ledger.reports.page import page

HOSTILE = '<img src=x onerror="alert(1)">[bold]&\x1b[2J'
MEASURE = """
const [above, below] = all("mfrac > *").map(e => e.getBoundingClientRect());
const proof = page.querySelector("details"), folded = proof.offsetHeight;
proof.querySelector("summary").click();
return {
  stacked: above.bottom <= below.top,
  unfolds: proof.offsetHeight > folded,
  drawn: all(".plot image").filter(e => e.getBoundingClientRect().width > 200).length == 2,
};"""


@pytest.fixture(scope="module")
def report():
    ledger = Ledger(HOSTILE)
    ledger.section(HOSTILE)
    ledger.claim(HOSTILE, "1/(1 + x^2) <= 1", note=HOSTILE)
    ledger.claim("long", " + ".join(f"x^{2 * k}" for k in range(1, 30)) + " >= 0")
    ledger.claim("strict", "x^2 > 0 for -1 <= x <= 1")
    ledger.erratum("slip", "x^2 >= x for x > 0", repairs=HOSTILE, note=HOSTILE)
    ledger.claim("garbled", HOSTILE)
    ledger.cite("book", HOSTILE)
    ledger.theorem("main", HOSTILE, uses=[HOSTILE, "strict", "book"])
    ledger.table(HOSTILE, [HOSTILE], [[HOSTILE]], note=HOSTILE)
    return check(ledger, repair=True)


def test_text_has_a_line_a_step_then_the_failures_then_the_totals(report):
    text = str(report)
    listing, _, rest = text.partition("\n\n")
    assert len(re.findall(r"(?m)^.*test_reports\.py:\d+: ", listing)) == 7
    assert (
        "strict\n    x^2 > 0 for -1 <= x <= 1\n    at x = 0: " in rest.partition("== Failures")[2]
    )
    assert "7 steps: 2 proved, 1 cited, 1 erratum, 1 unproved, 1 refuted, 1 error" in rest
    assert "[bold]" in text
    assert "\x1b" not in text


def test_the_page_starts_with_the_summary_and_needs_nothing_else(report):
    text = page(report, "boundkit check 'a <b>.py'")
    headings = re.findall(r'<(?:section|h2) id="([\w-]+)"', text)
    assert (
        " ".join(headings) == "summary errors failures errata-as-recorded theorems all-steps rerun"
    )
    assert not re.search(r"<script|<link|https?:|@import|url\((?!data:)", text)
    assert "a &lt;b&gt;.py" in text


def test_users_text_stays_text_in_the_page_and_in_a_notebook(report):
    for text in (page(report, HOSTILE), report._repr_html_()):
        assert "&lt;img src=x" in text
        assert "<img src=x" not in text


def test_junit_passes_only_what_was_checked(report):
    root = ElementTree.fromstring(junit(report))
    assert [[child.tag for child in case] for case in root.iter("testcase")] == [
        *([], [], ["failure"], [], ["error"], ["skipped"], ["skipped"])
    ]
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("7112")
    assert "at x = 0" in root.find(".//failure").text


def test_the_page_works_in_a_narrow_browser(report, browse):
    assert browse(page(report, "boundkit check"), MEASURE) == "fits linked stacked unfolds drawn"
