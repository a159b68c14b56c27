import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from boundkit import Ledger
from boundkit.cli import main, watch
from boundkit.ledger import checking, scheduling


@pytest.fixture(autouse=True)
def always_looking(monkeypatch):
    monkeypatch.setattr(watch, "POLL_SHARE", float("inf"))


def watching(*named, sources=()):
    watcher = watch.Watcher(lambda: named, None)
    with watcher.reading():
        watcher.sources = set(map(Path, sources))
    return watcher


@pytest.mark.parametrize("named", ["p", "p/main.tex"])
@pytest.mark.parametrize("saved", ["p/main.tex", "p/main.bounds", "p/new.tex", "macros/m.def"])
def test_a_save_of_any_file_that_matters_is_noticed(write, named, saved):
    for name in ("p/main.tex", "macros/m.def"):
        os.utime(write(name, "old"), (0, 0))
    watcher = watching(named, sources=["p/main.tex", "macros/m.def"])
    for name in ("p/main.aux", "p/report.html", "p/.#main.tex"):
        write(name, "of no concern")
    write("macros/m.def", "old")
    watcher.look()
    write(saved, "newer")
    with pytest.raises(watch.Changed):
        watcher.look()


def test_a_save_during_the_reading_is_not_missed(write):
    watcher = watch.Watcher(lambda: [write("a.tex", "old")], None)
    with watcher.reading():
        watcher.named = lambda: ["a.tex"]
        write("a.tex", "longer")
    with pytest.raises(watch.Changed):
        watcher.look()


def test_a_run_whose_text_has_gone_is_abandoned_in_mid_search(monkeypatch):
    def stuck(*arguments):
        checking.worker.run(time.sleep, 600, timeout=600)

    def changed():
        raise watch.Changed

    monkeypatch.setattr(scheduling, "decide_step", stuck)
    ledger, memory = Ledger(), {}
    ledger.claim("slow", "1 < 2")
    options = checking.checked_options(600, None, False)
    with pytest.raises(watch.Changed), checking.threads(1) as pool:
        checking.run([ledger], options, pool, memory=memory, waiting=changed)
    assert memory == {}


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_each_save_gives_a_report_and_searches_only_what_changed(write):
    write("a.bounds", "a: 1 < 2\nb: 2 < 3\n")
    process = subprocess.Popen(
        [sys.executable, "-m", "boundkit", "check", "a.bounds", "--watch", "--json", "--no-cache"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def after_saving(text):
        os.replace(write("draft", text), "a.bounds")
        steps = json.loads(process.stdout.readline())["steps"]
        return [(step["line"], step["verdict"], "cached" in step) for step in steps]

    try:
        assert json.loads(process.stdout.readline())["status"] == 0
        assert after_saving("\nc: 1 < 2\nb: 4 < 3\n") == [
            (2, "proved", True),
            (3, "refuted", False),
        ]
        assert after_saving("") == [(0, "error", False)]
        assert after_saving("b: 2 < 3\n") == [(1, "proved", True)]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()
        process.communicate()


def test_the_manuals_problem_matcher_finds_each_failure_once(write, capsys):
    page = (Path(__file__).parents[2] / "docs/workflows.md").read_text("utf-8")
    (task,) = json.loads(page.partition("```json")[2].partition("```")[0])["tasks"]
    matcher = task["problemMatcher"]
    write("my paper.bounds", "a: 1 < 2\nLemma 2: 2 < 1\nc: 1/x != 0\nd: x >\nerratum e: 3 < 1")
    write("note.tex", r"\[ 1 < 2 \] \[ 3 < 2 \]")
    main(["check", "my paper.bounds", "note.tex"])
    lines = "".join(capsys.readouterr()).splitlines()
    found = [re.match(matcher["pattern"]["regexp"], line) for line in lines]
    assert [(match[1], match[2], match[4].split()[0].rstrip(":")) for match in found if match] == [
        ("my paper.bounds", "2", "refuted"),
        ("my paper.bounds", "3", "undefined"),
        ("my paper.bounds", "4", "error"),
        ("note.tex", "1", "refuted"),
    ]
    assert re.match(matcher["background"]["beginsPattern"], watch.STARTED)
    assert re.match(matcher["background"]["endsPattern"], watch.FINISHED)


def test_a_bad_option_ends_the_watch(write):
    assert main(["check", str(write("a.bounds", "a: 1 < 2")), "--watch", "--jobs", "0"]) == 2
