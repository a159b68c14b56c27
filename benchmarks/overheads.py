"""Time what surrounds the search: start-up, a call to the worker, long ledgers, and --watch.

python benchmarks/overheads.py

Each time is on the clock, with the processor's beside it, which holds up on a busy machine.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from boundkit import worker


class Time(NamedTuple):
    clock: float
    processor: float

    def __str__(self) -> str:
        return f"{self.clock:.2f} s ({self.processor:.2f} s of CPU)"


def median(times: list[Time]) -> Time:
    return Time(*map(statistics.median, zip(*times, strict=True)))


def used_by(process: psutil.Process) -> float:
    """With its workers, ended or not."""
    return sum(sum(p.cpu_times()[:4]) for p in (process, *process.children(recursive=True)))


def seconds(*arguments: object) -> Time:
    """The time of a whole boundkit process, which must succeed."""
    start, used = time.perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, "-m", "boundkit", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return Time(time.perf_counter() - start, sum(os.times()[2:4]) - used)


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


def watching(path: Path, links: int) -> Time:
    """The median time from saving one edited display to the whole new report."""
    command = [sys.executable, "-m", "boundkit", "check", path, "--watch"]
    times = []
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        watcher = psutil.Process(process.pid)
        for edit in range(6):
            start, used = time.perf_counter(), used_by(watcher)
            if edit:
                path.write_text(paper(links, edit))
            while not process.stderr.readline().startswith("watching"):
                if process.poll() is not None:
                    raise RuntimeError("boundkit stopped watching")
            times.append(Time(time.perf_counter() - start, used_by(watcher) - used))
        process.terminate()
    return median(times[1:])


def main() -> None:
    for arguments in (["--help"], ["prove", "exp(x) >= 1 + x"]):
        print(f"boundkit {arguments[0]}: {median([seconds(*arguments) for _ in range(7)])}")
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
        print(f"300 links: {cold}, and {warm} from the cache")
        print(f"one edit under --watch: {watching(source, 300)}")
        for steps in (300, 3000):
            path = Path(folder, f"{steps}.bounds")
            path.write_text(ledger(steps))
            cold, warm = (seconds("check", path, "--cache", path.with_suffix("")) for _ in range(2))
            print(f"{steps} steps: {cold}, and {warm} from the cache")


if __name__ == "__main__":
    main()
