import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from boundkit import Ledger, check
from boundkit.ledger.reports.junit import junit
from boundkit.ledger.reports.page import page

HOSTILE = '<img src=x onerror="alert(1)">[bold]&\x1b[2J'
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# The page forbids scripts, so a frame around it does the measuring.
FRAME = """<iframe src="report.html" style="width:360px"></iframe><output></output><script>
onload = () => {
  const page = frames[0].document, all = (s) => [...page.querySelectorAll(s)];
  const [above, below] = all("mfrac > *").map(e => e.getBoundingClientRect());
  const proof = page.querySelector("details"), folded = proof.offsetHeight;
  proof.querySelector("summary").click();
  document.querySelector("output").textContent = [
    page.documentElement.scrollWidth <= page.documentElement.clientWidth && "fits",
    above.bottom <= below.top && "stacked",
    proof.offsetHeight > folded && "unfolds",
    all("img").length == 2 && all("img").every(i => i.naturalWidth > 0) && "drawn",
    all("a").every(a => page.getElementById(a.hash.slice(1))) && "linked",
  ].join(" ");
};</script>"""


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
    assert not re.search(r"<script|<link|https?:|@import|url\(", text)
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


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
def test_the_page_works_in_a_narrow_browser(report, tmp_path):
    (tmp_path / "report.html").write_text(page(report, "boundkit check"), "utf-8")
    (tmp_path / "frame.html").write_text(FRAME)
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--allow-file-access-from-files", "--dump-dom"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    profile, frame = f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "frame.html").as_uri()
    shown = subprocess.run([CHROMIUM, *flags, profile, frame], capture_output=True, timeout=120)
    assert b"<output>fits stacked unfolds drawn linked</output>" in shown.stdout
