"""The worker, on standard functions: a test module is not one that it could import."""

import math
import os
import signal
import subprocess
import sys
import time
import types
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from boundkit import worker
from boundkit.kernel.terms import app, var
from boundkit.notation.sizes import MAX_DEPTH
from boundkit.worker import machine, process

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process controls")


def pid():
    return worker.run(os.getpid, timeout=10)


def script(tmp_path, source):
    (tmp_path / "script.py").write_text(source)
    command = [sys.executable, tmp_path / "script.py"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_process_is_reused_and_survives_an_exception():
    first = pid()
    with pytest.raises(ValueError, match=r"math domain|nonnegative"):
        worker.run(math.sqrt, -1, timeout=10)
    assert pid() == first != os.getpid()


def test_what_a_call_prints_does_not_garble_its_answer():
    assert worker.run(os.write, 1, b"noise", timeout=10) == 5


def test_large_and_deep_values_make_the_round_trip():
    term = var("x")
    for _ in range(MAX_DEPTH - 1):
        term = app("exp", term)
    assert worker.run(list, (term, b"x" * 3_000_000), timeout=10) == [term, b"x" * 3_000_000]


def test_a_call_deep_in_c_is_killed_and_the_next_is_not_charged_the_restart():
    first = pid()
    with pytest.raises(worker.TimedOut, match=r"time limit of 0\.1 s"):
        worker.run(math.factorial, 10**8, timeout=0.1)
    assert worker.run(os.getpid, timeout=0.15) != first


def test_memory_is_watched_where_the_system_sets_no_limit(monkeypatch):
    first = pid()
    monkeypatch.setattr(process, "MEMORY_BYTES", psutil.Process(first).memory_info().rss + 10**7)
    with pytest.raises(worker.Stopped, match="memory limit"):
        worker.run(eval, "[b'x' * 10**8, __import__('time').sleep(600)]", timeout=600)


def test_a_worker_that_has_grown_is_retired(monkeypatch):
    first = pid()
    monkeypatch.setattr(process, "RETIRE_BYTES", 10**7)
    assert worker.run(exec, "import sys; sys.kept = b'x' * 10**8", timeout=60) is None
    assert not psutil.pid_exists(first)


@pytest.mark.parametrize(
    ("gigabytes", "quotas", "workers"),
    [
        (64, {}, 8),
        (4, {}, 2),
        (1, {}, 1),
        (64, {"cpu.max": "max 100000", "memory.max": "max"}, 8),
        (64, {"cpu.max": "250000 100000"}, 2),
        (64, {"memory.max": "6000000000"}, 3),
    ],
)
def test_workers_are_as_many_as_cores_and_memory_allow(
    monkeypatch, tmp_path, gigabytes, quotas, workers
):
    for name, text in quotas.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    monkeypatch.setattr(psutil, "cpu_count", lambda logical=True: 16 if logical else 8)
    monkeypatch.delattr(psutil.Process, "cpu_affinity", raising=False)
    memory = types.SimpleNamespace(total=gigabytes * 10**9)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    assert worker.capacity() == workers


def test_a_crash_is_reported_with_its_cause():
    with pytest.raises(worker.Stopped, match="ended with status 9"):
        worker.run(os._exit, 9, timeout=10)


@linux
def test_a_worker_killed_while_idle_is_replaced(ended):
    first = pid()
    os.kill(first, signal.SIGKILL)
    assert ended(first)
    assert pid() != first


@linux
def test_memory_is_capped():
    with pytest.raises(worker.Stopped, match="memory limit"):
        worker.run(bytearray, 2 * 10**9, timeout=10)


def test_the_worker_is_deterministic_recurses_deeply_and_has_no_sympy():
    def value(expression):
        return worker.run(eval, expression, timeout=10)

    assert value("__import__('sys').flags.hash_randomization") == 0
    assert value("(lambda f: f(f, 15000))(lambda f, n: n and 1 + f(f, n - 1))") == 15000
    assert value("{'boundkit.api.decide', 'sympy'} & set(__import__('sys').modules)") == {
        "boundkit.api.decide"
    }


def test_threads_get_a_process_each(tmp_path):
    meeting = """
import os, time
(folder / str(os.getpid())).touch()
while len(os.listdir(folder)) < 2:
    time.sleep(0.01)
"""

    def meet(_):
        worker.run(exec, meeting, {"folder": tmp_path}, timeout=60)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(meet, range(2)))
    assert len(os.listdir(tmp_path)) == 2


@linux
def test_it_starts_with_no_main_guard_in_a_fork_and_in_a_daemon(tmp_path):
    source = """
import multiprocessing, os
from boundkit import worker
first = worker.run(os.getpid, timeout=10)
def work():
    print(worker.run(os.getppid, timeout=10) == os.getpid())
daemon = multiprocessing.get_context("fork").Process(target=work, daemon=True)
daemon.start()
daemon.join()
print(worker.run(os.getpid, timeout=10) == first)
"""
    assert script(tmp_path, source).communicate() == ("True\nTrue\n", "")


@linux
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_a_busy_worker_does_not_outlive_its_parent(tmp_path, ended, ending):
    source = """
import math, os, signal
from boundkit import worker
signal.signal(signal.SIGINT, signal.default_int_handler)
print(worker.run(os.getpid, timeout=60), flush=True)
worker.run(math.factorial, 10**8, timeout=600)
"""
    parent = script(tmp_path, source)
    child = int(parent.stdout.readline())
    idle = psutil.Process(child).cpu_times().user
    while psutil.Process(child).cpu_times().user < idle + 0.03:
        time.sleep(0.01)
    parent.send_signal(getattr(signal, ending))
    parent.communicate()
    assert ended(child)
