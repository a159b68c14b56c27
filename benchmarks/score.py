"""Score boundkit on corpus files, by class, beside Z3 alone and SymPy alone.

    python benchmarks/score.py [CORPUS.jsonl...] [--tools boundkit,z3,sympy] [--timeout 10]

By default it takes the files of scalar claims in corpus/.

A row has an "id", a "claim", its "truth" (true, false, undefined or vacuous) and "tags". Each tool
runs in a process that is killed and replaced when it overruns. The baselines are charged only for
their processor time, and boundkit for the time on the clock. A verdict of boundkit's counts only if
its certificate is rechecked. Either of "refuted" and "undefined" is right for a claim that is false
or undefined, since one claim can be both. The exit status is 1 if boundkit is wrong, crashes or
overruns. It needs a POSIX system.
"""

import argparse
import json
import os
import select
import signal
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

CLAIM_FILES = [
    Path(__file__).parent / "corpus" / f"{name}.jsonl"
    for name in ("paper", "provers", "reports", "research", "rules", "traps")
]
TOOLS = {"boundkit": "boundkit", "z3": "Z3 alone", "sympy": "SymPy alone"}
RIGHT = {
    "true": ("proved",),
    "false": ("refuted", "undefined"),
    "undefined": ("refuted", "undefined"),
    "vacuous": ("vacuous",),
}
FAULTS = ("wrong", "crash", "overrun")
GRACE_SECONDS = 2
WARM_UP = "sqrt(x^2 + 1) + exp(x) >= x for x > 0"


def read_rows(paths):
    return [
        json.loads(line) | {"file": path.stem}
        for path in paths
        for line in path.read_text(encoding="utf-8").splitlines()
        if line.strip()
    ]


def rows_and_timeout(usage):
    """From the command line of a script that measures `best` or repairs."""
    parser = argparse.ArgumentParser(description=usage.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("ids", nargs="*", help="run only these rows")
    parser.add_argument("--timeout", type=float, default=30)
    options = parser.parse_args()
    rows = read_rows([options.corpus])
    return [row for row in rows if row["id"] in (options.ids or [row["id"]])], options.timeout


def boundkit_answers(claim, timeout):
    """The verdict as soon as it is there, and then the recheck of its certificate."""
    import boundkit

    start = time.perf_counter()
    result = boundkit.prove(claim, timeout=timeout)
    yield {"verdict": result.verdict, "seconds": time.perf_counter() - start}
    if result.certificate:
        certificate = json.loads(json.dumps(result.certificate))
        start = time.perf_counter()
        again = boundkit.recheck(certificate, timeout=timeout)
        seconds = time.perf_counter() - start
        same = again.verdict == result.verdict and str(again.claim) == str(result.claim)
        yield {"recheck": seconds, "confirmed": bool(again) and same}


def baseline_answers(tool, claim, timeout):
    import baselines

    import boundkit

    parsed, start = boundkit.parse(claim), time.process_time()
    signal.setitimer(signal.ITIMER_PROF, timeout)  # the signal ends the process, even inside Z3
    try:
        verdict = getattr(baselines, f"{tool}_alone")(parsed)
    except Exception:
        verdict = "unknown"
    signal.setitimer(signal.ITIMER_PROF, 0)
    yield {"verdict": verdict, "seconds": time.process_time() - start}


def serve(tool):
    """Answer each line of the input with lines of JSON, of which the last is empty."""
    for line in sys.stdin:
        job = json.loads(line)
        for answer in (
            boundkit_answers(*job) if tool == "boundkit" else baseline_answers(tool, *job)
        ):
            print(json.dumps(answer), flush=True)
        print("{}", flush=True)


class Server:
    """A tool in a process of its own."""

    def __init__(self, tool):
        self.tool, self.process, self.peak_bytes = tool, None, 0

    def _start(self):
        command = [sys.executable, __file__, "--serve", self.tool]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0)
        if self.ask(WARM_UP, 60)["verdict"] in FAULTS:  # imports stay out of the timings
            sys.exit(f"{self.tool} does not start")

    def stop(self):
        """Whether it was its own timer that ended the process."""
        if self.process is None:
            return False
        process, self.process = self.process, None
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)  # the usage covers boundkit's workers too
        process.returncode = os.waitstatus_to_exitcode(status)
        process.stdout.close()
        unit = 1 if sys.platform == "darwin" else 1024
        self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * unit)
        return process.returncode == -signal.SIGPROF

    def ask(self, claim, timeout):
        if self.process is None:
            self._start()
        self.process.stdin.write(f"{json.dumps([claim, timeout])}\n".encode())
        patience, answer = timeout + GRACE_SECONDS if self.tool == "boundkit" else None, {}
        while select.select([self.process.stdout], [], [], patience)[0]:
            if not (line := self.process.stdout.readline()):
                return {"verdict": "unknown" if self.stop() else "crash"}
            if not (part := json.loads(line)):
                return answer
            answer |= part
        os.kill(self.process.pid, signal.SIGKILL)
        self.stop()
        return {"verdict": "overrun"}


def grade(truth, answer):
    verdict = answer["verdict"]
    if verdict in RIGHT[truth]:
        return "decided" if answer.get("confirmed", True) else "wrong"
    if verdict in ("unknown", *FAULTS):
        return verdict
    # A baseline that finds no counterexample to a vacuous claim has said nothing false.
    return (
        "unknown"
        if (truth, verdict) == ("vacuous", "proved") and "confirmed" not in answer
        else "wrong"
    )


def run(tool, rows, timeout):
    """The answer to each row, with its grade, and the peak memory of a process."""
    server, answers = Server(tool), []
    try:
        for row in rows:
            answer = server.ask(row["claim"], timeout)
            answers.append(answer | {"grade": grade(row["truth"], answer)})
            if sys.stderr.isatty():
                print(f"\r{tool}: {len(answers)}/{len(rows)} ", end="", file=sys.stderr)
    finally:
        server.stop()
    return answers, server.peak_bytes


def classes(rows):
    """The numbers of the rows in each class."""
    found = defaultdict(list)
    for number, row in enumerate(rows):
        groups = [[f"file {row['file']}"], [f"truth {row['truth']}"], row.get("tags", ()), ["all"]]
        for rank, names in enumerate(groups):
            for name in names:
                found[rank, name].append(number)
    return {name: found[rank, name] for rank, name in sorted(found)}


def share(answers):
    grades = Counter(answer["grade"] for answer in answers)
    faults = "".join(f", {grades[fault]} {fault}" for fault in FAULTS if grades[fault])
    return f"{grades['decided']} ({grades['decided'] / len(answers):.0%}){faults}"


def percentile(answers, key, fraction):
    times = sorted(a[key] for a in answers if a["grade"] == "decided" and key in a)
    return f"{1000 * times[int(fraction * len(times))]:,.0f} ms" if times else ""


def table(rows, results):
    """Markdown: the claims decided in each class, and then the costs of those decided."""
    lines = [["class", "claims", *(TOOLS[tool] for tool in results)], ["---"] * (2 + len(results))]
    for name, numbers in classes(rows).items():
        shares = (share([answers[n] for n in numbers]) for answers, _ in results.values())
        lines.append([name, str(len(numbers)), *shares])
    for key, what in (("seconds", "time"), ("recheck", "recheck")):
        for name, fraction in (("median", 0.5), ("90th percentile", 0.9)):
            cells = [percentile(answers, key, fraction) for answers, _ in results.values()]
            lines += [[f"{what}, {name}", "", *cells]] * any(cells)
    lines.append(["peak memory", "", *(f"{peak / 2**20:.0f} MB" for _, peak in results.values())])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=CLAIM_FILES)
    parser.add_argument("--tools", default=",".join(TOOLS), help="default: %(default)s")
    parser.add_argument("--timeout", type=float, default=10, help="seconds a claim")
    options = parser.parse_args()
    tools = options.tools.split(",")
    if not set(tools) <= set(TOOLS):
        parser.error(f"the tools are {', '.join(TOOLS)}")
    rows = read_rows(options.files)
    results = {tool: run(tool, rows, options.timeout) for tool in tools}
    print(table(rows, results), end="\n\n")
    for tool, (answers, _) in results.items():
        for row, answer in zip(rows, answers, strict=True):
            if answer["grade"] in FAULTS or (answer["grade"], tool) == ("unknown", "boundkit"):
                said = f" ({answer['verdict']})" * (answer["grade"] == "wrong")
                print(f"- {tool}, {answer['grade']}{said}: {row['id']}: {row['claim']}")
    if "boundkit" not in results:
        return 0
    answers = results["boundkit"][0]
    decided = [answer for answer in answers if answer["grade"] == "decided"]
    proving, rechecking = (sum(a[key] for a in decided) for key in ("seconds", "recheck"))
    print(f"\nThe decided claims took {proving:.1f} s to decide and {rechecking:.1f} s to recheck.")
    return int(any(answer["grade"] in FAULTS for answer in answers))


if __name__ == "__main__":
    sys.exit(serve(sys.argv[2]) if sys.argv[1:2] == ["--serve"] else main())
