import os
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# The page forbids scripts, so a frame around it does the measuring.
FRAME = """<iframe src="report.html" style="width:360px;height:600px"></iframe><output></output>
<script>onload = async () => {
  const page = frames[0].document, all = (s) => [...page.querySelectorAll(s)];
  await page.fonts.ready;
  const fits = page.documentElement.scrollWidth <= page.documentElement.clientWidth;
  const linked = all("a").every(a => page.getElementById(a.hash.slice(1)));
  const seen = {fits, linked, ...(() => { MEASURE })()};
  document.querySelector("output").textContent = Object.keys(seen).filter(k => seen[k]).join(" ");
};</script>"""


@pytest.fixture
def browse(tmp_path):
    """Show a page in a narrow browser, and give the names of the measurements that hold."""
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")

    def browse(page, measure):
        (tmp_path / "report.html").write_text(page, "utf-8")
        (tmp_path / "frame.html").write_text(FRAME.replace("MEASURE", measure), "utf-8")
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
        flags += ["--disable-sync", "--disable-background-networking", "--disable-component-update"]
        flags += ["--allow-file-access-from-files", "--virtual-time-budget=5000", "--dump-dom"]
        flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        flags += [f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "frame.html").as_uri()]
        shown = subprocess.run([CHROMIUM, *flags], capture_output=True, timeout=120)
        return re.search(rb"<output>(.*?)</output>", shown.stdout)[1].decode()

    return browse
