"""Time what surrounds the search: start-up, a call to the worker, long ledgers, and --watch.

python benchmarks/overheads.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from boundkit import worker


def seconds(*arguments: object) -> float:
    """The time of a whole boundkit process, which must succeed."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "boundkit", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def ledger(steps: int) -> str:
    """Sections of ten steps: nine claims, and a theorem that rests on them and on the last one."""
    lines = []
    for section in range(steps // 10):
        names = [f"claim-{10 * section + i}" for i in range(9)]
        lines += [f"section {section}", "assume 0 < x < 1"]
        lines += [f"{name}: exp(x) < {3 + 10 * section + i}" for i, name in enumerate(names)]
        uses = names + [f"theorem-{section - 1}"] * (section > 0)
        lines += [f"theorem theorem-{section}: It follows.", f"uses {', '.join(uses)}"]
    return "\n".join(lines)


def paper(links: int, edited: int = 0) -> str:
    """A source of that many displays, of four kinds. `edited` is added to a number in the first."""
    kinds = [
        r"\log(1 + x) \le x + {}",
        r"\sqrt{{x + y}} \le \sqrt{{x}} + \sqrt{{y}} + {}",
        r"2 x y \le x^2 + y^2 + {}",
        r"e^{{-x}} \le \frac{{1}}{{1 + x}} + {}",
    ]
    numbers = [links + edited, *range(1, links)]
    displays = [rf"\[ {kinds[i % len(kinds)].format(n)} \]" for i, n in enumerate(numbers)]
    return "\n".join(["% boundkit: assume x > 0, y > 0", *displays])


def watching(path: Path, links: int) -> float:
    """The median time from saving one edited display to the whole new report."""
    command = [sys.executable, "-m", "boundkit", "check", path, "--watch"]
    times = []
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        for edit in range(6):
            start = time.perf_counter()
            if edit:
                path.write_text(paper(links, edit))
            while not process.stderr.readline().startswith("watching"):
                if process.poll() is not None:
                    raise RuntimeError("boundkit stopped watching")
            times.append(time.perf_counter() - start)
        process.terminate()
    return statistics.median(times[1:])


def main() -> None:
    for arguments in (["--help"], ["prove", "exp(x) >= 1 + x"]):
        median = statistics.median(seconds(*arguments) for _ in range(7))
        print(f"boundkit {arguments[0]}: {median:.2f} s")
    worker.run(abs, 0, timeout=10)
    start = time.perf_counter()
    for _ in range(1000):
        worker.run(abs, 0, timeout=10)
    print(f"a call to the worker: {time.perf_counter() - start:.2f} ms")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BOUNDKIT_CACHE_DIR"] = str(Path(folder, "cache"))
        source = Path(folder, "paper.tex")
        source.write_text(paper(300))
        cold, warm = (seconds("check", source) for _ in range(2))
        print(f"300 links: {cold:.1f} s, and {warm:.1f} s from the cache")
        print(f"one edit under --watch: {watching(source, 300):.2f} s")
        for steps in (300, 3000):
            path = Path(folder, f"{steps}.bounds")
            path.write_text(ledger(steps))
            cold, warm = (seconds("check", path, "--cache", path.with_suffix("")) for _ in range(2))
            print(f"{steps} steps: {cold:.1f} s, and {warm:.1f} s from the cache")


if __name__ == "__main__":
    main()
