"""Measure repairs: python benchmarks/repairs.py CORPUS.jsonl

Each row whose "truth" is false or undefined has its "claim" repaired. A repair counts only if the
kernel alone replays its certificate.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

import boundkit
from boundkit.sharp import repairs


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("ids", nargs="*", help="run only these rows")
    parser.add_argument("--timeout", type=float, default=30)
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.corpus.read_text("utf-8").splitlines()]
    repaired, times = 0, []
    for row in rows:
        if row["truth"] in ("false", "undefined") and row["id"] in (options.ids or [row["id"]]):
            start = time.perf_counter()
            found = repairs(row["claim"], timeout=options.timeout)
            times.append(time.perf_counter() - start)
            changes = [r.change for r in found if boundkit.recheck(r.proof.certificate)]
            repaired += bool(changes)
            print(f"{times[-1]:5.1f} s  {row['id']:28} {'; '.join(changes) or 'NONE'}")
    print(f"repaired {repaired} of {len(times)}; median {statistics.median(times):.2f} s")


if __name__ == "__main__":
    main()
