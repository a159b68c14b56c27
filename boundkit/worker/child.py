"""The worker's own side: set the limits, then answer calls until the parent goes."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import importlib
import os
import pickle
import signal
import sys
import threading
import time
import traceback

from boundkit.kernel.work import work_limit
from boundkit.worker import wire
from boundkit.worker.process import MEMORY_BYTES

RECURSION_LIMIT = 20_000
STACK_BYTES = 200 * 2**20
ORPHAN_SECONDS = 5.0
YOUNG_OBJECTS = 400_000  # that may build up before the collector looks for cycles
LONG_SECONDS = 1.0  # a longer search leaves much memory for the next one to reuse


def serve(lifeline: int) -> None:
    calls, answers = os.dup(0), os.dup(1)
    os.dup2(2, 1)  # a stray print must not garble an answer
    _die_with_parent(lifeline)
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)  # the parent may have ignored it
    _limit_memory()
    sys.setrecursionlimit(RECURSION_LIMIT)
    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=_answer_calls, args=(calls, answers))
    thread.start()
    thread.join()
    os._exit(1)


def _die_with_parent(lifeline: int) -> None:
    """Have Linux end this process when the pipe closes, even deep inside a C library."""
    if sys.platform == "linux":
        import fcntl

        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # lower already, or not supported
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def _answer_calls(calls: int, answers: int) -> None:
    threading.stack_size(0)
    with contextlib.suppress(Exception):  # the call that needs it will report the cause
        importlib.import_module("boundkit.api.decide")
    # The search keeps many small objects alive, and scanning them often costs a fifth of its time.
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS, 10, 10)
    wire.send(answers, wire.pack(("ready", os.getpid())))
    while True:
        seconds, call = pickle.loads(wire.receive(calls))
        started = time.monotonic()
        _die_after(seconds + ORPHAN_SECONDS)  # should the parent die unnoticed
        try:
            function, args = pickle.loads(call)
            answer = wire.pack(("value", function(*args)))
        except MemoryError:
            answer = _OUT_OF_MEMORY
        except Exception as error:
            answer = wire.pack(("error", _portable(error)))
        _die_after(0)
        wire.send(answers, answer)
        _clear_up(time.monotonic() - started)


def _die_after(seconds: float) -> None:
    """Set a timer that ends the process, and needs no GIL. With 0, cancel it."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _clear_up(seconds: float) -> None:
    """Free what a call left behind, while the parent is busy with the answer."""
    with work_limit(0):  # a new count empties the caches of the last
        pass
    if seconds > LONG_SECONDS:
        gc.collect(1)  # the oldest objects are mostly the lasting caches


_OUT_OF_MEMORY = wire.pack(("memory", None))


def _portable(error: Exception) -> Exception:
    """`error` with its traceback as a note, in a form that the parent can unpickle."""
    trace = "".join(traceback.format_tb(error.__traceback__, limit=-12))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(f"In the worker:\n{trace}")
    return error
