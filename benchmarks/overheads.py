"""Time what surrounds the search: start-up, a call to the worker, and long ledgers.

python benchmarks/overheads.py
"""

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
        for steps in (300, 3000):
            path = Path(folder, f"{steps}.bounds")
            path.write_text(ledger(steps))
            cold, warm = (seconds("check", path, "--cache", path.with_suffix("")) for _ in range(2))
            print(f"{steps} steps: {cold:.1f} s, and {warm:.1f} s from the cache")


if __name__ == "__main__":
    main()
