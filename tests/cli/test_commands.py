import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from boundkit import worker
from boundkit.cli import main

BOUNDKIT = [sys.executable, "-m", "boundkit"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/full")


@pytest.fixture
def run(capsys, write):
    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("claim", "verdict", "status"),
    [
        ("x^2 >= 0", "proved", 0),
        ("-x^2<=0", "proved", 0),
        ("-h^2 <= 0", "proved", 0),
        ("-1>0", "refuted", 1),
        ("1/x != 0", "undefined", 1),
        ("x > 0 for x < x", "vacuous", 1),
    ],
)
def test_prove_exits_by_its_verdict(run, claim, verdict, status):
    assert run("prove", claim)[1].startswith(f"{verdict}: ")
    code, out, err = run("prove", "--json", claim, "--timeout=5")
    assert (code, json.loads(out)["verdict"], err) == (status, verdict, "")


def test_unknown_exits_with_3_and_saves_no_certificate(run):
    status, out, err = run("prove", "exp(x) > x", "--timeout", "1e-6", "--certificate", "c.json")
    assert (status, out.split(":")[0], os.listdir()) == (3, "unknown", [])
    assert "no certificate" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "COMMAND"),
        (("prove", "x >"), "^"),
        (("prove", "1 < 2", "--timeout", "-1"), "timeout must be"),
        (("prove", "1 < 2", "--jsno"), "unrecognized"),
        (("prove", "x <~ 1"), "boundkit best"),
        (("best", "x < 1", "--find", "C"), "C does not occur"),
        (("check", "gone.bounds"), "no such file"),
        (("check", "--report", "a.tex", "b.tex"), "a ledger's name"),
        (("recheck", "gone.json"), "no such file"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(run, arguments, cause):
    status, _, err = run(*arguments)
    assert status == 2
    assert cause in err


def test_saved_certificates_and_saved_results_are_rechecked(run, write, monkeypatch):
    write("result.json", run("prove", "x^2 >= 0", "--json", "--certificate", "out/c.json")[1])
    for file in ("result.json", "out/c.json"):
        status, out, _ = run("recheck", file, "--json")
        assert (status, json.loads(out)["claim"]) == (0, "x^2 >= 0")
    assert run("recheck", write("c.json", "{}"))[0] == 1
    assert run("recheck", write("c.json", "{"))[0] == 2
    assert run("recheck", write("c.json", "[" * 100_000))[0] == 2

    def too_slow(*_, timeout):
        raise worker.TimedOut(f"no answer in {timeout} s")

    monkeypatch.setattr(worker, "run", too_slow)
    assert run("recheck", "out/c.json", "--timeout", "1")[0] == 3


def test_proof_repair_and_slack_come_on_request(run):
    assert "proof:\n" in run("prove", "exp(x) >= 1 + x", "--proof", "--uses", "-x^2<=0")[1]
    assert "\n  x^2 >= 0" in run("prove", "x^2 > 0", "--repair")[1]
    slack = json.loads(run("prove", "x^2 <= 5 for 0 <= x <= 2", "--slack", "5", "--json")[1])
    assert slack["slack"]["exact"] == "4"


def test_best_and_enclose_exit_by_what_they_found(run):
    status, out, _ = run("best", "x^2 <= C for 0 <= x <= 2", "--find", "C", "--json")
    assert (status, json.loads(out)["exact"]) == (0, "4")
    assert run("best", "1 <~ x for x >= 0")[0] == 1
    status, out, _ = run("enclose", "-pi", "--digits", "8")
    assert (status, "-3.141592" in out) == (0, True)


def test_check_json_is_clean_and_has_every_step_despite_a_bad_line(run, write):
    write("p/a.bounds", "bad: x >\nfalse: x^2 > 0\n")
    write("p/b.py", "import boundkit\nprint('hi')\nL = boundkit.Ledger()\nL.claim('ok', '1 < 2')")
    status, out, err = run("check", "p", "--json", "--jobs", "2", "--run-python")
    steps = json.loads(out)["steps"]
    assert [(s["name"], Path(s["file"]).name, s["line"], s["verdict"]) for s in steps] == [
        ("bad", "a.bounds", 1, "error"),
        ("false", "a.bounds", 2, "refuted"),
        ("ok", "b.py", 4, "proved"),
    ]
    assert (status, steps[1]["claim"], steps[1]["witness"]) == (2, "x^2 > 0", {"x": "0"})
    assert "a.bounds:1: error" in err


def test_check_writes_its_reports_and_its_cache(run, write):
    arguments = ("check", write("a.bounds", "a: 1 < 2"), "--cache", "kept")
    assert run(*arguments, "--report", "r.html", "--junit", "r.xml")[0] == 0
    assert "boundkit check a.bounds --cache kept" in Path("r.html").read_text("utf-8")
    assert 'tests="1"' in Path("r.xml").read_text()
    assert "1 from the cache" in run(*arguments)[1]


def test_check_keeps_certificates_in_the_users_cache_unless_told_not_to(run, write, user_cache):
    path = write("a.bounds", "a: 1 < 2")
    assert (run("check", path, "--no-cache")[0], user_cache.exists()) == (0, False)
    assert ["from the cache" in run("check", path)[1] for _ in range(2)] == [False, True]
    assert "from the cache" not in run("check", path, "--no-cache")[1]
    assert os.listdir() == ["a.bounds"]


def test_fail_on_sets_the_exit_status_and_leaves_the_findings(run, write):
    arguments = ("check", write("a.tex", r"\[ 1 < 2 \] \[ x \le y \]"), "--json")
    assert run(*arguments)[0] == 3
    status, out, _ = run(*arguments, "--fail-on", "suspect")
    assert (status, json.loads(out)["status"]) == (0, 3)


def test_a_pattern_that_no_shell_expanded_is_expanded(run, write):
    for name in ("a", "b", "[a]"):
        write(f"{name}.bounds", "a: 1 < 2")
    assert "3 proved" in run("check", "*.bounds")[1]
    assert run("check", "[a].bounds")[1].startswith("[a].bounds:1")
    assert "no such file" in run("check", "*.tex")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("prove", "1 < 2", "--certificate", "paper.tex"), "a ledger's name"),
        (("prove", "1 < 2", "--certificate", "data.json"), "not a certificate"),
        (("check", "paper.tex", "--report", "notes"), "not an HTML page"),
        (("check", "paper.tex", "--report", "table.html"), "an input"),
        (("check", "paper.tex", "--junit", "pom.xml"), "not JUnit"),
        (("check", "paper.tex", "--junit", "out", "--report", "./out"), "another output"),
    ],
)
def test_an_output_replaces_no_file_of_another_kind_and_no_input(run, write, arguments, cause):
    contents = {
        "paper.tex": r"\[ 1 < 2 \] \input{table.html}",
        "table.html": "mine",
        "data.json": '{"format": 1, "rows": []}',
        "notes": "mine",
        "pom.xml": "<project/>",
    }
    for name, content in contents.items():
        write(name, content)
    status, _, err = run(*arguments)
    assert (status, cause in err) == (2, True)
    assert {name: Path(name).read_text() for name in os.listdir()} == contents


@linux
def test_an_output_follows_a_link_out_of_its_folder_only_to_an_earlier_output(run, write):
    check = ("check", write("paper/a.bounds", "cite a: A"), "--report")
    write("index.html", "mine")
    assert run(*check, "earlier.html")[0] == 0
    for target, status in [("index.html", 2), (".profile", 2), ("earlier.html", 0)]:
        Path("paper/r.html").symlink_to(f"../{target}")
        assert run(*check, "paper/r.html")[0] == status
        Path("paper/r.html").unlink()
    assert (Path("index.html").read_text(), Path(".profile").exists()) == ("mine", False)


def test_an_output_of_any_name_replaces_the_last_one(run, write):
    check = ("check", write("a.bounds", "a: 1 < 2"), "--report", "r", "--junit", write("j", ""))
    check += ("--sarif", "s.json")
    for _ in range(2):
        assert run(*check)[0] == run("prove", "1 < 2", "--certificate", "c")[0] == 0


@linux
def test_a_closed_pipe_is_no_refutation(write):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*BOUNDKIT, "check", write("a.bounds", "a: 1 < 2")]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@linux
def test_closed_standard_streams_change_no_verdict():
    assert subprocess.call(f"{shlex.join(BOUNDKIT)} prove '1 < 2' <&- >&- 2>&-", shell=True) == 0


@linux
@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_shown_on_a_terminal_only_and_never_in_the_json(write, terminal):
    ours, theirs = os.openpty() if terminal else os.pipe()
    command = [*BOUNDKIT, "check", write("a.bounds", "cite a: A\ncite b: B"), "--json"]
    environment = {**os.environ, "TERM": "xterm", "FORCE_COLOR": "1"}
    output = subprocess.check_output(command, stderr=theirs, env=environment)
    os.write(theirs, b".")
    shown = os.read(ours, 100_000)
    os.close(ours)
    os.close(theirs)
    assert (json.loads(output)["status"], b"/2" in shown) == (0, terminal)


def test_a_terminal_with_no_unicode_gets_escapes(write):
    command = [*BOUNDKIT, "check", write("a.bounds", "cite Hölder: σ")]
    output = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert rb"H\xf6lder: \u03c3" in output


@linux
def test_output_to_a_full_disk_is_an_error_with_no_traceback():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*BOUNDKIT, "prove", "1 < 2"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"error: [Errno 28] No space left on device\n")


@linux
def test_ctrl_c_leaves_no_process_and_no_file(write, ended):
    # The worker is frozen, so the claim is under way for as long as the test needs.
    source = """
import os, signal, time, boundkit
from boundkit import worker
signal.signal(signal.SIGINT, signal.default_int_handler)
pid = worker.run(os.getpid, timeout=10)
os.kill(pid, signal.SIGSTOP)
paper = boundkit.Ledger()
paper.test("wait", lambda: print(pid, flush=True) or time.sleep(600))
paper.claim("stuck", "1 < 2")
"""
    command = [*BOUNDKIT, "check", write("a.py", source), "--timeout", "600", "--report", "r.html"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    child = int(process.stderr.readline())
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=60)[1], process.returncode) == ("interrupted\n", 130)
    assert ended(child)
    assert os.listdir() == ["a.py"]
