"""Time boundkit beside another installation of it, claim by claim.

    python benchmarks/speed.py OTHER_PYTHON [CORPUS.jsonl...] [--every 1] [--timeout 10]

Each installation answers `prove` in a warm process of its own, and they take turns at going first.
The figure is the geometric mean, over the claims that both decide, of this one's time over the
other's. Processor time, that of the worker included, holds up on a busy machine; the clock is what
a user waits for. Every certificate that the other writes is rechecked by this one, and the exit
status is 1 if one is not valid.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from score import CLAIM_FILES, WARM_UP, read_rows

CLOCKS = {"cpu": "processor time", "wall": "the clock"}


def timed_answer(claim, timeout):
    import boundkit
    from boundkit import worker

    worker_start = worker.run(time.process_time, timeout=60)
    cpu_start, start = time.process_time(), time.perf_counter()
    result = boundkit.prove(claim, timeout=timeout)
    wall, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    in_worker = worker.run(time.process_time, timeout=60) - worker_start
    cpu = cpu + in_worker if in_worker > 0 else wall  # or else the worker was replaced
    return {"verdict": result.verdict, "certificate": result.certificate, "cpu": cpu, "wall": wall}


def serve():
    for line in sys.stdin:
        print(json.dumps(timed_answer(*json.loads(line))), flush=True)


class Installation:
    def __init__(self, python):
        pipe = subprocess.PIPE
        command = [python, __file__, "--serve"]
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self.ask(WARM_UP, 60)  # imports stay out of the timings

    def ask(self, claim, timeout):
        print(json.dumps([claim, timeout]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def compare(other_python, rows, timeout):
    """For each row, this installation's answer and the other's."""
    both = [Installation(sys.executable), Installation(other_python)]
    for number, row in enumerate(rows):
        order = both if number % 2 else both[::-1]
        answers = {installation: installation.ask(row["claim"], timeout) for installation in order}
        yield [answers[installation] for installation in both]
    for installation in both:
        installation.process.communicate()


def report(rows, pairs):
    import boundkit

    decided = [pair for pair in pairs if all(answer["certificate"] for answer in pair)]
    counts = [sum(bool(pair[side]["certificate"]) for pair in pairs) for side in (0, 1)]
    print(f"Of {len(rows)} claims, this decides {counts[0]} and the other {counts[1]}.")
    for key, clock in CLOCKS.items():
        ours, theirs = (statistics.geometric_mean(p[side][key] for p in decided) for side in (0, 1))
        times = f"{1000 * ours:.1f} ms against {1000 * theirs:.1f} ms"
        print(f"By {clock}, on the {len(decided)} that both decide: {ours / theirs:.2f} ({times}).")
    invalid = 0
    for row, (ours, theirs) in zip(rows, pairs, strict=True):
        if ours["verdict"] != theirs["verdict"]:
            print(f"- {row['id']}: {ours['verdict']}, against {theirs['verdict']}")
        if theirs["certificate"] and not (again := boundkit.recheck(theirs["certificate"])):
            print(f"- {row['id']}: the other's certificate is {again}")
            invalid += 1
    print(f"{counts[1] - invalid} of the other's {counts[1]} certificates are valid here.")
    return int(invalid > 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("python", help="the interpreter of the other installation")
    parser.add_argument("files", nargs="*", type=Path, default=CLAIM_FILES)
    parser.add_argument("--every", type=int, default=1, help="take one claim in so many")
    parser.add_argument("--timeout", type=float, default=10, help="seconds a claim")
    options = parser.parse_args()
    rows = read_rows(options.files)[:: options.every]
    return report(rows, list(compare(options.python, rows, options.timeout)))


if __name__ == "__main__":
    sys.exit(serve() if sys.argv[1:] == ["--serve"] else main())
