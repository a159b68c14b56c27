"""The scorer, on a corpus in which some labels are wrong on purpose."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "score.py"
ROWS = [
    ("square", "x^2 + 1 > 0", "true"),
    ("root", "sqrt(x) <= x for x > 0", "false"),
    ("empty", "x > 5 for 2 < x < 1", "vacuous"),
    ("mislabelled", "x + 1 > x", "false"),
]


@pytest.mark.skipif(sys.platform == "win32", reason="the scorer needs a POSIX system")
def test_baselines_are_scored_by_class(tmp_path):
    corpus = tmp_path / "small.jsonl"
    rows = [{"id": name, "claim": claim, "truth": truth} for name, claim, truth in ROWS]
    corpus.write_text("\n".join(map(json.dumps, rows)))
    command = [sys.executable, SCRIPT, corpus, "--tools", "z3,sympy"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert "| truth true | 1 | 1 (100%) | 1 (100%) |" in lines
    assert "| all | 4 | 3 (75%), 1 wrong | 3 (75%), 1 wrong |" in lines
    assert "- z3, wrong (proved): mislabelled: x + 1 > x" in lines


@pytest.mark.parametrize(
    ("truth", "answer", "grade"),
    [
        ("true", {"verdict": "proved", "confirmed": True}, "decided"),
        ("true", {"verdict": "proved", "confirmed": False}, "wrong"),
        ("undefined", {"verdict": "proved"}, "wrong"),
        ("vacuous", {"verdict": "proved", "confirmed": True}, "wrong"),
        ("vacuous", {"verdict": "proved"}, "unknown"),
        ("true", {"verdict": "overrun"}, "overrun"),
    ],
)
def test_grade(truth, answer, grade):
    assert runpy.run_path(str(SCRIPT))["grade"](truth, answer) == grade
