"""Measure repairs: python benchmarks/repairs.py CORPUS.jsonl

Each row whose "truth" is false or undefined has its "claim" repaired. A repair counts only if the
kernel alone replays its certificate.
"""

import statistics
import time

from score import rows_and_timeout

import boundkit
from boundkit.sharp import repairs


def main():
    rows, timeout = rows_and_timeout(__doc__)
    repaired, times = 0, []
    for row in rows:
        if row["truth"] in ("false", "undefined"):
            start = time.perf_counter()
            found = repairs(row["claim"], timeout=timeout)
            times.append(time.perf_counter() - start)
            changes = [r.change for r in found if boundkit.recheck(r.proof.certificate)]
            repaired += bool(changes)
            print(f"{times[-1]:5.1f} s  {row['id']:28} {'; '.join(changes) or 'NONE'}")
    print(f"repaired {repaired} of {len(times)}; median {statistics.median(times):.2f} s")


if __name__ == "__main__":
    main()
